"""A worker's copy of one revision of the town."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from db.index import Index, Matches, Postings
from db.venue import Venue
from ontology.schema import Ontology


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

    def called(self, name: str) -> Matches:
        return self.search((("name", name),))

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
