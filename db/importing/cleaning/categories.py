"""From a file's categories to a venue's types and foods."""

import re
from collections.abc import Collection
from functools import lru_cache

from db.importing.data import Values
from db.text import key
from db.vocabulary.types import (
    GENERIC,
    TYPES,
    broader_type,
    cuisine_in,
    groups_of,
    possible_types,
    type_in_name,
)
from ontology.schema import Group

_DEMONYM = re.compile(r"\w{3,}(ese|ian|ean|can|ish|i)")
_MAKERS = ("distillery", "brewery", "winery")  # unlike a castle or a garden, seldom just a name


def foods_among(categories: Collection[str]) -> dict[str, str]:
    """The categories that name a cuisine, each with its food. Among many such, any nationality is one too."""
    foods = {category: food for category in categories if (food := cuisine_in(category))}
    if 2 * len(foods) >= len(categories):
        others = (category for category in categories if not possible_types(category))
        foods = {category: category for category in others if _DEMONYM.fullmatch(category)} | foods
    return foods


def types_and_foods(categories: Values, foods: dict[str, str]) -> tuple[Values, Values]:
    """One venue's types, starting with the one to say, and its foods. A cuisine alone means a restaurant."""
    served = tuple(dict.fromkeys(foods[category] for category in categories if category in foods))
    kinds = [c for c in categories if c not in foods and c != "food" and key(c) not in GENERIC]
    kinds += [kind for category in categories if category in foods for kind in _named_with_food(category)]
    if (served or "food" in categories) and not any(map(groups_of, kinds)):
        kinds.insert(0, "restaurant")
    implied = {
        group for kind in kinds if TYPES.meaning(kind) not in tuple(Group) for group in groups_of(kind)
    }
    kinds = [kind for kind in kinds if TYPES.meaning(kind) not in implied]  # as "place to stay" is by "hotel"
    return tuple(dict.fromkeys(each for kind in _in_order(kinds) for each in _with_broader(kind))), served


def named_type_first(kinds: Values, name: str) -> Values:
    """A "St Mary's Church" that is listed as a monastery and a church is first of all a church.

    A "Teeling Distillery" that is listed only as a restaurant and as some looser things is a distillery.
    """
    named = type_in_name(name)
    fitting = (
        kind for meant in (named, broader_type(named)) for kind in kinds if meant in possible_types(kind)
    )
    first = next(fitting, None) if named else None
    if named and not first and named in _MAKERS and _is_more_than_an_eatery(kinds):
        first = named
    return (first, *(kind for kind in kinds if kind != first)) if first else kinds


def _is_more_than_an_eatery(kinds: Values) -> bool:
    """Whether a place to eat or drink comes first, though some other kind is of sight."""
    first, *others = map(groups_of, kinds)
    return bool({Group.EAT, Group.DRINK}.intersection(first)) and any(Group.SEE in each for each in others)


def _in_order(kinds: list[str]) -> list[str]:
    """The file's order, but that groups and mere tags, such as "family friendly", come last.

    A known type goes ahead of a looser category that holds it, as "castle" does of "houses and castles".
    """

    def place(kind: str) -> tuple[bool, int, bool]:
        meant = set(possible_types(kind))
        first = next((at for at, other in enumerate(kinds) if meant & {*possible_types(other)}), len(kinds))
        return TYPES.meaning(kind) in tuple(Group), first, not TYPES.spelling(kind)

    return sorted(kinds, key=place)


def _named_with_food(category: str) -> list[str]:
    """A "tapas bar" is a place to eat, whatever else it is."""
    return ["restaurant"] * bool(possible_types(category))


@lru_cache(maxsize=4096)
def _with_broader(kind: str) -> Values:
    """The English word comes first where the file's words are in another language."""
    if (meaning := TYPES.meaning(kind)) in tuple(Group):
        return (str(meaning),)
    if not (broader := broader_type(kind)):
        return (kind,)
    foreign = not TYPES.spelling(kind) and TYPES.spelling(kind.split()[0]) == broader != kind.split()[0]
    return (broader, kind) if foreign and not kind.startswith(f"{broader}s ") else (kind, broader)
