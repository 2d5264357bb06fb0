"""Remembers what is worked out from acts, within a bound on memory that callers cannot break."""

from collections.abc import Callable
from typing import TypeVar

from ontology.acts import Acts

Result = TypeVar("Result")

MOST_ENTRIES = 8192
MOST_CHARACTERS = 400


class ActCache(dict[Acts, Result]):
    """`cache[acts]` is `work(acts)`."""

    def __init__(self, work: Callable[[Acts], Result]) -> None:
        self._work = work

    def __missing__(self, acts: Acts) -> Result:
        result = self._work(acts)
        if sum([len(kind) + len(slot) + len(value) + 10 for kind, slot, value in acts]) <= MOST_CHARACTERS:
            if len(self) >= MOST_ENTRIES:
                self.clear()
            self[acts] = result
        return result
