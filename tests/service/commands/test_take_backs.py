"""The words in which a take-back is asked for and answered."""

import pytest

from engine import GAMES, Match, Setup
from service.commands import Context, read_reply
from service.commands.take_backs import ON_SECOND_THOUGHTS, TO_A_REQUEST


def each(text):
    return pytest.mark.parametrize("words", [it.strip() for it in text.split("|")])


@pytest.fixture(params=GAMES)
def verbs(request):
    rules = GAMES[request.param]
    position = Match.start(rules(Setup(2, "fixed", deck=rules.standard_deck(), rules=rules.rules)))

    def verbs(words, answers=None):
        context = Context(position, position.waiting[0], answers=answers, writer="Bo")
        return [command.verb for command in read_reply([words.split("/")], context).commands]

    return verbs


@each("""undo please | Oops! Can I take that back? | takeback | undo last move | undo that | Undo? |
    Sorry, could I take my last move back, please? | I’d like to undo my move |
    Hi Ada,/Whoops, take that back/Bo |
    Can I have a take-back? | 待ったさせてください | すみません、待ったしてもいいですか？ |
    さっきの手を取り消したいです""")
def test_asking(verbs, words):
    assert verbs(words) == ["undo"]


@each("""Oops, I forgot it was my turn | I take that back, you are good | Don't undo that |
    I wish I could take that back | Can you undo moves here? |
    待ったなしでいきましょう | 待ったよ""")
def test_chat_that_does_not_ask(verbs, words):
    assert verbs(words) == []


@each("""Sure, go ahead | Allow it | fine | No problem! | Yes, undo | undo |
    Of course, don't worry | Sure! Take it back. | Hi Ada,/Fine by me | どうぞ |
    どうぞどうぞ | いいですよ！ | 認めます | 了解です | 待ったを認めます |
    I allow the take-back | I’ll allow it""")
def test_agreeing(verbs, words):
    assert verbs(words, TO_A_REQUEST) == ["yes"]


@each("""Let it stand | No, sorry, let it stand | Sorry, no take-backs! | Of course not |
    I'd rather not | だめです | ダメ！ | そのままでお願いします | 認めません | 待ったなしです |
    待ったは認めません""")
def test_refusing(verbs, words):
    assert verbs(words, TO_A_REQUEST) == ["no"]


@each("""Yes, let it stand | Why undo? | I won't allow it | Never mind | Fine, if I get one too |
    Don't take it back | Sure./No wait | Not fine | どうぞよろしくお願いします |
    待った？ | 待ったは認められません""")
def test_what_is_unclear_is_no_answer(verbs, words):
    assert verbs(words, TO_A_REQUEST) == []


@each("Never mind | cancel | withdraw | Actually, let it stand | やっぱりそのままで")
def test_calling_it_off(verbs, words):
    assert verbs(words, ON_SECOND_THOUGHTS) == ["no"]
