"""What a column's heading says, before its cells are looked at."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from db.text import key, words
from db.vocabulary.fields import FLAGS
from db.vocabulary.lists import items, keys, load, pairs
from db.vocabulary.types import TYPES, cuisine_in

_KNOWN = load("headings")
_WORDS = {name: keys(listed) for name, listed in _KNOWN["words"].items()}

# Heading -> its field, and how far it is from that field's best heading.
HEADINGS = {
    key(heading): (field, rank)
    for field, headings in _KNOWN["columns"].items()
    for rank, heading in enumerate(items(headings))
} | {field: (field, 0) for field in _KNOWN["columns"]}
FIELDS = frozenset(_KNOWN["columns"])
PRIVATE_NOTE = re.compile(rf"\b({'|'.join(items(_KNOWN['words']['private_notes']))})\b", re.I)

_LANGUAGES = pairs(_KNOWN["languages"]["codes"]) | pairs(_KNOWN["languages"]["names"])
_WEEKDAYS = {name: day for day, names in _KNOWN["weekdays"].items() for name in items(names)}
# In a heading such as "Nom du musée" or "District name", the words' fields are tried in this order.
_BY_ONE_WORD = [
    "food",
    "comment",
    "type",
    "email",
    "website",
    "lat",
    "lon",
    "point",
    "phone",
    "postcode",
    "hours",
]
_BY_ONE_WORD += ["stars", "area", "neighbourhood", "locality", "region", "street", "addr", "name", *FLAGS]
_FIELD_WORDS = {
    word: field
    for word, (field, _) in HEADINGS.items()
    if field in _BY_ONE_WORD and word not in _WORDS["too_common"]
}
_SINGLE_WORDS = {key(h) for listed in _KNOWN["columns"].values() for h in items(listed) if " " not in h}
_ENDINGS = {word: field for word, field in _FIELD_WORDS.items() if len(word) > 3}
_ENDINGS |= pairs(_KNOWN["words"]["endings"])
_AXES = pairs(_KNOWN["words"]["axes"])
_PUBLIC_WORDS = _WORDS["public"] | _WORDS["public_filler"] | _WORDS["filler"]
_PRIVATE_STEM = re.compile("(" + "|".join(word for word in _WORDS["private"] if len(word) > 5) + ")(?!at|et)")
_SOMEONES = re.compile(r"\b(contact|first|last|given|family) name\b|\bhome (phone|tel|address|number)")
_GROUPS_OF_FIELDS = ("addr", "point", "name", "near", "transport")  # in JSON, these may hold other fields
_ONLY_THE_VENUES_OWN = ("id", "alias", "type", "comment", "closed")  # "address.type" is no type of venue
_PATH = re.compile(r"(?<=\w\w)\.(?=[^\W\d]\w)")
_LANGUAGE_SUFFIX = re.compile(r"(.{2,}?)[\s_:@(\[-]+([a-z]{2,7})(?:[-_][a-z]{2,4})?[)\]]?", re.I)


class Strength(IntEnum):
    """How surely a column holds a field. Cells can add enough to lift a column by one step."""

    CELLS_ALONE = 20
    PART_OF_A_WORD = 40
    WORD = 60
    WEAK_HEADING = 75
    HEADING = 100


class Heading(NamedTuple):
    words: list[str]  # without the language
    claims: dict[str, float]  # the fields that it may name, each with a `Strength`
    language: str
    weekday: str

    @property
    def is_private(self) -> bool:
        """Whether it is the office's own business, as "Owner's mobile" is and "Private parking" is not."""
        if self.is_public or "".join(self.words) in HEADINGS:
            return False
        text = " ".join(self.words)
        private = not _WORDS["private"].isdisjoint(self.words)
        return private or bool(_PRIVATE_STEM.search(text) or _SOMEONES.search(text))

    @property
    def is_clerical(self) -> bool:
        is_usual = "".join(self.words) in HEADINGS or "postcode" in self.claims
        return not is_usual and not _WORDS["clerical"].isdisjoint(self.words)

    @property
    def is_public(self) -> bool:
        """Whether it plainly names a fact for visitors, such as "Meals served"."""
        parts = [part for word in self.words for part in _public_parts(word) or ("?",)]
        return "?" not in parts and not _WORDS["public"].isdisjoint(parts) and "name" not in parts

    @property
    def is_public_flag(self) -> bool:
        """Whether it would be a fact for visitors if it held yes or no, as "Horses welcome" would."""
        if self.words[:1] == ["no"]:  # "No dogs" is as public as "Dogs"
            return self._replace(words=self.words[1:]).is_public
        thing = " ".join(word for word in self.words if word not in _PUBLIC_WORDS)
        return bool(TYPES.spelling(thing) or cuisine_in(thing) or _WORDS["offering"].intersection(self.words))

    def is_only_about(self, field: str) -> bool:
        """Whether its other words are idle, as in "Short description" but not "Fault description"."""
        if field in FLAGS and self.words[:1] == ["no"]:  # a yes under "No dogs" allows none
            return False
        harmless = _WORDS["harmless"] | _WORDS["offering"] if field in FLAGS else frozenset()
        others = (word for word in self.words if _FIELD_WORDS.get(word) != field and word not in harmless)
        return all(_is_idle(word) or _is_idle(_without_ending(word, field)) for word in others)

    @property
    def stem(self) -> str:
        """The same for "Cuisine", "Cuisine 2" and "Other cuisine"."""
        return "".join(word.rstrip("0123456789") for word in self.words if word not in _WORDS["ordinals"])


@lru_cache(maxsize=1024)
def read_heading(text: str) -> Heading:
    """`text` is a table's heading, or a path into JSON such as "contact.phone"."""
    path, language = _without_language(_PATH.split(text[:200]))
    depth = len(path)
    while len(path) > 1 and key(path[0]) in _WORDS["wrappers"]:
        del path[0]
    found = [word for part in path for word in heading_words(part)]
    days = [_WEEKDAYS[word] for word in found if word in _WEEKDAYS]
    others = (word for word in found if word not in _WEEKDAYS)
    if len(days) == 1 and all(_is_idle(w) or HEADINGS.get(w, ("",))[0] == "hours" for w in others):
        return Heading(found, {"hours": Strength.WEAK_HEADING}, "", days[0])
    claims = {field: strength - (depth - len(path)) for field, strength in _path_claims(path).items()}
    return Heading(found, _named_by(text) or claims, language, "")


def heading_words(text: str) -> list[str]:
    """Splits "postCode" too. A hint such as "(Y/N)" is no part of a heading."""
    text = re.sub(r"\(y(es)?/no?\)", "", text, flags=re.I)
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", text))


def _without_language(path: list[str]) -> tuple[list[str], str]:
    for at, part in enumerate(path):
        if at and (code := re.split("[-_]", part.lower())[0]) in _LANGUAGES and len(part) <= len(code) + 5:
            return path[:at] + path[at + 1 :], _LANGUAGES[code]
    ending = _LANGUAGE_SUFFIX.fullmatch(re.sub("(?<=[a-z])(?=[A-Z][A-Za-z]$)", " ", path[-1]))
    if ending and ending[2].lower() in _LANGUAGES and _claims(ending[1]):
        return [*path[:-1], ending[1]], _LANGUAGES[ending[2].lower()]
    return path, ""


def _path_claims(path: list[str]) -> dict[str, float]:
    """Under a field, a key holds that field's value ("city.name") or nothing of use ("category.id")."""
    own = _claims(path[-1])
    if len(path) == 1:
        return own
    above = _path_claims(path[:-1])
    parent = max(above, key=above.__getitem__, default="")
    holds_the_value = _WORDS["contents"].issuperset(heading_words(path[-1]))
    if parent and (holds_the_value if parent != "name" else key(path[-1]) in ("text", "value")):
        return {parent: above[parent] - 1}
    if parent and parent not in _GROUPS_OF_FIELDS and above[parent] >= Strength.WEAK_HEADING:
        return {}
    if parent == "name" or all(map(_is_idle, heading_words(path[-2]))):
        return {field: strength - 2 for field, strength in own.items()}
    return {
        field: Strength.PART_OF_A_WORD if field == "name" else strength - 4
        for field, strength in own.items()
        if field not in _ONLY_THE_VENUES_OWN or field == parent
    }


def _claims(text: str) -> dict[str, float]:
    if named := _named_by(text):
        return named
    found = heading_words(text)
    strengths = {field: Strength.PART_OF_A_WORD for word in found for field in _fields_within(word)}
    strengths |= {_AXES[word]: Strength.PART_OF_A_WORD for word in found if word in _AXES}
    strengths |= {_FIELD_WORDS[word]: Strength.WORD for word in found if word in _FIELD_WORDS}
    return {field: strengths[field] for field in _BY_ONE_WORD if field in strengths}


def _named_by(text: str) -> dict[str, float]:
    """The field whose usual heading this is, even in the plural, with a remark, or with umlauts spelt out."""
    for form in (key(text), key(text.partition("(")[0]), re.sub("(?<=[aou])e|(?<=....)s$", "", key(text))):
        if form in HEADINGS:
            field, rank = HEADINGS[form]
            return {
                field: (Strength.WEAK_HEADING if form in _WORDS["weak"] else Strength.HEADING) - rank / 10
            }
    return {}


def _fields_within(word: str) -> list[str]:
    """The fields named inside a compound or an abbreviation: "betriebsart", "latwgs84", "quarlang"."""
    if word in _FIELD_WORDS or word in _PUBLIC_WORDS:
        return []
    if not word.isascii() and word[0] >= "\u2e80":  # East Asian scripts have no spaces
        return [field for known, field in _FIELD_WORDS.items() if known[0] >= "\u2e80" and known in word]
    word = re.sub("(?<=[ou])e(?=[^ls])", "", word)
    stems = [word[:at] for at in range(3, len(word) + 1) if not word[at:].strip("0123456789")]
    stems += [word[:at] for at in range(3, len(word) - 1) if word[at:] in _WORDS["filler"]]
    found = [field for ending, field in _ENDINGS.items() if word.endswith(ending)]
    for known, field in _FIELD_WORDS.items():
        abbreviated = any(known == stem or (len(stem) > 3 and known.startswith(stem)) for stem in stems)
        if (abbreviated and known in _SINGLE_WORDS) or (len(known) > 5 and word.startswith(known)):
            found.append(field)
    return found


def _is_idle(word: str) -> bool:
    return not word or word.isdigit() or word in _WORDS["filler"] or bool(TYPES.spelling(word))


def _without_ending(word: str, field: str) -> str:
    return next((word.removesuffix(e) for e, f in _ENDINGS.items() if f == field and word.endswith(e)), word)


@lru_cache(maxsize=4096)
def _public_parts(word: str) -> tuple[str, ...]:
    """The public words that make up one such as "goodformeal", or none."""
    if word in _PUBLIC_WORDS or word.isdigit():
        return (word,)
    starts = (at for at in range(3, len(word) - 2) if word[:at] in _PUBLIC_WORDS)
    return next(((word[:at], *rest) for at in starts if (rest := _public_parts(word[at:]))), ())
