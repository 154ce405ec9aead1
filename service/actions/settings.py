"""`set` and `stop`."""

from collections.abc import Callable

from service.actions import channels
from service.actions.addresses import change_address
from service.actions.request import Request, Verb
from service.actions.settings_to_matches import rename_everywhere, reschedule_everywhere
from service.matches.names import rename
from service.messages import notices, refusals
from service.outbox.digests import next_digest
from service.players.lookup import UNDER_WAY
from service.store import Way
from service.text.languages import checked_language
from service.text.names import checked_name
from service.text.normalize import clip
from service.text.sleep_hours import parse_sleep
from service.text.zones import parse_zone

_SWITCH = dict.fromkeys(("on", "yes", "オン", "あり"), True) | dict.fromkeys(
    ("off", "no", "オフ", "なし"), False
)


def set_(request: Request, text: str) -> None:
    key, value = _key_and_value(text)
    if key in _WITH_OWN_ANSWER:
        _WITH_OWN_ANSWER[key](request, value)
    else:
        request.answer(notices.Set(key=key, value=_SETTERS[key](request, value)))


def set_once_confirmed(request: Request, text: str) -> None:
    """For a mail that only its From line says is the player's. A bad key is refused at once."""
    if channels.confirms_itself(*_key_and_value(text)):
        set_(request, text)
    else:
        request.ask_first("set", text)


def _key_and_value(text: str) -> tuple[str, str]:
    key, _, value = text.partition(" ")
    if key not in _WITH_OWN_ANSWER and key not in _SETTERS:
        known = ["address", *_SETTERS, "push", "notify"]
        raise refusals.UnknownSetting(text=clip(key), known=known)
    return key, value.strip()


def stop(request: Request, _: str) -> None:
    request.player.stopped = True
    request.answer(notices.Stopped())
    if request.match and request.seat and request.seat.waits_for_player:
        # A move in this very mail may have led to a turn, whose mail would have started the clock.
        request.match.ask(request.seat)


def _name(request: Request, text: str) -> str:
    name, player = checked_name(text), request.player
    match, seat = request.match, request.seat
    # A seat's link renames that seat alone, unless links are all that its player has.
    if request.way == Way.LINK and player.address and not request.replies_to:
        match, seat = request.seated(*UNDER_WAY)
    else:
        player.name, player.chose_name = name, True
        rename_everywhere(request.tx, request.player)
    if match and seat and match.row.status in UNDER_WAY:
        rename(match, seat, name)
        return seat.name
    return name


def _language(request: Request, text: str) -> str:
    request.player.language = checked_language(text)
    return request.player.language


def _zone(request: Request, text: str) -> str:
    request.player.zone = zone = parse_zone(text)
    reschedule_everywhere(request.tx, request.player)
    return zone


def _sleep(request: Request, text: str) -> str | None:
    sleep = parse_sleep(text)
    request.player.sleep = None if sleep is None else str(sleep)
    reschedule_everywhere(request.tx, request.player)
    if sleep and not request.player.zone:
        request.answer(notices.ZoneNeeded())
    return request.player.sleep


def _receipts(request: Request, text: str) -> bool:
    request.player.receipts = _switch("receipts", text)
    return request.player.receipts


def _talk(request: Request, text: str) -> bool:
    request.player.shares_talk = _switch("talk", text)
    return request.player.shares_talk


def _digest(request: Request, text: str) -> bool:
    wanted = _switch("digest", text)
    request.player.digest_at = next_digest(request.player, request.tx.now) if wanted else None
    return wanted


def _switch(key: str, text: str) -> bool:
    if text.lower() not in _SWITCH:
        raise refusals.BadSwitch(key=key, text=clip(text))
    return _SWITCH[text.lower()]


_WITH_OWN_ANSWER: dict[str, Verb] = {"address": change_address, **channels.SETTINGS}
_SETTERS: dict[str, Callable[[Request, str], object]] = {
    "name": _name,
    "language": _language,
    "zone": _zone,
    "sleep": _sleep,
    "receipts": _receipts,
    "digest": _digest,
    "talk": _talk,
}
