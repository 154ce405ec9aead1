import pytest

from engine import BadRecord, Setup, commitment, replay, selfplay, verify
from engine.ghoul import Ghoul
from engine.record import positions, record_of

END, RECORD = selfplay(Ghoul(Setup(2, "record", {"scoring": "new"})))
MOVES = RECORD["moves"]
FIRST = MOVES[0]


def test_a_record_holds_the_setup_the_moves_and_the_result():
    assert dict(RECORD) == {
        "game": "ghoul",
        "rules": 1,
        "seed": "record",
        "commitment": commitment("record"),
        "options": {"scoring": "new"},
        "players": ["Player 1", "Player 2"],
        "moves": MOVES,
        "scores": END.scores,
        "winners": END.winners,
        "ending": "played",
    }
    assert verify(RECORD).state == replay(RECORD).state == END.state


def test_there_is_a_position_at_the_start_and_after_each_move():
    assert len(list(positions(RECORD))) == len(MOVES) + 1


def test_a_resignation_and_an_early_end_are_part_of_the_record():
    opener = FIRST["seat"]
    end = list(positions(RECORD))[1].resign(opener).stop()
    record = record_of(end, ["Ada", "Bo"], [FIRST | {"by": "stand-in"}], "resigned")
    assert record["resigned"] == [opener]
    assert verify(record).winners == [1 - opener]


def test_keys_that_a_replay_does_not_need_are_let_be():
    assert verify(RECORD | {"comment": "A close one"}).over


BAD = {
    "another seed": ({"seed": "other"}, "commitment is not"),
    "another deal": ({"seed": "other", "commitment": commitment("other")}, "Move 1, "),
    "half a character": ({"seed": "\ud800"}, "commitment is not"),
    "another reading": ({"options": {}}, "gives scores"),
    "other scores": ({"scores": [99, 0]}, r"gives scores \[99, 0\], but"),
    "other winners": ({"winners": []}, r"gives winners \[\], but"),
    "unknown game": ({"game": "chess"}, "cannot start: unknown-game"),
    "unknown rules": ({"rules": 99}, "cannot start: unknown-rules"),
    "unknown option": ({"options": {"speed": 1}}, "cannot start: unknown-option"),
    "one player": ({"players": ["Ada"]}, "cannot start: player-count"),
    "a move missing": ({"moves": MOVES[:-1]}, "stop before the match is over"),
    "a move too many": ({"moves": [*MOVES, FIRST]}, "match-over"),
    "out of turn": ({"moves": [FIRST | {"seat": 1 - FIRST["seat"]}]}, "not-your-turn"),
    "no such seat": ({"moves": [FIRST | {"seat": 7}]}, "seat 7, is refused"),
    "unreadable move": ({"moves": [FIRST | {"move": "play nice"}]}, "unknown-word"),
    "illegal move": ({"moves": [FIRST | {"move": "discard RS"}]}, "opening-discard"),
    "seat as text": ({"moves": [FIRST | {"seat": "0"}]}, "Move 1 needs a number"),
    "seat as truth": ({"moves": [FIRST | {"seat": True}]}, "Move 1 needs a number"),
    "moves as text": ({"moves": ["play RS"]}, 'entry of "moves"'),
    "rules as text": ({"rules": "1"}, r'needs "rules" \(number\)'),
    "options as a list": ({"options": []}, r'needs "options" \(object\)'),
    "deck as a number": ({"deck": 1}, r'needs "deck" \(text\)'),
    "resigned as a number": ({"resigned": 0}, r'needs "resigned" \(list\)'),
    "a stranger resigned": ({"resigned": [7]}, "Seat 7 is said to have resigned"),
    "ending as nothing": ({"moves": [], "ending": None}, r'needs "ending" \(text\)'),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_record_is_told_what_is_wrong(fault):
    change, message = BAD[fault]
    with pytest.raises(BadRecord, match=message):
        verify(RECORD | change)


@pytest.mark.parametrize(
    "key", ["game", "rules", "seed", "commitment", "players", "moves", "scores", "winners"]
)
def test_a_missing_key_is_named(key):
    with pytest.raises(BadRecord, match=f'needs "{key}"'):
        verify({name: value for name, value in RECORD.items() if name != key})


@pytest.mark.parametrize("value", [None, 3, "record", [RECORD]])
def test_only_an_object_is_a_record(value):
    with pytest.raises(BadRecord, match="JSON object"):
        verify(value)
