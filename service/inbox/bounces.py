"""What a mail server's report of a failed delivery means for the mail that it names."""

from sqlmodel import Session, col, select

from service.actions.bounces import bounced
from service.actions.request import Request
from service.inbox.incoming_mail import BounceCause, IncomingMail
from service.outbox import returned
from service.runtime.tokens import TOKEN
from service.store import OutboxRow
from service.text.normalize import clip

_LONGEST_REASON = 200


def note_bounce(request: Request, mail: IncomingMail) -> None:
    tx = request.tx
    sent = _mail_named(tx.session, mail) if mail.bounce_cause else None
    if sent is None:
        return
    request.sender = sent.player
    if sent.player.has_revoked(sent.created_at):
        return
    match mail.bounce_cause:
        case BounceCause.ADDRESS:
            returned.dead_address(tx, sent, _why("The address bounced", mail))
            bounced(request, "")
        case BounceCause.LIMIT:
            returned.over_the_limit(tx, sent, _why("The provider reports a sending limit", mail))
        case BounceCause.OTHER:
            returned.not_delivered(tx, sent, _why("Bounced after the relay took it", mail))


def _mail_named(session: Session, mail: IncomingMail) -> OutboxRow | None:
    """Believe a bounce only if it names a mail that we sent to the address that failed.

    A limit concerns no address. Of several mails, the latest is meant: it refers to the others.
    """
    named = select(OutboxRow).where(col(OutboxRow.nonce).in_(mail.bounced_nonces))
    if mail.bounced_addresses and mail.bounce_cause is not BounceCause.LIMIT:
        named = named.where(col(OutboxRow.address).in_(mail.bounced_addresses))
    return session.exec(named.order_by(col(OutboxRow.id).desc())).first()


def _why(what: str, mail: IncomingMail) -> str:
    """The host reads this, and may be a player. A server can echo a reply address."""
    reason = clip(TOKEN.sub("[token]", mail.bounce_reason), _LONGEST_REASON)
    return f"{what}: {reason}" if reason else what
