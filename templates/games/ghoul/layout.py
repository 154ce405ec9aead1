"""What the templates see as `layout`: geometry and examples, with no wording."""

from templates.games.ghoul.drafts import draft_of, plays_of
from templates.games.ghoul.examples import examples, picture
from templates.games.ghoul.letter import html_panels, html_tiles, text_panels
from templates.games.ghoul.sheet import last_laid, sheet_around, web_sheet

__all__ = [
    "draft_of",
    "examples",
    "html_panels",
    "html_tiles",
    "last_laid",
    "picture",
    "plays_of",
    "sheet_around",
    "text_panels",
    "web_sheet",
]
