"""Cutting a reply into the pieces that are spoken one at a time."""

import re

from speech.locales import LOCALES

_LONGEST_PIECE = 200  # characters; a synthesiser's time and memory grow faster than its input

# A full stop after an initial or a short title, as in "St. Mary's", does not end a sentence.
_SENTENCE_END = re.compile(r"(?<=[.?!…])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z]r[sa]\.)\s+(?![a-z])|\n+")
_PIECE = re.compile(
    rf".{{1,{_LONGEST_PIECE}}}$|.{{1,{_LONGEST_PIECE}}}[,;:] |.{{1,{_LONGEST_PIECE}}} |.{{{_LONGEST_PIECE}}}"
)

_PHRASE_OPENER = "|".join(re.escape(word) for own in LOCALES.values() for word in own.phrase_openers)
_CLAUSE_END = re.compile(rf"[,;:] | (?=(?:{_PHRASE_OPENER}) )")
_SHORTEST_CLAUSE = 25  # characters
_SHORTEST_REMAINDER = 12


def split_sentences(text: str) -> list[str]:
    """A very long sentence is cut at a comma, or failing that at a space."""
    pieces = (piece.strip() for sentence in _SENTENCE_END.split(text) for piece in _PIECE.findall(sentence))
    return [piece for piece in pieces if any(character.isalnum() for character in piece)]


def split_for_speaking(text: str) -> list[str]:
    """Sentences, of which a long first one is cut between its clauses: the visitor waits for that one."""
    first, *rest = split_sentences(text) or [""]
    if cut := _CLAUSE_END.search(first, _SHORTEST_CLAUSE, len(first) - _SHORTEST_REMAINDER):
        return [f"{first[: cut.start()]},", first[cut.end() :], *rest]
    return [first, *rest] if first else []
