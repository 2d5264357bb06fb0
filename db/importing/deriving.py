"""Step 6: growing an ontology to cover some venues: what can be searched, its values, and the goal tree."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from db.importing.cleaning import types_in_label
from db.importing.data import MAX_COLUMNS, Options, Row, as_field
from db.importing.grouping import GROUP_WORDS, with_groups
from db.text import key
from db.venue import Venue
from db.vocabulary.fields import (
    AREAS,
    ASKED_IN_ORDER,
    FOODS,
    LABELS,
    MARKS,
    PLACES,
    PRICES,
    in_order,
)
from db.vocabulary.headings import FIELDS, HEADINGS
from db.vocabulary.types import TYPES, broader_type, possible_types, singular_type
from ontology.acts import fold
from ontology.errors import InvalidInputError
from ontology.schema import Group, Ontology, Slot

_OF_SOME_TYPES = ("food", "stars", "drinks", "music")
_FLAG = ("true", "false")
_MOST_CHOICES = 30
_ANY_PLACE = "place"
_THESAURI = {"type": TYPES, "pricerange": PRICES, "area": AREAS}
# A file that has only one of these two uses it for both.
_LOOSELY_CALLED = {"bar": "pub", "pub": "bar"}
_QUALIFIER = re.compile(r"[()]| - ")
_CENTRE = re.compile("^(city|town)?cent(re|er)$")


def derive(
    start: Ontology, town: dict[str, Venue], old: dict[str, Venue], rows: list[Row], options: Options
) -> tuple[Ontology, list[Venue]]:
    """The ontology of a town that was `old` before these rows, and its venues in that spelling."""
    names, venues = start.by_name["name"], list(town.values())
    if options.ontology:  # a name that it lists only as an alias has been changed
        venues = [replace(venue, name=names.spelling(venue.name) or venue.name) for venue in venues]
    gone = {venue.name for venue in old.values()} - {venue.name for venue in venues}
    ontology, venues = cover(without_names(start, gone), venues, guess=True, hints=_hinted_groups(rows))
    is_exact = options.ontology or any(row.sheet.ontology for row in rows)
    if (
        not is_exact and (kinds := ontology.informable.get("type")) and not kinds.groups
    ):  # from a town without a tree
        grouped = with_groups(kinds, kinds.values, _hinted_groups(rows))
        ontology = replace(
            ontology, slots=tuple(grouped if slot is kinds else slot for slot in ontology.slots)
        )
    if not options.ontology and "near" not in ontology.by_name and any(v.lat is not None for v in venues):
        # "Near here" has a meaning even where there is no landmark.
        ontology = replace(ontology, slots=in_order([*ontology.slots, Slot("near", searchable=True)]))
    return replace(ontology, noun=_noun(ontology, venues, options.type)), venues


def _hinted_groups(rows: Sequence[Row]) -> dict[str, Group]:
    """Whatever is listed in "attractions.csv" is an attraction."""
    sheets = {row.sheet.label: row.sheet for row in rows}
    named = {label: types_in_label(sheet) for label, sheet in sheets.items()}
    groups = {
        label: GROUP_WORDS[kinds[0]]
        for label, kinds in named.items()
        if kinds[:1] == kinds and GROUP_WORDS.keys() & kinds
    }
    return {
        kind: groups[row.sheet.label]
        for row in rows
        if row.sheet.label in groups
        for kind in row.venue.values("type")
    }


def cover(
    ontology: Ontology, venues: Sequence[Venue], guess: bool = False, hints: Mapping[str, Group] = {}
) -> tuple[Ontology, list[Venue]]:
    """The ontology with the venues' slots and values added, and the venues in its spelling.

    Slots that need no change stay the same objects. With `guess`, a new slot with a few repeated values
    is searchable even if its name means nothing to the importer. `hints` has the groups of unknown types.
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
    venues = [_respell(venue, respelt) for venue in venues] if respelt else venues
    slots["name"] = _with_aliases(slots["name"], _other_names(venues))
    if "type" in slots:
        before = ontology.by_name.get("type", Slot("type"))
        if slots["type"].searchable and (before.groups or not before.values):
            slots["type"] = with_groups(slots["type"], slots["type"].values[len(before.values) :], hints)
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


def _other_names(venues: Sequence[Venue]) -> Iterable[tuple[str, str]]:
    """Each venue's name with its aliases, and with its names in other languages. "Guest house" is none."""
    fields = [f for f in set().union(*(v.fields for v in venues)) if f == "alias" or f.startswith("name@")]
    named = ((v, field) for field in sorted(fields) for v in venues if v.fields.get(field))
    return (
        (venue.name, other)
        for venue, field in named
        for other in venue.values(field)
        if not TYPES.meaning(other)
    )


def _singular_nouns(kinds: Slot | None, before: Ontology) -> dict[str, str]:
    """Wording for new types in the plural, so that no reply says "is a pubs & inns"."""
    old = before.by_name.get("type")
    new = set(kinds.values) - set(old.values if old else ()) if kinds and kinds is not old else set()
    return {f"noun.{kind}": one for kind in sorted(new) if (one := singular_type(kind))}


def _count_values(venues: Sequence[Venue]) -> dict[str, Counter[str]]:
    found: dict[str, list[str]] = defaultdict(list, name=[venue.name for venue in venues])
    for venue in venues:
        for slot, value in venue.fields.items():
            if isinstance(value, str):
                found[slot].append(value)
            elif value:
                found[slot] += value
    return {slot: Counter(v) for slot, v in found.items() if v and slot != "alias" and "@" not in slot}


def _new_slot(name: str, searchable: bool) -> Slot:
    label, *others = LABELS.get(name, [""])
    return Slot(name, searchable, label=label, words=tuple(others))


def _is_searchable(name: str, values: Counter[str], guess: bool) -> bool:
    if name in MARKS:
        return False
    if name in ASKED_IN_ORDER or values.keys() <= set(_FLAG):
        return True
    if name in PLACES:
        return len(set(map(key, values))) > 1
    choices = 1 < len(values) <= min(_MOST_CHOICES, 0.75 * values.total())
    wordy = all(len(value) <= 40 and value[0].isalpha() for value in values)
    return guess and choices and wordy and key(name) not in HEADINGS


def _with_values(slot: Slot, counts: Counter[str]) -> tuple[Slot, dict[str, str]]:
    """Also each spelling that must change. Among new spellings of one value, the commonest wins."""
    if slot.name == "type":
        slot = _without_stand_ins(slot, counts)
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


def _without_stand_ins(kinds: Slot, arriving: Collection[str]) -> Slot:
    """Once the town has a museum of its own, the word no longer means "art gallery/museum"."""
    meanings = set(map(TYPES.meaning, arriving))
    dropped = {
        (value, word)
        for value, word in _stand_ins(list(kinds.aliases))
        if TYPES.meaning(word) in meanings and word in kinds.aliases[value]
    }
    if not dropped:
        return kinds
    aliases = {
        value: tuple(a for a in said if (value, a) not in dropped) for value, said in kinds.aliases.items()
    }
    return replace(kinds, aliases={value: said for value, said in aliases.items() if said})


def _stand_ins(kinds: list[str]) -> Iterable[tuple[str, str]]:
    """Words that are no synonyms of a type, but find it in a town with nothing better."""
    yield from ((kind, _LOOSELY_CALLED[kind]) for kind in kinds if kind in _LOOSELY_CALLED)
    for kind in sorted(kinds, key=lambda kind: kind.count(" ") > 1):
        if not (TYPES.spelling(kind) or broader_type(kind)):
            named = (each for each in possible_types(kind) if each not in GROUP_WORDS)
            yield from ((kind, word) for each in named for word in TYPES.synonyms[each])


def _loosely(text: str) -> str:
    """A caller who asks for the centre must also be offered what is in the "Town Centre"."""
    return _CENTRE.sub("centre", key(text))


def _usual_aliases(slot: str, values: list[str]) -> Iterable[tuple[str, str]]:
    synonyms = _THESAURI[slot].synonyms if slot in _THESAURI else {}
    yield from (
        (value, word) for value in values for word in synonyms.get(value, ()) if word not in GROUP_WORDS
    )
    if slot == "food":
        yield from ((value, english) for value in values if (english := FOODS.meaning(value)))
    if slot in ("area", *PLACES) or slot not in FIELDS:
        # "CBD" for "Melbourne (CBD)" and "Outdoor" for "Seats - Outdoor", unless other values share the part.
        divided = ((value, _QUALIFIER.split(value)) for value in values)
        parts = [(value, part.strip()) for value, own in divided if own[1:] for part in own if part.strip()]
        uses = Counter(part for _, part in parts)
        yield from ((value, part) for value, part in parts if uses[part] == 1)
    if slot == "locality":
        yield from (
            (value, bare)
            for value in values
            if (bare := re.sub(r"(?<=\w{4}) (City|Town)$", "", value)) != value
        )
    if slot == "type":
        yield from _stand_ins(values)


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
            types = set(before.by_name.get("type", kinds).values) - kinds.groups.keys()
    having = {venue.values("type") for venue in venues if venue.fields.get(slot.name)}
    for own in sorted(having, key=lambda own: (len(own), own)):
        if types.isdisjoint(own):
            types.update(own)
    if slot.types and types == set(slot.types):
        return slot
    in_use = {kind for own in {venue.values("type") for venue in venues} for kind in own}
    every = (set(kinds.values) - kinds.groups.keys()) | in_use
    listed = () if types >= every else tuple(kind for kind in kinds.values if kind in types)
    return slot if set(listed) == set(slot.types) else replace(slot, types=listed)


def _respell(venue: Venue, respelt: dict[str, dict[str, str]]) -> Venue:
    for slot, spellings in respelt.items():
        if not spellings.keys().isdisjoint(venue.values(slot)):
            values = tuple(dict.fromkeys(spellings.get(value, value) for value in venue.values(slot)))
            if slot == "name":
                venue = replace(venue, name=values[0])
            else:
                venue = replace(venue, fields=venue.fields | {slot: as_field(values)})
    return venue


def _without_blanks(venue: Venue) -> Venue:
    if all(venue.fields.values()) and "alias" not in venue.fields:
        return venue
    return replace(venue, fields={s: value for s, value in venue.fields.items() if value and s != "alias"})


def _noun(ontology: Ontology, venues: list[Venue], kind: str) -> str:
    kinds = ontology.by_name.get("type", Slot("type"))
    types = list({kind for venue in venues for kind in venue.values("type")}) if kinds.values else []
    if ontology.noun not in (_ANY_PLACE, *kinds.values):  # the operator chose it
        return ontology.noun
    if types:
        return types[0] if len(types) == 1 else _ANY_PLACE
    if kind or 2 * sum("food" in venue.fields for venue in venues) > len(venues):
        return kind or "restaurant"
    placed = len(ontology.slots) <= 3 or ontology.by_name.keys() & {"addr", "area", "near", "phone"}
    return _ANY_PLACE if placed else "item"
