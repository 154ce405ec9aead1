"""Listening in on all the SQL of a store."""

from contextlib import ExitStack, contextmanager

from sqlalchemy import event
from sqlmodel import Session


@contextmanager
def tapped(store, before, after=lambda sql, values: None):
    def on_statement(listener):
        def hook(_connection, cursor, sql, values, _context, is_many):
            try:
                listener(sql, values[0] if is_many and type(values) is list else values)
            except BaseException:
                cursor.close()  # or SQLite would keep the lock of a process that has died
                raise

        return hook

    def on_commit(listener, bind):
        if not bind.get_execution_options().get("reads"):  # on PostgreSQL, a reader ends with one
            listener("COMMIT", ())

    hooks = [
        (store.engine, "before_cursor_execute", on_statement(before)),
        (store.engine, "after_cursor_execute", on_statement(after)),
        (store.engine, "commit", lambda connection: on_commit(before, connection)),
        (Session, "after_commit", lambda session: on_commit(after, session.get_bind())),
    ]
    with ExitStack() as undo:
        for hook in hooks:
            event.listen(*hook)
            undo.callback(event.remove, *hook)
        yield


class Traffic:
    """A listener that keeps the statements, and counts the commits that wrote something."""

    def __init__(self):
        self.statements, self.commits, self.waits_for_disk = [], 0, 0
        self._has_written, self._is_durable = False, True

    def __call__(self, sql, values):
        if sql.startswith("PRAGMA") or "SET LOCAL" in sql:
            self._is_durable = not sql.endswith(("NORMAL", "off"))
        elif sql == "COMMIT":
            self.commits += self._has_written
            self.waits_for_disk += self._has_written and self._is_durable
            self._has_written = False
        elif not sql.startswith("BEGIN"):
            self.statements.append((sql, values))
            self._has_written |= not sql.startswith("SELECT")
