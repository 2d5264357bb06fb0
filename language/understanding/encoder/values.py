"""Finds the town's value that a span means, in any language, by comparing their vectors.

The town's values compete with every concept that the encoder knows, so "pharmacy" finds the concept and not
the town's nearest thing to one. All vectors are made when the town is loaded.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from language.understanding.encoder.model import Array, Encoder, softmax
from language.understanding.encoder.scheme import DIMENSIONS, OPEN_TAGS, SHARPNESS, Tag
from language.understanding.lexicon.lookup import Lexicon
from language.understanding.lexicon.sentence import ABSENT, EXACT, PART, Sense, Words
from language.understanding.tokens import bare_words
from ontology.schema import Role, Slot

MOST_VALUES = 400  # of a slot; the rest are found by their spelling only
UNRELATED = 0.72  # a span that is no nearer than this cosine to any value has one of its own
SYNONYMOUS = 0.9  # a value that is so near to a concept is the town's word for it
LEAST_LIKENESS = 0.8  # of spelling; what a cuisine has above it is added to its cosine
ACTIVITY = 0.2  # added to the cosine of a kind called "walking", for "a walk"
LEAST_MATCH = 0.03

# The roles of the slots in which each tag's value may be, likeliest first.
ROLES = {
    Tag.TYPE: (Role.KIND, Role.CUISINE, Role.LANDMARK, Role.OTHER),
    Tag.FOOD: (Role.CUISINE, Role.FLAG, Role.OTHER, Role.KIND),
    Tag.VALUE: (Role.OTHER, Role.CUISINE, Role.FLAG),
    Tag.WISH: (Role.FLAG, Role.CUISINE, Role.OTHER),
    Tag.PRICE: (Role.PRICE, Role.OTHER),
    Tag.AREA: (Role.AREA, Role.PLACE),
    Tag.STARS: (Role.RATING,),
    Tag.PLACE: (Role.AREA, Role.PLACE, Role.LANDMARK),
}
_FLAG_AFFIXES = re.compile(r"^(has|is|takes|offers)|(allowed|friendly|available)$")


class Match(NamedTuple):
    """What a span may mean. With no sense the town lacks it, and with no concept either it is unheard of."""

    senses: tuple[Sense, ...]
    concept: str
    p: float


class _Table(NamedTuple):
    entries: list[tuple[tuple[Sense, ...], str]]
    vectors: Array
    texts: list[str]


class Values:
    def __init__(self, encoder: Encoder, lexicon: Lexicon, earlier: "Values | None" = None) -> None:
        self._lexicon = lexicon
        own = {role: list(self._own(role)) for role in {role for roles in ROLES.values() for role in roles}}
        texts = {text for pairs in own.values() for _, text in pairs}
        self._vectors: dict[str, Array] = {
            text: vector for text, vector in (earlier._vectors if earlier else {}).items() if text in texts
        }
        new = sorted(texts - self._vectors.keys())
        self._vectors |= zip(new, encoder.embed_values(new), strict=True)
        self._usual = {name for tag in (Tag.AREA, Tag.VALUE) for name in encoder.concepts[tag].names}
        self._tables = {
            tag: self._table(tag, concepts.names, concepts.vectors, own)
            for tag, concepts in encoder.concepts.items()
        }

    def match(self, tag: Tag, vector: Array, words: Words) -> list[Match]:
        """Likeliest first."""
        table = self._tables[tag]
        cosines = np.append(table.vectors @ vector, np.float32(UNRELATED if tag in OPEN_TAGS else -1))
        if tag is Tag.FOOD and len(words) == 1:
            # The names of cuisines are much alike in all the languages.
            likeness = process.cdist(["".join(words)], table.texts, scorer=JaroWinkler.similarity)[0]
            cosines[:-1] += np.maximum(likeness - LEAST_LIKENESS, 0)
        if tag is Tag.TYPE and words:
            cosines[_activities(words[-1], table.texts)] += ACTIVITY
        chances = softmax(np.float32(SHARPNESS) * cosines)
        found: dict[object, Match] = {}
        for at in sorted(np.flatnonzero(chances > LEAST_MATCH / 3), key=lambda at: -chances[at]):
            senses, concept = table.entries[at]
            first = found.get(key := senses[0].topic if senses else concept, Match(senses, concept, 0.0))
            found[key] = first._replace(p=first.p + float(chances[at]))
        likely = [match for match in found.values() if match.p > LEAST_MATCH]
        total = sum(match.p for match in likely)
        return sorted((match._replace(p=match.p / total) for match in likely), key=lambda match: -match.p)

    def is_usual(self, value: str) -> bool:
        """Whether the encoder has learned the value, and so can be trusted to notice it."""
        return value.lower() in self._usual

    def fitting(self, tag: Tag, senses: tuple[Sense, ...]) -> tuple[Sense, ...]:
        """Those of a phrase's senses that the town has and the tag allows, likeliest first."""
        roles, slots = ROLES.get(tag, ()), self._lexicon.ontology.by_name
        found = [
            (roles.index(slot.role), sense.how, at)
            for at, sense in enumerate(senses)
            if sense.how != ABSENT and (slot := slots.get(sense.slot)) and slot.role in roles
            if sense.value or slot.role is Role.FLAG
            # "Breakfast" is a way to ask for a restaurant, and "dancing" for music, but not as an amenity.
            if sense.how == EXACT or tag is not Tag.WISH or slot.role is Role.FLAG
        ]
        return tuple(senses[at] for _, _, at in sorted(found))

    def _own(self, role: Role) -> Iterator[tuple[Sense, str]]:
        """The town's values of one role, each with a text that says it. A flag is said by its name."""
        for slot in self._lexicon.ontology.slots:
            if slot.role is Role.FLAG is role:
                yield from ((Sense(EXACT, slot.name), text) for text in _flag_names(slot))
            elif slot.role is role and slot.searchable and role not in (Role.PLACE, Role.LANDMARK):
                for value in slot.values[:MOST_VALUES]:
                    yield Sense(EXACT, slot.name, value), value.replace("_", " ").lower()

    def _table(
        self, tag: Tag, names: list[str], vectors: Array, own: dict[Role, list[tuple[Sense, str]]]
    ) -> _Table:
        by_spelling = [self._lexicon.senses_of(bare_words(name)) for name in names]
        senses = [
            self.fitting(tag, tuple(s for s in found if s.how != PART or tag is Tag.FOOD))
            for found in by_spelling
        ]
        taken = {sense.topic for found in senses for sense in found if sense.how == EXACT}
        entries, rows = [], [vectors]
        values = own[ROLES[tag][0]] if tag in ROLES else []
        heads = Counter(text.rpartition(" ")[2] for _, text in values if tag is Tag.TYPE)
        for sense, text in values:
            if sense.topic not in taken:
                cosines = vectors @ self._vectors[text]
                nearest = int(cosines.argmax())
                # "Hospital" is not "private hospital", in a town that also has public ones.
                if cosines[nearest] > SYNONYMOUS and not senses[nearest] and heads[names[nearest]] < 2:
                    senses[nearest] = (sense,)
                elif tag in OPEN_TAGS:
                    entries.append(((sense,), ""))
                    rows.append(self._vectors[text].reshape(1, DIMENSIONS))
        texts = ["".join(bare_words(text)) for text in (*names, *(found[0].value for found, _ in entries))]
        return _Table([*zip(senses, names, strict=True), *entries, ((), "")], np.vstack(rows), texts)


def _activities(noun: str, kinds: list[str]) -> list[int]:
    """The places of the kinds that are its -ing form. "A park" is a kind itself, and so is not parking."""
    stem = noun.removesuffix("s")
    forms = {f"{stem}ing", f"{stem.removesuffix('e')}ing", f"{stem}{stem[-1:]}ing"}
    return [] if stem in kinds else [at for at, kind in enumerate(kinds) if kind in forms]


def _flag_names(slot: Slot) -> set[str]:
    spaced = " ".join(bare_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", slot.name)))
    return {_FLAG_AFFIXES.sub("", spaced).strip() or spaced, *filter(None, [slot.label.lower(), *slot.words])}
