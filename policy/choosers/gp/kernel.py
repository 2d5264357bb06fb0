"""A (belief, action) pair as a row of numbers, and the kernel between two rows. No row holds a word."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from ontology.acts import DONTCARE
from ontology.schema import METHODS
from policy.actions import Action, ActionKind
from policy.choosers.gp.process import Array
from policy.choosers.summaries import grid
from policy.situation import Situation
from tracker.belief import BLANK, UNSTATED, applicability

SpaceName = Literal["belief", "summary"]

KINDS = tuple(ActionKind)
RANKS = 4  # values that get a column each; the less likely ones share one

KIND, SLOT, ADVISED, FOCUS = range(4)  # the columns of a row; the belief starts at FOCUS

# Prior standard deviations, in points of reward, of the four terms of Q.
OF_BELIEF, OF_KIND, OF_ACTION, OF_ADVICE = 3.0, 1.5, 0.7, 1.0
WIDE, NARROW = 2.5, 1.5  # length scales: over all slots, and over one

_REGIONS = [grid.region(*point) for point in ((0.0, 0.0), *grid.POINTS)]


class Space(NamedTuple):
    """A row is the action, its slot's goal, the context, and then every slot's goal."""

    goal: Callable[[Situation, str], list[float]]
    goal_width: int
    context: Callable[[Situation], list[float]]
    context_width: int

    def width(self, slots: tuple[str, ...]) -> int:
        return FOCUS + self.context_width + self.goal_width * (1 + len(slots))

    def rows(
        self, situation: Situation, slots: tuple[str, ...], actions: list[Action], advised: bool
    ) -> Array:
        """One for each action. If `advised`, the first is the choice of the policy that was started from."""
        goals = [self.goal(situation, slot) for slot in slots]
        heads = {slot: [at, 0.0, *goals[at]] for at, slot in enumerate(slots)}
        no_slot = [-1.0, 0.0, *[0.0] * self.goal_width]
        shared = FOCUS + self.goal_width
        rows = np.empty((len(actions), self.width(slots)))
        rows[:, :shared] = [[KINDS.index(kind), *heads.get(slot, no_slot)] for kind, slot, _ in actions]
        rows[:, shared:] = self.context(situation) + [p for goal in goals for p in goal]
        rows[0, ADVISED] = advised
        return rows.round(3)

    def kernel(self, a: Array, b: Array) -> Array:
        """Q is a value of the belief, plus terms for the kind of action, for the action, and for advice.

        Through the second, what is learned of confirming one slot carries over to confirming another.
        """
        shared, own = FOCUS + self.goal_width, slice(FOCUS, FOCUS + self.goal_width + self.context_width)
        same_kind, same_slot = a[:, KIND, None] == b[:, KIND], a[:, SLOT, None] == b[:, SLOT]
        value = OF_BELIEF**2 * _gaussian(a[:, shared:], b[:, shared:], WIDE)
        action = same_kind * (OF_KIND**2 + OF_ACTION**2 * same_slot) * _gaussian(a[:, own], b[:, own], NARROW)
        total: Array = value + action + OF_ADVICE**2 * np.outer(a[:, ADVISED], b[:, ADVISED])
        return total


def _gaussian(a: Array, b: Array, scale: float) -> Array:
    halves = np.einsum("ij,ij->i", a, a)[:, None] / 2 + np.einsum("ij,ij->i", b, b) / 2
    alike: Array = np.exp((a @ b.T - halves) / scale**2)
    return alike


def _whole_goal(situation: Situation, slot: str) -> list[float]:
    """The goal's distribution, with its values in order of probability. What is missing from 1 is N/A."""
    belief = situation.belief
    goal, applies = belief.goals.get(slot, BLANK), applicability(belief, slot, situation.ontology)
    ranked = [p for p, value in situation.ranked(slot) if value != DONTCARE]
    listed = [*ranked, *[0.0] * RANKS][:RANKS]
    listed += applies * goal.get(DONTCARE, 0.0), applies * goal.get(UNSTATED, 0.0)
    refused = max(belief.refused.get(slot, {}).values(), default=0.0)
    times_asked = min(situation.errand.asked.get(slot, 0), 3)
    return [*listed, max(applies - sum(listed), 0.0), refused, times_asked / 3]


def _whole_context(situation: Situation) -> list[float]:
    """The rest of the belief, and what is known for certain: the search and the last offer."""
    belief, count = situation.belief, situation.matches.count
    return [
        *[belief.method.get(method, 0.0) for method in METHODS],
        max(belief.requested.values(), default=0.0),
        not count,
        min(math.log2(count or 1) / 6, 1.0),
        situation.venue is not None,
        situation.means_venue,
        situation.errand.wants_another,
    ]


def _grid_goal(situation: Situation, slot: str) -> list[float]:
    region = grid.region(*grid.two_best(situation, slot))
    return [region == other for other in _REGIONS]


def _grid_context(situation: Situation) -> list[float]:
    closeness = grid.closeness(situation)
    return [closeness == other for other in ("one venue", "a few venues", "many venues")]


SPACES: dict[SpaceName, Space] = {
    "belief": Space(_whole_goal, RANKS + 5, _whole_context, len(METHODS) + 6),
    "summary": Space(_grid_goal, len(_REGIONS), _grid_context, 3),
}
