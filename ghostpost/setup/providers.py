"""What is known of the common mail providers, from their own pages and from public reports."""

from dataclasses import dataclass, replace
from urllib.parse import quote

USUAL_DAILY_CAP = 200


@dataclass(frozen=True)
class Server:
    scheme: str
    host: str
    port: int
    login: str = "%EMAILADDRESS%"
    """With the placeholders of autoconfiguration."""
    folder: str = ""

    def __str__(self) -> str:
        return f"{self.scheme}://{self._place}"

    def login_for(self, address: str) -> str:
        local, _, domain = address.rpartition("@")
        login = self.login.replace("%EMAILADDRESS%", address)
        return login.replace("%EMAILLOCALPART%", local).replace("%EMAILDOMAIN%", domain)

    def url(self, address: str, password: str) -> str:
        parts = filter(None, (self.login_for(address), password))
        login = ":".join(quote(part, safe="") for part in parts)
        return f"{self.scheme}://{login}@{self._place}/{quote(self.folder)}".rstrip("/")

    @property
    def _place(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Provider:
    name: str
    imap: Server
    smtp: Server
    how_to_log_in: str = (
        "If the account has two-step verification, make an app password in its security settings."
    )
    oauth_only: bool = False
    daily_cap: int = USUAL_DAILY_CAP
    """Below the provider's limit, which also counts what the owner sends."""


def _imaps(host: str) -> Server:
    return Server("imaps", host, 993)


def _smtps(host: str) -> Server:
    return Server("smtps", host, 465)


def _starttls(host: str) -> Server:
    return Server("smtp+starttls", host, 587)


OAUTH_ADVICE = (
    "This mailbox takes no password, only OAuth. Set up a tool that prints an access token, such "
    "as oama or mutt_oauth2.py, with an app registered at the provider for IMAP and SMTP."
)

_GMAIL = Provider(
    "Gmail",
    _imaps("imap.gmail.com"),
    _smtps("smtp.gmail.com"),
    "Turn on two-step verification, and make an app password at "
    "https://myaccount.google.com/apppasswords",
    daily_cap=450,
)
_FASTMAIL = Provider(
    "Fastmail",
    _imaps("imap.fastmail.com"),
    _smtps("smtp.fastmail.com"),
    "Make an app password for IMAP and SMTP at https://app.fastmail.com, under Settings, "
    "Privacy & Security.",
    daily_cap=450,
)
_ICLOUD = Provider(
    "iCloud",
    replace(_imaps("imap.mail.me.com"), login="%EMAILLOCALPART%"),
    _starttls("smtp.mail.me.com"),
    "Make an app-specific password at https://account.apple.com, under Sign-In and Security.",
)
_YAHOO = Provider(
    "Yahoo",
    _imaps("imap.mail.yahoo.com"),
    _smtps("smtp.mail.yahoo.com"),
    "Make an app password at https://login.yahoo.com/account/security",
)
_GMX = Provider(
    "GMX",
    _imaps("imap.gmx.net"),
    _smtps("mail.gmx.net"),
    "Switch on POP3 and IMAP in the mail settings on GMX's site, and use your usual password.",
)
_OUTLOOK = Provider(
    "Outlook.com",
    _imaps("outlook.office365.com"),
    _starttls("smtp-mail.outlook.com"),
    oauth_only=True,
)
_MICROSOFT_365 = replace(
    _OUTLOOK, name="Microsoft 365", smtp=_starttls("smtp.office365.com"), daily_cap=2000
)
_PROTON = Provider(
    "Proton Mail Bridge",
    Server("imap+starttls", "127.0.0.1", 1143),
    Server("smtp+starttls", "127.0.0.1", 1025),
    "Use the password that the Bridge shows. Export its certificate in its settings, and run this "
    "with SSL_CERT_FILE set to that file.",
    daily_cap=150,
)

_DOMAINS = {
    _GMAIL: "gmail.com googlemail.com",
    _FASTMAIL: "fastmail.com fastmail.fm",
    _ICLOUD: "icloud.com me.com mac.com",
    _YAHOO: "yahoo.com ymail.com rocketmail.com",
    _GMX: "gmx.net gmx.de gmx.at gmx.ch",
    _OUTLOOK: "outlook.com outlook.jp hotmail.com hotmail.co.uk hotmail.co.jp live.com msn.com",
    _PROTON: "proton.me protonmail.com pm.me",
}
_BY_DOMAIN = {domain: each for each, domains in _DOMAINS.items() for domain in domains.split()}
_BY_MX = {
    ".google.com": _GMAIL,
    ".googlemail.com": _GMAIL,
    ".messagingengine.com": _FASTMAIL,
    ".olc.protection.outlook.com": _OUTLOOK,
    ".mail.protection.outlook.com": _MICROSOFT_365,
    ".mx.microsoft": _MICROSOFT_365,
    ".protonmail.ch": _PROTON,
}


def preset_for(domain: str) -> Provider | None:
    return _BY_DOMAIN.get(domain)


def preset_behind(mx_host: str) -> Provider | None:
    """For a domain of one's own whose mail one of them hosts."""
    return next((each for ending, each in _BY_MX.items() if mx_host.endswith(ending)), None)
