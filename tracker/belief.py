"""What the system believes about a caller."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Generic, Protocol, cast

from msgspec import Struct, field
from typing_extensions import TypedDict, TypeVar

from ontology.acts import NAME, Act, Acts
from ontology.hypotheses import Hypothesis, Source
from ontology.schema import METHODS, Ontology
from tracker.priors import Prior
from tracker.real import Real


class Unnamed(StrEnum):
    """The states of a goal that are not one value. They are stored as text that no value can have."""

    UNSTATED = ""  # the caller has said nothing of the slot
    OTHER = " other"  # any of the values that no evidence has named


UNSTATED, OTHER = Unnamed.UNSTATED, Unnamed.OTHER
UNNAMED = frozenset(Unnamed)

Goal = dict[str, float]
Distribution = Mapping[str, Real]  # a goal inside the model, where it need not sum to 1
Heard = dict[Act, float]  # the user-act nodes: how likely it is that each act was just said
P = TypeVar("P", bound=Real, default=float)

BLANK: Goal = {UNSTATED: 1.0}
LEAST_LISTED = 0.001


class Belief(Struct, Generic[P], frozen=True, omit_defaults=True, gc=False):
    """The marginals of the network. A slot that is left out is unstated.

    Each goal is held *given that it applies*, so that it does not fade while its parent is in doubt.
    Its N/A mass comes from the parent: see `applicability`.
    """

    goals: dict[str, dict[str, P]] = {}
    method: dict[str, P] = field(default_factory=lambda: {"none": cast("P", 1.0)})
    requested: dict[str, P] = {}  # asked for, and not yet answered
    refused: dict[str, dict[str, P]] = {}  # values that the caller has ruled out


class Tracker(Protocol):
    priors: dict[str, Prior]

    def update(
        self, belief: Belief, system: Acts, hypotheses: list[Hypothesis], source: Source = "hypotheses"
    ) -> tuple[Belief, Heard]:
        """The belief once `hypotheses` have answered `system`, and the posterior of each act in them."""

    def with_ontology(self, ontology: Ontology) -> "Tracker":
        """The same tracker for an edited town."""


class BeliefReport(TypedDict):
    goals: dict[str, dict[str, float]]
    method: dict[str, float]
    requested: dict[str, float]
    refused: dict[str, dict[str, float]]


def applicability(belief: Belief, slot: str, ontology: Ontology) -> float:
    """The probability that the kind of place that the caller wants has this slot."""
    if excluded := ontology.excluded_types.get(slot):
        kinds = belief.goals.get(ontology.kind, BLANK)
        return 1.0 - sum([p for kind, p in kinds.items() if kind in excluded])
    return 1.0


def report(belief: Belief, ontology: Ontology, priors: Mapping[str, Prior]) -> BeliefReport:
    """The belief as the API shows it: mass that is not listed is unstated, or not applicable."""
    by_constraints = 1.0 - belief.method.get("byname", 0.0)
    goals = {}
    for slot in belief.goals.keys() & ontology.informable.keys():
        p_applies = 1.0 if slot == NAME else by_constraints * applicability(belief, slot, ontology)
        goals[slot] = _listed(_spelt_out(belief.goals[slot], priors[slot]), p_applies)
    return {
        "goals": {slot: goals.get(slot, {}) for slot in ontology.informable},
        "method": {method: _rounded(belief.method.get(method, 0.0)) for method in METHODS},
        "requested": {slot: _rounded(belief.requested.get(slot, 0.0)) for slot in ontology.by_name},
        "refused": {slot: _listed(values, 1.0) for slot, values in belief.refused.items()},
    }


def named_values(goal: Distribution) -> list[str]:
    """The values that have a probability of their own."""
    return [value for value in goal if value not in UNNAMED]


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
