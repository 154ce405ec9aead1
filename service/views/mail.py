"""Everything that one outgoing mail may show, gathered when it is about to be sent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlmodel import Session

from engine import Json
from service.matches.positions import record
from service.runtime.pending_mail import MailContent
from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import MailKind, MatchRow, OutboxRow, Status
from service.views.match import LogLine, LogRange, MatchView, match_view, open_seat_token
from service.views.my_matches import MatchSummary, my_matches


@dataclass(frozen=True)
class MailView:
    """A token is `None` where the mail has no business offering that link."""

    kind: MailKind
    remarks: Sequence[Json]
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
    matches: Sequence[MatchSummary]
    view: MatchView | None = None
    seat_token: str | None = None
    open_seat_token: str | None = None
    record: Json | None = None


def mail_view(site: Site, mail: OutboxRow) -> MailView:
    """`mail` comes with its player, as `outbox.claim` gives it."""
    content, tokens = MailContent(**mail.content), site.tokens
    kinds = {remark["kind"] for remark in content.remarks}
    player = mail.player
    with site.store.read() as session:
        lists_matches = mail.kind == MailKind.DIGEST or "status" in kinds
        post = MailView(
            kind=mail.kind,
            remarks=content.remarks,
            now=site.now(),
            name=player.name,
            address=mail.address,
            language=player.language,
            zone=player.zone,
            in_reply_to=content.in_reply_to,
            reply_token=tokens.issue(Purpose.REPLY, mail.nonce),
            unsubscribe_token=tokens.issue(Purpose.UNSUBSCRIBE, mail.nonce),
            confirm_token=tokens.issue(Purpose.CONFIRM, mail.nonce) if content.confirms else None,
            sign_in_token=tokens.issue(Purpose.SIGN_IN, mail.nonce) if "sign-in" in kinds else None,
            matches=my_matches(site, session, player) if lists_matches else (),
        )
        return _with_match(site, session, post, mail, content) if mail.seat_id else post


def _with_match(
    site: Site, session: Session, post: MailView, mail: OutboxRow, content: MailContent
) -> MailView:
    assert mail.seat_id
    match = session.get_one(MatchRow, mail.match_id)
    seat = match.seat(mail.seat_id)
    since = min(content.news_from, content.talk_from, content.notes_from)
    span = LogRange(since, content.news_from, mail.entry, Status(content.status or match.status))
    view = match_view(site, session, match, seat.id, span)
    assert view.me
    # The match may have moved on, and this mail must not show the deadline of a later turn.
    me = view.me if seat.awaited == mail.prompt else replace(view.me, deadline=None)
    attaches_record = mail.kind == MailKind.RESULT and site.config.base_url is None
    return replace(
        post,
        name=seat.name,
        view=replace(view, me=me, log=[line for line in view.log if _is_new(line, content)]),
        seat_token=site.tokens.issue(Purpose.SEAT, seat.nonce),
        open_seat_token=open_seat_token(site, match, view),
        record=record(session, match) if attaches_record else None,
    )


def _is_new(line: LogLine, content: MailContent) -> bool:
    marks = {} if line.of_game else {"say": content.talk_from, "note": content.notes_from}
    return line.entry >= marks.get(line.event.kind, content.news_from)
