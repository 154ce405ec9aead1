"""Whether a store that opens is also fit to work with."""

import secrets

from sqlalchemy import text

from service.store.database import Store
from service.store.site import SiteValue


def try_writing(store: Store) -> None:
    """Raises the database's own error if it is read-only or full. Leaves nothing behind."""
    with store.write() as session:
        session.add(trial := SiteValue(name=f"trial {secrets.token_hex(8)}", value=""))
        session.flush()
        session.delete(trial)


def damage_in(store: Store) -> str | None:
    """Reads the whole of an SQLite file. PostgreSQL has no such check built in."""
    if not store.embedded:
        return None
    with store.read() as session:
        verdict: str = session.scalar(text("PRAGMA quick_check(1)"))
    return None if verdict == "ok" else verdict.splitlines()[-1]
