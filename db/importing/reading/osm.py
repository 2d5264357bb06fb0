"""OpenStreetMap's tags. Only places to eat, drink, stay and visit are taken."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from db.importing.data import Point, Sheet, middle
from db.importing.text import text_of
from db.importing.vocabulary import OSM_TYPES

Tags = Mapping[str, Any]

ID = re.compile(r"(node|way|relation)/\d+")
CREDIT = "© OpenStreetMap contributors, under the Open Database License (ODbL)"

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
# Backwards, so that the first of a field's tags is the last to be set.
_FIELD_OF = {tag: field for field, tags in _FIELDS.items() for tag in reversed(tags)}
_FLAGS = {"hasinternet": "internet_access", "wheelchair": "wheelchair", "outdoorseating": "outdoor_seating"}
_FLAGS |= {"takeaway": "takeaway", "dogsallowed": "dog"}
# "limited" is neither, so it stays unknown.
_YES_OR_NO = dict.fromkeys(["yes", "only", "designated", "wlan", "wifi", "wired", "leashed"], True) | {
    "no": False
}
_OTHER_NAMES = ("name:en", "int_name", "alt_name", "short_name", "official_name")
_WORSHIP = {"christian": "church", "muslim": "mosque", "jewish": "synagogue"}


def is_osm(keys: Set[str], from_a_map: bool = False) -> bool:
    """An office's own list may have an "amenity" column too, but no OSM ids or keys such as "addr:street"."""
    marked = from_a_map or any(key in ("@id", "osm_id") or key.startswith("addr:") for key in keys)
    return marked and not keys.isdisjoint([*_KEYS, "highway", "shop"])


def translated(sheet: Sheet) -> Sheet:
    """Overpass and the tools around it also write tables. Any other sheet is given back as it is."""
    if sheet.origin != "table" or not is_osm(set(sheet.header)):
        return sheet
    records = (dict(zip(sheet.header, row, strict=True)) for row in sheet.rows)
    tagged = read_tags(sheet.label, zip(sheet.numbers, records, strict=True))
    return tagged._replace(skipped=[*sheet.skipped, *tagged.skipped], left_out=sheet.left_out)


def read_elements(label: str, elements: Sequence[Tags]) -> Sheet:
    """An Overpass answer, written with `out`, `out center`, `out geom` or a way's own nodes."""
    nodes = {str(element.get("id")): element for element in elements if element.get("type") == "node"}
    return read_tags(label, enumerate((_tags(element, nodes) for element in elements), 1))


def read_tags(label: str, records: Iterable[tuple[int, Tags]]) -> Sheet:
    """Each record comes with its row number."""
    header = ["id", "type", "food", "alias", "price", *_FIELDS, *_FLAGS]
    sheet = Sheet(label, header, [], [], "osm", (CREDIT,))
    skipped = []
    for number, record in records:
        tags = {
            tag: value
            for tag, value in record.items()
            if isinstance(value, str | int | float) and value != ""
        }
        if not (types := _types(tags)):
            skipped.append((number, "that are no place to eat, drink, stay or visit"))
            continue
        id_ = f"{tags['@type']}/{tags.get('@id')}" if "@type" in tags else tags.get("@id")
        price = tags.get("charge") or ("free" if tags.get("fee") == "no" else None)
        row = [id_, types, _foods(tags), _listed(tags, *_OTHER_NAMES), price]
        row += map({field: tags[tag] for tag, field in _FIELD_OF.items() if tag in tags}.get, _FIELDS)
        row += [_YES_OR_NO.get(str(tags.get(tag))) for tag in _FLAGS.values()]
        sheet.rows.append(row)
        sheet.numbers.append(number)
    return sheet._replace(skipped=skipped)


def corner(lat: Any, lon: Any) -> Point | None:
    try:
        return float(lat), float(lon)
    except (TypeError, ValueError, OverflowError):
        return None


def _tags(element: Tags, nodes: Mapping[str, Tags]) -> Tags:
    tags = dict(element["tags"]) if isinstance(element.get("tags"), dict) else {}
    if tags and (corners := _corners(element, nodes)):
        tags["lat"], tags["lon"] = middle(corners)
    tags["@id"] = f"{element.get('type')}/{text_of(element.get('id'))}"
    return tags


def _corners(element: Tags, nodes: Mapping[str, Tags]) -> list[Point]:
    def listed(name: str) -> list[Any]:
        return element[name] if isinstance(element.get(name), list) else []

    box = element["bounds"] if isinstance(element.get("bounds"), dict) else {}
    for points in (
        [element, element.get("center")],
        [{"lat": box.get(f"{end}lat"), "lon": box.get(f"{end}lon")} for end in ("min", "max")],
        listed("geometry") or [nodes.get(str(node)) for node in listed("nodes")],
    ):
        pairs = (corner(point.get("lat"), point.get("lon")) for point in points if isinstance(point, dict))
        if corners := list(filter(None, pairs)):
            return corners
    return []


def _listed(tags: Tags, *names: str) -> list[str]:
    return [item.strip() for name in names if name in tags for item in str(tags[name]).split(";")]


def _types(tags: Tags) -> list[str]:
    if tags.get("access") in ("private", "no") or "yes" in (tags.get("disused"), tags.get("abandoned")):
        return []
    pairs = [(tag, value.lower()) for tag in _KEYS if tag in tags for value in _listed(tags, tag)]
    types = [OSM_TYPES[pair] for pair in pairs if pair in OSM_TYPES]
    attraction = ("tourism", "attraction") in pairs
    if ("amenity", "place_of_worship") in pairs and (attraction or "historic" in tags or "wikipedia" in tags):
        types.append(_WORSHIP.get(str(tags.get("religion")), "temple"))
    if (
        not types
        and "historic" in tags
        and not tags.keys() & {"highway", "amenity", "shop", "railway", "office"}
    ):
        types.append("historic site")
    return types + ["attraction"] * attraction


def _foods(tags: Tags) -> list[str]:
    foods = [food for cuisine in _listed(tags, "cuisine") for food in cuisine.split(",")]
    foods += [
        diet for diet in ("vegetarian", "vegan", "halal") if tags.get(f"diet:{diet}") in ("yes", "only")
    ]
    foods += ["fast food"] * (tags.get("amenity") == "fast_food")
    return [food for food in foods if food != "coffee_shop"]  # that is its type
