"""A site in this one thread, on a real database, with no Celery and no sockets to blur a figure."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from time import perf_counter

from sqlmodel import update

from bench.speed.figures import Failed
from bench.speed.replies import SentMail
from bench.speed.scripts import Script, Turn
from bench.speed.sites import new_addresses, postgres, scratch
from service.store import InboxRow, Store
from service.store.schema import migrate
from tests.support.world import World

NewWorld = Callable[[], AbstractContextManager[World]]


@contextmanager
def sqlite_world() -> Iterator[World]:
    with scratch() as folder, _world_at(f"sqlite:///{folder / 'store'}") as world:
        yield world


@contextmanager
def _sqlite() -> Iterator[NewWorld]:
    yield sqlite_world


@contextmanager
def _postgresql() -> Iterator[NewWorld]:
    with postgres() as server:
        yield lambda: _world_at(server.new_database())


DATABASES = {"SQLite": _sqlite, "PostgreSQL": _postgresql}


@contextmanager
def _world_at(url: str) -> Iterator[World]:
    with closing(Store(url)) as store:
        migrate(store)
        yield World(store)


def forget_raw_mail(world: World) -> None:
    """As the site does by itself once a mail is old."""
    with world.site.store.write() as session:
        session.exec(update(InboxRow).values(raw=None))


class LocalMatch:
    """A scripted match by mail. It takes the world's mail, so open and play one at a time."""

    def __init__(self, world: World, script: Script, addresses: list[str] | None = None) -> None:
        self._world = world
        self._addresses = addresses or new_addresses(script.players)
        self._asked: dict[str, SentMail] = {}
        world.start(script.game, self._addresses, seed=script.seed)
        self._read_mail()

    def play(self, turn: Turn, clock: Callable[[], float] = perf_counter) -> float:
        """The milliseconds from taking the reply in to having sent all the mail that it causes."""
        reply = self._asked[self._addresses[turn.seat]].reply(turn.move)
        start = clock()
        self._world.deliver(reply)
        spent = clock() - start
        self._read_mail()
        return spent * 1000

    def _read_mail(self) -> None:
        mails = [SentMail.read(mail.to, mail.raw) for mail in self._world.mails]
        self._world.mails.clear()
        if not mails or any(mail.kind == "refusal" for mail in mails):
            raise Failed("A scripted move was refused, or caused no mail.")
        self._asked |= {mail.to: mail for mail in mails if mail.kind == "turn"}
