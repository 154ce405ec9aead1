import re
from io import BytesIO

import pytest

from service.clubs import roster
from service.web.app import WebConfig, create_app

FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=x"


class Unread(BytesIO):
    def readinto(self, _):
        raise AssertionError("The body was read.")


@pytest.fixture
def app(sqlite_world):
    return create_app(sqlite_world.site, WebConfig("host", "secret", has_mailroom=True))


def post(app, path, size, content_type=FORM, **more):
    body = Unread(bytes(size))
    return app.test_client().post(path, input_stream=body, content_type=content_type, **more)


def test_every_route_but_the_mail_hooks_refuses_a_large_body_unread(app):
    rules = [rule.rule for rule in app.url_map.iter_rules() if "POST" in rule.methods]
    paths = {re.sub("<.*?>", "1", rule) for rule in rules if not rule.startswith("/inbound/")}
    assert len(paths) > 10
    for path in paths:
        response = post(app, path, 64 * 1024 + 1)
        assert (response.status_code, "64 KB" in response.text) == (413, True), path
        response = post(app, path, 2 * 2**20, MULTIPART)
        limit = "1 MB" if path in ("/clubs/new", "/club/1") else "64 KB"
        assert (response.status_code, limit in response.text) == (413, True), path


def test_the_limit_is_named_in_japanese(app):
    assert "上限は64 KB" in post(app, "/?lang=ja", 2**20).text


def test_a_site_with_no_hooks_takes_nothing_large_at_their_address(sqlite_world):
    app = create_app(sqlite_world.site, WebConfig())
    assert post(app, "/inbound/raw", 2**20).status_code == 413


def test_a_roster_file_of_the_largest_size_is_taken(app):
    card = b"BEGIN:VCARD\nFN:Bo\nEMAIL:bo@example.org\nPHOTO:%s\nEND:VCARD\n"
    file = card % (b"A" * (roster.MOST_BYTES - len(card) + 2))
    form = {"club": "Owls", "name": "Ada", "address": "ada@example.org"}
    response = app.test_client().post("/clubs/new", data=form | {"file": (BytesIO(file), "a.vcf")})
    assert response.status_code == 303
