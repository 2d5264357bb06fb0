"""From files to clean rows, as the operator's options direct."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from db.importing import osm
from db.importing.cleaning import clean, text_of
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


def read_sheets(files: Sequence[Path], options: Options) -> list[list[Sheet]]:
    """Each file's sheets."""
    headings = {key(column) for column in options.mapped.values() if column}
    books = [
        [_credited(_osm_if_tagged(sheet)) for sheet in read_file(path, headings, options.encoding)]
        for path in files
    ]
    sheets = [sheet for book in books for sheet in book]
    check_size("the import", sum(len(sheet.rows) for sheet in sheets), 1)
    for column in options.mapped.values():
        if column and all(column_named(column, sheet, {}) is None for sheet in sheets):
            raise _no_column("--map", column, sheets)
    return books


def clean_rows(books: list[list[Sheet]], options: Options, ontology: Ontology, report: Report) -> list[Row]:
    chosen = [pair for book in books for pair in _with_columns(book, options, ontology, report)]
    for column in options.where:
        if all(column_named(column, sheet, columns) is None for sheet, columns in chosen):
            raise _no_column("--where", column, [sheet for sheet, _ in chosen])
    rows: list[Row] = []
    for sheet, columns in chosen:
        for number, reason in sheet.skipped:
            report.note(sheet.label, "skipped", reason, number)
        rows += _rows(keep_rows(sheet, columns, options.where, report), columns, options, ontology, report)
    if books and not rows:
        raise BadFileError("\n".join(["no venue was found, so nothing was imported", *report.lines(5)]))
    return rows if options.ontology else promote_area(rows, ontology, report)


def _osm_if_tagged(sheet: Sheet) -> Sheet:
    """Overpass and the tools around it also write CSV."""
    if sheet.origin != "table" or not osm.is_osm(set(sheet.header)):
        return sheet
    return osm.read_tags(
        sheet.label, [dict(zip(sheet.header, row, strict=True)) for row in sheet.rows], sheet.numbers
    )


def _credited(sheet: Sheet) -> Sheet:
    if (at := column_named("attribution", sheet, {})) is None:
        return sheet
    cells = dict.fromkeys(text_of(row[at]) for row in sheet.rows)
    credits = [credit[:500] for cell in cells for credit in cell.split(" | ") if credit]
    return sheet._replace(attribution=(*sheet.attribution, *credits[:10]))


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
    sheet: Sheet, columns: dict[str, int], options: Options, ontology: Ontology, report: Report
) -> list[Row]:
    slots, remarks = ontology.by_name, report.remarks[sheet.label]
    kind = "".join(clean("type", [options.type]))
    if options.ontology:  # it alone says which slots there are
        usable = {*slots, *PARTS, "alias"} - (set() if "addr" in slots else {"street"})
        columns = {field: at for field, at in columns.items() if field in usable}
        kind = kind if "type" in slots else ""
    if sheet.origin != "osm":
        in_order = sorted(columns.items(), key=lambda column: column[1])
        named = (f if sheet.header[at].lower() == f else f"{f}={sheet.header[at]}" for f, at in in_order)
        remarks.append(f"columns: {', '.join(named)}")
        if unused := [name for at, name in enumerate(sheet.header) if name and at not in columns.values()]:
            remarks.append(f"columns left out: {', '.join(unused)}")
    untyped = not (kind or "type" in columns) and ("type" in slots or not options.ontology)
    if untyped and (kind := implied_type(sheet, columns)):
        remarks.append(
            f'no type column, so going by its name each venue is a "{kind}"; --type overrides that'
        )
    return list(read_rows(sheet, columns, slots, report, kind))


def _no_column(option: str, column: str, sheets: Sequence[Sheet]) -> BadFileError:
    found = ", ".join(dict.fromkeys(heading for sheet in sheets for heading in sheet.header if heading))
    return BadFileError(f'{option} names the column "{column}", but the columns are: {found}')
