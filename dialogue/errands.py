"""Whether a turn goes on with the errand under way, returns to an earlier one, or starts a new one."""

import math

from msgspec.structs import replace

from db.town import Town
from ontology.acts import BARE, DONTCARE, NAME, ActKind, Acts
from ontology.hypotheses import Understood
from ontology.schema import Group, Role
from policy.context import UserTurn
from policy.decision import Decision
from policy.goals import accepted, tops_of
from policy.thresholds import LIKELY, MOST_ERRANDS, SETTLED_KIND, SURE, WORTH_MENTIONING
from policy.visit import Errand, Visit
from tracker.belief import BLANK, Belief, named_values

_LOOKING_BACK = (ActKind.REQUEST, ActKind.CONFIRM, ActKind.REQALTS, ActKind.NEGATE)


def errand_meant(town: Town, visit: Visit, said: Decision, turn: UserTurn, going_on: Belief) -> Errand | None:
    """Another errand than the one under way, if the visitor has turned to it.

    `going_on` is the belief had they not. They have turned if it now favours another kind of place, which
    weighs the whole list against how seldom visitors change their minds, or if the list itself is sure.
    """
    if not (current := kind_of(town, visit.errand, SETTLED_KIND if visit.line.noisy else LIKELY)):
        return new_errand(visit) if turn.is_clear and _rules_out_a_wish(town, visit.errand, turn) else None
    understood = turn.understood
    named: dict[str, float] = {}
    for acts, score in understood.hypotheses:
        if (kind := _kind_named(town, acts, current)) and not _corrects(acts, said):
            named[kind] = named.get(kind, 0.0) + score
    if named:
        kind = max(named, key=named.__getitem__)
        believed = kind == kind_of(town, replace(visit.errand, belief=going_on, venue=None), LIKELY)
        if (believed or named[kind] >= SURE) and not _goes_on(town, visit, said, understood, current, kind):
            return _returned_to(town, visit, turn, kind) or new_errand(visit)
    return None


def _rules_out_a_wish(town: Town, errand: Errand, turn: UserTurn) -> bool:
    """A museum is not what was wanted with four stars, though no kind of place was named then."""
    ontology = town.ontology
    wanted = dict(accepted(tops_of(errand.belief, ontology)))
    kinds = [act.value for act in turn.understood.best if act[:2] == (ActKind.INFORM, ontology.kind)]
    return any(slot in wanted for kind in kinds for slot in ontology.lacking_slots.get(kind, ()))


def _returned_to(town: Town, visit: Visit, turn: UserTurn, kind: str) -> Errand | None:
    """The latest earlier errand for this kind of place, unless it is done and the turn describes another."""
    slot, best = town.ontology.informable[town.ontology.kind], turn.understood.best
    looks_back = any(act.kind in _LOOKING_BACK for act in best) or bool(turn.intents.questions)
    describes = turn.intents.has(ActKind.NEAR, ActKind.WHEN, ActKind.WISH) or any(
        act.kind == ActKind.INFORM and act.slot not in (slot.name, NAME) for act in best
    )
    for errand in reversed(visit.earlier):
        its_kind = kind_of(town, errand, LIKELY) or ""
        if its_kind == kind or (looks_back and kind in slot.covered(its_kind)):
            is_done = errand.venue is not None and not visit.line.noisy
            return None if is_done and describes and not looks_back else errand
    return None


def seeking_the_like(town: Town, errand: Errand, describes: bool = False) -> Errand:
    """ "Another one", after a venue that was asked for by name, is one of its kind. A chain has branches."""
    slot, venue = town.ontology.kind, town.venues.get(errand.venue or "")
    if not (venue and venue.values(slot) and errand.name_sought):
        return errand
    if any(
        p > LIKELY for value, p in errand.belief.goals.get(slot, {}).items() if town.meets(venue, slot, value)
    ):
        return errand
    if town.count_called(venue.name) > 1:  # what told its branches apart is kept only for a new search
        telling = () if describes else dict(errand.search).keys() - {NAME}
        return errand.believing(
            goals={s: goal for s, goal in errand.belief.goals.items() if s not in telling}
        )
    return errand.believing(goals=errand.belief.goals | {slot: {venue.values(slot)[0]: 1.0}})


def new_errand(visit: Visit) -> Errand:
    return Errand(max(errand.number for errand in (visit.errand, *visit.earlier)) + 1)


def cancelled(visit: Visit) -> Errand:
    """After "never mind" nothing is wanted, though the last venue can still be asked about."""
    return replace(new_errand(visit), venue=visit.errand.venue)


def turned_to(visit: Visit, errand: Errand) -> Visit:
    """The visit with this errand under way. Open questions lapse, and the oldest errands are forgotten."""
    left = replace(visit.errand, belief=_in_outline(visit.errand.belief), wants_another=False)
    others = [other for other in (*visit.earlier, left) if other.number != errand.number]
    return replace(visit, errand=errand, earlier=tuple(others[-MOST_ERRANDS:]))


def _in_outline(belief: Belief) -> Belief:
    """What is worth keeping of an errand that is left. It is stored again with every later turn."""

    def outline(distribution: dict[str, float]) -> dict[str, float]:
        least = min(WORTH_MENTIONING, max(distribution.values()))
        kept = {value: p for value, p in distribution.items() if p >= least}
        return {value: math.floor(1000 * p / sum(kept.values())) / 1000 for value, p in kept.items()}

    goals = {slot: outline(goal) for slot, goal in belief.goals.items()}
    return Belief(
        {slot: goal for slot, goal in goals.items() if goal != BLANK},
        outline(belief.method),
        {},
        belief.refused,
    )


def kind_of(town: Town, errand: Errand, threshold: float) -> str | None:
    """The kind of place that an errand is probably for: the named venue's, or else the one described."""
    slot, goals = town.ontology.kind, errand.belief.goals
    for value, p in goals.get(NAME, {}).items():
        if p > threshold and (kinds := _kinds_called(town, value)):
            return kinds[0]
    goal = goals.get(slot, {})
    if kind := next((v for v in named_values(goal) if goal[v] > threshold and v != DONTCARE), None):
        return kind
    # A search for "jazz" is for the kind of place that it found, and one for "fish" for a place to eat.
    venue, found_by = town.venues.get(errand.venue or ""), dict(errand.search)
    if venue and not found_by.keys().isdisjoint(town.ontology.excluded_types):
        return next(iter(venue.values(slot)), None)
    is_a_meal = town.ontology.slot_for(Role.CUISINE) in found_by and town.ontology.kinds_in(Group.EAT)[1:]
    return Group.EAT.value if is_a_meal else None


def _kinds_called(town: Town, name: str) -> tuple[str, ...]:
    venue = next(iter(town.called(name)), None)
    return venue.values(town.ontology.kind) if venue else ()


def _kind_named(town: Town, acts: Acts, current: str) -> str | None:
    """Another kind of place that these acts ask for: outright, by a venue's name, or as "thai" does."""
    ontology, implied = town.ontology, None
    for kind, slot, value in acts:
        if kind != ActKind.INFORM or value == DONTCARE:
            continue
        if slot == ontology.kind:
            return None if value == current else value
        if slot == NAME and current not in (kinds := _kinds_called(town, value)):
            implied = next(iter(kinds), implied)
        else:
            implied = implied or kind_implied(town, slot, current)
    return implied


def kind_implied(town: Town, slot: str, current: str | None) -> str | None:
    """The kind of place that a slot is for, if it is not for the current one: "thai" is not for a museum."""
    ontology, kinds_in = town.ontology, town.ontology.kinds_in
    is_excluded, types = current in ontology.excluded_types.get(slot, ()), ontology.by_name[slot].types
    is_food = ontology.role_of(slot) is Role.CUISINE and kinds_in(Group.EAT)[1:]
    if not is_food or (is_excluded and not types[1:]):
        return types[0] if is_excluded else None
    # Some hotels and sights serve food, but it is still another errand.
    is_another = current in (*kinds_in(Group.STAY), *kinds_in(Group.SEE)) and current not in kinds_in(
        Group.EAT
    )
    return Group.EAT.value if is_excluded or is_another else None


def _corrects(acts: Acts, said: Decision) -> bool:
    """ "No, a bar" mends what the system took the errand to be. After "anything else?" it starts one."""
    objects = any(act.kind in (ActKind.NEGATE, ActKind.DENY) for act in acts)
    return objects and any(
        act.kind in (ActKind.EXPLICIT_CONFIRM, ActKind.IMPLICIT_CONFIRM) for act in said.acts
    )


def _goes_on(
    town: Town, visit: Visit, said: Decision, understood: Understood, current: str, kind: str
) -> bool:
    """Whether the new kind of place only varies the search, as a guest house does for a hotel."""
    slot = town.ontology.informable[town.ontology.kind]
    if visit.line.noisy and not visit.errand.venue and not said.is_apology:
        return True
    shared = [group for group in slot.groups if {current, kind} <= {*slot.covered(group)}]
    unsatisfied = (
        not visit.errand.venue or said.is_apology or understood.score(BARE[ActKind.REQALTS]) > LIKELY
    )
    # After "a place to eat" has been found, "a restaurant" narrows it, but "a cafe with wifi" is another.
    is_bare = not any(act.slot not in ("", slot.name) or act.kind == ActKind.NEAR for act in understood.best)
    is_among = kind in (*slot.covered(current), *visit.errand.accepting(slot.name, current))
    narrows = is_among and (is_bare or not visit.in_words)
    return narrows or Group.STAY in shared or (bool(shared) and unsatisfied)
