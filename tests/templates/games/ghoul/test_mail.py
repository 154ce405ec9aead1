import re

import pytest

from service.commands import Context, read_reply
from service.commands.line import read_command
from service.text.languages import LANGUAGES
from tests.engine.ghoul.drawing import position
from tests.support.reading import moves_read
from tests.templates.games.ghoul.reading import (
    ghoul,
    mailto,
    parsed,
    positions,
    quoted,
    scene_of,
    staircase,
    tiles_in_html,
    tiles_in_text,
)

MATCHES = [(2, "en", "lines"), (3, "ja", "ends"), (4, "en", "new")]
SPRAWLS = [(5, 2), (2, 5), (5, 5), (3, 3), (5, 3)]


def marked_tiles(view):
    latest = {cell for cells in view["last_plays"] for cell in cells}
    return {cell: "*" * (cell in latest) + tile for cell, tile in view["board"].items()}


@pytest.mark.parametrize(("players", "language", "scoring"), MATCHES)
def test_both_parts_show_every_reader_the_true_position(players, language, scoring):
    look = ghoul(language)
    for match in positions(players, "mail", scoring=scoring):
        for me in (*range(players), None):
            scene = scene_of(match, me)
            text, html = look.mail_text.position(scene), look.mail_html.position(scene, None)
            assert tiles_in_text(text) == tiles_in_html(html) == marked_tiles(scene.view)
            assert all(" ".join(hand) in text for hand in scene.view["hands"])


def awkward_positions():
    yield position("", "RS GM BE PC OW")
    yield position("RS", "GM BE")
    yield position("RS", "RM", pile="")
    yield position("RS", "RM RM+ GC", pile="PS")


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_example_is_legal_as_shown(language):
    look = ghoul(language)
    for match in (*positions(2, "examples"), *positions(4, "examples"), *awkward_positions()):
        for seat in match.waiting:
            scene = scene_of(match, seat)
            lessons = look.mail_text.how_to_move(scene)
            examples = quoted(lessons)
            links = parsed(look.mail_html.how_to_move(scene, mailto)).css("a")
            assert examples
            assert [link.attributes["href"] for link in links] == [mailto(e) for e in examples]
            for example in examples + re.findall(
                "[“「](.*?)[”」]", look.mail_text.brief_how(scene)
            ):
                assert moves_read(match, seat, example, lessons), example


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("hand", "typed"),
    [
        ("BM+ BC PS+ PM+ OE+", "BM+ BC"),
        ("RS RM RE+ GC BW", "RS RM RE+"),
        ("RS+ RM+ RE+ RC+ RW+", "RS+ RM+ RE+ RC+ RW+"),
    ],
)
def test_an_opening_is_played_though_the_mail_shows_the_hand_in_that_order(hand, typed, language):
    match = position("", hand)
    mail = ghoul(language).mail_text.position(scene_of(match))
    assert hand in mail
    [command] = read_reply([[typed]], Context(match, 0, our_text=mail)).commands
    assert match.check(0, command.text).move.split()[1::2] == typed.split()


def test_an_example_does_not_point_to_the_best_move():
    match = position("RS RM RE RC", "RW GS")
    example = quoted(ghoul().mail_text.how_to_move(scene_of(match)))[0]
    assert [choice.points for choice in moves_read(match, 0, example)] == [2]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_examples_in_the_rules_can_be_read(language):
    game = position("RS", "RM").game
    examples = quoted(ghoul(language).mail_text.rules())
    assert {read_command(example, game).verb for example in examples} == {"move"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_line_or_cell_reads_as_a_command(language):
    text, html = ghoul(language).mail_text, ghoul(language).mail_html
    for match in (position("", "RS RM"), position("RS", "RM RE")):
        scene = scene_of(match)
        plain = text.position(scene) + text.how_to_move(scene) + text.rules()
        rich = html.position(scene, mailto) + html.how_to_move(scene, mailto) + html.rules()
        lines = plain.splitlines() + [each.text() for each in parsed(rich).css("p, td, h3")]
        assert [line for line in lines if read_command(line, match.game)] == []


@pytest.mark.parametrize(("across", "down"), SPRAWLS)
def test_the_most_sprawling_tables_are_whole_narrow_and_small(across, down):
    scene = scene_of(staircase(across, down))
    text, html = ghoul().mail_text.position(scene), ghoul().mail_html.position(scene, mailto)
    assert tiles_in_text(text) == tiles_in_html(html) == scene.view["board"]
    assert max(len(line) for line in text.splitlines() if line.startswith("  ")) <= 60
    assert max(len(row.css("td")) for row in parsed(html).css("tr")) <= 18
    assert len((text + html).encode()) < 20_000


def test_both_parts_name_just_the_cells_where_a_tile_of_mine_fits():
    for match in list(positions(2, "cells"))[1:-1]:
        [seat] = match.waiting
        singles = [each.move.split() for each in match.moves(seat) if each.move.count(" ") == 2]
        for me, cells in ((seat, {m[2] for m in singles if m[0] == "play"}), (1 - seat, set())):
            scene = scene_of(match, me)
            html = parsed(ghoul().mail_html.position(scene, None)).text(separator=" ")
            for part in (ghoul().mail_text.position(scene), html):
                assert set(re.findall(r"[A-Z]\d\d", part)) == cells


def test_a_table_has_a_margin_of_free_cells():
    assert ghoul().mail_text.position(scene_of(position("RS RM+", "RE"))).splitlines()[:4] == [
        "     L   M   N   O",
        "  49 .   M49 N49 .",
        "  50 L50 RS  RM+ O50",
        "  51 .   M51 N51 .",
    ]


def test_a_name_stays_text():
    scene = scene_of(position("RS", "RM"), names=("Ada", "<b>Zoë</b>"))
    assert "<b>Zoë</b>’s hand" in ghoul().mail_text.position(scene)
    assert "<b>Zoë</b>’s hand" in parsed(ghoul().mail_html.position(scene, None)).text()
