"""Who meets whom in each round of a season, and in which seats. Members are numbers from 0."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from math import ceil
from random import Random

Table = list[int]

_MOST_SWAPS_TRIED = 600_000


def full_rounds(members: int, table: int) -> int:
    """How many rounds let everyone meet everyone once, as nearly as the numbers allow."""
    return members - 1 + members % 2 if table == 2 else ceil((members - 1) / (table - 1))


def table_sizes(members: int, table: int, smallest: int) -> list[int]:
    """Those of one round. Whoever is left over makes a smaller table, or else sits out."""
    whole, rest = divmod(members, table)
    return [table] * whole + [rest] * (rest >= max(smallest, 2))


def pair(members: int, table: int, rounds: int, smallest: int = 2) -> list[list[Table]]:
    """For each round its tables, each in seat order."""
    if table == 2:
        season = [_circle(members, number) for number in range(rounds)]
    else:
        season = list(_mixed(members, table_sizes(members, table, smallest), rounds))
    tables = [each for in_round in season for each in in_round]
    for seat in range(table - 1):
        _share_seat([each for each in tables if len(each) > seat + 1], seat)
    return season


def _circle(members: int, number: int) -> list[Table]:
    """The circle method. With an odd count, the member who is opposite nobody sits out."""
    ring = members - 1 + members % 2
    pairs = [[(number + step) % ring, (number - step) % ring] for step in range(1, ring // 2 + 1)]
    return pairs if members % 2 else [[number % ring, ring], *pairs]


def _mixed(members: int, sizes: Sequence[int], rounds: int) -> Iterator[list[Table]]:
    """No exact method covers larger tables, so each round seats those who have met least."""
    dice, met = Random(0), [[0] * members for _ in range(members)]
    left_over, times_left_over = members % sizes[0], [0] * members
    for _ in range(rounds):
        waiting = dice.sample(range(members), members)
        rest = _leave_over(waiting, left_over, times_left_over, met)
        tables = _seat_strangers(waiting, sizes[0], met)
        _swap_repeats(tables, met, _MOST_SWAPS_TRIED // rounds)
        tables += [rest] * (len(tables) < len(sizes))
        for table in tables:
            for member in table:
                for other in table:
                    met[member][other] += member != other
        yield tables


def _leave_over(waiting: list[int], count: int, times: list[int], met: list[list[int]]) -> Table:
    """Those who sit out or make the smaller table: whoever has done so the fewest `times`."""
    rest: Table = []
    while len(rest) < count:
        rest.append(
            min(waiting, key=lambda member: (times[member], _familiarity(member, rest, met)))
        )
        waiting.remove(rest[-1])
        times[rest[-1]] += 1
    return rest


def _seat_strangers(waiting: list[int], size: int, met: list[list[int]]) -> list[Table]:
    tables = []
    while waiting:
        table = [waiting.pop()]
        while len(table) < size:
            table.append(min(waiting, key=lambda member: _familiarity(member, table, met)))
            waiting.remove(table[-1])
        tables.append(table)
    return tables


def _swap_repeats(tables: list[Table], met: list[list[int]], tries: int) -> None:
    """The last tables were filled with whoever was left, so they are mended first."""
    seats = [(table, at) for table in reversed(tables) for at in range(len(table))]
    has_improved = True
    while has_improved:
        has_improved = False
        for table, at in seats:
            for other, there in seats if _familiarity(table[at], table, met) else ():
                if (tries := tries - 1) < 0:
                    return
                if other is not table:
                    has_improved |= _swap_if_better(table, at, other, there, met)


def _swap_if_better(table: Table, at: int, other: Table, there: int, met: list[list[int]]) -> bool:
    def cost() -> int:
        return _familiarity(table[at], table, met) + _familiarity(other[there], other, met)

    before = cost()
    table[at], other[there] = other[there], table[at]
    if cost() < before:
        return True
    table[at], other[there] = other[there], table[at]
    return False


def _familiarity(member: int, table: Table, met: list[list[int]]) -> int:
    """Cubed, so that one pair's third meeting costs more than several pairs' second."""
    meetings = met[member]
    return sum([meetings[other] ** 3 for other in table])


def _share_seat(tables: list[Table], seat: int) -> None:
    """Give this seat at each table to one of those not yet seated, as evenly as can be."""
    count: Counter[int] = Counter()
    choices: dict[int, list[Table]] = {}
    for table in tables:
        _put(min(table[seat:], key=count.__getitem__), table, seat)
        count[table[seat]] += 1
        for member in table[seat:]:
            choices.setdefault(member, []).append(table)
    while any(
        _take_over(each, seat, count, choices) for each in sorted(choices, key=count.__getitem__)
    ):
        pass


def _take_over(
    poorest: int, seat: int, count: Counter[int], choices: dict[int, list[Table]]
) -> bool:
    """Pass the seat along a chain of tables, from a member who has it twice more than this one."""
    if max(count.values()) < count[poorest] + 2:
        return False
    gives_to: dict[int, tuple[int, Table] | None] = {poorest: None}
    queue = deque([poorest])
    while queue:
        member = queue.popleft()
        if count[member] >= count[poorest] + 2:
            count.update({member: -1, poorest: 1})
            while link := gives_to[member]:
                member, table = link
                _put(member, table, seat)
            return True
        for table in choices[member]:
            if table[seat] not in gives_to:
                gives_to[table[seat]] = member, table
                queue.append(table[seat])
    return False


def _put(member: int, table: Table, seat: int) -> None:
    at = table.index(member)
    table[at], table[seat] = table[seat], member
