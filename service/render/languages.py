"""The catalogues of each language."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

import templates

ROOT = Path(templates.__file__).parent

# Given a language's name, Babel would parse it afresh at every call.
locale = cache(Locale.parse)


@cache
def translations(language: str) -> NullTranslations:
    """Every folder's catalogue as one. Compiled on first use, so that there is no build step."""
    merged = NullTranslations()
    for path in sorted(ROOT.glob(f"**/{language}.po")):
        compiled = BytesIO()
        with path.open("rb") as source:
            write_mo(compiled, read_po(source))
        compiled.seek(0)
        merged.add_fallback(GNUTranslations(compiled))
    return merged
