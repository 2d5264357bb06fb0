"""Importing an uploaded file. It runs in a process of its own, so that calls keep the interpreter."""

import multiprocessing
import os
import re
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from typing_extensions import TypedDict

from language.answers.matcher import load_matcher
from ontology.errors import BadFileError, BudsError, UnavailableError

if TYPE_CHECKING:  # the server's own process never loads the importer
    from db.importing.report import Report

MOST_RANGES = 12  # of row numbers, in one note

# The report's advice for the command line.
_OPTIONS = re.compile(r" \(--[^()]*\)|, as in --map .*|; (if a column holds them, try )?--\w.*")
_OF_SLOTS = ("Callers can search by", "They can also ask for")  # which go by their names in the API


class Upload(NamedTuple):
    file: Path
    database: str  # a URL, or an absolute path
    holds_answers: bool
    options: dict[str, Any]  # fields of `db.importing.data.Options`
    replace: bool
    dry_run: bool


class ColumnReport(TypedDict):
    title: str
    field: str | None  # None if it is left out
    own_field: str  # what it would be called as a field of its own
    samples: list[str]


class RowsReport(TypedDict):
    verdict: str
    reason: str
    count: int
    rows: str


class ImportReport(TypedDict):
    imported: bool
    problem: str | None  # in a dry run, why a file with these columns cannot be imported
    columns: list[ColumnReport]
    rows: list[RowsReport]
    conclusions: list[str]
    preview: list[dict[str, Any]]
    report: str  # as `buds import` prints it


def import_upload(upload: Upload) -> ImportReport:
    """Blocks until the other process has finished."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(_import, upload).result()
        except BrokenProcessPool:
            raise UnavailableError(
                "the import was stopped, perhaps for want of memory; split the file"
            ) from None


def _import(upload: Upload) -> ImportReport:
    from db.importing.data import Options
    from db.importing.reading import read_sheets
    from db.importing.report import Report
    from db.importing.writing import import_files
    from language.generation import review_wording

    os.chdir(upload.file.parent)  # so that the report calls the file by its name alone
    file = [Path(upload.file.name)]
    options = Options(**upload.options, answers=file if upload.holds_answers else [])
    venues = [] if upload.holds_answers else file
    try:
        report = import_files(
            upload.database,
            venues,
            options,
            upload.replace,
            upload.dry_run,
            review_wording,
            load_encoder=load_matcher,
        )
    except BadFileError as error:
        if upload.dry_run and venues:
            with suppress(BudsError):  # if it can be read, naming its columns may mend it
                report = Report()
                for sheet in read_sheets(venues, options)[0]:
                    report.note_layout(
                        sheet,
                        {
                            name: at
                            for name, title in options.mapped.items()
                            if title and (at := sheet.column(title)) is not None
                        },
                    )
                return _described(report, False) | {"problem": _OPTIONS.sub("", str(error))}
        raise
    return _described(report, not upload.dry_run)


def _described(report: "Report", imported: bool) -> ImportReport:
    from db.importing.cleaning.columns import own_slot
    from db.importing.report import ranges

    return {
        "imported": imported,
        "problem": None,
        "columns": [
            {"title": title, "field": field, "own_field": own_slot(title, {}), "samples": samples}
            for title, (field, samples) in report.columns.items()
        ],
        "rows": [
            {
                "verdict": verdict,
                "reason": reason,
                "count": len(rows),
                "rows": _OPTIONS.sub("", ranges(rows, MOST_RANGES)),
            }
            for (_, verdict, reason), rows in report.rows.items()
        ],
        "conclusions": [
            _OPTIONS.sub("", line.replace("--replace drops", "Replacing drops")).rstrip(".") + "."
            for line in (*report.conclusions, *report.needs())
            if not line.startswith(_OF_SLOTS)
        ],
        "preview": report.preview,
        "report": "\n".join(report.lines(MOST_RANGES)),
    }
