"""A Dovecot of the tests' own, where any user may log in with the one password."""

import grp
import os
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from tests.support.certificates import Certificates
from tests.support.daemon import Daemon, account
from tests.support.needs import free_port, program

PASSWORD = "pä55/w@rd"

_CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/server.log
protocols = imap
listen = 127.0.0.1
default_internal_user = {internal.pw_name}
default_internal_group = {internal_group}
default_login_user = {login.pw_name}
first_valid_uid = 1
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_username_chars =
auth_failure_delay = 0
mail_location = maildir:~/Maildir
mail_fsync = never
mailbox_list_index = no
mail_max_userip_connections = 100
imap_capability = {capabilities}
auth_mechanisms = {mechanisms}
namespace inbox {{
  inbox = yes
  prefix = {prefix}
  separator = .
  mailbox Rubbish {{
    special_use = \\Junk
  }}
}}
passdb {{
  driver = {passdb}
  args = {passdb_arguments}
}}
userdb {{
  driver = static
  args = uid={owner.pw_uid} gid={owner.pw_gid} home={folder}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""
_OAUTH = """
introspection_mode = post
introspection_url = {url}
username_attribute = username
active_attribute = active
active_value = true
"""


@dataclass(frozen=True)
class KeptMail:
    raw: bytes
    seen: bool


class Dovecot(Daemon):
    """A client trusts it through `tls`, or through `SSL_CERT_FILE` set to `authority_file`.

    With `tokens`, an `OAuthServer`, it takes only XOAUTH2. A user's folder "Rubbish" is marked as
    junk, once it exists. `deliver` and `mails` go straight to the Maildir, so they also work
    while it is stopped.
    """

    def __init__(self, *, password=PASSWORD, capabilities="", prefix="", tokens=None):
        self._program = program("dovecot")
        super().__init__()
        self.password = password
        self.tls_port = next(port for port in iter(free_port, None) if port != self.port)
        certificates = Certificates()
        certificates.server.private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")
        self.tls = certificates.client_context()
        self.authority_file = certificates.write_authority(self.folder / "authority.pem")
        self._owner = account("nobody")
        internal = account("dovecot")
        config = _CONFIG.format(
            folder=self.folder,
            port=self.port,
            tls_port=self.tls_port,
            capabilities=capabilities,
            prefix=prefix,
            mechanisms="xoauth2" if tokens else "plain",
            passdb="oauth2" if tokens else "static",
            passdb_arguments=self.folder / "oauth2.conf" if tokens else f"password={password}",
            owner=self._owner,
            login=account("dovenull"),
            internal=internal,
            internal_group=grp.getgrgid(internal.pw_gid).gr_name,
        )
        (self.folder / "dovecot.conf").write_text(config, encoding="utf-8")
        if tokens:
            (self.folder / "oauth2.conf").write_text(_OAUTH.format(url=tokens.url))
        self._make_folder(self.folder / "mail")

    def url(self, user, scheme="imaps"):
        port = self.tls_port if scheme == "imaps" else self.port
        return f"{scheme}://{quote(user, safe='')}:{quote(self.password, safe='')}@127.0.0.1:{port}"

    def deliver(self, user, raw, *, seen=False, arrived=None, folder=None):
        """`arrived` back-dates the mail, in seconds since 1970."""
        maildir = self._maildir(user, folder)
        now = time.time_ns()
        draft = maildir / "tmp" / f"{now // 10**9}.M{now // 1000 % 10**6:06}P{os.getpid()}.test"
        draft.write_bytes(raw)
        os.chown(draft, self._owner.pw_uid, -1)
        os.utime(draft, (arrived or now / 10**9,) * 2)
        draft.rename(maildir / (f"cur/{draft.name}:2,S" if seen else f"new/{draft.name}"))

    def mails(self, user, folder=None):
        """In the order of their delivery."""
        maildir = self._maildir(user, folder)
        while True:
            paths = self._listing(maildir)
            try:
                mails = [KeptMail(p.read_bytes(), "S" in p.name.partition(":2,")[2]) for p in paths]
            except FileNotFoundError:
                continue  # Dovecot renames a file to flag it.
            if paths == self._listing(maildir):
                return mails

    def renumber(self, user):
        """Loses the inbox's UIDs, as a move to a new server does. Nobody may be logged in."""
        for path in self._maildir(user).glob("dovecot*"):
            if not path.name.startswith("dovecot-uidvalidity"):
                path.unlink()

    def _listing(self, maildir):
        return sorted([*maildir.glob("new/*"), *maildir.glob("cur/*")], key=lambda path: path.name)

    def _maildir(self, user, folder=None):
        maildir = self.folder / "mail" / user.lower() / "Maildir" / (f".{folder}" if folder else "")
        for name in ("tmp", "new", "cur"):
            self._make_folder(maildir / name)
        return maildir

    def _make_folder(self, path: Path):
        if not path.exists():
            self._make_folder(path.parent)
            path.mkdir(exist_ok=True)
            os.chown(path, self._owner.pw_uid, -1)

    def _launch(self):
        self._spawn(self._program, "-F", "-c", self.folder / "dovecot.conf")
