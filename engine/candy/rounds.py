"""The course of a match: each move, and all that follows from it until someone must be asked.

A kid in an event is `{place, name, name_ja}`. Abilities have events of their own, in `actions`.

For one seat alone, each with `seat`:
    keeping        treats             the starting treats chosen, each time
    sealed         ghosts, plan       each time; a plan is a list of places and perhaps "best"
    planned        plan               made after the reveal
    plan-followed  plan, kid          comes just before its `haunted`
    plan-failed    plan               nothing in it applied, so the seat is asked

Public:
    has-sealed     seat, phase        only the first time; `phase` is "keep" or "ghost"
    kept           treats             announced; a list by seat
    round          round              the kids have their treats, and ghosts are asked for
    revealed       round, turns       announced; each turn is `{seat, value, drew}`, and `drew` is
                                      null or the tie-break's kid, `{name, name_ja, tie}`
    haunted        seat, value, kid, treats     `treats` are those taken
    scared         seat, kid, points            before the kid's yellow ability
    arrived        kid                a new kid fills the place
    ended          reason             "played", "empty-street" or "stopped"
"""

from dataclasses import replace

from engine.candy import pieces
from engine.candy.actions import Action, Answer, answers
from engine.candy.deck import Deck
from engine.candy.reveal import turn_json, turn_order
from engine.candy.state import Place, Plan, Player, Question, State
from engine.candy.table import Table
from engine.chance import shuffled


def deal(deck: Deck, seed: str, players: int) -> State:
    cards = shuffled(range(len(pieces.CRAVINGS)), seed, "cravings")
    kids = shuffled(range(len(deck)), seed, "kids")
    bag = shuffled(pieces.BAG, seed, "bag")
    hands = (pieces.GHOSTS,) * pieces.ghost_sets(players)
    each, length = pieces.treats_drawn(players), pieces.street_length(players)
    draws = [pieces.in_order(bag[seat * each :][:each]) for seat in range(players)]
    return State(
        round=1,
        phase="keep",
        players=tuple(Player(cards[seat], hands, drawn) for seat, drawn in enumerate(draws)),
        street=tuple(Place(kid) for kid in kids[:length]),
        stack=tuple(kids[length:]),
        bag=tuple(bag[players * each :]),
    )


def keep(table: Table, seat: int, treats: tuple[str, ...]) -> None:
    table.whisper(seat, "keeping", treats=list(treats))
    _note_seal(table, seat)
    table.change_player(seat, keeping=treats)
    if all(player.has_sealed for player in table.players):
        table.announce("kept", treats=[list(player.keeping) for player in table.players])
        for owner, player in enumerate(table.players):
            table.discards += pieces.without(player.drawn, player.keeping)
            table.change_player(owner, treats=player.keeping, drawn=(), keeping=())
        _begin_round(table)


def seal(table: Table, seat: int, ghosts: tuple[int, ...], plan: Plan) -> None:
    table.whisper(seat, "sealed", ghosts=list(ghosts), plan=list(plan))
    _note_seal(table, seat)
    table.change_player(seat, sealed=ghosts, plan=plan)
    if all(player.has_sealed for player in table.players):
        _reveal(table)
        _go_on(table)


def make_plan(table: Table, seat: int, plan: Plan) -> None:
    table.whisper(seat, "planned", plan=list(plan))
    table.change_player(seat, plan=plan)


def haunt(table: Table, index: int) -> None:
    begin_turn(table, index)
    _go_on(table)


def choose(table: Table, answer: Answer) -> None:
    resume_turn(table, answer)
    _go_on(table)


def begin_turn(table: Table, index: int) -> None:
    """The ghost whose turn it is haunts, and its turn runs to its end or to a question."""
    turn = table.turns[table.acted] = replace(table.turns[table.acted], haunted=index)
    table.land(index, (turn.ghost,))
    treats = table.take_loose(index)
    table.stash(turn.ghost.seat, treats)
    table.tell("haunted", **turn.ghost.json(), kid=table.street.mention(index), treats=treats)
    _use_ability(table, "blue", Question(turn.ghost.seat, index))
    if not table.question:
        _scare_all(table)


def resume_turn(table: Table, answer: Answer) -> None:
    """The open question is answered, and the turn runs to its end or to another question."""
    question, table.question = table.question, None
    assert question
    _carry_out(table, question, answer)
    if table.street.kid(question.index).kind == "yellow":
        _send_home(table, question)
        _scare_all(table, after=question.index)
    else:
        _scare_all(table)


def end(table: Table, reason: str) -> None:
    table.phase, table.question = "over", None
    table.tell("ended", reason=reason)


def _note_seal(table: Table, seat: int) -> None:
    if not table.players[seat].has_sealed:
        table.tell("has-sealed", seat=seat, phase=table.phase)


def _begin_round(table: Table) -> None:
    for index in table.street.indexes:
        for _ in range(2 if table.street.standing(index).has("extra") else 1):
            table.give(index, _draw_until_candy(table))
    table.phase, table.opening = "ghost", tuple(table.places)
    table.tell("round", round=table.round)


def _draw_until_candy(table: Table) -> list[str]:
    treats = drawn = table.draw(1)
    while drawn == [pieces.JUNK]:
        drawn = table.draw(1)
        treats = treats + drawn
    return treats


def _reveal(table: Table) -> None:
    table.turns, table.acted = turn_order(table), 0
    for seat, player in enumerate(table.players):
        played = zip(player.hands, player.sealed, strict=True)
        hands = tuple(tuple(value for value in hand if value != gone) for hand, gone in played)
        table.change_player(seat, hands=hands, sealed=())
    turns = [turn_json(table.deck, turn) for turn in table.turns]
    table.announce("revealed", round=table.round, turns=turns)


def _go_on(table: Table) -> None:
    """Play turns by their plans until someone must be asked, or the round is over."""
    while not table.question:
        if not any(table.places):
            return end(table, "empty-street")
        if table.acted == len(table.turns):
            return _end_round(table)
        table.phase = "haunt"
        seat = table.turns[table.acted].ghost.seat
        _call(table, seat)
        if (index := _follow_plan(table, seat)) is None:
            return None
        begin_turn(table, index)
    return None


def _end_round(table: Table) -> None:
    for seat in table.seats:
        table.change_player(seat, plan=())
    if table.round == pieces.ROUNDS:
        end(table, "played")
    else:
        table.round += 1
        _begin_round(table)


def _call(table: Table, seat: int) -> None:
    table.change_player(seat, calls=table.players[seat].calls + 1)


def _follow_plan(table: Table, seat: int) -> int | None:
    player = table.players[seat]
    index = table.street.planned(player.plan, table.opening, player.craving)
    if index is not None:
        kid = table.street.mention(index)
        table.whisper(seat, "plan-followed", plan=list(player.plan), kid=kid)
    elif player.plan:
        table.whisper(seat, "plan-failed", plan=list(player.plan))
    return index


def _use_ability(table: Table, kind: str, question: Question) -> None:
    """A question costs a mail, so it is asked only if there is a choice."""
    ability = table.street.kid(question.index).ability
    if not ability or ability.kind != kind:
        return
    possible = answers(table.street, table.players, question) if ability.asks else [Answer()]
    if len(possible) > 1:
        table.phase, table.question = "choose", question
        _call(table, question.seat)
    elif possible:
        _carry_out(table, question, possible[0])


def _carry_out(table: Table, question: Question, answer: Answer) -> None:
    if ability := table.street.kid(question.index).ability:
        Action(table, ability, question.index, question.seat, answer).carry_out()


def _scare_all(table: Table, after: int | None = None) -> None:
    """Finish the turn, unless a question comes first. Each scare uses up a kid, so this ends."""
    while (index := _next_scared(table, after)) is not None:
        scare = Question(table.street[index].ghosts[-1].seat, index)
        kid, points = table.street.mention(index), table.street.kid(index).points
        table.tell("scared", seat=scare.seat, kid=kid, points=points)
        _use_ability(table, "yellow", scare)
        if table.question:
            return
        _send_home(table, scare)
        after = index
    table.acted += 1


def _next_scared(table: Table, after: int | None) -> int | None:
    """The checks go round and round: the haunted kid, then the others from the left."""
    haunted = table.turns[table.acted].haunted
    order = sorted(range(len(table.places)), key=lambda index: index != haunted)
    start = 0 if after is None else order.index(after) + 1
    return next(filter(table.street.is_scared, order[start:] + order[:start]), None)


def _send_home(table: Table, scare: Question) -> None:
    seat, index = scare.seat, scare.index
    place = table.street[index]
    if place.treats and table.street.standing(index).has("hoard"):
        kid = table.street.mention(index)
        table.stash(seat, place.treats)
        table.tell("took", cause=kid, seat=seat, kid=kid, treats=list(place.treats))
    else:
        table.discards += place.treats
    table.change_player(seat, kids=(*table.players[seat].kids, place.kid))
    table.places[index] = Place(table.stack.pop(0)) if table.stack else None
    if table.places[index]:
        table.tell("arrived", kid=table.street.mention(index))
