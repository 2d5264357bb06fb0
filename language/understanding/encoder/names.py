"""Which words of a sentence name a venue, and which venue. A name that the town lacks stays the visitor's.

The lexicon knows which words spell a name. The encoder knows where a sentence has one, and how far it runs.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rapidfuzz import fuzz

from language.answers.terms import load_vocabulary
from language.understanding.encoder.model import Concepts
from language.understanding.encoder.scheme import Tag
from language.understanding.encoder.spans import Analysis, Span
from language.understanding.lexicon.english import FUNCTION_WORDS, VENUE_WORDS, is_common
from language.understanding.lexicon.lookup import Lexicon
from language.understanding.lexicon.sentence import PART, Mention, Senses, Words
from language.understanding.locale_words import ARTICLES, INDEFINITES, LODGINGS, NAME_LINKS, VENUES
from language.understanding.tokens import NUMBER_WORDS, PAUSE, bare_words
from ontology.acts import NAME, ActKind
from ontology.schema import WHEREABOUTS

NAMELIKE = 0.3  # where the encoder gives a name this chance, words that spell one are one
FAINT = 0.03  # and where it gives this, so is a real word before a kind of place
WHOLE, PARTIAL, MISTYPED = 0.99, 0.85, 0.8  # the chance that a name is meant, by how much of it was said
UNTAGGED = 0.8  # the least chance that a rare word of a stored name is meant as it
SAME_KIND = 70  # out of 100: "museo" is "museum"

_MISTAKEN = (Tag.PLACE, Tag.TYPE, Tag.TIME)  # what the encoder takes a strange name for
_LINKS = (FUNCTION_WORDS | ARTICLES) - NUMBER_WORDS


class Named(NamedTuple):
    start: int
    end: int
    senses: Senses  # empty if the town has no such name
    p: float


class NameFinder:
    def __init__(self, lexicon: Lexicon, concepts: Mapping[Tag, Concepts]) -> None:
        self._lexicon = lexicon
        self._kinds = VENUE_WORDS.union(concepts[Tag.TYPE].names)
        self._concepts = {name for known in concepts.values() for name in known.names}

    def find(self, analysis: Analysis, is_expected: bool) -> list[Named]:
        """`is_expected` where the system has asked for a name."""
        spelt = self._lexicon.names_in(analysis.sentence.words)
        found: list[Named] = []
        for mention in spelt:
            named = Named(
                *analysis.place_of(mention),
                mention.senses,
                MISTYPED if analysis.is_mistyped(mention) else WHOLE,
            )
            if mention.senses[0].how == PART or not is_clear_of(found, named.start, named.end):
                continue
            if (is_expected or self._is_used(analysis, mention)) and not self._runs_on(analysis, named):
                found.append(named)
        for span in analysis.spans:
            if span.tag is Tag.NAME and self._is_term(analysis, span) and analysis.sought:
                continue  # in a search, a district's whole name beats a part of a venue's
            if span.tag is Tag.NAME and is_clear_of(found, span.start, span.end):
                found += self._partial(analysis, span, spelt) or self._unknown(analysis, span)
            elif is_clear_of(found, span.start, span.end) and self._may_be_a_name(analysis, span):
                found += self._partial(analysis, span, spelt)
            if span.tag is Tag.TYPE and (whole := self._with_its_name(analysis, span, found)):
                found += self._partial(analysis, whole, spelt) or self._unknown(analysis, whole)
        return sorted(found)

    def _may_be_a_name(self, analysis: Analysis, span: Span) -> bool:
        """A place, kind or time that neither the town nor the encoder knows, or "pizza hut"."""
        words = analysis.words(span.start, span.end)
        for mention in analysis.mentions_in(span.start, span.end) if len(words) > 1 else ():
            is_only_a_part = mention.senses[0].how == PART and any(s.slot == NAME for s in mention.senses)
            if is_only_a_part and analysis.place_of(mention) == span[:2]:
                return not mention.doubtful
        if span.p < 0.5 or span.tag not in _MISTAKEN or self._lexicon.is_the_town(words):
            return False
        if span.tag is Tag.PLACE:
            return not self._is_term(analysis, span)
        is_unusual = analysis.is_titled(span) or (analysis.language == "en" and span.tag is Tag.TYPE)
        return is_unusual and not self._lexicon.senses_of(words) and all(map(self._is_rare, words[-1:]))

    def _with_its_name(self, analysis: Analysis, kind: Span, found: list[Named]) -> Span | None:
        """ "Rockfleet castle": a kind of place after a rare word that nothing else accounts for."""
        start = kind.start - 1
        if start < 0 or kind.p < 0.5 or analysis.language != "en" or not is_clear_of(found, start, kind.end):
            return None
        word, before = analysis.words(start, kind.start), analysis.words(max(start - 2, 0), start)
        is_singular = not analysis.words(kind.start, kind.end)[-1].endswith("s")
        is_loose = (is_singular and analysis.marked(start, kind.start) < 0.5) or analysis.says(
            ActKind.REQUEST
        )
        is_odd = len(word) == 1 and self._is_rare(word[0])
        is_odd = is_odd and (word[0] not in load_vocabulary() or analysis.namelike(start, kind.start) > FAINT)
        if is_odd and is_loose and INDEFINITES.isdisjoint(before):
            return Span(start, kind.end, Tag.NAME, PARTIAL)
        return None

    def _is_rare(self, word: str) -> bool:
        is_known = word.removesuffix("s") in self._concepts or self._lexicon.senses_of([word])
        return not is_known and not is_common(word)

    def _is_used(self, analysis: Analysis, mention: Mention) -> bool:
        """Whether words that spell a whole name are meant as one."""
        start, end = analysis.place_of(mention)
        namelike, sentence = analysis.namelike(start, end), analysis.sentence
        content = [word for word in analysis.words(start, end) if word not in _LINKS]
        own = [word for word in content if not self._describes(word)]
        if namelike > (NAMELIKE if own else 0.5):
            return len(content) > 1 or not self._is_term(analysis, Span(start, end, Tag.NAME, namelike))
        follows_article = mention.start > 0 and sentence.words[mention.start - 1] in INDEFINITES
        if follows_article or analysis.is_mistyped(mention):
            return False
        if len(content) > 1:
            written = [word.text for word in analysis.encoding.words[start:end] if len(word.text) > 3]
            return bool(own) or (
                analysis.capitals_show_names and start > 0 and all(map(str.istitle, written))
            )
        is_all = len(analysis.words(0, len(analysis.encoding.words))) == len(analysis.words(start, end))
        if not own or not self._is_rare(own[0]):
            return False
        if is_all:
            return all(
                p < 0.9 for label, p in analysis.encoding.labels.items() if label != ActKind.NULL
            )  # "Ciao", "Merci"
        return analysis.language == "en" and not analysis.says(ActKind.OUT_OF_SCOPE)

    def _describes(self, word: str) -> bool:
        """Whether a word is one of the town's cuisines, kinds or the like. Its place names do not count."""
        slots = self._lexicon.ontology.by_name
        senses = [sense for sense in self._lexicon.senses_of([word]) if sense.value and sense.how != PART]
        is_place = all(s.slot in slots and slots[s.slot].role in WHEREABOUTS for s in senses)
        return not is_place or (bool(senses) and is_common(word))

    def _is_term(self, analysis: Analysis, span: Span) -> bool:
        """Whether the words are exactly one of the town's places."""
        slots = self._lexicon.ontology.informable
        return any(
            sense.how != PART
            and sense.value
            and sense.slot in slots
            and slots[sense.slot].role in WHEREABOUTS
            for sense in self._lexicon.senses_of(analysis.words(span.start, span.end))
        )

    def _runs_on(self, analysis: Analysis, named: Named) -> bool:
        """Whether the visitor's name is longer than the town's, as "Blarney Castle" is than "Blarney"."""
        own = analysis.words(named.start, named.end)
        if len([word for word in own if word not in _LINKS]) > 2:
            return False
        for span in analysis.spans:
            if span.tag is Tag.NAME and span.p > 0.5 and span.start < named.end and named.start < span.end:
                more = set(analysis.words(span.start, span.end)).difference(own, _LINKS, VENUES)
                if any(word in self._kinds or not is_common(word) or word in NUMBER_WORDS for word in more):
                    return True
        return False

    def _partial(self, analysis: Analysis, span: Span, spelt: list[Mention]) -> list[Named]:
        """The names that hold all the span's words."""
        inside = analysis.lexicon_range(span.start, span.end)
        said = [word for word in analysis.words(span.start, span.end) if word not in _LINKS]
        candidates = {
            sense.topic: sense
            for mention in spelt
            if mention.start < inside.stop and inside.start < mention.end
            for sense in mention.senses
        }
        fitting = [
            sense
            for sense in candidates.values()
            if said and self._fits(said, tuple(bare_words(sense.value)))
        ]
        if not fitting or not self._stands_apart(analysis, span):
            return []
        p = max(span.p, UNTAGGED if any(map(self._is_rare, said)) else 0)
        return [Named(span.start, span.end, tuple(fitting), p * PARTIAL)]

    def _stands_apart(self, analysis: Analysis, span: Span) -> bool:
        """Part of a name does not count as a description, or within a longer name."""
        before = analysis.words(max(span.start - 1, 0), span.start)
        if not INDEFINITES.isdisjoint(before) and not any(map(self._is_rare, analysis.words(*span[:2])[-1:])):
            return False
        beside = (*before, *analysis.words(span.end, span.end + 1))
        adjoining = [s for s in analysis.spans if s.p > 0.5 and (s.end == span.start or s.start == span.end)]
        is_loose = analysis.language == "en" and any(
            word not in _LINKS and self._is_rare(word) for word in beside
        )
        return not is_loose and all(other.tag not in (Tag.PLACE, Tag.AREA) for other in adjoining)

    def _fits(self, said: list[str], name: Words) -> bool:
        joined = "".join(name)
        extra = [word for word in said if word not in name and (len(word) < 4 or word not in joined)]
        extra = [word for word in extra if word.removesuffix("s") not in name]
        unsaid = [word for word in name if word not in said]
        kinds = [word for word in unsaid if word in self._kinds]
        cognates = unsaid if self._kinds.issuperset(extra) else kinds  # either may be the foreign word
        if len(extra) == 1 and any(fuzz.ratio(extra[0], word) > SAME_KIND for word in cognates):
            return True
        # "Blarney Castle" is neither "Blarney Hotel" nor "Blarney Castle Hotel". An "of …" may be left off.
        if said[-1] in self._kinds and said[-1] in name:
            following = name[name.index(said[-1]) + 1 :][:1]
            return not extra and (said[-1] == name[-1] or NAME_LINKS.issuperset(following))
        return VENUES.issuperset(extra) and (not extra or LODGINGS.issuperset(kinds))

    def _unknown(self, analysis: Analysis, span: Span) -> Iterator[Named]:
        words = [
            word for word in analysis.words(span.start, span.end) if word not in _LINKS and word != PAUSE
        ]
        is_value = any(sense.value and sense.how != PART for sense in self._lexicon.senses_of(words))
        # The lexicon takes "Hilton" for a slip, in a town whose names are full of "Hinton".
        as_written = [word for word in bare_words(analysis.text(span.start, span.end)) if word not in _LINKS]
        if not NUMBER_WORDS.issuperset(words) and not is_value and not self._lexicon.is_the_town(as_written):
            yield Named(span.start, span.end, (), span.p)


def is_clear_of(found: list[Named], start: int, end: int) -> bool:
    return all(end <= named.start or named.end <= start for named in found)
