"""What a system turn, and the visitor's answer to it, leave in the visit."""

from msgspec.structs import replace

from db.query import Origin
from db.town import Town
from dialogue.errands import turned_to
from ontology.acts import BARE, DONTCARE, NAME, UNLISTED, Act, ActKind, Acts, Occasion
from ontology.hypotheses import Understood
from ontology.schema import WHEREABOUTS, Role
from policy.decision import Decision
from policy.goals import accepted, likely_acts, tops_of
from policy.offers import group_of
from policy.thresholds import LIKELY, MOST_DECLINED, NOISE_TURNS
from policy.visit import Errand, Line, Mention, Visit
from tracker.belief import Belief, Heard

_MISSES = frozenset({ActKind.REPEAT, ActKind.CANTHEAR})
_REQALTS, _NEGATE, _SILENCE = BARE[ActKind.REQALTS], BARE[ActKind.NEGATE], BARE[ActKind.SILENCE]
_ANYTHING_ELSE = (_REQALTS, BARE[ActKind.ACK], BARE[ActKind.THANKYOU], Act(ActKind.SAME))


def having_heard(visit: Visit, said: Decision) -> Visit:
    """The visit once the system's reply has been said: its offers are under discussion."""
    if said.invites:
        visit = replace(visit, errand=replace(visit.errand, invited=visit.errand.invited + 1))
    elif (question := said.question) and (slot := question[0].slot):
        asked = {**visit.errand.asked, slot: visit.errand.asked.get(slot, 0) + 1}
        visit = replace(visit, errand=replace(visit.errand, asked=asked))
    if visit.listed and not visit.errand.venue and said.is_apology and said.of(ActKind.EXCEPTION):
        return replace(visit, undecided=True)  # there is no other, so the list is the topic again
    if not said.offers:
        names = tuple([act.value for act in said.of(ActKind.SELECT) if act.slot == NAME])
        return replace(visit, guessed=names) if names and said.occasion is not Occasion.WHICH else visit
    if not visit.errand_numbered(said.offers[0].errand):  # a venue from outside the search
        goals = {slot: {value: 1.0} for slot, value in said.offers[0].search}
        visit = turned_to(visit, Errand(said.offers[0].errand).believing(goals=goals, method={"byname": 1.0}))
    spoken = tuple([Mention(venue, errand) for venue, errand, _ in said.offers])
    several = len(spoken) > 1
    return replace(
        visit,
        errand=_offered(visit.errand, said, visit.beyond_dstc),
        earlier=tuple([_offered(errand, said, visit.beyond_dstc) for errand in visit.earlier]),
        mentioned=(*visit.mentioned, *[mention for mention in spoken if mention not in visit.mentioned]),
        listed=spoken if several else visit.listed if spoken[0] in visit.listed else (),
        undecided=several,
        are_named=visit.are_named and set(spoken) <= set(visit.listed),
    )


def _offered(errand: Errand, said: Decision, beyond_dstc: bool) -> Errand:
    """The errand with the venue that the reply offered for it, if there is one."""
    offers = [offer for offer in said.offers if offer.errand == errand.number]
    if not offers:
        return errand
    if errand.venue and errand.venue != offers[0].venue and beyond_dstc:
        errand = replace(errand, previous=errand.venue)
    if said.offers[1:] and said.asked:  # the tracker hears of one offer, and not that each has had its answer
        errand = errand.believing(requested={})
    name = dict(offers[0].search).get(NAME)
    if any(act.kind == ActKind.COMPARE for act in said.asked):  # the winners replace any venue named
        goals = {slot: goal for slot, goal in errand.belief.goals.items() if slot != NAME}
        errand = errand.by_name(name) if name else errand.believing(goals=goals)
    if errand.when and name:
        errand = replace(errand, when=None)  # asking for a venue by name ends the search for one that is open
    venue = None if offers[1:] else offers[0].venue
    return replace(errand, venue=venue, search=offers[0].search, wants_another=False)


def with_search_undone(visit: Visit, before: Visit, said: Decision) -> Visit:
    """The visit with the errands that it had when `said` was answered, as if no search had been read."""
    before = having_heard(before, said)
    errand = before.errand.believing(requested={})
    return replace(visit, errand=errand, earlier=before.earlier, undecided=before.undecided)


def as_tracked(town: Town, said: Decision) -> Acts:
    """The reply as the tracker should take it. A museum, offered as an attraction, contradicts nothing."""
    if len(said.offers) > 1:
        return tuple(said.of(ActKind.OFFER)[:1])
    if not (venue := town.venues.get(said.venue or "")):
        return said.acts
    search = said.offers[0].search
    unmet = town.unmet(venue, search)
    met = dict(pair for pair in reversed(search) if pair not in unmet)  # each slot's first value is its goal
    return tuple(
        Act(act.kind, act.slot, met[act.slot]) if act.kind == ActKind.INFORM and act.slot in met else act
        for act in said.acts
        if not (act.kind == ActKind.INFORM and act.slot in dict(unmet) and said.occasion in UNLISTED)
    )


def relaxed(town: Town, errand: Errand, said: Decision, understood: Understood) -> tuple[Errand, Acts] | None:
    """ "Anything else, then?" after an apology gives up the constraint that it suggested giving up.

    Gives the errand without it, and the acts that say so. A front-end's own apology suggested nothing.
    """
    if not (said.is_apology and said.skill) or said.of(ActKind.COMPARE):
        return None
    unmet, times = said.of(ActKind.CANTHELP), said.of(ActKind.WHEN)
    slot = unmet[0].slot if unmet else ""
    restated = [Act(ActKind.INFORM, *act[1:]) for act in unmet if times or act.slot != slot]
    gives_up = _REQALTS in understood.best or (times and not set(restated).isdisjoint(understood.best))
    if not (gives_up and {*understood.best} <= {*_ANYTHING_ELSE, *restated}):
        return None
    if times:
        return replace(errand, when=None), (Act(ActKind.RELAXED), *times)
    if slot in errand.unlisted:
        unlisted = {name: value for name, value in errand.unlisted.items() if name != slot}
        return replace(errand, unlisted=unlisted), (Act(ActKind.RELAXED, slot, errand.unlisted[slot]),)
    values, goal = [act.value for act in unmet if act.slot == slot], errand.belief.goals.get(slot, {})
    is_kind, has_others = slot == town.ontology.kind, said.acts[-1].kind == ActKind.OPTIONS
    if (is_kind and not has_others) or sum(goal.get(value, 0.0) for value in values) <= LIKELY:
        return None
    group = group_of(town.ontology, values[0]) if is_kind else None
    goals = errand.belief.goals | {slot: {group.value if group else DONTCARE: 1.0}}
    errand = replace(errand, origin=_point_without(town, errand, slot))
    return errand.believing(goals=goals), tuple(Act(ActKind.RELAXED, slot, value) for value in values)


def _point_without(town: Town, errand: Errand, slot: str) -> Origin | None:
    """What to be near once a slot is given up. In a region, that is the town which it named."""
    place = dict(accepted(tops_of(errand.belief, town.ontology))).get(slot)
    if not (place and town.is_region and town.ontology.role_of(slot) in (Role.PLACE, Role.AREA)):
        return errand.origin
    return errand.origin or town.middle_of(slot, place)


def visit_after(
    town: Town, visit: Visit, said: Decision, belief: Belief, heard: Heard, confidence: float
) -> Visit:
    """The visit with the errand's new belief. `confidence` is the score of the turn's best hypothesis."""
    errand, likely = replace(visit.errand, belief=belief), likely_acts(heard)
    if errand.venue or visit.listed:
        moving_on, declined = _turns_down(said, likely), errand.declined
        if moving_on and errand.venue and len(likely) == 1:  # "how about thai" is nothing against this one
            declined = (*declined[-MOST_DECLINED:], errand.venue)
        # Once the visitor has been told that there is no other, the last venue is the topic again.
        waiting = errand.wants_another and not said.is_apology
        errand = replace(errand, declined=declined, wants_another=waiting or moving_on)
    stated = [act.slot for act in likely if act.kind == ActKind.INFORM]
    waived = [act.slot for act in likely if act.value == DONTCARE and visit.in_words]
    for slot in waived:
        errand = replace(errand, origin=errand.origin or _point_without(town, visit.errand, slot))
    if stated and (errand.either or errand.origin or errand.unlisted):
        moves = any(town.ontology.role_of(slot) in WHEREABOUTS for slot in stated if slot not in waived)
        either = {slot: values for slot, values in errand.either.items() if slot not in stated}
        replaced = [*stated, *(town.ontology.slots_for(Role.ADDRESS) if moves else ())]
        unlisted = {slot: value for slot, value in errand.unlisted.items() if slot not in replaced}
        errand = replace(errand, either=either, unlisted=unlisted, origin=None if moves else errand.origin)
    line = _line_after(visit.line, said, likely, confidence)
    undecided = visit.undecided and not stated and _REQALTS not in likely
    return replace(visit, errand=errand, line=line, undecided=undecided)


def _line_after(line: Line, said: Decision, likely: list[Act], confidence: float) -> Line:
    return Line(
        turns=line.turns + 1,
        questions=(line.questions[1], said.question),
        silences=line.silences + 1 if _SILENCE in likely else 0,
        misses=line.misses + 1 if said.acts and said.acts[0].kind in _MISSES else 0,
        noise=round(line.noise + (1 - confidence - line.noise) / min(line.turns + 1, NOISE_TURNS), 3),
    )


def _turns_down(said: Decision, likely: list[Act]) -> bool:
    """Whether the visitor asks for another, says no to an introduction, or insists on what is unknown."""
    is_introduction = said.offers and len(said.acts) > 2  # more than a name and one answer
    if _REQALTS in likely or (is_introduction and likely == [_NEGATE]):
        return True
    unknown = [act.slot for act in said.of(ActKind.MISSING_VALUE)]
    wanted = [pair for offer in said.offers for pair in offer.search if pair[0] in unknown]
    return any(Act(ActKind.INFORM, *pair) in likely for pair in wanted)
