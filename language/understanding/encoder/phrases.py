"""Set phrases that the encoder cuts up or passes over, such as "the day after tomorrow"."""

from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import NamedTuple

from language.understanding.encoder.clock import read_delay
from language.understanding.encoder.scheme import CLOCK, Tag
from language.understanding.lexicon.sentence import Words
from language.understanding.locale_words import INDEFINITES, LOCALES
from language.understanding.tokens import PAUSE
from ontology.arguments import DAY_AFTER_TOMORROW, Position


class Phrase(NamedTuple):
    start: int
    end: int
    tag: Tag
    concept: str


def set_phrases(words: Words, language: str) -> Iterator[Phrase]:
    """Those that the lexicon's `words` spell, whether or not the sentence means them so."""
    if not (locale := LOCALES.get(language)):
        return
    clock = locale.clock
    yield from _spelt(words, clock.day_after_tomorrow, Tag.DAY, DAY_AFTER_TOMORROW)
    for phrase in _spelt(words, locale.all_of_them, Tag.POSITION, Position.ALL):
        # Not "both the address and the number", "for both of us" or "on both days".
        rest = [word for word in words[phrase.end :] if word != PAUSE]
        is_bare = phrase.end - phrase.start == 1
        if not (is_bare and rest[1:]) and clock.units.keys().isdisjoint(rest[:1]):
            yield phrase
    yield from _spelt(words, clock.past, Tag.WISH, "past")
    for start in (at for at, word in enumerate(words) if word in clock.ahead):
        end = _end_of_delay(words, start, language)
        if end and read_delay(" ".join(words[start:end]), language):
            yield Phrase(start, end, Tag.TIME, CLOCK)


def _end_of_delay(words: Words, start: int, language: str) -> int | None:
    """After its last unit or number: "in an hour and a half"."""
    locale = LOCALES[language]
    counted = {*locale.clock.units, *locale.clock.numbers}
    allowed = counted | locale.clock.padding | INDEFINITES | set(locale.conjunctions)
    run = takewhile(lambda word: word in allowed or word.isdigit(), words[start + 1 :])
    return max((at + 1 for at, word in enumerate(run, start + 1) if word in counted), default=None)


def _spelt(words: Words, phrases: Collection[str], tag: Tag, concept: str) -> Iterator[Phrase]:
    for phrase in (tuple(phrase.split()) for phrase in phrases):
        if phrase[0] in words:
            starts = (at for at in range(len(words)) if words[at : at + len(phrase)] == phrase)
            yield from (Phrase(at, at + len(phrase), tag, concept) for at in starts)
