"""A worker's copy of one revision of the town, indexed for counting matches."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from db.venue import Venue
from ontology.acts import fold
from ontology.schema import Ontology

Pairs = tuple[tuple[str, str], ...]

SAMPLE_SIZE = 200


class Town:
    """Never changes: an edit makes a new one.

    Each value keeps a list of rows. Only values that are searched for get a bit set, in a bounded cache,
    because a bit set for each of 100,000 names would take hundreds of megabytes.
    """

    def __init__(self, ontology: Ontology, venues: Iterable[Venue], revision: int = 0) -> None:
        self.ontology = ontology
        self.revision = revision
        self.rows = list(venues)
        self.venues = {venue.id: venue for venue in self.rows}
        self._postings = {slot: self._index(slot) for slot in ontology.informable}
        self._filled = {
            slot: self._bit_set([row for rows in postings.values() for row in rows])
            for slot, postings in self._postings.items()
        }
        self._having = lru_cache(maxsize=2048)(self._find_having)
        self.search = lru_cache(maxsize=4096)(self._search)

    def __reduce__(self) -> tuple[type["Town"], tuple[Ontology, list[Venue], int]]:
        return Town, (self.ontology, self.rows, self.revision)

    def _search(self, wanted: Pairs = (), refused: Pairs = (), unknown_fits: bool = False) -> "Matches":
        """Venues with every wanted value and no refused one. Slots must be searchable.

        With `unknown_fits`, a venue whose field is missing is kept too: it might match.
        """
        everything = bits = (1 << len(self.rows)) - 1
        for pairs, keep in ((wanted, True), (refused, False)):
            for slot, value in pairs:
                having = self._having(slot, value)
                fitting = having if keep else self._filled[slot] ^ having
                bits &= fitting | (everything ^ self._filled[slot]) if unknown_fits else fitting
        return Matches(self, bits)

    @cached_property
    def coordinates(self) -> NDArray[np.float64]:
        """(rows, 2) latitudes and longitudes, NaN where they are not known."""
        return np.array([(venue.lat, venue.lon) for venue in self.rows], dtype=float).reshape(-1, 2)

    def _index(self, slot: str) -> dict[str, list[int]]:
        by_spelling: dict[str, list[int]] = {}
        for row, venue in enumerate(self.rows):
            for value in venue.values(slot):
                by_spelling.setdefault(value, []).append(row)
        postings: dict[str, list[int]] = {}
        for value, rows in by_spelling.items():
            postings.setdefault(fold(value), []).extend(rows)
        return postings

    def _find_having(self, slot: str, value: str) -> int:
        return self._bit_set(self._postings[slot].get(fold(value), []))

    def _bit_set(self, rows: list[int]) -> int:
        flags = np.zeros(len(self.rows), dtype=bool)
        flags[rows] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class Matches:
    """The venues that a search found, in the town's order."""

    def __init__(self, town: Town, bits: int) -> None:
        self._town = town
        self._bits = bits
        self._splits: dict[str, Counter[str]] = {}
        self.count = bits.bit_count()

    def __iter__(self) -> Iterator[Venue]:
        rest, row = self._bits, -1
        while rest:
            step = (rest & -rest).bit_length()
            rest, row = rest >> step, row + step
            yield self._town.rows[row]

    def page(self, offset: int, limit: int) -> list[Venue]:
        return [self._town.rows[row] for row in self._rows()[offset : offset + limit].tolist()]

    @cached_property
    def sample(self) -> list[Venue]:
        """All of them, or an even spread of about `SAMPLE_SIZE`."""
        if self.count <= 8:
            return list(self)
        return [self._town.rows[row] for row in self._rows()[:: -(-self.count // SAMPLE_SIZE)].tolist()]

    def split(self, slot: str) -> Counter[str]:
        """How many of the sample have each value of a slot; "" counts those that have none."""
        if slot not in self._splits:
            self._splits[slot] = Counter([v for venue in self.sample for v in venue.values(slot) or ("",)])
        return self._splits[slot]

    def nearest(self, lat: float, lon: float, limit: int) -> list[Venue]:
        """The closest venues, among those that have coordinates."""
        rows = self._rows()
        north, east = (self._town.coordinates[rows] - (lat, lon)).T
        squares = north**2 + (((east + 180) % 360 - 180) * np.cos(np.radians(lat))) ** 2
        order = (at for at in np.argsort(squares) if not np.isnan(squares[at]))
        return [self._town.rows[rows[at]] for at in islice(order, limit)]

    def _rows(self) -> NDArray[np.intp]:
        packed = np.frombuffer(self._bits.to_bytes(-(-self._bits.bit_length() // 8), "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))
