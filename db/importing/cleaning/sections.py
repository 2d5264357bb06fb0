"""Rows that head a part of a table, such as "WHERE TO EAT" or "Hotels", and are no venues."""

from db.importing.cleaning.cells import LONGEST_NAME, clean
from db.importing.data import Sheet
from db.importing.report import Report
from db.text import key, text_of
from db.vocabulary.types import SECTIONS, TYPES, singular_type

_FEWEST_COLUMNS = 3  # in a narrower table, a name alone is an ordinary row


def without_sections(sheet: Sheet, name: int, report: Report) -> tuple[Sheet, dict[int, str]]:
    """The other rows, and by row the type that the heading above it names, or ""."""
    headings = _headings(sheet, name)
    if not headings:
        return sheet, {}
    kept, kinds, kind = sheet._replace(rows=[], numbers=[]), {}, ""
    for number, row in zip(sheet.numbers, sheet.rows, strict=True):
        if heading := headings.get(number):
            report.note(sheet.label, "skipped", "heading a section", number)
            kind = "".join(clean("type", [heading])) if _names_a_type(heading) else ""
        else:
            kept.rows.append(row)
            kept.numbers.append(number)
            kinds[number] = kind
    return kept, kinds


def _headings(sheet: Sheet, name: int) -> dict[int, str]:
    """By row. A venue too may have nothing but a name, so the words must mark a heading."""
    width = len(sheet.header)
    if sheet.origin != "table" or width < _FEWEST_COLUMNS:
        return {}
    lone = {
        number: text_of(row[name]).rstrip(": ")
        for number, row in zip(sheet.numbers, sheet.rows, strict=True)
        if row.count("") == width - 1 and 0 < len(text_of(row[name])) <= LONGEST_NAME
    }
    capitals = {number for number, text in lone.items() if text.isupper()}
    # Capitals mark headings where the first row has them, and no row with details does.
    if sheet.numbers and sheet.numbers[0] in capitals:
        others = (row for number, row in zip(sheet.numbers, sheet.rows, strict=True) if number not in lone)
        names = [text_of(row[name]) for row in others]
        if len(capitals) > 1 and names and not any(map(str.isupper, names)):
            return {n: text for n, text in lone.items() if n in capitals or _is_category(text)}
    return {number: text for number, text in lone.items() if _is_category(text)}


def _is_category(text: str) -> bool:
    return key(text) in SECTIONS or _names_a_type(text)


def _names_a_type(text: str) -> bool:
    """As "Pubs & Inns" does, but not "Kew Gardens"."""
    singular = singular_type(text.lower()) or ""
    return any(TYPES.spelling(part) for part in singular.split(" or ") if part)
