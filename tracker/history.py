"""The history nodes. They have no observed children, so they follow from the user-act marginals."""

from ontology.acts import Acts
from tracker.belief import Heard
from tracker.moves import Prompts, Reading

FORGOTTEN = 0.001


def requested_after(requested: dict[str, float], system: Acts, heard: Heard, kept: float) -> dict[str, float]:
    """A request stands until the system answers it. `kept` is the chance that the caller did not restart."""
    if requested:
        answered = {
            slot for kind, slot, _ in system if kind in ("inform", "offer", "canthelp.missing_slot_value")
        }
        requested = {slot: p * kept for slot, p in requested.items() if slot not in answered}
    asked = {
        act.slot: p + (1 - p) * requested.get(act.slot, 0.0)
        for act, p in heard.items()
        if act.kind == "request"
    }
    return {slot: p for slot, p in (requested | asked).items() if p >= FORGOTTEN}


def refused_after(
    refused: dict[str, dict[str, float]], prompts: Prompts, readings: list[tuple[Reading, float]], kept: float
) -> dict[str, dict[str, float]]:
    """A refusal stands until the caller asks for that value."""
    denied: dict[tuple[str, str], float] = {}
    wanted: dict[tuple[str, str], float] = {}
    for reading, p in readings:
        for slot, move in reading.moves.items():
            if move.kind in ("mention", "yes"):
                wanted[slot, move.values[0]] = wanted.get((slot, move.values[0]), 0.0) + p
        for kind, slot, value in reading.acts:
            if kind == "deny" and not _is_correction(slot, value, reading, prompts):
                denied[slot, value] = denied.get((slot, value), 0.0) + p
    before = {(slot, value): p for slot, values in refused.items() for value, p in values.items()}
    after: dict[str, dict[str, float]] = {}
    for pair in before | denied:
        now = denied.get(pair, 0.0)
        p = now + max(kept - now - wanted.get(pair, 0.0), 0.0) * before.get(pair, 0.0)
        if p >= FORGOTTEN:
            after.setdefault(pair[0], {})[pair[1]] = p
    return after


def _is_correction(slot: str, value: str, reading: Reading, prompts: Prompts) -> bool:
    """ "Not thai, greek" mends a mishearing, and says nothing against a place that serves both."""
    prompt = prompts.by_slot.get(slot)
    return prompt is not None and value in prompt.voiced and reading.moves[slot].kind == "mention"
