"""From a posted form to commands in the inbox, and from their rulings to what a page says."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode

from flask import abort, redirect, request
from werkzeug import Response

from engine import Json, Refusal
from engine.chance import digest
from service.commands import LETTERS, Command
from service.inbox import queue as inbox
from service.messages import refusals
from service.messages.notices import (
    AnyNotice,
    DidYouMean,
    Gave,
    GuestAdded,
    GuestRemoved,
    Moved,
    MoveStands,
    Noted,
    Notice,
    NotMailed,
    NudgeSent,
    PlayingOn,
    Refused,
    Said,
    Set,
    SetAside,
    TakeBackAwaits,
    TakenBack,
    Tried,
    TriedInVain,
    first,
)
from service.runtime.transaction import transaction
from service.views.answers import still_true
from service.views.preferences import Preferences
from service.web import visitors
from service.web.context import site

# Settings that have a form to themselves.
_SET_ALONE = ("address", "notify", "push")
PLAYER_VERBS = frozenset({"away", "back", "stop", "links", "set", "withdraw", *_SET_ALONE})

_MOST_COMMANDS = 8
_FLEETING = (
    *(Moved, Said, Noted, Set, NudgeSent, Gave, GuestAdded, GuestRemoved, PlayingOn),
    *(TakeBackAwaits, TakenBack, MoveStands),
)
_BAD = Refused | TriedInVain | SetAside | NotMailed


@dataclass(frozen=True)
class FormResult:
    """How the commands of one form stand. A page's address names them by their `keys`.

    Row ids would do, but they count everybody's commands, changes of a seal included.
    """

    keys: Sequence[str] = ()
    notices: Sequence[Notice] = ()
    pending: bool = False
    # The form's fields, if they are to be shown again.
    typed: Mapping[str, str] = field(default_factory=dict)

    def first(self, kind: type[AnyNotice]) -> AnyNotice | None:
        return first(kind, self.notices)

    @property
    def shown(self) -> Sequence[Notice]:
        """When no mail could be sent, that is all there is to say: the rest would promise one."""
        not_mailed = self.first(NotMailed)
        return [not_mailed] if not_mailed else self.notices

    @property
    def question(self) -> list[tuple[str, Json]]:
        """The moves to offer, each with its letter."""
        asked = self.first(DidYouMean)
        return list(zip(LETTERS, asked.choices, strict=False)) if asked else []

    @property
    def is_bad(self) -> bool:
        return any(isinstance(each, _BAD) for each in self.notices)

    @property
    def is_fleeting(self) -> bool:
        """Whether it needs no second reading, and so may fade away."""
        return all(isinstance(each, _FLEETING) for each in self.notices)

    @property
    def status(self) -> int:
        if refused := self.first(Refused):
            is_untimely = refused.rule in refusals.ABOUT_TIMING
            return 409 if is_untimely else visitors.status_of(refused.rule)
        if self.first(DidYouMean):
            return 422
        return 202 if self.pending else 200

    @property
    def query(self) -> str:
        return urlencode({"did": self.keys}, doseq=True)

    def see_at(self, path: str, **more: str) -> Response:
        query = urlencode({"did": self.keys, **more}, doseq=True)
        return redirect(f"{path}?{query}" if query else path, 303)


def commands_in_form(verb: str, allowed: Collection[str], now_set: Preferences) -> list[Command]:
    if verb not in allowed:
        abort(400)
    text = request.form.get("text", "")
    if verb == "set":
        return _changed_settings(now_set)
    if verb in _SET_ALONE:
        return [Command("set", f"{verb} {text}")]
    return [Command(verb, text)]


def submit_and_wait(
    origin: inbox.Origin, commands: Sequence[Command], form_key: str, prompt: str | None = None
) -> FormResult:
    """Store each command once for this `form_key`, and wait a moment for the rulings."""
    keys = [key_of(command, form_key, prompt) for command in commands]
    try:
        for command, key in zip(commands, keys, strict=True):
            _count_for_visitor(origin, command, key)
    except Refusal as refusal:
        return FormResult(notices=[Refused.of(refusal)], typed=request.form.to_dict())
    give_up = time.monotonic() + inbox.WAIT_SECONDS
    for command, key in zip(commands, keys, strict=True):
        row_id = inbox.submit(site(), origin, command, prompt, key)
        inbox.await_ruling(site(), row_id, max(0, give_up - time.monotonic()))
    return result_of(origin, keys)


def _count_for_visitor(origin: inbox.Origin, command: Command, key: str) -> None:
    """Bound what a player with no address can cause. The worker cannot: it knows no visitor."""
    is_address = command.verb == "set" and command.text.startswith("address ")
    if is_address or command.verb == "rematch":
        with transaction(site()) as tx:
            if inbox.submitted(tx.session, origin, key) is None:
                (visitors.count_mails if is_address else visitors.count_start)(tx)


def key_of(command: Command, form_key: str, prompt: str | None = None) -> str:
    return digest(ascii((form_key, command.verb, command.text, prompt)))[:20]


def result_of(origin: inbox.Origin, keys: Sequence[str] | None = None) -> FormResult:
    """The answer to the commands with these keys, or else to those named in the page's address."""
    keys = request.args.getlist("did")[:_MOST_COMMANDS] if keys is None else keys
    if not keys:
        return FormResult()
    with site().store.read() as session:
        rows = [row for key in keys if (row := inbox.submitted(session, origin, key))]
        told = [notice for row in rows for notice in still_true(session, row, site().now())]
    told += [SetAside() for row in rows if row.set_aside_at and row.notices is None]
    answer = FormResult(keys, told, pending=any(row.due_at for row in rows))
    if not any(isinstance(each, Refused | Tried | TriedInVain | DidYouMean) for each in told):
        return answer
    stored = {
        "verb": (rows[-1].verb or "").removeprefix("typed-"),
        "text": rows[-1].text,
        "move": rows[-1].text,
    }
    return FormResult(keys, told, answer.pending, request.form.to_dict() or stored)


def _changed_settings(now_set: Preferences) -> list[Command]:
    """Those that differ from what the form showed, which a newer change may have replaced."""
    form, changed = request.form, {}
    for key, current in now_set.as_typed().items():
        wanted = form.get(key, current).strip()
        # The browser's zone is shown until one is set, and saving the form accepts it.
        shown = current if key == "zone" and not current else form.get(f"was.{key}", current)
        if key in form and wanted != shown:
            changed[key] = wanted
    if changed.get("sleep") == "":
        changed["sleep"] = "none"
    return [Command("set", f"{key} {value}") for key, value in changed.items()]
