"""Keep a site made by this release, for later ones to open: python -m tests.releases.keep"""

import gzip
import mailbox
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from service.matches.create import Creator
from service.store import Store
from service.store.backup import back_up
from service.store.schema import migrate
from tests.support.world import World


def leave_matches_under_way(world):
    ghoul = world.start("ghoul", ("Ada", "Bo"), options={"scoring": "ends"})
    world.reply(world.last("Bo"), "set language ja\nset zone Tokyo\nsay こんばんは")
    for _ in range(5):
        world.move(ghoul)

    candy = world.start("candy", ("Cy", "Di", "Ed"), bots=1)
    for _ in range(12):
        world.move(candy)
    while world.position(candy).view(None)["phase"] != "ghost":
        world.move(candy)
    sealed = world.legal_move(candy, "Cy")
    world.reply(world.last("Cy", "turn"), f"{sealed} haunt 2 best")

    world.start("ghoul", ("Flo", "Gus"), creator=Creator.STARTER)

    finished = world.start("ghoul", ("Hal", "Ivy"))
    world.move(finished)
    world.command(finished, "Hal", "resign")


def main():
    folder = Path(__file__).parent / version("ghostpost")
    folder.mkdir()  # a release's files are never made twice
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "store")
        store = Store(f"sqlite:///{path}")
        migrate(store)
        world = World(store)
        leave_matches_under_way(world)
        back_up(store, folder / "backup.gz", world.now)
        store.close()
        (folder / "store.sqlite3.gz").write_bytes(gzip.compress(path.read_bytes()))
        box = mailbox.mbox(Path(scratch, "mails"))
        for mail in world.mails:
            box.add(mail.raw)
        box.close()
        (folder / "mails.mbox.gz").write_bytes(gzip.compress(Path(scratch, "mails").read_bytes()))


if __name__ == "__main__":
    main()
