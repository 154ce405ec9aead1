"""How the people play: when they look, what they send, and by which way."""

import json
from collections.abc import Callable
from functools import partial
from itertools import cycle

from selectolax.lexbor import LexborHTMLParser
from werkzeug.test import TestResponse

from bench.simulation.leaks import Leaks
from bench.simulation.mailboxes import Mailboxes
from bench.simulation.referee import Referee
from bench.simulation.story import DAY, LOST, MINUTE, Story
from bench.simulation.tables import Chair, Move
from bench.simulation.wires import Mail, Wires, bearing

_LOOSE = ("Going with {}, thanks!", "Hi all,\n\n{} please\n\nCheers", "a sneaky {}", "maybe {}?")
_NO_MOVE = ("not {}", "Sorry, busy week!")


class Players:
    def __init__(
        self, story: Story, wires: Wires, mailboxes: Mailboxes, referee: Referee, leaks: Leaks
    ) -> None:
        self._story, self._wires, self._mailboxes = story, wires, mailboxes
        self._referee, self._leaks = referee, leaks
        # In turn and not by chance, so that even a short run has them all.
        self._channels = cycle(["push", "hook", None, None, None, None])

    # Hearing of things.

    def hears_of_turn(self, chair: Chair, key: str) -> None:
        """Most people are prompt, a few cut it fine, and now and then one drops out for a while."""
        story, limit = self._story, chair.table.limit
        if story.chance(0.015):
            chair.busy_until = story.now + story.within(6 * limit)
        wait = limit * 0.9 if story.chance(0.02) else 0
        story.after(wait + story.within(limit / story.pick({5: 1, 50: 1})), self._play, chair, key)

    def hears_of_absence(self, chair: Chair) -> None:
        if chair.person and not chair.has_resigned:
            wait = max(chair.busy_until - self._story.now, 0) + self._story.within(10 * MINUTE)
            self._story.after(wait, self._come_back, chair)

    def reads(self, mail: Mail, chair: Chair | None, key: str | None) -> None:
        story = self._story
        if mail.kind == "invitation":
            story.after(story.within(DAY), self._reply, mail, "Count me in!")
        elif chair and mail.says("Reply “yes” to allow it"):
            story.after(story.within(MINUTE), self._answer_undo, chair, mail)
        if chair and key:
            if not chair.turn_mails:
                story.after(0, self.settle_in, chair)
            chair.turn_mails[key] = mail.reply_to
            self.hears_of_turn(chair, key)

    def settle_in(self, chair: Chair) -> None:
        person, channel = chair.person, next(self._channels)
        if channel == "push":
            text = json.dumps(self._wires.new_phone(person))
            form = {"verb": "subscribe", "text": text}
            self._post(chair, form, lambda _: setattr(chair, "has_push", True))
        elif channel == "hook" and not person.address:
            form = {"verb": "notify", "text": self._wires.new_hook(person)}
            self._post(chair, form, lambda _: setattr(person, "has_hook", True))

    # Moving.

    def _play(self, chair: Chair, key: str) -> None:
        """The turn may be over by now, which someone who answers its mail cannot know."""
        story, person = self._story, chair.person
        busy_until = max([chair.busy_until, *(end for _, end in person.absences[-1:])])
        if story.now < busy_until:
            story.after(busy_until - story.now + story.within(MINUTE), self._play, chair, key)
            return
        way = story.pick(person.ways)
        if chair.table.position.over or chair.has_resigned:
            return
        if way == "mail" and key in chair.turn_mails:
            self._move_by_mail(chair, key)
        elif way == "page":
            self._wires.request(person, f"/s/{chair.token}", partial(self._move_on_page, chair))
        else:
            self._move_by_api(chair, key)
        self._perhaps_more(chair, key)

    def _choose(self, chair: Chair, key: str, way: str) -> Move | None:
        """A move that is legal now, and that has not been sent for this prompt yet."""
        story, sent = self._story, chair.moves.setdefault(key, [])
        taken = {move.text for move in sent if not move.was_declined}
        texts = [text for text in self._options(chair) if text not in taken]
        if not texts:
            return None
        sent.append(Move(chair, key, story.dice.choice(texts), way, story.now))
        return sent[-1]

    def _options(self, chair: Chair) -> list[str]:
        """Those that score, if any do. The engine lists no plans, so they are added here."""
        position = chair.table.position
        prompt, choices = position.prompts.get(chair.number), position.moves(chair.number)
        if prompt and prompt.kind == "plan":
            return [f"haunt {kid['place']}" for kid in position.view(None)["street"] if kid]
        is_seal = prompt and prompt.kind == "ghost"
        plan = " haunt best" if is_seal and self._story.chance(0.2) else ""
        return [each.move + plan for each in [it for it in choices if it.points] or choices]

    def _move_by_api(self, chair: Chair, key: str) -> None:
        if not (move := self._choose(chair, key, "API")):
            return

        def answered(response: TestResponse) -> None:
            self._referee.acknowledged(move)
            if response.status_code == 200:
                self._referee.accepted(move)
            if response.status_code < 300:
                self._leaks.check_view(chair.table, chair, response.json["view"])
            else:
                self._referee.declined(move)

        once = {"Idempotency-Key": f"{key} {len(chair.moves[key])}"}
        self._wires.request(
            chair.person,
            f"/api/matches/{chair.table.id}/moves",
            answered,
            partial(self._referee.tried, move),
            may_repeat=True,
            json={"prompt": key, "move": move.text},
            **bearing(chair.token, **once),
        )

    def _move_on_page(self, chair: Chair, page: TestResponse) -> None:
        story, form = self._story, _form(page, "#typed-move")
        if chair.key and chair.turn and not chair.has_resigned and form.get("prompt") != chair.key:
            story.fail(LOST, f"The page of {chair} does not ask for {chair.key}")
        if not form or not (move := self._choose(chair, form["prompt"], "page")):
            return

        def answered(response: TestResponse) -> None:
            self._referee.acknowledged(move)
            if response.status_code >= 400:
                self._referee.declined(move)

        headers = {"Sec-Fetch-Dest": story.dice.choice(["empty", "document"])}
        tried = partial(self._referee.tried, move)
        post = partial(self._post, may_repeat=True, on_try=tried, headers=headers)
        story.after(story.within(20), post, chair, form | {"move": move.text}, answered)

    def _move_by_mail(self, chair: Chair, key: str) -> None:
        story, to = self._story, chair.turn_mails[key]
        if not (move := self._choose(chair, key, "mail")):
            return
        move.is_loose = story.chance(0.25)
        text = (story.dice.choice(_LOOSE) if move.is_loose else "{}").format(move.text)
        if not move.is_loose and story.chance(0.2):
            text += f"\nnote: {self._leaks.new_secret(chair.person)}"
        self._mailboxes.send_move(move, to, text, partial(self._asked_about, move))

    def _asked_about(self, loose: Move, question: Mail) -> None:
        story, chair = self._story, loose.chair
        sent = chair.moves[loose.key]
        if all(move.was_declined for move in sent if move.text == loose.text):
            sent.append(move := Move(chair, loose.key, loose.text, "mail", story.now))
            is_it = question.says("Do you mean this?") and question.says(move.text)
            story.counts["Moves in loose words, asked about and confirmed"] += (
                question.says("do you mean?") or is_it
            )
            # A refusal shows the turn that is open now, which may be a later one.
            to = question.reply_to if is_it else chair.turn_mails[move.key]
            self._mailboxes.send_move(move, to, "yes" if is_it else move.text)

    # All else.

    def _perhaps_more(self, chair: Chair, key: str) -> None:
        story = self._story
        whims: dict[Callable[[Chair, str], None] | None, float] = {
            None: 780,
            self._think_again: 70,
            self._answer_an_old_turn: 20,
            self._ask_to_undo: 60,
            self._write_no_move: 10,
            self._note: 10,
            self._watch: 15,
            self._go_away: 30,
            self._resign: 2,
        }
        if whim := story.pick(whims):
            story.after(story.within(story.dice.choice([5, MINUTE])), whim, chair, key)

    def _think_again(self, chair: Chair, key: str) -> None:
        """Another seal, a plan, or a second move for a turn that may be over."""
        prompt = chair.table.position.prompts.get(chair.number)
        self._play(chair, prompt.key if prompt and prompt.secret else key)

    def _answer_an_old_turn(self, chair: Chair, _: str) -> None:
        """Once a move is wanted again, so that the move is legal and only its prompt is wrong."""
        old = self._story.dice.choice(list(chair.moves) or [""])
        if old:
            self._story.after(self._story.within(chair.table.limit / 5), self._play, chair, old)

    def _write_no_move(self, chair: Chair, _: str) -> None:
        if (to := chair.turn_mails.get(chair.key or "")) and not chair.has_resigned:
            dice = self._story.dice
            text = dice.choice(_NO_MOVE).format(dice.choice(self._options(chair)))
            self._wires.write(chair.person, to, text)

    def _note(self, chair: Chair, _: str) -> None:
        form = {"verb": "note", "text": self._leaks.new_secret(chair.person)}
        self._post(chair, form, may_repeat=True)

    def _watch(self, chair: Chair, _: str) -> None:
        table = chair.table

        def look(response: TestResponse) -> None:
            self._leaks.check_view(table, None, response.json["view"])

        self._wires.request(None, f"/api/matches/{table.id}", look)
        self._wires.request(None, f"/m/{table.id}")

    def _ask_to_undo(self, chair: Chair, key: str) -> None:
        story = self._story
        asked = partial(chair.has_said.add, "undo")
        if key in chair.turn_mails:
            self._wires.write(chair.person, chair.turn_mails[key], "undo", asked)
        else:
            self._post(chair, {"verb": "undo", "text": key}, on_try=asked)
        for other in chair.table.chairs:
            if other is not chair and other.person and not other.person.address:
                look = other.person, f"/s/{other.token}", partial(self._allow_on_page, other)
                story.after(10 + story.within(10), self._wires.request, *look)

    def _answer_undo(self, chair: Chair, question: Mail) -> None:
        if self._story.chance(0.8):
            allowed = partial(chair.has_said.add, "allow")
            self._wires.write(chair.person, question.reply_to, "yes", allowed)
        else:
            self._reply(question, "no")

    def _allow_on_page(self, chair: Chair, page: TestResponse) -> None:
        if form := _form(page, 'form:has([value="allow-undo"])'):
            self._post(chair, form, on_try=partial(chair.has_said.add, "allow"))

    def _resign(self, chair: Chair, _: str) -> None:
        chair.has_said.add("resign")
        self._post(chair, {"verb": "resign"})

    def _go_away(self, chair: Chair, key: str) -> None:
        """Not soon after saying `away` or `back`, since that mail may still be on its way."""
        story, person = self._story, chair.person
        last, until = person.last_came_or_went, story.now + DAY
        is_settled = last is None or story.now > last + 7 * DAY
        if key not in chair.turn_mails or len(person.absences) > 4 or not is_settled:
            return
        person.last_came_or_went = left_at = story.now

        def confirmed(mail: Mail) -> None:
            if mail.says("You are away until") and person.last_came_or_went == left_at:
                story.counts["Absences"] += 1
                # A site's clock that is fast ends the absence that much sooner.
                person.absences.append((story.now, max(story.now, until - 60 * MINUTE)))

        self._mailboxes.ask(person, chair.turn_mails[key], "away 1 day", confirmed)

    def _come_back(self, chair: Chair) -> None:
        story, person = self._story, chair.person
        if chair.table.position.over or not chair.plays_itself or chair.has_resigned:
            return
        person.last_came_or_went = story.now
        person.absences[:] = [(start, min(end, story.now)) for start, end in person.absences]
        story.counts["Seats reclaimed from the stand-in"] += 1
        if chair.turn_mails:
            self._wires.write(person, next(iter(chair.turn_mails.values())), "back")
        else:
            self._post(chair, {"verb": "back"})

    def _reply(self, mail: Mail, text: str) -> None:
        self._wires.write(mail.to, mail.reply_to, text)

    def _post(self, chair: Chair, form: dict[str, str], *then: Callable, **how: object) -> None:
        """A form that was not read from a page gets a key of its own, as if it had been."""
        form = {"revision": str(self._story.now)} | form
        self._wires.request(chair.person, f"/s/{chair.token}", *then, data=form, **how)


def _form(page: TestResponse, selector: str) -> dict[str, str]:
    fields = LexborHTMLParser(page.text).css(f"{selector} input[type=hidden]")
    return {each.attributes["name"]: each.attributes["value"] or "" for each in fields}
