"""From "on Sunday" or "for lunch" to moments on the town's clock."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from db.query import Moments
from ontology.arguments import DAYS_AHEAD, NOW, PARTS_OF_DAY, TODAY, TOMORROW, WEEKDAYS, WEEKEND
from ontology.schema import Ontology
from policy.thresholds import MEAL_GRACE
from policy.visit import When

SATURDAY, SUNDAY = 5, 6
ONE_DAY = timedelta(days=1)
MIDNIGHT = time()  # which people take for the end of the day that they name


def town_time(now: datetime, ontology: Ontology) -> datetime:
    """To the minute, and with no offset. A time that has none is already the town's."""
    if now.tzinfo:
        now = now.astimezone(ZoneInfo(ontology.timezone) if ontology.timezone else None)
    return now.replace(second=0, microsecond=0, tzinfo=None)


def days_of(day: str, today: date) -> list[date]:
    """The next such day, counting today. On a Sunday, the weekend is what is left of it."""
    if not day or day in DAYS_AHEAD:
        return [today + DAYS_AHEAD.index(day or TODAY) * ONE_DAY]
    weekend = [SUNDAY] if today.weekday() == SUNDAY else [SATURDAY, SUNDAY]
    weekdays = weekend if day == WEEKEND else [WEEKDAYS.index(day)]
    return [today + timedelta((weekday - today.weekday()) % 7) for weekday in weekdays]


def moments_of(when: When, now: datetime, ontology: Ontology) -> Moments:
    """The moments that a time stands for. With no day it is the next: breakfast, at night, is tomorrow's.

    Of a meal or a part of the day that is under way, only what is left counts.
    """
    now = town_time(now, ontology)
    if when.time == NOW or not any(when):
        return (now,)
    days = days_of(when.day, now.date())
    if not when.time:
        return tuple(days)
    times = [time.fromisoformat(text.zfill(5)) for text in PARTS_OF_DAY.get(when.time, (when.time,))]
    moments = [datetime.combine(day + ONE_DAY if at == MIDNIGHT else day, at) for day in days for at in times]
    has_passed = not when.day and moments[-1] < (now - MEAL_GRACE if when.time in PARTS_OF_DAY else now)
    if has_passed:
        return tuple([moment + ONE_DAY for moment in moments])
    is_under_way = when.time in PARTS_OF_DAY and moments[0] < now <= moments[len(times) - 1] + MEAL_GRACE
    return tuple(dict.fromkeys(max(moment, now) for moment in moments) if is_under_way else moments)


def day_name(day: date, today: date) -> str | None:
    """Today, tomorrow or a weekday. None for a day over a week away, which its weekday would misname."""
    ahead = (day - today).days
    return (TODAY, TOMORROW)[ahead] if ahead in (0, 1) else WEEKDAYS[day.weekday()] if ahead < 7 else None
