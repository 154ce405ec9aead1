"""`console`."""

from datetime import timedelta

import click

from ghostpost import wiring
from ghostpost.cli.common import opened_site
from service.admin.console import LINK_LASTS, end_all, new_link


@click.command()
@click.option("--sign-out", is_flag=True, help="End every session and unspent link instead.")
def console(sign_out: bool) -> None:
    """Print a single-use link to the host's pages."""
    settings = wiring.settings_or_stop()
    with opened_site() as site:
        if sign_out:
            with site.store.write() as session:
                end_all(session)
            click.echo("Every browser is signed out of the host's pages, and no link opens them.")
            return
        token = new_link(site)
    listening_at = settings.model_copy(update={"base_url": None}).public_url
    click.echo(f"{settings.public_url or listening_at}/host/in/{token}")
    minutes = LINK_LASTS // timedelta(minutes=1)
    click.echo(f"It works once, within {minutes} minutes, while the site is running.", err=True)
