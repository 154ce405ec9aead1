import threading
from datetime import UTC, datetime, timedelta

import pytest

from worker.app import Scheduler, make_app
from worker.beat import run_beat


def as_in_serve(app, alive, stopping):
    scheduler = Scheduler(app)
    scheduler.apply_entry = lambda *_, **__: alive()
    while not stopping.wait(min(scheduler.tick(), 1)):
        pass


@pytest.mark.slow
@pytest.mark.parametrize("beat", [as_in_serve, run_beat])
def test_the_beat_goes_on_when_the_system_clock_is_set_back(beat):
    app, beats, stopping = (
        make_app(broker_url="memory://"),
        threading.Semaphore(0),
        threading.Event(),
    )
    app.send_task = lambda *_, **__: None
    thread = threading.Thread(target=beat, args=(app, beats.release, stopping))
    thread.start()
    try:
        assert beats.acquire(timeout=30)
        app.now = lambda: datetime.now(UTC) - timedelta(hours=1)
        assert all(beats.acquire(timeout=30) for _ in range(2))
    finally:
        stopping.set()
        thread.join()
