"""Finds the cues, slots, values and names in a sentence, through typos."""

import re
from functools import lru_cache
from typing import NamedTuple

from jellyfish import metaphone
from rapidfuzz import process
from rapidfuzz.distance import OSA

from language.english import FOREIGN_WORDS, FUNCTION_WORDS, is_common
from language.phrases import ABSENT, ALWAYS_JOINED, MOST_SHARING, PART, PhraseTable, Sense, term_table
from language.tokens import PAUSE
from ontology.schema import Ontology, Slot

MANY_VALUES = 1000  # beyond this a slot's values are not indexed by each of their parts
LONGEST_WORD = 40

_INDEFINITE = frozenset({"a", "an", "any", "some", "somewhere", "something", "anything", "very", "really"})
_NAMING = frozenset({"called", "named", "near"})
_CUISINE = re.compile(r"[a-z]{3,20}(?:an|ese|ish|on|i)")


class Mention(NamedTuple):
    start: int
    end: int
    senses: tuple[Sense, ...]  # surest first
    doubtful: bool = False  # it may be ordinary words that happen to spell a name


class Sentence(NamedTuple):
    words: list[str]  # with typos put right
    mentions: list[Mention]  # in order; they do not overlap
    typos: list[int]


class Lexicon:
    """A town's terms, and apart from them its proper names, which may be very many."""

    def __init__(self, ontology: Ontology, earlier: "Lexicon | None" = None) -> None:
        self.ontology = ontology
        valued = [slot for slot in ontology.informable.values() if not slot.is_flag]
        self._named = {slot.name: slot for slot in valued if _holds_names(slot)}
        self.described = [slot for slot in valued if slot.name not in self._named]
        self._outline = [(s.name, s.label, s.words, s.is_flag) for s in ontology.slots]
        if earlier and (earlier._outline, earlier.described) == (self._outline, self.described):
            self._terms: PhraseTable = earlier._terms
        else:
            self._terms = term_table(ontology.slots, self.described)
        self._index_names(earlier)
        self._respell = lru_cache(maxsize=8192)(self._nearest_word)

    def _index_names(self, earlier: "Lexicon | None") -> None:
        """Revisions of a town share one table, which only grows; each ignores the names that are not its own."""
        if earlier and len(earlier._names.senses) > 2 * earlier._first_size + MANY_VALUES:
            earlier = None
        self._names: PhraseTable = earlier._names if earlier else PhraseTable()
        self._live: dict[str, frozenset[str]] = {}
        for name, slot in self._named.items():
            before = earlier._named.get(name) if earlier else None
            known = earlier._live[name] if earlier and before else frozenset()
            self._live[name] = known if slot is before else frozenset(slot.values)
            if before and before.aliases != slot.aliases:
                known -= slot.aliases.keys()
            for value in sorted(self._live[name] - known) if known else slot.values:
                self._names.add_value(slot, value, by_parts=len(slot.values) <= MANY_VALUES)
        self._first_size: int = earlier._first_size if earlier else len(self._names.senses)

    def read(self, heard: list[str]) -> Sentence:
        words = [word if word in FUNCTION_WORDS else self._respell(word[:LONGEST_WORD]) for word in heard]
        typos = [] if words == heard else [at for at, word in enumerate(words) if word != heard[at]]
        mentions, at = [], 0
        while at < len(words):
            mention = None if words[at] == PAUSE else self._longest(words, at, typos)
            if mention:
                mentions.append(mention)
            at = mention.end if mention else at + 1
        if not FOREIGN_WORDS.isdisjoint(heard) and self._is_foreign(heard, mentions):
            return Sentence([], [], [])
        return Sentence(words, mentions, typos)

    def _longest(self, words: list[str], start: int, typos: list[int]) -> Mention | None:
        terms, names = self._terms, self._names
        term = name = None
        key, joined, paused = "", 0, False
        for end in range(start + 1, len(words) + 1):
            if (word := words[end - 1]) == PAUSE:
                paused = True
                continue
            key += word
            joined += 1
            # A final "s" may be a plural or a possessive.
            stem = key[:-1] if key[-1] == "s" and word not in FUNCTION_WORDS and len(word) > 3 else key
            if (key in terms.senses or stem in terms.senses) and not paused:
                term = end, terms.senses.get(key) or terms.senses[stem]
            if key in names.senses or stem in names.senses:
                name = (
                    self._name(words, start, end, names.senses.get(key) or names.senses[stem], typos) or name
                )
            if joined >= ALWAYS_JOINED and key not in terms.openings and key not in names.openings:
                break
        if not term:
            return name or self._new_cuisine(words, start)
        end, senses = term
        if name and not name.doubtful and name.end > end:
            return name
        senses = _surest(senses) if len(senses) > 1 else senses
        if name and name.end == end:
            return Mention(start, end, senses + name.senses)
        return Mention(start, end, senses)

    def _name(
        self, words: list[str], start: int, end: int, senses: tuple[Sense, ...], typos: list[int]
    ) -> Mention | None:
        live = tuple(sense for sense in senses if sense.value in self._live.get(sense.slot, ()))
        if not live or (min(live).how == PART and len(live) >= MOST_SHARING):
            return None
        if start and words[start - 1] in _NAMING:
            return Mention(start, end, _surest(live))
        content = [word for word in words[start:end] if word not in FUNCTION_WORDS and word != PAUSE]
        own = [word for word in content if word not in self._terms.senses]
        rare = [word for word in own if not is_common(word)]
        before = next((word for word in reversed(words[:start]) if word in FUNCTION_WORDS), "")
        whole = min(live).how != PART
        if before in _INDEFINITE or words[start] in _INDEFINITE:
            sure = whole and bool(own) and len(content) > 1
        elif len(content) == 1:
            sure = bool(rare) and len(rare[0]) > (5 if end - 1 in typos else 2)
        else:
            sure = bool(own if whole else rare) or (whole and bool(content) and words[start] == "the")
        return Mention(start, end, _surest(live), not sure)

    def _new_cuisine(self, words: list[str], at: int) -> Mention | None:
        """ "Klingon food" asks for a cuisine, though no list has it."""
        word = words[at]
        before_food = at + 1 < len(words) and words[at + 1] in ("food", "cuisine")
        if before_food and "food" in self.ontology.informable and _CUISINE.fullmatch(word):
            return None if is_common(word) else Mention(at, at + 1, (Sense(ABSENT, "food", word),))
        return None

    def _nearest_word(self, word: str) -> str:
        tables = (self._terms, self._names)
        if len(word) < 4 or not word.isalpha() or is_common(word) or word in FOREIGN_WORDS:
            return word
        forms = (word, word.removesuffix("s"))
        if any(form in table.words or form in table.senses for table in tables for form in forms):
            return word
        for table in tables:
            reach = 2 if table is self._terms or len(table.words) < 10 * MANY_VALUES else 1
            lengths = range(len(word) - reach, len(word) + reach + 1)
            near = [
                (edits, -len(other), other)
                for length in lengths
                for other, edits, _ in process.extract(
                    word, table.spellings.get((word[0], length), ()), scorer=OSA.distance, score_cutoff=reach
                )
                if _is_typo(word, other, edits)
            ]
            if near:
                return min(near)[2]
        return word

    def _is_foreign(self, words: list[str], mentions: list[Mention]) -> bool:
        values = {at for m in mentions if m.senses[0].slot for at in range(m.start, m.end)}
        rest = [word for at, word in enumerate(words) if at not in values]
        return sum(word in FOREIGN_WORDS for word in rest) > sum(map(is_common, rest))


def _holds_names(slot: Slot) -> bool:
    return slot.name in ("name", "near") or len(slot.values) > MANY_VALUES


def _surest(senses: tuple[Sense, ...]) -> tuple[Sense, ...]:
    return tuple(sorted(senses, key=lambda sense: sense.how))


def _is_typo(word: str, other: str, edits: float) -> bool:
    """Short words have many real neighbours, so they are allowed less."""
    if edits > 1:
        return min(len(word), len(other)) >= 8 or (len(word) >= 6 and metaphone(word) == metaphone(other))
    return (len(word) > 4 and len(other) > 3) or len(other) > 4 or sorted(word) == sorted(other)
