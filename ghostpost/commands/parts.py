"""`web`, `worker`, `beat` and `listen`: one part each, for a site on PostgreSQL and Redis."""

import subprocess
import sys
import threading
from contextlib import suppress

import click
from celery.beat import Service
from celery.signals import setup_logging, worker_process_init

from ghostpost import wiring
from ghostpost.settings import Settings
from service.jobs import jobs_of
from service.play import uptime
from service.play.site import Site
from service.store import OUTAGES
from worker.app import Queue, add_tasks
from worker.redis_broker import redis_app

# Sending mostly waits on the relay. Rulings and bots want a core each.
_PROCESSES = {Queue.RULINGS: 2, Queue.MAIL: 4, Queue.BOTS: 1}


@click.command()
@click.option("--processes", type=click.IntRange(1), default=2, show_default=True)
def web(processes: int) -> None:
    """Serve the pages, the API and the inbound hooks."""
    from ghostpost.gunicorn import Gunicorn
    from service.web.app import create_app

    settings = _settings()
    wiring.open_store(settings).close()

    def load() -> object:
        site = wiring.open_site(settings)
        pulse = threading.Thread(target=_keep_pulse, args=(site, "web", threading.Event()))
        pulse.daemon = True
        pulse.start()
        return create_app(site, wiring.web_config(settings))

    Gunicorn(settings.http, processes, load).run()


@click.command()
@click.option("--queue", type=click.Choice([*map(str, Queue)]), help="Serve this queue alone.")
@click.option("--processes", type=click.IntRange(1), help="For each queue. [default: 2, 4 and 1]")
def worker(queue: str | None, processes: int | None) -> None:
    """Rule on moves, send mail and play the bots. Run as many as you like."""
    settings = _settings()
    site = wiring.open_site(settings)
    if queue is None:
        site.store.close()
        sys.exit(_one_worker_for_each_queue(processes))
    app = redis_app(str(settings.redis_url))
    add_tasks(app, jobs_of(site, wiring.courier_for(settings, site)))
    setup_logging.connect(lambda **_: None, weak=False)
    worker_process_init.connect(lambda **_: site.store.after_fork(), weak=False)
    celery_worker = app.Worker(
        hostname=f"{queue}@%h",
        queues=[queue],
        pool_cls="prefork",
        concurrency=processes or _PROCESSES[Queue(queue)],
        quiet=True,
        redirect_stdouts=False,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    celery_worker.start()
    sys.exit(celery_worker.exitcode)


@click.command()
def beat() -> None:
    """Start a sweep every second. One is enough, and two do no harm."""
    service = Service(redis_app(str(_settings().redis_url)), max_interval=1)
    stopping = wiring.stop_signal()
    thread = threading.Thread(target=service.start, daemon=True)
    thread.start()
    while not stopping.wait(1):
        if not thread.is_alive():
            raise click.ClickException("The scheduler has died.")
    service.stop()


@click.command()
def listen() -> None:
    """Take mail in by SMTP, LMTP and IMAP."""
    settings = _settings()
    stopping = wiring.stop_signal()
    site = wiring.open_site(settings)
    with wiring.taking_mail(settings, site):
        _keep_pulse(site, "listen", stopping)


def _settings() -> Settings:
    settings = wiring.settings_or_stop()
    if not settings.redis_url:
        raise click.ClickException(
            "GHOSTPOST_REDIS_URL is not set. Without Redis, run everything with: ghostpost serve"
        )
    wiring.start_logging()
    return settings


def _keep_pulse(site: Site, part: str, stopping: threading.Event) -> None:
    """Clocks stand still while a way in is silent."""
    while True:
        with suppress(*OUTAGES):
            uptime.beat(site, part)
        if stopping.wait(uptime.PULSE_EVERY.total_seconds() / 2):
            return


def _one_worker_for_each_queue(processes: int | None) -> int:
    """If one dies all stop, so that whatever supervises this process starts them afresh."""
    stopping = wiring.stop_signal()
    command = [sys.executable, "-m", "ghostpost", "worker"]
    command += ["--processes", str(processes)] if processes else []
    workers = [subprocess.Popen([*command, "--queue", queue]) for queue in Queue]
    while not stopping.wait(0.5) and all(each.poll() is None for each in workers):
        pass
    for each in workers:
        each.terminate()
    for each in workers:
        each.wait()
    return 0 if stopping.is_set() else 1
