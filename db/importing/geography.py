"""Points on the globe: distances, the middle of a shape, other grids, and time zones."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from db.distance import line_between
from db.venue import Venue
from ontology.errors import BadFileError

Point = tuple[float, float]  # latitude and longitude
Projection = Callable[[Point], Point]  # from a grid's y and x


def corner(lat: Any, lon: Any) -> Point | None:
    try:
        return float(lat), float(lon)
    except (TypeError, ValueError, OverflowError):
        return None


def middle(corners: Sequence[Point]) -> Point:
    """An outline counts as the middle of its bounding box, which may lie across the 180th meridian."""
    if len(corners) == 1:
        return corners[0]
    lats, lons = zip(*corners, strict=True)
    lon = (min(lons) + max(lons)) / 2
    if max(lons) - min(lons) > 180 and max(map(abs, lons)) <= 180:
        eastward = [each % 360 for each in lons]
        lon = ((min(eastward) + max(eastward)) / 2 + 180) % 360 - 180
    return (min(lats) + max(lats)) / 2, lon


def metres_apart(first: Venue, second: Venue) -> float:
    """0 if either has no coordinates, since nothing then says that they are apart."""
    if first.lat is None or first.lon is None or second.lat is None or second.lon is None:
        return 0
    return line_between((first.lat, first.lon), (second.lat, second.lon))[0]


def median_point(venues: Sequence[Venue]) -> Point | None:
    """The position of the venue in the middle from south to north, if any has one."""
    points = sorted((v.lat, v.lon) for v in venues if v.lat is not None and v.lon is not None)
    return points[len(points) // 2] if points else None


@lru_cache(maxsize=16)
def projection(crs: str) -> Projection:
    """To latitude and longitude, from a coordinate reference system such as "EPSG:27700"."""
    if crs.upper().endswith(("CRS84", ":4326", "/4326")):
        return lambda point: point
    from pyproj import Transformer  # large, and seldom needed
    from pyproj.exceptions import ProjError

    try:
        transformer = Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except ProjError:
        raise BadFileError(
            f"the crs {crs[:80]!r} is not known; save the file in WGS 84 (EPSG:4326)"
        ) from None

    def to_degrees(point: Point) -> Point:
        lon, lat = transformer.transform(point[1], point[0])
        return lat, lon

    return to_degrees


def timezone_at(point: Point) -> str:
    """Its IANA name, or "" out at sea."""
    from opening_hours import OpeningHours

    noon = OpeningHours("00:00-12:00", coords=point, auto_country=False).next_change()
    zone = str(noon.tzinfo) if noon else ""
    return "" if zone.startswith("Etc/") or "/" not in zone else zone
