"""A worker's copy of one revision of the town, indexed for counting matches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from itertools import chain, compress, islice
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from db.venue import Venue
from ontology.acts import fold
from ontology.schema import Ontology

Pairs = tuple[tuple[str, str], ...]

SAMPLE_SIZE = 200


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

    def __init__(self, rows: list[Venue], postings: Mapping[str, Postings]) -> None:
        self.rows = rows
        self.postings = postings
        self._filled = {slot: _bit_set(len(rows), index.rows) for slot, index in postings.items()}
        self._having = lru_cache(maxsize=2048)(partial(_having, len(rows), postings))

    def search(self, wanted: Pairs = (), refused: Pairs = (), unknown_fits: bool = False) -> "Matches":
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


class Town:
    """Never changes: an edit makes a new one.

    Nothing that it caches refers back to it, so an outdated town is freed at once.
    """

    def __init__(
        self,
        ontology: Ontology,
        venues: Iterable[Venue],
        revision: int = 0,
        postings: Mapping[str, Postings] = {},
    ) -> None:
        self.ontology = ontology
        self.revision = revision
        self.rows = list(venues)
        self.venues = {venue.id: venue for venue in self.rows}
        self._index = Index(
            self.rows,
            {
                slot: postings.get(slot) or Postings().adding(slot, self.rows, 0)
                for slot in ontology.informable
            },
        )
        self.search = lru_cache(maxsize=4096)(self._index.search)

    @property
    def coordinates(self) -> NDArray[np.float64]:
        return self._index.coordinates

    def edited(self, ontology: Ontology, changes: Mapping[str, Venue | None], revision: int) -> "Town":
        """The town after some venues were put, which moves them to the end, or deleted (None)."""
        kept = np.array([venue.id not in changes for venue in self.rows], dtype=bool)
        rows = list(compress(self.rows, kept.tolist()))
        added = [venue for venue in changes.values() if venue]
        postings = {
            slot: index.keeping(kept).adding(slot, added, len(rows))
            for slot, index in self._index.postings.items()
        }
        return Town(ontology, rows + added, revision, postings)

    def __reduce__(self) -> tuple[type["Town"], tuple[Ontology, list[Venue], int]]:
        return Town, (self.ontology, self.rows, self.revision)


class Matches:
    """The venues that a search found, in the town's order."""

    def __init__(self, index: Index, bits: int) -> None:
        self._index = index
        self._bits = bits
        self._splits: dict[str, Counter[str]] = {}
        self.count = bits.bit_count()

    def __iter__(self) -> Iterator[Venue]:
        rest, row = self._bits, -1
        while rest:
            step = (rest & -rest).bit_length()
            rest, row = rest >> step, row + step
            yield self._index.rows[row]

    def page(self, offset: int, limit: int) -> list[Venue]:
        return [self._index.rows[row] for row in self._rows()[offset : offset + limit].tolist()]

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

    def nearest(self, lat: float, lon: float, limit: int) -> list[Venue]:
        """The closest venues, among those that have coordinates."""
        rows = self._rows()
        north, east = (self._index.coordinates[rows] - (lat, lon)).T
        squares = north**2 + (((east + 180) % 360 - 180) * np.cos(np.radians(lat))) ** 2
        order = (at for at in np.argsort(squares) if not np.isnan(squares[at]))
        return [self._index.rows[rows[at]] for at in islice(order, limit)]

    def _rows(self) -> NDArray[np.intp]:
        packed = np.frombuffer(self._bits.to_bytes(-(-self._bits.bit_length() // 8), "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))


def _having(size: int, postings: Mapping[str, Postings], slot: str, value: str) -> int:
    code_of, rows, codes = postings[slot]
    return _bit_set(size, rows[codes == code_of.get(fold(value), -1)])


def _bit_set(size: int, rows: NDArray[np.intp]) -> int:
    flags = np.zeros(size, dtype=bool)
    flags[rows] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
