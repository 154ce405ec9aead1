"""The notices and refusals of push and chat hooks. Their macros are in templates/channels.

None holds a hook's address. `service` is a `ChannelKind`.
"""

from service.messages.notices import Notice
from service.messages.refusals import ServiceRefusal


class ChannelNotice(Notice): ...


class ChannelRefusal(ServiceRefusal): ...


# Chat hooks


class HookSet(ChannelNotice):
    service: str
    is_for_one_match: bool = False


class HookOff(ChannelNotice): ...


class HookGone(ChannelNotice):
    service: str


class ClubHookSet(ChannelNotice):
    service: str


class ClubHookOff(ChannelNotice): ...


class ClubHookGone(ChannelNotice):
    service: str


class BadHook(ChannelRefusal):
    most: int


class HookHostRefused(ChannelRefusal):
    host: str


class NoHook(ChannelRefusal): ...


# Push


class PushOn(ChannelNotice):
    is_for_one_match: bool = False


class PushOffHere(ChannelNotice): ...


class PushOff(ChannelNotice): ...


class TurnsBy(ChannelNotice):
    push_only: bool


class ChannelsClosed(ChannelNotice):
    """Push, and any hook for a single seat, has ended along with the old links."""


class BadSubscription(ChannelRefusal): ...


class PushHostRefused(ChannelRefusal):
    host: str


class NoPush(ChannelRefusal): ...


class BadPushSetting(ChannelRefusal):
    text: str


class TooManyChannels(ChannelRefusal):
    most: int
