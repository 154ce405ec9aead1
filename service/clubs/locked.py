"""A club that this transaction has locked. Every change to a club takes that lock first."""

from collections.abc import Sequence
from functools import cached_property

from sqlmodel import col, select

from service.messages.clubs import UnknownMember
from service.messages.notices import Notice
from service.runtime.transaction import Transaction
from service.store import MailKind
from service.store.clubs import Club, Fixture, FixtureStatus, Member, Season, SeasonStatus
from service.text.normalize import clip, normalize


class LockedClub:
    """It never locks a match that exists. It leaves commands for them in the inbox."""

    def __init__(self, tx: Transaction, row: Club) -> None:
        self.tx = tx
        self.row = row

    @classmethod
    def lock(cls, tx: Transaction, club_id: str) -> "LockedClub":
        locked = {"key_share": True}
        return cls(
            tx, tx.session.get_one(Club, club_id, with_for_update=locked, populate_existing=True)
        )

    @cached_property
    def members(self) -> dict[int, Member]:
        """By id, whether or not they have joined."""
        ours = select(Member).where(Member.club_id == self.row.id).order_by(col(Member.id))
        return {member.id: member for member in self.tx.session.exec(ours)}

    @property
    def joined(self) -> list[Member]:
        return [member for member in self.members.values() if member.has_joined]

    @property
    def season(self) -> Season | None:
        """The one under way."""
        ours = Season.club_id == self.row.id, Season.status == SeasonStatus.PLAYING
        return self.tx.session.exec(select(Season).where(*ours)).first()

    def fixtures(self, status: FixtureStatus) -> Sequence[Fixture]:
        ours = select(Fixture).where(Fixture.club_id == self.row.id, Fixture.status == status)
        return self.tx.session.exec(ours.order_by(col(Fixture.id))).all()

    def member_called(self, text: str) -> Member:
        """By name or by address, or by a first name that no other member has."""
        wanted, members = normalize(text).casefold(), self.members.values()
        for found in (
            [each for each in members if wanted in (each.name.casefold(), each.player.address)],
            [each for each in members if wanted == each.name.casefold().split()[0]],
        ):
            if len(found) == 1:
                return found[0]
        raise UnknownMember(text=clip(text))

    def notify(self, member: Member, kind: MailKind, *notices: Notice) -> None:
        self.tx.notify(member.player, kind, *notices).member_id = member.id

    def notify_all(self, kind: MailKind, *notices: Notice, but: Member | None = None) -> int:
        """Says how many members get the mail."""
        readers = [each for each in self.joined if each is not but and each.player.takes_mail]
        for member in readers:
            self.notify(member, kind, *notices)
        return len(readers)
