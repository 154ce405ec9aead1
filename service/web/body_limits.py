"""How large a request's body may be. Parsing a form takes many times its size in memory."""

from flask import Flask, current_app, request
from werkzeug.exceptions import RequestEntityTooLarge

from service.clubs import roster
from service.web.mail_hooks import MAX_HOOK_BYTES

USUAL_BYTES = 64 * 1024
_ROSTER_FORM_BYTES = roster.MOST_BYTES + USUAL_BYTES


class BodyTooLarge(RequestEntityTooLarge):
    def __init__(self, most: int) -> None:
        self.limit = f"{most >> 20} MB" if most >> 20 else f"{most >> 10} KB"
        super().__init__(f"A request to this address may hold at most {self.limit}.")


def most_bytes(app: Flask, path: str, content_type: str) -> int:
    if path.startswith("/inbound/") and "inbound" in app.blueprints:
        return MAX_HOOK_BYTES
    takes_roster = path == "/clubs/new" or path.startswith("/club/")
    if takes_roster and content_type.lower().startswith("multipart/form-data"):
        return _ROSTER_FORM_BYTES
    return USUAL_BYTES


def refuse_large_body() -> None:
    """A hook refuses for itself, with the status that its provider understands."""
    most = most_bytes(current_app, request.path, request.content_type or "")
    request.max_content_length = most
    if (request.content_length or 0) > most and request.blueprint != "inbound":
        raise BodyTooLarge(most)
