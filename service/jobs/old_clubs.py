"""Deleting a club that its organiser never confirmed, whose roster is full of strangers."""

from datetime import datetime
from typing import Any

from sqlalchemy import and_
from sqlmodel import col, delete, select

from service.jobs.old_rows import empty_mails, lock_if, none_of
from service.runtime.site import Site
from service.store import Channel, Club, Fixture, InboxRow, Member, OutboxRow, Season
from service.store.clubs import Membership


def is_due(since: datetime) -> Any:
    was_asked = col(Member.membership).not_in((Membership.HELD, Membership.DECLINED))
    return and_(
        col(Club.created_at) < since,
        none_of(Member, Member.club_id == Club.id, was_asked),
        *(none_of(table, table.club_id == Club.id) for table in (Season, Fixture, Channel)),
    )


def prune_club(site: Site, club_id: str, since: datetime) -> None:
    with site.store.write(durable=False) as session:
        if lock_if(session, Club, club_id, is_due(since)) is None:
            return
        # Nobody else has been mailed.
        organisers = select(Member).where(Member.club_id == club_id, col(Member.organises))
        mails: list[OutboxRow] = []
        for member in session.exec(organisers).all():
            unruled = InboxRow.player_id == member.player_id, col(InboxRow.notices).is_(None)
            if session.exec(select(InboxRow.id).where(*unruled).limit(1)).first():
                return
            theirs = OutboxRow.player_id == member.player_id, col(OutboxRow.match_id).is_(None)
            of_the_club = col(OutboxRow.content)["member_id"].as_integer() == member.id
            mails += session.exec(select(OutboxRow).where(*theirs, of_the_club))
        if any(mail.due_at or mail.set_aside_at or mail.created_at >= since for mail in mails):
            return
        empty_mails(session, col(OutboxRow.id).in_([mail.id for mail in mails]))
        session.exec(delete(Member).where(col(Member.club_id) == club_id))
        session.exec(delete(Club).where(col(Club.id) == club_id))
