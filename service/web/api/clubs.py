"""`/api/clubs`: starting a club and its seasons, and following a season."""

from flask import Blueprint
from flask.typing import ResponseReturnValue
from sqlmodel import Session, col, select

from engine import Json
from service.clubs import members, seasons
from service.clubs.locked import LockedClub
from service.matches.lookup import WITH_SEATS
from service.runtime.tokens import Purpose
from service.runtime.transaction import transaction
from service.store import MatchRow
from service.store.clubs import Club, Fixture, Member
from service.views.club import ClubView
from service.web.api import answers
from service.web.api.auth import bearer_token, is_host, require_host
from service.web.api.bodies import NewClub, NewSeason, read_body, refused_as_422
from service.web.api.openapi import Operation
from service.web.context import site
from service.web.errors import Problem
from service.web.pages.lookup import member_with_token

api = Blueprint("clubs", __name__, url_prefix="/api/clubs")


@api.post("")
@Operation({201: answers.StartedClub}, ["host"], NewClub)
def create() -> ResponseReturnValue:
    """Start a club."""
    require_host()
    body = read_body(NewClub)
    with refused_as_422(), transaction(site()) as tx:
        roster = [each.guest() for each in body.members]
        club, organiser = members.create_club(tx, body.name, body.organiser.guest(), roster)
        if body.invite:
            members.open_club(club, organiser, by_host=True)
        else:
            members.vouch_for_all(club)
    token = site().tokens.issue(Purpose.MEMBER, organiser.nonce)
    return answers.StartedClub(id=club.row.id, token=token).model_dump(), 201


@api.post("/<club_id>/seasons")
@Operation({201: answers.StartedSeason}, ["organiser", "host"], NewSeason)
def start_season(club_id: str) -> ResponseReturnValue:
    """Start a season."""
    with site().store.read() as session:
        _organiser(session, club_id)
    body = read_body(NewSeason)
    with refused_as_422(), transaction(site()) as tx:
        club = LockedClub.lock(tx, club_id)
        season = seasons.start_season(club, seasons.plan_season(club, body.game, body.as_options()))
    return answers.StartedSeason(id=season.id).model_dump(), 201


@api.get("/<club_id>/seasons/<season_id>")
@Operation({200: answers.Season}, ["organiser", "host"])
def show_season(club_id: str, season_id: str) -> Json:
    """Look at a season's matches and standings."""
    with site().store.read() as session:
        season = ClubView(site(), session, _organiser(session, club_id)).season(season_id)
        if season is None:
            raise Problem(404, "This club has no such season.")
        begun = select(MatchRow).join(Fixture).where(Fixture.season_id == season.id)
        matches = session.exec(begun.options(WITH_SEATS).order_by(col(Fixture.id))).all()
    return answers.Season(
        status=season.status,
        matches=[
            answers.SeasonMatch(
                id=each.id, status=each.status, players=[seat.name for seat in each.players]
            )
            for each in matches
        ],
        standings=[
            answers.Standing(name=row.name, played=row.played, points=row.points)
            for row in season.standings
        ],
    ).model_dump()


def _organiser(session: Session, club_id: str) -> Member:
    """For the host's token, the member who started the club."""
    token = bearer_token()
    member = member_with_token(session, token) if token else None
    if member and member.club_id == club_id and member.organises and member.has_joined:
        return member
    if not (member or is_host(token)):
        raise Problem(401, "This needs the token of the club's organiser, or the host's.")
    if not (club_id.isascii() and club_id.isalnum()) or session.get(Club, club_id) is None:
        raise Problem(404, "There is no such club.")
    if member:
        raise Problem(403, "This needs the token of an organiser of this club.")
    first = select(Member).where(Member.club_id == club_id).order_by(col(Member.id))
    return session.exec(first.limit(1)).one()
