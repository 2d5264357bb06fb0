"""JSON: lists of records, GeoJSON and Overpass answers."""

from collections.abc import Iterator, Sequence
from typing import Any

from db.importing.data import Point, Sheet, check_size, middle
from db.importing.ontologies import parse_ontology
from db.importing.reading import osm
from db.importing.reading.tables import read_grid
from db.importing.text import is_blank, key, text_of
from db.importing.vocabulary import HEADINGS, standard
from ontology.errors import BadFileError

Record = dict[str, Any]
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
    lists = dict(_lists(document, ()))
    if not lists:
        if isinstance(document, list) and document and all(isinstance(row, list) for row in document):
            return [read_grid(label, enumerate(document, 1), frozenset())]
        raise BadFileError(f"{label} holds no list of venues")
    longest = max(lists, key=lambda path: len(lists[path]))
    # A path may end in a usual name, as in {"hotels": {"features": [...]}}.
    chosen = [path for path in lists if path == longest or any(standard("type", name) for name in path[-2:])]
    sheets = [
        _read_list(f"{label} [{text_of('.'.join(path))}]" if chosen[1:] else label, lists[path], top)
        for path in chosen
    ]
    left_out = [f"the list {text_of('.'.join(path))}" for path in lists.keys() - chosen]
    return [sheets[0]._replace(left_out=sorted(left_out)), *sheets[1:]]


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
    records = [item if isinstance(item, dict) else {} for item in items]
    if items is top.get("elements") and any("tags" in record for record in records):
        sheet = osm.read_elements(label, records)
    else:
        records = [_feature(record) if _is_feature(record) else record for record in records]
        tagged = osm.is_osm({name for record in records for name in record}, "features" in top)
        sheet = osm.read_tags(label, enumerate(records, 1)) if tagged else _sheet(label, records)
    if items is top.get("venues"):
        ontology = parse_ontology(label, top["ontology"]) if "ontology" in top else None
        sheet = sheet._replace(origin="venues", ontology=ontology)
    credits = [top.get(name) for name in _CREDITS]
    credits += [top["osm3s"].get("copyright")] if isinstance(top.get("osm3s"), dict) else []
    stated = tuple(text_of(credit)[:500] for credit in credits if isinstance(credit, str) and credit.strip())
    return sheet._replace(attribution=sheet.attribution + stated)


def _is_feature(record: Record) -> bool:
    return "geometry" in record and isinstance(record.get("properties", 0), dict | None)


def _feature(feature: Record) -> Record:
    record = dict(feature["properties"] or {})
    if isinstance(record.get("tags"), dict):
        record |= record.pop("tags")
    if osm.ID.fullmatch(str(feature.get("id"))):
        record.setdefault("@id", feature["id"])
    corners = list(_corners(feature.get("geometry"), 8))
    place = dict(zip(("lat", "lon"), middle(corners), strict=True)) if corners else {}
    # An outline in metres, on some national grid, must not hide properties that are in degrees.
    return record | place if abs(place.get("lon", 0)) <= 180 else place | record


def _corners(shape: Any, depth: int) -> Iterator[Point]:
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
            lifted["lat"], lifted["lon"] = middle(corners)
        elif depth and _is_group(name, value):
            lifted |= _flattened(value, depth - 1)
        else:
            flat[name] = _as_text(value, depth)
    return flat | {name: value for name, value in lifted.items() if flat.get(name) in (None, "")}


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
