"""The update of the goals: one sweep of belief propagation, which is exact without learned dependencies.

Given the true reading u and the old kind of place k, the slots are independent:

    P(u, k | o) ∝ P(o | u) Π_i likelihood_i(u_i, k)
    b'(g'_i) = Σ_{u, k} P(u, k | o) P(g'_i | u_i, k)

Kinds that leave the same goals N/A are summed over together, as one case.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping

from msgspec import Struct

from ontology.schema import Ontology
from tracker.belief import BLANK, UNSTATED, Distribution
from tracker.dependencies import Messages, reweighted
from tracker.grouping import LEAST_KEPT, regrouped
from tracker.moves import QUIET
from tracker.observation import Node, Outcome, Readings, condition_on
from tracker.real import Real

MakeNode = Callable[[str, Distribution], Node]
Case = dict[str, Node]


class Posterior(Struct, frozen=True, gc=False):
    goals: dict[str, dict[str, Real]]
    readings: Readings
    outcomes: dict[str, list[Outcome]]  # by slot
    evidence: Real  # the likelihood of this turn given those before it, up to a constant

    def newly_taken(self, slot: str) -> Distribution:
        """For each value mentioned, the probability that the slot's goal has just taken it."""
        taken: dict[str, Real] = {}
        for outcome in self.outcomes[slot]:
            for value in outcome.goal if outcome.p_new and outcome.weight else ():
                taken[value] = taken.get(value, 0.0) + outcome.weight * outcome.p_new / self.evidence
        return taken


def update_goals(
    goals: Mapping[str, Distribution],
    readings: Readings,
    ontology: Ontology,
    make_node: MakeNode,
    messages: Mapping[str, Messages],
) -> Posterior:
    """The posterior of the goals and the readings, from the old goals and each reading's likelihood."""
    kind = ontology.kind
    nodes = {slot: make_node(slot, goal) for slot, goal in goals.items()}
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    joint: list[Real] = [0.0] * len(readings)
    children = [slot for slot in ontology.excluded_types if slot in goals] if kind in goals else []
    for case in _cases(nodes, children, ontology, make_node) if children else [nodes]:
        for at, (reading, weight) in enumerate(readings):
            chosen = {}
            for slot, node in case.items():
                move = reading.moves.get(slot, QUIET)
                if (outcome := node.outcomes.get(move)) is None:
                    outcome = condition_on(node, move)
                    if slot in messages:
                        outcome = reweighted(outcome, messages[slot])
                    if children and slot == kind:
                        outcome.applies = _applicability(outcome, ontology)
                    node.outcomes[move] = outcome
                    outcomes[slot].append(outcome)
                chosen[slot] = outcome
                weight *= outcome.likelihood
            joint[at] += weight
            # A child's goal is held given that it applies, so only the kinds that have it count.
            applies = chosen[kind].applies if children else None
            for slot, outcome in chosen.items():
                outcome.weight += weight * applies[slot] if applies and slot in applies else weight
    evidence = sum(joint)
    marginals = {slot: goal for slot in goals if (goal := _marginal(nodes[slot], outcomes[slot], evidence))}
    posterior = [(readings[at][0], p / evidence) for at, p in enumerate(joint)]
    return Posterior(marginals, posterior, outcomes, evidence)


def _cases(nodes: Case, children: list[str], ontology: Ontology, make_node: MakeNode) -> list[Case]:
    """A node for each slot, in each case of the old kind. A goal that was N/A starts again from unstated."""
    stated = frozenset([slot for slot in children if nodes[slot].prediction.goal.get(UNSTATED, 0.0) < 1.0])
    parts: dict[frozenset[str], dict[str, Real]] = defaultdict(dict)
    for value, p in nodes[ontology.kind].prediction.goal.items() if stated else ():
        if p:
            parts[stated.intersection(ontology.lacking_slots.get(value, ()))][value] = p
    if not any(parts):
        return [nodes]
    reset = {slot: make_node(slot, BLANK) for slot in frozenset().union(*parts)}
    return [
        nodes | {slot: reset[slot] for slot in lacking} | {ontology.kind: make_node(ontology.kind, part)}
        for lacking, part in parts.items()
    ]


def _applicability(kinds: Outcome, ontology: Ontology) -> Distribution:
    """The chance that each child applies under the new kind of place, where that is below 1."""
    applies: dict[str, Real] = {}
    for kind, p in kinds.goal.items():
        for slot in ontology.lacking_slots.get(kind, ()) if p else ():
            applies[slot] = applies.get(slot, 1.0) - p / kinds.likelihood
    return applies


def _marginal(node: Node, outcomes: list[Outcome], evidence: Real) -> dict[str, Real] | None:
    """The mixture of a slot's outcomes by their weights, or None if the goal is all but unstated or N/A."""
    total: Real = 0.0
    for outcome in outcomes:
        total += outcome.weight
    goal: dict[str, Real] = dict.fromkeys(node.listed, 0.0)
    for outcome in outcomes:
        if outcome.weight and total:
            scale = outcome.weight / total / outcome.likelihood
            for value, p in outcome.goal.items():
                goal[value] = goal.get(value, 0.0) + scale * p
    if total * (1 - goal.get(UNSTATED, 0.0)) < LEAST_KEPT * evidence:
        return None
    return regrouped(goal, node.prior) if min(goal.values()) < LEAST_KEPT else goal
