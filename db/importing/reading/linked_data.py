"""JSON-LD and the results of SPARQL queries, as plain records. No context or link is ever fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from db.importing.reading.flattening import Record
from db.text import text_of
from db.vocabulary.headings import read_heading

_DEEPEST = 5
_MOST_PARTS = 2000  # of one venue, once the nodes that it refers to are copied into it
# The classes of schema.org that describe a page, a happening or a part of a venue.
_NO_VENUE = re.compile(
    r"Web(Site|Page)|\w+Page|\w*List|\w*Event|\w*Article|\w*Object|Person|Organi[sz]ation|Agent|Review|Offer"
    r"|Product|Dataset|PostalAddress|GeoCoordinates|ContactPoint|\w+Specification|\w*Rating|City|Country"
)
_BACK_LINKS = {"containedInPlace", "containsPlace", "isPartOf", "parentOrganization", "branchOf", "review"}
_BACK_LINKS |= {"hasBeenCreatedBy", "hasBeenPublishedBy", "mainEntityOfPage", "event", "subjectOf"}


def linked_records(document: Any) -> list[Record] | None:
    """A record for each venue, or None if the document is no linked data. Other nodes become {}."""
    top = document if isinstance(document, dict) else {}
    results = top.get("results")
    if isinstance(results, dict) and isinstance(results.get("bindings"), list):
        return _from_bindings([row for row in results["bindings"] if isinstance(row, dict)])
    roots = [root for root in _listed(document) if isinstance(root, dict)]
    if not any("@graph" in root or "@context" in root or "@type" in root for root in roots[:100]):
        return None
    nodes = [node for root in roots for node in _members(root)]
    if len(nodes) == 1 and nodes[0] is top and "name" not in map(_local_name, top) and "@type" not in top:
        return None  # an API's wrapper, or GeoJSON, with a context
    by_id = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)}
    venues = [node for node in nodes if _may_be_venue(node)]
    parts = {id_ for node in venues for id_ in _references(node) if id_ != node.get("@id")}
    wanted = {id(node) for node in venues if str(node.get("@id")) not in parts or _is_located(node)}
    return [_venue(node, by_id) if id(node) in wanted else {} for node in nodes]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _local_name(term: Any) -> str:
    """The same for "name", "schema:name" and "https://schema.org/name"."""
    return re.split("[:/#]", str(term))[-1]


def _classes(node: Record) -> list[str]:
    return list(dict.fromkeys(map(_local_name, _listed(node.get("@type")))))


def _members(node: Any, depth: int = _DEEPEST) -> Iterator[Record]:
    """The nodes in a graph or a list of items, or else the node itself."""
    if not isinstance(node, dict) or not depth:
        return
    inside = next(filter(None, map(node.get, ("@graph", "itemListElement", "item", "mainEntity"))), None)
    if isinstance(inside, dict | list):
        for member in _listed(inside):
            yield from _members(member, depth - 1)
    else:
        yield node


def _may_be_venue(node: Record) -> bool:
    classes = _classes(node)
    return not classes or not (all(map(_NO_VENUE.fullmatch, classes)) or "Event" in classes)


def _is_located(node: Record) -> bool:
    """A restaurant that its hotel refers to is still a venue; a category or a contact is not."""
    names = set(map(_local_name, node))
    return bool(names & {"name", "label"} and names & {"address", "geo", "telephone", "isLocatedAt"})


def _references(node: Record) -> Iterator[str]:
    for value in node.values():
        yield from (str(item["@id"]) for item in _listed(value) if isinstance(item, dict) and "@id" in item)


def _venue(node: Record, by_id: Mapping[str, Record]) -> Record:
    budget = iter(range(_MOST_PARTS))

    def plain(value: Any, depth: int) -> Any:
        if not isinstance(value, dict | list):
            return value
        if not depth or next(budget, None) is None:
            return None
        if isinstance(value, list):
            items = [plain(item, depth - isinstance(item, list)) for item in value]
            return items[0] if len(items) == 1 else items
        if "@value" in value:
            return {str(value["@language"]): value["@value"]} if "@language" in value else value["@value"]
        if value.keys() == {"@id"}:
            value = by_id.get(str(value["@id"]), value)
        if value.keys() == {"@id"}:
            return value["@id"] if str(value["@id"]).startswith("http") else None
        named = ((_local_name(name), item) for name, item in value.items() if not name.startswith("@"))
        return {name: plain(item, depth - 1) for name, item in named if name not in _BACK_LINKS}

    record: Record = plain(node, _DEEPEST)
    if not isinstance(record, dict):
        return {}
    if periods := record.pop("openingHoursSpecification", None):
        record.setdefault("openingHours", _opening_hours(_listed(periods)))
    if isinstance(features := record.get("amenityFeature"), dict | list):
        record["attributes"] = _listed(features)
        del record["amenityFeature"]
    id_ = text_of(node.get("@id"))
    own = {"id": None if id_.startswith("_:") else id_.partition("://")[2] or id_, "@type": _classes(node)}
    return own | record


def _opening_hours(periods: list[Any]) -> str | None:
    """schema.org's periods in OpenStreetMap's notation. A season's would be wrong without its dates."""
    times = defaultdict(list)
    for period in periods:
        if not isinstance(period, dict) or period.get("validFrom") or period.get("validThrough"):
            return None
        opens, closes = (text_of(period.get(end))[:5] for end in ("opens", "closes"))
        for day in map(_local_name, _listed(period.get("dayOfWeek")) if opens and closes else ()):
            span = "off" if opens == closes == "00:00" else f"{opens}-{closes}"
            times["PH" if day == "PublicHolidays" else day[:2]].append(span)
    return "; ".join(f"{day} {','.join(spans)}" for day, spans in times.items())


def _from_bindings(rows: list[Record]) -> list[Record]:
    """A query gives a row for each language and each value, so the rows about one subject make one record."""
    first = next(iter(rows[0]), "") if rows else ""
    links = (name for name in (rows[0] if rows else ()) if all(_is_link(row.get(name)) for row in rows))
    subject = next((name for name in links if _may_be_subject(name, name == first)), None)
    records: dict[Any, dict[str, list[Any]]] = {}
    for number, row in enumerate(rows):
        about = str(row[subject].get("value")) if subject else number
        record = records.setdefault(about, {"id": [_local_name(about)]} if subject else {})
        for name, term in row.items():
            if name != subject and isinstance(term, dict):
                path = f"{name}.{term['xml:lang']}" if term.get("xml:lang") else name
                if term.get("value") not in (values := record.setdefault(path, []))[-100:]:
                    values.append(term.get("value"))
    return [
        {path: found[0] if len(found) == 1 else found for path, found in r.items()} for r in records.values()
    ]


def _is_link(term: Any) -> bool:
    return isinstance(term, dict) and term.get("type") == "uri"


def _may_be_subject(variable: str, is_first: bool) -> bool:
    """As ?item and ?museum may be, but not ?website, ?city or ?image."""
    heading = read_heading(variable)
    if heading.claims:
        return heading.claims.keys() <= {"id", "name"}
    return is_first or heading.words in (["s"], ["uri"], ["subject"]) or heading.is_only_about("name")
