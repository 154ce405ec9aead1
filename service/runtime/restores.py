"""Remembering a restore, since players go on answering mails that it made the site forget."""

from datetime import datetime, timedelta

from sqlmodel import Session

from service.store import SiteValue

_RESTORED_AT = "restored at"
# Later, an unknown mail is more likely one that was erased or pruned.
_REMEMBERED = timedelta(days=90)


def note_restore(session: Session, now: datetime) -> None:
    session.merge(SiteValue(name=_RESTORED_AT, value=now.isoformat()))


def was_lately_restored(session: Session, now: datetime) -> bool:
    restored = session.get(SiteValue, _RESTORED_AT)
    return restored is not None and now - datetime.fromisoformat(restored.value) < _REMEMBERED
