"""What the steps hand on, and how large it may be: the operator's options, raw sheets, and clean rows."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from db.text import key
from db.venue import Venue
from ontology.errors import BadFileError
from ontology.schema import Language, Ontology

MAX_BYTES = 128 * 2**20  # of a file, and of a workbook once unpacked
MAX_ROWS = 500_000
MAX_COLUMNS = 200
MAX_CELLS = 10_000_000
MOST_VALUES = 100  # in one field

Values = tuple[str, ...]


class Options(NamedTuple):
    ontology: Path | None = None
    mapped: Mapping[str, str] = {}  # field -> column; "" leaves the field out
    where: Mapping[str, Sequence[str]] = {}
    type: str = ""
    town: str = ""
    attribution: Sequence[str] = ()
    encoding: str | None = None
    answers: Sequence[Path] = ()
    timezone: str = ""
    contact: str = ""
    languages: tuple[Language, ...] = ()
    greetings: dict[Language, str] = {}  # noqa: RUF012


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
    left_out: Sequence[str] = ()  # other parts of the file that hold something, and were not read
    open_ended: Mapping[int, int] = {}  # the rows that may have been cut short, with their numbers of cells

    def column(self, heading: str) -> int | None:
        return next((at for at, own in enumerate(self.header) if key(own) == key(heading)), None)


class Row(NamedTuple):
    """A venue as one row gives it. Its id may be ""; a blank cell is (), and a damaged one is left out."""

    sheet: Sheet  # less its cells
    number: int
    venue: Venue
    last_field: str = ""  # of a row that may have been cut short


def as_field(values: Values) -> str | Values:
    """As a venue holds them: a lone value is bare."""
    return values[0] if len(values) == 1 else values


def check_size(label: str, rows: int, columns: int) -> None:
    sizes = (rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns"), (rows * columns, MAX_CELLS, "cells")
    for size, limit, what in sizes:
        if size > limit:
            raise BadFileError(f"{label} has more than {limit:,} {what}, the limit; split it or trim it")
