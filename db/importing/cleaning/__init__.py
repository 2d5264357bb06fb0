"""Step 2: from sheets of raw cells to clean rows, as the operator's options direct."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from msgspec.structs import replace

from db.importing.cleaning.cells import clean
from db.importing.cleaning.columns import Layout, NoNamesError, add_public_facts, choose_columns, own_slot
from db.importing.cleaning.companions import with_companions
from db.importing.cleaning.filtering import column_named, keep_rows
from db.importing.cleaning.places import with_areas, with_one_spelling
from db.importing.cleaning.rows import clean_rows
from db.importing.cleaning.sections import without_sections
from db.importing.data import Options, Row, Sheet, as_field
from db.importing.report import Report, Unused
from db.venue import Venue
from db.vocabulary.fields import ADDRESS_PARTS, PARTS
from db.vocabulary.headings import read_heading
from db.vocabulary.types import types_named
from ontology.errors import BadFileError
from ontology.schema import Group, Ontology, Slot


def clean_sheets(
    books: list[list[Sheet]], options: Options, ontology: Ontology, stored: Iterable[Venue], report: Report
) -> list[Row]:
    slots, sheets = ontology.by_name, [sheet for book in books for sheet in book]
    for column in filter(None, options.mapped.values()):
        _require("--map", column, [(sheet, Layout()) for sheet in sheets])
    chosen = [pair for book in books for pair in _with_layouts(book, options, slots, report)]
    for column in options.where:
        _require("--where", column, chosen)
    rows = [row for sheet, layout in chosen for row in _clean_sheet(sheet, layout, options, slots, report)]
    if books and not rows:
        raise BadFileError("\n".join(["no venue was found, so nothing was imported", *report.lines(5)]))
    if options.ontology or any(sheet.ontology for sheet in sheets):
        return rows
    return with_areas(with_one_spelling(rows, stored, report), ontology, report)


def types_in_label(sheet: Sheet) -> list[str]:
    """Those that the name of the file, sheet or list mentions, as "madrid-museums.csv" does."""
    return types_named(PurePath(sheet.label).name)


def _clean_sheet(
    sheet: Sheet, layout: Layout, options: Options, slots: Mapping[str, Slot], report: Report
) -> Iterable[Row]:
    for number, reason in sheet.skipped:
        report.note(sheet.label, "skipped", reason, number)
    kept, kinds = without_sections(sheet, layout.fields["name"], report)
    kept = with_companions(keep_rows(kept, layout.fields, options.where, report), layout)
    add_public_facts(layout, kept, options.mapped, slots)
    columns = layout.fields
    unused = [Unused(c.title, own_slot(c.title, slots), (*c.heading.claims, c.shape)) for c in layout.spare]
    if options.ontology:  # it alone says which slots there are
        usable = {*slots, *PARTS, "alias"} - (set() if "addr" in slots else ADDRESS_PARTS)
        layout.remarks += [
            f"the ontology has no slot for {name}" for name in columns if _slot(name) not in usable
        ]
        columns = {name: at for name, at in columns.items() if _slot(name) in usable}
    report.note_columns(kept, columns, unused, [column.title for column in layout.private], layout.remarks)
    typed = "type" in slots or not options.ontology
    if typed and any(kinds.values()) and "type" not in columns and not options.type:
        report.remarks[sheet.label].append("no type column, so the sections' headings give the types")
    else:
        kind = _default_type(kept, columns, options, report) if typed else ""
        kinds = dict.fromkeys(kept.numbers, kind) if kind else {}
    exact = _is_exact(sheet, options)
    rows = clean_rows(kept, columns, slots, report, kinds, exact)
    labelled = [kind for kind in types_in_label(sheet) if kind not in tuple(Group)]
    if len(labelled) == 1 and "type" in columns and sheet.origin == "table" and not exact:
        return (_with_type_in_its_name(row, labelled[0]) for row in rows)
    return rows


def _slot(field: str) -> str:
    """That of "comment@de" is "comment"."""
    return field.partition("@")[0]


def _with_type_in_its_name(row: Row, kind: str) -> Row:
    """In a file of museums, a "Museo Naval" is one even if its category is "monument"."""
    kinds = row.venue.values("type")
    if kind in kinds or kind not in types_named(row.venue.name):
        return row
    return row._replace(
        venue=replace(row.venue, fields=row.venue.fields | {"type": as_field((kind, *kinds))})
    )


def _require(option: str, column: str, chosen: Sequence[tuple[Sheet, Layout]]) -> None:
    if all(column_named(column, sheet, layout.fields) is None for sheet, layout in chosen):
        found = ", ".join(dict.fromkeys(name for sheet, _ in chosen for name in sheet.header if name))
        raise BadFileError(f'{option} names the column "{column}", but the columns are: {found}')


def _with_layouts(
    book: list[Sheet], options: Options, slots: Mapping[str, Slot], report: Report
) -> list[tuple[Sheet, Layout]]:
    """A workbook's notes and lists of staff are passed over, so long as one of its sheets has venues."""
    chosen, passed = [], {}
    for sheet in book:
        if len(book) > 1 and read_heading(sheet.label.rpartition(" [")[2]).is_private:
            passed[sheet.label] = "its name says that it is private"
            continue
        try:
            chosen.append((sheet, choose_columns(sheet, options.mapped, slots, _is_exact(sheet, options))))
        except NoNamesError:
            passed[sheet.label] = "it has no column of names"
    if not chosen:
        sheet = max(book, key=lambda sheet: len(sheet.rows))
        chosen = [
            (sheet, choose_columns(sheet, options.mapped, slots, _is_exact(sheet, options), guess_names=True))
        ]
        del passed[sheet.label]
    for sheet in book:
        if sheet.label in passed:
            report.remarks[sheet.label] += [f"skipped: {passed[sheet.label]}"]
            report.remarks[sheet.label] += [f"left out: {part}" for part in sheet.left_out]
    return chosen


def _is_exact(sheet: Sheet, options: Options) -> bool:
    """Whether an ontology comes with the venues, so that their headings and values need no interpreting."""
    return bool(options.ontology or sheet.ontology)


def _default_type(sheet: Sheet, columns: Mapping[str, int], options: Options, report: Report) -> str:
    """That of --type, or else one in the names' heading or the sheet's name: "Museum name", "hotels.csv"."""
    if (kind := "".join(clean("type", [options.type]))) or "type" in columns:
        return kind
    for found in (types_named(sheet.header[columns["name"]]), types_in_label(sheet)):
        if len(found) == 1:
            report.remarks[sheet.label].append(
                f'no type column, so going by its name each venue is a "{found[0]}"; --type overrides that'
            )
            return found[0]
    return ""
