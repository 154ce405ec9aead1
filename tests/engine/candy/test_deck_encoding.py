import pytest

from engine import GAMES, BadDeck
from engine.candy.deck import deck_of

CANDY = GAMES["candy"]


@pytest.mark.parametrize("chosen", range(0, 100, 10))
def test_a_lone_japanese_name_is_read_or_refused_but_never_garbled(chosen):
    kids = deck_of(CANDY.standard_deck())
    file = CANDY.standard_deck()
    for kid in sorted(kids, key=lambda kid: -len(kid.name_ja)):
        if kid is not kids[chosen]:
            file = file.replace(f",{kid.name_ja},", ",,")
    try:
        said = deck_of(CANDY.read_deck(file.encode("cp932")))[chosen].name_ja
    except BadDeck as error:
        said = str(error)
    refusal = f"The name_ja of {kids[chosen].name} cannot be read. Save the sheet as CSV UTF-8."
    assert said in (kids[chosen].name_ja, refusal)
