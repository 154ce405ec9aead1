"""The mail that the site sends itself, to check that sending and receiving both work.

It is stored like any other mail, and never answered because it is marked as automatic.
"""

from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

from service.inbox.incoming_mail import IncomingMail
from service.mail.addressing import answered_nonce, message_id, reply_address
from service.runtime.site import Site
from service.runtime.tokens import Purpose, new_nonce

_MARK = "roundtrip"


def new_probe(site: Site) -> tuple[str, bytes]:
    """The token and the mail. The mail carries the token as a player's reply would."""
    token = site.tokens.issue(Purpose.REPLY, _MARK + new_nonce()[len(_MARK) :])
    mail = EmailMessage()
    mail["From"], mail["To"] = site.config.address, reply_address(site.config, token)
    mail["Subject"], mail["Date"] = "Ghostpost's round trip", format_datetime(site.now())
    mail["Message-ID"] = make_msgid(domain=site.config.domain)
    mail["In-Reply-To"] = message_id(site.config, token)
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content("This mail was sent by `ghostpost doctor --round-trip`. You can delete it.")
    return token, mail.as_bytes()


def is_probe(site: Site, mail: IncomingMail) -> bool:
    return (answered_nonce(site, mail) or "").startswith(_MARK)
