"""Telling when two rows, or a row and a stored venue, are the same place."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import count

from msgspec.structs import replace

from db.importing.places import metres_apart
from db.importing.report import Report
from db.importing.rows import Row
from db.importing.vocabulary import key, words
from db.venue import Venue
from ontology.acts import fold

_SAME_SPOT = 200  # metres
_MOST_VALUES = 50
_OSM_IDS = ("node-", "way-", "relation-")
_PARTICULARS = ("addr", "postcode", "area", "locality", "phone")


def merge(rows: Iterable[Row], stored: Mapping[str, Venue], report: Report) -> list[Row]:
    """One row for each venue, with its id: that of the stored venue that it updates, or a new one."""
    distinct = _without_repeats(rows, report)
    ids = _stored_ids(distinct, stored)
    taken = {*stored, *ids.values()}
    suffixes: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for at in sorted(range(len(distinct)), key=lambda at: not _has_lasting_id(distinct[at])):
        row = distinct[at]
        if at not in ids:
            id_ = row.venue.id[:200]
            stem = id_ = id_ if id_ and id_ not in taken else _slug(row.venue.name)
            while id_ in taken:
                id_ = f"{stem}-{next(suffixes[stem])}"
            taken.add(ids.setdefault(at, id_))
        venue = _updated(stored[ids[at]], row.venue) if ids[at] in stored else replace(row.venue, id=ids[at])
        distinct[at] = row._replace(venue=venue)
    return distinct


def _without_repeats(rows: Iterable[Row], report: Report) -> list[Row]:
    distinct: list[Row] = []
    index: dict[Hashable, int] = {}
    for row in rows:
        marks = _marks(row.venue)
        if row.venue.id:
            marks.insert(0, row.venue.id if _has_lasting_id(row) else (row.venue.id, fold(row.venue.name)))
        at = next(
            (index[m] for m in marks if m in index and _is_repeat(distinct[index[m]], row)), len(distinct)
        )
        if at == len(distinct):
            distinct.append(row)
        else:
            distinct[at] = distinct[at]._replace(venue=_completed(distinct[at], row, report))
            report.note(row.sheet.label, "merged", "repeating an earlier venue", row.number)
        index.update(dict.fromkeys(marks, at))
    return distinct


def _marks(venue: Venue) -> list[Hashable]:
    """Venues that share any of these are probably one."""
    name, get = fold(venue.name), venue.fields.get
    marks: list[Hashable] = []
    if addr := get("addr"):
        marks.append((name, key(str(addr)), get("locality") or None))
    if venue.lat is not None and venue.lon is not None:
        marks.append((name, round(venue.lat, 4), round(venue.lon, 4)))
    return marks or [(name, *(key(str(get(slot) or "")) for slot in _PARTICULARS))]


def _is_repeat(first: Row, second: Row) -> bool:
    one_source = first.sheet is second.sheet or (_has_lasting_id(first) and _has_lasting_id(second))
    if one_source and first.venue.id and second.venue.id:
        return first.venue.id == second.venue.id
    return metres_apart(first.venue, second.venue) <= _SAME_SPOT


def _has_lasting_id(row: Row) -> bool:
    """A spreadsheet's ids are often row numbers, which another file uses for other venues."""
    return bool(row.venue.id) and (row.sheet.origin == "osm" or row.sheet.ontology is not None)


def _completed(first: Row, second: Row, report: Report) -> Venue:
    """The first row wins, and the second fills its gaps and adds to its lists."""
    fields = dict(first.venue.fields)
    for slot, value in second.venue.fields.items():
        if not fields.get(slot):
            fields[slot] = value
        elif slot in ("type", "food", "drinks", "music", "near", "alias"):
            values = tuple(dict.fromkeys(first.venue.values(slot) + second.venue.values(slot)))[:_MOST_VALUES]
            fields[slot] = values if values[1:] else values[0]
        elif value and key(str(value)) != key(str(fields[slot])):
            report.note(
                second.sheet.label,
                "distrusted",
                f"whose {slot} differs from the earlier row's",
                second.number,
            )
    located = first.venue if first.venue.lat is not None else second.venue
    return replace(first.venue, fields=fields, lat=located.lat, lon=located.lon)


def _stored_ids(rows: list[Row], stored: Mapping[str, Venue]) -> dict[int, str]:
    """Which stored venue each row updates: by id, then by name and place, then by a name that is unique."""
    if not stored:
        return {}
    names = Counter(fold(row.venue.name) for row in rows)
    namesakes: dict[str, list[Venue]] = defaultdict(list)
    by_mark: dict[Hashable, list[Venue]] = defaultdict(list)
    for venue in stored.values():
        if (name := fold(venue.name)) in names:
            namesakes[name].append(venue)
            for mark in _marks(venue):
                by_mark[mark].append(venue)

    def by_id(row: Row) -> Iterable[Venue]:
        old = stored.get(row.venue.id)
        alike = old and (fold(old.name) == fold(row.venue.name) or _share(old, row.venue, "addr", "phone"))
        return [old] if old and (alike or _has_lasting_id(row)) else []

    def by_place(row: Row) -> Iterable[Venue]:
        for mark in _marks(row.venue):
            while by_mark[mark] and by_mark[mark][-1].id in claimed:
                by_mark[mark].pop()
            yield from (old for old in by_mark[mark][-1:] if metres_apart(old, row.venue) <= _SAME_SPOT)

    def by_name(row: Row) -> Iterable[Venue]:
        olds = namesakes[name := fold(row.venue.name)]
        return olds if names[name] == len(olds) == 1 and _could_be(olds[0], row.venue) else []

    for olds in by_mark.values():
        olds.reverse()
    ids: dict[int, str] = {}
    claimed: set[str] = set()
    for candidates in (by_id, by_place, by_name):
        for at, row in enumerate(rows):
            if at in ids or (candidates is not by_id and row.sheet.ontology and row.venue.id):
                continue
            free = (
                old for old in candidates(row) if old.id not in claimed and not _are_two_objects(old, row)
            )
            if old := next(free, None):
                ids[at] = old.id
                claimed.add(old.id)
    return ids


def _are_two_objects(old: Venue, row: Row) -> bool:
    """OpenStreetMap gives each place an id of its own."""
    return row.sheet.origin == "osm" and old.id != row.venue.id != "" and old.id.startswith(_OSM_IDS)


def _share(old: Venue, new: Venue, *slots: str) -> bool:
    return any(
        new.values(slot) and key(str(old.values(slot))) == key(str(new.values(slot))) for slot in slots
    )


def _could_be(old: Venue, new: Venue) -> bool:
    """Whether a namesake is the same venue, perhaps moved, rather than another branch."""
    if _share(old, new, "phone") or (old.lat is not None and new.lat is not None):
        return _share(old, new, "phone") or metres_apart(old, new) <= _SAME_SPOT
    stated = [slot for slot in ("addr", "locality") if old.values(slot) and new.values(slot)]
    return all(_share(old, new, slot) for slot in stated)


def _updated(old: Venue, new: Venue) -> Venue:
    """Columns that the file lacks, and cells that are damaged, keep what is stored."""
    located = new if new.lat is not None else old
    return Venue(old.id, new.name, old.fields | new.fields, located.lat, located.lon)


def _slug(name: str) -> str:
    return "-".join(words(name.replace("'", "").replace("’", "")))[:80] or "venue"
