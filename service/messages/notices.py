"""What a player is told: in answer to a command, or of something that has happened.

A notice is not a mail. A mail or a page is one delivery of it. Times are in ISO 8601.
"""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from engine import Json, Refusal
from service.messages.tagged import Tagged

_KINDS: dict[str, type["Notice"]] = {}


class Notice(Tagged):
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        assert _KINDS.setdefault(cls.kind, cls) is cls, f"Two notices are called {cls.kind}"

    def to_json(self) -> Json:
        return {"kind": self.kind, **self.values()}


AnyNotice = TypeVar("AnyNotice", bound=Notice)


def from_json(stored: Iterable[Json]) -> list[Notice]:
    return [
        _KINDS[each["kind"]](**{name: value for name, value in each.items() if name != "kind"})
        for each in stored
    ]


def first(kind: type[AnyNotice], notices: Iterable[Notice]) -> AnyNotice | None:
    return next((each for each in notices if isinstance(each, kind)), None)


# Any command


class Refused(Notice):
    line: str
    rule: str
    details: Json

    @classmethod
    def of(cls, refusal: Refusal, line: str = "") -> "Refused":
        return cls(line, refusal.rule, refusal.details)


class Confirm(Notice):
    verb: str
    text: str


class Ignored(Notice):
    """For the host's delivery log. The mail gets no answer."""

    why: str


class LastAnswer(Notice): ...


class SameAgain(Notice): ...


class LeftAsItIs(Notice): ...


class NotMailed(Notice): ...


class SetAside(Notice): ...


class Restored(Notice): ...


# Each of these has no sentence of its own, but a section of the mail


class Help(Notice): ...


class Rules(Notice): ...


class Status(Notice): ...


class SignIn(Notice): ...


# Moves and talk


class Moved(Notice):
    move: str


class Tried(Notice):
    choice: Json


class TriedInVain(Notice):
    line: str
    rule: str
    details: Json


class DidYouMean(Notice):
    """The choices are in the order lettered. To an invitation they are `join` or `decline`."""

    choices: list[Json]


class Said(Notice):
    to_bots: bool = False


class NotPassedOn(Notice):
    text: str
    can_share: bool
    speaks_of_game: bool = False


class NewTalk(Notice): ...


class Noted(Notice): ...


# Take-backs


class TakeBackAsked(Notice):
    name: str
    has_seen: bool


class TakeBackAwaits(Notice):
    names: list[str]


class TakeBackRefused(Notice):
    name: str


class MoveStands(Notice): ...


class TakenBack(Notice):
    name: str


# The lobby


class ConfirmStart(Notice): ...


class Invited(Notice):
    """`by` is `None` for the host."""

    by: str | None


class NotInvited(Notice):
    name: str


class GuestAdded(Notice):
    name: str


class GuestAnswered(Notice):
    name: str
    answer: str
    can_start: bool


class GuestRemoved(Notice):
    name: str


class Joined(Notice): ...


class Declined(Notice): ...


class Seated(Notice):
    seat_id: int


class SeatMailed(Notice):
    """To a visitor of the shareable link, whose address has a seat already."""


class YourSeat(Notice):
    """To the mailbox of that address. See `SeatMailed`."""


class SeatNotMoved(Notice):
    name: str


class Begun(Notice): ...


class CalledOff(Notice):
    name: str


class NeverBegan(Notice): ...


class Rematch(Notice):
    seat_id: int
    has_begun: bool


# Handing a seat over


class SeatOffered(Notice):
    name: str


class SeatAccepted(Notice): ...


class SeatTaken(Notice):
    """`by` now plays in place of `name`."""

    name: str
    by: str


class SeatIsYours(Notice):
    name: str


# Clocks


class Away(Notice):
    """`cut_short` counts the matches in which the days away run out sooner."""

    until: str
    cut_short: int


class PlayerAway(Notice):
    name: str
    until: str


class Back(Notice): ...


class SeatBack(Notice): ...


class Nudged(Notice):
    name: str


class NudgeSent(Notice):
    names: list[str]


class Unreachable(Notice):
    names: list[str]


class Gave(Notice):
    names: list[str]
    seconds: int


class StandInTookOver(Notice): ...


class Shelved(Notice): ...


# Ending a match


class Resigned(Notice): ...


class Forfeited(Notice): ...


class EndProposed(Notice):
    name: str


class EndAwaits(Notice):
    """A page shows the score and the way to withdraw by itself."""

    names: list[str]
    by_mail: bool = False


class EndCalledOff(Notice):
    """`name` is `None` where it was nobody's wish."""

    name: str | None


class PlayingOn(Notice): ...


class CancelledByHost(Notice): ...


# Settings and addresses


class Set(Notice):
    key: str
    value: object


class ZoneNeeded(Notice): ...


class Stopped(Notice): ...


class NewAddressAsked(Notice):
    address: str


class AddressChanged(Notice): ...


class SignedOut(Notice): ...


class AliasAdded(Notice):
    address: str
    takes_up_reply: bool = False


class LinksRenewed(Notice): ...


class PlayerBounced(Notice):
    name: str


def is_plain_receipt(told: Iterable[Notice]) -> bool:
    """Whether these notices say only that a move, talk or a note was taken."""
    return all(isinstance(each, Moved | Said | Noted) for each in told)


def awaiting_yes(told: Sequence[Notice]) -> DidYouMean | Tried | NotPassedOn | None:
    """What a `yes` is about, where these notices hold nothing to confirm."""
    if question := first(DidYouMean, told):
        return question
    tried = [each for each in told if isinstance(each, Tried)]
    if len(tried) == 1 and not first(Moved, told):
        return tried[0]
    held = first(NotPassedOn, told)
    # After a refusal, a `yes` is more likely meant for the move.
    is_clear = not (
        tried or any(isinstance(each, Refused) and each.rule != "no-command" for each in told)
    )
    return held if held and held.can_share and is_clear else None


def offered_moves(told: Sequence[Notice]) -> list[str]:
    """The moves among which a `yes` or a letter picks."""
    match awaiting_yes(told):
        case DidYouMean(choices=choices):
            return [choice["move"] for choice in choices]
        case Tried(choice=choice):
            return [choice["move"]]
    return []
