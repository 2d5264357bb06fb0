"""The words of a text that carry its meaning, each with a vector that its translations share."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist, extractOne

from language.answers.locales import ASPECT, FILLERS, VENUE_WORDS, Aspect
from language.understanding.tokens import folded

SHIPPED = Path(__file__).with_name("words.npz")
MOST_WORDS = 120  # of one text
REMEMBERED = 2048  # texts
LEAST_WEIGHT = 0.1
VENUE_WEIGHT = 0.25
UNKNOWN_WEIGHT = 0.8
ASPECT_WEIGHT = 0.6
LEAST_PART = 4  # letters, in a part of a compound
UNRELATED, SYNONYMOUS = 0.4, 0.9  # cosines
UNLIKE, MISSPELT = 0.7, 0.92  # the shares of their letters that two words have in common
TYPO = 0.85
LEAST_MISSPELT = 4  # letters; with fewer, a near spelling is another word, as "cot" is beside "cost"

Array = NDArray[np.float32]

_WORD = re.compile(r"[^\W_]{1,40}")
_STAND_INS = {Aspect.COST: "cost", Aspect.BOOKING: "reservation", Aspect.TIME: "schedule"}


class Terms(NamedTuple):
    words: list[str]
    weights: Array  # from 0 for "the" to 1 for "toilets"
    vectors: Array  # of unit length, or zero for a word that is not known
    vector: Array  # their weighted sum, likewise
    aspects: frozenset[str]
    has_a_subject: bool  # as "how much is it?" has not

    def likeness(self, words: Sequence[str], vectors: Array) -> Array:
        """From 0 to 1 for each of these terms and each of some others: by meaning, or else by spelling."""
        meaning = (self.vectors @ vectors.T - UNRELATED) / (SYNONYMOUS - UNRELATED)
        letters = cdist(self.words, words, scorer=Indel.normalized_similarity, score_cutoff=UNLIKE)
        if (is_close := (letters > 0) & (letters < 1)).any():
            shorter = np.minimum.outer([*map(len, self.words)], [*map(len, words)])
            letters[is_close & (shorter < LEAST_MISSPELT)] = 0
        alike: Array = np.maximum(meaning, (letters - UNLIKE) / (MISSPELT - UNLIKE)).clip(0, 1)
        return alike

    @property
    def topics(self) -> NDArray[np.bool_]:
        """Which of the terms the thesaurus has."""
        is_topic: NDArray[np.bool_] = self.weights == 1
        return is_topic


class Vocabulary:
    """The common words of the five languages. Those of the thesaurus have the full weight of 1."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        self.version = f"{zlib.crc32(data):08x}"
        with np.load(BytesIO(data)) as stored:
            # An array takes a fifth of the memory of a dict. Row 0 is for unknown words.
            self._words = np.array([b"", *stored["words"].tobytes().split()])
            self._vectors = np.pad(stored["vectors"], ((1, 0), (0, 0)))
            levels = [level / 255 for level in range(256)]
            self._weights = [UNKNOWN_WEIGHT, *(levels[level] for level in stored["weights"].tolist())]
        self._in_order = self._words.argsort()
        self._thesaurus = [self._word(row) for row, weight in enumerate(self._weights) if weight == 1]
        self._unaccented = frozenset(map(folded, self._thesaurus))
        self.dimensions: int = self._vectors.shape[1]
        self.terms = lru_cache(REMEMBERED)(self._terms)
        self.synonyms = lru_cache(REMEMBERED)(self._synonyms)
        self._entries = lru_cache(4 * REMEMBERED)(self._look_up)

    def __contains__(self, word: str) -> bool:
        return bool(self._row(word))

    def _synonyms(self, word: str, cosine: float) -> frozenset[str]:
        """A term's spelling, and those of the words whose vectors are at least this close to its own."""
        vector = unit(self._vectors[self._row(word)].astype(np.float32))
        close = np.flatnonzero(np.einsum("wd,d->w", self._vectors, vector) >= 127 * cosine)
        return frozenset([word, *(self._word(row) for row in close.tolist())])

    def weighed(self, text: str) -> dict[str, float]:
        """The weight of each term of a text of any length, by its spelling."""
        words = self._joined(_words(text.lower(), None))
        return {spelling: weight for word in words for spelling, _, weight in self._entries(word)}

    def _terms(self, text: str, name: str = "") -> Terms:
        """`name` is that of the venue which the text is about, and says nothing of what is asked."""
        original, text = text, text.lower().replace("’", "'")
        if name:
            if set(_words(name.lower())).isdisjoint(_words(text)):
                return self.terms(original, "")
            text = text.replace(f" {name.lower()}", " ")
        marks = list(ASPECT.finditer(text))
        aspects = frozenset([mark.lastgroup or "" for mark in marks])
        for mark in reversed(marks):
            text = f"{text[: mark.start()]} {text[mark.end() :]}"
        words = _words(text)
        words = self._without_name(words, name) if name else words
        entries = {key: (row, w) for word in self._joined(words) for key, row, w in self._entries(word)}
        has_a_subject = Aspect.BOOKING in aspects or any(
            weight >= VENUE_WEIGHT for _, weight in entries.values()
        )
        for aspect, word in _STAND_INS.items():
            if aspect in aspects:
                entries[word] = self._row(word), ASPECT_WEIGHT
        vectors = unit(self._vectors[[row for row, _ in entries.values()]].astype(np.float32))
        weights = np.array([weight for _, weight in entries.values()], np.float32)
        return Terms(list(entries), weights, vectors, unit(weights @ vectors), aspects, has_a_subject)

    def _without_name(self, words: list[str], name: str) -> list[str]:
        """ "Breakfast" is left in, unless it stands beside another word of "Ash Bed and Breakfast"."""
        own = set(_words(name.lower()))
        named = [False, *(word in own for word in words), False]
        return [
            word
            for at, word in enumerate(words, 1)
            if not named[at] or (self._is_in_thesaurus(word) and not (named[at - 1] or named[at + 1]))
        ]

    def _joined(self, words: list[str]) -> Iterator[str]:
        """ "Check in" and "wi-fi" are one word each, but "can I" is not the Italian for dogs."""
        at = 0
        while at < len(words):
            pair = "".join(words[at : at + 2])
            is_one = self._is_in_thesaurus(pair) and min(map(len, words[at : at + 2])) > 1
            yield pair if is_one else words[at]
            at += 1 + is_one

    def _is_in_thesaurus(self, word: str) -> bool:
        return folded(word) in self._unaccented and self._weights[self._row(word)] == 1

    def _row(self, word: str) -> int:
        """A word is stored with its accents only where it would be another word without them."""
        return self._row_of(word.encode()) or self._row_of(folded(word).encode())

    def _row_of(self, spelling: bytes) -> int:
        # A longer one would make numpy copy the array to match.
        at = self._words.searchsorted(spelling[: self._words.itemsize], sorter=self._in_order)
        row = int(self._in_order[min(int(at), len(self._words) - 1)])
        return row if self._words[row] == spelling else 0

    def _word(self, row: int) -> str:
        return bytes(self._words[row]).decode()

    def _look_up(self, word: str) -> list[tuple[str, int, float]]:
        """The spelling, row and weight of the word, or of each of its parts. Nothing if it means little."""
        if word in FILLERS or len(word) < 2:
            return []
        if word in VENUE_WORDS:
            return [(word, self._row(word), VENUE_WEIGHT)]
        parts = [word] if self._row(word) or word.isdigit() else self._parts(word)
        rows = [row for row in map(self._row, parts) if self._weights[row] >= LEAST_WEIGHT]
        return [(self._word(row) if row else folded(word), row, self._weights[row]) for row in rows]

    def _parts(self, word: str) -> list[str]:
        """For a word that is not known: its stem, its right spelling, a compound's halves, or itself."""
        if stem := next(
            (word[:-n] for n in (1, 2) if len(word) - n >= LEAST_PART and self._row(word[:-n])), ""
        ):
            return [stem]
        if misspelt := extractOne(
            word, self._thesaurus, scorer=Indel.normalized_similarity, score_cutoff=TYPO
        ):
            return [misspelt[0]]
        cuts = range(LEAST_PART, len(word) - LEAST_PART + 1)
        halves = [[head, word[at:]] for at in cuts for head in (word[:at], word[:at].removesuffix("s"))]
        known = [pair for pair in halves if all(map(self._row, pair))]
        return max(known, key=lambda pair: sum(map(self._is_in_thesaurus, pair)), default=[word])


@cache
def load_vocabulary() -> Vocabulary:
    return Vocabulary(SHIPPED)


def unit(vectors: Array) -> Array:
    """Each scaled to length 1, unless it is zero."""
    scaled: Array = vectors / (np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)) + 1e-9)
    return scaled


def _words(text: str, most: int | None = MOST_WORDS) -> list[str]:
    return _WORD.findall(text)[:most]
