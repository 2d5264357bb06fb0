"""The ontology that an import starts from, and ontology files: DSTC's, or those of `buds export`."""

import re
from collections import Counter
from typing import Any
from zoneinfo import available_timezones

import msgspec
from msgspec.structs import replace

from db.importing.data import Options, Sheet
from db.text import text_of
from db.town import Town
from db.vocabulary.fields import PARTS, RESERVED, in_order
from ontology.acts import DONTCARE, fold
from ontology.errors import BadFileError, InvalidInputError
from ontology.schema import Ontology, Slot

FORMAT = 1
OSM_CREDIT = "© OpenStreetMap contributors, under the Open Database License (ODbL)"

_NAME = Slot("name", searchable=True)
_OSM_CREDIT = re.compile(
    r"(©|\(c\)|data|map data|the data\b.*|source:|\s)*(www\.)?openstreetmap\b.*|ODbL.*|.*opendatacommons.*",
    re.I,
)
_NO_VALUE = ("", DONTCARE, "not available", "?")


class _Dstc(msgspec.Struct):
    informable: dict[str, list[str | int | float | bool]]
    requestable: list[str] = []
    type: Any = None  # PyDial names what its domain lists


def starting_ontology(
    given: Ontology | None, sheets: list[Sheet], stored: Town | None, options: Options
) -> Ontology:
    """The one given, else the one inside an exported town, else the stored one."""
    before = stored.ontology if stored else Ontology(())
    before = replace(before, slots=before.slots or (_NAME,))
    if options.timezone and options.timezone not in available_timezones():
        raise InvalidInputError(
            f"--timezone: {options.timezone!r} is not known; give a name such as Europe/Madrid"
        )
    if given:
        filled = {
            slot for venue in (stored.rows if stored else ()) for slot in venue.fields if "@" not in slot
        }
        if strays := filled - given.by_name.keys():
            raise BadFileError(
                f"the stored venues fill slots that {options.ontology} lacks ({', '.join(sorted(strays))}); "
                "add them to it, or import the venues again with --replace to drop them"
            )
    else:
        given = next((sheet.ontology for sheet in sheets if sheet.ontology), before)
        others = (slot for slot in before.slots if slot.name not in given.by_name)
        given = replace(given, slots=(*given.slots, *others))
    credits = [*before.attribution, *given.attribution, *options.attribution]
    credits += [credit for sheet in sheets for credit in sheet.attribution]
    return replace(
        given,
        town=options.town or given.town,
        timezone=options.timezone or given.timezone or before.timezone,
        contact=text_of(options.contact) or given.contact or before.contact,
        languages=options.languages or given.languages,
        greetings=options.greetings or given.greetings,
        attribution=_without_repeats(credits),
    )


def _without_repeats(credits: list[str]) -> tuple[str, ...]:
    """Each tool words OpenStreetMap's credit in its own way, and ours says all that they do."""
    repeats = _OSM_CREDIT.fullmatch if OSM_CREDIT in credits else lambda credit: False
    return tuple(credit for credit in dict.fromkeys(credits) if credit == OSM_CREDIT or not repeats(credit))


def parse_ontology(label: str, document: Any) -> Ontology:
    if isinstance(document, dict):
        document = document.get("ontology", document)
    try:
        if isinstance(document, dict) and "informable" in document:
            ontology = _from_dstc(msgspec.convert(document, _Dstc))
        else:
            if isinstance(document, dict) and (version := document.pop("format", FORMAT)) != FORMAT:
                raise BadFileError(
                    f"{label} is in format {version}; this version of buds reads format {FORMAT}"
                )
            ontology = msgspec.convert(document, Ontology)
    except msgspec.ValidationError as error:
        raise BadFileError(f"{label} is not an ontology: {error}") from error
    if "name" not in ontology.by_name:
        ontology = replace(ontology, slots=(*ontology.slots, _NAME))
    ontology = replace(ontology, slots=tuple(map(_with_members_renamed, ontology.slots)))
    if ontology.timezone and ontology.timezone not in available_timezones():
        raise BadFileError(f"{label}: the timezone {ontology.timezone!r} is not a name such as Europe/Madrid")
    for slot in ontology.slots:
        if fault := _fault(slot, ontology):
            raise BadFileError(f"{label}: the slot {slot.name!r} {fault}")
    return ontology


def _with_members_renamed(slot: Slot) -> Slot:
    """A renamed type stays in its groups, by its old name's alias. One that was deleted leaves them."""
    groups = {name: tuple(filter(None, map(slot.spelling, members))) for name, members in slot.groups.items()}
    return (
        replace(slot, groups={name: groups[name] for name in groups if name in slot.values})
        if groups
        else slot
    )


def _from_dstc(dstc: _Dstc) -> Ontology:
    slots = {"name": _NAME}
    for name, values in dstc.informable.items():
        spelt = {fold(value): value for value in map(text_of, values) if fold(value) not in _NO_VALUE}
        slots[fold(name)] = Slot(fold(name), True, tuple(spelt.values()))
    asked = (fold(name) for name in dstc.requestable if fold(name) not in PARTS)
    slots |= {name: Slot(name) for name in asked if name not in slots}
    return Ontology(in_order(slots.values()), noun=dstc.type if isinstance(dstc.type, str) else "place")


def _fault(slot: Slot, ontology: Ontology) -> str:
    if not re.fullmatch(r"\w[\w.-]*", slot.name) or slot.name != fold(slot.name) or slot.name in RESERVED:
        return "needs another name: one lower-case word, and none of " + ", ".join(sorted(RESERVED))
    if ontology.by_name[slot.name] is not slot:
        return "is listed twice"
    if slot.name == "name" and not slot.searchable:
        return "must be searchable"
    if not all(map(fold, slot.values)):
        return "has an empty value"
    if strays := slot.aliases.keys() - set(slot.values):
        return f"has aliases for {min(strays)!r}, which is not one of its values"
    kinds = ontology.informable.get("type")
    if strays := set(slot.types) - set(kinds.values if kinds and slot is not kinds else ()):
        return f"applies to the type {min(strays)!r}, which is not a value of `type` above it"
    meanings = {(fold(v), v) for v in slot.values} | {
        (fold(a), v) for v, said in slot.aliases.items() for a in said
    }
    for word, count in Counter(word for word, _ in meanings).most_common(1):
        if count > 1:
            return f"gives {word!r} more than one meaning; list it once, as a value or as an alias"
    return ""
