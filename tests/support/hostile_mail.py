"""Mail shaped to make a careless reader take quadratic time. Each shape takes a size in bytes."""

from service.mail.envelope import Envelope
from service.mail.parse import parse_mail, read_bounce, without_attachments
from tests.support.raw_mail import both, html, part


def read_everything(raw):
    stored = without_attachments(raw)
    mail = parse_mail(stored, Envelope())
    return list(mail.parts()), mail.doubtful(), mail.unreadable(), read_bounce(stored)


def _repeat(wrap, unit, start=""):
    return lambda size: wrap(start + unit * (size // len(unit.encode())))


def _header(value):
    return value.encode() + b"\r\n\r\n"


def _notice(text):
    return b"From: postmaster@example.net\r\n" + part(text)


SHAPES = {
    "one long line": _repeat(part, "a"),
    "short lines": _repeat(part, "a\n"),
    "blank lines": _repeat(part, "\n"),
    "quote marks": _repeat(part, "> "),
    "alternating quotes": _repeat(part, "> a\nb\n"),
    "unfinished attributions": _repeat(part, "On 6/11/26 20:05 <\n"),
    "unfinished header blocks": _repeat(part, "a: b\n"),
    "unfinished banners": _repeat(part, "--a" + "-" * 490 + "a\n"),
    "wrapped lines": _repeat(part, "word " * 14 + "a\n"),
    "flowed lines": _repeat(lambda text: part(text, "text/plain; format=flowed"), "a \n"),
    "combining marks": _repeat(part, "\u0301\u0316\u200d"),
    "nested elements": _repeat(html, "<div><b>"),
    "nested quotes": _repeat(html, "<blockquote>a"),
    "stray end tags": _repeat(html, "<i></p>"),
    "unfinished tags": _repeat(html, "<a b='"),
    "unfinished comments": _repeat(html, "<!--"),
    "attributes": _repeat(html, " b= ", "<a"),
    "entities": _repeat(html, "&#1&a"),
    "style rules": _repeat(html, ".a.b,.c{display:none}", "<style>"),
    "disagreeing forms": _repeat(lambda text: both(f"> {text}", text.replace(" ", "b<p>")), "a "),
    "address comments": _repeat(_header, "(()", "From: "),
    "addresses": _repeat(_header, "a@b,", "To: "),
    "encoded words": _repeat(_header, "=?a?q?b?= =?", "Subject: "),
    "parameters": _repeat(_header, "; a", "Content-Type: text/plain"),
    "address-like notice": _repeat(_notice, "a.<a@"),
    "notice of one word": _repeat(_notice, "a-"),
    "notice of many lines": _repeat(_notice, "user\n"),
    "reports": _repeat(
        lambda text: part(text, "message/delivery-status"), "Action: failed\nStatus: 5.0.0\n\n"
    ),
    "one long diagnostic": _repeat(
        lambda text: part(text, "message/delivery-status"), "a-", "Action: x\nDiagnostic-Code: "
    ),
    "gateway warnings": _repeat(part, "-----\nEXTERNAL\n"),
    "gateway headings": _repeat(part, "Note: " + "* " * 250 + "a\n"),
    "unfinished footers": _repeat(part, "This message " + "word " * 10 + "\n"),
    "ruled-off lines": _repeat(part, "__\na\n\n"),
}
