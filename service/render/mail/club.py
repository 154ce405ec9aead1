"""The part of a mail that is about a club."""

from engine import GAMES
from service.messages import clubs, notices
from service.render.mail.blocks import (
    Aside,
    Blocks,
    Bullets,
    Buttons,
    Commands,
    Figure,
    Heading,
    Links,
    Paragraph,
    Players,
    Veil,
)
from service.render.wording import Wording
from service.store.clubs import Membership
from service.views.club import ClubView, SeasonView
from service.views.mail import MailView

# These keep the longest mail under the size at which Gmail clips it.
_MOST_ROWS_BESIDE_A_RESULT = 12
_MOST_MATCHES = 60

_WITH_COMMANDS = (clubs.ClubOpen, clubs.Welcome, notices.Help)


def headline(mail: MailView, say: Wording) -> str:
    """Empty where the mail has weightier news."""
    headlines = say.macros("clubs/headlines.txt")
    if mail.view or mail.has(notices.Refused, notices.Confirm):
        return ""
    told = [each for each in mail.notices if isinstance(each, clubs.ClubNotice)]
    if not told:
        return ""
    return headlines.of(told[0].kind, **told[0].values(), say=say)


def club(mail: MailView, view: ClubView, say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    if mail.has(clubs.ConfirmClub, clubs.ClubInvitation, clubs.Challenge):
        yield from _invitation(mail, view, say, links)
    if mail.season:
        yield from _standings(mail.season, say, is_whole=mail.view is None)
    elif mail.has(clubs.Standings, clubs.ClubStatus):
        yield Paragraph(_("There has been no season yet."))
    if mail.has(clubs.ClubStatus):
        yield from _status(view, say)
    if view.me.membership == Membership.JOINED and mail.has(*_WITH_COMMANDS):
        yield from _commands(view, say)
        shared = links.web("/clubs/join/{}", view.join_token)
        yield Figure(shared, _("Whoever you give this link to can join"))


def _invitation(mail: MailView, view: ClubView, say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    if mail.has(clubs.ConfirmClub):
        yield Paragraph(_("To agree, reply with “yes”. Otherwise, just ignore this mail."))
        by_mail = _("Confirm by mail"), links.reply("yes")
    else:
        yield Paragraph(_("To accept, reply with “join”. Otherwise, just ignore this mail."))
        by_mail = _("Accept by mail"), links.reply("join")
    yield Veil()
    yield Buttons([by_mail, (_("Answer on the web"), links.web("/club/{}", view.token))])


def _standings(season: SeasonView, say: Wording, *, is_whole: bool) -> Blocks:
    words = say.macros("clubs/words.txt")
    yield Heading(words.season_title(season, say))
    yield Paragraph(say.sentences(words.progress(season), words.winners(season)))
    yield Players(
        [
            (
                f"({row.rank}) {row.name}",
                say.gettext("played %(count)d", count=row.played),
                words.points(row.points),
                row.is_me,
            )
            for at, row in enumerate(season.standings)
            if is_whole or row.is_me or at < _MOST_ROWS_BESIDE_A_RESULT
        ]
    )


def _status(view: ClubView, say: Wording) -> Blocks:
    _, words = say.gettext, say.macros("clubs/words.txt")
    if view.paused_until:
        yield Paragraph(say.notice(clubs.Paused(view.paused_until.isoformat()), None))
    if view.matches:
        yield Heading(_("Under way"))
        yield Bullets(
            [
                say.sentences(
                    f"{words.table(match)} –",
                    *(words.wait(wait, say) for wait in match.waits if view.is_organiser),
                ).removesuffix(" –")
                for match in view.matches[:_MOST_MATCHES]
            ]
        )
        if more := len(view.matches[_MOST_MATCHES:]):
            yield Aside(say.ngettext("There is %(num)d more.", "There are %(num)d more.", more))
    if view.challenges:
        yield Heading(_("Open tables"))
        yield Bullets([words.challenge(each, say) for each in view.challenges])
        yield Aside(_("To sit down at the first that has room for you, reply with “join”."))
    yield Heading(_("Members"))
    states = ((each.name, words.member_state(each, say)) for each in view.members)
    yield Bullets([f"{name} – {state}" if state else name for name, state in states])


def _commands(view: ClubView, say: Wording) -> Blocks:
    """Each example is translated whole, into a command that works."""
    _, pgettext, game = say.gettext, say.pgettext, next(iter(GAMES))
    yield Heading(_("In answer to any of the club’s mails"))
    meanings = {
        pgettext("command", "standings"): _("Sends the table."),
        pgettext("command", "challenge %(game)s", game=game): _("Opens a table to the club."),
        pgettext("command", "sit out"): _("Keeps you out of new seasons, until you say “sit in”."),
        pgettext("command", "leave"): _("Takes you out of the club."),
    }
    for_an_organiser = {
        pgettext("command", "status"): _("Shows who has joined, and whom each match waits for."),
        pgettext("command", "new season %(game)s table=2 at-once=2 limit=3d", game=game): _(
            "Shows what that season would make, and asks before it begins."
        ),
        pgettext("command", "invite bo@example.org"): _("Adds someone."),
        pgettext("command", "announce: We start on Monday"): _("Writes to every member."),
        pgettext("command", "nudge Bo"): _(
            "Reminds one member or, with no name, all who are awaited."
        ),
        pgettext("command", "give 2d to Bo"): _("Gives them more time."),
        pgettext("command", "pause until 3 Jan"): _(
            "Stops all the club’s clocks, unless you say “resume”."
        ),
        pgettext("command", "replace Bo with eve@example.org"): _(
            "Gives Bo’s matches to someone else."
        ),
        pgettext("command", "promote Bo"): _("Makes Bo an organiser too."),
        pgettext("command", "remove member Bo"): _("Takes Bo out of the club."),
        pgettext("command", "cancel season"): _("Calls the season off, once you have confirmed."),
    }
    yield Commands([*(for_an_organiser if view.is_organiser else {}).items(), *meanings.items()])
