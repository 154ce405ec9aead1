"""`web`, `worker`, `beat` and `listen`: one part each, for a site on PostgreSQL and Redis."""

import logging
import sys
import threading
from contextlib import suppress
from pathlib import Path

import click

from ghostpost import tuning, wiring
from ghostpost.settings import Settings
from service.jobs.registry import jobs_of
from service.runtime import downtime
from service.runtime.site import Site
from service.store import OUTAGES
from worker.app import WORKERS, Queue, SignOfLife, add_tasks
from worker.beat import run_beat
from worker.prefork import run_workers
from worker.redis_broker import redis_app

log = logging.getLogger(__name__)

_USUAL_SIZES = ", ".join(f"{size} for {queue}" for queue, size in WORKERS.items())

_alive_file = click.option(
    "--alive-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Touch this file every few seconds while in touch with Redis, for a health check.",
)


@click.command()
@click.option("--processes", type=click.IntRange(1), default=2, show_default=True)
def web(processes: int) -> None:
    """Serve the pages, the API and the inbound hooks."""
    _refuse_windows()
    from ghostpost.gunicorn import Gunicorn
    from service.web.app import create_app

    settings = _settings()
    site = wiring.open_site(settings)
    # Made before the fork, so that a process which dies is replaced even while the store is down.
    app = create_app(site, wiring.web_config(settings))
    site.store.close()

    def start_heartbeat() -> None:
        never = threading.Event()
        threading.Thread(
            target=_send_heartbeats, args=(site, downtime.WEB, never), daemon=True
        ).start()

    tuning.freeze_gc()
    Gunicorn(app, settings.http, processes, in_each_process=start_heartbeat).run()


@click.command()
@click.option(
    "--queue",
    "queues",
    type=click.Choice([*map(str, Queue)]),
    multiple=True,
    help="Serve only the queues named.",
)
@click.option(
    "--processes",
    type=click.IntRange(1),
    help=f"For each queue.  [default: {_USUAL_SIZES}]",
)
@_alive_file
def worker(queues: tuple[str, ...], processes: int | None, alive_file: Path | None) -> None:
    """Rule on moves, send mail and posts, and play the bots. Run as many as you like."""
    _refuse_windows()
    settings = _settings()
    alive, stopping = _sign_of_life(alive_file), wiring.stop_signal()
    site = wiring.open_site(settings)
    site.store.close()
    if not (settings.relay_url or settings.has_mailroom):
        log.warning("No mail can reach a player until you set GHOSTPOST_RELAY_URL.")
    app = redis_app(str(settings.redis_url))
    add_tasks(app, jobs_of(site, wiring.transport_for(settings, site)))
    sizes = {queue: processes or WORKERS[queue] for queue in map(Queue, queues or Queue)}
    tuning.freeze_gc()
    if not run_workers(app, sizes, alive, stopping):
        raise click.ClickException("The worker of one queue has died, so all have stopped.")


@click.command()
@_alive_file
def beat(alive_file: Path | None) -> None:
    """Start a sweep every second. One is enough, and two do no harm."""
    app = redis_app(str(_settings().redis_url))
    run_beat(app, _sign_of_life(alive_file), wiring.stop_signal())


@click.command()
def listen() -> None:
    """Take mail in by SMTP, LMTP and IMAP."""
    settings = _settings()
    if not (settings.smtp_in or settings.lmtp_in or settings.imap_url):
        raise click.ClickException(
            "There is nothing to listen to. "
            "Set GHOSTPOST_SMTP_IN, GHOSTPOST_LMTP_IN or GHOSTPOST_IMAP_URL."
        )
    stopping = wiring.stop_signal()
    site = wiring.open_site(settings)
    with wiring.taking_mail(settings, site):
        tuning.freeze_gc()
        _send_heartbeats(site, downtime.LISTEN, stopping)


def _settings() -> Settings:
    settings = wiring.settings_or_stop()
    if not settings.redis_url:
        raise click.ClickException(
            "GHOSTPOST_REDIS_URL is not set. Without Redis, run everything with: ghostpost serve"
        )
    wiring.start_logging()
    return settings


def _refuse_windows() -> None:
    if sys.platform == "win32":
        raise click.ClickException(
            "Windows cannot fork, as this command must. Run: ghostpost serve"
        )


def _sign_of_life(file: Path | None) -> SignOfLife:
    if file is None:
        return lambda: None
    try:
        file.touch()
        file.unlink()
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from None

    def touch() -> None:
        with suppress(OSError):  # a full disk should fail the health check, not the work
            file.touch()

    return touch


def _send_heartbeats(site: Site, part: str, stopping: threading.Event) -> None:
    """Clocks stand still while a way in is silent."""
    while True:
        with suppress(*OUTAGES):
            downtime.send_heartbeat(site, part)
        if stopping.wait(downtime.HEARTBEAT_EVERY.total_seconds() / 2):
            return
