"""How an errand's belief takes in a turn. The tracker does it, except where its model does not apply."""

from msgspec.structs import replace

from ontology.acts import NAME, Act, ActKind, Acts
from ontology.hypotheses import Hypothesis
from ontology.schema import Ontology
from policy.context import UserTurn
from policy.thresholds import LIKELY
from tracker.belief import BLANK, Belief, Goal, Heard, Tracker


def track(
    tracker: Tracker, ontology: Ontology, before: Belief, system: Acts, turn: UserTurn
) -> tuple[Belief, Heard]:
    """The belief once `system` is answered, and how likely each act of the answer is.

    A value that the town lacks leaves its slot's goal standing. A name or a kind of place leaves them all
    once the errand has any, and so does a name that may have been misheard.
    """
    hypotheses, unknown = turn.understood.hypotheses, turn.understood.unknown
    lacking = [act.slot for act in unknown if act.kind != ActKind.CONFIRM]
    if (NAME in lacking and not turn.is_clear) or (before.goals and {NAME, ontology.kind} & {*lacking}):
        return replace(before, requested={}), {}
    updated = _at_face_value(tracker, before, system, turn) if turn.is_clear else None
    belief, heard = updated or tracker.update(before, system, hypotheses, turn.source)
    if not unknown:
        return belief, heard
    stated = {act.slot for act in heard if act.kind in (ActKind.INFORM, ActKind.DENY)}
    changed = stated.difference(act.slot for act in unknown) & belief.goals.keys()
    return replace(belief, goals=before.goals | {slot: belief.goals[slot] for slot in changed}), heard


def _at_face_value(
    tracker: Tracker, before: Belief, system: Acts, turn: UserTurn
) -> tuple[Belief, Heard] | None:
    """The update for words that were not misheard, or None if they have no one likely reading.

    The tracker learned from noisy calls that a change of mind is usually a mishearing. Here the decoder's
    probability q is the whole doubt, so b' = q * (the belief had the act been certain) + (1 - q) * b.
    """
    heard: dict[Act, float] = {}
    for acts, score in turn.understood.hypotheses:
        for act in acts:
            heard[act] = heard.get(act, 0.0) + score
    likely = {act: min(q, 1.0) for act, q in heard.items() if q > LIKELY}
    if not likely or any(act.value and act not in likely for act in turn.understood.best):
        return None
    belief, _ = tracker.update(before, system, [Hypothesis(tuple(sorted(likely)), 1.0)], turn.source)
    goals = dict(belief.goals)
    for (kind, slot, _), q in likely.items():
        if kind == ActKind.INFORM and slot in goals:
            goals[slot] = _mixed(q, goals[slot], before.goals.get(slot, BLANK))
    return replace(belief, goals=goals), likely


def _mixed(q: float, new: Goal, old: Goal) -> Goal:
    return {value: q * new.get(value, 0.0) + (1 - q) * old.get(value, 0.0) for value in old | new}
