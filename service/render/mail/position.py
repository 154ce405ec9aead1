"""The part of a mail that shows a match which has begun."""

from collections.abc import Sequence

from service.messages import events, notices, refusals
from service.render.environment import game_templates
from service.render.mail import teaching
from service.render.mail.blocks import (
    Aside,
    BesideButton,
    Block,
    Blocks,
    Bullets,
    Buttons,
    Figure,
    GamePart,
    Heading,
    Lead,
    Link,
    Links,
    Paragraph,
    Players,
    Scoreline,
    Veil,
)
from service.render.wording import Wording
from service.store import MailKind, Status
from service.views.mail import MailView
from service.views.match import LogLine, MatchView
from service.views.rivalries import Rivalry
from service.views.scene import Scene

# These keep the longest mail under the size at which Gmail clips it.
_MOST_NEWS = 50
_MOST_TALK = 20
_MOST_TALK_CHARACTERS = 3000

_KINDS = (MailKind.TURN, MailKind.REVEAL, MailKind.REMINDER, MailKind.RESULT)


def is_shown(mail: MailView) -> bool:
    was_refused = mail.refuses_move and not mail.found_no_move
    wants_another_go = was_refused or mail.has(notices.Tried, notices.TriedInVain)
    return bool(mail.scene and (_is_about_it(mail) or (wants_another_go and mail.prompt)))


def has_secrets(view: MatchView, say: Wording) -> bool:
    return bool(game_templates(view.game, say.language).mail_text.KEEPS_SECRETS)


def position(mail: MailView, view: MatchView, say: Wording, links: Links) -> Blocks:
    """The position and the means to move come first, since a phone shows little else."""
    assert view.scene
    scene, game = view.scene, game_templates(view.game, say.language)
    yield Paragraph(say.ending(view) if mail.kind == MailKind.RESULT else say.outcome(view))
    yield who_moves(mail, view, say, links)
    if scene.prompt:
        yield Lead(teaching.ask(mail, scene, say))
    if scene.over:
        yield Players(sorted(_seats(view, scene, say), key=lambda row: -(row[2] or 0)))
    if has_secrets(view, say):
        yield Veil()
    mailto = links.reply if scene.prompt else None
    yield GamePart(game.mail_text.position(scene), game.mail_html.position(scene, mailto))
    # Another go at the same turn needs the position again, but not all that surrounds it.
    refused = mail.first(notices.Refused)
    is_whole = _is_about_it(mail) or (refused and refused.rule == refusals.Stale.kind)
    if is_whole and not scene.over:
        yield Scoreline([row for row in _seats(view, scene, say) if scene.scores or row[1]])
    yield from teaching.lessons(mail, view, say, links)
    yield from talk(view, say)
    yield Bullets([_rivalry(each, say) for each in mail.rivalries])
    if view.seed:
        yield from _rematch(view, say, links)
    if is_whole:
        yield from _news_and_details(mail, view, scene, say)
    if view.seed:
        yield from _fair_deal(mail, view, say, links)


def who_moves(mail: MailView, view: MatchView, say: Wording, links: Links) -> Block:
    _, scene = say.gettext, view.scene
    if mail.prompt and mail.prompt.required:
        on_the_web = _("Move on the web"), links.web("/s/{}", mail.seat_token)
        reserve = say.macros("common/words.txt").reserve(view, say)
        return BesideButton(say.sentences(_deadline(mail, say), reserve), on_the_web)
    names = view.names_of(scene.waiting) if scene and view.status == Status.PLAYING else []
    waiting = _("The match is waiting for %(names)s.", names=say.listed(names))
    return Paragraph(waiting if names else "")


def talk(view: MatchView, say: Wording) -> Blocks:
    """Talk counts as read once any mail has carried it, so even the shortest mail must."""
    _ = say.gettext
    for title, kind in ((_("Table talk"), events.Say), (_("Your notes"), events.Note)):
        lines = [line for line in view.log if line.is_a(kind)]
        if lines and kind is events.Note:
            yield Veil()
        lengths = [len(line.event.data["text"]) for line in lines[-_MOST_TALK:]]
        while sum(lengths) > _MOST_TALK_CHARACTERS:
            del lengths[0]
        yield from _excerpt(title, lines, len(lengths), view, say)


def _is_about_it(mail: MailView) -> bool:
    # A receipt draws nothing, unless its move has led straight to the next.
    moves_again = mail.has(notices.Moved) and mail.prompt and mail.prompt.required
    return bool(mail.kind in _KINDS or mail.has(notices.Begun, notices.Status) or moves_again)


def _deadline(mail: MailView, say: Wording) -> str:
    _, moment = say.gettext, mail.deadline
    if moment is None:
        return _("It is your turn.")
    when = say.when(moment)
    if moment <= say.now:
        return _("Your move was due on %(when)s.", when=when)
    return _("You have %(left)s, until %(when)s.", left=say.time_left(moment), when=when)


def _news_and_details(mail: MailView, view: MatchView, scene: Scene, say: Wording) -> Blocks:
    """Whoever must move needs the details first. Anyone else reads the mail for its news."""
    game = game_templates(view.game, say.language)
    details = GamePart(game.mail_text.details(scene), game.mail_html.details(scene))
    lines = [line for line in view.log if not line.is_a(events.Say, events.Note)]
    if mail.knows_game:
        routine = game.mail_text.ROUTINE_EVENTS
        lines = [line for line in lines if not (line.of_game and line.event.kind in routine)]
    news = _excerpt(say.gettext("What happened"), lines, _MOST_NEWS, view, say)
    yield from [details, *news] if scene.prompt and scene.prompt.required else [*news, details]


def _excerpt(
    title: str, lines: Sequence[LogLine], most: int, view: MatchView, say: Wording
) -> Blocks:
    if worded := [words for line in lines[-most:] if (words := say.line(line, view))]:
        yield Heading(title)
        if len(lines) > most:
            yield Aside(say.gettext("Only the latest part fits in this mail."))
        yield Bullets(worded)


def _seats(view: MatchView, scene: Scene, say: Wording) -> list[tuple[str, str, int | None, bool]]:
    _, rows = say.gettext, []
    for number, seat in enumerate(view.seats):
        is_me, has_state = number == scene.me, seat.bot or seat.resigned or not scene.over
        name = _("%(name)s (you)", name=seat.name) if is_me else seat.name
        state = say.seat_state(seat, begun=True) if has_state else ""
        rows.append((name, state, scene.scores[number] if scene.scores else None, is_me))
    return rows


def _rivalry(rivalry: Rivalry, say: Wording) -> str:
    return say.gettext(
        "Against %(name)s in all: won %(won)d, lost %(lost)d, neither %(other)d.",
        name=rivalry.name,
        won=rivalry.won,
        lost=rivalry.lost,
        other=rivalry.other,
    )


def _rematch(view: MatchView, say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    yield Heading(_("Once more?"))
    yield Paragraph(_("For the same table again, reply with “rematch”."))
    rematch = _("Ask for a rematch"), links.reply("rematch")
    yield Buttons([rematch, (_("See the match"), links.web("/m/{}", view.id))])


def _fair_deal(mail: MailView, view: MatchView, say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    yield Heading(_("A fair deal"))
    yield Figure(view.seed, _("All chance came from this seed."))
    yield Figure(
        view.commitment, _("Its SHA-256 is the commitment that you were shown before play.")
    )
    if record := links.web("/api/matches/{}/record", view.id):
        yield Link(record, _("The record, with every move"))
    elif mail.record:
        yield Aside(_("The record, with every move, is attached."))
