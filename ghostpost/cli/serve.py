"""`ghostpost serve`: everything in one process."""

import click

from ghostpost import tuning, wiring
from ghostpost.settings import Settings
from ghostpost.web_server import listening, make_room_for_pages, serving
from service.jobs.registry import jobs_of
from service.jobs.sweep import resume
from service.runtime.site import Job, Site
from service.web.app import create_app
from worker.app import add_tasks
from worker.embedded import embedded_app, running
from worker.memory import LocalBell
from worker.wake import CeleryWake


@click.command()
def serve() -> None:
    """Run the whole service in one process."""
    tuning.share_one_heap()
    settings = wiring.settings_or_stop()
    wiring.start_logging()
    stopping = wiring.stop_signal()
    store = wiring.open_store(settings, upgrade=True)
    celery = embedded_app()
    site = Site(store, CeleryWake(celery, LocalBell()), settings.config)
    add_tasks(celery, jobs_of(site, wiring.transport_for(settings, site)))
    app = create_app(site, wiring.web_config(settings))
    # The ports come first: a second start by mistake must stop before it takes over any work.
    with listening(settings.http) as sockets, wiring.taking_mail(settings, site):
        resume(site)
        with running(celery), serving(app, sockets, make_room_for_pages()):
            site.wake(Job.SWEEP)
            tuning.freeze_gc()
            _say_where_to_go(settings)
            wiring.wait_for(stopping)
    store.close()


def _say_where_to_go(settings: Settings) -> None:
    url = settings.public_url or f"http://{settings.http}"
    click.echo(f"Ghostpost is ready at {url}")
    if settings.has_mailroom:
        click.echo(f"No relay is set, so all mail goes to {url}/mailroom")
    elif not settings.relay_url:
        click.echo("No mail can reach a player until you set GHOSTPOST_RELAY_URL.")
    else:
        click.echo(f"Players write to {settings.address}")
