"""The part of a mail that shows a match which has begun."""

from collections.abc import Sequence

from service.messages import events, notices, refusals
from service.render.environment import game_templates
from service.render.mail.blocks import (
    Aside,
    Blocks,
    Bullets,
    Buttons,
    Callout,
    Figure,
    GamePart,
    Heading,
    Link,
    Links,
    Paragraph,
    Players,
)
from service.render.wording import Wording
from service.store import MailKind, Status
from service.views.mail import MailView
from service.views.match import LogLine, MatchView
from service.views.scene import Scene

# These keep the longest mail under the size at which Gmail clips it.
_MOST_NEWS = 50
_MOST_TALK = 20
_MOST_TALK_CHARACTERS = 3000

_KINDS = (MailKind.TURN, MailKind.REVEAL, MailKind.REMINDER, MailKind.RECEIPT, MailKind.RESULT)


def is_shown(mail: MailView) -> bool:
    wants_another_go = mail.refuses_move or mail.has(notices.Tried, notices.TriedInVain)
    return bool(mail.scene and (_is_about_it(mail) or (wants_another_go and mail.prompt)))


def position(mail: MailView, view: MatchView, say: Wording, links: Links) -> Blocks:
    assert view.scene
    scene, game = view.scene, game_templates(view.game, say.language)
    yield Paragraph(say.ending(view) if mail.kind == MailKind.RESULT else say.outcome(view))
    yield from _who_moves(mail, view, scene, say, links)
    # Another go at the same turn needs the position again, but not how it came about.
    refused = mail.first(notices.Refused)
    if _is_about_it(mail) or (refused and refused.rule == refusals.Stale.kind):
        news = [line for line in view.log if not line.is_a(events.Say, events.Note)]
        yield from _excerpt(say.gettext("What happened"), news, _MOST_NEWS, view, say)
    yield from talk(view, say)
    yield from _scores(view, scene, say)
    mailto = links.reply if scene.prompt else None
    yield GamePart(game.mail_text.position(scene), game.mail_html.position(scene, mailto))
    if scene.prompt:
        yield from how_to_move(scene, say, links)
    if view.seed:
        yield from _afterwards(mail, view, say, links)


def talk(view: MatchView, say: Wording) -> Blocks:
    """Talk counts as read once any mail has carried it, so even the shortest mail must."""
    _ = say.gettext
    for title, kind in ((_("Table talk"), events.Say), (_("Your notes"), events.Note)):
        lines = [line for line in view.log if line.is_a(kind)]
        lengths = [len(line.event.data["text"]) for line in lines[-_MOST_TALK:]]
        while sum(lengths) > _MOST_TALK_CHARACTERS:
            del lengths[0]
        yield from _excerpt(title, lines, len(lengths), view, say)


def how_to_move(scene: Scene, say: Wording, links: Links) -> Blocks:
    game = game_templates(scene.game, say.language)
    yield Heading(say.gettext("How to move"))
    yield GamePart(
        game.mail_text.how_to_move(scene), game.mail_html.how_to_move(scene, links.reply)
    )


def _is_about_it(mail: MailView) -> bool:
    return mail.kind in _KINDS or mail.has(notices.Begun, notices.Moved, notices.Status)


def _who_moves(mail: MailView, view: MatchView, scene: Scene, say: Wording, links: Links) -> Blocks:
    _, is_mine = say.gettext, bool(scene.prompt and scene.prompt.required)
    if scene.prompt:
        yield Callout(say.game(view.game).ask(scene), _deadline(mail, view, say) if is_mine else "")
    if is_mine:
        yield Buttons([(_("Move on the web"), links.web("/s/{}", mail.seat_token))])
    elif view.status == Status.PLAYING and (names := view.names_of(scene.waiting)):
        yield Paragraph(_("The match is waiting for %(names)s.", names=say.listed(names)))


def _deadline(mail: MailView, view: MatchView, say: Wording) -> str:
    _, moment = say.gettext, mail.deadline
    if moment is None:
        return ""
    when = say.when(moment)
    if moment <= say.now:
        return _("Your move was due on %(when)s.", when=when)
    zone_hint = _("For times in your own zone, reply like this: “set time zone London”.")
    return say.sentences(
        _("You have %(left)s, until %(when)s.", left=say.time_left(moment), when=when),
        say.at_deadline(view),
        "" if mail.zone else zone_hint,
    )


def _excerpt(
    title: str, lines: Sequence[LogLine], most: int, view: MatchView, say: Wording
) -> Blocks:
    if worded := [words for line in lines[-most:] if (words := say.line(line, view))]:
        yield Heading(title)
        if len(lines) > most:
            yield Aside(say.gettext("Only the latest part fits in this mail."))
        yield Bullets(worded)


def _scores(view: MatchView, scene: Scene, say: Wording) -> Blocks:
    """Where scores are secret, the players are listed only if there is something to say of one."""
    _, rows = say.gettext, []
    for number, seat in enumerate(view.seats):
        is_me, has_state = number == scene.me, seat.bot or seat.resigned or not scene.over
        name = _("%(name)s (you)", name=seat.name) if is_me else seat.name
        state = say.seat_state(seat, begun=True) if has_state else ""
        rows.append((name, state, scene.scores[number] if scene.scores else None, is_me))
    if scene.over:
        rows.sort(key=lambda row: -(row[2] or 0))
    if scene.scores or any(row[1] for row in rows):
        yield Heading(_("Scores") if scene.scores else _("At the table"))
        yield Players(rows)


def _afterwards(mail: MailView, view: MatchView, say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    yield Heading(_("Once more?"))
    yield Paragraph(_("For the same table again, reply with “rematch”."))
    rematch = _("Ask for a rematch"), links.reply("rematch")
    yield Buttons([rematch, (_("See the match"), links.web("/m/{}", view.id))])
    yield Heading(_("A fair deal"))
    yield Figure(view.seed, _("All chance came from this seed."))
    yield Figure(
        view.commitment, _("Its SHA-256 is the commitment that you were shown before play.")
    )
    if record := links.web("/api/matches/{}/record", view.id):
        yield Link(record, _("The record, with every move"))
    elif mail.record:
        yield Aside(_("The record, with every move, is attached."))
