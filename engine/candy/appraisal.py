"""The bot's guess at what a haunt is worth, in points, from its view alone."""

from dataclasses import dataclass

from engine.candy.pieces import JUNK, TREATS, worth
from engine.game import Json

_A_DRAW = 1.9
"""The mean worth of a treat from the bag."""
_A_CANDY = 2.5
"""The mean worth of a candy to someone whose craving is unknown."""
_A_CHOSEN_CANDY = 4.5
_HELD_AT_THE_END = {"candy": 16, "kind of candy": 5.5, "kid": 3, "ghost": 1.5}
_EACH_TREAT = 2.5
_CHANCE_OF_A_PRIZE = {"most": 0.5, "none": 0.2}
_SETTING_UP = 0.3
"""The share of a kid's points that is lost by leaving it for others to scare."""
_WITHIN_REACH = 6


@dataclass(frozen=True)
class Appraisal:
    view: Json

    def haunt(self, kid: Json, ghost: int) -> float:
        value = self._treats(kid["loose_treats"]) + self._ability(kid, "blue")
        slides_off = kid["kind"] == "blue" and kid["ability"]["effect"] == "slide"
        if slides_off or "shield" in kid["traits"]:
            return value
        if kid["scared_by"] is not None and ghost >= kid["scared_by"]:
            return value + self.scare(kid) * (1 + self._spite)
        if kid["courage_left"] - ghost <= _WITHIN_REACH < kid["courage_left"]:
            return value - _SETTING_UP * self._spite * self.scare(kid)
        return value

    def scare(self, kid: Json) -> float:
        hoard = self._treats(kid["treats"]) if "hoard" in kid["traits"] else 0
        return float(kid["points"] + hoard + self._ability(kid, "yellow") + self._bonus(kid))

    @property
    def _spite(self) -> float:
        """What it is worth to keep a point from one opponent."""
        return 0.6 / (len(self.view["stashes"]) - 1)

    @property
    def _stash(self) -> list[str]:
        return list(self.view["stashes"][self.view["seat"]]["treats"])

    def _treats(self, treats: list[str]) -> float:
        to_others = sum(-1 if treat == JUNK else _A_CANDY for treat in treats)
        return worth(treats, self.view["craving"]) + self._spite * to_others

    def _ability(self, kid: Json, kind: str) -> float:
        if kid["kind"] != kind:
            return 0
        ability = kid["ability"]
        match ability["effect"]:
            case "draw":
                return float(_A_DRAW * ability["amount"])
            case "others-draw":
                return float(-_A_DRAW * ability["amount"])
            case "discard" | "pass":
                lost = [treat for treat in self._stash if treat == ability["thing"]]
                return -self._treats(lost[: ability["amount"]])
            case "steal" | "pick":
                return _A_CHOSEN_CANDY + self._spite * _A_CANDY
            case "grab":
                return self._grab(kid["place"], ability["side"])
        return 0

    def _grab(self, place: int, side: str) -> float:
        loot = {kid["place"]: kid["loose_treats"] for kid in self.view["street"] if kid}
        left, right = (self._treats(loot.get(place + step, [])) for step in (-1, 1))
        return {"left": left, "right": right, "both": left + right}.get(side, max(left, right))

    def _bonus(self, kid: Json) -> float:
        ability = kid["ability"]
        if not ability or ability["where"] != "stash":
            return 0
        thing = ability["thing"]
        count = _HELD_AT_THE_END.get(thing, 1)
        if thing in TREATS:
            still_to_come = 1 - self.view["round"] / self.view["rounds"]
            count = self._stash.count(thing) + still_to_come * _EACH_TREAT
        return float(ability["amount"] * _CHANCE_OF_A_PRIZE.get(ability["effect"], count))
