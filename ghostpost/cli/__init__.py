"""The `ghostpost` command."""

from importlib import import_module

import click

# Each command's module is imported only when it is asked for, so that `verify` needs no Celery.
_MODULES = {
    "serve": "serve",
    "web": "processes",
    "worker": "processes",
    "beat": "processes",
    "listen": "processes",
    "deliver": "deliver",
    "doctor": "doctor",
    "migrate": "store",
    "backup": "store",
    "restore": "store",
    "matches": "matches",
    "cancel": "matches",
    "stuck": "stuck",
    "retry": "stuck",
    "mail": "players",
    "player": "players",
    "deck": "decks",
    "selfplay": "records",
    "verify": "records",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"ghostpost.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=_Commands)
@click.version_option(package_name="ghostpost")
def main() -> None:
    """Slow board games between friends, played by mail and on the web."""
