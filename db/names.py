"""Finding venues by a part of their name."""

import re
from collections.abc import Iterable, Iterator

from ontology.acts import fold

_WORD = re.compile(r"\w+")


def is_part_of(words: str, name: str) -> bool:
    """Whether each of the words is a whole word of the name."""
    wanted = set(_WORD.findall(fold(words)))
    return bool(wanted) and wanted.issubset(_WORD.findall(fold(name)))


def is_in_street(street: str, address: str) -> bool:
    """Whether the address has the street's words, in a row."""
    return f" {' '.join(_WORD.findall(fold(street)))} " in f" {' '.join(_WORD.findall(fold(address)))} "


class Names:
    """All the names in one string, which is quick to scan and takes no index."""

    def __init__(self, names: Iterable[str]) -> None:
        self._lines = "".join(f"\n{name}" for name in names).casefold() + "\n"

    def having(self, words: str) -> Iterator[str]:
        """The names that have all these words, in lower case."""
        lines, longest = self._lines, max(_WORD.findall(fold(words)), key=len, default="")
        at = lines.find(longest) if longest else -1
        while at >= 0:
            end = lines.find("\n", at)
            if is_part_of(words, name := lines[lines.rfind("\n", 0, at) + 1 : end]):
                yield name
            at = lines.find(longest, end)
