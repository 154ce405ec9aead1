"""Who may see the host's pages: single-use links, and the sessions that they begin.

Each link and each session is one rate-limit row, so it expires by itself and ends when deleted.
"""

from datetime import timedelta

from sqlmodel import Session, col, delete

from service.runtime.rate_limits import RateLimit
from service.runtime.site import Site
from service.runtime.tokens import Purpose, new_nonce
from service.store import RateLimitUse, lock

LINK_LASTS = timedelta(minutes=10)
SESSION_LASTS = timedelta(hours=12)

_LINKS = RateLimit("console:link", 1, LINK_LASTS)
_SESSIONS = RateLimit("console:session", 1, SESSION_LASTS)


def new_link(site: Site) -> str:
    nonce = new_nonce()
    with site.store.write() as session:
        _LINKS.take(session, nonce, site.now())
    return site.tokens.issue(Purpose.HOST_LINK, nonce)


def is_fresh_link(site: Site, token: str) -> bool:
    return _is_live(site, _LINKS, site.tokens.nonce(Purpose.HOST_LINK, token))


def begin_session(site: Site, link: str) -> str | None:
    """Spend a link, and return the session's token. `None` if the link is spent, old or false."""
    spent, nonce = site.tokens.nonce(Purpose.HOST_LINK, link), new_nonce()
    if spent is None:
        return None
    with site.store.write() as session:
        lock(session, "console")
        if _LINKS.left(session, spent, site.now()):
            return None
        _LINKS.refill(session, spent)
        _SESSIONS.take(session, nonce, site.now())
    return site.tokens.issue(Purpose.HOST_SESSION, nonce)


def live_session(site: Site, token: str) -> str | None:
    """The session's nonce, while it lasts."""
    nonce = site.tokens.nonce(Purpose.HOST_SESSION, token)
    return nonce if _is_live(site, _SESSIONS, nonce) else None


def end_session(site: Site, nonce: str) -> None:
    with site.store.write() as session:
        _SESSIONS.refill(session, nonce)


def end_all(session: Session) -> None:
    """End every session, and every link that is not yet spent."""
    lock(session, "console")
    session.exec(delete(RateLimitUse).where(col(RateLimitUse.key).startswith("console:")))


def _is_live(site: Site, kind: RateLimit, nonce: str | None) -> bool:
    if nonce is None:
        return False
    with site.store.read() as session:
        return not kind.left(session, nonce, site.now())
