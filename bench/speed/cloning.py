"""Filling a store quickly, by copying the rows of a real match inside the database."""

import secrets
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Integer,
    MetaData,
    String,
    Table,
    func,
    insert,
    select,
    text,
    true,
)
from sqlmodel import SQLModel

from service.store import Store

TABLES = [
    SQLModel.metadata.tables[name]
    for name in ("player", "match", "seat", "entry", "outbox", "inbox")
]

_TAG_LENGTH = 12
_COPIES = Table(
    "copies", MetaData(), Column("shift", Integer), Column("tag", String), prefixes=["TEMPORARY"]
)


def multiply(store: Store, total: int) -> None:
    """Turn a store of one match into one of `total`, each with players and history of its own."""
    with store.write() as session:
        connection = session.connection()
        if store.embedded:
            connection.execute(text("PRAGMA cache_size = -500000"))
        else:  # Checking each foreign key would take most of the time.
            connection.execute(text("SET LOCAL session_replication_role = replica"))
        stride = max(connection.scalar(select(func.max(t.c.id))) or 0 for t in _numbered())
        # Random tags scatter the keys over each index, as real ones would be.
        copies = [
            {"shift": number * stride, "tag": secrets.token_hex(_TAG_LENGTH // 2)}
            for number in range(1, total)
        ]
        _COPIES.create(connection)
        connection.execute(insert(_COPIES), copies)
        for table in TABLES:
            rows = select(*map(_copied, table.c)).select_from(_COPIES.join(table, true()))
            connection.execute(insert(table).from_select(list(table.c), rows))
        _COPIES.drop(connection)
        if not store.embedded:
            _advance_sequences(connection)
    # A running site would have done this by itself, bit by bit.
    if store.embedded:
        maintain(store, "PRAGMA wal_checkpoint(TRUNCATE)")
    else:
        maintain(store, "VACUUM ANALYZE", "CHECKPOINT")
    store.close()  # its connections are opened afresh, with the usual cache


def maintain(store: Store, *statements: str) -> None:
    """Run statements that cannot be in a transaction."""
    with store.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
        for statement in statements:
            connection.execute(text(statement)).close()


def _copied(column: Column[Any]) -> ColumnElement[Any]:
    origin = next((key.column for key in column.foreign_keys), column)
    is_key = origin.unique or (origin.primary_key and origin.name == "id")
    if origin.table not in TABLES or not (is_key or column.name in ("address", "asked_in")):
        return column
    if isinstance(origin.type, Integer):
        return column + _COPIES.c.shift
    return _COPIES.c.tag.concat(func.substr(column, _TAG_LENGTH + 1))


def _numbered() -> list[Table]:
    return [table for table in TABLES if table.autoincrement_column is not None]


def _advance_sequences(connection: Connection) -> None:
    for table in _numbered():
        sequence = func.pg_get_serial_sequence(table.name, "id")
        connection.execute(select(func.setval(sequence, func.max(table.c.id))))
