import pytest
from click.testing import CliRunner

from bench.speed.__main__ import main
from bench.speed.drivers import turns_per_second
from bench.speed.figures import Figure, interleaved, percentile
from bench.speed.scripts import duels
from bench.speed.sites import bare_echo


@pytest.mark.slow
def test_the_cheapest_benchmark_prints_its_row():
    result = CliRunner().invoke(main, ["movegen", "--quick"], catch_exceptions=False)
    [row] = [line for line in result.output.splitlines() if line.startswith("| GHOUL!")]
    assert "| plain generator: " in row


@pytest.mark.slow
def test_every_turn_against_the_echo_brings_two_mails():
    with bare_echo() as echo:
        turns_per_second(echo, duels(2, turns=3))
    assert echo.sink.counts == {"turn": 6, "receipt": 6}


def test_a_ratio_is_the_median_of_the_rounds_ratios():
    figure = Figure("Turns", [10, 40, 45], "a second", "echo", [20, 50, 9])
    assert str(figure) == (
        "| Turns | 40 a second (10 to 45) | echo: 20 a second (9 to 50) | 0.8 (0.5 to 5) |"
    )


def test_the_sides_take_turns_to_go_first():
    clock = iter(range(6)).__next__
    assert interleaved({"a": clock, "b": clock}, 3) == {"a": [0, 3, 4], "b": [1, 2, 5]}


def test_a_percentile_is_a_value_that_was_measured():
    assert percentile(range(1, 201), 99) == 198
