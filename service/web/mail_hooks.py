"""Takes mail in by POST: raw, or as Mailgun, Postmark and SendGrid send it.

Providers differ in the statuses after which they post again. Everything that the host can fix (a
wrong secret, a missing option, a store outage) gets such a status, so no mail is lost.
"""

import hmac
import json
import logging
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest, HTTPException, RequestEntityTooLarge, Unauthorized

from service.mail.envelope import (
    MAX_MESSAGE_BYTES,
    NOT_STORED,
    TOO_LARGE,
    Envelope,
    Receive,
    Rejected,
    error_name,
)
from service.web.raw_form import raw_body, raw_form

log = logging.getLogger(__name__)

# A form escapes the message, and Postmark sends each attachment a second time beside it.
MAX_FORM_BYTES = MAX_MESSAGE_BYTES * 5 // 4
MAX_HOOK_BYTES = MAX_MESSAGE_BYTES * 9 // 4
# Mailgun retries for eight hours, and may reuse the signature.
SIGNATURE_SECONDS = 12 * 3600

Posted = tuple[bytes, Envelope]


@dataclass(frozen=True)
class _Hook:
    read: Callable[[bytes], Posted]
    """Given the secret, it authenticates the request and finds the mail in it."""
    max_body: int
    never_retry: int
    too_large: int
    retries_only_5xx: bool = False


def inbound_hooks(receive: Receive, secret: str) -> Blueprint:
    if not secret:
        raise ValueError("The inbound hooks need a secret.")
    mailgun = _Hook(_mailgun, MAX_FORM_BYTES, never_retry=406, too_large=406)
    hooks = {
        "raw": _Hook(_raw, MAX_MESSAGE_BYTES + 1, never_retry=422, too_large=413),
        "mailgun": mailgun,
        "mailgun/mime": mailgun,  # Mailgun posts the raw message only to a URL that ends so.
        "postmark": _Hook(_postmark, MAX_HOOK_BYTES, never_retry=403, too_large=403),
        "sendgrid": _Hook(
            _sendgrid, MAX_FORM_BYTES, never_retry=200, too_large=200, retries_only_5xx=True
        ),
    }
    blueprint = Blueprint("inbound", __name__, url_prefix="/inbound")
    for path, hook in hooks.items():
        view = partial(_handle, hook, receive, secret.encode())
        blueprint.add_url_rule(f"/{path}", path, view, methods=["POST"])
    return blueprint


def _handle(hook: _Hook, receive: Receive, secret: bytes) -> ResponseReturnValue:
    request.max_content_length = hook.max_body
    try:
        raw, envelope = hook.read(secret)
        if len(raw) > MAX_MESSAGE_BYTES:
            raise RequestEntityTooLarge
        receive(raw, envelope)
    except Unauthorized as error:
        # A client that has given no password may be waiting to be asked for it.
        if hook.retries_only_5xx and request.authorization:
            log.warning("%s was given a wrong secret", request.path)
            return {"error": error.description}, 503
        return {"error": error.description}, 401, {"WWW-Authenticate": 'Basic realm="inbound"'}
    except RequestEntityTooLarge:
        return {"error": f"{TOO_LARGE}."}, hook.too_large
    except HTTPException as error:
        log.warning("%s could not be read: %s", request.path, error.description)
        return {"error": error.description}, 503 if hook.retries_only_5xx else 400
    except Rejected as rejection:
        return {"error": rejection.reason}, hook.never_retry
    except Exception as error:
        log.error("A mail was deferred: storing it failed with %s", error_name(error))
        return {"error": f"{NOT_STORED}."}, 503, {"Retry-After": "60"}
    return {"status": "stored"}


def _raw(secret: bytes) -> Posted:
    _require_password(secret)
    raw = raw_body(request)
    if not raw:
        raise BadRequest("The body must be the whole message, headers included.")
    # Headers, because a query string would put the reply token in access logs.
    recipients = request.headers.get("X-Envelope-To", "").split(",")
    return raw, _envelope(request.headers.get("X-Envelope-From"), recipients)


def _mailgun(secret: bytes) -> Posted:
    signing = ("timestamp", "token", "signature")
    form = raw_form(request, {"body-mime", "sender", "recipient", *signing})
    if not _has_password(secret):
        _require_signature(secret, *(form.get(name, b"") for name in signing))
    if "body-mime" not in form:
        raise BadRequest("There is no body-mime field. Forward to /inbound/mailgun/mime.")
    text = {name: form[name].decode(errors="replace") for name in {"sender", "recipient"} & {*form}}
    return form["body-mime"], _envelope(text.get("sender"), text.get("recipient", "").split(","))


def _postmark(secret: bytes) -> Posted:
    _require_password(secret)
    posted = _json_object(raw_body(request), "The body")
    if not isinstance(raw := posted.get("RawEmail"), str):
        raise BadRequest("There is no RawEmail. Have Postmark include the raw email content.")
    sender = None
    # Postmark puts its own Return-Path first. Any later one was written by the sender.
    match posted.get("Headers"):
        case [{"Name": str(name), "Value": value}, *_] if name.lower() == "return-path":
            sender = value
    return raw.encode(errors="replace"), _envelope(sender, [posted.get("OriginalRecipient")])


def _sendgrid(secret: bytes) -> Posted:
    _require_password(secret)
    form = raw_form(request, {"email", "envelope"})
    if "email" not in form:
        raise BadRequest("There is no email field. Have SendGrid post the raw, full MIME message.")
    envelope = _json_object(form.get("envelope", b"{}"), "The envelope field")
    to = envelope.get("to")
    return form["email"], _envelope(envelope.get("from"), to if isinstance(to, list) else [to])


def _has_password(secret: bytes) -> bool:
    given = request.authorization
    password = given.password if given and given.type == "basic" else None
    return hmac.compare_digest((password or "").encode(), secret)


def _require_password(secret: bytes) -> None:
    if not _has_password(secret):
        raise Unauthorized("Give the inbound secret as the password of HTTP basic authentication.")


def _require_signature(secret: bytes, timestamp: bytes, token: bytes, signature: bytes) -> None:
    expected = hmac.new(secret, timestamp + token, "sha256").hexdigest().encode()
    if not hmac.compare_digest(signature, expected):
        raise Unauthorized("The signature is wrong. The secret must be the webhook signing key.")
    if not timestamp.isdigit() or abs(time.time() - float(timestamp)) > SIGNATURE_SECONDS:
        raise Unauthorized("The signature's timestamp is too far from the present.")


def _json_object(text: bytes, what: str) -> dict[str, object]:
    try:
        parsed = json.loads(text.decode(errors="replace"))
    except (ValueError, RecursionError):
        parsed = None
    if not isinstance(parsed, dict):
        raise BadRequest(f"{what} must be a JSON object.")
    return parsed


def _envelope(sender: object, recipients: Iterable[object]) -> Envelope:
    return Envelope(_address(sender), tuple(filter(None, map(_address, recipients))))


def _address(given: object) -> str | None:
    if not isinstance(given, str) or not given.strip().isprintable():
        return None
    return given.strip().removeprefix("<").removesuffix(">")
