"""`ghostpost deliver`.

A mail server bounces a mail on any failure but exit code 75, so even a failed import is caught.
"""

import sys
from contextlib import closing
from functools import partial

import click

from service.mail.envelope import NOT_STORED, Envelope, error_name
from service.mail.incoming import pipe


class _DeferringCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as mistake:
            click.echo(f"4.3.5 {mistake.format_message()}", err=True)
            ctx.exit(pipe.DEFER)


@click.command(cls=_DeferringCommand)
@click.option("--sender", help="The envelope's sender. Empty for a bounce.")
@click.option("--recipient", multiple=True, help="The envelope's recipient, plus part and all.")
def deliver(sender: str | None, recipient: tuple[str, ...]) -> None:
    """Take one mail from a mail server's pipe.

    Reads standard input. Exits with 0 once the mail is stored, with 65 if it never can be, and
    with 75 if the mail server should try again.
    """
    try:
        code, message = _deliver(Envelope(sender, recipient))
    except click.ClickException as error:
        code, message = pipe.DEFER, f"4.3.5 {error.message}"
    except Exception as error:
        code, message = pipe.DEFER, f"4.3.0 {NOT_STORED} ({error_name(error)})"
    if message:
        click.echo(message, err=True)
    sys.exit(code)


def _deliver(envelope: Envelope) -> tuple[int, str]:
    from ghostpost import wiring
    from service.mail.incoming.intake import receive

    site = wiring.open_site(wiring.settings_or_stop())
    with closing(site.store):
        return pipe.deliver(sys.stdin.buffer, envelope, partial(receive, site))
