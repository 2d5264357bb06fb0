"""The paper's reward. The judge reads the user's final goal, what the system said, and the database."""

from collections.abc import Iterable

from db.town import Town
from ontology.acts import Acts
from simulation.goals import Goal

SUCCESS_REWARD = 20


class Notes:
    """What has been said of the last venue offered. A slot said to be unknown has no values."""

    def __init__(self) -> None:
        self.name = ""
        self.facts: dict[str, set[str]] = {}

    def take(self, system: Acts) -> None:
        name = next((act.value for act in system if act.kind == "offer"), None)
        if name is None:
            return
        if name != self.name:
            self.name, self.facts = name, {}
        told: dict[str, set[str]] = {}
        for kind, slot, value in system:
            if kind == "inform":
                told.setdefault(slot, set()).add(value)
            elif kind == "canthelp.missing_slot_value":
                told[slot] = set()
        self.facts |= told


def succeeded(goal: Goal, system_turns: Iterable[Acts], town: Town) -> bool:
    """Whether the last venue offered meets every constraint, and every request got the true answer."""
    notes = Notes()
    for system in system_turns:
        notes.take(system)
    return any(
        goal.met_by(venue) and all(_true(notes.facts.get(s), venue.values(s)) for s in goal.requests)
        for venue in town.called(notes.name)
    )


def reward(success: bool, turns: int) -> int:
    return SUCCESS_REWARD * success - turns


def _true(told: set[str] | None, values: tuple[str, ...]) -> bool:
    return told is not None and told.issubset(values) and bool(told) == bool(values)
