"""Where calls have labels, tune the parameters so that the belief at each turn predicts them."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from msgspec.structs import asdict, replace

from lab.corpus import Labels
from lab.tracking.assurances import shortfall
from lab.tracking.calls import Exchanges
from lab.tracking.tape import Number, Tape, log
from ontology.hypotheses import Source
from ontology.schema import Ontology
from tracker.belief import UNSTATED, Belief, applicability
from tracker.grouping import ungrouped
from tracker.network import BudsTracker
from tracker.parameters import Habits, Hearing, Moves, Parameters, Trust

EPOCHS = 5
BATCH = 32
STEP = 0.12
PULL = 1.0  # towards the starting values, in log-likelihood per squared log-ratio
INSISTENCE = 20.0  # on the assurances
# Bounds the loss of a label that nothing could have predicted. A front-end's list misses more than ours.
SURPRISE = {"hypotheses": 0.03, "words": 0.003}


def fit(
    calls: Sequence[Exchanges], ontology: Ontology, start: Parameters, keep_habits: bool = False
) -> Parameters:
    """Adam on the logarithms of the parameters. Trust in a source that no call came from is left alone."""
    sources = {exchange.source for call in calls for exchange in call}
    rebuild = partial(_rebuild, start, sources, keep_habits)
    numbers: list[float] = []
    rebuild(lambda number: numbers.append(number) or number)  # type: ignore[func-returns-value]
    origin = np.log(numbers)
    logs, mean, square = origin.copy(), np.zeros_like(origin), np.zeros_like(origin)
    tracker, tape = BudsTracker(ontology, start), Tape()
    batches = list(_batches(calls))
    for step, batch in enumerate(batches, 1):
        leaves = [tape.watch(value) for value in np.exp(logs).tolist()]
        tracker.parameters = rebuild(_taking(leaves))
        missed = sum([shortfall(tracker.parameters, source) for source in sorted(sources)])
        tape.backward(sum([_loss(tracker, call) for call in batch]) + INSISTENCE * missed)
        slopes = np.array([leaf.slope * leaf.value for leaf in leaves])
        slopes += 2 * PULL * (logs - origin) * len(batch) / len(calls)
        mean += 0.2 * (slopes - mean)
        square += max(0.02, 1 / step) * (slopes**2 - square)
        logs -= STEP * (1 - step / (len(batches) + 1)) * mean / (np.sqrt(square) + 0.05)
    return rebuild(_taking(np.exp(logs).tolist()))


def _batches(calls: Sequence[Exchanges]) -> Iterator[list[Exchanges]]:
    rng = random.Random(0)
    for _ in range(EPOCHS):
        shuffled = rng.sample(calls, len(calls))
        yield from (shuffled[at : at + BATCH] for at in range(0, len(calls), BATCH))


def _loss(tracker: BudsTracker, call: Exchanges) -> Number:
    belief, loss = Belief(), 0.0
    for system, hypotheses, source, labels in call:
        belief, _ = tracker.update(belief, system, hypotheses, source)
        for p in _truths(belief, labels, tracker) if labels else ():
            loss = loss - log(p + SURPRISE[source])
    return loss


def _truths(belief: Belief, labels: Labels, tracker: BudsTracker) -> Iterator[Number]:
    """The probability given to each label."""
    ontology = tracker.ontology
    for slot, goal in belief.goals.items():
        applies = applicability(belief, slot, ontology)
        if value := ontology.informable[slot].spelling(labels.goals.get(slot, "")):
            yield applies * ungrouped(goal, value, tracker.priors[slot])[value]
        else:
            yield 1 - applies * (1 - goal.get(UNSTATED, 0.0))
    yield belief.method.get(labels.method, 0.0)
    for slot, p in belief.requested.items():
        yield p if slot in labels.requested else 1 - p


def _taking(numbers: Sequence[Number]) -> Callable[[float], Number]:
    remaining = iter(numbers)
    return lambda _: next(remaining)


def _rebuild(
    start: Parameters, sources: set[Source], keep_habits: bool, swap: Callable[[float], Number]
) -> Parameters:
    """Swap every tunable number, in a fixed order. A zero means "never", and stays."""

    def swapped(fields: dict[str, float]) -> dict[str, Number]:
        return {name: swap(value) if value else 0.0 for name, value in fields.items()}

    def moves(row: Moves) -> Moves:
        weights = swapped(asdict(row))
        total = sum(weights.values())
        return Moves(**{name: weight and weight / total for name, weight in weights.items()})

    def trust(old: Trust) -> Trust:
        power, doubt, echo = swap(old.power), swap(old.doubt), swap(old.echo)
        heard = {context: Hearing(**swapped(asdict(row))) for context, row in old.hearing.items()}
        biases = {slot: swapped(gains) for slot, gains in old.biases.items()}
        return Trust(heard, swapped(old.gains), min(power, 5.0), min(doubt, 1.0), min(echo, 2.0), biases)

    habits = start.habits
    if not keep_habits:
        habits = {context: Habits(*map(moves, asdict(rows).values())) for context, rows in habits.items()}
    trusted = {source: trust(old) if source in sources else old for source, old in start.trust.items()}
    return replace(start, habits=habits, trust=trusted)
