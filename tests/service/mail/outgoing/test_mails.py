"""What each kind of mail says."""

import json
import re
from hashlib import sha256
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from engine.record import verify
from service.commands import read_command
from service.mail.parse.lines import words
from service.store import MailKind, Store
from service.store.schema import migrate
from tests.support.every_mail import ADA, BO, awaited, every_mail, gather, move
from tests.support.world import World

SITE = "https://games.example.org"
COMMITMENT = sha256(b"fixed").hexdigest()
GMAIL_CLIPS_AT = 102_000


@pytest.fixture(scope="module")
def mails(tmp_path_factory):
    store = Store(f"sqlite:///{tmp_path_factory.mktemp('mails')}/store.sqlite3")
    migrate(store)
    yield every_mail(World(store, base_url=SITE), "ghoul")[1]
    store.close()


def links(mail):
    return [link.attributes["href"] for link in LexborHTMLParser(mail.html).css("a")]


def offered(mail):
    """The commands that its `mailto:` links would send."""
    mailtos = (urlsplit(link) for link in links(mail) if link.startswith("mailto:"))
    return {parse_qs(link.query, keep_blank_values=True)["body"][0] for link in mailtos}


def links_to(mail, route):
    found = [link for link in links(mail) if link.startswith(SITE + route)]
    return bool(found) and found[0] in mail.text


@pytest.mark.parametrize(
    ("label", "kind", "news", "sentences"),
    [
        (
            "confirm-start",
            "invitation",
            "Confirm your new match",
            ["Nobody else is mailed", "ignore this"],
        ),
        (
            "invitation",
            "invitation",
            "Ada invites you",
            ["Lay haunted tiles", "up to 3 days", COMMITMENT],
        ),
        (
            "invitation-reminder",
            "reminder",
            "Reminder",
            ["reply with “join”", "lapses on Mon 8 Mar"],
        ),
        ("lobby", "notice", "You are in", ["Bo – invited", "open seat", "reply with “start”"]),
        ("begun", "notice", "The match has begun", [COMMITMENT, "The deal was set by the host"]),
        (
            "turn",
            "turn",
            "Your turn: ",
            ["3 days left", "21:00 (Tokyo time)", "Your note: “Boo!”", "your hand"],
        ),
        ("receipt", "receipt", "Move accepted: ", ["The match is waiting for Bo."]),
        (
            "reminder",
            "reminder",
            "Reminder: your turn, 1 day 12 hours left",
            ["your hand", "a stand-in makes that one move"],
        ),
        (
            "illegal",
            "refusal",
            "Your move was not played",
            ["We read: “play RS A1”", "You do not hold RS", "try again", "your hand"],
        ),
        ("stale", "refusal", "Too late", ["nothing was played", "your hand"]),
        ("bad-date", "refusal", "That did not work", ["either number could be the month"]),
        ("tried", "notice", "That move would be legal", ["nothing was played"]),
        ("rules", "notice", "The rules", ["unofficial implementation"]),
        ("status", "notice", "How things stand", ["your hand"]),
        (
            "resign",
            "notice",
            "One thing to confirm",
            ["Do you want to resign?", "reply with “yes”"],
        ),
        ("alias", "notice", "One thing to confirm", ["other@example.org"]),
        ("no-match-help", "notice", "What you can say", ["“new ghoul”", "“new candy”", "To or Cc"]),
        ("digest", "digest", "1 match waits for you", ["GHOUL! with Ada and Bo"]),
        (
            "result",
            "result",
            "Match over: Bo won",
            ["agreed to stop", "A stand-in moved for Bo.", "seed. fixed", COMMITMENT],
        ),
    ],
)
def test_a_mail_leads_with_its_news(mails, label, kind, news, sentences):
    mail = mails[label]
    assert mail.kind == kind
    assert " ".join(mail["Subject"].split()).startswith(news)
    assert " ".join(mail.text.split()).startswith(f"👻 {news}")
    assert [sentence for sentence in sentences if not mail.says(sentence)] == []


def test_the_stories_cover_every_kind_that_this_game_has(mails):
    assert {mail.kind for mail in mails.values()} == set(MailKind) - {MailKind.REVEAL}


@pytest.mark.parametrize(
    ("label", "route", "commands"),
    [
        ("invitation", "/s/", {"join", "decline"}),
        ("lobby", "/s/", {"start", "invite "}),
        ("turn", "/s/", set()),
        ("turn", "/rules/ghoul", set()),
        ("turn", "/u/", set()),
        ("resign", "/c/", {"yes"}),
        ("sign-in", "/in/", set()),
        ("digest", "/s/", {"", "status"}),
        ("result", "/m/", {"rematch"}),
        ("result", "/api/matches/", set()),
    ],
)
def test_a_mail_links_to_what_comes_next(mails, label, route, commands):
    assert links_to(mails[label], route)
    assert commands <= offered(mails[label])


def test_only_those_who_have_joined_are_given_the_shareable_link(mails):
    assert f"{SITE}/j/" in mails["lobby"].text
    assert f"{SITE}/j/" in mails["lobby"].html
    assert "/j/" not in mails["invitation"].text + mails["invitation"].html


def test_both_parts_say_the_same(mails):
    for label in ("invitation", "help", "resign", "said", "digest", "no-match-help"):
        mail = mails[label]
        shown = set(words(LexborHTMLParser(mail.html).body.text(separator=" ")).split())
        written = set(words(re.sub(r"(?:https|mailto):\S+", "", mail.text)).split())
        assert written - {"star"} <= shown, label  # HTML has a frame for the star


def test_an_answer_to_talk_or_a_setting_is_short(mails):
    for label in ("said", "set", "bad-date"):
        assert len(mails[label].text) < 800, label


def test_help_lists_only_the_commands_that_fit(mails):
    assert mails["help"].says("“resign”")
    assert not mails["help"].says("“join”")
    assert mails["lobby-help"].says("“join”")
    assert not mails["lobby-help"].says("“resign”")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_example_in_the_help_is_a_command(sqlite_world, language):
    match_id = gather(sqlite_world, "ghoul", ["Ada", "Bo"], language)
    resting = next(seat for seat in sqlite_world.seats(match_id) if not seat.awaited)
    [answer] = sqlite_world.reply(sqlite_world.last(resting.player.address), "help")
    examples = re.findall(r"^-\s[“「](.+?)[”」]", answer.text, re.MULTILINE)
    assert len(examples) > 15
    for example in examples:
        assert read_command(example, None), example


def test_the_digest_s_link_answers_the_turn(sqlite_world):
    world = sqlite_world
    match_id = gather(world, "ghoul", ["Ada", "Bo"])
    name, turn = awaited(world, match_id)
    world.reply(turn, "set digest on")
    world.wait(days=1)
    link = next(each for each in links(world.last(turn.to, "digest")) if each.endswith("body="))
    played = world.legal_move(match_id, name)
    world.deliver(world.write(turn.to, played, To=unquote(urlsplit(link).path)))
    assert world.last(turn.to).kind == "receipt"


def test_a_reminder_after_the_deadline_says_when_the_move_was_due(sqlite_world):
    match_id = gather(sqlite_world, "ghoul", ["Ada", "Bo"], at_deadline="wait")
    sqlite_world.wait(days=6)
    reminder = sqlite_world.last(awaited(sqlite_world, match_id)[1].to, "reminder")
    assert reminder.says("Your move was due on Thu 4 Mar, 12:00 (UTC).")


@pytest.mark.slow
def test_a_seal_s_receipt_and_the_reveal(sqlite_world):
    world = sqlite_world
    match_id = gather(world, "candy", ["Ada", "Bo", "Cy"])
    for _ in range(3):
        move(world, match_id)
    [receipt] = world.reply(world.last(ADA, "turn"), "ghost 1")
    assert receipt.says("You sealed the 1, with no plan.")
    assert receipt.says("You may change your seal")
    assert receipt.says("The match is waiting for Bo and Cy.")
    world.reply(world.last(BO, "turn"), "ghost 9")
    world.reply(world.last("Cy", "turn"), "ghost 5")
    assert world.last(ADA).kind == "reveal"
    assert world.last(ADA).says("Bo’s 9")


def test_unread_talk_rides_in_the_next_mail_and_only_that(sqlite_world):
    match_id = gather(sqlite_world, "ghoul", ["Ada", "Bo"])
    name, _ = awaited(sqlite_world, match_id)
    move(sqlite_world, match_id, also="say: <i>Boo</i> & all")
    _, turn = awaited(sqlite_world, match_id)
    assert turn.says(f"{name} said: “<i>Boo</i> & all”")
    assert "&lt;i&gt;Boo&lt;/i&gt; &amp; all" in turn.html
    assert not sqlite_world.reply(turn, "status")[0].says("Boo")


@pytest.mark.slow
@pytest.mark.parametrize(("game", "language"), [("ghoul", "ja"), ("candy", "en")])
def test_with_no_public_web_there_is_no_link_and_the_record_is_attached(
    sqlite_store, no_errors_logged, game, language
):
    world = World(sqlite_store, base_url=None)
    match_id, mails = every_mail(world, game, language, moves=4)
    for mail in world.mails:
        assert all(link.startswith("mailto:") for link in links(mail))
        assert not re.search("https?:|None", mail.text + mail.html + mail["List-Unsubscribe"])
    [attached] = mails["result"].message.iter_attachments()
    assert attached.get_filename() == f"{game}-{match_id}.json"
    assert json.loads(attached.get_content()) == world.record(match_id)
    verify(json.loads(attached.get_content()))


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), [("ghoul", 4), ("candy", 6)])
def test_the_longest_mail_is_not_clipped(sqlite_world, game, players):
    """In Japanese, with the longest names and much talk. The margin is for base64."""
    world = sqlite_world
    names = ["幽" * 39 + str(number) for number in range(players)]
    match_id = gather(world, game, names, "ja")
    for verb in ["say", "note"] * 4:
        world.command(match_id, names[1], verb, "あ" * 1000)
    while world.awaited(match_id):
        position, name = world.position(match_id), world.awaited(match_id)[0]
        seat = world.seat(match_id, name)
        world.command(match_id, name, "move", position.bot_move(seat.number), prompt=seat.awaited)
    assert max(len(mail.html.encode()) for mail in world.mails) < GMAIL_CLIPS_AT * 0.72
