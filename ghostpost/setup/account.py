"""Finds the mailbox's servers, shows them, and gets a login that both of them take."""

from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial

import click

from ghostpost.doctor.advice import login_advice
from ghostpost.setup.autoconfig import find_provider
from ghostpost.setup.dialogue import Dialogue, heading, say
from ghostpost.setup.providers import OAUTH_ADVICE, Provider, Server, preset_for
from service.mail.incoming.imap_folder import Folder
from service.mail.incoming.imap_login import MAILBOX_SCHEMES, MailboxDown, parse_mailbox_url
from service.mail.outgoing.relay import RELAY_SCHEMES, Relay, parse_relay_url
from service.mail.outgoing.smtp_errors import RelayDown
from service.mail.server_url import LoginRefused, Schemes, ServerUrl, parse_server_url
from service.web.loopback import is_loopback

_MOST_TRIES = 3
_LONGEST_ANSWER = 1000
_STARTTLS_PORTS = {25, 143, 587}


@dataclass(frozen=True)
class Account:
    address: str
    provider: Provider
    password: str = field(default="", repr=False)
    oauth_command: str | None = None

    @property
    def imap_url(self) -> str:
        return self.provider.imap.url(self.address, self.password)

    @property
    def relay_url(self) -> str:
        return self.provider.smtp.url(self.address, self.password)

    @property
    def mailbox(self) -> ServerUrl:
        return parse_mailbox_url(self.imap_url, self.oauth_command)

    def relay(self) -> Relay:
        helo = self.address.rpartition("@")[2]
        return Relay(self.relay_url, helo=helo, oauth_command=self.oauth_command)


def logged_in(talk: Dialogue, address: str, saved: Mapping[str, str]) -> Account:
    earlier = _earlier_account(address, saved)
    provider = _agreed_servers(talk, address, earlier)
    if earlier and (earlier.provider.imap, earlier.provider.smtp) != (provider.imap, provider.smtp):
        earlier = None  # A saved password goes only to the servers that it was given for.
    flags = talk.flags
    can_retype = not (flags.yes or flags.password or flags.oauth_command)
    heading("Logging in")
    if can_retype:
        say(_how_to_log_in(provider))
    tries_left = _MOST_TRIES if can_retype else 1
    while True:
        account = _with_secret(talk, Account(address, provider), earlier)
        try:
            Folder(account.mailbox).close()
            with closing(account.relay()) as relay:
                relay.check()
        except (MailboxDown, RelayDown) as error:
            tries_left -= 1
            if not (tries_left and isinstance(error, LoginRefused)):
                raise click.ClickException(f"{error}\n{_advice(account, error)}") from None
            say(str(error))
        else:
            say("Both servers take the login.")
            return account


def _earlier_account(address: str, saved: Mapping[str, str]) -> Account | None:
    command = saved.get("oauth_command")
    with suppress(KeyError, ValueError):
        imap = parse_mailbox_url(saved["imap_url"], command)
        smtp = parse_relay_url(saved["relay_url"], command)
        if saved["address"].lower() == address:
            servers = _server(imap, MAILBOX_SCHEMES), _server(smtp, RELAY_SCHEMES)
            provider = _provider(address, "The servers in your settings", *servers)
            return Account(address, provider, imap.password, command)
    return None


def _agreed_servers(talk: Dialogue, address: str, earlier: Account | None) -> Provider:
    flags, domain = talk.flags, address.rpartition("@")[2]
    heading("Servers")
    found = earlier.provider if earlier else None
    if not (found or (flags.imap and flags.smtp)):
        say(f"Looking for the servers of {domain} ...")
        if not (found := find_provider(domain)):
            say("None were found. Your provider's help pages name them, under IMAP and SMTP.")
    if found and not (flags.imap or flags.smtp or flags.login):
        _show(found, address)
        if talk.confirm("Log in to these?", default=True):
            return found
    provider = _typed_servers(talk, address, found)
    _show(provider, address)
    return provider


def _typed_servers(talk: Dialogue, address: str, found: Provider | None) -> Provider:
    def ask(flag: str, question: str, schemes: Schemes, known: Server | None) -> Server:
        default = str(known) if known else None
        server = talk.ask(flag, question, partial(_read_server, schemes), default)
        if known and str(server) == default:
            return replace(known, folder=server.folder or known.folder)
        return server

    imap = ask("imap", "IMAP server", MAILBOX_SCHEMES, found.imap if found else None)
    smtp = ask("smtp", "SMTP server", RELAY_SCHEMES, found.smtp if found else None)
    usual = imap.login_for(address)
    if (login := talk.ask("login", "Login name", _one_line, usual)) != usual:
        imap, smtp = replace(imap, login=login), replace(smtp, login=login)
    return _provider(address, "The servers that you gave", imap, smtp)


def _provider(address: str, name: str, imap: Server, smtp: Server) -> Provider:
    """A preset's advice and daily cap hold, however its servers came to be named."""
    preset = preset_for(address.rpartition("@")[2]) or Provider(name, imap, smtp)
    return replace(preset, name=name, imap=imap, smtp=smtp)


def _read_server(schemes: Schemes, text: str) -> Server:
    """A host, a host and port, or a URL. The port tells which kind of TLS is meant."""
    scheme_for = {security: scheme for scheme, (security, _) in schemes.items()}
    url = None
    with suppress(ValueError):
        full = text if "://" in text else f"{scheme_for['tls']}://{text}"
        url = parse_server_url(full, schemes, None)
    if not url or {"@", " "} & {*text} or text.isdigit() or (url.path and schemes is RELAY_SCHEMES):
        _, port = schemes[scheme_for["tls"]]
        raise ValueError(
            f"Write the server as mail.example.org, mail.example.org:{port} "
            f"or {scheme_for['starttls']}://mail.example.org."
        )
    if "://" not in text and url.port in _STARTTLS_PORTS:
        url = replace(url, security="starttls")
    if url.security == "plain" and not is_loopback(url.host):
        raise ValueError("That would send the password unencrypted. Write the host and port alone.")
    return _server(url, schemes)


def _server(url: ServerUrl, schemes: Schemes) -> Server:
    scheme = next(name for name, (security, _) in schemes.items() if security == url.security)
    return Server(scheme, url.host, url.port, url.user or Server.login, url.path)


def _show(provider: Provider, address: str) -> None:
    say(f"{provider.name}:")
    for role, server in (("Mail in ", provider.imap), ("Mail out", provider.smtp)):
        click.echo(f"  {role}  {server}, as {server.login_for(address)}")


def _with_secret(talk: Dialogue, account: Account, earlier: Account | None) -> Account:
    flags, saved_command = talk.flags, earlier.oauth_command if earlier else None
    wants_oauth = account.provider.oauth_only or saved_command
    if flags.oauth_command or (wants_oauth and flags.password is None):
        command = talk.ask(
            "oauth_command", "Command that prints the token", _one_line, saved_command
        )
        return replace(account, oauth_command=command)
    saved = earlier.password if earlier and earlier.password else None
    question = "Password (Enter keeps the saved one)" if saved else "Password (not shown)"
    return replace(account, password=talk.ask("password", question, _one_line, saved, secret=True))


def _one_line(text: str) -> str:
    # An app password is shown in groups, and copying it can bring no-break spaces along.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    if not (text and text.isprintable() and len(text) <= _LONGEST_ANSWER):
        raise ValueError(f"Write one line of 1 to {_LONGEST_ANSWER} characters.")
    return text


def _how_to_log_in(provider: Provider) -> str:
    return OAUTH_ADVICE if provider.oauth_only else provider.how_to_log_in


def _advice(account: Account, error: Exception) -> str:
    how = _how_to_log_in(account.provider)
    advice = login_advice(error, by_oauth=bool(account.oauth_command), password=how)
    if isinstance(error, LoginRefused):
        return f"{advice}\nIf the login name is another, give --login."
    return f"{advice}\nFor other servers, give --imap and --smtp."
