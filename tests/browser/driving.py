"""Chromium's tabs, and matches for them to look at."""

import re
import secrets
from urllib.parse import urlencode

from tests.support.needs import eventually, program
from tests.support.served import HOST_TOKEN

PHONE = {"width": 360, "height": 740}
# This only ends a hang. It asserts no speed.
PATIENCE_MS = 60_000

_NAMES = ("Ada", "Zoë", "Kenji", "Di", "Ed", "Flo")
_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)


def launch(playwright):
    return playwright.chromium.launch(executable_path=program("chromium"), args=_OFFLINE)


def new_address(name):
    return f"{name}.{secrets.token_hex(3)}@example.org"


class Tabs:
    def __init__(self, browser, site):
        self._browser, self._site, self._contexts = browser, site, []
        self._errors, self._forgiven = [], []

    def open(self, path=None, **options):
        """A phone of its own. Motion is reduced, or each tap would wait for things to settle."""
        usual = {"viewport": PHONE, "reduced_motion": "reduce", "timezone_id": "Europe/London"}
        context = self._browser.new_context(base_url=self._site.url, **usual | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._note_error)
        context.on("weberror", lambda thrown: self._errors.append(str(thrown.error)))
        self._contexts.append(context)
        page = context.new_page()
        if path:
            page.goto(path)
        return page

    def _note_error(self, line):
        if line.type == "error":
            self._errors.append(f"{line.text} at {line.location['url']}")

    def forgive(self, cause):
        """Chromium logs every failed request, even one that a test makes fail."""
        self._forgiven.append(cause)

    def errors(self):
        return [e for e in self._errors if not any(cause in e for cause in self._forgiven)]

    def close(self):
        for context in self._contexts:
            context.close()


class Table:
    """A match that is set up, and can be played on, behind the browser's back."""

    def __init__(self, site, game, players=2, language="en"):
        self._site = site
        self.addresses = [new_address(f"p{seat}") for seat in range(players)]
        seats = [
            {"name": name, "email": address, "language": language, "time_zone": "Europe/London"}
            for name, address in zip(_NAMES, self.addresses, strict=False)
        ]
        body = {"game": game, "players": seats, "invite": False, "seed": "lantern"}
        status, match = site.api("/matches", body, token=HOST_TOKEN)
        assert status == 201, match
        self.id, self._tokens = match["id"], [seat["token"] for seat in match["seats"]]

    def path(self, seat=None):
        """By default, the page of a player who is to move."""
        return f"/s/{self._tokens[self.awaited() if seat is None else seat]}"

    def state(self, seat=None):
        token = None if seat is None else self._tokens[seat]
        return self._site.api(f"/matches/{self.id}", token=token)[1]

    def awaited(self):
        return next(iter(self.state()["waiting"]), None)

    def skip(self, moves):
        for _ in range(moves):
            seat, path = self.awaited(), f"/matches/{self.id}/moves"
            token, prompt = self._tokens[seat], self.state(seat)["prompt"]
            best = max(self._site.api(path, token=token)[1], key=lambda m: m.get("points", 0))
            self._site.api(path, {"prompt": prompt, "move": best["move"]}, token=token)
            self.await_move(seat, prompt)
        return self

    def await_move(self, seat, prompt):
        def has_moved():
            state = self.state(seat)
            return seat not in state["waiting"] or state["prompt"] != prompt

        eventually(has_moved, "the move")

    def command(self, seat, verb, text=""):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        self._site.request("POST", self.path(seat), urlencode({"verb": verb, "text": text}), form)

    def end(self):
        for seat in range(len(self._tokens)):
            self.command(seat, "end")
        eventually(lambda: self.state()["status"] == "finished", "the end")
        return self

    def moves(self):
        """This ends the match, since only then is there a record."""
        if self.state()["status"] != "finished":
            self.end()
        return self._site.api(f"/matches/{self.id}/record")[1]["moves"]


def glance(page):
    """Coming back to a tab makes it poll at its quickest."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def mailed_link(site, address, kind):
    """The path of a link, such as /in/..., in the latest mail to this address."""

    def look():
        mailroom = site.request("GET", f"/mailroom?{urlencode({'to': address})}&text").text
        return address in mailroom and re.search(rf"/{kind}/[a-z2-7]{{32}}", mailroom)

    return eventually(look, f"a link to /{kind}/")[0]
