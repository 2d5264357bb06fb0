"""Reads one sentence with the encoder, as an N-best list of acts.

A sentence is a question that no slot answers, business that the guide does not do, or neither. Each of the
three allows different acts, so the list is a mixture of three lists.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from operator import itemgetter

from language.understanding.combinations import Choice, best_combinations, merged
from language.understanding.encoder.consistency import consistent
from language.understanding.encoder.grounding import UNANSWERED, Grounding
from language.understanding.encoder.model import Encoder
from language.understanding.encoder.names import Named, NameFinder, is_clear_of
from language.understanding.encoder.scheme import COURTESIES, FIELDS, ONE_THAT_DOES, OTHER_LANGUAGE, Tag
from language.understanding.encoder.spans import Analysis, confirmed
from language.understanding.encoder.values import Values
from language.understanding.grammar.rules import parse
from language.understanding.lexicon.english import FUNCTION_WORDS, PERMITTING_WORDS, SHARED_PHRASES, is_common
from language.understanding.lexicon.lookup import Lexicon
from language.understanding.lexicon.sentence import Mention, Sentence
from language.understanding.locale_words import EMERGENCIES
from language.understanding.tokens import PAUSE
from ontology.acts import BARE, DONTCARE, NAME, THIS, Act, ActKind, Acts, slot_in_question
from ontology.arguments import EDGE, FOR_CHILDREN, MEALS, MOST_CHARACTERS, SAME_QUESTION, TEXT
from ontology.hypotheses import Hypothesis
from ontology.schema import USUAL_ROLES, WHEREABOUTS, Role

FOREIGN, SURELY_FOREIGN = 0.25, 0.9  # the chance of another language; training shows the encoder few
OWN_FIELD = 0.95  # the chance that a field which only this town has is meant where it is named
GRAMMAR_ALONE = 0.8  # the chance of what the grammar reads where the encoder reads nothing
UNREAD = 0.6  # the chance that a real sentence with no other reading is a question
MOST_FIELD_WORDS = 10  # a longer sentence that names a field is more likely about something else
NAMED_FIELD = 0.95
LEAST_QUESTION = 3  # words
MOST_ANALYSES = 16

_STAND_INS = {"price": Role.PRICE, "area": Role.PLACE}  # for a town that lacks the field
_CONTACTS = ("phone", "addr", "postcode", "website", "email")
_GENERIC_QUESTIONS = (ActKind.HOW_MANY, ActKind.ASK, ActKind.OUT_OF_SCOPE)
_EMPTY = FUNCTION_WORDS | PERMITTING_WORDS | {PAUSE}
_LAST_LATIN = "\u024f"


class Reader:
    def __init__(self, encoder: Encoder, lexicon: Lexicon, earlier: "Reader | None" = None) -> None:
        self.encoder, self._lexicon, self._ontology = encoder, lexicon, lexicon.ontology
        self._values: Values = Values(encoder, lexicon, earlier._values if earlier else None)
        self._names = NameFinder(lexicon, encoder.concepts)
        # A sentence's language is found first, and then its acts.
        self._analysis = lru_cache(MOST_ANALYSES)(lambda text: Analysis(encoder.encode(text), lexicon))

    def read(self, text: str, system: Acts) -> list[Hypothesis]:
        analysis = self._analysis(text)
        if not analysis.words(0, len(analysis.encoding.words)):
            return []
        names = self._names.find(analysis, slot_in_question(system) == NAME)
        if self._is_foreign(analysis, names):
            return [Hypothesis((BARE[ActKind.OTHER_LANGUAGE],), 1.0)]
        grounding = Grounding(analysis, self._lexicon, self._values, system)
        spans = self._one_value_each(grounding.choices(names))
        labels, own = self._labels(analysis), self._own_fields(analysis)
        if own or grounding.has_taught_word:  # "How many lanes are there?" asks for a field
            labels = {label: p for label, p in labels.items() if not _is_a_guess(label, p)}
        choices = [*spans, *own, *self._of_labels(labels, system)]
        p_ask, p_decline = self._unmet(labels, [*spans, *own])
        # "Is there a hotel where I can leave my bags?" is a search. What it asks is a wish, if that is found.
        is_a_search = bool(analysis.sought) and not (names or analysis.seeks_then_asks)
        if is_a_search and any(_chance(wish) > 0.5 for wish in _only(spans, self._is_a_wish)):
            p_ask = 0.0
        if not (p_ask > 0.5 or p_decline > 0.5 or any(_chance(choice) > 0.5 for choice in choices)):
            if labels.get(ActKind.NULL, 0) > 0.5:
                return []
            is_plain = analysis.language == "en" and _is_everyday(analysis.sentence)
            if is_plain and (parsed := parse(analysis.sentence, system, self._ontology)):
                choices = [[(act, GRAMMAR_ALONE)] for act in parsed]
            elif len(self._plain_words(analysis, names)) >= LEAST_QUESTION and _total(choices) < UNREAD / 2:
                p_ask, p_decline = (UNREAD, p_decline) if p_ask >= p_decline else (p_ask, UNREAD)
        words = text.strip()[:MOST_CHARACTERS]
        seeks = is_a_search or analysis.seeks_then_asks
        goes_with_question = self._goes_with_search if seeks else self._goes_with_question
        lists = [
            (None, 1 - p_ask - p_decline, _only(choices, lambda act: act != UNANSWERED)),
            (Act(ActKind.ASK, TEXT, words), p_ask, _only(choices, goes_with_question)),
            (Act(ActKind.OUT_OF_SCOPE, TEXT, words), p_decline, _only(choices, self._goes_with_search)),
        ]
        found = merged(
            Hypothesis(consistent((*acts, unmet) if unmet else acts, system, self._ontology), p)
            for unmet, mass, allowed in lists
            if mass > 0.01
            for acts, p in best_combinations(allowed, mass)
        )
        return found if any(acts for acts, _ in found) else []

    def language(self, text: str) -> tuple[str, float, int]:
        """The likeliest language, its chance, and the number of words that are neither names nor values."""
        analysis = self._analysis(text)
        names = [named for named in self._names.find(analysis, is_expected=False) if named.senses]
        count = len(self._plain_words(analysis, names))
        return analysis.language, analysis.encoding.languages[analysis.language], count

    def _plain_words(self, analysis: Analysis, names: list[Named]) -> list[str]:
        borrowed = (Tag.NAME, Tag.PLACE, Tag.FOOD)
        taken = [
            *names,
            *(Named(s.start, s.end, (), s.p) for s in analysis.spans if s.tag in borrowed and s.p > 0.5),
        ]
        words = enumerate(word.text for word in analysis.encoding.words)
        return [word for at, word in words if word[0].isalpha() and is_clear_of(taken, at, at + 1)]

    def _is_foreign(self, analysis: Analysis, names: list[Named]) -> bool:
        """Unless the encoder is sure, words that may be a name do not count."""
        if (p := analysis.encoding.languages[OTHER_LANGUAGE]) < FOREIGN:
            return False
        names = [named for named in names if named.senses or p < SURELY_FOREIGN]
        words = [w.text for at, w in enumerate(analysis.encoding.words) if is_clear_of(names, at, at + 1)]
        if any(word.isalpha() and word[0] > _LAST_LATIN for word in words):
            return True
        understood = sum(span.end - span.start for span in analysis.sought)  # "un restaurante italiano"
        return sum(map(str.isalpha, words)) - understood >= (LEAST_QUESTION if p < SURELY_FOREIGN else 2)

    def _unmet(self, labels: dict[str, float], spans: list[Choice]) -> tuple[float, float]:
        """The chances that the sentence is a question with no slot, and that it is other business."""
        requested = [_chance(pair for pair in choice if pair[0].kind == ActKind.REQUEST) for choice in spans]
        requested += [
            labels.get(f"{ActKind.REQUEST}={field}", 0) for field in ("hours", "price", "pricerange")
        ]
        requested += [choice[0][1] for choice in spans if self._seeks_what_is_missing(choice[0][0])]
        unanswered = [_chance(pair for pair in choice if pair[0] == UNANSWERED) for choice in spans]
        ask = max([labels.get(ActKind.ASK, 0) * (1 - max(requested, default=0)), *unanswered])
        decline = labels.get(ActKind.OUT_OF_SCOPE, 0)
        calm = 1 - max(labels.get(ActKind.EMERGENCY, 0), labels.get(ActKind.HANDOVER, 0))
        scale = calm / max(ask + decline, 1)
        return ask * scale, decline * scale

    def _seeks_what_is_missing(self, act: Act) -> bool:
        """ "Where is the pharmacy?", in a town with none."""
        return act[:2] == (ActKind.REFER, self._ontology.kind) and not self._ontology.by_name[
            act.slot
        ].spelling(act.value)

    def _is_a_wish(self, act: Act) -> bool:
        is_a_flag = act.kind == ActKind.INFORM and self._ontology.role_of(act.slot) is Role.FLAG
        return is_a_flag or act.kind == ActKind.WISH

    def _goes_with_question(self, act: Act) -> bool:
        """What a question is about, and what else was plainly asked. Its other words are not a search."""
        if act.kind == ActKind.REQUEST:
            slot = self._ontology.by_name.get(act.slot)
            return act.slot in _CONTACTS or bool(slot and slot.role in (Role.FLAG, Role.PHONE, Role.ADDRESS))
        return act.kind in (*COURTESIES, ActKind.REFER) or act[:2] == (ActKind.INFORM, NAME)

    def _goes_with_search(self, act: Act) -> bool:
        """A booking or a question may come with a search, but only for what the town has."""
        if act.kind in (ActKind.INFORM, ActKind.ALSO, ActKind.EITHER):
            slot = self._ontology.informable.get(act.slot)
            return bool(slot and slot.spelling(act.value))
        return act.kind == ActKind.SAME or self._goes_with_question(act)

    def _one_value_each(self, choices: list[Choice]) -> list[Choice]:
        """Of two wishes for one slot, the one that the town has, then the narrower, surer or later."""
        kept: dict[object, Choice] = {}
        for at, choice in enumerate(map(_summed, choices)):
            act = choice[0][0]
            key = act[:2] if act.kind in (ActKind.INFORM, ActKind.WHEN, ActKind.REFER) else at
            rival = kept.get(key, choice)
            kept[key] = max(choice, rival, key=_chance if rival[0][0] == act else self._precedence)
        return list(kept.values())

    def _precedence(self, choice: Choice) -> tuple[bool, ...]:
        act, p = choice[0]
        slot = self._ontology.informable.get(act.slot)
        is_broad = act.value in slot.groups if slot else ":" not in act.value  # "tonight at 9:30"
        is_a_meal = act.value in MEALS  # "dinner tonight" also says what kind of place is wanted
        return p > 0.5, bool(slot and slot.spelling(act.value)), not is_broad, is_a_meal, p > 0.9

    def _own_fields(self, analysis: Analysis) -> list[Choice]:
        """The encoder knows the usual words for the usual fields. The lexicon knows the town's own."""
        if len(analysis.sentence.words) > MOST_FIELD_WORDS:
            return []
        named = [m.senses[0].slot for m in analysis.sentence.mentions if self._is_own_field(analysis, m)]
        if analysis.says(DONTCARE):
            free = filter(self._ontology.informable.__contains__, named)
            return [[(Act(ActKind.INFORM, slot, DONTCARE), OWN_FIELD)] for slot in free]
        return [[(Act(ActKind.REQUEST, slot), OWN_FIELD)] for slot in named if not analysis.sought]

    def _is_own_field(self, analysis: Analysis, mention: Mention) -> bool:
        sense, sentence = mention.senses[0], analysis.sentence
        slot = self._ontology.by_name.get(sense.slot)
        if not slot or not sense.is_slot or analysis.marked(*analysis.place_of(mention)) > 0.5:
            return False
        if slot.role is Role.FLAG:
            # "Book it" does not ask whether it takes bookings.
            return _asks_only(sentence, mention) and not analysis.says(ActKind.OUT_OF_SCOPE)
        is_shared = " ".join(sentence.words[mention.start : mention.end]) in SHARED_PHRASES
        if slot.name in FIELDS:
            return not is_shared and bool(slot.words)
        return not analysis.says(ActKind.REQUEST) and not (is_shared and analysis.says(ActKind.OUT_OF_SCOPE))

    def _labels(self, analysis: Analysis) -> dict[str, float]:
        """The encoder's, surer of those that the words bear out. A call for help is never left to it."""
        if not EMERGENCIES.isdisjoint(analysis.sentence.words):
            return {ActKind.EMERGENCY: 1.0}
        mentions = analysis.sentence.mentions if analysis.says(ActKind.REQUEST) else ()
        named = {f"{ActKind.REQUEST}={mention.senses[0].slot}" for mention in mentions}
        return {label: confirmed(p) if label in named else p for label, p in analysis.encoding.labels.items()}

    def _of_labels(self, labels: dict[str, float], system: Acts) -> Iterator[Choice]:
        rivals: dict[object, Choice] = {}
        for label, p in _one_indifference(labels).items():
            if act := self._label_act(label, system):
                answer = act.kind in (ActKind.AFFIRM, ActKind.NEGATE)
                key = "answer" if answer else act[:2] if act.kind != ActKind.RECOMMEND else act.kind
                rivals.setdefault(key, []).append((act, p))
        return map(_summed, rivals.values())

    def _label_act(self, label: str, system: Acts) -> Act | None:
        kind, _, argument = label.partition("=")
        if kind in (ActKind.ASK, ActKind.OUT_OF_SCOPE, ActKind.NULL):
            return None
        if not argument:
            return Act(ActKind.INFORM, THIS, DONTCARE) if kind == DONTCARE else Act(ActKind(kind))
        if label == ONE_THAT_DOES:
            return SAME_QUESTION
        if kind == ActKind.RECOMMEND:
            return FOR_CHILDREN
        if kind in (EDGE, ActKind.COMPARE):
            return Act(ActKind.WHEN, EDGE, argument) if kind == EDGE else Act(ActKind.COMPARE, "by", argument)
        slot = self._field(argument)
        if kind != DONTCARE:
            return Act(ActKind(kind), slot)
        asked = self._ontology.informable.get(slot_in_question(system))
        if asked and (asked.name == slot or (argument == "area" and asked.role in WHEREABOUTS)):
            return Act(ActKind.INFORM, asked.name, DONTCARE)
        return Act(ActKind.INFORM, slot, DONTCARE) if slot in self._ontology.informable else None

    def _field(self, usual: str) -> str:
        """The town's name for a field."""
        ontology = self._ontology
        if usual in ontology.by_name:
            return usual
        if usual == "pricerange" and "price" in ontology.by_name and not ontology.slot_for(Role.PRICE):
            return "price"
        roles = filter(None, (USUAL_ROLES.get(usual), _STAND_INS.get(usual)))
        return next(filter(None, map(ontology.slot_for, roles)), usual)


def _is_a_guess(label: str, p: float) -> bool:
    """Whether it is what the encoder makes of a word that only this town knows."""
    return label in _GENERIC_QUESTIONS or (label.startswith(ActKind.REQUEST) and p < OWN_FIELD)


def _is_everyday(sentence: Sentence) -> bool:
    """Whether it is short, and the lexicon has passed over nothing unusual."""
    covered = {at for mention in sentence.mentions for at in range(mention.start, mention.end)}
    rest = [word for at, word in enumerate(sentence.words) if at not in covered and word not in _EMPTY]
    return len(rest) < 2 and all(map(is_common, rest)) and len(sentence.words) <= MOST_FIELD_WORDS


def _asks_only(sentence: Sentence, flag: Mention) -> bool:
    """ "Are dogs allowed?" asks for a flag, and "where are dogs allowed?" for more."""
    rest = (*sentence.words[: flag.start], *sentence.words[flag.end :])
    return all(word in _EMPTY and not word.startswith(("wh", "how")) for word in rest)


def _one_indifference(labels: dict[str, float]) -> dict[str, float]:
    """A bare "I don't care" could be about any field, and means only the one that was asked about."""
    if labels.get(DONTCARE, 0) < 0.5:
        return labels
    fields = {label for label in labels if label.startswith(f"{DONTCARE}=")}
    named = {label for label in fields if labels[label] > NAMED_FIELD}
    dropped = fields - named | ({DONTCARE} if named else set())
    return {label: p for label, p in labels.items() if label not in dropped}


def _chance(choice: Iterable[tuple[Act, float]]) -> float:
    return sum(p for _, p in choice)


def _total(choices: list[Choice]) -> float:
    return sum(map(_chance, choices))


def _summed(choice: Choice) -> Choice:
    """With each act once, likeliest first."""
    chances: dict[Act, float] = {}
    for act, p in choice:
        chances[act] = chances.get(act, 0.0) + p
    return sorted(chances.items(), key=itemgetter(1), reverse=True)


def _only(choices: list[Choice], allowed: Callable[[Act], bool]) -> list[Choice]:
    return [kept for choice in choices if (kept := [pair for pair in choice if allowed(pair[0])])]
