"""The service's own events in a match's log. The log adds the number and name of the seat."""

from service.messages.tagged import Tagged


class ServiceEvent(Tagged): ...


class Say(ServiceEvent):
    text: str


class Note(ServiceEvent):
    text: str


class Renamed(ServiceEvent):
    to: str


class StandIn(ServiceEvent): ...


class Absent(ServiceEvent): ...


class Away(ServiceEvent):
    until: str


class Back(ServiceEvent): ...


class Gave(ServiceEvent):
    names: list[str]
    seconds: int


class Shelved(ServiceEvent): ...


class Woken(ServiceEvent): ...


class Resigned(ServiceEvent): ...


class Forfeit(ServiceEvent): ...


class WantsEnd(ServiceEvent): ...


class PlaysOn(ServiceEvent): ...


class Rematch(ServiceEvent): ...


class Bounced(ServiceEvent): ...


class HandedOver(ServiceEvent):
    by: str


class StoodAside(ServiceEvent): ...


class Paused(ServiceEvent):
    until: str | None


class WasGiven(ServiceEvent):
    giver: str
    seconds: int


class WantsTakeBack(ServiceEvent):
    has_seen: bool


class KeepsMove(ServiceEvent):
    """This seat has ended a request for a take-back, by saying no, moving or leaving."""


class TookBack(ServiceEvent): ...
