"""The reliability diagram: is a belief of 0.8 right 80% of the time?"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from lab.policies.plots import chart
from lab.tracking.scoring import Verdict

BINS = 10
FEWEST = 20


def plot_reliability(verdicts: Mapping[str, Sequence[tuple[str, Verdict]]], path: Path) -> None:
    with chart(path, "Solid: each value of a slot. Dotted: the top joint goal", "Belief") as axes:
        axes.set(ylabel="Share that is right", xlim=(0, 1), ylim=(0, 1))
        axes.plot([0, 1], [0, 1], color="grey", linestyle="--", label="perfect calibration")
        for colour, (name, found) in enumerate(verdicts.items()):
            values, joint = ([v for part, v in found if part == kind] for kind in ("value", "joint goal"))
            axes.plot(*_binned(values), "o-", color=f"C{colour}", markersize=4, label=name)
            axes.plot(*_binned(joint), ":", color=f"C{colour}")


def _binned(verdicts: list[Verdict]) -> tuple[list[float], list[float]]:
    belief, right = np.array([(v.confidence, v.right) for v in verdicts]).reshape(-1, 2).T
    bins = [np.minimum(belief * BINS, BINS - 1).astype(int) == at for at in range(BINS)]
    full = [rows for rows in bins if rows.sum() >= FEWEST]
    return [belief[rows].mean() for rows in full], [right[rows].mean() for rows in full]
