"""One venue for each place, however many rows and imports describe it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import count

from msgspec.structs import replace

from db.importing.cleaning import LISTS, MOST_VALUES
from db.importing.identity import are_apart, differ, has_lasting_id, is_placed, marks, stored_ids
from db.importing.report import Report
from db.importing.rows import Row
from db.importing.vocabulary import words
from db.venue import Venue
from ontology.acts import fold
from ontology.schema import Slot


def merge(rows: Iterable[Row], stored: Mapping[str, Venue], names: Slot, report: Report) -> list[Row]:
    """One row for each venue, with its id: that of the stored venue that it updates, or a new one."""
    distinct = _without_repeats(rows, report)
    ids = stored_ids(distinct, stored, names.aliases)
    taken = set(stored)
    suffixes: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for at, row in sorted(enumerate(distinct), key=lambda pair: not has_lasting_id(pair[1])):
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
        venue, signs = row.venue, marks(row.venue)
        if venue.id:
            signs.insert(0, venue.id if has_lasting_id(row) else (venue.id, fold(venue.name)))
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
    one_source = first.sheet is second.sheet or (has_lasting_id(first) and has_lasting_id(second))
    if one_source and one.id and other.id:
        return one.id == other.id
    # With no address to go by, any difference may be what tells two namesakes apart.
    telling = ("area", "postcode") if is_placed(one) else one.fields
    return not are_apart(one, other) and not any(differ(one, other, slot) for slot in telling)


def _completed(first: Venue, second: Row, report: Report) -> Venue:
    """The first row wins, and the second fills its gaps and adds to its lists."""
    fields = dict(first.fields)
    for slot, value in second.venue.fields.items():
        if not fields.get(slot):
            fields[slot] = value
        elif slot in LISTS:
            values = tuple(dict.fromkeys(first.values(slot) + second.venue.values(slot)))[:MOST_VALUES]
            fields[slot] = values if values[1:] else values[0]
        elif differ(first, second.venue, slot):
            reason = f"whose {slot} differs from the earlier row's"
            report.note(second.sheet.label, "distrusted", reason, second.number)
    located = first if first.lat is not None else second.venue
    return replace(first, fields=fields, lat=located.lat, lon=located.lon)


def _updated(old: Venue, new: Venue, names: Slot) -> Venue:
    """Columns that the file lacks, and cells that are damaged, keep what is stored."""
    outdated = dict.fromkeys(("area", "near"), ()) if are_apart(old, new) else {}
    by_alias = fold(new.name) != fold(old.name) and names.spelling(new.name) == old.name
    name = old.name if by_alias else new.name
    located = new if new.lat is not None else old
    return Venue(old.id, name, old.fields | outdated | new.fields, located.lat, located.lon)


def _slug(name: str) -> str:
    return "-".join(filter(str.isalnum, words(name.replace("'", "").replace("’", ""))))[:80] or "venue"
