"""SQLModel's session, with a short cut to the same transaction for the statements of every turn."""

from functools import cache
from typing import Any

import sqlmodel
from sqlalchemy import Connection, bindparam, insert, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import SQLModel

from service.store.outages import as_sqlalchemy
from service.store.statements import Query, Statement

_UPSERTS: dict[str, Any] = {"sqlite": sqlite.insert, "postgresql": postgresql.insert}


class Session(sqlmodel.Session):
    """`fetch`, `insert` and `change` pass the ORM by: they neither flush it nor tell it."""

    def __init__(self, connection: Connection, *, autoflush: bool) -> None:
        super().__init__(connection, autoflush=autoflush, expire_on_commit=False)
        self.dialect = connection.dialect
        self._connection = connection

    def fetch(self, query: Query, /, **values: Any) -> list[Any]:
        cursor = self.send(*query.bind(self.dialect, values))
        try:
            return query.read(self.dialect, cursor)
        except self.dialect.loaded_dbapi.Error as error:
            raise as_sqlalchemy(error, self._connection) from error

    def insert(self, model: type[SQLModel], /, **columns: Any) -> None:
        self.send(*_insert(model).bind(self.dialect, columns))

    def insert_new(self, model: type[SQLModel], /, **columns: Any) -> int | None:
        """The row's id, or `None` if another row has one of its unique values."""
        cursor = self.send(*_insert_new(model, self.dialect.name).bind(self.dialect, columns))
        if not cursor.rowcount:
            return None
        return int(cursor.lastrowid if self.dialect.name == "sqlite" else cursor.fetchone()[0])

    def change(self, copy: Any, /, **columns: Any) -> None:
        """Set columns of a row that `fetch` gave, in the store and in the copy."""
        model: type[SQLModel] = type(copy)
        self.send(*_update(model).bind(self.dialect, {"row": copy.id, **columns}))
        vars(copy).update(columns)

    def send(self, sql: str, parameters: Any = ()) -> Any:
        """A cursor is kept for each statement, since psycopg's learns its types only once."""
        pooled = self._connection.connection
        cursors = pooled.info.setdefault("cursors", {})
        try:
            if sql not in cursors:
                cursors[sql] = pooled.cursor()
            return cursors[sql].execute(sql, parameters)
        except self.dialect.loaded_dbapi.Error as error:
            raise as_sqlalchemy(error, self._connection) from error


@cache
def _insert(model: type[SQLModel]) -> Statement:
    return Statement(insert(model))


@cache
def _insert_new(model: type[SQLModel], dialect: str) -> Statement:
    return Statement(_UPSERTS[dialect](model).on_conflict_do_nothing())


@cache
def _update(model: Any) -> Statement:
    return Statement(update(model).where(model.id == bindparam("row")))
