"""The default decoder: the encoder reads sentences, and the cnet scorer weighs a recogniser's list."""

from collections import defaultdict

from language.understanding.cnet.decoder import CnetDecoder
from language.understanding.cnet.model import Scorer
from language.understanding.combinations import merged
from language.understanding.encoder.model import Encoder
from language.understanding.encoder.reader import Reader
from language.understanding.encoder.scheme import COURTESIES, LANGUAGES
from language.understanding.grammar.rules import parse
from language.understanding.lexicon.english import FUNCTION_WORDS, PLAIN_WORDS, is_common
from language.understanding.lexicon.lookup import Lexicon
from language.understanding.lexicon.sentence import EXACT, Sentence
from language.understanding.tokens import PAUSE, split_words
from language.understanding.views import spoken_texts
from language.utterance import Scored, Utterance
from ontology.acts import DONTCARE, NEARBY, VISIT_ACTS, Act, ActKind, Acts
from ontology.arguments import TEXT
from ontology.hypotheses import Hypothesis
from ontology.schema import Ontology, Role

MOST_ENCODED = 3  # transcripts of one utterance
LEAST_ENCODED = 0.1  # of their total score
# The encoder's share of a spoken turn rises from none to all as the weight of what only it reads does.
LEAST_NOVELTY, FULL_NOVELTY = 0.35, 0.8
SURE_READING = 0.6  # of one transcript; garbled words have no such reading
LEAST_MISHEARD = 0.05
# The chance that a language must have to be taken up, by the number of words that show it.
SURE_OF_LANGUAGE = {0: 2.0, 1: 2.0, 2: 0.95, 3: 0.8}

_VISITORS_ROLES = frozenset({Role.KIND, Role.CUISINE, Role.AREA, Role.PLACE, Role.ADDRESS})
_NO_SUBSTANCE = FUNCTION_WORDS | {PAUSE}
_FILLERS = frozenset({PAUSE, "a", "an", "the", "and", "uh", "um", "er", "ah", "oh", "please"})
_DESCRIBING = frozenset({Role.KIND, Role.CUISINE, Role.AREA, Role.PRICE})
_MINOR = frozenset({*COURTESIES, ActKind.REQALTS})


class EncoderDecoder:
    def __init__(
        self, scorer: Scorer, encoder: Encoder, lexicon: Lexicon, earlier: Reader | None = None
    ) -> None:
        self._scorer, self._lexicon = scorer, lexicon
        self._cnet = CnetDecoder(scorer, lexicon)
        self._reader = Reader(encoder, lexicon, earlier)
        self._is_a_town = any(slot.role in _VISITORS_ROLES for slot in lexicon.ontology.slots)

    def with_ontology(self, ontology: Ontology) -> "EncoderDecoder":
        lexicon = Lexicon(ontology, self._lexicon)
        return EncoderDecoder(self._scorer, self._reader.encoder, lexicon, self._reader)

    def decode(self, utterance: Utterance, system: Acts) -> list[Hypothesis]:
        if utterance.text and utterance == Utterance(text=utterance.text):
            if self._is_plain(self._sentence(utterance.text)):
                return self._cnet.decode(utterance, system)
            return self._reader.read(utterance.text, system)
        heard = spoken_texts(utterance)
        read, novelty = self._beyond_grammar(heard, system)
        share = min(max((novelty - LEAST_NOVELTY) / (FULL_NOVELTY - LEAST_NOVELTY), 0.0), 1.0)
        if utterance.hypotheses:
            share /= 2  # only the scorer weighs the front-end's own reading
        is_unheard = bool(read) and any(map(self._is_unknown, read[0].acts))
        scored = self._cnet.decode(utterance, system) if share < 1 or is_unheard else []
        if is_unheard and any(p > LEAST_MISHEARD and _adds_a_value(acts, read[0].acts) for acts, p in scored):
            share = min(share, 0.5)  # what the town lacks may be something that it has, misheard
        if not share:
            return scored
        mass = share * min(sum(score for _, score in heard), 1.0)
        return merged(
            [
                *(Hypothesis(acts, p * mass) for acts, p in read),
                *(Hypothesis(acts, p * (1 - share)) for acts, p in scored),
            ]
        )

    def language(self, utterance: Utterance, current: str) -> str:
        text = next((text for text, _ in spoken_texts(utterance)), "")
        if current == "en" and all(is_common(word) or word in PLAIN_WORDS for word in split_words(text)):
            return current
        language, p, words = self._reader.language(text)
        is_sure = p > SURE_OF_LANGUAGE[min(words, len(SURE_OF_LANGUAGE) - 1)]
        return language if is_sure and language in LANGUAGES else current

    def _beyond_grammar(self, heard: list[Scored], system: Acts) -> tuple[list[Hypothesis], float]:
        """The encoder's list for the likeliest transcripts, and its weight on what the grammar does not read.

        The cnet scorer has learned how recognisers err, but only from the grammar's acts in English.
        """
        texts = _distinct(heard)
        sentences = [self._sentence(text) for text, _ in texts]
        plain = list(map(self._is_plain, sentences))
        if sum(p for (_, p), is_plain in zip(texts, plain, strict=True) if not is_plain) <= LEAST_NOVELTY:
            return [], 0.0
        found, agreed = [], 0.0
        total = unread = sum(p for _, p in texts)
        news: dict[frozenset[Act], float] = defaultdict(float)
        for (text, weight), sentence, is_plain in zip(texts, sentences, plain, strict=True):
            parsed = parse(sentence, system, self._lexicon.ontology)
            for acts, p in [Hypothesis(parsed, 1.0)] if is_plain else self._reader.read(text, system):
                found.append(Hypothesis(acts, p * weight / total))
                if _substance(acts) and _substance(acts) == _substance(parsed):
                    agreed += p * weight  # "in the century" is news, until "in the centre" is on the list
                elif p > SURE_READING and self._is_news(text, acts, parsed):
                    news[_gist(acts)] += p * weight
            unread -= weight
            if max(news.values(), default=0.0) + unread - agreed <= LEAST_NOVELTY:
                return [], 0.0  # whatever the other transcripts say
        return merged(found), max(news.values(), default=0.0) - agreed

    def _is_news(self, text: str, acts: Acts, parsed: Acts) -> bool:
        """The scorer knows better than the encoder what garbled English says in DSTC's own acts."""
        languages = self._reader.encoder.encode(text).languages
        if any(p > 0.8 for language, p in languages.items() if language != "en"):
            return bool(acts)
        if any(act.kind in VISIT_ACTS or act.kind == ActKind.DENY or act == NEARBY for act in acts):
            return True
        return any(act.value and act.value != DONTCARE and act not in parsed for act in acts)

    def _is_unknown(self, act: Act) -> bool:
        slot = self._lexicon.ontology.informable.get(act.slot)
        return bool(slot and act.value and not slot.spelling(act.value))

    def _sentence(self, text: str) -> Sentence:
        return self._lexicon.find(tuple(split_words(text)))

    def _is_plain(self, sentence: Sentence) -> bool:
        """Whether the lexicon accounts for the words, so that the encoder has nothing to add."""
        slots, words = self._lexicon.ontology.by_name, sentence.words
        exact = [
            m for m in sentence.mentions if m.senses[0].value and m.senses[0].how == EXACT and not m.doubtful
        ]
        roles = [slots[mention.senses[0].slot].role for mention in exact]
        covered = {at for mention in exact for at in range(mention.start, mention.end)}
        rest = [word for at, word in enumerate(words) if at not in covered]
        # The encoder knows what visitors say to a guide, and would decline an order for coffee.
        unexplained = sum(word not in _NO_SUBSTANCE for word in rest)
        if roles.count(Role.OTHER) > (unexplained + 1 if self._is_a_town else 0):
            return True
        if len(set(roles)) < len(roles) or not _DESCRIBING.issuperset(roles) or sentence.typos:
            return False
        # "The hotel" may be an earlier offer, and "Roscommon Castle" a name.
        if Role.KIND in roles and (start := exact[roles.index(Role.KIND)].start):
            areas = [mention.end for mention, role in zip(exact, roles, strict=True) if role is Role.AREA]
            if "the" in words[:start] or start in areas:
                return False
        return PLAIN_WORDS.issuperset(rest) and (len(words) < 2 or not self._lexicon.spells_a_name(words))


def _distinct(heard: list[Scored]) -> list[Scored]:
    """The likeliest transcripts that differ in more than fillers, with their shares of the score."""
    total = sum(score for _, score in heard) or 1.0
    groups: dict[frozenset[str], Scored] = {}
    for text, score in heard:
        first = groups.get(key := frozenset(split_words(text)) - _FILLERS, Scored(text, 0.0))
        groups[key] = first._replace(score=first.score + score / total)
    ranked = sorted(groups.values(), key=lambda group: -group.score)
    return [*ranked[:1], *(group for group in ranked[1:MOST_ENCODED] if group.score >= LEAST_ENCODED)]


def _gist(acts: Acts) -> frozenset[Act]:
    """Transcripts that differ in a word still ask the same question."""
    return frozenset(Act(act.kind) if act.slot == TEXT else act for act in _substance(acts))


def _adds_a_value(acts: Acts, known: Acts) -> bool:
    return any(act.value and act not in known for act in acts)


def _substance(acts: Acts) -> set[Act]:
    return {act for act in acts if act.kind not in _MINOR}
