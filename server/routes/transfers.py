"""Importing a file, and exporting the town and its calls."""

from collections.abc import AsyncIterator, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import Query, Request
from pydantic import StringConstraints
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse

from db.demo import demo_town
from ontology.errors import InvalidInputError, TooLargeError
from ontology.schema import Ontology
from server.routing import admin_router
from server.schemas import errors
from server.transcripts import calls_csv
from server.uploads import ImportReport, Upload, import_upload
from server.wire import Json
from server.worker import ThisWorker, Worker

admin = admin_router("/v1/admin", "office")

ROWS_AT_ONCE = 500

Export = Literal["venues.csv", "answers.csv", "calls.csv", "town.json"]
Pair = Annotated[str, StringConstraints(pattern=r"^[^=]+=")]

_SETTINGS = ("town", "timezone", "contact", "languages", "greetings")
_FILE = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}
_DOWNLOAD: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}, "application/json": {}}}}


@admin.post("/import", response_model=ImportReport, responses=errors(409), openapi_extra=_FILE)
async def import_file(
    request: Request,
    worker: ThisWorker,
    filename: Annotated[
        str, Query(pattern=r"^[^/\\\x00-\x1f]+$", description="Its ending tells the format.")
    ],
    holds: Literal["venues", "answers"] = "venues",
    dry_run: Annotated[bool, Query(description="Report, and write nothing.")] = False,
    replace: Annotated[bool, Query(description="Drop the stored venues, or answers. Settings stay.")] = False,
    mapped: Annotated[list[Pair], Query(alias="map", description="FIELD=COLUMN. FIELD= leaves it out.")] = [],  # noqa: B006
    kind: Annotated[str, Query(alias="type", description="The type of the venues that state none.")] = "",
    encoding: Annotated[str | None, Query(pattern=r"^[\w-]+$", description="Detected if not given.")] = None,
) -> Json:
    """Import the body as `buds import` would, all or nothing. Calls go on meanwhile.

    Nothing is kept between a dry run and the import, so send the file with each.
    """
    if not filename.strip(".") or len(filename.encode()) > 255:
        raise InvalidInputError("filename: give the file's own name, of at most 255 bytes")
    pairs = (pair.partition("=") for pair in mapped)
    options: dict[str, Any] = {
        "mapped": {field.strip().lower(): column.strip() for field, _, column in pairs}
    }
    options |= {"type": kind, "encoding": encoding}
    with TemporaryDirectory(prefix="buds-import-") as folder:
        await _receive(request, file := Path(folder, filename))
        if replace:
            await worker.catch_up()
            options |= await worker.reports.run(_own_settings, worker.guide.town.ontology)
        upload = Upload(file, _database(worker), holds == "answers", options, replace, dry_run)
        report = await worker.imports.run(import_upload, upload)
    await worker.catch_up()
    return Json(report)


@admin.get("/export/{file}", response_class=Response, responses=_DOWNLOAD)
async def export_file(file: Export, worker: ThisWorker) -> Response:
    """The venues, the answers or the whole town, as `buds export` writes them; or all stored calls."""
    from db.exporting import answers_csv, town_json, venues_csv  # it loads a part of the importer

    headers = {"Content-Disposition": f'attachment; filename="{file}"', "Cache-Control": "no-store"}
    await worker.catch_up()
    if file == "calls.csv":
        return StreamingResponse(
            _in_pieces(worker, calls_csv(worker)), headers=headers, media_type="text/csv"
        )
    write = {"venues.csv": venues_csv, "answers.csv": answers_csv, "town.json": town_json}[file]
    text = await worker.reports.run(write, worker.guide.town)
    return Response(
        text, headers=headers, media_type="text/csv" if file.endswith("csv") else "application/json"
    )


async def _receive(request: Request, file: Path) -> None:
    from db.importing.data import MAX_BYTES  # the importer is not loaded until it is needed

    too_large = TooLargeError(
        f"{file.name} is larger than {MAX_BYTES // 2**20} MiB, the limit; split it or trim it"
    )
    if int(request.headers.get("content-length", 0)) > MAX_BYTES:
        raise too_large
    with file.open("wb") as out:
        async for chunk in request.stream():
            if out.tell() + len(chunk) > MAX_BYTES:
                raise too_large
            await run_in_threadpool(out.write, chunk)


async def _in_pieces(worker: Worker, rows: Iterator[str]) -> AsyncIterator[str]:
    while piece := await worker.reports.run(lambda: "".join(islice(rows, ROWS_AT_ONCE))):
        yield piece


def _own_settings(ontology: Ontology) -> dict[str, Any]:
    """Those that the office has chosen, and did not get with the bundled town."""
    bundled = demo_town().ontology
    return {name: value for name in _SETTINGS if (value := getattr(ontology, name)) != getattr(bundled, name)}


def _database(worker: Worker) -> str:
    url = worker.engine.url
    if url.get_backend_name() == "sqlite":
        return str(Path(str(url.database)).resolve())
    return url.render_as_string(hide_password=False)
