"""Which column holds which field. Each column bids by its heading and its cells, and the best bid wins."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from statistics import mean, median
from typing import NamedTuple

from db.importing.cleaning.contents import DECIMAL_DEGREES, Column
from db.importing.data import Sheet
from db.importing.geography import timezone_at
from db.text import key, words
from db.vocabulary.fields import ADDRESS_PARTS, FLAGS, PARTS, RESERVED
from db.vocabulary.headings import FIELDS, HEADINGS, PRIVATE_NOTE, Strength, heading_words
from db.vocabulary.types import TYPES, types_named
from ontology.errors import BadFileError
from ontology.schema import Slot

_OUTDATED = {"old", "former", "previous", "alt", "alternative", "short", "other", "sort", "brand", "chain"}
_COUNTS = {
    "number",
    "capacity",
    "rooms",
    "bedrooms",
    "beds",
    "seats",
    "tables",
    "pitches",
    "rating",
    "age",
    "built",
}
_COUNTS |= {
    "founded",
    "aforo",
    "plazas",
    "habitaciones",
    "sitzplatze",
    "zimmer",
    "betten",
    "chambres",
    "letti",
    "camere",
}
_HOUSE = re.compile(r"\d{1,4} ?[A-Za-z]?")
_TRANSLATION = re.compile(r"(.+)@([a-z]{2})")


class NoNamesError(BadFileError):
    pass


@dataclass
class Layout:
    """What a sheet's columns hold."""

    fields: dict[str, int] = field(default_factory=dict)  # each one's column
    spare: list[Column] = field(default_factory=list)  # filled, but given no field
    private: list[Column] = field(default_factory=list)
    rivals: dict[str, list[Column]] = field(default_factory=dict)  # those that lost to a field's column
    remarks: list[str] = field(default_factory=list)

    def give(self, name: str, column: Column) -> None:
        self.fields[name] = column.at
        self.spare.remove(column)


class _Bid(NamedTuple):
    score: float
    field: str
    column: Column


def choose_columns(
    sheet: Sheet, mapped: Mapping[str, str], slots: Mapping[str, Slot], exact: bool, guess_names: bool = False
) -> Layout:
    """Each field's column: by `--map`, by the town's own slots, by bids, then as a plainly public fact.

    With `exact`, a heading that is a slot's name means that slot, whatever its cells.
    """
    if sheet.origin == "osm":  # its columns are our own
        fields = {name: at for at, name in enumerate(sheet.header)}
        return Layout({name: at for name, at in fields.items() if name == "name" or mapped.get(name) != ""})
    mapped = {field_called(name, slots): key(column) for name, column in mapped.items()}
    layout = Layout(_stated_fields(sheet, mapped, slots, exact))
    stated = set(layout.fields.values())
    columns = [Column(sheet, at) for at, title in enumerate(sheet.header) if key(title) and at not in stated]
    for column in filter(attrgetter("cells"), columns):
        private = sheet.origin == "table" and _is_private(column, sheet)
        (layout.private if private else layout.spare).append(column)
    _assign_fields(layout, sheet)
    for column in columns:  # one that is wholly blank still clears what is stored
        if not column.cells and (name := field_called(column.title, slots)) in slots and name != "name":
            layout.fields.setdefault(name, column.at)
    _pair_coordinates(layout)
    _place_bare_numbers(layout)
    if "street" not in layout.fields:  # they would have nothing to join, and the report should say so
        layout.spare += [
            Column(sheet, layout.fields.pop(part)) for part in ADDRESS_PARTS & layout.fields.keys()
        ]
    if "name" not in layout.fields:
        for column in columns:
            if sheet.rows and not column.cells and column.heading.claims.get("name", 0) > Strength.WORD:
                raise NoNamesError(f'{sheet.label}: its column of names, "{column.title}", is empty')
        layout.give("name", _names(layout, sheet, guess_names))
    for name in [name for name in layout.fields if name != "name" and mapped.get(name) == ""]:
        del layout.fields[name]
    return layout


def add_public_facts(
    layout: Layout, sheet: Sheet, mapped: Mapping[str, str], slots: Mapping[str, Slot]
) -> None:
    """Give slots of their own to the spare columns that visitors may plainly hear."""
    refused = {field_called(name, slots) for name, column in mapped.items() if not column}
    for column in list(layout.spare):
        name = own_slot(column.title, slots)
        if (
            name
            and name not in layout.fields.keys() | refused
            and (sheet.origin == "venues" or _is_public(column))
        ):
            layout.give(name, column)


def field_called(name: str, slots: Mapping[str, Slot]) -> str:
    """The field that an operator means by a name such as "cuisine" or "Sea view"."""
    if name in slots or name in PARTS:
        return name
    if translation := _TRANSLATION.fullmatch(name):
        return f"{field_called(translation[1], slots)}@{translation[2]}"
    return HEADINGS[key(name)][0] if key(name) in HEADINGS else own_slot(name, slots) or "extra"


def own_slot(title: str, slots: Mapping[str, Slot]) -> str:
    """The name of the slot for a column that holds no usual field."""
    if known := next((slot for slot in slots if key(slot) == key(title) and slot not in FIELDS), ""):
        return known
    path = re.sub(r"^(fields|attributes|properties)\.", "", title)
    name = "_".join(filter(str.isalnum, heading_words(path)))[:60]
    return f"{name}_info" if name in RESERVED or name in FIELDS else name


def _stated_fields(
    sheet: Sheet, mapped: Mapping[str, str], slots: Mapping[str, Slot], exact: bool
) -> dict[str, int]:
    keys = [key(title) for title in sheet.header]
    fields = {name: keys.index(column) for name, column in mapped.items() if column and column in keys}
    own = {key(slot): slot for slot in slots if exact or slot not in FIELDS}
    for at, title in enumerate(sheet.header):
        translated = (found := _TRANSLATION.fullmatch(title)) and (found[1] in FIELDS or found[1] in slots)
        name = title if translated else own.get(keys[at])
        if name and at not in fields.values() and keys.count(keys[at]) == 1:
            fields.setdefault(name, at)
    return fields


def _is_private(column: Column, sheet: Sheet) -> bool:
    is_notes = "".join(column.heading.words) in ("note", "notes", "comment", "comments")
    cells = (str(row[column.at]) for row in sheet.rows)
    return column.heading.is_private or (is_notes and any(map(PRIVATE_NOTE.search, cells)))


def _is_public(column: Column) -> bool:
    heading = column.heading
    if column.is_yes_or_no and not heading.is_clerical:
        return heading.is_public or heading.is_public_flag
    coded = column.is_numeric and _COUNTS.isdisjoint(heading.words)
    return heading.is_public and not coded


def _assign_fields(layout: Layout, sheet: Sheet) -> None:
    bids = [bid for column in layout.spare for bid in _bids(column, sheet.origin == "table")]
    for bid in sorted(bids, key=lambda bid: -bid.score):
        if bid.column not in layout.spare:
            continue
        if bid.field in layout.fields:
            layout.rivals.setdefault(bid.field, []).append(bid.column)
            continue
        layout.give(bid.field, bid.column)
        if not bid.column.heading.claims:
            layout.remarks.append(f'going by its cells, "{bid.column.title}" holds the {bid.field}')


def _bids(column: Column, by_any_sign: bool) -> Iterator[_Bid]:
    heading = column.heading
    if heading.is_clerical:
        return
    for place, (claimed, strength) in enumerate(heading.claims.items()):
        named = strength > Strength.WORD
        name = column.bears_out(claimed)
        if (
            name
            and (named or (by_any_sign and _is_borne_out(column, name)))
            and _is_meant_as_field(column, name)
        ):
            yield _Bid(strength - place + _fitness(column, name), name, column)
            if not named:  # "District name" is no name, even where the district has a better column
                break
    else:
        is_idle = all(strength <= Strength.WORD for strength in heading.claims.values())
        telling = is_idle or column.shape in ("food", "stars", "phone", "website")
        if (
            by_any_sign
            and telling
            and not heading.is_public
            and column.shape
            and column.bears_out(column.shape)
        ):
            yield _Bid(Strength.CELLS_ALONE + column.filled, column.shape, column)


def _is_borne_out(column: Column, name: str) -> bool:
    """For a field that only a word of the heading names. "Seating type" is no type."""
    heading = column.heading
    if name in FLAGS:
        return heading.is_only_about(name)
    if heading.is_public and not heading.is_only_about(name):
        return False
    match name:
        case "name":
            return column.distinct >= 0.25 and not column.is_links and "country" not in heading.words
        case "comment":
            return heading.is_only_about(name)
        case "type" | "food" | "stars":
            return heading.is_only_about(name) or (name != "stars" and column.known_types >= 0.5)
        case "phone":
            return column.mostly(lambda text: sum(map(str.isdecimal, text)) >= 6)
        case "postcode" | "hours":
            return column.mostly(re.compile(r"\d").search) and column.shape in ("", "phone", "postcode", name)
        case "website" | "email":
            return column.is_links and (column.shape == "website") == (name == "website")
        case "lat" | "lon":
            return column.mostly(DECIMAL_DEGREES.match)
    return name == "point" or not (column.is_numeric or column.is_yes_or_no)


def _is_meant_as_field(column: Column, name: str) -> bool:
    """An "Amenity" is a restaurant in one file and free wifi in the next."""
    weak = column.heading.claims.get(name, 0) <= Strength.WEAK_HEADING and key(column.title) in HEADINGS
    return not (name == "type" and weak and column.known_types < 0.3)


def _fitness(column: Column, name: str) -> float:
    """What tells apart two columns whose headings both fit."""
    heading = column.heading
    merit = 5 * column.filled + {"": 14, "en": 7}.get(heading.language, 0)
    if name == "type":
        return (
            merit + 40 * column.known_types + 3 * (len(set(column.texts)) > 1) - 9 * (column.shape == "food")
        )
    if name == "name":
        is_plain = heading.claims.get(name, 0) > Strength.WORD or heading.is_only_about(name)
        merit += 10 * column.distinct + 45 * (is_plain and column.distinct > 0.5)
        return merit - 9 * len(_OUTDATED.intersection(heading.words))
    if name == "comment" and not heading.language:
        return merit + min(mean(map(len, column.texts)) / 50, 2)
    return merit + 10 * (column.shape == name)


def _pair_coordinates(layout: Layout) -> None:
    """Two neighbouring columns of degrees are a position. Latitude comes first, unless that is out at sea."""
    if not layout.fields.keys().isdisjoint(("lat", "lon", "point")):
        return
    candidates = [column for column in layout.spare if column.degrees and not column.heading.is_public]
    for lat, lon in pairwise(candidates):
        if lon.at == lat.at + 1:
            first, second = median(lat.degrees), median(lon.degrees)
            if abs(first) > 90 or (abs(second) <= 90 and not timezone_at((first, second))):
                lat, lon, first, second = lon, lat, second, first
            if abs(first) <= 90 and timezone_at((first, second)):
                layout.give("lat", lat)
                layout.give("lon", lon)
                layout.remarks.append(
                    f'going by their cells, "{lat.title}" holds the lat and "{lon.title}" the lon'
                )
                return


def _place_bare_numbers(layout: Layout) -> None:
    """A bare number may be anything, a door code too, so its place or its heading must bear it out."""
    fields = layout.fields
    for column in list(layout.spare):
        if column.heading.is_clerical or column.heading.is_public or column.heading.claims:
            continue
        if (
            "housenumber" not in fields
            and fields.get("street") == column.at - 1
            and column.mostly(_HOUSE.fullmatch)
        ):
            name = "housenumber"
        elif "postcode" not in fields and column.may_be_postcodes() and _suggests_postcodes(column, fields):
            name = "postcode"
        else:
            continue
        layout.give(name, column)
        layout.remarks.append(f'going by its cells, "{column.title}" holds the {name}')


def _suggests_postcodes(column: Column, fields: Mapping[str, int]) -> bool:
    if re.search("post|zip", key(column.title)):
        return True
    in_an_address = any(
        abs(fields.get(part, -9) - column.at) == 1 for part in (*ADDRESS_PARTS, "addr", "locality")
    )
    is_foreign = not column.title.isascii() or "name" not in fields
    return "code" not in column.heading.words and (
        is_foreign or (in_an_address and len(column.heading.words) == 1)
    )


def _names(layout: Layout, sheet: Sheet, guess: bool) -> Column:
    """Where no heading says so. A list of museums may head its names "Museum"."""
    if not sheet.rows:
        raise NoNamesError(f"{sheet.label} has no rows of venues below a header")
    wordy = [column for column in layout.spare if _could_be_names(column)]
    headed = [column for column in wordy if TYPES.spelling(column.title)]
    likeliest = max(wordy, key=lambda column: column.mostly(types_named), default=None)
    if not _looks_like_a_venue(sheet):
        if len(headed) == 1:
            return headed[0]
        if guess and likeliest and layout.fields:
            layout.remarks.append(
                f'no heading is known to mean "name", so going by its cells "{likeliest.title}" holds the '
                'names; --map "name=COLUMN" overrides that'
            )
            return likeliest
    raise NoNamesError(
        f"{sheet.label}: none of its columns ({', '.join(filter(None, sheet.header))[:500]}) is "
        "known to hold the venues' names; add a header row, or say which does, as in "
        f'--map "name={likeliest.title if likeliest else "COLUMN"}"'
    )


def _could_be_names(column: Column) -> bool:
    def is_name(text: str) -> bool:
        return len(text) < 80 and any(word.isalpha() for word in words(text))

    plain = not (column.is_links or column.is_yes_or_no or column.heading.is_clerical)
    distinct = column.distinct >= 0.6 or TYPES.spelling(column.title)
    return bool(plain and distinct and column.filled >= 0.7 and column.share(is_name) >= 0.7)


def _looks_like_a_venue(sheet: Sheet) -> bool:
    """Whether what was taken for the header is a first row of data."""
    header = sheet._replace(rows=[sheet.header])
    shapes = ((Column(header, at).shape, at) for at in range(len(sheet.header)))
    alike = any(shape and shape == Column(sheet, at).shape for shape, at in shapes)
    return alike or any(re.fullmatch(r"[-+\d .,()]{5,}", title) for title in sheet.header)
