"""One sweep of belief propagation: collect every goal's message at the cluster, and send its posterior back.

The cluster is the pair (true hypothesis, old type). Given both, the goals are independent.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tracker.belief import BLANK, OTHER, UNSTATED, Goal
from tracker.goal import GoalNode
from tracker.moves import Reading

GROUPED = 0.0005  # a value less likely than this rejoins the group of all the others
NEGLIGIBLE = 0.01  # old types with less mass than this get no case of their own

Excluded = Mapping[str, frozenset[str]]


class Posterior(NamedTuple):
    goals: dict[str, Goal]
    readings: list[tuple[Reading, float]]
    nodes: list[tuple[str, GoalNode]]
    total: float  # of the weights in the nodes
    evidence: float  # the likelihood of this turn, given those before it

    def fresh(self, slot: str) -> Goal:
        """For each value named, the probability that the slot's goal has just taken it."""
        taken: Goal = {}
        for move, outcome in (item for name, node in self.nodes if name == slot for item in node.items()):
            if move.kind == "mention" and outcome.weight:
                p = outcome.weight * outcome.fresh / outcome.likelihood / self.total
                taken[move.values[0]] = taken.get(move.values[0], 0.0) + p
        return taken


def sweep(
    cases: list[dict[str, Goal]],
    readings: list[tuple[Reading, float]],
    excluded: Excluded,
    make_node: Callable[[str, Goal], GoalNode],
) -> Posterior:
    """The first case lists every goal in play, and the others only those that differ from it."""
    weights = [0.0] * len(readings)
    nodes: dict[str, GoalNode] = {}
    made: list[tuple[str, GoalNode]] = []
    children = [slot for slot in cases[0] if slot in excluded] if "type" in cases[0] else ()
    for case in cases:
        for slot, goal in case.items():
            nodes[slot] = node = make_node(slot, goal)
            made.append((slot, node))
        for at, (reading, weight) in enumerate(readings):
            outcomes, moves, otherwise = {}, reading.moves, reading.otherwise
            for slot, node in nodes.items():
                outcomes[slot] = outcome = node[moves.get(slot, otherwise)]
                weight *= outcome.likelihood
            if not weight:
                continue
            weights[at] += weight
            # A child's goal is held given that it applies, so it hears only from the types that have it.
            for slot in children:
                types, applicable = outcomes["type"], 0.0
                for value, p in types.goal.items():
                    if value not in excluded[slot]:
                        applicable += p
                outcomes.pop(slot).weight += weight * applicable / types.likelihood
            for outcome in outcomes.values():
                outcome.weight += weight
    evidence = sum(weights)
    posterior = [(pair[0], weight / evidence) for pair, weight in zip(readings, weights, strict=True)]
    return Posterior(_marginals(made, evidence), posterior, made, evidence, evidence)


def type_cases(goals: dict[str, Goal], excluded: Excluded) -> list[dict[str, Goal]]:
    """Split the old type by which goals it leaves N/A. Those start again from unstated."""
    stated = [slot for slot in excluded if slot in goals and goals[slot].get(UNSTATED, 0.0) < 1]
    if not stated or "type" not in goals:
        return []
    types = goals["type"]
    likeliest = max(types, key=types.__getitem__)
    parts: dict[tuple[str, ...], Goal] = {}
    for value, p in types.items():
        decides = value if p > NEGLIGIBLE else likeliest
        absent = tuple([slot for slot in stated if decides in excluded[slot]])
        parts.setdefault(absent, dict.fromkeys(types, 0.0))[value] = p
    if list(parts) == [()]:
        return []
    return [
        {"type": part}
        | {s: dict.fromkeys(goals[s], 0.0) | BLANK if s in absent else goals[s] for s in stated}
        for absent, part in parts.items()
    ]


def normalised(goal: Goal, total: float) -> Goal:
    least, grouped = GROUPED * total, 0.0
    kept = {}
    for value, p in goal.items():
        if p >= least or value == UNSTATED:
            kept[value] = p / total
        else:
            grouped += p
    if grouped > least / 100:
        kept[OTHER] = kept.get(OTHER, 0.0) + grouped / total
    return kept


def _marginals(nodes: list[tuple[str, GoalNode]], evidence: float) -> dict[str, Goal]:
    sums: dict[str, Goal] = {}
    for slot, node in nodes:
        goal = sums.setdefault(slot, {})
        for outcome in node.values():
            if outcome.weight:
                scale = outcome.weight / outcome.likelihood
                for value, p in outcome.goal.items():
                    goal[value] = goal.get(value, 0.0) + p * scale
    marginals = {}
    for slot, goal in sums.items():
        total = sum(goal.values())
        if total - goal.get(UNSTATED, 0.0) > GROUPED * evidence:
            marginals[slot] = normalised(goal, total)
    return marginals
