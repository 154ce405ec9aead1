"""A seat's page says what has happened, near its top and in the right words."""

import pytest

from engine import GAMES


def let_a_stand_in_move(world, game):
    """For Ada, while the others move by themselves."""
    match = world.start(game, turn_limit="1h")
    while not world.seat(match, "Ada").misses:
        world.move(match, "Bo") if "Bo" in world.awaited(match) else world.wait(hours=1)
    return match


@pytest.mark.parametrize(
    ("game", "by_stand_in", "by_me"),
    [("ghoul", "The stand-in laid", "You laid"), ("candy", "Your stand-in chose", "You chose")],
)
def test_a_stand_ins_move_is_headlined_and_not_called_mine(
    world, visitor, game, by_stand_in, by_me
):
    page = visitor.seat(let_a_stand_in_move(world, game), "Ada")
    assert page.text("#headline-log a") == "A stand-in moved for you."
    assert by_stand_in in page.text("#log")
    assert by_me not in page.text("#log")


@pytest.mark.slow
def test_a_haunt_that_the_stand_in_planned_is_not_called_mine(world, visitor):
    match = let_a_stand_in_move(world, "candy")
    world.command(match, "Bo", "move", "ghost 9 9", prompt="g1")
    world.wait(hours=1)
    while world.position(match).view(0)["round"] == 1:
        world.move(match, "Bo") if "Bo" in world.awaited(match) else world.wait(hours=1)
    log = visitor.seat(match, "Ada").text("#log")
    assert log.count("Your stand-in haunted") == 2
    assert "You haunted" not in log


def test_talk_is_headlined_until_i_answer_or_move(world, visitor):
    match = world.start()
    [me] = world.awaited(match)
    [other] = {"Ada", "Bo"} - {me}
    for text in ("One", "<b>Two</b>"):
        world.command(match, other, "say", text)
    assert visitor.seat(match, me).text(".headline") == f"{other} said: “<b>Two</b>” and 1 more ×"
    assert not visitor.seat(match, other).all(".headline")
    world.command(match, me, "say", "Three")
    assert not visitor.seat(match, me).all(".headline")
    world.command(match, other, "say", "Four")
    world.move(match)
    assert not visitor.seat(match, me).all(".headline")


def test_a_move_is_confirmed_in_the_games_words(world, visitor):
    match = world.start()
    world.move(match)
    page = visitor.seat(match, world.awaited(match)[0]).follow(".ghoul-hand .tap").follow(".target")
    answer = page.submit("#table form").text("#answer")
    assert answer.startswith("Your move was accepted. You laid ")
    assert "play " not in answer


@pytest.mark.slow
def test_the_reveal_keeps_earlier_hauls_once_i_have_moved(world, visitor, start_sealing):
    match = start_sealing()
    for name, seal in (("Ada", "9"), ("Bo", "5"), ("Cy", "1")):
        visitor.seat(match, name).submit("#move", move=seal)
    visitor.seat(match, "Ada").submit("#move", move="haunt 1")
    page = visitor.seat(match, "Bo").submit("#move", move="haunt 2")
    assert len(page.all(".reveal .treats")) == 2


def test_an_open_page_keeps_a_question_only_while_its_prompt_is_open(world, visitor):
    match = world.start()
    name = world.awaited(match)[0]
    page = visitor.seat(match, name).submit("#move", move=world.legal_move(match, name), verb="try")
    again = f"{page.path}?{page.attribute('#answer .notice', 'data-query')}"
    assert "is legal" in visitor.get(again).text("#answer")
    world.move(match)
    assert not visitor.get(again).text("#answer")


@pytest.mark.parametrize("game", GAMES)
def test_the_rules_lead_back_to_the_page_that_led_to_them(world, visitor, game):
    match = world.start(game)
    for page in (visitor.seat(match, "Ada"), visitor.get(f"/m/{match}")):
        rules = page.follow("#match-head a[href$=rules]")
        assert "How to play" in rules.text("h1")
        assert rules.follow("#way-back").path == page.path
    assert visitor.get(f"/s/{'a' * 32}/rules").status == 404
