"""Straight lines between points on the Earth, and the nearest of many."""

import math

import numpy as np
from numpy.typing import NDArray

EARTH_RADIUS = 6_371_000  # metres
METRES_PER_DEGREE = EARTH_RADIUS * math.pi / 180
COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
FEW_ROWS = 1000  # which are sooner all measured than narrowed down

Rows = NDArray[np.intp]


def line_between(start: tuple[float, float], end: tuple[float, float]) -> tuple[float, str]:
    """The great-circle distance in metres, and the point of the compass in which it sets out."""
    lat1, lon1, lat2, lon2 = map(math.radians, (*start, *end))
    east = math.cos(lat2) * math.sin(lon2 - lon1)
    north = math.cos(lat1) * math.sin(lat2) - math.sin(lat1) * math.cos(lat2) * math.cos(lon2 - lon1)
    along = math.sin(lat1) * math.sin(lat2) + math.cos(lat1) * math.cos(lat2) * math.cos(lon2 - lon1)
    eighths = round(math.atan2(east, north) / (math.pi / 4))
    return EARTH_RADIUS * math.atan2(math.hypot(east, north), along), COMPASS[eighths % 8]


class Positions:
    """Where the rows are. They are kept in order of latitude too, so that a search can look at one band."""

    def __init__(self, coordinates: NDArray[np.float64]) -> None:
        self._lat, self._lon = np.ascontiguousarray(coordinates.T)
        self._is_located = ~np.isnan(self._lat)
        self._northward = self._lat.argsort(kind="stable")[: np.count_nonzero(self._is_located)]
        self._latitudes = self._lat[self._northward]

    def nearest(self, lat: float, lon: float, limit: int, wanted: NDArray[np.bool_]) -> list[int]:
        """The closest of the wanted rows. Among many, a band widens until no row outside could be closer."""
        if (count := np.count_nonzero(wanted)) <= FEW_ROWS:
            return self._closest(lat, lon, limit, np.flatnonzero(wanted & self._is_located))[0]
        middle, size = int(self._latitudes.searchsorted(lat)), len(self._latitudes)
        width = math.ceil(size * math.sqrt(limit / count))  # enough, if they are spread evenly over a square
        while True:
            low, high = max(middle - width, 0), min(middle + width, size)
            band = self._northward[low:high]
            best, reach = self._closest(lat, lon, limit, band[wanted[band]])
            below = lat - self._latitudes[low] if low else math.inf
            above = self._latitudes[high] - lat if high < size else math.inf
            if reach <= min(below, above):
                return best
            width *= 3

    def _closest(self, lat: float, lon: float, limit: int, rows: Rows) -> tuple[list[int], float]:
        """The closest of these rows, and how many degrees away the last is. Infinity, if too few."""
        north, around = self._lat[rows] - lat, np.abs(self._lon[rows] - lon)
        east = np.minimum(around, 360 - around) * math.cos(math.radians(lat))
        squares = north * north + east * east
        reach = np.partition(squares, limit - 1)[limit - 1] if len(rows) >= limit else math.inf
        close = np.flatnonzero(squares <= reach)
        return rows[close[squares[close].argsort(kind="stable")[:limit]]].tolist(), math.sqrt(reach)
