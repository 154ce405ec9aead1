import subprocess
import sys

import click

from ghostpost.cli import main

HELP_THEN_MODULES = """
import sys
from ghostpost.cli import main
main(["--help"], standalone_mode=False)
print(*sys.modules)
"""


def test_help_lists_every_command_without_loading_any():
    said = subprocess.check_output([sys.executable, "-c", HELP_THEN_MODULES], text=True)
    *lines, modules = said.splitlines()
    assert not {"engine", "service", "worker"} & set(modules.split())
    context, listed = click.Context(main), " ".join(" ".join(lines).split())
    for name in main.list_commands(context):
        assert f"{name} {main.get_command(context, name).get_short_help_str(40)[:25]}" in listed
