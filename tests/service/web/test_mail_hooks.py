import hmac
import io
import json
import time
from urllib.parse import urlencode

import pytest
from flask import Flask, request

from service.mail.envelope import MAX_MESSAGE_BYTES, Envelope, Rejected
from service.web.mail_hooks import MAX_FORM_BYTES, MAX_HOOK_BYTES, inbound_hooks

SECRET = "s3cr3t-ü"
AUTH = ("anyone", SECRET)
ADA, SEAT = "ada@example.org", "play+t0ken@games.example"
MAIL = "Subject: a move\r\n\r\ncafé =41 %41 + &\r\n".encode()
EIGHT_BIT = MAIL + bytes(range(256)) + b"\r\n--\r\n"


def multipart(fields):
    parts = [
        f'--b0undary\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n'.encode()
        + (value if isinstance(value, bytes) else value.encode())
        for name, value in fields.items()
    ]
    body = b"\r\n".join([*parts, b"--b0undary--\r\n"])
    return {"data": body, "content_type": "multipart/form-data; boundary=b0undary"}


def urlencoded(fields):
    return {"data": urlencode(fields), "content_type": "application/x-www-form-urlencoded"}


def raw(mail, sender=ADA):
    headers = {"X-Envelope-From": sender, "X-Envelope-To": SEAT}
    return {"path": "/inbound/raw", "data": mail, "headers": headers, "auth": AUTH}


def mailgun(mail, sender=ADA, *, encode=multipart, key=SECRET, age=0):
    timestamp = str(int(time.time()) - age)
    signature = hmac.new(key.encode(), f"{timestamp}abc".encode(), "sha256").hexdigest()
    signing = {"timestamp": timestamp, "token": "abc", "signature": signature}
    fields = {"body-mime": mail, "sender": sender, "recipient": SEAT, "subject": "x"}
    return {"path": "/inbound/mailgun", **encode(fields | signing)}


def mailgun_urlencoded(mail, sender=ADA):
    return mailgun(mail, sender, encode=urlencoded) | {"path": "/inbound/mailgun/mime"}


def postmark(mail, sender=ADA):
    headers = [{"Name": "Return-Path", "Value": f"<{sender}>"}]
    body = {"RawEmail": mail.decode(), "OriginalRecipient": SEAT, "Headers": headers}
    return {"path": "/inbound/postmark", "json": body, "auth": AUTH}


def sendgrid(mail, sender=ADA):
    fields = {"email": mail, "envelope": json.dumps({"to": [SEAT], "from": sender})}
    return {"path": "/inbound/sendgrid", "auth": AUTH, **multipart(fields)}


EVERY_HOOK = [raw, mailgun, mailgun_urlencoded, postmark, sendgrid]


class Site:
    def __init__(self):
        self.got, self.error = [], None
        app = Flask(__name__)
        app.config["MAX_CONTENT_LENGTH"] = 1000
        app.register_blueprint(inbound_hooks(self._receive, SECRET))
        app.post("/other")(lambda: dict(request.form))
        self.post = app.test_client().post

    def _receive(self, *mail):
        if self.error:
            raise self.error
        self.got.append(mail)


@pytest.fixture
def site():
    return Site()


@pytest.mark.parametrize("sender", [ADA, ""])
@pytest.mark.parametrize("hook", EVERY_HOOK)
def test_the_mail_and_its_envelope_are_stored(site, hook, sender):
    assert site.post(**hook(MAIL, sender)).status_code == 200
    assert site.got == [(MAIL, Envelope(sender, (SEAT,)))]


@pytest.mark.parametrize("hook", [raw, mailgun, mailgun_urlencoded, sendgrid])
def test_large_8_bit_mail_is_kept_byte_for_byte_and_other_routes_keep_their_limit(site, hook):
    site.post(**hook(EIGHT_BIT * 2000))
    assert site.got[0][0] == EIGHT_BIT * 2000
    assert site.post("/other", **multipart({"text": EIGHT_BIT * 2000})).status_code == 413


def test_a_form_is_read_alike_wherever_a_chunk_ends(site):
    mails = [b"x" * size + b"\r\n" for size in range(65536 - 200, 65536)]
    for mail in mails:
        site.post(**sendgrid(mail))
    assert [got for got, _ in site.got] == mails


@pytest.mark.parametrize("auth", [None, (SECRET, ""), ("anyone", "wröng")])
@pytest.mark.parametrize("path", ["raw", "postmark", "sendgrid"])
def test_a_stranger_is_turned_away_before_the_body_is_read(site, path, auth):
    body = io.BytesIO(MAIL)
    response = site.post(f"/inbound/{path}", input_stream=body, auth=auth)
    assert (body.tell(), site.got) == (0, [])
    if path == "sendgrid" and auth:
        assert response.status_code == 503
    else:
        assert (response.status_code, response.www_authenticate.type) == (401, "basic")


@pytest.mark.parametrize(
    "fault", [{"auth": ("anyone", "the old secret")}, multipart({"text": "raw MIME is off"})]
)
def test_sendgrid_is_asked_to_repeat_whatever_the_host_can_mend(site, fault, caplog):
    assert site.post(**sendgrid(MAIL) | fault).status_code == 503
    assert "/inbound/sendgrid" in caplog.text


@pytest.mark.parametrize(
    ("signed", "status"),
    [({"age": 8 * 3600}, 200), ({"age": 86400}, 401), ({"age": -86400}, 401), ({"key": "x"}, 401)],
)
def test_mailguns_signature_must_be_right_and_recent(site, signed, status):
    assert site.post(**mailgun(MAIL, **signed)).status_code == status
    assert bool(site.got) == (status == 200)


def test_mailgun_may_give_the_password_instead(site):
    unsigned = urlencoded({"body-mime": MAIL})
    assert site.post("/inbound/mailgun", **unsigned).status_code == 401
    assert site.post("/inbound/mailgun", **unsigned, auth=AUTH).status_code == 200
    assert site.got == [(MAIL, Envelope())]


def test_only_postmarks_own_return_path_is_believed(site):
    posted = postmark(MAIL)
    posted["json"]["Headers"].insert(0, {"Name": "Received", "Value": "x"})
    site.post(**posted)
    assert site.got[0][1].sender is None


@pytest.mark.parametrize(
    ("hook", "status"), [(raw, 422), (mailgun, 406), (postmark, 403), (sendgrid, 200)]
)
def test_a_rejection_gets_the_status_that_stops_retries(site, hook, status):
    site.error = Rejected("Nested too deeply")
    response = site.post(**hook(MAIL))
    assert (response.status_code, response.json) == (status, {"error": "Nested too deeply"})


@pytest.mark.parametrize(
    ("hook", "status"), [(raw, 413), (mailgun, 406), (postmark, 403), (sendgrid, 200)]
)
def test_oversized_mail_is_refused_for_good(site, hook, status):
    measured = site.post(**hook(b"x" * (MAX_MESSAGE_BYTES + 1)))
    announced = site.post(
        **hook(MAIL), environ_overrides={"CONTENT_LENGTH": str(MAX_HOOK_BYTES + 1)}
    )
    for response in (measured, announced):
        assert response.status_code == status
        assert "25 MB" in response.json["error"]
    assert site.got == []


@pytest.mark.parametrize("hook", EVERY_HOOK)
def test_an_outage_asks_for_a_retry_and_leaks_nothing(site, hook, caplog):
    site.error = RuntimeError(SEAT)
    response = site.post(**hook(MAIL))
    assert response.status_code == 503
    assert "t0ken" not in response.json["error"] + caplog.text


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("raw", {}, "whole message"),
        ("mailgun", urlencoded({"body-plain": "x"}), "/inbound/mailgun/mime"),
        ("postmark", {"json": {"TextBody": "x"}}, "RawEmail"),
        ("postmark", {"data": "[" * 100_000}, "JSON object"),
        ("sendgrid", {"json": {}}, "must be a form"),
        ("sendgrid", multipart({"text": "x"}), "raw, full MIME"),
        ("sendgrid", multipart({"email": MAIL, "envelope": "[]"}), "envelope field"),
        ("sendgrid", multipart({}) | {"data": sendgrid(MAIL)["data"][:-20]}, "cut short"),
    ],
)
def test_a_malformed_post_is_told_what_is_wrong(site, path, body, cause):
    response = site.post(f"/inbound/{path}", auth=AUTH, **body)
    assert (response.status_code, site.got) == (503 if path == "sendgrid" else 400, [])
    assert cause in response.json["error"]


def test_a_chunked_body_past_the_limit_is_not_stored_in_part(site):
    body = io.BytesIO(b"body-mime=" + b"%41" * (MAX_FORM_BYTES // 3))
    response = site.post(
        "/inbound/mailgun",
        auth=AUTH,
        input_stream=body,
        content_type="application/x-www-form-urlencoded",
        headers={"Transfer-Encoding": "chunked"},
        environ_overrides={"wsgi.input_terminated": True},
    )
    assert (response.status_code, site.got) == (406, [])


def test_an_empty_secret_is_no_secret():
    with pytest.raises(ValueError, match="need a secret"):
        inbound_hooks(print, "")
