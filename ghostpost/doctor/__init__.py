"""The checks of `ghostpost doctor`, in the order in which a host should mend them."""

from collections.abc import Iterator
from contextlib import closing

import click

from ghostpost import wiring
from ghostpost.doctor import combinations, domain, mail, processes
from ghostpost.doctor.finding import Finding, Verdict, fail, skip
from ghostpost.doctor.store import check_store
from ghostpost.settings import BadSetting, Settings, load_settings
from service.runtime.site import Site


def examine(round_trip_seconds: float | None = None) -> Iterator[Finding]:
    try:
        settings = load_settings()
    except BadSetting as bad:
        yield fail("settings", str(bad), "Mend it in the environment, .env or settings.env.")
        return
    yield from combinations.check_settings(settings)
    try:
        site = wiring.open_site(settings)
    except click.ClickException as error:
        advice = "Check that the database runs, and that the site itself has these same settings."
        yield fail("store", error.message, advice)
        yield from _without_store(settings)
        return
    with closing(site.store):
        yield (finding := check_store(settings, site.store))
        if finding.verdict == Verdict.FAIL:
            yield from _without_store(settings)
            return
        yield from processes.check_work(site)
        yield from _outside(settings, site)
        if round_trip_seconds is not None:
            yield mail.check_round_trip(settings, site, round_trip_seconds)


def _without_store(settings: Settings) -> Iterator[Finding]:
    yield skip("workers", "They cannot be checked without the store.")
    yield from _outside(settings, None)


def _outside(settings: Settings, site: Site | None) -> Iterator[Finding]:
    yield processes.check_broker(settings)
    yield from mail.check_listeners(settings, site)
    yield mail.check_relay(settings)
    yield mail.check_mailbox(settings)
    yield from domain.check_domain(settings.config.domain)
