"""Scores the reading of replies as people write them: python -m bench.phrasings FILE...

A file has `positions` and `cases`. A case is `sure` (to be played at once), `likely` (at once or
after one `yes`) or `none` (never to be played unasked). See tests/service/commands/phrasings.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from engine import GAMES, Json, Match, Refusal, Setup
from service.commands import Context, Reply, read_reply

NAMES = ("Ada", "Ben", "Cleo", "Dev", "Eve", "Finn")
# Stands in for {mail}, the text of the mail that is answered.
OUR_TEXT = "It is your turn.\n\nReply with your move, as in\n{example}.\n"


@dataclass(frozen=True)
class Outcome:
    case: Json
    played: str | None
    after_yes: str | None

    @property
    def is_wrong(self) -> bool:
        """A `yes` to a question counts only where the writer meant a move."""
        meant = self.case.get("move")
        return self.played not in (None, meant) or bool(
            meant and self.after_yes not in (None, meant)
        )

    @property
    def is_missed(self) -> bool:
        got = self.played if self.case["label"] == "sure" else self.played or self.after_yes
        return self.case["label"] != "none" and got != self.case["move"]


def context_of(position: Json) -> Context:
    seat = position["seat"]
    if position.get("invite"):
        return Context(is_invited=True, writer=NAMES[seat])
    match = Match.start(GAMES[position["game"]](Setup(position["players"], position["seed"])))
    for mover, move in position["moves"]:
        match, _ = match.play(mover, move)
    text = OUR_TEXT.format(example=match.bot_move(seat))
    return Context(match, seat, our_text=text, writer=NAMES[seat])


def played(reply: Reply, context: Context) -> str | None:
    for command in reply.commands:
        if command.verb in ("join", "decline"):
            return command.verb
        if command.verb == "move" and context.position and context.seat is not None:
            try:
                return context.position.check(context.seat, command.text).move
            except Refusal:
                return None
    return None


def outcomes(path: Path) -> Iterator[Outcome]:
    phrasings = json.loads(path.read_text(encoding="utf-8"))
    contexts = {name: context_of(each) for name, each in phrasings["positions"].items()}
    for case in phrasings["cases"]:
        context = contexts[case["position"]]
        reply = read_reply([case["reply"].replace("{mail}", context.our_text).split("\n")], context)
        asked = replace(context, offered=[choice.move for choice in reply.likely])
        after_yes = played(read_reply([["yes"]], asked), asked) if reply.likely else None
        yield Outcome(case, played(reply, context), after_yes)


def report(path: Path, at_once_aim: float = 0.95, one_yes_aim: float = 0.98) -> bool:
    """Prints the figures, and says whether they meet the aims."""
    results = list(outcomes(path))
    sure = [each for each in results if each.case["label"] == "sure"]
    meant = [each for each in results if each.case["label"] != "none"]
    at_once = sum(not each.is_missed for each in sure)
    in_one_yes = sum((each.played or each.after_yes) == each.case["move"] for each in meant)
    wrong = sum(each.is_wrong for each in results)
    for each in results:
        if each.is_wrong or each.is_missed:
            fault = "WRONG " if each.is_wrong else "missed"
            print(f"  {fault} {each.case['reply']!r}: {each.played}, after yes {each.after_yes}")
    print(
        f"{path.name}: {len(results)} replies; sure, played at once: {at_once}/{len(sure)}; "
        f"sure and likely, within one yes: {in_one_yes}/{len(meant)}; wrong moves: {wrong}"
    )
    return (
        at_once >= at_once_aim * len(sure) and in_one_yes >= one_yes_aim * len(meant) and not wrong
    )


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    verdicts = [report(Path(name)) for name in sys.argv[1:]]
    sys.exit(not all(verdicts))
