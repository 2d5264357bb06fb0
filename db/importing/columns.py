"""Which column holds which field."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

from db.importing.cleaning import is_blank, text_of, yes_or_no
from db.importing.coordinates import pair_in
from db.importing.sheet import Sheet
from db.importing.vocabulary import FLAGS, HEADINGS, key, standard, types_named, words
from ontology.errors import BadFileError
from ontology.schema import Slot

# Fields that go to make others, and are never slots.
PARTS = frozenset({"id", "lat", "lon", "point", "street", "streettype", "housenumber", "year"})

# The API and the acts give these names another meaning.
RESERVED = frozenset({"this", "slot", "count", "method", "limit", "offset"})
_CLERICAL = re.compile(
    r"\b(id|ids|fid|gid|objectid|globalid|ref|code|codigo|codi|cod|x|y|utm|etrs89|easting|northing|coordenada"
    r"|geo|geom|geometry|shape|updated|modified|created|timestamp|fax|image|photo|wikidata|unnamed)\b"
)
# A heading such as "Nom du musée" holds a field's word; "Street name" and "Owner phone" are not the venue's.
_BY_ONE_WORD = ("name", "phone", "addr", "lat", "lon", "point", "website", "email", "food", "type", "comment")
_NOT_THE_VENUE = {"street", "locality", "area", "region", "neighbourhood", "postcode", "id"}
_SOMEONE_ELSE = re.compile(r"\b(owner|contact name|person|manager|first|last|file|legal|country|fax|image)\b")
_TOO_COMMON = {"x", "y", "ad", "long", "place", "venue", "business", "link", "about", "tags", "shape"}


class NoNamesError(BadFileError):
    pass


def choose_columns(sheet: Sheet, mapped: Mapping[str, str], slots: Mapping[str, Slot]) -> dict[str, int]:
    """Each field's column: by `--map`, by the ontology's own names, then by the usual headings."""
    keys = [key(heading) for heading in sheet.header]
    chosen = {
        field: keys.index(key(column)) for field, column in mapped.items() if column and key(column) in keys
    }
    if sheet.origin == "osm":
        chosen = {field: at for at, field in enumerate(sheet.header)} | chosen
    filled = [at for at in range(len(keys)) if keys[at] and _sample(sheet, at)]
    for at, heading in enumerate(sheet.header):
        if heading in slots and at not in chosen.values() and sheet.header.count(heading) == 1:
            chosen.setdefault(heading, at)
    for by_word in (False, True) if sheet.origin == "table" else (False,):
        claims: dict[str, list[tuple[int, int]]] = {}
        for at in sorted(set(filled) - set(chosen.values())):
            field, rank = _by_word(sheet.header[at]) if by_word else HEADINGS.get(keys[at], ("", 0))
            if field := field and _borne_out(field, _sample(sheet, at)):
                claims.setdefault(field, []).append((rank, at))
        for field, columns in claims.items():
            if field not in chosen and (best := _best(sheet, field, sorted(columns), by_word)) is not None:
                chosen[field] = best
    if "name" not in chosen:
        if not sheet.rows:
            raise NoNamesError(f"{sheet.label} has no rows of venues below a header")
        chosen["name"] = _name_by_type(sheet, [at for at in filled if at not in chosen.values()])
    for at in filled:
        if at not in chosen.values() and (slot := _own_slot(sheet, sheet.header[at], slots)):
            chosen.setdefault(slot, at)
    return {field: at for field, at in chosen.items() if field == "name" or mapped.get(field) != ""}


def _sample(sheet: Sheet, at: int) -> list[Any]:
    return list(islice((row[at] for row in sheet.rows if not is_blank(text_of(row[at]))), 50))


def _by_word(heading: str) -> tuple[str, int]:
    found = words(heading)
    fields = {HEADINGS[word][0] for word in found if word in HEADINGS and word not in _TOO_COMMON}
    if fields & _NOT_THE_VENUE or _SOMEONE_ELSE.search(" ".join(found)):
        return "", 0
    field = next((field for field in reversed(_BY_ONE_WORD) if field in fields), "")
    return field, 0 if {"en", "english"} & set(found) else 1


def _borne_out(field: str, cells: list[Any]) -> str:
    """The field that the cells really hold: a "Location" may be a point or an address."""

    def mostly(test: Any) -> bool:
        return 2 * sum(bool(test(text_of(cell))) for cell in cells) >= len(cells)

    if field == "point" and not any(map(pair_in, cells)):
        return "addr" if mostly(re.compile(r"\d.* [^\W\d]{3}|[^\W\d]{3}.* \d").search) else ""
    if field in ("lat", "lon") and mostly(re.compile(r"-?\d{4}").match):  # metres on some national grid
        return ""
    if field == "price" and mostly(lambda text: standard("pricerange", text) not in (None, "free")):
        return "pricerange"
    if field in FLAGS and not mostly(lambda text: yes_or_no(text) or len(text) == 1):
        return ""
    if field == "type" and mostly(re.compile(r"[\d.]+$").match):
        return ""
    return field


def _best(sheet: Sheet, field: str, columns: list[tuple[int, int]], by_word: bool) -> int | None:
    tied = [at for rank, at in columns if rank == columns[0][0]]
    if len({str(_sample(sheet, at)) for at in tied}) == 1 or (by_word and field in ("phone", "addr")):
        return tied[0]
    if by_word and field != "name":
        return None
    rivals = " or ".join(f'"{sheet.header[at]}" (column {at + 1})' for at in tied)
    raise BadFileError(
        f'{sheet.label}: the {field} could be {rivals}; say which with --map "{field}={sheet.header[tied[0]]}"'
        + ("" if by_word else ", or rename the other")
    )


def _name_by_type(sheet: Sheet, free: list[int]) -> int:
    """A list of museums may head its names "Museum"."""
    named = [at for at in free if types_named(sheet.header[at]) and len(words(sheet.header[at])) == 1]
    if len(named) == 1:
        return named[0]
    likeliest = max(
        free, key=lambda at: len({str(c) for c in _sample(sheet, at) if key(str(c)).isalpha()}), default=0
    )
    raise NoNamesError(
        f"{sheet.label}: none of its columns ({', '.join(filter(None, sheet.header))[:500]}) is known to hold "
        f'the venues\' names; say which does, as in --map "name={sheet.header[likeliest]}"'
    )


def _own_slot(sheet: Sheet, heading: str, slots: Mapping[str, Slot]) -> str:
    """The slot for a column that is no usual field, or "" if it is of no use to a visitor."""
    found = words(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading))
    if known := next((slot for slot in slots if key(slot) == key(heading)), ""):
        return known
    name = "_".join(found)[:60]
    field = HEADINGS.get(key(heading), ("", 0))[0]
    if field in PARTS or (sheet.origin == "table" and (len(name) < 2 or _CLERICAL.search(" ".join(found)))):
        return ""
    return f"{name}_info" if name in RESERVED or name == field else name
