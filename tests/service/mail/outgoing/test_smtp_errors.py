import pytest

from service.mail.outgoing.smtp_errors import (
    RelayDown,
    TryLater,
    Undeliverable,
    error_for_reply,
    without_addresses,
)

US, THEM = "play@games.example", "sender.5.1.1@example.org"

OTHER_REFUSALS = [
    "550 5.4.5 Daily user sending limit exceeded. - gsmtp",
    "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException",
    "454 Throttling failure: Daily message quota exceeded",
    "530 5.7.0 Must issue a STARTTLS command first",
    f"554 5.7.1 <{THEM}>: Relay access denied",
    f"450 4.1.1 <{THEM}>: Recipient address rejected: User unknown",
    "550 Requested action not taken: mailbox unavailable",
    f"550 5.1.0 <{US}>: Sender address rejected: User unknown in virtual mailbox table",
    f"550 Verification failed for <{US}> Unrouteable address",
    "553 5.1.8 Domain does not exist",
    "550 Too many invalid recipients",
    "550 Invalid recipient: daily limit reached",
]
NO_SUCH_MAILBOX = [
    "550 5.1.1 The email account that you tried to reach does not exist.",
    "550 5.1.10 RESOLVER.ADR.RecipientNotFound",
    f"550 5.1.1 <{THEM}>: Recipient address rejected: User unknown in relay recipient table",
    "550 No such user here",
]


def error(step, reply, **options):
    return error_for_reply(step, int(reply[:3]), without_addresses(reply[4:], US, THEM), **options)


@pytest.mark.parametrize("reply", OTHER_REFUSALS)
def test_no_wording_at_rcpt_or_data_gives_a_mail_up_or_pauses_the_outbox(reply):
    assert {type(error(step, reply)) for step in ("RCPT", "DATA")} == {TryLater}


@pytest.mark.parametrize("reply", NO_SUCH_MAILBOX)
def test_a_missing_mailbox_at_rcpt_makes_an_address_bad(reply):
    refusal = error("RCPT", reply)
    assert (type(refusal), refusal.bad_address) == (Undeliverable, True)
    assert type(error("DATA", reply)) is TryLater


def test_a_refusal_at_mail_concerns_every_mail_unless_this_one_needed_smtputf8():
    assert type(error("MAIL", "555 5.5.4 Unsupported")) is RelayDown
    assert type(error("MAIL", "555 5.5.4 Unsupported", smtputf8=True)) is TryLater
