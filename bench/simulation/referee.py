"""Holds each new line of a match's log against what the people sent and were told.

The log says only in which order things happened. Whether they may happen is decided here.
"""

import json
from collections.abc import Callable
from dataclasses import replace

from bench.simulation.debts import Debts
from bench.simulation.machine import Machine
from bench.simulation.story import LOST, MINUTE, REPEATED, UNFAIR, WRONG_END, Story
from bench.simulation.tables import Chair, Move, Table, Turn
from bench.simulation.troubles import Troubles
from engine import BadRecord, Json, verify
from service.messages import events
from service.store import EntryKind

# A part counts as down only after a silence, and a crash may come before the outbox pauses.
_GRACE = 2 * MINUTE
_NEW_ENTRIES = """
    SELECT number, kind, seat, move, made_by, events FROM entry
    WHERE match_id = ? AND number > ? ORDER BY number
"""


class Referee:
    open_table: Callable[[str], Table]
    on_turn: Callable[[Chair], None]
    on_absent: Callable[[Chair], None]
    on_end: Callable[[Table], None]

    def __init__(self, story: Story, machine: Machine, troubles: Troubles, debts: Debts) -> None:
        self._story, self._machine, self._troubles, self._debts = story, machine, troubles, debts
        self.tables: dict[str, Table] = {}
        self._read_up_to: dict[str, int] = {}

    # What people do and are told.

    def tried(self, move: Move) -> None:
        move.last_try = self._story.now
        if move.first_try is None:
            move.first_try = move.last_try

    def acknowledged(self, move: Move) -> None:
        if move.acknowledged_at is not None:
            return
        move.acknowledged_at, table = self._story.now, move.chair.table
        if not (move.has_counted or move.is_loose or self._may_be_overtaken(move)) and move.fits:
            table.owed.append(move)
            self._debts.expect(LOST, f"The move {move}", lambda: move not in table.owed)

    def accepted(self, move: Move) -> None:
        if not move.has_counted:
            self._story.fail(LOST, f"The move {move} was accepted but not played")

    def declined(self, move: Move) -> None:
        if move.has_counted or move in move.chair.table.owed:
            self._story.fail(LOST, f"The move {move} was refused, though it was good")
        self._story.counts["Moves refused as late, or asked about"] += not move.was_declined
        move.was_declined = True

    def check_record(self, table: Table, record: Json) -> None:
        try:
            end = verify(record)
        except BadRecord as error:
            self._story.fail(WRONG_END, f"The record of {table.id} does not verify: {error}")
        played = [step for _, step in table.steps], table.position.state, table.position.resigned
        if (record["moves"], end.state, end.resigned) != played:
            self._story.fail(WRONG_END, f"The record of {table.id} is not what was played")

    # What the log says.

    def follow_logs(self) -> None:
        peek = self._machine.peek
        for match_id, last in peek.execute("SELECT id, last_entry FROM match").fetchall():
            if last > (read := self._read_up_to.get(match_id, 0)):
                self._read_up_to[match_id] = last
                for entry in peek.execute(_NEW_ENTRIES, (match_id, read)).fetchall():
                    self._story.tell(f"log {match_id} {entry[:5]}", entry[5].encode())
                    self._follow(match_id, *entry[1:])
                if table := self.tables.get(match_id):
                    table.carried_over.clear()

    def _follow(
        self, match_id: str, kind: str, seat: int, text: str, by: str | None, happened: str
    ) -> None:
        if kind == EntryKind.START:
            self.tables[match_id] = self.open_table(match_id)
        if not (table := self.tables.get(match_id)) or table.position.over:
            return
        if kind == EntryKind.MOVE:
            self._move(table.chairs[seat], text, by)
        elif kind == EntryKind.STOP:
            self._stop(table)
        elif kind == EntryKind.SERVICE:
            for event in json.loads(happened):
                self._event(table, event["kind"], event["data"])
        self._move_on(table)

    def _move(self, chair: Chair, text: str, by: str | None) -> None:
        table, step = chair.table, {"seat": chair.number, "move": text}
        if by:
            step["by"] = by
            self._story.counts[f"Moves by a {by}"] += 1
            if chair.person:
                self._time_is_up(chair)
                chair.misses += 1
        elif step in table.carried_over:
            table.carried_over.remove(step)
        else:
            self._count(self._sent_for(chair, text))
            chair.misses = 0
        table.steps.append((table.position, step))
        table.position, _ = table.position.play(chair.number, text)

    def _sent_for(self, chair: Chair, text: str) -> Move:
        sent = [it for it in chair.moves.get(chair.key, ()) if it.first_try is not None]
        unspent = [it for it in sent if it.text == text and not (it.has_counted or it.was_declined)]
        if not unspent:
            how = f"{text!r} was played for {chair.key} more often than {chair} sent it for that"
            self._story.fail(REPEATED, how)
        return unspent[0]

    def _count(self, move: Move) -> None:
        owed, rivals = move.chair.table.owed, move.chair.moves[move.key]
        assert move.first_try is not None
        for other in rivals:
            if other is not move and other in owed and other.acknowledged_at < move.first_try:
                self._story.fail(LOST, f"The move {other} was passed over for a later one")
            is_later = other.has_counted and other.written_at > move.written_at + 1
            if is_later and move.way == other.way == "mail" and self._clock_was_right(rivals):
                self._story.fail(REPEATED, f"The move {move} replaced one that was mailed later")
        move.has_counted = True
        self._story.counts["Plans and changed seals"] += move.chair.turn is None
        owed[:] = [each for each in owed if each is not move]
        self._story.counts[f"Moves by {move.way}"] += 1
        self._story.counts["Moves in loose words, played at once"] += move.is_loose

    def _may_be_overtaken(self, move: Move) -> bool:
        """A mail gives way to a move that seems to have been made after it was written."""
        rivals = move.chair.moves[move.key]
        tries = [each.last_try for each in rivals if each is not move and each.last_try is not None]
        is_in_doubt = bool(tries) and not self._clock_was_right(rivals)
        return move.way == "mail" and (is_in_doubt or any(at >= move.written_at for at in tries))

    def _clock_was_right(self, moves: list[Move]) -> bool:
        return moves[0].written_at > self._troubles.clock_right_from

    def _time_is_up(self, chair: Chair) -> None:
        person, turn, table = chair.person, chair.turn, chair.table
        assert person
        for move in table.owed:
            if move.chair is chair:
                self._story.fail(LOST, f"The move {move} arrived in time and lost to the deadline")
        if chair.plays_itself:
            return
        told_at = turn and (turn.told_at.get("mail") if person.address else turn.opened_at)
        if told_at is None:
            self._story.fail(UNFAIR, f"{chair} ran out of time and was never told of the turn")
        had = self._troubles.time_to_move(told_at, person.absences)
        if had < table.limit - _GRACE:
            self._story.fail(UNFAIR, f"{chair} had {had:.0f} s of {table.limit} s")
        self._story.counts["Turns that ran out, each after its full time"] += 1

    def _event(self, table: Table, kind: str, data: Json) -> None:
        chair = table.chairs[data.get("seat") or 0]
        match kind:
            case events.Note.kind:
                if data["text"] in chair.has_said:
                    self._story.fail(REPEATED, f"A note of {chair} was kept twice")
                chair.has_said.add(data["text"])
                self._story.counts["Private notes, each kept once"] += 1
            case events.TookBack.kind:
                self._take_back(chair)
            case events.Resigned.kind if "resign" not in chair.has_said:
                self._story.fail(REPEATED, f"{chair} resigned without asking to")
            case events.Resigned.kind | events.Forfeit.kind:
                if kind == events.Forfeit.kind:
                    self._time_is_up(chair)
                table.position = table.position.resign(chair.number)
                self._story.counts["Resignations and forfeits"] += 1
            case events.Absent.kind:
                self.on_absent(chair)
            case events.Shelved.kind:
                for each in table.chairs:
                    each.misses = 3
                    self.on_absent(each)
            case events.Back.kind | events.Woken.kind:
                chair.misses = 0
                for each in table.chairs if kind == events.Woken.kind else [chair]:
                    each.turn = None

    def _take_back(self, asker: Chair) -> None:
        table = asker.table
        for chair in table.chairs:
            word = "undo" if chair is asker else "allow"
            if chair.person and not chair.has_resigned and word not in chair.has_said:
                self._story.fail(LOST, f"A move went back, though {chair} did not say {word}")
            chair.has_said.discard(word)
        while True:
            before, step = table.steps.pop()
            if step["seat"] not in before.waiting:
                table.carried_over.append(step)
            elif step["seat"] == asker.number and "by" not in step:
                break
        take_backs = table.position.take_backs + 1
        table.position = replace(before, resigned=table.position.resigned, take_backs=take_backs)
        self._story.counts["Take-backs"] += 1

    def _stop(self, table: Table) -> None:
        staying = [chair for chair in table.chairs if not chair.has_resigned]
        if len(staying) > 1 and any(chair.person for chair in staying):
            self._story.fail(WRONG_END, f"{table.id} was stopped with people still playing")
        table.position = table.position.stop()

    def _move_on(self, table: Table) -> None:
        table.owed[:] = [move for move in table.owed if move.fits]
        waiting = table.position.waiting
        for chair in table.chairs:
            key = chair.key if chair.number in waiting else None
            if key != (chair.turn and chair.turn.key):
                chair.turn = Turn(key, self._story.now) if key else None
                if key:
                    self.on_turn(chair)
        if table.position.over:
            self.on_end(table)
