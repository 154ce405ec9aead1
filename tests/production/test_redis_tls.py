"""`rediss://`, against a Redis whose certificate comes from a private authority."""

import socket
from urllib.parse import quote

import pytest
from kombu.exceptions import OperationalError
from redis import RedisError

from service.runtime.downtime import SWEEP
from service.store import Heartbeat
from tests.support.certificates import Certificates
from tests.support.cluster import PARTS, Cluster
from tests.support.needs import eventually
from tests.support.redis_server import RedisServer
from worker.redis_broker import redis_app, redis_client


class RedisOverTls(RedisServer):
    def __init__(self):
        super().__init__()
        self.url = f"rediss://127.0.0.1:{self.port}/0"
        self._certificates = Certificates()
        authority = self._certificates.write_authority(self.folder / "our authority.pem")
        self.trusting_url = f"{self.url}?ssl_ca_certs={quote(str(authority))}"

    def _launch(self):
        self._certificates.server.private_key_and_cert_chain_pem.write_to_path(
            self.folder / "server.pem"
        )
        self._spawn(
            self._program,
            *("--bind", "127.0.0.1", "--port", "0", "--tls-port", str(self.port), "--save", ""),
            *("--tls-cert-file", "server.pem", "--tls-key-file", "server.pem"),
            *("--tls-auth-clients", "no"),
        )

    def _answers(self):
        socket.create_connection(("127.0.0.1", self.port), timeout=30).close()
        return True


@pytest.fixture(scope="module")
def redis():
    with RedisOverTls() as server:
        yield server


def wake(app):
    # Kombu's own pool would reuse the connection of another test, whatever it trusted.
    with app.connection_for_write() as connection:
        app.send_task("sweep", connection=connection)


def test_the_authority_that_the_url_names_is_trusted(redis):
    with redis_app(redis.trusting_url) as app, redis_client(redis.trusting_url) as client:
        client.flushall()
        wake(app)
        assert client.llen("ghostpost:rulings") == 1


@pytest.mark.slow
@pytest.mark.parametrize("query", ["", "?ssl_ca_certs={other}"])
def test_no_other_authority_is(redis, tmp_path, query):
    url = redis.url + query.format(other=Certificates().write_authority(tmp_path / "other.pem"))
    with redis_app(url) as app, pytest.raises(OperationalError, match="certificate verify"):
        wake(app)
    with redis_client(url) as client, pytest.raises(RedisError, match="certificate verify"):
        client.ping()


@pytest.mark.slow
@pytest.mark.xdist_group("production")
def test_a_beat_wakes_a_worker_over_tls(redis, tmp_path):
    parts = {name: PARTS[name] for name in ("worker", "beat")}
    with Cluster(tmp_path, parts=parts, redis_url=redis.trusting_url) as cluster:

        def has_swept():
            with cluster.store.read() as session:
                return session.get(Heartbeat, SWEEP)

        eventually(has_swept, "a sweep")
