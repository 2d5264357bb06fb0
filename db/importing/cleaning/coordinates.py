"""Latitude and longitude, however a file writes them."""

import re
from typing import Any

from db.importing.cleaning.cells import DamagedError
from db.importing.geography import Point, middle, projection
from db.text import is_blank, text_of

_WIDE = str.maketrans("．－−–", ".---")
_DEGREES = re.compile(
    r"""[-+(]*(?:[NSEW] ?)?([\d.]+) ?[°º]? ?(?:([\d.]+) ?['′’] ?)?(?:([\d.]+) ?(?:["″”]|'') ?)?[-)NSEW]?"""
)
_ANGLE = r"""\d{1,3}(?:[.,]\d+|(?=[°º]))(?: ?[°º])?(?: ?[\d.]{1,20} ?(?:['′’"″”]|'')){0,2}"""
_LAT, _LON = (rf"[{sides}] ?{_ANGLE}|[-+]?{_ANGLE}(?: ?[{sides}]|-)?" for sides in ("NS", "EW"))
_APART = "(?: ?[,;] ?| )"
# A pair ends its cell, perhaps after an address. If it also starts the cell, a height may follow.
_PAIR = re.compile(
    rf"(?:(^(?:geo:|[(\[])?)|(?<![\w.]))({_LAT}){_APART}({_LON})(?(1)(?:{_APART}-?[\d.]+)?)[ )\]]*$"
)
_SHAPE = re.compile(r'(?:SRID=(\d+);)?(MULTI)?(POINT|LINESTRING|POLYGON)[ ZM]*\(|\{.*"coordinates"', re.I)
_NUMBER = r"-?\d+(?:\.\d+)?(?:[eE]-?\d+)?"
_VERTEX = re.compile(rf"[(\[,] ?({_NUMBER})(?:, ?| )({_NUMBER})")


def point_of(lat: Any, lon: Any) -> Point | None:
    try:
        north, east = _degrees(lat, "EW"), _degrees(lon, "NS")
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
    """The halves of "lat, lon" or [lat, lon], or the middle of a WKT or GeoJSON shape (lon first)."""
    if isinstance(cell, list):
        return (cell[0], cell[1]) if len(cell) == 2 else None
    text = text_of(cell).translate(_WIDE)
    if shape := _SHAPE.match(text):
        corners = [(float(lat), float(lon)) for lon, lat in _VERTEX.findall(text)]
        return projection(f"EPSG:{shape[1] or 4326}")(middle(corners)) if corners else None
    return (pair[2], pair[3]) if (pair := _PAIR.search(text)) else None


def _degrees(cell: Any, wrong_sides: str) -> float:
    """A spreadsheet may write -1.5 as "(1.5)" or "1.5-"."""
    if not isinstance(cell, bool):
        try:
            return float(cell)
        except ValueError:
            pass
    text = text_of(cell).translate(_WIDE).replace(",", ".")
    parts = len(text) < 50 and _DEGREES.fullmatch(text)
    if not parts or text.startswith("(") != text.endswith(")") or set(wrong_sides) & set(text):
        raise ValueError(text)
    size = float(parts[1]) + float(parts[2] or 0) / 60 + float(parts[3] or 0) / 3600
    return -size if set("-(SW") & set(text) else size
