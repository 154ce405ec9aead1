"""Wake-up calls through a real Redis."""

import pytest
from redis import Redis

from tests.support.redis_server import RedisServer
from worker.app import QUEUES
from worker.redis_broker import RedisBell, redis_app
from worker.wake import CeleryWake

pytestmark = pytest.mark.slow


def test_a_call_waits_in_its_queue_though_no_worker_has_been_to_this_redis():
    with RedisServer() as server, redis_app(server.url) as app, Redis.from_url(server.url) as redis:
        wake = CeleryWake(app, RedisBell(server.url))
        for job, queue in QUEUES.items():
            wake(job, 7)
            assert redis.llen(f"ghostpost:{queue}") == 1, job
            server.flush()
