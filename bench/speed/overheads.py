"""The CPU time of what carries a turn from stage to stage, each with nothing to carry it to."""

import threading
from collections.abc import Callable
from contextlib import closing
from time import process_time, thread_time

from bench.speed.figures import Failed
from bench.speed.replies import SentMail
from bench.speed.smtp import PATIENCE_SECONDS, Sender, Sink
from service.mail.incoming.smtp_listener import SmtpListener
from service.mail.outgoing.relay import Relay
from service.runtime.site import Job
from worker.app import add_tasks
from worker.embedded import embedded_app, running
from worker.memory import LocalBell
from worker.wake import CeleryWake

_REPEATS = 300
_ANY_MAIL = SentMail("a@example.org", "turn", "b@example.org", "<any@example.org>")


def celery_ms() -> float:
    """From the wake-up call to the end of a job that does nothing, over all threads."""
    app, done = embedded_app(), threading.Semaphore(0)
    add_tasks(app, dict.fromkeys(Job, lambda *_: None) | {Job.RULE: lambda _: done.release()})
    wake = CeleryWake(app, LocalBell())

    def one_job() -> None:
        wake(Job.RULE, 1)
        if not done.acquire(timeout=PATIENCE_SECONDS):
            raise Failed("Celery did not run a job.")

    with running(app):
        return _ms_each(one_job, process_time)


def smtp_in_ms() -> float:
    listener = SmtpListener(
        "127.0.0.1", 0, protocol="smtp", accepts=lambda _: True, receive=lambda *_: None
    )
    listener.start()
    try:
        with closing(Sender(listener.port)) as sender:
            return _ms_each(
                lambda: sender.answer(_ANY_MAIL, "pass"), lambda: process_time() - thread_time()
            )
    finally:
        listener.stop()


def smtp_out_ms() -> float:
    mail = b"X-Ghostpost-Kind: turn\r\nReply-To: a@example.org\r\n" + _ANY_MAIL.reply("pass")
    with Sink() as sink, closing(Relay(sink.url, helo="localhost")) as relay:
        return _ms_each(lambda: relay.send("a@example.org", "b@example.org", mail), thread_time)


def _ms_each(work: Callable[[], object], clock: Callable[[], float]) -> float:
    work()
    start = clock()
    for _ in range(_REPEATS):
        work()
    return (clock() - start) * 1000 / _REPEATS
