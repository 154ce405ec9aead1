"""Turns bytes into text, under labels that are missing, wrong or unknown to Python."""

import codecs
import re
from encodings.aliases import aliases
from functools import lru_cache

from service.mail.parse.characters import LOST

# What senders mean by a label is often a superset of what it names.
_MEANT = {
    "shift_jis": "cp932",
    "x_sjis": "cp932",
    "windows_31j": "cp932",
    "x_euc_jp": "euc_jp",
    "iso2022_jp": "iso2022_jp_ext",
    "cp50220": "iso2022_jp_ext",
    "cp50221": "iso2022_jp_ext",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "x_gbk": "gb18030",
    "euc_kr": "cp949",
    "big5": "cp950",
    "latin_1": "cp1252",
    "windows_874": "cp874",
    "tis_620": "cp874",
    "iso_8859_8_i": "iso8859_8",
    "iso_8859_6_i": "iso8859_6",
}
# Python also has codecs such as punycode and unicode_escape, which no sender may choose.
_CHARSET = re.compile(
    r"utf_(7|16|32)(_[bl]e)?|cp\d+|iso8859_\d+|iso2022_\w+|euc_\w+|gb18030|big5hkscs|koi8_[ru]|mac_\w+"
)
_KNOWN = {*aliases.values(), *_MEANT.values(), "koi8_u"}
_JIS_ESCAPE = re.compile(rb"\x1b(\$[B@]|\(I)")
_JAPANESE = re.compile("[\u3000-\u30ff\uff01-\uff5e]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WELL_FORMED = re.compile(f"[^\x00-\x7f{LOST}]")


def decode(data: bytes, label: str = "") -> str:
    """Never fails: bytes that cannot be read become U+FFFD."""
    try:
        text = data.decode(_choose(data, _codec(label)), "replace")
    except (UnicodeError, RuntimeError):  # The ISO 2022 decoders give up on some escapes.
        text = data.decode("ascii", "replace")
    return text if text.isascii() else _SURROGATE.sub(LOST, text)


@lru_cache(maxsize=64)
def _codec(label: str) -> str | None:
    name = re.sub(r"[^a-z0-9]+", "_", label.lower()).strip("_")
    name = aliases.get(name, name)
    name = _MEANT.get(name, name)
    return name if name in _KNOWN and _CHARSET.fullmatch(name) else None


def _choose(data: bytes, labelled: str | None) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    if labelled and labelled.startswith(("utf_16", "utf_32")):
        if b"\0" in data:
            return labelled
        labelled = None
    if data.isascii():
        return "iso2022_jp_ext" if _JIS_ESCAPE.search(data) else labelled or "ascii"
    # Other encodings are hardly ever valid UTF-8 by chance, so this outranks the label.
    if not _strictly(data, "utf_8").isascii():
        return "utf_8"
    if labelled and not labelled.startswith("iso2022"):
        return labelled
    return _guess(data)


def _guess(data: bytes) -> str:
    as_utf8 = data.decode("utf_8", "replace")
    if len(_WELL_FORMED.findall(as_utf8)) >= as_utf8.count(LOST):
        return "utf_8"
    for codec in ("euc_jp", "cp932"):
        if _JAPANESE.search(_strictly(data, codec)):
            return codec
    return "cp1252"


def _strictly(data: bytes, codec: str) -> str:
    """The text, or nothing if it is not in this encoding. A cut last character is forgiven."""
    try:
        return codecs.getincrementaldecoder(codec)().decode(data)
    except UnicodeError:
        return ""
