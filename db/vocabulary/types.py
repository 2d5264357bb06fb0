"""Types of venue: what a file's category means, and where it belongs in the tree of types."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from db.text import key, words
from db.vocabulary.fields import FOODS
from db.vocabulary.lists import Thesaurus, items, keys, load, pairs, singulars
from ontology.schema import Group

_KNOWN = load("types")
_FAMILIES: dict[str, dict[str, str]] = _KNOWN["types"]
_CATEGORIES = _KNOWN["categories"]

TYPES = Thesaurus({kind: said for family in _FAMILIES.values() for kind, said in family.items()})
SECTIONS = keys(_CATEGORIES["sections"])
GENERIC = keys(_CATEGORIES["generic"])
OSM_TYPES = {
    (tag, value): kind.replace("_", " ")
    for tag, listed in _KNOWN["osm"].items()
    for value, kind in pairs(listed).items()
}

_MEMBERS = {
    Group.EAT: {*_FAMILIES["eat"], "snack bar"},
    Group.DRINK: {*_FAMILIES["drink"]},
    Group.STAY: {*_FAMILIES["stay"]},
    Group.SEE: {*_FAMILIES["sights"], *_FAMILIES["outings"], "nightclub"},
}
_LANDMARKS = {*_FAMILIES["sights"], *_FAMILIES["stations"], Group.SEE}
_VAGUE = keys(_CATEGORIES["vague"])
_SUBJECTS = items(_CATEGORIES["subjects"])
_CUISINES = keys(_CATEGORIES["cuisines"])
_PLACE_NOUNS = {*map(key, TYPES.synonyms), *items(_CATEGORIES["nouns"])}
_ALTERNATIVES = re.compile(r"[/,&()+]| (?:and|or|und|oder|y|o|et|ou|e) ")
_ABOUT_FOOD = re.compile(
    r"\b(restaurants?|restaurantes?|ristorante|cuisine|food|bars?|kuche|cocina|cucina)\b"
)
_AFTER_A_NAME = re.compile(r"[,(:]| - ")
_LONGEST_TYPE = 3  # words
_SHORTEST_ENDING = 5  # letters of a type that ends a compound, as in "Kunstmuseum"


def types_named(text: str) -> list[str]:
    """The known types that a phrase such as "madrid-museums" mentions."""
    return list(dict.fromkeys(kind for _, _, kind in _mentions(words(text))))


def type_in_name(name: str) -> str:
    """What a venue's name says that it is, or "": "Museum Cafe, Leeds" is a cafe."""
    return _head(_AFTER_A_NAME.split(name)[0]) or ""


@lru_cache(maxsize=4096)
def broader_type(category: str) -> str | None:
    """The known type that every venue of a category is: a "wine bar" is a bar, and a "museo naval" a museum.

    A category such as "houses and castles" has none.
    """
    if kind := TYPES.meaning(category):
        broader: str | None = _KNOWN["broader"].get(kind)
        return broader
    is_one_type = not _ALTERNATIVES.search(category) and len(types_named(category)) == 1
    return head if is_one_type and (head := _head(category)) not in _SUBJECTS else None


@lru_cache(maxsize=4096)
def possible_types(category: str) -> tuple[str, ...]:
    """The known types that a venue of a category may be: both, for "art gallery/museum"."""
    if kind := TYPES.meaning(category):
        return (kind,)
    found = ([head] if (head := _head(part)) else types_named(part) for part in _ALTERNATIVES.split(category))
    return tuple(dict.fromkeys(kind for kinds in found for kind in kinds))


def groups_of(category: str) -> list[Group]:
    kinds = possible_types(category)
    return [group for group, members in _MEMBERS.items() if group in kinds or members.intersection(kinds)]


def is_another_sort(word: str, categories: Sequence[str]) -> bool:
    """Whether the word is for a place unlike these: a "hotel" is unlike a castle, but not a guest house."""
    if not categories or key(word) not in _PLACE_NOUNS:
        return False
    is_own = any(word in words(each) or TYPES.meaning(word) in possible_types(each) for each in categories)
    return not is_own and set(groups_of(word)).isdisjoint(chain(*map(groups_of, categories)))


def is_landmark(category: str) -> bool:
    return not _LANDMARKS.isdisjoint(possible_types(category))


def cuisine_in(category: str) -> str | None:
    """The food that a category names, as "Thai", "thai restaurant" and "Uyghur cuisine" do."""
    if TYPES.spelling(category):
        return None
    plain = " ".join(words(category.partition("(")[0]))
    for text in (plain, " ".join(_ABOUT_FOOD.sub("", plain).split()), plain.removesuffix(" restaurant")):
        if food := FOODS.meaning(text) or next((one for one in singulars(text) if key(one) in _CUISINES), ""):
            return food
    return plain.removesuffix(" cuisine") if plain.endswith(" cuisine") else None


def singular_type(category: str) -> str | None:
    """What to call one venue of a category in the plural: one of "pubs & inns" is a "pub or inn"."""
    if not re.fullmatch(r"[\w &/,'-]+", category):
        return None
    parts = re.split(r" & | and | ?[/,] ?", category)
    ones = list(map(_singular, parts))
    if not all(ones):  # the "and" of "fish and chip shops" joins no two types
        parts, ones = [category], [_singular(category) if " " in parts[-1] else ""]
    return " or ".join(ones) if all(ones) and ones != parts else None


def _singular(phrase: str) -> str:
    """Empty unless it ends in an English word for a place."""
    start, space, last = phrase.rpartition(" ")
    nouns = (one for one in singulars(last) if key(one) in _PLACE_NOUNS and not (start and one in _SUBJECTS))
    return next((start + space + one for one in nouns), "")


def _head(phrase: str) -> str | None:
    """The type that a phrase is about. It comes last in English and German, first in Romance languages."""
    found = words(phrase)
    mentions = list(_mentions(found))
    if not mentions:
        return None
    (start, stop, first), (_, end, last) = mentions[0], mentions[-1]
    romance = not TYPES.foreign.keys().isdisjoint(singulars("".join(found[start:stop])))
    linked = found[stop : stop + 1] in (["of"], ["de"], ["d"], ["du"], ["di"], ["del"], ["des"], ["a"])
    if start == 0 and (romance or linked):
        return first
    return last if end == len(found) else None


def _mentions(found: list[str]) -> Iterator[tuple[int, int, str]]:
    """Where each known type starts and stops among some words. The longest wins: a "car park" is no park."""
    start = 0
    while start < len(found):
        stops = range(min(start + _LONGEST_TYPE, len(found)), start, -1)
        named = ((stop, _type_called(" ".join(found[start:stop]))) for stop in stops)
        stop, kind = next(((stop, kind) for stop, kind in named if kind), (start + 1, None))
        if kind:
            yield start, stop, kind
        start = stop


def _type_called(phrase: str) -> str | None:
    if not _VAGUE.isdisjoint(singulars(phrase)):
        return None
    compound = " " not in phrase and len(phrase) < 30
    endings = [phrase[at:] for at in range(4, len(phrase) - _SHORTEST_ENDING + 1)] if compound else []
    return next(
        filter(
            None,
            map(TYPES.meaning, [phrase, *(e for e in endings if e not in _VAGUE and e not in _SUBJECTS)]),
        ),
        None,
    )


def is_several_kinds(category: str) -> bool:
    """Such as "zoos and aquariums" or "gallery/museum"."""
    return bool(re.search("[,/&]| and | or ", category))
