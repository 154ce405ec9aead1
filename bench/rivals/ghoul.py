"""Simple ways to play GHOUL!, for the bot to beat."""

from engine import Match
from engine.chance import dice
from engine.selfplay import Policy


def most_points(match: Match, seat: int) -> str:
    """Any of the moves that score most at once."""
    chance = dice(match.game.setup.seed, f"most-points:{match.prompts[seat].key}")
    return max(match.moves(seat), key=lambda choice: (choice.points, chance.random())).move


RIVALS: dict[str, Policy] = {"most points": most_points}
