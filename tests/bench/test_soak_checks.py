import pytest

from bench.soak import check_mail
from service.store import OutboxRow


def problems(*mails, arrived):
    """Each mail is to one seat, and is named by its place: 0, 1 and so on."""
    owed = [
        OutboxRow(id=n, nonce=str(n), seat_id=1, kind=mail.split()[0], delivery=mail.split()[1])
        for n, mail in enumerate(mails)
    ]
    return list(check_mail(owed, arrived))


@pytest.mark.parametrize("arrived", ["0", "01"])
@pytest.mark.parametrize("stale", ["turn dropped", "reminder dropped"])
def test_a_stale_mail_may_be_dropped_whether_or_not_a_try_got_through(stale, arrived):
    assert problems("turn sent", stale, arrived=arrived) == []


@pytest.mark.parametrize(
    ("mails", "arrived"),
    [
        (["turn dropped", "turn sent"], "1"),
        (["turn sent", "result dropped"], "0"),
        (["turn sent", "receipt dropped"], "0"),
        (["turn sent", "turn failed"], "0"),
        (["turn sent", "turn sent"], "0"),
        (["turn sent"], "07"),
    ],
)
def test_any_other_mail_that_is_lost_or_unowed_is_a_problem(mails, arrived):
    assert problems(*mails, arrived=arrived)
