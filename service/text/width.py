"""How much room a text takes on a screen."""

from unicodedata import east_asian_width


def columns(text: str) -> int:
    """A Japanese character takes two."""
    if text.isascii():
        return len(text)
    return len(text) + sum(east_asian_width(each) in "WF" for each in text)
