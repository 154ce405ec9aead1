"""A member's page of their club, with the organiser's controls, and the results as CSV."""

import csv
import io
from dataclasses import replace

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue

from engine import GAMES, Refusal
from service.clubs import members, seasons
from service.clubs.locked import LockedClub
from service.commands import Command
from service.commands.arguments import options_in
from service.inbox.queue import Origin
from service.matches.create import DEFAULT_LIMIT
from service.matches.decks import deck_names
from service.messages import clubs as messages
from service.messages.notices import Notice, Refused
from service.players.channels import club_hook
from service.runtime.tokens import new_nonce
from service.runtime.transaction import transaction
from service.store import Way
from service.store.clubs import Member
from service.views.club import ClubView
from service.views.preferences import Preferences
from service.web.context import site
from service.web.pages.forms import FormResult, result_of, submit_and_wait
from service.web.pages.layout import render
from service.web.pages.lookup import member_for
from service.web.pages.new_club import roster_in_form

pages = Blueprint("club", __name__, url_prefix="/club/<token>")

_VERBS = {
    *("join", "decline", "leave", "sit-out", "sit-in", "challenge", "accept"),
    *("season", "cancel-season", "announce", "pause", "resume", "nudge", "give"),
    *("replace", "promote", "remove", "club-notify"),
}
_OPTIONS = ("table", "rounds", "at-once", "limit", "deadline", "reserve", "undo")
_FORMULA_SIGNS = ("=", "+", "-", "@")


@pages.get("")
def show(token: str) -> ResponseReturnValue:
    return _page(token, result_of(_origin(_member(token))))


@pages.post("")
def act(token: str) -> ResponseReturnValue:
    member, verb = _member(token), request.form.get("verb", "")
    if verb in ("forecast", "invite"):
        return _page(token, _at_once(member, verb))
    if verb not in _VERBS:
        abort(400)
    text = _text_in_form(verb)
    command = Command("set", f"{verb} {text}") if verb == "club-notify" else Command(verb, text)
    answer = submit_and_wait(_origin(member), [command], request.form.get("once") or new_nonce())
    return _page(token, answer) if answer.typed else answer.see_at(request.path)


@pages.get("/results.csv")
def results(token: str) -> Response:
    sheet = csv.writer(text := io.StringIO())
    sheet.writerow(["season", "round", "game", "match", "player", "place", "points"])
    with site().store.read() as session:
        member = member_for(session, token)
        club = ClubView(site(), session, member) if member.has_joined else abort(403)
        numbers = {season.id: season.number for season in club.seasons}
        for each in club.results:
            match = numbers.get(each.season_id or ""), each.round, each.game, each.match_id
            for player, place in each.places.items():
                points = round(float(each.points(player)), 3)
                sheet.writerow([*match, _as_text(club.name_of(player)), place, points])
    # Without the byte order mark, Excel garbles Japanese.
    saved = {"Content-Disposition": "attachment; filename=results.csv"}
    return Response(text.getvalue().encode("utf-8-sig"), mimetype="text/csv", headers=saved)


def _as_text(name: str) -> str:
    return f"'{name}" if name.startswith(_FORMULA_SIGNS) else name


def _at_once(member: Member, verb: str) -> FormResult:
    """These skip the inbox: a forecast changes nothing, and a roster is long and safe to repeat."""
    answer: Notice
    try:
        with transaction(site()) as tx:
            club = LockedClub.lock(tx, member.club_id)
            organiser = club.members[member.id]
            if not (organiser.organises and organiser.has_joined):
                raise messages.OrganiserOnly()
            if verb == "invite":
                roster = roster_in_form(organiser.player.language)
                return FormResult(notices=[members.invite(club, roster, organiser)])
            plan = seasons.plan_season(club, *options_in(_text_in_form("season")))
            answer = seasons.forecast(club, plan)
    except Refusal as refusal:
        answer = Refused.of(refusal)
    return FormResult(notices=[answer], typed=request.form.to_dict())


def _text_in_form(verb: str) -> str:
    """The command's text, as it would be written in a mail."""
    form = request.form
    text, name = form.get("text", "").strip(), form.get("name", "")
    if verb in ("season", "challenge"):
        game = form.get("game", "")
        chosen = {
            key.removeprefix(f"{game}."): value
            for key, value in form.items()
            if key.startswith(f"{game}.")
        }
        chosen |= {key: form.get(key, "") for key in _OPTIONS}
        return " ".join(
            [game, *(f"{k}={''.join(v.split())}" for k, v in chosen.items() if v.strip())]
        )
    if verb == "replace":
        return f"{name} with {text}"
    if verb == "give":
        return f"{text} to {name}" if name else text
    return f"until {text}" if verb == "pause" else text or name


def _member(token: str) -> Member:
    with site().store.read() as session:
        return member_for(session, token)


def _origin(member: Member) -> Origin:
    return Origin(Way.LINK, player_id=member.player_id, member_id=member.id)


def _page(token: str, answer: FormResult) -> ResponseReturnValue:
    with site().store.read() as session:
        member = member_for(session, token)
        club = ClubView(site(), session, member)
        page = render(
            "clubs/club.html",
            reader=replace(Preferences.of(member.player, site().now()), name=member.name),
            club=club,
            hook=(hook := club_hook(session, club.id)) and hook.kind,
            season=club.season(request.args.get("season")) if member.has_joined else None,
            answer=answer,
            here=request.path,
            base_url=(site().config.base_url or request.url_root).rstrip("/"),
            games=GAMES.values(),
            decks={game: deck_names(session, game) for game in GAMES},
            default_limit=DEFAULT_LIMIT,
            once=new_nonce(),
        )
    return page, answer.status
