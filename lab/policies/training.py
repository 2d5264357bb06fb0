"""The training loop, for any learner: explore in parallel, learn in order, and write checkpoints."""

import hashlib
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from joblib import delayed
from msgspec import Struct, json

from lab.policies.recipes import Recipe, varied
from lab.policies.workers import World, chunks, explore, pool
from ontology.errors import BadFileError
from ontology.model_files import load_model, save_model
from simulation.calls import Score, score

FORMAT = 1
CHECKPOINT_SECONDS = 10

Curve = list[tuple[int, Score]]  # dialogues so far, and the score of the last batch, exploration included


class Checkpoint(Struct, frozen=True):
    plan: str
    curve: Curve
    learner: Any


class Training:
    def __init__(self, recipe: Recipe, world: World, seed: int = 0) -> None:
        self.learner = recipe.learner(world.town.ontology)
        self.curve: Curve = []
        self._recipe, self._world, self._seed = recipe, world, seed
        plan = (self.learner.model(), world.conditions, seed, world.town.rows, str(world.tracker))
        self._plan = hashlib.sha256(json.encode(plan)).hexdigest()

    @property
    def done(self) -> int:
        return self.curve[-1][0] if self.curve else 0

    def run(self, dialogues: int, jobs: int = 0, checkpoint: Path | None = None) -> Iterator[Score]:
        """Train until `dialogues` have been had in all, giving each batch's score."""
        recipe, learner, saved = self._recipe, self.learner, float("-inf")
        tracking = learner.model().tracking
        with pool(jobs, dialogues - self.done) as parallel:
            for batch in chunks(range(self.done, dialogues), learner.batch):
                explorer = learner.explorer()
                parts = parallel(
                    delayed(explore)(explorer, tracking, self._world_of(part), part, self._seed, recipe.peers)
                    for part in chunks(batch, recipe.chunk)
                )
                outcomes, episodes = zip(*[result for part in parts for result in part], strict=True)
                learner.learn(list(episodes))
                self.curve.append((batch.stop, score(outcomes)))
                if checkpoint and (batch.stop == dialogues or time.monotonic() > saved + CHECKPOINT_SECONDS):
                    state = Checkpoint(self._plan, self.curve, learner.checkpoint())
                    save_model(checkpoint, "checkpoint", FORMAT, state)
                    saved = time.monotonic()
                yield self.curve[-1][1]

    def resume(self, checkpoint: Path) -> None:
        saved = load_model(checkpoint, "checkpoint", FORMAT, Checkpoint)
        if saved.plan != self._plan:
            raise BadFileError(
                f"{checkpoint} is from another system, town, channel or seed; "
                "give the same options as before, or leave out --resume"
            )
        try:
            self.learner.restore(saved.learner)
        except (TypeError, ValueError, LookupError) as error:
            raise BadFileError(f"{checkpoint} is not a valid checkpoint file: {error}") from None
        self.curve = saved.curve

    def _world_of(self, part: range) -> World:
        return varied(self._world, f"{self._seed}/{part.start}") if self._recipe.general else self._world
