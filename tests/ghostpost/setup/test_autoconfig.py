"""Nothing is fetched or looked up here but on loopback: the web and the DNS are dictionaries."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ghostpost.setup.autoconfig import fetch, find_provider
from tests.support.certificates import Certificates

DOMAIN = "haunt.example.co"
OWN = f"https://autoconfig.{DOMAIN}/mail/config-v1.1.xml"


def server(kind, host, port, socket_type, login="%EMAILADDRESS%", method="password-cleartext"):
    tag = "outgoingServer" if kind == "smtp" else "incomingServer"
    return (
        f'<{tag} type="{kind}"><hostname>{host}</hostname><port>{port}</port>'
        f"<socketType>{socket_type}</socketType><username>{login}</username>"
        f"<authentication>{method}</authentication></{tag}>"
    )


def config(*servers):
    return (
        f"<clientConfig><emailProvider>{''.join(servers)}</emailProvider></clientConfig>".encode()
    )


SMTP = server("smtp", "out.example.net", 587, "STARTTLS")
SOUND = config(server("imap", "in.example.net", 993, "SSL"), SMTP)


def find(domain=DOMAIN, web=None, mx=None, asked=None):
    def from_web(url):
        (asked if asked is not None else []).append(url)
        return (web or {}).get(url)

    return find_provider(domain, from_web, lambda _: mx)


@pytest.mark.parametrize(
    ("domain", "imap", "relay"),
    [
        ("googlemail.com", "imaps://a%40x:p%2Fw@imap.gmail.com:993", "smtps://smtp.gmail.com:465"),
        ("me.com", "imaps://a:p%2Fw@imap.mail.me.com:993", "smtp+starttls://smtp.mail.me.com:587"),
    ],
)
def test_a_preset_needs_no_look_up(domain, imap, relay):
    provider = find(domain, asked=(asked := []))
    assert (provider.imap.url("a@x", "p/w"), str(provider.smtp), asked) == (imap, relay, [])


def test_the_domain_is_asked_first_and_then_whoever_takes_its_mail():
    asked = []
    assert find(mx="mx1.mail.hoster.co.uk", asked=asked) is None
    assert asked == [
        *(
            url
            for domain in (DOMAIN, "mail.hoster.co.uk", "hoster.co.uk")
            for url in (
                f"https://autoconfig.{domain}/mail/config-v1.1.xml",
                f"https://{domain}/.well-known/autoconfig/mail/config-v1.1.xml",
                f"https://v1.ispdb.net/{domain}",
            )
        ),
        "https://v1.ispdb.net/co.uk",
    ]
    for url in asked:
        assert url in find(web={url: SOUND}, mx="mx1.mail.hoster.co.uk").name


def test_a_domain_of_ones_own_at_microsoft_takes_only_oauth():
    assert find(mx="haunt-example-co.mail.protection.outlook.com").oauth_only
    assert not find(mx="notgoogle.com")
    assert find(
        web={OWN: config(server("imap", "a.b", 993, "SSL", method="OAuth2"), SMTP)}
    ).oauth_only


def test_the_best_server_is_taken_with_its_placeholders_filled():
    offered = config(
        server("pop3", "pop.example.net", 995, "SSL"),
        server("imap", "old.example.net", 143, "STARTTLS"),
        server("imap", "imap.%EMAILDOMAIN%", 993, "SSL", "%EMAILLOCALPART%"),
        SMTP,
    )
    assert find(web={OWN: offered}).imap.url("ada@x", "") == f"imaps://ada@imap.{DOMAIN}:993"


@pytest.mark.parametrize(
    "unsound",
    [
        b"<html><p>Not found</html>",
        b'<?xml version="1.0" encoding="nonsense"?><a/>',
        config(server("imap", "in.example.net", 143, "plain"), SMTP),
        config(server("imap", "in.example.net/x", 993, "SSL"), SMTP),
        config(server("imap", "in.example.net", 99999, "SSL"), SMTP),
        config(SMTP),
    ],
)
def test_an_answer_that_is_broken_or_has_no_tls_is_passed_over(unsound):
    assert "ispdb" in find(web={OWN: unsound, f"https://v1.ispdb.net/{DOMAIN}": SOUND}).name


def test_a_page_is_fetched_only_over_tls_that_is_trusted(tmp_path, monkeypatch):
    class Pages(BaseHTTPRequestHandler):
        def do_GET(self):
            to = {"/moved": "/config", "/plain": f"http://127.0.0.1:{web.server_port}/config"}
            self.send_response(302 if self.path in to else 200 if self.path == "/config" else 404)
            self.send_header("Location", to.get(self.path, ""))
            self.send_header("Content-Length", str(len(SOUND)))
            self.end_headers()
            self.wfile.write(SOUND)

    monkeypatch.setenv("no_proxy", "*")
    certificates = Certificates()
    with HTTPServer(("127.0.0.1", 0), Pages) as web:
        web.socket = certificates.server_context().wrap_socket(web.socket, server_side=True)
        threading.Thread(target=web.serve_forever, args=[0.02], daemon=True).start()
        site = f"https://127.0.0.1:{web.server_port}"
        assert fetch(f"{site}/config") is None
        monkeypatch.setenv("SSL_CERT_FILE", str(certificates.write_authority(tmp_path / "ca.pem")))
        got = [fetch(f"{site}/{page}") for page in ("config", "moved", "plain", "missing")]
        web.shutdown()
    assert got == [SOUND, SOUND, None, None]
