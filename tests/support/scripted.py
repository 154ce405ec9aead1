"""Players who know a match by heart, so that what a site makes of it can be checked exactly."""

import heapq
import random
import smtplib
import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count

from engine import GAMES, Setup, selfplay
from engine.selfplay import random_move
from tests.support.served import HOST_TOKEN, reply_to


class Script:
    """A whole match, played beforehand by the engine alone. Its last `bots` seats are bots."""

    def __init__(self, game, seed, people=2, bots=0):
        self.game, self.seed, self.people, self.bots = game, seed, people, bots
        self.turns = defaultdict(list)
        rules = GAMES[game]
        setup = Setup(people + bots, seed, deck=rules.standard_deck(), rules=rules.rules)
        _, self.record = selfplay(rules(setup), self._choose)

    def _choose(self, match, seat):
        move = random_move(match, seat) if seat < self.people else match.bot_move(seat)
        self.turns[seat].append((match.prompts[seat].key, move))
        return move

    def address(self, seat):
        return f"{self.seed}.{seat}@example.org"

    def start(self, client):
        players = [{"email": self.address(seat)} for seat in range(self.people)]
        players += [{"bot": True}] * self.bots
        body = {"game": self.game, "players": players, "invite": False, "seed": self.seed}
        status, made = client.api("/matches", body, token=HOST_TOKEN)
        assert status == 201, made
        self.id, self.tokens = made["id"], [seat["token"] for seat in made["seats"]]

    def agrees_with(self, record):
        """Seats that seal at the same time may do so in any order."""

        def essence(record):
            moves = sorted(record["moves"], key=lambda entry: entry["seat"])
            return [(each["seat"], each["move"]) for each in moves], record["scores"]

        return essence(record) == essence(self.record)


@dataclass
class Player:
    script: Script
    seat: int
    chance: random.Random
    turns_seen: int = 0
    # What will be sent once more, when the turn that it answers is past.
    stragglers: list = field(default_factory=list)


class Crowd:
    """Answers each turn mail by SMTP or the API, and tries until the site has acknowledged it.

    Some moves are sent twice at once, and some again after later ones. `tally` counts it all.
    """

    def __init__(self, client, scripts, threads=8):
        self.tally, self.surprises, self.message_ids = Counter(), [], set()
        self._client, self._lock = client, threading.Condition()
        self._errands, self._order, self._unfinished, self._is_open = [], count(), 0, True
        self._players = {
            script.address(seat): Player(script, seat, random.Random(script.address(seat)))
            for script in scripts
            for seat in range(script.people)
        }
        self._threads = [threading.Thread(target=self._run, daemon=True) for _ in range(threads)]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._is_open = False
        for thread in self._threads:
            thread.join()

    @property
    def is_done(self):
        with self._lock:
            return self.tally["result mails"] == len(self._players) and not self._unfinished

    def receive(self, mail):
        """For the relay's `on_mail`."""
        message = mail.message
        with self._lock:
            if message["Message-ID"] in self.message_ids:
                self.tally["repeated mails"] += 1
                return
            self.message_ids.add(message["Message-ID"])
            kind, player = message["X-Ghostpost-Kind"], self._players[mail.recipients[0]]
            self.tally[f"{kind} mails"] += 1
            if kind in ("turn", "result"):
                while player.stragglers:
                    self._plan(*player.stragglers.pop(), delay=player.chance.uniform(0, 2))
            if kind == "turn":
                self._answer(player, message)

    def _answer(self, player, turn):
        turns, chance = player.script.turns[player.seat], player.chance
        if player.turns_seen == len(turns):
            self.surprises.append(f"{turn['To']} was sent a turn too many")
            return
        prompt, move = turns[player.turns_seen]
        player.turns_seen += 1
        if chance.random() < 0.5:
            errand = self._mail, reply_to(turn, move)
            self._plan("moves by mail", *errand)
        else:
            errand = self._post, player, prompt, move
            self._plan("moves by API", *errand)
        if chance.random() < 0.1:
            self._plan("copies", *errand)
        if chance.random() < 0.1:
            player.stragglers.append(("copies", *errand))
        if chance.random() < 0.05:
            player.stragglers.append(("late replies", self._mail, reply_to(turn, move)))

    def _mail(self, reply):
        try:
            with smtplib.SMTP("127.0.0.1", self._client.smtp_port, "localhost", 60) as smtp:
                smtp.send_message(reply)
        except smtplib.SMTPResponseException as refusal:
            if refusal.smtp_code >= 500:
                self.surprises.append(f"SMTP said {refusal.smtp_code}")
            raise
        return True

    def _post(self, player, prompt, move):
        status, answer = self._client.api(
            f"/matches/{player.script.id}/moves",
            {"prompt": prompt, "move": move},
            token=player.script.tokens[player.seat],
            headers={"Idempotency-Key": prompt},
        )
        if status not in (200, 202, 503):
            self.surprises.append(f"The API said {status}: {answer}")
        return status in (200, 202)

    def _plan(self, label, *errand, delay=0):
        with self._lock:
            self._unfinished += 1
            heapq.heappush(
                self._errands, (time.monotonic() + delay, next(self._order), label, errand)
            )
            self._lock.notify()

    def _run(self):
        while self._is_open:
            with self._lock:
                if not self._errands or self._errands[0][0] > time.monotonic():
                    self._lock.wait(0.1)
                    continue
                *_, label, (send, *arguments) = heapq.heappop(self._errands)
            try:
                is_acknowledged = send(*arguments)
            except (OSError, HTTPException):
                is_acknowledged = False
            with self._lock:
                self.tally[label if is_acknowledged else "tries turned away"] += 1
                if not is_acknowledged:
                    self._plan(label, send, *arguments, delay=0.5)
                self._unfinished -= 1
