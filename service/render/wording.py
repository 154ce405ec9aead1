"""The service's own sentences, for mails and pages alike. Each is one line of plain text."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_datetime, get_timezone_location
from jinja2 import UndefinedError

from engine import Json
from service.commands import SPELLINGS
from service.messages.channels import ChannelNotice
from service.messages.clubs import ClubNotice
from service.messages.notices import Notice
from service.render.environment import Words, game_templates, listed, macros
from service.render.languages import locale, translations
from service.views.match import LogLine, MatchView, SeatView
from service.views.my_matches import MatchSummary
from service.views.scene import Scene

_FOLDERS = {ClubNotice: "clubs", ChannelNotice: "channels"}
_UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
_MOST_ROUNDING = timedelta(seconds=59)
_YEAR_GOES_WITHOUT_SAYING = timedelta(days=180)


class Wording:
    """For one reader at one moment. Nothing that it returns is safe as HTML."""

    def __init__(self, language: str, zone: str | None, now: datetime) -> None:
        self.language = language
        self.zone = zone or "UTC"
        self.now = now
        self._words = self.macros("common/words.txt")

    def macros(self, template: str) -> Words:
        return Words(macros(template, self.language))

    def gettext(self, text: str, /, **values: object) -> str:
        return translations(self.language).gettext(text) % values

    def ngettext(self, one: str, many: str, count: int) -> str:
        return translations(self.language).ngettext(one, many, count) % {"num": count}

    def pgettext(self, context: str, text: str, /, **values: object) -> str:
        return translations(self.language).pgettext(context, text) % values

    def listed(self, names: Iterable[str]) -> str:
        return listed(names, language=self.language)

    def sentences(self, *sentences: str) -> str:
        """Japanese puts no space between sentences."""
        return " ".join(filter(None, sentences)).replace("。 ", "。").replace("？ ", "？")

    def notice(self, notice: Notice, view: MatchView | None) -> str:
        """Empty for a notice that only asks for a section of a mail, such as `help`."""
        folder = next((name for of, name in _FOLDERS.items() if isinstance(notice, of)), "common")
        return self._say(f"{folder}/notices", notice.kind, **notice.values(), view=view)

    def question(self, verb: str, text: str = "") -> str:
        """What a `yes` would agree to."""
        folder = "channels" if self.macros("channels/questions.txt").has(verb) else "common"
        return self._say(f"{folder}/questions", verb, text=text)

    def setting(self, key: str, value: object) -> str:
        return self._say("common/settings", key, value=value)

    def refusal(self, rule: str, details: Json, view: MatchView | None = None) -> str:
        for file in ("common/refusals", "clubs/refusals", "channels/refusals"):
            if self.macros(f"{file}.txt").has(rule):
                return self._say(file, rule, **details, view=view)
        if view and (of_game := game_templates(view.game, self.language).refusals).has(rule):
            return self.sentences(of_game.of(rule, **details))
        return self._words.unexplained(rule)

    def preview(self, choice: Json, scene: Scene) -> str:
        """What a move that was only tried would do."""
        try:
            return self.game(scene.game).preview(choice, scene)
        except UndefinedError:  # the match has moved on, and the question is gone
            return ""

    def line(self, line: LogLine, view: MatchView) -> str:
        """Empty for an event that is not worth telling."""
        if line.of_game:
            return self.game(view.game).event(line.event, view.scene)
        events = self.macros("common/events.txt")
        return events.of(line.event.kind, **line.event.data, view=view, say=self)

    def title(self, match: MatchView | MatchSummary) -> str:
        return self._words.title(match)

    def terms(self, view: MatchView) -> list[str]:
        game = self.game(view.game)
        options = (
            self._words.term(game.option(name), game.choice(name, value))
            for name, value in view.options.items()
        )
        terms = (
            self._words.limit(view, self),
            self.at_deadline(view),
            *options,
            self._words.deck(view),
            self._words.deal(view),
        )
        return [self.sentences(term) for term in terms if term]

    def at_deadline(self, view: MatchView) -> str:
        return self._words.at_deadline(view)

    def outcome(self, view: MatchView) -> str:
        """Who won and how it ended, or that it was shelved or called off. Otherwise empty."""
        return self.sentences(self.winners(view), self.ending(view))

    def winners(self, view: MatchView) -> str:
        return self._words.winners(view)

    def ending(self, view: MatchView) -> str:
        return self._words.ending(view)

    def seat_state(self, seat: SeatView, *, begun: bool = False) -> str:
        """A few words to stand beside the name. Once a match has `begun`, "joined" is left out."""
        return self._words.seat_state(seat, begun, self)

    def when(self, moment: datetime | str) -> str:
        """A string is in ISO form, as notices and events hold it."""
        if isinstance(moment, str):
            moment = datetime.fromisoformat(moment)
        pattern = self._words.moment_pattern(abs(moment - self.now) > _YEAR_GOES_WITHOUT_SAYING)
        zone = UTC if self.zone == "UTC" else ZoneInfo(self.zone)
        local = format_datetime(moment, pattern, zone, locale(self.language))
        return self._words.zoned(local, _zone_name(self.zone, self.language))

    def day(self, iso_date: str) -> str:
        return format_date(date.fromisoformat(iso_date), self._words.day_pattern(), self.language)

    def time_left(self, moment: datetime) -> str:
        left = moment - self.now
        if left < timedelta(seconds=1):
            return self._words.time_is_up()
        # Three days less a moment should not read as "2 days 23 hours".
        rounded = _in_units(left + min(left / 100, _MOST_ROUNDING))
        largest = next(index for index, (_, count) in enumerate(rounded) if count)
        return self._words.time_left(self._spelt(rounded[largest : largest + 2]))

    def duration(self, length: timedelta | int) -> str:
        """A number counts seconds."""
        return self._spelt(_in_units(timedelta(0, length) if isinstance(length, int) else length))

    def verb(self, verb: str) -> str:
        """A command's verb, as it is written in the reader's language."""
        spellings = SPELLINGS[verb]
        return next(each for each in spellings if each.isascii() == (self.language == "en"))

    def game(self, game: str) -> Words:
        return game_templates(game, self.language).words

    def _spelt(self, counts: list[tuple[str, int]]) -> str:
        said = [(unit, count) for unit, count in counts if count] or counts[-1:]
        gap = "" if self.language == "ja" else " "
        return gap.join(self._words.amount(unit, count) for unit, count in said)

    def _say(self, file: str, kind: str, /, **values: object) -> str:
        return self.sentences(self.macros(f"{file}.txt").of(kind, **values, say=self))


def _in_units(length: timedelta) -> list[tuple[str, int]]:
    rest, counts = int(length.total_seconds()), []
    for unit, seconds in _UNITS.items():
        count, rest = divmod(rest, seconds)
        counts.append((unit, count))
    return counts


@cache
def _zone_name(zone: str, language: str) -> str:
    if zone == "UTC":
        return zone
    if zone.startswith("Etc/"):  # whose names have the sign reversed
        return f"UTC{datetime.now(ZoneInfo(zone)).tzname()}"
    city = get_timezone_location(ZoneInfo(zone), language, return_city=True)
    return Words(macros("common/words.txt", language)).city_time(city)
