"""Step 3: one venue for each place, however many rows and imports describe it."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count

from msgspec.structs import replace

from db.importing.data import MOST_VALUES, Row, held
from db.importing.report import Report
from db.importing.text import key, words
from db.importing.vocabulary import LISTS
from db.venue import Venue
from ontology.acts import fold
from ontology.schema import Slot

METRES_PER_DEGREE = 111_195
_SAME_SPOT = 200  # metres
_OSM_IDS = ("node-", "way-", "relation-")


def merge(rows: Iterable[Row], stored: Mapping[str, Venue], names: Slot, report: Report) -> list[Row]:
    """One row for each venue, with its id: that of the stored venue that it updates, or a new one."""
    distinct = _without_repeats(rows, report)
    ids = _stored_ids(distinct, stored, names.aliases)
    taken = set(stored)
    suffixes: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for at, row in sorted(enumerate(distinct), key=lambda pair: not _has_lasting_id(pair[1])):
        if at in ids:
            venue = _updated(stored[ids[at]], row.venue, names)
        else:
            stem = id_ = row.venue.id if row.venue.id and row.venue.id not in taken else _slug(row.venue.name)
            while id_ in taken:
                id_ = f"{stem}-{next(suffixes[stem])}"
            taken.add(id_)
            venue = replace(row.venue, id=id_)
        distinct[at] = Row(row.sheet, row.number, venue)
    return distinct


def _without_repeats(rows: Iterable[Row], report: Report) -> list[Row]:
    distinct: list[Row] = []
    index: dict[Hashable, int] = {}
    for row in rows:
        venue, signs = row.venue, _marks(row.venue)
        if venue.id:
            signs.insert(0, venue.id if _has_lasting_id(row) else (venue.id, fold(venue.name)))
        repeated = (index[sign] for sign in signs if sign in index and _is_repeat(distinct[index[sign]], row))
        at = next(repeated, len(distinct))
        if at == len(distinct):
            distinct.append(row)
        else:
            distinct[at] = distinct[at]._replace(venue=_completed(distinct[at].venue, row, report))
            report.note(row.sheet.label, "merged", "repeating an earlier venue", row.number)
        index.update(dict.fromkeys(signs, at))
    return distinct


def _is_repeat(first: Row, second: Row) -> bool:
    one, other = first.venue, second.venue
    one_source = first.sheet is second.sheet or (_has_lasting_id(first) and _has_lasting_id(second))
    if one_source and one.id and other.id:
        return one.id == other.id
    # With no address to go by, any difference may be what tells two namesakes apart.
    telling = ("area", "postcode") if _is_placed(one) else one.fields
    return not _are_apart(one, other) and not any(_differ(one, other, slot) for slot in telling)


def _completed(first: Venue, second: Row, report: Report) -> Venue:
    """The first row wins, and the second fills its gaps and adds to its lists."""
    fields = dict(first.fields)
    for slot, value in second.venue.fields.items():
        if not fields.get(slot):
            fields[slot] = value
        elif slot in LISTS:
            values = tuple(dict.fromkeys(first.values(slot) + second.venue.values(slot)))[:MOST_VALUES]
            fields[slot] = held(values)
        elif _differ(first, second.venue, slot):
            reason = f"whose {slot} differs from the earlier row's"
            report.note(second.sheet.label, "distrusted", reason, second.number)
    located = first if first.lat is not None else second.venue
    return replace(first, fields=fields, lat=located.lat, lon=located.lon)


def _updated(old: Venue, new: Venue, names: Slot) -> Venue:
    """Columns that the file lacks, and cells that are damaged, keep what is stored."""
    outdated = dict.fromkeys(("area", "near"), ()) if _are_apart(old, new) else {}
    by_alias = fold(new.name) != fold(old.name) and names.spelling(new.name) == old.name
    name = old.name if by_alias else new.name
    located = new if new.lat is not None else old
    return Venue(old.id, name, old.fields | outdated | new.fields, located.lat, located.lon)


def _stored_ids(
    rows: Sequence[Row], stored: Mapping[str, Venue], aliases: Mapping[str, Sequence[str]]
) -> dict[int, str]:
    """Which stored venue each row updates: by id, then by name and place, then by a name that is unique."""
    if not stored:
        return {}
    matcher, ids = _Matcher(rows, stored, aliases), {}
    for candidates in (matcher.by_id, matcher.by_place, matcher.by_name):
        for at, row in enumerate(rows):
            if at not in ids and (old := matcher.claim(row, candidates(row))):
                ids[at] = old.id
    return ids


class _Matcher:
    def __init__(
        self, rows: Sequence[Row], stored: Mapping[str, Venue], aliases: Mapping[str, Sequence[str]]
    ) -> None:
        self._stored = stored
        self._claimed: set[str] = set()
        self._names = Counter(fold(row.venue.name) for row in rows)
        self._namesakes: dict[str, list[Venue]] = defaultdict(list)
        self._marked: dict[Hashable, list[Venue]] = {}
        for venue in reversed(list(stored.values())):
            for name in map(fold, (venue.name, *aliases.get(venue.name, ()))):
                if name in self._names:
                    self._namesakes[name].append(venue)
                    for mark in _marks(venue, name):
                        self._marked.setdefault(mark, []).append(venue)

    def claim(self, row: Row, candidates: Iterable[Venue]) -> Venue | None:
        for old in candidates:
            # Two ids from one source are two places, even side by side.
            one_source = row.sheet.ontology is not None or old.id.startswith(_OSM_IDS)
            distinct = _has_lasting_id(row) and one_source and old.id != row.venue.id
            if old.id not in self._claimed and not distinct:
                self._claimed.add(old.id)
                return old
        return None

    def by_id(self, row: Row) -> Iterable[Venue]:
        old = self._stored.get(row.venue.id)
        if old and (
            _has_lasting_id(row) or any(_share(old, row.venue, s) for s in ("name", "addr", "phone"))
        ):
            yield old

    def by_place(self, row: Row) -> Iterable[Venue]:
        for mark in _marks(row.venue):
            olds = self._marked.get(mark, [])
            while olds and olds[-1].id in self._claimed:
                olds.pop()
            if olds and not _are_apart(olds[-1], row.venue):
                yield olds[-1]

    def by_name(self, row: Row) -> Iterable[Venue]:
        """A lone namesake is the same venue, perhaps moved, unless it looks like another branch."""
        new, olds = row.venue, self._namesakes.get(fold(row.venue.name), [])
        if len(olds) == self._names[fold(new.name)] == 1:
            old = olds[0]
            mapped = old.lat is not None and new.lat is not None
            telling = ("addr", "locality") if _is_placed(old) and _is_placed(new) else ("locality",)
            elsewhere = _are_apart(old, new) if mapped else any(_differ(old, new, slot) for slot in telling)
            if _share(old, new, "phone") or not elsewhere:
                yield old


def _marks(venue: Venue, name: str = "") -> list[Hashable]:
    """Venues that share any of these are probably one."""
    name, get = fold(name or venue.name), venue.fields.get
    if not _is_placed(venue):
        stated = frozenset((slot, _said(venue, slot)) for slot, value in venue.fields.items() if value)
        return [(name, stated), (name, *(_said(venue, slot) for slot in ("area", "locality", "phone")))]
    found: list[Hashable] = [(name, _said(venue, "addr"), _said(venue, "locality"))] if get("addr") else []
    if venue.lat is not None and venue.lon is not None:
        found.append((name, round(venue.lat, 4), round(venue.lon, 4)))
    return found


def _is_placed(venue: Venue) -> bool:
    return venue.lat is not None or bool(venue.fields.get("addr"))


def metres_apart(first: Venue, second: Venue) -> float:
    """0 if either has no coordinates, since nothing then says that they are apart."""
    if first.lat is None or first.lon is None or second.lat is None or second.lon is None:
        return 0
    east = ((first.lon - second.lon + 180) % 360 - 180) * math.cos(math.radians(first.lat))
    return math.hypot(first.lat - second.lat, east) * METRES_PER_DEGREE


def _are_apart(first: Venue, second: Venue) -> bool:
    return metres_apart(first, second) > _SAME_SPOT


def _differ(first: Venue, second: Venue, slot: str) -> bool:
    """Whether both state the slot, and disagree."""
    return len({_said(first, slot), _said(second, slot)} - {""}) > 1


def _has_lasting_id(row: Row) -> bool:
    """A spreadsheet's ids are often row numbers, which another file uses for other venues."""
    return bool(row.venue.id) and (row.sheet.origin == "osm" or row.sheet.ontology is not None)


def _said(venue: Venue, slot: str) -> str:
    return ",".join([key(value) or value for value in venue.values(slot)])


def _share(old: Venue, new: Venue, slot: str) -> bool:
    return _said(old, slot) == _said(new, slot) != ""


def _slug(name: str) -> str:
    return "-".join(filter(str.isalnum, words(name.replace("'", "").replace("’", ""))))[:80] or "venue"
