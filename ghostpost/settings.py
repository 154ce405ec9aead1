"""The host's settings, from `GHOSTPOST_` variables, a `.env` file, or the file of `setup`."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlsplit

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, ValidationInfo
from pydantic_settings import (
    BaseSettings,
    DotEnvSettingsSource,
    EnvSettingsSource,
    NoDecode,
    SettingsConfigDict,
)
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from engine import Refusal
from engine.decoding import detect_encoding
from ghostpost.notify_hosts import notify_origins
from service.mail.incoming.imap_login import parse_mailbox_url
from service.mail.outgoing.relay import parse_relay_url
from service.mail.server_url import ServerUrl
from service.runtime.site import Config
from service.text.addresses import checked_address
from service.text.durations import read_duration
from service.web.loopback import is_loopback

_PREFIX = "GHOSTPOST_"
_ENV_FILE = Path(".env")
_SETTINGS_FILE = "settings.env"
_LARGEST_FILE = 2**20
_NONE = "none"
# Of the 64 characters before the @, a plus sign and a token take 33.
_LONGEST_LOCAL_PART = 31
_LONGEST_FOLDER = 100
_MOST_MAILS = 10**9
_REDIS_URL = re.compile(r"rediss?://([^/?#]*@)?([\w.-]+|\[[\w:]+\])(:\d{1,5})?(/\d*)?(\?.*)?")


class BadSetting(Exception):
    """The message names the setting, and never quotes a value that may hold a password."""


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def _endpoint(text: Any) -> Endpoint:
    host, _, port = str(text).strip().rpartition(":")
    if not (host and port.isascii() and port.isdigit() and 0 < int(port) < 65536):
        raise ValueError("Write a host and a port, such as 127.0.0.1:8000.")
    return Endpoint(host.strip("[]"), int(port))


def _endpoint_or_none(text: Any) -> Endpoint | None:
    return None if str(text).lower() == _NONE else _endpoint(text)


def _duration(text: Any) -> timedelta:
    if (duration := read_duration(str(text))) is None:
        raise ValueError("Write a duration, such as 30d.")
    return duration


def _words(text: Any) -> list[str]:
    return [word.lstrip("@") for word in str(text).lower().replace(",", " ").split()]


def _base_url(url: str) -> str:
    if url.lower() == _NONE:
        return _NONE
    parts = urlsplit(url)
    is_plain = url.isascii() and not (parts.path.strip("/") or parts.query or " " in url)
    if parts.scheme not in ("http", "https") or not parts.hostname or not is_plain:
        raise ValueError("Write none, or a site with no path, such as https://play.example.org.")
    return f"{parts.scheme}://{parts.netloc}"


def _address(text: str) -> str:
    try:
        address = checked_address(text)
    except Refusal:
        raise ValueError("Write a mail address, such as play@example.org.") from None
    if address.index("@") > _LONGEST_LOCAL_PART or not address.isascii():
        raise ValueError(f"Use at most {_LONGEST_LOCAL_PART} ASCII characters before the @.")
    return address


def _check_database_url(url: str) -> None:
    with suppress(ArgumentError, ValueError):
        if make_url(url).get_backend_name() in ("postgresql", "postgres"):
            return
    raise ValueError("Write a URL such as postgresql://user:password@host/ghostpost.")


def _check_redis_url(url: str) -> None:
    if not _REDIS_URL.fullmatch(url):
        raise ValueError("Write a URL such as redis://127.0.0.1:6379/0.")


def _passing(check: Callable[[str], object]) -> AfterValidator:
    def validate(text: str) -> str:
        if text:
            check(text)
        return text

    return AfterValidator(validate)


def _server_url(parse: Callable[[str, str | None], object]) -> AfterValidator:
    def validate(url: str, earlier: ValidationInfo) -> str:
        if url:
            parse(url, earlier.data.get("oauth_command"))
        return url

    return AfterValidator(validate)


def _done_folder(name: str, earlier: ValidationInfo) -> str:
    url, command = earlier.data.get("imap_url"), earlier.data.get("oauth_command")
    watched = (url and parse_mailbox_url(url, command).path) or "INBOX"
    if name.lower() == watched.lower():
        raise ValueError("Name a folder other than the one that mail is collected from.")
    if not name.isprintable() or len(name) > _LONGEST_FOLDER or {"*", "%"} & {*name}:
        raise ValueError(
            f"Write a folder's name of up to {_LONGEST_FOLDER} characters, with no * or %."
        )
    return name


def _usual_data_folder() -> Path:
    return platformdirs.user_data_path("ghostpost", appauthor=False)


OptionalEndpoint = Annotated[Endpoint | None, NoDecode, BeforeValidator(_endpoint_or_none)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_ignore_empty=True,
        extra="ignore",
        validate_default=False,
        str_strip_whitespace=True,
    )

    data: Path = Field(default_factory=_usual_data_folder)
    http: Annotated[Endpoint, NoDecode, BeforeValidator(_endpoint)] = Endpoint("127.0.0.1", 8000)
    smtp_in: OptionalEndpoint = Endpoint("127.0.0.1", 8025)
    lmtp_in: OptionalEndpoint = None
    base_url: Annotated[str, AfterValidator(_base_url)] | None = None
    address: Annotated[str, AfterValidator(_address)] = Config.address
    plus_addressing: bool = Config.plus_addressing
    relay_keeps_message_id: bool = Config.relay_keeps_message_id
    oauth_command: str | None = None
    relay_url: Annotated[str, _server_url(parse_relay_url)] | None = None
    imap_url: Annotated[str, _server_url(parse_mailbox_url)] | None = None
    imap_done_folder: Annotated[str, AfterValidator(_done_folder)] | None = None
    mails_per_hour: int | None = Field(default=None, gt=0, le=_MOST_MAILS)
    mails_per_day: int | None = Field(default=None, gt=0, le=_MOST_MAILS)
    visitor_limit: int = Field(default=Config.visitor_limit, gt=0, le=_MOST_MAILS)
    proxies: int | None = Field(default=None, ge=0, le=10)
    starters: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_words)] = ()
    keep_raw_mail: Annotated[timedelta, BeforeValidator(_duration)] = Config.keep_raw_mail
    notify_hosts: Annotated[str, _passing(notify_origins)] = "default"
    database_url: Annotated[str, _passing(_check_database_url)] | None = None
    redis_url: Annotated[str, _passing(_check_redis_url)] | None = None
    host_token: str | None = None
    inbound_secret: str | None = None

    @property
    def public_url(self) -> str | None:
        if self.base_url:
            return None if self.base_url == _NONE else self.base_url
        is_everywhere = self.http.host in ("0.0.0.0", "::")
        return f"http://{self.http._replace(host='127.0.0.1') if is_everywhere else self.http}"

    @property
    def store_url(self) -> URL:
        if self.database_url:
            return make_url(self.database_url)
        return URL.create("sqlite", database=str(self.data.expanduser() / "ghostpost.sqlite3"))

    @property
    def relay(self) -> ServerUrl | None:
        return parse_relay_url(self.relay_url, self.oauth_command) if self.relay_url else None

    @property
    def mailbox(self) -> ServerUrl | None:
        return parse_mailbox_url(self.imap_url, self.oauth_command) if self.imap_url else None

    @property
    def has_mailroom(self) -> bool:
        """It shows everyone's mail, so it exists only where nobody else can reach it."""
        public_host = urlsplit(self.public_url or "").hostname or ""
        return not self.relay_url and is_loopback(self.http.host) and is_loopback(public_host)

    @property
    def config(self) -> Config:
        return Config(
            address=self.address,
            base_url=self.public_url,
            plus_addressing=self.plus_addressing,
            relay_keeps_message_id=self.relay_keeps_message_id,
            starters=self.starters,
            mails_per_hour=self.mails_per_hour,
            mails_per_day=self.mails_per_day,
            visitor_limit=self.visitor_limit,
            keep_raw_mail=self.keep_raw_mail,
            has_mailbox=self.imap_url is not None,
            notify_origins=notify_origins(self.notify_hosts),
        )


def load_settings() -> Settings:
    return checked(values_in(settings_file()) | local_values())


def checked(values: Mapping[str, str]) -> Settings:
    """The values are keyed by the fields' names."""
    try:
        return Settings.model_validate(values)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        why = first["msg"].removeprefix("Value error, ")
        raise BadSetting(f"{variable(str(first['loc'][0]))} is wrong. {why}") from None


def settings_file() -> Path:
    """In the data folder, so that a second site with its own folder does not use this mailbox."""
    folder = Path(local_values().get("data") or _usual_data_folder())
    return folder.expanduser().absolute() / _SETTINGS_FILE


def local_values() -> dict[str, str]:
    """Those of this shell and this folder, which count for more than the settings file."""
    return values_in(_ENV_FILE) | EnvSettingsSource(Settings)()


def values_in(file: Path) -> dict[str, str]:
    try:
        if not file.is_file():
            return {}
        if file.stat().st_size > _LARGEST_FILE:
            raise BadSetting(f"{file} is larger than the limit of {_LARGEST_FILE >> 20} MB.")
        values = DotEnvSettingsSource(Settings, file, detect_encoding(file.read_bytes()))()
    except (OSError, UnicodeError) as error:
        raise BadSetting(f"{file} cannot be read as text: {error}") from None
    return {name: value for name, value in values.items() if name in Settings.model_fields}


def variable(name: str) -> str:
    return _PREFIX + name.upper()
