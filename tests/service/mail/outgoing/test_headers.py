from email.utils import parsedate_to_datetime
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from sqlmodel import select

from service.store import Player
from tests.support.every_mail import ADA, BO, awaited, gather, move
from tests.support.world import World


def raw_header(mail, name):
    head = mail.raw.partition(b"\r\n\r\n")[0].decode().replace("\r\n ", " ")
    return next(
        line.removeprefix(f"{name}: ") for line in head.split("\r\n") if line.startswith(f"{name}:")
    )


def test_a_turn_mail_is_well_formed_and_says_what_it_is(sqlite_world):
    match_id = gather(sqlite_world, "ghoul", ["Ada", "Bo"], "ja")
    _, turn = awaited(sqlite_world, match_id)
    token = turn["Reply-To"].removeprefix("play+").removesuffix("@ghostpost.localhost")
    assert turn["Message-ID"] == f"<{token}@ghostpost.localhost>"
    assert turn["From"] == "Ghostpost <play@ghostpost.localhost>"
    assert (turn["X-Ghostpost-Kind"], turn["X-Ghostpost-Match"]) == ("turn", match_id)
    assert (turn["Auto-Submitted"], turn["X-Auto-Response-Suppress"]) == ("auto-generated", "All")
    assert turn["x-ms-reactions"] == "disallow"
    assert turn["Content-Language"] == "ja"
    assert parsedate_to_datetime(turn["Date"]) == sqlite_world.now
    parts = list(turn.message.walk())
    assert [part.get_content_subtype() for part in parts] == ["alternative", "plain", "html"]
    assert not any(part.defects for part in parts)
    assert turn.raw.isascii()
    assert all(len(line) < 200 and b"\n" not in line for line in turn.raw.split(b"\r\n"))


def test_an_answer_threads_under_the_reply_and_its_ids_are_never_encoded(sqlite_world):
    match_id = gather(sqlite_world, "ghoul", ["Ada", "Bo"])
    _, turn = awaited(sqlite_world, match_id)
    theirs = f"<{'A1b2' * 30}@outlook.example>"
    draft = sqlite_world.draft(turn, "help", Message_ID=None)
    [answer] = sqlite_world.deliver(f"Message-ID: {theirs}\n".encode() + draft)
    assert raw_header(answer, "In-Reply-To") == theirs
    assert raw_header(answer, "References") == f"{turn['References']} {theirs}"
    assert answer["Auto-Submitted"] == "auto-replied"


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ghoul", "candy"])
def test_each_turn_has_a_subject_of_its_own(sqlite_world, game):
    match_id = gather(sqlite_world, game, ["Ada", "Bo"])
    for _ in range(14):
        move(sqlite_world, match_id)
    subjects = [mail["Subject"] for mail in sqlite_world.inbox(ADA, "turn")]
    assert len(set(subjects)) == len(subjects) > 4


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("<b>Zoë</b>", "<b>Zoë</b>"),
        ("Zoe\r\nBcc: eve@example.org", "Zoe Bcc: eve@example.org"),
        ('"Zoe", <eve@example.org>', '"Zoe", <eve@example.org>'),
        ("=?utf-8?q?Eve?=", "=?utf-8?q?Eve?="),
        ("{{ 7 * 7 }} %(name)s", "{{ 7 * 7 }} %(name)s"),
    ],
)
def test_a_name_stays_text(sqlite_world, typed, shown):
    gather(sqlite_world, "ghoul", [typed, "Bo"])
    theirs, others = sqlite_world.last(ADA), sqlite_world.last(BO)
    [recipient] = theirs["To"].addresses
    assert (recipient.addr_spec, theirs["Bcc"]) == (ADA, None)
    assert shown in others["Subject"]
    assert others.says(shown)
    assert "<b>Zoë" not in others.html
    assert "<eve@" not in others.html


@pytest.mark.parametrize(
    ("base_url", "one_click"), [("https://x.example", True), ("http://x.example", False)]
)
def test_one_click_unsubscribe_is_offered_only_over_https(sqlite_store, base_url, one_click):
    world = World(sqlite_store, base_url=base_url)
    gather(world, "ghoul", ["Ada", "Bo"])
    mail = world.last(ADA)
    ways = raw_header(mail, "List-Unsubscribe").split(", ")
    assert ways[0].startswith("<https://x.example/u/") == one_click
    assert ways[-1].startswith("<mailto:")
    assert mail["List-Unsubscribe-Post"] == ("List-Unsubscribe=One-Click" if one_click else None)


@pytest.mark.parametrize("plus_addressing", [True, False])
@pytest.mark.parametrize("client", ["body", "subject", "robot"])
def test_the_unsubscribe_mail_is_honoured(sqlite_store, plus_addressing, client):
    world = World(sqlite_store, plus_addressing=plus_addressing)
    gather(world, "ghoul", ["Ada", "Bo"])
    link = urlsplit(raw_header(world.last(ADA), "List-Unsubscribe").strip("<>"))
    fields = {name: value for name, [value] in parse_qs(link.query).items()}
    body = fields["body"] if client == "body" else "Your mail program sent this."
    marks = {"Auto_Submitted": "auto-replied"} if client == "robot" else {}
    world.deliver(world.write(ADA, body, To=unquote(link.path), Subject=fields["subject"], **marks))
    assert world.rows(select(Player.address).where(Player.stopped)) == [ADA]
