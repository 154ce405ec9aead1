"""`hand over`: giving a seat to another person in mid-match, once they accept."""

from engine import Refusal
from service.actions.request import Request
from service.matches import life_cycle, proposal, undoable
from service.matches.away import carry_absence_over
from service.matches.clocks import clear_clock
from service.matches.holders import ANY_HOLDER, knows_another_seat
from service.matches.locked import LockedMatch
from service.matches.names import distinct_name
from service.messages import events, notices, refusals
from service.outbox.withdraw import withdraw_mail
from service.players.lookup import player_at
from service.runtime.mail_limits import INVITATION_LIMIT, require_invitation
from service.runtime.tokens import new_nonce
from service.store import MailKind, Player, Seat, Status
from service.text.addresses import name_and_address
from service.text.names import name_from


def offer(request: Request, text: str) -> None:
    (_, seat), tx, giver = request.playing(), request.tx, request.player
    if giver.address is None:  # or anyone could have us mail a stranger
        raise refusals.StarterNeedsAddress()
    typed, address = name_and_address(text)
    name = name_from(typed, address)
    newcomer = player_at(tx.session, address, name)
    _check(seat, seat.nonce, newcomer)
    if not newcomer.has_answered:
        newcomer.language = giver.language
    require_invitation(tx, newcomer, INVITATION_LIMIT, giver)
    question = notices.Confirm(verb="take-seat", text=seat.name)
    # The offer ends with the seat's link: once another has accepted, or after `new links`.
    offered = ["take-seat", f"{seat.id} {seat.nonce} {name}"]
    tx.notify(newcomer, MailKind.INVITATION, question).confirms.append(offered)
    request.answer(notices.SeatOffered(name=name))


def accept(request: Request, text: str) -> None:
    seat_id, nonce, name = text.split(" ", 2)
    seat, player = request.tx.session.get_one(Seat, int(seat_id)), request.player
    _check(seat, nonce, player)
    name = player.name if player.chose_name else name
    request.tx.enqueue_for(seat, "hand-over", f"{player.id} {nonce} {name}")
    request.answer(notices.SeatAccepted())


def hand_over_here(request: Request, text: str) -> None:
    (match, seat), tx = request.seated(), request.tx
    player_id, nonce, name = text.split(" ", 2)
    former, newcomer = request.player, tx.session.get_one(Player, int(player_id))
    try:
        _check(seat, nonce, newcomer)
    except Refusal as refusal:
        tx.notify(newcomer, MailKind.REFUSAL, notices.Refused.of(refusal))
        raise
    news = notices.SeatTaken(name=seat.name, by=distinct_name(match, name, seat))
    withdraw_mail(tx, seat, "The seat was handed over")
    earlier = {"player": former.id, "name": seat.name, "last": match.row.last_entry}
    seat.former = [*(seat.former or ()), earlier]
    match.log(events.HandedOver(by=news.by), seat)
    seat.player, seat.name, seat.nonce = newcomer, news.by, new_nonce()
    _start_afresh(match, seat)
    if nonce != ANY_HOLDER:  # a club tells them once for all their matches
        tx.notify(former, MailKind.NOTICE, news)
    for other in match.people:
        if other is not seat and not other.plays_itself:
            match.notify(other, MailKind.NOTICE, news)
    match.notify(seat, MailKind.NOTICE, notices.SeatIsYours(name=news.name), notices.Status())


def _check(seat: Seat, nonce: str, newcomer: Player) -> None:
    is_open = seat.match.status in (Status.PLAYING, Status.SHELVED) and not seat.resigned
    if not is_open or nonce not in (seat.nonce, ANY_HOLDER):
        raise refusals.OfferGone()
    if seat.player_id == newcomer.id or knows_another_seat(seat, newcomer):
        raise refusals.HasSeatHere()


def _start_afresh(match: LockedMatch, seat: Seat) -> None:
    """The newcomer gets a whole clock, and none of what the former player agreed or noted."""
    proposal.close(match)
    undoable.let_stand(match, seat)
    life_cycle.reclaim_seat(match, seat, announced=False)
    seat.awaited = seat.asked_in = seat.away_until = seat.moved_at = seat.offered = None
    seat.talk_from = seat.notes_from = seat.held_from
    seat.away_seconds = 0
    clear_clock(seat)
    carry_absence_over(match, seat)
    life_cycle.update_prompts(match)
