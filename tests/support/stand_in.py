"""A push service and three chat services in one server on loopback, with phones that decrypt."""

import json
import os
import threading
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from ghostpost.notify_hosts import notify_origins

SECRET = "s3cr3t"
HANG, TRICKLE, HANG_UP = "hang", "trickle", "hang up"

_CURVE = ec.SECP256R1()
_HOOK_PATHS = {
    "discord": "/api/webhooks/1234/{}",
    "slack": "/services/T12/B34/{}",
    "ntfy": "/{}",
}


@dataclass
class Received:
    path: str
    headers: Message
    body: bytes


class End:
    """One address. `answer` is a status, or a way of not giving one."""

    def __init__(self, server, path):
        self.url, self.received = server.origin + path, []
        self.answer, self.headers = 201, {}
        server.ends[path] = self


class Hook(End):
    @property
    def bodies(self):
        return [json.loads(each.body) for each in self.received]

    @property
    def lines(self):
        """For ntfy, whose body is the text."""
        return [each.body.decode() for each in self.received]


class Phone(End):
    """It decrypts by RFC 8291, with none of the code that encrypted."""

    def __init__(self, server, path):
        super().__init__(server, path)
        self._key, self._auth = ec.generate_private_key(_CURVE), os.urandom(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        keys = {"p256dh": _text(self._point), "auth": _text(self._auth)}
        self.subscription = {"endpoint": self.url, "expirationTime": None, "keys": keys}

    @property
    def shown(self):
        return [json.loads(self._decrypt(each.body)) for each in self.received]

    @property
    def titles(self):
        return [each["title"] for each in self.shown]

    def _decrypt(self, body):
        salt, sender, sealed = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self._key.exchange(ec.ECDH(), _public_key(sender))
        info = b"WebPush: info\0" + self._point + sender
        secret = HKDF(SHA256(), 32, self._auth, info).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        return AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2")


def vapid_claims(received, site_key):
    """Fails unless the site's key has signed them (RFC 8292)."""
    token, key = received.headers["Authorization"].removeprefix("vapid t=").split(",k=")
    assert key == site_key
    signed, _, signature = token.rpartition(".")
    r, s = (int.from_bytes(half) for half in (_bytes(signature)[:32], _bytes(signature)[32:]))
    _public_key(_bytes(key)).verify(encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
    return json.loads(_bytes(signed.partition(".")[2]))


class StandIn(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.hosts = f"127.0.0.1:{self.server_port}"
        self.origin = f"{'https' if tls else 'http'}://{self.hosts}"
        self.config = {"notify_origins": notify_origins(self.hosts)}
        self.ends, self.closing = {}, threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def hook(self, service="ntfy"):
        return Hook(self, _HOOK_PATHS[service].format(f"{SECRET}{len(self.ends)}"))

    def phone(self):
        return Phone(self, f"/push/{SECRET}{len(self.ends)}")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        end = self.server.ends[self.path]
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        end.received.append(Received(self.path, self.headers, body))
        if end.answer == HANG:
            self.server.closing.wait()
        elif end.answer == TRICKLE:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while not self.server.closing.wait(0.02):
                self.wfile.write(b".")
        elif end.answer != HANG_UP:
            self.send_response(end.answer)
            for name, value in end.headers.items():
                self.send_header(name, value)
            self.end_headers()
            if end.answer >= 300:
                self.wfile.write(end.url.encode())  # as an error page may

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


def subscribe(page, phone):
    return page.command("subscribe", text=json.dumps(phone.subscription))


def set_hook(world, name, hook):
    (question,) = world.reply(world.last(name), f"set notify {hook.url}")
    (answer,) = world.reply(question, "yes")
    return answer


def _public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, point)


def _text(raw):
    return urlsafe_b64encode(raw).decode().rstrip("=")


def _bytes(text):
    return urlsafe_b64decode(text + "==")
