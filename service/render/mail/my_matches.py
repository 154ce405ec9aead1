"""The part of a mail that lists a player's matches, for `status` and the digest."""

from service.render.mail import position
from service.render.mail.blocks import (
    Aside,
    Blocks,
    Heading,
    Links,
    ListedMatch,
    Paragraph,
    Veil,
    with_links,
)
from service.render.wording import Wording
from service.store import MailKind, Status
from service.views.mail import MailView
from service.views.my_matches import MatchSummary

# These keep the longest mail under the size at which Gmail clips it.
_MOST = 60
_MOST_BESIDE_A_POSITION = 12


def listing(mail: MailView, say: Wording, links: Links) -> Blocks:
    _, view = say.gettext, mail.view
    count = mail.match_count.under_way
    if mail.kind == MailKind.DIGEST:
        count = mail.match_count.waiting
        matches = [each for each in mail.matches if each.waits_for_me]
    elif matches := [each for each in mail.matches if not (view and each.id == view.id)]:
        yield Heading(_("Your other matches") if view else _("Your matches"))
    most = _MOST_BESIDE_A_POSITION if position.is_shown(mail) else _MOST
    if matches:
        yield Veil()
    yield from (_listed(match, say, links) for match in matches[:most])
    if more := count - len(matches[:most]):
        yield Aside(say.ngettext("There is %(num)d more.", "There are %(num)d more.", more))
        if links.web("/{}", "me") and not mail.sign_in_token:
            yield Aside(_("To see them all on the web, reply with “sign in”."))
    if not (matches or view):
        yield Paragraph(
            _("No match is waiting for you.")
            if mail.matches
            else _("You have no match under way. To learn how to start one, reply with “help”.")
        )


def _listed(match: MatchSummary, say: Wording, links: Links) -> ListedMatch:
    _, title, token = say.gettext, say.game(match.game).title(), match.reply_token
    if match.others:
        title = _("%(game)s with %(names)s", game=title, names=say.listed(match.others))
    choices = with_links(
        (_("My seat"), links.web("/s/{}", match.seat_token)),
        (_("Move by mail"), links.reply("", token) if token and match.waits_for_me else None),
        (_("Mail me the position"), token and links.reply("status", token)),
    )
    return ListedMatch(f"{title} · {say.title(match)}", _state(match, say), choices)


def _state(match: MatchSummary, say: Wording) -> str:
    _, is_mine = say.gettext, match.waits_for_me
    if match.status == Status.SHELVED:
        return _("It is shelved.")
    if match.status == Status.INVITING:
        return _("You have yet to answer the invitation.") if is_mine else _("It has not begun.")
    if is_mine and match.deadline and match.deadline > say.now:
        left, when = say.time_left(match.deadline), say.when(match.deadline)
        return _("Your turn: %(left)s, until %(when)s.", left=left, when=when)
    if is_mine:
        return _("It is your turn.")
    if match.awaited:
        return _("The match is waiting for %(names)s.", names=say.listed(match.awaited))
    return _("It is under way.")
