"""What people say loosely, put right in each hypothesis before its values are checked."""

import re
from itertools import islice

from db.names import is_part_of
from db.town import Town
from db.vocabulary.types import TYPES
from dialogue.errands import kind_of
from language.answers.terms import load_vocabulary
from ontology.acts import BARE, DONTCARE, HERE, NAME, Act, ActKind, Acts, Occasion, fold
from ontology.arguments import TEXT
from ontology.hypotheses import Hypothesis
from ontology.schema import WHEREABOUTS, Group, Role
from policy.decision import Decision
from policy.intents import ABOUT_THE_WAY
from policy.thresholds import LIKELY, MOST_NAMES_TRIED, SAME_KIND, WELL_FILLED
from policy.visit import Visit

_NAMING = (Role.NAME, Role.KIND, Role.CUISINE, Role.LANDMARK)
_POINTING = (ActKind.INFORM, ActKind.REFER, ActKind.NEAR)
_MOVING_ON = frozenset(
    {ActKind.REQALTS, ActKind.DENY, ActKind.CANCEL, ActKind.BROWSE, ActKind.NEAR, ActKind.SAME}
)
_ABOUT_THE_VENUE = frozenset({ActKind.REQUEST, ActKind.CONFIRM, ActKind.ASK, ActKind.OUT_OF_SCOPE})


def as_meant(hypothesis: Hypothesis, town: Town, visit: Visit, said: Decision, text: str) -> Hypothesis:
    """The hypothesis with its choices marked, its names made whole, and no needless group of kinds."""
    acts = tuple(_with_whole_name(act, town, visit) for act in _with_choices(hypothesis.acts))
    acts = tuple(_as_a_point(_beside_its_rival(act, acts, town), acts, town, text) for act in acts)
    acts = tuple(_of_a_sight(_anywhere_in_town(act, acts, town), acts, town) for act in acts)
    if acts == (BARE[ActKind.REQMORE],) and said.occasion is Occasion.LIST and said.offers[1:]:
        acts = (BARE[ActKind.REQALTS],)  # after a list, "more" is for more venues
    return Hypothesis(acts if said.is_apology else _with_narrower_kind(acts, town, visit), hypothesis.score)


def as_said(kind: str, acts: Acts, text: str) -> str:
    """The visitor's word that is most like a kind of place, as "pier" is like a harbour, or else the kind."""
    terms = load_vocabulary().terms
    meant, wanted = terms(kind), " ".join(act.value for act in acts if act.kind == ActKind.INFORM)
    likeness = {
        word: terms(word).likeness(meant.words, meant.vectors).max(initial=0)
        for word in re.findall(r"\w+", text)
        if not is_part_of(word, wanted)
    }
    word = max(likeness, key=likeness.__getitem__, default="")
    return word if likeness.get(word, 0) >= SAME_KIND and not is_part_of(kind, text) else kind


def _as_a_point(act: Act, acts: Acts, town: Town, text: str) -> Act:
    """ "Near the pier", with no such kind in the town, is by the one place so called, or else is a wish."""
    slots = town.ontology.informable
    if act[:2] != (ActKind.NEAR, town.ontology.kind) or not act.slot or slots[act.slot].spelling(act.value):
        return act
    word = as_said(act.value, acts, text)
    named = town.named_with(word, MOST_NAMES_TRIED)
    trades = [group for group in Group if group is not Group.SEE]  # the Airport Hotel is not the airport
    venues = [(NAME, v.name) for v in named if not any(town.meets(v, act.slot, group) for group in trades)]
    places = [
        (slot.name, value)
        for slot in slots.values()
        if slot.role in WHEREABOUTS
        for value in slot.values
        if is_part_of(word, value)
    ]
    if len(found := venues or places) == 1:
        return Act(ActKind.NEAR, *found[0])
    kinds = {each.kind for each in acts}
    is_a_search = ActKind.INFORM in kinds and kinds.isdisjoint(ABOUT_THE_WAY)
    return Act(ActKind.WISH, TEXT, word) if is_a_search else act


def _anywhere_in_town(act: Act, acts: Acts, town: Town) -> Act:
    """The town's own name means all of it, though a few addresses have that as their locality."""
    is_a_place = act.kind == ActKind.INFORM and town.ontology.role_of(act.slot) is Role.PLACE
    if not is_a_place or fold(act.value) != fold(town.ontology.town) or town.is_region:
        return act
    if act.slot not in town.ontology.informable or any(each.kind in ABOUT_THE_WAY for each in acts):
        return act
    is_seldom_stated = town.search((act[1:],)).count < WELL_FILLED * len(town.rows)
    return act._replace(value=DONTCARE) if is_seldom_stated else act


def _of_a_sight(act: Act, acts: Acts, town: Town) -> Act:
    """ "Whiskey" is no kind of food that a distillery serves, but a wish."""
    ontology = town.ontology
    slot = ontology.informable.get(act.slot)
    if not (slot and slot.role is Role.CUISINE and act.kind == ActKind.INFORM) or slot.spelling(act.value):
        return act
    sights = set(ontology.kinds_in(Group.SEE)) - set(ontology.kinds_in(Group.EAT))
    is_of_a_sight = any(each[:2] == (ActKind.INFORM, ontology.kind) and each.value in sights for each in acts)
    return Act(ActKind.WISH, TEXT, act.value) if is_of_a_sight else act


def _with_choices(acts: Acts) -> Acts:
    """The acts with `either` for two values of one slot, as whoever names both would take either."""
    named = {act for act in acts if act.kind == ActKind.INFORM and act.value not in (HERE, DONTCARE)}
    slots = [act.slot for act in named]
    choices = {act for act in named if slots.count(act.slot) > 1}
    return tuple(act._replace(kind=ActKind.EITHER) if act in choices else act for act in acts)


def _with_whole_name(act: Act, town: Town, visit: Visit) -> Act:
    """ "The noodle bar" points at the venue that was mentioned, if just one has those words in its name."""
    slot = town.ontology.informable.get(act.slot)
    if not (slot and act.kind in _POINTING and slot.role in _NAMING) or slot.spelling(act.value):
        return act
    if act.kind == ActKind.INFORM and slot.role is Role.KIND and TYPES.meaning(act.value):
        return act  # "a hotel" is not the bar called the Clyde Hotel
    places = (each for each in town.ontology.informable.values() if each.role in (Role.AREA, Role.PLACE))
    if slot.role is Role.NAME and (place := next((p for p in places if p.spelling(act.value)), None)):
        return act._replace(slot=place.name)  # Wexford is the county, before it is a part of a name
    is_a_name = slot.role is Role.KIND and " " in act.value and town.count_called(act.value)
    if is_a_name and act.kind != ActKind.NEAR:  # "the science museum"
        return Act(ActKind.INFORM, NAME, act.value)
    venues = town.with_ids(key for key, _ in visit.mentioned)
    if len(names := {venue.name for venue in venues if is_part_of(act.value, venue.name)}) != 1:
        return act
    is_a_point = act.kind == ActKind.NEAR or slot.role is Role.LANDMARK
    return Act(ActKind.NEAR if is_a_point else ActKind.REFER, NAME, *names)


def _beside_its_rival(act: Act, acts: Acts, town: Town) -> Act:
    """In "the Gonville or the Grand Hotel?", the part of a name is the hotel's and not the college's."""
    if act[:2] != (ActKind.EITHER, NAME) or town.count_called(act.value):
        return act
    rivals = [
        venue for other in acts if other[:2] == act[:2] for venue in town.called(other.value).page(0, 1)
    ]
    kinds = {kind for venue in rivals for kind in venue.values(town.ontology.kind)}
    names = islice(town.names.having(act.value), MOST_NAMES_TRIED)
    venues = [venue for name in names for venue in town.called(name).page(0, 1)]
    alike = [venue for venue in venues if kinds.intersection(venue.values(town.ontology.kind))] or venues
    return act._replace(value=alike[0].name) if len(alike) == 1 else act


def _with_narrower_kind(acts: Acts, town: Town, visit: Visit) -> Acts:
    """ "The place to stay should have parking" still means the guest house that was asked for.

    A visitor needs one bed, but once a sight or a meal is settled, another may be wanted.
    """
    if not (slot := town.ontology.informable.get(town.ontology.kind)):
        return acts
    group = next((a for a in acts if a[:2] == (ActKind.INFORM, slot.name) and a.value in slot.groups), None)
    if not group or kind_of(town, visit.errand, LIKELY) not in slot.groups[group.value]:
        return acts
    rest = [act for act in acts if act != group]
    if any(act.kind in _MOVING_ON or act.value == HERE for act in rest):
        return acts
    is_open = not visit.errand.venue or group.value == Group.STAY
    in_passing = any(act.kind in _ABOUT_THE_VENUE or (is_open and act.slot) for act in rest)
    return tuple(rest) if in_passing else acts
