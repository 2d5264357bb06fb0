"""The action mask: what any chooser may do now, whatever it has learned."""

from collections.abc import Iterable

from ontology.acts import BARE, DONTCARE, NAME, ActKind
from ontology.schema import Role
from policy.actions import INVITE, OFFER, REPEAT, REQUEST, SELECT, Action, examples, question, summary_actions
from policy.goals import likely_acts
from policy.situation import Situation
from policy.thresholds import ENOUGH_SLOTS, FEW_SLOTS, FEW_VENUES, INDIFFERENT, MOST_INVITATIONS


def open_actions(situation: Situation) -> list[Action]:
    return [action for action in summary_actions(situation.ontology) if permitted(action, situation)]


def permitted(action: Action, situation: Situation) -> bool:
    """Whether an action makes sense now, and would not ask the same question a third time running."""
    if action == OFFER:
        return not still_to_ask(situation)
    if action == REPEAT:
        return not situation.line.misses
    if action == INVITE:
        return _may_invite(situation)
    kind, slot, _ = action
    top = situation.top(slot)
    if kind == REQUEST:
        if not situation.name and _has_said_enough(slot, situation):
            return False
        indifferent = top.value == DONTCARE and top.p > INDIFFERENT
        sensible = situation.applies(slot) and not indifferent and not _too_soon(slot, situation)
    else:
        sensible = bool(top.runner_up if kind == SELECT else top.value)
    spent = situation.line.asked_twice
    return sensible and not (spent and spent == question(Action(kind, slot), situation))


def still_to_ask(situation: Situation) -> list[str]:
    """Slots to request before a first offer. Any sooner, the venue would seem to be picked at random."""
    query, asked = situation.query, situation.errand.asked
    few = 1 if situation.line.noisy else FEW_VENUES  # a bad line may have lost what tells even two apart
    if situation.matches.count <= few or not situation.awaits_offer or situation.name:
        return []
    if _was_invited(situation):
        return []
    exhausted = [slot for slot in asked if asked[slot] >= situation.line.tries]
    covered = situation.settled.union(exhausted, dict(query.excluded))
    if len(covered) >= ENOUGH_SLOTS and (query.wanted or len(asked) > ENOUGH_SLOTS):
        return []
    return [s for s in situation.splits if s not in covered and permitted(Action(REQUEST, s), situation)]


def _may_invite(situation: Situation) -> bool:
    """Whether to ask for any other wishes: some slots could be asked about, and one wish is known."""
    if situation.name or not (situation.awaits_offer and situation.query.wanted):
        return False
    if situation.errand.invited >= _invitations(situation):
        return False
    if situation.line.asked_twice == question(INVITE, situation):
        return False
    if len(situation.splits.keys() - situation.settled) <= FEW_SLOTS:
        return False
    slots = examples(situation)
    return bool(slots) and situation.ontology.kind not in slots and not _has_said_enough(slots[0], situation)


def _invitations(situation: Situation) -> int:
    """How often to ask. On a good line it is once, unless a front-end's own acts keep bringing wishes."""
    if situation.visit.in_words:
        return situation.line.tries
    informs = [act for act in likely_acts(situation.heard) if act.kind == ActKind.INFORM]
    return MOST_INVITATIONS if any(act.value != DONTCARE for act in informs) else situation.line.tries


def _was_invited(situation: Situation) -> bool:
    """Whether the visitor was asked for any other wishes, and has not just said a bare yes."""
    if not (situation.errand.invited and situation.query.wanted):
        return False
    return likely_acts(situation.heard) != [BARE[ActKind.AFFIRM]]


def _has_said_enough(slot: str, situation: Situation) -> bool:
    """Whether the slot needs no question: the nearest is wanted, or a person heard clearly has narrowed it.

    Such a person would have named a landmark or an amenity that mattered, and if located gets the nearest.
    """
    wanted, ontology = situation.query.wanted, situation.ontology
    if situation.by_distance:
        return bool(wanted) or slot != ontology.kind
    if not wanted or situation.line.noisy or not situation.visit.in_words:
        return False
    if slot == ontology.kind:
        return ontology.slot_for(Role.CUISINE) in dict(wanted)
    role = ontology.role_of(slot)
    if situation.errand.when or situation.seeks_a_sight:
        return True
    if role in (Role.LANDMARK, Role.FLAG) or (situation.visit.location and role is not Role.CUISINE):
        return True
    answered = situation.errand.asked.keys() | situation.settled
    return len(answered) >= ENOUGH_SLOTS or situation.matches.count <= FEW_VENUES or _was_invited(situation)


def _too_soon(slot: str, situation: Situation) -> bool:
    """Visitors expect to be asked for the kind of place first, and for a landmark last.

    A bad line may have lost a landmark, so there it waits only for the kind and the area.
    """
    if situation.name or slot == NAME:
        return False
    ontology = situation.ontology
    before: Iterable[str] = (ontology.kind,)
    if ontology.informable[slot].role is Role.LANDMARK:
        before = (ontology.kind, ontology.slot_for(Role.AREA)) if situation.line.noisy else situation.splits
    return any(
        other != slot and other not in situation.errand.asked and other not in situation.settled
        for other in before
        if other in situation.splits
    )
