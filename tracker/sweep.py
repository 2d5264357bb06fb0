"""One sweep of belief propagation: every goal's message to the cluster, and the cluster's posterior back.

The cluster is the pair (true hypothesis, old type). Given both, the goals are independent.
"""

from collections.abc import Mapping

from msgspec import Struct

from ontology.schema import Ontology
from tracker.belief import BLANK, UNSTATED, Goal
from tracker.goal import Factors, GoalNode
from tracker.grouping import GROUPED, regrouped
from tracker.observation import Readings

NEGLIGIBLE = 0.02  # old types with less mass than this get no case of their own

Slots = frozenset[str]
Excluded = Mapping[str, frozenset[str]]  # for each child of `type`, the types under which it is N/A
Case = dict[str, GoalNode]


class Posterior(Struct, frozen=True, gc=False):
    goals: dict[str, Goal]
    readings: Readings
    nodes: list[GoalNode]
    evidence: float  # the likelihood of this turn, given those before it

    def fresh(self, slot: str) -> Goal:
        """For each value named, the probability that the slot's goal has just taken it."""
        taken: Goal = {}
        for node in self.nodes:
            for move, outcome in node.outcomes.items() if node.slot == slot else ():
                if move.kind == "mention" and outcome.weight:
                    value = move.values[0]
                    taken[value] = taken.get(value, 0.0) + outcome.weight * outcome.fresh / self.evidence
        return taken


def sweep(goals: dict[str, Goal], readings: Readings, ontology: Ontology, factors: Factors) -> Posterior:
    excluded = ontology.excluded_types if "type" in goals else {}
    children = {slot: excluded[slot] for slot in excluded if slot in goals}
    cases, nodes = _cases(goals, _split_types(goals, children, ontology), factors)
    weights = [0.0] * len(readings)
    for case in cases:
        _weigh(case, readings, children, weights)
    evidence = sum(weights)
    posterior = [(readings[at][0], weight / evidence) for at, weight in enumerate(weights)]
    return Posterior(_marginals(nodes, GROUPED * evidence), posterior, nodes, evidence)


def _split_types(goals: dict[str, Goal], children: Excluded, ontology: Ontology) -> dict[Slots, Goal]:
    """The old type, in parts, by which stated goals it leaves N/A."""
    stated = frozenset([slot for slot in children if goals[slot].get(UNSTATED, 0.0) < 1.0])
    types = goals.get("type", BLANK)
    if not stated:
        return {stated: types}
    likeliest = max(types, key=types.__getitem__)
    parts: dict[Slots, Goal] = {}
    for value, p in types.items():
        absent = stated.intersection(ontology.lacking_slots.get(value if p > NEGLIGIBLE else likeliest, ()))
        if absent not in parts:
            parts[absent] = dict.fromkeys(types, 0.0)
        parts[absent][value] = p
    return parts


def _cases(
    goals: dict[str, Goal], parts: dict[Slots, Goal], factors: Factors
) -> tuple[list[Case], list[GoalNode]]:
    """A goal that was N/A starts again from unstated. Cases share the nodes in which they agree."""
    cases: list[Case] = []
    kept: Case = {}
    blank: Case = {}
    nodes = []
    for absent, types in parts.items():
        case = {}
        for slot in goals:
            if slot == "type":
                nodes.append(node := factors.node(slot, types))
            elif slot in absent:
                node = blank[slot] = blank.get(slot) or factors.node(slot, _reset(goals[slot]))
            else:
                node = kept[slot] = kept.get(slot) or factors.node(slot, goals[slot])
            case[slot] = node
        cases.append(case)
    return cases, [*nodes, *kept.values(), *blank.values()]


def _reset(goal: Goal) -> Goal:
    return dict.fromkeys(goal, 0.0) | BLANK


def _weigh(case: Case, readings: Readings, children: Excluded, weights: list[float]) -> None:
    """Add this case's part of the posterior to each reading, node and outcome.

    A reading leaves most goals quiet, so it is weighed against all of them being quiet.
    """
    all_quiet, in_case = 1.0, 0.0
    for node in case.values():
        all_quiet *= node.likelihood
    for at, (reading, weight) in enumerate(readings):
        weight *= all_quiet
        moved = {}
        for slot, move in reading.moves.items():
            if slot in case:
                node = case[slot]
                moved[slot] = outcome = node.outcomes.get(move) or node.outcome(move)
                weight *= outcome.odds
        if weight:
            weights[at] += weight
            in_case += weight
            for slot, outcome in moved.items():
                if slot in children:
                    types = moved["type"].goal if "type" in moved else case["type"].quiet
                    outcome.weight += weight * _share_outside(children[slot], types)
                else:
                    outcome.weight += weight
    _credit_nodes(case, in_case, children)


def _credit_nodes(case: Case, weight: float, children: Excluded) -> None:
    """A child's goal is held given that it applies, so it hears only from the types that have it."""
    for node in case.values():
        node.weight += weight
    if children:
        for value, p in case["type"].posterior(1.0).items():
            for slot in children:
                if value in children[slot]:
                    case[slot].weight -= p


def _share_outside(excluded: frozenset[str], types: Goal) -> float:
    if excluded.isdisjoint(types):
        return 1.0
    return sum([p for value, p in types.items() if value not in excluded]) / sum(types.values())


def _marginals(nodes: list[GoalNode], least: float) -> dict[str, Goal]:
    """Those that are stated with more than the least weight."""
    totals: dict[str, float] = {}
    for node in nodes:
        totals[node.slot] = totals.get(node.slot, 0.0) + node.weight
    goals: dict[str, Goal] = {}
    for node in nodes:
        if (total := totals[node.slot]) > least:
            goals[node.slot] = node.posterior(1.0 / total, goals.get(node.slot))
    return {
        slot: regrouped(goal) if min(goal.values()) < GROUPED else goal
        for slot, goal in goals.items()
        if totals[slot] * (1.0 - goal.get(UNSTATED, 0.0)) > least
    }
