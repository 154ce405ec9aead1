"""Scenes to render, and ways to read what comes out."""

import re
from urllib.parse import parse_qs, urlencode, urlsplit

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

from engine import Match, Setup
from engine.ghoul import Ghoul
from engine.ghoul.tiles import TILES
from engine.selfplay import random_move
from service.render.environment import game_templates
from service.views.scene import Scene
from tests.engine.ghoul.drawing import position

NAMES = ("Ada", "Bo", "Cy", "Di")
JAPANESE = re.compile("[ぁ-ん一-龥]")


class Controls:
    def tap(self, draft):
        return "?" + urlencode({"draft": draft})

    def confirm(self, move, label):
        return Markup('<form><button value="{}">{}</button></form>').format(move, label)


def mailto(command):
    return "mailto:play@example.org?" + urlencode({"body": command})


def ghoul(language="en"):
    return game_templates("ghoul", language)


def scene_of(match, me=0, names=NAMES):
    return Scene.of(match, names[: match.game.setup.players], me, match.events)


def positions(players, seed, **options):
    match = Match.start(Ghoul(Setup(players, seed, options)))
    yield match
    while not match.over:
        seat = match.waiting[0]
        match, _ = match.play(seat, random_move(match, seat))
        yield match


def staircase(across, down):
    """Every tile on the table, in steps. No legal table spreads further than one of these."""
    rows, column, tiles = [], 0, list(TILES)
    while tiles:
        for width in [across] + [1] * (down - 2):
            rows.append(". " * column + " ".join(tiles[:width]))
            column, tiles = column + width - 1, tiles[width:]
    return position("\n".join(rows), "RS GS BS PS OS", "RM GM BM PM OM")


def table_html(match, me=0, draft="", language="en", names=NAMES):
    scene = scene_of(match, me, names)
    hints, controls = (match.hints(me, draft), Controls()) if scene.prompt else ({}, None)
    return str(ghoul(language).page.table(scene, hints, draft, controls))


def parsed(html):
    return LexborHTMLParser(str(html))


def draft_behind(link):
    return parse_qs(urlsplit(link.attributes["href"]).query).get("draft", [""])[0]


def quoted(text):
    return re.findall("“(.*?)”", text)


def tiles_in_text(text):
    """Read the grids as a player would: by the letter above a tile and the number beside it."""
    found, columns = {}, {}
    for line in text.splitlines():
        if re.fullmatch(r"( +[A-Z]{1,2})+", line):
            columns = {letter.start(): letter[0] for letter in re.finditer("[A-Z]+", line)}
        elif row := re.match(r" +(\d+)", line):
            for tile in re.finditer(r"(\*?)([RGBPO][SMECW](?!\d)\+?)", line):
                found[columns[tile.start(2)] + row[1]] = tile[0]
    return found


def tiles_in_html(html):
    found = {}
    for table in parsed(html).css("table:not([role])"):
        header, *rows = table.css("tr")
        for row in rows:
            for column, cell in zip(header.css("th"), row.css("td"), strict=True):
                if tile := re.search(r"[A-Z]{2}(?!\d)\+?", cell.text()):
                    star = "*" if cell.css("b") else ""
                    found[column.text() + row.css_first("th").text()] = star + tile[0]
    return found
