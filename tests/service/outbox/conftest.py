from contextlib import closing

import pytest

from service.mail.outgoing.relay import Relay
from tests.support.smtp_sink import SmtpSink
from tests.support.world import World


@pytest.fixture
def sink(world):
    """Puts a real SMTP server between the world and the mail that it keeps."""
    with SmtpSink() as sink, closing(Relay(sink.url, helo="games.localhost")) as relay:

        def send(*mail):
            relay.send(*mail)
            World.send(world, *mail)

        world.send = send
        yield sink
