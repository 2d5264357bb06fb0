"""Keeping only some of a sheet's rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from db.importing.data import Sheet
from db.importing.report import Report
from db.text import key, text_of

LATEST = "latest"


def column_named(name: str, sheet: Sheet, columns: Mapping[str, int]) -> int | None:
    """By its heading, or else by the field that it holds."""
    return columns.get(name) if (at := sheet.column(name)) is None else at


def keep_rows(
    sheet: Sheet, columns: Mapping[str, int], where: Mapping[str, Sequence[str]], report: Report
) -> Sheet:
    """The rows that have, in each column named, one of the values given for it.

    A sheet that lists its venues again each year keeps only the latest, unless `where` chooses.
    """
    tests = {
        at: wanted for name, wanted in where.items() if (at := column_named(name, sheet, columns)) is not None
    }
    year = columns.get("year") if sheet.origin == "table" else None
    if year is not None and _repeats_yearly(sheet, columns["name"], year):
        tests.setdefault(year, [LATEST])
    for at, wanted in tests.items():
        values = [_latest(sheet, at) if value == LATEST else value for value in wanted]
        reason = f"whose {sheet.header[at]} is not {' or '.join(values)}"
        keys, kept = set(map(key, values)), sheet._replace(rows=[], numbers=[])
        for number, row in zip(sheet.numbers, sheet.rows, strict=True):
            if _holds(row[at], keys):
                kept.rows.append(row)
                kept.numbers.append(number)
            else:
                report.note(sheet.label, "skipped", reason, number)
        sheet = kept
    return sheet


def _holds(cell: Any, keys: set[str]) -> bool:
    items = cell if isinstance(cell, list) else [cell, *text_of(cell).replace(";", ",").split(",")]
    return any(key(text_of(item)) in keys for item in items)


def _latest(sheet: Sheet, at: int) -> str:
    """Years and ISO dates sort as text, and outrank anything else."""
    return max(
        (text_of(row[at]) for row in sheet.rows), key=lambda text: (text[:4].isdigit(), text), default=""
    )


def _repeats_yearly(sheet: Sheet, name: int, year: int) -> bool:
    """Tells a census from a column that says when each venue was built."""
    years = defaultdict(set)
    for row in sheet.rows:
        if stated := text_of(row[year]):
            years[text_of(row[name])].add(stated)
    return 2 * sum(len(listed) for listed in years.values() if len(listed) > 1) > len(sheet.rows)
