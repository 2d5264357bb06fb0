"""From files to clean rows, as the operator's options direct."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from db.importing import osm
from db.importing.cleaning import clean
from db.importing.columns import PARTS, NoNamesError, choose_columns
from db.importing.files import read_file
from db.importing.filtering import column_named, keep_rows
from db.importing.locating import promote_area
from db.importing.report import Report
from db.importing.rows import Row, implied_type, read_rows
from db.importing.sheet import Sheet, check_size
from db.importing.vocabulary import key
from ontology.errors import BadFileError
from ontology.schema import Ontology


class Options(NamedTuple):
    ontology: Path | None = None
    mapped: Mapping[str, str] = {}  # field -> column; "" leaves the field out
    where: Mapping[str, Sequence[str]] = {}
    type: str = ""
    town: str = ""
    attribution: Sequence[str] = ()
    encoding: str | None = None


def read_all(
    files: Sequence[Path], options: Options, given: Ontology | None, before: Ontology, report: Report
) -> tuple[list[Row], Ontology | None]:
    """Every usable row, and the ontology that was given, by the operator or inside an exported town."""
    headings = {key(column) for column in options.mapped.values() if column}
    books = [list(map(_osm_if_tagged, read_file(path, headings, options.encoding))) for path in files]
    sheets = [sheet for book in books for sheet in book]
    check_size("the import", sum(len(sheet.rows) for sheet in sheets), 1)
    if not given and len(before.slots) == 1:
        given = next((sheet.ontology for sheet in sheets if sheet.ontology), None)
    for column in options.mapped.values():
        if column and all(column_named(column, sheet, {}) is None for sheet in sheets):
            raise _no_column("--map", column, sheets)
    chosen = [pair for book in books for pair in _with_columns(book, options, given or before, report)]
    for column in options.where:
        if chosen and all(column_named(column, sheet, columns) is None for sheet, columns in chosen):
            raise _no_column("--where", column, sheets)
    rows: list[Row] = []
    for sheet, columns in chosen:
        for number, reason in sheet.skipped:
            report.note(sheet.label, "skipped", reason, number)
        sheet = keep_rows(sheet, columns, options.where, report)
        rows += _rows(sheet, columns, options, given, before, report)
    if files and not rows:
        raise BadFileError("\n".join(["no venue was found, so nothing was imported", *report.lines(5)]))
    return rows, given


def _osm_if_tagged(sheet: Sheet) -> Sheet:
    """Overpass and the tools around it also write CSV."""
    if sheet.origin != "table" or not osm.is_osm([dict.fromkeys(sheet.header)]):
        return sheet
    return osm.read_tags(
        sheet.label, [dict(zip(sheet.header, row, strict=True)) for row in sheet.rows], sheet.numbers
    )


def _with_columns(
    book: list[Sheet], options: Options, ontology: Ontology, report: Report
) -> list[tuple[Sheet, dict[str, int]]]:
    """A workbook's notes and legends are passed over, so long as one of its sheets has venues."""
    chosen, failures = [], []
    for sheet in book:
        try:
            chosen.append((sheet, choose_columns(sheet, options.mapped, ontology.by_name)))
        except NoNamesError as failure:
            failures.append(failure)
            report.remarks[sheet.label].append("skipped: it has no column of names")
    if not chosen:
        raise failures[0]
    return chosen


def _rows(
    sheet: Sheet,
    columns: dict[str, int],
    options: Options,
    given: Ontology | None,
    before: Ontology,
    report: Report,
) -> list[Row]:
    if given:
        usable = {*given.by_name, *PARTS, "alias"} - ({"street"} if "addr" not in given.by_name else set())
        columns = {field: at for field, at in columns.items() if field in usable}
    remarks = report.remarks[sheet.label]
    if sheet.origin != "osm":
        named = (f if sheet.header[at] == f else f"{f}={sheet.header[at]}" for f, at in columns.items())
        remarks.append(f"columns: {', '.join(named)}")
        if unused := [name for at, name in enumerate(sheet.header) if name and at not in columns.values()]:
            remarks.append(f"columns left out: {', '.join(unused)}")
    kind = "".join(clean("type", [options.type])) if not given or "type" in given.by_name else ""
    if not (kind or given or "type" in columns) and (kind := implied_type(sheet, columns)):
        remarks.append(
            f'no type column, so going by its name each venue is a "{kind}"; --type overrides that'
        )
    rows = list(read_rows(sheet, columns, (given or before).by_name, report, kind))
    return rows if given else promote_area(rows, before, report)


def _no_column(option: str, column: str, sheets: Sequence[Sheet]) -> BadFileError:
    found = ", ".join(dict.fromkeys(heading for sheet in sheets for heading in sheet.header if heading))
    return BadFileError(f'{option} names the column "{column}", but the columns are: {found}')
