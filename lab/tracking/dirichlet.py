"""Expectation propagation for categorical parameters under Dirichlet priors."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Key = TypeVar("Key", bound=Hashable)

LEAST = 0.05  # keeps a cavity proper when sites overshoot


class Dirichlets(Generic[Key]):
    """A posterior for each distribution: its prior, times one site for each call that used it."""

    def __init__(self, priors: Mapping[Key, Vector]) -> None:
        self._counts = {key: prior.copy() for key, prior in priors.items()}
        self._sites: dict[int, dict[Key, Vector]] = {}

    def mean(self, key: Key) -> list[float]:
        counts = np.maximum(self._counts[key], LEAST)
        means: list[float] = (counts / counts.sum()).tolist()
        return means

    def remove(self, call: int) -> None:
        """Leave the cavity: what all the other calls say."""
        for key, site in self._sites.pop(call, {}).items():
            self._counts[key] -= site

    def include(self, call: int, uses: Mapping[Key, Sequence[Sequence[float]]]) -> None:
        """Each use gives, for each outcome, the posterior that it was drawn from this distribution."""
        self._sites[call] = sites = {}
        for key, drawn in uses.items():
            cavity = np.maximum(self._counts[key], LEAST)
            sites[key] = (match_moments(cavity, np.clip(drawn, 0, 1)) - cavity).sum(axis=0)
            self._counts[key] += sites[key]


def match_moments(cavity: Vector, drawn: Vector) -> Vector:
    """(uses, outcomes): for each use, the Dirichlet with the mean and total variance of the tilted mixture.

    That mixture is Dir(cavity + 1 at k) with probability drawn[k], and Dir(cavity) otherwise.
    """
    total, used = cavity.sum(), drawn.sum(axis=1, keepdims=True)
    mean = (1 - used) * cavity / total + (used * cavity + drawn) / (total + 1)
    square = (1 - used) * cavity * (cavity + 1) / (total * (total + 1))
    square += (used * cavity + 2 * drawn) * (cavity + 1) / ((total + 1) * (total + 2))
    precision = (mean - square).sum(axis=1, keepdims=True) / (square - mean**2).sum(axis=1, keepdims=True)
    matched: Vector = mean * precision
    return matched
