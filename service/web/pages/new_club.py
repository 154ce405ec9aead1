"""Starting a club, and asking to join one by its shareable link."""

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue
from sqlmodel import Session, select

from engine import Refusal
from service.clubs import members, roster
from service.clubs.locked import LockedClub
from service.mail.addressing import is_ours
from service.matches.create import Guest, check_starter, checked_guest, count_confirmation_mail
from service.messages import refusals
from service.runtime.strangers import site_has_room
from service.runtime.tokens import Purpose, new_nonce
from service.runtime.transaction import transaction
from service.store import lock
from service.store.clubs import Club
from service.web import visitors
from service.web.context import site
from service.web.pages.layout import browser_zone, dead_link, render, visitor_language
from service.web.pages.lookup import nonce_in
from service.web.pages.session import csrf_token, is_own_form, signed_in

pages = Blueprint("new_club", __name__, url_prefix="/clubs")


@pages.get("/new")
def show() -> str:
    with site().store.read() as session:
        player = signed_in(session)
    own = {"name": player.name, "address": player.address} if player else {}
    return _form(own | {"plays": "on"})


@pages.post("/new")
def start() -> ResponseReturnValue:
    try:
        return redirect(_create(), 303)
    except Refusal as refusal:
        return _form(request.form, refusal), visitors.status_of(refusal.rule)


@pages.get("/check-your-mail")
def check_your_mail() -> str:
    return render("clubs/check_your_mail.html", is_joining="joining" in request.args)


@pages.route("/join/<token>", methods=["GET", "POST"])
def join(token: str) -> ResponseReturnValue:
    with site().store.read() as session:
        club = _club_for(session, token)
    refusal = None
    if request.method == "POST":
        try:
            with transaction(site()) as tx:
                visitors.count_mails(tx)
                if not site_has_room(tx):  # for any address, or the answer would name members
                    raise refusals.TooManyStrangers()
                members.apply_to_join(LockedClub.lock(tx, club.id), _visitor())
            return redirect("/clubs/check-your-mail?joining", 303)
        except Refusal as refused:
            refusal = refused
    page = render("clubs/join.html", name=club.name, typed=request.form, refusal=refusal)
    return page, visitors.status_of(refusal.rule) if refusal else 200


def roster_in_form(language: str) -> list[Guest]:
    """Without the site's own address, which comes along when a mail's To line is pasted."""
    file = request.files.get("file")
    saved = roster.read_file(file.read(roster.MOST_BYTES + 1), language) if file else []
    pasted = roster.read_roster(request.form.get("members", ""), language)
    return [each for each in (*pasted, *saved) if not is_ours(site().config, each.address or "")]


def _create() -> str:
    """Create the club, unless this very form has done so already, and say where to go."""
    me, name = _visitor(), request.form.get("club", "")
    guests = [*[me] * ("plays" in request.form), *roster_in_form(visitor_language())]
    club_id = site().tokens.derive(
        ascii((request.form.get("once") or new_nonce(), name, me, guests))
    )
    with transaction(site()) as tx:
        player = signed_in(tx.session) if is_own_form() else None
        is_known = player is not None and player.address == me.address
        lock(tx.session, f"club:{club_id}")
        if tx.session.get(Club, club_id):
            organiser = next(iter(LockedClub.lock(tx, club_id).members.values()))
        else:
            check_starter(tx, me.address)
            visitors.count_start(tx)
            visitors.count_mails(tx, 0 if is_known else 1)
            club, organiser = members.create_club(tx, name, me, guests, club_id)
            if is_known:
                members.open_club(club, organiser)
            else:
                count_confirmation_mail(tx, me)
                members.await_confirmation(club, organiser)
    token = site().tokens.issue(Purpose.MEMBER, organiser.nonce)
    return f"/club/{token}" if is_known else "/clubs/check-your-mail"


def _visitor() -> Guest:
    name, address = request.form.get("name", ""), request.form.get("address", "")
    return checked_guest(Guest(name, address, language=visitor_language(), zone=browser_zone()))


def _club_for(session: Session, token: str) -> Club:
    named = select(Club).where(Club.join_nonce == nonce_in(Purpose.JOIN_CLUB, token))
    return session.exec(named).first() or dead_link(Purpose.JOIN_CLUB)


def _form(typed: object, refusal: Refusal | None = None) -> str:
    return render(
        "clubs/new.html", typed=typed, refusal=refusal, once=new_nonce(), csrf=csrf_token()
    )
