import base64

import pytest

from service.mail.parse import read_new_text, without_attachments
from tests.support.raw_mail import HEADING, both, html, multipart, part

MOVE = "discard YC"
ON = "On Fri, 6 Nov 2026 at 20:05, Ghostpost <play@haunt.example> wrote:"
BLOCK = "From: Ghostpost <play@haunt.example>\nSent: 6 November 2026 20:05\nTo: Mina\nSubject: Go"
OLD = "Your move, Mina. You might try:\n\nplay BW M50\n"
QUOTE = "> Your move, Mina. You might try:\n>\n> play BW M50\n"
FULL_LINE = "I have looked at this hand for three days and I think that I might just"

INTRODUCTIONS = [
    ON,
    "On Fri, 6 Nov 2026 at 20:05, Ghostpost of the long table <\nplay@haunt.example>\nwrote:",
    "On Fri, 6 Nov 2026 at 20:05, Ghostpost\n<play@haunt.example> wrote:",
    "On Friday, 6 November 2026, 20:05:11 Greenwich Mean Time, the Ghostpost\ntable wrote:",
    "Ghostpost of the long table <play+k3y@haunt.example> schrieb am\nFr., 6. Nov. 2026, 20:05:",
    "Le ven. 6 nov. 2026 à 20:05, Ghostpost a écrit\xa0:",
    "pe 6.11.2026 klo 20.05 Ghostpost (play@haunt.example) kirjoitti:",
    "пт, 6 нояб. 2026 г. в 20:05, Ghostpost <play@haunt.example>:",
    "Ghostpost <play@haunt.example> 于2026年11月6日周五 20:05写道：",
    "2026년 11월 6일 (금) 오후 8:05, Ghostpost <play@haunt.example>님이 작성:",
    "في الجمعة، ٦ نوفمبر ٢٠٢٦ ٨:٠٥ م Ghostpost:",
    "Ar Gwe, 6 Tach 2026 am 20:05 ysgrifennodd Ghostpost:",
    "Mnamo Ijumaa, play@haunt.example aliandika:",
    "2026/11/6 20:05 Ghostpost <play@haunt.example>",
    "Ghostpost wrote:",
    "Ghostpost さんは書きました:",
    "Quoting Ghostpost:",
    "--- On Fri, 11/6/26, Ghostpost <play@haunt.example> wrote:",
    "-----Alkuperäinen viesti-----",
    "--- Original message ---",
    "-------- Messaggio originale --------Da: Ghostpost " + "and so on " * 60,
    BLOCK,
    BLOCK.replace("\n", "\n\n"),
    BLOCK.replace("\n", " "),
    BLOCK.replace(": ", ":\n"),
    "*From:* Ghostpost\n*Sent:* Friday\n*To:* Mina",
    "Subject: Go\nTo: mina@example.net\nFrom: Ghostpost",
    "보낸 사람: Ghostpost\n보낸 날짜: 2026년 11월 6일 오후 8:05\n받는 사람: Mina\n제목: Go",
    "发件人：Ghostpost\n发送时间：2026-11-06 20:05\n收件人：Mina",
    "Oddi wrth: Ghostpost <play@haunt.example>\nAnfonwyd: Dydd Gwener\nAt: Mina\nPwnc: Go",
    "Saatja: Ghostpost\nSaadetud: reede, 6. november 2026 20:05\nAdressaat: Mina\nTeema: Go",
]


def forms(body):
    """The same must be read before and after attachments are stripped."""
    raw = HEADING + body
    found = list(read_new_text(raw))
    assert list(read_new_text(without_attachments(raw))) == found
    return found


def fresh(text):
    return forms(part(text))[0]


@pytest.mark.parametrize("introduction", INTRODUCTIONS)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_unmarked_history_runs_to_the_end(introduction, gap):
    text = f"{MOVE}{gap}{introduction}{gap}{OLD}\n> older\n\nresign\n"
    assert fresh(text) == [MOVE]
    markup = text.replace("<", "&lt;").replace("\n", "<br>")
    assert forms(html(markup)) == [[MOVE]]


@pytest.mark.parametrize("introduction", [each for each in INTRODUCTIONS if ":\nG" not in each])
def test_the_writer_may_go_on_below_a_marked_quote(introduction):
    assert fresh(f"{introduction}\n{QUOTE}\n{MOVE}\n") == [MOVE]


@pytest.mark.parametrize("mark", [">", "> ", " > ", ">> ", "＞", "| ", "\u200b> ", "\xa0> "])
def test_a_move_between_two_quotes(mark):
    assert fresh(f"{ON}\n{mark}Your move.\n{MOVE}\n{mark}play BW M50\n") == [MOVE]


@pytest.mark.parametrize(
    "chat",
    [
        "On reflection, the yellow one.",
        "On Friday I shall do better:",
        "My move:",
        "Move: below\nMood: grim",
        "From now on I play safe.",
        "From: the bottom of my heart",
        "invite lee@example.net",
        "invite Lee from the Thursday club <lee@example.net>",
        "away until 2026-11-09 18:00",
        "away until 2026-11-09 18:00\nMy move:",
        "say see you at 19:30 on 2026-11-09",
        "say I forwarded mail to Lee",
        "-- my move --",
        "-----",
        "https://example.net/a\nhttps://example.net/b\nhttps://mina@example.net/c",
    ],
)
def test_chat_is_not_taken_for_history(chat):
    assert fresh(f"{chat}\n{MOVE}\n{ON}\n{QUOTE}") == [*chat.split("\n"), MOVE]
    assert fresh(f"{MOVE}\n\n{chat}\n\n{BLOCK}\n\n{OLD}")[:3] == [MOVE, "", chat.split("\n")[0]]


def test_one_empty_line_stands_between_lines_that_were_apart():
    assert fresh("\nOne\nTwo\n\n\nThree\n> Old\nFour\n\n") == [
        "One",
        "Two",
        "",
        "Three",
        "",
        "Four",
    ]


def test_a_postscript_is_no_part_of_the_header_block_below_it():
    assert fresh(f"PS: good luck\n{BLOCK}\n{OLD}") == ["PS: good luck"]


@pytest.mark.parametrize(
    "banner",
    ["Begin forwarded message:", "---- Forwarded message ----", "転送されたメッセージ:"],
)
def test_nothing_in_a_forwarded_mail_counts_even_below_its_quotes(banner):
    assert fresh(f"Look!\n\n{banner}\n\n{QUOTE}\nresign\n") == ["Look!"]


@pytest.mark.parametrize("mark", ["-- ", "--", "—", "_" * 30])
def test_a_signature_is_left_out(mark):
    assert fresh(f"{MOVE}\n{mark}\nMina\n\nstop\n") == [MOVE]


def test_a_phones_signature_above_a_bare_number_is_left_out():
    assert fresh(f"Sent from my iPhone\n\n{QUOTE}\n7\n") == ["7"]


def test_clearsigned_text_is_read():
    text = f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{MOVE}\n"
    assert fresh(text + "-----BEGIN PGP SIGNATURE-----\n\nstop\n")[-1] == MOVE


class TestWrapping:
    def test_the_overflow_of_a_sentence_is_no_command(self):
        assert fresh(f"{FULL_LINE}\nresign.\n") == [f"{FULL_LINE} resign."]

    def test_what_may_be_a_secret_move_never_becomes_table_talk(self):
        assert fresh(f"say {FULL_LINE}\n{MOVE}\n") == [f"say {FULL_LINE} …"]

    def test_the_overflow_of_a_quote_is_no_command(self):
        assert fresh(f"> {FULL_LINE}:\nresign\n> or play on\n\n{MOVE}") == [MOVE]

    def test_a_move_below_a_finished_sentence_stands_alone(self):
        assert fresh(f"{FULL_LINE} go.\n{MOVE}\n")[-1] == MOVE

    def test_the_html_part_tells_the_writers_breaks_from_the_clients(self):
        typed = both(f"{FULL_LINE}\n{MOVE}", f"{FULL_LINE}<br>{MOVE}")
        wrapped = both(f"{FULL_LINE}.\nStop.", f"{FULL_LINE}. Stop.")
        assert forms(typed)[0] == [FULL_LINE, MOVE]
        assert forms(wrapped)[0] == [f"{FULL_LINE}. Stop."]

    @pytest.mark.parametrize(
        ("text", "parameter", "lines"),
        [
            ("discard YC \nBW\n", "", ["discard YC BW"]),
            ("disc \nard YC\n", "; DelSp=Yes", [MOVE]),
            ("> old \ndiscard YC\n", "", [MOVE]),
            ("discard YC \n> BW\n", "", [MOVE]),
            ("discard YC \n-- \nstop\n", "", [MOVE]),
            (f"{FULL_LINE}\n{MOVE}\n", "", [FULL_LINE, MOVE]),
        ],
    )
    def test_flowed_text(self, text, parameter, lines):
        text_part = part(text, f'text/plain; format="Flowed"{parameter}')
        assert forms(multipart("mixed", text_part, part(b"", "image/png"))) == [lines]


class TestCharacters:
    @pytest.mark.parametrize(
        ("typed", "read"),
        [
            ("ｄｉｓｃａｒｄ\u3000ＹＣ", MOVE),
            ("ｐｌａｙ ＹＣ Ｍ５１。", "play YC M51."),
            ("ｎｅｗ ｃａｎｄｙ ｌｉｍｉｔ＝２ｄ", "new candy limit=2d"),
            ("away until ２０２６ー１１ー０９", "away until 2026-11-09"),
            ("\ufeff dis\u200bcard\xa0\t\u200eYC\u200d ", MOVE),
            (f"\ufffc{MOVE}\0", MOVE),
            ("play YC M5\x001", "play YC M5\ufffd1"),
            ("play YC M\u202e15", "play YC M\ufffd15"),
        ],
    )
    def test_what_a_keyboard_adds_is_undone(self, typed, read):
        assert fresh(typed) == [read]

    @pytest.mark.parametrize(
        "line",
        [
            "play YC M5²",
            "①",
            "play YC M5\ufffd1",
            "say やった！（たぶん）ｶﾞﾝﾊﾞﾚ、ね。",
            "say Déjà vu – “½ a point” 👩\u200d👧",
            "say می\u200cخواهم",
        ],
    )
    def test_all_else_is_left_as_typed(self, line):
        assert fresh(line) == [line]

    @pytest.mark.parametrize("separator", ["\r", "\x0b", "\x0c", "\x85", "\u2028", "\u2029"])
    def test_an_odd_line_break_does_not_end_a_quote(self, separator):
        assert fresh(f"{MOVE}\n> try{separator}resign\n") == [MOVE]

    @pytest.mark.parametrize(
        ("label", "codec", "talk"),
        [
            (None, "ascii", "hello"),
            (None, "utf-8", "こんにちは"),
            (None, "cp932", "こんにちは"),
            (None, "euc-jp", "こんにちは"),
            (None, "iso-2022-jp", "こんにちは"),
            (None, "cp1252", "déjà vu"),
            ("us-ascii", "utf-8", "déjà vu"),
            ("iso-8859-1", "utf-8", "déjà vu"),
            ("iso-8859-1", "cp1252", "“5 €”"),
            ("utf-8", "cp1252", "déjà vu"),
            ("utf-16", "utf-16", "déjà vu"),
            ("utf-16", "ascii", "hello"),
            ("windows-874", "cp874", "โชคดี"),
            ("Windows-31J", "cp932", "①です"),
            ("x-sjis", "cp932", "①です"),
            ("Shift_JIS", "cp932", "①です"),
            ("ISO-2022-JP", "iso2022_jp_ext", "ｶﾀｶﾅ"),
            ("ISO-2022-JP", "euc-jp", "こんにちは"),
            ("gb2312", "gbk", "朱镕基"),
            ("ks_c_5601-1987", "cp949", "똠방"),
            ("iso-8859-8-i", "iso8859-8", "שלום"),
            ("koi8-r", "koi8-r", "привет"),
            ("koi8-u", "koi8-u", "привіт"),
            ("windows-1251", "cp1251", "привет"),
            ("unknown-8bit", "utf-8", "привет"),
            ("unicode_escape", "ascii", r"a\nresign"),
            ("punycode", "ascii", "hello"),
            ("zlib", "ascii", "hello"),
        ],
    )
    def test_charsets(self, label, codec, talk):
        kind = f'text/plain; charset="{label}"' if label else "text/plain"
        body = f"{MOVE}\r\nsay {talk}\r\n".encode(codec)
        assert forms(part(body, kind)) == [[MOVE, f"say {talk}"]]

    def test_a_lost_byte_spoils_only_its_own_line(self):
        body = "say やった\n".encode("cp932") + b"play YC M5\x851\n"
        read = forms(part(body, "text/plain; charset=shift_jis"))
        assert read == [["say やった", "play YC M5\ufffd1"]]

    def test_a_vendors_character_spoils_only_its_own_line(self):
        body = "say やった\n".encode("iso2022_jp") + b"\x1b$B-!\x1b(B\n" + b"> Old\n" * 500
        assert forms(part(body, "text/plain; charset=iso-2022-jp")) == [["say やった", "\ufffd"]]


class TestHtml:
    @pytest.mark.parametrize(
        "markup",
        [
            "<p>discard\n <b>Y</b>C</p>",
            "discard&nbsp;&#89;C",
            "<table><tr><td>discard</td><td>YC</td></tr></table>",
            "<pre>discard YC\n&gt; resign</pre>",
            '<div style="white-space: pre-wrap">discard YC\n&gt; resign</div>',
            "<title>resign</title><style>p {}</style><script>'<p>resign'</script>discard YC",
            "<!-- <p>resign</p> --><![if !mso]>discard YC<![endif]>",
            '<a title="a > b" href=x>discard YC</a>',
            '<img style="display:none">discard YC',
            '<div style="font-size:0.9em; opacity:0.8; line-height:0">discard YC</div>',
            "<div hidden><div>stop</div>resign</div>discard YC",
            "discard <span style='DISPLAY: none'>BW<br></span>YC",
            '<p style="font-size:0px">resign</p><p style="opacity:0">stop</p>discard YC',
            '<style>b, div.x { display:none }</style><div class="y x">resign</div>discard YC',
            "<blockquote><blockquote>stop</blockquote>resign</blockquote>discard YC",
            "<div><blockquote>stop</div>resign</blockquote>discard YC",
            "discard YC<blockquote>never closed<p>resign",
            'discard YC<div class="gmail_signature">stop</div>',
            'discard YC<div class="yahoo_quoted">Go</div>resign',
            'discard YC<div style="border-left: 2px solid grey">Go</div>resign',
            'discard YC<div class="gmail_attr">Ghostpost said</div>resign',
            "discard YC<br>Ar Gwe, Ghostpost <play@haunt.example>:<br>resign",
            "<div><p>discard YC</p><p><b>From:</b> Ghostpost<br><b>To:</b> Mina</p>resign</div>",
            "discard YC<table><tr><th>Date:<td>Friday<tr><th>From:<td>Ghostpost</table>resign",
            "<div>" * 5000 + "discard YC",
        ],
        ids=lambda markup: markup[:60],
    )
    def test_only_what_was_typed_and_seen_is_read(self, markup):
        assert forms(html(markup)) == [[MOVE]]

    @pytest.mark.parametrize(
        ("markup", "read"),
        [("M5<sup>2</sup>", "M5^2"), ("discard <s>BW</s> YC", "discard \ufffd YC")],
    )
    def test_raised_and_struck_text_makes_no_other_move(self, markup, read):
        assert forms(html(markup)) == [[read]]

    def test_the_html_part_is_read_after_the_plain_part(self):
        assert forms(both("This mail needs HTML.", MOVE)) == [["This mail needs HTML."], [MOVE]]

    def test_a_move_that_the_plain_part_ran_into_the_attribution(self):
        markup = f"{MOVE}<blockquote>play BW M50</blockquote>"
        assert forms(both(f"{MOVE} {ON}\n{QUOTE}", markup)) == [[], [MOVE]]

    def test_a_bold_move_is_found_even_if_the_history_suggested_it(self):
        markup = "<b>play BW M50</b><blockquote>play BW M50</blockquote>"
        assert forms(both(f"*play BW M50*\n\n{QUOTE}", markup))[1] == ["play BW M50"]

    @pytest.mark.parametrize(
        "history",
        [
            "<p>play BW M50</p>",
            "<p>Buttons that the plain part lacks:</p><p>resign</p>",
            "<p>play BW M50</p><blockquote>older</blockquote>",
            "<p>Your move, Mina. You might try:</p><p>resign</p><blockquote>older</blockquote>",
        ],
    )
    def test_html_never_lets_through_what_the_plain_part_cut(self, history):
        assert forms(both(f"Hm.\n\n{QUOTE}", f"<p>Hm.</p>{history}")) == [["Hm."], ["Hm."]]

    def test_the_plain_part_never_lets_through_what_only_html_marks(self):
        markup = "Hm.<blockquote>Go on: <b>play BW M50</b></blockquote>"
        assert forms(both(f"Hm.\n\n{OLD}", markup)) == [["Hm."], ["Hm."]]


class TestParts:
    def test_signed_mail(self):
        signature = part(b"AAAA", "application/pkcs7-signature; name=smime.p7s")
        assert forms(multipart("signed", both(MOVE, MOVE), signature)) == [[MOVE], [MOVE]]

    def test_text_on_both_sides_of_a_photo(self):
        pieces = part("Look:"), part(b"\xff\xd8", "image/jpeg"), part(MOVE)
        assert forms(multipart("mixed", *pieces)) == [["Look:", MOVE]]

    def test_history_runs_on_past_a_photo(self):
        pieces = part(f"{MOVE}\n{ON}\n"), part(b"\xff\xd8", "image/jpeg"), part(OLD)
        assert forms(multipart("mixed", *pieces)) == [[MOVE]]

    @pytest.mark.parametrize(
        "attachment",
        [
            part(HEADING + part("resign"), "message/rfc822"),
            part("resign", "text/plain", "Content-Disposition: attachment"),
            part("resign", "text/plain", "Content-Disposition: inline; filename*=utf-8''a.txt"),
            part("resign", 'text/html; name="a.html"'),
            multipart("digest", b"\r\nSubject: Go\r\n\r\nresign", boundary="digest"),
        ],
    )
    def test_attachments_are_not_read(self, attachment):
        assert forms(multipart("mixed", attachment, part(MOVE))) == [[MOVE]]

    def test_one_boundary_may_begin_with_another(self):
        inner = multipart("alternative", part(MOVE), html(MOVE), boundary="fence-2")
        assert forms(multipart("mixed", inner)) == [[MOVE], [MOVE]]

    def test_bare_line_feeds_and_a_mailbox_line(self):
        raw = b"From mina@example.net Fri Nov  6 20:05:11 2026\n" + HEADING + both(MOVE, MOVE)
        assert list(read_new_text(raw.replace(b"\r", b""))) == [[MOVE], [MOVE]]

    def test_base64_without_padding_or_with_a_footer(self):
        data = base64.b64encode(MOVE.encode())
        for body in (data.rstrip(b"="), data + b"\r\nScanned for viruses"):
            assert forms(part(body, "text/plain", "Content-Transfer-Encoding: BASE64")) == [[MOVE]]

    @pytest.mark.parametrize("make", [part, lambda text: html(text.replace("\n", "<br>"))])
    def test_a_mail_that_breaks_off_loses_its_last_half_line(self, make):
        whole = multipart("mixed", make("Hello\ndiscard YC BW"))
        assert forms(whole[: whole.index(b" BW")]) == [["Hello"]]

    @pytest.mark.parametrize(
        "body", [b"", b"\r\n", part("resign", "multipart/mixed"), part("resign", "image/png")]
    )
    def test_a_mail_without_text_yields_nothing(self, body):
        assert forms(body) == []
