"""What is said about when a venue is open. Hours that cannot be read are quoted, and settle nothing."""

from datetime import date, datetime

from db.opening import hours_of, is_open
from db.venue import Venue
from ontology.acts import Act, ActKind, Acts
from ontology.arguments import DAY, EDGE, NOW, PARTS_OF_DAY, TIME, WEEKDAYS
from ontology.hours import Hours
from ontology.schema import Ontology, Role
from policy.times import MIDNIGHT, ONE_DAY, day_name, moments_of, town_time
from policy.visit import When


def opening(
    venue: Venue, ontology: Ontology, when: When, now: datetime | None, edge: str = ""
) -> tuple[bool | None, list[Act]]:
    """Whether the venue is open at that time, and the acts that say so. With None there are no acts."""
    if venue.has(ontology.slot_for(Role.CLOSED), "true"):
        return False, []
    hours = hours_of(venue, ontology)
    if now is None or hours is None:
        return None, []
    moments, today = moments_of(when, now, ontology), town_time(now, ontology).date()
    if (state := is_open(hours, moments)) is None:
        return None, []
    if isinstance(at := moments[0], datetime) and when.time not in PARTS_OF_DAY and len(moments) == 1:
        return state, _at_a_time(hours, at, when.time or NOW, state, today)
    days = dict.fromkeys(moment.date() if isinstance(moment, datetime) else moment for moment in moments)
    *earlier, last = [_on_a_day(hours, day, edge, today) for day in days]
    return state, [*(act for acts in earlier for act in acts if not act.slot.startswith("next_")), *last]


def is_out_of_season(venue: Venue, ontology: Ontology, now: datetime | None) -> bool:
    """Whether its hours have it closed today and for the whole week after."""
    if now is None or (hours := hours_of(venue, ontology)) is None:
        return False
    today = town_time(now, ontology).date()
    return all(hours.periods(today + ahead * ONE_DAY) == [] for ahead in range(len(WEEKDAYS) + 1))


def is_open_from_last_night(venue: Venue, ontology: Ontology, now: datetime | None) -> bool:
    """Whether an opening that began yesterday has yet to end."""
    if now is None or (hours := hours_of(venue, ontology)) is None:
        return False
    now = town_time(now, ontology)
    return any(now < end for _, end in hours.periods(now.date() - ONE_DAY) or ())


def closing_said(acts: Acts) -> str:
    """The time at which a reply last said that a venue closes, or ""."""
    times = [value for kind, slot, value in acts if kind == ActKind.OPENING and slot in ("until", "periods")]
    return times[-1][-5:].replace("24:", "00:") if times else ""


def _at_a_time(hours: Hours, at: datetime, named: str, is_open: bool, today: date) -> list[Act]:
    """Whether it is open at the time so `named`, and when that next changes."""
    parts = {"state": "open" if is_open else "closed", TIME: named}
    if named != NOW:
        parts[DAY] = day_name(at.date() - ONE_DAY if at.time() == MIDNIGHT else at.date(), today) or ""
    change = hours.next_change(at)
    if is_open and change and (change - at).days == 0:
        parts["until"] = f"{change:%H:%M}"
    return _acts(parts if is_open else parts | _reopening(change, today))


def _on_a_day(hours: Hours, day: date, edge: str, today: date) -> list[Act]:
    name, midnight = day_name(day, today) or "", datetime.combine(day, MIDNIGHT)
    if (periods := hours.periods(day)) is None:
        return []
    if not periods:
        change = hours.next_change(midnight.replace(hour=23, minute=59))
        return _acts({"state": "closed", DAY: name} | _reopening(change, today))
    spans = [f"{start:%H:%M}-{end:%H:%M}".replace("-00:00", "-24:00") for start, end in periods]
    return _acts({DAY: name, "periods": " ".join(spans), EDGE: edge})


def _reopening(change: datetime | None, today: date) -> dict[str, str]:
    day = day_name(change.date(), today) if change else None
    return {"next_day": day, "next_time": f"{change:%H:%M}"} if day else {}


def _acts(parts: dict[str, str]) -> list[Act]:
    return [Act(ActKind.OPENING, name, value) for name, value in parts.items() if value]
