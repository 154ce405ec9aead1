import pytest

from service.mail.outgoing.smtp_errors import (
    RelayDown,
    TryLater,
    Undeliverable,
    judge,
    without_addresses,
)

US, THEM = "play@games.example", "quota.throttle@example.org"

RELAY_DOWN = [
    "550 5.4.5 Daily user sending limit exceeded. - gsmtp",
    "550 5.7.1 Daily SMTP relay limit exceeded for user.",
    "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException",
    "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException",
    "554 5.2.252 SendAsDenied; me@example.org not allowed to send as play@games.example",
    "550 5.1.8 Access denied, bad outbound sender",
    "432 4.3.2 STOREDRV.ClientSubmit; sender thread limit exceeded",
    "454 Throttling failure: Daily message quota exceeded",
    "454 Throttling failure: Maximum sending rate exceeded",
    f"554 Email address is not verified. The following identities failed the check in EU: {US}",
    "421 Domain games.example is not allowed to send: recipient limit exceeded, try again after",
    "451 Authentication failed: Maximum credits exceeded",
    "550 The from address does not match a verified Sender Identity.",
    "550 5.4.6 mail rate exceeded limit",
    "550 5.4.6 Unusual sending activity detected. Please try after sometime.",
    "550 Domain games.example has exceeded the max emails per hour (100/100) allowed.",
    f"554 5.7.1 <{THEM}>: Recipient address rejected: You have exceeded your quota",
    f"450 4.7.1 Error: too much mail from {US}",
    f"554 5.7.1 <{THEM}>: Relay access denied",
    f"553 5.7.1 <{US}>: Sender address rejected: not owned by user",
    "550 relay not permitted",
    "530 5.7.0 Must issue a STARTTLS command first",
]
TRY_LATER = [
    f"450 4.2.0 <{THEM}>: Recipient address rejected: Greylisted",
    "450 4.2.1 The user you are trying to contact is receiving mail too quickly.",
    "452 4.2.2 The email account that you tried to reach is over quota.",
    f"450 4.1.2 <{THEM}>: Recipient address rejected: Domain not found",
    f"554 Email address is not verified. The following identities failed the check in EU: {THEM}",
]
UNDELIVERABLE = [
    "552 5.2.2 Quota exceeded",
    "550 Mailbox quota exceeded",
    "552 5.3.4 Message size limit exceeded",
    "552 Your message exceeded our size limits",
    f"554 5.7.1 <{THEM}>: Recipient address rejected: Access denied",
    "550 Requested action not taken: mailbox unavailable",
]
BAD_ADDRESS = [
    "550 5.1.1 The email account that you tried to reach does not exist.",
    "550 5.1.10 RESOLVER.ADR.RecipientNotFound",
    f"550 5.1.1 <{THEM}>: Recipient address rejected: User unknown in relay recipient table",
    "550 No such user here",
]


def judged(reply, step="RCPT"):
    return judge(step, int(reply[:3]), without_addresses(reply[4:], US, THEM))


@pytest.mark.parametrize("step", ["RCPT", "DATA"])
@pytest.mark.parametrize("reply", RELAY_DOWN)
def test_trouble_with_our_account_pauses_everything(reply, step):
    assert type(judged(reply, step)) is RelayDown


@pytest.mark.parametrize("reply", TRY_LATER)
def test_one_recipients_passing_trouble_pauses_nobody_else(reply):
    assert type(judged(reply)) is TryLater


@pytest.mark.parametrize("reply", UNDELIVERABLE + BAD_ADDRESS)
def test_only_a_missing_mailbox_makes_an_address_bad(reply):
    refusal = judged(reply)
    assert (type(refusal), refusal.bad_address) == (Undeliverable, reply in BAD_ADDRESS)
    assert not judged(reply, "DATA").bad_address
