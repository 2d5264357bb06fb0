"""What is wanted, where it is not said as plain values: "Thai or Greek", "anything cheaper", "a sauna"."""

from collections.abc import Iterable

from msgspec.structs import replace

from db.query import Query, without
from db.vocabulary.fields import PRICES
from db.vocabulary.types import cuisine_in, groups_of
from dialogue.errands import kind_implied
from dialogue.interpreting.meaning import Meaning
from language.answers.prices import read_ceiling, read_price
from language.answers.subjects import is_for_shelter
from ontology.acts import DONTCARE, NAME, Act, ActKind
from ontology.arguments import (
    BAR_AND_PUB,
    BEARINGS,
    CENTRE,
    CHILDREN_WELCOME,
    CHILDRENS_PLACES,
    FOR_CHILDREN,
    INDOOR_PLACES,
    ONE_MORE,
    Comparison,
    no_data,
    unchecked,
)
from ontology.schema import WHEREABOUTS, Group, Role
from policy.intents import ABOUT_THE_WAY, Intents
from policy.library import library_of
from policy.routes import metres_between
from policy.situation import Situation
from policy.skills.comparison import better_than, scale_of
from policy.thresholds import MOST_WISHES, MUCH_NEARER, SAME_PLACE
from policy.visit import Errand


def choices(turn: Meaning) -> None:
    """Any one of the values that are given as `either` will do. One that the town lacks is said to be."""
    either = turn.intents.of(ActKind.EITHER)
    slots = {act.slot for act in either} - {NAME}
    lacking = [act for act in turn.understood.ignored if act.kind == ActKind.EITHER and act.slot in slots]
    turn.note(asides=(*turn.intents.asides, *[act._replace(kind=ActKind.CANTHELP) for act in lacking]))
    for slot in dict.fromkeys(act.slot for act in either):
        turn.accept(slot, *[act.value for act in either if act.slot == slot])


def second_errand(turn: Meaning) -> None:
    """ "I also need a hotel" starts an errand, even after another hotel. "Also with parking" does not.

    Only a place that is named beside another waits as the second errand of the turn.
    """
    if not (also := turn.intents.of(ActKind.ALSO)):
        return
    naming = (turn.ontology.kind, NAME, turn.ontology.slot_for(Role.CUISINE))
    informs = [act._replace(kind=ActKind.INFORM) for act in also if act.slot]
    is_named = any(act.slot in naming for act in informs)
    if is_named and (turn.stated or turn.either):
        turn.drop(ONE_MORE)
        return
    turn.drop(*also)
    turn.add(*informs)
    is_another = is_named or (ONE_MORE in also and (turn.states(*naming) or turn.unlisted))
    if is_another and turn.kind and not turn.intents.referred:
        turn.start_errand()


def unlisted(turn: Meaning) -> None:
    """A kind of place or of food that the town lacks is still sought, if a name or an entry has it."""
    ontology, library, errand = turn.ontology, library_of(turn.town), turn.visit.errand
    _part_of_town(turn)
    _bar_or_pub(turn)
    _any_of_its_sort(turn)
    for act in turn.understood.unknown:
        if act.kind != ActKind.INFORM or not (fitting := library.said_to_be(act.slot, act.value)):
            continue
        if turn.wants_another and errand.venue in fitting and act.slot not in errand.unlisted:
            turn.forgive(act)  # "that sounds like a restaurant; what else is there?"
            continue
        turn.seek_unlisted(act, act.slot, act.value)
        groups = groups_of(act.value) if act.slot == ontology.kind else [Group.EAT]
        groups = [group for group in groups if ontology.kinds_in(group)[1:]]
        is_same_errand = any(turn.kind in ontology.kinds_in(group) for group in groups)
        if act.slot != ontology.kind and (is_same_errand or turn.states(ontology.kind)):
            continue
        if turn.kind and not (is_same_errand and (Group.STAY in groups or not errand.venue)):
            turn.start_errand()
        if groups:
            turn.accept(ontology.kind, groups[0].value)


def _any_of_its_sort(turn: Meaning) -> None:
    """ "A hospital" is either, in a town that lists a "public hospital" and a "private hospital"."""
    slot = turn.ontology.informable.get(turn.ontology.kind)
    for act in turn.understood.unknown:
        if slot and act[:2] == (ActKind.INFORM, slot.name):
            kinds = [kind for kind in slot.values if kind.endswith(f" {act.value}")]
            if kinds[1:]:
                turn.forgive(act)
                turn.accept(slot.name, *kinds)


def _part_of_town(turn: Meaning) -> None:
    """Where areas have names, coordinates say what is "downtown" or "in the west". Nothing else can."""
    town, slot = turn.town, turn.ontology.slot_for(Role.AREA)
    for act in turn.understood.unknown:
        if act[:2] != (ActKind.INFORM, slot) or not town.is_unmarked(act.value):
            continue
        turn.forgive(act)
        is_free_to_move = not (town.is_region or turn.intents.anchor or turn.intents.has(*ABOUT_THE_WAY))
        bearing = None if turn.names else BEARINGS.get(act.value)
        if act.value == CENTRE and town.extent and is_free_to_move and not turn.names:
            turn.note(anchor=town.extent[0])
            turn.intend(Act(ActKind.NEAR, slot, CENTRE))
            turn.add(Act(ActKind.NEAR))
        elif bearing is not None and (areas := town.areas_towards(bearing)):
            turn.accept(slot, *areas)
        else:
            turn.admit(unchecked(act.value))


def _bar_or_pub(turn: Meaning) -> None:
    """Each will do for the other if it is much nearer, which the reply says."""
    slot, point = turn.ontology.kind, turn.intents.anchor
    asked = [act.value for act in turn.stated if act.slot == slot and act.value in BAR_AND_PUB]
    if not (point and asked) or turn.intents.has(*ABOUT_THE_WAY) or turn.names:
        return
    kinds = sorted(BAR_AND_PUB, key=lambda kind: kind not in asked)
    rest = tuple(act[1:] for act in turn.stated if act.slot != slot and act.value != DONTCARE)
    found = [turn.town.find(Query((*rest, (slot, kind)))).nearest(point.lat, point.lon, 1) for kind in kinds]
    if all(found) and found[1][0].id != point.venue:
        own, other = (metres_between(point, venues[0]) or 0 for venues in found)
        if own > max(SAME_PLACE, MUCH_NEARER * other):
            turn.accept(slot, *kinds)
            turn.admit(*[Act(ActKind.IMPLICIT_CONFIRM, slot, kind) for kind in kinds])


def for_children(turn: Meaning) -> None:
    """Places that are made for them if no kind is named, and otherwise those that welcome them."""
    if FOR_CHILDREN not in turn.intents.acts:
        return
    if kinds := _open_to(turn, CHILDRENS_PLACES):
        turn.accept(turn.ontology.kind, *kinds)
        return
    _welcoming_children(turn)
    if CHILDREN_WELCOME not in turn.ontology.informable and (sights := _open_to(turn, [Group.SEE])):
        turn.accept(turn.ontology.kind, *sights)


def _welcoming_children(turn: Meaning) -> None:
    if CHILDREN_WELCOME in turn.ontology.informable:
        turn.accept(CHILDREN_WELCOME, "true")
    else:
        turn.admit(no_data(CHILDREN_WELCOME))


def indoors(turn: Meaning) -> None:
    """A sight for a rainy day is of a kind that has a roof. The wish itself still cannot be checked."""
    if not any(is_for_shelter(act.value) for act in turn.intents.of(ActKind.WISH)):
        return
    slot, kinds = turn.ontology.kind, _open_to(turn, INDOOR_PLACES)
    is_a_sight = turn.states(slot) or turn.kind in (None, *turn.ontology.kinds_in(Group.SEE))
    has_a_roof = turn.kind in kinds and slot not in turn.visit.errand.either
    if kinds and is_a_sight and not has_a_roof:
        turn.accept(slot, *kinds)
        if FOR_CHILDREN in turn.intents.acts and _open_to(turn, CHILDRENS_PLACES):
            _welcoming_children(turn)  # these kinds replace the ones that are made for them


def _open_to(turn: Meaning, kinds: Iterable[str]) -> list[str]:
    """Those of the kinds that the town has, unless the turn says more than where and for how much."""
    slots, kind = turn.ontology.informable, turn.ontology.kind
    stated = [act for act in turn.stated if act.value != Group.SEE]
    if not kind or any(slots[act.slot].role not in (*WHEREABOUTS, Role.PRICE) for act in stated):
        return []
    refused = {act.value for act in turn.understood.best if act[:2] == (ActKind.DENY, kind)}
    return [each for each in dict.fromkeys(map(slots[kind].spelling, kinds)) if each and each not in refused]


def by_its_sum(turn: Meaning) -> None:
    """Where prices are only sums, "a cheap hotel" is the cheapest, and "an expensive one" the dearest."""
    slot, tariff = turn.ontology.kind, turn.ontology.slot_for(Role.TARIFF)
    if not tariff or turn.names or turn.intents.has(ActKind.LIST, ActKind.HOW_MANY, ActKind.REFER):
        return
    for wish in turn.intents.of(ActKind.WISH):
        if (by := PRICES.meaning(wish.value)) in (Comparison.CHEAP, Comparison.EXPENSIVE):
            kind = next((act.value for act in turn.stated if act.slot == slot), turn.kind)
            venues = turn.town.search(((slot, kind),) if kind else ()).sample
            if any(read_price(price) for venue in venues for price in venue.values(tariff)):
                turn.drop(wish, comparison := Act(ActKind.COMPARE, "by", by))
                turn.intend(comparison)


def other_extreme(turn: Meaning) -> None:
    """ "And the cheapest?", after "the most expensive", is not the cheapest of the expensive ones."""
    slot = turn.ontology.slot_for(Role.PRICE)
    asked = {intents.argument(ActKind.COMPARE) for intents in (turn.intents, Intents(turn.said.asked))}
    has_a_choice = turn.visit.listed or turn.visit.offered(turn.visit.errand)[1:]
    is_reversed = asked == {Comparison.CHEAP, Comparison.EXPENSIVE} and not turn.wants_another
    if is_reversed and slot in turn.ontology.informable and not (has_a_choice or turn.states(slot)):
        turn.add(Act(ActKind.INFORM, slot, DONTCARE))


def better(turn: Meaning) -> None:
    """ "Anything cheaper" wants any price below that of the venues on offer."""
    by, visit = turn.intents.argument(ActKind.COMPARE), turn.visit
    if not by or by == Comparison.NEAR or not turn.wants_another:
        return
    ids = [venue for venue, _ in visit.listed] if visit.undecided else [visit.errand.venue]
    beaten_by = [better_than(venue, by, turn.ontology) for venue in turn.town.with_ids(ids)]
    values = min(filter(None, beaten_by), key=len, default=())
    slot, _ = scale_of(by, turn.ontology)
    situation = Situation(turn.town, visit, {})
    others = without(situation.query.wanted, slot)
    kind = turn.ontology.informable.get(turn.ontology.kind)
    is_a_bed = kind and turn.kind in kind.groups.get(Group.STAY, ()) and not turn.states(kind.name)
    any_bed = ((turn.ontology.kind, Group.STAY.value),)  # if no hotel is cheaper, a guest house will do
    for wider in ((), any_bed) if is_a_bed else ((),):
        if found := [value for value in values if situation.search((*others, *wider, (slot, value))).count]:
            turn.accept(slot, *found)
            turn.add(*[Act(ActKind.INFORM, *pair) for pair in wider])
            return
    # None fits yet, but the wish outlives a wider search. A sum may still be beaten within its own range.
    tariff = turn.ontology.slot_for(Role.TARIFF)
    kinds = tuple(pair for pair in others if pair[0] == turn.ontology.kind)
    possible = [value for value in values if turn.town.search((*kinds, (slot, value))).count]
    if possible and not any(venue.values(tariff) for venue in turn.town.with_ids(ids)):
        turn.accept(slot, *possible)


def browsing(turn: Meaning) -> None:
    """ "What kinds of food are there?" is about the places that have food, whatever the errand was."""
    ontology = turn.ontology
    for act in turn.intents.of(ActKind.BROWSE)[:1]:
        is_food = ontology.role_of(act.slot) is Role.CUISINE and ontology.kinds_in(Group.EAT)[1:]
        kind = Group.EAT.value if is_food and not turn.kind else kind_implied(turn.town, act.slot, turn.kind)
        if kind and not turn.states(ontology.kind):
            turn.accept(ontology.kind, kind)
    for act in turn.understood.ignored:
        if act.kind == ActKind.BROWSE:
            turn.admit(no_data(act.slot))


def dish(turn: Meaning) -> None:
    """ "Tapas" is a wish of a place to eat, even in a town that does not say what food they serve."""
    is_food = any(cuisine_in(act.value) for act in turn.intents.of(ActKind.WISH))
    if not (is_food and turn.ontology.kind) or turn.states(turn.ontology.kind, NAME) or turn.intents.referred:
        return
    if turn.ontology.slot_for(Role.CUISINE) or turn.kind not in (None, *turn.ontology.kinds_in(Group.SEE)):
        return
    kind = turn.ontology.informable[turn.ontology.kind]
    if Group.EAT in kind.values:
        turn.accept(kind.name, Group.EAT.value)
    elif Group.DRINK not in kind.values:
        turn.drop(*turn.intents.of(ActKind.WISH))
        turn.lack(kind.name, Group.EAT.value)


def admitted(turn: Meaning) -> None:
    for act in turn.intents.of(ActKind.WISH)[:MOST_WISHES]:
        turn.admit(unchecked(act.value))


def wishing(errand: Errand, turn: Meaning) -> Errand:
    """The errand with the turn's wishes added to its own. A new ceiling on the price replaces the old."""
    new = [act.value for act in turn.intents.of(ActKind.WISH)]
    outdated = errand.ceiling if any(map(read_ceiling, new)) else None
    wishes = dict.fromkeys([*(wish for wish in errand.wishes if wish != outdated), *new])
    return replace(errand, wishes=tuple(wishes)[-MOST_WISHES:])
