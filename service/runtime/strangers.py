"""Bounds on mail to addresses that have never answered, for each inviter and for the site.

`by` is the confirmed player who has such a mail sent, or `None` if anyone could have. The two are
counted apart, so that a flood of forms keeps no player from inviting a friend.

The counts take no lock, which could deadlock with those on players. So requests that come at the
same moment may pass a bound by a few. The outbox keeps to the host's caps exactly.
"""

from collections.abc import Iterator
from datetime import timedelta

from sqlmodel import col, func, select

from service.messages import refusals
from service.runtime.pending_mail import Share
from service.runtime.rate_limits import RateLimit
from service.runtime.site import Config
from service.runtime.transaction import Transaction
from service.store import OutboxRow, Player
from service.text.addresses import usual_mailbox

HELD_FOR_MATCHES = "The rest of the cap is kept for matches under way"

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
# Enough for the largest club.
_A_ROSTER = 250


def share_of(cap: int) -> int:
    """What each of the two kinds may use of a cap, which leaves half of it to matches."""
    return max(cap // 4, 1)


def require_room(tx: Transaction, player: Player, by: Player | None = None) -> None:
    if not has_room(tx, player, by):
        raise refusals.TooManyStrangers()


def has_room(tx: Transaction, player: Player, by: Player | None, in_club: bool = False) -> bool:
    return player.has_answered or site_has_room(tx, by, in_club)


def site_has_room(tx: Transaction, by: Player | None = None, in_club: bool = False) -> bool:
    limits = _limits(tx, by, in_club)
    return all(limit.left(tx.session, whose, tx.now) > 0 for limit, whose in limits) and (
        by is None or _held(tx) < _A_ROSTER
    )


def count_mail(tx: Transaction, player: Player, by: Player | None, in_club: bool = False) -> None:
    if not player.has_answered:
        for limit, whose in _limits(tx, by, in_club):
            limit.count(tx.session, whose, tx.now)
        tx.shares[player.id] = Share.INVITED if by else Share.STRANGERS
    elif by is None:
        tx.shares[player.id] = Share.UNPROVEN


def count_match_without_address(tx: Transaction) -> None:
    """Such as "Play a bot now", for which a visitor need prove nothing at all."""
    most = tx.site.config.visitor_limit
    limits = RateLimit("anonymous", 25 * most, _HOUR), RateLimit("anonymous-day", 100 * most, _DAY)
    if any(limit.left(tx.session, "site", tx.now) <= 0 for limit in limits):
        raise refusals.TooManyMatches()
    for limit in limits:
        limit.count(tx.session, "site", tx.now)


def _limits(
    tx: Transaction, by: Player | None, in_club: bool
) -> Iterator[tuple[RateLimit, object]]:
    most = tx.site.config.visitor_limit
    if by is None:
        yield from ((limit, "site") for limit in _for_anyone(tx.site.config))
        return
    yield RateLimit("invited-day", max(50 * most, _A_ROSTER), _DAY), "site"
    inviter = tx.site.tokens.derive(usual_mailbox(by.address or ""))
    yield RateLimit("inviter-day", max(10 * most, _A_ROSTER), _DAY), inviter
    if not in_club:
        yield RateLimit("inviter", most, _HOUR), inviter


def _for_anyone(config: Config) -> Iterator[RateLimit]:
    """No more than the outbox will send, since a page says that the mail is on its way."""
    for name, visitors, cap, period in (
        ("strangers", 5, config.mails_per_hour, _HOUR),
        ("strangers-day", 25, config.mails_per_day, _DAY),
    ):
        most = visitors * config.visitor_limit
        yield RateLimit(name, min(most, share_of(cap)) if cap else most, period)


def _held(tx: Transaction) -> int:
    """Invitations wait for their share of a cap, and that queue must not grow without end."""
    config = tx.site.config
    if not (config.mails_per_hour or config.mails_per_day):
        return 0
    is_held = col(OutboxRow.due_at).is_not(None), OutboxRow.error == HELD_FOR_MATCHES
    return tx.session.exec(select(func.count()).where(*is_held)).one()
