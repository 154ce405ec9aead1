"""Players who answer at once, by mail or by API. Matches are opened before the clock starts."""

import json
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from time import perf_counter, sleep
from typing import TypeVar

from bench.speed.figures import Failed
from bench.speed.scripts import Script, Turn
from bench.speed.sites import ApiMatch, Ghostpost, MailMatch, MailSite
from bench.speed.smtp import PATIENCE_SECONDS, Sender

Lane = TypeVar("Lane")

# Long enough for a site to record the last mail as sent, so that the next turn finds it idle.
_REST_SECONDS = 0.02


def turns_per_second(site: MailSite, scripts: Sequence[Script]) -> float:
    """All the matches at once. A turn counts when both of its mails are at the relay."""

    def play(match: MailMatch) -> None:
        with closing(Sender(site.smtp_port)) as sender:
            mail = match.first_turn
            for turn in match.script.turns:
                sender.answer(mail, turn.move)
                mail, _ = site.sink.take(match.addresses[1 - turn.seat], "turn")
        for turn in match.script.turns:
            site.sink.take(match.addresses[turn.seat], "receipt")

    return _count(scripts) / _seconds_for_all(play, [site.open_by_mail(each) for each in scripts])


def delays(site: MailSite, script: Script) -> list[float]:
    """For each turn, the milliseconds from the end of DATA to the next player's mail."""
    match, found = site.open_by_mail(script), []
    mail = match.first_turn
    with closing(Sender(site.smtp_port)) as sender:
        for turn in script.turns:
            sleep(_REST_SECONDS)
            ended = sender.answer(mail, turn.move)
            mail, arrived = site.sink.take(match.addresses[1 - turn.seat], "turn")
            site.sink.take(match.addresses[turn.seat], "receipt")
            found.append((arrived - ended) * 1000)
    return found


def moves_per_second(site: Ghostpost, scripts: Sequence[Script], at_once: int) -> float:
    def play(lane: Sequence[ApiMatch]) -> None:
        with closing(ApiPlayer(site)) as player:
            for match in lane:
                for turn in match.script.turns:
                    player.move(match, turn)

    matches = [site.open_by_api(script) for script in scripts]
    return _count(scripts) / _seconds_for_all(play, [matches[n::at_once] for n in range(at_once)])


class ApiPlayer:
    """One kept connection to a site's API."""

    def __init__(self, site: Ghostpost) -> None:
        self._http = HTTPConnection("127.0.0.1", site.client.http_port, timeout=PATIENCE_SECONDS)

    def move(self, match: ApiMatch, turn: Turn) -> None:
        """Returns once the move is ruled on, so that the other player can act."""
        body = json.dumps({"prompt": turn.prompt, "move": turn.move}).encode()
        give_up = perf_counter() + PATIENCE_SECONDS
        status, state = self._ask(match, turn, "POST", "/moves", body)
        while status == 202 and json.loads(state)["prompt"] == turn.prompt:
            if perf_counter() > give_up:
                raise Failed("A move was stored but never ruled on.")
            sleep(0.05)
            _, state = self._ask(match, turn, "GET")

    def close(self) -> None:
        self._http.close()

    def _ask(
        self, match: ApiMatch, turn: Turn, method: str, path: str = "", body: bytes | None = None
    ) -> tuple[int, bytes]:
        token = match.tokens[turn.seat]
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._http.request(method, f"/api/matches/{match.id}{path}", body, headers)
        response = self._http.getresponse()
        if response.status not in (200, 202):
            raise Failed(f"The API said {response.status}: {response.read().decode()}")
        return response.status, response.read()


def _count(scripts: Iterable[Script]) -> int:
    return sum(len(script.turns) for script in scripts)


def _seconds_for_all(play: Callable[[Lane], None], lanes: Sequence[Lane]) -> float:
    start = perf_counter()
    with ThreadPoolExecutor(len(lanes)) as pool:
        list(pool.map(play, lanes))
    return perf_counter() - start
