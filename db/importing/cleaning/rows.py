"""From a sheet's rows to clean venues."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from typing import Any

from db.importing.cleaning.categories import foods_among, named_type_first, types_and_foods
from db.importing.cleaning.cells import DamagedError, clean, flag_in, tidy_cells
from db.importing.cleaning.coordinates import pair_in, point_of
from db.importing.data import Row, Sheet, Values, as_field
from db.importing.geography import Point
from db.importing.report import Report
from db.text import key, text_of
from db.venue import Venue
from db.vocabulary.fields import PLACES
from db.vocabulary.headings import FIELDS
from ontology.schema import Slot

Cleaned = str | Values | None  # a blank cell is (), and a damaged one None

_ID_SEPARATORS = re.compile(r"[/?#%\s]+")  # an id goes in a URL
_NUMBER_FIRST = re.compile(
    r"\b(street|st|road|rd|lane|avenue|ave|way|place|square|drive|row|hill|terrace|gardens?|walk|court|close"
    r"|boulevard|blvd|highway|parade|quay|rue|quai|chemin|allée)\b",
    re.I,
)


def clean_rows(
    sheet: Sheet,
    columns: Mapping[str, int],
    slots: Mapping[str, Slot],
    report: Report,
    kinds: Mapping[int, str] | None = None,
    exact: bool = False,
) -> Iterator[Row]:
    """`kinds` has, by row, the type of those venues that state none. With `exact`, types stay as they are."""
    cleaned = {
        field: _clean_column(sheet, field, at, slots.get(field), report)
        for field, at in columns.items()
        if field not in ("lat", "lon", "point", "attribution")
    }
    if kinds:
        stated = cleaned.get("type") or [None] * len(sheet.rows)
        cleaned["type"] = [own or kinds.get(n) or own for n, own in zip(sheet.numbers, stated, strict=True)]
    if "type" in cleaned and not exact:
        _divide_categories(cleaned)
    source = sheet._replace(rows=[], numbers=[], skipped=())  # so that the raw cells can be freed
    by_row = zip(sheet.numbers, sheet.rows, zip(*cleaned.values(), strict=True), strict=True)
    for number, row, cells in by_row:
        fields = {field: value for field, value in zip(cleaned, cells, strict=True) if value is not None}
        name, id_ = fields.pop("name", ()), fields.pop("id", ())
        if not name:
            report.note(sheet.label, "skipped", "with no usable name", number)
            continue
        if not isinstance(name, str):
            name, fields["alias"] = name[0], (*name[1:], *_values(fields.get("alias")))
        if isinstance(types := fields.get("type"), tuple) and types and not exact:
            fields["type"] = named_type_first(types, name)
        last_field = (
            _without_missing_cells(fields, columns, sheet, number) if number in sheet.open_ended else ""
        )
        if "street" in columns:
            _join_address(fields)
        if fields.get("area") and fields["area"] == fields.get("neighbourhood"):
            fields["neighbourhood"] = ()  # a caller who says it means the whole area
        try:
            point = _point(row, columns)
        except DamagedError as damage:
            point = None
            report.note(sheet.label, "distrusted", f"whose coordinates {damage}", number)
        id_ = _ID_SEPARATORS.sub("-", id_)[:200] if isinstance(id_, str) else ""
        yield Row(source, number, Venue(id_, name, fields, *point or (None, None)), last_field)


def _values(cleaned: Cleaned) -> Values:
    return (cleaned,) if isinstance(cleaned, str) else cleaned or ()


def _divide_categories(cleaned: dict[str, list[Cleaned]]) -> None:
    """Moves the cuisines in the column of types to that of foods."""
    distinct = set(filter(None, cleaned["type"]))
    foods = foods_among(set(chain.from_iterable(map(_values, distinct))))
    meant = {cell: types_and_foods(_values(cell), foods) for cell in distinct}
    if foods:
        stated = cleaned.get("food") or [None] * len(cleaned["type"])
        cleaned["food"] = [
            as_field(tuple(dict.fromkeys(_values(own) + meant[cell][1]))) if cell and meant[cell][1] else own
            for own, cell in zip(stated, cleaned["type"], strict=True)
        ]
    kinds = {cell: as_field(types) for cell, (types, _) in meant.items()}
    cleaned["type"] = [cell and kinds[cell] for cell in cleaned["type"]]


def _without_missing_cells(
    fields: dict[str, str | Values], columns: Mapping[str, int], sheet: Sheet, number: int
) -> str:
    """A cell that a short row lacks is no blank, and clears nothing. Gives the field where it stops."""
    width = sheet.open_ended[number]
    for field, at in columns.items():
        if at >= width and not fields.get(field):
            fields.pop(field, None)
    return next((field for field, at in columns.items() if at == width - 1), "")


def _clean_column(sheet: Sheet, field: str, at: int, known: Slot | None, report: Report) -> list[Cleaned]:
    cells = [row[at] for row in sheet.rows]
    if cells.count(None) == len(cells):
        return [()] * len(cells)
    memos = [cell if cell is None or isinstance(cell, str) else repr(cell) for cell in cells]
    distinct = dict(zip(memos, cells, strict=True))
    alone = _lone_values(field, distinct.values(), known)
    texts = (cell for cell in distinct.values() if isinstance(cell, str))
    seen: dict[str | None, Cleaned] = {text: text for text in tidy_cells(field, texts, known)}
    damaged = {}
    for memo, cell in distinct.items():
        try:
            if memo not in seen:
                seen[memo] = as_field(clean(field, cell, known, alone))
        except DamagedError as damage:
            seen[memo], damaged[memo] = None, f"whose {field} {damage}"
    for number, memo in zip(sheet.numbers, memos, strict=True) if damaged else ():
        if memo in damaged:
            report.note(sheet.label, "distrusted", damaged[memo], number)
    if not known and field not in FIELDS and _are_flags([str(v) for v in seen.values() if v]):
        seen = {memo: flag_in(value) if isinstance(value, str) else value for memo, value in seen.items()}
    column = list(map(seen.__getitem__, memos))
    return _without_lost_zeros(sheet, column, report) if field == "phone" else column


def _lone_values(field: str, cells: Collection[Any], known: Slot | None) -> set[str] | None:
    """What a column's cells hold, if it is one of choices, of which a venue may have several."""
    if field in FIELDS or "@" in field:
        choices = field in ("area", "pricerange", *PLACES)
    else:
        choices = known.searchable if known else all(len(str(cell)) <= 100 for cell in cells)
    return {text_of(cell).lower() for cell in (*cells, *(known.values if known else ()))} if choices else None


def _are_flags(texts: list[str]) -> bool:
    """A column that only ever says "free", "N" or "1" is a price, a compass point or a count."""
    return all(map(flag_in, texts)) and any(key(text) not in ("free", "n", "wifi", "1") for text in texts)


def _without_lost_zeros(sheet: Sheet, phones: list[Cleaned], report: Report) -> list[Cleaned]:
    """Where numbers start with 0, one that is bare digits and one digit short was saved as a number."""
    bare = {at: len(p) for at, p in enumerate(phones) if isinstance(p, str) and p.isdigit() and p[0] != "0"}
    with_zero = [phone for phone in phones if isinstance(phone, str) and phone[0] == "0"]
    if not bare or 2 * len(with_zero) <= sum(map(bool, phones)):
        return phones
    lengths = Counter(len(key(phone)) for phone in with_zero)
    for at, length in bare.items():
        if lengths[length + 1] > lengths[length]:
            phones[at] = None
            report.note(sheet.label, "distrusted", "whose phone has lost its first 0", sheet.numbers[at])
    return phones


def _join_address(fields: dict[str, str | Values]) -> None:
    kind, street, number = (
        str(fields.pop(part, "") or "") for part in ("streettype", "street", "housenumber")
    )
    if street and not fields.get("addr"):
        english = kind.lower() in ("street", "st", "road", "rd", "lane", "ave", "avenue")
        street = f"{street} {kind}" if english else f"{kind} {street}"
        fields["addr"] = text_of(
            f"{number} {street}" if _NUMBER_FIRST.search(street) else f"{street} {number}"
        )


def _point(row: Any, columns: Mapping[str, int]) -> Point | None:
    lat, lon = (row[columns[half]] if half in columns else None for half in ("lat", "lon"))
    if not (lat and lon) and "point" in columns:
        cell = row[columns["point"]]
        # A cell that is no pair stands as the latitude, so that it is reported unless it is blank.
        lat, lon = pair_in(cell) or ((lat, lon) if text_of(lat) or text_of(lon) else (cell or None, None))
    return None if lat is None and lon is None else point_of(lat, lon)
