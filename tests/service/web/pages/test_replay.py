import pytest

from engine import GAMES
from service.web.pages.score_chart import chart_of


@pytest.mark.parametrize("game", GAMES)
def test_a_replay_steps_from_the_deal_to_the_position_now(world, visitor, game):
    match = world.start(game)
    tables = [visitor.get(f"/m/{match}").text("#table")]
    for _ in range(4):
        world.move(match)
        tables.append(visitor.get(f"/m/{match}").text("#table"))

    page = visitor.get(f"/m/{match}/replay")
    for step, table in enumerate(tables):
        assert (page.text(".steps span"), page.text("#table")) == (f"Step {step} of 4", table)
        page = page.follow("#step-on")


def test_only_its_own_seat_sees_a_changed_seal(visitor, start_sealing):
    match = start_sealing()
    for ghost in (3, 5):
        visitor.seat(match, "Ada").submit("#move", move=str(ghost))
    pages = [visitor.get(f"{visitor.seat(match, name).path}/replay") for name in ("Ada", "Bo")]
    assert [page.text(".steps span") for page in pages] == ["Step 0 of 5", "Step 0 of 4"]
    assert not pages[0].all("#table form")


@pytest.mark.parametrize(("game", "lines"), [("ghoul", 2), ("candy", 0)])
def test_scores_are_charted_only_where_they_are_public(world, visitor, game, lines):
    match = world.start(game)
    world.move(match)
    assert len(visitor.get(f"/m/{match}/replay").all(".chart polyline")) == lines


def test_the_chart_spans_the_lowest_score_to_the_highest():
    chart = chart_of({0: [0, 0], 1: [10, -10]}, step=1, last=1)
    assert chart.lines == ["34.0,80.0 312.0,10.0", "34.0,80.0 312.0,150.0"]
    assert (chart.levels, chart.cursor) == ({-10: 150, 0: 80, 10: 10}, 312)
