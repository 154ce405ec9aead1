"""Times the mail reader, in CPU time: python -m bench.reading

Hostile mail is read at two sizes. Linear work grows fourfold between them, quadratic sixteenfold.
"""

import time
import timeit
from collections.abc import Callable

from service.mail.envelope import Envelope
from service.mail.parse import fresh_text, read_heading, slim
from tests.support.hostile_mail import SHAPES, read_everything
from tests.support.raw_mail import HEADING, both, multipart, part


def milliseconds(read: Callable[[bytes], object], raw: bytes, number: int = 1) -> float:
    runs = timeit.repeat(lambda: read(raw), timer=time.process_time, repeat=3, number=number)
    return 1000 * min(runs) / number


def main() -> None:
    text = "discard YC\n\nOn 6/11/26 20:05, Ghostpost wrote:\n" + "> A line of a turn mail.\n" * 60
    reply = HEADING + both(text, "discard YC<blockquote>" + "<td>YC</td>" * 2000)
    steps: dict[str, Callable[[bytes], object]] = {
        "slim": slim,
        "read_heading": lambda raw: read_heading(raw, Envelope()),
        "fresh_text, plain part": lambda raw: next(fresh_text(raw)),
        "fresh_text, both parts": lambda raw: list(fresh_text(raw)),
    }
    for name, step in steps.items():
        print(f"{len(reply) // 1024} KB reply, {name}: {milliseconds(step, reply, 50):.2f} ms")
    photo = part((b"QUJD" * 19 + b"\r\n") * (24 * 2**20 // 78), "image/jpeg")
    large = HEADING + multipart("mixed", photo, part(text))
    print(f"24 MB reply, slim: {milliseconds(slim, large):.0f} ms")
    for name, build in SHAPES.items():
        small, big = (milliseconds(read_everything, build(size)) for size in (16_000, 64_000))
        print(f"{name:26} 16 KB: {small:6.1f} ms   64 KB: {big:6.1f} ms   x{big / small:.1f}")


if __name__ == "__main__":
    main()
