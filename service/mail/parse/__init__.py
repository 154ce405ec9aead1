"""Reads incoming mail: bytes in, values out. See docs/reading-replies.md."""

from service.mail.parse.bounces import Bounce, read_bounce
from service.mail.parse.mail import parse_mail, read_headers
from service.mail.parse.new_text import read_new_text
from service.mail.parse.strip_attachments import stored_form, without_attachments

__all__ = [
    "Bounce",
    "parse_mail",
    "read_bounce",
    "read_headers",
    "read_new_text",
    "stored_form",
    "without_attachments",
]
