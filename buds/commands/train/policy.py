"""`buds train policy`."""

from pathlib import Path
from typing import Annotated

import typer

from buds.commands import simulate as shared

app = typer.Typer()


@app.command("policy")
def train_policy(
    out: Annotated[Path, typer.Option(help="The policy file to write. Checkpoints go beside it.")],
    system: Annotated[str, typer.Option(help="What to learn: buds-nac, mdp or default.")] = "buds-nac",
    db: shared.Database = None,
    tracker: shared.Tracker = None,
    error: shared.Error = 0.4,
    dialogues: Annotated[
        int | None, typer.Option(min=1, help="Training dialogues. [default: as for the shipped policy]")
    ] = None,
    trial: Annotated[int, typer.Option(min=1, help="Dialogues that then test the result.")] = 1000,
    user: shared.Users = "mixed",
    confidence: shared.Confidence = "bayes",
    size: shared.Size = 3,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = 0,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the last checkpoint.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the learning curve in this file.")] = None,
) -> None:
    """Learn a policy by talking to the simulated user."""
    from lab.policies import experiments
    from lab.policies.recipes import find_recipe
    from lab.policies.training import Training
    from policy.systems import save_policy

    shared.check_outputs(out, plot)
    recipe = find_recipe(system)
    world = shared.make_world(db, tracker, error, user, confidence, size)
    training = Training(recipe, world, seed)
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    if resume:
        training.resume(checkpoint)
    experiments.train(training, dialogues or recipe.dialogues, jobs, checkpoint, system)
    save_policy(out, training.learner.model())
    results = [experiments.simulate(policy, world, trial, seed, jobs) for policy in (str(out), "buds-hdc")]
    typer.echo(f"Wrote {out} after {training.done:,} dialogues. On {trial:,} new ones:")
    typer.echo(shared.table(results))
    if plot:
        from lab.policies.plots import plot_learning

        plot_learning(training.curve, system, None if recipe.general else results[1].score.reward, plot)
