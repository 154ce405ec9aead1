import pytest

from engine import Refusal
from service.clubs.roster import read_file

PEOPLE = [("Ada King", "ada@example.org"), ("Bo Ek", "bo@example.org")]


def read(text, encoding="utf-8"):
    return [(guest.name, guest.address) for guest in read_file(text.encode(encoding))]


@pytest.mark.parametrize(
    "text",
    [
        "name,email\nAda King,ada@example.org\nBo Ek,bo@example.org\n",
        "Our club\r\n\r\nE-MAIL;Name;Paid\r\nADA@example.org;Ada King;1,5\r\n"
        ";;\r\nbo@example.org;Bo Ek;\r\n",
        "First Name\tLast Name\tE-mail 1 - Label\tE-mail 1 - Value\n"
        "Ada\tKing\tHome\tada@example.org ::: a@example.net\nBo\tEk\t\tbo@example.org",
        "Name,Address,Email\rAda King,1 High St,ada@example.org\rBo Ek,,bo@example.org",
        "Ada King,ada@example.org\nbo@example.org,Bo Ek\nAda again,ada@example.org",
        '"Ada King" <ada@example.org>, Bo Ek <bo@example.org>',
        "Ada King <ada@example.org>; Bo Ek <bo@example.org>;",
        "Members\nAda King ada@example.org\nBo Ek (bo@example.org)",
        "Ada King,ada@example.org,paid\nBo,Ek,555-0100,bo@example.org,owes dues",
        "ada@example.org,Ada King,paid\n2,Bo Ek,bo@example.org",
        "Email list\nTimestamp,What is your name?,Your email (required)\n"
        "1 May,Ada King,ada@example.org\n2 May,Bo Ek,Bo <bo@example.org>",
        "Ada King <ada@example.org>、Bo Ek <bo@example.org>",
        "BEGIN:VCARD\nFN;ENCODING=QUOTED-PRINTABLE:=41da=20=\nKing\nEMAIL:ada@exam\n ple.org\n"
        "END:VCARD\nBEGIN:VCARD\nFN:Bo Ek\nEMAIL:bo@example.org\nEND:VCARD",
        "BEGIN:VCARD\nFN:Ada King\nitem1.EMAIL;type=HOME:ada@example.org\nEND:VCARD\n"
        "BEGIN:VCARD\nEMAIL:bo@example.org\nFN:Bo Ek\nEND:VCARD\n",
    ],
)
def test_a_list_gives_the_same_members_however_it_was_saved(text):
    assert read(text) == PEOPLE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_japanese_headings_and_encodings(encoding):
    text = "氏名,メールアドレス\n山田 花子,hana@example.org\n鈴木 一郎,ichi@example.org\n"
    assert [name for name, _ in read(text, encoding)] == ["山田 花子", "鈴木 一郎"]


@pytest.mark.parametrize(
    ("text", "details"),
    [
        (
            "name,email\n\nAda,ada@example.org\nBo,bo.example.org",
            {"row": 4, "text": "bo.example.org"},
        ),
        ("name,email\nAda,\nBo,bo@example.org", {"row": 2, "text": "Ada"}),
        ("ada.example.org\nbo@example.org", {"row": 1, "text": "ada.example.org"}),
        ("name,email,paid\n,,EUR", {"row": 2, "text": "EUR"}),
        pytest.param("a@b.org," * 2001, {"why": "too-many-rows", "most": 2000}, id="long"),
        ("PK\x03\x04", {"why": "workbook", "most": 0}),
    ],
)
def test_what_cannot_be_read_is_named(text, details):
    with pytest.raises(Refusal) as refused:
        read(text)
    assert refused.value.details == details
