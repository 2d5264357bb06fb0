"""The MDP baseline's state: each slot is unknown, known or confirmed."""

from policy.actions import Options
from policy.choosers.summaries.grid import closeness
from policy.mask import open_actions
from policy.situation import Situation
from tracker.top_hypothesis import CONFIRMED


def options(situation: Situation) -> Options:
    """Coarse tiles over the state, which learn from far fewer dialogues than one cell for each state."""
    slots = situation.ontology.informable
    states = {slot: _state(situation, slot) for slot in slots}
    venues = closeness(situation) if situation.matches.count else "no venue"
    stage = f"{venues}, {'under discussion' if situation.means_venue else 'to offer'}"
    known, confirmed = map(list(states.values()).count, ("known", "confirmed"))
    counts = f"{stage}, {known} known, {confirmed} confirmed"
    found: Options = {}
    for action in open_actions(situation):
        kind, slot, _ = action
        state = states.get(slot, "")
        if state != "confirmed":
            tiles = ("bias", counts, f"{counts}: {kind} {state}", f"{stage}: {kind} {state} {slot}")
            found[action] = dict.fromkeys(tiles, 1.0)
    return found


def _state(situation: Situation, slot: str) -> str:
    p = situation.top(slot).p
    return "confirmed" if p == CONFIRMED else "known" if p else "unknown"
