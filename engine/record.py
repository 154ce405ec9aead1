"""Records: all that a replay needs, and what the replay must come to."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.chance import commitment
from engine.errors import BadDeck, BadRecord, Refusal
from engine.game import Json, Setup
from engine.match import Match
from engine.registry import game_named

PLAYED_OUT = "played"


def record_of(
    end: Match, players: Sequence[str], moves: Sequence[Json], ending: str = PLAYED_OUT
) -> Json:
    """Each of `moves` is `{"seat", "move"}`, with `"by"` if the seat's player did not make it."""
    setup = end.game.setup
    record = {
        "game": end.game.id,
        "rules": setup.rules,
        "seed": setup.seed,
        "commitment": commitment(setup.seed),
        "options": dict(setup.options),
        "players": list(players),
        "moves": list(moves),
        "scores": end.scores,
        "winners": end.winners,
        "ending": ending,
    }
    if end.resigned:
        record["resigned"] = sorted(end.resigned)
    if setup.deck is not None:
        record["deck"] = setup.deck
    return record


def positions(record: Json) -> Iterator[Match]:
    """The position at the start and after each move."""
    match = _opening(record)
    yield match
    for number, entry in enumerate(_field(record, "moves", list, dict), start=1):
        seat, text = entry.get("seat"), entry.get("move")
        if type(seat) is not int or not isinstance(text, str):
            raise BadRecord(f'Move {number} needs a number as "seat" and text as "move".')
        try:
            match, _ = match.play(seat, text)
        except Refusal as refusal:
            raise BadRecord(
                f"Move {number}, {text!r} by seat {seat}, is refused: {refusal}."
            ) from refusal
        yield match


def replay(record: Json) -> Match:
    """The final position."""
    *_, match = positions(record)
    for seat in _field({"resigned": []} | record, "resigned", list, int):
        if seat not in range(match.game.setup.players):
            raise BadRecord(f"Seat {seat} is said to have resigned, but there is no such seat.")
        match = match.resign(seat)
    if match.over:
        return match
    if _field({"ending": PLAYED_OUT} | record, "ending", str) == PLAYED_OUT:
        raise BadRecord("The moves stop before the match is over.")
    return match.stop()


def verify(record: Any) -> Match:
    """Replay a record and check all that it claims, or raise `BadRecord`."""
    if not isinstance(record, dict):
        raise BadRecord("A record is a JSON object.")
    if commitment(_field(record, "seed", str)) != _field(record, "commitment", str):
        raise BadRecord("The commitment is not the SHA-256 digest of the seed.")
    end = replay(record)
    for key, replayed in (("scores", end.scores), ("winners", end.winners)):
        claimed = _field(record, key, list, int)
        if claimed != replayed:
            raise BadRecord(f"The record gives {key} {claimed}, but its moves give {replayed}.")
    return end


def _opening(record: Json) -> Match:
    options = _field({"options": {}} | record, "options", dict)
    setup = Setup(
        players=len(_field(record, "players", list, str)),
        seed=_field(record, "seed", str),
        options={name: str(value) for name, value in options.items()},
        deck=_field(record, "deck", str) if "deck" in record else None,
        rules=_field(record, "rules", int),
    )
    try:
        return Match.start(game_named(_field(record, "game", str))(setup))
    except (Refusal, BadDeck) as refusal:
        raise BadRecord(f"The match cannot start: {refusal}.") from refusal


_JSON_NAMES = {str: "text", int: "number", list: "list", dict: "object"}


def _field(record: Json, key: str, kind: type, item_kind: type | None = None) -> Any:
    if type(record.get(key)) is not kind:
        raise BadRecord(f'The record needs "{key}" ({_JSON_NAMES[kind]}).')
    if item_kind and any(type(item) is not item_kind for item in record[key]):
        raise BadRecord(f'Each entry of "{key}" must be of one kind: {_JSON_NAMES[item_kind]}.')
    return record[key]
