"""Links and reply addresses.

A token is a row's random nonce and a signature of it. The signature is checked in constant time
before any look-up, and it ties the token to one purpose: whoever sees a mail's Message-ID cannot
work out that mail's sign-in link. Nonces are random, so a restore cannot repeat one.
"""

import hmac
import re
import secrets
from base64 import b32encode
from enum import StrEnum

_HALF = 16
TOKEN = re.compile(f"[a-z2-7]{{{2 * _HALF}}}")


class Purpose(StrEnum):
    SEAT = "seat"
    OPEN_SEAT = "open seat"
    REPLY = "reply"
    CONFIRM = "confirm"
    SIGN_IN = "sign in"
    UNSUBSCRIBE = "unsubscribe"
    HOST_LINK = "host link"
    HOST_SESSION = "host session"
    HOST_FORM = "host form"
    MEMBER = "member"
    JOIN_CLUB = "join club"


def new_nonce() -> str:
    return _base32(secrets.token_bytes(10))


class Tokens:
    def __init__(self, key: str) -> None:
        self._key = key.encode()

    def issue(self, purpose: Purpose, nonce: str) -> str:
        return nonce + _base32(self._sign(f"{purpose}:{nonce}"))

    def nonce(self, purpose: Purpose, token: str) -> str | None:
        """The nonce in a token that we issued for this purpose."""
        token = token.lower()
        nonce = token[:_HALF]
        genuine = TOKEN.fullmatch(token) and hmac.compare_digest(token, self.issue(purpose, nonce))
        return nonce if genuine else None

    def derive(self, text: str) -> str:
        """A nonce that is the same for the same text, and that nobody else can work out."""
        return _base32(self._sign(f"derived:{text}"))

    def erased(self, nonce: str) -> str:
        """The nonce that a mail gets when its reader is erased, which no token opens."""
        return self.derive(f"erased {nonce}")

    def cookie_key(self) -> bytes:
        return self._sign("cookies")

    def push_key(self) -> bytes:
        """The private half of the VAPID key pair, which a backup thus keeps too."""
        return self._sign("push")

    def _sign(self, text: str) -> bytes:
        return hmac.digest(self._key, text.encode(), "sha256")


def _base32(secret: bytes) -> str:
    # One letter case, because some mail servers change an address's.
    return b32encode(secret[:10]).decode().lower()
