import pytest

from tests.engine.ghoul.drawing import after, position

READINGS = ("lines", "ends", "new")

CASES = {
    "lengthening a line": ("RS RM", "play RE O50", 3, 3, 1),
    "both ends of a line": ("RS RM", "play RE L50 RC O50", 4, 2, 2),
    "two tiles at one end": ("RS RM", "play RE O50 RC P50", 4, 4, 2),
    "alongside a line": ("RS RM", "play GS M51 GM N51", 6, 6, 4),
    "a Ghoul and a pair": ("RS RM RE RC", "play RW Q50 GW Q51", 12, 12, 12),
    "a Ghoul from both ends": ("RS RM RE", "play RC L50 RW P50", 10, 10, 10),
    "three minis of a colour": ("RS+ RM+", "play RE+ O50", 4, 4, 2),
    "three minis already there": ("RS+ RM+ RE+", "play RC P50", 5, 5, 2),
    "two minis": ("RS+ RM", "play RE+ O50", 3, 3, 1),
    "three minis of a symbol": ("RS+ GS+", "play BS+ O50", 3, 3, 1),
    "a Ghoul of minis": ("RS+ RM+ RE+ RC+", "play RW+ Q50", 11, 11, 11),
    "a tile in two lines": (
        """
        RS  RM
        GS  .
        """,
        "play GM N51",
        *(4, 4, 2),
    ),
    "bridging two stretches": (
        """
        RS  .   RE
        GS  GM  GE
        """,
        "play RM N50",
        *(5, 5, 2),
    ),
    "two Ghouls at once": (
        """
        RS  RM  RE  RC  .
        .   .   .   GC  GW
        .   .   .   .   BW
        .   .   .   .   PW
        .   .   .   .   OW
        """,
        "play RW Q50",
        *(20, 20, 20),
    ),
    "an opening of one tile": ("", "play RS M50", 1, 1, 1),
    "an opening of minis": ("", "play RS+ M50 RM+ N50 RE+ O50", 4, 4, 4),
    "an opening Ghoul": ("", "play RS M50 GS N50 BS O50 PS P50 OS Q50", 10, 10, 10),
}


@pytest.mark.parametrize("reading", READINGS)
@pytest.mark.parametrize("case", CASES)
def test_points(case, reading):
    table, move, *by_reading = CASES[case]
    points = by_reading[READINGS.index(reading)]
    match = position(table, " ".join(move.split()[1::2]), "BC", pile="BE BM", scoring=reading)
    assert match.check(0, move).points == points
    assert {choice.move: choice.points for choice in match.moves(0)}[move] == points
    assert after(match, move).scores == [points, 0]


def test_the_reasons_list_each_line_and_bonus():
    match = position("RS+ RM+ RE RC", "RW+ GW")
    assert match.check(0, "play GW Q51 RW Q50").why == {
        "tiles": ["RW+", "GW"],
        "cells": ["Q50", "Q51"],
        "lone": 0,
        "lines": [
            {
                "tiles": ["RS+", "RM+", "RE", "RC", "RW+"],
                "cells": ["M50", "N50", "O50", "P50", "Q50"],
                "points": 10,
                "ghoul": True,
                "mini": 1,
            },
            {
                "tiles": ["RW+", "GW"],
                "cells": ["Q50", "Q51"],
                "points": 2,
                "ghoul": False,
                "mini": 0,
            },
        ],
    }


def test_points_shown_beforehand_hide_the_yellow_tile():
    match = position("RS RM", "RE GC BW OM OE", pile="Y PS")
    assert match.check(0, "play RE O50").points == 3
    assert after(match, "play RE O50").scores == [8, 0]
