"""The `ghostpost` command."""

from importlib import import_module
from typing import Any

import click

# Each command's module, and its line in `--help`. A module is imported only when its command is
# run, since importing them all takes over a second.
_COMMANDS = {
    "setup": ("setup", "Turn an ordinary mailbox into a running site."),
    "serve": ("serve", "Run the whole service in one process."),
    "web": ("processes", "Serve the pages, the API and the inbound hooks."),
    "worker": ("processes", "Rule on moves, send mail and play the bots."),
    "beat": ("processes", "Start a sweep every second."),
    "listen": ("processes", "Take mail in by SMTP, LMTP and IMAP."),
    "deliver": ("deliver", "Take one mail from a mail server's pipe."),
    "doctor": ("doctor", "Check the site, and say how to mend what is wrong."),
    "migrate": ("store", "Create the store, or bring it up to date."),
    "backup": ("store", "Write the whole store to FILE, even while the site runs."),
    "restore": ("store", "Fill an empty store from the backup in FILE."),
    "console": ("console", "Print a single-use link to the host's pages."),
    "new": ("new", "Seat a table at which you do not play."),
    "matches": ("matches", "List the matches, and whom each waits for."),
    "cancel": ("matches", "End a match with no result, and tell its players."),
    "stuck": ("stuck", "Show the work that is not getting done."),
    "retry": ("stuck", "Try again what was set aside."),
    "mail": ("players", "Show what became of the mail to and from ADDRESS."),
    "player": ("players", "Change a player's address, or export or erase their data."),
    "deck": ("decks", "Add, list and show the decks that matches can choose."),
    "selfplay": ("records", "Play matches of random legal moves, and print one record per line."),
    "verify": ("records", "Replay the records in FILE, and check them."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"ghostpost.cli.{_COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if cause := _outside_cause(error):
                raise click.ClickException(cause) from None
            raise

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])


def _outside_cause(error: Exception) -> str | None:
    """One line, if the host can mend this failure. A fault of our own keeps its traceback."""
    if isinstance(error, MemoryError):
        return "The machine has run out of memory."
    if isinstance(error, OSError) and not isinstance(error, BrokenPipeError):  # which Click handles
        return f"{error.filename or 'Input or output failed'}: {error.strerror or error}"
    if type(error).__module__.startswith("sqlalchemy"):  # so that `verify` never imports it
        from ghostpost.cli.common import store_failure

        return store_failure(error)
    return None


@click.group(cls=_Commands)
@click.version_option(package_name="ghostpost")
def main() -> None:
    """Slow board games between friends, played by mail and on the web."""
