"""A match on a running site, played as its players would play it."""

import random
import re
from html import unescape
from urllib.parse import urlencode

from engine import verify
from tests.support.needs import eventually
from tests.support.served import HOST_TOKEN


def links_in(mail, path):
    """The paths of the links in a mail's plain part that begin with `path`."""
    return re.findall(rf"https?://[^/\s]+({path}[\w/]+)", mail.get_body(("plain",)).get_content())


def header(mail, name):
    """Unparsed, since the tests poll and the default policy parses a header on every look."""
    return next(value for key, value in mail.raw_items() if key == name)


def id_of(mail):
    return header(mail, "Message-ID")


def any_move(moves):
    return random.Random(str(moves)).choice(moves)["move"]


def stalling_move(moves):
    """Discards end a match of GHOUL! within seven moves."""
    return max(moves, key=lambda each: each["move"].startswith("discard"))["move"]


class LiveMatch:
    """`tokens` are the seats', by their players' addresses."""

    def __init__(self, client, sink, match_id, tokens):
        self.client, self.id, self.tokens = client, match_id, tokens
        self._sink, self._answered = sink, set()
        self._looked_at, self._mine = 0, {}

    @classmethod
    def start(cls, client, sink, game, players=2, **fields):
        domain = f"{random.getrandbits(32):x}.example.org"
        seats = [{"name": f"P{n}", "email": f"p{n}@{domain}"} for n in range(players)]
        body = {"game": game, "players": seats, "invite": False, "seed": "fixed"} | fields
        status, match = client.api("/matches", body, token=HOST_TOKEN)
        assert status == 201, match
        tokens = {p["email"]: s["token"] for p, s in zip(seats, match["seats"], strict=False)}
        return cls(client, sink, match["id"], tokens)

    def mails(self, kind=None):
        """A repeat has the same Message-ID, and a mail program would show it once."""
        for sunk in self._sink.mails[self._looked_at :]:
            self._looked_at += 1
            if self.id.encode() in sunk.raw:
                self._mine[id_of(sunk.message)] = header(sunk.message, "X-Ghostpost-Kind"), sunk
        return [sunk.message for its_kind, sunk in self._mine.values() if kind in (None, its_kind)]

    def state(self, token=None):
        return self.client.api(f"/matches/{self.id}", token=token)[1]

    def token_of(self, mail):
        return self.tokens[mail["To"].addresses[0].addr_spec]

    def moves(self, token):
        return self.client.api(f"/matches/{self.id}/moves", token=token)[1]

    def next_turn(self):
        """The next turn mail to answer, or `None` once everyone has the result."""

        def fresh():
            return [mail for mail in self.mails("turn") if id_of(mail) not in self._answered]

        eventually(lambda: fresh() or len(self.mails("result")) == len(self.tokens), "a mail")
        turn = next(iter(fresh()), None)
        if turn:
            self._answered.add(id_of(turn))
        return turn

    def play(self, answer, *, choose=any_move, turns=None):
        """Answer turn mails with `answer(mail, move)`, to the end or for so many turns."""
        while turns != 0 and (turn := self.next_turn()):
            answer(turn, choose(self.moves(self.token_of(turn))))
            turns = turns and turns - 1

    def post_form(self, mail, move):
        """Follow the mail's link, and send the page's form as a browser with no scripts would."""
        [path, *_] = links_in(mail, "/s/")
        page = self.client.request("GET", path).text
        prompt = unescape(re.search(r'name="prompt" value="([^"]+)"', page)[1])
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        sent = self.client.request("POST", path, urlencode({"move": move, "prompt": prompt}), form)
        assert sent.status < 400, sent.text

    def verified_record(self):
        status, record = self.client.api(f"/matches/{self.id}/record")
        assert status == 200
        verify(record)
        return record
