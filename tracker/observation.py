"""The observation factor, P(o | u): how far the scores of an N-best list are believed."""

from ontology.acts import Acts
from ontology.hypotheses import Hypothesis
from tracker.belief import UNSTATED, Goal
from tracker.moves import LOST, Prompts, Reader, Reading, afresh
from tracker.parameters import Trust

Readings = list[tuple[Reading, float]]


def observe(
    reader: Reader, hypotheses: list[Hypothesis], old: dict[str, Goal], prompts: Prompts, trust: Trust
) -> Readings:
    """The likelihood of every reading of the list and, last, of "none of these"."""
    rest, null, total = 1.0, trust.doubt, 0.0
    weighed = []
    for acts, score in hypotheses:
        rest -= score
        if not acts:
            null += score
            continue
        score = (score or 1e-30) ** trust.power
        total += score
        for act in acts:
            score *= trust.gains.get(act.kind, 1.0)
        for reading in reader.read(acts, prompts):
            weighed.append((reading, score * reading.share))
            if len(acts) > 1 and old and _changes(acts, old) > 1:
                weighed.append((anew := afresh(reading), score * anew.share))
    rest, null = rest**trust.power if rest > 0 else 0.0, null**trust.power
    total += rest + null
    lost = {slot: LOST for slot, prompt in prompts.by_slot.items() if trust.hearing[prompt.context].lost}
    unheard = rest * trust.hearing[prompts.focus].rest + null * trust.gains.get("null", 1.0)
    weighed.append((Reading((), lost, "", 1.0), unheard))
    return [(reading, score / total) for reading, score in weighed]


def _changes(acts: Acts, old: dict[str, Goal]) -> int:
    """How many goals probably hold another value than the one that these acts name."""
    named = [(old[slot], value) for kind, slot, value in acts if kind == "inform" and slot in old]
    return sum([goal.get(value, 0.0) + goal.get(UNSTATED, 0.0) < 0.5 for goal, value in named])
