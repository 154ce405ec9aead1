"""How a template calls a macro or looks up a phrase.

Jinja's own way asks each callee what it would like to be passed, and twice over for a phrase. A
mail makes some two hundred calls, so that was a third of its cost.
"""

from collections.abc import Callable
from functools import cache
from gettext import NullTranslations
from typing import Any

from jinja2.nodes import EvalContext
from jinja2.runtime import Context, Macro
from markupsafe import Markup


class Phrase:
    """One of the gettext functions. In HTML the phrase is markup, and its values are escaped."""

    def __init__(self, look_up: Callable[..., str], *, counts: bool = False) -> None:
        self._look_up = look_up
        self._counts = counts

    def __call__(self, setting: EvalContext, /, *key: Any, **values: Any) -> str:
        if self._counts:
            values.setdefault("num", key[-1])
        text = self._look_up(*key)
        return (Markup(text) if setting.autoescape else text) % values


def phrases(catalogue: NullTranslations) -> dict[str, Phrase]:
    return {
        "_": Phrase(cache(catalogue.gettext)),
        "pgettext": Phrase(cache(catalogue.pgettext)),
        "ngettext": Phrase(catalogue.ngettext, counts=True),
        "npgettext": Phrase(catalogue.npgettext, counts=True),
    }


class DirectCalls(Context):
    """Filters may still use `pass_context` and its like, but functions cannot."""

    def call(
        self, callee: Any, /, *args: Any, _loop_vars: Any = None, _block_vars: Any = None, **kw: Any
    ) -> Any:
        if type(callee) in (Macro, Phrase):
            return callee(self.eval_ctx, *args, **kw)
        return callee(*args, **kw)
