"""From a sheet's rows to clean venues."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from db.importing.cleaning.cells import DamagedError, clean
from db.importing.cleaning.coordinates import pair_in, point_of
from db.importing.data import Point, Row, Sheet, Values, held
from db.importing.report import Report
from db.importing.text import key, text_of
from db.importing.vocabulary import PARTS, standard, yes_or_no
from db.venue import Venue
from ontology.schema import Slot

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
) -> Iterator[Row]:
    """`kinds` has, by row, the type of those venues that state none."""
    wanted = [
        (field, at) for field, at in columns.items() if field not in ("lat", "lon", "point", "attribution")
    ]
    cleaned = {field: _clean_column(sheet, field, at, slots.get(field), report) for field, at in wanted}
    source = sheet._replace(rows=[], numbers=[])  # so that the raw cells can be freed
    for number, row, cells in zip(
        sheet.numbers, sheet.rows, zip(*cleaned.values(), strict=True), strict=True
    ):
        fields = {field: value for field, value in zip(cleaned, cells, strict=True) if value is not None}
        name, id_ = fields.pop("name", ()), fields.pop("id", ())
        if not name or not isinstance(name, str):
            report.note(sheet.label, "skipped", "with no usable name", number)
            continue
        if "street" in columns:
            _join_address(fields)
        if fields.get("area") and fields["area"] == fields.get("neighbourhood"):
            fields["neighbourhood"] = ()  # a caller who says it means the whole area
        if kinds and not fields.get("type") and (kind := kinds.get(number)):
            fields["type"] = kind
        try:
            point = _point(row, columns)
        except DamagedError as damage:
            point = None
            report.note(sheet.label, "distrusted", f"whose coordinates {damage}", number)
        id_ = re.sub(r"[/?#%\s]+", "-", id_)[:200] if isinstance(id_, str) else ""  # it goes in a URL
        yield Row(source, number, Venue(id_, name, fields, *point or (None, None)))


def _clean_column(
    sheet: Sheet, field: str, at: int, known: Slot | None, report: Report
) -> list[str | Values | None]:
    column: list[str | Values | None] = []
    seen: dict[str, str | Values] = {}
    for number, row in zip(sheet.numbers, sheet.rows, strict=True):
        cell = row[at]
        memo = cell if isinstance(cell, str) else repr(cell)
        try:
            if memo not in seen:
                values = clean(field, cell, known)
                if field == "type":  # the first is the one spoken
                    values = tuple(sorted(values, key=lambda value: not standard("type", value)))
                seen[memo] = held(values)
            column.append(seen[memo])
        except DamagedError as damage:
            column.append(None)
            report.note(sheet.label, "distrusted", f"whose {field} {damage}", number)
    if field == "phone":
        return _without_lost_zeros(sheet, column, report)
    if not known and field not in ("name", *PARTS) and _are_flags([str(v) for v in seen.values() if v]):
        return [yes_or_no(value) if isinstance(value, str) else value for value in column]
    return column


def _are_flags(texts: list[str]) -> bool:
    """A column that only ever says "free" or "N" is a price or a compass point."""
    return all(map(yes_or_no, texts)) and any(key(text) not in ("free", "n", "wifi") for text in texts)


def _without_lost_zeros(
    sheet: Sheet, phones: list[str | Values | None], report: Report
) -> list[str | Values | None]:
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
