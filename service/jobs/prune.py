"""Deleting what is kept only for a while."""

from datetime import timedelta

from sqlmodel import col, delete, update

from service.runtime.site import Site
from service.store import InboxRow, MailroomMail, RateLimitUse

_MAILROOM_KEEPS = timedelta(days=30)


def prune(site: Site) -> None:
    """Forget old mail, which may hold anything, and rate limits that have expired."""
    now = site.now()
    is_old = col(InboxRow.received_at) < now - site.config.keep_raw_mail
    is_ruled_on = col(InboxRow.notices).is_not(None)
    with site.store.write() as session:
        old_mail = update(InboxRow).where(col(InboxRow.raw).is_not(None), is_old, is_ruled_on)
        session.exec(old_mail.values(raw=None))
        session.exec(delete(RateLimitUse).where(col(RateLimitUse.expires_at) < now))
        session.exec(delete(MailroomMail).where(col(MailroomMail.at) < now - _MAILROOM_KEEPS))
