"""Taking a move back."""

from datetime import timedelta
from email.utils import format_datetime

import pytest

from engine import verify
from tests.support.pages import Visitor
from tests.support.world import who_got_what


@pytest.fixture
def site(sqlite_world):
    return sqlite_world


def asked(world, *names, **plan):
    """A match in which the first to move has moved, and has asked to take that back."""
    match = world.ghoul(*names, **plan)
    (mover,) = world.awaited(match)
    world.move(match)
    world.reply(world.last(mover), "undo")
    return match


def board(world, match):
    return world.position(match).view(None)["board"]


def test_a_move_goes_back_once_the_other_agrees(world):
    match = world.ghoul()
    before, first_turn = world.position(match).state, world.last("Ada")
    world.move(match)
    bos_turn = world.last("Bo")
    assert who_got_what(world.reply(world.last("Ada"), "Oops!")) == ["ada notice", "bo notice"]
    assert world.last("Bo").says("has seen new tiles or cards since")
    assert board(world, match)
    world.wait(hours=5)
    assert who_got_what(world.reply(world.last("Bo"), "Sure, ok")) == ["ada turn", "bo notice"]
    assert (world.position(match).state, world.awaited(match)) == (before, ["Ada"])
    assert world.deadline(match, "Ada") == world.now + timedelta(days=3)
    assert world.last("Ada")["Subject"] != first_turn["Subject"]

    assert world.reply(first_turn, world.legal_move(match, "Ada"))[0].rule == "stale"
    world.move(match)
    assert world.reply(bos_turn, world.legal_move(match, "Bo"))[0].rule == "stale"


def test_the_log_keeps_what_happened_and_the_record_what_stood(site):
    match = asked(site)
    site.reply(site.last("Bo"), "yes")
    for _ in range(3):
        site.move(match)
    for name in ("Ada", "Bo"):
        site.command(match, name, "end")
    record = site.record(match)
    assert [move["seat"] for move in record["moves"]] == [0, 1, 0]
    assert verify(record)
    page = Visitor(site).seat(match, "Bo")
    assert "Ada laid" in page.text("#log del")
    assert "Ada took back their last move" in page.text("#log")
    assert Visitor(site).get(f"/m/{match}/replay").text("#step-words").count("Ada laid") <= 2


def test_a_mail_that_was_queued_before_shows_the_match_as_it_stood(site):
    match = asked(site)
    turn, laid = site.last("Bo", "turn"), board(site, match)
    site.reply(site.last("Bo"), "yes")
    site.move(match)
    assert turn.shown.scene.view["board"] == laid
    assert turn.shown.prompt.key == turn.row.prompt


def test_everyone_must_agree(site):
    match = asked(site, "Ada", "Bo", "Cy")
    one, other = (seat.name for seat in site.seats(match) if not seat.undoable)
    assert site.reply(site.last(one), "yes")[0].says(f"once {other} has agreed")
    assert board(site, match)
    site.reply(site.last(other), "はい")
    assert not board(site, match)


@pytest.mark.parametrize("answer", ["no", "No, sorry", "いいえ"])
def test_a_no_is_final(site, answer):
    match = asked(site)
    question = site.last("Bo")
    assert who_got_what(site.reply(question, answer)) == ["ada notice", "bo notice"]
    assert site.last("Ada").says("Bo says no")
    assert site.reply(site.last("Ada"), "undo")[0].rule == "nothing-to-take-back"
    assert site.reply(question, "yes")[0].rule == "take-back-over"
    assert board(site, match)


@pytest.mark.parametrize("answer", ["Sure, take it back", "take it back", "Let it stand"])
def test_the_request_is_answered_in_its_own_words(site, answer):
    match = asked(site)
    site.reply(site.last("Bo"), answer)
    assert site.match(match).take_back_request is None
    assert bool(board(site, match)) == (answer == "Let it stand")


@pytest.mark.parametrize(("answer", "moves"), [("yes", 1), ("no", 2)])
def test_a_move_below_the_answer_is_played_only_after_a_no(site, answer, moves):
    match = asked(site)
    site.reply(site.last("Bo"), f"{answer}\n{site.legal_move(match, 'Bo')}")
    assert len(site.moves(match)) == moves
    assert bool(board(site, match)) == (answer == "no")


def test_our_own_request_pasted_back_is_no_answer(site):
    match = asked(site)
    for pasted in (site.last("Bo").text, "Let me see\n\nAllow it"):
        site.reply(site.last("Bo", "notice"), pasted)
        assert site.match(match).take_back_request


@pytest.mark.parametrize(("to", "words"), [("notice", "Hmm, really?"), ("turn", "yes")])
def test_an_answer_that_we_cannot_take_brings_the_question_again(site, to, words):
    match = asked(site)
    (again,) = site.reply(site.last("Bo", to), words)
    assert again.says("Reply “yes” to allow it")
    assert board(site, match)
    site.reply(again, "yes")
    assert not board(site, match)


def test_whoever_asked_can_call_it_off_by_mail(site):
    match = asked(site)
    question, waiting = site.last("Bo"), site.last("Ada")
    assert site.reply(waiting, "undo")[0].rule == "take-back-asked-already"
    assert site.reply(waiting, "Never mind!")[0].says("The move stands")
    assert site.reply(question, "Allow it")[0].rule == "take-back-over"
    assert site.reply(waiting, "withdraw")[0].rule == "take-back-over"
    assert board(site, match)


def test_it_is_asked_for_in_a_sentence(site):
    match = site.ghoul()
    site.move(match)
    site.reply(site.last("Ada"), "Oops! Can I take that back?")
    assert site.last("Ada").notices == ["take-back-awaits"]


@pytest.mark.parametrize("shape", ["undo\n{}", "Can I take that back? I meant to {}"])
def test_a_move_below_an_undo_is_not_played_in_the_position_that_was_to_go(site, shape):
    match = site.ghoul("Ada", bots=1)
    site.move(match)
    (turn,) = site.reply(site.last("Ada"), shape.format(site.legal_move(match, "Ada")))
    assert (turn.kind, turn.rule) == ("turn", "move-below-undo")
    assert not board(site, match)


def test_nor_when_it_is_too_late_for_the_undo(site):
    match = site.ghoul()
    site.move(match)
    site.move(match)
    (answer,) = site.reply(site.last("Ada"), f"undo\n{site.legal_move(match, 'Ada')}")
    assert answer.says("There is no move to take back")
    assert answer.says("was not played")
    assert len(site.moves(match)) == 2


def test_an_oops_to_our_question_about_a_move_takes_no_earlier_one_back(site):
    match = site.ghoul("Ada", bots=1)
    site.move(match)
    (question,) = site.reply(site.last("Ada"), f"maybe {site.legal_move(match, 'Ada')}")
    assert "did-you-mean" in question.notices
    site.reply(question, "Oops!")
    assert not site.match(match).take_backs


def test_a_move_ends_the_request_and_late_consent_is_for_no_later_one(site):
    match = asked(site)
    question = site.last("Bo")
    site.move(match)
    assert site.last("Ada", "turn").says("The move stands")
    site.move(match)
    site.reply(site.last("Ada"), "undo")
    assert site.reply(question, "yes")[0].rule == "take-back-over"
    assert site.awaited(match) == ["Bo"]


@pytest.mark.parametrize("how", ["moves", "resigns"])
def test_whoever_asked_hears_that_the_request_has_lapsed(site, how):
    match = asked(site, "Ada", "Bo", "Cy")
    (asker,) = (seat.name for seat in site.seats(match) if seat.undoable)
    (other,) = site.awaited(match)
    if how == "moves":
        site.move(match)
    else:
        site.command(match, other, "resign")
    assert site.last(asker).notices == ["move-stands"]


def test_consent_after_the_end_is_refused_in_no_words_of_our_own(site):
    match = asked(site)
    question = site.last("Bo")
    site.command(match, "Ada", "resign")
    (answer,) = site.reply(question, "yes")
    assert answer.says("the match is over")
    assert not answer.says("allow-undo")


def test_beside_a_proposal_to_stop_its_own_words_are_for_that(site):
    site.move(match := site.ghoul())
    site.reply(site.last("Ada"), "undo\nend")
    assert site.reply(site.last("Ada"), "withdraw")[0].kind == "notice"
    assert site.match(match).take_back_request
    assert not site.seat(match, "Ada").wants_end


def test_bots_agree_and_their_answers_go_back_too_and_come_again_the_same(site):
    match = site.ghoul("Ada", bots=1)
    before, move = site.position(match).state, site.legal_move(match, "Ada")
    site.reply(site.last("Ada"), move)
    after = site.position(match).state
    assert who_got_what(site.reply(site.last("Ada"), "待った")) == ["ada turn"]
    assert site.position(match).state == before
    assert site.reply(site.last("Ada"), "undo")[0].rule == "nothing-to-take-back"
    site.reply(site.last("Ada"), move)
    assert site.position(match).state == after


@pytest.mark.parametrize("shape", ["oops\n{}", "{}\noops", "{}\nundo", "{}\nTake that back"])
def test_an_oops_beside_a_move_takes_no_earlier_one_back(site, shape):
    match = site.ghoul("Ada", bots=1)
    site.move(match)
    site.reply(site.last("Ada"), shape.format(site.legal_move(match, "Ada")))
    assert not site.match(match).take_backs


def test_a_slow_mail_takes_no_later_move_back(site):
    match = site.ghoul("Ada", bots=1)
    site.move(match)
    slow = site.draft(site.last("Ada"), "undo", Date=format_datetime(site.now))
    site.wait(minutes=5)
    site.move(match)
    assert site.deliver(slow)[0].rule == "nothing-to-take-back"


@pytest.mark.slow
def test_what_cannot_be_taken_back_gets_a_sentence(site):
    def undo(match, name="Ada"):
        return site.command(match, name, "undo").refusal["rule"]

    assert undo(site.ghoul()) == "nothing-to-take-back"
    assert undo(asked(site)) == "take-back-asked-already"
    assert undo(asked(site, allows_take_backs=False)) == "no-take-backs"
    site.move(answered := asked(site))
    assert undo(answered) == "nothing-to-take-back"
    site.command(over := asked(site), "Bo", "resign")
    assert undo(over) == "wrong-status"


def test_a_stand_ins_move_is_another_persons(site):
    match = site.ghoul()
    site.move(match)
    site.wait(days=3, minutes=1)
    assert site.command(match, "Ada", "undo").refusal["rule"] == "nothing-to-take-back"


def test_the_starter_can_turn_take_backs_off_and_a_rematch_keeps_the_terms(site):
    terms = "new ghoul bots=1 undo=off level=easy reserve=5d"
    (question,) = site.deliver(site.write("Ada", terms))
    assert question.says("No move can be taken back")
    site.reply(question, "yes")
    match = question["X-Ghostpost-Match"]
    site.command(match, "Ada", "end")
    site.command(match, "Ada", "rematch")
    again = site.view(site.match(match).rematch_id)
    assert (again.allows_take_backs, again.reserve) == (False, timedelta(days=5))
    assert again.seats[1].level == "easy"
    assert site.deliver(site.write("Bo", "new ghoul bots=1 undo=maybe"))[0].rule == "bad-term"
    assert site.deliver(site.write("Cy", "new ghoul bots=1 level=mad"))[0].says(
        "easy, normal, or hard"
    )


@pytest.mark.slow
def test_a_page_asks_and_answers(site):
    match, visitor = site.ghoul(), Visitor(site)
    assert not visitor.seat(match, "Ada").all("#undo")
    site.move(match)
    old_page = visitor.seat(match, "Ada")
    assert "once Bo has agreed" in old_page.command("undo").text("#take-back")
    question = visitor.seat(match, "Bo")
    assert "Ada asks to take back" in question.text("#take-back")
    assert "Ada is taken back" in question.command("allow-undo").text("#answer")
    site.move(match)
    assert old_page.submit("#undo button", revision="another tab").status == 422
    visitor.seat(match, "Ada").command("undo")
    assert "move stands" in visitor.seat(match, "Bo").command("refuse-undo").text("#answer")
    assert site.awaited(match) == ["Bo"]


class TestSealedChoices:
    @pytest.fixture
    def match(self, site):
        match = site.start("candy", ("Ada", "Bo", "Cy"), options={"abilities": "off"})
        for _ in range(3):
            site.move(match)
        site.reply(site.last("Ada"), "ghost 9")
        return match

    def reveal(self, site):
        site.reply(site.last("Bo"), "ghost 5")
        site.reply(site.last("Cy"), "ghost 2")

    def test_a_seal_needs_no_take_back(self, site, match):
        assert site.reply(site.last("Ada"), "undo")[0].says("just choose again")

    def test_a_seal_below_an_undo_takes_the_place_of_the_last(self, site, match):
        (answer,) = site.reply(site.last("Ada"), "undo\nghost 4")
        assert (answer.kind, site.moves(match)[-1].move) == ("receipt", "ghost 4")

    def test_no_take_back_crosses_a_reveal(self, site, match):
        self.reveal(site)
        for name in ("Ada", "Cy"):
            assert site.command(match, name, "undo").refusal["rule"] == "nothing-to-take-back"

    def test_a_plan_made_meanwhile_neither_bars_it_nor_is_lost(self, site, match):
        self.reveal(site)
        site.reply(site.last("Ada"), "haunt 1")
        site.reply(site.last("Cy"), "haunt 4 best")
        site.reply(site.last("Ada"), "undo")
        for name in ("Bo", "Cy"):
            site.reply(site.last(name), "yes")
        assert site.awaited(match) == ["Ada"]
        assert site.position(match).view(2)["plan"] == [4, "best"]


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
@pytest.mark.parametrize("attempt", range(8))
def test_consent_the_next_move_and_the_deadline_at_once_have_one_outcome(world, attempt):
    match = world.ghoul("Ada", "Bo", "Cy")
    (first,) = world.awaited(match)
    world.move(match)
    (second,) = world.awaited(match)
    (third,) = {"Ada", "Bo", "Cy"} - {first, second}
    turn, move = world.last(second), world.legal_move(match, second)
    world.reply(world.last(first), "undo")
    world.reply(world.last(second), "yes")
    consent, next_move = world.draft(world.last(third), "yes"), world.draft(turn, move)
    world.skip_to(world.deadline(match, second))

    def arrives(raw):
        world.receive(raw)
        world.work()

    jobs = [lambda: arrives(consent), lambda: world.jobs["alarm"](world.seat(match, second).id)]
    world.at_once(*jobs, *[lambda: arrives(next_move)] * (attempt % 2))
    world.tick(3)
    for name in ("Ada", "Bo", "Cy"):
        world.command(match, name, "end")
    stood = len(verify(record := world.record(match)) and record["moves"])
    assert (stood, bool(world.match(match).take_backs)) in [(0, True), (2, False)]
