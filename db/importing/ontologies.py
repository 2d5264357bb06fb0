"""Ontology files: DSTC's, or the project's own as `buds export` writes it."""

import re
from collections import Counter
from typing import Any

import msgspec

from db.importing.cleaning import text_of
from db.importing.columns import PARTS, RESERVED
from db.importing.deriving import in_order
from ontology.acts import DONTCARE, fold
from ontology.errors import BadFileError
from ontology.schema import Ontology, Slot

FORMAT = 1

_NO_VALUE = ("", DONTCARE, "not available", "?")


class _Dstc(msgspec.Struct):
    informable: dict[str, list[str | int | float | bool]]
    requestable: list[str] = []
    type: Any = None  # PyDial names what its domain lists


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
        ontology = msgspec.structs.replace(ontology, slots=(*ontology.slots, Slot("name", searchable=True)))
    for slot in ontology.slots:
        if fault := _fault(slot, ontology):
            raise BadFileError(f"{label}: the slot {slot.name!r} {fault}")
    return ontology


def _from_dstc(dstc: _Dstc) -> Ontology:
    slots = {"name": Slot("name", searchable=True)}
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
