"""A mail provider on loopback: Dovecot, and a relay that delivers to it with some quirks."""

import os
import re
import shlex
from email.utils import make_msgid

from tests.support.smtp_sink import SmtpSink

ADDRESS = "ghost@example.org"


def rewritten(raw, headers):
    """Amazon SES puts in its own Message-ID, and Proton's Bridge leaves out Reply-To."""
    new = {"Message-ID": f"Message-ID: {make_msgid(domain='relay.example')}\r\n", "Reply-To": ""}
    for name in headers:
        raw = re.sub(f"(?m)^{name}:.*\n".encode(), new[name].encode(), raw, count=1)
    return raw


class Provider:
    """`plus` is what becomes of mail to a plus address: it "arrives", "vanishes" or "bounces"."""

    def __init__(self, dovecot, relay: SmtpSink, address=ADDRESS):
        self.dovecot, self.relay, self.address = dovecot, relay, address
        self.plus, self.rewrites, self.files_under = "arrives", [], None
        relay.on_mail = self._carry

    @property
    def flags(self):
        return [
            f"--address={self.address}",
            f"--imap=127.0.0.1:{self.dovecot.tls_port}",
            f"--smtp=smtp://127.0.0.1:{self.relay.port}",
        ]

    def deliver(self, raw, folder=None):
        self.dovecot.deliver(self.address, raw, folder=folder)

    def mails(self, folder=None):
        return self.dovecot.mails(self.address, folder)

    def _carry(self, mail):
        mail.raw = rewritten(mail.raw, self.rewrites)
        [to] = mail.recipients
        if re.sub(r"\+.*@", "@", to) != self.address:
            return
        if to == self.address or self.plus == "arrives":
            self.deliver(mail.raw, self.files_under)
        elif self.plus == "bounces":
            notice = (
                f"From: MAILER-DAEMON@example.org\r\n\r\n550 5.1.1 <{to}>: User unknown\r\n\r\n"
            )
            self.deliver(notice.encode() + mail.raw)


def fake_programs(folder, **scripts):
    """A PATH on which these shell scripts come first. Each call is noted in the file `calls`."""
    folder.mkdir(exist_ok=True)
    for name, script in scripts.items():
        note = f'echo {name} "$@" >> {shlex.quote(str(folder / "calls"))}'
        (folder / name).write_text(f"#!/bin/sh\n{note}\n{script}\n")
        (folder / name).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"
