"""Times, days, opening hours and distances in words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, time
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from babel.dates import format_skeleton, format_time
from babel.units import format_unit

from language.generation.templates import Memo, Templates
from ontology.arguments import NOW, TODAY, TOMORROW, WEEKDAYS
from ontology.hours import ALL_DAY, Hours, Rule, Span
from ontology.typed_hours import HOLIDAYS, MONTHS
from ontology.typed_hours import WEEKDAYS as OSM_DAYS

MOST_MINUTES = 120  # beyond which a walk is given in hours
EXACT_MINUTES, ROUND_MINUTES = 20, 5  # past the first, a walk is given in steps of the second
SHORTEST_RANGE = 3  # days: "Monday to Wednesday", but "Saturdays and Sundays"

_CLOCK = re.compile(r"(\d\d?):([0-5]\d)")
_DAY = f"(?:{'|'.join(OSM_DAYS)})"
_DAYS = rf"(?:{HOLIDAYS}|{_DAY}(?:-{_DAY})?)"
_DATE = rf"({'|'.join(MONTHS)})(?: (\d\d?))?"
_DATES = re.compile(rf"{_DATE}(?:-{_DATE})?")
_SELECTOR = re.compile(rf"(?P<dates>.*?) ?(?P<days>{_DAYS}(?:,{_DAYS})*)?")
_FEASTS = {"easter": "easter", "easter -2 days": "good_friday", "easter +1 day": "easter_monday"}
_ALL_YEAR = ("", "Jan-Dec")
_LEAP_YEAR = 2000

Week = dict[str, tuple[Span, ...] | None]  # each day's openings; None if closed, empty if no times are given


class Timetable(NamedTuple):
    """Opening hours in words. Any part may be empty."""

    opens: str
    closed: str
    notes: tuple[tuple[str, str], ...]  # when, and the comment that stands for or beside the times


class Times:
    def __init__(self, templates: Templates) -> None:
        self._templates = templates
        self._say = templates.say
        self._locale = templates.locale
        self._clocks: Memo[str, str] = Memo()
        self._timetables: Memo[tuple[Rule, ...], Timetable | None] = Memo()

    def when(self, day: str = "", at: str = "") -> str:
        """Such as "on Sunday at 7:30 pm", "tomorrow evening" or "now"."""
        if at == NOW:
            return self._say("time", NOW)
        on = self._say("day", day, day=self._weekday(day)) if day else ""
        if not at:
            return on
        # "Sunday evening" is one phrase, but "the weekend evening" is not.
        shape = "day" if day in (*WEEKDAYS, TODAY, TOMORROW) else ""
        together = self._templates.find("time", at, shape=shape)
        phrase = together.fill({"day": on, "time": self.clock(at)})
        return self._say("time", "both", day=on, time=phrase) if on and "/" not in together.key else phrase

    def clock(self, written: str) -> str:
        """From "19:30", or from an event such as "sunset"."""
        return self._clocks.get(written) or self._clocks.keep(written, self._clock(written))

    def spans(self, spans: Sequence[Span]) -> str:
        """Such as "from 11 am to 3 pm and from 6 pm to midnight"."""
        return self._locale.listed([self._span(span) for span in spans])

    def distance(self, metres: float) -> str:
        if metres < 1000:
            return self._amount(round(metres), "length-meter")
        return self._amount(round(metres / 1000, 1 if metres < 10_000 else None), "length-kilometer")

    def duration(self, minutes: float) -> str:
        if minutes < MOST_MINUTES:
            step = ROUND_MINUTES if minutes > EXACT_MINUTES else 1
            return self._amount(max(1, step * round(minutes / step)), "duration-minute")
        return self._amount(round(minutes / 60), "duration-hour")

    def timetable(self, hours: Hours) -> Timetable | None:
        """None if some of its dates, such as numbered weeks, have no words."""
        if hours.rules not in self._timetables:
            return self._timetables.keep(hours.rules, self._timetable(hours.rules))
        return self._timetables[hours.rules]

    def _timetable(self, rules: Sequence[Rule]) -> Timetable | None:
        seasons: dict[str, Week] = {}
        breaks, notes = [], []
        for rule in rules:
            selector = _SELECTOR.fullmatch(rule.selector)
            if not selector or (dates := self._dates(selector["dates"])) is None:
                return None
            days = _days(selector["days"])
            when = self._together(self._on(days) if selector["days"] else "", self.spans(rule.spans), dates)
            if rule.joint == "||":
                notes += [(self._say("days", "other"), rule.comment)] if rule.state != "closed" else []
                continue
            if rule.comment or rule.state == "unknown":
                notes.append((when, rule.comment))
            if rule.state == "closed" and rule.spans:
                breaks.append(when)
            else:
                _apply(rule, days, seasons.setdefault(dates, {}))
        opens = [self._season(dates, week) for dates, week in seasons.items()]
        closed = [self._closure(dates, week) for dates, week in seasons.items()]
        closures = self._locale.listed(self._locale.merged([when for when in closed + breaks if when]))
        openings = reduce(self._several, filter(None, opens), "")
        return Timetable(self._locale.joined(openings), self._locale.joined(closures), tuple(notes))

    def _several(self, first: str, last: str) -> str:
        return self._say("dates", "several", first=first, last=last) if first else last

    def _season(self, dates: str, week: Week) -> str:
        days_by_spans: dict[tuple[Span, ...], list[str]] = {}
        for day in (*OSM_DAYS, HOLIDAYS):
            if (spans := week.get(day)) is not None:
                days_by_spans.setdefault(spans, []).append(day)
        if dates and days_by_spans == {(): list(OSM_DAYS)}:
            return dates
        parts = [self._together(self._on(days), self.spans(spans)) for spans, days in days_by_spans.items()]
        if len(parts) > 1:
            parts = [self._say("days", "several", first=", ".join(parts[:-1]), last=parts[-1])]
        return self._say("dates", "season", dates=dates, days=parts[0]) if dates and parts else "".join(parts)

    def _closure(self, dates: str, week: Week) -> str:
        days = [day for day in (*OSM_DAYS, HOLIDAYS) if week.get(day, ()) is None]
        if dates and set(days) >= set(OSM_DAYS):
            return dates
        return self._together(self._on(days), dates) if days else ""

    def _on(self, days: Sequence[str]) -> str:
        """Such as "Monday to Friday", "on Saturdays and Sundays" or "every day"."""
        phrases = []
        if set(days) >= set(OSM_DAYS):
            return self._say("days", "all_and_holidays" if HOLIDAYS in days else "all")
        # A run may cross the end of the week, so it is read from a day that follows a gap.
        start = next((at for at in range(7) if OSM_DAYS[at] in days and OSM_DAYS[at - 1] not in days), 0)
        week = [(start + offset) % 7 for offset in range(7)]
        for is_named, numbers in groupby(week, lambda at: OSM_DAYS[at] in days):
            run = [WEEKDAYS[at] for at in numbers] if is_named else []
            if len(run) >= SHORTEST_RANGE:
                phrases.append(
                    self._say("days", "range", first=self._weekday(run[0]), last=self._weekday(run[-1]))
                )
            else:
                phrases += [self._say("days", day) for day in run]
        phrases += [self._say("days", "holidays")] if HOLIDAYS in days else []
        return self._locale.listed(self._locale.merged(phrases))

    def _dates(self, selector: str) -> str | None:
        if selector in _ALL_YEAR:
            return ""
        phrases = []
        for part in selector.split(","):
            if part in _FEASTS:
                phrases.append(self._say("dates", _FEASTS[part]))
                continue
            if not (found := _DATES.fullmatch(part)):
                return None
            ends = [(month, day) for month, day in (found.group(1, 2), found.group(3, 4)) if month]
            try:
                words = [self._date(MONTHS.index(month) + 1, day) for month, day in ends]
            except ValueError:  # such as 31 April
                return None
            case = ("day" if found[2] else "month") + ("s" if len(ends) > 1 else "")
            phrases.append(self._say("dates", case, first=words[0], last=words[-1]))
        return self._locale.listed(phrases)

    def _date(self, month: int, day: str | None) -> str:
        cldr = self._locale.cldr
        if not day:
            return str(cldr.months["format"]["wide"][month])
        return format_skeleton("MMMMd", date(_LEAP_YEAR, month, int(day)), locale=cldr)

    def _span(self, span: Span) -> str:
        if span[:2] in (ALL_DAY[:2], ("00:00", "00:00")):
            return self._say("span", "all_day")
        case = "open_ended" if not span.end else "runs_on" if span.runs_on else ""
        return self._say("span", case, first=self.clock(span.start), last=self.clock(span.end))

    def _clock(self, written: str) -> str:
        if not (found := _CLOCK.fullmatch(written)):
            return self._say("clock", written) or written
        at = time(int(found[1]) % 24, int(found[2]))
        if named := self._say("clock", {time(0): "midnight", time(12): "noon"}.get(at, "")):
            return named
        return format_time(at, self._locale.grammar.clock[bool(at.minute)], locale=self._locale.cldr)

    def _weekday(self, day: str) -> str:
        names: Mapping[int, str] = self._locale.cldr.days["format"]["wide"]
        return names[WEEKDAYS.index(day)] if day in WEEKDAYS else day

    def _amount(self, number: float, unit: str) -> str:
        return format_unit(int(number) if number == int(number) else number, unit, locale=self._locale.cldr)

    @staticmethod
    def _together(*phrases: str) -> str:
        return " ".join(filter(None, phrases))


def _days(selector: str | None) -> list[str]:
    return (
        [day for part in selector.split(",") for day in _run(*part.split("-"))]
        if selector
        else list(OSM_DAYS)
    )


def _run(first: str, last: str = "") -> Iterator[str]:
    yield first
    while last and first != last:
        yield (first := OSM_DAYS[(OSM_DAYS.index(first) + 1) % 7])


def _apply(rule: Rule, days: Sequence[str], week: Week) -> None:
    for day in days:
        if rule.state == "unknown":
            if rule.joint == ";":
                week.pop(day, None)
        elif rule.state == "closed":
            week[day] = None
        else:
            before = (week.get(day) or ()) if rule.joint == "," else ()
            week[day] = tuple(dict.fromkeys(before + rule.spans))
