"""Step 3: one venue for each place, however many rows and imports describe it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count

from msgspec.structs import replace

from db.importing.data import MOST_VALUES, Row, as_field
from db.importing.geography import metres_apart
from db.importing.report import Report
from db.text import key, words
from db.venue import Venue
from db.vocabulary.fields import LISTS, PLACES
from db.vocabulary.headings import FIELDS, read_heading
from ontology.acts import fold
from ontology.schema import Slot

_SAME_SPOT = 200  # metres
_SAME_DOOR = 10
_CHOICES = {
    *LISTS,
    *PLACES,
    "area",
    "pricerange",
}  # the usual fields of which a venue may have several values
_OSM_IDS = ("node-", "way-", "relation-")


def merge(
    rows: Sequence[Row], stored: Mapping[str, Venue], edited: Sequence[Venue], names: Slot, report: Report
) -> list[Row]:
    """One row for each venue, with its id: that of the stored venue that it updates, or a new one.

    `stored` has the venues as their sources gave them. A row may also match one as the office `edited` it.
    """
    distinct = _without_repeats(rows, report)
    ids = _stored_ids(distinct, [*stored.values(), *edited], names.aliases)
    taken = set(stored)
    suffixes: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for at, row in sorted(enumerate(distinct), key=lambda pair: not _has_lasting_id(pair[1])):
        if at in ids:
            venue = _updated(stored[ids[at]], _without_cut_value(row, stored[ids[at]], report), names)
        else:
            stem = id_ = row.venue.id if row.venue.id and row.venue.id not in taken else _slug(row.venue.name)
            while id_ in taken:
                id_ = f"{stem}-{next(suffixes[stem])}"
            taken.add(id_)
            venue = Venue(id_, row.venue.name, row.venue.fields, row.venue.lat, row.venue.lon)
        distinct[at] = Row(row.sheet, row.number, venue)
    return distinct


def _without_repeats(rows: Sequence[Row], report: Report) -> list[Row]:
    distinct: list[Row] = []
    index: dict[Hashable, int] = {}
    names = [fold(row.venue.name) for row in rows]
    uses = Counter(names)
    for row, name in zip(rows, names, strict=True):
        venue, signs = row.venue, _marks(row.venue) if uses[name] > 1 else []
        if row.sheet.origin == "osm" and venue.lat is not None and venue.lon is not None:
            signs.append((key(name.replace("&", " and ")), round(venue.lat, 2), round(venue.lon, 2)))
        if venue.id:
            signs.insert(0, venue.id if _has_lasting_id(row) else (venue.id, name))
        repeated = [index[sign] for sign in signs if sign in index and _is_repeat(distinct[index[sign]], row)]
        at = repeated[0] if repeated else len(distinct)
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
        return one.id == other.id or _is_mapped_twice(one, other)
    if _are_apart(one, other):
        return False
    if _is_placed(one):
        same_door = _share(one, other, "phone") or (
            one.lat is not None and (one.lat, one.lon) == (other.lat, other.lon)
        )
        telling: Iterable[str] = ("postcode",) if same_door else ("area", "postcode")
    elif _share(one, other, "phone"):
        telling = ("area", "postcode")
    else:  # with no address to go by, any usual field may be what tells two namesakes apart
        telling = FIELDS.intersection(one.fields)
    return not any(_differ(one, other, slot) for slot in telling)


def _is_mapped_twice(one: Venue, other: Venue) -> bool:
    """OpenStreetMap often has one place as a point and as a building, or as a building and as a site."""
    shapes = {venue.id.partition("-")[0] for venue in (one, other) if venue.id.startswith(_OSM_IDS)}
    return len(shapes) == 2 and not are_branches(one, other) and not _differ(one, other, "type")


def _completed(first: Venue, second: Row, report: Report) -> Venue:
    """The first row wins, and the second fills its gaps and adds to its lists and its attributes."""
    fields = dict(first.fields)
    for slot, value in second.venue.fields.items():
        if not fields.get(slot):
            fields[slot] = value
        elif _is_additive(slot, first, second):
            spelt = {fold(each): each for each in first.values(slot)}
            added = (each for each in second.venue.values(slot) if fold(each) not in spelt)
            fields[slot] = as_field((*spelt.values(), *added)[:MOST_VALUES])
        elif _differ(first, second.venue, slot):
            reason = f"whose {slot} differs from the earlier row's"
            report.note(second.sheet.label, "distrusted", reason, second.number)
    located = first if first.lat is not None else second.venue
    return replace(first, fields=fields, lat=located.lat, lon=located.lon)


def _is_additive(slot: str, first: Venue, second: Row) -> bool:
    """Whether a further value adds to the first, as another meal does, rather than contradicting it."""
    values = first.values(slot) + second.venue.values(slot)
    if slot == "hours":  # one row for each day
        return len({read_heading(value.split()[0]).weekday for value in values} - {""}) == len(values)
    return slot in _CHOICES or not (slot in FIELDS or "@" in slot or {"true", "false"}.issuperset(values))


def _without_cut_value(row: Row, old: Venue, report: Report) -> Venue:
    """A row that stops partway through the stored value was cut off there."""
    field, new = row.last_field, row.venue
    stored, stated = (_said(venue, field) for venue in (old, new))
    if field not in new.fields or stored == stated or not stored.startswith(stated):
        return new
    report.note(row.sheet.label, "distrusted", f"whose {field} seems to be cut off", row.number)
    return replace(new, fields={name: value for name, value in new.fields.items() if name != field})


def _updated(old: Venue, new: Venue, names: Slot) -> Venue:
    """Columns that the file lacks, and cells that are damaged, keep what is stored."""
    outdated = dict.fromkeys(("area", "near"), ()) if _are_apart(old, new) else {}
    for translation in (name for name in old.fields if "@" in name):
        if _differ(old, new, translation.partition("@")[0]):
            outdated[translation] = ()
    by_alias = fold(new.name) != fold(old.name) and names.spelling(new.name) == old.name
    name = old.name if by_alias else new.name
    located = new if new.lat is not None else old
    return Venue(old.id, name, old.fields | outdated | new.fields, located.lat, located.lon)


def _stored_ids(
    rows: Sequence[Row], stored: Sequence[Venue], aliases: Mapping[str, Sequence[str]]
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
        self, rows: Sequence[Row], stored: Sequence[Venue], aliases: Mapping[str, Sequence[str]]
    ) -> None:
        self._versions: dict[str, list[Venue]] = defaultdict(list)
        self._claimed: set[str] = set()
        self._names = Counter(fold(row.venue.name) for row in rows)
        self._namesakes: dict[str, dict[str, Venue]] = defaultdict(dict)  # by name, then by id
        self._marked: dict[Hashable, list[Venue]] = {}
        for venue in reversed(stored):
            self._versions[venue.id].append(venue)
            for name in map(fold, (venue.name, *aliases.get(venue.name, ()))):
                if name in self._names:
                    self._namesakes[name][venue.id] = venue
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
        for old in self._versions.get(row.venue.id, ()):
            if _has_lasting_id(row) or any(_share(old, row.venue, s) for s in ("name", "addr", "phone")):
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
        new, olds = row.venue, self._namesakes.get(fold(row.venue.name), {})
        if len(olds) == self._names[fold(new.name)] == 1:
            [old] = olds.values()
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


def are_branches(first: Venue, second: Venue) -> bool:
    """Whether two namesakes are plainly in different places."""
    if first.lat is not None and second.lat is not None:
        apart = metres_apart(first, second)
        return apart > _SAME_SPOT or (apart > _SAME_DOOR and _differ(first, second, "addr"))
    return _differ(first, second, "locality") or (
        _differ(first, second, "addr") and not _share(first, second, "phone")
    )


def _are_apart(first: Venue, second: Venue) -> bool:
    return metres_apart(first, second) > _SAME_SPOT


def _differ(first: Venue, second: Venue, slot: str) -> bool:
    """Whether both state the slot, and disagree."""
    return len({_said(first, slot), _said(second, slot)} - {""}) > 1


def _has_lasting_id(row: Row) -> bool:
    """A spreadsheet's ids are often row numbers, which another file uses for other venues."""
    return bool(row.venue.id) and (row.sheet.origin == "osm" or row.sheet.ontology is not None)


def _said(venue: Venue, slot: str) -> str:
    if isinstance(value := venue.name if slot == "name" else venue.fields.get(slot, ""), str):
        return value and (key(value) or value)
    return ",".join([key(each) or each for each in value])


def _share(old: Venue, new: Venue, slot: str) -> bool:
    return _said(old, slot) == _said(new, slot) != ""


def _slug(name: str) -> str:
    return "-".join(filter(str.isalnum, words(name.replace("'", "").replace("’", ""))))[:80] or "venue"
