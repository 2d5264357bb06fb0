"""The names of places: one spelling for each town, and what serves as area where a file has none."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace
from rapidfuzz.distance import OSA

from db.distance import line_between
from db.importing.data import Row, as_field
from db.importing.geography import median_point
from db.importing.report import Report
from db.text import words
from db.venue import Venue
from db.vocabulary.fields import PLACES
from ontology.schema import Ontology

_SAME_TOWN = 25_000  # metres between the venues under two spellings
_SAME_STREETS = 3_000  # the same, where the spellings differ in a letter, as two villages' names often do
_SAME_PLACE = 1_000  # the same, where one name starts with the other
_SHORTEST_MISSPELT = 6  # letters
_LETTERS = str.maketrans({"ð": "d", "þ": "th", "æ": "ae", "ø": "o", "ł": "l", "đ": "d"})
_IDLE_WORDS = re.compile(r"\b(\d+|city of|town of|stadt|ville de|cedex)\b|\b(city|town)( cent(re|er))?$")
_QUALIFIER = re.compile(r"[(),/]| [-–] ")


def with_one_spelling(rows: list[Row], stored: Iterable[Venue], report: Report) -> list[Row]:
    """Rare spellings of a town give way to its usual one: "wellsfrod" and "Wellsford (Outskirts)"."""
    if not any(row.venue.fields.get("locality") for row in rows):
        return rows
    venues: dict[str, list[Venue]] = defaultdict(list)
    for venue in (*(row.venue for row in rows), *stored):
        for name in venue.values("locality"):
            venues[name].append(venue)
    usual = _Towns(venues).usual_spellings()
    respelt: dict[str, str] = {}
    for at, row in enumerate(rows):
        if not usual.keys().isdisjoint(names := row.venue.values("locality")):
            respelt |= {name: usual[name] for name in names if name in usual}
            town = as_field(tuple(dict.fromkeys(usual.get(name, name) for name in names)))
            rows[at] = row._replace(venue=replace(row.venue, fields=row.venue.fields | {"locality": town}))
    if changes := [f'"{old}" is {new}' for old, new in respelt.items() if words(old) != words(new)]:
        report.conclusions.append(
            f"Spellings of one town: {', '.join(changes[:20])}{', ...' * (len(changes) > 20)}."
        )
    return rows


class _Towns:
    def __init__(self, venues: dict[str, list[Venue]]) -> None:
        self._venues = venues
        self._total = sum(map(len, venues.values()))
        self._by_form: dict[str, str] = {}
        self._by_slip: dict[str, list[str]] = defaultdict(list)

    def usual_spellings(self) -> dict[str, str]:
        """For each name that is another's spelling. The commonest towns are settled first."""
        sizes: Counter[str] = Counter()
        for name, venues in self._venues.items():
            sizes[_form(name)] += len(venues)

        def precedence(name: str) -> tuple[int, bool, int, bool, str]:
            is_padded = bool(_IDLE_WORDS.search(name.lower()))
            return -sizes[_form(name)], is_padded, -len(self._venues[name]), name.isascii(), name

        usual = {}
        for name in sorted(self._venues, key=precedence):
            if town := next(self._same_towns(name), None):
                usual[name] = town
            elif form := _form(name):
                self._by_form.setdefault(form, name)
                for slip in _typo_keys(form) if len(self._venues[name]) > 1 else ():
                    self._by_slip[slip].append(name)
        return usual

    def _same_towns(self, name: str) -> Iterator[str]:
        form = _form(name)
        for part in (name, *_QUALIFIER.split(name)):
            if (town := self._by_form.get(_form(part))) and self._apart(name, town, 0) <= _SAME_TOWN:
                yield town
        # "Frankfurt am Main" is "Frankfurt", if their venues stand together.
        parts = name.split()
        for opening in (" ".join(parts[:end]) for end in range(1, len(parts))):
            if (town := self._by_form.get(_form(opening))) and self._apart(
                name, town, math.inf
            ) <= _SAME_PLACE:
                yield town
        for town in filter(None, map(self._by_form.get, words(name.lower().translate(_LETTERS)))):
            is_main = 2 * len(self._venues[town]) > self._total  # of which "North Wellsford" is a part
            if is_main and self._apart(name, town, _SAME_TOWN + 1) <= _SAME_TOWN:
                yield town
        for town in dict.fromkeys(town for slip in _typo_keys(form) for town in self._by_slip.get(slip, ())):
            if (
                len(self._venues[town]) >= 2 * len(self._venues[name])
                and OSA.distance(form, _form(town)) == 1
            ):
                substituted = len(form) == len(_form(town)) and sorted(form) != sorted(_form(town))
                reach = _SAME_STREETS if substituted else _SAME_TOWN
                if self._apart(name, town, _SAME_TOWN) <= reach:
                    yield town

    def _apart(self, first: str, second: str, if_unmapped: float) -> float:
        one, other = (median_point(self._venues[name][:200]) for name in (first, second))
        return line_between(one, other)[0] if one and other else if_unmapped


def _form(name: str) -> str:
    """The same for "München", "Muenchen" and "80331 München"."""
    plain = _IDLE_WORDS.sub("", " ".join(words(name.lower().translate(_LETTERS))))
    plain = re.sub(r"\b(saint|sankt)\b", "st", plain)
    return re.sub("(?<=[aou])e", "", plain).replace(" ", "")


def _typo_keys(form: str) -> list[str]:
    """Two words that are one typing slip apart share one of these."""
    if not _SHORTEST_MISSPELT <= len(form) <= 40:
        return []
    return [form, *(form[:at] + form[at + 1 :] for at in range(1, len(form)))]


def with_areas(rows: Sequence[Row], before: Ontology, report: Report) -> list[Row]:
    """Sheets with no areas may have suburbs, counties or towns that divide their venues just as well."""
    stating = {row.sheet.label for row in rows if row.venue.fields.get("area")}
    lacking = [row.venue for row in rows if row.sheet.label not in stating]
    known = before.informable.get("area")
    for slot in PLACES if lacking else ():
        counts = Counter(value for venue in lacking if slot in venue.fields for value in venue.values(slot))
        if known and known.values:
            fits = any(map(known.spelling, counts)) and slot not in before.by_name
        else:
            fits = counts.total() >= 0.6 * len(lacking) and max(counts.values()) <= 0.8 * counts.total()
        if fits:
            report.conclusions.append(f"With no area column, the {slot} serves as area.")
            return [row if row.sheet.label in stating else _as_area(row, slot) for row in rows]
    return list(rows)


def _as_area(row: Row, slot: str) -> Row:
    fields = dict(row.venue.fields)
    fields["area"] = fields.pop(slot, ())
    return row._replace(venue=replace(row.venue, fields=fields))
