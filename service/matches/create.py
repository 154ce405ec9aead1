"""Creating a match, from the web, the API, a mail or a rematch."""

import secrets
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum, auto

from engine import Match, Setup
from engine.match import SLIPS
from engine.registry import game_named
from service.matches import decks, lobby
from service.matches.locked import LockedMatch
from service.matches.names import distinct_name
from service.messages import notices, refusals
from service.players.lookup import player_at
from service.runtime import strangers
from service.runtime.mail_limits import UNVERIFIED_ANSWER_LIMIT, take_invitation
from service.runtime.tokens import new_nonce
from service.runtime.transaction import Transaction
from service.store import AtDeadline, MailKind, MatchRow, Player, Seat, Standing, Status
from service.text.addresses import checked_address
from service.text.durations import parse_limit, parse_reserve
from service.text.languages import checked_language
from service.text.names import checked_name, name_from, one_line
from service.text.normalize import clip
from service.text.zones import parse_zone

DEFAULT_LIMIT = "3d"
LONGEST_TITLE = 60

_BOT_NAMES = ("Boo", "Wisp", "Rattle", "Shiver", "Creak", "Gloom")
_LONGEST_SEED = 200


@dataclass(frozen=True)
class Guest:
    """Who is to sit in one seat. A newcomer also takes on the name, language and zone."""

    name: str = ""
    address: str | None = None
    bot: bool = False
    open: bool = False
    language: str | None = None
    zone: str | None = None
    player: Player | None = None
    # A bot's. With none it is `hard`.
    level: str | None = None


@dataclass(frozen=True)
class MatchPlan:
    """As typed: `create_match` checks it all. The first guest is the starter."""

    game: str
    guests: Sequence[Guest]
    options: Mapping[str, str] = field(default_factory=dict)
    turn_limit: str = DEFAULT_LIMIT
    at_deadline: str = AtDeadline.STAND_IN
    seed: str | None = None
    # Given by a caller who must know a repeated request when it comes. It has to be unguessable.
    match_id: str | None = None
    title: str = ""
    reserve: str = ""
    allows_take_backs: bool = True
    # See `MatchRow`.
    round: int | None = None
    watcher: str | None = None
    paused_until: datetime | None = None


class Creator(Enum):
    ANYONE = auto()  # must confirm from the starter's mailbox, if the starter has one
    STARTER = auto()  # is known to be the starter
    HOST = auto()  # invites everyone
    VOUCHING_HOST = auto()  # starts the match at once


def create_match(tx: Transaction, plan: MatchPlan, creator: Creator) -> LockedMatch:
    """Raises a `Refusal` before any match is stored."""
    row = _new_match(tx, plan)
    guests = [checked_guest(guest, number) for number, guest in enumerate(plan.guests)]
    _check_guests(guests, creator)
    must_confirm = creator == Creator.ANYONE and guests[0].address is not None
    if must_confirm:
        count_confirmation_mail(tx, guests[0])
    elif creator in (Creator.ANYONE, Creator.STARTER) and not any(map(_has_address, guests)):
        strangers.count_match_without_address(tx)
    row.open_nonce = new_nonce() if any(guest.open for guest in guests) else None
    tx.session.add(row)
    match = LockedMatch(tx, row)
    for guest in guests:
        add_seat(match, guest)
    if must_confirm:
        lobby.await_answer(match, match.starter)
        match.starter.reminders = 1  # as if sent, since anyone may have typed their address
        match.notify(match.starter, MailKind.INVITATION, notices.ConfirmStart())
    else:
        _invite_guests(match, creator)
    return match


def check_plan(tx: Transaction, plan: MatchPlan) -> None:
    """Raises the refusal that its game, options or clock would get."""
    _new_match(tx, plan)


def typical_turns(tx: Transaction, plan: MatchPlan) -> tuple[int, int]:
    """In a match between bots: the moves of each seat, and the waits that follow one another."""
    row = _new_match(tx, plan)
    deck = row.deck and decks.deck_text(tx.session, row.deck)
    setup = Setup(len(plan.guests), "typical", row.options, deck, row.rules)
    position, moves, waits = Match.start(game_named(row.game)(setup)), 0, 0
    while awaited := position.waiting:
        moves, waits = moves + len(awaited), waits + 1
        for seat in awaited:
            position, _ = position.play(seat, position.bot_move(seat))
    return round(moves / setup.players), waits


def check_starter(tx: Transaction, address: str | None) -> None:
    if not tx.site.config.lets_start(address and checked_address(address)):
        raise refusals.MayNotStart()


def add_seat(match: LockedMatch, guest: Guest) -> Seat:
    player = None if guest.bot or guest.open else player_for(match.tx, guest)
    if guest.open:
        standing = Standing.OPEN
    else:
        standing = Standing.HELD if guest.address or guest.player else Standing.JOINED
    seat = Seat(
        match_id=match.row.id,
        player=player,
        nonce=new_nonce(),
        number=lobby.next_number(match),
        name=distinct_name(match, guest.name),
        bot=guest.bot,
        level=guest.level,
        standing=standing,
    )
    match.seats.append(seat)
    match.tx.session.flush()
    return seat


def _new_match(tx: Transaction, plan: MatchPlan) -> MatchRow:
    game = game_named(one_line(clip(plan.game)).lower())
    options = {clip(name).lower(): clip(value) for name, value in plan.options.items()}
    deck = deck_name = None
    if game.standard_deck() is not None:
        deck_name = options.pop(decks.OPTION, decks.STANDARD).lower()
        deck = decks.choose_deck(tx.session, game.id, deck_name)
    seed = secrets.token_hex(32) if plan.seed is None else plan.seed
    if not (0 < len(seed) <= _LONGEST_SEED and seed.isprintable()):
        raise refusals.BadSeed(most=_LONGEST_SEED)
    text = deck and decks.deck_text(tx.session, deck)
    rules = game(Setup(len(plan.guests), seed, options, text, game.rules))
    limit = parse_limit(plan.turn_limit)
    reserve = parse_reserve(plan.reserve)
    if reserve and not limit:
        raise refusals.ReserveNeedsLimit()
    if plan.at_deadline not in list(AtDeadline):
        raise refusals.BadAtDeadline(text=clip(plan.at_deadline), choices=list(AtDeadline))
    if len(title := one_line(plan.title[:1000])) > LONGEST_TITLE:
        raise refusals.TitleTooLong(most=LONGEST_TITLE)
    return MatchRow(
        id=plan.match_id or new_nonce(),
        game=game.id,
        rules=game.rules,
        options=rules.chosen,
        deck=deck,
        deck_name=deck_name,
        seed=seed,
        seed_was_set=plan.seed is not None,
        turn_seconds=int(limit.total_seconds()) if limit else None,
        reserve_seconds=int(reserve.total_seconds()) if reserve else None,
        allows_take_backs=plan.allows_take_backs,
        at_deadline=AtDeadline(plan.at_deadline),
        status=Status.INVITING,
        title=title or None,
        round=plan.round,
        watcher=plan.watcher,
        paused_until=plan.paused_until,
        created_at=tx.now,
        changed_at=tx.now,
    )


def checked_guest(guest: Guest, number: int = 0) -> Guest:
    if guest.open:
        return Guest(open=True)
    if guest.bot:
        name = checked_name(guest.name or _BOT_NAMES[number % len(_BOT_NAMES)])
        return Guest(
            name, bot=True, level=guest.level and checked_term("level", guest.level, SLIPS)
        )
    address = None if guest.address is None else checked_address(guest.address)
    name = guest.name.strip()
    if address and (not name or address in name.lower()):
        name = name_from("", address)
    return replace(
        guest,
        name=checked_name(name),
        address=address,
        language=guest.language and checked_language(guest.language),
        zone=guest.zone and parse_zone(guest.zone),
    )


def checked_term(term: str, text: str, choices: Collection[str]) -> str:
    if text.lower() not in choices:
        raise refusals.BadTerm(term, clip(text), list(choices))
    return text.lower()


def _has_address(guest: Guest) -> bool:
    return bool(guest.address or (guest.player and guest.player.address))


def _check_guests(guests: Sequence[Guest], creator: Creator) -> None:
    addresses = Counter(guest.address for guest in guests if guest.address)
    for address, times in addresses.items():
        if times > 1:
            raise refusals.AddressTwice(address=address)
    if next((guest.open for guest in guests if not guest.bot), False):
        raise refusals.NameMissing()  # the starter's
    if creator == Creator.ANYONE and addresses and not guests[0].address:
        raise refusals.StarterNeedsAddress()


def count_confirmation_mail(tx: Transaction, starter: Guest) -> None:
    player = player_for(tx, starter)
    if player.stopped:
        raise refusals.AddressStopped()
    strangers.require_room(tx, player)
    if not take_invitation(tx, player, UNVERIFIED_ANSWER_LIMIT):
        raise refusals.TooManyMails()
    player.bounced = False  # their mailbox may work again, and the rate limit bounds the tries


def player_for(tx: Transaction, guest: Guest) -> Player:
    player = guest.player or player_at(tx.session, guest.address, guest.name)
    if not player.has_answered:
        player.name = guest.name
        player.language = guest.language or player.language
        player.zone = guest.zone or player.zone
    return player


def _invite_guests(match: LockedMatch, creator: Creator) -> None:
    held = [seat for seat in match.seats if seat.standing == Standing.HELD]
    if creator == Creator.HOST and held:
        for seat in held:
            lobby.invite(match, seat, by=None)
        if match.starter not in held:  # the starter's clock is what ends a lobby that never fills
            lobby.restart_clock(match, match.starter)
        return
    if creator == Creator.VOUCHING_HOST:
        for seat in held:
            seat.standing = Standing.JOINED
    lobby.join(match, match.starter)
