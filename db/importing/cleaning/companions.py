"""Fields that take several columns, such as "Cuisine 1" and "Cuisine 2", and a column with two fields."""

from collections.abc import Callable, Sequence
from typing import Any

from db.importing.cleaning.cells import divided
from db.importing.cleaning.columns import Layout
from db.importing.cleaning.contents import Column
from db.importing.data import Sheet
from db.text import is_blank, text_of
from db.vocabulary.fields import LISTS, PRICES
from db.vocabulary.headings import read_heading

Join = Callable[[list[Any]], Any]  # from a row's cells in some columns to one cell

_TEXTS = ("name", "comment", "hours", "price", "transport")  # worth keeping in each language


def with_companions(sheet: Sheet, layout: Layout) -> Sheet:
    """The sheet with each such field in one new column, to which `layout` now points."""
    joins: dict[str, tuple[list[int], Join]] = {}
    for name, at in list(layout.fields.items()):
        own = Column(sheet, at)
        rivals = [column for column in layout.rivals.get(name, []) if column in layout.spare]
        if name in _TEXTS:
            _keep_languages(layout, name, [own, *rivals])
        companions, join = _companions(name, own, rivals, layout.spare)
        layout.spare = [column for column in layout.spare if column not in companions]
        if companions or own.heading.weekday:
            joins[name] = [at, *(column.at for column in companions)], join
        elif name == "pricerange" and "price" not in layout.fields and _mixes_sums_with_bands(own):
            joins[name] = [at], lambda cells: None if _is_a_sum(cells[0]) else cells[0]
            joins["price"] = [at], lambda cells: cells[0] if _is_a_sum(cells[0]) else None
        if losers := [
            f'"{column.title}"' for column in rivals if column not in companions and column.heading.claims
        ]:
            layout.remarks.append(f'the {name} is taken from "{own.title}" rather than {" or ".join(losers)}')
    if not joins:
        return sheet
    titles = [" + ".join(sheet.header[at] for at in columns) for columns, _ in joins.values()]
    layout.fields |= {name: at for at, name in enumerate(joins, len(sheet.header))}
    rows: list[Sequence[Any]] = [
        [*row, *(join([row[at] for at in columns]) for columns, join in joins.values())] for row in sheet.rows
    ]
    return sheet._replace(header=sheet.header + titles, rows=rows)


def _mixes_sums_with_bands(column: Column) -> bool:
    """As a column does that has "££" for restaurants and "£12" for a museum."""
    return any(map(_is_a_sum, column.texts)) and any(map(PRICES.spelling, column.texts))


def _is_a_sum(cell: Any) -> bool:
    return any(map(str.isdigit, text_of(cell))) and not PRICES.spelling(text_of(cell))


def _keep_languages(layout: Layout, name: str, columns: list[Column]) -> None:
    for column in columns:
        if column.heading.language:
            layout.fields.setdefault(f"{name}@{column.heading.language}", column.at)


def _companions(
    name: str, own: Column, rivals: list[Column], spare: list[Column]
) -> tuple[list[Column], Join]:
    if own.heading.weekday and name == "hours":
        days = [column for column in spare if column.heading.weekday]
        return days, lambda cells: _week([column.heading.weekday for column in (own, *days)], cells)
    numbered = [
        column
        for column in spare
        if (column.heading.stem, column.heading.language) == (own.heading.stem, own.heading.language)
        and column.heading.words != own.heading.words
        and "." not in column.title
    ]
    if numbered and name == "addr":
        return numbered, lambda cells: ", ".join(map(text_of, _filled(cells)))
    if numbered and name in (*LISTS, "phone", "area", "neighbourhood"):
        return numbered, lambda cells: [item for cell in _filled(cells) for item in divided(name, cell)]
    stand_ins = [
        column for column in rivals if column.heading.language or _are_one_fact(name, column.title, own.title)
    ]
    return stand_ins, lambda cells: next(iter(_filled(cells)), None)


def _are_one_fact(name: str, first: str, second: str) -> bool:
    """Whether two paths into JSON are one fact, which records write in different shapes."""
    one, other = first.split("."), second.split(".")
    if " " in first + second or len(one) == len(other) == 1:
        return False
    under_its_key = one[0] == other[0] and name in read_heading(one[0]).claims
    return under_its_key or (one[-1] == other[-1] and name != "name")


def _filled(cells: list[Any]) -> list[Any]:
    return [cell for cell in cells if cell != [] and not is_blank(text_of(cell))]


def _week(days: list[str], cells: list[Any]) -> str:
    """Such as "Mo 9-17; Tu closed"."""
    order = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
    stated = (
        (day, ",".join(map(text_of, divided("hours", cell)))) for day, cell in zip(days, cells, strict=True)
    )
    week = sorted(stated, key=lambda pair: order.index(pair[0]))
    return "; ".join(f"{day} {times}" for day, times in week if not is_blank(times))
