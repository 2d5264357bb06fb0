"""Step 5: growing an ontology to cover some venues: what can be searched, its values, and the goal tree."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from db.importing.data import MAX_COLUMNS, Options, Row, held
from db.importing.text import key
from db.importing.vocabulary import (
    ASKED_IN_ORDER,
    HEADINGS,
    LABELS,
    PLACES,
    SYNONYMS,
    in_order,
    singular_type,
    types_named,
)
from db.venue import Venue
from ontology.acts import fold
from ontology.errors import InvalidInputError
from ontology.schema import Ontology, Slot

_OF_SOME_TYPES = ("food", "stars", "drinks", "music")
_FLAG = ("true", "false")
_MOST_CHOICES = 30
_FEW_COLUMNS = 12
_ANY_PLACE = "place"
_CENTRE = re.compile("^(city|town)?cent(re|er)$")


def derive(
    start: Ontology, town: dict[str, Venue], old: dict[str, Venue], rows: list[Row], options: Options
) -> tuple[Ontology, list[Venue]]:
    """The ontology of a town that was `old` before these rows, and its venues in that spelling."""
    names, venues = start.by_name["name"], list(town.values())
    if options.ontology:  # a name that it lists only as an alias has been changed
        venues = [replace(venue, name=names.spelling(venue.name) or venue.name) for venue in venues]
    gone = {venue.name for venue in old.values()} - {venue.name for venue in venues}
    # The extra columns of a wide table are mostly clerical, and would make odd questions.
    guess = all(row.sheet.origin == "venues" or len(row.sheet.header) <= _FEW_COLUMNS for row in rows)
    ontology, venues = cover(without_names(start, gone), venues, guess)
    if not options.ontology and "near" not in ontology.by_name and any(v.lat is not None for v in venues):
        # "Near here" has a meaning even where there is no landmark.
        ontology = replace(ontology, slots=in_order([*ontology.slots, Slot("near", searchable=True)]))
    return replace(ontology, noun=_noun(ontology, venues, options.type)), venues


def cover(ontology: Ontology, venues: Sequence[Venue], guess: bool = False) -> tuple[Ontology, list[Venue]]:
    """The ontology with the venues' slots and values added, and the venues in its spelling.

    Slots that need no change stay the same objects. With `guess`, a new slot with a few repeated values
    is searchable even if its name means nothing to the importer.
    """
    counts = _count_values(venues)
    slots = dict(ontology.by_name)
    respelt: dict[str, dict[str, str]] = {}
    for name, values in counts.items():
        slot = slots.get(name) or _new_slot(name, _is_searchable(name, values, guess))
        slots[name], respelt[name] = _with_values(slot, values) if slot.searchable else (slot, {})
    if len(slots) > MAX_COLUMNS:
        raise InvalidInputError(f"a town has at most {MAX_COLUMNS} slots, and this would make {len(slots)}")
    respelt = {name: spellings for name, spellings in respelt.items() if spellings}
    venues = [_respell(venue, respelt) for venue in venues]
    slots["name"] = _with_aliases(slots["name"], ((v.name, a) for v in venues for a in v.values("alias")))
    if "type" in slots:
        slots = {name: _with_types(slot, slots["type"], ontology, venues) for name, slot in slots.items()}
    ordered = slots.values() if len(slots) == len(ontology.slots) else in_order(slots.values())
    wording = _singular_nouns(slots.get("type"), ontology) | ontology.wording
    return replace(ontology, slots=tuple(ordered), wording=wording), list(map(_without_blanks, venues))


def without_names(ontology: Ontology, names: Collection[str]) -> Ontology:
    if not names:
        return ontology
    old = ontology.by_name["name"]
    values = tuple(value for value in old.values if value not in names)
    new = replace(old, values=values, aliases={v: a for v, a in old.aliases.items() if v not in names})
    return replace(ontology, slots=tuple(new if slot is old else slot for slot in ontology.slots))


def _singular_nouns(kinds: Slot | None, before: Ontology) -> dict[str, str]:
    """Wording for new types in the plural, so that no reply says "is a pubs & inns"."""
    old = before.by_name.get("type")
    new = set(kinds.values) - set(old.values if old else ()) if kinds and kinds is not old else set()
    return {f"noun.{kind}": one for kind in sorted(new) if (one := singular_type(kind))}


def _count_values(venues: Sequence[Venue]) -> dict[str, Counter[str]]:
    found: dict[str, list[str]] = defaultdict(list, name=[venue.name for venue in venues])
    for venue in venues:
        for slot, value in venue.fields.items():
            found[slot] += (value,) if isinstance(value, str) else value
    return {slot: Counter(values) for slot, values in found.items() if values and slot != "alias"}


def _new_slot(name: str, searchable: bool) -> Slot:
    label, *others = LABELS.get(name, [""])
    return Slot(name, searchable, label=label, words=tuple(others))


def _is_searchable(name: str, values: Counter[str], guess: bool) -> bool:
    if name in ASKED_IN_ORDER or values.keys() <= set(_FLAG):
        return True
    if name in PLACES:
        return len(set(map(key, values))) > 1
    choices = 1 < len(values) <= min(_MOST_CHOICES, values.total() / 2)
    wordy = all(len(value) <= 40 and value[0].isalpha() for value in values)
    return guess and choices and wordy and key(name) not in HEADINGS


def _with_values(slot: Slot, counts: Counter[str]) -> tuple[Slot, dict[str, str]]:
    """Also each spelling that must change. Among new spellings of one value, the commonest wins."""
    loose = slot.name in ("type", "food", "area", *PLACES)  # here accents and hyphens make no difference
    spelt = {_loosely(value): value for value in slot.values} if loose else {}
    known, respelt = len(spelt), {}
    for text, _ in counts.most_common():
        value = slot.spelling(text)
        if not value or (slot.name == "name" and fold(value) != fold(text)):  # another venue's alias
            value = spelt.setdefault((loose and _loosely(text)) or fold(text), text)
        if value != text:
            respelt[text] = value
    if new := list(spelt.values())[known:]:
        flag = not slot.values and set(new) <= set(_FLAG)
        slot = replace(slot, values=_FLAG if flag else slot.values + tuple(sorted(new)))
        slot = _with_aliases(slot, _usual_aliases(slot.name, new))
    return slot, respelt


def _loosely(text: str) -> str:
    """A caller who asks for the centre must also be offered what is in the "Town Centre"."""
    return _CENTRE.sub("centre", key(text))


def _usual_aliases(slot: str, values: list[str]) -> Iterable[tuple[str, str]]:
    groups = {word: group for group in SYNONYMS.get(slot, ()) for word in group}
    yield from ((value, word) for value in values for word in groups.get(value, ()))
    if slot in ("area", *PLACES):  # "CBD" for "Melbourne (CBD)", unless other areas are "Melbourne" too
        parts = [
            (v, part.strip()) for v in values if "(" in v for part in re.split("[()]", v) if part.strip()
        ]
        uses = Counter(part for _, part in parts)
        yield from ((value, part) for value, part in parts if uses[part] == 1)
    if slot == "type":  # a caller says "park" for "informal outdoor facility (park/garden)"
        for value in sorted(values, key=lambda value: value.count(" ") > 1):
            if value not in groups:
                yield from ((value, word) for named in types_named(value) for word in groups[named])


def _with_aliases(slot: Slot, pairs: Iterable[tuple[str, str]]) -> Slot:
    """An alias is taken only if it means nothing else yet."""
    fresh: dict[str, tuple[str, str]] = {}
    for value, alias in pairs:
        if not slot.spelling(alias):
            fresh.setdefault(fold(alias), (value, alias))
    if not fresh:
        return slot
    aliases = dict(slot.aliases)
    for value, alias in fresh.values():
        aliases[value] = (*aliases.get(value, ()), alias)
    return replace(slot, aliases=aliases)


def _with_types(slot: Slot, kinds: Slot, before: Ontology, venues: Sequence[Venue]) -> Slot:
    """Hang a slot from the types that have it. Any place may have an area, a price or wifi."""
    types = set(slot.types)
    if not types:
        universal = slot.name in ("name", *ASKED_IN_ORDER, *PLACES) and slot.name not in _OF_SOME_TYPES
        if universal or slot.is_flag or not slot.searchable:
            return slot
        if slot.name in before.by_name:
            types = set(before.by_name.get("type", kinds).values)
    having = {venue.values("type") for venue in venues if venue.fields.get(slot.name)}
    for own in sorted(having, key=lambda own: (len(own), own)):
        if types.isdisjoint(own):
            types.update(own)
    listed = () if types >= set(kinds.values) else tuple(kind for kind in kinds.values if kind in types)
    return slot if set(listed) == set(slot.types) else replace(slot, types=listed)


def _respell(venue: Venue, respelt: dict[str, dict[str, str]]) -> Venue:
    for slot, spellings in respelt.items():
        if not spellings.keys().isdisjoint(venue.values(slot)):
            values = tuple(dict.fromkeys(spellings.get(value, value) for value in venue.values(slot)))
            if slot == "name":
                venue = replace(venue, name=values[0])
            else:
                venue = replace(venue, fields=venue.fields | {slot: held(values)})
    return venue


def _without_blanks(venue: Venue) -> Venue:
    if all(venue.fields.values()) and "alias" not in venue.fields:
        return venue
    return replace(venue, fields={s: value for s, value in venue.fields.items() if value and s != "alias"})


def _noun(ontology: Ontology, venues: list[Venue], kind: str) -> str:
    types = ontology.by_name["type"].values if "type" in ontology.by_name else ()
    if ontology.noun not in (_ANY_PLACE, *types):  # the operator chose it
        return ontology.noun
    if types:
        return types[0] if len(types) == 1 else _ANY_PLACE
    if kind or 2 * sum("food" in venue.fields for venue in venues) > len(venues):
        return kind or "restaurant"
    placed = len(ontology.slots) <= 3 or ontology.by_name.keys() & {"addr", "area", "near", "phone"}
    return _ANY_PLACE if placed else "item"
