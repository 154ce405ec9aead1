"""Everything that passes between the people and the site: mail, requests and posts."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from email import message_from_bytes
from email.header import decode_header, make_header
from email.utils import format_datetime
from itertools import count
from typing import Any

from werkzeug.test import TestResponse

from bench.simulation.leaks import Leaks
from bench.simulation.machine import EPOCH, Crash, Machine
from bench.simulation.story import ERROR, HOUR, MINUTE, Story
from bench.simulation.tables import Person
from bench.simulation.troubles import Troubles
from engine import Json
from service.channels import http
from service.mail.envelope import Envelope
from service.mail.incoming import intake
from service.web.app import WebConfig, create_app
from tests.support.stand_in import Phone, Received

HOST_TOKEN = "the-token-of-the-host"
# Posts are handed over in this process, and no connection is ever made.
ORIGIN = "https://posts.invalid"


@dataclass(frozen=True)
class Mail:
    to: Person
    id: str
    kind: str
    match_id: str | None
    reply_to: str
    in_reply_to: str | None
    subject: str
    text: str

    def says(self, words: str) -> bool:
        return words in " ".join(self.text.split())


def _nothing(*_: object) -> None:
    pass


class Wires:
    """It is the site's relay, and the server that `Phone` wants."""

    origin = ORIGIN
    on_mail: Callable[[Mail], None]
    on_push: Callable[[Person, Json], None]
    on_hook: Callable[[Person, str], None]

    def __init__(self, story: Story, machine: Machine, troubles: Troubles, leaks: Leaks) -> None:
        self._story, self._machine, self._troubles, self._leaks = story, machine, troubles, leaks
        app = create_app(machine.site, WebConfig(host_token=HOST_TOKEN))
        self._client = app.test_client(use_cookies=False)
        self._serial = count()
        self._arrived: set[str] = set()
        self.mailboxes: dict[str, Person] = {}
        self.ends: dict[str, Phone] = {}
        self._owners: dict[str, Person] = {}

    # Mail to the site.

    def write(
        self,
        person: Person,
        to: str,
        text: str,
        on_try: Callable[[], None] = _nothing,
        on_taken: Callable[[str], None] = _nothing,
    ) -> str:
        """Returns the Message-ID. The mail may be slow, and may be delivered twice."""
        story, written_at = self._story, self._story.now
        message_id = f"<{next(self._serial)}@example.org>"
        date = format_datetime(EPOCH + timedelta(seconds=int(story.now)))
        raw = (
            f"From: {person.address}\nTo: {to}\nSubject: Re: Your turn\nDate: {date}\n"
            f"Message-ID: {message_id}\nContent-Type: text/plain; charset=utf-8\n\n"
            f"{text}\n\n> Your turn\n"
        ).encode()

        def deliver() -> None:
            on_try()
            story.tell(f"mail {message_id} from {person.name}: {text!r}", raw)
            site = self._machine.site
            self._machine.run(lambda: intake.receive(site, raw, Envelope()))
            story.counts["Faults: mails that came after a later one"] += (
                written_at < person.newest_mail_taken
            )
            person.newest_mail_taken = max(person.newest_mail_taken, written_at)
            on_taken(message_id)

        story.after(self._time_on_the_way(), self._insist, deliver)
        self._perhaps_again("mails", deliver)
        return message_id

    def _time_on_the_way(self) -> float:
        return self._story.within(self._story.pick({5: 85, 10 * MINUTE: 10, 3 * HOUR: 5}))

    # Requests.

    def request(
        self,
        person: Person | None,
        path: str,
        then: Callable[[TestResponse], None] = _nothing,
        on_try: Callable[[], None] = _nothing,
        *,
        may_repeat: bool = False,
        **options: Any,
    ) -> None:
        """It is made again until it is answered. With no person, it is a spectator's."""

        def ask() -> None:
            on_try()
            response = self._open(path, options)
            self._leaks.check_text(person, response.text)
            then(response)

        self._insist(ask)
        if may_repeat:
            self._perhaps_again("requests", ask)

    def as_host(self, path: str, body: Json | None = None) -> Json:
        """No crash strikes these, since a request that starts a match has no idempotency key."""
        options = {"json": body} if body else {}
        response = self._open(path, options | bearing(HOST_TOKEN), mortal=False)
        if response.status_code >= 300:
            self._story.fail(ERROR, f"{path} answered {response.text}")
        return response.json

    def _open(self, path: str, options: dict[str, Any], *, mortal: bool = True) -> TestResponse:
        body = options.get("json") or options.get("data") or {}
        method = "POST" if body else "GET"
        response = self._machine.run(
            lambda: self._client.open(path, method=method, **options), mortal=mortal
        )
        # Not the whole body, since a phone's keys are the one thing that the seed does not fix.
        asked = [body[name] for name in ("verb", "prompt", "move") if name in body]
        self._story.tell(f"{method} {path} {asked}: {response.status_code}", response.data)
        if response.status_code not in (200, 201, 202, 303, 409, 422):
            self._story.fail(ERROR, f"{method} {path} answered {response.status}")
        return response

    def _insist(self, attempt: Callable[[], None], wait: float = 2) -> None:
        try:
            attempt()
        except Crash:
            self._story.after(wait, self._insist, attempt, min(2 * wait, 30 * MINUTE))

    def _perhaps_again(self, what: str, attempt: Callable[[], None]) -> None:
        story = self._story
        if story.chance(0.1):
            story.counts[f"Faults: {what} that came twice"] += 1
            story.after(
                story.within(story.dice.choice([1, MINUTE, 9 * HOUR])), self._insist, attempt
            )

    # Mail from the site.

    def send(self, sender: str, recipient: str, message: bytes) -> None:
        self._machine.step()
        self._troubles.at_the_relay(recipient)
        mail = self._read(self.mailboxes[recipient], message)
        self._story.tell(f"mail {mail.id} to {mail.to.name}: {mail.subject}", message)
        if mail.id in self._arrived:
            self._story.counts["Mails repeated, under the same Message-ID"] += 1
        else:
            self._arrived.add(mail.id)
            self._story.counts["Mails that arrived"] += 1
            self.on_mail(mail)
        self._machine.step()

    def _read(self, person: Person, raw: bytes) -> Mail:
        message = message_from_bytes(raw)
        subject = str(make_header(decode_header(message["Subject"])))
        parts = {
            part.get_content_subtype(): part.get_payload(decode=True).decode()
            for part in message.walk()
            if not part.is_multipart()
        }
        self._leaks.check_text(person, " ".join([subject, *message.values(), *parts.values()]))
        return Mail(
            person,
            message["Message-ID"],
            message["X-Ghostpost-Kind"],
            message["X-Ghostpost-Match"],
            message["Reply-To"],
            message["In-Reply-To"],
            subject,
            parts["plain"],
        )

    # Push and chat hooks.

    def new_phone(self, person: Person) -> Json:
        return Phone(self, self._new_path(person)).subscription

    def new_hook(self, person: Person) -> str:
        return ORIGIN + self._new_path(person)

    def _new_path(self, person: Person) -> str:
        path = f"/{self._leaks.new_secret(None)}"
        self._owners[path] = person
        return path

    def post(self, url: str, message: http.Message) -> http.Answer:
        self._machine.step()
        story, path = self._story, url.removeprefix(ORIGIN)
        if self._troubles.posts_fail:
            story.counts["Faults: posts refused for now"] += 1
            return http.Answer(503, timedelta())
        person, phone = self._owners[path], self.ends.get(path)
        if phone:
            phone.received[:] = [Received(path, message.headers, message.body)]
            (shown,) = phone.shown
            text = json.dumps(shown)
            self.on_push(person, shown)
        else:
            text = f"{message.body.decode()} {message.headers['Click']}"
            self.on_hook(person, text)
        self._leaks.check_text(person if phone else None, text)
        story.counts["Pushes that arrived" if phone else "Posts that reached a hook"] += 1
        story.tell(f"post to {person.name}: {text}")
        self._machine.step()
        return http.Answer(201, timedelta())


def bearing(token: str, **more: str) -> dict[str, Any]:
    return {"headers": {"Authorization": f"Bearer {token}", **more}}
