import re
from collections import Counter
from urllib.parse import parse_qs, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from engine.candy.state import Ghost, Turn
from service.commands import read_command
from service.render.environment import game_templates
from service.text.languages import LANGUAGES
from tests.engine.candy import positions
from tests.support.reading import moves_read
from tests.templates.games.candy.scenes import asked, history, html_mail, scene_of, text_mail

in_each_language = pytest.mark.parametrize("language", LANGUAGES)
for_each_prompt = pytest.mark.parametrize(
    ("kind", "players"),
    [("keep", 2), ("ghost", 2), ("ghost", 6), ("haunt", 6), ("plan", 6), ("choose", 3)],
)


def commands(html):
    links = LexborHTMLParser(html).css("a")
    return [parse_qs(urlsplit(link.attributes["href"]).query)["body"][0] for link in links]


def examples(text):
    """Quoted numbers, and phrases of more than one word."""
    return re.findall("[“「]([0-9]|[^”」 ]+ [^”」]+)[”」]", text)


def lines_of(html):
    return LexborHTMLParser(html).text(separator="\n").splitlines()


@pytest.mark.slow
@in_each_language
@pytest.mark.parametrize("players", [2, 6])
def test_whatever_a_mail_offers_is_legal_as_shown(players, language):
    for match, events in history(players)[::5]:
        for seat in match.prompts:
            scene = scene_of(match, seat, events)
            links, typed = (
                commands(html_mail(scene, language)),
                examples(text_mail(scene, language)),
            )
            assert links
            assert typed
            for move in links:
                match.check(seat, move)
            brief = game_templates("candy", language).mail_text.brief_how(scene)
            for example in typed + examples(brief):
                assert len(moves_read(match, seat, example, brief)) == 1, example


@pytest.mark.parametrize("kind", ["keep", "ghost", "haunt", "choose"])
def test_every_simple_choice_is_a_link(kind):
    match, seat = asked(kind)
    assert {choice.move for choice in match.moves(seat)} <= set(
        commands(html_mail(scene_of(match, seat)))
    )


@pytest.mark.parametrize("players", [2, 3])
def test_every_ghost_has_a_link_and_a_second_that_adds_a_plan(players):
    match, seat = asked("ghost", players)
    links = commands(html_mail(scene_of(match, seat)))
    seals = [link for link in links if "haunt" not in link]
    assert [link for link in links if "haunt" in link] == [f"{seal} haunt best" for seal in seals]
    for one_set in zip(*(seal.split()[1:] for seal in seals), strict=True):
        assert set(one_set) == set("123456789")


@in_each_language
@for_each_prompt
def test_no_line_of_a_quoted_mail_reads_as_a_command(kind, players, language):
    match, seat = asked(kind, players)
    scene = scene_of(match, seat)
    for line in text_mail(scene, language).splitlines() + lines_of(html_mail(scene, language)):
        assert read_command(line, match.game) is None, line
        assert not re.fullmatch(r"\s*\d+\s*", line)


@in_each_language
def test_the_rules_credit_the_makers_and_show_real_moves(language):
    templates, game = game_templates("candy", language), history(2)[0][0].game
    for rules in (templates.mail_text.rules(), templates.mail_html.rules()):
        assert "Danny Devine" in rules
        assert "25th Century Games" in rules
        assert (
            len([game.parse(example) for example in examples(rules) if "next" not in example]) == 6
        )
        assert not any(read_command(line, game) for line in lines_of(rules))


@in_each_language
@for_each_prompt
def test_both_parts_show_every_kid_on_the_street(kind, players, language):
    match, seat = asked(kind, players)
    scene, words = scene_of(match, seat), game_templates("candy", language).words
    for part in (text_mail(scene, language), " ".join(lines_of(html_mail(scene, language)))):
        for kid in filter(None, scene.view["street"]):
            facts = [words.kid_title(kid), words.ability(kid["ability"]), words.notes(kid, scene)]
            facts += [words.portion(portion) for portion in Counter(kid["treats"]).items()]
            facts += [words.pile(kid, scene)] if kid["ghosts"] else []
            assert [fact for fact in facts if fact not in part] == []


def test_the_table_of_stashes_counts_every_treat():
    match, _ = history(3)[-8]
    scene, words = scene_of(match, 0), game_templates("candy", "en").words
    rows = LexborHTMLParser(html_mail(scene)).css("table:not([role]) tr")
    shown = {row.css("td")[0].text(): [cell.text() for cell in row.css("td")[1:]] for row in rows}
    for seat, stash in enumerate(scene.view["stashes"]):
        assert stash["treats"]
        for treat, count in Counter(stash["treats"]).items():
            assert shown[words.treat(treat)][seat] == f"x{count}"


def test_a_seal_is_shown_to_its_owner_alone():
    match, _ = asked("ghost")
    seven, _ = match.play(0, "ghost 7 haunt 3 best")
    two, _ = match.play(0, "ghost 2")
    for render in (text_mail, html_mail):
        assert "Your seal is the 7, with the plan no. 3, or else best." in render(
            scene_of(seven, 0)
        )
        assert "Ready: Ada. Still awaited: " in render(scene_of(seven, 2))
        assert render(scene_of(seven, 2)) == render(scene_of(two, 2))


@pytest.mark.parametrize("players", [2, 6])
def test_the_last_mail_shows_every_craving_and_sums_that_add_up(players):
    match, _ = history(players)[-1]
    blocks = [each for each in text_mail(scene_of(match, 0)).split("\n\n") if "Craving:" in each]
    sums = [re.findall(r"^([+-]?\d+) · ", each.replace("−", "-"), re.M) for each in blocks]
    assert [sum(map(int, lines)) for lines in sums] == sorted(match.scores, reverse=True)
    assert blocks[0].startswith("Winner: ")


@in_each_language
def test_the_largest_street_makes_a_small_mail_of_plain_tables(language):
    for match, events in history(6)[-30:]:
        html = html_mail(scene_of(match, 0, events), language)
        assert len(html.encode()) < 35_000
        assert not re.search("<svg|<img|flex|class=", html)


@pytest.mark.parametrize(
    ("ability", "ghosts", "scares"),
    [
        ("", [], True),
        ("blue: move top ghost right", [], False),
        ("blue: ghosts go underneath", [(2, 3)], False),
    ],
)
def test_a_button_promises_a_scare_only_if_the_kid_would_be_mine(ability, ghosts, scares):
    match = positions.haunting(positions.kid(ability, courage=5, ghosts=ghosts), positions.kid())
    button = LexborHTMLParser(html_mail(scene_of(match, 0))).css_first("a")
    assert ("scares it" in button.text()) == scares


@pytest.mark.parametrize(("second", "scares"), [(2, False), (5, True)])
def test_a_plan_promises_a_scare_only_for_the_ghost_that_is_still_to_come(second, scares):
    match = positions.sealing(
        positions.kid("purple: ghosts go underneath", treats="corn"),
        positions.kid("yellow: grab treats either", courage=6, ghosts=[(1, 3)]),
        positions.kid(treats="corn"),
        positions.kid(courage=5),
        players=2,
        phase="haunt",
        turns=(Turn(Ghost(0, 9)), Turn(Ghost(0, second))),
    )
    match = positions.play(match, "haunt 2")
    assert (match.prompts[0].kind, match.prompts[1].kind) == ("plan", "choose")
    buttons = [link.text() for link in LexborHTMLParser(html_mail(scene_of(match, 0))).css("a")]
    assert ["scares it" in each for each in buttons if "Dan" in each] == [scares]
