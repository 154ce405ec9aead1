"""What each release stored and sent still works. Never change a release's folder; see keep.py."""

import gzip
import mailbox
from contextlib import closing
from datetime import timedelta
from email.utils import parseaddr
from pathlib import Path

import pytest
from sqlmodel import update

from engine import verify
from service.admin.restore import restore_site
from service.store import Delivery, OutboxRow, Store
from service.store.schema import migrate
from service.web.app import WebConfig, create_app
from tests.support.playing import links_in
from tests.support.pruning import grow_old
from tests.support.world import MONDAY_NOON, Mail, World

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/store.sqlite3.gz"))


def unpacked(path, folder):
    (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return folder / path.stem


def sent_by(release, world, folder):
    with closing(mailbox.mbox(unpacked(release / "mails.mbox.gz", folder))) as box:
        raws = [(parseaddr(box[key]["To"])[1], box.get_bytes(key)) for key in box.iterkeys()]
    return [Mail(to, raw, MONDAY_NOON, world) for to, raw in raws]


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture(params=["sqlite", "postgresql"])
def old_store(request, release, tmp_path):
    """The release's own file on SQLite, and its backup on PostgreSQL."""
    if request.param == "sqlite":
        store = Store(f"sqlite:///{unpacked(release / 'store.sqlite3.gz', tmp_path)}")
        migrate(store)
    else:
        store = Store(request.getfixturevalue("postgres").new_database())
        restore_site(store, release / "backup.gz", MONDAY_NOON)
    with closing(store):
        yield store


def test_there_is_a_release_to_open():
    assert RELEASES


@pytest.mark.slow
def test_its_links_open_and_its_matches_finish_from_its_mails(
    release, old_store, tmp_path, no_errors_logged
):
    world = World(old_store)
    world.now += timedelta(hours=1)
    world.mails = sent_by(release, world, tmp_path)
    matches = {mail["X-Ghostpost-Match"] for mail in world.mails}

    browser = create_app(world.site, WebConfig()).test_client()
    paths = {path for mail in world.mails for path in links_in(mail.message, "/")}
    assert {path.split("/")[1] for path in paths} >= {"s", "u", "api"}
    assert {browser.get(path).status_code for path in paths} == {200}

    world.reply(world.last("Gus", "invitation"), "join")
    for match in matches:
        world.play_out(match)
        verify(world.record(match))
    assert not [mail for mail in world.mails if mail.kind == "refusal"]
    assert sorted(world.match(match).ending for match in matches) == [*["played"] * 3, "resigned"]


@pytest.mark.slow
def test_mail_that_it_left_queued_goes_out_as_it_would_have(
    release, old_store, tmp_path, no_errors_logged
):
    world = World(old_store)
    world.mails.clear()
    with old_store.write() as session:
        queued = {"delivery": Delivery.WAITING, "due_at": world.now, "tries": 0}
        session.exec(update(OutboxRow).values(queued))
    world.sweep()

    def envelopes(mails):
        return {(mail.to, mail.kind, mail["Message-ID"], mail["Reply-To"]) for mail in mails}

    assert envelopes(world.mails) >= envelopes(sent_by(release, world, tmp_path))


@pytest.mark.slow
def test_its_links_and_records_outlive_pruning(release, old_store, tmp_path, no_errors_logged):
    world = World(old_store)
    mails = sent_by(release, world, tmp_path)
    matches = {mail["X-Ghostpost-Match"] for mail in mails}
    records = {match: world.record(match) for match in matches if world.match(match).ending}
    grow_old(world)
    assert {world.match(match).snapshot for match in records} == {None}
    assert {match: world.record(match) for match in records} == records
    browser = create_app(world.site, WebConfig()).test_client()
    paths = {path for mail in mails for path in links_in(mail.message, "/")}
    assert {browser.get(path).status_code for path in paths} == {200}
