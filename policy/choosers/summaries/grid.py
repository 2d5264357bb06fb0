"""The factored summary of equation 7, which has weights for each slot. `buds-nac` uses it."""

from ontology.acts import NAME
from policy.actions import OFFER, Options
from policy.mask import open_actions
from policy.situation import Situation
from policy.thresholds import FEW_VENUES
from tracker.belief import applicability

UNSURE = 0.4
POINTS = ((1.0, 0.0), (0.8, 0.0), (0.8, 0.2), (0.6, 0.0), (0.6, 0.2), (0.6, 0.4))

_REGIONS = {point: f"{point[0]:g}/{point[1]:g}" for point in POINTS}


def options(situation: Situation) -> Options:
    """For each slot, one of seven regions by one of five action cases; and one auxiliary feature."""
    regions = {slot: region(*two_best(situation, slot)) for slot in situation.ontology.informable}
    elsewhere = {f"{slot} {place} other": 1.0 for slot, place in regions.items()}
    venues = closeness(situation)
    found: Options = {}
    for action in open_actions(situation):
        kind, slot, _ = action
        if action == OFFER:
            features = {f"{slot} {place} offer": 1.0 for slot, place in regions.items()}
        else:
            features = elsewhere | {f"{slot} {regions[slot]} {kind}": 1.0}
            del features[f"{slot} {regions[slot]} other"]
        features[f"{venues}: {'offer' if action == OFFER else 'ask'}"] = 1.0
        found[action] = features
    return found


def two_best(situation: Situation, slot: str) -> tuple[float, float]:
    """The probabilities of a goal's two most likely values, of which N/A may be one."""
    top, method = situation.top(slot), situation.belief.method
    if slot == NAME:
        scale, applies = 1.0, method.get("byname", 0.0) + method.get("none", 0.0)
    else:
        scale = 1.0 - method.get("byname", 0.0)
        applies = scale * applicability(situation.belief, slot, situation.ontology)
    _, second, first = sorted((top.p * scale, top.runner_up_p * scale, 1.0 - applies))
    return first, second


def region(first: float, second: float) -> str:
    if first < UNSURE:
        return "unsure"
    return _REGIONS[min(POINTS, key=lambda point: (point[0] - first) ** 2 + (point[1] - second) ** 2)]


def closeness(situation: Situation) -> str:
    """How many venues stand out. Those that meet the likely goals are all much likelier than the rest."""
    count = situation.town.called(situation.name).count if situation.name else situation.matches.count
    if count <= 1 or situation.means_venue:
        return "one venue"
    return "a few venues" if count <= FEW_VENUES else "many venues"
