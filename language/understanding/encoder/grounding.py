"""From the spans of a sentence to acts about one town."""

from collections.abc import Iterator

from language.understanding.combinations import Choice
from language.understanding.encoder.clock import read_delay, read_time
from language.understanding.encoder.modes import modes_of
from language.understanding.encoder.names import Named, is_clear_of
from language.understanding.encoder.scheme import CLOCK, Mode, Tag
from language.understanding.encoder.spans import Analysis, Span, confirmed
from language.understanding.encoder.values import ROLES, Match, Values
from language.understanding.lexicon.english import FUNCTION_WORDS, PERMITTING_WORDS, SHARED_PHRASES, is_common
from language.understanding.lexicon.lookup import Lexicon
from language.understanding.lexicon.sentence import ALIAS, EXACT, PART, Mention, Sense
from language.understanding.locale_words import ARTICLES, HAVING, LEAD_INS, LINKS, NEGATIONS, QUALIFIERS
from language.understanding.tokens import NUMBER_WORDS
from ontology.acts import DONTCARE, HERE, NAME, NEARBY, Act, ActKind, Acts, fold, slot_in_question
from ontology.arguments import DAY, DELAY, LONGEST_DELAY, MOST_CHARACTERS, POSITION, TEXT, TIME, Position
from ontology.schema import WHEREABOUTS, Group, Role

UNTAGGED = 0.95  # the chance of an exact value that the encoder does not know for one
LEAST_MISTYPED = 7  # letters; a shorter word with a typo may well be another word
NEGATION_REACH = 4  # words
UNANSWERED = Act(ActKind.ASK)  # stands for a yes/no question that no slot settles

_KINDS = {
    Mode.WANT: ActKind.INFORM,
    Mode.DENY: ActKind.DENY,
    Mode.CONFIRM: ActKind.CONFIRM,
    Mode.REFER: ActKind.REFER,
    Mode.NEAR: ActKind.NEAR,
    Mode.ALSO: ActKind.ALSO,
    Mode.EITHER: ActKind.EITHER,
}
_SEEKING = (Mode.WANT, Mode.ALSO, Mode.EITHER)
_POINTING = (Mode.REFER, Mode.NEAR)
# Amenities that are asked for by what is absent: "no stairs", "sans gluten".
_ABSENCES = frozenset({"wheelchair", "gluten free", "dairy free", "nut free", "non-smoking", "vegetarian"})
_SMALL_WORDS = FUNCTION_WORDS | ARTICLES | LINKS | PERMITTING_WORDS
_LOCAL_ROLES = (Role.OTHER, Role.PLACE, Role.AREA)


class Grounding:
    """The choices of acts for one sentence: one choice for each span, in the order of the words."""

    def __init__(self, analysis: Analysis, lexicon: Lexicon, values: Values, system: Acts) -> None:
        self._analysis, self._lexicon, self._values, self._system = analysis, lexicon, values, system
        self._ontology = lexicon.ontology
        # If so, a landmark is where the way starts, and no constraint on a search.
        self._asks_the_way = analysis.says(ActKind.DISTANCE, ActKind.DIRECTIONS)

    def choices(self, names: list[Named]) -> list[Choice]:
        placed = [(named.start, list(self._of_name(named))) for named in names]
        spans = [self._retagged(span) for span in self._analysis.spans if self._stands_alone(span, names)]
        placed += [(span.start, choice) for span in spans for choice in self._or_better(span)]
        taken = [*names, *(Named(span.start, span.end, (), span.p) for span in spans if span.p > 0.5)]
        for mention in self._analysis.sentence.mentions:
            start, end = self._analysis.place_of(mention)
            if is_clear_of(taken, start, end) and (sense := self._untagged(mention)):
                placed = [(at, choice) for at, choice in placed if not start <= at < end]
                is_all = end - start == len(self._analysis.encoding.words)
                span = Span(start, end, Tag.VALUE, UNTAGGED)
                modes = {Mode.WANT: 1.0} if is_all else modes_of(self._analysis, span)
                acts = [(self._about(sense, mode), p) for mode, p in modes.items()]
                placed.append((start, [(act, UNTAGGED * p) for act, p in acts if act]))
        return [choice for _, choice in sorted(placed, key=lambda pair: pair[0]) if choice]

    def _stands_alone(self, span: Span, names: list[Named]) -> bool:
        """Not part of a name, nor the kind of place said beside one: "the Marlin hotel"."""
        reach = int(span.tag is Tag.TYPE)
        words = self._analysis.words(span.start, span.end)
        if span.tag is Tag.WISH and (
            _SMALL_WORDS.issuperset(words) or (span.p < 0.9 and len(words) == 1 and len(words[0]) < 3)
        ):
            return False
        return is_clear_of(names, span.start - reach, span.end + reach)

    def _retagged(self, span: Span) -> Span:
        """ "A cafe" is an amenity of a hotel, but with nothing else to belong to it is the place wanted."""
        analysis = self._analysis
        if span.tag is Tag.NAME and analysis.sought:  # no venue's, so perhaps a district's
            senses = self._lexicon.senses_of(analysis.words(span.start, span.end))
            return span._replace(tag=Tag.PLACE) if self._values.fitting(Tag.PLACE, senses) else span
        if span.tag is not Tag.WISH or len(analysis.spans) > 1 or analysis.says(ActKind.ASK):
            return span
        senses = self._lexicon.senses_of(analysis.words(span.start, span.end))
        is_a_kind = any(sense.slot == self._ontology.kind and sense.how <= ALIAS for sense in senses)
        is_had = not HAVING.isdisjoint(analysis.words(0, span.start))
        is_flag = bool(self._values.fitting(Tag.WISH, senses))
        return span._replace(tag=Tag.TYPE) if is_a_kind and not (is_had or is_flag) else span

    def _untagged(self, mention: Mention) -> Sense | None:
        """A value needs no tag if it answers the question, or if only this town has it and it stands out."""
        analysis, asked = self._analysis, slot_in_question(self._system)
        words = analysis.sentence.words[mention.start : mention.end]
        is_answer = len(analysis.sentence.words) <= len(words) + 2 and not analysis.is_mistyped(mention)
        # "Another one" and "the first one" ask for no star.
        is_answer &= not (analysis.says(ActKind.REQALTS) or Tag.POSITION in {s.tag for s in analysis.spans})
        is_english = analysis.language == "en"
        stands_out = len(words) > 1 or not (is_common(words[0]) or words[0] in ARTICLES)
        for sense in () if mention.doubtful else mention.senses:
            slot = self._ontology.informable.get(sense.slot)
            if not slot or not sense.value or sense.how > ALIAS or slot.name == NAME:
                continue
            if analysis.is_mistyped(mention):
                is_own = sense.how == EXACT and len("".join(words)) > LEAST_MISTYPED and is_english
            else:
                is_local = slot.role in _LOCAL_ROLES and not self._values.is_usual(sense.value)
                is_local &= is_english or (slot.role in WHEREABOUTS and len(sense.value) > 3)
                is_own = (
                    stands_out
                    and sense in self._towns_own(mention)
                    and (is_local or self._is_taught(mention))
                )
            if (slot.name == asked and is_answer) or is_own:
                return sense
        return None

    def _is_taught(self, mention: Mention) -> bool:
        """Whether it is the office's own word for a value, and no word that every town shares."""
        said = " ".join(self._analysis.sentence.words[mention.start : mention.end])
        return said not in SHARED_PHRASES and any(
            sense.how == ALIAS and self._ontology.by_name[sense.slot].role is not Role.LANDMARK
            for sense in self._towns_own(mention)
        )

    @property
    def has_taught_word(self) -> bool:
        return any(map(self._is_taught, self._analysis.sentence.mentions))

    def _of_name(self, named: Named) -> Iterator[tuple[Act, float]]:
        slots = self._ontology.by_name
        venues = [sense for sense in named.senses if sense.slot == NAME]
        places = [sense for sense in named.senses if slots[sense.slot].role in WHEREABOUTS]
        unknown = Sense(PART, NAME, self._analysis.text(named.start, named.end))
        if len(venues) > 1 and all(sense.how == PART for sense in venues):
            # The dialogue asks which of the names that hold these words is meant. Not all have the article.
            start = named.start + ARTICLES.issuperset(self._analysis.words(named.start, named.start + 1))
            venues = [Sense(PART, NAME, self._analysis.text(min(start, named.end - 1), named.end))]
        span = Span(named.start, named.end, Tag.NAME, named.p)
        for mode, p in modes_of(self._analysis, span).items():
            preferred = places if mode is Mode.NEAR and not self._asks_the_way else venues
            senses = preferred or named.senses or [unknown]
            for sense in senses:
                if act := self._about(sense, mode):
                    yield act, named.p * p / len(senses)

    def _or_better(self, span: Span) -> list[Choice]:
        """The span's choice. For "at least three stars" there is one for each rating from three up."""
        choice = list(self._of_span(span))
        if not (choice and span.tag is Tag.STARS and self._analysis.is_a_minimum(span)):
            return [choice]
        act, p = max(choice, key=lambda pair: pair[1])
        slot = self._ontology.informable.get(act.slot)
        if not (slot and act.kind == ActKind.INFORM and act.value.isdigit()):
            return [choice]
        enough = [value for value in slot.scale if float(value) >= int(act.value)]
        return [[(Act(ActKind.EITHER, act.slot, value), p)] for value in enough] or [choice]

    def _of_span(self, span: Span) -> Iterator[tuple[Act, float]]:
        modes = modes_of(self._analysis, span)
        if not modes:
            yield UNANSWERED, span.p
        spelt = self._spelt(span)
        mentions = self._analysis.mentions_in(span.start, span.end) if span.tag is Tag.WISH else ()
        has_a_flag = any(self._values.fitting(Tag.WISH, mention.senses) for mention in mentions)
        p_span = confirmed(span.p) if spelt or has_a_flag else span.p
        for match in self._matches(span, spelt):
            for mode, p in modes.items():
                if act := self._act(span, match, mode):
                    yield act, p_span * match.p * p

    def _matches(self, span: Span, senses: tuple[Sense, ...]) -> list[Match]:
        """The `senses` that the span spells settle it. Failing those, its meaning does."""
        if span.tag is Tag.HERE:
            return [Match((), HERE, 1.0)]
        if senses and (senses[0].how == EXACT or span.tag is not Tag.TYPE):
            return [Match(senses, "", 1.0)]
        if span.tag in (Tag.NAME, Tag.PLACE):
            return [Match((), "", 1.0)] * (span.tag is Tag.PLACE)
        words = self._analysis.words(span.start, span.end)
        matches = self._values.match(span.tag, self._analysis.meaning(span), words)
        # The lexicon's synonyms are loose: "somewhere to sleep" is a hotel only where nothing fits better.
        if span.tag is Tag.WISH and self._narrows_a_flag(span):
            return [Match((), "", 1.0)]
        is_closer = matches[0].senses and matches[0].senses[0].how == EXACT and matches[0].p > 0.9
        is_shared = len(senses) > 1 and senses[0].how == PART  # "hospital", of public and private ones
        return [Match(senses, "", 1.0)] if senses and not (is_closer or is_shared) else matches

    def _narrows_a_flag(self, span: Span) -> bool:
        """A flag for parking does not settle "disabled parking" or "valet parking"."""
        analysis = self._analysis
        mentions = analysis.mentions_in(span.start, span.end)
        flag = next((m for m in reversed(mentions) if self._values.fitting(Tag.WISH, m.senses)), None)
        inside = analysis.lexicon_range(span.start, span.end)
        if not flag or analysis.language != "en" or flag.end != inside.stop:
            return False
        same = {at for m in mentions if m.senses[0] == flag.senses[0] for at in range(m.start, m.end)}
        words = analysis.sentence.words
        before = words[flag.start - 1] if flag.start - 1 in inside and flag.start - 1 not in same else "a"
        return before not in _SMALL_WORDS | QUALIFIERS

    def _spelt(self, span: Span) -> tuple[Sense, ...]:
        """The senses of the mention that is the span's substance."""
        analysis = self._analysis
        inside, words = analysis.lexicon_range(span.start, span.end), analysis.sentence.words
        mentions = analysis.mentions_in(span.start, span.end)
        for mention in sorted(mentions, key=lambda mention: mention.start - mention.end):
            # "Pop music" is a value with the name of its slot.
            own = [m for m in mentions if m is mention or m.senses[0].topic == (mention.senses[0].slot, "")]
            is_whole = all(
                words[at] in _SMALL_WORDS or any(m.start <= at < m.end for m in own) for at in inside
            )
            is_dish = span.tag is Tag.FOOD and len(mentions) == 1  # "spicy thai", "chinese food"
            if is_whole and (senses := self._senses(mention, span.tag)):
                return senses
            if is_dish and (senses := self._values.fitting(Tag.FOOD, self._towns_own(mention))):
                return senses
        return ()

    def _senses(self, mention: Mention, tag: Tag) -> tuple[Sense, ...]:
        """English synonyms count under the span's own tag. The town's own words overrule the tag."""
        is_english = self._analysis.encoding.languages["en"] > 0.5 or not self._analysis.is_mistyped(mention)
        is_english &= self._analysis.language == "en"
        own = self._towns_own(mention)
        if tag is Tag.AREA and mention.senses[0].how == PART:
            return ()  # "the north" is not North Beach
        if senses := self._values.fitting(tag, mention.senses if is_english or tag is Tag.PLACE else own):
            return senses
        others = ROLES if tag in (Tag.NAME, Tag.PLACE) else (Tag.PLACE, Tag.VALUE)
        found = (self._values.fitting(other, own) for other in others)
        return next(filter(None, found), ()) if tag in (Tag.NAME, *ROLES) else ()

    def _towns_own(self, mention: Mention) -> tuple[Sense, ...]:
        """The senses that the town's data spells in just these words."""
        if self._analysis.is_mistyped(mention):
            return ()
        slots = self._ontology.by_name
        said = " ".join(self._analysis.sentence.words[mention.start : mention.end])
        return tuple(
            sense
            for sense in mention.senses
            if sense.slot in slots and (sense.how == EXACT or slots[sense.slot].spelling(said) == sense.value)
        )

    def _act(self, span: Span, match: Match, mode: Mode) -> Act | None:
        if mode is Mode.ASIDE:
            return None
        if span.tag is Tag.HERE:
            return NEARBY._replace(slot=self._ontology.slot_for(Role.LANDMARK) or NEARBY.slot)
        if span.tag is Tag.POSITION:
            return self._position(match.concept, mode)
        if span.tag in (Tag.DAY, Tag.TIME):
            act = self._when(span, match.concept)
            is_own = mode is Mode.ALSO and act and act.slot in (DAY, TIME) and self._first_has_a_time()
            return act._replace(kind=ActKind.ALSO) if act and is_own else act
        slots = self._ontology.by_name
        is_a_limit = mode is Mode.NEAR and not self._asks_the_way
        is_a_limit &= not any(s.how == EXACT and slots[s.slot].role is Role.AREA for s in match.senses)
        senses = [s for s in match.senses if slots[s.slot].role is Role.LANDMARK and is_a_limit]
        senses += [s for s in match.senses if slots[s.slot].role is not Role.LANDMARK]
        if not senses and match.senses and (span.tag is Tag.PLACE or mode is Mode.NEAR):
            return self._about(match.senses[0], Mode.NEAR)
        if not senses:
            return self._lacking(span, match.concept, mode)
        if not senses[0].value:
            return self._flag(span, senses[0].slot, match.concept, mode)
        # A venue's cuisine does not settle whether it has a dish, nor its kind whether it has a cafe.
        is_loose = span.tag is Tag.WISH or (span.tag is Tag.FOOD and senses[0].how != EXACT)
        if mode is Mode.CONFIRM and is_loose and slots[senses[0].slot].role not in WHEREABOUTS:
            return UNANSWERED
        return self._about(senses[0], mode)

    def _when(self, span: Span, value: str) -> Act | None:
        analysis = self._analysis
        text = analysis.text(span.start, span.end)
        # The encoder may cut "in three days" into a time and a day.
        around = analysis.text(max(span.start - 2, 0), min(span.end + 1, len(analysis.encoding.words)))
        delay = read_delay(around, analysis.language)
        if delay is not None:
            is_readable = 0 < delay <= LONGEST_DELAY
            return Act(ActKind.WHEN, DELAY, str(delay)) if is_readable else Act(ActKind.WISH, TEXT, text)
        if value == CLOCK or (span.tag is Tag.TIME and any(map(str.isdigit, text))):
            value = read_time(text, analysis.language, analysis.encoding.text)
        return Act(ActKind.WHEN, DAY if span.tag is Tag.DAY else TIME, value) if value else None

    def _first_has_a_time(self) -> bool:
        """Of two errands, as in "a pub tonight and a museum tomorrow". A lone time is for both."""
        times = [span for span in self._analysis.spans if span.tag in (Tag.DAY, Tag.TIME)]
        return Mode.WANT in modes_of(self._analysis, times[0])

    def _about(self, sense: Sense, mode: Mode) -> Act | None:
        slot, value = sense.topic
        role = self._ontology.by_name[slot].role if slot in self._ontology.by_name else Role.NAME
        if mode is Mode.DONTCARE:
            return None if role is Role.NAME else Act(ActKind.INFORM, slot, DONTCARE)
        if mode is Mode.ASIDE:
            return None
        if role is Role.NAME and mode in (Mode.REFER, Mode.CONFIRM):
            mode = Mode.WANT
        elif mode is Mode.NEAR and role not in (Role.NAME, Role.KIND, Role.PLACE, Role.CUISINE):
            mode = Mode.WANT  # "near the centre", and a landmark
        return Act(_KINDS[mode], slot, value)

    def _position(self, position: str, mode: Mode) -> Act | None:
        options = [act for act in self._system if act.kind == ActKind.SELECT and act.slot != NAME]
        if chosen := {"1": options[:1], "2": options[1:2], Position.LAST: options[-1:]}.get(position):
            return chosen[0]._replace(kind=ActKind.INFORM)
        if mode is Mode.NEAR:
            return Act(ActKind.NEAR, POSITION, position)
        return None if position == Position.CURRENT else Act(ActKind.REFER, POSITION, position)

    def _flag(self, span: Span, flag: str, concept: str, mode: Mode) -> Act | None:
        if mode is Mode.CONFIRM:
            return Act(ActKind.REQUEST, flag)
        first = self._analysis.words(span.start, span.end)[0]
        # "No dogs" and "no stairs" are both about a flag, in opposite ways, so neither is taken as wanted.
        is_negated = first in NEGATIONS.get(self._analysis.language, ()) and mode in _SEEKING
        if flag not in self._ontology.informable or (is_negated and concept not in _ABSENCES):
            return self._lacking(span._replace(tag=Tag.WISH), "", mode)
        value = {Mode.DENY: "false", Mode.DONTCARE: DONTCARE}.get(mode, "true")
        if mode in (Mode.REFER, Mode.ALSO):
            return Act(_KINDS[mode], flag, value)
        return Act(ActKind.INFORM, flag, value)

    def _lacking(self, span: Span, concept: str, mode: Mode) -> Act | None:
        """A value that the town lacks is sent all the same. One that it has no slot for is a wish."""
        if mode is Mode.CONFIRM and span.tag in (Tag.WISH, Tag.FOOD, Tag.VALUE):
            return UNANSWERED
        # "Where's the Louvre?" points at no kind of place that anyone has heard of.
        is_unheard_of = not concept and not all(map(is_common, self._analysis.words(span.start, span.end)))
        is_namelike = mode in _POINTING or self._analysis.is_titled(span)
        if span.tag is Tag.NAME or (span.tag is Tag.TYPE and is_unheard_of and is_namelike):
            return self._about(Sense(PART, NAME, self._analysis.text(span.start, span.end)), mode)
        if span.tag is Tag.PLACE:
            return self._unknown_place(span, mode)
        if not concept and _SMALL_WORDS.issuperset(self._analysis.words(span.start, span.end)):
            return None  # "a place to have some fun" is not for a "have some"
        slot = self._ontology.slot_for(ROLES[span.tag][0]) if span.tag not in (Tag.WISH, Tag.VALUE) else ""
        if slot in self._ontology.informable:
            words = concept or fold(self._analysis.text(span.start, span.end))
            return self._about(Sense(PART, slot, words), mode)
        if span.tag is Tag.TYPE and (mode not in _SEEKING or self._is_every_venue(concept)):
            return None
        if mode is Mode.CONFIRM:
            return UNANSWERED
        return Act(ActKind.WISH, TEXT, self._wish(span, mode)) if mode in (*_SEEKING, Mode.DENY) else None

    def _unknown_place(self, span: Span, mode: Mode) -> Act | None:
        words = self._analysis.words(span.start, span.end)
        if NUMBER_WORDS.issuperset(words) or self._lexicon.is_the_town(words):
            return None
        text = self._analysis.text(span.start, span.end)
        slot, is_a_start = self._ontology.slot_for(Role.PLACE), mode is Mode.NEAR and self._asks_the_way
        if slot in self._ontology.informable and not is_a_start:
            return self._about(Sense(PART, slot, text), mode)
        return Act(ActKind.NEAR, NAME, text) if mode in (*_SEEKING, Mode.NEAR) else None

    def _is_every_venue(self, kind: str) -> bool:
        """In a town with no slot for the kind of place, whether its venues may all be of this one."""
        ontology = self._ontology
        if ontology.slot_for(Role.CUISINE):
            return kind in ("restaurant", "bistro", Group.EAT, ontology.noun)
        return ontology.noun in ("place", kind) or kind in tuple(Group)

    def _wish(self, span: Span, mode: Mode) -> str:
        """The span's own words, from the negation that rules it out, and without "with a"."""
        analysis, start = self._analysis, span.start
        language = analysis.language if analysis.language in NEGATIONS else "en"
        if mode is Mode.DENY:
            before = range(start, max(start - NEGATION_REACH, 0) - 1, -1)
            found = (at for at in before if not NEGATIONS[language].isdisjoint(analysis.words(at, at + 1)))
            start = next(found, 0)
        while start < span.end - 1 and LEAD_INS[language].issuperset(analysis.words(start, start + 1)):
            start += 1
        return analysis.text(start, span.end)[:MOST_CHARACTERS]
