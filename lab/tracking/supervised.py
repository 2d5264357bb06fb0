"""Where calls have labels, tune every tied parameter so that the belief at each turn predicts them."""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from msgspec.structs import asdict, replace

from lab.corpus import Labels
from lab.tracking.calls import Exchanges
from lab.tracking.tape import Number, Tape, log
from ontology.schema import Ontology
from tracker.belief import UNSTATED, Belief, applicability
from tracker.goal import ungrouped
from tracker.network import BudsTracker
from tracker.parameters import Habits, Hearing, Moves, Parameters, Trust

BATCH = 32
STEP = 0.12
PULL = 2.0  # towards the starting values, in log-likelihood per squared log-ratio
SURPRISE = 0.01  # bounds the loss of a turn whose label nothing could have predicted


def fit(
    calls: Sequence[Exchanges], ontology: Ontology, start: Parameters, epochs: int = 4, seed: int = 0
) -> Parameters:
    """Adam on the logarithms of the parameters."""
    numbers: list[float] = []
    _rebuild(start, lambda number: numbers.append(number) or number)  # type: ignore[func-returns-value]
    origin = np.log(numbers)
    logs, mean, square = origin.copy(), np.zeros_like(origin), np.zeros_like(origin)
    tracker, tape = BudsTracker(ontology, start), Tape()
    batches = list(_batches(calls, epochs, random.Random(seed)))
    for step, batch in enumerate(batches, 1):
        leaves = [tape.watch(value) for value in np.exp(logs).tolist()]
        tracker.parameters = _with_numbers(start, leaves)
        tape.backward(sum([_loss(tracker, call) for call in batch]))
        slopes = np.array([leaf.slope * leaf.value for leaf in leaves])
        slopes += 2 * PULL * (logs - origin) * len(batch) / len(calls)
        mean += 0.2 * (slopes - mean)
        square += max(0.02, 1 / step) * (slopes**2 - square)
        logs -= STEP * (1 - step / (len(batches) + 1)) * mean / (np.sqrt(square) + 0.05)
    return _with_numbers(start, np.exp(logs).tolist())


def _batches(calls: Sequence[Exchanges], epochs: int, rng: random.Random) -> Iterator[list[Exchanges]]:
    for _ in range(epochs):
        shuffled = rng.sample(calls, len(calls))
        yield from (shuffled[at : at + BATCH] for at in range(0, len(calls), BATCH))


def _loss(tracker: BudsTracker, call: Exchanges) -> Number:
    belief, loss = Belief(), 0.0
    for system, hypotheses, source, labels in call:
        belief, _ = tracker.update(belief, system, hypotheses, source)
        for p in _truths(belief, labels, tracker) if labels else ():
            loss = loss - log(p + SURPRISE)
    return loss


def _truths(belief: Belief, labels: Labels, tracker: BudsTracker) -> Iterator[Number]:
    """The probability given to each label."""
    ontology = tracker.ontology
    for slot, goal in belief.goals.items():
        applies = applicability(belief, slot, ontology)
        if value := ontology.informable[slot].spelling(labels.goals.get(slot, "")):
            yield applies * ungrouped(goal, [value], tracker.priors[slot])[value]
        else:
            yield 1 - applies * (1 - goal.get(UNSTATED, 0.0))
    yield belief.method.get(labels.method, 0.0)
    for slot, p in belief.requested.items():
        yield p if slot in labels.requested else 1 - p


def _with_numbers(start: Parameters, numbers: Sequence[Number]) -> Parameters:
    remaining = iter(numbers)
    return _rebuild(start, lambda _: next(remaining))


def _rebuild(start: Parameters, swap: Callable[[float], Number]) -> Parameters:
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
        return Trust(heard, swapped(old.gains), min(power, 5.0), min(doubt, 1.0), min(echo, 2.0))

    habits = {context: Habits(*map(moves, asdict(rows).values())) for context, rows in start.habits.items()}
    return replace(start, habits=habits, trust={source: trust(old) for source, old in start.trust.items()})
