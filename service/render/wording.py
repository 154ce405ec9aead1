"""The service's own sentences, for mails and pages alike. Each is one line of plain text."""

from datetime import UTC, date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_datetime, get_timezone_location
from jinja2 import UndefinedError

from engine import Json
from service.commands import SPELLINGS
from service.render.environment import Words, environment, game_templates
from service.render.languages import locale
from service.text.languages import LANGUAGES
from service.views.match import LogLine, MatchView, SeatView
from service.views.scene import Scene

_UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
_MOST_ROUNDING = timedelta(seconds=59)
_YEAR_GOES_WITHOUT_SAYING = timedelta(days=180)


class Wording:
    """For one reader at one moment. Nothing that it returns is safe as HTML."""

    def __init__(self, language: str, zone: str | None, now: datetime) -> None:
        self.language = language
        self.zone = zone or "UTC"
        self.now = now
        self._words = _common_words(language)

    def remark(self, remark: Json, view: MatchView | None) -> str:
        """Empty for a remark that only asks for a section, such as `help`."""
        return self._joined(self._words.remark(remark, view, self))

    def question(self, verb: str, text: str = "") -> str:
        """What a `yes` would agree to."""
        return self._joined(self._words.question(verb, text, self))

    def refusal(
        self, rule: str, details: Json, game: str | None = None, scene: Scene | None = None
    ) -> str:
        reason = self._words.refusal(rule, details, scene, self)
        if not reason and game:
            reason = self.game(game).refusal(rule, details)
        return self._joined(reason or self._words.unexplained(rule))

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
        return self._words.event(line.event, view, self)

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
        return [self._joined(term) for term in terms if term]

    def at_deadline(self, view: MatchView) -> str:
        return self._words.at_deadline(view)

    def outcome(self, view: MatchView) -> str:
        """Who won and how it ended, or that it was shelved or called off. Otherwise empty."""
        return self._joined(f"{self.winners(view)} {self.ending(view)}".strip())

    def winners(self, view: MatchView) -> str:
        return self._words.winners(view)

    def ending(self, view: MatchView) -> str:
        return self._words.ending(view)

    def sitter(self, sitter: SeatView, *, begun: bool = False) -> str:
        """A few words to stand beside the name. Once a match has `begun`, "joined" is left out."""
        return self._words.sitter(sitter, begun, self)

    def when(self, moment: datetime | str) -> str:
        """A string is in ISO form, as remarks and events hold it."""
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

    @staticmethod
    def _joined(sentences: str) -> str:
        """Japanese puts no space between sentences."""
        return sentences.replace("。 ", "。").replace("？ ", "？")


def _in_units(length: timedelta) -> list[tuple[str, int]]:
    rest, counts = int(length.total_seconds()), []
    for unit, seconds in _UNITS.items():
        count, rest = divmod(rest, seconds)
        counts.append((unit, count))
    return counts


@cache
def _common_words(language: str) -> Words:
    template = environment(language).get_template("common/words.txt")
    return Words(template.make_module({"LANGUAGES": LANGUAGES}))


@cache
def _zone_name(zone: str, language: str) -> str:
    if zone == "UTC":
        return zone
    if zone.startswith("Etc/"):  # whose names have the sign reversed
        return f"UTC{datetime.now(ZoneInfo(zone)).tzname()}"
    city = get_timezone_location(ZoneInfo(zone), language, return_city=True)
    return _common_words(language).city_time(city)
