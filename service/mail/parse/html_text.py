"""Turns HTML into the lines that its writer saw, and notes which of them it marks as quoted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from service.mail.parse.characters import UNREADABLE
from service.mail.parse.html_tags import Tag, tokens
from service.mail.parse.lines import Line, Role, read_line


class _Effect(Enum):
    HIDDEN = auto()
    STRUCK = auto()
    PREFORMATTED = auto()


_BLOCK = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figure"
    r"|footer|form|h[1-6r]|header|li|main|nav|[ou]l|p|pre|section|table|tr"
)
_VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|source|wbr")
# A cell's neighbour or a raised digit must not merge with the text before it.
_STANDS_FOR = {"td": " ", "th": " ", "sup": "^", "sub": "_"}
_BY_TAG: dict[str, Role | _Effect] = {
    "blockquote": Role.QUOTE,
    "pre": _Effect.PREFORMATTED,
    **dict.fromkeys(("template", "select", "xml", "svg"), _Effect.HIDDEN),
    **dict.fromkeys(("s", "del", "strike"), _Effect.STRUCK),
}
_HIDING = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all"
    r"|(?<![\w-])(?:color\s*:\s*transparent|(?:left|top|text-indent)\s*:\s*-\d{3}"
    r"|(?:opacity|font-size|max-height|max-width)\s*:\s*0(?:\.0+)?(?![.\d])"
    r"|font-size\s*:\s*1p[xt])"
)
_BY_STYLE = {
    _Effect.HIDDEN: _HIDING,
    _Effect.STRUCK: re.compile(r"line-through"),
    _Effect.PREFORMATTED: re.compile(r"white-space\s*:\s*pre"),
}
# A left border marks a quote, and Word draws a top border where the earlier mail begins.
_BORDER = re.compile(r"border-(?:left|top)\s*:[^;]{0,40}solid")
# Gmail's and Thunderbird's outer wrappers are not here, because people type inside them.
_BY_NAME = {
    Role.INTRODUCTION: re.compile(r"gmail_attr"),
    Role.SIGNATURE: re.compile(
        r"gmail_signature|moz-signature|protonmail_signature_block|#(?:x_)?signature\b"
        r"|ms-outlook-mobile-signature|composer_signature"
    ),
    Role.HISTORY: re.compile(
        r"yahoo_quoted|divrplyfwdmsg|olk_src_body_section|stopspelling|#zwchr|moz-forward-container"
        r"|mail-editor-reference-message-container|#originalmessage|zmail_extra_hr"
        r"|messagereplysection|ms-outlook-mobile-reference-message"
    ),
}
_ROLES = (Role.QUOTE, Role.INTRODUCTION, Role.SIGNATURE, Role.BOXED)


def html_lines(html: str) -> list[Line]:
    page = list(tokens(html))
    writer = _Writer(set(_hidden_selectors(page)))
    for token in page:
        if isinstance(token, str):
            writer.write(token)
        elif token.opens:
            writer.open(token)
        else:
            writer.close(token.name)
    if not html.endswith(UNREADABLE):  # It was cut short, perhaps in the middle of a line.
        writer.end_line()
    return writer.lines


def _hidden_selectors(page: list[Tag | str]) -> Iterator[str]:
    """The classes and ids that a style sheet hides, such as `.preheader`."""
    sheets = (tag.raw_text for tag in page if isinstance(tag, Tag) and tag.name == "style")
    for rule in "}".join(sheets).lower().split("}"):
        selectors, _, declarations = rule.rpartition("{")
        if _HIDING.search(declarations):
            for selector in selectors.split(","):
                yield from re.findall(r"[.#][\w-]+$", selector.strip())


@dataclass
class _Region:
    """An element that is still open. Only its own end tag ends it, whatever else is misnested."""

    name: str
    depth: int = 1


class _Writer:
    def __init__(self, hidden_selectors: set[str]) -> None:
        self.hidden_selectors = hidden_selectors
        self.regions: dict[Role | _Effect, _Region] = {}
        self.lines: list[Line] = []
        self.pieces: list[str] = []
        self.role = Role.NEW

    def write(self, text: str) -> None:
        if _Effect.HIDDEN in self.regions:
            return
        if _Effect.STRUCK in self.regions and text.strip():
            text = UNREADABLE
        first, *others = text.split("\n") if _Effect.PREFORMATTED in self.regions else [text]
        self.add(first)
        for other in others:
            self.end_line(even_if_empty=True)
            self.add(other)

    def add(self, text: str) -> None:
        if self.role is Role.NEW and self.regions and text.strip():
            self.role = next((role for role in _ROLES if role in self.regions), Role.NEW)
        self.pieces.append(text)

    def open(self, tag: Tag) -> None:
        for region in self.regions.values():
            region.depth += region.name == tag.name
        effects = set(self.effects(tag))
        for role in (Role.HISTORY, Role.BOXED):
            if role in effects and Role.QUOTE not in self.regions:
                self.end_line()
                self.lines.append(Line("", role))
        if _Effect.HIDDEN not in effects:
            self.separate(tag.name)
            self.write(_STANDS_FOR.get(tag.name, ""))
        if effects and not _VOID.fullmatch(tag.name):
            for effect in effects:
                self.regions.setdefault(effect, _Region(tag.name))

    def close(self, name: str) -> None:
        self.separate(name)
        for effect, region in list(self.regions.items()):
            region.depth -= region.name == name
            if not region.depth:
                del self.regions[effect]

    def separate(self, name: str) -> None:
        if _Effect.HIDDEN not in self.regions and (name == "br" or _BLOCK.fullmatch(name)):
            self.end_line(even_if_empty=name == "br")

    def end_line(self, *, even_if_empty: bool = False) -> None:
        text = "".join(self.pieces)
        if even_if_empty or text.strip():
            self.lines.append(
                read_line(text, Role.QUOTE if Role.QUOTE in self.regions else self.role)
            )
        self.pieces, self.role = [], Role.NEW

    def effects(self, tag: Tag) -> Iterator[Role | _Effect]:
        if tag.name in _BY_TAG:
            yield _BY_TAG[tag.name]
        if not tag.source:
            return
        attributes = tag.attributes()
        names = [f".{name}" for name in attributes.get("class", "").split()]
        names.append(f"#{attributes.get('id', '')}")
        if "hidden" in attributes or not self.hidden_selectors.isdisjoint(names):
            yield _Effect.HIDDEN
        style = attributes.get("style", "")
        all_names = " ".join([*names, attributes.get("name", "")])
        if tag.name == "div" and _BORDER.search(style):
            yield Role.BOXED
        yield from (effect for effect, pattern in _BY_STYLE.items() if pattern.search(style))
        yield from (role for role, pattern in _BY_NAME.items() if pattern.search(all_names))
