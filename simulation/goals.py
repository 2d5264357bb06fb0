"""What a simulated user wants, for any town."""

from random import Random
from typing import NamedTuple

from db.town import Town
from db.venue import Venue
from ontology.errors import BadFileError

BY_NAME = 0.1
ALTERED = 0.2  # the share of goals with one value drawn blindly; most of those have no match
MOST_CONSTRAINTS = 3  # besides the type
MOST_REQUESTS = 3


class Goal(NamedTuple):
    """The user does not mind about a slot that is left out."""

    constraints: dict[str, str]
    requests: tuple[str, ...]
    rejected: frozenset[str] = frozenset()  # the names of venues to which the user wants an alternative

    def met_by(self, venue: Venue) -> bool:
        return venue.name not in self.rejected and all(venue.has(*pair) for pair in self.constraints.items())

    def has_match(self, town: Town) -> bool:
        return any(venue.name not in self.rejected for venue in town.search(tuple(self.constraints.items())))


def require_venues(town: Town) -> None:
    if not town.rows:
        raise BadFileError("the town has no venues to ask for; add some with `buds import`")


def sample_goal(town: Town, rng: Random, particular: bool = False) -> Goal:
    """A particular user's goal leaves very few venues, like a task in a user trial."""
    goals = [_any_goal(town, rng) for _ in range(8 if particular else 1)]
    return min(goals, key=lambda goal: _vagueness(goal, town)) if particular else goals[0]


def _vagueness(goal: Goal, town: Town) -> tuple[int, int]:
    return -len(goal.constraints), town.search(tuple(goal.constraints.items())).count or len(town.rows)


def _any_goal(town: Town, rng: Random) -> Goal:
    """Goals are drawn from venues, so common kinds of venue are commonly wanted."""
    ontology, venue = town.ontology, rng.choice(town.rows)
    filled = [slot for slot in ontology.constraints if venue.values(slot)]
    if not filled or rng.random() < BY_NAME:
        constraints = {"name": venue.name}
    else:
        others = [slot for slot in filled if slot != "type"]
        chosen = _some(others, MOST_CONSTRAINTS, rng)
        slots = ["type", *chosen] if "type" in filled else chosen
        constraints = {slot: rng.choice(venue.values(slot)) for slot in slots}
        if chosen and rng.random() < ALTERED:
            constraints[chosen[0]] = other_value(town, chosen[0], constraints[chosen[0]], rng)
    askable = [slot for slot in ontology.by_name if slot in venue.fields and slot not in constraints]
    return Goal(constraints, tuple(_some(askable, MOST_REQUESTS, rng)))


def other_value(town: Town, slot: str, value: str, rng: Random) -> str:
    """A different value of the slot, if it has one."""
    values = town.ontology.informable[slot].values
    return next((other for other in rng.sample(values, min(2, len(values))) if other != value), value)


def _some(slots: list[str], most: int, rng: Random) -> list[str]:
    return rng.sample(slots, min(rng.randint(1, most), len(slots)))
