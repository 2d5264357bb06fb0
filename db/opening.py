"""Whether a venue is open, and which of a town's are."""

from bisect import bisect
from datetime import date, datetime, time
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from db.query import Moments
from db.venue import Venue
from ontology.hours import Hours, parse_hours
from ontology.schema import Ontology, Role
from ontology.typed_hours import weekly_closures

MOST_DAYS = 16  # whose turning points are remembered


def hours_text(venue: Venue, ontology: Ontology) -> str:
    return "; ".join(venue.values(ontology.slot_for(Role.HOURS)))


def hours_of(venue: Venue, ontology: Ontology) -> Hours | None:
    """Of hours that cannot be read, just the weekly closures. None if nothing is known."""
    if not (text := hours_text(venue, ontology)):
        return None
    return parse_hours(text, ontology.country, venue.values(ontology.kind)) or _closures(text)


@lru_cache(maxsize=4096)
def _closures(text: str) -> Hours | None:
    return parse_hours(weekly_closures(text))


def is_open(hours: Hours | None, moments: Moments) -> bool | None:
    """Whether it is open at any of these moments, or None if that is not known."""
    if hours is None:
        return None
    states = [hours.is_open(at) if isinstance(at, datetime) else hours.periods(at) for at in moments]
    return True if any(states) else None if None in states else False


class Timetables:
    """A town's opening hours. Each distinct text is read once for all its venues."""

    def __init__(self, rows: list[Venue], ontology: Ontology) -> None:
        code_of: dict[Hours | None, int] = {}
        self._codes = np.array(
            [code_of.setdefault(hours_of(v, ontology), len(code_of)) for v in rows], np.intp
        )
        self._hours = list(code_of)
        self._turning_points = lru_cache(MOST_DAYS)(partial(_turning_points, self._hours))

    def at(self, moments: Moments) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each row, whether it is open at any of these moments, and whether that is not known."""
        states = np.array([is_open(hours, moments) for hours in self._hours], dtype=float)
        return (states == 1)[self._codes], np.isnan(states)[self._codes]

    def since(self, moment: date) -> date:
        """When some venue last opened or closed. Searches for the minutes since then share one result."""
        if not isinstance(moment, datetime):
            return moment
        points = self._turning_points(moment.date())
        return points[bisect(points, moment) - 1]


def _turning_points(timetables: list[Hours | None], day: date) -> list[datetime]:
    points = {datetime.combine(day, time())}
    return sorted(points.union(*[hours.turning_points(day) for hours in timetables if hours]))
