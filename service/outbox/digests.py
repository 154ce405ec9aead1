"""The daily digest, which takes the place of a player's reminders."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import col, select

from service.matches.clocks import awake, away_left
from service.players.lookup import seats_of
from service.runtime.site import Job, Site
from service.runtime.transaction import transaction
from service.store import MailKind, Player, Status

_MORNING = time(8)
_BATCH = 20


def next_digest(player: Player, now: datetime) -> datetime:
    zone = ZoneInfo(player.zone or "UTC")
    today = now.astimezone(zone).date()
    mornings = (datetime.combine(today + timedelta(days), _MORNING, zone) for days in (0, 1))
    return awake(player, next(each for each in mornings if each > now).astimezone(UTC))


def send_digests(site: Site) -> None:
    with transaction(site) as tx:
        due = select(Player).where(col(Player.digest_at) <= tx.now)
        due = due.order_by(col(Player.digest_at)).limit(_BATCH)
        players = tx.session.exec(due.with_for_update(key_share=True, skip_locked=True)).all()
        for player in players:
            player.digest_at = next_digest(player, tx.now)
            if any(
                seat.waits_for_player and not away_left(seat, tx.now)
                for seat in seats_of(tx.session, player, (Status.PLAYING,))
            ):
                tx.notify(player, MailKind.DIGEST)
    if len(players) == _BATCH:
        site.wake(Job.DIGEST)
