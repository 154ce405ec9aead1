"""The part of a mail that teaches. It fades to one line once the player knows the game."""

from service.messages import notices
from service.render.environment import Words, game_templates
from service.render.mail.blocks import Aside, Blocks, GamePart, Heading, Links, Veil
from service.render.wording import Wording
from service.store import AtDeadline, MailKind
from service.text.zones import short_name
from service.views.mail import MailView
from service.views.match import MatchView
from service.views.scene import Scene


def ask(mail: MailView, scene: Scene, say: Wording) -> str:
    if mail.knows_game:
        return _game(scene, say).brief_ask(scene)
    return say.game(scene.game).ask(scene)


def lessons(mail: MailView, view: MatchView, say: Wording, links: Links) -> Blocks:
    scene = view.scene
    assert scene
    teaches = not mail.knows_game or mail.has(notices.Help)
    if scene.prompt and (teaches or mail.has(notices.Refused)):
        yield from how_to_move(scene, say, links)
    elif scene.prompt:
        yield brief_how(scene, say)
    if teaches and not scene.over:
        yield key(scene, say)
    if scene.prompt and scene.prompt.required and mail.kind != MailKind.REFUSAL:
        yield Aside(_about_the_clock(mail, view, say))


def how_to_move(scene: Scene, say: Wording, links: Links) -> Blocks:
    game = game_templates(scene.game, say.language)
    yield Heading(say.gettext("How to move"))
    if game.mail_text.KEEPS_SECRETS:  # the examples are chosen to suit the reader
        yield Veil()
    yield GamePart(
        game.mail_text.how_to_move(scene), game.mail_html.how_to_move(scene, links.reply)
    )


def key(scene: Scene, say: Wording) -> GamePart:
    game = game_templates(scene.game, say.language)
    return GamePart(game.mail_text.key(scene), game.mail_html.key(scene))


def brief_how(scene: Scene, say: Wording) -> Aside:
    return Aside(say.sentences(_game(scene, say).brief_how(scene)))


def _about_the_clock(mail: MailView, view: MatchView, say: Wording) -> str:
    if not (mail.deadline and mail.deadline > say.now):
        return ""
    is_new = not mail.knows_game
    is_pressing = mail.kind == MailKind.REMINDER or view.at_deadline == AtDeadline.FORFEIT
    return say.sentences(
        say.at_deadline(view) if is_new or is_pressing else "",
        _zone_hint(mail.likely_zone, say) if is_new and not mail.zone else "",
    )


def _zone_hint(likely: str | None, say: Wording) -> str:
    if not likely:
        return say.gettext("For times in your own zone, reply like this: “set time zone London”.")
    return say.gettext(
        "Your mails are dated as in %(zone)s. For such times, reply “set time zone %(zone)s”.",
        zone=short_name(likely),
    )


def _game(scene: Scene, say: Wording) -> Words:
    return Words(game_templates(scene.game, say.language).mail_text)
