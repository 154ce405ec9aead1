"""GHOUL! by mail beside the bare echo: how many turns a second, and how soon each one."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from statistics import median

from bench.speed.drivers import delays, turns_per_second
from bench.speed.figures import Figure, in_turn, interleaved, percentile
from bench.speed.lineup import SHAPES, Lineup
from bench.speed.scripts import batches, duels
from bench.speed.sites import MailSite, bare_echo

AT_ONCE = 16

_ECHO = "bare echo"


def throughput(quick: bool) -> Iterator[Figure | str]:
    """Each round opens 16 new matches and plays them all at once. Replies are of about 12 KB."""
    rounds = batches(2, AT_ONCE, 3) if quick else batches(11, AT_ONCE)
    with Lineup() as lineup:
        sites = _warmed_up(lineup)
        rates = interleaved(
            {name: in_turn(partial(turns_per_second, sites[name]), rounds) for name in sites},
            len(rounds),
        )
    yield from lineup.absent
    echo = rates.pop(_ECHO)
    for name, own in rates.items():
        what = f"Turns by mail, {AT_ONCE} matches, {name}"
        yield Figure(what, own, "a second", _ECHO, echo)
    ours, theirs = _mail_kb(sites["embedded"]), _mail_kb(sites[_ECHO])
    yield Figure("Size of a turn mail or receipt", [ours], "KB", _ECHO, [theirs])


def latency(quick: bool) -> Iterator[Figure | str]:
    """One turn at a time, from the end of the reply's DATA to the next player's mail.

    A round is one match. The p99 is over the turns of all rounds.
    """
    rounds = 2 if quick else 21
    with Lineup() as lineup:
        sites = _warmed_up(lineup)
        found = interleaved(
            {
                name: in_turn(partial(delays, sites[name]), duels(rounds, series="latency"))
                for name in sites
            },
            rounds,
        )
    yield from lineup.absent
    echo = found.pop(_ECHO)
    echo_medians, echo_all = [*map(median, echo)], [*chain(*echo)]
    for name, own in found.items():
        what = f"Reply to next player's mail, {name}"
        yield Figure(f"{what}, median", [*map(median, own)], "ms", _ECHO, echo_medians)
        p99 = percentile(chain(*own), 99)
        yield Figure(f"{what}, p99", [p99], "ms", "echo's median", [median(echo_all)])
    yield Figure("Reply to next player's mail, bare echo, p99", [percentile(echo_all, 99)], "ms")


def _warmed_up(lineup: Lineup) -> dict[str, MailSite]:
    sites = {_ECHO: lineup.enter_context(bare_echo()), **lineup.start(SHAPES)}
    for site in sites.values():
        turns_per_second(site, duels(8, 2))  # enough at once to reach every process and thread
    return sites


def _mail_kb(site: MailSite) -> float:
    sink = site.sink
    sent = sink.counts["turn"] + sink.counts["receipt"]
    return (sink.bytes["turn"] + sink.bytes["receipt"]) / sent / 1000
