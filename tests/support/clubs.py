"""A club in a `World`, run as its members would: by answering its mails."""

from collections import Counter
from fractions import Fraction

from sqlmodel import select

import engine
from service.clubs import members
from service.matches.create import Guest
from service.runtime.transaction import transaction
from service.store import Fixture, MatchRow, Member, Season, Status
from service.views.club import ClubView
from tests.support.world import address_of

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


class TheClub:
    """Olga organises it, and does not play."""

    def __init__(self, world, count=4):
        self.world = world
        names = [*NAMES, *(f"Owl{number}" for number in range(len(NAMES), count))]
        roster = [Guest(name, address_of(name)) for name in names[:count]]
        with transaction(world.site) as tx:
            club, _ = members.create_club(tx, "Owls", Guest("Olga", address_of("Olga")), roster)
            members.vouch_for_all(club)
        self.id = club.row.id
        world.run()

    def mail(self, name):
        """The latest that the club itself sent them."""
        return [mail for mail in self.world.inbox(name) if mail["X-Ghostpost-Club"]][-1]

    def says(self, name, text, **how):
        return self.world.reply(self.mail(name), text, **how)

    def begin(self, options="ghoul"):
        (question,) = self.says("Olga", f"new season {options}")
        return self.world.reply(question, "yes")

    def matches(self, *statuses):
        ours = (
            select(MatchRow.id).join(Fixture).where(MatchRow.status.in_(statuses or list(Status)))
        )
        return self.world.rows(ours.order_by(Fixture.id))

    @property
    def playing(self):
        return self.matches(Status.PLAYING)

    def names(self, match):
        return [seat.name for seat in self.world.seats(match)]

    def lose(self, match, name):
        self.world.command(match, name, "resign")

    @property
    def status(self):
        return self.world.rows(select(Season.status).order_by(Season.number))[-1]

    def view(self, name="Olga"):
        with self.world.site.store.read() as session:
            member = session.exec(select(Member).where(Member.name == name)).one()
            view = ClubView(self.world.site, session, member)
            view.load_all()
            _ = view.ratings
            return view, view.season()

    def path(self, name):
        return f"/club/{self.view(name)[0].token}"

    @property
    def points(self):
        return {row.name: row.points for row in self.view()[1].standings}


def recount(records):
    """Each player's points, from nothing but the records of the matches that count."""
    points = Counter()
    for record in records:
        end = engine.verify(record)
        outcome = end.game.outcome(end.state)
        merits = [(seat not in end.resigned, outcome[seat]) for seat in range(len(outcome))]
        for name, merit in zip(record["players"], merits, strict=True):
            beaten, tied = sum(merit > each for each in merits), merits.count(merit) - 1
            points[name] += Fraction(2 * beaten + tied, 2 * (len(merits) - 1))
    return {name: float(total) for name, total in points.items()}
