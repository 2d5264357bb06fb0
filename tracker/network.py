"""The Bayesian update of dialogue state (section 2 of the paper), by loopy belief propagation.

Every goal hangs from one cluster: the true hypothesis, the method and the old type. That makes the short
loops, from a hypothesis that spans slots and from the goal tree, exact in one sweep. Dependencies between
goals make longer loops, and those are swept until their messages settle.
"""

from functools import lru_cache, partial
from typing import NamedTuple

from ontology.acts import Act, Acts
from ontology.hypotheses import Hypothesis
from ontology.schema import Ontology
from tracker import dependencies
from tracker.belief import OTHER, UNSTATED, Belief, Goal, Heard
from tracker.dependencies import SILENT, Messages
from tracker.goal import GoalNode, Outcome, ungrouped
from tracker.history import refused_after, requested_after
from tracker.moves import Prompts, Reader, Reading, read_prompts
from tracker.parameters import Dependency, Parameters, Trust
from tracker.priors import Prior

STRAY = 0.02  # the likelihood of naming a slot that is N/A, as in "a bar with french food"
GROUPED = 0.0003  # a value less likely than this rejoins the group of all the others
BLANK: Goal = {UNSTATED: 1.0}

_RESTART = Act("restart")
_NULL = (Act("null"),)


class Posterior(NamedTuple):
    goals: dict[str, Goal]
    readings: list[tuple[Reading, float]]
    nodes: list[tuple[str, GoalNode]]
    evidence: float

    def fresh(self, slot: str) -> Goal:
        """For each value named, the probability that the slot's goal has just taken it."""
        taken: Goal = {}
        for move, outcome in (
            item for name, node in self.nodes if name == slot for item in node.outcomes.items()
        ):
            if move.kind == "mention" and outcome.weight:
                p = outcome.weight * outcome.fresh / outcome.likelihood / self.evidence
                taken[move.values[0]] = taken.get(move.values[0], 0.0) + p
        return taken


class BudsTracker:
    def __init__(self, ontology: Ontology, parameters: Parameters) -> None:
        self.ontology = ontology
        self.parameters = parameters
        self.prompts = lru_cache(maxsize=4096)(partial(read_prompts, ontology=ontology))
        self._reader = Reader(ontology)
        self.priors = {name: Prior(slot, parameters.priors.get(name)) for name, slot in ontology.informable.items()}

    def with_ontology(self, ontology: Ontology) -> "BudsTracker":
        return BudsTracker(ontology, self.parameters)

    def update(
        self, belief: Belief, system: Acts, hypotheses: list[Hypothesis], source: str = "hypotheses"
    ) -> tuple[Belief, Heard]:
        return self.conclude(belief, system, self.infer(belief, system, hypotheses, source))

    def infer(self, belief: Belief, system: Acts, hypotheses: list[Hypothesis], source: str) -> Posterior:
        trust = self.parameters.trust["words" if source == "words" else "hypotheses"]
        prompts = self.prompts(system)
        readings = self._weigh(hypotheses, prompts, trust)
        goals = self._goals_in_play(belief, prompts, readings, trust)
        links = [
            link for link in self.parameters.dependencies if link.child in goals and link.parent in goals
        ]
        messages = [SILENT] * len(links)
        for _ in range(dependencies.MOST_SWEEPS):
            posterior = self._sweep(goals, prompts, trust, readings, list(zip(links, messages, strict=True)))
            sent = [
                dependencies.send(
                    link, posterior.goals.get(link.parent, BLANK), posterior.fresh(link.child), last
                )
                for link, last in zip(links, messages, strict=True)
            ]
            if all(map(dependencies.settled, messages, sent)):
                break
            messages = sent
        return posterior

    def conclude(self, belief: Belief, system: Acts, posterior: Posterior) -> tuple[Belief, Heard]:
        heard: Heard = {}
        method = {"": 0.0}
        for reading, p in posterior.readings:
            method[reading.method] = method.get(reading.method, 0.0) + p
            for act in reading.acts:
                heard[act] = heard.get(act, 0.0) + p
        unchanged = method.pop("")
        for name, p in belief.method.items():
            if p * unchanged > GROUPED:
                method[name] = method.get(name, 0.0) + p * unchanged
        kept = 1 - heard.get(_RESTART, 0.0)
        refused = belief.refused
        if refused or any(act.kind == "deny" for act in heard):
            refused = refused_after(refused, self.prompts(system), posterior.readings, kept)
        requested = requested_after(belief.requested, system, heard, kept)
        return Belief(posterior.goals, method, requested, refused), heard

    def _goals_in_play(
        self, belief: Belief, prompts: Prompts, readings: list[tuple[Reading, float]], trust: Trust
    ) -> dict[str, Goal]:
        """The goals that this turn can change, with every value that it names taken out of the group."""
        goals = {slot: goal for slot, goal in belief.goals.items() if slot in self.priors}
        named: dict[str, tuple[str, ...]] = {}
        for slot, (context, voiced) in prompts.by_slot.items():
            if slot in goals or trust.hearing[context].lost:
                named[slot] = voiced
        for reading, _ in readings:
            for slot, (kind, values) in reading.moves.items():
                if kind != "clear":
                    named[slot] = named.get(slot, ()) + values
        for slot, values in named.items():
            goals[slot] = ungrouped(goals.get(slot, BLANK), dict.fromkeys(values), self.priors[slot])
        return goals

    def _weigh(
        self, hypotheses: list[Hypothesis], prompts: Prompts, trust: Trust
    ) -> list[tuple[Reading, float]]:
        """The observation factor, P(o | u), for every reading of the list and for "none of these"."""
        rest = max(1.0 - sum([score for acts, score in hypotheses if acts]), 0.0) + trust.doubt
        tempered = [(acts, score**trust.power) for acts, score in hypotheses if acts]
        tempered.append(((), rest**trust.power))
        total = sum([score for _, score in tempered])
        weighed = []
        for acts, score in tempered:
            for act in acts or _NULL:
                score *= trust.gains.get(act.kind, 1.0)
            for reading in self._reader.read(acts, prompts):
                weighed.append((reading, score * reading.share * (STRAY if reading.stray else 1.0) / total))
        return weighed

    def _sweep(
        self,
        goals: dict[str, Goal],
        prompts: Prompts,
        trust: Trust,
        readings: list[tuple[Reading, float]],
        messages: list[tuple[Dependency, Messages]],
    ) -> Posterior:
        """Collect every goal's message at the cluster, and send the cluster's posterior back."""
        excluded = self.ontology.excluded_types
        children = [slot for slot in goals if slot in excluded] if "type" in goals else []
        weights = [0.0] * len(readings)
        nodes: dict[str, GoalNode] = {}
        made: list[tuple[str, GoalNode]] = []
        for case in _cases(goals, children, excluded):
            for slot, goal in case.items():
                prompt = prompts.by_slot.get(slot, prompts.elsewhere)
                node = GoalNode(
                    goal, prompt, self.parameters.habits[prompt.context], trust, self.priors[slot]
                )
                if messages:
                    _deliver(messages, slot, node)
                nodes[slot] = node
                made.append((slot, node))
            for at, (reading, weight) in enumerate(readings):
                outcomes: dict[str, Outcome] = {}
                for slot, node in nodes.items():
                    move = reading.moves.get(slot, reading.otherwise)
                    outcomes[slot] = outcome = node.outcomes.get(move) or node.outcome(move)
                    weight *= outcome.likelihood
                if not weight:
                    continue
                weights[at] += weight
                for slot in children:
                    outcomes.pop(slot).weight += weight * _applies(outcomes["type"], excluded[slot])
                for outcome in outcomes.values():
                    outcome.weight += weight
        evidence = sum(weights)
        posterior = [
            (reading, weight / evidence) for (reading, _), weight in zip(readings, weights, strict=True)
        ]
        return Posterior(_marginals(made, evidence), posterior, made, evidence)


def _cases(
    goals: dict[str, Goal], children: list[str], excluded: dict[str, frozenset[str]]
) -> list[dict[str, Goal]]:
    """Split the old type by which goals it leaves N/A; those start again from unstated.

    The first case lists every goal, and the others only those that differ between cases.
    """
    stated = [slot for slot in children if goals[slot].get(UNSTATED, 0.0) < 1]
    if not stated:
        return [goals]
    types: dict[tuple[str, ...], Goal] = {}
    for value, p in goals["type"].items():
        absent = tuple([slot for slot in stated if value in excluded[slot]])
        if p:
            types.setdefault(absent, dict.fromkeys(goals["type"], 0.0))[value] = p
    cases = [
        {"type": part, **{slot: dict.fromkeys(goals[slot], 0.0) | BLANK if slot in absent else goals[slot] for slot in stated}}
        for absent, part in types.items()
    ]
    return [goals | cases[0], *cases[1:]]


def _deliver(messages: list[tuple[Dependency, Messages]], slot: str, node: GoalNode) -> None:
    for link, (lift, tilt) in messages:
        if link.child == slot:
            node.lift = lift
        elif link.parent == slot:
            earlier = node.tilt or {}
            node.tilt = {value: p * earlier.get(value, 1.0) for value, p in tilt.items()}


def _applies(type_outcome: Outcome, excluded: frozenset[str]) -> float:
    return (
        sum([p for value, p in type_outcome.goal.items() if value not in excluded]) / type_outcome.likelihood
    )


def _marginals(nodes: list[tuple[str, GoalNode]], evidence: float) -> dict[str, Goal]:
    sums: dict[str, Goal] = {}
    for slot, node in nodes:
        goal = sums.setdefault(slot, {})
        for outcome in node.outcomes.values():
            if outcome.weight:
                scale = outcome.weight / outcome.likelihood
                for value, p in outcome.goal.items():
                    goal[value] = goal.get(value, 0.0) + p * scale
    marginals = {}
    for slot, goal in sums.items():
        total = sum(goal.values())
        if total - goal.get(UNSTATED, 0.0) > GROUPED * evidence:
            marginals[slot] = _regroup(goal, total)
    return marginals


def _regroup(goal: Goal, total: float) -> Goal:
    least = GROUPED * total
    kept = {value: p / total for value, p in goal.items() if p >= least}
    if len(kept) < len(goal):
        kept[OTHER] = kept.get(OTHER, 0.0) + sum([p for p in goal.values() if p < least]) / total
    return kept
