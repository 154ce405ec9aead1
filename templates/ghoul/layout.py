"""What the templates see as `layout`: geometry and examples, with no wording."""

from templates.ghoul.drafts import draft_of
from templates.ghoul.examples import examples, picture
from templates.ghoul.letter import html_panels, html_tiles, text_panels
from templates.ghoul.sheet import last_laid, sheet_around, web_sheet

__all__ = [
    "draft_of",
    "examples",
    "html_panels",
    "html_tiles",
    "last_laid",
    "picture",
    "sheet_around",
    "text_panels",
    "web_sheet",
]
