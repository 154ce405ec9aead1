"""Issues access tokens, lets them expire on request, and tells a mail server which are good."""

import json
import secrets
import shlex
import threading
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from aiosmtpd.smtp import AuthResult

from tests.support.smtp_sink import SmtpSink


class OAuthServer:
    """Use it in a `with`. `command` prints the one token that is good."""

    def __init__(self, user, folder):
        self.user, self._file = user, folder / "the host's token"
        self.command = f"cat {shlex.quote(str(self._file))}"
        self.expire()
        issuer = self

        class Introspection(BaseHTTPRequestHandler):
            def do_POST(self):
                form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
                is_good = form["token"] == [issuer.token]
                body = json.dumps({"active": is_good, "username": user}).encode()
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Introspection)
        self.url = f"http://127.0.0.1:{self._server.server_port}/"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def expire(self):
        self.token = secrets.token_urlsafe(400)  # too long for the line of an AUTH command
        self._file.write_text(self.token + "\n")


class OAuthSink(SmtpSink):
    """A relay that takes only XOAUTH2, and explains a refusal before it gives it, as Gmail does."""

    def __init__(self, tokens, **options):
        super().__init__(login=(tokens.user, None), **options)
        self._tokens = tokens

    @property
    def url(self):
        return f"smtp://{self._tokens.user.replace('@', '%40')}@127.0.0.1:{self.port}"

    async def auth_XOAUTH2(self, server, arguments):  # noqa: N802
        given = b64decode(arguments[1]) if arguments[1:] else await server.challenge_auth("")
        tokens = self._tokens
        if given == f"user={tokens.user}\1auth=Bearer {tokens.token}\1\1".encode():
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False)
