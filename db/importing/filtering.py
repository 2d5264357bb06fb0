"""Keeping only some of a sheet's rows."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from db.importing.cleaning import text_of
from db.importing.report import Report
from db.importing.sheet import Sheet
from db.importing.vocabulary import key

LATEST = "latest"


def column_named(name: str, sheet: Sheet, columns: Mapping[str, int]) -> int | None:
    """By its heading, or else by the field that it holds."""
    keys = [key(heading) for heading in sheet.header]
    return keys.index(key(name)) if key(name) in keys else columns.get(name)


def keep_rows(
    sheet: Sheet, columns: Mapping[str, int], where: Mapping[str, Sequence[str]], report: Report
) -> Sheet:
    """The rows that have, in each column named, one of the values given for it.

    A sheet that lists its venues again each year keeps only the latest, unless `where` chooses.
    """
    tests = {
        at: wanted for name, wanted in where.items() if (at := column_named(name, sheet, columns)) is not None
    }
    if (
        "year" in columns
        and sheet.origin == "table"
        and _repeats_yearly(sheet, columns["name"], columns["year"])
    ):
        tests.setdefault(columns["year"], [LATEST])
    for at, wanted in tests.items():
        latest = (
            max((text_of(row[at]) for row in sheet.rows), key=_in_time, default="")
            if LATEST in wanted
            else ""
        )
        values = [latest if value == LATEST else value for value in wanted]
        reason = f"whose {sheet.header[at]} is not {' or '.join(values)}"
        fits = _matcher(set(map(key, values)))
        kept = sheet._replace(rows=[], numbers=[])
        for number, row in zip(sheet.numbers, sheet.rows, strict=True):
            if fits(row[at]):
                kept.rows.append(row)
                kept.numbers.append(number)
            else:
                report.note(sheet.label, "skipped", reason, number)
        sheet = kept
    return sheet


def _matcher(wanted: set[str]) -> Callable[[Any], bool]:
    def fits(cell: Any) -> bool:
        items = cell if isinstance(cell, list) else [cell, *text_of(cell).replace(";", ",").split(",")]
        return any(key(text_of(item)) in wanted for item in items)

    return fits


def _in_time(text: str) -> tuple[bool, str]:
    """Orders years and ISO dates, and puts anything else first."""
    return text[:4].isdigit(), text


def _repeats_yearly(sheet: Sheet, name: int, year: int) -> bool:
    """Tells a census from a column that says when each venue was built."""
    years = defaultdict(set)
    for row in sheet.rows:
        if stated := text_of(row[year]):
            years[text_of(row[name])].add(stated)
    return 2 * sum(len(listed) for listed in years.values() if len(listed) > 1) > len(sheet.rows)
