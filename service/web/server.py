"""What stands between the HTTP server and Flask: an ASGI app that does all the waiting.

Flask gets only whole requests and answers at once. So neither an open page nor a slow connection
holds a thread that another visitor needs.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from io import BytesIO
from random import uniform
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from a2wsgi import WSGIMiddleware
from flask import Flask
from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

from service.web.body_limits import USUAL_BYTES, most_bytes
from service.web.waiting import WAITS_FOR, WaitingRoom

Scope = dict[str, Any]
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# A move holds its thread while it waits for the ruling. A crowd comes all at once, so it has lanes
# of its own, and no move queues behind it.
_THREADS = {"usual": 16, "pulses": 1, "spectators": 2}
# A waiting page is sent a blank line within the minute after which proxies give up. That is far
# cheaper than a new request, which it makes at odd times so that a crowd does not return as one.
_BLANK_LINE_SECONDS = 45
HOLD_SECONDS = (240, 300)
_BODY_SECONDS = 120
_LINGER_SECONDS = 5
# For all the large bodies that are on their way in. They wait in temporary files.
_SPOOL_BYTES = 512 * 2**20
# HTTP lets a client or proxy ask for a whole URL, which Uvicorn hands on as the path.
_BEFORE_PATH = re.compile(r"^https?://[^/]*/?", re.IGNORECASE)


class AsgiApp:
    def __init__(self, app: Flask, room: WaitingRoom) -> None:
        self._app, self._room, self._spooled = app, room, 0
        self._lanes: dict[str, Any] = {
            lane: WSGIMiddleware(app, workers=threads)  # type: ignore[arg-type]
            for lane, threads in _THREADS.items()
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["path"] = _BEFORE_PATH.sub("/", scope["path"])
        headers = dict(scope["headers"])
        content_type = headers.get(b"content-type", b"").decode("latin-1")
        most = most_bytes(self._app, scope["path"], content_type)
        length, chunks = int(headers.get(b"content-length", 0)), _chunks(receive)
        with SpooledTemporaryFile(USUAL_BYTES) as body:
            try:
                # Flask refuses a body by its length alone, so one that is too large is not read.
                if length <= most:
                    length = await self._spool(chunks, body, most)
            except ClientDisconnected:
                return
            except ServiceUnavailable as refusal:  # after which every mail provider tries again
                answer = _plain(refusal)
            else:
                scope["headers"] = _headers_for_flask(scope, length)
                answer = await self._ask_flask(scope, body)
        start, *parts, end = answer
        if WAITS_FOR in scope and self._room.has_room():
            await self._hold(scope, start, receive, send)
        else:
            for message in (start, *parts):
                await send(message)
            await _linger(chunks)
        await send(end)

    async def _spool(self, chunks: AsyncIterator[bytes], body: IO[bytes], most: int) -> int:
        """Returns the body's length, or as much of it as shows that it is more than `most`."""
        length = 0
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                async for chunk in chunks:
                    length += len(chunk)
                    self._spooled += len(chunk)
                    if length > most:
                        break
                    if length > USUAL_BYTES and self._spooled > _SPOOL_BYTES:
                        raise ServiceUnavailable("Too much is being sent at once. Try again soon.")
                    body.write(chunk)
        except TimeoutError:
            late = f"A request must arrive within {_BODY_SECONDS} seconds."
            raise ServiceUnavailable(late) from None
        except OSError:
            raise ServiceUnavailable("There is no room for the request. Try again soon.") from None
        finally:
            self._spooled -= length
        return length

    async def _hold(self, scope: Scope, start: Message, receive: Receive, send: Send) -> None:
        """Send blank lines until there is news, and then the pulse, or none if the link is dead."""
        pulse, seen = scope[WAITS_FOR]
        headers = [header for header in start["headers"] if header[0] != b"content-length"]
        left = uniform(*HOLD_SECONDS)
        with self._room.place(pulse, seen) as news:
            await send(start | {"headers": [*headers, (b"x-accel-buffering", b"no")]})
            gone = asyncio.ensure_future(receive())  # at the latest when the answer has ended
            either: list[asyncio.Future[Any]] = [news, gone]
            while left > 0 and not (news.done() or gone.done()):
                await send(_part(b"\n"))
                pause = min(left, _BLANK_LINE_SECONDS)
                await asyncio.wait(either, timeout=pause, return_when=asyncio.FIRST_COMPLETED)
                left -= pause
        if news.done() and news.result():
            # Flask is asked again, since the reader may have lost the right to know.
            start, *parts = await self._ask_flask(scope, BytesIO())
            await send(_part(parts[0]["body"] if start["status"] == 200 else b""))
        else:
            await send(_part(seen.encode()))

    async def _ask_flask(self, scope: Scope, body: IO[bytes]) -> list[Message]:
        answer: list[Message] = []

        async def replay() -> Message:
            chunk = body.read(USUAL_BYTES)
            return {"type": "http.request", "body": chunk, "more_body": len(chunk) == USUAL_BYTES}

        async def keep(message: Message) -> None:
            answer.append(message)

        body.seek(0)
        await self._lanes[_lane_for(scope["path"])](scope, replay, keep)
        return answer


def _lane_for(path: str) -> str:
    if path.endswith("/pulse"):
        return "pulses"
    return "spectators" if path.startswith("/m/") else "usual"


def _headers_for_flask(scope: Scope, length: int) -> list[tuple[bytes, bytes]]:
    """WSGI reads an underscore as a dash, so a visitor's header could pass for a proxy's."""
    framing = (b"content-length", b"transfer-encoding")
    kept = [(key, value) for key, value in scope["headers"] if not (b"_" in key or key in framing)]
    return [*kept, (b"content-length", b"%d" % length)]


async def _chunks(receive: Receive) -> AsyncIterator[bytes]:
    while (message := await receive())["type"] == "http.request":
        yield message["body"]
        if not message["more_body"]:
            return
    raise ClientDisconnected


async def _linger(unread: AsyncIterator[bytes]) -> None:
    """Many clients read no answer until they have sent all, and to close on them would lose it."""
    with suppress(ClientDisconnected, TimeoutError):
        async with asyncio.timeout(_LINGER_SECONDS):
            async for _ in unread:
                pass


def _part(body: bytes) -> Message:
    return {"type": "http.response.body", "body": body, "more_body": True}


def _plain(refusal: ServiceUnavailable) -> list[Message]:
    text = str(refusal.description).encode()
    headers = [(b"content-type", b"text/plain"), (b"content-length", b"%d" % len(text))]
    return [
        {"type": "http.response.start", "status": refusal.code, "headers": headers},
        _part(text),
        {"type": "http.response.body"},
    ]
