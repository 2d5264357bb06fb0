"""One sweep of belief propagation: every goal's message to the cluster, and the cluster's posterior back.

The cluster is the pair (true hypothesis, old type). Given both, the goals are independent.
"""

from collections.abc import Callable, Mapping

from msgspec import Struct

from tracker.belief import BLANK, OTHER, UNSTATED, Goal
from tracker.goal import GoalNode
from tracker.moves import Reading

GROUPED = 0.0005  # a value less likely than this rejoins the group of all the others
NEGLIGIBLE = 0.02  # old types with less mass than this get no case of their own

Excluded = Mapping[str, frozenset[str]]
MakeNode = Callable[[str, Goal], GoalNode]


class Posterior(Struct, frozen=True):
    goals: dict[str, Goal]
    readings: list[tuple[Reading, float]]
    nodes: list[GoalNode]
    evidence: float  # the likelihood of this turn, given those before it

    def fresh(self, slot: str) -> Goal:
        """For each value named, the probability that the slot's goal has just taken it."""
        taken: Goal = {}
        for node in self.nodes:
            for (kind, values), outcome in node.outcomes.items() if node.slot == slot else ():
                if kind == "mention" and outcome.weight:
                    p = outcome.weight * outcome.fresh / outcome.likelihood / self.evidence
                    taken[values[0]] = taken.get(values[0], 0.0) + p
        return taken


def sweep(
    goals: dict[str, Goal], readings: list[tuple[Reading, float]], excluded: Excluded, make_node: MakeNode
) -> Posterior:
    """A reading leaves most goals quiet, so it is weighed against all of them being quiet."""
    children = {slot: excluded[slot] for slot in excluded if slot in goals} if "type" in goals else {}
    cases, nodes = _cases(goals, children, make_node)
    weights = [0.0] * len(readings)
    for case in cases:
        all_quiet, in_case = 1.0, 0.0
        for node in case.values():
            all_quiet *= node.likelihood
        for at, (reading, weight) in enumerate(readings):
            weight *= all_quiet
            moved = []
            for slot, move in reading.moves.items():
                if slot in case:
                    node = case[slot]
                    outcome = node.outcomes.get(move) or node.outcome(move)
                    weight *= outcome.likelihood / node.likelihood
                    moved.append((node, outcome))
            if not weight:
                continue
            weights[at] += weight
            in_case += weight
            for node, outcome in moved:
                share = weight
                if node.slot in children:
                    share *= _applies(case["type"], reading, children[node.slot])
                outcome.weight += share
                node.weight -= share
        _credit_quiet(case, in_case, children)
    evidence = sum(weights)
    posterior = [(readings[at][0], weight / evidence) for at, weight in enumerate(weights)]
    return Posterior(_marginals(nodes, evidence), posterior, nodes, evidence)


def _credit_quiet(case: dict[str, GoalNode], weight: float, children: Excluded) -> None:
    """A child's goal is held given that it applies, so it hears only from the types that have it."""
    for node in case.values():
        node.weight += weight
    if children:
        for value, p in case["type"].posterior().items():
            for slot, excluded in children.items():
                if value in excluded:
                    case[slot].weight -= p


def _cases(
    goals: dict[str, Goal], children: Excluded, make_node: MakeNode
) -> tuple[list[dict[str, GoalNode]], list[GoalNode]]:
    """Split the old type by which goals it leaves N/A. Those start again from unstated."""
    parts: dict[tuple[str, ...], Goal] = {}
    if stated := [slot for slot in children if goals[slot].get(UNSTATED, 0.0) < 1]:
        types = goals["type"]
        likeliest = max(types, key=types.__getitem__)
        for value, p in types.items():
            decides = value if p > NEGLIGIBLE else likeliest
            absent = tuple([slot for slot in stated if decides in children[slot]])
            if absent not in parts:
                parts[absent] = dict.fromkeys(types, 0.0)
            parts[absent][value] = p
    kept = {slot: make_node(slot, goal) for slot, goal in goals.items() if slot != "type" or not parts}
    nodes = list(kept.values())
    cases, blank = [], {}
    for absent, part in parts.items():
        nodes.append(node := make_node("type", part))
        cases.append(case := kept | {"type": node})
        for slot in absent:
            if slot not in blank:
                blank[slot] = make_node(slot, dict.fromkeys(goals[slot], 0.0) | BLANK)
            case[slot] = blank[slot]
    return cases or [kept], [*nodes, *blank.values()]


def _applies(types: GoalNode, reading: Reading, excluded: frozenset[str]) -> float:
    move = reading.moves.get("type")
    goal = types.outcomes[move].goal if move else types.quiet
    if excluded.isdisjoint(goal):
        return 1.0
    return sum([p for value, p in goal.items() if value not in excluded]) / sum(goal.values())


def _marginals(nodes: list[GoalNode], evidence: float) -> dict[str, Goal]:
    sums: dict[str, Goal] = {}
    for node in nodes:
        sums[node.slot] = node.posterior(sums.get(node.slot))
    marginals = {}
    for slot, goal in sums.items():
        total = sum(goal.values())
        if total - goal.get(UNSTATED, 0.0) > GROUPED * evidence:
            marginals[slot] = _regrouped(goal, total)
    return marginals


def _regrouped(goal: Goal, total: float) -> Goal:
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
