"""`stuck` and `retry`."""

import sys
from collections.abc import Sequence

import click

from ghostpost.cli.common import counted, opened_site, print_table, when
from ghostpost.doctor.processes import troubles
from service.admin.stuck import StuckItem, find_stuck, retry_all, retry_one


@click.command()
def stuck() -> None:
    """Show the work that is not getting done.

    Exits with 1 if there is any.
    """
    with opened_site() as site:
        found = find_stuck(site)
    findings = list(troubles(found))
    for finding in findings:
        click.echo(f"{finding.text}\n  {finding.advice}")
    if found.set_aside:
        click.echo("Set aside after several tries:")
        _print_items(found.set_aside)
        click.echo("The log has the traceback. Once that is mended: ghostpost retry --all")
    if found.refused:
        click.echo("The relay keeps refusing:")
        _print_items(found.refused)
        click.echo("These are tried again by themselves. To try now: ghostpost retry --all")
    if found.refused_posts:
        click.echo("A push or chat service keeps refusing:")
        _print_items(found.refused_posts)
        click.echo("These hold up no mail, and are tried again by themselves for six hours.")
    if findings or found.set_aside or found.refused or found.refused_posts:
        sys.exit(1)
    click.echo("Nothing is stuck.")


def _print_items(items: Sequence[StuckItem]) -> None:
    print_table(
        ("ITEM", "WHAT", "MATCH", "SINCE (UTC)", "ERROR"),
        ((it.item, _what(it), it.match_id, when(it.at), it.error) for it in items),
    )


def _what(item: StuckItem) -> str:
    if item.queue == "seat":
        return f"the clock or bot of {item.who}"
    if item.queue == "outbox":
        by = f" by {item.channel}" if item.channel else ""
        return f"{item.kind} to {item.who}{by}"
    what = f"the command {item.kind}" if item.kind else "a mail"
    return f"{what} from {item.who}" if item.who else what


@click.command()
@click.argument("item", required=False)
@click.option("--all", "everything", is_flag=True, help="Retry every item, and a paused outbox.")
def retry(item: str | None, everything: bool) -> None:
    """Try again what was set aside.

    ITEM is a name from `ghostpost stuck` or `ghostpost mail`, such as inbox:12.
    """
    if everything == bool(item):
        raise click.UsageError("Give either an ITEM or --all.")
    with opened_site() as site:
        if item:
            retry_one(site, item)
        count = 1 if item else retry_all(site)
    click.echo(
        f"{counted(count, 'item')} will be tried again." if count else "Nothing was set aside."
    )
