"""Telling when a row and a venue are the same place."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from db.importing.places import metres_apart
from db.importing.rows import Row
from db.importing.vocabulary import key
from db.venue import Venue
from ontology.acts import fold

_SAME_SPOT = 200  # metres
_OSM_IDS = ("node-", "way-", "relation-")


def marks(venue: Venue, name: str = "") -> list[Hashable]:
    """Venues that share any of these are probably one."""
    name, get = fold(name or venue.name), venue.fields.get
    if not is_placed(venue):
        stated = frozenset((slot, _said(venue, slot)) for slot, value in venue.fields.items() if value)
        return [(name, stated), (name, *(_said(venue, slot) for slot in ("area", "locality", "phone")))]
    found: list[Hashable] = [(name, _said(venue, "addr"), _said(venue, "locality"))] if get("addr") else []
    if venue.lat is not None and venue.lon is not None:
        found.append((name, round(venue.lat, 4), round(venue.lon, 4)))
    return found


def is_placed(venue: Venue) -> bool:
    return venue.lat is not None or bool(venue.fields.get("addr"))


def are_apart(first: Venue, second: Venue) -> bool:
    return metres_apart(first, second) > _SAME_SPOT


def differ(first: Venue, second: Venue, slot: str) -> bool:
    """Whether both state the slot, and disagree."""
    return len({_said(first, slot), _said(second, slot)} - {""}) > 1


def has_lasting_id(row: Row) -> bool:
    """A spreadsheet's ids are often row numbers, which another file uses for other venues."""
    return bool(row.venue.id) and (row.sheet.origin == "osm" or row.sheet.ontology is not None)


def stored_ids(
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
                    for mark in marks(venue, name):
                        self._marked.setdefault(mark, []).append(venue)

    def claim(self, row: Row, candidates: Iterable[Venue]) -> Venue | None:
        for old in candidates:
            # Two ids from one source are two places, even side by side.
            one_source = row.sheet.ontology is not None or old.id.startswith(_OSM_IDS)
            distinct = has_lasting_id(row) and one_source and old.id != row.venue.id
            if old.id not in self._claimed and not distinct:
                self._claimed.add(old.id)
                return old
        return None

    def by_id(self, row: Row) -> Iterable[Venue]:
        old = self._stored.get(row.venue.id)
        if old and (has_lasting_id(row) or any(_share(old, row.venue, s) for s in ("name", "addr", "phone"))):
            yield old

    def by_place(self, row: Row) -> Iterable[Venue]:
        for mark in marks(row.venue):
            olds = self._marked.get(mark, [])
            while olds and olds[-1].id in self._claimed:
                olds.pop()
            if olds and not are_apart(olds[-1], row.venue):
                yield olds[-1]

    def by_name(self, row: Row) -> Iterable[Venue]:
        """A lone namesake is the same venue, perhaps moved, unless it looks like another branch."""
        new, olds = row.venue, self._namesakes.get(fold(row.venue.name), [])
        if len(olds) == self._names[fold(new.name)] == 1:
            old = olds[0]
            mapped = old.lat is not None and new.lat is not None
            telling = ("addr", "locality") if is_placed(old) and is_placed(new) else ("locality",)
            elsewhere = are_apart(old, new) if mapped else any(differ(old, new, slot) for slot in telling)
            if _share(old, new, "phone") or not elsewhere:
                yield old


def _said(venue: Venue, slot: str) -> str:
    return ",".join([key(value) or value for value in venue.values(slot)])


def _share(old: Venue, new: Venue, slot: str) -> bool:
    return _said(old, slot) == _said(new, slot) != ""
