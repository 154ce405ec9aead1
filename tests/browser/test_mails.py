"""Mails on a phone."""

import re
from colorsys import hls_to_rgb, rgb_to_hls

import pytest

from service.text.languages import LANGUAGES
from tests.support.every_mail import every_mail, gather
from tests.support.practised import play_well, practised_match

WIDTH, SCREEN = 390, 664

# Each run of text, with its colour and the fill behind it.
INKS = """() => [...document.body.querySelectorAll('*:not([aria-hidden])')].flatMap(element => {
  const text = [...element.childNodes].filter(node => node.nodeType == Node.TEXT_NODE)
    .map(node => node.data).join('').trim();
  let box = element;
  while (getComputedStyle(box).backgroundColor == 'rgba(0, 0, 0, 0)') box = box.parentElement;
  const ink = getComputedStyle(element).color, fill = getComputedStyle(box).backgroundColor;
  return text ? [[text, ink, fill]] : [];
})"""


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": WIDTH, "height": SCREEN})
    yield page
    page.close()


def screens(phone, mail):
    phone.set_content(mail.html)
    assert phone.evaluate("document.documentElement.scrollWidth") == WIDTH
    return phone.evaluate("document.body.scrollHeight") / SCREEN


def lowest(elements):
    return max(elements.evaluate_all("all => all.map(it => it.getBoundingClientRect().bottom)"))


def of_kind(world, *kinds):
    return [mail for mail in world.mails if mail.kind in kinds]


@pytest.mark.parametrize(("language", "my_hand"), [("en", "Your hand"), ("ja", "あなたの手札")])
def test_a_ghoul_turn_is_short_and_opens_with_the_table(phone, sqlite_world, language, my_hand):
    play_well(sqlite_world, practised_match(sqlite_world, "ghoul", 2, language))
    turns = of_kind(sqlite_world, "turn")
    assert len(turns) > 15
    for turn in turns:
        assert screens(phone, turn) <= 1.5, turn["Subject"]
        hand = phone.get_by_text(my_hand).locator("xpath=ancestor::tr[1]")
        assert lowest(phone.locator("table:not([role])").or_(hand)) <= SCREEN, turn["Subject"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_candy_turn_is_short_and_opens_with_the_buttons(phone, sqlite_world, language):
    play_well(sqlite_world, practised_match(sqlite_world, "candy", 4, language))
    for mail in of_kind(sqlite_world, "turn", "reveal"):
        assert screens(phone, mail) <= 3, mail["Subject"]
        if mail.kind == "turn":
            assert lowest(phone.locator("a[href^='mailto:']")) <= SCREEN, mail["Subject"]


def test_long_words_do_not_widen_a_mail(phone, sqlite_world):
    names = ["W" * 40, "M" * 40]
    match_id = gather(sqlite_world, "ghoul", names)
    for name in names:
        sqlite_world.command(match_id, name, "say", "x" * 300)
    [status] = sqlite_world.reply(of_kind(sqlite_world, "turn")[0], "status")
    screens(phone, status)
    assert "overflow-wrap" not in status.html
    assert "color-scheme" not in status.html
    assert phone.get_by_text("x" * 300).count()
    assert phone.evaluate(
        "[...document.querySelectorAll('h1, p, li')].every(it => it.scrollWidth <= it.clientWidth)"
    )


def channels(colour):
    return tuple(int(each) / 255 for each in re.findall(r"\d+", colour)[:3])


def luminance(colour):
    red, green, blue = (c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(ink, fill):
    darker, lighter = sorted(map(luminance, (ink, fill)))
    return (lighter + 0.05) / (darker + 0.05)


def inverted(colour):
    hue, lightness, saturation = rgb_to_hls(*colour)
    return hls_to_rgb(hue, 1 - lightness, saturation)


def partly_inverted(ink, fill):
    """As Gmail for Android and Outlook.com do: pale fills are darkened and dark text lightened."""
    return (
        inverted(ink) if luminance(ink) < 0.2 else ink,
        inverted(fill) if luminance(fill) > 0.6 else fill,
    )


@pytest.mark.parametrize("game", ["ghoul", "candy"])
def test_all_text_is_legible_as_sent_and_with_dark_colours_forced(phone, sqlite_world, game):
    _, mails = every_mail(sqlite_world, game)
    pairs = {}
    for mail in mails.values():
        phone.set_content(mail.html)
        pairs |= {(ink, fill): text for text, ink, fill in phone.evaluate(INKS)}
    assert len(pairs) > 10
    faint = []
    for pair, text in pairs.items():
        ink, fill = map(channels, pair)
        darkened = partly_inverted(ink, fill), (inverted(ink), inverted(fill))
        if contrast(ink, fill) < 4.5 or min(contrast(*each) for each in darkened) < 3:
            faint.append((text, *pair))
    assert faint == []
