"""Reading the word lists, which are the TOML files in this folder."""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from db.text import key


def load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def keys(text: str) -> frozenset[str]:
    return frozenset(map(key, items(text)))


def pairs(text: str) -> dict[str, str]:
    """From items written "word: meaning". A bare word means itself."""
    return {item.split(": ")[0]: item.split(": ")[-1] for item in items(text)}


def singulars(word: str) -> tuple[str, ...]:
    """The word, and what it might be the plural of."""
    return word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)


class Thesaurus:
    """A slot's known values, from entries written `value = "English synonyms | words in other files"`."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        sets = [(value, *items(others.split("|")[0])) for value, others in entries.items()]
        self.synonyms = {word: same for same in sets for word in same}  # the value itself comes first
        self.foreign = {key(word): value for value in entries for word in items(entries[value].split("|")[1])}
        self._spellings = self.foreign | {key(word): word for same in sets for word in reversed(same)}

    def spelling(self, text: str) -> str | None:
        """The usual spelling of a known value: "Museos" is "museum". English synonyms stay as they are."""
        if text.lower() in self.synonyms:
            return text.lower()
        return next((self._spellings[form] for form in singulars(key(text)) if form in self._spellings), None)

    def meaning(self, text: str) -> str | None:
        """The one value that stands for all its synonyms: "coffee shops" is "cafe"."""
        return self.synonyms[word][0] if (word := self.spelling(text)) else None
