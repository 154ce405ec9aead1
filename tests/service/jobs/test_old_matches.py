"""Which matches are deleted, what then answers for them, and what compacting leaves as it was."""

from datetime import timedelta

import pytest
from sqlmodel import select, update

from engine import verify
from service.admin.delivery_log import delivery_log
from service.admin.erase_player import erase_player
from service.admin.export_player import export_player
from service.admin.restore import restore_site
from service.commands import Command
from service.inbox import queue as inbox
from service.jobs.prune import QUIET_FOR
from service.mail.incoming.intake import read_mail
from service.matches.create import Creator
from service.store import InboxRow, LogEntry, MatchRow, OutboxRow, Seat, Store, Way
from service.store.backup import back_up
from tests.support.clubs import TheClub
from tests.support.host import contents, dump
from tests.support.pages import Visitor, link_in
from tests.support.playing import links_in
from tests.support.pruning import (
    become_known,
    count,
    grow_old,
    never_confirmed,
    prune_all,
    shelve,
    shelved,
)
from tests.support.stand_in import StandIn, subscribe
from tests.support.world import World, sqlite_only


def finished(world):
    """With a move by mail and one on the page, a take-back, talk and a note."""
    match = world.ghoul()
    world.reply(world.last("Ada", "turn"), f"say Good luck\n{world.legal_move(match, 'Ada')}")
    world.command(match, "Ada", "undo")
    world.reply(world.last("Bo"), "yes")
    for name in ("Ada", "Bo"):
        prompt = world.seat(match, name).awaited
        world.command(match, name, "move", world.legal_move(match, name), prompt=prompt, key="k")
    world.command(match, "Bo", "note", "Hold the reds")
    world.command(match, "Ada", "end")
    world.command(match, "Bo", "end")
    assert world.match(match).status == "finished"
    assert world.match(match).take_backs
    return match


def test_a_match_that_was_never_confirmed_goes_after_90_quiet_days(world):
    match = never_confirmed(world)
    world.skip_to(world.match(match).changed_at + timedelta(days=90))
    prune_all(world)
    assert count(world, MatchRow) == 1
    world.now += timedelta(seconds=1)
    prune_all(world)
    kept = {name for name, rows in contents(world.site.store).items() if rows}
    assert kept <= {"fact", "pulse"}


@pytest.mark.slow
def test_a_match_in_which_only_bots_and_stand_ins_moved_goes(world):
    match = world.ghoul("Ada", bots=1, turn_limit="1h")
    world.wait(days=1)
    assert world.moves(match)
    assert world.last("Ada").says(f"it may be deleted after {QUIET_FOR.days} days")
    grow_old(world)
    assert [count(world, table) for table in (MatchRow, Seat, LogEntry)] == [0, 0, 0]


def test_a_result_with_no_move_stays_only_between_people(world):
    people, alone = world.ghoul(), world.ghoul("Cy", bots=1)
    world.command(people, "Ada", "end")
    world.command(people, "Bo", "end")
    world.command(alone, "Cy", "end")
    assert {world.match(each).status for each in (people, alone)} == {"finished"}
    grow_old(world)
    assert world.rows(select(MatchRow.id)) == [people]


def test_matches_under_way_or_with_a_persons_move_are_untouched(world):
    played = world.ghoul(at_deadline="wait")
    world.move(played)
    shelve(world, played)
    world.ghoul("Cy", "Di")
    world.start(names=("Ed", "Flo"), creator=Creator.HOST)
    world.skip_to(world.now + timedelta(days=1000))
    tables = ("match", "seat", "entry", "outbox", "player")
    before = contents(world.site.store)
    prune_all(world)
    after = contents(world.site.store)
    assert [after[name] for name in tables] == [before[name] for name in tables]


@pytest.mark.slow
def test_a_clubs_matches_stay_though_nobody_moved(world):
    club = TheClub(world, 2)
    club.begin("ghoul rounds=1 limit=1h")
    world.wait(days=1)
    assert world.rows(select(MatchRow.status)) == ["shelved"]
    world.wait(days=8)
    grow_old(world)
    assert count(world, MatchRow) == 1
    assert club.says("Ada", "standings")


def test_a_word_from_a_player_starts_the_90_days_again(world):
    shelved(world)
    world.skip_to(world.now + timedelta(days=80))
    world.reply(world.last("Ada"), "rules")
    world.skip_to(world.now + timedelta(days=80))
    prune_all(world)
    assert count(world, MatchRow) == 1


def test_a_host_who_keeps_mail_for_longer_keeps_its_matches_too(store):
    world = World(store, keep_raw_mail=timedelta(days=365))
    never_confirmed(world)
    grow_old(world)
    assert count(world, MatchRow) == 1


@pytest.mark.parametrize("mark", ["due_at", "set_aside_at"])
def test_a_match_stays_while_a_mail_of_its_is_unsent(world, mark):
    never_confirmed(world)
    with world.site.store.write() as session:
        session.exec(update(OutboxRow).values({mark: world.now + timedelta(days=500)}))
    grow_old(world)
    assert count(world, MatchRow) == 1


def test_a_reply_that_awaits_its_ruling_saves_the_match(world):
    match = shelved(world)
    world.receive(world.draft(world.last("Ada"), "back"))
    world.wakes.clear()
    grow_old(world)
    world.sweep()
    assert world.match(match).status == "playing"


@pytest.mark.slow
def test_a_player_who_answers_a_deleted_match_is_told_so(world):
    become_known(world, "Ada")
    match = shelved(world)
    turn, move = world.last("Ada", "turn"), world.legal_move(match, "Ada")
    grow_old(world)
    for text in (move, "back", "Is this still on?"):
        (answer,) = world.reply(turn, text)
        assert (answer.to, answer.rule) == ("ada@example.org", "mail-forgotten")
        assert answer.says(f"deleted after {QUIET_FOR.days} days")
    assert not world.reply(turn, "Me too", sender="Cy")
    assert not world.reply(turn, "I am away", Auto_Submitted="auto-replied")
    visitor = Visitor(world)
    page = visitor.get(link_in(turn, "s"))
    assert page.status == 404
    assert f"deleted after {QUIET_FOR.days} days" in page.text()
    assert visitor.get(f"/m/{match}").status == 404


@pytest.mark.parametrize("way", ["reply", "button", "link"])
def test_a_player_can_stop_by_any_mail_of_a_deleted_match(world, way):
    become_known(world, "Ada")
    never_confirmed(world)
    mail = world.last("Ada", "invitation")
    grow_old(world)
    assert count(world, MatchRow) == 0
    if way == "link":
        Visitor(world).post(link_in(mail, "u"))
    elif way == "button":
        world.reply(mail, "", Subject="stop", Auto_Submitted="auto-generated")
    else:
        world.reply(mail, "stop")
    assert world.player("Ada").stopped


def test_a_mail_that_began_a_deleted_match_is_still_known_for_a_repeat(world):
    asked = world.write("Ada", "new ghoul", Cc="bo@example.org")
    world.deliver(asked)
    declined = world.draft(world.last("Ada"), "decline")
    world.deliver(declined)
    grow_old(world)
    assert count(world, MatchRow) == 0
    assert "bo@" not in dump(world.site.store)
    assert world.deliver(asked) == world.deliver(declined) == []


@pytest.mark.slow
def test_a_deleted_rematch_can_be_offered_again_and_leads_to_nobody_elses_seat(world):
    match, visitor = finished(world), Visitor(world)
    origin = inbox.Origin(Way.LINK, match, world.seat(match, "Ada").id)
    inbox.submit(world.site, origin, Command("rematch"), key="again")
    world.run()
    world.wait(days=15)
    world.command(match, "Bo", "say", "Sorry, I missed that")  # so this match keeps its answers
    world.skip_to(world.now + QUIET_FOR)
    prune_all(world)
    assert count(world, MatchRow) == 1
    world.ghoul("Cy", "Di")
    own = f"/s/{world.token(match, 'Ada')}"
    page = visitor.get(f"{own}?did=again")
    assert (page.status, page.path) == (200, own)
    assert world.command(match, "Bo", "rematch").find("rematch")
    assert count(world, MatchRow) == 3


def test_a_push_for_one_seat_ends_with_its_match(store, no_errors_logged):
    with StandIn() as stand_in:
        world = World(store, **stand_in.config)
        match = world.ghoul(at_deadline="wait")
        subscribe(Visitor(world).seat(match, "Ada"), stand_in.phone())
        shelve(world, match)
        grow_old(world)
    assert count(world, MatchRow) == 0
    assert [row.url for row in contents(store)["channel"]] == [None]


@pytest.mark.slow
def test_a_compacted_match_shows_all_that_it_did(world):
    match, visitor = finished(world), Visitor(world)
    seats = [f"/s/{world.token(match, name)}" for name in ("Ada", "Bo")]
    paths = {path for mail in world.mails for path in links_in(mail.message, "/")}
    paths |= {*seats, f"{seats[0]}/replay", f"/m/{match}", f"/api/matches/{match}"}

    def shown():
        pages = {path: visitor.get(path) for path in paths}
        assert {page.status for page in pages.values()} == {200}
        return {path: page.text() or page.html for path, page in pages.items()}

    world.skip_to(world.now + QUIET_FOR + timedelta(seconds=1))
    pages, record, size = shown(), world.record(match), len(dump(world.site.store))
    assert "Good luck" in pages[seats[1]]
    prune_all(world)
    assert world.match(match).snapshot is None
    assert len(dump(world.site.store)) < size
    assert shown() == pages
    assert world.record(match) == record
    verify(record)


@pytest.mark.slow
def test_every_reply_address_of_a_compacted_match_works(world):
    match = finished(world)
    sent = list(world.mails)
    grow_old(world)
    for number, mail in enumerate(sent):
        world.reply(mail, f"say Number {number}")
        assert world.view(match, "Ada").log[-1].event.data["text"] == f"Number {number}"
    world.reply(sent[0], "rematch")
    assert count(world, MatchRow) == 2


@pytest.mark.slow
def test_a_compacted_match_knows_a_repeat_and_is_compacted_again_after_more_talk(world):
    match = finished(world)
    talk = world.draft(world.last("Ada", "result"), "say Well played")
    world.deliver(talk)
    grow_old(world)
    entries = count(world, LogEntry)
    assert world.deliver(talk) == []
    assert count(world, LogEntry) == entries
    world.command(match, "Bo", "say", "Thanks")
    grow_old(world)
    assert not world.rows(select(InboxRow).where(InboxRow.match_id == match))


@sqlite_only
def test_the_page_of_a_confirmed_question_outlives_compacting(world):
    match, visitor = world.ghoul(), Visitor(world)
    (question,) = world.reply(world.last("Ada", "turn"), "resign")
    visitor.post(link_in(question, "c"))
    grow_old(world)
    assert world.match(match).snapshot is None
    assert visitor.get(link_in(question, "c")).status == 200


@pytest.mark.slow
def test_the_hosts_tools_work_on_what_is_left(world, tmp_path):
    match = finished(world)
    never_confirmed(world, ("Ada", "Cy"))
    grow_old(world)

    def read(raw, null_sender):
        return read_mail(world.site, raw, null_sender)

    assert delivery_log(world.site, "ada@example.org", read)[1]
    (exported,) = export_player(world.site, "ada@example.org", read)["matches"]
    assert exported["moves"]
    back_up(world.site.store, tmp_path / "site.gz", world.now)
    restored = Store(f"sqlite:///{tmp_path}/restored.sqlite3")
    restore_site(restored, tmp_path / "site.gz", world.now)
    assert World(restored).record(match) == world.record(match)
    restored.close()
    erase_player(world.site, "ada@example.org", read)
    assert "ada@" not in dump(world.site.store)
    verify(world.record(match))
