from email.message import EmailMessage

import pytest

from service.mail.envelope import Envelope
from service.mail.parse import parse_mail, read_new_text, without_attachments
from tests.support.quoting import PASTED, STYLES

MARKED = [name for name in STYLES if name not in PASTED]
LONG_TALK = "say " + "that tile was the one I had been saving all week and now I " * 2 + "resign."


@pytest.fixture(scope="module")
def original():
    mail = EmailMessage()
    mail["From"] = "Ghostpost at the long table in the back room <play@haunt.example>"
    mail["To"] = "Mina Reed <mina@example.net>"
    mail["Reply-To"] = "play+k3y@haunt.example"
    mail["Subject"] = "Your move"
    mail["Message-ID"] = "<k3y@haunt.example>"
    mail.set_content(
        "Your move, Mina.\n\nplay BW M50\n\n"
        "If you would rather not go on with this match, then just answer with the word resign\n"
    )
    mail.add_alternative(
        '<div style="border-left:4px solid plum">Your move, Mina.</div>'
        "<table><tr><td><code>play BW M50</code></td></tr></table><p>resign</p>",
        subtype="html",
    )
    return mail


@pytest.mark.parametrize("style", MARKED)
@pytest.mark.parametrize("typed", ["", "7", "Hello all\ndiscard YC", f"{LONG_TALK}\n\ndiscard YC"])
def test_every_form_of_a_reply_holds_what_was_typed_and_no_more(original, style, typed):
    forms = list(read_new_text(without_attachments(STYLES[style](original, typed))))
    assert forms
    assert all([*filter(None, form)] == [*filter(None, typed.split("\n"))] for form in forms)


@pytest.mark.parametrize("style", PASTED)
def test_text_typed_above_a_pasted_mail_comes_first(original, style):
    assert next(read_new_text(STYLES[style](original, "discard YC")))[0] == "discard YC"


@pytest.mark.parametrize("style", STYLES)
def test_a_reply_comes_from_the_player_and_goes_to_the_reply_address(original, style):
    mail = parse_mail(STYLES[style](original, ""), Envelope())
    assert mail.sender == "mina@example.net"
    assert mail.recipients == ("play+k3y@haunt.example",)
    assert mail.in_reply_to == ("k3y@haunt.example",)
    assert not mail.robot
