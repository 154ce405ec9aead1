"""Every folder's words are marked for translation, and translated."""

import re
from collections import defaultdict
from functools import cache

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po
from jinja2 import nodes
from selectolax.lexbor import LexborHTMLParser

from service.render.environment import environment
from service.render.languages import ROOT
from service.text.languages import LANGUAGES

TEMPLATES = sorted(path for kind in ("html", "txt") for path in ROOT.glob(f"*/**/*.{kind}"))
FOLDERS = sorted(str(path.parent.relative_to(ROOT)) for path in ROOT.glob("**/ja.po"))
TRANSLATED = [language for language in LANGUAGES if language != "en"]

PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|\{\}|</?\w+")
READ_ALOUD = ("alt", "title", "placeholder", "aria-label")
# From a macro that writes part of a tag.
LOOSE_ATTRIBUTE = re.compile(r'(?:data-[\w-]+|aria-hidden)(?:="[^"]*")?')
SAME_IN_EVERY_LANGUAGE = re.compile(r"Ghostpost|GHOUL!|Ghosts Love Candy Too|\S+@example\.org")
A_WORD = re.compile(r"[^\W\d_]{2,}")


@cache
def catalogue(folder, language):
    with (ROOT / folder / f"{language}.po").open("rb") as source:
        return read_po(source, abort_invalid=True)


def key(context, text):
    return context, text if isinstance(text, str) else text[0]


def as_list(text):
    return [text] if isinstance(text, str) else list(text)


def marked_in(folder):
    with (ROOT.parent / "babel.cfg").open() as file:
        methods, options = parse_mapping_cfg(file)
    sources = [ROOT / folder, *([ROOT.parent / "service/render/mail"] if folder == "mail" else [])]
    found = (each for source in sources for each in extract_from_dir(source, methods, options))
    return {key(context, text) for _, _, text, _, context in found}


@pytest.mark.parametrize("language", TRANSLATED)
@pytest.mark.parametrize("folder", FOLDERS)
def test_a_catalogue_translates_exactly_what_its_folder_says(folder, language):
    """If not: `make messages`, then fill in the new entries."""
    messages = [message for message in catalogue(folder, language) if message.id]
    assert {key(each.context, each.id) for each in messages} ^ marked_in(folder) == set()
    assert [each.id for each in messages if each.fuzzy or not all(as_list(each.string))] == []
    assert not catalogue(folder, language).obsolete


@pytest.mark.parametrize("language", TRANSLATED)
@pytest.mark.parametrize("folder", FOLDERS)
def test_a_translation_has_the_placeholders_of_its_original(folder, language):
    def placeholders(texts):
        return {found for text in as_list(texts) for found in PLACEHOLDER.findall(text)}

    messages = [message for message in catalogue(folder, language) if message.id]
    assert [
        each.id for each in messages if placeholders(each.id) != placeholders(each.string)
    ] == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_folders_that_share_a_phrase_translate_it_alike(language):
    """The catalogues are merged, so one folder's translation would show in the other's pages."""
    translations = defaultdict(dict)
    for folder in FOLDERS:
        for message in catalogue(folder, language):
            if message.id:
                translations[key(message.context, message.id)][folder] = message.string
    assert {k: each for k, each in translations.items() if len(set(each.values())) > 1} == {}


def unmarked_words(source, is_html):
    """What the template would print by itself, with a dot in place of each expression."""
    outputs = environment("en").parse(source).find_all(nodes.Output)
    text = " ".join("".join(_literal(node) for node in output.nodes) for output in outputs)
    if is_html:
        page = LexborHTMLParser(text)
        page.strip_tags(["style", "script"])
        labels = [node.attributes.get(name) or "" for name in READ_ALOUD for node in page.css("*")]
        text = " ".join([LOOSE_ATTRIBUTE.sub("", page.root.text(separator=" ")), *labels])
    return A_WORD.findall(SAME_IN_EVERY_LANGUAGE.sub("", text))


def _literal(node):
    if isinstance(node, nodes.TemplateData):
        return node.data
    return str(node.value) if isinstance(node, nodes.Const) else "·"


def test_unmarked_words_are_found():
    source = '<a title="Go on" href="x">{{ _("Marked") }} Loose {{ "too" }}</a>'
    assert unmarked_words(source, is_html=True) == ["Loose", "too", "Go", "on"]


@pytest.mark.slow
def test_no_template_shows_words_that_are_not_marked_for_translation():
    found = {
        str(path.relative_to(ROOT)): unmarked_words(path.read_text(), path.suffix == ".html")
        for path in TEMPLATES
    }
    assert {name: words for name, words in found.items() if words} == {}
