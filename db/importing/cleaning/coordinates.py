"""Latitude and longitude, however a file writes them."""

import re
from typing import Any

from db.importing.cleaning.cells import DamagedError
from db.importing.text import is_blank, text_of

Point = tuple[float, float]

_NUMBER = r"[-+]?\d{1,3}(?:[.,]\d+)"
_PAIR = re.compile(rf"(?<![\d.])({_NUMBER})(?:\s*[,;]\s*|\s+)({_NUMBER})[\s)\]]*$")
_DEGREES = re.compile(r"""(-?[\d.]+) ?[°º]? ?(?:([\d.]+) ?['′’] ?)?(?:([\d.]+) ?(?:["″”]|'') ?)?([NSEW])?""")


def point_of(lat: Any, lon: Any) -> Point | None:
    try:
        north, east = _degrees(lat), _degrees(lon)
    except (ValueError, TypeError, OverflowError):
        if is_blank(text_of(lat)) and is_blank(text_of(lon)):
            return None
        raise DamagedError("are not a latitude and a longitude") from None
    if not (abs(north) <= 90 and abs(east) <= 180) or north == east == 0:
        if north != north and east != east:  # NaN is how some tools write nothing
            return None
        raise DamagedError("are out of range, or both zero")
    return round(north, 7), round(east, 7)


def pair_in(cell: Any) -> tuple[Any, Any] | None:
    """The two halves of "lat, lon", [lat, lon] or WKT's "POINT (lon lat)"."""
    if isinstance(cell, list):
        return (cell[0], cell[1]) if len(cell) == 2 else None
    text = text_of(cell)
    if not (pair := _PAIR.search(text)):
        return None
    return (pair[2], pair[1]) if "POINT" in text.upper() else (pair[1], pair[2])


def _degrees(cell: Any) -> float:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell)
    text = text_of(cell).replace(",", ".").replace("．", ".").replace("－", "-").replace("−", "-")
    try:
        return float(text)
    except ValueError:
        if not (parts := _DEGREES.fullmatch(text)):
            raise
    size = abs(float(parts[1])) + float(parts[2] or 0) / 60 + float(parts[3] or 0) / 3600
    return -size if text[0] == "-" or parts[4] in ("S", "W") else size
