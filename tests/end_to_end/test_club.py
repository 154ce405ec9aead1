"""docs/clubs.md, followed over real SMTP on a site that has no pages."""

import smtplib
from email.message import EmailMessage

import pytest

from tests.support.needs import eventually
from tests.support.served import Served
from tests.support.smtp_sink import SmtpSink

pytestmark = pytest.mark.slow

SITE = "play@games.example.org"
OLGA, ADA, BO, CY = (f"{name}@example.org" for name in ("olga", "ada", "bo", "cy"))


def text_of(mail):
    return " ".join(f"{mail['Subject']} {mail.get_body(('plain',)).get_content()}".split())


def test_a_season_by_mail_alone(tmp_path):
    with (
        SmtpSink() as sink,
        Served(tmp_path, relay_url=sink.url, base_url="none", address=SITE) as served,
    ):

        def having(*words, to=None):
            mails = sink.mails_to(to) if to else list(sink.mails)
            return [each for each in mails if all(word in text_of(each.message) for word in words)]

        def mail_to(address, *words):
            return eventually(lambda: having(*words, to=address), f"{words} to {address}")[
                0
            ].message

        def table_of(round_):
            seated = {each.recipients[0] for each in having(f"Tuesday Ghosts, {round_}")}
            return len(seated) == 2 and seated

        first = EmailMessage()
        first["From"], first["To"], first["Cc"] = OLGA, SITE, f"Ada <{ADA}>, Bo <{BO}>, Cy <{CY}>"
        first["Subject"] = "new club Tuesday Ghosts"
        with smtplib.SMTP("127.0.0.1", served.smtp_port, "localhost") as smtp:
            smtp.send_message(first)
        served.reply(mail_to(OLGA, "Once you confirm it"), "yes")
        for member in (ADA, BO, CY):
            served.reply(mail_to(member, "invites you"), "Count me in!")
            mail_to(member, "You are in the club")
        served.reply(mail_to(OLGA, "Your club is open"), "sit out")
        served.reply(mail_to(OLGA, "You sit out"), "new season ghoul at-once=1")
        served.reply(mail_to(OLGA, "Matches in all: 3"), "yes")

        for round_ in ("round 1", "round 2", "round 3"):
            loser = max(eventually(lambda round_=round_: table_of(round_), round_))
            served.reply(mail_to(loser, f"Tuesday Ghosts, {round_}"), "resign")
            served.reply(mail_to(loser, round_, "want to resign"), "yes")

        final = text_of(mail_to(OLGA, "this is the final table"))
        assert final.index("(1) Ada") < final.index("(2) Bo") < final.index("(3) Cy")
        assert not having(served.url)
