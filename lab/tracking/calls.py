"""Calls as tracker learning sees them, whether they were logged, stored or simulated."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from lab.corpus import Call, Labels
from language.utterance import Decoder
from ontology.acts import Acts
from ontology.hypotheses import Hypothesis, understand
from ontology.schema import Ontology
from tracker.parameters import Source


class Exchange(NamedTuple):
    system: Acts
    hypotheses: list[Hypothesis]  # already understood
    source: Source = "hypotheses"
    labels: Labels | None = None


Exchanges = list[Exchange]


def from_corpus(
    calls: Iterable[Call], inputs: Collection[str], decoder: Decoder, ontology: Ontology
) -> Iterator[Exchanges]:
    for call in calls:
        exchanges = []
        for turn in call.turns:
            utterance = turn.utterance(inputs)
            heard = decoder.decode(utterance, turn.system) if utterance.has_words else turn.slu
            source: Source = "words" if utterance.has_words else "hypotheses"
            hypotheses = understand(heard, turn.system, ontology).hypotheses
            exchanges.append(Exchange(turn.system, hypotheses, source, turn.labels))
        yield exchanges
