from datetime import timedelta
from itertools import cycle
from urllib.parse import urlencode

import pytest
from sqlmodel import select

from service.admin import delivery_log, matches
from service.mail.outgoing.smtp_errors import RelayDown, TryLater, Undeliverable
from service.matches.create import Creator
from service.store import Delivery, MailKind, OutboxRow
from tests.support.wiretap import Traffic, tapped
from tests.support.world import World, sqlite_only


@pytest.fixture
def world(store):
    """Errors are logged here on purpose."""
    return World(store)


def broken(*_):
    raise ZeroDivisionError


def ids(page):
    return [each.text() for each in page.all(".panels dd code")]


def look_up(host, address):
    return host.get(f"/host/mail?{urlencode({'address': address})}")


def outcomes(page):
    return [
        (row.css_first("strong").text(), row.css_first(".tag").text())
        for row in page.all(".rows > li")
    ]


def test_health_tells_a_sound_site_from_a_silent_one(world, host):
    world.start()
    said = host.get("/host").text()
    assert "Every part is at work" in said
    assert "Playing1" in said
    assert "Taken by the relay2" in said
    world.receive(world.write("Ada", "help"))
    world.now += timedelta(hours=1)
    for path in ("/host", "/host/stuck"):
        said = host.get(path).text()
        assert "Workers and beat: silent since Mon 1 Mar, 12:00 (UTC)" in said
        assert "Rulings are overdue" in said
        assert "othing is stuck" not in said


def test_a_match_shows_who_holds_it_up_and_who_won(world, host):
    playing = world.ghoul("Ada", "Bo", "Cy", turn_limit="2d")
    world.command(playing, "Cy", "resign")
    world.command(playing, "Bo", "away", "3d")
    over = world.start(names=("Di", "Ed"))
    world.command(over, "Di", "resign")
    world.wait(hours=5)
    page = host.get("/host/matches")
    assert ids(page) == [playing]
    assert page.text(".seated") == "Ada Bo away until Thu 4 Mar, 12:00 (UTC)Cy resigned"
    assert "Waits forAdaHas waited5 hours DeadlineWed 3 Mar, 12:00 (UTC)" in page.text()
    assert "Won byEd" in host.get("/host/matches?status=finished").text()


def test_matches_are_paged_and_can_be_sought(world, host, monkeypatch):
    monkeypatch.setattr(matches, "PAGE_SIZE", 2)
    made = []
    for friend in ("Bo", "Cy", "Di", "Ed", "Flo"):
        made.append(world.start(names=("Ada", friend), creator=Creator.HOST))
        world.now += timedelta(seconds=1)
    for order, expected in (("oldest", made), ("latest", made[::-1])):
        pages = [host.get(f"/host/matches?order={order}")]
        while pages[-1].all("[rel=next]"):
            pages.append(host.get("/host/matches" + pages[-1].attribute("[rel=next]", "href")))
        assert [ids(page) for page in pages] == [expected[:2], expected[2:4], expected[4:]]
    for sought in ("+Cy@Example.org+", made[1].upper()):
        assert ids(host.get(f"/host/matches?q={sought}")) == [made[1]]


def test_a_page_costs_the_same_number_of_queries_however_many_matches(world, host):
    def queries():
        with tapped(world.site.store, traffic := Traffic()):
            for page in ("", "/matches", "/stuck", "/mail?address=ada@example.org"):
                assert host.get(f"/host{page}").status == 200
        return len(traffic.statements)

    world.start()
    with_one = queries()
    for _ in range(5):
        world.start()
    assert queries() == with_one


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("matches?q=%00'", 200),
        ("matches?q=" + "@" * 5000, 200),
        ("matches?page=x", 200),
        ("matches?page=9", 200),
        ("matches?page=0", 404),
        ("matches?page=" + "9" * 30, 404),
        ("matches?status=odd", 404),
        ("mail?address=%00", 200),
        ("mail?address=ada", 422),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_odd_request_breaks_nothing(host, path, status):
    assert host.get(f"/host/{path}").status == status


@sqlite_only
def test_what_others_wrote_stays_text(world, host):
    world.relay_fault = lambda to: to.startswith("bo@") and TryLater("451 <script>x</script>")
    world.command(world.start(), "Bo", "set", "name <script>y")
    world.wait(minutes=5)
    for path in ("matches", "stuck", "mail?address=bo@example.org", "mail?address=<script>"):
        page = host.get(f"/host/{path}")
        assert "<script>" in page.text()
        assert not page.all("main script")


@pytest.mark.parametrize("button", [".rows button", "button.primary"])
@pytest.mark.parametrize(
    ("fault", "listed"),
    [
        ("service.inbox.rulings.route_mail", "An incoming mail · ada@example.org ZeroDivision"),
        ("engine.Match.bot_move", "The clock or bot of Wisp"),
        ("service.mail.outgoing.send.compose", "Turn to ada@example.org ZeroDivision"),
    ],
)
def test_what_was_set_aside_is_retried_once(world, host, monkeypatch, fault, listed, button):
    match = world.start(names=("Ada",), bots=1)
    world.command(match, "Ada", "set", "receipts off")
    turns = len(world.inbox("Ada", "turn"))
    with monkeypatch.context() as patch:
        patch.setattr(fault, broken)
        world.move(match)
        world.wait(hours=1)
    page = host.get("/host").follow(".notice.bad a")
    assert listed in page.text()
    assert "queued for another try" in page.submit(button).text()
    assert "no longer waiting" in page.submit(".rows button").text()
    assert len(world.inbox("Ada", "turn")) == turns + 1
    assert "Nothing is stuck" in host.get("/host/stuck").text()


def test_a_paused_outbox_says_why_and_can_be_hurried(world, host):
    world.relay_fault = lambda _: RelayDown("535 Wrong password")
    world.start()
    world.wait(minutes=5)
    page = host.get("/host/stuck")
    assert "535 Wrong password" in page.text()
    world.relay_fault = lambda _: None
    page.submit("button.primary")
    assert len(world.mails) == 2


def test_the_mail_page_tells_what_became_of_each_mail_and_sends_a_failed_one(world, host):
    match = world.ghoul()
    turn = world.last("Ada")
    for fault, text in [
        (None, world.legal_move(match, "Ada")),
        (Undeliverable("550 Spam"), "help"),
    ]:
        world.skip_to(world.now + timedelta(minutes=1))
        world.relay_fault = lambda _, fault=fault: fault
        world.reply(turn, text)
    page = host.get("/host").follow(".notice a")
    assert "Ada takes mail" in page.text()
    assert "550 Spam" in page.text()
    assert outcomes(page) == [
        ("Notice", "Failed"),
        ("Their reply", "Carried out"),
        ("Receipt", "Taken by the relay"),
        ("Their reply", "Played"),
        ("Turn", "Taken by the relay"),
    ]
    world.relay_fault = lambda _: None
    assert page.submit(".rows button").path == "/host/mail"
    assert outcomes(look_up(host, " Ada@Example.org"))[0] == ("Notice", "Taken by the relay")


def test_the_mail_page_tells_that_a_move_came_too_late(world, host):
    match = world.ghoul()
    turn, move = world.last("Ada"), world.legal_move(match, "Ada")
    world.reply(turn, move)
    world.reply(turn, move)
    assert "Their reply Refused stale" in look_up(host, "ada@example.org").text()


def test_the_mail_page_tells_why_somebody_gets_none(world, host):
    world.relay_fault = lambda to: to.startswith("bo@") and Undeliverable("550", bad_address=True)
    world.start()
    world.reply(world.last("Ada"), "status", sender="ada@work.example")
    world.reply(world.last("Ada"), "yes")
    world.reply(world.last("Ada"), "stop")
    world.deliver(world.write("Cy", "Anyone there?"))
    assert "Ada said “stop”" in look_up(host, "ada@example.org").text()
    assert "Their mail goes to ada@example.org" in look_up(host, "ada@work.example").text()
    assert "Mail to Bo bounced" in look_up(host, "bo@example.org").text()
    stranger = look_up(host, "cy@example.org")
    assert "No player has this address" in stranger.text()
    assert outcomes(stranger) == [("Their reply", "Ignored")]
    assert not outcomes(look_up(host, "y@example.org"))


def test_the_mail_page_says_what_it_leaves_out(world, host, monkeypatch):
    world.start()
    for text in ("help", "status", "rules"):
        world.skip_to(world.now + timedelta(minutes=1))
        world.reply(world.last("Ada"), text)
    assert "ghostpost mail" not in look_up(host, "ada@example.org").text()
    monkeypatch.setattr(delivery_log, "LATEST_ITEMS", 2)
    page = look_up(host, "ada@example.org")
    assert len(outcomes(page)) == 2
    assert "ghostpost mail" in page.text()
    monkeypatch.setattr(delivery_log, "SEARCHED_ROWS", 1)
    assert "before Mon 1 Mar, 12:02 (UTC) were not" in look_up(host, "ada@example.org").text()


@sqlite_only
@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_kind_and_state_of_mail_has_its_words(world, host, language):
    for _ in MailKind:
        world.start()
    with world.site.store.write() as session:
        mails = session.exec(select(OutboxRow).where(OutboxRow.address == "ada@example.org"))
        for mail, kind, delivery in zip(mails.all(), MailKind, cycle(Delivery), strict=False):
            mail.kind, mail.delivery = kind, delivery
    page = host.get(f"/host/mail?address=ada@example.org&lang={language}")
    kinds, states = zip(*outcomes(page), strict=True)
    assert (len(set(kinds)), len(set(states))) == (len(MailKind), len(Delivery))
    assert {each.isascii() for each in kinds + states} == {language == "en"}
