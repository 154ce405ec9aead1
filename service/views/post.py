"""All that one post may show, gathered when it is about to be sent."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from service.messages.notices import Notice
from service.runtime.pending_mail import MailContent
from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import Channel, MailKind, OutboxRow, Player, Seat
from service.views.match import NO_LOG, LogRange, MatchView, SeatView, match_view


@dataclass(frozen=True)
class PostView:
    """For a push, `view` and `path` are the seat's. For a hook they are a spectator's."""

    kind: MailKind
    notices: Sequence[Notice]
    now: datetime
    language: str
    view: MatchView
    seat: SeatView
    path: str


def post_view(site: Site, row: OutboxRow, channel: Channel) -> PostView:
    with site.store.read() as session:
        seat = session.get_one(Seat, row.seat_id)
        if channel.is_push:
            view = match_view(site, session, seat.match, seat.id, LogRange(since=seat.news_from))
            path = f"/s/{site.tokens.issue(Purpose.SEAT, seat.nonce)}"
        else:
            view, path = match_view(site, session, seat.match, None, NO_LOG), f"/m/{seat.match_id}"
        return PostView(
            kind=row.kind,
            notices=MailContent.of(row).notices,
            now=site.now(),
            language=session.get_one(Player, channel.player_id).language,
            view=view,
            seat=next(each for each in view.seats if each.number == seat.number),
            path=path,
        )
