"""Mail addresses, as people type them."""

import re

from email_validator import EmailNotValidError, validate_email

from service.messages import refusals
from service.text.names import one_line
from service.text.normalize import clip, normalize

# Names that cannot be reached from the internet, but that a site on one machine may well use.
_LOCAL_SUFFIXES = (".localhost", ".test", ".local")
# A phone curls the apostrophe in o'neil@.
_APOSTROPHES = str.maketrans("’‘ʼ", "'''")
_NAMED = re.compile(r"(?P<name>[^<>]*)<(?P<address>[^<>]*)>[,;]?")


def name_and_address(text: str) -> tuple[str, str]:
    """As pasted from a mail program: `Ada King <ada@example.org>`, or an address alone."""
    named = _NAMED.fullmatch(normalize(text[:1000]))
    if named is None:
        return "", checked_address(text)
    name = named["name"].strip("\"'“” ")
    address = checked_address(named["address"])
    if "@" in name.lower().replace(address, ""):  # a list, of which we would take only the last
        raise refusals.BadAddress(text=clip(one_line(text[:400])))
    return name, address


def pasted_address(text: str) -> str:
    return name_and_address(text)[1]


def checked_address(text: str) -> str:
    """Lower case, since nobody means two people by `Ada@` and `ada@`."""
    address = normalize(text[:1000]).lower().translate(_APOSTROPHES)
    suffix = next((each for each in _LOCAL_SUFFIXES if address.endswith(each)), "")
    public = address.removesuffix(suffix) + (".org" if suffix else "")
    try:
        valid = validate_email(public[:400], check_deliverability=False)
    except EmailNotValidError:
        raise refusals.BadAddress(text=clip(one_line(text[:400]))) from None
    address = f"{valid.local_part}@{valid.ascii_domain}"
    return address.removesuffix(".org") + suffix if suffix else address


def usual_mailbox(address: str) -> str:
    """The same for `a.da+1@` and `ada+2@`, which many providers deliver to one person."""
    local, _, domain = address.rpartition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain}"
