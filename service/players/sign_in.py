"""Signing in by a mailed link."""

from datetime import datetime, timedelta

from sqlmodel import Session

from service.messages import notices
from service.players.lookup import find_player
from service.runtime.mail_limits import UNVERIFIED_ANSWER_LIMIT, reset_ignored_mail, take_invitation
from service.runtime.rate_limits import RateLimit
from service.runtime.site import Site
from service.runtime.transaction import transaction
from service.store import MailKind, OutboxRow, Player
from service.text.addresses import pasted_address

SIGN_IN_LASTS = timedelta(days=1)
SESSION_LASTS = timedelta(days=180)

_ONE_SIGN_IN = RateLimit("sign-in", 1, SIGN_IN_LASTS)
_ONE_SIGN_OUT = RateLimit("sign-out", 1, SESSION_LASTS)


def mail_sign_in_link(site: Site, address: str) -> None:
    """Gives no sign of whether the address is known, or whether a mail went."""
    address = pasted_address(address)
    with transaction(site) as tx:
        player = find_player(tx.session, address)
        if player is None or player.stopped:
            return
        if take_invitation(tx, player, UNVERIFIED_ANSWER_LIMIT):
            content = tx.notify(player, MailKind.NOTICE, notices.SignIn(), notices.Status())
            # A mailbox that bounced may work again, and the rate limit bounds the tries.
            content.insists = True


def can_sign_in(session: Session, mail: OutboxRow, now: datetime) -> bool:
    player = session.get_one(Player, mail.player_id)
    is_fresh = now - mail.created_at < SIGN_IN_LASTS and not player.has_revoked(mail.created_at)
    return is_fresh and _ONE_SIGN_IN.left(session, mail.id, now) > 0


def sign_in(site: Site, mail: OutboxRow) -> Player | None:
    """Use up a mail's sign-in link. `None` if it is spent, old or revoked."""
    with transaction(site) as tx:
        if not can_sign_in(tx.session, mail, tx.now):
            return None
        if _ONE_SIGN_IN.take(tx.session, mail.id, tx.now) is None:
            return None  # another request was quicker
        player = tx.session.get_one(Player, mail.player_id)
        player.has_answered = True
        reset_ignored_mail(tx.session, player)
    return player


def sign_out(site: Site, nonce: str) -> None:
    """Remembered for as long as a copy of the session's cookie could be good."""
    with transaction(site) as tx:
        _ONE_SIGN_OUT.take(tx.session, nonce, tx.now)


def session_lasts(session: Session, nonce: str, since: datetime, now: datetime) -> bool:
    return now - since < SESSION_LASTS and _ONE_SIGN_OUT.left(session, nonce, now) > 0
