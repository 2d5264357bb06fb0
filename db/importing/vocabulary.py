"""What the importer knows of fields, headings, types and tags. The long lists are in vocabulary.toml."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from itertools import pairwise

from db.importing.text import key, words
from ontology.schema import Slot

ASKED_IN_ORDER = ("type", "food", "stars", "drinks", "area", "pricerange", "music", "near")
PLACES = ("neighbourhood", "region", "locality")  # each can stand in for `area`, the likeliest first
LISTS = frozenset({"type", "food", "drinks", "music", "near", "alias"})  # a cell may hold several values
# Fields that go to make others, and are never slots.
ADDRESS_PARTS = frozenset({"street", "streettype", "housenumber"})
PARTS = ADDRESS_PARTS | {"id", "attribution", "lat", "lon", "point"}
# The API and the acts give these names another meaning.
RESERVED = frozenset({"this", "slot", "count", "method", "limit", "offset"})

_KNOWN = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))
# Inside a longer phrase these mostly mean something else: a sports club, a police station.
_VAGUE = {"club", "station", "pool", "flat", "coffee", "landmark", "sight"}


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


_VALUES: dict[str, dict[str, str]] = _KNOWN["values"] | {
    "type": _KNOWN["types"]["everyday"] | _KNOWN["types"]["sights"]
}

# Heading -> its field, and how far it is from that field's best heading.
HEADINGS = {
    key(heading): (field, rank)
    for field, headings in _KNOWN["columns"].items()
    for rank, heading in enumerate(_items(headings))
}
# Slot -> groups of English words that mean the same.
SYNONYMS = {
    slot: [(value, *_items(others.split("|")[0])) for value, others in values.items()]
    for slot, values in _VALUES.items()
}
# Slot -> a file's word -> the value to store. English words stay as they are.
_STANDARD = {
    slot: {key(word): value for value, others in values.items() for word in _items(others.split("|")[1])}
    | {key(word): word for group in SYNONYMS[slot] for word in reversed(group)}
    for slot, values in _VALUES.items()
}
SIGHTS = {key(word) for group in SYNONYMS["type"] if group[0] in _KNOWN["types"]["sights"] for word in group}
OSM_TYPES = {
    (tag, item.split(": ")[0]): item.split(": ")[-1].replace("_", " ")
    for tag, items in _KNOWN["osm"].items()
    for item in _items(items)
}

SECTIONS = {key(heading) for heading in _items(_KNOWN["categories"]["sections"])}
_PLACE_NOUNS = {key(word) for group in SYNONYMS["type"] for word in group}
_PLACE_NOUNS |= set(_items(_KNOWN["categories"]["nouns"]))

LABELS = {slot: _items(labels) for slot, labels in _KNOWN["labels"].items()}
FLAGS = _items(_KNOWN["flags"]["slots"])
_YES_OR_NO = {word: value for value in ("true", "false") for word in _items(_KNOWN["flags"][value])}


def standard(slot: str, text: str) -> str | None:
    """The usual spelling of a known value: "Museos" is "museum"."""
    known = _STANDARD[slot]
    if any(text.lower() in group for group in SYNONYMS[slot]):
        return text.lower()
    return next((known[form] for form in _singulars(key(text)) if form in known), None)


def types_named(text: str) -> list[str]:
    """The known types that a phrase such as "madrid-museums" mentions."""
    found = words(text)
    phrases = [*map(" ".join, pairwise(found)), *found]
    named = (standard("type", phrase) for phrase in phrases)
    return list(dict.fromkeys(kind for kind in named if kind and kind not in _VAGUE))


def singular_type(category: str) -> str | None:
    """What to call one venue of a category in the plural: one of "pubs & inns" is a "pub or inn"."""
    if not re.fullmatch(r"[\w &/,'-]+", category):
        return None
    parts = re.split(r" & | and | ?[/,] ?", category)
    ones = list(map(_singular, parts))
    if not all(ones):  # the "and" of "fish and chip shops" joins no two types
        parts, ones = [category], [_singular(category) if " " in parts[-1] else ""]
    return " or ".join(ones) if all(ones) and ones != parts else None


def yes_or_no(text: str) -> str | None:
    return _YES_OR_NO.get(key(text))


def in_order(slots: Iterable[Slot]) -> tuple[Slot, ...]:
    """As a guide would ask."""
    rank = {name: at for at, name in enumerate(ASKED_IN_ORDER)}
    return tuple(
        sorted(slots, key=lambda s: (not s.searchable, s.name == "name", rank.get(s.name, len(rank))))
    )


def _singular(phrase: str) -> str:
    """Empty unless it ends in an English word for a place."""
    start, space, last = phrase.rpartition(" ")
    return next((start + space + one for one in _singulars(last) if key(one) in _PLACE_NOUNS), "")


def _singulars(word: str) -> tuple[str, ...]:
    """The word, and what it might be the plural of."""
    return word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)
