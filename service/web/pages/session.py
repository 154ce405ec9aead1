"""Who is signed in, by the session cookie."""

import hmac
from datetime import datetime

from flask import request, session
from sqlmodel import Session

from service.players.lookup import find_player
from service.runtime.tokens import new_nonce
from service.store import Player
from service.web.context import site


def begin_session(player: Player) -> None:
    session.clear()
    session.permanent = True
    # The address and not the row's id, which another player could be given after a restore.
    session.update(
        address=player.address,
        since=site().now().isoformat(),
        language=player.language,
        csrf=new_nonce(),
    )


def signed_in(store: Session) -> Player | None:
    player = find_player(store, session["address"]) if "address" in session else None
    if player and player.has_revoked(datetime.fromisoformat(session["since"])):
        return None
    return player


def csrf_token() -> str:
    return str(session.get("csrf", ""))


def is_own_form() -> bool:
    """Whether this POST came from a page that we gave to this session."""
    sent = request.form.get("csrf", "")
    return bool(sent) and hmac.compare_digest(sent.encode(), csrf_token().encode())
