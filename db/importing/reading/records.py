"""JSON: lists of records, GeoJSON and Overpass answers."""

from collections.abc import Iterator, Sequence
from typing import Any

from db.importing.data import Sheet, check_size
from db.importing.ontologies import parse_ontology
from db.importing.reading import osm
from db.importing.reading.tables import read_grid
from db.importing.text import is_blank, key, text_of
from db.importing.vocabulary import HEADINGS
from ontology.errors import BadFileError

Record = dict[str, Any]

_DEEPEST = 4
_CREDITS = ("attribution", "copyright", "license", "licence", "source")


def read_json(label: str, document: Any) -> Sheet:
    top = document if isinstance(document, dict) else {}
    if "error" in str(top.get("remark", "")):
        raise BadFileError(f"{label} is an incomplete Overpass answer ({top['remark']}); fetch it again")
    items = _venue_list(document, _DEEPEST)
    if not items:
        if isinstance(document, list) and document and all(isinstance(row, list) for row in document):
            return read_grid(label, enumerate(document, 1), frozenset())
        hint = "; it looks like an ontology, which goes after --ontology" * bool(
            {"slots", "informable"} & set(top)
        )
        raise BadFileError(f"{label} holds no list of venues{hint}")
    check_size(label, len(items), 1)
    records = [item if isinstance(item, dict) else {} for item in items]
    if items is top.get("elements") and any("tags" in record for record in records):
        sheet = osm.read_elements(label, records)
    else:
        records = [_feature(record) if _is_feature(record) else record for record in records]
        tagged = osm.is_osm({name for record in records for name in record}, "features" in top)
        sheet = osm.read_tags(label, records) if tagged else _sheet(label, records)
    if items is top.get("venues"):
        ontology = parse_ontology(label, top["ontology"]) if "ontology" in top else None
        sheet = sheet._replace(origin="venues", ontology=ontology)
    credits = [top.get(name) for name in _CREDITS]
    credits += [top["osm3s"].get("copyright")] if isinstance(top.get("osm3s"), dict) else []
    stated = tuple(text_of(credit)[:500] for credit in credits if isinstance(credit, str) and credit.strip())
    return sheet._replace(attribution=sheet.attribution + stated)


def _venue_list(value: Any, depth: int) -> list[Any]:
    """The records, however an API wrapped them: the longest list of objects."""
    if isinstance(value, list):
        return value if any(isinstance(item, dict) for item in value) else []
    if not isinstance(value, dict) or not depth:
        return []
    for usual in ("venues", "features", "elements"):
        if isinstance(value.get(usual), list):
            return _venue_list(value[usual], 0)
    if value.get("type") == "Feature" or {"name", "addr"} <= value.keys():
        return [value]
    if value and all(isinstance(item, dict) and "name" in item for item in value.values()):
        return [{"id": id_, **item} for id_, item in value.items()]
    return max((_venue_list(item, depth - 1) for item in value.values()), key=len, default=[])


def _is_feature(record: Record) -> bool:
    return "geometry" in record and isinstance(record.get("properties", 0), dict | None)


def _feature(feature: Record) -> Record:
    record = dict(feature["properties"] or {})
    if isinstance(record.get("tags"), dict):
        record |= record.pop("tags")
    if osm.ID.fullmatch(str(feature.get("id"))):
        record.setdefault("@id", feature["id"])
    corners = list(_corners(feature.get("geometry"), 8))
    place = dict(zip(("lat", "lon"), osm.middle(corners), strict=True)) if corners else {}
    # An outline in metres, on some national grid, must not hide properties that are in degrees.
    return record | place if abs(place.get("lon", 0)) <= 180 else place | record


def _corners(shape: Any, depth: int) -> Iterator[tuple[float, float]]:
    if isinstance(shape, dict):
        shape = shape.get("coordinates") or shape.get("geometries")
    if isinstance(shape, list) and depth:
        if len(shape) > 1 and (corner := osm.corner(shape[1], shape[0])):
            yield corner
        else:
            for part in shape:
                yield from _corners(part, depth - 1)


def _sheet(label: str, records: Sequence[Record]) -> Sheet:
    flat = [_flattened(record, _DEEPEST) for record in records]
    header = list(dict.fromkeys(name for record in flat for name in record))
    check_size(label, len(flat), len(header))
    rows: list[Sequence[Any]] = [list(map(record.get, header)) for record in flat]
    return Sheet(label, list(map(text_of, header)), rows, list(range(1, len(rows) + 1)))


def _flattened(record: Record, depth: int) -> Record:
    """Fields inside a group such as "address" come to the top; any other group becomes text."""
    flat, lifted = {}, {}
    for name, value in record.items():
        if not isinstance(value, dict | list):
            flat[name] = value
        elif isinstance(value, list):
            flat[name] = [_as_text(item, depth) for item in value]
        elif corners := list(_corners(value, 8)):
            lifted["lat"], lifted["lon"] = osm.middle(corners)
        elif depth and _is_group(name, value):
            lifted |= _flattened(value, depth - 1)
        else:
            flat[name] = _as_text(value, depth)
    return flat | {name: value for name, value in lifted.items() if name not in flat}


def _is_group(name: str, value: Record) -> bool:
    fields = {HEADINGS[key(inner)][0] for inner in value if key(inner) in HEADINGS}
    return bool(fields - {"name", "id", "website"}) or (
        bool(fields) and key(name) in ("fields", "attributes")
    )


def _as_text(value: Any, depth: int) -> Any:
    if not isinstance(value, dict | list):
        return value
    if not depth:
        return None
    if isinstance(value, list):
        return ", ".join(text_of(_as_text(item, depth - 1)) for item in value)
    for main in ("en", "name", "title", "label", "value", "@id"):
        if main in value:
            return _as_text(value[main], depth - 1)
    parts = ((name, text_of(_as_text(item, depth - 1))) for name, item in value.items())
    return ", ".join(f"{name} {text}" for name, text in parts if not is_blank(text))
