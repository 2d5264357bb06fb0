"""The work behind `buds simulate`, `buds compare` and `buds train policy`, with progress bars."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from joblib import Parallel
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from lab.policies.recipes import RECIPES
from lab.policies.training import Training
from lab.policies.workers import World, pool, trials
from policy.systems import load_policy, save_policy, suits
from simulation.calls import Score, score


class Result(NamedTuple):
    system: str
    error: float
    score: Score

    def record(self) -> dict[str, str | float]:
        return {"system": self.system, "error": self.error, **self.score._asdict()}


def simulate(policy: str, world: World, dialogues: int, seed: int = 0, jobs: int = 0) -> Result:
    with _progress() as progress:
        found = _measure(policy, world, dialogues, seed, pool(jobs, dialogues), progress, policy)
    return Result(policy, world.conditions.error, found)


def compare(
    systems: Sequence[str],
    world: World,
    errors: Sequence[float],
    dialogues: int,
    training: int,
    seed: int = 0,
    jobs: int = 0,
) -> list[Result]:
    """A shipped policy that was made for another town is first trained on this one, in `world`'s channel."""
    ontology = world.town.ontology
    with TemporaryDirectory() as folder:
        policies = {system: system for system in systems}
        for system in systems:
            if system in RECIPES and not suits(load_policy(system), ontology):
                policies[system] = str(Path(folder, system))
                course = Training(RECIPES[system], world, seed)
                train(course, min(training, RECIPES[system].dialogues), jobs, title=system)
                save_policy(Path(policies[system]), course.learner.model())
            world.manager(policies[system])  # refuses a bad file before any worker starts
        results = []
        with _progress() as progress, pool(jobs, dialogues * len(systems) * len(errors)) as parallel:
            for system, error in progress.track(list(product(systems, errors)), description="points"):
                there = world._replace(conditions=world.conditions._replace(error=error))
                found = _measure(policies[system], there, dialogues, seed, parallel, progress, system)
                results.append(Result(system, error, found))
    return results


def train(
    training: Training, dialogues: int, jobs: int = 0, checkpoint: Path | None = None, title: str = "training"
) -> None:
    with _progress() as progress:
        task = progress.add_task(title, total=dialogues, completed=training.done)
        for latest in training.run(dialogues, jobs, checkpoint):
            progress.update(task, completed=training.done, description=f"{title}: reward {latest.reward:.1f}")


def table(results: Sequence[Result]) -> str:
    width = max(len("system"), *(len(result.system) for result in results))
    rows = [
        f"{system:{width}}  {error:5.2f}  {reward:6.2f} ± {stderr:4.2f}  {success:7.1%}  {turns:5.2f}"
        for system, error, (reward, stderr, success, turns) in results
    ]
    return "\n".join([f"{'system':{width}}  error         reward  success  turns", *rows])


def _measure(
    policy: str, world: World, dialogues: int, seed: int, parallel: Parallel, progress: Progress, title: str
) -> Score:
    task = progress.add_task(f"{title}, e = {world.conditions.error:g}", total=dialogues)
    outcomes = list(progress.track(trials(policy, world, dialogues, seed, parallel), dialogues, task_id=task))
    progress.remove_task(task)
    return score(outcomes)


def _progress() -> Progress:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
