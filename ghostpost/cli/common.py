"""What the host's commands have in common."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime

import click
from sqlalchemy.exc import DBAPIError

from ghostpost import wiring
from service.admin.errors import AdminError
from service.runtime.site import Site
from service.store import OUTAGES
from service.text.width import columns


@contextmanager
def opened_site() -> Iterator[Site]:
    site = wiring.open_site(wiring.settings_or_stop())
    with closing(site.store), in_one_line(AdminError):
        yield site


@contextmanager
def in_one_line(expected: type[Exception]) -> Iterator[None]:
    try:
        yield
    except expected as error:
        raise click.ClickException(str(error)) from None


def store_failure(error: Exception) -> str | None:
    """One line, if the store is down, full, read-only or damaged, or our user lacks a right."""
    is_the_stores = isinstance(error, (*OUTAGES, DBAPIError))
    return f"The store failed: {wiring.cause_of(error)}" if is_the_stores else None


def when(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M}" if moment else ""


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def print_table(heads: Sequence[str], rows: Iterable[Sequence[str | None]]) -> None:
    lines = [heads, *([_printable(cell or "-") for cell in row] for row in rows)]
    widths = [max(map(columns, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (cell + " " * (to - columns(cell)) for cell, to in zip(line, widths, strict=True))
        click.echo("  ".join(cells).rstrip())


def _printable(text: str) -> str:
    """A stranger's text must not be able to steer the host's terminal."""
    return "".join(filter(str.isprintable, text))
