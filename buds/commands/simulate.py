"""`buds simulate` and `buds compare`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ontology.errors import BadFileError, InvalidInputError

if TYPE_CHECKING:
    from lab.policies.experiments import Result
    from lab.policies.workers import World

app = typer.Typer()

Database = Annotated[
    str | None, typer.Option(help="A SQLite file or PostgreSQL URL. [default: the bundled town]")
]
Tracker = Annotated[Path | None, typer.Option(help="A tracker file, in place of the shipped one.")]
Error = Annotated[float, typer.Option(help="The chance that an item of an N-best list is scrambled.")]
Dialogues = Annotated[int, typer.Option(min=1, help="Dialogues for each figure.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Jobs = Annotated[int, typer.Option(min=0, help="Processes; 0 uses every core for a large job.")]
Size = Annotated[int, typer.Option("--nbest", min=1, max=100, help="The length of an N-best list.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Users = Annotated[
    Literal["mixed", "cooperative", "terse", "impatient"], typer.Option(help="The kind of user.")
]
Confidence = Annotated[
    Literal["bayes", "overconfident", "underconfident", "uninformative"],
    typer.Option(help="How the channel scores its hypotheses."),
]


@app.command("simulate")
def simulate(
    db: Database = None,
    policy: Annotated[str | None, typer.Option(help="A system's name, or a policy file.")] = None,
    tracker: Tracker = None,
    error: Error = 0.2,
    dialogues: Dialogues = 1000,
    user: Users = "mixed",
    confidence: Confidence = "bayes",
    size: Size = 3,
    seed: Seed = 0,
    jobs: Jobs = 0,
    show: Annotated[int, typer.Option(min=0, help="Print this many of the dialogues.")] = 0,
    as_json: Json = False,
) -> None:
    """Run one system against the simulated user."""
    from dialogue.manager import Manager
    from lab.policies import experiments
    from policy.systems import DEFAULT, load_system
    from simulation.calls import simulate_calls

    world = make_world(db, tracker, error, user, confidence, size)
    policy = policy or DEFAULT
    # Loading the system here also refuses a bad file before any worker starts.
    manager = Manager(world.town, load_system(policy, world.town.ontology, tracker))
    for call in simulate_calls(manager, world.conditions, range(min(show, dialogues)), seed):
        typer.echo("\n".join(call.transcript()) + "\n", err=as_json)
    result = experiments.simulate(policy, world, dialogues, seed, jobs)
    typer.echo(json.dumps(result.record()) if as_json else table([result]))


@app.command("compare")
def compare(
    db: Database = None,
    systems: Annotated[
        str | None, typer.Option(metavar="NAME|FILE,...", help="The systems. [default: all]")
    ] = None,
    tracker: Tracker = None,
    errors: Annotated[
        str, typer.Option(metavar="E,E,...", help="Error rates.")
    ] = "0,0.1,0.2,0.3,0.4,0.5,0.6",
    dialogues: Dialogues = 1000,
    training: Annotated[
        int, typer.Option(min=1, help="Dialogues at e = 0.4 for a system that must first learn this town.")
    ] = 30_000,
    user: Users = "mixed",
    confidence: Confidence = "bayes",
    size: Size = 3,
    seed: Seed = 0,
    jobs: Jobs = 0,
    plot: Annotated[Path | None, typer.Option(help="Draw the result in this PNG, SVG or PDF file.")] = None,
    as_json: Json = False,
) -> None:
    """Compare the systems at several error rates, as in Figure 4 of the paper."""
    from lab.policies import experiments
    from policy.systems import NAMES

    try:
        rates = [_rate(float(error)) for error in errors.split(",")]
    except ValueError:
        raise InvalidInputError(
            f"--errors: expected rates from 0 to 1, like 0,0.2,0.4, not {errors!r}"
        ) from None
    check_outputs(plot=plot)
    names = [name.strip() for name in systems.split(",")] if systems else NAMES
    world = make_world(db, tracker, 0.4, user, confidence, size)
    results = experiments.compare(names, world, rates, dialogues, training, seed, jobs)
    typer.echo(json.dumps([result.record() for result in results]) if as_json else table(results))
    if plot:
        from lab.policies.plots import plot_comparison

        plot_comparison(results, dialogues, plot)


def make_world(
    db: str | None, tracker: Path | None, error: float, user: Users, confidence: Confidence, size: int
) -> "World":
    from db.demo import demo_town
    from lab.policies.workers import World
    from simulation.calls import Conditions

    conditions = Conditions(_rate(error), confidence, size)
    if db is None:
        town = demo_town()
    else:
        from db.venues import VenueStore

        town = VenueStore.existing(db).load()
    if not town.rows:
        raise BadFileError("the town has no venues to ask for; add some with `buds import`")
    return World.of(town, conditions if user == "mixed" else conditions._replace(users=(user,)), tracker)


def check_outputs(out: Path | None = None, plot: Path | None = None) -> None:
    """Refuse now what would otherwise fail after minutes of work."""
    for path in (out, plot):
        if path and (path.is_dir() or not path.parent.is_dir()):
            raise BadFileError(f"cannot write {path}: name a file in a folder that exists")
    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InvalidInputError(f"--plot: end the name {plot} with .png, .svg or .pdf")


def table(results: "list[Result]") -> str:
    width = max(len("system"), *(len(result.system) for result in results))
    rows = [
        f"{system:{width}}  {error:5.2f}  {reward:6.2f} ± {stderr:4.2f}  {success:7.1%}  {turns:5.2f}"
        for system, error, (reward, stderr, success, turns) in results
    ]
    return "\n".join([f"{'system':{width}}  error         reward  success  turns", *rows])


def _rate(error: float) -> float:
    if not 0 <= error <= 1:
        raise InvalidInputError(f"--error: expected a rate from 0 to 1, not {error}")
    return error
