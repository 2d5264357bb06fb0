"""Whether a sentence says that a venue meets a wish, such as "a garden" or "no stairs"."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import lru_cache

from language.answers.locales import (
    CONTRAST,
    DENYING_WHAT_FOLLOWS,
    ELSEWHERE,
    HOMOGRAPHS,
    LINK,
    NEGATION,
    VAGUE,
    YES,
)
from language.answers.terms import Vocabulary, load_vocabulary

SYNONYM = 0.85  # the cosine at which one word may stand for another
ESSENTIAL = 0.17  # a word with this share of the heaviest one's weight must be found
LONGEST_QUOTE = 300  # characters

_SENTENCE = re.compile(r"(?<=[.!?])(?<!\b[A-Z][a-z]\.)\s+(?=[^a-z\d])|\n+")  # not after "St."
_CLAUSE = re.compile(rf";|[.!?]\s|{CONTRAST.pattern}")
_PART = re.compile(rf",|{LINK.pattern}")
_OPENING_NO = re.compile(r"^\W*(?:no|nein|non)\s*,")
_FREE_OF = re.compile(r"(?<=\w)(?:-free\b|-?frei\w{0,2}\b)|(?<=gluten|.dairy|actose|.smoke|...nut) free\b")
_ABSENT = " \0"  # stands for the "-free" of "smoke-free"


class Wish:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        text = _marked(text)
        self._is_negated = bool(NEGATION.search(text)) or _ABSENT in text
        self._is_elsewhere = bool(ELSEWHERE.search(text))
        text = NEGATION.sub(" ", ELSEWHERE.sub(" ", text))
        weights = vocabulary.weighed(VAGUE.sub(" ", text)) or vocabulary.weighed(text)
        least = ESSENTIAL * max(weights.values(), default=0)
        needed = sorted((word for word in weights if weights[word] >= least), key=weights.__getitem__)
        # A price is not looked for, nor is "free", which could be said of anything.
        terms = vocabulary.terms(text)
        if re.search(r"\d", text) or (terms.aspects and not terms.has_a_subject):
            needed = []
        # For each word that a sentence must hold, the spellings that will do.
        self._synonyms = [{word} | (vocabulary.synonyms(word, SYNONYM) - HOMOGRAPHS) for word in needed]
        # Those of its chief word, which in a venue's name suggest that it meets the wish.
        self.keywords = self._synonyms[-1] if needed and not self._is_negated else set()
        self._is_one_thing = not _PART.search(text)

    def may_be_in(self, spellings: Set[str]) -> bool:
        return bool(self._synonyms) and not any(map(spellings.isdisjoint, self._synonyms))

    def quote(self, passages: Iterable[str], name: str) -> str | None:
        """The first passage about the named venue that meets the wish, unless another plainly denies it."""
        found = None
        for passage in passages:
            for clause in _CLAUSE.split(_marked(passage).replace(name.lower(), " ")):
                if not self.may_be_in((words := self._vocabulary.weighed(clause)).keys()):
                    continue
                if self._is_met(_OPENING_NO.sub("", clause)):
                    found = found or (passage if len(passage) <= LONGEST_QUOTE else None)
                elif NEGATION.search(clause) and not self._has_other_topics(words):
                    return None
        return found

    def _is_met(self, clause: str) -> bool:
        """A wish for something needs a clause that does not deny it, and one for its absence one that does.

        A denial reaches the whole clause, as in "pets, bikes and prams are not allowed", unless it only opens
        a later part of it: "a garden and no stairs". Where that reach is in doubt, the wish is not met.
        """
        starts = [found.start() for found in DENYING_WHAT_FOLLOWS.finditer(clause)]
        reach = next(filter(self._holds, [*(clause[:start] for start in starts), clause]))
        if ELSEWHERE.search(reach) and not (self._is_elsewhere or self._holds(ELSEWHERE.split(reach)[0])):
            return False
        if self._is_one_thing and not any(map(self._holds, _PART.split(reach))):
            return False  # "a live band and old music" is not live music
        pieces = reach.split(_ABSENT)[:-1]
        absent = any(self._mentions(word) for piece in pieces for word in piece.split()[-1:])
        if not self._is_negated:
            return not (absent or NEGATION.search(reach))
        if absent:
            return not NEGATION.search(reach)
        return any(len(NEGATION.findall(part)) == 1 for part in _PART.split(reach) if self._holds(part))

    def _holds(self, text: str) -> bool:
        return self.may_be_in(self._vocabulary.weighed(text).keys())

    def _mentions(self, word: str) -> bool:
        return any(not words.isdisjoint(self._vocabulary.weighed(word)) for words in self._synonyms)

    def _has_other_topics(self, weights: dict[str, float]) -> bool:
        """ "There is no fee for pets" says nothing against them."""
        return any(weight == 1 and not self._mentions(word) for word, weight in weights.items())


@lru_cache(maxsize=256)
def read_wish(text: str) -> Wish:
    return Wish(text, load_vocabulary())


def spellings(text: str) -> Set[str]:
    """What `Wish.may_be_in` needs of a text."""
    return frozenset(load_vocabulary().weighed(_marked(text)))


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE.split(text) if (sentence := part.strip())]


def statements(questions: Sequence[str], answer: str) -> Iterator[str]:
    """What a stored answer says of its venue. A plain yes says whatever its question asks."""
    said = sentences(answer)
    yield from said
    if YES.match(answer.lower()) and not NEGATION.search(answer.lower()):
        yield from (f"{question} {said[0]}" for question in questions)


def _marked(text: str) -> str:
    return _FREE_OF.sub(_ABSENT, text.lower().replace("’", "'"))
