import pytest

from service.mail.envelope import Envelope
from service.mail.parse import parse_mail, without_attachments
from tests.support.raw_mail import HEADING, multipart, part

WINMAIL = part(b"AAAA", 'application/ms-tnef; name="winmail.dat"')
SIGNATURE = part(b"AAAA", "application/pkcs7-signature; name=smime.p7s")
PGP = part("Version: 1", "application/pgp-encrypted"), part(b"AAAA", "application/octet-stream")


@pytest.mark.parametrize(
    ("body", "form"),
    [
        (WINMAIL, "winmail"),
        (multipart("mixed", part("\n"), WINMAIL), "winmail"),
        (multipart("mixed", part("[EXTERNAL]"), part(b"", "a/b; name=WINMAIL.DAT")), "winmail"),
        (part(b"AAAA", "application/pkcs7-mime; smime-type=signed-data"), "smime"),
        (part(b"AAAA", "application/x-pkcs7-mime; smime-type=enveloped-data"), "encrypted"),
        (multipart("encrypted", *PGP), "encrypted"),
        (part("-----BEGIN PGP MESSAGE-----\n\nAAAA\n"), "encrypted"),
        (multipart("mixed", part("Protected."), part(b"", "a/b; name=message.rpmsg")), "encrypted"),
        (multipart("mixed", part("discard YC"), WINMAIL), None),
        (multipart("signed", part("discard YC"), SIGNATURE), None),
        (multipart("mixed", part(""), part(b"", "image/png")), None),
    ],
)
def test_the_form_that_locks_the_text_away_is_known_after_storing(body, form):
    stored = without_attachments(HEADING + body)
    for raw in (HEADING + body, stored, without_attachments(stored)):
        assert parse_mail(raw, Envelope()).unreadable() == form


def test_the_stored_body_which_is_in_the_fingerprint_does_not_show_what_was_removed():
    mails = (multipart("mixed", part("Hi"), each) for each in (WINMAIL, part(b"", "image/png")))
    first, second = (without_attachments(HEADING + raw).partition(b"\r\n\r\n")[2] for raw in mails)
    assert first == second
