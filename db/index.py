"""Counting and listing the venues that meet some constraints, with bit sets. The first row is the top bit."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache, partial
from itertools import chain
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from db.distance import METRES_PER_DEGREE, Positions, line_between
from db.names import Lines, is_in_street
from db.opening import Timetables
from db.query import Moments, Pairs
from db.text import words
from db.venue import Venue
from db.vocabulary.fields import is_free
from ontology.acts import NAME, fold
from ontology.schema import FREE, Ontology, Role

SAMPLE_SIZE = 200
MOST_OPENINGS = 128  # times for which the open venues are remembered


class Postings(NamedTuple):
    """One slot's index: row `rows[i]` has the value whose code is `codes[i]`."""

    code_of: Mapping[str, int] = MappingProxyType({})  # by folded value
    rows: NDArray[np.intp] = np.empty(0, np.intp)
    codes: NDArray[np.intp] = np.empty(0, np.intp)

    def keeping(self, kept: NDArray[np.bool_]) -> "Postings":
        """Without the other rows, and with the gaps closed."""
        stays = kept[self.rows]
        return Postings(self.code_of, (np.cumsum(kept) - 1)[self.rows[stays]], self.codes[stays])

    def adding(self, slot: str, venues: list[Venue], first_row: int) -> "Postings":
        held = [venue.values(slot) for venue in venues]
        values = list(chain.from_iterable(held))
        code_of = dict(self.code_of)
        spelt = {value: code_of.setdefault(fold(value), len(code_of)) for value in set(values)}
        rows = np.repeat(np.arange(len(held)) + first_row, np.fromiter(map(len, held), np.intp))
        codes = np.fromiter(map(spelt.__getitem__, values), np.intp)
        return Postings(code_of, np.append(self.rows, rows), np.append(self.codes, codes))


class Index:
    """Only values that are searched for get a bit set, in a bounded cache, because a bit set for each of
    100,000 names would take hundreds of megabytes.
    """

    def __init__(self, rows: list[Venue], postings: Mapping[str, Postings], ontology: Ontology) -> None:
        self.rows = rows
        self.postings = postings
        self._ontology = ontology
        self._openings: dict[Moments, tuple[int, int]] = {}
        self._everything = (1 << len(rows)) - 1
        self._filled = {slot: _bit_set(len(rows), index.rows) for slot, index in postings.items()}
        lines = cache(partial(_lines, rows))
        self._having = lru_cache(maxsize=2048)(partial(_having, rows, postings, ontology, lines))
        if (price := ontology.slot_for(Role.PRICE)) in postings:
            self._filled[price] |= self._having(price, FREE)

    def search(self, wanted: Pairs = ()) -> "Matches":
        """Venues with a wanted value in each wanted slot, searchable or an address. Closed ones count too."""
        return Matches(self, self._meeting(wanted, (), False))

    def find(
        self,
        wanted: Pairs,
        excluded: Pairs,
        open_at: Moments,
        unknown_fits: bool,
        unknown_hours_fit: bool,
        too_dear: frozenset[str],
    ) -> "Matches":
        """The venues that could be offered. With `unknown_fits`, those that lack a field are kept too."""
        bits = self._meeting(wanted, excluded, unknown_fits)
        if closed := self._ontology.slot_for(Role.CLOSED):
            bits &= ~self._having(closed, "true")
        if too_dear:
            code_of, rows, codes = self.postings[self._ontology.slot_for(Role.TARIFF)]
            bits &= ~_bit_set(len(self.rows), rows[np.isin(codes, [code_of[fold(p)] for p in too_dear])])
        if open_at:
            known_open, unknown = self._opening(open_at)
            bits &= known_open | unknown if unknown_fits or unknown_hours_fit else known_open
        return Matches(self, bits)

    def count_called(self, name: str) -> int:
        """The count of a search for a name, without the bit set that would crowd others out of the cache."""
        code = self.postings[NAME].code_of.get(fold(name))
        return 0 if code is None else int(self._namesakes[code])

    @cached_property
    def _namesakes(self) -> NDArray[np.intp]:
        return np.bincount(self.postings[NAME].codes, minlength=len(self.postings[NAME].code_of))

    def _meeting(self, wanted: Pairs, excluded: Pairs, unknown_fits: bool) -> int:
        having: dict[str, int] = {}
        for slot, value in wanted:
            having[slot] = having.get(slot, 0) | self._having(slot, value)
        lacking = [(slot, self._filled[slot] ^ self._having(slot, value)) for slot, value in excluded]
        bits = self._everything
        for slot, fitting in (*having.items(), *lacking):
            bits &= fitting | self._everything ^ self._filled[slot] if unknown_fits else fitting
        return bits

    def _opening(self, moments: Moments) -> tuple[int, int]:
        """Those that are open, and those that may be."""
        if (found := self._openings.get(moments)) is None:
            known_open, unknown = self.timetables.at(moments)
            found = _packed(known_open), _packed(unknown)
            self._openings = dict([*list(self._openings.items())[-MOST_OPENINGS:], (moments, found)])
        return found

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {venue.id: row for row, venue in enumerate(self.rows)}

    @cached_property
    def timetables(self) -> Timetables:
        return Timetables(self.rows, self._ontology)

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.coordinates)

    @cached_property
    def coordinates(self) -> NDArray[np.float64]:
        """(rows, 2) latitudes and longitudes, NaN where they are not known."""
        return np.array([(venue.lat, venue.lon) for venue in self.rows], dtype=float).reshape(-1, 2)


class Matches:
    """The venues that a search found, in the town's order."""

    def __init__(self, index: Index, bits: int) -> None:
        self._index = index
        self._bits = bits
        self._splits: dict[str, Counter[str]] = {}
        self._commonest: dict[str, list[str]] = {}
        self.count = bits.bit_count()

    def __iter__(self) -> Iterator[Venue]:
        rest = self._bits
        while rest:
            yield self._index.rows[-rest.bit_length()]
            rest ^= 1 << rest.bit_length() - 1

    def page(self, offset: int, limit: int) -> list[Venue]:
        return [self._index.rows[row] for row in self._rows()[offset : offset + limit].tolist()]

    def among(self, ids: Iterable[str]) -> list[Venue]:
        """Those that have these ids, in that order."""
        index, flags = self._index, self._flags()
        return [index.rows[row] for row in map(index.row_of.__getitem__, ids) if flags[row]]

    def keeping(self, venues: Iterable[Venue]) -> "Matches":
        """Those that are among these venues."""
        rows = np.array([self._index.row_of[venue.id] for venue in venues], np.intp)
        return Matches(self._index, self._bits & _bit_set(len(self._index.rows), rows))

    @cached_property
    def sample(self) -> list[Venue]:
        """All of them, or an even spread of about `SAMPLE_SIZE`."""
        if self.count <= 8:
            return list(self)
        return [self._index.rows[row] for row in self._rows()[:: -(-self.count // SAMPLE_SIZE)].tolist()]

    def split(self, slot: str) -> Counter[str]:
        """How many of the sample have each value of a slot; "" counts those that have none."""
        if slot not in self._splits:
            self._splits[slot] = Counter([v for venue in self.sample for v in venue.values(slot) or ("",)])
        return self._splits[slot]

    def commonest(self, slot: str) -> list[str]:
        """Every value that these venues have in a slot, folded, with the commonest first."""
        if slot not in self._commonest:
            code_of, rows, codes = self._index.postings[slot]
            counts = np.bincount(codes[self._flags()[rows]], minlength=len(code_of))
            values = [value for value, code in code_of.items() if counts[code]]
            self._commonest[slot] = sorted(values, key=lambda value: (-counts[code_of[value]], value))
        return self._commonest[slot]

    @cached_property
    def centre(self) -> tuple[float, float] | None:
        """The median position of those that have one."""
        points = self._index.coordinates[self._rows()]
        if not len(points := points[~np.isnan(points[:, 0])]):
            return None
        lat, lon = np.median(points, axis=0).tolist()
        return lat, lon

    def nearest(self, lat: float, lon: float, limit: int) -> list[Venue]:
        """The closest venues, among those that have coordinates."""
        rows = self._index.positions.nearest(lat, lon, limit, self._flags()) if self.count and limit else []
        return [self._index.rows[row] for row in rows]

    @property
    def are_placed(self) -> bool:
        """Whether they all have coordinates."""
        return not np.isnan(self._index.coordinates[self._flags(), 0]).any()

    def has_one_within(self, lat: float, lon: float, metres: float) -> bool:
        """Whether any is this near to a point. Only the nearest is measured."""
        ends = [(venue.lat or 0.0, venue.lon or 0.0) for venue in self.nearest(lat, lon, 1)]
        return any(line_between((lat, lon), end)[0] <= metres for end in ends)

    def within(self, lat: float, lon: float, metres: float) -> "Matches":
        """Those that are about this near to a point, or nearer."""
        rows = self._rows()
        north, east = ((self._index.coordinates[rows] - (lat, lon)) * (1, np.cos(np.radians(lat)))).T
        near = rows[np.hypot(north, east) * METRES_PER_DEGREE <= metres]
        return Matches(self._index, _bit_set(len(self._index.rows), near))

    def _rows(self) -> NDArray[np.intp]:
        return np.flatnonzero(self._flags())

    def _flags(self) -> NDArray[np.bool_]:
        size = len(self._index.rows)
        packed = np.frombuffer((self._bits << -size % 8).to_bytes((size + 7) // 8), np.uint8)
        return np.unpackbits(packed, count=size).view(bool)


def _lines(venues: list[Venue], slot: str) -> Lines:
    return Lines(" ".join(venue.values(slot)) for venue in venues)


def _having(
    venues: list[Venue],
    postings: Mapping[str, Postings],
    ontology: Ontology,
    lines: Callable[[str], Lines],
    slot: str,
    value: str,
) -> int:
    if slot not in postings:  # an address, which is too seldom searched to be worth an index
        likely = lines(slot).having(words(value))
        found = [row for row in likely if is_in_street(value, " ".join(venues[row].values(slot)))]
        return _bit_set(len(venues), np.array(found, np.intp))
    code_of, rows, codes = postings[slot]
    wanted = [code_of.get(fold(member), -1) for member in ontology.by_name[slot].covered(value)]
    having = _bit_set(len(venues), np.concatenate([rows[codes == code] for code in wanted]))
    tariffs = postings.get(ontology.slot_for(Role.TARIFF))
    if tariffs and value == FREE and ontology.role_of(slot) is Role.PRICE:  # a price stands in for a blank
        free = np.isin(tariffs.codes, [code for text, code in tariffs.code_of.items() if is_free(text)])
        having |= _bit_set(len(venues), tariffs.rows[free]) & ~_bit_set(len(venues), rows)
    return having


def _bit_set(size: int, rows: NDArray[np.intp]) -> int:
    flags = np.zeros(size, dtype=bool)
    flags[rows] = True
    return _packed(flags)


def _packed(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags).tobytes()) >> -len(flags) % 8
