"""`buds import`."""

from pathlib import Path
from typing import Annotated

import typer

from buds.commands.options import DEFAULT_DB, Database
from ontology.errors import InvalidInputError

app = typer.Typer()


@app.command("import")
def import_(
    files: Annotated[
        list[Path] | None, typer.Argument(help="CSV, TSV, xlsx, JSON, GeoJSON, KML or Overpass files.")
    ] = None,
    db: Database = DEFAULT_DB,
    answers: Annotated[
        list[Path] | None,
        typer.Option(help="Questions and answers: a table, a schema.org FAQPage or a Dialogflow ES export."),
    ] = None,
    ontology: Annotated[
        Path | None, typer.Option(help="A DSTC ontology, or one from `buds export`. Derived if not given.")
    ] = None,
    mapped: Annotated[
        list[str] | None,
        typer.Option(
            "--map", metavar="FIELD=COLUMN", help="Which column holds a field. FIELD= leaves it out."
        ),
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN=VALUE", help="Keep only these rows. The VALUE `latest` is the newest year."
        ),
    ] = None,
    kind: Annotated[str, typer.Option("--type", help="The type of the venues that state none.")] = "",
    town: Annotated[str, typer.Option(help="The town's name, for the greeting.")] = "",
    timezone: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="Such as Europe/Madrid. By default it follows from the coordinates."
        ),
    ] = "",
    contact: Annotated[str, typer.Option(help="How a visitor can reach a person at the office.")] = "",
    attribution: Annotated[list[str] | None, typer.Option(help="A credit to serve with the town.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The files' encoding. Detected if not given.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Load the bundled town.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Throw away the stored town first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the report and write nothing.")] = False,
    all_rows: Annotated[
        bool, typer.Option("--all-rows", help="List every row number in the report.")
    ] = False,
) -> None:
    """Load venues and answers into a town, all or nothing. A running server picks them up within a second."""
    from rich.console import Console
    from rich.progress import Progress

    from db.demo import DEMO_FILE
    from db.importing.build import STEPS
    from db.importing.data import Options
    from db.importing.writing import import_files
    from language.answers.matcher import load_matcher
    from language.generation import review_wording

    files = [DEMO_FILE] * demo + (files or [])
    if not (files or answers) and (replace or not (ontology or town or attribution or timezone or contact)):
        raise InvalidInputError("name the files of venues to import, or use --demo for the bundled town")
    options = Options(
        ontology=ontology,
        mapped={field: values[-1] for field, values in _pairs("--map", mapped).items()},
        where=_pairs("--where", where),
        type=kind,
        town=town,
        attribution=attribution or (),
        encoding=encoding,
        answers=answers or (),
        timezone=timezone,
        contact=contact,
    )
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("opening", total=len(STEPS))

        def show(step: str) -> None:
            bar.update(task, completed=STEPS.index(step), description=step)

        def count(done: int, total: int) -> None:
            bar.update(task, description=f"encoded {done:,} of {total:,} answers")
            if bar.disable and done % 2000 == 0:  # there is no terminal to draw on
                typer.echo(f"Encoded {done:,} of {total:,} answers.", err=True)

        report = import_files(db, files, options, replace, dry_run, review_wording, show, load_matcher, count)
    typer.echo("\n".join(report.lines(None if all_rows else 12)))
    typer.echo("Dry run: nothing was written." if dry_run else "Imported.")


def _pairs(option: str, written: list[str] | None) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for item in written or []:
        name, equals, value = item.partition("=")
        if not (name.strip() and equals):
            raise InvalidInputError(
                f'{option} takes NAME=VALUE, as in {option} "area=District"; got {item!r}'
            )
        pairs.setdefault(name.strip().lower(), []).append(value.strip())
    return pairs
