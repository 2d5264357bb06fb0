"""How many dialogues each learner needs to match `buds-hdc`: `python -m lab.policies.learners PLOT`."""

import statistics
from collections.abc import Mapping, Sequence
from itertools import cycle, product
from pathlib import Path

import numpy as np
import typer
from joblib import Parallel, delayed

from db.demo import demo_town
from lab.policies.plots import chart
from lab.policies.recipes import RECIPES
from lab.policies.training import Training
from lab.policies.workers import World, outcomes
from policy.choosers.gp.process import Array
from policy.choosers.learning import Model
from simulation.calls import Conditions, score

ERROR = 0.4
_FEW = (25, 50, 100, 300, 1000, 3000)
STOPS = {
    "buds-gp": _FEW,
    "buds-gp-epsilon": _FEW,
    "buds-gp-summary": _FEW,
    "buds-nac": (500, 1000, 3000, 5000, 10_000),
}
LABELS = {
    "buds-gp": "GP-SARSA, full belief, variance-driven",
    "buds-gp-epsilon": "GP-SARSA, full belief, ε-greedy",
    "buds-gp-summary": "GP-SARSA, summary space, variance-driven",
    "buds-nac": "Natural Actor Critic",
}

Stops = Mapping[str, Sequence[int]]


def reward(policy: str | Model, world: World, dialogues: int, seed: int) -> float:
    return score(outcomes(policy, world, range(dialogues), seed)).reward


def curve(system: str, stops: Sequence[int], world: World, dialogues: int, seed: int) -> list[float]:
    training, rewards = Training(RECIPES[system], world, seed), []
    for stop in stops:
        list(training.run(stop, jobs=1))
        rewards.append(reward(training.learner.model(), world, dialogues, seed))
    return rewards


def experiment(stops: Stops, seeds: int, dialogues: int, jobs: int) -> tuple[float, dict[str, Array]]:
    """The reward of `buds-hdc`, and for each learner a row of rewards for each seed."""
    world = World.of(demo_town(), Conditions(ERROR, averaged=True))
    runs = product(stops, range(seeds))
    rows = iter(
        Parallel(jobs)(delayed(curve)(name, stops[name], world, dialogues, seed) for name, seed in runs)
    )
    target = statistics.fmean(reward("buds-hdc", world, dialogues, seed) for seed in range(seeds))
    return target, {system: np.array([next(rows) for _ in range(seeds)]) for system in stops}


def draw(stops: Stops, target: float, curves: dict[str, Array], title: str, path: Path) -> None:
    with chart(path, title, "Training dialogues") as axes:
        for (system, rewards), marker in zip(curves.items(), cycle("os^D")):
            axes.plot(stops[system], rewards.mean(axis=0), marker=marker, markersize=4, label=LABELS[system])
            axes.fill_between(stops[system], rewards.min(axis=0), rewards.max(axis=0), alpha=0.15)
        axes.axhline(target, color="black", linestyle="--", linewidth=1, label="buds-hdc")
        axes.set(xscale="log", ylim=(target - 3, target + 0.7))
        axes.xaxis.set_major_formatter("{x:,.0f}")


def main(plot: Path, seeds: int = 3, dialogues: int = 500, jobs: int = -1) -> None:
    target, curves = experiment(STOPS, seeds, dialogues, jobs)
    typer.echo(f"buds-hdc: {target:.2f}")
    for system, rewards in curves.items():
        means = dict(zip(STOPS[system], rewards.mean(axis=0), strict=True))
        reached = next((f"{stop:,}" for stop, mean in means.items() if mean >= target), "none")
        points = ", ".join(f"{stop}: {mean:.2f}" for stop, mean in means.items())
        typer.echo(f"{system}: {points}; last by seed {rewards[:, -1].round(2)}; reached at {reached}")
    title = f"e = {ERROR}: mean and range of {seeds} seeds, each tried on {dialogues:,} dialogues"
    draw(STOPS, target, curves, title, plot)


if __name__ == "__main__":
    typer.run(main)
