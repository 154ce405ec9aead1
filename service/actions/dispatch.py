"""What each command does, and who may give it."""

from collections.abc import Mapping, Sequence
from functools import partial

from engine import Refusal
from service.actions import (
    addresses,
    away,
    bounces,
    channels,
    clubs,
    confirm,
    end,
    hand_over,
    help,
    host_orders,
    invitations,
    links,
    moves,
    new_match,
    nudge,
    open_seats,
    organising,
    rematch,
    replies,
    resign,
    settings,
    settings_to_matches,
    talk,
    undo,
    watcher_orders,
)
from service.actions.request import Request, Verb
from service.clubs import accounts, fixtures, seasons
from service.commands import Command
from service.matches.life_cycle import REFRESH
from service.matches.lookup import RENEW_LINK
from service.messages import refusals
from service.players.lookup import seats_of
from service.store import Status, Way

# Talk comes first, so that the mail which the move causes carries it. A proposal to stop comes
# after the move, which would end it.
_ORDER = {"say": -1, "note": -1, "share": -1, "end": 1, "rematch": 2}


def carry_out(request: Request, commands: Sequence[Command]) -> None:
    """A command that is refused changes nothing, and the others still count."""
    commands = _without_clashes(request, commands)
    for command in sorted(commands, key=lambda command: _ORDER.get(command.verb, 0)):
        try:
            _verb_for(request, command.verb)(request, command.text)
        except Refusal as refusal:
            request.refuse(refusal, command.line, command.verb)


def needs_no_match(verb: str) -> bool:
    return verb in _FOR_ANYONE or verb in _FOR_THE_PLAYER


def _without_clashes(request: Request, commands: Sequence[Command]) -> Sequence[Command]:
    tried = [command.line for command in commands if command.verb == "move"]
    if len(tried) > 1:
        request.refuse(refusals.TwoMoves(lines=tried))
        commands = [command for command in commands if command.verb != "move"]
    if any(command.verb == "join" for command in commands):  # a "Yes!" above it is the same answer
        commands = [command for command in commands if command.verb != "yes"]
    # There is one answer, and it can show only one match.
    opening = [command for command in commands if command.verb == "new"]
    if opening and len(commands if request.match else opening) > 1:
        request.refuse(refusals.NewAlone(), opening[0].line, "new")
        commands = [command for command in commands if command.verb != "new"]
    return commands


def _verb_for(request: Request, verb: str) -> Verb:
    if request.way == Way.SERVICE:
        return _SERVICE[verb]
    if request.member_id and request.seat is None and verb in _IN_A_CLUB:
        return _IN_A_CLUB[verb]
    if verb in _FOR_A_MEMBER:
        return _FOR_A_MEMBER[verb]
    if verb in _FOR_ANYONE:
        return _FOR_ANYONE[verb]
    if verb in _FOR_THE_PLAYER:
        if request.verified and not _reaches_past_its_seat(request, verb):
            return _FOR_THE_PLAYER[verb]
        return settings.set_once_confirmed if verb == "set" else partial(_ask_first, verb)
    if verb not in _FOR_THE_SEAT:
        raise refusals.NoCommand(suggestion=None)
    return _FOR_THE_SEAT[verb]


def _ask_first(verb: str, request: Request, text: str) -> None:
    request.ask_first(verb, text)


def _reaches_past_its_seat(request: Request, verb: str) -> bool:
    """Whoever was shown one seat's link must not stop the player's mail, or their other clocks."""
    player, tx = request.player, request.tx
    if request.way != Way.LINK or request.seat is None:
        return False
    if verb == "back":
        can_be_asked = not player.bounced and (player.stopped or player.is_away(tx.now))
    else:
        can_be_asked = verb in ("away", "stop") and player.takes_mail
    return bool(player.address and can_be_asked) and any(
        seat is not request.seat and seat.number is not None and not seat.resigned
        for seat in seats_of(tx.session, player, (Status.PLAYING,))
    )


# These change nothing, and are answered only at the player's own address.
_FOR_ANYONE: Mapping[str, Verb] = {
    "help": help.help_,
    "rules": help.rules,
    "status": help.status,
    "signin": help.sign_in,
    "new": new_match.new,
    "links": links.links,
    "club": clubs.new_club,
}
_FOR_THE_PLAYER: Mapping[str, Verb] = {
    "away": away.away,
    "back": away.back,
    "set": settings.set_,
    "stop": settings.stop,
}
_ONCE_CONFIRMED: Mapping[str, Verb] = {
    **_FOR_THE_PLAYER,
    "resign": resign.resign_now,
    "links": links.renew_links,
    "alias": addresses.add_alias,
    "address": addresses.ask_new_mailbox,
    "adopt": addresses.adopt,
    "notify": channels.notify_now,
    "club-notify": channels.club_notify_now,
    "take-seat": hand_over.accept,
    undo.ALLOW: undo.allow,
    "season": organising.start_season,
    "cancel-season": organising.cancel_season_now,
}
_FOR_THE_SEAT: Mapping[str, Verb] = {
    "move": moves.move,
    "try": moves.try_move,
    "typed-move": partial(replies.typed, carry_out, "move"),
    "typed-try": partial(replies.typed, carry_out, "try"),
    "join": invitations.join,
    "decline": invitations.decline,
    "invite": invitations.invite,
    "start": invitations.start,
    "withdraw": invitations.withdraw,
    "sit": open_seats.sit,
    "rematch": rematch.rematch,
    "resign": resign.resign,
    "end": end.end,
    "nudge": nudge.nudge,
    "give": nudge.give,
    "handover": hand_over.offer,
    "say": talk.say,
    "note": talk.note,
    "share": talk.share,
    "undo": undo.undo,
    undo.ALLOW: undo.allow,
    undo.REFUSE: undo.refuse,
    "no": undo.no,
    "yes": partial(confirm.yes, _ONCE_CONFIRMED),
}
# In answer to any mail of a club, or of one of its matches.
_FOR_A_MEMBER: Mapping[str, Verb] = {
    "standings": clubs.standings,
    "challenge": clubs.challenge,
    "accept": clubs.accept,
    "leave": clubs.leave,
    "sit-out": partial(clubs.sit_out, True),
    "sit-in": partial(clubs.sit_out, False),
    "season": organising.new_season,
    "cancel-season": organising.cancel_season,
    "announce": organising.announce,
    "pause": organising.pause,
    "resume": organising.resume,
    "replace": organising.replace,
    "promote": organising.promote,
    "remove": organising.remove,
}
# What these mean to a club, and not to a match.
_IN_A_CLUB: Mapping[str, Verb] = {
    "join": clubs.join,
    "decline": clubs.decline,
    "status": clubs.status,
    "invite": organising.invite,
    "nudge": organising.nudge,
    "give": organising.give,
}
# Sent from another match, or given by the host or the outbox. No player can name these.
# They are stored in the inbox, so never rename one.
_SERVICE: Mapping[str, Verb] = {
    "join": invitations.join,
    "rematch": rematch.rematch,
    "away": away.away_here,
    "back": away.back_here,
    "reschedule": settings_to_matches.reschedule_here,
    "rename": settings_to_matches.rename_here,
    REFRESH: rematch.refresh_here,
    "rehome": addresses.transfer_seat_here,
    "ask-again": addresses.ask_again_here,
    RENEW_LINK: links.renew_link_here,
    "bounced": bounces.bounced,
    "bounced-here": bounces.bounced_here,
    talk.MAIL_TALK: talk.mail_talk_here,
    "cancel": resign.cancel,
    "erase": host_orders.erase_here,
    "restart": host_orders.restart_here,
    "erase-former": host_orders.erase_former_here,
    "hand-over": hand_over.hand_over_here,
    "pause-here": watcher_orders.pause_here,
    "stand-aside": watcher_orders.stand_aside_here,
    "nudge-here": watcher_orders.nudge_here,
    "give-here": watcher_orders.give_here,
    fixtures.ADVANCE: clubs.advance,
    fixtures.START: clubs.start_fixture,
    seasons.BULLETIN: clubs.send_bulletin,
    accounts.GREET: clubs.greet,
}
