"""`new`."""

import re
from collections.abc import Iterator, Sequence

import click

from engine import Refusal
from ghostpost.cli.common import opened_site
from service.admin.errors import AdminError
from service.admin.health import is_running
from service.admin.new_table import seat_table
from service.mail.addressing import is_ours
from service.matches.create import Guest
from service.render.wording import Wording
from service.runtime.site import Config
from service.store import MatchRow, Status
from service.text.addresses import checked_address
from service.text.languages import LANGUAGES
from service.text.names import one_line

_LONGEST_WORD = 1000
# An address may hold "=" too, so only a title may hold "@".
_TERM = re.compile(r"(title|[\w-]+(?=[^@]*$))=(.*)", re.DOTALL | re.IGNORECASE)
_PERSON = re.compile(
    r'(?![\s,;])(?:(?:"(?P<quoted>[^"]*)"\s*|(?P<name>[^<>@]*))<(?P<address>[^<>]*)>|[^\s,;]+)'
)


@click.command()
@click.argument("game")
@click.argument("words", nargs=-1, required=True, metavar="ADDRESS... [KEY=VALUE...]")
@click.option("--start", is_flag=True, help="Vouch for everyone: begin at once, uninvited.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="Of those who are new here.")
def new(game: str, words: tuple[str, ...], start: bool, language: str | None) -> None:
    """Seat a table at which you do not play.

    An ADDRESS may have a name: "Ada King <ada@example.org>". The keys are title, bots, level,
    limit, deadline, reserve, undo and the game's own options, as in: bots=1 limit=2d deadline=wait
    """
    with opened_site() as site:
        wording = Wording("en", None, site.now())
        try:
            people, terms = _read(words, site.config, language)
            match = seat_table(site, game, people, terms, vouch=start)
        except Refusal as refusal:
            raise AdminError(one_line(wording.refusal(refusal.rule, refusal.details))) from None
        for line in _report(match, wording):
            click.echo(line)
        if not is_running(site):
            click.echo("Ghostpost is not running, so no mail goes until it starts.")


def _read(
    words: Sequence[str], config: Config, language: str | None
) -> tuple[list[Guest], dict[str, str]]:
    people: list[Guest] = []
    terms: dict[str, str] = {}
    for word in words:
        if len(word) > _LONGEST_WORD:
            raise AdminError(f"An argument may have at most {_LONGEST_WORD} characters.")
        if term := _TERM.fullmatch(word):
            if (key := term[1].lower()) in terms:
                raise AdminError(f"{key}= is there twice. Give it once.")
            terms[key] = term[2]
        else:
            people += (_guest(found, config, language) for found in _PERSON.finditer(word))
    if not people:
        raise AdminError("Give the address of at least one player, such as ada@example.org.")
    return people, terms


def _guest(person: re.Match[str], config: Config, language: str | None) -> Guest:
    address = checked_address((person["address"] or person[0]).removeprefix("mailto:"))
    if is_ours(config, address):
        raise AdminError(f"{address} is the site's own address, and cannot play.")
    return Guest((person["quoted"] or person["name"] or "").strip(), address, language=language)


def _report(match: MatchRow, wording: Wording) -> Iterator[str]:
    names = wording.listed(seat.name for seat in match.players)
    if match.status == Status.INVITING:
        yield f"Match {match.id} has seats for {names}. It begins when all have joined."
    else:
        yield f"Match {match.id} has begun, with {names}."
    people = [(seat.name, seat.player) for seat in match.players if seat.player]
    if mailed := [player.address or "" for _, player in people if player.takes_mail]:
        yield f"Mail is queued for {wording.listed(mailed)}."
    for name, player in people:
        if not player.takes_mail:
            yield f"{name} takes no mail, and is not told. See: ghostpost mail {player.address}"
