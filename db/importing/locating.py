"""Step 4: giving `area` and `near` to the venues whose files have none."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from db.importing.data import Row, Values, held
from db.importing.merging import METRES_PER_DEGREE
from db.importing.report import Report
from db.importing.text import key
from db.importing.vocabulary import SIGHTS, standard, types_named
from db.venue import Venue
from ontology.acts import fold

COMPASS = ("east", "north", "west", "south", "centre")

WALK = 600  # metres to a landmark that counts as near
MOST_NEAR = 4
MOST_LANDMARKS = 2000
BLOCK = 300  # metres along one side of a square whose venues share a place name


def locate(town: dict[str, Venue], rows: Sequence[Row], slots: Collection[str], report: Report) -> None:
    """Fill in those of `slots` that coordinates imply.

    A blank in a file that has such a column stays unknown. Any stored venue may gain its first landmarks.
    """
    mapped = [venue for venue in town.values() if venue.lat is not None]

    def unstated(slot: str) -> list[Venue]:
        stating = {
            row.sheet.label for row in rows if row.venue.fields.get(slot) and row.sheet.origin != "osm"
        }
        ids = {row.venue.id for row in rows if row.sheet.label not in stating}
        return [venue for venue in mapped if venue.id in ids and not venue.fields.get(slot)]

    def fill(slot: str, venues: list[Venue], values: Iterable[Values], how: str) -> None:
        found = {venue.id: value for venue, value in zip(venues, values, strict=True) if value}
        for id_, value in found.items():
            town[id_] = replace(town[id_], fields=town[id_].fields | {slot: held(value)})
        if found:
            report.conclusions.append(f"Derived {slot} for {len(found):,} venues from {how}.")

    if "area" in slots and (lacking := unstated("area")):
        if all(area in COMPASS for venue in mapped for area in venue.values("area")):
            fill("area", lacking, _compass_areas(lacking, mapped), "their bearing from the town's middle")
        else:
            fill("area", lacking, _from_neighbours("area", lacking, mapped), "their neighbours")
    if "locality" in slots and (lacking := unstated("locality")):
        fill("locality", lacking, _from_neighbours("locality", lacking, mapped), "their neighbours")
    if "near" in slots and (lacking := unstated("near")):
        imported = {row.venue.id for row in rows}
        lacking += [venue for venue in mapped if venue.id not in imported and not venue.fields.get("near")]
        fill("near", lacking, _nearby_landmarks(lacking, mapped), f"the sights within {WALK} m")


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
    return [(COMPASS[at],) for at in np.where(np.hypot(north, east) <= radius, 4, quarter).tolist()]


def _from_neighbours(slot: str, venues: Sequence[Venue], town: Sequence[Venue]) -> list[Values]:
    """For each venue, the value that all its neighbours who state one agree on, if they do."""
    stated: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    known = [venue for venue in town if venue.fields.get(slot)]
    for block, venue in zip(_blocks(known), known, strict=True):
        if len(stated[block]) < 2:
            stated[block].update((key(value), value) for value in venue.values(slot))
    blocks = _blocks(venues)
    agreed = {}
    for y, x in set(blocks):
        around = (stated.get(block, {}) for block in product((y - 1, y, y + 1), (x - 1, x, x + 1)))
        values = {same: value for block in around for same, value in block.items()}
        agreed[y, x] = tuple(values.values()) if len(values) == 1 else ()
    return [agreed[block] for block in blocks]


def _landmarks(town: Sequence[Venue]) -> list[Venue]:
    """Sights with a name of their own. If there are too many, the rarest kinds come first."""
    kinds = Counter(kind for venue in town for kind in venue.values("type"))
    rarity = {kind: n for kind, n in kinds.items() if SIGHTS & set(map(key, [kind, *types_named(kind)]))}
    sights = [venue for venue in town if not rarity.keys().isdisjoint(venue.values("type"))]
    names = Counter(fold(venue.name) for venue in sights)
    unique = [venue for venue in sights if names[fold(venue.name)] == 1 and not standard("type", venue.name)]
    unique.sort(
        key=lambda venue: (min(rarity.get(kind, len(town)) for kind in venue.values("type")), venue.name)
    )
    return unique[:MOST_LANDMARKS]


def _points(venues: Sequence[Venue]) -> NDArray[np.float64]:
    return np.array([(venue.lat, venue.lon) for venue in venues], dtype=float).reshape(-1, 2)


def _offsets(points: NDArray[np.float64], origin: NDArray[np.float64]) -> NDArray[np.float64]:
    """Metres north, and metres east."""
    north, east = (points - origin).T
    east = east - 360 * np.round(east / 360)
    return np.array([north, east * math.cos(math.radians(origin[0]))], dtype=np.float64) * METRES_PER_DEGREE


def _blocks(venues: Sequence[Venue]) -> list[tuple[int, int]]:
    lat, lon = _points(venues).T
    # One scale for each degree of latitude keeps neighbouring squares in line.
    scaled = np.array([lat, lon * np.cos(np.radians(np.round(lat)))]) * METRES_PER_DEGREE // BLOCK
    return [(y, x) for y, x in scaled.T.astype(int).tolist()]
