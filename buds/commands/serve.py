"""`buds serve`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command("serve")
def serve(
    host: Annotated[str | None, typer.Option(help="The address to bind.  [default: 127.0.0.1]")] = None,
    port: Annotated[int | None, typer.Option(help="0 takes any free port.  [default: 8000]")] = None,
    db: Annotated[
        str | None,
        typer.Option(
            metavar="PATH|URL",
            help="A SQLite file or a PostgreSQL URL.  [default: buds.db, with the bundled town at first]",
        ),
    ] = None,
    policy: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="The dialogue policy.")] = None,
    tracker: Annotated[Path | None, typer.Option(metavar="FILE", help="The tracker's parameters.")] = None,
    decoder: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="What reads words.")] = None,
    workers: Annotated[int | None, typer.Option(help="Processes to serve with.  [default: 1]")] = None,
    voice: Annotated[
        bool | None, typer.Option("--voice", help="Listen and speak. Needs the voice extra.")
    ] = None,
    learn: Annotated[
        bool | None, typer.Option("--learn", help="Improve the policy from rated calls.")
    ] = None,
    learn_anonymous: Annotated[
        bool | None, typer.Option("--learn-anonymous", help="With --learn, hear callers who have no key too.")
    ] = None,
) -> None:
    """Serve one town over HTTP and websockets.

    Each option is also a variable, such as BUDS_PORT. docs/server.md lists the other settings.
    """
    from server.run import run
    from server.settings import read_settings

    models = {"policy": policy, "tracker": tracker, "decoder": decoder}
    learning = {"learn": learn, "learn_anonymous": learn_anonymous}
    run(read_settings(host=host, port=port, db=db, workers=workers, voice=voice, **models, **learning))
