"""Reading the form that starts a match, and finding the field that a refusal is about."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import request

from engine import GAMES, Refusal
from service.matches.create import DEFAULT_LIMIT, Guest, MatchPlan
from service.messages import refusals
from service.store import AtDeadline, Player
from service.text.addresses import name_and_address
from service.text.names import checked_name, name_from
from service.text.zones import parse_zone
from service.web.pages.layout import browser_zone, visitor_language

OTHER_SEATS = range(1, max(game.players[-1] for game in GAMES.values()))

_ABOUT_OWN_ADDRESS = (
    *(refusals.StarterNeedsAddress, refusals.MayNotStart),
    *(refusals.AddressStopped, refusals.TooManyMails),
)


class StartForm:
    """`player` is whoever is signed in. They are the starter, unless they give another address."""

    def __init__(self, player: Player | None) -> None:
        self._player = player
        self._refused: str | None = None
        self._addresses: set[str] = set()

    def plan(self) -> MatchPlan:
        form, starter = request.form, self._starter()
        game = form.get("game", "")
        return MatchPlan(
            game,
            [starter, *self._others(starter.zone if "suggest_zone" in form else None)],
            options={
                name.removeprefix(f"{game}."): value
                for name, value in form.items()
                if name.startswith(f"{game}.") and value.strip()
            },
            turn_limit=_typed("limit") or DEFAULT_LIMIT,
            at_deadline=form.get("at_deadline", AtDeadline.STAND_IN),
            title=form.get("title", ""),
            reserve=_typed("reserve"),
            allows_take_backs=_typed("undo") != "off",
        )

    def field_of(self, refusal: Refusal) -> str | None:
        if isinstance(refusal, _ABOUT_OWN_ADDRESS):
            return "address"
        if option := refusal.details.get("option"):
            return f"{_typed('game')}.{option}"
        return self._refused

    def _starter(self) -> Guest:
        player, name = self._player, _typed("name")
        pasted_name, address = self._address("address") if _typed("address") else ("", None)
        if player and address is None:
            address = player.address
            if "address" not in request.form:  # "Play a bot now", which asks for no name
                name = player.name
        with self._reading("name"):
            name = checked_name(name or pasted_name)
        with self._reading("zone"):
            zone = parse_zone(_typed("zone")) if _typed("zone") else browser_zone()
        return Guest(name, address, language=visitor_language(), zone=zone)

    def _others(self, zone: str | None) -> list[Guest]:
        guests, level = [], _typed("level") or None
        for seat in OTHER_SEATS:
            kind = request.form.get(f"kind{seat}", "friend")
            if kind in ("bot", "open"):
                guests.append(Guest(bot=kind == "bot", open=kind == "open", level=level))
            elif kind == "friend" and (_typed(f"name{seat}") or _typed(f"address{seat}")):
                guests.append(self._friend(seat, zone))
        blank = next((seat for seat in OTHER_SEATS if _typed(f"kind{seat}") == "friend"), None)
        return [self._friend(blank, zone)] if blank and not guests else guests

    def _friend(self, seat: int, zone: str | None) -> Guest:
        pasted_name, address = self._address(f"address{seat}")
        with self._reading(f"name{seat}"):
            name = checked_name(_typed(f"name{seat}") or name_from(pasted_name, address))
        language = _typed(f"language{seat}") or visitor_language()
        return Guest(name, address, language=language, zone=zone)

    def _address(self, field: str) -> tuple[str, str]:
        with self._reading(field):
            if not _typed(field):
                raise refusals.AddressMissing()
            name, address = name_and_address(_typed(field))
            if address in self._addresses:
                raise refusals.AddressTwice(address=address)
        self._addresses.add(address)
        return name, address

    @contextmanager
    def _reading(self, field: str) -> Iterator[None]:
        try:
            yield
        except Refusal:
            self._refused = field
            raise


def _typed(field: str) -> str:
    return request.form.get(field, "").strip()
