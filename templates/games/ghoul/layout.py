"""What the templates see as `layout`: geometry and examples, with no wording."""

from functools import lru_cache

from templates.games.ghoul.drafts import draft_of, outcome_of, plays_of
from templates.games.ghoul.examples import examples, picture
from templates.games.ghoul.mail_table import html_panels, html_tiles, text_panels
from templates.games.ghoul.sheet import last_laid, sheet_around, web_sheet

# For the macros that every board calls dozens of times with the same few values.
remembered = lru_cache(maxsize=2048)

__all__ = [
    "draft_of",
    "examples",
    "html_panels",
    "html_tiles",
    "last_laid",
    "outcome_of",
    "picture",
    "plays_of",
    "remembered",
    "sheet_around",
    "text_panels",
    "web_sheet",
]
