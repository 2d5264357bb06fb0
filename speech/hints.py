"""What the recogniser should expect to hear next, from the town and the state of the call."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from db.town import Town
from dialogue.reply import Reply
from ontology.acts import DONTCARE, NAME, slot_in_question
from ontology.notation import read_system
from ontology.schema import Ontology, Role, Slot
from speech.locales import words_in

PROMPT_CHARACTERS = 520  # about 140 tokens; each costs time before the first word is decoded
_VENUES_SAMPLED = 1000
_VALUES_OF_A_SLOT = 60
_NAMES = 12
_LONGEST_PHRASE = 6  # words
_BELIEVED = 0.5
_PROPER_NOUNS = (Role.NAME, Role.PLACE, Role.LANDMARK)

Goals = Mapping[str, Mapping[str, float]]


class Hint(NamedTuple):
    phrase: str
    is_proper_noun: bool


class Hints(NamedTuple):
    ontology: Ontology
    phrases: tuple[Hint, ...] = ()  # the likeliest first
    language: str = "en"  # of the call so far

    def prompt(self, language: str) -> str:
        """Text for Whisper to take as what was said just before.

        Words of another language would tempt it to translate, so then only names are given.
        """
        is_towns_language = language in ("en", self.ontology.language)
        phrases = [hint.phrase for hint in self.phrases if is_towns_language or hint.is_proper_noun]
        listed = ", ".join(_fitting(phrases, PROMPT_CHARACTERS))
        return f"{listed}. {words_in(language).prompt}".strip() if listed else ""

    def known_words(self, words: list[str]) -> int:
        """How many of these words are part of a value or name of the town. Saying one twice adds nothing."""
        slots = [slot for slot in self.ontology.informable.values() if not slot.is_flag]
        spans = (
            words[start:end]
            for start in range(len(words))
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1)
        )
        known = (span for span in spans if any(slot.spelling(" ".join(span)) for slot in slots))
        return len(set(chain.from_iterable(known)))


class TownHints:
    """Chooses hints for the calls in one revision of a town. Its work does not grow with the town."""

    def __init__(self, town: Town) -> None:
        self.town = town
        self._venues = town.rows[:: len(town.rows) // _VENUES_SAMPLED + 1]
        self._values = {
            slot.name: self._ranked(slot) for slot in town.ontology.informable.values() if slot.name != NAME
        }

    def after(self, reply: Reply, goals: Goals) -> Hints:
        """Hints for the answer to `reply`. `goals` are the belief's, as the API shows them."""
        ontology = self.town.ontology
        acts = read_system(reply["acts"])
        wanted = {
            slot: value
            for slot, goal in goals.items()
            for value, p in goal.items()
            if p > _BELIEVED and value != DONTCARE and slot in self._values
        }
        ruled_out = ontology.lacking_slots.get(wanted.get(ontology.kind, ""), ())
        offered = [Hint(act.value, True) for act in acts if act.slot == NAME and act.value]
        asked = _fitting_hints(self._values.get(slot_in_question(acts), []), PROMPT_CHARACTERS // 2)
        others = [values for slot, values in self._values.items() if slot not in ruled_out]
        in_turn = filter(None, chain.from_iterable(zip_longest(*others, self._names(wanted))))
        return Hints(ontology, tuple(dict.fromkeys(chain(offered, asked, in_turn))), reply["language"])

    def _ranked(self, slot: Slot) -> list[Hint]:
        """The values that most venues have come first. One that brings no new word is left out."""
        if slot.is_flag:
            return [Hint(phrase, False) for phrase in (slot.label, *slot.words) if phrase][:1]
        counts = Counter(value for venue in self._venues for value in venue.values(slot.name))
        unused = sorted(slot.values[:_VENUES_SAMPLED], key=len)
        values = _with_new_words(chain((value for value, _ in counts.most_common()), unused))
        worded = (value for value in values if not value.isdigit())
        return [Hint(value, slot.role in _PROPER_NOUNS) for value in islice(worded, _VALUES_OF_A_SLOT)]

    def _names(self, wanted: Mapping[str, str]) -> list[Hint]:
        """Of venues that fit what the visitor is believed to want."""
        slots = self.town.ontology.informable
        venues = self._venues
        for slot, value in wanted.items():
            covered = frozenset(slots[slot].covered(value))
            venues = [venue for venue in venues if not covered.isdisjoint(venue.values(slot))]
        return [Hint(venue.name, True) for venue in venues[:_NAMES]]


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)?", text.casefold())


def _with_new_words(phrases: Iterable[str]) -> Iterator[str]:
    seen: set[str] = set()
    for phrase in phrases:
        if not seen.issuperset(words := words_of(phrase)):
            seen.update(words)
            yield phrase


def _fitting(phrases: list[str], room: int) -> list[str]:
    """Those that fit in `room` characters, with their commas. An earlier one is preferred."""
    kept = []
    for phrase in phrases:
        if len(phrase) + 2 <= room:
            kept.append(phrase)
            room -= len(phrase) + 2
    return kept


def _fitting_hints(hints: list[Hint], room: int) -> list[Hint]:
    return hints[: len(_fitting([hint.phrase for hint in hints], room))]
