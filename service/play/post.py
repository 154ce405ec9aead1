"""Everything that one outgoing mail may show, gathered when it is about to be sent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from engine import Json
from service.play.overview import Summary, overview
from service.play.owed import Content
from service.play.positions import record
from service.play.seating import seating_of
from service.play.sights import Line, Sight, Span, open_seat_token, sight_of
from service.play.site import Site
from service.play.tokens import Purpose
from service.store import Kind, OutboxRow, Session, Status


@dataclass(frozen=True)
class Post:
    """A token is `None` where the mail has no business offering that link."""

    kind: Kind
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
    matches: Sequence[Summary]
    sight: Sight | None = None
    seat_token: str | None = None
    open_seat_token: str | None = None
    record: Json | None = None


def gather(site: Site, mail: OutboxRow) -> Post:
    """`mail` comes with its player, as `outbox.claim` gives it."""
    content, tokens = Content(**mail.content), site.tokens
    kinds = {remark["kind"] for remark in content.remarks}
    player = mail.player
    # The match and its seats come in one query, and the log up to this mail does not change.
    with site.store.glance() as session:
        lists_matches = mail.kind == Kind.DIGEST or "status" in kinds
        post = Post(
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
            matches=overview(site, session, player) if lists_matches else (),
        )
        return _with_match(site, session, post, mail, content) if mail.seat_id else post


def _with_match(
    site: Site, session: Session, post: Post, mail: OutboxRow, content: Content
) -> Post:
    assert mail.match_id
    seating = seating_of(session, mail.match_id)
    match, seat = seating.match, seating.seat(mail.seat_id)
    since = min(content.news_from, content.talk_from, content.notes_from)
    span = Span(since, content.news_from, mail.entry, Status(content.status or match.status))
    sight = sight_of(site, session, seating, seat.id, span)
    assert sight.me
    # The match may have moved on, and this mail must not show the deadline of a later turn.
    me = sight.me if seat.awaited == mail.prompt else replace(sight.me, deadline=None)
    attaches_record = mail.kind == Kind.RESULT and site.config.base_url is None
    return replace(
        post,
        name=seat.name,
        sight=replace(sight, me=me, log=[line for line in sight.log if _is_new(line, content)]),
        seat_token=site.tokens.issue(Purpose.SEAT, seat.nonce),
        open_seat_token=open_seat_token(site, match, sight),
        record=record(session, match, seating.seats) if attaches_record else None,
    )


def _is_new(line: Line, content: Content) -> bool:
    marks = {} if line.of_game else {"say": content.talk_from, "note": content.notes_from}
    return line.entry >= marks.get(line.event.kind, content.news_from)
