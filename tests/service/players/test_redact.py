import pytest

from service.players.redact import Redactor


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Ask ADA@example.org.", "Ask ???."),
        ("Ada <ada@example.org>", "??? <???>"),
        ("ada's turn", "???'s turn"),
        ("花子さんとAdaさん", "???さんと???さん"),
        ("Canada, Adam and Adaé", None),
        ("nada@example.org, ada@example.org.uk, ada@example.net", None),
    ],
)
def test_only_their_own_name_and_address_go_from_text(text, left):
    traces = Redactor(["ada@example.org"], ["Ada", "花子"])
    assert traces.without({"text": text}) == {"text": left or text}


def test_a_name_that_is_also_a_word_of_ours_takes_no_structure_with_it():
    notice = {"kind": "gave", "name": "gave", "names": ["Bo", "gave"], "seconds": 5}
    left = Redactor([], ["gave"], others={"Bo"}).without(notice)
    assert left == {"kind": "gave", "name": "???", "names": ["Bo", "???"], "seconds": 5}
