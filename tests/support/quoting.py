"""The replies that mail clients send, modelled on the shapes that they are known to produce.

`STYLES[name](original, typed)` answers a text and HTML mail with the newly typed text, which may be
empty. The reply goes to the original's Reply-To, from its To. The styles named in `PASTED` copy
the original with no sign at all of where it begins.
"""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import make_msgid, parseaddr
from html import escape

from selectolax.lexbor import LexborHTMLParser

Style = Callable[[EmailMessage, str], bytes]


@dataclass(frozen=True)
class Client:
    """Templates for the two forms of a reply. See `_fields` for what they can use."""

    plain: str | None = None
    html: str | None = None
    charset: str = "utf-8"
    encoding: str = "quoted-printable"
    flowed: bool = False
    wrap: int | None = None
    """Breaks every long line at this column, and does not repeat a quote's mark."""

    def __call__(self, original: EmailMessage, typed: str) -> bytes:
        reply = EmailMessage(SMTP.clone(max_line_length=998))
        reply["From"] = str(original["To"])
        reply["To"] = str(original["Reply-To"] or original["From"])
        reply["Subject"] = f"Re: {original['Subject']}"
        reply["Message-ID"] = make_msgid(domain="client.example")
        if original["Message-ID"]:
            reply["In-Reply-To"] = reply["References"] = str(original["Message-ID"]).strip()
        plain_fields, html_fields = _fields(original, typed)
        if self.plain:
            text = self.plain.format_map(plain_fields)
            text = _flow(text) if self.flowed else _wrap(text, self.wrap) if self.wrap else text
            params = {"format": "flowed"} if self.flowed else {}
            reply.set_content(self._fit(text), params=params, **self._coding)
        if self.html:
            add = reply.add_alternative if self.plain else reply.set_content
            add(self._fit(self.html.format_map(html_fields)), subtype="html", **self._coding)
        return reply.as_bytes()

    @property
    def _coding(self):
        return {"charset": self.charset, "cte": self.encoding}

    def _fit(self, text):
        return text.encode(self.charset, "replace").decode(self.charset)


def _fields(original, typed):
    text = original.get_body(("plain",)).get_content().replace("\r\n", "\n").rstrip("\n")
    page = LexborHTMLParser(original.get_body(("html",)).get_content())
    name, address = parseaddr(str(original["From"]))
    name = name or address
    plain = {
        "typed": typed,
        "name": name,
        "address": address,
        "sender": f"{name} <{address}>",
        "to": str(original["To"]),
        "subject": str(original["Subject"]),
        "text": text,
        "quoted": _mark(text),
        "narrow": _mark(_wrap(text, 68)),
        "indented": textwrap.indent(text, "    "),
    }
    html = {key: escape(value).replace("\n", "<br>") for key, value in plain.items()}
    html["page"] = page.body.inner_html
    html["divs"] = "".join(f"<div>{escape(line) or '<br>'}</div>" for line in typed.split("\n"))
    html["paragraphs"] = "".join(
        f"<p class=MsoNormal>{escape(line) or '&nbsp;'}<o:p></o:p></p>"
        for line in typed.split("\n")
    )
    plain["shown"] = _as_shown(page)
    return plain, html


def _as_shown(page):
    """The text that a client makes of an HTML mail, hidden parts and all."""
    page.strip_tags(["style", "script"])
    markup = " ".join(page.body.inner_html.split())
    markup = re.sub(r"<(?:br|/?(?:p|div|tr|li|h\d|pre))\b[^>]*>", "\n", markup)
    text = LexborHTMLParser(markup.replace("</td>", " </td>")).body.text()
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def _mark(text):
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def _pieces(line, width):
    return textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False) or [""]


def _wrap(text, width):
    lines = text.split("\n")
    return "\n".join(
        "\n".join(_pieces(each, width)) if len(each) > width else each for each in lines
    )


def _flow(text):
    lines = []
    for line in text.split("\n"):
        mark = "> " if line.startswith("> ") else ""
        pieces = [line] if line == "-- " else _pieces(line.removeprefix(mark), 70)
        lines.append(" \n".join(mark + piece for piece in pieces))
    return "\n".join(lines)


def _gmail(attribution, *, below=False):
    quote = (
        f'<div class="gmail_quote"><div dir="ltr" class="gmail_attr">{attribution}<br></div>'
        '<blockquote class="gmail_quote" style="border-left:1px solid #ccc">{page}</blockquote>'
    )
    if below:
        return Client(
            f"{attribution}\n\n{{narrow}}\n\n{{typed}}\n", quote + "{divs}</div>", wrap=76
        )
    html = f'<div dir="ltr">{{divs}}</div><br>{quote}</div>'
    return Client(f"{{typed}}\n\n{attribution}\n\n{{narrow}}\n", html, wrap=76)


def _block(labels, date):
    """A header block in both forms."""
    fields = list(zip(labels.split("|"), ("{sender}", date, "{to}", "{subject}"), strict=True))
    plain = "\n".join(f"{label} {value}" for label, value in fields)
    return plain, "<br>".join(f"<b>{label}</b> {value}" for label, value in fields)


def _outlook(labels, date, **coding):
    plain, html = _block(labels, date)
    return Client(
        f"{{typed}}\n\n{plain}\n\n{{shown}}\n",
        "<html><head><style>p.MsoNormal {{margin:0}}</style></head><body><div class=WordSection1>"
        "{paragraphs}<div style='border:none;border-top:solid #E1E1E1 1.0pt'>"
        f"<p class=MsoNormal>{html}</p></div>{{page}}</div></body></html>",
        **coding,
    )


_ON = "On Fri, 6 Nov 2026 at 20:05, {sender} wrote:"
_DATE = "Friday, November 6, 2026 8:05 PM"
_BLOCK, _HTML_BLOCK = _block("From:|Sent:|To:|Subject:", _DATE)
_OUTLOOK_WEB = f'<hr><div id="divRplyFwdMsg" dir="ltr">{_HTML_BLOCK}</div><div>{{page}}</div>'
_CITE = '<blockquote type="cite">{page}</blockquote>'

PASTED: dict[str, Style] = {
    "pasted-text": Client("{typed}\n\n{text}\n"),
    "pasted-text-wrapped": Client("{typed}\n\n{text}\n", wrap=72),
    "pasted-html": Client(html="{divs}<br>{page}"),
    "pasted-from-screen": Client("{typed}\n\n{shown}\n", "{divs}<br>{page}"),
}

STYLES: dict[str, Style] = {
    "gmail": _gmail(_ON),
    "gmail-below": _gmail(_ON, below=True),
    "gmail-japanese": _gmail("2026年11月6日(金) 20:05 {sender}:"),
    "gmail-german": _gmail("Am Fr., 6. Nov. 2026 um 20:05\xa0Uhr schrieb {sender}:"),
    "gmail-hebrew": _gmail(
        "\u202bבתאריך יום ו׳, 6 בנוב׳ 2026 ב-20:05 מאת \u202a{sender}\u202c:\u202c"
    ),
    "gmail-forward": Client(
        f"{{typed}}\n\n---------- Forwarded message ---------\n{_BLOCK}\n\n{{text}}\n",
        '{divs}<div class="gmail_quote"><div class="gmail_attr">---------- Forwarded message '
        f"---------<br>{_HTML_BLOCK}</div><br>{{page}}</div>",
    ),
    "apple-mac": Client(
        f"{{typed}}\n\n> {_ON}\n> \n{{quoted}}\n",
        f'{{typed}}<br><div><blockquote type="cite"><div>{_ON}</div>{{page}}</blockquote></div>',
    ),
    "apple-iphone": Client(
        f"{{typed}}\n\nSent from my iPhone\n\n> {_ON}\n> \n> \ufeff\n{{quoted}}\n",
        '{typed}<br id="lineBreakAtBeginningOfSignature"><div dir="ltr">Sent from my iPhone</div>'
        f'<div dir="ltr"><br><blockquote type="cite">{_ON}<br><br></blockquote></div>{_CITE}',
    ),
    "apple-unmarked": Client(f"{{typed}}\n\n> {_ON}\n> \n\ufeff\n{{shown}}\n"),
    "apple-html-only": Client(html=f"{{divs}}<div><br>{_ON}<br><br></div>{_CITE}"),
    "outlook-desktop": _outlook("From:|Sent:|To:|Subject:", _DATE),
    "outlook-french": _outlook("De\xa0:|Envoyé\xa0:|À\xa0:|Objet\xa0:", "vendredi 6 novembre 2026"),
    "outlook-japanese": _outlook(
        "差出人:|送信日時:|宛先:|件名:",
        "2026年11月6日 20:05",
        charset="iso-2022-jp",
        encoding="7bit",
    ),
    "outlook-swahili": _outlook("Kutoka:|Imetumwa:|Kwa:|Mada:", "Ijumaa, 6 Novemba 2026 20:05"),
    "outlook-plain": Client(
        f"{{typed}}\n\n-----Original Message-----\n{_BLOCK}\n\n{{text}}", wrap=76
    ),
    "outlook-prefixed": Client(
        f"{{typed}}\n\n> -----Original Message-----\n{_mark(_BLOCK)}\n>\n{{quoted}}\n", wrap=76
    ),
    "outlook-web": Client(
        f"{{typed}}\n{'_' * 32}\n{_BLOCK}\n\n{{shown}}\n",
        '{divs}<div id="appendonsend"></div>' + _OUTLOOK_WEB,
        encoding="base64",
    ),
    "outlook-mobile": Client(
        f"{{typed}}\n\nGet Outlook for Android<https://app.example>\n"
        f"{'_' * 32}\n{_BLOCK}\n\n{{shown}}",
        '{divs}<div id="ms-outlook-mobile-signature">Get Outlook for Android</div>' + _OUTLOOK_WEB,
    ),
    "thunderbird": Client(
        "On 06/11/2026 20:05, {name} wrote:\n{quoted}\n\n{typed}\n\n-- \nMina\n",
        f'<div class="moz-cite-prefix">On 06/11/2026 20:05, {{name}} wrote:<br></div>{_CITE}'
        '<p>{typed}</p><pre class="moz-signature">-- \nMina</pre>',
        flowed=True,
    ),
    "thunderbird-typed-in-prefix": Client(
        html='<div class="moz-cite-prefix">{typed}</div>'
        f'<div class="moz-cite-prefix">Le 06/11/2026 à 20:05, {{name}} a écrit&nbsp;:</div>{_CITE}'
    ),
    "yahoo": Client(
        " {typed}\n    On Friday, November 6, 2026 at 08:05:11 PM GMT, "
        "{sender} wrote:  \n \n {shown}",
        f'{{divs}}<div id="yahoo_quoted_71" class="yahoo_quoted"><div>{_ON}</div>{{page}}</div>',
    ),
    "proton": Client(
        "{typed}\n\nSent with Proton Mail secure email.\n\n------- Original Message -------\n"
        f"{_ON}\n\n{{quoted}}\n",
        '{divs}<div class="protonmail_signature_block">Sent with Proton Mail secure email.</div>'
        f'<div class="protonmail_quote">{_ON}<br>{_CITE}</div>',
        encoding="base64",
    ),
    "samsung": Client(
        "{typed}\n-------- Original message --------From: {sender} Date: 06/11/2026 20:05"
        " (GMT+00:00) To: {to} Subject: {subject} {shown}",
        '{divs}<div id="composer_signature">Sent from my Galaxy</div><div><div>-------- Original '
        f"message --------</div><div>{_HTML_BLOCK}</div></div>{{page}}",
        encoding="base64",
    ),
    "k-9": Client(
        "{typed}\n\nOn 6 November 2026 20:05:11 CET, {sender} wrote:\n{quoted}\n\n-- \nK-9\n"
    ),
    "zimbra": Client(
        f"{{typed}} \n\n\n{_BLOCK} \n\n{{shown}} \n",
        f'{{divs}}<hr id="zwchr" data-marker="__DIVIDER__"><div>{_HTML_BLOCK}</div>{{page}}',
    ),
    "zoho": Client(
        "{typed}\n\n---- On Fri, 06 Nov 2026 20:05:11 +0000 {sender} wrote ---\n\n{shown}\n",
        "{divs}<div>---- On Fri, 06 Nov 2026 20:05:11 +0000 <b>{sender}</b> wrote ---</div>"
        + _CITE,
    ),
    "gmx": Client(
        "{typed}\n\nGesendet: Freitag, 06. November 2026 um 20:05 Uhr\nVon: {sender}\nAn: {to}\n"
        "Betreff: {subject}\n{shown}\n"
    ),
    "qq": Client(
        "{typed}\n\n------------------&nbsp;原始邮件&nbsp;------------------\n发件人: {sender}\n"
        "发送时间: 2026年11月6日(星期五) 晚上8:05\n收件人: {to}\n主题: {subject}\n\n{shown}\n",
        charset="gb18030",
        encoding="base64",
    ),
    "roundcube": Client("{typed}\n\nOn 2026-11-06 20:05, {name} wrote:\n{quoted}\n", flowed=True),
    "mutt": Client(
        "On Fri, Nov 06, 2026 at 08:05:11PM +0000, {name} wrote:\n{quoted}\n\n{typed}\n"
    ),
    "gnus": Client("{sender} writes:\n\n{quoted}\n\n{typed}\n"),
    "indented": Client(f"{{typed}}\n\n{_ON}\n\n{{indented}}\n"),
    "docomo": Client("{typed}\n\n{quoted}\n", charset="iso-2022-jp", encoding="7bit"),
    "softbank": Client(
        "{typed}\n\n2026/11/06 20:05、{sender}のメール:\n\n{text}\n",
        charset="shift_jis",
        encoding="base64",
    ),
    "no-quote": Client("{typed}\n"),
    **PASTED,
}
