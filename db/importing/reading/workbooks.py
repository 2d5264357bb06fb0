"""Excel workbooks. A small one can unpack into gigabytes, so it is measured before it is parsed."""

import io
import re
import zipfile
import zlib
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from db.importing.data import MAX_BYTES, MAX_CELLS, Sheet
from db.importing.reading.tables import Headings, read_grid
from ontology.errors import BadFileError

# Cells that are formatted but empty close themselves, and cost nothing.
_CELL = re.compile(
    rb"""\sr\s*=\s*["']([A-Za-z]*)(\d{1,12})["'][^<>]{0,200}(?<!/)>(?!<(?:\w+:)?c\b[^<>]*/>|</)"""
)
_SHARED = re.compile(rb"""t\s*=\s*["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>\s*(\d{1,12})""")
_STRING_START = re.compile(rb"<(?:\w+:)?si\b")


def read_workbook(label: str, data: bytes, headings: Headings) -> list[Sheet]:
    """Each visible sheet that has anything in it."""
    try:
        _check_size(label, zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {name: _grid(book.get_sheet_by_name(name, load_merged_cells=True)) for name in names}
    except (zipfile.BadZipFile, zlib.error, CalamineError, EOFError, RuntimeError) as error:
        raise BadFileError(f"{label} is not a readable xlsx workbook: {error}") from error
    grids = {name: grid for name, grid in grids.items() if any(map(any, grid))}
    if not grids:
        raise BadFileError(f"{label} has no rows")
    return [
        read_grid(f"{label} [{name}]" if len(grids) > 1 else label, enumerate(grid, 1), headings)
        for name, grid in grids.items()
    ]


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


def _check_size(label: str, archive: zipfile.ZipFile) -> None:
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


def _span(xml: bytes) -> int:
    """The cells in the rectangle that a sheet's contents span, all of which the parser allocates."""
    rows, letters = 0, {b"A"}
    for cell in _CELL.finditer(xml):
        letters.add(cell[1].upper())
        rows = max(rows, int(cell[2]))
    last = max(letters, key=lambda column: (len(column), column))[:8]
    return rows * int(sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last))))
