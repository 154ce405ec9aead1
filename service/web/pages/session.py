"""Who is signed in, by the session cookie."""

import hmac
from datetime import datetime

from flask import request, session
from sqlmodel import Session

from service.players import sign_in
from service.players.lookup import find_player
from service.runtime.tokens import new_nonce
from service.store import Player
from service.web.context import site


def begin_session(player: Player) -> None:
    end_session()
    session.permanent = True
    # The address and not the row's id, which another player could be given after a restore.
    session.update(
        address=player.address,
        since=site().now().isoformat(),
        language=player.language,
        csrf=new_nonce(),
    )


def end_session() -> None:
    """The session's form token is also its name."""
    if "address" in session:
        sign_in.sign_out(site(), csrf_token())
    session.clear()


def signed_in(store: Session) -> Player | None:
    player = _holder(store)
    return None if player is None or player.has_revoked(_since()) else player


def revoked_player(store: Session) -> Player | None:
    """Whoever was signed in here until they moved to a new address, or got new links."""
    player = _holder(store)
    return player if player and player.has_revoked(_since()) else None


def csrf_token() -> str:
    return str(session.get("csrf", ""))


def is_own_form() -> bool:
    """Whether this POST came from a page that we gave to this session."""
    sent = request.form.get("csrf", "")
    return bool(sent) and hmac.compare_digest(sent.encode(), csrf_token().encode())


def is_from_this_site() -> bool:
    """For a form that holds no token. A browser too old to say still has the cookie's SameSite."""
    return request.headers.get("Sec-Fetch-Site") not in ("cross-site", "same-site")


def _holder(store: Session) -> Player | None:
    if "address" in session and sign_in.session_lasts(store, csrf_token(), _since(), site().now()):
        return find_player(store, session["address"])
    return None


def _since() -> datetime:
    return datetime.fromisoformat(session["since"])
