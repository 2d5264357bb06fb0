"""Policies that score each action by θ · φ, and the file that holds θ."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from policy.actions import Choice, Features, Options, explained
from policy.choosers.learning import Tracking
from policy.choosers.summaries import general, grid, shared, table
from policy.situation import Situation

Summary = Callable[[Situation], Options]
SummaryName = Literal["general", "grid", "shared", "table"]

SUMMARIES: dict[SummaryName, Summary] = {
    "general": general.options,
    "grid": grid.options,
    "shared": shared.options,
    "table": table.options,
}


def dot(weights: Features, features: Features) -> float:
    return sum([weights.get(name, 0.0) * value for name, value in features.items()])


class LinearChooser:
    def __init__(self, summary: Summary, weights: Features) -> None:
        self.summary = summary
        self.weights = weights

    def choose(self, situation: Situation) -> Choice:
        options = self.summary(situation)
        return explained(max(options, key=lambda action: dot(self.weights, options[action])), situation)


class LinearModel(Struct, frozen=True, tag="linear", forbid_unknown_fields=True):
    summary: SummaryName
    slots: tuple[str, ...]
    weights: dict[str, Annotated[float, Meta(ge=-1e9, le=1e9)]]

    @property
    def tracking(self) -> Tracking:
        return "slots" if self.summary == "table" else "buds"

    def chooser(self) -> LinearChooser:
        return LinearChooser(SUMMARIES[self.summary], self.weights)

    def having(self, weights: Features) -> "LinearModel":
        """The same model with these weights, rounded and sorted for its file."""
        return replace(self, weights={name: round(weights[name], 6) for name in sorted(weights)})
