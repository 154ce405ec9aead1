"""The ways in which the service says no. The engine and each game have refusals of their own."""

from engine import Refusal
from service.messages.tagged import Tagged


class ServiceRefusal(Tagged, Refusal):
    def __post_init__(self) -> None:
        Refusal.__init__(self, self.kind, **self.values())


# Reading a command


class NoCommand(ServiceRefusal):
    suggestion: str | None


class TextLocked(ServiceRefusal):
    form: str


class TwoMoves(ServiceRefusal):
    lines: list[str]


class NoMatch(ServiceRefusal): ...


class KeyReused(ServiceRefusal): ...


class Revoked(ServiceRefusal): ...


class LostInRestore(ServiceRefusal): ...


class MailForgotten(ServiceRefusal): ...


# Moves and talk


class Stale(ServiceRefusal): ...


class Unasked(ServiceRefusal): ...


class Superseded(ServiceRefusal): ...


class NotYourTurn(ServiceRefusal):
    waiting: list[int]


class LeftOut(ServiceRefusal): ...


class OffTheTable(ServiceRefusal): ...


class HasResigned(ServiceRefusal): ...


class WrongStatus(ServiceRefusal):
    status: str


class TalkLength(ServiceRefusal):
    most: int


class TooMuchTalk(ServiceRefusal):
    most: int


# Ending a match


class EndOutdated(ServiceRefusal): ...


class NothingToWithdraw(ServiceRefusal): ...


class TooFewRemain(ServiceRefusal): ...


# Starting a match


class BadLimit(ServiceRefusal):
    text: str


class BadTerm(ServiceRefusal):
    term: str
    text: str
    choices: list[str]


class BadReserve(ServiceRefusal):
    text: str


class ReserveNeedsLimit(ServiceRefusal): ...


class BadAtDeadline(ServiceRefusal):
    text: str
    choices: list[str]


class BadSeed(ServiceRefusal):
    most: int


class TitleTooLong(ServiceRefusal):
    most: int


class BadBots(ServiceRefusal):
    text: str


class NewAlone(ServiceRefusal): ...


class NobodyInvited(ServiceRefusal):
    game: str


class AddressTwice(ServiceRefusal):
    address: str


class AddressMissing(ServiceRefusal): ...


class StarterNeedsAddress(ServiceRefusal): ...


class MayNotStart(ServiceRefusal): ...


class AddressStopped(ServiceRefusal): ...


class TooManyMails(ServiceRefusal): ...


class TooManyFromHere(ServiceRefusal): ...


class TooManyStrangers(ServiceRefusal): ...


class TooManyMatches(ServiceRefusal): ...


# The lobby


class TableFull(ServiceRefusal): ...


class AlreadyInvited(ServiceRefusal):
    name: str


class AlreadyJoined(ServiceRefusal):
    name: str


class AskedEnough(ServiceRefusal):
    name: str


class UnknownGuest(ServiceRefusal):
    names: list[str]


class TooManyChanges(ServiceRefusal): ...


class AlreadySeated(ServiceRefusal): ...


class NameIsInvited(ServiceRefusal):
    name: str


class TooFewJoined(ServiceRefusal):
    fewest: int


class StarterOnly(ServiceRefusal):
    name: str


class JoinFirst(ServiceRefusal): ...


# Handing a seat over


class SeatHandedOver(ServiceRefusal): ...


class OfferGone(ServiceRefusal): ...


class HasSeatHere(ServiceRefusal): ...


# Clocks


class BadDate(ServiceRefusal):
    text: str


class AmbiguousDate(ServiceRefusal):
    text: str


class DatePast(ServiceRefusal):
    text: str
    date: str


class AwayTooLong(ServiceRefusal):
    days_left: int
    days: int


class BadDuration(ServiceRefusal):
    text: str


class GiftTooLong(ServiceRefusal):
    days: int


class NoLimit(ServiceRefusal): ...


class NobodyAwaited(ServiceRefusal): ...


class AwaitedAreAway(ServiceRefusal): ...


class AwaitedGetNoMail(ServiceRefusal):
    names: list[str]


class NudgedToday(ServiceRefusal): ...


# Settings and addresses


class NameMissing(ServiceRefusal): ...


class NameTooLong(ServiceRefusal):
    most: int


class BadAddress(ServiceRefusal):
    text: str


class SameAddress(ServiceRefusal): ...


class UnknownLanguage(ServiceRefusal):
    text: str
    known: list[str]


class UnknownZone(ServiceRefusal):
    text: str
    nearest: str | None


class BadSleep(ServiceRefusal):
    text: str
    most_hours: int


class BadSwitch(ServiceRefusal):
    key: str
    text: str


class UnknownSetting(ServiceRefusal):
    text: str
    known: list[str]


class YouGetNoMail(ServiceRefusal): ...


class LinksNeedAddress(ServiceRefusal): ...


# Confirming


class NothingToConfirm(ServiceRefusal): ...


class NothingToShare(ServiceRefusal): ...


class AlreadyShared(ServiceRefusal): ...


class AlreadyConfirmed(ServiceRefusal): ...


class QuestionExpired(ServiceRefusal): ...


# Take-backs


class NoTakeBacks(ServiceRefusal): ...


class NothingToTakeBack(ServiceRefusal): ...


class StillSealed(ServiceRefusal): ...


class MoveBelowUndo(ServiceRefusal): ...


class TakeBackAskedAlready(ServiceRefusal):
    names: list[str]


class TakeBackOver(ServiceRefusal): ...


ABOUT_TIMING = frozenset(
    each.kind
    for each in (
        Stale,
        NotYourTurn,
        WrongStatus,
        LeftOut,
        Superseded,
        HasResigned,
        OffTheTable,
        EndOutdated,
    )
)
"""The rules that are about when a move came, and not about what it was."""
