"""Mail addresses, as people type them."""

from email_validator import EmailNotValidError, validate_email

from service.messages import refusals
from service.text.names import one_line
from service.text.normalize import clip, normalize

# Names that cannot be reached from the internet, but that a site on one machine may well use.
_LOCAL_SUFFIXES = (".localhost", ".test", ".local")
# A phone curls the apostrophe in o'neil@.
_APOSTROPHES = str.maketrans("’‘ʼ", "'''")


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
