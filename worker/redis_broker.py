"""Celery on Redis, for a site of many processes."""

import ssl
import time
from contextlib import suppress

from celery import Celery
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from worker.app import make_app

# A dead broker may cost a request this long, and no longer.
_TIMEOUT_SECONDS = 2
_RING_LASTS_SECONDS = 30


def redis_app(url: str) -> Celery:
    """Tasks are acknowledged before they run.

    The sweep brings back whatever a dead worker dropped, and counts the tries. Redelivery by the
    broker would count none, so a mail that kills its worker would go round for ever.
    """
    return make_app(
        broker_url=url,
        # Left to itself, Kombu verifies no certificate.
        broker_use_ssl=url.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        broker_transport_options={
            "socket_connect_timeout": _TIMEOUT_SECONDS,
            "socket_timeout": _TIMEOUT_SECONDS,
            "socket_keepalive": True,
            "max_retries": 0,
            # An acknowledgement that Redis is not there to take keeps its place among the tasks
            # fetched ahead. A worker that was busy when Redis went would never fetch another.
            "ack_emulation": False,
            "global_keyprefix": "ghostpost:",
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        # It cancels nothing that is acknowledged, but Celery warns of any other value.
        worker_cancel_long_running_tasks_on_connection_loss=True,
        task_time_limit=300,
    )


def redis_client(url: str) -> Redis:
    timeouts = {"socket_connect_timeout": _TIMEOUT_SECONDS, "socket_timeout": _TIMEOUT_SECONDS}
    return Redis.from_url(url, retry=Retry(NoBackoff(), 0), **timeouts)


class RedisBell:
    def __init__(self, url: str) -> None:
        self._redis = redis_client(url)

    def ring(self, inbox_id: int) -> None:
        key = _key(inbox_id)
        with suppress(RedisError), self._redis.pipeline(transaction=False) as commands:
            commands.rpush(key, 1)
            commands.expire(key, _RING_LASTS_SECONDS)
            commands.execute()

    def wait(self, inbox_id: int, seconds: float) -> None:
        try:
            self._redis.blpop([_key(inbox_id)], timeout=seconds)
        except RedisError:
            time.sleep(seconds)


def _key(inbox_id: int) -> str:
    return f"ghostpost:ruled:{inbox_id}"
