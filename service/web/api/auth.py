"""Who a program's bearer token says it is."""

import hmac

from flask import current_app, request

from service.web.errors import Problem


def bearer_token() -> str | None:
    header = request.headers.get("Authorization")
    if header is None:
        return None
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Problem(401, "Write the header as: Authorization: Bearer TOKEN")
    return token.strip()


def is_host(token: str | None) -> bool:
    host_token = current_app.config["HOST_TOKEN"]
    return bool(token and host_token and hmac.compare_digest(token.encode(), host_token.encode()))


def require_host() -> None:
    if not current_app.config["HOST_TOKEN"]:
        raise Problem(403, "The host's API is off. Set GHOSTPOST_HOST_TOKEN to turn it on.")
    if not is_host(bearer_token()):
        raise Problem(401, "This needs the host's token.")
