"""A town's slots and values, and the goal tree that they form."""

from functools import cached_property

from msgspec import Struct

from ontology.acts import DONTCARE, HERE, Act, fold

METHODS = ("none", "byconstraints", "byname", "byalternatives", "finished")
LOCAL_PLACES = ("neighbourhood", "locality", "region", "near")  # slots whose values are local names
PLACES = ("area", *LOCAL_PLACES)

_NO_PREFERENCE = dict.fromkeys([DONTCARE, "dont care", "don't care", "do n't care"], DONTCARE)


class Slot(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """Something that a venue can have. Every slot can be asked for; a searchable one is also a goal."""

    name: str
    searchable: bool = False
    values: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # the values of `type` that it applies to; empty means all
    label: str = ""  # what the system calls it, where the usual wording will not do
    words: tuple[str, ...] = ()  # what else callers call it
    aliases: dict[str, tuple[str, ...]] = {}  # what else callers call each value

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
            **({HERE: HERE} if self.name == "near" else {}),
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

    @cached_property
    def by_name(self) -> dict[str, Slot]:
        return {slot.name: slot for slot in self.slots}

    @cached_property
    def informable(self) -> dict[str, Slot]:
        return {slot.name: slot for slot in self.slots if slot.searchable}

    @cached_property
    def constraints(self) -> tuple[str, ...]:
        """The slots that describe a venue rather than name it."""
        return tuple(name for name in self.informable if name != "name")

    @cached_property
    def excluded_types(self) -> dict[str, frozenset[str]]:
        """For each goal that hangs from `type`, the types under which it is N/A."""
        types = frozenset(self.informable["type"].values if "type" in self.informable else ())
        children = [slot for slot in self.informable.values() if not types.isdisjoint(slot.types)]
        return {slot.name: types.difference(slot.types) for slot in children}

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
        if slot.name == "name":
            return {"parent": "method", "when": ["byname"]}
        if slot.name in self.excluded_types:
            return {"parent": "type", "when": list(slot.types)}
        return {"parent": "method", "when": ["byconstraints", "byalternatives"]}
