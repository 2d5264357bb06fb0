"""Step 2: from sheets of raw cells to clean rows, as the operator's options direct."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from msgspec.structs import replace

from db.importing.cleaning.cells import clean
from db.importing.cleaning.columns import NoNamesError, choose_columns
from db.importing.cleaning.filtering import column_named, keep_rows
from db.importing.cleaning.rows import clean_rows
from db.importing.cleaning.sections import without_sections
from db.importing.data import Options, Row, Sheet
from db.importing.report import Report
from db.importing.vocabulary import ADDRESS_PARTS, PARTS, PLACES, types_named
from ontology.errors import BadFileError
from ontology.schema import Ontology, Slot

Columns = dict[str, int]  # by field


def clean_sheets(books: list[list[Sheet]], options: Options, ontology: Ontology, report: Report) -> list[Row]:
    slots, sheets = ontology.by_name, [sheet for book in books for sheet in book]
    for column in filter(None, options.mapped.values()):
        _require("--map", column, [(sheet, {}) for sheet in sheets])
    chosen = [pair for book in books for pair in _with_columns(book, options, slots, report)]
    for column in options.where:
        _require("--where", column, chosen)
    rows: list[Row] = []
    for sheet, columns in chosen:
        for number, reason in sheet.skipped:
            report.note(sheet.label, "skipped", reason, number)
        kept, kinds = without_sections(sheet, columns["name"], report)
        kept = keep_rows(kept, columns, options.where, report)
        if options.ontology:  # it alone says which slots there are
            usable = {*slots, *PARTS, "alias"} - (set() if "addr" in slots else ADDRESS_PARTS)
            columns = {field: at for field, at in columns.items() if field in usable}
        report.note_columns(sheet, columns)
        typed = "type" in slots or not options.ontology
        if typed and any(kinds.values()) and "type" not in columns and not options.type:
            report.remarks[sheet.label].append("no type column, so the sections' headings give the types")
        else:
            kind = _default_type(sheet, columns, options, report) if typed else ""
            kinds = dict.fromkeys(kept.numbers, kind) if kind else {}
        rows += clean_rows(kept, columns, slots, report, kinds)
    if books and not rows:
        raise BadFileError("\n".join(["no venue was found, so nothing was imported", *report.lines(5)]))
    return rows if options.ontology else _with_areas(rows, ontology, report)


def _require(option: str, column: str, chosen: Sequence[tuple[Sheet, Columns]]) -> None:
    if all(column_named(column, sheet, columns) is None for sheet, columns in chosen):
        found = ", ".join(dict.fromkeys(name for sheet, _ in chosen for name in sheet.header if name))
        raise BadFileError(f'{option} names the column "{column}", but the columns are: {found}')


def _with_columns(
    book: list[Sheet], options: Options, slots: Mapping[str, Slot], report: Report
) -> list[tuple[Sheet, Columns]]:
    """A workbook's notes and legends are passed over, so long as one of its sheets has venues."""
    chosen, failures = [], []
    for sheet in book:
        try:
            chosen.append((sheet, choose_columns(sheet, options.mapped, slots)))
        except NoNamesError as failure:
            failures.append(failure)
            report.remarks[sheet.label].append("skipped: it has no column of names")
    if not chosen:
        raise failures[0]
    return chosen


def _default_type(sheet: Sheet, columns: Columns, options: Options, report: Report) -> str:
    """That of --type, or else one in the names' heading or the sheet's name: "Museum name", "hotels.csv"."""
    if (kind := "".join(clean("type", [options.type]))) or "type" in columns:
        return kind
    for hint in (sheet.header[columns["name"]], PurePath(sheet.label).name):
        if len(found := types_named(hint)) == 1:
            report.remarks[sheet.label].append(
                f'no type column, so going by its name each venue is a "{found[0]}"; --type overrides that'
            )
            return found[0]
    return ""


def _with_areas(rows: list[Row], before: Ontology, report: Report) -> list[Row]:
    """Sheets with no areas may have suburbs, counties or towns that divide their venues just as well."""
    stating = {row.sheet.label for row in rows if row.venue.fields.get("area")}
    lacking = [row.venue for row in rows if row.sheet.label not in stating]
    if not lacking:
        return rows
    known = before.informable.get("area")
    for slot in PLACES:
        counts = Counter(value for venue in lacking for value in venue.values(slot))
        if known and known.values:
            fits = any(map(known.spelling, counts)) and slot not in before.by_name
        else:
            fits = counts.total() >= 0.6 * len(lacking) and max(counts.values()) <= 0.8 * counts.total()
        if fits:
            report.conclusions.append(f"With no area column, the {slot} serves as area.")
            return [row if row.sheet.label in stating else _as_area(row, slot) for row in rows]
    return rows


def _as_area(row: Row, slot: str) -> Row:
    fields = dict(row.venue.fields)
    fields["area"] = fields.pop(slot, ())
    return row._replace(venue=replace(row.venue, fields=fields))
