"""What one town's callers want: each goal's prior, and the dependencies that the calls support."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, logsumexp

from lab.tracking.calls import Exchanges
from lab.tracking.dirichlet import Dirichlets, Vector
from ontology.acts import DONTCARE
from ontology.schema import Ontology
from tracker.belief import Goal, named_values
from tracker.network import BudsTracker
from tracker.parameters import Dependency, Parameters

CONCENTRATIONS = (1.0, 3.0, 10.0, 30.0, 100.0, 300.0)  # how closely a row may follow the child's own prior
DECISIVE = math.log(100)  # the Bayes factor that an edge needs
MOST_VALUES = 500  # a slot with more is left with an even prior


class Edge(NamedTuple):
    link: Dependency
    log_bayes_factor: float  # against the network without it


class Wants(NamedTuple):
    priors: dict[str, dict[str, float]]
    kept: list[Edge]
    rejected: list[Edge]


def learn_wants(calls: Sequence[Exchanges], ontology: Ontology, parameters: Parameters) -> Wants:
    tracker = BudsTracker(ontology, parameters)
    values = {
        name: (DONTCARE, *ontology.informable[name].values)
        for name in ontology.constraints
        if 0 < len(ontology.informable[name].values) <= MOST_VALUES
    }
    priors = Dirichlets({s: len(v) * np.array([tracker.priors[s][x] for x in v]) for s, v in values.items()})
    finals = []
    for number, call in enumerate(calls):
        taken, final = _replay(tracker, call)
        rows = {slot: [[goal.get(v, 0.0) for v in values[slot]] for goal in taken[slot]] for slot in values}
        priors.include(number, {slot: drawn for slot, drawn in rows.items() if drawn})
        finals.append(final)
    tree = [{"type", child} for child in ontology.excluded_types]
    edges = [_edge(finals, *pair, values) for pair in combinations(values, 2) if set(pair) not in tree]
    edges.sort(key=lambda edge: -edge.log_bayes_factor)
    kept = list(_forest(edges))
    means = {slot: dict(zip(values[slot], priors.mean(slot), strict=True)) for slot in values}
    return Wants(means, kept, [edge for edge in edges if edge not in kept])


def _replay(tracker: BudsTracker, call: Exchanges) -> tuple[dict[str, list[Goal]], dict[str, Goal]]:
    """The values that each goal took, turn by turn, and the goals at the end. Labels are used where given."""
    taken: dict[str, list[Goal]] = defaultdict(list)
    goals: dict[str, Goal] = {}
    for system, hypotheses, source, labels in call:
        if labels:
            slots = tracker.ontology.informable
            known = {s: {slots[s].spelling(v) or v: 1.0} for s, v in labels.goals.items() if s in slots}
            goals, fresh = known, {slot: goal for slot, goal in known.items() if goal != goals.get(slot)}
        else:
            posterior = tracker.infer(goals, tracker.prompts(system), hypotheses, source)
            goals, fresh = posterior.goals, {slot: posterior.fresh(slot) for slot in posterior.goals}
        for slot, goal in fresh.items():
            taken[slot] += [goal] if goal else []
    return taken, goals


def _edge(finals: list[dict[str, Goal]], one: str, other: str, values: dict[str, tuple[str, ...]]) -> Edge:
    """The slot with fewer values is the parent. Its rows are Dirichlet around the child's marginal."""
    parent, child = sorted((one, other), key=lambda slot: len(values[slot]))
    counts = _beliefs(finals, parent, values[parent]).T @ _beliefs(finals, child, values[child])
    overall = (counts.sum(axis=0) + 0.5) / (counts.sum() + 0.5 * len(values[child]))
    evidences = [_log_evidence(counts, strength * overall) for strength in CONCENTRATIONS]
    independent = (counts * np.log(overall)).sum()
    smoothed = counts + CONCENTRATIONS[int(np.argmax(evidences))] * overall
    lifts = (smoothed / smoothed.sum(axis=1, keepdims=True) / overall).clip(1e-3, 1e3).round(3).tolist()
    lift = {
        w: dict(zip(values[child], row, strict=True)) for w, row in zip(values[parent], lifts, strict=True)
    }
    return Edge(
        Dependency(child, parent, lift), logsumexp(evidences) - math.log(len(evidences)) - independent
    )


def _beliefs(finals: list[dict[str, Goal]], slot: str, values: tuple[str, ...]) -> Vector:
    """(calls, values)"""
    columns = {value: column for column, value in enumerate(values)}
    table = np.zeros((len(finals), len(values)))
    for row, goals in enumerate(finals):
        for value in columns.keys() & named_values(goals.get(slot, {})):
            table[row, columns[value]] = goals[slot][value]
    return table


def _log_evidence(counts: Vector, prior: Vector) -> float:
    """The Dirichlet-multinomial marginal likelihood of every row."""
    rows = gammaln(prior.sum()) - gammaln(prior.sum() + counts.sum(axis=1))
    return float(rows.sum() + (gammaln(prior + counts) - gammaln(prior)).sum())


def _forest(edges: list[Edge]) -> Iterator[Edge]:
    """The best edges that give no goal two parents. They run from fewer values to more, so none loops."""
    adopted = set()
    for edge in edges:
        if edge.log_bayes_factor > DECISIVE and edge.link.child not in adopted:
            adopted.add(edge.link.child)
            yield edge
