"""Simple ways to play Candy, for the bot to beat."""

from engine import Match
from engine.selfplay import Policy, random_move


def always_best(match: Match, seat: int) -> str:
    """Any ghosts, and then whichever treats are worth most, at every chance."""
    view = match.view(seat)
    if view["phase"] == "keep":
        return max(match.moves(seat), key=lambda choice: (choice.why or {})["worth"]).move
    if view["phase"] == "choose":
        answer = max(view["question"]["answers"], key=lambda answer: answer["worth"])
        return f"choose {answer['number']}"
    return f"{random_move(match, seat)} haunt best"


RIVALS: dict[str, Policy] = {"always best": always_best}
