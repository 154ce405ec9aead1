"""Reads incoming mail: bytes in, values out. See docs/reading-replies.md."""

from service.mail.reading.bounces import Bounce, read_bounce
from service.mail.reading.fresh import fresh_text
from service.mail.reading.heading import Heading, read_heading
from service.mail.reading.people import Person
from service.mail.reading.slimming import slim

__all__ = ["Bounce", "Heading", "Person", "fresh_text", "read_bounce", "read_heading", "slim"]
