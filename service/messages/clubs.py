"""The notices and refusals of clubs. Their macros are in templates/clubs."""

from service.messages.notices import Notice
from service.messages.refusals import ServiceRefusal


class ClubNotice(Notice): ...


class ClubRefusal(ServiceRefusal): ...


# Members


class ConfirmClub(ClubNotice):
    count: int


class ClubInvitation(ClubNotice):
    """`by` is `None` if they asked by the shareable link. `name` is whom they would replace."""

    by: str | None
    name: str | None = None
    has_asked: bool = False


class Welcome(ClubNotice): ...


class ClubOpen(ClubNotice): ...


class NextSeason(ClubNotice): ...


class LeftClub(ClubNotice):
    had_matches: bool = False


class MembersInvited(ClubNotice):
    """`names` are those whom we cannot mail."""

    count: int
    names: list[str]


class MemberLeft(ClubNotice):
    name: str


class Replaced(ClubNotice):
    name: str
    by: str


class ReplacementAsked(ClubNotice):
    name: str
    by: str


class Promoted(ClubNotice):
    name: str


class Removed(ClubNotice):
    name: str


class SitsOut(ClubNotice):
    sits_out: bool


class NoClub(ClubRefusal): ...


class NotAMember(ClubRefusal): ...


class OrganiserOnly(ClubRefusal): ...


class LastOrganiser(ClubRefusal): ...


class ClubFull(ClubRefusal):
    most: int


class UnknownMember(ClubRefusal):
    text: str


class BadRosterRow(ClubRefusal):
    row: int
    text: str


class BadRoster(ClubRefusal):
    why: str
    most: int = 0


class NothingToTakeOver(ClubRefusal):
    name: str


class PlaysAlready(ClubRefusal):
    name: str


# Seasons and challenges


class SeasonPlanned(ClubNotice):
    """About how many `mails` each member gets, and how many turns they wait for in a row.

    `seconds` is the limit on a turn. `missing` counts the invitations that are still open.
    """

    game: str
    members: int
    table: int
    rounds: int
    at_once: int
    matches: int
    mails: int
    waits: int
    seconds: int | None
    missing: int = 0


class SeasonBegun(ClubNotice):
    game: str
    rounds: int
    at_once: int


class SeasonOver(ClubNotice):
    season_id: str | None = None


class SeasonCancelled(ClubNotice): ...


class Bulletin(ClubNotice): ...


class Standings(ClubNotice): ...


class ClubStatus(ClubNotice): ...


class Challenge(ClubNotice):
    name: str
    game: str
    table: int
    id: int


class ChallengeOpen(ClubNotice):
    missing: int
    is_unannounced: bool = False


class SeasonUnderWay(ClubRefusal): ...


class NoSeason(ClubRefusal): ...


class TooFewMembers(ClubRefusal):
    needed: int
    count: int


class BadNumber(ClubRefusal):
    option: str
    text: str
    fewest: int
    most: int


class ChallengeGone(ClubRefusal): ...


class TooManyToday(ClubRefusal):
    most: int


# The organiser's other means


class Announcement(ClubNotice):
    name: str
    text: str


class Announced(ClubNotice):
    count: int


class Paused(ClubNotice):
    until: str


class Resumed(ClubNotice): ...


class NotPaused(ClubRefusal): ...


class PauseTooLong(ClubRefusal):
    days: int


class NobodyIsAwaited(ClubRefusal): ...


class NobodyToMail(ClubRefusal): ...
