"""The reliability diagram: is a belief of 0.8 right 80% of the time?"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from lab.policies.plots import chart
from lab.tracking.scoring import Verdict

BINS = 10
FEWEST = 20


def plot_reliability(verdicts: Mapping[str, Sequence[tuple[str, Verdict]]], path: Path) -> None:
    with chart(path, "Bars are one standard error", "Belief in the top joint goal") as axes:
        axes.set(ylabel="Share of turns in which it is right", xlim=(0, 1), ylim=(0, 1))
        axes.plot([0, 1], [0, 1], color="grey", linestyle="--", label="perfect calibration")
        for name, found in verdicts.items():
            belief, right = np.array([(v.confidence, v.right) for part, v in found if part == "joint goal"]).T
            bins = [np.minimum(belief * BINS, BINS - 1).astype(int) == at for at in range(BINS)]
            points = [
                (belief[rows].mean(), right[rows].mean(), right[rows].std() / rows.sum() ** 0.5)
                for rows in bins
                if rows.sum() >= FEWEST
            ]
            axes.errorbar(*np.array(points).reshape(-1, 3).T, marker="o", markersize=4, capsize=3, label=name)
