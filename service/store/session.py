"""SQLModel's session, with a short cut to the same transaction for the statements of every turn."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import sqlmodel
from sqlalchemy import Engine, bindparam, insert, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import class_mapper, make_transient_to_detached
from sqlalchemy.orm.attributes import instance_state
from sqlmodel import SQLModel

from service.store.outages import as_sqlalchemy
from service.store.statements import Query, Statement

_UPSERTS: dict[str, Any] = {"sqlite": sqlite.insert, "postgresql": postgresql.insert}


class Session(sqlmodel.Session):
    """`fetch`, `insert`, `insert_new` and `change` neither flush the ORM nor tell it anything."""

    def __init__(self, engine: Engine, *, autoflush: bool) -> None:
        self.dialect = engine.dialect
        self._connection = engine.connect()
        self._pooled = self._connection.connection
        self._held: list[SQLModel] = []
        super().__init__(self._connection, autoflush=autoflush, expire_on_commit=False)

    def fetch(self, query: Query, /, **values: Any) -> list[Any]:
        cursor = self.send(*query.bind(self.dialect, values))
        try:
            return query.read(self.dialect, cursor)
        except self.dialect.loaded_dbapi.Error as error:
            raise as_sqlalchemy(error, self._connection) from error

    def fetch_first(self, query: Query, /, **values: Any) -> Any | None:
        return next(iter(self.fetch(query, **values)), None)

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

    def hold(self, copies: Iterable[SQLModel]) -> None:
        """Make copies from `fetch` as good as rows that the ORM has loaded, which it must not have.

        They join it only when it first flushes, as it does before any query. Most turns never do.
        """
        for copy in copies:
            class_mapper(type(copy)).class_manager.setup_instance(copy)
            make_transient_to_detached(copy)
            self._held.append(copy)

    def flush(self, objects: Sequence[Any] | None = None) -> None:
        self.add_all(self._held)
        self._held.clear()
        super().flush(objects)

    def commit(self) -> None:
        if self.in_transaction() or any(map(_needs_the_orm, self._held)):
            self.flush()
        else:
            for row in self._held:
                if columns := _changes(row):
                    self.change(row, **columns)
        self.send("COMMIT")

    def send(self, sql: str, parameters: Any = ()) -> Any:
        """A cursor is kept for each statement, since psycopg's learns its types only once."""
        cursors = self._pooled.info.setdefault("cursors", {})
        try:
            if sql not in cursors:
                cursors[sql] = self._pooled.cursor()
            return cursors[sql].execute(sql, parameters)
        except self.dialect.loaded_dbapi.Error as error:
            raise as_sqlalchemy(error, self._connection) from error

    def close(self) -> None:
        """The pool rolls back whatever has not been committed."""
        try:
            if self.in_transaction():
                super().close()
        finally:
            self._connection.close()


def _changes(row: SQLModel) -> dict[str, Any]:
    before, now = instance_state(row).committed_state, vars(row)
    return {name: now[name] for name in sorted(before) if now[name] != before[name]}


def _needs_the_orm(row: SQLModel) -> bool:
    """Only it knows what a change to a relationship entails."""
    return not row.__sqlmodel_relationships__.keys().isdisjoint(instance_state(row).committed_state)


@cache
def _insert(model: type[SQLModel]) -> Statement:
    return Statement(insert(model))


@cache
def _insert_new(model: type[SQLModel], dialect: str) -> Statement:
    return Statement(_UPSERTS[dialect](model).on_conflict_do_nothing())


@cache
def _update(model: Any) -> Statement:
    return Statement(update(model).where(model.id == bindparam("row")))
