"""The `buds` command."""

import importlib
import os
import pkgutil
import sys

import typer

from ontology.errors import BudsError

_EXTRAS = {
    **dict.fromkeys(["httpx", "joblib", "matplotlib", "scipy", "sklearn"], "lab"),
    "psycopg": "postgres",
}


def _gather(package: str, about: str) -> typer.Typer:
    app = typer.Typer(
        help=about,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
        if not module.ispkg:
            app.add_typer(importlib.import_module(module.name).app)
    return app


app = _gather("buds.commands", "A spoken-dialogue server for tourist information.")
app.add_typer(_gather("buds.commands.train", "Learn a model file."), name="train")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and more threads only spin
    try:
        app()
    except BudsError as error:
        sys.exit(f"buds: {error}")
    except ModuleNotFoundError as error:
        if (extra := _EXTRAS.get((error.name or "").partition(".")[0])) is None:
            raise
        sys.exit(f"buds: this needs {error.name}; in the checkout, run: pip install '.[{extra}]'")
