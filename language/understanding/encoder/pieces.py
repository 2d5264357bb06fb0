"""Text to the encoder's input: words with their places in the text, and the pieces that spell them."""

import re
import unicodedata
from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

START, PAD, END, UNKNOWN = range(4)
WORD_START = "▁"
LONGEST_PIECE = 16  # characters
MOST_WORDS = 96
MOST_PIECES = 160

_ELISION = r"(?:[cdjlmnst]|\w{0,6}qu|un|\w{1,3}ll|quest|dov|com|cos)['’](?=[aeiouhàâéèêîô])"
_BEFORE_CLITIC = re.compile(r"(?<=\w) (?=(n't|'(s|d|m|ll|ve|re))\b)")
_WORD = re.compile(rf"{_ELISION}|\d{{1,4}}[:.]\d\d\b|[^\W_]{{1,40}}(?:['’][^\W_]{{1,40}})?|[^\w\s]", re.I)


class Word(NamedTuple):
    """A word, a number or a mark of punctuation."""

    text: str
    start: int
    end: int


class Spelling(NamedTuple):
    pieces: list[int]  # between START and END
    capitals: list[int]  # 1 for each piece of a word that begins with a capital
    bounds: list[int]  # word i has the pieces from bounds[i] up to bounds[i + 1]


def with_whole_words(text: str) -> str:
    """Some front-ends cut English into tokens: "it does n't", "I 'd like"."""
    return _BEFORE_CLITIC.sub("", text)


def find_words(text: str) -> list[Word]:
    return [Word(found[0], *found.span()) for found in islice(_WORD.finditer(text), MOST_WORDS)]


def plain(word: str) -> str:
    """The form in which a word is cut into pieces."""
    return unicodedata.normalize("NFKC", word.replace("’", "'")).lower()


class Speller:
    """SentencePiece's unigram model. The `tokenizers` library takes 30 MB more to hold the same pieces."""

    def __init__(self, vocabulary: Sequence[tuple[str, float]]) -> None:
        """`vocabulary` has each piece with its log probability."""
        self._ids = {piece: at for at, (piece, _) in enumerate(vocabulary)}
        self._scores = array("d", [score for _, score in vocabulary])
        self._unknown_score = min(self._scores) - 10
        self._pieces = lru_cache(16384)(self._likeliest_pieces)

    def _likeliest_pieces(self, word: str) -> list[int]:
        """By Viterbi's algorithm. A run of unknown characters is one piece."""
        text = WORD_START + plain(word)
        best: list[tuple[float, list[int]]] = [(0.0, [])]  # for each prefix of the text
        for end in range(1, len(text) + 1):
            ways = [
                (best[start][0] + self._scores[piece], [*best[start][1], piece])
                for start in range(max(end - LONGEST_PIECE, 0), end)
                if (piece := self._ids.get(text[start:end])) is not None
            ]
            score, before = best[-1]
            ways.append(
                (score + self._unknown_score, before if before[-1:] == [UNKNOWN] else [*before, UNKNOWN])
            )
            best.append(max(ways, key=itemgetter(0)))
        return best[-1][1]

    def spell(self, words: Sequence[Word]) -> Spelling:
        """Words past MOST_PIECES are left out."""
        pieces, capitals, bounds = [START], [0], [1]
        for word in words:
            own = self._pieces(word.text)
            if len(pieces) + len(own) >= MOST_PIECES:
                break
            pieces += own
            capitals += [int(word.text[0].isupper())] * len(own)
            bounds.append(len(pieces))
        return Spelling([*pieces, END], [*capitals, 0], bounds)


def padded(spellings: Sequence[Spelling]) -> dict[str, NDArray[np.int64]]:
    """The network's inputs for a batch."""
    shape = len(spellings), max(len(spelling.pieces) for spelling in spellings)
    pieces, capitals = np.full(shape, PAD, np.int64), np.zeros(shape, np.int64)
    for row, spelling in enumerate(spellings):
        pieces[row, : len(spelling.pieces)] = spelling.pieces
        capitals[row, : len(spelling.pieces)] = spelling.capitals
    return {"pieces": pieces, "capitals": capitals}
