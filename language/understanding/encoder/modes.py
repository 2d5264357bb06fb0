"""What the visitor does with each span: the encoder's opinion, weighed with the sentence's form."""

from collections.abc import Iterator

from language.understanding.encoder.scheme import Mode, Tag
from language.understanding.encoder.spans import Analysis, Span
from language.understanding.locale_words import INDEFINITES, LOCALES


def modes_of(analysis: Analysis, span: Span) -> dict[Mode, float]:
    """A distribution."""
    modes = analysis.modes(span.start, span.end)
    if span.tag is Tag.TYPE and Mode.CONFIRM in modes and not _asks_what_it_is(analysis):
        # "Does it have a cafe?" must not get "No, it is a museum".
        modes = {mode: p for mode, p in modes.items() if mode is not Mode.CONFIRM}
    if other := next(_alternatives(analysis, span), None):
        first = min(span, other)
        if analysis.modes(first.start, first.end).get(Mode.DENY, 0.0) > 0.5:
            return {Mode.DENY: 1.0}  # "not Thai or Greek"
        if Mode.WANT in modes:
            modes[Mode.EITHER] = modes.get(Mode.EITHER, 0.0) + modes.pop(Mode.WANT)
    total = sum(modes.values())
    return {mode: p / total for mode, p in modes.items()}


def _asks_what_it_is(analysis: Analysis) -> bool:
    words, locale = set(analysis.sentence.words), LOCALES.get(analysis.language, LOCALES["en"])
    return not words.isdisjoint(locale.being) and words.isdisjoint(locale.existence)


def _alternatives(analysis: Analysis, span: Span) -> Iterator[Span]:
    """The spans with the same tag that only "or" parts from it."""
    alternatives = LOCALES.get(analysis.language, LOCALES["en"]).alternatives
    for other in analysis.spans:
        if other.tag is span.tag and other != span and span.tag is not Tag.WISH:
            between = analysis.words(min(span.end, other.end), max(span.start, other.start))
            links = [word for word in between if word not in INDEFINITES]
            if len(links) == 1 and links[0] in alternatives:
                yield other
