"""No tap, and no text given as a draft, makes a seat's page fail."""

from random import Random
from urllib.parse import urlencode

import pytest

from engine import GAMES

NAMES = ("Ada", "Bo", "Cy", "Di")
WORDS = (
    *("play", "discard", "keep", "ghost", "haunt", "choose", "best", "none", "at", "down"),
    *("RS", "GM+", "M50", "N50", "ZZ0", "A999999", "corn", "c", "junk", "おばけ", "おどかす"),
    *("0", "1", "2", "3", "7", "9", "10", "-1", "²", "９", "9" * 30, "\0", "<b>", "{}", "%s", "'"),
)


def positions(world, game, players, every):
    """Each seat that has a prompt, at every so many moves of a match."""
    match = world.start(game, NAMES[:players])
    while world.awaited(match):
        yield from ((match, NAMES[seat]) for seat in world.position(match).prompts)
        for _ in range(every):
            if world.awaited(match):
                world.move(match)


def taps_on(page):
    return [link.attributes["href"] for link in page.all("#table a[href]")]


def check(world, match, name, page):
    assert page.status == 200
    for field in page.all("#table form.confirm [name=move]"):
        move = field.attributes["value"]
        assert world.position(match).check(NAMES.index(name), move).move == move


def crawl(world, visitor, game, players, every, walk):
    """Every tap of the page, then every tap of the page at the end of a random walk."""
    dice, pages = Random(players), 0
    for match, name in positions(world, game, players, every):
        page = visitor.seat(match, name)
        for length in (0, walk):
            for _ in range(length):
                check(world, match, name, page := visitor.get(dice.choice(taps_on(page))))
            for tap in taps_on(page):
                check(world, match, name, visitor.get(tap))
                pages += 1
    return pages


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_tap_gives_a_page_and_only_legal_moves(world, visitor, game):
    assert crawl(world, visitor, game, players=2, every=25, walk=4) > 5


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("game", GAMES)
def test_every_tap_does_so_throughout_a_match(world, visitor, game, players):
    assert crawl(world, visitor, game, players, every=2 * players + 1, walk=6) > 10


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_any_text_will_do_as_a_draft(world, visitor, game):
    dice = Random(1)
    for match, name in positions(world, game, players=2, every=9):
        seat, path = NAMES.index(name), f"/s/{world.token(match, name)}"
        position = world.position(match)
        pieces = (world.legal_move(match, name) if seat in position.waiting else "haunt").split()
        drafts = [
            " ".join([*pieces[: dice.randrange(4)], *dice.choices(WORDS, k=dice.randrange(4))])
            for _ in range(200)
        ]
        # The page shows nothing of a draft but its hints, so one draft of each kind is enough.
        distinct = list({str(position.hints(seat, draft)): draft for draft in drafts}.values())
        for draft in (*distinct[:5], "ghost " * 1000):
            query = urlencode({"prompt": position.prompts[seat].key, "draft": draft})
            check(world, match, name, visitor.get(f"{path}?{query}"))


def test_a_ghost_is_unpicked_after_a_plan_is_added(world, visitor):
    match = world.start("candy")
    world.move(match)
    world.move(match)
    page = visitor.seat(match, "Ada")
    for tap in ("ghost-1-7", "ghost-2-3", "place-2", "ghost-1-7"):
        page = page.follow(f"#candy-tap-{tap}")
    assert (page.status, page.text(".cover.picked"), page.all("#table form")) == (
        200,
        "Choice 1",
        [],
    )
