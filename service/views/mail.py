"""Everything that one outgoing mail may show, gathered when it is about to be sent."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from sqlmodel import Session, select

from engine import Json, Prompt
from service.matches.lookup import find_match
from service.matches.positions import record
from service.messages import clubs, events, notices, refusals
from service.messages.notices import AnyNotice, Notice
from service.runtime.pending_mail import MailContent
from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import Fixture, MailKind, MatchRow, Member, OutboxRow, Status
from service.views.club import ClubView, SeasonView
from service.views.match import LogLine, LogRange, MatchView, match_view, open_seat_token
from service.views.my_matches import MatchCount, MatchSummary, count_matches, my_matches
from service.views.rivalries import Rivalry, rivalries
from service.views.scene import Scene

# A later step of the same transaction can make a notice untrue.
_MADE_UNTRUE_BY: dict[type[Notice], type[Notice]] = {
    notices.Tried: notices.Moved,
    notices.Rematch: notices.Begun,
    notices.GuestAdded: notices.NotInvited,
}
_WITH_STANDINGS = (clubs.Standings, clubs.ClubStatus, clubs.Bulletin, clubs.SeasonOver)


@dataclass(frozen=True)
class MailView:
    """A token is `None` where the mail must not offer that link."""

    kind: MailKind
    notices: Sequence[Notice]
    refuses_move: bool
    now: datetime
    name: str
    address: str
    language: str
    zone: str | None
    in_reply_to: str | None
    reply_token: str
    unsubscribe_token: str
    confirm_token: str | None
    sign_in_token: str | None
    matches: Sequence[MatchSummary] = ()
    # Without the match that the mail shows.
    match_count: MatchCount = field(default_factory=MatchCount)
    view: MatchView | None = None
    seat_token: str | None = None
    open_seat_token: str | None = None
    record: Json | None = None
    knows_game: bool = False
    likely_zone: str | None = None
    rivalries: Sequence[Rivalry] = ()
    club: ClubView | None = None
    season: SeasonView | None = None

    @property
    def scene(self) -> Scene | None:
        return self.view.scene if self.view else None

    @property
    def prompt(self) -> Prompt | None:
        return self.scene.prompt if self.scene else None

    @property
    def deadline(self) -> datetime | None:
        return self.view.me.deadline if self.view and self.view.me else None

    @property
    def found_no_move(self) -> bool:
        refused = self.first(notices.Refused)
        return bool(refused and refused.rule == refusals.NoCommand.kind)

    def first(self, kind: type[AnyNotice]) -> AnyNotice | None:
        return notices.first(kind, self.notices)

    def has(self, *kinds: type[Notice]) -> bool:
        return any(isinstance(notice, kinds) for notice in self.notices)


def mail_view(site: Site, row: OutboxRow) -> MailView:
    """`row` comes with its player, as `outbox.claim` gives it."""
    content, tokens, player = MailContent.of(row), site.tokens, row.player
    kinds = {type(notice) for notice in content.notices}
    lists_matches = (
        row.kind == MailKind.DIGEST and not content.member_id
    ) or notices.Status in kinds
    signs_in = notices.SignIn in kinds
    with site.store.read() as session:
        mail = MailView(
            kind=row.kind,
            notices=[it for it in content.notices if _MADE_UNTRUE_BY.get(type(it)) not in kinds],
            refuses_move=content.refused_verb in ("move", "try"),
            now=site.now(),
            name=player.name,
            address=row.address,
            language=player.language,
            zone=player.zone,
            likely_zone=player.likely_zone,
            in_reply_to=content.in_reply_to,
            reply_token=tokens.issue(Purpose.REPLY, row.nonce),
            unsubscribe_token=tokens.issue(Purpose.UNSUBSCRIBE, row.nonce),
            confirm_token=tokens.issue(Purpose.CONFIRM, row.nonce) if content.confirms else None,
            sign_in_token=tokens.issue(Purpose.SIGN_IN, row.nonce) if signs_in else None,
        )
        if lists_matches:
            count = count_matches(session, player, other_than=row.match_id)
            mail = replace(mail, matches=my_matches(site, session, player), match_count=count)
        mail = _with_match(site, session, mail, row, content) if row.seat_id else mail
        return _with_club(site, session, mail, row, content)


def _with_club(
    site: Site, session: Session, mail: MailView, row: OutboxRow, content: MailContent
) -> MailView:
    """The result of a season's match comes with the standings."""
    member, season_id = session.get(Member, content.member_id) if content.member_id else None, None
    if row.kind == MailKind.RESULT and row.match_id:
        seated = select(Member, Fixture.season_id).where(Fixture.match_id == row.match_id)
        seated = seated.where(Member.club_id == Fixture.club_id, Member.player_id == row.player_id)
        member, season_id = session.exec(seated).first() or (member, None)
    if member is None or member.player_id != row.player_id:
        return mail
    if over := mail.first(clubs.SeasonOver):  # the next may have begun before this mail goes
        season_id = over.season_id
    club = ClubView(site, session, member)
    if mail.has(clubs.ClubStatus):
        club.load_all()
    shows_season = member.has_joined and (season_id or mail.has(*_WITH_STANDINGS))
    return replace(mail, club=club, season=club.season(season_id) if shows_season else None)


def _with_match(
    site: Site, session: Session, mail: MailView, row: OutboxRow, content: MailContent
) -> MailView:
    assert row.match_id
    assert row.seat_id
    match = find_match(session, row.match_id)
    assert match
    seat = match.seat(row.seat_id)
    since = min(content.news_from, content.talk_from, content.notes_from)
    span = LogRange(since, content.news_from, row.entry, Status(content.status or match.status))
    view = match_view(site, session, match, seat.id, span)
    assert view.me
    # The match may have moved on, and this mail must not show the deadline of a later turn.
    me = view.me if seat.awaited == row.prompt else replace(view.me, deadline=None)
    attaches_record = row.kind == MailKind.RESULT and site.config.base_url is None
    return replace(
        mail,
        name=seat.name,
        view=replace(view, me=me, log=[line for line in view.log if _is_new(line, content)]),
        seat_token=site.tokens.issue(Purpose.SEAT, seat.nonce),
        open_seat_token=open_seat_token(site, match, view),
        record=record(session, match) if attaches_record else None,
        knows_game=row.player.knows(match.game),
        rivalries=_rivalries_at(session, match, row) if row.kind == MailKind.RESULT else (),
    )


def _rivalries_at(session: Session, match: MatchRow, row: OutboxRow) -> list[Rivalry]:
    opponents = {seat.player_id for seat in match.players}
    return [each for each in rivalries(session, row.player) if each.player_id in opponents]


def _is_new(line: LogLine, content: MailContent) -> bool:
    if line.is_a(events.Say):
        return line.entry >= content.talk_from
    return line.entry >= (content.notes_from if line.is_a(events.Note) else content.news_from)
