"""What every reader gives, and how much it will read."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from ontology.errors import BadFileError
from ontology.schema import Ontology

MAX_BYTES = 128 * 2**20  # of a file, and of a workbook once unpacked
MAX_ROWS = 500_000
MAX_COLUMNS = 200
MAX_CELLS = 10_000_000


class Sheet(NamedTuple):
    """One table of venues, uncleaned. Every row is as long as the header."""

    label: str
    header: list[str]
    rows: list[Sequence[Any]]
    numbers: list[int]  # of each row, as its author would count
    origin: Literal["table", "osm", "venues"] = "table"  # "venues" is the API's own form
    attribution: tuple[str, ...] = ()
    ontology: Ontology | None = None  # an exported town carries its own
    skipped: Sequence[tuple[int, str]] = ()  # the rows that the reader left out, and why


def check_size(label: str, rows: int, columns: int) -> None:
    sizes = (rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns"), (rows * columns, MAX_CELLS, "cells")
    for size, limit, what in sizes:
        if size > limit:
            raise BadFileError(f"{label} has more than {limit:,} {what}, the limit; split it or trim it")
