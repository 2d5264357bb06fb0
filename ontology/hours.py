"""A venue's opening hours, read from OpenStreetMap's syntax or from the simple forms that offices type.

The library checks the syntax and says on which dates a rule applies. The times are worked out here, because
it takes "Apr-Oct" and a bare comment for open all day, and ends a late night at midnight when the next day
has a rule of its own. All times are naive, on the town's clock.
"""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from opening_hours import OpeningHours, UnknownCountryError, validate  # type: ignore[attr-defined]

from ontology.arguments import MINUTES_A_DAY
from ontology.typed_hours import to_osm

LONGEST_TEXT = 600  # characters
DAYS_AHEAD = 370  # how far `next_change` looks, which is enough for a venue that opens once a year

Period = tuple[datetime, datetime]
Minutes = tuple[int, int]  # from the midnight that starts a day; the end may lie in the next

_NIGHT_ENDS = time(6)
_NIGHTLIFE = re.compile(r"\b(?:(?:bar|pub|casino)s?\b|night|disco(?!v))|clubs?\b", re.I)
_TIME = r"(?:\d?\d:\d\d|sunrise|sunset|dawn|dusk)"
_SPAN = re.compile(rf"({_TIME})(?: ?- ?({_TIME}))?(\+?)")
_RULE = re.compile(
    rf"""\s*(?P<selector>[^";|]*?)[\s:]*
    (?P<spans>24/7|{_TIME}(?:\ ?-\ ?{_TIME})?\+?(?:\s*,\s*{_TIME}(?:\ ?-\ ?{_TIME})?\+?)*)?\s*
    (?P<state>(?i:open|closed|off|unknown))?\s*(?:"(?P<comment>[^"]*)")?\s*
    (?P<separator>;|\|\||\Z|(?(spans),|(?(state),|(?(comment),|;))))""",
    re.X,
)


class Span(NamedTuple):
    """Each end is "hh:mm" or an event of the sun. An empty `end` means that none is given."""

    start: str
    end: str
    runs_on: bool = False  # "22:00+": it may stay open later


ALL_DAY = Span("00:00", "24:00")


class Rule(NamedTuple):
    selector: (
        str  # its dates and days in OpenStreetMap's syntax, such as "Jun-Aug Sa-Su"; empty for every day
    )
    spans: tuple[Span, ...]  # empty if it gives no times
    state: str  # "open", "closed" or "unknown"
    comment: str = ""
    joint: str = (
        ";"  # to the rules before it: ";" replaces them, "," adds to them, "||" is for all other times
    )


class Hours:
    """When a venue is open. None, from any method, means that the text does not settle it."""

    def __init__(self, rules: Iterable[Rule], country: str = "") -> None:
        self.rules = tuple(rules)
        self._calendars = [
            (rule, _calendar(rule.selector, country)) for rule in self.rules if rule.joint != "||"
        ]
        self._has_fallback = any(rule.joint == "||" and rule.state != "closed" for rule in self.rules)
        self._lists_openings = any(rule.state != "closed" for rule in self.rules)
        self._days: dict[date, list[Period] | None] = {}

    def periods(self, day: date) -> list[Period] | None:
        """The openings that start on `day`, in order. One may end on the next day. Empty if it is closed."""
        if (found := self._days.get(day, False)) is False:
            if len(self._days) > 16:
                self._days.clear()
            found = self._days[day] = self._work_out(day)
        return list(found) if isinstance(found, list) else None

    def is_open(self, at: datetime) -> bool | None:
        today, yesterday = self.periods(at.date()), self.periods(at.date() - timedelta(1))
        if any(start <= at < end for start, end in (today or []) + (yesterday or [])):
            return True
        if today is None or self._has_fallback or (yesterday is None and at.time() < _NIGHT_ENDS):
            return None
        return False

    def turning_points(self, day: date) -> set[datetime]:
        """Every moment after the start of `day` at which `is_open` may change, and a few of other days."""
        periods = (self.periods(day - timedelta(1)) or []) + (self.periods(day) or [])
        return {datetime.combine(day, _NIGHT_ENDS), *chain(*periods)}

    def next_change(self, at: datetime) -> datetime | None:
        """When it next closes if it is open `at`, or else next opens. None if never, or not known."""
        if (is_open := self.is_open(at)) is None:
            return None
        open_until = at
        for offset in range(-1, DAYS_AHEAD):
            day = at.date() + timedelta(offset)
            if is_open and open_until < datetime.combine(day, time()):
                return open_until
            if (periods := self.periods(day)) is None and offset >= 0:
                return None
            for start, end in periods or ():
                if start > open_until:
                    return open_until if is_open else start
                open_until = max(open_until, end)
        return None

    def _work_out(self, day: date) -> list[Period] | None:
        midnight = datetime.combine(day, time())
        # "Closed on Mondays" says nothing of the other days.
        minutes: list[Minutes] | None = [] if self._lists_openings else None
        for rule, calendar in self._calendars:
            if calendar is None or calendar.is_open(midnight):
                minutes = _apply(rule, minutes)
        if minutes is None or (not minutes and self._has_fallback):
            return None
        return [
            (midnight + timedelta(minutes=a), midnight + timedelta(minutes=b)) for a, b in _merged(minutes)
        ]


def parse_hours(text: str, country: str | None = None, kinds: Iterable[str] = ()) -> Hours | None:
    """The hours that `text` states, or None if it cannot be read with certainty.

    `country` is an ISO 3166 code. Without one that has a calendar, no day is taken for a public holiday.
    `kinds` are the venue's kinds of place.
    """
    if len(text) > LONGEST_TEXT:
        return None
    return _parse(text.strip(), (country or "").upper(), is_nightlife(kinds))


def is_nightlife(kinds: Iterable[str]) -> bool:
    return any(map(_NIGHTLIFE.search, kinds))


@lru_cache(maxsize=32768)  # enough that an edit of a large town does not have them all read again
def _parse(text: str, country: str, by_night: bool) -> Hours | None:
    rules = (_rules(text) if text and validate(text) else None) or _rules(to_osm(text, by_night) or "")
    if not rules or not any(rule.selector or rule.spans or rule.state == "closed" for rule in rules):
        return None
    return Hours(rules, country)


def _rules(expression: str) -> list[Rule] | None:
    rules: list[Rule] = []
    at, joint = 0, ";"
    while at < len(expression):
        found = _RULE.match(expression, at)
        if not found or (selector := _selector(found["selector"])) is None:
            return None
        written = _SPAN.findall(found["spans"] or "")
        if any(_may_be_twelve_hour(start, end) for start, end, _ in written):
            return None
        spans = tuple(Span(start.zfill(5), end and end.zfill(5), bool(plus)) for start, end, plus in written)
        state = (
            (found["state"] or ("unknown" if found["comment"] else "open")).lower().replace("off", "closed")
        )
        if joint == ";" and rules and rules[-1].selector == selector and rules[-1].spans and spans:
            joint = ","  # nobody writes a rule only to replace it whole
        rules.append(
            Rule(
                selector,
                (ALL_DAY,) if found["spans"] == "24/7" else spans,
                state,
                found["comment"] or "",
                joint,
            )
        )
        at, joint = found.end(), found["separator"]
    return rules


def _selector(written: str) -> str | None:
    """As the library spells it. None for school holidays, whose dates are not known, and for other parts."""
    if not written:
        return ""
    if (
        "SH" in written
        or re.search(f"{_TIME}|open|closed|off|unknown", written, re.I)
        or not validate(written)
    ):
        return None
    return str(OpeningHours(re.sub(r",\s+", ",", written))).replace("24/7", "")


def _may_be_twelve_hour(start: str, end: str) -> bool:
    """Whether it is like "9:00-5:00" or "2:00-5:00", where the afternoon is probably meant."""
    if not (start[:1].isdigit() and end[:1].isdigit()):
        return False
    first, last = _minutes(start), _minutes(end)
    return len(end) == 4 and last >= 60 and (last <= first < 13 * 60 or (len(start) == 4 and first >= 60))


@lru_cache(maxsize=1024)
def _calendar(selector: str, country: str) -> OpeningHours | None:
    """Open on the days that `selector` picks. None stands for every day."""
    try:
        return (
            OpeningHours(selector, country=country if country and "PH" in selector else None)
            if selector
            else None
        )
    except UnknownCountryError:
        return OpeningHours(selector)


def _apply(rule: Rule, before: list[Minutes] | None) -> list[Minutes] | None:
    """A day's openings once `rule` has had its say."""
    if rule.state == "closed" and not rule.spans:
        return []
    exact = all(
        span.start[0].isdigit() and span.end[:1].isdigit() and not span.runs_on for span in rule.spans
    )
    if rule.state == "unknown" or not rule.spans or not exact:
        return None
    ends = [(_minutes(span.start), _minutes(span.end)) for span in rule.spans]
    minutes = [(start, end if end > start else end + MINUTES_A_DAY) for start, end in ends]
    if rule.state == "open" and rule.joint == ";":
        return minutes
    if before is None:
        return None
    if rule.state == "open":
        return before + minutes
    for shut, reopens in minutes:
        parts = [
            part for start, end in before for part in ((start, min(end, shut)), (max(start, reopens), end))
        ]
        before = [(start, end) for start, end in parts if start < end]
    return before


def _merged(minutes: list[Minutes]) -> list[Minutes]:
    merged: list[Minutes] = []
    for start, end in sorted(minutes):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _minutes(clock: str) -> int:
    return int(clock[:-3]) * 60 + int(clock[-2:])
