"""Web Push: the site's key, a browser's subscription, and a notification encrypted for it.

The libraries are imported late, so that a site on which nobody uses push does not load them.
"""

import json
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Any

from service.channels.http import Message
from service.messages.channels import BadSubscription
from service.render.posts import notification
from service.runtime.site import Site
from service.store import Channel
from service.text.notify_urls import LONGEST_URL, read_url
from service.views.post import PostView

_LONGEST_SUBSCRIPTION = LONGEST_URL + 500
_KEY_BYTES = {"p256dh": 65, "auth": 16}
_KEPT_SECONDS = 24 * 3600


def public_key(site: Site) -> str:
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    point = _vapid(site).public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def read_subscription(text: str) -> tuple[str, dict[str, str]]:
    """The endpoint and the keys in a browser's `PushSubscription`, given as JSON."""
    from cryptography.hazmat.primitives.asymmetric import ec

    try:
        given = json.loads(text[:_LONGEST_SUBSCRIPTION])
        raw = {name: urlsafe_b64decode(given["keys"][name] + "==") for name in _KEY_BYTES}
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw["p256dh"])
        endpoint = given["endpoint"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise BadSubscription() from None
    if not isinstance(endpoint, str) or {n: len(key) for n, key in raw.items()} != _KEY_BYTES:
        raise BadSubscription()
    return endpoint, {name: urlsafe_b64encode(key).decode() for name, key in raw.items()}


def push_message(site: Site, channel: Channel, post: PostView) -> Message:
    from pywebpush import WebPusher

    title, body = notification(post)
    # A later notification with the same tag takes the earlier one's place.
    shown = {"title": title, "body": body, "url": post.path, "tag": post.view.id}
    payload = json.dumps(shown | {"lang": post.language}, ensure_ascii=False).encode()
    url = read_url(channel.url or "")
    assert url
    claims = {"aud": url.origin.removesuffix(":443"), "sub": f"mailto:{site.config.address}"}
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Encoding": "aes128gcm",
        "TTL": str(_KEPT_SECONDS),
        "Urgency": "high",
    }
    encrypted = WebPusher({"endpoint": channel.url, "keys": channel.keys}).encode(payload)
    return Message(encrypted["body"], headers | _vapid(site).sign(claims | {"exp": _expiry()}))


def _expiry() -> int:
    """The library's default is the full day that is allowed, which a fast clock would exceed."""
    return int(time.time()) + 3600


def _vapid(site: Site) -> Any:
    from py_vapid import Vapid

    return Vapid.from_raw(urlsafe_b64encode(site.tokens.push_key()))
