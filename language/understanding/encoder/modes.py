"""What the visitor does with each span: the encoder's opinion, weighed with the sentence's form."""

from collections.abc import Iterator
from itertools import pairwise

from language.understanding.encoder.scheme import Mode, Tag
from language.understanding.encoder.spans import CONFIRMED_ODDS, SURELY_WANTED, Analysis, Span
from language.understanding.locale_words import HAVING, INDEFINITES, LOCALES, Words


def modes_of(analysis: Analysis, span: Span) -> dict[Mode, float]:
    """A distribution."""
    modes = analysis.modes(span.start, span.end)
    if span.tag is Tag.TYPE and Mode.CONFIRM in modes and not _asks_what_it_is(analysis):
        # "Does it have a cafe?" must not get "No, it is a museum".
        modes = {mode: p for mode, p in modes.items() if mode is not Mode.CONFIRM}
    if span.start > 1 and set(analysis.words(span.start - 1, span.start)) & set(_words(analysis).negations):
        modes = {mode: p * CONFIRMED_ODDS if mode is Mode.DENY else p for mode, p in modes.items()}
    first, last_link = next(
        ((spans[0], link) for spans, link in _lists(analysis) if span in spans), (span, "")
    )
    if last_link:
        if analysis.modes(first.start, first.end).get(Mode.DENY, 0.0) > 0.5:
            return {Mode.DENY: 1.0}  # "not Thai, Greek or Indian"
        if Mode.WANT in modes and last_link in _words(analysis).alternatives:
            modes[Mode.EITHER] = modes.get(Mode.EITHER, 0.0) + modes.pop(Mode.WANT)
    if Mode.WANT in modes and span.start >= _second_errand(analysis):
        modes[Mode.ALSO] = modes.get(Mode.ALSO, 0.0) + modes.pop(Mode.WANT)
    total = sum(modes.values())
    return {mode: p / total for mode, p in modes.items()}


def _asks_what_it_is(analysis: Analysis) -> bool:
    words, locale = set(analysis.sentence.words), _words(analysis)
    return not words.isdisjoint(locale.being) and words.isdisjoint(locale.existence)


def _second_errand(analysis: Analysis) -> int:
    """Where it starts: at the "and" before its kind of place. With only one errand, the sentence's end."""
    kinds = [span for span in analysis.spans if span.tag in (Tag.TYPE, Tag.FOOD) and span.p > 0.5]
    conjunctions = set(_words(analysis).conjunctions)
    for second in kinds[1:]:
        between = range(kinds[0].end, second.start)
        link = max((at for at in between if conjunctions.intersection(analysis.words(at, at + 1))), default=0)
        if analysis.modes(second.start, second.end).get(Mode.ALSO, 0.0) > 0.5:
            return link or second.start
        if link and _are_two_places(analysis, kinds[0], link, second):
            return link
    return len(analysis.encoding.words)


def _are_two_places(analysis: Analysis, first: Span, link: int, second: Span) -> bool:
    """As in "a hotel … and a … restaurant", but not "a hotel with a pool and a restaurant"."""
    modes = analysis.modes(second.start, second.end)
    is_sought = (
        second.tag is Tag.TYPE and modes.get(Mode.WANT, 0.0) + modes.get(Mode.ALSO, 0.0) > SURELY_WANTED
    )
    are_sought = first in analysis.sought and is_sought
    is_another = not INDEFINITES.isdisjoint(analysis.words(link + 1, link + 2))
    is_described = second.start > link + 2  # "and a cheap Thai restaurant" is no amenity
    return are_sought and is_another and (is_described or HAVING.isdisjoint(analysis.words(first.end, link)))


def _lists(analysis: Analysis) -> Iterator[tuple[list[Span], str]]:
    """Spans of one tag that are parted only by commas, and at the last by "or" or "and". With that word."""
    locale, earlier = _words(analysis), list[Span]()
    for span, following in pairwise(analysis.spans):
        links = [word for word in analysis.words(span.end, following.start) if word not in INDEFINITES]
        if span.tag is not following.tag or span.tag is Tag.WISH or len(links) > 1:
            earlier = []
            continue
        earlier.append(span)
        # Between just two, "and" may start another clause: "no Thai, and Greek would be nice".
        if links and links[0] in (*locale.alternatives, *(locale.conjunctions if earlier[1:] else ())):
            yield [*earlier, following], links[0]
        elif links:
            earlier = []


def _words(analysis: Analysis) -> Words:
    return LOCALES.get(analysis.language, LOCALES["en"])
