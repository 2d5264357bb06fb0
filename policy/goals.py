"""From a belief to the search that it stands for. Nothing else adds or drops a constraint."""

from datetime import datetime

from msgspec import Struct

from db.query import Origin, Pairs, Query, without
from db.town import Town, origin_at
from ontology.acts import DONTCARE, NAME, Act
from ontology.arguments import DAYTIME, USUAL_TIMES
from ontology.schema import CHEAP, FREE, WHEREABOUTS, Group, Ontology, Role
from policy.library import library_of
from policy.thresholds import LIKELY, SAME_PLACE, WELL_FILLED
from policy.times import moments_of
from policy.visit import Errand, Visit
from tracker.belief import OTHER, UNSTATED, Belief, Heard, applicability


class Top(Struct, frozen=True, gc=False):
    """A goal's two most likely values, net of N/A."""

    value: str = ""
    p: float = 0.0
    runner_up: str = ""
    runner_up_p: float = 0.0
    applies: float = 1.0


NOTHING = Top()
_PLACING = WHEREABOUTS | {Role.NAME}
_NO_VALUE = (0.0, "")


def tops_of(belief: Belief, ontology: Ontology) -> dict[str, Top]:
    """For the goals that have a named value, in the ontology's order."""
    tops, goals = {}, belief.goals
    for slot in ontology.informable:
        if slot in goals:
            best = second = _NO_VALUE
            for value, p in goals[slot].items():
                if value != UNSTATED and value != OTHER and (entry := (p, value)) > second:
                    best, second = (entry, best) if entry > best else (best, entry)
            if best[1]:
                applies = applicability(belief, slot, ontology)
                tops[slot] = Top(best[1], best[0] * applies, second[1], second[0] * applies, applies)
    return tops


def likely_acts(heard: Heard) -> list[Act]:
    """What the visitor probably said, by the tracker's belief."""
    return [act for act, p in heard.items() if p > LIKELY]


def accepted(tops: dict[str, Top], threshold: float = LIKELY) -> Pairs:
    """The constraints that are more likely than the threshold. A name is not a constraint."""
    likely = [(slot, top.value) for slot, top in tops.items() if top.p > threshold and slot != NAME]
    return tuple([pair for pair in likely if pair[1] != DONTCARE])


def query_of(town: Town, visit: Visit, tops: dict[str, Top], now: datetime | None) -> Query:
    """The search for the errand under way, whose belief has these tops."""
    errand, ontology = visit.errand, town.ontology
    wanted, origin = accepted(tops), errand.origin
    if errand.either:
        wanted = tuple(
            (slot, each)
            for slot, value in wanted
            for each in errand.accepting(slot, value)
            if each == value or errand.belief.refused.get(slot, {}).get(each, 0.0) <= LIKELY
        )
    for slot, value in errand.unlisted.items():
        wanted = (*without(wanted, slot), (slot, value))
    wanted += _free_too(town, wanted) if visit.in_words else ()
    slot = ontology.slot_for(Role.LANDMARK)
    if (landmark := dict(wanted).get(slot)) and slot not in errand.either:
        origin = town.locate(slot, landmark)
        # In DSTC's acts "near" is a field, as a venue's row has it. A visitor means a distance.
        if origin and visit.beyond_dstc:
            wanted = without(wanted, slot)
    if wanted and not origin and visit.in_words and not visit.location:
        origin = _last_stop(town, visit, tops)
    excluded = [
        (slot, value)
        for slot, values in errand.belief.refused.items()
        for value, p in values.items()
        if p > LIKELY and slot in ontology.informable and (slot, value) not in wanted
        if applicability(errand.belief, slot, ontology) > LIKELY
    ]
    open_at = moments_of(errand.when, now, ontology) if errand.when and now else ()
    query = Query(wanted, tuple(excluded), open_at, origin)
    if errand.ceiling:
        query = query._replace(too_dear=library_of(town).prices_above(errand.ceiling))
    is_a_sight = dict(wanted).get(ontology.kind) in ontology.kinds_in(Group.SEE)
    is_usual = errand.when and errand.when.time in (DAYTIME if is_a_sight else USUAL_TIMES)
    return _allowing_for_blanks(town, query, errand) if is_usual else query


def _free_too(town: Town, wanted: Pairs) -> Pairs:
    """Whoever wants a cheap sight would take a free one."""
    ontology, price = town.ontology, town.ontology.slot_for(Role.PRICE)
    is_a_sight = dict(wanted).get(ontology.kind) in ontology.kinds_in(Group.SEE)
    has_free = is_a_sight and (price, CHEAP) in wanted and town.search(((price, FREE),)).count
    return ((price, FREE),) if has_free and (price, FREE) not in wanted else ()


def _last_stop(town: Town, visit: Visit, tops: dict[str, Top]) -> Origin | None:
    """In a guide to a whole region, a search that says nothing of where is near the errand before it."""
    where = [slot for slot, top in tops.items() if top.p > LIKELY and town.ontology.role_of(slot) in _PLACING]
    if where or visit.errand.unlisted.get(town.ontology.slot_for(Role.ADDRESS)) or not visit.earlier:
        return None
    before = sorted((e for e in visit.earlier if e.number < visit.errand.number), key=lambda e: -e.number)
    venues = town.with_ids(key for e in before for key in (e.venue, *visit.offered(e)[-1:]))
    return next(filter(None, map(origin_at, venues)), None) if town.is_region else None


def _allowing_for_blanks(town: Town, query: Query, errand: Errand) -> Query:
    """Unknown hours will do for dinner if none is known to be open, or none that is close by."""
    lenient = query._replace(hours_may_be_unknown=True)
    known, possible = town.find(query).count, town.find(lenient).count
    origin = None if errand.wants_another else query.origin
    wants_the_nearest = origin and not town.find(query).has_one_within(origin.lat, origin.lon, SAME_PLACE)
    return lenient if not known or (wants_the_nearest and known < WELL_FILLED * possible) else query
