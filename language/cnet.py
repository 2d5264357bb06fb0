"""The discriminative decoder: a probability for each item, from every view at once, then an N-best list."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from language.evidence import gather
from language.features import Rows
from language.grammar import SILENCE
from language.guesses import Guesser
from language.lexicon import Lexicon
from language.model import TOPIC_LABELS, UTTERANCE_LABELS, Scorer
from language.sounds import Topic
from language.utterance import Utterance
from language.views import is_silent
from ontology.acts import DONTCARE, THIS, Act, Acts, slot_in_question
from ontology.hypotheses import Hypothesis
from ontology.schema import Ontology

MOST_HYPOTHESES = 16
LEAST_ITEM = 0.004
LEAST_HYPOTHESIS = 0.001

Choices = dict[object, list[tuple[Act, float]]]  # the items in each list exclude one another


class CnetDecoder:
    def __init__(self, scorer: Scorer, lexicon: Lexicon) -> None:
        self._scorer = scorer
        self._lexicon = lexicon
        self._guesser = Guesser(lexicon, scorer.mishearings)

    def with_ontology(self, ontology: Ontology) -> "CnetDecoder":
        return CnetDecoder(self._scorer, Lexicon(ontology, self._lexicon))

    def decode(self, utterance: Utterance, system: Acts) -> list[Hypothesis]:
        views = gather(utterance, self._lexicon, system)
        if not any(evidence.found for evidence in views.values()):
            if utterance.hypotheses:
                return sorted(utterance.hypotheses, key=itemgetter(1), reverse=True)
            if not any(evidence.has_english and evidence.view.spoken for evidence in views.values()):
                return [SILENCE] if is_silent(utterance) else []
        given = utterance.hypotheses or []
        rows = Rows(views, given, system, self._guesser)
        mass = max([sum(score for _, score in given), *(evidence.view.mass for evidence in views.values())])
        hypotheses = _best_combinations(
            self._choices(rows, slot_in_question(system)).values(), min(mass, 1.0)
        )
        return hypotheses if any(acts for acts, _ in hypotheses) else []

    def _choices(self, rows: Rows, asked: str) -> Choices:
        choices: Choices = defaultdict(list)
        [chances] = self._scorer.utterance.predict(rows.shared, [rows.utterance])
        for label, p in zip(UTTERANCE_LABELS, chances, strict=True):
            if p > LEAST_ITEM and label == THIS:
                choices[asked].append((Act("inform", THIS, DONTCARE), p))
            elif p > LEAST_ITEM:
                choices[("answer",) if label in ("affirm", "negate") else (label,)].append((Act(label), p))
        if rows.topics:
            scored = self._scorer.topic.predict(rows.shared | rows.words, list(rows.topics.values()))
            for topic, chances in zip(rows.topics, scored, strict=True):
                for label, p in zip(TOPIC_LABELS, chances, strict=True):
                    if p > LEAST_ITEM and (act := self._act(topic, label)):
                        choices[_contest(act, topic)].append((act, p))
        return choices

    def _act(self, topic: Topic, label: str) -> Act | None:
        name, value = topic
        slot = self._lexicon.ontology.informable.get(name)
        if value:
            return Act(label, name, value) if label in ("inform", "deny", "confirm") else None
        if label == "request":
            return Act(label, name)
        if slot and label == DONTCARE:
            return Act("inform", name, DONTCARE)
        if slot and slot.is_flag and label != "confirm":
            return Act("inform", name, "true" if label == "inform" else "false")
        return None


def _contest(act: Act, topic: Topic) -> object:
    """A caller states one value of a slot at a time, but may refuse several."""
    return topic if act.kind in ("deny", "request") else act.slot


def _best_combinations(choices: Iterable[list[tuple[Act, float]]], mass: float) -> list[Hypothesis]:
    """The likeliest ways to take at most one item from each list."""
    beam: list[tuple[Acts, float]] = [((), 1.0)]
    for items in choices:
        total = sum(p for _, p in items)
        options: list[tuple[Acts, float]] = [((act,), p / max(total, 1.0)) for act, p in items]
        options.append(((), 1 - total))
        least = beam[0][1] * LEAST_HYPOTHESIS
        grown = [(acts + item, p * q) for acts, p in beam for item, q in options if p * q > least]
        beam = sorted(grown, key=itemgetter(1), reverse=True)[:MOST_HYPOTHESES]
    return [Hypothesis(acts, p * mass) for acts, p in beam]
