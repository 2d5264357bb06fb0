"""The `default` policy's summary: a few promising actions, and the signs that a wish is still unsaid."""

import math
from itertools import islice, pairwise

from ontology.acts import BARE, DONTCARE, NAME, ActKind
from policy.actions import INVITE, OFFER, Features, Options
from policy.choosers.summaries import shared
from policy.mask import permitted
from policy.situation import Situation
from policy.splits import Split
from policy.thresholds import LIKELY

MOST_REQUESTS = 3
MOST_WISHES = 3  # that the features tell apart
FLAG_WANTED = 1 / 3  # how likely a flag is to be wanted, beside any other slot


def options(situation: Situation) -> Options:
    """The open actions and their features. Once a venue is on offer, offers do the confirming."""
    if situation.matches.count and not (situation.awaits_offer or situation.name):
        return {OFFER: {}}
    found = _doubts(situation)
    unsaid: Features = {}
    if situation.awaits_offer and situation.matches.count and not situation.name:
        splits = situation.splits | situation.possibly_lost
        risks = _risks(situation, splits)
        asked, unsaid = situation.errand.asked, _unsaid(situation, splits, risks)
        promising = sorted(risks, key=lambda slot: -risks[slot] / (1 + asked.get(slot, 0)))
        for action, features in islice(shared.requests(situation, promising, splits), MOST_REQUESTS):
            found[action] = features | {"request: risk": risks[action.slot]}
    if unsaid and permitted(INVITE, situation):
        found[INVITE] = {f"invite: {sign}": value for sign, value in unsaid.items()}
    if permitted(OFFER, situation):
        found[OFFER] = shared.offer(situation) | {f"offer first: {sign}": v for sign, v in unsaid.items()}
    return found


def _doubts(situation: Situation) -> Options:
    """Ways to check the most doubtful value that matters."""
    tops = situation.tops
    slots = sorted(tops, key=lambda slot: abs(tops[slot].p - LIKELY))
    return dict(next(filter(None, (shared.checks(situation, slot) for slot in slots)), []))


def _risks(situation: Situation, splits: dict[str, Split]) -> dict[str, float]:
    """If one more wish is to come, the chance that it is each slot's and that an offer would miss it."""
    slots = situation.ontology.by_name
    weights = {
        slot: split.filled * (FLAG_WANTED if slots[slot].is_flag else 1.0)
        for slot, split in splits.items()
        if slot not in situation.settled
    }
    total = sum(weights.values())
    return {slot: weight / total * splits[slot].miss for slot, weight in weights.items()}


def _unsaid(situation: Situation, splits: dict[str, Split], risks: dict[str, float]) -> Features:
    """Signs that the visitor has a wish which the search lacks.

    One who has volunteered wishes has probably finished. One who gave each only when asked may not have.
    """
    heard, line, errand = situation.heard, situation.line, situation.errand
    was_invited = any(act.kind == ActKind.REQMORE for act in line.questions[1])
    no_more = heard.get(BARE[ActKind.NEGATE], 0.0) if was_invited else 0.0
    half_heard = sum([shared.heard_of(situation, slot) * splits[slot].miss for slot in risks])
    just_told = sum([p for act, p in heard.items() if act.kind == ActKind.INFORM])
    questions = min(errand.invited + sum(errand.asked.values()), MOST_WISHES)
    risk = sum(risks.values()) * (1 - no_more)
    signs = {
        f"invited {min(errand.invited, 2)} times": 1.0,
        "told that there is no more": no_more,
        "slots left": math.log1p(len(risks)),
        "half heard": min(half_heard, 1.0),
        "last turn unclear": 1 - max(heard.values(), default=0.0),
        "noise": line.noise,
        "risk × told nothing": risk * max(1 - just_told, 0.0),
        "risk × told several": risk * min(max(just_told - 1, 0.0), 1.0),
    }
    for wishes, p in enumerate(_wishes_stated(situation)):
        signs[f"{wishes} wishes"] = p
        signs[f"{wishes} wishes × risk"] = p * risk
        signs[f"{wishes} wishes × risk × questions"] = p * risk * (questions - 1)
    return signs


def _wishes_stated(situation: Situation) -> list[float]:
    """The chance of each number of wishes having been stated, even if their values were not made out."""
    chances = [1.0] + [0.0] * (MOST_WISHES - 1)
    for slot, top in situation.tops.items():
        if slot not in (NAME, situation.ontology.kind):
            indifferent = situation.belief.goals[slot].get(DONTCARE, 0.0)
            p = (shared.heard_of(situation, slot) - indifferent) * top.applies
            chances = [(1 - p) * same + p * fewer for fewer, same in pairwise([0.0, *chances])]
    return [*chances, 1 - sum(chances)]
