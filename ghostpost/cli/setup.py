"""`ghostpost setup`."""

from dataclasses import replace
from typing import Any, TextIO

import click

from ghostpost.settings import BadSetting
from ghostpost.setup.dialogue import Dialogue, Flags
from ghostpost.setup.steps import set_up


@click.command()
@click.option("--address", help="The mailbox's address.")
@click.option("--password", help="Other users of this machine can see it; prefer --password-file.")
@click.option(
    "--password-file",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="Take the password from this file's first line, or with - from standard input.",
)
@click.option("--oauth-command", help="In place of a password: a command that prints a token.")
@click.option("--imap", metavar="SERVER", help="HOST, HOST:PORT or imap+starttls://HOST:PORT.")
@click.option("--smtp", metavar="SERVER", help="HOST, HOST:PORT or smtp+starttls://HOST:PORT.")
@click.option("--login", help="The login name, if it is not the address.")
@click.option("--done-folder", metavar="NAME", help="Where stored replies are moved, or none.")
@click.option("--starters", help="Addresses and domains that may start matches, or anyone.")
@click.option("--mails-per-day", metavar="NUMBER", help="The daily cap, or none.")
@click.option("--base-url", metavar="URL", help="Where players reach the web pages, or none.")
@click.option(
    "--round-trip/--no-round-trip",
    default=True,
    help="Send two mails to the mailbox, to learn what gets through.",
)
@click.option(
    "--wait",
    type=click.FloatRange(0, 3600),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="How long those may take.",
)
@click.option("--service/--no-service", default=None, help="Install and start a user service.")
@click.option("--overwrite/--no-overwrite", default=None, help="Change what an earlier run wrote.")
@click.option(
    "--yes",
    "-y",
    is_flag=True,
    help="Ask nothing, and take the suggested answers. Implies neither --service nor --overwrite.",
)
def setup(password_file: TextIO | None, **given: Any) -> None:
    """Turn an ordinary mailbox into a running site.

    Asks for whatever no flag gives. It is safe to run again, as after a change of password.
    """
    flags = Flags(**given)
    if password_file:
        flags = replace(flags, password=password_file.readline(10_000).rstrip("\r\n"))
    try:
        set_up(Dialogue(flags))
    except BadSetting as bad:
        raise click.ClickException(f"{bad} Mend it, and run this again.") from None
    except OSError as error:
        raise click.ClickException(f"Setup cannot go on: {error}") from None
