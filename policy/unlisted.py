"""Venues that are not listed under a kind of place or of food, though their names or entries say it."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice

from db.names import is_part_of
from db.text import words
from db.venue import Venue
from db.vocabulary.types import TYPES, broader_type, groups_of, type_in_name, types_named
from ontology.schema import Group, Ontology, Role
from policy.thresholds import MOST_READ

_REFRESHMENT = {Group.EAT, Group.DRINK}


class Unlisted:
    """`entry` gives all that is written of a venue, and `quote` the sentence of it that meets a wish."""

    def __init__(
        self,
        ontology: Ontology,
        venues: Sequence[Venue],
        entry: Callable[[str], list[str]],
        quote: Callable[[str, str], str | None],
    ) -> None:
        self._ontology, self._venues, self._entry, self._quote = ontology, venues, entry, quote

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
        text, ends = self._text
        stems = [re.escape(re.sub("(?<=...)[sy]$", "", plain)) for plain in map(_plain, phrases) if plain]
        pattern, at = re.compile(f" (?:{'|'.join(stems)})"), 0
        while stems and (found := pattern.search(text, at)):
            row = bisect(ends, found.start())
            yield self._venues[row]
            at = ends[row]

    @cached_property
    def _text(self) -> tuple[str, list[int]]:
        """The names and entries as one string, which is quick to scan, and where each venue's ends."""
        lines = [f" {_plain(' '.join([venue.name, *self._entry(venue.id)]))}\n" for venue in self._venues]
        return "".join(lines), list(accumulate(map(len, lines)))


def _plain(text: str) -> str:
    return " ".join(words(text))


def _is_in(phrase: str, texts: list[str]) -> bool:
    return any(is_part_of(_plain(phrase), _plain(text)) for text in texts)


def _is_named_as(venue: Venue, kind: str) -> bool:
    """ "Castle Galleries" has the word for a castle, but names a gallery."""
    named = [head] if (head := type_in_name(venue.name)) else types_named(venue.name)
    return kind in (*named, *map(broader_type, named))
