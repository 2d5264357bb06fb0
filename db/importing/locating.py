"""Step 5: giving `area` and `near` to the venues whose files have none."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, product

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from db.distance import METRES_PER_DEGREE
from db.importing.data import Row, Values, as_field
from db.importing.report import Report
from db.text import key
from db.venue import Venue
from db.vocabulary.types import TYPES, is_landmark
from ontology.acts import fold

COMPASS = ("east", "north", "west", "south", "centre")

WALK = 600  # metres to a landmark that counts as near
MOST_NEAR = 4
MOST_LANDMARKS = 2000
BLOCK = 300  # metres along one side of a square whose venues share a place name
RURAL_BLOCK = 1000  # the same in a region, for what is left
TOWN_RADIUS = 20_000  # metres from the middle, beyond which a venue is in no part of town
MOST_ELSEWHERE = 0.2  # the share of a town's venues that may lie beyond that, or in other towns


def locate(
    town: dict[str, Venue],
    rows: Sequence[Row],
    slots: Collection[str],
    corrected: Mapping[str, Collection[str]],
    report: Report,
) -> None:
    """Fill in those of `slots` that coordinates imply, except the fields that are `corrected` in each venue.

    A blank in a file that has such a column stays unknown. Any stored venue may gain its first landmarks.
    """
    filler = _Filler(town, rows, corrected)
    if not filler.mapped:
        return
    is_region = _is_region(filler.mapped)
    if "area" in slots:
        _fill_areas(filler, is_region, report)
    if "locality" in slots and any(venue.fields.get("locality") for venue in filler.mapped):
        for block in (BLOCK, RURAL_BLOCK) if is_region else (BLOCK,):
            lacking = filler.unstated("locality")
            filler.fill(
                "locality",
                lacking,
                _from_neighbours("locality", lacking, filler.mapped, block),
                "their neighbours",
            )
    if "near" in slots and (lacking := filler.unstated("near")):
        imported = {row.venue.id for row in rows}
        lacking += [
            venue for venue in filler.mapped if venue.id not in imported and not venue.fields.get("near")
        ]
        filler.fill("near", lacking, _nearby_landmarks(lacking, filler.mapped), f"the sights within {WALK} m")
    report.conclusions += [
        f"Derived {slot} for {count:,} venues from {how}."
        for (slot, how), count in filler.counts.items()
        if count
    ]


class _Filler:
    """Writes into the town. `mapped` has its placed venues as they came, so nothing derived spreads."""

    def __init__(
        self, town: dict[str, Venue], rows: Sequence[Row], corrected: Mapping[str, Collection[str]]
    ) -> None:
        self._town, self.rows, self._corrected = town, rows, corrected
        self.mapped = [venue for venue in town.values() if venue.lat is not None]
        self.counts: Counter[tuple[str, str]] = Counter()

    def unstated(self, slot: str) -> list[Venue]:
        """The imported venues that have coordinates and lack a field, which their file does not have."""
        stating = {r.sheet.label for r in self.rows if r.venue.fields.get(slot) and r.sheet.origin != "osm"}
        venues = (self._town[row.venue.id] for row in self.rows if row.sheet.label not in stating)
        return [venue for venue in venues if venue.lat is not None and not venue.fields.get(slot)]

    def fill(self, slot: str, venues: list[Venue], values: Iterable[Values], how: str) -> None:
        for venue, found in zip(venues, values, strict=True):
            if found and not self.is_corrected(venue.id, slot):
                self.put(venue.id, slot, as_field(found))
                self.counts[slot, how] += 1

    def is_corrected(self, id_: str, slot: str) -> bool:
        return slot in self._corrected.get(id_, ())

    def put(self, id_: str, slot: str, value: str | Values) -> None:
        venue = self._town[id_]
        self._town[id_] = replace(venue, fields={**venue.fields, slot: value})


def _is_region(venues: Sequence[Venue]) -> bool:
    """Whether the venues lie in several towns rather than one."""
    points = _points(venues)
    far = np.hypot(*_offsets(points, np.median(points, axis=0))) > TOWN_RADIUS
    towns = Counter(
        key(name) for venue in venues if "locality" in venue.fields for name in venue.values("locality")
    )
    in_other_towns = towns.total() - max(towns.values(), default=0)
    return bool(max(far.sum(), in_other_towns) > MOST_ELSEWHERE * len(venues))


def _fill_areas(filler: _Filler, is_region: bool, report: Report) -> None:
    lacking = filler.unstated("area")
    if not all(
        area in COMPASS for venue in filler.mapped if "area" in venue.fields for area in venue.values("area")
    ):
        filler.fill(
            "area", lacking, _from_neighbours("area", lacking, filler.mapped, BLOCK), "their neighbours"
        )
    elif not is_region:
        filler.fill(
            "area", lacking, _compass_areas(lacking, filler.mapped), "their bearing from the town's middle"
        )
    elif lacking or any(row.sheet.origin == "osm" for row in filler.rows):
        report.conclusions.append(
            "The venues lie in a region rather than one town, so they get no compass areas."
        )
        for (
            row
        ) in filler.rows:  # OpenStreetMap has no areas, so theirs were derived when the town was smaller
            if (
                row.sheet.origin == "osm"
                and row.venue.fields.get("area")
                and not filler.is_corrected(row.venue.id, "area")
            ):
                filler.put(row.venue.id, "area", ())


def _nearby_landmarks(venues: Sequence[Venue], town: Sequence[Venue]) -> list[Values]:
    """For each venue, the town's sights within a short walk, nearest first. All need coordinates."""
    landmarks = _landmarks(town)
    points = _points(venues)
    order = np.argsort(points[:, 0])
    points, reach = points[order], WALK / METRES_PER_DEGREE
    row_of = {venues[at].id: row for row, at in enumerate(order.tolist())}
    metres = np.full((len(venues), MOST_NEAR), np.inf)
    nearest = np.full((len(venues), MOST_NEAR), -1)
    for number, point in enumerate(_points(landmarks)):
        start, stop = np.searchsorted(points[:, 0], (point[0] - reach, point[0] + reach))
        apart = np.hypot(*_offsets(points[start:stop], point))
        rows = start + np.flatnonzero((apart <= WALK) & (apart < metres[start:stop, -1]))
        rows = rows[rows != row_of.get(landmarks[number].id, -1)]
        metres[rows, -1], nearest[rows, -1] = apart[rows - start], number
        ranks = np.argsort(metres[rows], kind="stable")
        metres[rows], nearest[rows] = (np.take_along_axis(a[rows], ranks, 1) for a in (metres, nearest))
    return [
        tuple([landmarks[n].name for n in found if n >= 0]) for found in nearest[np.argsort(order)].tolist()
    ]


def _compass_areas(venues: Sequence[Venue], town: Sequence[Venue]) -> list[Values]:
    """The quarter of the town's venues that are nearest its median point make the centre."""
    everyone = _points(town)
    middle = np.median(everyone, axis=0)
    radius = np.quantile(np.hypot(*_offsets(everyone, middle)), 0.25)
    north, east = _offsets(_points(venues), middle)
    quarter = np.round(np.arctan2(north, east) / (np.pi / 2)).astype(int) % 4
    metres = np.hypot(north, east)
    areas: list[Values] = [*((area,) for area in COMPASS), ()]
    return [areas[at] for at in np.select([metres > TOWN_RADIUS, metres <= radius], [5, 4], quarter).tolist()]


def _from_neighbours(slot: str, venues: Sequence[Venue], town: Sequence[Venue], side: int) -> list[Values]:
    """For each venue, the value that all its neighbours who state one agree on, if they do."""
    stated: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    known = [venue for venue in town if venue.fields.get(slot)]
    if not known:
        return [()] * len(venues)
    for block, venue in zip(_blocks(known, side), known, strict=True):
        if len(stated[block]) < 2:
            stated[block].update((key(value), value) for value in venue.values(slot))
    blocks = _blocks(venues, side)
    agreed = {}
    for y, x in set(blocks):
        around = (stated.get(block, {}) for block in product((y - 1, y, y + 1), (x - 1, x, x + 1)))
        values = {same: value for block in around for same, value in block.items()}
        agreed[y, x] = tuple(values.values()) if len(values) == 1 else ()
    return [agreed[block] for block in blocks]


def _landmarks(town: Sequence[Venue]) -> list[Venue]:
    """Sights with a name of their own. If there are too many, the rarest kinds come first."""
    kinds = Counter(chain.from_iterable(own := [venue.values("type") for venue in town]))
    rarity = {kind: n for kind, n in kinds.items() if is_landmark(kind)}
    sights = [venue for venue, types in zip(town, own, strict=True) if not rarity.keys().isdisjoint(types)]
    names = Counter(fold(venue.name) for venue in sights)
    unique = [venue for venue in sights if names[fold(venue.name)] == 1 and not TYPES.spelling(venue.name)]
    unique.sort(
        key=lambda venue: (min(rarity.get(kind, len(town)) for kind in venue.values("type")), venue.name)
    )
    return unique[:MOST_LANDMARKS]


def _points(venues: Sequence[Venue]) -> NDArray[np.float64]:
    return np.array([[venue.lat for venue in venues], [venue.lon for venue in venues]], dtype=float).T


def _offsets(points: NDArray[np.float64], origin: NDArray[np.float64]) -> NDArray[np.float64]:
    """Metres north, and metres east."""
    north, east = (points - origin).T
    east = east - 360 * np.round(east / 360)
    return np.array([north, east * math.cos(math.radians(origin[0]))], dtype=np.float64) * METRES_PER_DEGREE


def _blocks(venues: Sequence[Venue], side: int) -> list[tuple[int, int]]:
    lat, lon = _points(venues).T
    # One scale for each degree of latitude keeps neighbouring squares in line.
    scaled = np.array([lat, lon * np.cos(np.radians(np.round(lat)))]) * METRES_PER_DEGREE // side
    return [(y, x) for y, x in scaled.T.astype(int).tolist()]
