"""Turns bytes into text, for decks, records, settings and mail alike."""

import chardet
from chardet.registry import lookup_encoding

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
_WIDE_WITHOUT_BOM = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
# A short text fits many encodings, so only those of the product's languages are candidates.
_WESTERN_AND_JAPANESE = ("cp1252", "cp932", "euc_jis_2004", "iso2022_jp_2", "iso2022_jp_ext")
# Mail programs write the first label and send the second encoding.
_SUPERSETS = {
    "euc_kr": "cp949",
    "iso2022_jp_2": "iso2022_jp_ext",
    "iso8859-1": "cp1252",
    "shift_jis_2004": "cp932",
    "tis-620": "cp874",
}


def decode_text(data: bytes, label: str = "") -> str:
    """Bytes that cannot be read become U+FFFD."""
    return data.decode(detect_encoding(data, label), "replace")


def detect_encoding(data: bytes, label: str = "") -> str:
    """`label` is the charset that a mail declares."""
    named = lookup_encoding(label)
    # A stray NUL makes a short text look like UTF-16, so any other label rules that out.
    unicode = _UNICODE + (
        _WIDE_WITHOUT_BOM if named in (None, "utf-16", *_WIDE_WITHOUT_BOM) else ()
    )
    # Programs write "us-ascii" or "utf-8" by default, so those labels are not trusted.
    declared = _SUPERSETS.get(named, named) if named and named not in unicode else None
    if declared and data.isascii():  # Only 8-bit data can contradict a label.
        return declared
    if declared == "iso2022_jp_ext":  # A 7-bit encoding, so the label is wrong.
        declared = None
    try:
        encoding = chardet.detect(
            data,
            max_bytes=len(data) + 1,
            include_encodings=[*unicode, *([declared] if declared else _WESTERN_AND_JAPANESE)],
            no_match_encoding=declared or "cp932",
            compat_names=False,
        )["encoding"]
    except RuntimeError:  # Python's ISO-2022-JP-2 decoder raises this on some malformed escapes.
        encoding = None
    return encoding or declared or "utf-8"
