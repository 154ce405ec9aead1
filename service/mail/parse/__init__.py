"""Reads incoming mail: bytes in, values out. See docs/reading-replies.md."""

from service.mail.parse.address_lists import Person
from service.mail.parse.bounces import Bounce, read_bounce
from service.mail.parse.heading import Heading, read_heading
from service.mail.parse.new_text import fresh_text
from service.mail.parse.strip_attachments import slim

__all__ = ["Bounce", "Heading", "Person", "fresh_text", "read_bounce", "read_heading", "slim"]
