import pytest

from engine import GAMES
from service.web.pages.score_chart import chart_of

SHOWN = "#step-words > :not([hidden])"


def steps(page):
    """Each step's page, by the button that leads on."""
    yield page
    while not page.all("#step-on[aria-disabled]"):
        yield (page := page.follow("#step-on"))


def test_a_replay_steps_from_the_deal_to_the_position_now(world, visitor):
    match = world.start("ghoul")
    tables = [visitor.get(f"/m/{match}").text("#table")]
    for _ in range(4):
        world.move(match)
        tables.append(visitor.get(f"/m/{match}").text("#table"))

    shown = steps(visitor.get(f"/m/{match}/replay"))
    assert [(page.text("#step-count"), page.text("#table")) for page in shown] == [
        (f"Step {step} of 4", table) for step, table in enumerate(tables)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_step_has_something_to_tell_and_the_last_shows_the_table_now(world, visitor, game):
    match = world.start(game, ("Ada", "Bo", "Cy"))
    for _ in range(7):
        world.move(match)
    pages = list(steps(visitor.get(f"/m/{match}/replay")))
    told = [page.text(SHOWN) for page in pages]
    assert all(told)
    assert len(set(told)) == len(told) > 2
    assert pages[-1].text("#table") == visitor.get(f"/m/{match}").text("#table")


def test_a_resignation_is_a_step_and_the_last_step_says_why_the_winner_won(world, visitor):
    match = world.start()
    world.move(match)
    visitor.seat(match, "Ada").submit("#resigning button")
    *_, before, resigning, end = steps(visitor.get(f"/m/{match}/replay"))
    assert "resigned" not in before.text("#players")
    assert resigning.text(SHOWN) == "Ada resigned."
    assert "resigned" in resigning.text("#players")
    assert end.text(SHOWN).startswith("Bo won. The match ended by resignation.")


@pytest.mark.slow
def test_only_its_own_seat_sees_a_changed_seal(visitor, start_sealing):
    match = start_sealing()
    for ghost in (3, 5):
        visitor.seat(match, "Ada").submit("#move", move=str(ghost))
    pages = [visitor.get(f"{visitor.seat(match, name).path}/replay") for name in ("Ada", "Bo")]
    assert [page.text(".steps span") for page in pages] == ["Step 0 of 4", "Step 0 of 2"]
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


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ghoul", "candy"])
def test_a_finished_match_shows_the_hard_bots_move_for_my_turns_only(world, visitor, game):
    match = world.start(game)
    path, wanted = f"/s/{world.token(match, 'Ada')}/replay", []
    for _ in range(4):
        if world.awaited(match)[0] == "Ada":
            position = world.position(match)
            wanted.append(position.check(0, position.bot_move(0)).move)
        world.move(match)

    def advice(path):
        last = int(visitor.get(path).attribute("#step", "max"))
        shown = (visitor.get(f"{path}?step={n}").text("#advice p") for n in range(last + 1))
        return [each for each in shown if each]

    assert advice(path) == []
    for name in ("Ada", "Bo"):
        world.command(match, name, "end")
    for told, move in zip(advice(path), wanted, strict=True):
        assert told.startswith(move) or told == "The same as you."
    assert advice(f"/m/{match}/replay") == []


def test_a_stand_ins_move_is_not_compared_with_the_hard_bots(world, visitor):
    match = world.ghoul("Ada", bots=1)
    world.wait(days=3, minutes=1)
    world.command(match, "Ada", "end")
    page = visitor.get(f"/s/{world.token(match, 'Ada')}/replay?step=1")
    assert world.moves(match)[0].made_by == "stand-in"
    assert world.match(match).status == "finished"
    assert not page.all("#advice p")
