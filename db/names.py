"""Finding venues by a part of their name, or by the words of another text."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from db.text import plain_letters
from db.text import words as plain_words

_WORD = re.compile(r"\w+")
_FINAL_S = re.compile(r"['’]s\b|(?<=\w{3})(?<!s)s\b")


def _stems(text: str) -> list[str]:
    return _WORD.findall(_FINAL_S.sub("", plain_letters(text)))


def is_part_of(words: str, name: str) -> bool:
    """Whether each of the words is a whole word of the name, but for a possessive or plural s."""
    wanted = set(_stems(words))
    return bool(wanted) and wanted.issubset(_stems(name))


def is_in_street(street: str, address: str) -> bool:
    """Whether the address has the street's words, in a row. "Oxford" alone is not "Oxford Road"."""
    wanted = plain_words(street)
    if len(wanted) == 1:
        parts = ([word for word in plain_words(part) if word.isalpha()] for part in address.split(","))
        return any(part[-1:] == [*wanted] for part in parts)
    return f" {' '.join(wanted)} " in f" {' '.join(plain_words(address))} "


class Lines:
    """A text for each venue, as one string that is quick to scan."""

    def __init__(self, texts: Iterable[str]) -> None:
        lines = [f" {plain_letters(text)}" for text in texts]
        self._text, self._ends = "".join(lines), [0, *accumulate(map(len, lines))]

    def having(self, words: Sequence[str]) -> Iterator[int]:
        """The rows that may have all these plain words: each is in it, and the rarest starts a word."""
        text, ends = self._text, self._ends
        rarest = min(words, key=text.count) if words[1:] else "".join(words)
        at = text.find(rarest) if rarest else -1
        while at >= 0:
            row = bisect(ends, at)
            if text[at - 1].isalnum():
                at = text.find(rarest, at + 1)
                continue
            if all(word in text[ends[row - 1] : ends[row]] for word in words):
                yield row - 1
            at = text.find(rarest, ends[row])


class Names:
    """All the names, to be scanned with no index."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._lines = names, Lines(names)

    def having(self, words: str) -> Iterator[str]:
        """The names that have all these words, whatever their case and accents."""
        found = (self._names[row] for row in self._lines.having(_stems(words)))
        return (name for name in found if is_part_of(words, name))
