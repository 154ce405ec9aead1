"""Column types that behave alike on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Enum,
    Index,
    Integer,
    TypeDecorator,
    bindparam,
    text,
)
from sqlmodel import Field

# SQLite numbers rows by itself only in a column that is spelt INTEGER.
ROW_ID: Any = BigInteger().with_variant(Integer(), "sqlite")


class Moment(TypeDecorator[datetime]):
    """An aware time in UTC. SQLite alone would hand it back naive."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


NOW = bindparam("now", type_=Moment())


def row_id() -> Any:
    return Field(default=None, primary_key=True, sa_type=ROW_ID)


def row_of(table: str, **options: Any) -> Any:
    return Field(foreign_key=f"{table}.id", sa_type=ROW_ID, **options)


def moment(**options: Any) -> Any:
    return Field(sa_type=Moment, **options)


def json(**options: Any) -> Any:
    column: Any = JSON(none_as_null=True)
    return Field(sa_type=column, **options)


def one_of(enum: type[StrEnum], **options: Any) -> Any:
    """Stored as its text, so that a new member needs no migration."""
    column: Any = Enum(
        enum, native_enum=False, length=16, values_callable=lambda _: [*map(str, enum)]
    )
    return Field(sa_type=column, **options)


def pending(table: str, *columns: str, marked_by: str = "due_at") -> Index:
    """An index over only the rows that have work to do, so that finished rows cost nothing."""
    marked = text(f"{marked_by} IS NOT NULL")
    name = "_".join(("ix", table, *columns))
    return Index(name, *columns, sqlite_where=marked, postgresql_where=marked)


def references(table: str, *columns: str) -> Index:
    """An index for an optional foreign key, by which the database checks a deletion."""
    return pending(table, *columns, marked_by=columns[0])
