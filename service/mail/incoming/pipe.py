"""Takes one mail from a mail server's pipe, and answers with an exit code from sysexits.h."""

import re
from dataclasses import replace
from typing import BinaryIO

from service.mail.envelope import (
    MAX_MESSAGE_BYTES,
    NOT_STORED,
    TOO_LARGE,
    Envelope,
    Receive,
    Rejected,
    error_name,
)

DELIVERED = 0
BOUNCE = 65
DEFER = 75

# "From : ada@example.org" is an old way to write the header, and no mbox line.
_MBOX_LINE = re.compile(rb"From (?![ \t]*:)(?P<sender>[!-~]{0,320})[^\n]{0,200}\n")
_ROOM_FOR_MBOX_LINE = 1024
_NULL_SENDERS = {"<>", "mailer-daemon"}


def deliver(stream: BinaryIO, envelope: Envelope, receive: Receive) -> tuple[int, str]:
    """The message is empty on success. Otherwise it may end up in a bounce to the sender."""
    try:
        raw, sender = _read(stream), envelope.sender
        if line := _MBOX_LINE.match(raw):
            raw = raw[line.end() :]
            sender = line["sender"].decode() if sender is None else sender
        if len(raw) > MAX_MESSAGE_BYTES:
            return BOUNCE, f"5.3.4 {TOO_LARGE}"
        if sender and sender.lower() in _NULL_SENDERS:
            sender = ""
        receive(raw, replace(envelope, sender=sender))
    except Rejected as rejection:
        return BOUNCE, f"5.6.0 {rejection.reason}"
    except Exception as error:
        # Left uncaught it would exit with 1, which bounces the mail.
        return DEFER, f"4.3.0 {NOT_STORED} ({error_name(error)})"
    return DELIVERED, ""


def _read(stream: BinaryIO) -> bytes:
    chunks, room = [], MAX_MESSAGE_BYTES + _ROOM_FOR_MBOX_LINE
    while room and (chunk := stream.read(min(room, 2**20))):
        chunks.append(chunk)
        room -= len(chunk)
    return b"".join(chunks)
