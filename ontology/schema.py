"""A town's slots and values, and the goal tree that they form."""

import re
from enum import StrEnum
from functools import cached_property
from typing import Literal, get_args

from msgspec import Struct, field

from ontology.acts import DONTCARE, HERE, NAME, Act, fold

METHODS = ("none", "byconstraints", "byname", "byalternatives", "finished")

Language = Literal["en", "de", "es", "fr", "it"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

FREE, CHEAP = "free", "cheap"
PRICES = (FREE, CHEAP, "moderate", "expensive")

_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_NO_PREFERENCE = dict.fromkeys([DONTCARE, "dont care", "don't care", "do n't care"], DONTCARE)


class Role(StrEnum):
    """What a slot means to the guide, whatever a town calls it."""

    NAME = "name"
    KIND = "kind"  # of place: the parent of other goals
    AREA = "area"  # a part of the town
    PLACE = "place"  # a named neighbourhood, locality or region
    LANDMARK = "landmark"
    PRICE = "price"  # a range
    TARIFF = "tariff"  # what things cost, in the office's words
    RATING = "rating"
    CUISINE = "cuisine"
    FLAG = "flag"  # true or false
    ADDRESS = "address"
    PHONE = "phone"
    HOURS = "hours"
    DESCRIPTION = "description"
    PICK = "pick"  # true where the office recommends the venue
    CLOSED = "closed"  # true where the office has marked it as closed
    OTHER = "other"


class Group(StrEnum):
    """The top of the tree of kinds."""

    EAT = "place to eat"
    DRINK = "place to drink"
    STAY = "place to stay"
    SEE = "attraction"


WHEREABOUTS = frozenset({Role.AREA, Role.PLACE, Role.LANDMARK})
USUAL_ROLES = {
    NAME: Role.NAME,
    "type": Role.KIND,
    "area": Role.AREA,
    "neighbourhood": Role.PLACE,
    "locality": Role.PLACE,
    "region": Role.PLACE,
    "near": Role.LANDMARK,
    "pricerange": Role.PRICE,
    "price": Role.TARIFF,
    "stars": Role.RATING,
    "food": Role.CUISINE,
    "addr": Role.ADDRESS,
    "phone": Role.PHONE,
    "hours": Role.HOURS,
    "comment": Role.DESCRIPTION,
    "pick": Role.PICK,
    "closed": Role.CLOSED,
}


class Slot(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """Something that a venue can have. Every slot can be asked for; a searchable one is also a goal."""

    name: str
    searchable: bool = False
    values: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # the kinds of place that it applies to; empty means all
    label: str = ""  # what the system calls it, where the usual wording will not do
    words: tuple[str, ...] = ()  # what else callers call it
    aliases: dict[str, tuple[str, ...]] = {}  # what else callers call each value
    groups: dict[str, tuple[str, ...]] = {}  # values that stand for several others: attraction, for museum...
    stated_role: Role | None = field(default=None, name="role")  # where its name is not the usual one

    @cached_property
    def role(self) -> Role:
        return self.stated_role or USUAL_ROLES.get(self.name) or (Role.FLAG if self.is_flag else Role.OTHER)

    @cached_property
    def scale(self) -> tuple[str, ...]:
        """The values that have an order, lowest first: prices, or numbers such as stars."""
        if self.role is Role.PRICE:
            return tuple(value for value in PRICES if value in self.values)
        return tuple(sorted((value for value in self.values if _NUMBER.fullmatch(value)), key=float))

    def covered(self, value: str) -> tuple[str, ...]:
        """The values that meet a wish for this one: itself and, if it is a group, its members."""
        return (value, *self.groups.get(value, ()))

    def spelling(self, text: str) -> str | None:
        """The value that `text` names, whatever its letter case, or by an alias."""
        return self._spellings.get(text) or self._spellings.get(fold(text))

    @cached_property
    def is_flag(self) -> bool:
        """Whether a venue simply has it or not, like `hasinternet`."""
        return bool(self.values) and all(value in ("true", "false") for value in self.values)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {
            **({HERE: HERE} if self.role is Role.LANDMARK else {}),
            **{fold(alias): value for value, aliases in self.aliases.items() for alias in aliases},
            **{fold(value): value for value in self.values},
            **_NO_PREFERENCE,
        }


class Ontology(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """Slots come in the order in which a guide would ask about them. `name` is always one, and searchable."""

    slots: tuple[Slot, ...]
    town: str = ""
    noun: str = "place"  # what to call a venue whose type is not known
    wording: dict[str, str] = {}  # templates that replace the built-in ones
    attribution: tuple[str, ...] = ()
    timezone: str = ""  # an IANA name; empty means the server's
    country: str = ""  # ISO 3166, for holidays and the emergency number
    language: str = "en"  # that of the office's own text
    contact: str = ""  # how to reach a person
    languages: tuple[Language, ...] = LANGUAGES  # those that visitors are served in, the default first
    greetings: dict[Language, str] = {}  # said word for word, in place of the built-in greeting

    @cached_property
    def by_name(self) -> dict[str, Slot]:
        return {slot.name: slot for slot in self.slots}

    @cached_property
    def informable(self) -> dict[str, Slot]:
        return {slot.name: slot for slot in self.slots if slot.searchable}

    def slot_for(self, role: Role) -> str:
        """The name of the first slot with this role, or "" if the town has none."""
        return self._by_role.get(role, "")

    def slots_for(self, *roles: Role) -> list[str]:
        """The same for several roles, leaving out those that the town lacks."""
        return [self._by_role[role] for role in roles if role in self._by_role]

    def slot_or_usual(self, role: Role) -> str:
        """The same, or the name that such a slot would usually have."""
        return self.slot_for(role) or next(name for name in USUAL_ROLES if USUAL_ROLES[name] is role)

    def role_of(self, slot: str) -> Role | None:
        """A slot's role or, if the town lacks the slot, the role that its name usually has."""
        return self.by_name[slot].role if slot in self.by_name else USUAL_ROLES.get(slot)

    @cached_property
    def _by_role(self) -> dict[Role, str]:
        return {slot.role: slot.name for slot in reversed(self.slots)}

    @cached_property
    def kind(self) -> str:
        """The goal that says what kind of place is wanted, or "" if the town has none."""
        return name if (name := self.slot_for(Role.KIND)) in self.informable else ""

    def kinds_in(self, group: Group) -> tuple[str, ...]:
        """A group and its members, or nothing if the town has no kinds of place."""
        return self.informable[self.kind].covered(group) if self.kind else ()

    @cached_property
    def constraints(self) -> tuple[str, ...]:
        """The slots that describe a venue rather than name it."""
        return tuple(name for name in self.informable if name != NAME)

    @cached_property
    def excluded_types(self) -> dict[str, frozenset[str]]:
        """For each goal that hangs from the kind of place, the kinds under which it is N/A."""
        if not self.kind:
            return {}
        kind = self.informable[self.kind]
        return {
            name: frozenset(v for v in kind.values if set(slot.types).isdisjoint(kind.covered(v)))
            for name, slot in self.informable.items()
            if not set(slot.types).isdisjoint(kind.values)
        }

    @cached_property
    def lacking_slots(self) -> dict[str, tuple[str, ...]]:
        """For each type, the goals that are N/A under it."""
        children = self.excluded_types
        return {
            kind: tuple(slot for slot in children if kind in children[slot])
            for kind in frozenset().union(*children.values())
        }

    @cached_property
    def checked_acts(self) -> set[Act]:
        """Acts already found to be well spelt, so that each is checked once. The values bound its size."""
        return set()

    def goal_tree(self) -> dict[str, dict[str, str | list[str]]]:
        """Each goal's parent, and the parent's values under which it applies."""
        return {name: self._branch(slot) for name, slot in self.informable.items()}

    def _branch(self, slot: Slot) -> dict[str, str | list[str]]:
        if slot.name == NAME:
            return {"parent": "method", "when": ["byname"]}
        if slot.name in self.excluded_types:
            return {"parent": self.kind, "when": list(slot.types)}
        return {"parent": "method", "when": ["byconstraints", "byalternatives"]}
