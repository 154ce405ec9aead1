"""`set notify`, `set club notify` and `set push`."""

from collections.abc import Mapping

from service.actions.organising import organiser_of
from service.actions.request import Request, Verb
from service.messages import channels as messages
from service.players import channels
from service.runtime.pending_posts import channels_of
from service.store import Seat, Way
from service.text.normalize import clip
from service.text.notify_urls import read_url

_OFF = ("off", "none", "no", "オフ", "なし")
_IS_PUSH_ONLY = dict.fromkeys(("only", "alone", "のみ", "だけ"), True) | dict.fromkeys(
    ("on", "yes", "オン", "あり"), False
)


def confirms_itself(key: str, value: str) -> bool:
    return key in ("notify", "club-notify") and value.lower() not in _OFF


def notify(request: Request, url: str) -> None:
    """Confirmed like a change of address."""
    player = request.player
    if url.lower() in _OFF:
        own = channels_of(request.tx.session, player)
        if not channels.close(each for each in own if not each.is_push):
            raise messages.NoHook()
        request.answer(messages.HookOff())
    elif player.address is None or (player.bounced and request.way == Way.ACCOUNT):
        _set_hook(request, url, None)  # there is no mailbox to ask
    elif player.bounced and request.verified and request.seat:
        _set_hook(request, url, request.seat)  # and a seat's link is proof for that seat alone
    else:
        _ask_first(request, "notify", url)


def notify_now(request: Request, url: str) -> None:
    _set_hook(request, url, None)


def club_notify(request: Request, url: str) -> None:
    club, _ = organiser_of(request)
    if url.lower() not in _OFF:
        _ask_first(request, "club-notify", url)
    elif hook := channels.club_hook(request.tx.session, club.row.id):
        hook.close()
        request.answer(messages.ClubHookOff())
    else:
        raise messages.NoHook()


def club_notify_now(request: Request, url: str) -> None:
    club, _ = organiser_of(request)
    hook = channels.set_club_hook(request.tx, request.player, club.row.id, url)
    request.answer(messages.ClubHookSet(service=hook.kind))


def push(request: Request, text: str) -> None:
    """Only a browser can subscribe, so `on` just undoes `only`."""
    player, word = request.player, text.lower()
    devices = [each for each in channels_of(request.tx.session, player) if each.is_push]
    if word in _OFF:
        channels.close(devices)
        player.push_only = False
        request.answer(messages.PushOff())
    elif word not in _IS_PUSH_ONLY:
        raise messages.BadPushSetting(text=clip(text))
    elif not devices:
        raise messages.NoPush()
    else:
        player.push_only = _IS_PUSH_ONLY[word]
        request.answer(messages.TurnsBy(push_only=player.push_only))


def _ask_first(request: Request, verb: str, text: str) -> None:
    channels.hook_kind(request.tx.site.config, text)
    url = read_url(text)
    assert url
    request.ask_first(verb, text, shown=url.host)


def _set_hook(request: Request, url: str, only: Seat | None) -> None:
    hook = channels.set_hook(request.tx, request.player, url, only)
    request.answer(messages.HookSet(service=hook.kind, is_for_one_match=only is not None))


SETTINGS: Mapping[str, Verb] = {"notify": notify, "club-notify": club_notify, "push": push}
