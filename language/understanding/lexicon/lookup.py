"""Finds the cues, slots, values and names in a sentence, through typos."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache, partial

from msgspec import Struct

from language.understanding.lexicon.english import FOREIGN_WORDS, FUNCTION_WORDS, is_common
from language.understanding.lexicon.names import Names, as_name, holds_names, new_name
from language.understanding.lexicon.phrases import (
    ALWAYS_JOINED,
    LONGEST_PHRASE,
    MOST_SHARING,
    PhraseTable,
    term_table,
)
from language.understanding.lexicon.sentence import (
    ABSENT,
    PART,
    Mention,
    Sense,
    Senses,
    Sentence,
    Words,
    surest_first,
)
from language.understanding.lexicon.spelling import respell
from language.understanding.tokens import PAUSE, is_one_number, split_words
from ontology.schema import Ontology

RESPELT = 60  # words of a sentence that are checked for typos
REMEMBERED = 8192  # words, and runs of words

_CUISINE = re.compile(r"[a-z]{3,20}(?:an|ese|ish|on|i)")


class _Phrases(Struct, frozen=True, gc=False):
    """The phrases that some words start with, each with its length in words."""

    length: int
    term: Senses  # the longest, if any
    names: tuple[tuple[int, Senses], ...]  # longest first
    unfinished: bool  # more words might make a longer one


class Lexicon:
    """A town's terms, and apart from them its proper names."""

    def __init__(self, ontology: Ontology, earlier: "Lexicon | None" = None) -> None:
        self.ontology = ontology
        valued = [slot for slot in ontology.informable.values() if not slot.is_flag]
        self.described = [slot for slot in valued if not holds_names(slot)]
        self._outline = [(s.name, s.label, s.words, s.is_flag) for s in ontology.slots]
        if earlier and (earlier._outline, earlier.described) == (self._outline, self.described):
            self._terms: PhraseTable = earlier._terms
        else:
            self._terms = term_table(ontology.slots, self.described)
        named = {slot.name: slot for slot in valued if holds_names(slot)}
        self._names: Names = Names(named, earlier._names if earlier else None)
        # The sentences of one list differ in a word or two, so most look-ups have just been made.
        self._respell = lru_cache(REMEMBERED)(partial(respell, (self._terms, self._names.table)))
        self._phrases = lru_cache(REMEMBERED)(partial(_phrases, self._terms, self._names))

    def read(self, heard: Words) -> Sentence:
        """An English sentence with its mentions. One in another language is empty."""
        sentence = self.find(heard)
        if not FOREIGN_WORDS.isdisjoint(heard) and _is_foreign(heard, sentence.mentions):
            return Sentence((), [], [])
        return sentence

    def find(self, heard: Words, spelt_right: Container[int] = ()) -> Sentence:
        """The sentence with its typos put right, other than at the places `spelt_right`, and its mentions."""
        words = tuple(
            [
                word if at >= RESPELT or at in spelt_right else self._respell(word)
                for at, word in enumerate(heard)
            ]
        )
        typos = [] if words == heard else [at for at, word in enumerate(words) if word != heard[at]]
        sentence, at = Sentence(words, [], typos), 0
        while at < len(words):
            mention = self._longest(sentence, at)
            if mention and words[at] == "a" and mention.end > at + 1:
                # "a bed" must not hide "bed and breakfast"
                bare = self._longest(sentence, at + 1)
                mention = bare if bare and bare.end > mention.end else mention
            if mention:
                sentence.mentions.append(mention)
            at = mention.end if mention else at + 1
        return sentence

    def senses_of(self, words: Sequence[str]) -> Senses:
        """What exactly these words mean, other than as a name. Surest first."""
        found = self._phrases(tuple(words))
        return found.term if found.length == len(words) else ()

    def names_in(self, words: Words) -> list[Mention]:
        """Every run of the words that spells a name or part of one, longest first. They may overlap."""
        found = [
            Mention(start, start + length, tuple(sense for sense in senses if sense.how != PART) or senses)
            for start in range(len(words))
            for length, senses in self._starting(words, start).names
            if start + length == len(words)
            or not is_one_number(*words[start + length - 1 : start + length + 1])
        ]
        return sorted(found, key=lambda mention: mention.start - mention.end)

    def spells_a_name(self, words: Words) -> bool:
        return any(mention.senses[0].how != PART for mention in self.names_in(words))

    def is_the_town(self, words: Sequence[str]) -> bool:
        """Whether words name the town itself. If its name is not stored, many venues' names give it away."""
        if self.ontology.town:
            return set(words) - FUNCTION_WORDS <= set(split_words(self.ontology.town))
        return len(self._names.table.senses.get("".join(words), ())) >= MOST_SHARING

    def _starting(self, words: Words, start: int) -> _Phrases:
        found = self._phrases(words[start : start + ALWAYS_JOINED])
        if found.unfinished and start + ALWAYS_JOINED < len(words):
            return self._phrases(words[start : start + 2 * LONGEST_PHRASE])
        return found

    def _longest(self, sentence: Sentence, start: int) -> Mention | None:
        words = sentence.words
        found = self._starting(words, start)
        end = start + found.length
        for length, senses in found.names:
            if name := as_name(sentence, start, start + length, senses, self._terms.senses):
                if not found.term or (name.end > end and not name.doubtful):
                    return name
                return Mention(start, end, found.term + senses if name.end == end else found.term)
        if found.term:
            return Mention(start, end, found.term)
        if words[start] in FUNCTION_WORDS or words[start] == PAUSE:
            return None
        return self._new_cuisine(words, start) or new_name(words, start)

    def _new_cuisine(self, words: Words, at: int) -> Mention | None:
        """A caller who wants "klingon food" names a cuisine, though no list has it."""
        word = words[at]
        before_food = at + 1 < len(words) and words[at + 1] in ("food", "cuisine")
        if before_food and "food" in self.ontology.informable and _CUISINE.fullmatch(word):
            return None if is_common(word) else Mention(at, at + 1, (Sense(ABSENT, "food", word),))
        return None


def _phrases(terms: PhraseTable, names: Names, words: Words) -> _Phrases:
    term: Senses = ()
    named: tuple[tuple[int, Senses], ...] = ()
    key, length, pauses = "", 0, 0
    for end, word in enumerate(words, 1):
        if word == PAUSE:
            if not key:
                return _Phrases(0, (), (), unfinished=False)
            pauses += 1
            continue
        key += word
        # A final "s" may be a plural or a possessive.
        stem = key[:-1] if key[-1] == "s" and word not in FUNCTION_WORDS and len(word) > 3 else key
        senses = terms.senses.get(key) or terms.senses.get(stem)
        if senses and (not pauses or PAUSE in split_words(senses[0].value)):
            length, term = end, surest_first(senses) if len(senses) > 1 else senses
        senses = names.table.senses.get(key) or names.table.senses.get(stem)
        if senses and (live := names.named_by(words[:end], senses)):
            named = ((end, live), *named)
        if end - pauses >= ALWAYS_JOINED and key not in terms.openings and key not in names.table.openings:
            return _Phrases(length, term, named, unfinished=False)
    return _Phrases(length, term, named, unfinished=True)


def _is_foreign(words: Words, mentions: list[Mention]) -> bool:
    values = {at for m in mentions if m.senses[0].slot for at in range(m.start, m.end)}
    rest = [word for at, word in enumerate(words) if at not in values]
    return sum(word in FOREIGN_WORDS for word in rest) > sum(map(is_common, rest))
