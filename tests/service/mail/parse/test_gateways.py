import textwrap
from html import escape

import pytest

from tests.service.mail.parse.test_new_text import BLOCK, MOVE, OLD, ON, QUOTE, forms, fresh
from tests.support.raw_mail import both, html

CAUTION = (
    "CAUTION: This email came from outside the college. Do not click links or open attachments"
    " unless you know the sender."
)
BANNERS = [
    CAUTION,
    textwrap.fill(CAUTION, 72),
    textwrap.fill(CAUTION, 56),
    CAUTION.replace(". ", ".\n"),
    "[EXTERNAL]",
    "EXTERNAL EMAIL",
    "*** External Sender - Use Caution ***",
    "[External Email] Be careful with links and attachments.",
    "------- EXTERNAL SENDER -------",
    "===== Warning: external message =====",
    f"{'_' * 40}\nThis message is from an external source.\n{'_' * 40}",
    f"{'-' * 40}\nWARNING\nThis mail was sent from outside our network.\n{'-' * 40}",
    "+--------------------+\n| External sender |\n+--------------------+",
    "⚠️ This Message Is From an Untrusted Sender\nReport Suspicious",
    "You don't often get email from mina@example.net. Learn why this is important",
    "[You don't often get email from mina@example.net. Learn why at https://example.net/7 ]",
    "7 On Friday\nZjQcmQRYFpfptBannerStart\nAnything at all\nZjQcmQRYFpfptBannerEnd",
    "-------- SECURITY NOTICE --------",
    "**EXTERNAL EMAIL** Please be careful",
    "Warning: Unusual sender <mina@example.net>\nNever click links.",
    "【外部メール】",
    "【注意】このメールは社外から送信されました。\nリンクや添付ファイルを開く前に、送信者を確かめてください。",
    "※外部からのメールです。ご注意ください。",
    "━━━━━━━━━━\n警告：このメールは組織外から届いています。\n━━━━━━━━━━",
]
LEGAL = (
    "This message is confidential and intended only for the addressee. If you have received it in"
    " error, please tell us on extension 7 and delete it."
)
FOOTERS = [
    f"NOTE: {LEGAL}",
    textwrap.fill(f"NOTE: {LEGAL}", 72),
    f"NOTE:\n{LEGAL}",
    "Note: The information in this e-mail may be privileged.",
    "NOTE: Privileged material, intended solely for its recipient.",
    f"CONFIDENTIALITY NOTICE\n\n{LEGAL}\n\nThis email has been checked for viruses.",
    f"{'*' * 30}\n{LEGAL}\n{'*' * 30}",
    "NOTE: Acme accepts no liability for harm done by this email.",
    "NOTE: Confidential. Do not forward.",
    "Acme Ltd is registered in England, no. 7.",
    "メモ：このメールには機密情報が含まれています。",
    "Please consider the environment before printing.",
    "注意：本メールには機密情報が含まれます。\n誤って受信された場合は、送信者に連絡のうえ削除してください。",
    CAUTION,
]


def as_html(text):
    return "".join(f"<p>{escape(line)}</p>" for line in text.split("\n"))


@pytest.mark.parametrize("banner", BANNERS)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_warning_above_a_bare_number_is_left_out(banner, gap):
    text = f"{banner}{gap}7\n\n{ON}\n{QUOTE}"
    assert forms(both(text, as_html(text))) == [["7"], ["7"]]


@pytest.mark.parametrize(
    "frame",
    [
        '<div style="border:solid #9C6500 1pt">{}</div>',
        '<div style="border-left:4px solid orange"><p>{}</p></div>',
        '<div style="border-top:solid red 1pt">{}</div>',
        "<table><tr><td></td><td>{}</td></tr></table>",
    ],
)
def test_a_warning_in_a_box_is_left_out(frame):
    assert forms(html(f"{frame.format(CAUTION)}<p>7</p>")) == [["7"]]


@pytest.mark.parametrize("tag", ["[EXTERNAL] ", "【外部】"])
def test_a_tag_in_front_of_the_first_line_is_left_out(tag):
    assert fresh(f"{tag}7") == ["7"]


@pytest.mark.parametrize("footer", FOOTERS)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("quote", ["", f"\n\n{ON}\n{QUOTE}"])
def test_a_footer_is_left_out(footer, gap, quote):
    text = f"{MOVE}{quote}{gap}{footer}\n"
    assert forms(both(text, as_html(text))) == [[MOVE], [MOVE]]


@pytest.mark.parametrize(
    "typed",
    [
        "NOTE: keep the green cat",
        "Note: Bo's card is confidential",
        "note this message is for me",
        "Warning: I am about to win",
        "This message is late, sorry",
        "say this email came from outside the office",
        "Playing it safe: discard BW",
        "If the link fails, then 7",
        "メモ：外部から見ると緑が多い",
        "Note: must not be greedy",
        "no wait",
    ],
)
def test_a_players_own_line_between_a_warning_and_a_footer_is_kept(typed):
    assert fresh(f"{CAUTION}\n{typed}\nNOTE: {LEGAL}") == [typed]


@pytest.mark.parametrize(
    "markup",
    [
        as_html(f"Hm.\n{BLOCK}\n{CAUTION}\n{OLD}"),
        f'Hm.<div style="border-top:solid 1pt">{CAUTION}</div>{as_html(OLD)}',
        f'Hm.<div class="yahoo_quoted">{CAUTION}</div>{as_html(OLD)}',
    ],
)
def test_a_warning_on_the_quoted_mail_does_not_end_the_history(markup):
    assert forms(html(markup)) == [["Hm."]]


def test_a_box_that_holds_more_than_a_warning_is_history():
    assert forms(html(f'<div style="border-top:solid 1pt">{as_html(f"{CAUTION}{chr(10)}7")}')) == [
        []
    ]
