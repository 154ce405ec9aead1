"""The real `ghostpost serve`, as a process of its own on free ports."""

import http.client
import json
import os
import smtplib
import subprocess
import sys
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from tests.support.needs import eventually, free_port

HOST_TOKEN = "a-host-token-for-tests"
GHOSTPOST = [sys.executable, "-m", "ghostpost"]


def environment(**settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GHOSTPOST_")}
    return inherited | {f"GHOSTPOST_{k.upper()}": str(v) for k, v in settings.items()}


class Client:
    """Speaks to a site's ports, whichever processes are behind them."""

    def __init__(self):
        self.http_port, self.smtp_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.http_port}"

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.http_port, timeout=60)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            response.text = response.read().decode()
            return response
        finally:
            connection.close()

    def api(self, path, body=None, *, token=None, headers=None):
        """GET, or with a body POST. Returns the status and the JSON."""
        headers = {"Content-Type": "application/json", **(headers or {})}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
        response = self.request(method, f"/api{path}", data, headers)
        return response.status, json.loads(response.text)

    def reply(self, mail, text):
        """Answer a mail of ours over SMTP, quoting it."""
        with smtplib.SMTP("127.0.0.1", self.smtp_port, "localhost", timeout=60) as smtp:
            smtp.send_message(reply_to(mail, text))

    def is_ready(self):
        try:
            return self.request("GET", "/healthz").status == 200
        except OSError:
            return False


def reply_to(mail, text):
    reply = EmailMessage()
    reply["From"], reply["To"] = mail["To"], mail["Reply-To"]
    reply["Subject"], reply["In-Reply-To"] = f"Re: {mail['Subject']}", mail["Message-ID"]
    reply["Date"], reply["Message-ID"] = formatdate(), make_msgid(domain="example.org")
    lines = mail.get_body(("plain",)).get_content().splitlines()
    reply.set_content(f"{text}\n\n" + "".join(f"> {line}\n" for line in lines))
    return reply


class Served(Client):
    def __init__(self, folder, *, command=GHOSTPOST, **settings):
        super().__init__()
        self.folder, self.command, self.log = folder, command, folder / "serve.log"
        usual = {
            "data": folder / "data",
            "http": f"127.0.0.1:{self.http_port}",
            "smtp_in": f"127.0.0.1:{self.smtp_port}",
            "host_token": HOST_TOKEN,
        }
        self.environment = environment(**usual | settings)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve"],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        eventually(lambda: self.is_ready() or self.process.poll() is not None, "ghostpost serve")
        assert self.process.poll() is None, self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()
