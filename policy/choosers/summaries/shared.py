"""Features that describe *a* slot, so that one set of weights suits any town.

`options` is the summary of the first release's `default`. `general` builds today's from the same parts.
"""

import math
from collections.abc import Iterable, Iterator

from db.query import without
from ontology.acts import DONTCARE, NAME, Act, ActKind
from policy.actions import CONFIRM, OFFER, REPEAT, REQUEST, SELECT, Action, Features, Options
from policy.facts import ALWAYS_SAID
from policy.mask import permitted
from policy.situation import Situation
from policy.splits import Split
from policy.thresholds import ENOUGH_SLOTS, FEW_VENUES, LIKELY, WORTH_MENTIONING
from tracker.belief import BLANK, UNSTATED

NEVER_QUESTIONED = 0.97
WORTH_A_QUESTION = 0.1
SAID_IN_PASSING = 0.9  # a constraint less sure than this is confirmed along with the next question
MOST_QUESTIONS = 8
MOST_UNASKED = 2


def options(situation: Situation) -> Options:
    """Its weights had not learned that a bad line loses constraints, so a rule holds a first offer back."""
    splits = situation.splits if situation.awaits_offer and not situation.name else {}
    asking = dict(requests(situation, splits, splits))
    found = {action: features for slot in situation.tops for action, features in checks(situation, slot)}
    found |= asking
    if permitted(OFFER, situation) and not _waits(situation, len(asking)):
        found[OFFER] = offer(situation)
    if situation.line.noisy and permitted(REPEAT, situation):
        content = max([p for act, p in situation.heard.items() if act.slot], default=0.0)
        found[REPEAT] = {"repeat": 1.0, "repeat: content": content, "repeat: noise": situation.line.noise}
    return found


def offer(situation: Situation) -> Features:
    count, errand = situation.matches.count, situation.errand
    if situation.name:
        return {"offer by name": 1.0, "offer by name: doubt": 1 - situation.top(NAME).p}
    doubt = 1 - math.prod([situation.tops[slot].p for slot, _ in situation.query.wanted])
    if not count:
        return {"offer nothing": 1.0, "offer nothing: doubt": doubt}
    if situation.awaits_offer:
        size = min(math.log2(count), 6) / 3
        return {
            f"offer first: {min(len(situation.settled), 4)} slots known": 1.0,
            "offer first": 1.0,
            "offer first: doubt": doubt,
            "offer first: venues": size,
            "offer first: venues × noise": size * situation.line.noise,
            "offer first: questions so far": min(sum(errand.asked.values()), MOST_QUESTIONS) / 4,
        }
    stage = ("another" if errand.wants_another else "same") if situation.means_venue else "instead"
    misfit = 1 - situation.fit(situation.venue) if situation.venue else 0.0
    return {f"offer {stage}": 1.0, f"offer {stage}: doubt": doubt, f"offer {stage}: misfit": misfit}


def requests(
    situation: Situation, slots: Iterable[str], splits: dict[str, Split]
) -> Iterator[tuple[Action, Features]]:
    """For those of the slots that may be asked about. `splits` has them all, in a guide's usual order.

    A constraint is confirmed in passing if it is in doubt, or to vary a prompt.
    """
    line, asked, order = situation.line, situation.errand.asked, list(splits)
    constraints = [(situation.top(slot).p, slot) for slot, _ in situation.query.wanted]
    sureness, implied = min(constraints, default=(1, ""))
    for slot in slots:
        again = line.questions[1] == (Act(ActKind.REQUEST, slot),)
        action = Action(REQUEST, slot, implied if sureness < SAID_IN_PASSING or again else "")
        p, times = situation.top(slot).p, asked.get(slot, 0)
        if p > LIKELY or times >= line.tries or not permitted(action, situation):
            continue
        would_be_said = situation.ontology.role_of(slot) in ALWAYS_SAID or p > WORTH_MENTIONING
        features = {
            "request": 1.0,
            "request: spread": splits[slot].spread,
            "request: spread × heard of": splits[slot].spread * heard_of(situation, slot),
            "request: filled": splits[slot].filled,
            "request: an offer would say it": float(would_be_said),
            "request: comes first": 1 / (1 + order.index(slot)),
            f"request: asked {times} times": 1.0,
            "request: just asked": float(again),
            "request: doubt in passing": 1 - sureness,
        }
        yield action, features


def checks(situation: Situation, slot: str) -> list[tuple[Action, Features]]:
    """To confirm or select, if the slot's value is in doubt and being wrong would change the offer."""
    top, venue = situation.tops[slot], situation.venue
    if not WORTH_A_QUESTION < top.p < NEVER_QUESTIONED or not _matters(situation, slot):
        return []
    is_against = venue and not situation.town.meets(venue, slot, top.value)
    features = {
        "check: doubt": 4 * top.p * (1 - top.p),
        "check: accepted": float(top.p > LIKELY),
        "check: name": float(slot == NAME),
        "check: dontcare": float(top.value == DONTCARE),
        "check: asked before": min(situation.errand.asked.get(slot, 0), 3) / 2,
        "check: against the venue": top.p if is_against else 0.0,
    }
    found = {Action(CONFIRM, slot): {"confirm": 1.0, "confirm: belief": top.p}}
    if top.runner_up_p > WORTH_A_QUESTION:
        found[Action(SELECT, slot)] = {"select": 1.0, "select: runner-up": top.runner_up_p}
    return [(action, own | features) for action, own in found.items() if permitted(action, situation)]


def heard_of(situation: Situation, slot: str) -> float:
    """The probability that the visitor has said something of the slot."""
    return 1 - situation.belief.goals.get(slot, BLANK).get(UNSTATED, 0.0)


def _waits(situation: Situation, unasked: int) -> bool:
    """Whether a first offer is held back on a bad line, while this many slots could still be asked about."""
    count = situation.matches.count
    if not situation.line.noisy or count <= 1 or sum(situation.errand.asked.values()) >= MOST_QUESTIONS:
        return False
    if len(situation.settled) < ENOUGH_SLOTS:
        return unasked > 0
    return count > FEW_VENUES and unasked > MOST_UNASKED


def _matters(situation: Situation, slot: str) -> bool:
    """Whether being wrong about the slot would change the offer."""
    top = situation.tops[slot]
    if top.value == DONTCARE:
        return top.runner_up_p > WORTH_A_QUESTION
    if slot == NAME:
        return not (situation.venue and situation.venue.has(slot, top.value))
    others = without(situation.query.wanted, slot)
    with_it = situation.matches if top.p > LIKELY else situation.search((*others, (slot, top.value)))
    return with_it.count < situation.search(others).count or not with_it.count
