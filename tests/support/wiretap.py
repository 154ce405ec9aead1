"""Listening in on all the SQL of a store, whether the ORM sends it or `Session.send`."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from sqlalchemy import event

from service.store import Session

_AROUND_THE_WORK = ("BEGIN", "COMMIT", "PRAGMA")


@contextmanager
def tapped(store, before, after=lambda sql, values: None):
    send = Session.send

    def tapped_send(session, sql, values=()):
        before(sql, values)
        cursor = send(session, sql, values)
        try:
            after(sql, values)
        except BaseException:
            cursor.close()  # or SQLite would keep the lock of a process that is meant to be dead
            raise
        return cursor

    def for_the_orm(listener):
        def hook(_connection, cursor, sql, values, _context, is_many):
            try:
                listener(sql, values[0] if is_many and type(values) is list else values)
            except BaseException:
                cursor.close()
                raise

        return hook

    with ExitStack() as undo:
        undo.enter_context(patch.object(Session, "send", tapped_send))
        for moment, listener in (("before", before), ("after", after)):
            hook = store.engine, f"{moment}_cursor_execute", for_the_orm(listener)
            event.listen(*hook)
            undo.callback(event.remove, *hook)
        yield


class Traffic:
    """A listener that keeps the statements, and counts the commits that wrote something."""

    def __init__(self):
        self.statements, self.commits, self.waits_for_disk = [], 0, 0
        self._in_transaction = self._has_written = False
        self._synchronous, self._waits = True, True

    def __call__(self, sql, values):
        if not sql.startswith(_AROUND_THE_WORK):
            self.statements.append((sql, values))
            self._has_written |= not sql.startswith("SELECT")
        elif sql.startswith("PRAGMA"):
            self._synchronous = sql.endswith("FULL")
        elif sql.startswith("BEGIN"):
            self._in_transaction, self._waits = True, "synchronous_commit = off" not in sql
        if sql == "COMMIT" or not self._in_transaction:
            self.commits += self._has_written
            self.waits_for_disk += self._has_written and self._synchronous and self._waits
            self._in_transaction, self._has_written, self._waits = False, False, True
