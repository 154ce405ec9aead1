"""`/api/matches`: starting a match, looking at it, and moving."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from sqlmodel import Session

from engine import Json
from service.commands import Command
from service.inbox import queue as inbox
from service.matches.create import Creator, create_match
from service.matches.lookup import SeatIds, find_match, seat_ids_with_token
from service.matches.positions import position_of, record
from service.messages import notices, refusals
from service.render.wording import Wording
from service.runtime.tokens import Purpose
from service.runtime.transaction import transaction
from service.store import MatchRow, Status, Way
from service.views.match import NO_LOG, MatchView, match_view
from service.web.api import answers
from service.web.api.auth import bearer_token, is_host, require_host
from service.web.api.bodies import NewMatch, NewMove, read_body, refused_as_422
from service.web.api.openapi import Operation
from service.web.context import site
from service.web.errors import Problem

api = Blueprint("matches", __name__, url_prefix="/api/matches")


@api.post("")
@Operation({201: answers.StartedMatch}, ["host"], NewMatch)
def create() -> ResponseReturnValue:
    """Start a match."""
    require_host()
    body = read_body(NewMatch)
    with refused_as_422(), transaction(site()) as tx:
        match = create_match(
            tx, body.plan(), Creator.HOST if body.invite else Creator.VOUCHING_HOST
        )
    issue = site().tokens.issue
    seats = [
        answers.SeatKey(seat=seat.number, name=seat.name, token=issue(Purpose.SEAT, seat.nonce))
        for seat in match.seats
    ]
    return answers.StartedMatch(id=match.row.id, seats=seats).model_dump(), 201


@api.get("/<match_id>")
@Operation({200: answers.Match}, ["seat", "host", None])
def show(match_id: str) -> Json:
    """Look at a match, as a seat or else as a spectator."""
    token = bearer_token()
    with site().store.read() as session:
        seat_id = None if token is None or is_host(token) else _seat(session, match_id).id
        return _as_json(_view(session, match_id, seat_id))


@api.get("/<match_id>/moves")
@Operation({200: answers.LegalMoves}, ["seat"])
def moves(match_id: str) -> list[Json]:
    """List the seat's legal moves."""
    with site().store.read() as session:
        seat_id = _seat(session, match_id).id
        match = _match(session, match_id)
        seat = match.seat(seat_id)
        is_open = match.status in (Status.PLAYING, Status.SHELVED) and not seat.resigned
        if not is_open or seat.number is None:
            return []
        choices = position_of(session, match).moves(seat.number)
    legal = (answers.LegalMove(move=each.move, points=each.points) for each in choices)
    return [each.model_dump(exclude_none=True) for each in legal]


@api.post("/<match_id>/moves")
@Operation(
    {200: answers.Match, 202: answers.Match},
    ["seat"],
    NewMove,
    more_errors=[409],
    headers={
        "Idempotency-Key": "A repeat with the same key plays nothing, and gets the first ruling."
    },
)
def play(match_id: str) -> ResponseReturnValue:
    """Move. 202 means that the move is stored, but not yet ruled on."""
    with site().store.read() as session:
        seat = _seat(session, match_id)
    if seat.player_id is None:
        raise Problem(403, "No person sits in this seat, so its token can only look.")
    body = read_body(NewMove)
    # The origin names no player, so that a repeat is known even after a change of address.
    origin, key = inbox.Origin(Way.LINK, match_id, seat.id), request.headers.get("Idempotency-Key")
    with refused_as_422():
        row_id = inbox.submit(site(), origin, Command("move", body.move), body.prompt, key or None)
    ruling = inbox.await_ruling(site(), row_id)
    with site().store.read() as session:
        view = _view(session, match_id, seat.id)
    if ruling and (refused := notices.first(notices.Refused, ruling)):
        sentence = _english().refusal(refused.rule, refused.details, view)
        raise Problem(409 if refused.rule in refusals.ABOUT_TIMING else 422, sentence)
    return _as_json(view), 202 if ruling is None else 200


@api.get("/<match_id>/record")
@Operation({200: answers.Record}, more_errors=[409])
def download(match_id: str) -> Json:
    """Get the record of a finished match."""
    with site().store.read() as session:
        match = _match(session, match_id)
        if match.status != Status.FINISHED:
            raise Problem(409, f"Only a finished match has a record. This one is {match.status}.")
        return record(session, match)


def _as_json(view: MatchView) -> Json:
    scene = view.scene
    deadline = view.me and view.me.deadline
    return answers.Match(
        id=view.id,
        game=view.game,
        title=view.title,
        status=view.status,
        players=[seat.name for seat in view.seats],
        seat=view.me.number if view.me else None,
        waiting=list(scene.waiting) if scene else [],
        prompt=scene.prompt.key if scene and scene.prompt else None,
        deadline=deadline.isoformat(timespec="seconds") if deadline else None,
        reserve=int(view.me.reserve.total_seconds()) if view.me and view.reserve else None,
        commitment=view.commitment,
        scores=list(scene.scores) if scene and scene.scores is not None else None,
        winners=list(scene.winners) if scene else [],
        view=scene.view if scene else {},
    ).model_dump()


def _match(session: Session, match_id: str) -> MatchRow:
    if match := find_match(session, match_id):
        return match
    raise Problem(404, "There is no such match.")


def _view(session: Session, match_id: str, seat_id: int | None) -> MatchView:
    return match_view(site(), session, _match(session, match_id), seat_id, NO_LOG)


def _seat(session: Session, match_id: str) -> SeatIds:
    token = bearer_token()
    seat = seat_ids_with_token(site(), session, token) if token else None
    if seat and seat.match_id == match_id:
        return seat
    _match(session, match_id)
    if seat or is_host(token):
        raise Problem(403, "This needs the token of a seat in this match.")
    raise Problem(
        401, "That token is unknown or revoked." if token else "This needs a seat's token."
    )


def _english() -> Wording:
    return Wording("en", None, site().now())
