"""`ghostpost serve`: everything in one process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import click
from waitress.server import create_server

from ghostpost import tuning, wiring
from ghostpost.settings import Settings
from service.jobs.registry import jobs_of
from service.jobs.sweep import resume
from service.runtime.site import Job, Site
from service.web.app import create_app
from service.web.mail_hooks import MAX_HOOK_BYTES
from worker.app import add_tasks
from worker.embedded import embedded_app, running
from worker.memory import LocalBell
from worker.wake import CeleryWake


@click.command()
def serve() -> None:
    """Run the whole service in one process."""
    settings = wiring.settings_or_stop()
    wiring.start_logging()
    stopping = wiring.stop_signal()
    store = wiring.open_store(settings, upgrade=True)
    celery = embedded_app()
    site = Site(store, CeleryWake(celery, LocalBell()), settings.config)
    add_tasks(celery, jobs_of(site, wiring.transport_for(settings, site)))
    # The ports come first: a second start by mistake must stop before it takes over any work.
    with _serving_web(settings, site) as open_doors, wiring.taking_mail(settings, site):
        resume(site)
        with running(celery):
            site.wake(Job.SWEEP)
            tuning.freeze_gc()
            open_doors.start()
            _say_where_to_go(settings)
            wiring.wait_for(stopping)
    store.close()


@contextmanager
def _serving_web(settings: Settings, site: Site) -> Iterator[threading.Thread]:
    with wiring.binding("HTTP", settings.http):
        server = create_server(
            create_app(site, wiring.web_config(settings)),
            listen=str(settings.http),
            threads=wiring.WEB_THREADS,
            max_request_body_size=MAX_HOOK_BYTES,
            # The app decides what to make of a proxy's headers, and the mailroom must see them.
            clear_untrusted_proxy_headers=False,
            ident="",
        )
    try:
        yield threading.Thread(target=server.run, name="web", daemon=True)
    finally:
        server.task_dispatcher.shutdown(timeout=1)


def _say_where_to_go(settings: Settings) -> None:
    url = settings.public_url or f"http://{settings.http}"
    click.echo(f"Ghostpost is ready at {url}")
    if settings.has_mailroom:
        click.echo(f"No relay is set, so all mail goes to {url}/mailroom")
    elif not settings.relay_url:
        click.echo("No mail can reach a player until you set GHOSTPOST_RELAY_URL.")
    else:
        click.echo(f"Players write to {settings.address}")
