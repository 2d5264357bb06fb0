"""Varies an example as visitors would, and takes out the names of the corpora's towns."""

import re
import string
import unicodedata
from collections.abc import Mapping, Sequence
from random import Random

from msgspec.structs import replace

from lab.understanding.examples import Example, Segment
from lab.understanding.written import ENDING, draw, fillers, split_article
from language.understanding.encoder.scheme import LANGUAGES, Tag
from language.understanding.tokens import spelt
from ontology.schema import Group

_PUNCTUATION = re.compile(r"(?<!\d)[.,?!¿¡;:]+|[.,?!]+(?!\d)")
_AFTER_A_STOP = re.compile(r"(?<=[.?!] )\w")
_FILLERS = ("uh", "uh", "um", "umm", "er", "erm", "like", "you know")
_NAME_SHAPES = (
    *("{word}", "{word}", "{word} {other}", "the {word}", "the {word}", "{word}'s", "{word} {number}"),
    *("{word} {kind}", "{word} {kind}", "{word} {other} {kind}", "the {word} {kind}", "{kind} {word}"),
    *("{place} {kind}", "{place} {word} {kind}", "{kind} of {word} {other}", "{word} and {other} {kind}"),
    *(
        "St {word}'s {kind}",
        "{word} {other} {kind} & {place}",
        "{kind} {number}",
        "{kind} {number}",
        "{word} {kind} - {place}",
    ),
    *(
        "{word} {ending}",
        "{word} {ending}",
        "the {word} {ending}",
        "{word} {other} {ending}",
        "{word}{other}",
    ),
    *("{place} {ending}", "{word} {ending} {kind}", "{word} {kind} & {ending}", "{word} {food} {ending}"),
)
# How often a span gives way to another of its tag.
_SWAPPED = {Tag.FOOD: 0.4, Tag.WISH: 0.2, Tag.TYPE: 0.25, Tag.AREA: 0.15}
# How often a span starts with a capital, in a sentence that has capitals.
_TITLED: dict[Tag | None, float] = {
    Tag.FOOD: 0.35,
    Tag.AREA: 0.2,
    Tag.DAY: 0.2,
    Tag.TYPE: 0.05,
    Tag.WISH: 0.03,
}


class Variation:
    def __init__(
        self,
        spans: Sequence[Segment],
        cuisines: Mapping[str, Sequence[Segment]],
        words: Sequence[str],
        random: Random,
    ) -> None:
        """`spans` are real English ones to draw on, and `words` are any at all, to make names of."""
        self._random, self._cuisines, self._words = random, cuisines, words
        self._spans = {tag: sorted({span[:3] for span in spans if span.tag is tag}) for tag in Tag}

    def vary(self, example: Example) -> Example:
        random = self._random
        segments = [self._swapped(segment, example) for segment in example.segments]
        if random.random() < 0.15:
            at = random.randrange(len(segments))
            segments[at] = segments[at]._replace(text=self._mistyped(segments[at].text))
        if example.language == "en" and not example.paraphrase and random.random() < 0.06:
            segments = [part if part.tag is not Tag.NONE else self._hesitant(part) for part in segments]
        if example.language == "en" and random.random() < 0.15:
            segments = [part._replace(text=part.text.replace("'", "")) for part in segments]
        style = random.random()
        if style < 0.35:
            segments = [part._replace(text=_PUNCTUATION.sub(" ", part.text).lower()) for part in segments]
        elif style < 0.5:
            segments = [part._replace(text=part.text.lower()) for part in segments]
        else:
            segments = [self._capitalised(segment) for segment in segments]
            first = segments[0].text
            segments[0] = segments[0]._replace(text=first[:1].upper() + first[1:])
            if style < 0.7 and segments[-1].text[-1:].isalnum():
                segments.append(Segment(random.choice("..!")))
        if random.random() < 0.1:
            segments = [part._replace(text=_unaccented(part.text)) for part in segments]
        return replace(example, segments=tuple(segments))

    def _hesitant(self, segment: Segment) -> Segment:
        """With the fillers that a recogniser writes down."""
        random = self._random
        text = re.sub(
            " ", lambda _: f" {random.choice(_FILLERS)} " if random.random() < 0.2 else " ", segment.text
        )
        return segment._replace(text=text)

    def _capitalised(self, segment: Segment) -> Segment:
        """Some corpora are all in lower case, and a capital is not always a name's."""
        text = _AFTER_A_STOP.sub(lambda letter: letter[0].upper(), segment.text)
        is_titled = self._random.random() < _TITLED.get(segment.tag, 0)
        return segment._replace(text=text[:1].upper() + text[1:] if is_titled else text)

    def _swapped(self, segment: Segment, example: Example) -> Segment:
        random, tag, language = self._random, segment.tag, example.language
        if tag in (Tag.NAME, Tag.PLACE):
            return segment._replace(text=self._name(tag, language or "en"))
        if not tag or not language or example.paraphrase or random.random() >= _SWAPPED.get(tag, 0):
            return segment
        if tag is Tag.TYPE and (" " in segment.text or segment.text.lower() != segment.value):
            return segment  # it may be a verb, as in "where can we eat"
        if tag is Tag.FOOD and language in self._cuisines and random.random() < 0.7:
            text, _, value, _ = random.choice(self._cuisines[language])
        elif language == "en" and tag in (Tag.FOOD, Tag.WISH) and random.random() < 0.6:
            text, _, value = random.choice(self._spans[tag])
        else:
            value, text = draw(language, tag, random)
        return segment._replace(text=split_article(text)[1], value=value)

    def _name(self, tag: Tag, language: str) -> str:
        random, source = self._random, self._random.random()
        if source < 0.3:
            return draw(random.choice((language, *LANGUAGES)), tag, random)[1]
        if source < 0.45:
            return string.capwords(random.choice(self._spans[tag])[0])
        kinds = fillers(language)[Tag.TYPE]
        kind = random.choice([kind for kind in kinds if kind not in tuple(Group)])
        name = random.choice(_NAME_SHAPES if tag is Tag.NAME else _NAME_SHAPES[:3]).format(
            word=self._word(),
            other=self._word(),
            kind=kinds[kind][0],
            ending=draw("en", ENDING, random)[1],
            food=draw(language, Tag.FOOD, random)[1],
            place=draw(language, Tag.PLACE, random)[1],
            number=self._number(language),
        )
        return re.sub(r" (Of|And) ", lambda link: link[0].lower(), string.capwords(name))

    def _number(self, language: str) -> str:
        """In digits, or as an English recogniser spells it."""
        number = self._random.randrange(1, 60)
        return spelt(number) if language == "en" and self._random.random() < 0.4 else str(number)

    def _word(self) -> str:
        """A real word, or the halves of two."""
        first, second = self._random.choices(self._words, k=2)
        return first if self._random.random() < 0.4 else first[:4] + second[-4:]

    def _mistyped(self, text: str) -> str:
        if not (inner := [found.start() for found in re.finditer(r"(?<=[^\W\d]{2})[^\W\d](?=\w\w)", text)]):
            return text
        at = self._random.choice(inner)
        slips = (text[at + 1], text[at + 1] + text[at], text[at] * 2 + text[at + 1])
        return text[:at] + self._random.choice(slips) + text[at + 2 :]


def _unaccented(text: str) -> str:
    return "".join(mark for mark in unicodedata.normalize("NFD", text) if not unicodedata.combining(mark))
