"""`buds train tracker`, from calls to parameters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from lab.tracking import supervised, unlabelled
from lab.tracking.calls import Exchanges
from lab.tracking.structure import MOST_VALUES, Wants, learn_wants
from ontology.errors import InvalidInputError
from ontology.hypotheses import Source
from ontology.schema import Ontology
from tracker.parameters import Parameters


class Trained(NamedTuple):
    parameters: Parameters
    wants: Wants | None
    sources: list[Source]


def train(
    views: Sequence[Sequence[Exchanges]],
    ontology: Ontology,
    start: Parameters,
    tied: bool = False,
    keep_habits: bool = False,
) -> Trained:
    """With `tied`, nothing is learned about particular slots or values, so the result suits any town.

    Each view holds the same calls, as heard through another input. Only the first counts as evidence of
    what callers want.
    """
    calls = [call for view in views for call in view]
    if not calls:
        raise InvalidInputError("there are no calls to learn from")
    labelled = [call for call in calls if any(exchange.labels for exchange in call)]
    parameters, wants = replace(start, priors={}, dependencies=()), None
    if len(labelled) < len(calls):
        learned = unlabelled.learn(calls, ontology, parameters)
        parameters = replace(learned, habits=start.habits) if keep_habits else learned
    if not tied:
        wants = learn_wants(views[0], ontology, parameters)
        parameters = replace(
            parameters, priors=wants.priors, dependencies=tuple(edge.link for edge in wants.kept)
        )
    if labelled:
        parameters = parameters if tied else _with_even_biases(parameters, ontology)
        parameters = supervised.fit(labelled, ontology, parameters, keep_habits)
    return Trained(parameters, wants, sorted({exchange.source for call in calls for exchange in call}))


def describe(trained: Trained) -> Iterator[str]:
    for source in trained.sources:
        yield f"Scores from {source} are raised to the power {trained.parameters.trust[source].power:.2f}."
    if trained.wants:
        yield "Dependencies between goals, with the log of their Bayes factors:"
        for verdict, edges in (("kept", trained.wants.kept), ("rejected", trained.wants.rejected)):
            yield from (
                f"  {verdict:9}{evidence:8.1f}  {link.child} on {link.parent}" for link, evidence in edges
            )


def _with_even_biases(parameters: Parameters, ontology: Ontology) -> Parameters:
    slots = [slot for slot in ontology.informable.values() if len(slot.values) <= MOST_VALUES]
    even = {slot.name: dict.fromkeys(slot.values, 1.0) for slot in slots if slot.name != "name"}
    trust = {source: replace(old, biases=even | old.biases) for source, old in parameters.trust.items()}
    return replace(parameters, trust=trust)
