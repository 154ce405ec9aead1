"""Measures the mail reader's CPU time and peak memory: python -m bench.reading

Hostile mail is read at two sizes. Linear work grows fourfold between them, quadratic sixteenfold.
"""

import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress

from service.mail.envelope import Envelope, Rejected
from service.mail.parse import parse_mail, read_new_text, without_attachments
from tests.support.hostile_mail import SHAPES, read_everything
from tests.support.raw_mail import HEADING, both, multipart, part


def milliseconds(read: Callable[[bytes], object], raw: bytes, number: int = 1) -> float:
    runs = timeit.repeat(lambda: read(raw), timer=time.process_time, repeat=3, number=number)
    return 1000 * min(runs) / number


def large_mails() -> Iterator[tuple[str, bytes]]:
    def filled(unit: bytes) -> bytes:
        return unit * (24 * 2**20 // len(unit))

    base64 = "Content-Transfer-Encoding: base64"
    photo = part(filled(b"QUJD" * 19 + b"\r\n"), "image/jpeg", base64)
    yield "photo above the move", HEADING + multipart("mixed", photo, part("discard YC"))
    yield "8-bit base64", part(filled(b"QUJD" * 12 + b"\xff\r\n"), "text/html", base64)
    yield "one line", part(filled(b"a"))
    yield "tiny lines", part(filled(b"a\n"))
    yield "tiny parts", part(filled(b"--f\n\n"), "multipart/mixed; boundary=f")
    yield "one address list", b"To: " + filled(b"a@b,")
    yield "malformed headers", filled(b":" + b"\xff" * 50 + b"\n")
    nested = part(filled(b"-" * 50 + b"\n"))
    for level in range(20):
        nested = multipart("mixed", nested, boundary=f"level{level}x")
    yield "lines nested 20 deep", nested


def read_or_refuse(raw: bytes) -> None:
    with suppress(Rejected):
        read_everything(raw)


def peak_megabytes(raw: bytes) -> float:
    tracemalloc.start()
    read_or_refuse(raw)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    text = "discard YC\n\nOn 6/11/26 20:05, Ghostpost wrote:\n" + "> A line of a turn mail.\n" * 60
    reply = HEADING + both(text, "discard YC<blockquote>" + "<td>YC</td>" * 2000)
    steps: dict[str, Callable[[bytes], object]] = {
        "without_attachments": without_attachments,
        "parse_mail": lambda raw: parse_mail(raw, Envelope()),
        "read_new_text, plain part": lambda raw: next(read_new_text(raw)),
        "everything": read_everything,
    }
    for name, step in steps.items():
        print(f"{len(reply) // 1024} KB reply, {name}: {milliseconds(step, reply, 50):.2f} ms")
    for name, raw in large_mails():
        cpu, peak = milliseconds(read_or_refuse, raw), peak_megabytes(raw)
        print(f"24 MB, {name:22} {cpu:6.0f} ms {peak:5.0f} MB")
    for name, build in SHAPES.items():
        small, big = (milliseconds(read_everything, build(size)) for size in (16_000, 64_000))
        print(f"{name:26} 16 KB: {small:6.1f} ms   64 KB: {big:6.1f} ms   x{big / small:.1f}")


if __name__ == "__main__":
    main()
