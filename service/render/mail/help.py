"""The part of a mail that answers `help`: the commands that fit now.

Each example is translated whole, into a command that works.
"""

from engine import GAMES
from service.render.mail import position, teaching
from service.render.mail.blocks import Blocks, Commands, Heading, Links, Paragraph
from service.render.wording import Wording
from service.store import Standing, Status
from service.views.mail import MailView
from service.views.match import MatchView, SeatView


def commands(mail: MailView, say: Wording, links: Links) -> Blocks:
    _, view = say.gettext, mail.view
    if mail.scene and mail.prompt and not position.is_shown(mail):
        yield from teaching.how_to_move(mail.scene, say, links)
        yield teaching.key(mail.scene, say)
    if view is None or view.status in (Status.FINISHED, Status.CANCELLED):
        yield from _starting(say, links)
    yield Heading(_("Commands"))
    yield Paragraph(
        _(
            "Reply with a command on a line of its own, without the quotes. "
            "One reply may hold several."
        )
    )
    if view and view.me:
        yield from _in_a_match(view, view.me, say)
    yield from _anywhere(say, links)


def _starting(say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    yield Heading(_("To start a match"))
    yield Paragraph(
        _(
            "Write to %(address)s with your friends in To or Cc, and name a game in the subject "
            "or on a line of its own. They are invited once you have confirmed.",
            address=links.address,
        )
    )
    for game in GAMES:
        words = say.game(game)
        meaning = _("Starts %(game)s – %(pitch)s", game=words.title(), pitch=words.pitch())
        yield Commands([(say.pgettext("command", "new %(game)s", game=game), meaning)])
    with_options = say.pgettext("command", "new %(game)s bots=1 limit=2d", game=next(iter(GAMES)))
    meaning = _("Options follow the name: here a bot to play against, and two days for each turn.")
    club = say.pgettext("command", "new club Friday Night")
    yield Commands(
        [(with_options, meaning), (club, _("Starts a club, which plays whole seasons."))]
    )


def _in_a_match(view: MatchView, me: SeatView, say: Wording) -> Blocks:
    _, pgettext = say.gettext, say.pgettext
    if view.status == Status.INVITING:
        yield from _in_the_lobby(me, say)
    elif view.status in (Status.PLAYING, Status.SHELVED) and not me.resigned:
        yield from _playing(view, say)
    elif view.status == Status.FINISHED:
        yield Commands([(pgettext("command", "rematch"), _("Asks for the same table again."))])
    if view.scene and view.status != Status.CANCELLED:
        talk = pgettext("command", "say: Good luck!"), _("Talks to the table.")
        note = (
            pgettext("command", "note: Watch the corner"),
            _("Keeps a private note for your next turn."),
        )
        yield Commands([talk, note])
    yield Commands([(pgettext("command", "rules"), _("Sends you the rules."))])


def _in_the_lobby(me: SeatView, say: Wording) -> Blocks:
    _, pgettext = say.gettext, say.pgettext
    if me.standing != Standing.JOINED:
        yield Commands([(pgettext("command", "join"), _("Takes your seat."))])
    yield Commands([(pgettext("command", "decline"), _("Gives up your seat."))])
    if me.starter and me.standing == Standing.JOINED:
        invite = pgettext("command", "invite bo@example.org"), _("Adds someone.")
        yield Commands(
            [invite, (pgettext("command", "start"), _("Goes on with those who have joined."))]
        )


def _playing(view: MatchView, say: Wording) -> Blocks:
    _, pgettext, scene = say.gettext, say.pgettext, view.scene
    if scene and set(scene.waiting) - {scene.me}:
        yield Commands(
            [(pgettext("command", "nudge"), _("Reminds whoever is awaited, once a day."))]
        )
        if view.turn_limit:
            yield Commands(
                [(pgettext("command", "give 2d"), _("Gives whoever is awaited more time."))]
            )
    if view.allows_take_backs:
        meaning = _("Asks to take back your last move, until another person has moved.")
        yield Commands([(pgettext("command", "undo"), meaning)])
    end = pgettext("command", "end"), _("Proposes to stop here and score, or agrees to that.")
    hand_over = pgettext("command", "hand over to eve@example.org")
    yield Commands([(hand_over, _("Gives your seat to someone else, once they accept."))])
    yield Commands(
        [end, (pgettext("command", "resign"), _("Leaves the match, once you have confirmed."))]
    )


def _anywhere(say: Wording, links: Links) -> Blocks:
    _, pgettext = say.gettext, say.pgettext
    meanings = {
        pgettext("command", "status"): _("Shows how all your matches stand."),
        pgettext("command", "away until Monday"): _("Stops your clocks in all your matches."),
        pgettext("command", "back"): _(
            "Starts them again, and takes your seats back from stand-ins."
        ),
        pgettext("command", "set name Ada"): _("Changes your name."),
        pgettext("command", "set time zone London"): _("Shows deadlines in your own time."),
        pgettext("command", "set sleep hours 23:00-07:00"): _(
            "Keeps reminders and deadlines out of your night."
        ),
        pgettext("command", "set language ja"): _("Switches to Japanese."),
        pgettext("command", "set receipts off"): _("Spares you the receipt for each move."),
        pgettext("command", "set talk on"): _(
            "Passes on to the table what you write beside a move, without asking."
        ),
        pgettext("command", "set digest on"): _(
            "Sends one mail each morning in place of reminders."
        ),
        pgettext("command", "set push only"): _(
            "Sends your turns by push alone, once a device of yours takes it."
        ),
        pgettext("command", "set notify URL"): _(
            "Also posts your turns to a Discord or Slack webhook, or to an ntfy topic."
        ),
        pgettext("command", "set address ada@example.org"): _(
            "Moves your mail to another address."
        ),
        pgettext("command", "new links"): _("Replaces your links, if someone else has seen them."),
        pgettext("command", "stop"): _("Ends all mail from us."),
    }
    yield Commands(list(meanings.items()))
    if links.web("/{}", "in"):
        yield Commands(
            [(pgettext("command", "sign in"), _("Sends a link to all your matches on the web."))]
        )
