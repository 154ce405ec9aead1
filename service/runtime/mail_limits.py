"""How many mails one person may be sent, or may cause to be sent to others."""

from datetime import datetime, timedelta

from sqlmodel import Session

from engine.chance import digest
from service.messages import refusals
from service.runtime import strangers
from service.runtime.rate_limits import RateLimit
from service.runtime.transaction import Transaction
from service.store import Player
from service.text.addresses import usual_mailbox

_DAY = timedelta(days=1)
_MONTH = timedelta(days=31)

VERIFIED_ANSWER_LIMIT = RateLimit("answers", 50, _DAY)
UNVERIFIED_ANSWER_LIMIT = RateLimit("unproven", 5, _DAY)
STRANGER_MAIL_LIMIT = RateLimit("stranger", 3, _MONTH)
# Whatever the daily limits allow, mail that is never taken up soon stops.
IGNORED_MAIL_LIMIT = RateLimit("unheeded", 10, _MONTH)
INVITATION_LIMIT = RateLimit("invitations", 20, _DAY)
NUDGE_LIMIT = RateLimit("nudges", 1, _DAY)
# Mails to the others about one seat that joins and leaves, or goes away, again and again.
CHANGE_OF_MIND_LIMIT = RateLimit("changes", 5, _DAY)


def take_unrequested_mail(
    session: Session, player: Player, limit: RateLimit, now: datetime
) -> int | None:
    """Count a mail that the player may not have asked for. Those who never answered get fewest."""
    if not player.has_answered or player.stopped:
        limit = STRANGER_MAIL_LIMIT
    return limit.take(session, player.id, now)


def take_invitation(
    tx: Transaction,
    player: Player,
    limit: RateLimit,
    by: Player | None = None,
    *,
    friend_id: int | None = None,
    in_club: bool = False,
) -> bool:
    """Count a mail that invites the player, or say False if it may not go.

    `by` is the confirmed player who has it sent, or `None` if anyone could have.
    """
    is_taken = strangers.has_room(tx, player, by, in_club) and take_from_allowance(
        tx, player, limit, friend_id
    )
    if is_taken:
        strangers.count_mail(tx, player, by, in_club)
    return is_taken


def require_invitation(tx: Transaction, player: Player, limit: RateLimit, asker: Player) -> None:
    """Count a mail to an address that `asker` typed, for them and for its reader, or refuse."""
    by = asker if asker.address else None
    strangers.require_room(tx, player, by)
    if (
        not player.takes_mail
        or INVITATION_LIMIT.take(tx.session, f"by {asker.id}", tx.now) is None
        or not take_invitation(tx, player, limit, by)
    ):
        raise refusals.TooManyMails()


def take_from_allowance(
    tx: Transaction, player: Player, limit: RateLimit, friend_id: int | None = None
) -> bool:
    """All strangers share one allowance. A friend has their own, which no stranger can use up."""
    session, now = tx.session, tx.now
    return (
        IGNORED_MAIL_LIMIT.left(session, mailbox_key(player, friend_id), now) > 0
        and take_unrequested_mail(session, player, limit, now) is not None
        and IGNORED_MAIL_LIMIT.take(session, mailbox_key(player, friend_id), now) is not None
    )


def reset_ignored_mail(session: Session, player: Player, friend_id: int | None = None) -> None:
    """The player has taken up such a mail, so more are welcome."""
    IGNORED_MAIL_LIMIT.refill(session, mailbox_key(player, friend_id))


def mailbox_key(player: Player, friend_id: int | None = None) -> str:
    return digest(f"{usual_mailbox(player.address or '')} {friend_id}")
