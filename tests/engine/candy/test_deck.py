import csv
import io
from collections import Counter
from random import Random

import pytest

from engine import BadDeck, Match, Setup, selfplay
from engine.candy import Candy
from engine.candy.abilities import KINDS, Ability, every_ability, read_ability
from engine.candy.deck import deck_of
from engine.selfplay import random_move
from tests.engine.candy.conformance import pieces

STANDARD = Candy.standard_deck()
DECK = deck_of(STANDARD)
SMALL = (
    "name,courage,tie,points,ability,flavour,name_ja,flavour_ja\n"
    'Élève,9,1,-2,blue: draw 1,"Late, as ever; it’s a gift.",,\n'
) + "".join(f"Kid {name},5,{tie},1,,,,\n" for tie, name in enumerate("ABCDEFG", start=2))


def delimited(text, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(csv.reader(io.StringIO(text)))
    return file.getvalue()


def test_the_standard_deck_has_a_hundred_different_kids_in_two_languages():
    for column in ("name", "tie", "flavour", "name_ja", "flavour_ja"):
        assert len({getattr(kid, column) for kid in DECK} - {""}) == len(DECK) == 100


def test_the_standard_deck_is_varied():
    kinds = Counter(kid.kind for kid in DECK)
    assert all(kinds[kind] >= 12 for kind in KINDS)
    assert len({(kid.kind, kid.ability.effect) for kid in DECK}) >= 25
    assert {kid.ability.where for kid in DECK} == {None, "street", "stash"}
    assert {kid.courage for kid in DECK} == set(range(1, 21))
    assert any(kid.points < 0 for kid in DECK)


def test_at_most_one_kid_in_six_asks_a_question():
    assert 0 < sum(kid.ability.asks for kid in DECK) <= len(DECK) / 6


def test_every_ability_reads_back_as_it_is_written():
    assert all(read_ability(str(ability)) == ability for ability in every_ability())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Blue - Draw 2.", Ability("blue", "draw", 2)),
        ("purple courage 3", Ability("purple", "courage", 3)),
        ("yellow: feed neighbors 1", Ability("yellow", "feed", 1)),
        (
            "FINAL STREET: -4 for most candies",
            Ability("final", "most", -4, "candy", where="street"),
        ),
    ],
)
def test_an_ability_may_be_typed_loosely(typed, meant):
    assert read_ability(typed) == meant


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_japanese_deck_is_read_however_it_was_saved(encoding, delimiter):
    assert Candy.read_deck(delimited(STANDARD, delimiter).encode(encoding)) == STANDARD


def test_western_letters_are_not_mistaken_for_japanese_nor_kanji_for_them():
    western, kanji = SMALL.replace("’", "'"), SMALL.replace("Élève", "灯台")
    assert Candy.read_deck(western.encode("cp1252")) == western
    assert Candy.read_deck(kanji.encode("cp932")) == kanji


@pytest.mark.parametrize(
    "saved",
    [
        SMALL.replace("\n", "\r"),
        "My deck, by name,,\n\n" + SMALL.replace("\n", "\n,,,\n"),
        "sep=;\r\n" + delimited(SMALL, ";"),
        SMALL.replace("name,courage,tie", " NAME ,Courage,Tie Number").replace("flavour", "Flavor"),
        SMALL.replace(",9,1,-2,", ", ９ ,1.0,−2,"),
        SMALL.replace("Late, as", "Late,\nas"),
        "".join(f"notes,{line}\n" for line in SMALL.splitlines()),
        SMALL.replace(",,,,\n", "\n"),
    ],
    ids=["cr", "title", "sep", "headings", "numbers", "line-break", "other-column", "short-rows"],
)
def test_a_deck_is_read_as_spreadsheets_save_it(saved):
    assert Candy.read_deck(saved.encode()) == SMALL


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",9,1,", ",21,1,", "Row 4, column courage: '21' is not a whole number from 1 to 20"),
        (",-2,", ",1.5,", "Row 4, column points: '1.5'"),
        ("draw 1", "drew 1", "Row 4, column ability: .* The nearest is 'blue: draw 2'"),
        ("blue: draw 1", "purple: draw 1", "Row 4, column ability: .* is not an ability"),
        ("draw 1", "draw 99", "Row 4, column ability: .* must be 1 to 20"),
        ("Kid B,5,3", "Kid B,5,2", "Row 6, column tie: 2 is in row 5 too"),
        ("Kid B", "kid-a", "Row 6, column name: 'kid-a' is in row 5 too"),
        ("Kid B", "", "Row 6, column name: every kid needs a name"),
        ("Kid B", "Best", "Row 6, column name: 'Best' would mean something else"),
        ("Kid B", "12", "Row 6, column name: '12' would mean something else"),
        ("Kid B", "B" * 41, "Row 6, column name: the cell has 41 characters"),
        ("B,5,3,1,,,,", "B,5,3,1,,,,,more", "Row 6, column 9: there are more cells"),
        ("B,5,3,1,,", 'B,5,3,1,,"Boo', "Row 6 opens a quote"),
        ("courage,", "nerve,", "Row 3: the header lacks these columns: courage"),
        ("flavour,", "Tie,", "Row 3, column tie: this heading appears twice"),
        ("Kid G,5,8,1,,,,", "", "A deck has 8 to 500 kids, not 7"),
    ],
)
def test_a_wrong_cell_is_named_by_row_and_column(old, new, message):
    with pytest.raises(BadDeck, match=message):
        Candy.read_deck(("Title\n\n" + SMALL.replace(old, new)).encode())


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b"", "empty"),
        (b"PK\x03\x04", "workbook"),
        (b"name\n\x81\n", "Row 2 is not readable"),
        (b"x" * 200_000, "not CSV"),
        (b"x" * 1_000_001, "at most"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_deck_is_refused(file, message):
    with pytest.raises(BadDeck, match=message):
        Candy.read_deck(file)


@pytest.mark.parametrize("seed", range(40))
def test_any_deck_gives_a_match_that_ends_with_all_its_pieces(seed):
    rng = Random(seed)
    effects = rng.sample(sorted({ability.effect for ability in every_ability()}), 4)
    abilities = [ability for ability in every_ability() if ability.effect in effects]
    rows = [
        f"Kid {tie},{rng.randint(1, 3 + seed // 3)},{tie},1,{rng.choice(abilities)}"
        for tie in range(rng.choice([8, 9, 30]))
    ]
    deck = Candy.read_deck("\n".join(["name,courage,tie,points,ability", *rows]).encode())
    game = Candy(Setup(2 + seed % 5, str(seed), deck=deck))
    end, _ = selfplay(game, Match.bot_move if seed % 2 else random_move)
    assert end.winners
    assert pieces(game, end.state) == pieces(game, game.start().state)
