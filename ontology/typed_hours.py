"""Opening hours as offices type them ("Mon-Fri 9am-5pm, closed Sundays"), put into OpenStreetMap's syntax.

Every word must be known and every part must have one reading. A misreading is worse than none.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from ontology.arguments import MINUTES_A_DAY

WEEKDAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
HOLIDAYS = "PH"

_NOON = 720  # minutes
_DAY_STARTS = range(7 * 60, 13 * 60)
_AFTERNOON_ENDS, _EVENING_ENDS = 4 * 60, 8 * 60  # the earliest that each does, from noon
_NIGHT_ENDS = 6 * 60  # the latest that a club closes
_CLUB_NIGHTS = {"Th", "Fr", "Sa"}

# Each word becomes a token whose kind is one character, so that the grammar can be regular expressions:
# d days, m month, t time, T all day, C closed, x except, - to, & and, "," comma, ";" full stop,
# L last entry.
_MEANINGS = {
    "daily": ("d", ",".join(WEEKDAYS)),
    "weekdays": ("d", ",".join(WEEKDAYS[:5])),
    "weekend": ("d", "Sa,Su"),
    "holidays": ("d", HOLIDAYS),
    "sundays_and_holidays": ("d", f"Su,{HOLIDAYS}"),
    "all_day": ("T", ""),
    "noon": ("t", "12pm"),
    "midnight": ("t", "12am"),
    "closed": ("C", ""),
    "except": ("x", ""),
    "to": ("-", ""),
    "and": ("&", ""),
    "last_entry": ("L", ""),
    "clock": ("", "clock"),
    "filler": ("", ""),
}
_MARKS = {"-": "-", "&": "&", "+": "&", "/": "&", ",": ",", ";": ";", ".": ";", "|": ";", "\n": ";"}
_CLOCK = re.compile(
    r"(\d\d?)(?:(?:[:.']|\ ?h\ ?)([0-5]\d)|(?<=\d\d)(00|15|30|45))?(?!\d)(?:\ ?([ap])\.?m\b\.?)?"
)
_DATES = r"t(?:[,&]t)*m|mt(?:[,&]t)*(?![-m])"  # "1 and 6 January", or "January 1 and 6"
_DAY = rf"(?:d(?:-d)?|{_DATES})"
_DAYS = rf"{_DAY}(?:[,&]*{_DAY})*"
_ORDINAL = re.compile(r"(?:\.|st|nd|rd|th|er) ?(?:of )?")
_GROUP = re.compile(
    rf"(?P<D>{_DAYS}(?:,?x{_DAYS})?)|(?P<T>T|t-t(?:[,&]*t-t)*)|(?P<M>m(?:-m)?(?:[,&]+m(?:-m)?)*)|(?P<C>[Cx])|."
)
# "Closed Mondays" at the end of a sentence or of some times, and before nothing but a stop or a date.
_CLOSURE = re.compile(r"(?:^|(?<=[;t]))(?:Cd(?:&?d)*(?=;|$|&?t(?:&?t)*m)|d(?:&?d)*C(?=;|$))")
_DASH = re.compile(r"(?<=[dm])-(?=[tTC])")  # as in "Monday - 9am-5pm"
# The orders in which a sentence may give its days (D), times (T) and closures (C), each with its clause.
_ORDERS = [
    (re.compile(r"(?:(?:D,?[TC]|CD),?)+"), re.compile(r"D,?[TC]|CD")),
    (re.compile(r"(?:(?:T,?D|CD|DC),?)+"), re.compile(r"T,?D|CD|DC")),
    (re.compile(r"T(?:,?CD|,DC)?,?|C"), re.compile(r"T|CD|DC|C")),
]


class _UnclearError(ValueError):
    """The text has no reading, or more than one."""


class _Token(NamedTuple):
    kind: str
    value: str = ""


_Sentence = list[tuple[str, list[_Token]]]  # groups of tokens, each under its letter


class _Clause(NamedTuple):
    days: frozenset[str]
    spans: tuple[tuple[int, int], ...]  # minutes; empty if closed


def to_osm(text: str, by_night: bool = False) -> str | None:
    """The expression that `text` means, if it is the same in every language in which it can be read.

    `by_night` is for a place such as a club, whose "10-4" need not be the daytime.
    """
    plain = _plain(text)
    readings = set()
    for pattern, meanings in _vocabularies():
        try:
            readings.add(_expression(list(_tokens(plain, pattern, meanings)), by_night))
        except _UnclearError:
            continue
    return readings.pop() if len(readings) == 1 else None


def has_word_for_closed(text: str) -> bool:
    words = re.findall(r"\w+", _plain(text))
    return any(
        word in meanings and meanings[word].kind == "C" for _, meanings in _vocabularies() for word in words
    )


def days_near_closed(text: str) -> set[int]:
    """The weekdays, from 0, beside a word for "closed" in a text that cannot be read as a whole."""
    days = set()
    for all_tokens in _skimmed(text):
        tokens = [token for token in all_tokens if token.kind not in "&?"]
        for run in re.finditer("Cd+|d+C(?!d)", "".join(token.kind for token in tokens)):
            days |= {WEEKDAYS.index(day) for _, day in tokens[slice(*run.span())] if day in WEEKDAYS}
    return days


def weekly_closures(text: str) -> str:
    """Such as "Mo off", from a text that cannot be read as a whole. Empty if it has none beyond doubt.

    The closure must be unqualified, and the text must give times for other days and none for that day.
    """
    closed: set[str] = set()
    for tokens in _skimmed(text):
        kinds = "".join(token.kind for token in tokens)
        closures = [found.span() for found in _CLOSURE.finditer(kinds)]
        rest = [token for at, token in enumerate(tokens) if not any(a <= at < b for a, b in closures)]
        others = "".join(token.kind for token in rest)
        if "t-t" in others and not re.search("(?:^|;)[^d;]*t-t", others):  # times with no days may be for any
            try:
                named = [_days(rest[slice(*run.span())]) for run in re.finditer("d(?:-d)?", others)]
            except _UnclearError:
                continue
            closed |= {day for a, b in closures for _, day in tokens[a:b]}.difference(*named)
    days = ",".join(day for day in WEEKDAYS if day in closed)
    return days and f"{days} off"


def _skimmed(text: str) -> Iterator[list[_Token]]:
    """The tokens in each language, where an unknown word is "?" and any number is a time."""
    for pattern, meanings in _vocabularies():
        words = re.findall(
            rf"(?<![a-z])(?:{pattern.pattern})|\d+(?:[:.]\d\d)?(?: ?[ap]m\b)?|[a-z]+|[-.;]", _plain(text)
        )
        others = (_Token("t" if word[0].isdigit() else _MARKS.get(word, "?")) for word in words)
        yield [token for token in map(meanings.get, words, others) if token.kind]


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return re.sub(r"[‐-―−]", "-", re.sub(r"[\u0300-\u036f\r]", "", letters))


@cache
def _vocabularies() -> list[tuple[re.Pattern[str], dict[str, _Token]]]:
    languages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    vocabularies = []
    for lists in languages.values():
        entries = [(lists.get(key, ""), _Token(*meaning)) for key, meaning in _MEANINGS.items()]
        entries += zip(lists["days"].split("|"), (_Token("d", day) for day in WEEKDAYS), strict=True)
        entries += zip(lists["months"].split("|"), (_Token("m", month) for month in MONTHS), strict=True)
        entries += [(words, _Token("d", day)) for day, words in lists.get("dates", {}).items()]
        meanings = {word.strip(): token for words, token in entries for word in words.split(",") if word}
        words = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
        vocabularies.append((re.compile(rf"(?:{words})(?:(?<=')|(?![a-z]))"), meanings))
    return vocabularies


def _tokens(text: str, words: re.Pattern[str], meanings: dict[str, _Token]) -> Iterator[_Token]:
    at, last = 0, ""
    while at < len(text):
        word, clock = words.match(text, at), _CLOCK.match(text, at)
        ends_a_span = clock and last == "-"  # "de 10 a 24 horas" is not "24 horas"
        if word and not (ends_a_span and meanings[word[0]].kind == "T"):
            token, at = meanings[word[0]], word.end()
            at += (
                len(word[0]) <= 4 and token.kind != "t" and text.startswith(".", at)
            )  # an abbreviation's stop
        elif clock:
            token, at = _Token("t", clock[0]), clock.end()
            after = (ordinal := _ORDINAL.match(text, at)) and words.match(text, ordinal.end())
            at = after.start() if after and meanings[after[0]].kind == "m" else at
        elif text[at] in _MARKS or text[at] in " \t:()":
            token, at = _Token(_MARKS.get(text[at], "")), at + 1
        else:
            raise _UnclearError
        last = token.kind or last
        yield token


def _expression(tokens: list[_Token], by_night: bool) -> str:
    seasons = _seasons(_without_last_entry([token for token in tokens if token.kind]))
    groups = [group for sentences in seasons.values() for sentence in sentences for group in sentence]
    clocks = [token.value for kind, group in groups if kind == "T" for token in group if token.kind == "t"]
    is_24_hour = _Token("", "clock") in tokens or any(
        not _clock(clock)[1] and ("h" in clock or not _needs_half(clock)) for clock in clocks
    )
    if not is_24_hour and _is_by_day(groups, by_night):
        for kind, group in groups:
            group[:] = _with_halves(group) if kind == "T" else group
    rules, closed_dates = [], []
    for months, sentences in seasons.items():
        clauses = [clause for sentence in sentences if sentence for clause in _clauses(sentence, is_24_hour)]
        rules += [f"{months} {rule}".strip() for rule in _rules(clauses)]
        closed_dates += _closed_dates(clauses)
    if not rules:
        raise _UnclearError
    return "; ".join(rules + [f"{date} off" for date in closed_dates])


def _without_last_entry(tokens: list[_Token]) -> list[_Token]:
    """The time of the last entry or order is not that of closing."""
    kinds = "".join(token.kind for token in tokens)
    dropped = {at for found in re.finditer("Lt", kinds) for at in range(*found.span())}
    return [token for at, token in enumerate(tokens) if at not in dropped]


def _is_by_day(groups: _Sentence, by_night: bool) -> bool:
    """Whether "10-5" means the daytime: the place shows no sign of staying open into the night."""
    tokens = [token for _, group in groups for token in group]
    days = {day for token in tokens if token.kind == "d" for day in token.value.split(",")} - {HOLIDAYS}
    times = [[_clock(t.value) for t in group if t.kind == "t"] for kind, group in groups if kind == "T"]
    ends = [(clocks[0][0], clocks[-1][0] % _NOON, clocks[-1][1]) for clocks in times if clocks]
    closings = [closes for _, closes, _ in ends]
    if (days and days <= _CLUB_NIGHTS) or any(half == "a" for _, _, half in ends):
        return False
    if by_night and any(closes <= _NIGHT_ENDS for closes in closings):
        return False
    if closings and min(closings) < _AFTERNOON_ENDS and max(closings) >= _EVENING_ENDS:
        return False  # "Mon-Thu 11-11, Fri 11-1"
    return any(opens in _DAY_STARTS and _AFTERNOON_ENDS <= closes <= opens for opens, closes, _ in ends)


def _with_halves(times: list[_Token]) -> list[_Token]:
    """ "9-12, 2-5" with "am" and "pm", if it starts in the morning and runs on into the afternoon."""
    clocks = [token.value for token in times if token.kind == "t"]
    if not (clocks and all(map(_needs_half, clocks))):
        return times
    minutes = [_clock(clock)[0] for clock in clocks]
    turns = [at for at in range(1, len(minutes)) if minutes[at] <= minutes[at - 1]]
    if len(turns) != 1 or minutes[0] not in _DAY_STARTS or minutes[-1] >= _NOON:
        return times
    halves = ("pm" if at >= turns[0] or own >= _NOON else "am" for at, own in enumerate(minutes))
    return [_Token("t", token.value + next(halves)) if token.kind == "t" else token for token in times]


def _seasons(tokens: list[_Token]) -> dict[str, list[_Sentence]]:
    """The sentences under each heading of months, or under "" if there is none."""
    seasons: dict[str, list[_Sentence]] = {}
    months = ""
    kinds = _DASH.sub(",", "".join(token.kind for token in tokens))
    for found in _GROUP.finditer(kinds):
        kind, group = found.lastgroup or found[0].replace("&", ","), tokens[found.start() : found.end()]
        if kind == "M":
            months = re.sub("[,&]+", ",", "".join(token.value or token.kind for token in group))
            if (
                "" in seasons or months in seasons
            ):  # months after times could as well belong to the next times
                raise _UnclearError
        sentences = seasons.setdefault(months, [[]])
        is_idle_comma = kind == "," and (not sentences[-1] or sentences[-1][-1][0] == ",")
        if kind == ";":
            sentences.append([])
        elif kind != "M" and not is_idle_comma:
            sentences[-1].append((kind, group))
    return seasons


def _clauses(groups: _Sentence, is_24_hour: bool) -> Iterator[_Clause]:
    shape = "".join(kind for kind, _ in groups)
    clause = next((clause for order, clause in _ORDERS if order.fullmatch(shape)), None)
    # In "9-5, Mon-Fri, Sun closed" there is no telling where the closed days start.
    if clause is None or (shape.rstrip(",") == "T,DC" and _Token(",") in groups[2][1]):
        raise _UnclearError
    for found in clause.finditer(shape):
        parts = dict(groups[found.start() : found.end()])
        days = _days(parts["D"]) if "D" in parts else frozenset(WEEKDAYS)
        yield _Clause(days, _spans(parts["T"], is_24_hour) if "T" in parts else ())
        # Holidays and dates cut across the days of the week, so "daily except holidays" needs a rule.
        excepted = list(dropwhile(lambda token: token.kind != "x", parts.get("D", [])))[1:]
        if closed := _days(excepted) - set(WEEKDAYS):
            if "T" not in parts:
                raise _UnclearError
            yield _Clause(closed, ())


def _closed_dates(clauses: list[_Clause]) -> list[str]:
    dated = [(day, clause.spans) for clause in clauses for day in clause.days if day[:3] in MONTHS]
    if any(spans for _, spans in dated):
        raise _UnclearError
    return sorted((day for day, _ in dated), key=lambda day: (MONTHS.index(day[:3]), int(day[4:])))


def _days(tokens: list[_Token]) -> frozenset[str]:
    if _Token("x") in tokens:
        at = tokens.index(_Token("x"))
        return _days(tokens[:at]) - _days(tokens[at + 1 :])
    days = {day for token in tokens if token.kind == "d" for day in token.value.split(",")}
    for found in re.finditer(_DATES, "".join(token.kind for token in tokens)):
        days.update(_dates(tokens[found.start() : found.end()]))
    for first, joint, last in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if joint.kind == "-":
            if first.value not in WEEKDAYS or last.value not in WEEKDAYS:
                raise _UnclearError
            start, end = WEEKDAYS.index(first.value), WEEKDAYS.index(last.value)
            days.update((WEEKDAYS * 2)[start : end if end > start else end + 7])
    return frozenset(days)


def _dates(tokens: list[_Token]) -> list[str]:
    month = next(token.value for token in tokens if token.kind == "m")
    numbers = [token.value for token in tokens if token.kind == "t"]
    if not all(number.isdigit() and 1 <= int(number) <= 31 for number in numbers):
        raise _UnclearError
    return [f"{month} {int(number)}" for number in numbers]


def _spans(tokens: list[_Token], is_24_hour: bool) -> tuple[tuple[int, int], ...]:
    clocks = [token.value for token in tokens if token.kind == "t"]
    return tuple(_span(a, b, is_24_hour) for a, b in zip(clocks[::2], clocks[1::2], strict=True)) or (
        (0, MINUTES_A_DAY),
    )


def _span(opens: str, closes: str, is_24_hour: bool) -> tuple[int, int]:
    """Minutes from midnight. A time without "am" or "pm" is read only where the other end settles it."""
    (start, start_half), (end, end_half) = _clock(opens), _clock(closes)
    if not start_half and not end_half:
        looks_like_afternoon = 60 <= end <= start < _NOON + 60 or (_needs_half(opens) and start < 5 * 60)
        if not is_24_hour or (_needs_half(closes) and looks_like_afternoon):
            raise _UnclearError
    elif _needs_half(opens):
        # "2-5pm" and "9-5pm" are plain, but "8-10pm" may start in the morning.
        if end_half == "p" and (start >= _NOON or start < min(7 * 60, end - _NOON)):
            start = start % _NOON + _NOON
        elif not ((end_half == "p" and start >= end - _NOON) or (end_half == "a" and start < end)):
            raise _UnclearError
    elif _needs_half(closes):
        if start_half != "a" or end > start:
            raise _UnclearError
        end += _NOON
    return start, end if end > start else end + 2 * _NOON


def _needs_half(written: str) -> bool:
    """Whether a time could be in either half of the day: "9:30", but not "09:30", "13:30" or "9:30pm"."""
    minutes, half = _clock(written)
    return not half and written[0] != "0" and minutes < 13 * 60


def _clock(written: str) -> tuple[int, str]:
    """Minutes from midnight, and "a" or "p" if the time says which half of the day it is in."""
    found = _CLOCK.fullmatch(written)
    assert found
    hour, minute, half = int(found[1]), int(found[2] or found[3] or 0), found[4] or ""
    if hour * 60 + minute > MINUTES_A_DAY or (half and not 1 <= hour <= 12):
        raise _UnclearError
    return (hour % 12 + 12 * (half == "p") if half else hour) * 60 + minute, half


def _rules(clauses: list[_Clause]) -> Iterator[str]:
    """Later rules win, so exceptions go after what they are exceptions to, then holidays, then closures."""
    if not clauses:
        raise _UnclearError
    opened: dict[frozenset[str], tuple[tuple[int, int], ...]] = {}
    for days, spans in clauses:
        for other_days, other_spans in opened.items() if spans else ():
            overlap = any(a < d and c < b for a, b in spans for c, d in other_spans)
            # In "Tue-Sat 9-15, Thu 17-20", Thursday's times may be further ones or its only ones.
            if days & other_days and not (days < other_days if overlap else days == other_days):
                raise _UnclearError
        if spans:
            opened[days] = opened.get(days, ()) + spans
    ordered = sorted(opened.items(), key=lambda clause: HOLIDAYS in clause[0])
    for days, spans in ordered + [clause for clause in clauses if not clause.spans]:
        if not days:
            raise _UnclearError
        times = ",".join(f"{_written(start)}-{_written(end)}" for start, end in spans)
        if named := ",".join(day for day in (*WEEKDAYS, HOLIDAYS) if day in days):
            yield f"{named} {times or 'off'}"


def _written(minutes: int) -> str:
    hour, minute = divmod(minutes if minutes <= MINUTES_A_DAY else minutes - MINUTES_A_DAY, 60)
    return f"{hour:02}:{minute:02}"
