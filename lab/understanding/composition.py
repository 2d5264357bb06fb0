"""Joins written sentences into the longer turns that visitors make, so that no part of one is lost."""

from collections.abc import Collection, Iterator
from itertools import cycle
from random import Random

from msgspec.structs import replace

from lab.understanding import written
from lab.understanding.examples import Example, Segment
from lab.understanding.written import Template
from language.understanding.encoder.scheme import COURTESIES, Mode, Tag
from ontology.acts import ActKind

# How often a search is joined to each kind of clause.
CIRCUMSTANCES = (0.4, 0.1)  # a first, and a second
RIDER = 0.2
# How often any sentence is.
CHATTER = 0.06
COURTESY = 0.12
LEADING = 0.35  # of the clauses, those that come before the sentence
STRESS = 5  # how many times as often a stressed file is drawn

_LONGEST_COURTESY = 25  # characters
_RIDERS = ("request=phone", "request=addr", "request=postcode", "dontcare=")


class Composer:
    """An endless supply of one language's turns."""

    def __init__(self, language: str, random: Random, stressed: Collection[str] = ()) -> None:
        """`stressed` names the files to draw more often, in whichever languages have them."""
        self._random, self._templates = random, written.templates(language)
        self._stressed = [
            template
            for kind in stressed
            if kind in written.kinds(language)
            for template in written.of_kind(language, kind)
        ]
        self._circumstances = written.of_kind(language, "circumstances")
        self._chatter = written.of_kind(language, "chatter")
        self._riders = [template for template in self._templates if _is_rider(written.fill(template, random))]
        self._courtesies = [
            template
            for template in self._templates
            if template.labels and template.labels.issubset(COURTESIES)
            if len(template.line) < _LONGEST_COURTESY
        ]

    def __iter__(self) -> Iterator[Example]:
        templates = self._templates + self._stressed * (STRESS - 1)
        weighted = [template for template in templates for _ in range(template.weight)]
        for template in cycle(self._random.sample(weighted, len(weighted))):
            example = written.fill(template, self._random)
            yield example if ActKind.NULL in example.labels else self._lengthened(example)

    def _lengthened(self, example: Example) -> Example:
        random = self._random
        if _is_search(example):
            for chance in CIRCUMSTANCES:
                if random.random() < chance and _agree(example, clause := self._one_of(self._circumstances)):
                    example = self._beside(example, clause)
            if random.random() < RIDER and _agree(example, clause := self._one_of(self._riders)):
                example = self._beside(example, clause)
        if random.random() < CHATTER:
            example = self._joined(self._one_of(self._chatter), example)
        if random.random() < COURTESY and example.labels.isdisjoint(COURTESIES):
            example = self._joined(self._one_of(self._courtesies), example)
        return example

    def _one_of(self, templates: list[Template]) -> Example:
        return written.fill(self._random.choice(templates), self._random)

    def _beside(self, example: Example, clause: Example) -> Example:
        return self._joined(*((clause, example) if self._random.random() < LEADING else (example, clause)))

    def _joined(self, first: Example, second: Example) -> Example:
        stop = " " if first.text[-1] in ".,!?" else self._random.choice((", ", ". "))
        segments = (*first.segments, Segment(stop), *second.segments)
        return replace(first, segments=segments, labels=first.labels | second.labels)


def _spans(example: Example) -> list[Segment]:
    return [span for span in example.segments if span.tag is not Tag.NONE and span.mode is not Mode.ASIDE]


def _is_search(example: Example) -> bool:
    spans = _spans(example)
    is_wanted = all(span.mode in (Mode.WANT, Mode.NEAR) and span.tag is not Tag.NAME for span in spans)
    return bool(spans) and is_wanted and example.labels.issubset((*COURTESIES, ActKind.ALSO))


def _is_rider(example: Example) -> bool:
    """Whether it only asks for contact details or sets a field free, and so can go with any search."""
    is_bare = all(segment.tag is Tag.NONE for segment in example.segments)
    return is_bare and bool(example.labels) and all(label.startswith(_RIDERS) for label in example.labels)


def _agree(example: Example, clause: Example) -> bool:
    """A turn may have several wishes, but has one price, one area and one time."""
    said = {span.tag for span in _spans(example)} - {Tag.WISH}
    freed = any(label.startswith(f"dontcare={tag}") for tag in said for label in clause.labels)
    return not freed and said.isdisjoint(span.tag for span in _spans(clause))
