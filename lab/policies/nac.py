"""Episodic Natural Actor Critic (section 3 of the paper)."""

import math
from random import Random
from typing import Any, NamedTuple

import numpy as np

from policy.actions import Choice, Features, explained
from policy.choosers.linear import SUMMARIES, LinearChooser, LinearModel, Summary, dot
from policy.situation import Situation


class Episode(NamedTuple):
    psi: Features  # equation 3
    y: float  # equation 4


def softmax(weights: Features, options: list[Features]) -> list[float]:
    """Equation 1."""
    scores = [dot(weights, features) for features in options]
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]


def log_gradient(options: list[Features], chances: list[float], chosen: int) -> Features:
    """∇ log π, which for a softmax is the chosen action's features less their expectation."""
    gradient = dict(options[chosen])
    for features, chance in zip(options, chances, strict=True):
        for name, value in features.items():
            gradient[name] = gradient.get(name, 0.0) - chance * value
    return gradient


class Sampler(LinearChooser):
    """Draws actions from π, and sums the two statistics of a dialogue."""

    def __init__(self, summary: Summary, weights: Features, discount: float) -> None:
        super().__init__(summary, weights)
        self._discount = discount

    def start(self, rng: Random) -> None:
        self._rng = rng
        self._psi: Features = {}

    def choose(self, situation: Situation) -> Choice:
        options = self.summary(situation)
        chosen = self.draw(list(options.values()), situation.line.turns)
        return explained(list(options)[chosen], situation)

    def draw(self, options: list[Features], turn: int) -> int:
        chances = softmax(self.weights, options)
        [chosen] = self._rng.choices(range(len(options)), chances)
        scale = self._discount**turn
        for name, value in log_gradient(options, chances, chosen).items():
            self._psi[name] = self._psi.get(name, 0.0) + scale * value
        return chosen

    def finish(self, prize: float, turns: int) -> Episode:
        cost = sum([self._discount**turn for turn in range(1, turns + 1)])
        return Episode(self._psi, prize * self._discount**turns - cost)


class NaturalActorCritic:
    """Starts from the model's weights; one that is not listed is zero.

    `memory` is the share of its weight that a dialogue keeps at each update. `ridge` holds a rarely seen
    feature still. With `peers` above 1, that many consecutive episodes had the same caller, and each is
    measured against the others' mean: J of equation 5 is then the caller's own, and luck cancels out.
    `decay` is the share that each weight loses at an update. It acts as a bonus for entropy: θ settles at
    `step / decay` times the advantages, so an action that early updates judged wrongly is still tried.
    """

    def __init__(
        self,
        start: LinearModel,
        batch: int = 500,
        step: float = 0.25,
        memory: float = 0.7,
        ridge: float = 30.0,
        discount: float = 1.0,
        peers: int = 1,
        decay: float = 0.0,
    ) -> None:
        self.batch = batch
        self._start, self._step, self._memory, self._decay = start, step, memory, decay
        self._ridge, self._discount, self._peers = ridge, discount, peers
        self._weights = dict(start.weights)
        self._moments = np.zeros((2, 2))  # the weighted sum of zzᵀ, where z = (y, 1, ψ)

    def explorer(self) -> Sampler:
        return Sampler(SUMMARIES[self._start.summary], self._weights, self._discount)

    def learn(self, episodes: list[Episode]) -> None:
        for episode in episodes:
            self._weights.update({name: 0.0 for name in episode.psi if name not in self._weights})
        columns = {name: at for at, name in enumerate(self._weights, 2)}
        rows = np.zeros((len(episodes), len(columns) + 2))
        for row, (psi, y) in zip(rows, episodes, strict=True):
            row[[0, 1, *map(columns.__getitem__, psi)]] = y, 1.0, *psi.values()
        if self._peers > 1:
            for group in np.split(rows, range(self._peers, len(rows), self._peers)):
                group -= group.mean(axis=0)
        older = np.pad(self._moments, (0, rows.shape[1] - len(self._moments)))
        self._moments = self._memory * older + rows.T @ rows
        penalty = np.diag([1e-9, *[self._ridge] * len(columns)])
        _, *gradient = np.linalg.solve(self._moments[1:, 1:] + penalty, self._moments[1:, 0])  # equation 5
        for name, w in zip(columns, gradient, strict=True):
            self._weights[name] += self._step * float(w) - self._decay * self._weights[name]  # equation 6

    def model(self) -> LinearModel:
        return self._start.having(self._weights)

    def checkpoint(self) -> Any:
        return self._weights, self._moments.tolist()

    def restore(self, checkpoint: Any) -> None:
        self._weights, self._moments = dict(checkpoint[0]), np.array(checkpoint[1], dtype=float)
