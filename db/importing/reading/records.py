"""JSON: finding the lists of venues in it, and telling which kind each is."""

from collections.abc import Iterator
from typing import Any

from db.importing.data import Sheet, check_size
from db.importing.geography import corner
from db.importing.ontologies import parse_ontology
from db.importing.reading import osm
from db.importing.reading.flattening import Record, flattened
from db.importing.reading.linked_data import linked_records
from db.importing.reading.shapes import position, stated_projection
from db.importing.reading.tables import read_grid
from db.text import text_of
from db.vocabulary.types import TYPES
from ontology.errors import BadFileError

Keys = tuple[str, ...]

_DEEPEST = 4
_USUAL_LISTS = ("venues", "features", "elements")
_CREDITS = ("attribution", "copyright", "license", "licence", "source")


def read_json(label: str, document: Any) -> list[Sheet]:
    """A sheet for the longest list of records, and for each that is named after a type, as "hotels" is."""
    top = document if isinstance(document, dict) else {}
    if "error" in str(top.get("remark", "")):
        raise BadFileError(f"{label} is an incomplete Overpass answer ({top['remark']}); fetch it again")
    if ("informable" in top or isinstance(top.get("slots"), list)) and "venues" not in top:
        raise BadFileError(f"{label} looks like an ontology, which goes after --ontology")
    if (linked := linked_records(document)) and not osm.is_osm(_records(document)):
        return [_with_credits(_only_venues(flattened(label, linked), linked), top)]
    lists = dict(_lists(document, ()))
    if not lists:
        if isinstance(document, list) and document and all(isinstance(row, list) for row in document):
            return [read_grid(label, enumerate(document, 1), frozenset())]
        raise BadFileError(f"{label} holds no list of venues")
    longest = max(lists, key=lambda path: len(lists[path]))
    # A path may end in a usual name, as in {"hotels": {"features": [...]}}.
    chosen = [path for path in lists if path == longest or any(TYPES.spelling(name) for name in path[-2:])]
    sheets = [
        _read_list(f"{label} [{text_of('.'.join(path))}]" if chosen[1:] else label, lists[path], top)
        for path in chosen
    ]
    left_out = [f"the list {text_of('.'.join(path))}" for path in lists.keys() - chosen]
    return [sheets[0]._replace(left_out=[*sheets[0].left_out, *sorted(left_out)]), *sheets[1:]]


def _records(items: Any) -> list[Record]:
    return [item if isinstance(item, dict) else {} for item in items] if isinstance(items, list) else []


def _only_venues(sheet: Sheet, records: list[Record]) -> Sheet:
    kept = [at for at in range(len(sheet.rows)) if records[at]]
    others = [(at + 1, "that describe no venue") for at, record in enumerate(records) if not record]
    return sheet._replace(
        rows=[sheet.rows[at] for at in kept], numbers=[at + 1 for at in kept], skipped=others
    )


def _lists(value: Any, path: Keys) -> Iterator[tuple[Keys, list[Any]]]:
    """The lists of records, however an API wrapped them, each with the keys that lead to it."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        yield path, value
    if not isinstance(value, dict) or len(path) >= _DEEPEST:
        return
    if usual := next((name for name in _USUAL_LISTS if isinstance(value.get(name), list)), None):
        yield from _lists(value[usual], (*path, usual))
    elif value.get("type") == "Feature" or {"name", "addr"} <= value.keys():
        yield path, [value]
    elif value and all(isinstance(item, dict) and "name" in item for item in value.values()):
        yield path, [{"id": id_, **item} for id_, item in value.items()]
    else:
        for name, item in value.items():
            yield from _lists(item, (*path, name))


def _read_list(label: str, items: list[Any], top: Record) -> Sheet:
    check_size(label, len(items), 1)
    records = _records(items)
    if items is top.get("elements") and any("tags" in record for record in records):
        sheet = osm.read_elements(label, records)
    else:
        records = [_feature(record, top) if _is_feature(record) else _with_tags(record) for record in records]
        tagged = osm.is_osm(records, "features" in top)
        sheet = (
            osm.read_tags(label, records, range(1, len(items) + 1)) if tagged else flattened(label, records)
        )
    if items is top.get("venues") and "ontology" in top:
        sheet = sheet._replace(origin="venues", ontology=parse_ontology(label, top["ontology"]))
    return _with_credits(sheet, top)


def _with_credits(sheet: Sheet, top: Record) -> Sheet:
    credits = [top.get(name) for name in _CREDITS]
    stated = tuple(text_of(credit)[:500] for credit in credits if isinstance(credit, str) and credit.strip())
    return sheet._replace(attribution=sheet.attribution + stated)


def _with_tags(record: Record) -> Record:
    """Tools built on OpenStreetMap keep a venue's own fields under "tags"."""
    if not isinstance(tags := record.get("tags"), dict):
        return record
    return {name: value for name, value in record.items() if name != "tags"} | tags


def _is_feature(record: Record) -> bool:
    own = record.get("properties", record.get("attributes", 0))  # the second is ArcGIS's word
    return "geometry" in record and isinstance(own, dict | None)


def _feature(feature: Record, top: Record) -> Record:
    record = dict(_with_tags(feature.get("properties") or feature.get("attributes") or {}))
    if isinstance(id_ := feature.get("id"), str | int):
        record.setdefault("@id" if osm.ID.fullmatch(str(id_)) else "id", id_)
    shape = feature["geometry"]
    point = position(shape) or (corner(shape.get("y"), shape.get("x")) if isinstance(shape, dict) else None)
    if not point:
        return record
    lat, lon = to_degrees(point) if (to_degrees := stated_projection(shape, feature, top)) else point
    # An outline in metres, on a grid that is not stated, must not hide properties that are in degrees.
    place = {"lat": lat, "lon": lon}
    return record | place if abs(lon) <= 180 else place | record
