"""What a goal is likely to be before anything is heard, and how the group of unnamed values is shared out."""

from collections.abc import Collection, Iterator, Mapping

from ontology.acts import DONTCARE
from ontology.schema import Ontology, Slot

INDIFFERENCE = 0.25
VARIETY = 100  # callers ask for few values, however many the ontology lists


class Prior(dict[str, float]):
    """P(value) for one slot. Values that `popularity` does not list share what it leaves, evenly."""

    def __init__(self, slot: Slot, popularity: dict[str, float] | None = None) -> None:
        listed = {value: p for value, p in (popularity or {}).items() if slot.spelling(value) == value}
        listed.setdefault(DONTCARE, INDIFFERENCE)
        unlisted = len(slot.values) + 1 - len(listed)
        left = max(1 - sum(listed.values()), 0.01 if unlisted else 0.0)
        total = sum(listed.values()) + (left if unlisted else 0.0)
        super().__init__({value: p / total for value, p in listed.items()})
        self._each = left / total / max(unlisted, 1)
        self._values = slot.values

    def __missing__(self, value: str) -> float:
        return self._each

    def rarity(self, value: str) -> float:
        return min(1 / self[value], VARIETY)

    def unnamed(self, named: Collection[str]) -> float:
        """The prior of the group: all values but these."""
        return max(1 - sum([self[value] for value in named]), 0.0)

    def shares(self, named: Collection[str], least: float) -> Iterator[tuple[str, float]]:
        """Each unnamed value's share of the group, where that is at least `least`."""
        group = self.unnamed(named) or 1.0
        values = (DONTCARE, *self._values) if self._each >= least * group else self
        return ((v, self[v] / group) for v in values if v not in named and self[v] >= least * group)


def priors_of(ontology: Ontology, popularity: Mapping[str, dict[str, float]] = {}) -> dict[str, Prior]:
    return {name: Prior(slot, popularity.get(name)) for name, slot in ontology.informable.items()}
