"""A site with 2,000 pages open, each of which behaves as templates/static/live.js does."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from statistics import mean
from time import monotonic

import psutil
from aiohttp import ClientSession, ClientTimeout, TCPConnector

from bench.speed.figures import Failed, Figure, Unavailable, skipped
from bench.speed.lineup import SHAPES
from bench.speed.scripts import duels
from bench.speed.sites import ApiMatch, Embedded, Ghostpost
from ghostpost.web_server import make_room_for_pages
from service.web.server import HOLD_SECONDS

# As in live.js, which fetches a quiet page again when its second wait has ended.
_CLOCKS_AGE_SECONDS = 8 * 60


def open_pages(quick: bool) -> Iterator[Figure | str]:
    """Both seats' pages of 1,000 quiet matches are opened over 4.5 minutes, and watched for 90 s.

    They are of all ages, so the usual share of them ask again or fetch themselves again. CPU is
    that of all the site's processes, with PostgreSQL and Redis. Then 20 matches get a move.
    """
    count, seconds, moves = (10, 1.0, 2) if quick else (1000, mean(HOLD_SECONDS), 20)
    make_room_for_pages()
    [script] = duels(1, 2)
    for name, shape in SHAPES.items():
        try:
            with shape() as site:
                matches = [site.open_by_api(script) for _ in range(count)]
                what = f"{2 * count:,} open pages, {name}"
                yield from asyncio.run(_measure(what, site, matches, seconds, moves))
        except Unavailable as why:
            yield skipped(name, why)


class _Page:
    def __init__(self, browser: ClientSession, token: str, age: float) -> None:
        self._browser, self.path = browser, f"/s/{token}"
        self._fetched_at, self.has_news = monotonic() - age, asyncio.Event()

    async def stay_open(self) -> None:
        seen = await self._get("/pulse")
        while True:
            pulse = await self._get("/pulse", {"Pulse-Seen": seen})
            if pulse != seen or monotonic() - self._fetched_at > _CLOCKS_AGE_SECONDS:
                await self._get("")
                self._fetched_at = monotonic()
            if pulse != seen:
                self.has_news.set()
            seen = pulse

    async def _get(self, rest: str, headers: dict[str, str] | None = None) -> str:
        async with self._browser.get(self.path + rest, headers=headers) as response:
            return (await response.text()).strip()


async def _measure(
    what: str, site: Ghostpost, matches: Sequence[ApiMatch], seconds: float, moves: int
) -> list[Figure]:
    tokens = [token for match in matches for token in match.tokens]
    browser = ClientSession(
        site.client.url,
        connector=TCPConnector(limit=0),
        timeout=ClientTimeout(sock_read=70),
        raise_for_status=True,
    )
    async with browser, asyncio.TaskGroup() as tasks:
        pages, staying, opened = {}, [], monotonic()
        for at, token in enumerate(tokens):
            pages[token] = _Page(browser, token, age=at % 2 * seconds)
            staying.append(tasks.create_task(pages[token].stay_open()))
            await asyncio.sleep(opened + seconds * at / len(tokens) - monotonic())
        before, start = _cpu_seconds(), monotonic()
        await asyncio.sleep(seconds / 3)
        share = 100 * (_cpu_seconds() - before) / (monotonic() - start)
        taken, shown = zip(
            *[await _move(browser, match, pages) for match in matches[:moves]], strict=True
        )
        figures = [
            Figure(f"{what}: CPU while all is quiet", [share], "% of a core"),
            Figure(f"{what}: a move is answered", taken, "ms"),
            Figure(f"{what}: it is on the other's page", shown, "ms"),
        ]
        if isinstance(site, Embedded):
            figures.append(Figure(f"{what}: memory", [site.resident_mb()], "MB"))
        for task in staying:
            task.cancel()
    return figures


async def _move(
    browser: ClientSession, match: ApiMatch, pages: dict[str, _Page]
) -> tuple[float, float]:
    turn, start = match.script.turns[0], monotonic()
    mine, theirs = (pages[token] for token in match.tokens)
    if theirs.has_news.is_set():
        raise Failed("A page had news before anyone moved.")
    async with browser.post(mine.path, data={"prompt": turn.prompt, "move": turn.move}) as answer:
        await answer.read()
    taken = monotonic() - start
    await asyncio.wait_for(theirs.has_news.wait(), 60)
    return 1000 * taken, 1000 * (monotonic() - start)


def _cpu_seconds() -> float:
    """Of every process that the benchmark has started, and of their children that have ended."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total
