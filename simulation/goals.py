"""What a simulated user wants, for any town."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from db.town import Town
from db.venue import Venue
from ontology.acts import NAME
from ontology.errors import BadFileError
from ontology.schema import Role

BY_NAME = 0.1
ALTERED = 0.2  # the share of goals with one value drawn blindly; most of those have no match
WANTS_FLAG = 1 / 3  # how likely a flag such as wifi is to be wanted, beside any other slot
MOST_CONSTRAINTS = 3  # besides the kind of place
MOST_REQUESTS = 3
ANOTHER_ERRAND = 0.4  # after each one, up to the limit
SAME_AREA = 0.5  # as the errand before, if that had one

_NEVER_ASKED = (Role.HOURS, Role.PICK, Role.CLOSED)  # these are not answered by reading the field out


class UserGoal(NamedTuple):
    """One errand. The user does not mind about a slot that is left out."""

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


def sample_goal(town: Town, rng: Random) -> UserGoal:
    return _goal_met_by(rng.choice(town.rows), town, rng)


def sample_errands(town: Town, rng: Random, most: int) -> list[UserGoal]:
    """One to `most` goals, for unrelated kinds of place. A town with no such kinds gives one."""
    goals = [sample_goal(town, rng)]
    area = town.ontology.slot_for(Role.AREA)
    while len(goals) < most and rng.random() < ANOTHER_ERRAND:
        taken = set().union(*(_related_kinds(goal, town) for goal in goals))
        stays = area in goals[-1].constraints and rng.random() < SAME_AREA
        where = {area: goals[-1].constraints[area]} if stays else {}
        venues = town.search(tuple(where.items())).sample
        venues = [v for v in venues if (kinds := v.values(town.ontology.kind)) and taken.isdisjoint(kinds)]
        if not (taken and venues):
            break
        goal = _goal_met_by(rng.choice(venues), town, rng)
        if NAME not in goal.constraints:
            goal = UserGoal(goal.constraints | where, tuple(s for s in goal.requests if s not in where))
        goals.append(goal)
    return goals


def askable(venue: Venue, town: Town) -> list[str]:
    """The slots that a user might ask of this venue."""
    return [s.name for s in town.ontology.slots if s.name in venue.fields and s.role not in _NEVER_ASKED]


def other_value(town: Town, slot: str, value: str, rng: Random) -> str:
    """A different value of the slot, if it has one that a user could want."""
    known = town.ontology.informable[slot]
    values = () if known.is_flag else rng.sample(known.values, min(2, len(known.values)))
    return next((other for other in values if other != value and other not in known.groups), value)


def _goal_met_by(venue: Venue, town: Town, rng: Random) -> UserGoal:
    """Goals are drawn from venues, so common kinds of venue are commonly wanted."""
    kind, slots = town.ontology.kind, town.ontology.informable
    filled = [
        slot
        for slot in town.ontology.constraints
        if (
            venue.has(slot, "true") and rng.random() < WANTS_FLAG
            if slots[slot].is_flag
            else venue.values(slot)
        )
    ]
    if not filled or rng.random() < BY_NAME:
        constraints = {NAME: venue.name}
    else:
        chosen = _some([slot for slot in filled if slot != kind], MOST_CONSTRAINTS, rng)
        constraints = {
            s: rng.choice(venue.values(s)) for s in ([kind, *chosen] if kind in filled else chosen)
        }
        if chosen and rng.random() < ALTERED:
            constraints[chosen[0]] = other_value(town, chosen[0], constraints[chosen[0]], rng)
    unasked = [slot for slot in askable(venue, town) if slot not in constraints]
    return UserGoal(constraints, tuple(_some(unasked, MOST_REQUESTS, rng)))


def _related_kinds(goal: UserGoal, town: Town) -> set[str]:
    """The goal's kind of place and the rest of its groups, any of which could be the same errand."""
    if not (slot := town.ontology.informable.get(town.ontology.kind)):
        return set()
    named = town.called(goal.constraints[NAME]) if NAME in goal.constraints else ()
    kinds = {kind for venue in named for kind in venue.values(slot.name)}
    kinds.update(value for name, value in goal.constraints.items() if name == slot.name)
    return kinds.union(*(members for members in slot.groups.values() if not kinds.isdisjoint(members)))


def _some(slots: Sequence[str], most: int, rng: Random) -> list[str]:
    return rng.sample(slots, min(rng.randint(1, most), len(slots)))
