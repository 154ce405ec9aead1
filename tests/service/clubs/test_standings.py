from service.clubs.standings import Result, ratings, standings


def result(**places):
    return Result("m", "ghoul", "s", 1, places)


def table(*results):
    return [(it.member, it.rank, float(it.points)) for it in standings("abcd", results)]


def test_a_match_gives_those_beaten_and_half_of_those_tied_over_all_opponents():
    assert table(result(a=2, b=1, c=2, d=4)) == [
        ("b", 1, 1),
        ("a", 2, 0.5),
        ("c", 2, 0.5),
        ("d", 4, 0),
    ]


def test_those_who_are_level_are_parted_by_the_results_between_them():
    played = result(a=2, b=1), result(a=1, c=2), result(b=2, d=1), result(d=1, c=2)
    assert table(*played) == [("d", 1, 2), ("b", 2, 1), ("a", 3, 1), ("c", 4, 0)]


def test_a_rating_rises_with_a_win_and_falls_with_a_loss():
    rated = ratings([result(a=2, b=1)])["ghoul"]
    assert list(rated) == ["b", "a"]
    assert rated["b"] > 1000 > rated["a"]
