"""From nested records to a table. Each path, such as "contact.phone", is a column for the whole list."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from db.importing.data import MAX_COLUMNS, Sheet, check_size
from db.importing.reading.shapes import position
from db.text import is_blank, text_of
from db.vocabulary.headings import read_heading

Record = dict[str, Any]

_DEEPEST = 6
# The keys under which a record may hold a field's name and its value.
_LANGUAGE_PAIRS = [
    (name, value) for name in ("language", "lang", "languageCode") for value in ("value", "text")
]
_PAIRS = [*_LANGUAGE_PAIRS, *((name, "value") for name in ("name", "key", "label", "type")), ("day", "hours")]


def flattened(label: str, records: Sequence[Record]) -> Sheet:
    """If there are more paths than a table may have columns, the deepest are left out."""
    names = _keys(records)
    check_size(label, len(records), len(names))
    waiting = deque(_parts("", names, records, 1))
    columns: dict[str, list[Any]] = {}
    left_out = []
    while waiting:
        path, cells, depth = waiting.popleft()
        if {dict, list}.isdisjoint(map(type, cells)):
            columns.setdefault(path, cells)
            continue
        is_tariff = "price" in read_heading(path).claims
        cells = [
            _tariff(cell) if is_tariff and isinstance(cell, dict) else _simplified(cell) for cell in cells
        ]
        groups = [cell if isinstance(cell, dict) else {} for cell in cells]
        plain = [None if isinstance(cell, dict) else cell for cell in cells]
        if plain.count(None) < len(plain):
            columns.setdefault(path, plain)
        names = _keys(groups)
        if names and (depth == _DEEPEST or len(columns) + len(waiting) + len(names) > MAX_COLUMNS):
            left_out.append(f"the fields inside {text_of(path)}, which are too many or too deep")
        else:
            check_size(label, len(records), len(columns) + len(waiting) + len(names))
            waiting.extend(_parts(f"{path}.", names, groups, depth + 1))
    rows: list[Sequence[Any]] = list(zip(*columns.values(), strict=True))
    return Sheet(label, list(map(text_of, columns)), rows, list(range(1, len(rows) + 1)), left_out=left_out)


def _keys(records: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record))


def _parts(
    prefix: str, names: list[str], records: Sequence[Record], depth: int
) -> Iterator[tuple[str, list[Any], int]]:
    return ((prefix + name, [record.get(name) for record in records], depth) for name in names)


def _simplified(cell: Any) -> Any:
    """A scalar, a list of scalars, or one record. A list of records becomes a record of lists."""
    if isinstance(cell, dict):
        point = position(cell)
        return {"lat": point[0], "lon": point[1]} if point else _as_pair(cell, _LANGUAGE_PAIRS) or cell
    if not isinstance(cell, list):
        return cell
    items = [item for part in cell for item in (part if isinstance(part, list) else [part])]
    records = [_as_pair(item, _PAIRS) or _simplified(item) for item in items if isinstance(item, dict)]
    scalars = [item for item in items if not isinstance(item, dict | list | None)]
    if not records:
        return scalars[0] if len(scalars) == 1 and not isinstance(scalars[0], str) else scalars or None
    gathered: dict[str, list[Any]] = {}
    for record in [*records, *({"name": scalar} for scalar in scalars)]:
        for name, value in record.items():
            gathered.setdefault(name, []).append(value)
    return {name: values[0] if len(values) == 1 else values for name, values in gathered.items()}


def _as_pair(record: Record, spellings: Sequence[tuple[str, str]]) -> Record | None:
    """{"name": "Sauna", "value": true} is another way to write {"Sauna": true}."""
    for name, value in spellings:
        if isinstance(record.get(name), str) and value in record and len(record) <= 3:
            return {record[name]: record[value]}
    return None


def _tariff(prices: Record) -> Any:
    """{"single": 50, "double": 70} is one fact, and is said as one."""
    if any(read_heading(f"price.{name}").language for name in prices):
        return prices
    public = ((name, price) for name, price in prices.items() if not read_heading(name).is_private)
    stated = ((name, text_of(price)) for name, price in public if not isinstance(price, dict | list))
    return ", ".join(f"{name} {price}" for name, price in stated if not is_blank(price))
