"""A player's account: signing in to it, and what its page may show."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import func, select

from service.play.owed import remark
from service.play.people import checked_address
from service.play.players import find_player
from service.play.rations import UNPROVEN_ANSWERS, Ration, heed, solicit
from service.play.site import Site
from service.play.work import working
from service.store import Kind, MatchRow, OutboxRow, Player, Seat, Session

SIGN_IN_LASTS = timedelta(days=1)

_ONE_SIGN_IN = Ration("sign-in", 1, SIGN_IN_LASTS)


@dataclass(frozen=True)
class Preferences:
    """What a page may show of a player. A seat's link must never give away the address."""

    name: str
    language: str
    zone: str | None
    sleep: str | None
    receipts: bool
    digest: bool
    away_until: datetime | None
    has_address: bool
    stopped: bool
    bounced: bool

    @classmethod
    def of(cls, player: Player, now: datetime, name: str | None = None) -> "Preferences":
        return cls(
            name=name or player.name,
            language=player.language,
            zone=player.zone,
            sleep=player.sleep,
            receipts=player.receipts,
            digest=player.digest_at is not None,
            away_until=player.away_until if player.is_away(now) else None,
            has_address=player.address is not None,
            stopped=player.stopped,
            bounced=player.bounced,
        )


def mail_sign_in_link(site: Site, address: str) -> None:
    """Gives no sign of whether the address is known, or whether a mail went."""
    address = checked_address(address)
    with working(site) as work:
        player = find_player(work.session, address)
        if player is None or player.stopped:
            return
        if solicit(work.session, player, UNPROVEN_ANSWERS, work.now):
            content = work.owe(player, Kind.NOTICE, remark("sign-in"), remark("status"))
            # A mailbox that bounced may work again, and the ration bounds the tries.
            content.insists = True


def can_sign_in(session: Session, mail: OutboxRow, now: datetime) -> bool:
    player = session.get_one(Player, mail.player_id)
    is_fresh = now - mail.created_at < SIGN_IN_LASTS and not player.has_revoked(mail.created_at)
    return is_fresh and _ONE_SIGN_IN.left(session, mail.id, now) > 0


def sign_in(site: Site, mail: OutboxRow) -> Player | None:
    """Use up a mail's sign-in link. `None` if it is spent, old or revoked."""
    with working(site) as work:
        if not can_sign_in(work.session, mail, work.now):
            return None
        if _ONE_SIGN_IN.take(work.session, mail.id, work.now) is None:
            return None  # another request was quicker
        player = work.session.get_one(Player, mail.player_id)
        player.has_answered = True
        heed(work.session, player)
    return player


def pulse_of(session: Session, player: Player) -> str:
    """Changes whenever any of the player's matches does."""
    mine = select(func.count(), func.sum(MatchRow.revision)).select_from(Seat).join(MatchRow)
    seats, revisions = session.exec(mine.where(Seat.player_id == player.id)).one()
    return f"{seats}.{revisions or 0}"
