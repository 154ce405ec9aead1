import pytest

from engine.decoding import decode_text

TEXT = "play RS M51\r\n\tCafé、お菓子をください。"


@pytest.mark.parametrize("label", ["", "us-ascii", "UTF-8"])
@pytest.mark.parametrize("text", ["", "help\r\n", TEXT])
def test_utf_8_is_read_under_any_default_label(text, label):
    assert decode_text(text.encode(), label) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "iso2022_jp", "cp932"])
def test_other_encodings_are_detected(encoding):
    text = "play RS M51 and then some more words\r\nお菓子をください。"
    assert decode_text(text.encode(encoding)) == text
