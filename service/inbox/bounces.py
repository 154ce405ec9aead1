"""What a mail server's report of a failed delivery means for the mail that it names."""

from sqlmodel import col, select

from service.actions.bounces import bounced
from service.actions.request import Request
from service.inbox.incoming_mail import BounceCause, IncomingMail
from service.outbox import returned
from service.runtime.tokens import TOKEN
from service.runtime.transaction import Transaction
from service.store import Delivery, OutboxRow
from service.text.normalize import clip

_LONGEST_REASON = 200


def note_bounce(request: Request, mail: IncomingMail) -> None:
    tx = request.tx
    if not (mail.bounce_cause and (found := _mail_named(tx, mail))):
        return
    sent, cause = found
    request.sender = sent.player
    # A second report of one failure is no news, and the player may have written in between.
    if sent.delivery == Delivery.FAILED or sent.player.has_revoked(sent.created_at):
        return
    match cause:
        case BounceCause.ADDRESS:
            returned.dead_address(tx, sent, _why("The address bounced", mail))
            bounced(request, "")
        case BounceCause.LIMIT:
            returned.over_the_limit(tx, sent, _why("The provider reports a sending limit", mail))
        case BounceCause.OTHER:
            returned.not_delivered(tx, sent, _why("Bounced after the relay took it", mail))


def _mail_named(tx: Transaction, mail: IncomingMail) -> tuple[OutboxRow, BounceCause | None] | None:
    """Of several mails, the latest is meant: it refers to the others."""
    named = select(OutboxRow).where(col(OutboxRow.nonce).in_(mail.bounced_nonces))
    rows = tx.session.exec(named.order_by(col(OutboxRow.id).desc())).all()
    concerns_any = not mail.bounced_addresses or mail.bounce_cause is BounceCause.LIMIT
    for row in rows:
        if concerns_any or row.address in mail.bounced_addresses:
            return row, mail.bounce_cause
    # Another address failed, so the player's own forwards its mail, and is not to blame. But what
    # bounced for the mailbox's owner is a mail of their own, in which they passed ours on.
    if rows and rows[0].address != tx.site.config.address:
        return rows[0], BounceCause.OTHER
    return None


def _why(what: str, mail: IncomingMail) -> str:
    """The host reads this, and may be a player. A server can echo a reply address."""
    reason = clip(TOKEN.sub("[token]", mail.bounce_reason), _LONGEST_REASON)
    return f"{what}: {reason}" if reason else what
