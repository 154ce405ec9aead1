"""The languages that a player can choose."""

from service.messages import refusals
from service.text.normalize import clip

LANGUAGES = {"en": "English", "ja": "日本語"}
"""Each under its own name."""
_FOREIGN_NAMES = {"英語": "en", "japanese": "ja"}


def checked_language(text: str) -> str:
    typed = text.strip().lower()
    for language, own_name in LANGUAGES.items():
        if typed in (language, own_name.lower()) or _FOREIGN_NAMES.get(typed) == language:
            return language
    raise refusals.UnknownLanguage(text=clip(text), known=list(LANGUAGES))
