"""The bot, which sees only its seat's view."""

from random import Random

from engine.candy.notation import written
from engine.game import Json, Prompt


def bot_move(view: Json, prompt: Prompt, dice: Random) -> str:
    if prompt.kind == "keep":
        ranked = sorted(view["drawn"], key=lambda treat: -view["craving"].get(treat, -1))
        return written("keep", ranked[: view["keep"]])
    if prompt.kind == "ghost":
        return written("ghost", map(dice.choice, view["hands"][prompt.seat]), ["best"])
    return "choose 1" if prompt.kind == "choose" else "haunt best"
