"""What a mail server's report of a failed delivery means for the mail that it names."""

from sqlmodel import col, select

from service.actions.bounces import bounced
from service.actions.request import Request
from service.inbox.incoming_mail import IncomingMail
from service.store import OutboxRow, Player


def note_bounce(request: Request, mail: IncomingMail) -> None:
    """Believe a bounce only if it names a mail that we sent to the address that failed."""
    session = request.tx.session
    named = select(OutboxRow).where(col(OutboxRow.nonce).in_(mail.bounced_nonces))
    for sent in session.exec(named).all() if mail.bounced_nonces else ():
        if mail.bounced_addresses and sent.address not in mail.bounced_addresses:
            continue
        request.sender = session.get_one(Player, sent.player_id)
        if not request.sender.has_revoked(sent.created_at):
            sent.error = "Bounced after the relay took it"
            bounced(request, "")
