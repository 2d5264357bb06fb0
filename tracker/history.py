"""The user-act, method and history nodes. None has an observed child, so all follow from the cluster."""

from ontology.acts import Acts
from tracker.belief import Belief, Heard
from tracker.moves import QUIET, Prompts, Reading
from tracker.observation import Readings
from tracker.sweep import Posterior

FORGOTTEN = 0.001

_ANSWERS = ("inform", "offer", "canthelp.missing_slot_value")


def after(
    belief: Belief, system: Acts, prompts: Prompts, posterior: Posterior, gains: dict[str, float]
) -> tuple[Belief, Heard]:
    heard: Heard = {}
    method = {"": 0.0}
    for reading, p in posterior.readings:
        method[reading.method] = method.get(reading.method, 0.0) + p
        for act in reading.acts:
            heard[act] = heard.get(act, 0.0) + p
    unchanged = method.pop("")
    for name, p in belief.method.items():
        if p * unchanged > 1e-6:
            method[name] = method.get(name, 0.0) + p * unchanged
    refused = belief.refused
    if refused or "deny" in [act.kind for act in heard]:
        refused = refused_after(refused, prompts, posterior.readings)
    return Belief(
        posterior.goals, method, requested_after(belief.requested, system, heard, gains), refused
    ), heard


def requested_after(
    old: dict[str, float], system: Acts, heard: Heard, gains: dict[str, float] | None = None
) -> dict[str, float]:
    """A request stands until the system answers it.

    One is more doubtful if it comes before there is a venue, or if the caller lets an offer pass it over.
    """
    asked = [(act.slot, p) for act, p in heard.items() if act.kind == "request" and p >= FORGOTTEN]
    if not (old or asked):
        return old
    offering = "offer" in [act.kind for act in system]
    gain = gains.get("passed over" if offering else "early request", 1.0) if gains else 1.0
    answered = [slot for kind, slot, _ in system if kind in _ANSWERS]
    requested = {
        s: _weighed(p, gain) if offering else p
        for s, p in old.items()
        if p >= FORGOTTEN and s not in answered
    }
    for slot, p in asked:
        p = p if offering else _weighed(p, gain)
        requested[slot] = p + (1 - p) * requested.get(slot, 0.0)
    return requested


def _weighed(p: float, gain: float) -> float:
    return p * gain / (p * gain + max(1 - p, 0.0))


def refused_after(
    refused: dict[str, dict[str, float]], prompts: Prompts, readings: Readings
) -> dict[str, dict[str, float]]:
    """A refusal stands until the caller asks for that value."""
    denied: dict[tuple[str, str], float] = {}
    wanted: dict[tuple[str, str], float] = {}
    for reading, p in readings:
        for slot, move in reading.moves.items():
            if move.kind in ("mention", "afresh", "yes"):
                wanted[slot, move.values[0]] = wanted.get((slot, move.values[0]), 0.0) + p
        for kind, slot, value in reading.acts:
            if kind == "deny" and not _is_correction(slot, value, reading, prompts):
                denied[slot, value] = denied.get((slot, value), 0.0) + p
    before = {(slot, value): p for slot, values in refused.items() for value, p in values.items()}
    after: dict[str, dict[str, float]] = {}
    for pair in before | denied:
        now = denied.get(pair, 0.0)
        p = now + max(1 - now - wanted.get(pair, 0.0), 0.0) * before.get(pair, 0.0)
        if p >= FORGOTTEN:
            after.setdefault(pair[0], {})[pair[1]] = p
    return after


def _is_correction(slot: str, value: str, reading: Reading, prompts: Prompts) -> bool:
    """ "Not thai, greek" mends a mishearing, and says nothing against a place that serves both."""
    prompt = prompts.by_slot.get(slot)
    return (
        prompt is not None
        and value in prompt.voiced
        and reading.moves.get(slot, QUIET).kind in ("mention", "afresh")
    )
