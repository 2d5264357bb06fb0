"""Venues that are not listed under a kind of place or of food, though their names or entries say it."""

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice

from db.names import Lines, is_part_of
from db.text import words
from db.venue import Venue
from db.vocabulary.types import TYPES, broader_type, groups_of, type_in_name, types_named
from ontology.schema import Group, Ontology, Role
from policy.thresholds import MOST_READ

_REFRESHMENT = {Group.EAT, Group.DRINK}


class Unlisted:
    """`written` gives a venue's name and text, `entry` its sentences, and `quote` one that meets a wish."""

    def __init__(
        self,
        ontology: Ontology,
        venues: Sequence[Venue],
        written: Callable[[Venue], str],
        entry: Callable[[str], list[str]],
        quote: Callable[[str, str], str | None],
    ) -> None:
        self._ontology, self._venues = ontology, venues
        self._written, self._entry, self._quote = written, entry, quote

    def said_to_be(self, slot: str, value: str) -> dict[str, str]:
        """By id, for each such venue: "" if its name says so, and otherwise the sentence that does."""
        role = self._ontology.role_of(slot)
        if role not in (Role.KIND, Role.CUISINE) or value in tuple(Group):
            return {}
        kind = TYPES.meaning(value) if role is Role.KIND else None
        phrases = [value, *(each for each in TYPES.synonyms.get(kind or "", ()) if each != value)]
        meanings = TYPES.foreign | {word: same[0] for word, same in TYPES.synonyms.items()}
        in_names = [word for word, meant in meanings.items() if kind and kind in (meant, broader_type(meant))]
        groups = set(groups_of(value)) if role is Role.KIND else {Group.EAT}
        is_refreshment = not groups.isdisjoint(_REFRESHMENT)
        found = {}
        for venue in islice(self._mentioning([*phrases, *in_names]), MOST_READ):
            # The Castle Hotel is no castle, nor is a hotel with a view of one. But a museum may have a café.
            own = self._groups_of(venue)
            is_akin = not own or not own.isdisjoint(_REFRESHMENT if is_refreshment else groups)
            is_named = _is_named_as(venue, kind) if kind else bool(groups) and _is_in(value, [venue.name])
            if is_akin and is_named:
                found[venue.id] = ""
            elif is_akin or is_refreshment or not groups:
                entry = self._entry(venue.id)
                quotes = (self._quote(venue.id, phrase) for phrase in phrases if _is_in(phrase, entry))
                if sentence := next(filter(None, quotes), None):
                    found[venue.id] = sentence
        return found

    def _groups_of(self, venue: Venue) -> set[Group]:
        kinds = venue.values(self._ontology.kind)
        return {group for group in Group if not set(kinds).isdisjoint(self._ontology.kinds_in(group))}

    def _mentioning(self, phrases: list[str]) -> Iterator[Venue]:
        """Those with a word that starts as one of the phrases does, which allows for plurals."""
        stems = [re.sub("(?<=...)[sy]$", "", plain).split() for plain in map(_plain, phrases)]
        rows = heapq.merge(*map(self._lines.having, stems))
        return (self._venues[row] for row, _ in groupby(rows))

    @cached_property
    def _lines(self) -> Lines:
        return Lines(map(self._written, self._venues))


def _plain(text: str) -> str:
    return " ".join(words(text))


def _is_in(phrase: str, texts: list[str]) -> bool:
    return any(is_part_of(_plain(phrase), _plain(text)) for text in texts)


def _is_named_as(venue: Venue, kind: str) -> bool:
    """ "Castle Galleries" has the word for a castle, but names a gallery."""
    named = [head] if (head := type_in_name(venue.name)) else types_named(venue.name)
    return kind in (*named, *map(broader_type, named))
