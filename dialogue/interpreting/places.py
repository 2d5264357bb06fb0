"""Where a place should be, or a way starts: near something, or in the same area as something."""

from msgspec.structs import replace

from dialogue.interpreting.meaning import NEAR_HERE, Meaning
from dialogue.references import point_of, value_of
from ontology.acts import HERE, NAME, NEARBY, Act, ActKind, Acts
from ontology.arguments import POSITION, Comparison, Position
from ontology.schema import USUAL_ROLES, WHEREABOUTS, Role
from policy.intents import ABOUT_THE_WAY
from policy.visit import Errand

_LOST = NEARBY._replace(kind=ActKind.CANTHELP)


def same_as(turn: Meaning) -> None:
    """The value of what is referred to or named. A venue with no area may still have coordinates."""
    same = [act for act in (*turn.intents.acts, *turn.heard.ignored) if act.kind == ActKind.SAME]
    if not same:
        return
    model = (*turn.intents.of(ActKind.REFER), *turn.names)
    turn.drop(*model)
    model = model or turn.intents.of(ActKind.NEAR)
    for slot in [act.slot for act in same if not turn.states(act.slot)]:
        if value := value_of(turn.town, turn.visit, turn.said, model, slot):
            turn.accept(slot, value)
        elif USUAL_ROLES.get(slot) not in WHEREABOUTS:
            turn.admit(slot)
        elif not turn.intents.has(ActKind.NEAR):
            near = [act._replace(kind=ActKind.NEAR) for act in model]
            turn.intend(*(near or [Act(ActKind.NEAR, POSITION, Position.CURRENT)]))


def point(turn: Meaning) -> None:
    """The point to measure from. For a search, its area will do where it has no coordinates."""
    if not (near := turn.intents.of(ActKind.NEAR) or _implied(turn)):
        return
    is_a_search, is_here = not turn.intents.has(*ABOUT_THE_WAY), near[0] == NEAR_HERE
    anchor, venue = point_of(turn.town, turn.visit, turn.said, near)
    stated = tuple((slot, value) for _, slot, value in turn.stated)
    is_another_errand = turn.town.unmet(venue, stated) if venue else _names_another_kind(turn)
    if venue and is_here and not (is_a_search and is_another_errand):
        anchor = None  # the venue under discussion stands for "here" only in another errand
    if anchor or not is_a_search or (is_here and not is_another_errand):
        turn.note(anchor=anchor, lost=anchor is None)
    elif area := _area(turn, near):
        turn.accept(*area)
    elif is_here:
        turn.note(lost=True)
    else:
        turn.admit(turn.ontology.slot_or_usual(Role.LANDMARK))


def placed(errand: Errand, turn: Meaning) -> Errand:
    """With its point. "Near the castle" replaces an earlier "in the north", or an earlier name."""
    intents, slots = turn.intents, turn.ontology.informable
    if not intents.anchor or intents.has(*ABOUT_THE_WAY, ActKind.ASK, ActKind.OUT_OF_SCOPE):
        return errand
    earlier = [] if intents.referred else [name for name in slots if not turn.states(name)]
    replaced = [name for name in earlier if name == NAME or slots[name].role in WHEREABOUTS]
    goals = {slot: goal for slot, goal in errand.belief.goals.items() if slot not in replaced}
    venue = errand.venue if intents.referred or intents.has(ActKind.COMPARE) or turn.wants_another else None
    return replace(errand, origin=intents.anchor, venue=venue, belief=replace(errand.belief, goals=goals))


def _implied(turn: Meaning) -> Acts:
    """The `near` that a turn has by another name."""
    visit, intents, kind = turn.visit, turn.intents, turn.ontology.kind
    if intents.argument(ActKind.COMPARE) == Comparison.NEAR:
        is_a_search = turn.wants_another or turn.stated or not visit.offered(visit.errand)[1:]
        if is_a_search and ((visit.location and not visit.errand.origin) or _names_another_kind(turn)):
            return (NEAR_HERE,)
    # In "how far is it from the castle?" the landmark is no wish. Nor is a name that says where one is.
    is_a_start = intents.has(*ABOUT_THE_WAY) and not turn.states(kind)
    slot = turn.ontology.slot_for(Role.LANDMARK) if is_a_start else NAME if turn.said.acts == (_LOST,) else ""
    starts = [act for act in turn.stated if act.slot == slot]
    turn.drop(*starts)
    return tuple(act._replace(kind=ActKind.NEAR) for act in starts)


def _names_another_kind(turn: Meaning) -> bool:
    return bool(turn.kind) and any(a.slot == turn.ontology.kind and a.value != turn.kind for a in turn.stated)


def _area(turn: Meaning, near: Acts) -> tuple[str, str] | None:
    slots = [slot for slot in turn.ontology.informable.values() if slot.role in WHEREABOUTS]
    model = () if near[0].value in (HERE, Position.CURRENT) else near
    found = [(slot.name, slot.spelling(near[0].value)) for slot in slots]
    found += [(slot.name, value_of(turn.town, turn.visit, turn.said, model, slot.name)) for slot in slots]
    return next(((slot, value) for slot, value in found if value and value != HERE), None)
