"""Listening in on all the SQL of a store, whether the ORM sends it or `Session.send`."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from sqlalchemy import event

from service.store import Session

_AROUND_THE_WORK = ("BEGIN", "COMMIT", "PRAGMA")


def is_work(sql):
    return not sql.startswith(_AROUND_THE_WORK)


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
