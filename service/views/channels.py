"""A player's push subscriptions and chat hook, as a page may show them: without an address."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session

from service.players.channels import device_of
from service.runtime.pending_posts import channels_of
from service.store import ChannelKind, Player, Seat


@dataclass(frozen=True)
class ChannelsView:
    """`is_for_one_match` says whether push that is turned on from this page would be."""

    devices: Sequence[str]
    hook: ChannelKind | None
    push_only: bool
    is_for_one_match: bool


def channels_view(session: Session, player: Player, only: Seat | None) -> ChannelsView:
    """`only` is the seat to which the page's rights are confined."""
    nonce = only.nonce if only else None
    own = [each for each in channels_of(session, player) if each.serves(nonce)]
    return ChannelsView(
        devices=[device_of(each) for each in own if each.is_push],
        hook=next((each.kind for each in own if not each.is_push), None),
        push_only=player.push_only,
        is_for_one_match=only is not None,
    )
