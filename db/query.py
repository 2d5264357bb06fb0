"""A search for venues, as data."""

from datetime import date
from typing import NamedTuple

Pairs = tuple[tuple[str, str], ...]  # slots and values
Moments = tuple[date, ...]  # on the town's clock: a datetime is an instant, and a date any time that day


def without(pairs: Pairs, slot: str) -> Pairs:
    """The pairs of every other slot."""
    return tuple([pair for pair in pairs if pair[0] != slot])


class Origin(NamedTuple):
    """A point to measure from."""

    lat: float
    lon: float
    name: str  # of the venue or locality there, or `HERE`
    venue: str = ""  # its id, if it is one


class Query(NamedTuple):
    """Two wanted values of one slot mean either. A venue must be known to meet every part."""

    wanted: Pairs = ()
    excluded: Pairs = ()
    open_at: Moments = ()  # any of them
    origin: Origin | None = None  # the nearest come first
    hours_may_be_unknown: bool = False  # if so, `open_at` rules out only those known to be closed
    too_dear: frozenset[str] = frozenset()  # the prices, as they are written, that rule a venue out
