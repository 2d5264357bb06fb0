"""KML, as Google Earth, Google My Maps and GIS programs write it."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from db.importing.data import Sheet, check_size
from db.importing.geography import corner, middle
from db.importing.reading.flattening import Record, flattened
from db.text import text_of
from db.vocabulary.types import types_named
from ontology.errors import BadFileError

_ELEMENTS = {"name": "name", "address": "address", "phoneNumber": "phone"}
_CELL = r"<t[dh]\b[^<>]*>((?:[^<]|<(?!/?t[dhr]\b|table))*)</t[dh]>\s*"
_TABLE_ROW = re.compile(rf"<tr\b[^<>]*>\s*{_CELL}{_CELL}</tr>", re.I)
_LINE_BREAK = re.compile(r"<br\s*/?>|\n", re.I)
_LABELLED = re.compile(r"([^\W\d][^:]{0,40}):(?: (.*))?")


def read_kml(label: str, text: str) -> Sheet:
    if "<!ENTITY" in text:
        raise BadFileError(f"{label} defines XML entities, which KML has no use for; save it again")
    try:
        records = list(_placemarks(fromstring(text.lstrip()), ""))
    except (ParseError, RecursionError) as error:
        raise BadFileError(f"{label} is not valid KML: {error}") from error
    if not records:
        raise BadFileError(f"{label} has no placemarks; if it only links to a map, export the map's data")
    check_size(label, len(records), 1)
    return flattened(label, records)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _placemarks(parent: Element, kind: str) -> Iterator[Record]:
    """A folder named after a type, such as "Hotels", gives it to the placemarks inside."""
    if _tag(parent) == "Folder" and len(named := types_named(parent.findtext("{*}name") or "")) == 1:
        kind = named[0]
    for child in parent:
        if _tag(child) == "Placemark":
            yield _record(child) | ({"folder type": kind} if kind else {})
        elif _tag(child) in ("Document", "Folder"):
            yield from _placemarks(child, kind)


def _record(placemark: Element) -> Record:
    data = {
        element.get("name", ""): element.text
        if _tag(element) == "SimpleData"
        else element.findtext("{*}value")
        for element in placemark.iter()
        if _tag(element) in ("Data", "SimpleData")
    }
    record: Record = {_ELEMENTS[_tag(child)]: child.text for child in placemark if _tag(child) in _ELEMENTS}
    record = _described(placemark.findtext("{*}description") or "") | data | _filled(record)
    vertices = (
        vertex.split(",")
        for element in placemark.iterfind(".//{*}coordinates")
        for vertex in re.sub(r",\s+", ",", element.text or "").split()
    )
    if corners := [point for parts in vertices if parts[1:] and (point := corner(parts[1], parts[0]))]:
        record["lat"], record["lon"] = middle(corners)
    return record


def _filled(record: Record) -> Record:
    return {name: value for name, value in record.items() if value}


def _described(html: str) -> dict[str, Any]:
    """Programs list every attribute in the description, private ones too, so each becomes its own column."""
    if rows := _TABLE_ROW.findall(html):
        return {text_of(name).rstrip(":"): value for name, value in rows}
    lines = list(filter(None, map(text_of, _LINE_BREAK.split(re.sub("<img[^<>]*>", "", html)))))
    labelled = {line: found for line in lines if (found := _LABELLED.fullmatch(line))}
    if len(lines) == 1:
        return {"description": lines[0]}
    prose = " ".join(line for line in lines if line not in labelled)
    return _filled({"description": prose}) | {found[1]: found[2] for found in labelled.values()}
