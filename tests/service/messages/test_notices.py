"""Notices are stored in the inbox and the outbox, so every released one must still load."""

import pytest

from engine import GAMES
from service.messages import notices
from service.messages.refusals import ServiceRefusal
from service.render.environment import game_templates
from service.runtime.pending_mail import MailContent
from service.store import OutboxRow

# Each kind, with its fields.
RELEASED = """
refused line rule details, confirm verb text, ignored why, last-answer, not-mailed, set-aside,
restored, help, rules, status, sign-in, moved move, tried choice, tried-in-vain line rule
details, said, noted, confirm-start, invited by, not-invited name, guest-added name,
guest-answered name answer can_start, joined, declined, seated seat_id, begun, called-off name,
never-began, rematch seat_id has_begun, away until cut_short, player-away name until, back,
seat-back, nudged name, nudge-sent names, gave names seconds, stand-in-took-over, shelved,
resigned, forfeited, end-proposed name, end-awaits names, cancelled-by-host, set key value,
zone-needed, stopped, new-address-asked address, address-changed, alias-added address,
links-renewed, player-bounced name
"""


def test_every_released_notice_loads():
    for kind, *names in map(str.split, RELEASED.split(",")):
        stored = {"kind": kind} | dict.fromkeys(names, "x")
        [notice] = notices.from_json([stored])
        assert stored.items() <= notice.to_json().items()


@pytest.mark.parametrize(("line", "verb"), [("away until 3/4", "away"), ("play RS A1", "move")])
def test_a_refusal_that_0_1_0_left_queued_knows_what_it_refused(line, verb):
    refused = {"kind": "refused", "line": line, "rule": "any", "details": {}}
    assert MailContent.of(OutboxRow(content={"remarks": [refused]})).refused_verb == verb


@pytest.mark.parametrize("game", GAMES)
def test_no_refusal_of_the_service_hides_one_of_a_game(game):
    of_game = game_templates(game, "en").refusals
    assert [each.kind for each in ServiceRefusal.__subclasses__() if of_game.has(each.kind)] == []
