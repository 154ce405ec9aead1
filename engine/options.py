"""The options that a game offers, and the check of what a starter chose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.errors import BadSetup


@dataclass(frozen=True)
class Option:
    """One of `choices`, of which the first is the default.

    An option with no choices is an order of all the seats, such as `1,0`, and may be left out.
    """

    name: str
    choices: tuple[str, ...] = ()

    @property
    def orders_seats(self) -> bool:
        return not self.choices

    def checked(self, value: str, players: int) -> str:
        value = "".join(value.lower().split())
        if self.orders_seats:
            seats = [str(seat) for seat in range(players)]
            if sorted(value.split(",")) != sorted(seats):
                example = ",".join(reversed(seats))
                raise BadSetup("bad-seat-order", option=self.name, value=value, example=example)
        elif value not in self.choices:
            raise BadSetup("bad-choice", option=self.name, value=value, choices=list(self.choices))
        return value


def settle(offered: Sequence[Option], chosen: Mapping[str, str], players: int) -> dict[str, str]:
    """Check `chosen` and fill in the defaults."""
    by_name = {option.name: option for option in offered}
    settled = {option.name: option.choices[0] for option in offered if option.choices}
    for name, value in chosen.items():
        if name not in by_name:
            raise BadSetup("unknown-option", option=name, known=list(by_name))
        settled[name] = by_name[name].checked(value, players)
    return settled
