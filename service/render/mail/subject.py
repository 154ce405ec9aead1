"""The news in a few words: a mail's first line, and the start of its subject."""

from service.messages import notices, refusals
from service.render.mail import club, position
from service.render.wording import Wording
from service.store import MailKind
from service.views.mail import MailView


def subject(headline: str, mail: MailView, say: Wording) -> str:
    # The prompt's key gives each turn a subject of its own, or Gmail would fold the board away.
    key = f"({mail.prompt.key})" if mail.prompt and position.is_shown(mail) else ""
    title = f"· {say.title(mail.view)}" if mail.view else ""
    return f"{headline} · {_which_match(mail, say)} {title} {key}"


def headline(mail: MailView, say: Wording) -> str:
    _, view = say.gettext, mail.view
    if of_club := club.headline(mail, say):
        return of_club
    match mail.kind:
        case MailKind.TURN:
            news = _news(mail, say)
            return _("Your turn: %(news)s", news=news) if news else _("Your turn")
        case MailKind.REVEAL:
            return _news(mail, say) or _("Everyone has chosen")
        case MailKind.RESULT if view:
            return _("Match over: %(winners)s", winners=say.winners(view).rstrip(".。"))
        case MailKind.INVITATION if view:
            return _invitation(mail.first(notices.Invited), say)
        case MailKind.REMINDER:
            return _reminder(mail, say)
        case MailKind.REFUSAL | MailKind.RECEIPT if refused := mail.first(notices.Refused):
            return _refusal(refused, mail, say)
        case MailKind.RECEIPT if mail.has(notices.Moved):
            # Never the move itself, which may be a secret.
            news = _news(mail, say)
            return _("Move accepted: %(news)s", news=news) if news else _("Move accepted")
        case MailKind.DIGEST:
            count = mail.match_count.waiting
            return say.ngettext(
                "%(num)d match waits for you", "%(num)d matches wait for you", count
            )
    return _notice(mail, say)


def _which_match(mail: MailView, say: Wording) -> str:
    _, view = say.gettext, mail.view
    if not (view and view.me):
        return mail.club.name if mail.club else "Ghostpost"
    game = say.game(view.game).title()
    others = [seat.name for seat in view.seats if seat.name and seat.number != view.me.number]
    if not others or mail.kind == MailKind.INVITATION:
        return game
    if len(others) > 2:
        name, count = others[0], len(others) - 1
        return _("%(game)s with %(name)s and %(count)d others", game=game, name=name, count=count)
    return _("%(game)s with %(names)s", game=game, names=say.listed(others))


def _news(mail: MailView, say: Wording) -> str:
    return say.game(mail.scene.game).news(mail.scene) if mail.scene else ""


def _invitation(invited: notices.Invited | None, say: Wording) -> str:
    _ = say.gettext
    if invited and invited.by:
        return _("%(name)s invites you to play", name=invited.by)
    return _("You are invited to play") if invited else _("Confirm your new match")


def _reminder(mail: MailView, say: Wording) -> str:
    _ = say.gettext
    if nudged := mail.first(notices.Nudged):
        return _("A nudge from %(name)s: your turn", name=nudged.name)
    if not mail.scene:
        return _("Reminder: a match awaits your answer")
    if mail.deadline and mail.deadline > say.now:
        return _("Reminder: your turn, %(left)s", left=say.time_left(mail.deadline))
    return _("Reminder: your turn")


def _refusal(refused: notices.Refused, mail: MailView, say: Wording) -> str:
    _ = say.gettext
    if refused.rule in (refusals.Stale.kind, refusals.Superseded.kind):
        return _("Too late: nothing was played")
    if refused.rule == refusals.LostInRestore.kind:
        return _("The site was restored: nothing was played")
    if mail.has(notices.Moved):
        return _("Your move counts, but something else did not")
    if refused.rule == refusals.NoCommand.kind:
        is_awaited = mail.prompt and mail.prompt.required
        return _("No move yet") if is_awaited else _("We could not read your reply")
    if mail.refuses_move and mail.scene:
        return _("Your move was not played")
    return _("That did not work")


def _notice(mail: MailView, say: Wording) -> str:
    _, headlines = say.gettext, say.macros("mail/headlines.txt")
    if mail.has(notices.Confirm):
        return _("One thing to confirm")
    if mail.has(notices.Begun):
        return _("The match has begun")
    if mail.notices and headlines.has((first := mail.notices[0]).kind):
        return headlines.of(first.kind, **first.values())
    return _("A word from the table")
