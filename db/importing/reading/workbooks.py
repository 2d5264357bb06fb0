"""Excel workbooks. A small one can unpack into gigabytes, so it is measured before it is parsed."""

import io
import posixpath
import re
import zipfile
import zlib
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError, fromstring

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from db.importing.data import MAX_BYTES, MAX_CELLS, Sheet
from db.importing.reading.tables import Headings, read_grid
from db.text import text_of
from ontology.errors import BadFileError

# Cells that are formatted but empty close themselves, and cost nothing.
_CELL = re.compile(
    rb"""\sr\s*=\s*["']([A-Za-z]*)(\d{1,12})["'][^<>]{0,200}(?<!/)>(?!<(?:\w+:)?c\b[^<>]*/>|</)"""
)
_SHARED = re.compile(rb"""t\s*=\s*["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>\s*(\d{1,12})""")
_ROW_OR_COLUMN = re.compile(rb"<(?:\w+:)?(row|col)\b([^<>]*)>")
_POSITION = re.compile(rb"""\b(r|min|max)\s*=\s*["'](\d{1,12})""")
_UNSEEN = re.compile(
    rb"""h(?:idden\s*=\s*["'](?:1|true)|(?:(?<=\sh)t|(?<=\swidth))\s*=\s*["']0(?:\.0*)?["'])"""
)
_STRING_START = re.compile(rb"<(?:\w+:)?si\b")


def read_workbook(label: str, data: bytes, headings: Headings) -> list[Sheet]:
    """Each visible sheet that has anything in it, less its hidden rows and columns."""
    try:
        parts = _measured(label, zipfile.ZipFile(io.BytesIO(data)))
        hidden = {name: _hidden(parts.get(path, b"")) for name, path in _sheet_paths(parts).items()}
        del parts
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {name: _grid(book.get_sheet_by_name(name, load_merged_cells=True)) for name in names}
    except (
        zipfile.BadZipFile,
        zlib.error,
        CalamineError,
        EOFError,
        RuntimeError,
        ParseError,
        KeyError,
    ) as error:
        raise BadFileError(f"{label} is not a readable xlsx workbook: {error}") from error
    grids = {name: grid for name, grid in grids.items() if any(map(any, grid))}
    if not grids:
        raise BadFileError(f"{label} has no rows")
    first, *others = (
        _visible(f"{label} [{name}]" if len(grids) > 1 else label, grid, hidden[name], headings)
        for name, grid in grids.items()
    )
    unseen = [f"the hidden sheet {name}" for name in book.sheet_names if name not in names]
    return [first._replace(left_out=[*first.left_out, *unseen]), *others]


class _Hidden(NamedTuple):
    rows: set[int]  # counted from 1, like the columns
    columns: list[range]


def _visible(label: str, grid: list[list[Any]], hidden: _Hidden, headings: Headings) -> Sheet:
    rows = [(n, row) for n, row in enumerate(grid, 1) if n not in hidden.rows]
    skipped = [(n, "that are hidden") for n in sorted(hidden.rows) if n <= len(grid) and any(grid[n - 1])]
    left_out = []
    for at in range(len(grid[0])):
        if any(at + 1 in columns for columns in hidden.columns):
            if heading := next((text_of(row[at]) for row in grid if row[at] != ""), ""):
                left_out.append(f"the hidden column {at + 1} ({heading[:40]})")
            for row in grid:
                row[at] = ""
    sheet = read_grid(label, rows, headings)
    return sheet._replace(skipped=[*sheet.skipped, *skipped], left_out=[*sheet.left_out, *left_out])


def _sheet_paths(parts: dict[str, bytes]) -> dict[str, str]:
    """Where in the archive each sheet is, by its name."""
    links = fromstring(parts["xl/_rels/workbook.xml.rels"])
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
    return {
        sheet.get("name", ""): posixpath.normpath(targets[value]).lstrip("/").lower()
        for sheet in fromstring(parts["xl/workbook.xml"]).iterfind(".//{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id")
    }


def _hidden(xml: bytes) -> _Hidden:
    """The parser does not tell what is hidden, filtered out, or shrunk to nothing."""
    hidden, row = _Hidden(set(), []), 0
    for kind, attributes in _ROW_OR_COLUMN.findall(xml) if _UNSEEN.search(xml) else ():
        numbers = {name: int(number) for name, number in _POSITION.findall(attributes)}
        row = numbers.get(b"r", row + 1) if kind == b"row" else row
        if _UNSEEN.search(attributes):
            if kind == b"row":
                hidden.rows.add(row)
            else:
                hidden.columns.append(range(numbers.get(b"min", 0), numbers.get(b"max", 0) + 1))
    return hidden


def _grid(sheet: CalamineSheet) -> list[list[Any]]:
    """A cell merged down a column, such as one area beside several venues, counts for each row."""
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    filled: dict[int, int] = {}  # the last row reached in each column
    for (top, left), (bottom, right) in sorted(sheet.merged_cell_ranges):
        if left == right and filled.get(left, -1) < top < len(grid) and left < len(grid[top]):
            filled[left] = bottom
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    return grid


def _measured(label: str, archive: zipfile.ZipFile) -> dict[str, bytes]:
    """The archive's parts by their paths in lower case, unless they are past a limit."""
    too_large = BadFileError(
        f"{label} unpacks to more than {MAX_BYTES // 2**20} MiB, the limit; save it as CSV"
    )
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise too_large
    if "xl/workbook.xml" not in archive.namelist():
        raise BadFileError(
            f"{label} is a zip archive but not an xlsx workbook; unpack it, or save it as xlsx"
        )
    # A member that is larger than it claims is cut short here, and fails its checksum.
    parts = [(member.filename, archive.open(member).read(MAX_BYTES)) for member in archive.infolist()]
    shared = b"".join(xml for name, xml in parts if name.lower().endswith("sharedstrings.xml"))
    lengths = list(map(len, _STRING_START.split(shared)))[1:] or [0]
    cells = text = 0
    for _, xml in parts:
        cells += _span(xml)
        text += sum(lengths[min(int(use[1]), len(lengths) - 1)] for use in _SHARED.finditer(xml))
    if text > 2 * MAX_BYTES:
        raise too_large
    if cells > MAX_CELLS:
        raise BadFileError(
            f"{label} spans more than {MAX_CELLS:,} cells, the limit; clear any stray cell far from the table"
        )
    return {name.lower(): xml for name, xml in parts}


def _span(xml: bytes) -> int:
    """The cells in the rectangle that a sheet's contents span, all of which the parser allocates."""
    numbers, letters = {b"0"}, {b"A"}
    for cell in _CELL.finditer(xml):
        letters.add(cell[1])
        numbers.add(cell[2])
    rows, last = (
        max(map(int, numbers)),
        max(map(bytes.upper, letters), key=lambda name: (len(name), name))[:8],
    )
    return rows * int(sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last))))
