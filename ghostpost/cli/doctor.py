"""`ghostpost doctor`."""

import sys

import click

from ghostpost.doctor import examine
from ghostpost.doctor.finding import Verdict

_COLOURS = {Verdict.OK: "green", Verdict.WARN: "yellow", Verdict.FAIL: "red"}


@click.command()
@click.option("--round-trip", is_flag=True, help="Also send one real mail to the site itself.")
@click.option(
    "--wait",
    type=click.FloatRange(0),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="How long that mail may take.",
)
def doctor(round_trip: bool, wait: float) -> None:
    """Check the site, and say how to mend what is wrong.

    Exits with 1 if a check fails.
    """
    has_failed = False
    for finding in examine(wait if round_trip else None):
        verdict = click.style(f"{finding.verdict:<4}", fg=_COLOURS.get(finding.verdict))
        click.echo(f"{verdict}  {finding.topic:<10}  {finding.text}")
        if finding.advice:
            click.echo(f"{'':<18}{finding.advice}")
        has_failed |= finding.verdict == Verdict.FAIL
    sys.exit(int(has_failed))
