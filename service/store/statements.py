"""Statements that are compiled once, and then go straight to the driver.

SQLAlchemy spends several times longer on running a statement than SQLite does. So the few that
every turn needs are written with SQLAlchemy, and typed by it, but not run by it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Dialect, Insert, Select, Update
from sqlalchemy.orm import class_mapper
from sqlalchemy.sql.compiler import SQLCompiler
from sqlmodel import SQLModel

Convert = Callable[[Any], Any]


class Statement:
    """An INSERT or UPDATE sets the columns that it is given values for. `IN` is not supported."""

    def __init__(self, statement: Select[*tuple[Any, ...]] | Insert | Update) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], tuple[str, list[_Parameter]]] = {}

    def bind(self, dialect: Dialect, values: Mapping[str, Any]) -> tuple[str, Any]:
        """The SQL and its parameters, as this database's driver takes them."""
        key = dialect.name, *values
        if key not in self._compiled:
            compiled = self._statement.compile(dialect=dialect, column_keys=list(values))
            self._compiled[key] = str(compiled), list(_parameters(compiled, values))
        sql, parameters = self._compiled[key]
        bound = [
            value if (value := values.get(name, fixed)) is None or not convert else convert(value)
            for name, fixed, convert in parameters
        ]
        if dialect.positional:
            return sql, bound
        return sql, {each.name: value for each, value in zip(parameters, bound, strict=True)}


class Query(Statement):
    """Gives a tuple for each row, or where one thing is selected, that thing.

    A model comes as a read-only copy that no session tracks. Of its relationships it has only
    those in `related`, which must belong to the first thing selected.
    """

    def __init__(self, select: Select[*tuple[Any, ...]], *related: Any) -> None:
        self._related = [relationship.key for relationship in related]
        for relationship in related:
            select = select.outerjoin(relationship).add_columns(relationship.mapper.class_)
        self._parts: list[_Part] = []
        self._columns: list[Any] = []
        for selected in (each["expr"] for each in select.column_descriptions):
            model = selected if isinstance(selected, type) else None
            columns = list(class_mapper(model).columns) if model else [selected]
            self._parts.append(_Part(len(self._columns), model, [each.key for each in columns]))
            self._columns += columns
        self._readers: dict[str, list[tuple[int, Convert]]] = {}
        super().__init__(select.with_only_columns(*self._columns))

    def read(self, dialect: Dialect, cursor: Any) -> list[Any]:
        if dialect.name not in self._readers:
            self._readers[dialect.name] = list(self._readers_for(dialect, cursor.description))
        return [self._row(list(row), self._readers[dialect.name]) for row in cursor.fetchall()]

    def _readers_for(
        self, dialect: Dialect, description: Sequence[Any]
    ) -> Iterator[tuple[int, Convert]]:
        for index, column in enumerate(self._columns):
            type_code = description[index][1]
            if convert := column.type.dialect_impl(dialect).result_processor(dialect, type_code):
                yield index, convert

    def _row(self, values: list[Any], readers: list[tuple[int, Convert]]) -> Any:
        for index, convert in readers:
            if values[index] is not None:
                values[index] = convert(values[index])
        row = [part.take(values) for part in self._parts]
        for name in reversed(self._related):
            vars(row[0])[name] = row.pop()
        return row[0] if len(row) == 1 else tuple(row)


class _Parameter(NamedTuple):
    name: str
    fixed: Any
    convert: Convert | None


class _Part(NamedTuple):
    """One thing that a query selects: a value, or a model with a value for each name."""

    start: int
    model: type[SQLModel] | None
    names: list[str]

    def take(self, values: list[Any]) -> Any:
        # A model's first column is its key, so it is null only where an outer join found nothing.
        if self.model is None or values[self.start] is None:
            return values[self.start]
        copy = self.model.__new__(self.model)
        vars(copy).update(zip(self.names, values[self.start :], strict=False))
        return copy


def _parameters(compiled: SQLCompiler, given: Mapping[str, Any]) -> Iterator[_Parameter]:
    defaults: Mapping[str, Any] = {each.key: each.default for each in compiled.insert_prefetch}
    for name in compiled.positiontup or dict.fromkeys(compiled.bind_names.values()):
        bind = compiled.binds[name]
        if bind.required and name not in given:
            raise TypeError(f"The statement needs a value for {name!r}.")
        convert = bind.type.dialect_impl(compiled.dialect).bind_processor(compiled.dialect)
        yield _Parameter(name, defaults[name].arg if name in defaults else bind.value, convert)
