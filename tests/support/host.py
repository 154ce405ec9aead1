"""The host at a terminal, and a look at all that a store holds."""

import os

from click.testing import CliRunner
from sqlmodel import SQLModel

from ghostpost.cli import main


def ghostpost(*arguments, input=None, code=0, **settings):
    """Run a command in this process, with these settings alone. Returns all that it printed."""
    env = {name: None for name in os.environ if name.startswith("GHOSTPOST_")}
    chosen = {"smtp_in": "none"} | settings
    env |= {f"GHOSTPOST_{name.upper()}": str(value) for name, value in chosen.items()}
    result = CliRunner().invoke(main, [*map(str, arguments)], input, env, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def contents(store):
    with store.read() as session:
        return {
            table.name: session.connection()
            .execute(table.select().order_by(*table.primary_key))
            .all()
            for table in SQLModel.metadata.sorted_tables
        }


def dump(store):
    """Every value of every row, as text in lower case."""
    rows = (f"{name} {tuple(row)}" for name, rows in contents(store).items() for row in rows)
    return "\n".join(rows).lower()
