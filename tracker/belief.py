"""What the system believes about a caller."""

from collections.abc import Mapping
from typing import Protocol

from msgspec import Struct, field
from typing_extensions import TypedDict

from ontology.acts import Act, Acts
from ontology.hypotheses import Hypothesis, Source
from ontology.schema import METHODS, Ontology
from tracker.priors import Prior

# Values never start with a space, so neither of these can be mistaken for one.
UNSTATED = ""
OTHER = " other"  # the group of all values that no evidence has named

Goal = dict[str, float]
Heard = dict[Act, float]  # the user-act nodes: how likely it is that each act was just said

BLANK: Goal = {UNSTATED: 1.0}
LEAST_LISTED = 0.001


class Belief(Struct, frozen=True, omit_defaults=True, gc=False):
    """A slot that is left out is unstated.

    Each goal is held *given that it applies*, so that it does not fade while its parent is in doubt.
    Its N/A mass comes from the parent: see `applicability`.
    """

    goals: dict[str, Goal] = {}
    method: dict[str, float] = field(default_factory=lambda: {"none": 1.0})
    requested: dict[str, float] = {}  # asked for, and not yet answered
    refused: dict[str, dict[str, float]] = {}  # values that the caller has ruled out


class Tracker(Protocol):
    priors: dict[str, Prior]

    def update(
        self, belief: Belief, system: Acts, hypotheses: list[Hypothesis], source: Source = "hypotheses"
    ) -> tuple[Belief, Heard]:
        """The belief once `system` is answered."""

    def with_ontology(self, ontology: Ontology) -> "Tracker":
        """The same tracker for an edited town."""


class BeliefReport(TypedDict):
    goals: dict[str, dict[str, float]]
    method: dict[str, float]
    requested: dict[str, float]
    refused: dict[str, dict[str, float]]


def applicability(belief: Belief, slot: str, ontology: Ontology) -> float:
    """The probability that the type of venue that the caller wants has this slot."""
    applies = 1.0
    if slot in ontology.excluded_types and "type" in belief.goals:
        excluded = ontology.excluded_types[slot]
        for value, p in belief.goals["type"].items():
            if value in excluded:
                applies -= p
    return applies


def report(belief: Belief, ontology: Ontology, priors: Mapping[str, Prior]) -> BeliefReport:
    """The belief as the API shows it: mass that is not listed is unstated, or not applicable."""
    by_constraints = 1.0 - belief.method.get("byname", 0.0)
    goals = {}
    for slot in belief.goals.keys() & ontology.informable.keys():
        goal = _spelt_out(belief.goals[slot], priors[slot])
        goals[slot] = _listed(
            goal, 1.0 if slot == "name" else by_constraints * applicability(belief, slot, ontology)
        )
    return {
        "goals": {slot: goals.get(slot, {}) for slot in ontology.informable},
        "method": {method: _rounded(belief.method.get(method, 0.0)) for method in METHODS},
        "requested": {slot: _rounded(belief.requested.get(slot, 0.0)) for slot in ontology.by_name},
        "refused": {slot: _listed(values, 1.0) for slot, values in belief.refused.items()},
    }


def named_values(goal: Goal) -> list[str]:
    return [value for value in goal if value != UNSTATED and value != OTHER]


def _spelt_out(goal: Goal, prior: Prior) -> Goal:
    named = {value: goal[value] for value in named_values(goal)}
    if group := goal.get(OTHER):
        return named | {value: group * share for value, share in prior.shares(named, LEAST_LISTED / group)}
    return named


def _listed(goal: Goal, scale: float) -> dict[str, float]:
    ranked = sorted(goal.items(), key=lambda item: -item[1])
    return {value: _rounded(p * scale) for value, p in ranked if p * scale >= LEAST_LISTED}


def _rounded(probability: float) -> float:
    """Downwards, so that a distribution never sums to more than 1."""
    return int(probability * 1e6 + 1e-6) / 1e6
