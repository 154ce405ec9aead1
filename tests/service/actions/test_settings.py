import pytest

from service.commands import read_command


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("set colour red", "unknown-setting"),
        ("設定 色 赤", "unknown-setting"),
        ("give soon", "bad-duration"),
        ("Give more time, please", "bad-duration"),
    ],
)
def test_a_command_with_a_wrong_argument_is_refused_by_its_cause(sqlite_world, text, rule):
    sqlite_world.ghoul()
    assert sqlite_world.reply(sqlite_world.last("Bo"), text)[0].rule == rule


def test_nobody_is_asked_to_confirm_a_setting_that_does_not_exist(sqlite_world):
    sqlite_world.ghoul()
    (answer,) = sqlite_world.deliver(sqlite_world.write("Bo", "set colour red"))
    assert (answer.rule, answer.shown.confirm_token) == ("unknown-setting", None)


@pytest.mark.parametrize(
    "line",
    ["Give up", "Give it time", "Set yourself free", "set up now", "withdraw that", "invite me"],
)
def test_a_short_sentence_is_still_no_command(line):
    assert read_command(line, None) is None
