"""CSV and TSV, and the two faults that would lose rows in silence: a stray quote, and a file cut short."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from db.importing.data import Sheet
from db.importing.reading.tables import Headings, best_header_score, read_grid
from db.text import key
from db.vocabulary.types import TYPES
from ontology.errors import BadFileError


def read_delimited(label: str, text: str, headings: Headings) -> Sheet:
    def promise(separator: str) -> tuple[int, int]:
        return best_header_score(enumerate(_rows(text[:100_000], separator)), headings)

    csv.field_size_limit(len(text) + 2**17)  # a cell may hold a whole outline; the file's size is limited
    try:
        separator = max(",;\t|", key=promise)
        table = _Table(label, text, separator)
        sheet = read_grid(label, table, headings)
    except csv.Error as error:
        raise BadFileError(f"{label} is not valid CSV: {error}") from error
    _refuse_swallowed_rows(sheet, table.multiline, separator)
    if text.endswith(("\n", "\r")) or sheet.numbers[-1:] != [table.last]:
        return sheet
    return _with_open_end(sheet, table.ends_in_a_quote)


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )


class _Table:
    """A file's numbered rows. Reading them notes those that take several lines, and how the last ends."""

    def __init__(self, label: str, text: str, separator: str) -> None:
        self._label, self._separator = label, separator
        self._lines = io.StringIO(text, newline="").readlines()
        self.multiline: dict[int, list[str]] = {}
        self.last = 0
        self.ends_in_a_quote = False

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(self._lines, delimiter=self._separator, skipinitialspace=True)
        start = stop = 0
        for self.last, row in enumerate(reader, 1):
            start, stop = stop, reader.line_num
            if stop - start > 1 and any(map(str.strip, self._lines[start + 1 : stop])):
                if self._fault("".join(self._lines[start:stop])):
                    raise _stray_quote(self._label, self.last)
                self.multiline[self.last] = row
            yield self.last, row
        self.ends_in_a_quote = "end of data" in self._fault("".join(self._lines[start:stop]))
        self._lines = []

    def _fault(self, row: str) -> str:
        """What a strict reader makes of a row's quotes. Spaces after a closing quote do no harm."""
        trimmed = re.sub(rf'" +(?={re.escape(self._separator)}|[\r\n]|$)', '"', row)
        try:
            list(_rows(trimmed, self._separator, strict=True))
        except csv.Error as error:
            return str(error)
        return ""


def _refuse_swallowed_rows(sheet: Sheet, multiline: dict[int, list[str]], separator: str) -> None:
    """Two stray quotes make valid CSV, so the lines between them are told from prose by looking like rows."""
    if not multiline:
        return
    usual = [set(map(_cell_shape, column)) - {""} for column in zip(*sheet.rows[:200], strict=True)]
    width = len(sheet.header)

    def is_row(cells: Sequence[str]) -> bool:
        return any(_cell_shape(cell) in column for cell, column in zip(cells[1:], usual[1:], strict=False))

    for number, row in multiline.items():
        for cell in row:
            lines = [line.split(separator) for line in cell.splitlines()[1:] if line]
            full = len(lines) > 1 and all(len(line) >= max(width, 3) for line in lines[:-1])
            if all(part.startswith(" ") for line in lines for part in line[1:]):  # as a sentence's commas are
                full = full and any(map(is_row, lines))
            if full or (lines and len(lines[-1]) == row.index(cell) + 1 and all(map(is_row, lines))):
                raise _stray_quote(sheet.label, number)


def _cell_shape(cell: str) -> str:
    """The same for two cells that would sit well in one column."""
    if len(cell) > 40:
        return ""
    return "a type" if TYPES.spelling(cell) else "a long number" if key(cell)[6:].isdigit() else key(cell)


def _stray_quote(label: str, number: int) -> BadFileError:
    return BadFileError(
        f'{label}: row {number} opens a quote (") that swallows the rows below it; close it or remove it'
    )


def _with_open_end(sheet: Sheet, in_a_quote: bool) -> Sheet:
    """A last row with no line break is cut off if it alone lacks cells, has only one, or stops in a quote."""
    last = sheet.numbers[-1]
    if in_a_quote or sheet.open_ended.keys() == {last} or sheet.open_ended.get(last) == 1:
        reason = "that is cut off (if it is whole, end the file with a line break)"
        return sheet._replace(
            rows=sheet.rows[:-1], numbers=sheet.numbers[:-1], skipped=[*sheet.skipped, (last, reason)]
        )
    return sheet._replace(open_ended={last: len(sheet.header), **sheet.open_ended})
