"""A reply is played, asked about, or answered with how to move. By mail and in the move box."""

import pytest

from tests.support.pages import Visitor
from tests.support.world import who_got_what

OPENING = "play RS+ M50 RM N50 RC+ O50"
LIKELY = "hmm, RS RM RC I suppose"


@pytest.fixture
def world(sqlite_world):
    return sqlite_world


def played(world, match):
    return [entry.move for entry in world.moves(match)]


def offered(mail):
    return [choice["move"] for choice in mail.ruling.find("did-you-mean")["choices"]]


def fitting_in_several_places(world):
    """A match in which Bo is to move, and one of his tiles that could go on several cells."""
    match = world.ghoul()
    world.reply(world.last("Ada"), OPENING)
    singles = [each.move.split() for each in world.position(match).moves(1)]
    tiles = [words[1] for words in singles if words[0] == "play" and len(words) == 3]
    return match, max(tiles, key=tiles.count)


@pytest.mark.parametrize("text", ["Hi Bo,\n\nI'll open with RS RM RC.\n\nBest,\nAda", "rs rm rc"])
def test_a_sure_move_is_played(world, text):
    match = world.ghoul()
    assert who_got_what(world.reply(world.last("Ada"), text)) == ["ada receipt", "bo turn"]
    assert played(world, match) == [OPENING]


@pytest.mark.parametrize("text", [LIKELY, f"{OPENING}\nno wait", "try RS RM RC"])
@pytest.mark.parametrize("yes", ["yes", "That's right, thanks", "はい"])
def test_a_likely_or_tried_move_is_shown_and_played_by_yes(world, text, yes):
    match = world.ghoul()
    (question,) = world.reply(world.last("Ada"), text)
    assert question.says(OPENING)
    assert question.kind == ("notice" if text.startswith("try") else "refusal")
    assert not played(world, match)
    world.reply(question, yes)
    assert played(world, match) == [OPENING]


def test_no_plays_nothing_and_another_move_may_answer_the_question(world):
    match = world.ghoul()
    (question,) = world.reply(world.last("Ada"), LIKELY)
    assert world.reply(question, "No")[0].notices == ["left-as-it-is"]
    world.reply(question, "No, RM RS RC")
    assert played(world, match) == ["play RM M50 RS+ N50 RC+ O50"]


def test_of_several_a_letter_picks_one_and_yes_asks_again(world):
    match, tile = fitting_in_several_places(world)
    (question,) = world.reply(world.last("Bo"), tile)
    choices = offered(question)
    assert 1 < len(choices) <= 9
    assert offered(world.reply(question, "yes")[0]) == choices
    world.reply(question, "b")
    assert played(world, match)[1:] == [choices[1]]


def test_a_question_holds_only_for_its_prompt(world):
    match = world.ghoul()
    turn = world.last("Ada")
    (question,) = world.reply(turn, LIKELY)
    world.reply(turn, OPENING)
    world.move(match, "Bo")
    for mail, text in ((question, "yes"), (turn, LIKELY), (turn, "I'll go with RM RC RS")):
        assert world.reply(mail, text)[0].rule == "stale"
    assert len(played(world, match)) == 2


def test_a_yes_that_confirms_something_else_plays_no_move(world):
    match = world.ghoul()
    (question,) = world.reply(world.last("Ada"), f"{LIKELY}\n\nnew links")
    world.reply(question, "yes")
    assert world.player("Ada").revoked_at
    assert not played(world, match)


@pytest.mark.parametrize(
    ("texts", "standing"),
    [
        (["Count me in!"], "joined"),
        (["No thanks, maybe next time"], "declined"),
        (["Why not, I suppose"], "invited"),
        (["Why not, I suppose", "yes"], "joined"),
    ],
)
def test_an_invitation_is_answered_in_ordinary_words(world, texts, standing):
    (question,) = world.deliver(world.write("Ada", "new ghoul", Cc="bo@example.org"))
    world.reply(question, "Yes please")
    for text in texts:
        world.reply(world.last("Bo"), text)
    assert world.seat(question["X-Ghostpost-Match"], "Bo").standing == standing


@pytest.mark.parametrize(
    "text", ["Unsubscribe", "Please stop emailing me.", "配信停止してください"]
)
def test_unsubscribe_and_its_like_mean_stop(world, text):
    world.ghoul()
    world.reply(world.last("Ada"), text)
    assert world.player("Ada").stopped


def test_with_only_bots_to_come_the_next_turn_mail_is_the_receipt(world):
    match = world.ghoul("Ada", bots=1)
    assert who_got_what(world.move(match, "Ada")) == ["ada turn"]
    match = world.ghoul("Ada", "Bo", bots=1)
    name = world.awaited(match)[0]
    assert f"{name.lower()} receipt" in who_got_what(world.move(match))


def test_after_the_same_text_three_times_running_we_fall_silent(world):
    match = world.ghoul()
    note = "I am out of the office and will reply on my return."
    answers = [world.reply(world.last("Ada"), note) for _ in range(6)]
    assert list(map(len, answers)) == [1, 1, 1, 0, 0, 0]
    assert "same-again" in answers[2][0].notices
    assert world.reply(world.last("Ada"), "status")
    assert "ada receipt" in who_got_what(world.move(match))


def test_the_move_box_plays_asks_and_takes_no_other_command(world):
    match, tile = fitting_in_several_places(world)
    page = Visitor(world).seat(match, "Bo")
    page = page.submit("#typed-move", move="resign")
    assert (page.status, world.seat(match, "Bo").resigned) == (422, False)
    page = page.submit("#typed-move", move=f"I'll play {tile}")
    choices = [each.attributes["value"] for each in page.all('#question [name="move"]')]
    assert len(choices) > 1
    assert len(played(world, match)) == 1
    page.submit("#typed-move", move="B")
    assert played(world, match)[1:] == [choices[1]]


def test_one_tap_answers_a_question_on_the_page(world):
    match = world.ghoul()
    page = Visitor(world).seat(match, "Ada").submit("#typed-move", move=LIKELY)
    page.submit("#question button")
    assert played(world, match) == [OPENING]


def test_the_api_stays_strict(world):
    match = world.ghoul()
    answer = Visitor(world).client.post(
        f"/api/matches/{match}/moves",
        json={"prompt": world.seat(match, "Ada").awaited, "move": "RS RM RC"},
        headers={"Authorization": f"Bearer {world.token(match, 'Ada')}"},
    )
    assert (answer.status_code, played(world, match)) == (422, [])
