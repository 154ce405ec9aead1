"""Bringing a store up to date."""

import secrets
from pathlib import Path

from sqlalchemy import Connection, inspect, text
from sqlmodel import Session

from service.store.database import Store, lock
from service.store.site import SiteValue

HEAD = "0007"
"""The newest migration. Knowing it spares an up-to-date store the import of Alembic."""

MIGRATIONS = Path(__file__).parent / "migrations"
SIGNING_KEY = "signing key"


class WrongVersion(Exception):
    """The store and the code do not fit. Nothing has been changed."""


def migrate(store: Store) -> None:
    """Create or upgrade the store, all or nothing. Safe to run from several processes at once."""
    with store.write() as session:
        lock(session, "migrate")
        if _version(session) == HEAD:
            return
        upgrade(session.connection(), HEAD)
        if session.get(SiteValue, SIGNING_KEY) is None:
            session.add(SiteValue(name=SIGNING_KEY, value=secrets.token_hex(32)))


def require_current(store: Store) -> None:
    with store.read() as session:
        if _version(session) != HEAD:
            raise WrongVersion("The store is not up to date. Run: ghostpost migrate")


def _version(session: Session) -> str | None:
    connection = session.connection()
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if version and version > HEAD:
        raise WrongVersion(
            f"The store has version {version}, but this Ghostpost knows only up to {HEAD}. "
            "Upgrade Ghostpost; the store has not been touched."
        )
    return version


def upgrade(connection: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
