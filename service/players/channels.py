"""Opening and closing a player's push subscriptions and chat hooks, and a club's hook."""

import re
from collections.abc import Iterable
from datetime import timedelta

from sqlmodel import Session, select

from engine.chance import digest
from service.messages import channels as messages
from service.runtime.pending_posts import IS_OPEN, channels_at, channels_of
from service.runtime.rate_limits import RateLimit
from service.runtime.site import Config
from service.runtime.transaction import Transaction
from service.store import Channel, ChannelKind, Player, Seat
from service.text.notify_urls import LONGEST_HOOK, read_url

MOST_DEVICES = 10

# A closed channel keeps its row, so this bounds those rows.
_OPENING_LIMIT = RateLimit("channels", 30, timedelta(days=1))
# A service is known by its paths, so that one at another host works too. Any other is ntfy.
_HOOK_PATHS = {
    ChannelKind.DISCORD: re.compile(r"/api/(v\d+/)?webhooks/[\w-]+/[\w-]+/?"),
    ChannelKind.SLACK: re.compile(r"/services(/[\w-]+){3}/?"),
    ChannelKind.NTFY: re.compile(r"(/[\w-]+)+/?"),
}
_ONLY_KIND_AT = {
    "discord.com": ChannelKind.DISCORD,
    "discordapp.com": ChannelKind.DISCORD,
    "slack.com": ChannelKind.SLACK,
}


def hook_kind(config: Config, text: str) -> ChannelKind:
    """Which service the URL is a hook of. Refuses one that we will not post to."""
    url = read_url(text) if len(text) <= LONGEST_HOOK else None
    if url and not url.is_among(config.notify_origins):
        raise messages.HookHostRefused(host=url.origin.removesuffix(":443"))
    kind = url and next((k for k, path in _HOOK_PATHS.items() if path.fullmatch(url.path)), None)
    # A link to a Discord or Slack channel is easily copied in place of its hook, and is no ntfy.
    if not (url and kind) or _ONLY_KIND_AT.get(".".join(url.host.split(".")[-2:]), kind) != kind:
        raise messages.BadHook(most=LONGEST_HOOK)
    return kind


def set_hook(tx: Transaction, player: Player, url: str, only: Seat | None) -> Channel:
    hook = _open(tx, player, hook_kind(tx.site.config, url), url, only)
    own = channels_of(tx.session, player)
    close(
        each for each in own if not (each is hook or each.is_push) and hook.serves(each.seat_nonce)
    )
    return hook


def set_club_hook(tx: Transaction, organiser: Player, club_id: str, url: str) -> Channel:
    earlier = club_hook(tx.session, club_id)
    hook = _open(tx, organiser, hook_kind(tx.site.config, url), url, None)
    hook.club_id = club_id
    close([earlier] if earlier else [])
    return hook


def club_hook(session: Session, club_id: str) -> Channel | None:
    return session.exec(select(Channel).where(Channel.club_id == club_id, IS_OPEN)).first()


def subscribe(
    tx: Transaction, player: Player, endpoint: str, keys: dict[str, str], only: Seat | None
) -> None:
    """Beyond `MOST_DEVICES`, the oldest makes room."""
    url = read_url(endpoint)
    if url is None:
        raise messages.BadSubscription()
    if not url.is_among(tx.site.config.notify_origins):
        raise messages.PushHostRefused(host=url.host)
    push = _open(tx, player, ChannelKind.PUSH, endpoint, only)
    push.keys = keys
    others = [each for each in channels_of(tx.session, player) if each.is_push and each is not push]
    close(each for each in others if each.url == endpoint and push.serves(each.seat_nonce))
    alike = [each for each in others if each.url and each.seat_nonce == push.seat_nonce]
    close(alike[: -(MOST_DEVICES - 1)])


def device_of(push: Channel) -> str:
    """A name by which the browser knows its own subscription, and nobody can post to it."""
    return digest(push.url or "")


def unsubscribe(session: Session, player: Player, device: str) -> None:
    own = channels_of(session, player)
    close(each for each in own if each.is_push and device_of(each) == device)


def can_be_told(session: Session, seat: Seat) -> bool:
    return seat.takes_mail or bool(channels_at(session, seat))


def close(channels: Iterable[Channel]) -> bool:
    """Says whether there was any."""
    closing = list(channels)
    for channel in closing:
        channel.close()
    return bool(closing)


def close_with_links(session: Session, player: Player) -> bool:
    """Whoever had an old link may have opened these, and a push would bring them the new one."""
    return close(each for each in channels_of(session, player) if each.is_push or each.seat_nonce)


def move_channels(tx: Transaction, former: Player, player: Player) -> bool:
    """Hooks follow a player to a new address. Says whether push has ended, as their sessions do."""
    had_push = close_with_links(tx.session, former)
    if channels_of(tx.session, former):
        close(each for each in channels_of(tx.session, player) if not each.is_push)
    for channel in tx.session.exec(select(Channel).where(Channel.player_id == former.id, IS_OPEN)):
        channel.player_id, player.has_channels = player.id, True
    return had_push


def move_channels_of_seat(tx: Transaction, seat: Seat, player: Player) -> None:
    """Whoever opened them has shown no right to this player's other seats."""
    for old in channels_at(tx.session, seat):
        tx.session.add(
            Channel(
                **old.model_dump(include={"kind", "url", "keys", "created_at"}),
                player_id=player.id,
                seat_nonce=seat.nonce,
            )
        )
        player.has_channels = True
        if old.seat_nonce:
            old.close()


def _open(
    tx: Transaction, player: Player, kind: ChannelKind, url: str, only: Seat | None
) -> Channel:
    if _OPENING_LIMIT.take(tx.session, player.id, tx.now) is None:
        raise messages.TooManyChannels(most=_OPENING_LIMIT.most)
    channel = Channel(
        kind=kind,
        player_id=player.id,
        seat_nonce=only.nonce if only else None,
        url=url,
        created_at=tx.now,
    )
    tx.session.add(channel)
    player.has_channels = True
    return channel
