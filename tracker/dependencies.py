"""Belief propagation along learned dependencies between goals, which close loops through the N-best list."""

from typing import NamedTuple

from tracker.belief import BLANK, Goal
from tracker.parameters import Dependency
from tracker.sweep import Posterior

MOST_SWEEPS = 8
SETTLED = 0.01


class Messages(NamedTuple):
    lift: Goal  # to the child: how much the parent favours each newly named value
    tilt: Goal  # to the parent: how well each of its values explains what the child took


SILENT = Messages({}, {})


def send(links: list[Dependency], posterior: Posterior, last: list[Messages]) -> list[Messages]:
    return [
        _send(link, posterior.goals.get(link.parent, BLANK), posterior.fresh(link.child), messages)
        for link, messages in zip(links, last, strict=True)
    ]


def received(slot: str, links: list[Dependency], sent: list[Messages]) -> Messages:
    lift: Goal = {}
    tilt: Goal = {}
    for link, messages in zip(links, sent, strict=True):
        if link.child == slot:
            lift = messages.lift
        elif link.parent == slot:
            tilt = {value: p * tilt.get(value, 1.0) for value, p in messages.tilt.items()}
    return Messages(lift, tilt)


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
