"""Jinja, set up once for each language."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from babel.lists import format_list
from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from service.render.languages import ROOT, locale, translations
from service.text.languages import LANGUAGES


class Words:
    """The macros of a text template, each giving one line of plain text.

    They are called from Python because Jinja would mark their result as safe for HTML if a page
    imported them, and players' names would go unescaped.
    """

    def __init__(self, macros: object) -> None:
        self._macros = macros

    def __getattr__(self, name: str) -> Callable[..., str]:
        macro = getattr(self._macros, name)

        def one_line(*args: Any, **kwargs: Any) -> str:
            return " ".join(macro(*args, **kwargs).split())

        return one_line

    def has(self, kind: str) -> bool:
        return hasattr(self._macros, kind.replace("-", "_"))

    def of(self, kind: str, /, **values: Any) -> str:
        """Call the macro for this kind, with those of the values that it names."""
        macro = getattr(self._macros, kind.replace("-", "_"))
        return " ".join(macro(**{name: values[name] for name in macro.arguments}).split())


class GameTemplates:
    """One game's folder, in one language."""

    def __init__(self, game: str, language: str) -> None:
        self.id = game
        self._environment = environment(language)
        layout = f"templates.games.{game}.layout"
        self._globals: dict[str, Any] = {"layout": find_spec(layout) and import_module(layout)}
        self.words = self._globals["words"] = Words(self._macros("words.txt"))
        self.refusals = Words(self._macros("refusals.txt"))
        self.mail_text = self._macros("mail.txt")
        self.mail_html = self._macros("mail.html")
        self.page = self._macros("page.html")

    def _macros(self, name: str) -> Any:
        return self._environment.get_template(f"games/{self.id}/{name}").make_module(self._globals)


@cache
def macros(template: str, language: str) -> Any:
    return environment(language).get_template(template).make_module({"LANGUAGES": LANGUAGES})


@cache
def game_templates(game: str, language: str) -> GameTemplates:
    return GameTemplates(game, language)


@cache
def environment(language: str) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(ROOT),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.i18n"],
    )
    jinja.install_gettext_translations(translations(language), newstyle=True)  # type: ignore[attr-defined]
    jinja.globals["language"] = language
    jinja.filters["listed"] = partial(listed, language=language)
    return jinja


def listed(items: Any, style: Any = "standard", *, language: str) -> str:
    return format_list([str(item) for item in items], style, locale=locale(language))
