"""A goal lists only the values that evidence has named. All the others share one number, `OTHER`."""

from tracker.belief import OTHER, UNSTATED, Goal, named_values
from tracker.priors import Prior

GROUPED = 0.0005  # a value less likely than this rejoins the group


def ungrouped(goal: Goal, value: str, prior: Prior) -> Goal:
    """The same belief, with this value taken out of the group."""
    if value in goal:
        return goal
    if OTHER not in goal:
        return {**goal, value: 0.0}
    share = min(prior[value] / (prior.unnamed(named_values(goal)) or 1.0), 1.0)
    return {**goal, value: goal[OTHER] * share, OTHER: goal[OTHER] * (1 - share)}


def regrouped(goal: Goal) -> Goal:
    """With unlikely values back in the group, and without the group if it is all but empty."""
    kept, grouped = {}, 0.0
    for value, p in goal.items():
        if p >= GROUPED or value == UNSTATED:
            kept[value] = p
        else:
            grouped += p
    if grouped > GROUPED / 100:
        kept[OTHER] = kept.get(OTHER, 0.0) + grouped
    return kept
