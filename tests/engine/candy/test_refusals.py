import pytest

from engine import Match, Setup
from engine.candy import Candy
from tests.engine.candy.positions import haunting, kid, play, refusal, sealing, with_player

KEEP = with_player(Match.start(Candy(Setup(4, "seed"))), 0, drawn=("corn", "gummies", "junk"))
ONE = with_player(sealing(), 0, hands=((1, 2),))
TWO = with_player(sealing(players=2), 0, hands=((1, 2), (2, 3, 4)))
HANDS = {"hands": [[1, 2], [2, 3, 4]]}
ASKED = play(haunting(kid(), kid("blue: move top ghost either")), "haunt 2")
DRAWN = {"drawn": ["corn", "gummies", "junk"]}


@pytest.mark.parametrize(
    ("match", "text", "rule", "details"),
    [
        (KEEP, "keep corn", "keep-count", {"count": 2, "given": 1}),
        (KEEP, "keep corn gummies junk", "keep-count", {"count": 2, "given": 3}),
        (KEEP, "keep corn choc", "treat-not-drawn", {"treat": "chocolate", "held": 0} | DRAWN),
        (KEEP, "keep corn corn", "treat-not-drawn", {"treat": "corn", "held": 1} | DRAWN),
        (KEEP, "keep c g", "ambiguous-treat", {"prefix": "c", "treats": ["corn", "chocolate"]}),
        (KEEP, "ghost 1", "treats-first", {"phase": "keep"}),
        (ONE, "keep corn junk", "too-late-to-keep", {"phase": "ghost"}),
        (ONE, "haunt 1", "ghost-first", {"phase": "ghost", "count": 1}),
        (ONE, "ghost 3", "ghost-played", {"value": 3, "hands": [[1, 2]]}),
        (ONE, "ghost 10", "no-such-ghost", {"value": 10, "hands": [[1, 2]]}),
        (ONE, "ghost 1 2", "one-ghost-needed", {"hands": [[1, 2]]}),
        (ONE, "ghost 1 haunt 2 7", "no-such-place", {"place": 7, "length": 6}),
        (ONE, "ghost 1 haunt best Lou", "kid-not-on-street", {"name": "Lou", "name_ja": "Lou"}),
        (TWO, "ghost 1", "two-ghosts-needed", HANDS),
        (TWO, "ghost 1 1", "ghost-played", {"value": 1} | HANDS),
        (TWO, "ghost 3 4", "ghosts-in-one-set", {"values": [3, 4]} | HANDS),
        (haunting(), "ghost 1", "already-revealed", {"phase": "haunt"}),
        (haunting(), "haunt 0", "no-such-place", {"place": 0, "length": 6}),
        (haunting(), "haunt 1 2", "one-kid-needed", {"given": 2}),
        (haunting(), "choose 1", "no-question", {"phase": "haunt"}),
        (ASKED, "haunt 1", "answer-first", {"phase": "choose", "count": 2}),
        (ASKED, "choose 3", "no-such-answer", {"number": 3, "count": 2}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_bad_move_has_its_own_refusal(match, text, rule, details):
    refused = refusal(match, 0, text)
    assert (refused.rule, refused.details) == (rule, details)


def test_an_empty_place_cannot_be_haunted():
    match = play(haunting(kid(courage=1), stack=()), "haunt 1")
    assert refusal(match, 1, "haunt 1").rule == "empty-place"


def test_a_seal_cannot_be_changed_while_waiting_for_a_turn():
    assert refusal(haunting(), 1, "ghost 9").rule == "already-revealed"
