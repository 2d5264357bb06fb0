"""OpenStreetMap's tags. Only places to eat, drink, stay and visit are taken."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from db.importing.data import Sheet
from db.importing.geography import Point, corner, middle
from db.importing.ontologies import OSM_CREDIT
from db.text import text_of
from db.vocabulary.types import OSM_TYPES

Tags = Mapping[str, Any]
Elements = Mapping[tuple[str, str], Tags]  # by type and id

ID = re.compile(r"(node|way|relation)/\d+")

_KEYS = tuple(dict.fromkeys(tag for tag, _ in OSM_TYPES))
_FIELDS = {
    "lat": ("lat", "@lat"),
    "lon": ("lon", "@lon"),
    "name": ("name",),
    "stars": ("stars",),
    "addr": ("addr:full",),
    "street": ("addr:street", "addr:place"),
    "housenumber": ("addr:housenumber",),
    "postcode": ("addr:postcode",),
    "neighbourhood": ("addr:district", "addr:suburb", "addr:quarter", "addr:neighbourhood"),
    "locality": ("addr:city", "addr:town", "addr:village"),
    "phone": ("phone", "contact:phone", "contact:mobile", "mobile"),
    "website": ("website", "contact:website", "url"),
    "email": ("email", "contact:email"),
    "hours": ("opening_hours",),
    "comment": ("description:en", "description"),
}
_TRANSLATIONS = {
    f"{field}@{language}": (f"{tag}:{language}",)
    for field, tag in (("name", "name"), ("comment", "description"))
    for language in ("en", "de", "es", "fr", "it")
}
_FLAGS = {"hasinternet": "internet_access", "wheelchair": "wheelchair", "outdoorseating": "outdoor_seating"}
_FLAGS |= {"takeaway": "takeaway", "dogsallowed": "dog"}
# "limited" is neither yes nor no, so it stays unknown.
_YES = {"yes", "only", "designated", "wlan", "wifi", "wired", "terminal", "leashed", "unleashed"}
_OTHER_NAMES = ("int_name", "alt_name", "short_name", "official_name")
_WORSHIP = {"christian": "church", "muslim": "mosque", "jewish": "synagogue"}
_WORSHIP |= dict.fromkeys(["buddhist", "hindu", "jain", "sikh", "taoist", "confucian", "bahai"], "temple")
_TAG_VALUE = re.compile("[a-z0-9_;: -]+")
_NOT_TAGS = {"address", "category", "telephone", "hours", "price", "area"}  # an office's words for OSM's


def is_osm(records: Sequence[Tags], from_a_map: bool = False) -> bool:
    """An office's own list may have an "amenity" too, but not OSM's ids, nor its keys and values together."""
    sample = records[:: len(records) // 1000 + 1]
    keys = {key for record in sample for key in record}
    tagged = [
        (key, str(record[key])) for record in sample for key in (*_KEYS, "highway", "shop") if record.get(key)
    ]
    if not tagged or "osm_id" in keys or any(ID.search(str(record.get("@id"))) for record in sample):
        return bool(tagged)
    in_its_words = 2 * sum(bool(_TAG_VALUE.fullmatch(value)) for _, value in tagged) > len(tagged)
    marked = "@id" in keys or any(key.startswith("addr:") for key in keys)
    in_its_keys = all(key == key.lower() for key in keys) and keys.isdisjoint(_NOT_TAGS)
    return in_its_words and (marked or (from_a_map and in_its_keys and any(map(_types, sample))))


def translated(sheet: Sheet) -> Sheet:
    """Overpass and the tools around it also write tables. Any other sheet is given back as it is."""
    if sheet.origin != "table" or {*_KEYS, "highway", "shop"}.isdisjoint(sheet.header):
        return sheet
    records = [dict(zip(sheet.header, row, strict=True)) for row in sheet.rows]
    if not is_osm(records):
        return sheet
    tagged = read_tags(sheet.label, records, sheet.numbers)
    return tagged._replace(skipped=[*sheet.skipped, *tagged.skipped], left_out=sheet.left_out)


def read_elements(label: str, elements: Sequence[Tags]) -> Sheet:
    """An Overpass answer, written with `out`, `out center`, `out geom`, or with the parts of each shape."""
    has_shapes = any("nodes" in element or "members" in element for element in elements)
    by_id = {(str(e.get("type")), str(e.get("id"))): e for e in elements} if has_shapes else {}
    return read_tags(label, [_tags(element, by_id) for element in elements], range(1, len(elements) + 1))


def read_tags(label: str, records: Sequence[Tags], numbers: Iterable[int]) -> Sheet:
    """`numbers` are those of the records' rows."""
    venues, kinds, kept, skipped = [], [], [], []
    for number, tags in zip(numbers, records, strict=True):
        if types := _types(tags):
            venues.append(tags)
            kinds.append(types)
            kept.append(number)
        else:
            skipped.append((number, "that are no place to eat, drink, stay or visit"))
    used = {tag for tags in venues for tag in tags}

    def first_of(*names: str) -> list[Any]:
        cells: list[Any] = [None] * len(venues)
        for name in filter(used.__contains__, names):
            cells = [tags.get(name) if c in (None, "") else c for c, tags in zip(cells, venues, strict=True)]
        return [None if isinstance(cell, dict | list) else cell for cell in cells]

    diets = sorted(tag for tag in used if tag.startswith("diet:"))
    other_names = [tag for tag in _OTHER_NAMES if tag in used]
    columns = {
        "id": [f"{t['@type']}/{t.get('@id')}" if t.get("@type") else t.get("@id") for t in venues],
        "type": kinds,
        "food": [_foods(tags, diets) for tags in venues],
        "alias": [_listed(tags, *other_names) or None for tags in venues],
        "price": [tags.get("charge") or ("free" if tags.get("fee") == "no" else None) for tags in venues],
        **{field: first_of(*tags) for field, tags in _FIELDS.items()},
        **{field: first_of(*tags) for field, tags in _TRANSLATIONS.items() if used.issuperset(tags)},
        **{field: [cell and _flag(str(cell)) for cell in first_of(tag)] for field, tag in _FLAGS.items()},
    }
    rows: list[Sequence[Any]] = list(zip(*columns.values(), strict=True))
    return Sheet(label, list(columns), rows, kept, "osm", (OSM_CREDIT,), skipped=skipped)


def _tags(element: Tags, elements: Elements) -> Tags:
    tags: dict[str, Any] = element["tags"] if isinstance(element.get("tags"), dict) else {}
    if tags and (corners := _corners(element, elements)):
        tags["lat"], tags["lon"] = middle(corners)
    tags["@id"] = f"{element.get('type')}/{text_of(element.get('id'))}"
    return tags


def _corners(element: Any, elements: Elements, depth: int = 2) -> list[Point]:
    """Its own position, or else those of its parts: a relation's members, and a way's nodes."""
    if not isinstance(element, dict):
        return []
    if point := corner(element.get("lat"), element.get("lon")):
        return [point]
    if not depth:
        return []

    def listed(name: str) -> list[Any]:
        return element[name] if isinstance(element.get(name), list) else []

    box = element["bounds"] if isinstance(element.get("bounds"), dict) else {}
    members = [member for member in listed("members") if isinstance(member, dict)]
    for parts in (
        [element.get("center")],
        [{"lat": box.get(f"{end}lat"), "lon": box.get(f"{end}lon")} for end in ("min", "max")],
        listed("geometry") or [elements.get(("node", str(node))) for node in listed("nodes")],
        members + [elements.get((str(m.get("type")), str(m.get("ref")))) for m in members],
    ):
        if corners := [point for part in parts for point in _corners(part, elements, depth - 1)]:
            return corners
    return []


def _listed(tags: Tags, *names: str) -> list[str]:
    return [item.strip() for name in names if tags.get(name) for item in str(tags[name]).split(";")]


def _flag(value: str) -> str | None:
    return "false" if value == "no" else None if _YES.isdisjoint(re.split("; ?", value)) else "true"


def _types(tags: Tags) -> list[str]:
    if tags.get("access") in ("private", "no") or "yes" in (tags.get("disused"), tags.get("abandoned")):
        return []
    pairs = [(tag, value.lower()) for tag in _KEYS if tag in tags for value in _listed(tags, tag)]
    types = [OSM_TYPES[pair] for pair in pairs if pair in OSM_TYPES]
    types += ["bar"] * (
        "pub" in types
    )  # mappers draw no firm line, and a visitor who wants a bar takes a pub
    attraction = ("tourism", "attraction") in pairs
    historic = tags.get("historic") not in (None, "", "no")
    if ("amenity", "place_of_worship") in pairs and (attraction or historic or tags.get("wikipedia")):
        types.append(_WORSHIP.get(str(tags.get("religion")), "place of worship"))
    if ("leisure", "sports_centre") in pairs and "swimming" in _listed(tags, "sport"):
        types.append("swimming pool")
    if historic and not types and not _listed(tags, "highway", "amenity", "shop", "railway", "office"):
        types.append("historic site")
    return types + ["attraction"] * attraction


def _foods(tags: Tags, diets: Sequence[str]) -> list[str]:
    foods = [food for cuisine in _listed(tags, "cuisine") for food in cuisine.split(",")]
    foods += [diet.removeprefix("diet:") for diet in diets if tags.get(diet) in ("yes", "only")]
    foods += ["fast food"] * (tags.get("amenity") == "fast_food")
    return [food for food in foods if food != "coffee_shop"]  # that is its type
