"""Grids of cells: finding the header among titles and notes."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, islice
from typing import Any

from db.importing.data import MAX_COLUMNS, Sheet, check_size
from db.text import key, text_of, words
from db.vocabulary.headings import HEADINGS
from ontology.errors import BadFileError

Headings = Set[str]  # those that the operator mapped, which help to find the header
Grid = Iterable[tuple[int, Sequence[Any]]]

_TOP_ROWS = 30
_CREDIT = re.compile(r"©|\b(source|copyright|licen[cs]e|fuente|quelle|fonte)\s*:|\blicensed under", re.I)
_FOOTER = re.compile(
    r"(grand |sub)?totals?\b[\s:\d]*$|(notes?|generated|exported|printed)( on| at| by|:)", re.I
)


def best_header_score(grid: Grid, headings: Headings) -> tuple[int, int]:
    """How much the best of a grid's first rows looks like a header."""
    return max((_header_score(row, headings) for _, row in islice(_filled(grid), _TOP_ROWS)), default=(0, 0))


def read_grid(label: str, grid: Grid, headings: Headings) -> Sheet:
    filled = _filled(grid)
    top = list(islice(filled, _TOP_ROWS))
    at = max(range(len(top)), key=lambda at: _header_score(top[at][1], headings), default=None)
    if at is None:
        raise BadFileError(f"{label} has no rows")
    heading_row = top[at][1]
    width = max(column for column, cell in enumerate(heading_row) if cell != "") + 1
    check_size(label, 0, width)
    sheet = Sheet(label, [text_of(cell) for cell in heading_row[:width]], [], [])
    skipped, short = [], {}
    unheaded = {column for column, cell in enumerate(heading_row) if not text_of(cell)}
    unread: set[int] = set()
    notes = [row for _, row in top[:at]]
    for number, row in chain(top[at + 1 :], filled):
        if row == heading_row:
            skipped.append((number, "repeating the header"))
        elif _is_note(row):
            notes.append(row)
            skipped.append((number, "with a total or a note"))
        elif any(text_of(cell) for cell in row[len(heading_row) :]):
            skipped.append((number, "with more cells than the header (is a separator unquoted?)"))
        else:
            sheet.rows.append(row if len(row) == width else [*row[:width], *[""] * (width - len(row))])
            sheet.numbers.append(number)
            if len(row) < width:
                short[number] = len(row)
            if unheaded:
                unread.update(at for at, cell in enumerate(row) if at in unheaded and text_of(cell))
        if number % 1000 == 0:
            check_size(label, len(sheet.rows) + len(skipped), width)
    check_size(label, len(sheet.rows), width)
    lines = (", ".join(filter(None, map(text_of, row))) for row in notes)
    credits = [line[:500] for line in lines if _CREDIT.search(line)]
    left_out = [f"column {at + 1}, which has no heading" for at in sorted(unread)[:MAX_COLUMNS]]
    return sheet._replace(
        skipped=skipped, left_out=left_out, attribution=tuple(credits[:5]), open_ended=short
    )


def _filled(grid: Grid) -> Iterator[tuple[int, Sequence[Any]]]:
    return ((number, row) for number, row in grid if row and any(map(text_of, row)))


def _header_score(row: Sequence[Any], headings: Headings) -> tuple[int, int]:
    """How much a row looks like a header: by the fields that it names, then by its distinct words."""
    cells = {text for cell in row[: MAX_COLUMNS + 1] if (text := text_of(cell)) and len(text) < 80}
    fields = {HEADINGS[key(cell)][0] for cell in cells if key(cell) in HEADINGS}
    names = "name" in fields or any("name" in words(cell) for cell in cells if len(cells) > 1)
    score = len(fields) + names + 3 * sum(key(cell) in headings for cell in cells)
    wordy = sum(not re.search(r"\d", cell) for cell in cells)
    # A lone "Museum" or "Web" among a row's data is no sign of a header.
    return score if score > 1 else 0, wordy


def _is_note(row: Sequence[Any]) -> bool:
    first = next(cell for cell in row if cell != "")
    if not isinstance(first, str):
        return False
    return bool(_FOOTER.match(first) or _CREDIT.match(first) or first.startswith("# "))
