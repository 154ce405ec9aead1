"""One HTTP POST, of which only the status counts."""

import asyncio
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta

TIMEOUT_SECONDS = 4


@dataclass(frozen=True)
class Message:
    body: bytes
    headers: Mapping[str, str]


@dataclass(frozen=True)
class Answer:
    status: int
    retry_after: timedelta


class NoAnswer(Exception):
    """The host reads the message, so it never quotes the library's, which may hold the URL."""


def post(url: str, message: Message) -> Answer:
    # Not `asyncio.run`, which would wait for a name look-up that hangs.
    with closing(asyncio.new_event_loop()) as loop:
        return loop.run_until_complete(_post(url, message))


async def _post(url: str, message: Message) -> Answer:
    """By aiohttp, whose timeout covers the whole exchange, however slowly the answer trickles."""
    import aiohttp  # late, so that a site which never posts does not hold it in memory

    timeout = aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
    try:
        async with (
            aiohttp.ClientSession(timeout=timeout, headers={"User-Agent": "Ghostpost"}) as session,
            session.post(
                url, data=message.body, headers=message.headers, allow_redirects=False
            ) as response,
        ):
            return Answer(response.status, _seconds(response.headers.get("Retry-After", "")))
    except TimeoutError:
        raise NoAnswer(f"No answer within {TIMEOUT_SECONDS} seconds") from None
    except aiohttp.ClientSSLError:
        raise NoAnswer("Its certificate or its TLS was not accepted") from None
    except (aiohttp.ClientError, OSError) as error:
        raise NoAnswer(f"The connection failed ({type(error).__name__})") from None


def _seconds(text: str) -> timedelta:
    is_number = text.isascii() and text.isdigit() and len(text) < 9
    return timedelta(seconds=int(text) if is_number else 0)
