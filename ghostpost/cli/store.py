"""`migrate`, `backup` and `restore`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from ghostpost import wiring
from ghostpost.cli.common import counted, in_one_line, when
from ghostpost.settings import Settings
from service.admin.restore import restore_site
from service.runtime.site import real_time
from service.store import Store
from service.store.backup import BackupError, back_up
from service.store.schema import HEAD


@click.command()
def migrate() -> None:
    """Create the store, or bring it up to date."""
    wiring.open_store(wiring.settings_or_stop(), upgrade=True).close()
    click.echo(f"The store is up to date (version {HEAD}).")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the whole store to FILE, even while the site runs.

    FILE holds every secret of the site, so only you can read it.
    """
    settings = wiring.settings_or_stop()
    if not settings.database_url:
        database = Path(str(settings.store_url.database))
        if not database.exists():
            raise click.ClickException(f"There is no store in {settings.data} (GHOSTPOST_DATA).")
        if str(file.resolve()).removesuffix("-wal").removesuffix("-shm") == str(database.resolve()):
            raise click.ClickException("That file is the store itself. Choose another.")
    if file.exists() and not file.is_file():
        raise click.ClickException(f"{file} is not an ordinary file. Choose another.")
    with _any_version(settings, f"Cannot write {file}") as store:
        rows = back_up(store, file, real_time())
    click.echo(f"Wrote {counted(rows, 'row')} to {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty store from the backup in FILE.

    The backup may come from either database, and from any earlier release.
    """
    settings = wiring.settings_or_stop()
    with _any_version(settings, "Cannot restore") as store:
        if store.embedded:
            wiring.make_data_folder(settings)
        made = restore_site(store, file, real_time())
    click.echo(f"Restored the site as it was at {when(made)} UTC.")
    click.echo("When you start Ghostpost, it sends open turns again and restarts the clocks.")
    click.echo(
        "Warning: all that happened since then is forgotten. Whoever has said `stop` since will be "
        "mailed again, until they say it once more. Links that were replaced since work again, "
        "and whoever you erased since is back: repeat `ghostpost player erase` before you start."
    )


@contextmanager
def _any_version(settings: Settings, failing: str) -> Iterator[Store]:
    try:
        with in_one_line(BackupError), closing(Store(settings.store_url)) as store:
            yield store
    except OSError as error:
        raise click.ClickException(f"{failing}: {error.strerror or error}.") from None
