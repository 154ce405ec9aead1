"""All that a use case is handed: the store, the time, a way to wake workers, the host's choices."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Protocol

from service.runtime.tokens import Tokens
from service.store import SiteValue, Store
from service.store.schema import SIGNING_KEY


class Job(StrEnum):
    """`RULE`, `DELIVER` and `ALARM` take the id of a row, or none for whichever is overdue.

    `DELIVER` may take several. `POST` takes none.
    """

    RULE = "rule"
    DELIVER = "deliver"
    POST = "post"
    ALARM = "alarm"
    DIGEST = "digest"
    SWEEP = "sweep"
    PRUNE = "prune"


class Wake(Protocol):
    """Wakes a worker ahead of the sweep. It never raises, and a call may be lost or repeated."""

    def __call__(self, job: Job, *row_ids: int) -> None: ...

    def ruled(self, inbox_id: int) -> None:
        """Tell the request that waits for this row."""

    def await_ruled(self, inbox_id: int, seconds: float) -> None:
        """Return once `ruled` has been called for this row, or after `seconds`."""


@dataclass(frozen=True)
class Config:
    address: str = "play@ghostpost.localhost"
    base_url: str | None = "http://127.0.0.1:8000"
    plus_addressing: bool = True
    # Without plus addressing, a reply is known by the id that it answers, or else by its subject.
    relay_keeps_message_id: bool = False
    # Addresses and domains that may start matches. Empty means anyone.
    starters: tuple[str, ...] = ()
    mails_per_hour: int | None = None
    mails_per_day: int | None = None
    # Mails that one visitor may cause in an hour. The other bounds on strangers are multiples.
    visitor_limit: int = 20
    keep_raw_mail: timedelta = timedelta(days=30)
    has_mailbox: bool = False
    # All that we post to, such as `https://ntfy.sh:443`.
    notify_origins: tuple[str, ...] = ()

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    def lets_start(self, address: str | None) -> bool:
        if not self.starters:
            return True
        return address is not None and bool(
            {address, address.rpartition("@")[2]} & {*self.starters}
        )


def real_time() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Site:
    store: Store
    wake: Wake
    config: Config = Config()
    now: Callable[[], datetime] = real_time

    @cached_property
    def tokens(self) -> Tokens:
        with self.store.read() as session:
            return Tokens(session.get_one(SiteValue, SIGNING_KEY).value)
