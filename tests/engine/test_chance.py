"""The digests here come from `printf %s TEXT | sha256sum`."""

from engine import commitment, shuffled
from engine.chance import dice


def test_the_commitment_is_the_digest_of_the_seed():
    assert commitment("boo") == "6446d58d6dfafd58586d3ea85a53f4a6b3cc057f933a22bb58e188a74ac8f663"


def test_a_seed_is_read_as_utf_8():
    assert commitment("お化け").startswith("4a0377de88351804")


def test_items_are_ordered_by_the_digest_of_seed_label_and_index():
    # boo:pile:0 to boo:pile:4 give 2ba3, 3880, 6f51, d117, 2fb6.
    assert shuffled("abcde", "boo", "pile") == list("aebcd")


def test_each_seed_and_label_has_its_own_order():
    orders = {tuple(shuffled(range(20), seed, label)) for seed in "ab" for label in "xy"}
    assert len(orders) == 4


def test_dice_repeat_for_the_same_seed_and_label_only():
    assert dice("a", "x").random() == dice("a", "x").random()
    assert len({dice(seed, label).random() for seed in "ab" for label in "xy"}) == 4
