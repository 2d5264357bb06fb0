"""The arguments of the acts that a visit adds, where they are not a town's slots and values."""

import re
from enum import StrEnum

from ontology.acts import Act, ActKind, fold

TEXT = "text"  # the visitor's own words
POSITION = "position"
WISH, FIELD = "wish", "field"  # what cannot be checked: words, which are quoted, or a slot
DAY, TIME, EDGE = "day", "time", "edge"
DELAY = "in"  # minutes from now
MINUTES_A_DAY = 24 * 60
LONGEST_DELAY = 6 * MINUTES_A_DAY  # a later day's weekday would misname it
MOST_CHARACTERS = 300  # of the words that are kept
FOR_CHILDREN = Act(ActKind.RECOMMEND, "for", "children")
SAME_QUESTION = Act(ActKind.SAME, "question")  # "find me one that does"
ONE_MORE = Act(ActKind.ALSO)  # beside informs: they are for one more place, "I also need a hotel"

# What people call any place of its group: a guest house is "the hotel".
BAR_AND_PUB = ("bar", "pub")
GENERIC_KINDS = ("hotel", "restaurant", *BAR_AND_PUB)

# What the guide takes to suit children: a flag that says so, and kinds of place.
CHILDREN_WELCOME = "childrenallowed"
CHILDRENS_PLACES = (
    "zoo",
    "aquarium",
    "playground",
    "theme park",
    "water park",
    "swimming pool",
    "swimmingpool",
    "beach",
    "park",
)
INDOOR_PLACES = ("museum", "gallery", "art gallery", "aquarium", "cinema", "arts centre")
MEDICAL_PLACES = ("doctor", "hospital")  # for want of which the emergency number is given

CENTRE = "centre"
BEARINGS = {"north": 0, "east": 90, "south": 180, "west": 270}  # of the parts of a town, in degrees

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
TODAY, TOMORROW, WEEKEND = "today", "tomorrow", "weekend"
DAY_AFTER_TOMORROW = "day after tomorrow"
DAYS_AHEAD = (TODAY, TOMORROW, DAY_AFTER_TOMORROW)
DAYS = (*WEEKDAYS, TODAY, TOMORROW, WEEKEND, DAY_AFTER_TOMORROW)
NOW = "now"
MEALS = ("breakfast", "lunch", "dinner")
# A venue whose hours are unknown may be offered for these, at which most are open.
DAYTIME = ("morning", "lunch", "afternoon")  # of sights
USUAL_TIMES = (*DAYTIME, "dinner", "evening")
# Somewhere is open "for lunch" if it is open at any of these times.
PARTS_OF_DAY = {
    "breakfast": ("08:00", "09:00"),
    "morning": ("09:30", "11:00"),
    "lunch": ("12:30", "13:30"),
    "afternoon": ("14:30", "16:00"),
    "dinner": ("19:00", "20:30"),
    "evening": ("19:00", "20:30"),
    "late": ("23:15",),
}


class Position(StrEnum):
    """Points at a venue that was mentioned. A number from 1 does so too."""

    CURRENT = "current"
    LAST = "last"
    PREVIOUS = "previous"
    OTHER = "other"
    ALL = "all"
    FIRST_TWO = "first two"
    LAST_TWO = "last two"


NEAR_THERE = Act(ActKind.NEAR, POSITION, Position.CURRENT)


class Comparison(StrEnum):
    CHEAP = "cheap"
    EXPENSIVE = "expensive"
    NEAR = "near"
    RATING = "rating"


_POSITIONS = "|".join([*Position, "[1-9]"])
_PATTERNS: dict[tuple[str, str], str] = {
    (ActKind.REFER, POSITION): _POSITIONS,
    (ActKind.NEAR, POSITION): _POSITIONS,
    (ActKind.COMPARE, "by"): "|".join(Comparison),
    (FOR_CHILDREN.kind, FOR_CHILDREN.slot): FOR_CHILDREN.value,
    (ActKind.WHEN, DAY): "|".join(DAYS),
    (ActKind.WHEN, TIME): "|".join([NOW, *PARTS_OF_DAY, "([01]?[0-9]|2[0-3]):[0-5][0-9]"]),
    (ActKind.WHEN, EDGE): "opening|closing",
}
_PATTERNS |= {(ActKind.ALSO, name): _PATTERNS[ActKind.WHEN, name] for name in (DAY, TIME)}
_IN_WORDS = frozenset({ActKind.WISH, ActKind.ASK, ActKind.OUT_OF_SCOPE})
_WITHOUT_SLOTS = frozenset({ActKind.COMPARE, ActKind.RECOMMEND, ActKind.WHEN})


def unchecked(wish: str) -> Act:
    """The admission that a wish, in the visitor's words, cannot be checked."""
    return Act(ActKind.UNCHECKED, WISH, wish)


def no_data(slot: str) -> Act:
    """The admission that no wish about a slot can be checked. A front-end gets the slot as the wish."""
    return Act(ActKind.UNCHECKED, FIELD, slot)


def check_argument(act: Act) -> Act | str | None:
    """The act in its plain spelling, or why it means nothing. None if its argument should be a slot."""
    kind, name, value = act
    if kind in _IN_WORDS:
        if name == TEXT and value:
            return Act(kind, name, value[:MOST_CHARACTERS])
        return f"write {kind}({TEXT}=...)" if name or kind == ActKind.WISH else act
    if act in (SAME_QUESTION, ONE_MORE):
        return act
    if (kind, name) == (ActKind.WHEN, DELAY):
        is_in_range = re.fullmatch("[0-9]{1,4}", value) and 0 < int(value) <= LONGEST_DELAY
        return act if is_in_range else f"{DELAY} takes 1 to {LONGEST_DELAY} minutes"
    if pattern := _PATTERNS.get((kind, name)):
        value = fold(value)
        return Act(kind, name, value) if re.fullmatch(pattern, value) else f"{name} has no such value"
    return f"{kind} has no such argument" if kind in _WITHOUT_SLOTS else None
