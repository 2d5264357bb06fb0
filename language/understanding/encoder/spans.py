"""The spans of a sentence: the encoder's runs of words, lined up with the lexicon's mentions."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from language.answers.terms import load_vocabulary
from language.understanding.encoder.model import Array, Encoding
from language.understanding.encoder.scheme import MODES, TAGS, Mode, Tag
from language.understanding.lexicon.english import FUNCTION_WORDS
from language.understanding.lexicon.lookup import Lexicon
from language.understanding.lexicon.sentence import Mention, Sentence, Words
from language.understanding.locale_words import DISTRICTS, LOCALES, NAME_LINKS
from language.understanding.tokens import PAUSE, split_words

LEAST_SPAN = 0.1
LEAST_MODE = 0.03
SURELY_WANTED = 0.95
CONFIRMED_ODDS = 8.0

_CAPITALISED = re.compile(r"C(l{0,2}C)+")
_NAME_COLUMNS = [TAGS.index(Tag.NAME), TAGS.index(Tag.PLACE)]


class Span(NamedTuple):
    start: int
    end: int
    tag: Tag
    p: float  # that the words stand for anything


class Analysis:
    """One sentence as both the encoder and the lexicon see it. Places count the encoder's words."""

    def __init__(self, encoding: Encoding, lexicon: Lexicon) -> None:
        self.encoding = encoding
        spelt = [_lexicon_words(word.text) for word in encoding.words]
        self._owners = [at for at, words in enumerate(spelt) for _ in words]
        self.sentence = self._found(tuple(word for words in spelt for word in words), lexicon)
        self.language = max(encoding.languages, key=encoding.languages.__getitem__)
        self._marked: list[float] = (1 - encoding.tags[:, 0]).tolist()
        self.spans = self._with_whole_names(self._with_whole_wishes(self._spans()))

    def says(self, *kinds: str) -> bool:
        """Whether the sentence probably has a label of one of these kinds, with any argument."""
        return any(p > 0.5 for label, p in self.encoding.labels.items() if label.startswith(kinds))

    @property
    def sought(self) -> list[Span]:
        """The kinds of place and the cuisines that are surely wanted."""
        return [
            span
            for span in self.spans
            if span.tag in (Tag.TYPE, Tag.FOOD)
            and span.p * self.modes(span.start, span.end).get(Mode.WANT, 0.0) > SURELY_WANTED
        ]

    @property
    def seeks_then_asks(self) -> bool:
        """As in "A cheap hotel, please. Is there a gym?": a search, and in a later clause a question."""
        ends = [at for at, word in enumerate(self.encoding.words[:-1]) if word.text in ".,!;"]
        return bool(ends) and any(span.end <= ends[-1] for span in self.sought)

    @property
    def capitals_show_names(self) -> bool:
        locale = LOCALES.get(self.language)
        return not (locale and locale.capitalises_nouns) and not self.encoding.text.isupper()

    def is_titled(self, span: Span) -> bool:
        """Whether it has capitals that neither its place in the sentence nor the language explains."""
        return self.capitals_show_names and span.start > 0 and self.text(span.start, span.end).istitle()

    def is_a_minimum(self, span: Span) -> bool:
        """Whether words such as "at least" or "or more" are in the span, or beside it."""
        around = f" {' '.join(self.words(max(span.start - 3, 0), span.end + 2))} "
        return any(f" {phrase} " in around for phrase in LOCALES.get(self.language, LOCALES["en"]).at_least)

    def place_of(self, mention: Mention) -> tuple[int, int]:
        return self._owners[mention.start], self._owners[mention.end - 1] + 1

    def is_mistyped(self, mention: Mention) -> bool:
        return any(mention.start <= at < mention.end for at in self.sentence.typos)

    def lexicon_range(self, start: int, end: int) -> range:
        inside = [at for at, owner in enumerate(self._owners) if start <= owner < end]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def mentions_in(self, start: int, end: int) -> list[Mention]:
        """Those that overlap the words."""
        inside = self.lexicon_range(start, end)
        return [m for m in self.sentence.mentions if m.start < inside.stop and inside.start < m.end]

    def words(self, start: int, end: int) -> Words:
        """As the lexicon spells them, without punctuation."""
        found = (self.sentence.words[at] for at in self.lexicon_range(start, end))
        return tuple(word for word in found if word != PAUSE)

    def text(self, start: int, end: int) -> str:
        """As the visitor wrote them."""
        words = self.encoding.words
        return self.encoding.text[words[start].start : words[end - 1].end].strip(".,;:!? ")

    def marked(self, start: int, end: int) -> float:
        return sum(self._marked[start:end]) / (end - start)

    def namelike(self, start: int, end: int) -> float:
        return float(self.encoding.tags[start:end, _NAME_COLUMNS].sum()) / (end - start)

    def modes(self, start: int, end: int) -> dict[Mode, float]:
        """The encoder gives modes only to what it takes for a span. Anything else is taken as wanted."""
        weights = self._marked[start:end]
        if max(weights) < LEAST_SPAN:
            return {Mode.WANT: 1.0}
        chances = (weights @ self.encoding.modes[start:end] / sum(weights)).tolist()
        kept = {mode: p for mode, p in zip(MODES, chances, strict=True) if p > LEAST_MODE}
        return {mode: p / sum(kept.values()) for mode, p in kept.items()}

    def meaning(self, span: Span) -> Array:
        return self.encoding.meaning(span.start, span.end)

    def _found(self, words: Words, lexicon: Lexicon) -> Sentence:
        """Outside a name, a real word is no typo: "diving" is not "dining", nor "suite" "site"."""
        sentence = lexicon.find(words)
        spelt_right = [
            at
            for at in sentence.typos
            if words[at] in load_vocabulary() and self.namelike(self._owners[at], self._owners[at] + 1) < 0.5
        ]
        return lexicon.find(words, spelt_right) if spelt_right else sentence

    def _spans(self) -> Iterator[Span]:
        """Runs of words that are likely to be marked, and less likely ones that stand apart from those."""
        sure = [p > 0.5 for p in self._marked]
        likeliest = (self.encoding.tags[:, 1:].argmax(axis=1) + 1).tolist()
        runs: list[list[int]] = []
        for at, p in enumerate(self._marked):
            beside = [near for near in (at - 1, at + 1) if 0 <= near < len(sure) and sure[near]]
            if not sure[at] and (p < LEAST_SPAN or any(likeliest[near] == likeliest[at] for near in beside)):
                continue
            follows = bool(runs) and runs[-1][-1] == at - 1 and sure[at - 1] == sure[at]
            within_name = TAGS[likeliest[at]] is Tag.NAME and likeliest[at - 1] == likeliest[at]
            # "Friday evening" is two spans.
            is_time = {TAGS[likeliest[at]], TAGS[likeliest[at - 1]]} == {Tag.DAY, Tag.TIME}
            if follows and not is_time and (within_name or not self.encoding.begins[at]):
                runs[-1].append(at)
            else:
                runs.append([at])
        for run in runs:
            start, end = run[0], run[-1] + 1
            if words := self.words(start, end):
                tag = self._tag_of(start, end)
                if tag in (Tag.NAME, Tag.PLACE, Tag.AREA) and end - start > 1 and words[-1] in DISTRICTS:
                    end -= 1
                elif tag is Tag.PLACE and end - start > 1 and words[0] in DISTRICTS:
                    start += 1
                yield Span(start, end, tag, self._chance_of(start, end, tag))

    def _tag_of(self, start: int, end: int) -> Tag:
        """The likeliest. But "whipple museum" is a name, and so is any "time" that is measured from."""
        tags = self.encoding.tags[start:end]
        tag = TAGS[1 + int(tags[:, 1:].sum(axis=0).argmax())]
        has_a_name = tag is Tag.TYPE and tags[:, _NAME_COLUMNS[0]].max() > 0.5
        is_a_point = tag in (Tag.TIME, Tag.DAY) and self.modes(start, end).get(Mode.NEAR, 0.0) > 0.5
        return Tag.NAME if has_a_name or is_a_point else tag

    def _chance_of(self, start: int, end: int, tag: Tag) -> float:
        p = max(self._marked[start:end])
        is_cued = tag is Tag.HERE and any(m.senses[0].cue == tag for m in self.mentions_in(start, end))
        return confirmed(p) if is_cued else p

    def _with_whole_wishes(self, spans: Iterator[Span]) -> list[Span]:
        """The encoder may pass over a small word inside a wish, as in "store my skis"."""
        locale, joined = LOCALES.get(self.language, LOCALES["en"]), list[Span]()
        inner = FUNCTION_WORDS.difference(locale.conjunctions, locale.alternatives, locale.having)
        for span in spans:
            last = joined[-1] if joined else span
            gap = self.encoding.words[last.end : span.start]
            is_cut = last.tag is span.tag is Tag.WISH and len(gap) == 1 and gap[0].text.lower() in inner
            if is_cut and not self.mentions_in(last.start, last.end):
                joined[-1] = Span(last.start, span.end, Tag.WISH, max(last.p, span.p))
            else:
                joined.append(span)
        return joined

    def _with_whole_names(self, spans: list[Span]) -> list[Span]:
        """A name runs as far as its capitals do, and a place with a capitalised kind after it is a name."""
        words = [word.text for word in self.encoding.words]
        if not self.capitals_show_names:
            return spans
        shape = "".join(map(_shape, words))
        if self._marked and self._marked[0] < 0.5:
            shape = f" {shape[1:]}"  # its capital only starts the sentence
        for run in _CAPITALISED.finditer(shape):
            inside = [span for span in spans if span.start < run.end() and run.start() < span.end]
            tags = [span.tag for span in inside if span.p > 0.5]
            is_plural = words[run.end() - 1].endswith("s")
            is_name = Tag.NAME in tags or (
                tags == [Tag.PLACE, Tag.TYPE] and not is_plural and run[0].isupper()
            )
            if is_name and len({int(self.encoding.modes[span.start].argmax()) for span in inside}) == 1:
                start, end = min(run.start(), inside[0].start), max(run.end(), inside[-1].end)
                whole = Span(start, end, Tag.NAME, max(span.p for span in inside))
                spans = sorted([whole, *(span for span in spans if span not in inside)])
        return spans


def confirmed(p: float) -> float:
    """The encoder's chance of something, once the lexicon has found it too."""
    return CONFIRMED_ODDS * p / (CONFIRMED_ODDS * p + 1 - p) if p > LEAST_SPAN else p


def _shape(word: str) -> str:
    """C for a capitalised word, l for a link such as "of", and a space for any other."""
    if word == "&" or word.lower() in NAME_LINKS:
        return "l"
    return "C" if word[0].isupper() and word.lower().replace("'", "") not in FUNCTION_WORDS else " "


@lru_cache(maxsize=16384)
def _lexicon_words(word: str) -> list[str]:
    return split_words(word)
