"""The policy that takes the action of highest mean Q, and its file."""

from random import Random
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from policy.actions import Action, Choice, Chooser, explained
from policy.choosers.gp.kernel import ADVISED, SPACES, SpaceName
from policy.choosers.gp.process import Array
from policy.choosers.handcrafted import HAND_CRAFTED
from policy.choosers.learning import Tracking
from policy.choosers.linear import LinearChooser, LinearModel
from policy.mask import open_actions
from policy.situation import Situation

MOST_POINTS = 300
# The prior mean of Q. Like a short call that succeeds, it is hopeful, so untried actions look worth a try.
PRIOR_Q = 15.0
ADVICE_BONUS = 1.0  # what the prior adds for the adviser's choice

_Column = Annotated[float, Meta(ge=-1, le=1000)]
_Weight = Annotated[float, Meta(ge=-1e9, le=1e9)]


class GpModel(Struct, frozen=True, tag="gp", forbid_unknown_fields=True):
    """With an `adviser`, and no points yet, it acts exactly as that policy does."""

    space: SpaceName
    slots: Annotated[tuple[str, ...], Meta(min_length=1)]
    adviser: LinearModel | str | None = None  # a string names a hand-crafted system
    points: Annotated[list[list[_Column]], Meta(max_length=MOST_POINTS)] = []
    weights: list[_Weight] = []

    def __post_init__(self) -> None:
        width = SPACES[self.space].width(self.slots)
        if len(self.weights) != len(self.points) or any(len(point) != width for point in self.points):
            raise ValueError(f"expected one weight and {width} numbers for each point")
        if isinstance(self.adviser, str) and self.adviser not in HAND_CRAFTED:
            raise ValueError(
                f"expected the adviser to be a linear policy or one of {', '.join(HAND_CRAFTED)}"
            )

    @property
    def tracking(self) -> Tracking:
        if isinstance(self.adviser, str):
            return HAND_CRAFTED[self.adviser][0]
        return self.adviser.tracking if self.adviser else "buds"

    def chooser(self) -> "GpChooser":
        return GpChooser(self)


class GpChooser:
    def __init__(self, model: GpModel) -> None:
        self.space, self.slots = SPACES[model.space], model.slots
        self.points = np.array(model.points, dtype=float).reshape(-1, self.space.width(self.slots))
        self.weights = np.array(model.weights, dtype=float)
        adviser = model.adviser
        self.adviser: Chooser | None = (
            HAND_CRAFTED[adviser][1] if isinstance(adviser, str) else adviser.chooser() if adviser else None
        )

    def choose(self, situation: Situation) -> Choice:
        actions, rows = self.options(situation)
        return explained(actions[self.q(rows, self.weights).argmax()], situation)

    def options(self, situation: Situation) -> tuple[list[Action], Array]:
        actions = candidates(self.adviser, situation)
        return actions, self.space.rows(situation, self.slots, actions, self.adviser is not None)

    def q(self, rows: Array, weights: Array) -> Array:
        return PRIOR_Q + ADVICE_BONUS * rows[:, ADVISED] + self.space.kernel(rows, self.points) @ weights


class EpsilonGreedy:
    """Any policy, made ε-greedy. Unless some callers get another action, ratings cannot show a better one."""

    def __init__(self, policy: Chooser, epsilon: float, rng: Random) -> None:
        self._policy, self._epsilon, self._rng = policy, epsilon, rng
        self._adviser = policy.adviser if isinstance(policy, GpChooser) else policy

    def choose(self, situation: Situation) -> Choice:
        if self._rng.random() >= self._epsilon:
            return self._policy.choose(situation)
        action = self._rng.choice(candidates(self._adviser, situation))
        return Choice(action, "Tried at random, in order to learn.")


def candidates(adviser: Chooser | None, situation: Situation) -> list[Action]:
    """The adviser's choice, and then the other actions that it would consider."""
    if adviser is None:
        return open_actions(situation)
    actions = adviser.summary(situation) if isinstance(adviser, LinearChooser) else open_actions(situation)
    advice = adviser.choose(situation).action
    return [advice, *[action for action in actions if action[:2] != advice[:2]]]
