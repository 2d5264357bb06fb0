"""Which column holds which field."""

import re
from collections.abc import Callable, Container, Mapping
from itertools import islice
from typing import Any

from db.importing.cleaning.coordinates import pair_in
from db.importing.data import Sheet
from db.importing.text import is_blank, key, text_of, words
from db.importing.vocabulary import (
    ADDRESS_PARTS,
    FLAGS,
    HEADINGS,
    LISTS,
    PARTS,
    RESERVED,
    standard,
    yes_or_no,
)
from ontology.errors import BadFileError
from ontology.schema import Slot

_CLERICAL = re.compile(
    r"\b(id|ids|fid|gid|objectid|globalid|ref|code|codigo|codi|cod|x|y|utm|etrs89|easting|northing|coordenada"
    r"|geo|geom|geometry|shape|updated|modified|created|timestamp|fax|image|photo|wikidata|unnamed)\b"
)
# In a heading such as "Nom du musée" or "District name", the word whose field comes first here decides.
_BY_ONE_WORD = ["comment", "type", "email", "website", "lat", "lon", "point", "phone"]
_BY_ONE_WORD += ["postcode", "area", "neighbourhood", "locality", "region", "street", "addr"]
_BY_ONE_WORD += ["name", *FLAGS, "food"]
_SOMETHING_ELSE = re.compile(
    r"\b(owner|contact name|person|manager|first|last|file|user|legal|country|fax|image|id|street number)\b"
)
# What a column holds when its heading says nothing.
_BY_CONTENT = {
    "phone": re.compile(r"(\+|\(?0(?=.* ))(?:[ ()-]{0,2}\d){8,14}"),  # bare digits may be any reference
    "website": re.compile(r"(https?://|www\.)(?!.*\.(jpe?g|png|gif|svg)$)\S+", re.I),
    "pricerange": re.compile("[$£€]{1,4}"),
    "area": re.compile("(city |town )?cent(re|er|ral)|north|south|east|west", re.I),
}
_ADDRESS = re.compile(r"\d.{0,9} [^\W\d]{3}|[^\W\d]{3}.{0,9} \d")
_NUMERIC = {"id", "phone", "postcode", "housenumber", "year", "stars", "price", "pricerange", "point"}
_TOO_COMMON = {"x", "y", "ad", "long", "place", "venue", "business", "link", "about", "tags", "shape"}
_TOO_COMMON |= {"via", "state", "zone", "cap", "cp", "mobile", "kind", "where"}


class NoNamesError(BadFileError):
    pass


def choose_columns(sheet: Sheet, mapped: Mapping[str, str], slots: Mapping[str, Slot]) -> dict[str, int]:
    """Each field's column: by `--map`, by the ontology's own names, then by the usual headings."""
    mapped = {_field_called(field, slots): key(column) for field, column in mapped.items()}
    keys = [key(heading) for heading in sheet.header]
    chosen = {field: keys.index(column) for field, column in mapped.items() if column and column in keys}
    for at, heading in enumerate(map(str.lower, sheet.header)):
        is_slot = heading in slots and at not in chosen.values() and keys.count(keys[at]) == 1
        if is_slot or sheet.origin == "osm":
            chosen.setdefault(heading, at)
    free = [at for at in range(len(keys)) if keys[at] and at not in chosen.values() and _sample(sheet, at)]
    for by_word in (False, True) if sheet.origin == "table" else (False,):
        chosen |= _by_heading(sheet, free, chosen.keys(), by_word)
        free = [at for at in free if at not in chosen.values()]
    if "street" not in chosen:  # they would have nothing to join, and the report should say so
        chosen = {field: at for field, at in chosen.items() if field not in ADDRESS_PARTS}
    if "name" not in chosen:
        chosen["name"] = _name_by_type(sheet, free)
    for at in free:
        if at != chosen["name"] and (slot := _own_slot(sheet.header[at], slots, sheet.origin == "table")):
            chosen.setdefault(slot, at)
    return {field: at for field, at in chosen.items() if field == "name" or mapped.get(field) != ""}


def _field_called(name: str, slots: Mapping[str, Slot]) -> str:
    if name in slots or name in PARTS:
        return name
    return HEADINGS[key(name)][0] if key(name) in HEADINGS else _own_slot(name, slots, False) or "extra"


def _by_heading(sheet: Sheet, free: list[int], taken: Container[str], by_word: bool) -> dict[str, int]:
    claims: dict[str, list[tuple[int, int]]] = {}
    for at in free:
        heading, cells = sheet.header[at], _sample(sheet, at)
        field, rank = _by_word(heading, cells) if by_word else _by_name(heading)
        if (field := field and _borne_out(field, cells, by_word)) and field not in taken:
            claims.setdefault(field, []).append((rank, at))
    best = {field: _best(sheet, field, sorted(columns), by_word) for field, columns in claims.items()}
    return {field: at for field, at in best.items() if at is not None}


def _sample(sheet: Sheet, at: int) -> list[Any]:
    return list(islice((row[at] for row in sheet.rows if not is_blank(text_of(row[at]))), 50))


def _words(heading: str) -> list[str]:
    return words(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading))


def _by_name(heading: str) -> tuple[str, int]:
    """A hint in brackets, as in "Wi-Fi (Y/N)", is no part of the heading."""
    return HEADINGS.get(key(heading)) or HEADINGS.get(key(heading.partition("(")[0]), ("", 0))


def _by_word(heading: str, cells: list[Any]) -> tuple[str, int]:
    found = [part for word in _words(heading) for part in re.split("(?=(?:name|naam|navn|namn)$)", word)]
    fields = {HEADINGS[word][0] for word in found if word in HEADINGS and word not in _TOO_COMMON}
    if _SOMETHING_ELSE.search(" ".join(found)):
        return "", 0
    if field := next((field for field in _BY_ONE_WORD if field in fields), ""):
        return field, 0 if {"en", "english"} & set(found) else 1
    fitting = (f for f, shape in _BY_CONTENT.items() if all(shape.fullmatch(text_of(cell)) for cell in cells))
    return "" if _CLERICAL.search(" ".join(found)) else next(fitting, ""), 2


def _borne_out(field: str, cells: list[Any], by_word: bool) -> str:
    """The field that the cells really hold: a "Location" may be a point, an address or a suburb."""
    texts = list(map(text_of, cells))

    def mostly(test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(text)) for text in texts) >= len(texts)

    if field == "point" and not any(map(pair_in, cells)):
        words_only = mostly(re.compile(r"\D+$").match)
        return "addr" if mostly(_ADDRESS.search) else "neighbourhood" if words_only else ""
    if field == "price" and mostly(lambda text: standard("pricerange", text) not in (None, "free")):
        return "pricerange"
    if field in ("lat", "lon"):  # not metres on some national grid, nor a "Long description"
        return field if mostly(re.compile(r"[NSEW]?\W?\d{1,3}(?!\d)").match) else ""
    if field in FLAGS:
        return field if mostly(lambda text: yes_or_no(text) or len(text) == 1) else ""
    if field in LISTS and mostly(yes_or_no):  # "Food: yes"
        return ""
    if mostly(re.compile(r"[\d.,]+$").match):
        numbered_area = (
            field == "area" and not by_word and all(len(text) <= 3 for text in texts)
        )  # not its size
        return field if field in _NUMERIC or numbered_area else ""
    repetitive_names = field == "name" and by_word and 4 * len(set(texts)) < len(texts)
    return "" if field == "year" or repetitive_names else field


def _best(sheet: Sheet, field: str, columns: list[tuple[int, int]], by_word: bool) -> int | None:
    tied = [at for rank, at in columns if rank == columns[0][0]]
    if len({str(_sample(sheet, at)) for at in tied}) == 1 or (by_word and field in ("phone", "addr")):
        return tied[0]
    if by_word and field != "name":
        return None
    rivals = " or ".join(f'"{sheet.header[at]}" (column {at + 1})' for at in tied)
    raise BadFileError(
        f"{sheet.label}: the {field} could be {rivals}; say which with "
        f'--map "{field}={sheet.header[tied[0]]}"' + ("" if by_word else ", or rename the other")
    )


def _name_by_type(sheet: Sheet, free: list[int]) -> int:
    """A list of museums may head its names "Museum"."""
    if not sheet.rows:
        raise NoNamesError(f"{sheet.label} has no rows of venues below a header")
    named = [at for at in free if standard("type", sheet.header[at])]
    if len(named) == 1:
        return named[0]
    likeliest = max(free, key=lambda at: _wordiness(_sample(sheet, at)), default=None)
    raise NoNamesError(
        f"{sheet.label}: none of its columns ({', '.join(filter(None, sheet.header))[:500]}) is "
        "known to hold the venues' names; add a header row, or say which does, as in "
        f'--map "name={"COLUMN" if likeliest is None else sheet.header[likeliest]}"'
    )


def _wordiness(cells: list[Any]) -> int:
    return len({text for text in map(text_of, cells) if key(text).isalpha() and len(text) < 80})


def _own_slot(heading: str, slots: Mapping[str, Slot], may_be_clerical: bool) -> str:
    """The slot for a column that is no usual field, or "" if it is of no use to a visitor."""
    if known := next((slot for slot in slots if key(slot) == key(heading)), ""):
        return known
    name = "_".join(filter(str.isalnum, _words(re.sub(r"\(y(es)?/no?\)", "", heading, flags=re.I))))[:60]
    field = HEADINGS.get(key(heading), ("", 0))[0]
    if may_be_clerical and (field in PARTS or len(name) < 2 or _CLERICAL.search(name.replace("_", " "))):
        return ""
    return f"{name}_info" if name in RESERVED or name == field else name
