"""Puts a mistyped word right, when the town or the grammar knows one very like it."""

from jellyfish import metaphone
from rapidfuzz import process
from rapidfuzz.distance import OSA

from language.understanding.lexicon.english import FOREIGN_WORDS, is_common
from language.understanding.lexicon.phrases import PhraseTable
from language.understanding.tokens import NUMBER_WORDS

LONG_NAME = 10  # letters
CROWDED = 10_000  # among so many words, most strings are two edits from one

_NO_TYPOS = FOREIGN_WORDS | NUMBER_WORDS


def respell(tables: tuple[PhraseTable, ...], word: str) -> str:
    """Earlier tables come first. The first letter is taken to be right."""
    if len(word) < 4 or not word.isalpha() or is_common(word) or word in _NO_TYPOS:
        return word
    forms = (word, word.removesuffix("s"))
    if any(form in table.words or form in table.senses for table in tables for form in forms):
        return word
    for table in tables:
        # Two slips in a short name may well spell another place's.
        reach = 2 if len(table.words) < CROWDED and (table is tables[0] or len(word) >= LONG_NAME) else 1
        near = [
            (edits, -len(other), other)
            for length in range(len(word) - reach, len(word) + reach + 1)
            for other, edits, _ in process.extract(
                word, table.spellings.get((word[0], length), ()), scorer=OSA.distance, score_cutoff=reach
            )
            if _is_typo(word, other, edits)
        ]
        if near:
            return min(near)[2]
    return word


def _is_typo(word: str, other: str, edits: float) -> bool:
    """Short words have many real neighbours, so they are allowed less."""
    if edits > 1:
        return min(len(word), len(other)) >= 8 or (len(word) >= 6 and metaphone(word) == metaphone(other))
    return (len(word) > 4 and len(other) > 3) or len(other) > 4 or sorted(word) == sorted(other)
