import pytest

from tests.support.host import ghostpost

STANDARD = ghostpost("deck", "show", "candy", "standard")
SHORT = "".join(STANDARD.splitlines(keepends=True)[:31])


@pytest.mark.slow
def test_a_deck_is_added_shown_played_and_replaced(world, host):
    assert "Added" in host("deck", "add", "candy", "mine", "-", input=SHORT.encode("utf-16"))
    assert host("deck", "show", "candy", "mine") == SHORT
    assert host("deck", "list").split() == ["GAME", "DECK", "candy", "standard", "candy", "mine"]
    match = world.start("candy", options={"deck": "mine"})
    assert "Replaced" in host("deck", "add", "candy", "mine", "-", input=STANDARD)
    assert host("deck", "show", "candy", "mine") == STANDARD
    world.command(match, "Ada", "resign")
    assert world.record(match)["deck"] == SHORT


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (("add", "candy", "mine", "-"), "Row 32, column courage"),
        (("add", "candy", "standard", "-"), "A deck's name"),
        (("add", "ghoul", "mine", "-"), "has no decks"),
        (("show", "ghoul", "standard"), "has no decks"),
        (("show", "candy", "mine"), "only: standard"),
    ],
)
def test_a_mistake_is_one_line_and_adds_nothing(host, arguments, why):
    [line] = host("deck", *arguments, input=SHORT + "Nobody,brave,777,1\n", code=1).splitlines()
    assert why in line
    assert "mine" not in host("deck", "list")
