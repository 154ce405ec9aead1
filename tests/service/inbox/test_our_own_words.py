"""No mail of ours plays or confirms anything, however it comes back: quoted, or pasted in part."""

import textwrap
from itertools import cycle
from random import Random

import pytest

from service.commands import Context, read_reply
from service.mail.envelope import Envelope
from service.mail.outgoing.sent_text import sent_text
from service.mail.parse import parse_mail
from service.mail.parse.html_text import html_lines
from service.matches.positions import position_of
from service.messages import notices
from service.runtime.pending_mail import MailContent
from service.store import Seat
from tests.support.every_mail import awaited, every_mail
from tests.support.quoting import STYLES

pytestmark = pytest.mark.slow

TALK = {"ghoul": "I'll play RS on M50. Yes!", "candy": "Going with 7. Yes!"}
EXCERPTS_OF_EACH_MAIL = 6


def context_of(world, mail):
    """As things stood when the mail was sent."""
    row, text = mail.row, sent_text(world.site, mail.row)
    content = MailContent.of(row)
    offered = notices.offered_moves(content.notices)
    asked = {"offered": offered, "awaits_yes": True, "our_text": text}
    if not row.entry:
        return Context(is_invited=mail.kind in ("invitation", "reminder"), **asked)
    with world.site.store.read() as session:
        seat = session.get_one(Seat, row.seat_id)
        return Context(position_of(session, seat.match, row.entry), seat.number, **asked)


def mails_with_questions(world, game, language):
    def more(match):
        name, turn = awaited(world, match)
        move = world.legal_move(match, name)
        for label, text in (("question", f"{move}\nno wait"), ("held", "Lovely weather we have")):
            yield label, world.reply(turn, text)[0]

    _, mails = every_mail(world, game, language, talk=TALK[game])
    return mails | dict(more(world.start(game)))


def forms_of(mail):
    shown = [line.text for line in html_lines(mail.html)]
    wrapped = [each for line in shown for each in textwrap.wrap(line, 60) or [""]]
    return mail.text.splitlines(), shown, wrapped


def excerpts(mail, dice):
    for _ in range(EXCERPTS_OF_EACH_MAIL):
        lines = dice.choice(forms_of(mail))
        start = dice.randrange(len(lines))
        yield lines[start : start + dice.choice([1, 1, 2, 3, 8, 999])]


@pytest.mark.parametrize(("game", "language"), [("ghoul", "en"), ("candy", "ja")])
def test_quoted_or_pasted_they_do_nothing(sqlite_world, game, language):
    dice, styles = Random(0), cycle(STYLES.items())
    for label, mail in mails_with_questions(sqlite_world, game, language).items():
        context = context_of(sqlite_world, mail)
        style, quote = next(styles)
        quoted = parse_mail(quote(mail.message, ""), Envelope())
        assert not read_reply(quoted.parts(), context, quoted.doubtful()).commands, (label, style)
        for lines in excerpts(mail, dice):
            done = read_reply([lines], context).commands
            assert not done or "".join(lines).startswith("Unsubscribe"), (label, lines)
