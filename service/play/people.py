"""Names, addresses and other text that people type."""

import re
import unicodedata

from email_validator import EmailNotValidError, validate_email

from engine import Refusal
from service.play.keyboard import clip, tidy

LONGEST_NAME = 40
LANGUAGES = {"en": "English", "ja": "日本語"}
"""Each under its own name."""

_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"\S@[\w-]+\.\w")
_FOREIGN_NAMES = {"英語": "en", "japanese": "ja"}
_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# Names that cannot be reached from the internet, but that a site on one machine may well use.
_LOCAL_SUFFIXES = (".localhost", ".test", ".local")


def one_line(text: str) -> str:
    """Text that any database will store and that cannot break out of a line or turn it around."""
    return " ".join(
        "".join(
            " " if unicodedata.category(each) in ("Cc", "Cs") or each in _DIRECTION_MARKS else each
            for each in text
        ).split()
    )


def checked_name(text: str) -> str:
    name = one_line(text[:1000])
    if not tidy(name):
        raise Refusal("name-missing")
    if len(name) > LONGEST_NAME:
        raise Refusal("name-too-long", most=LONGEST_NAME)
    return name


def name_from(display_name: str, address: str) -> str:
    """A name for someone who was given none. It must not show their address to the table."""
    name = one_line(display_name)
    local = address.partition("@")[0]
    # Some mail programs make up a display name from the address.
    if not tidy(name) or _ADDRESS.search(tidy(name)) or name == local:
        # With its usual domain, all of `ada.king84` would be the address.
        word = _WORD.search(local)
        name = word[0].title() if word else "?"
    return name[:LONGEST_NAME].strip()


def checked_address(text: str) -> str:
    """Lower case, since nobody means two people by `Ada@` and `ada@`."""
    address = text.strip().lower()
    suffix = next((each for each in _LOCAL_SUFFIXES if address.endswith(each)), "")
    public = address.removesuffix(suffix) + (".org" if suffix else "")
    try:
        valid = validate_email(public[:400], check_deliverability=False)
    except EmailNotValidError:
        raise Refusal("bad-address", text=clip(one_line(text[:400]))) from None
    address = f"{valid.local_part}@{valid.ascii_domain}"
    return address.removesuffix(".org") + suffix if suffix else address


def checked_language(text: str) -> str:
    typed = text.strip().lower()
    for language, own_name in LANGUAGES.items():
        if typed in (language, own_name.lower()) or _FOREIGN_NAMES.get(typed) == language:
            return language
    raise Refusal("unknown-language", text=clip(text), known=list(LANGUAGES))
