"""Belief propagation along learned dependencies between goals, which close loops through the N-best list."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.belief import BLANK, Goal
from tracker.parameters import Dependency

MOST_SWEEPS = 8
SETTLED = 0.01


class Messages(NamedTuple):
    lift: Goal  # to the child: how much the parent favours each newly named value
    tilt: Goal  # to the parent: how well each of its values explains what the child took

    def tilted(self, goal: Goal) -> Goal:
        return {value: p * self.tilt.get(value, 1.0) for value, p in goal.items()}


SILENT = Messages({}, {})


def send(
    links: list[Dependency], goals: dict[str, Goal], fresh: Callable[[str], Goal], last: list[Messages]
) -> list[Messages]:
    return [
        _send(link, goals.get(link.parent, BLANK), fresh(link.child), messages)
        for link, messages in zip(links, last, strict=True)
    ]


def received(links: list[Dependency], sent: list[Messages]) -> dict[str, Messages]:
    """By slot. A goal has one parent at most, and multiplies what its children say."""
    inbox: dict[str, Messages] = {}
    for link, (lift, tilt) in zip(links, sent, strict=True):
        inbox[link.child] = inbox.get(link.child, SILENT)._replace(lift=lift)
        parent = inbox.get(link.parent, SILENT)
        inbox[link.parent] = parent._replace(tilt=parent.tilted(tilt))
    return inbox


def settled(before: list[Messages], after: list[Messages]) -> bool:
    pairs = (pair for old, new in zip(before, after, strict=True) for pair in zip(old, new, strict=True))
    return all(
        -SETTLED < p / old.get(value, 1.0) - 1 < SETTLED for old, new in pairs for value, p in new.items()
    )


def _send(link: Dependency, parent: Goal, fresh: Goal, last: Messages) -> Messages:
    """`parent` and `fresh` are marginals; dividing out the last messages leaves what the rest has said."""
    from_parent = {value: p / last.tilt.get(value, 1.0) for value, p in parent.items()}
    from_child = {value: p / last.lift.get(value, 1.0) for value, p in fresh.items()}
    unmoved = max(1.0 - sum(fresh.values()), 1e-9)
    table = {w: {v: link.lift.get(w, {}).get(v, 1.0) for v in fresh} for w in parent}
    total = sum(from_parent.values())
    lift = {v: sum([p * table[w][v] for w, p in from_parent.items()]) / total for v in fresh}
    total = unmoved + sum(from_child.values())
    tilt = {w: (unmoved + sum([p * table[w][v] for v, p in from_child.items()])) / total for w in parent}
    return Messages(lift, tilt)
