"""Finds the cues, slots, values and names in a sentence, through typos."""

import re
from functools import lru_cache, partial
from itertools import takewhile
from typing import NamedTuple

from language.english import FOREIGN_WORDS, FUNCTION_WORDS, is_common
from language.phrases import ABSENT, ALWAYS_JOINED, MOST_SHARING, PART, PhraseTable, Sense, term_table
from language.spelling import respell
from language.tokens import PAUSE, split_words
from ontology.schema import Ontology, Slot

MANY_VALUES = 1000  # beyond this a slot's values are not indexed by each of their parts
LONGEST_WORD = 40
RESPELT = 60  # words of a sentence that are checked for typos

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
        self._respell = lru_cache(maxsize=8192)(partial(respell, (self._terms, self._names)))

    def _index_names(self, earlier: "Lexicon | None") -> None:
        """Revisions of a town share one table, which only grows; each ignores names that are not its own."""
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
        words = [
            word if word in FUNCTION_WORDS else self._respell(word[:LONGEST_WORD]) for word in heard[:RESPELT]
        ]
        words += heard[RESPELT:]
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
            senses = terms.senses.get(key) or terms.senses.get(stem)
            if senses and (not paused or PAUSE in split_words(senses[0].value)):
                term = end, senses
            if key in names.senses or stem in names.senses:
                name = (
                    self._name(words, start, end, names.senses.get(key) or names.senses[stem], typos) or name
                )
            if joined >= ALWAYS_JOINED and key not in terms.openings and key not in names.openings:
                break
        if not term:
            return name or self._new_cuisine(words, start) or _new_name(words, start)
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
        content = [word for word in words[start:end] if word not in FUNCTION_WORDS and word != PAUSE]
        whole = bool(live) and min(live).how != PART
        if not whole and not (content and 0 < len(live) < MOST_SHARING):
            return None
        own = [word for word in content if word not in self._terms.senses]
        if _is_introduced(words, start, end, whole) or _stands_out(words, start, end, whole, own, typos):
            return Mention(start, end, _surest(live))
        # A doubtful name must not hide the terms that it is made of.
        return (
            Mention(start, end, _surest(live), doubtful=True) if own == content or end - start == 1 else None
        )

    def _new_cuisine(self, words: list[str], at: int) -> Mention | None:
        """A caller who wants "klingon food" names a cuisine, though no list has it."""
        word = words[at]
        before_food = at + 1 < len(words) and words[at + 1] in ("food", "cuisine")
        if before_food and "food" in self.ontology.informable and _CUISINE.fullmatch(word):
            return None if is_common(word) else Mention(at, at + 1, (Sense(ABSENT, "food", word),))
        return None

    def _is_foreign(self, words: list[str], mentions: list[Mention]) -> bool:
        values = {at for m in mentions if m.senses[0].slot for at in range(m.start, m.end)}
        rest = [word for at, word in enumerate(words) if at not in values]
        return sum(word in FOREIGN_WORDS for word in rest) > sum(map(is_common, rest))


def _holds_names(slot: Slot) -> bool:
    return slot.name in ("name", "near") or len(slot.values) > MANY_VALUES


def _new_name(words: list[str], start: int) -> Mention | None:
    """A caller who says "tell me about the Ritz" names a venue, though the town has no such one."""
    if (
        words[start] in FUNCTION_WORDS
        or not start
        or words[start - 1] not in ("called", "named", "about", "the")
    ):
        return None
    lead = " ".join(words[max(start - 3, 0) : start]).removesuffix(" the")
    name = list(
        takewhile(lambda word: word != PAUSE and word not in FUNCTION_WORDS, words[start : start + 4])
    )
    if lead.endswith(("called", "named", "me about", "know about")) and name and not is_common(name[0]):
        return Mention(start, start + len(name), (Sense(ABSENT, "name", " ".join(name)),))
    return None


def _is_introduced(words: list[str], start: int, end: int, whole: bool) -> bool:
    """Whether the words before a name announce one: "a place called", "the address of"."""
    *_, second, last = ["", "", *words[:start]]
    if last in ("of", "about") and second not in ("how", "what"):
        return whole and end - start > 1 and words[start] not in _INDEFINITE
    return last in _NAMING and words[start] not in _INDEFINITE


def _stands_out(
    words: list[str], start: int, end: int, whole: bool, own: list[str], typos: list[int]
) -> bool:
    """Whether words are too unusual to spell a name by chance. `own` are those that are not terms."""
    content = sum(word not in FUNCTION_WORDS and word != PAUSE for word in words[start:end])
    rare = [word for word in own if not is_common(word)]
    before = next((word for word in reversed(words[:start]) if word in FUNCTION_WORDS), "")
    if before in _INDEFINITE or words[start] in _INDEFINITE:
        return (
            whole and bool(own) and (content > 1 or (bool(rare) and _is_a_branch(words, start, end, typos)))
        )
    if content == 1:
        return bool(rare) and len(rare[0]) > (5 if end - 1 in typos else 2)
    return bool(own if whole else rare) or (whole and content > 0 and words[start] == "the")


def _is_a_branch(words: list[str], start: int, end: int, typos: list[int]) -> bool:
    """As in "is there a Starbucks near here": the name is the whole noun, and is spelt right."""
    is_noun = end == len(words) or words[end] in FUNCTION_WORDS or words[end] in (PAUSE, "near", "nearby")
    return is_noun and start > 0 and words[start - 1] in ("a", "an", "any") and start not in typos


def _surest(senses: tuple[Sense, ...]) -> tuple[Sense, ...]:
    return tuple(sorted(senses, key=lambda sense: sense.how))
