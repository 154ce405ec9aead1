import pytest

from service.mail.envelope import Envelope
from service.mail.parse import parse_mail, without_attachments
from tests.service.mail.parse.test_new_text import BLOCK, FULL_LINE, MOVE, ON, QUOTE
from tests.support.raw_mail import HEADING, both, html, part

OURS = "Your move, Mina.\n\nplay BW M50\n\nBo laid two tiles.\nThe pile holds 40.\n"


def read(body):
    """The new lines of the first part, and the doubtful lines."""
    body = part(body) if isinstance(body, str) else body
    mail = parse_mail(without_attachments(HEADING + body), Envelope())
    return next(iter(mail.parts())), mail.doubtful()


@pytest.mark.parametrize(
    ("body", "new"),
    [
        (f"{ON}\n\n{MOVE}\n", []),
        (f"{BLOCK}\n\n{MOVE}\n", []),
        (f"Hello\n{ON}\n{MOVE}\n{QUOTE}", ["Hello"]),
        (f"{BLOCK}\n\n{OURS}\n{MOVE}\n", []),
        (f"------- ACHTUNG -------\n{MOVE}\n\n{QUOTE}", []),
        (f"What a week.\n\n{'_' * 24}\n\n{MOVE}\n\n{ON}\n{QUOTE}", ["What a week."]),
        (f"This email came from outside the college so please take care\n{MOVE}.", []),
        (f"Hello\n—\n{MOVE}", ["Hello"]),
        (f"Hello\n-- \nMina Reed\nRoom 7\n\n{MOVE}", ["Hello"]),
        (f"{FULL_LINE}\n{MOVE}\n", [f"{FULL_LINE} …"]),
        (f"> {FULL_LINE}\n{MOVE}\n", []),
        (f"> {FULL_LINE} {FULL_LINE}\n{MOVE}\n> Bo is next.", []),
        (f"> {'とても長い文の途中で' * 3}\n{MOVE}\n> 続きます。", []),
        (html(f'<div class="gmail_signature">{MOVE}<br>Sent from my phone</div>'), []),
        (html(f'<div class="gmail_attr">{ON}</div>{MOVE}<blockquote>resign</blockquote>'), []),
    ],
)
def test_a_line_that_may_have_been_typed_is_doubtful(body, new):
    found, doubtful = read(body)
    assert (found, [line.rstrip(".") for line in doubtful]) == (new, [MOVE])


@pytest.mark.parametrize(
    "introduction",
    [
        ON,
        BLOCK,
        "2026-11-06 20:05 GMT+09:00 Ghostpost",
        "2026/11/6 8:05 Ghostpost",
        "2026年11月6日(金) 20:05 ゴーストポスト",
        "On Fri, Nov 6, 2026 at 8:05 PM Ghostpost",
        "Friday, 6 November 2026, 20:05 +0300 Ghostpost at the long table",
        "6 Nov 2026 20:05:11, Ghostpost",
    ],
)
def test_unmarked_history_is_neither_new_nor_doubtful(introduction):
    assert read(f"Hm.\n\n{introduction}\n\n{OURS}") == (["Hm."], [])


@pytest.mark.parametrize(
    "wrapper",
    [
        'name="messageReplySection"',
        'style="border:none;border-top:solid #B5C4DF 1.0pt;padding:3.0pt 0cm 0cm 0cm"',
    ],
)
def test_history_that_only_its_wrapper_marks(wrapper):
    history = OURS.replace("\n", "<br>")
    assert read(html(f"<p>Hm.</p><div {wrapper}><p>{history}</p></div>")) == (["Hm."], [])


@pytest.mark.parametrize(
    "body",
    [
        f"Hm.\n\n> {FULL_LINE} {FULL_LINE}\nplay BW M50\n> and wait.",
        "Hm.\n\n> Bo says that in your place he would simply\nplay BW M50\n> and wait.",
        "Hm.\n\n---- Forwarded message ----\nplay BW M50",
        "Hm.\n-- \nMina Reed\nRoom 7",
        "Hm.\n\nSent from my iPhone 7",
        f"Hm.\n{'_' * 30}\nNOTE: This message is confidential.",
        both(f"Hm.\n{ON}\nplay BW M50", f"Hm.<br>{ON}<blockquote>play BW M50</blockquote>"),
    ],
)
def test_what_is_surely_not_typed_is_not_doubtful(body):
    assert read(body) == (["Hm."], [])


@pytest.mark.parametrize(
    "chat",
    [
        "Here is what I wrote down on the bus:",
        "This is what I wrote:",
        "Bo wrote such a kind note, so:",
        "電車で書きました:",
        "みなさんへのメッセージ:",
        "2026-11-09 18:00 suits me",
        "2026/11/9 18:00 まで留守です",
        "Away until 2026-11-09 18:00 Tokyo",
    ],
)
def test_chat_that_looks_like_an_attribution_is_new(chat):
    assert read(f"{chat}\n\n{MOVE}\n\n{ON}\n{QUOTE}") == ([chat, "", MOVE], [])


def test_a_move_directly_below_a_quoted_link_is_new():
    assert read(f"> See the whole table at https://haunt.example/s/abcdef\n{MOVE}") == ([MOVE], [])
