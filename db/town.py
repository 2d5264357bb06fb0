"""A worker's copy of one revision of the town."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import compress, islice
from math import atan2, cos, hypot, radians, sin

import numpy as np
from numpy.typing import NDArray

from db.answers.answer import Answers
from db.distance import METRES_PER_DEGREE
from db.index import Index, Matches, Postings
from db.names import Names, is_in_street, is_part_of
from db.query import Origin, Pairs, Query
from db.venue import Venue
from db.vocabulary.fields import is_free
from ontology.acts import MIDDLE, NAME
from ontology.arguments import BEARINGS, CENTRE
from ontology.schema import FREE, Ontology, Role

WIDEST_TOWN = 28_000  # metres from the middle
CENTRAL = 0.25  # of a town's radius, within which an area is on no side of it
WIDEST_LOCALITY = 3000  # metres from its middle, within which at least a few of its venues lie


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
        answers: Answers | None = None,
    ) -> None:
        self.ontology = ontology
        self.revision = revision
        self.answers = answers or Answers()
        self.rows = list(venues)
        self.venues = {venue.id: venue for venue in self.rows}
        self._index = Index(
            self.rows,
            {
                slot: postings.get(slot) or Postings().adding(slot, self.rows, 0)
                for slot in (*ontology.informable, *ontology.slots_for(Role.TARIFF, Role.PICK, Role.CLOSED))
            },
            ontology,
        )
        self.search = lru_cache(maxsize=4096)(self._index.search)
        self.count_called = self._index.count_called
        self._find = lru_cache(maxsize=4096)(self._index.find)

    @property
    def coordinates(self) -> NDArray[np.float64]:
        return self._index.coordinates

    def find(self, query: Query, unknown_fits: bool = False) -> Matches:
        """The venues that meet a query. With `unknown_fits`, those that might are kept too."""
        open_at = query.open_at and tuple(map(self._index.timetables.since, query.open_at))
        return self._find(
            query.wanted, query.excluded, open_at, unknown_fits, query.hours_may_be_unknown, query.too_dear
        )

    @cached_property
    def names(self) -> Names:
        return Names(self.ontology.by_name[NAME].values)

    @cached_property
    def extent(self) -> tuple[Origin, float] | None:
        """Its middle, and the metres from there within which four fifths of its venues lie."""
        points = self.coordinates[~np.isnan(self.coordinates[:, 0])]
        if not len(points):
            return None
        lat, lon = np.median(points, axis=0).tolist()
        degrees = np.hypot(*((points - (lat, lon)) * (1, np.cos(np.radians(lat)))).T)
        return Origin(lat, lon, MIDDLE), float(np.quantile(degrees, 0.8)) * METRES_PER_DEGREE

    @property
    def is_region(self) -> bool:
        """Whether many of its venues are too far from the middle for one town."""
        return self.extent is not None and self.extent[1] > WIDEST_TOWN

    def named_with(self, words: str, limit: int) -> list[Venue]:
        """A venue for each of the first few names that have these words."""
        names = islice(self.names.having(words), limit)
        return [venue for name in names for venue in self.called(name).page(0, 1)]

    def with_ids(self, ids: Iterable[str | None]) -> list[Venue]:
        """The venues that have these ids, in order, less any that has been deleted."""
        return [self.venues[key] for key in ids if key in self.venues]

    def called(self, name: str) -> Matches:
        return self.search(((NAME, name),))

    def locate(self, slot: str, value: str) -> Origin | None:
        """Where a value is: at the one venue of that name, or else amid the venues that have it."""
        described = self.ontology.by_name[slot]
        if described.role not in (Role.NAME, Role.LANDMARK):
            centre = self.search(((slot, value),)).centre
            return Origin(*centre, value) if centre else None
        namesakes = (self.called(name) for name in (value, *described.aliases.get(value, ())))
        return next((origin_at(next(iter(found))) for found in namesakes if found.count == 1), None)

    def middle_of(self, slot: str, value: str) -> Origin | None:
        """As `locate`, but None for a locality whose venues are too scattered to say where it is.

        In a region, an area is at the town of its name if it has one.
        """
        point = self.locate(slot, value)
        if point and self.is_region and (seat := self._seat_of(slot, value)):
            return seat
        if not point or self.ontology.role_of(slot) is not Role.PLACE:
            return point
        venues = self.search(((slot, value),))
        placed = len(venues.nearest(point.lat, point.lon, 3))
        return point if venues.within(point.lat, point.lon, WIDEST_LOCALITY).count >= placed else None

    def _seat_of(self, slot: str, area: str) -> Origin | None:
        """The locality that shares an area's name, as Galway City does County Galway's."""
        places = self.ontology.informable.get(self.ontology.slot_for(Role.PLACE))
        if not (places and self.ontology.role_of(slot) is Role.AREA):
            return None
        names = self.search(((slot, area),)).commonest(places.name)
        seat = next((name for name in names if is_part_of(area, name)), None)
        return self.middle_of(places.name, places.spelling(seat) or seat) if seat else None

    def is_unmarked(self, part: str) -> bool:
        """Whether this is a part of town, such as "west", that the town's own areas say nothing of."""
        areas = self.ontology.informable.get(self.ontology.slot_for(Role.AREA))
        return bool(areas and part in (CENTRE, *BEARINGS) and not any(map(areas.spelling, (part, *BEARINGS))))

    def areas_towards(self, bearing: float) -> list[str]:
        """The areas whose middles lie in this quarter of the compass from the town's, the farthest first."""
        if not self.extent:
            return []
        (middle, radius), slot, metres = self.extent, self.ontology.slot_for(Role.AREA), {}
        for area in self.ontology.by_name[slot].values:
            if point := self.locate(slot, area):
                north, east = point.lat - middle.lat, (point.lon - middle.lon) * cos(radians(middle.lat))
                turn = atan2(east, north) - radians(bearing)
                ahead = hypot(north, east) * METRES_PER_DEGREE * cos(turn)
                if cos(turn) > abs(sin(turn)) and ahead > CENTRAL * radius:
                    metres[area] = ahead
        return sorted(metres, key=metres.__getitem__, reverse=True)

    def meets(self, venue: Venue, slot: str, value: str) -> bool:
        """Whether the venue is known to have the value or, if that is a group, one of its members."""
        if self.ontology.role_of(slot) is Role.ADDRESS:
            return any(is_in_street(value, address) for address in venue.values(slot))
        if value == FREE and self.ontology.role_of(slot) is Role.PRICE and not venue.values(slot):
            return any(map(is_free, venue.values(self.ontology.slot_for(Role.TARIFF))))
        members = self.ontology.by_name[slot].groups.get(value, ()) if slot in self.ontology.by_name else ()
        return venue.has(slot, value) or any(venue.has(slot, member) for member in members)

    def unmet(self, venue: Venue, wanted: Pairs) -> list[tuple[str, str]]:
        """The pairs of those slots in which the venue is not known to have a wanted value."""
        met = [slot for slot, value in wanted if self.meets(venue, slot, value)]
        return [pair for pair in wanted if pair[0] not in met]

    def edited(
        self,
        ontology: Ontology,
        changes: Mapping[str, Venue | None],
        revision: int,
        answers: Answers | None = None,
    ) -> "Town":
        """The town after some venues were put, which moves them to the end, or deleted (None)."""
        kept = np.array([venue.id not in changes for venue in self.rows], dtype=bool)
        rows = list(compress(self.rows, kept.tolist()))
        added = [venue for venue in changes.values() if venue]
        postings = {
            slot: index.keeping(kept).adding(slot, added, len(rows))
            for slot, index in self._index.postings.items()
        }
        return Town(ontology, rows + added, revision, postings, self.answers if answers is None else answers)

    def __reduce__(self) -> tuple[type["Town"], tuple[object, ...]]:
        return Town, (self.ontology, self.rows, self.revision, {}, self.answers)


def origin_at(venue: Venue) -> Origin | None:
    if venue.lat is None or venue.lon is None:
        return None
    return Origin(venue.lat, venue.lon, venue.name, venue.id)
