"""Which of the venues that a search finds comes first."""

import heapq
from collections.abc import Collection, Iterator
from itertools import islice
from math import inf

from db.index import Matches
from db.names import is_part_of
from db.opening import hours_of, hours_text, is_open
from db.query import Origin, Pairs, without
from db.venue import Venue
from db.vocabulary.types import cuisine_in, is_several_kinds
from language.understanding.lexicon.english import FUNCTION_WORDS
from language.understanding.tokens import bare_words
from ontology.acts import DONTCARE, HERE, ActKind
from ontology.hours import is_nightlife
from ontology.schema import FREE, WHEREABOUTS, Group, Role
from ontology.sums import read_sum
from ontology.typed_hours import days_near_closed
from policy.context import Context
from policy.openings import is_out_of_season
from policy.routes import metres_between
from policy.thresholds import (
    MOST_COMPARED,
    MOST_READ,
    MOST_SEARCHES,
    SAME_DISTRICT,
    SAME_PLACE,
    STILL_LATER,
    WORTH_MENTIONING,
)
from policy.wishes import meeting_wishes, to_read


def leading(context: Context, matches: Matches, seen: Collection[str], limit: int = 1) -> list[Venue]:
    """The first few that were not seen. Those that would disappoint come only when there are no others."""
    for reach in (limit, limit + MOST_COMPARED, limit + MOST_READ):
        found = _in_order(context, matches, seen, reach)
        ranks = {venue.id: _drawbacks(context, venue) for venue in found}
        if len(found) < reach or sum(not any(rank) for rank in ranks.values()) >= limit:
            break
    return sorted(found, key=lambda venue: ranks[venue.id])[:limit]


def _drawbacks(context: Context, venue: Venue) -> tuple[bool, bool]:
    """Whether it is closed for the season, and whether it is nightlife where any attraction is wanted."""
    kind = context.ontology.kind
    wants_sights = (kind, Group.SEE) in context.query.wanted and not context.errand.wishes
    is_a_night_out = wants_sights and is_nightlife(venue.values(kind))
    return is_out_of_season(venue, context.ontology, context.now), is_a_night_out


def _in_order(context: Context, matches: Matches, seen: Collection[str], limit: int) -> list[Venue]:
    """The first few that were not seen: those nearest the origin or the visitor, or else the town's first.

    Those that are said to meet a wish go ahead of the rest.
    Declined ones wait. So do those with blanks where a wish may have been lost, which could not meet it.
    """
    origin, declined = context.query.origin, context.errand.declined
    spare = 0 if context.by_distance else len(declined)  # further venues to fetch, as some will have to wait
    fresh = []
    if centre := context.centre:
        seen = {*seen, origin.venue} if origin else seen
        nearest = matches.nearest(*centre, len(seen) + spare + limit)
        fresh = [venue for venue in nearest if venue.id not in seen]
    lost = () if fresh else context.possibly_lost
    spare += MOST_SEARCHES if lost else 0
    fresh = fresh or list(islice((venue for venue in matches if venue.id not in seen), spare + limit))
    preferred = meeting_wishes(context, matches, seen, spare + limit) or _as_called(context, matches, seen)
    preferred = preferred or _with_what_was_missing(context, matches, seen)
    if preferred:
        fresh = preferred + [venue for venue in fresh if venue not in preferred]

    def demerits(venue: Venue) -> tuple[bool, int]:
        return bool(spare) and venue.id in declined, sum([slot not in venue.fields for slot in lost])

    return sorted(fresh, key=demerits)[:limit]


def _with_what_was_missing(context: Context, matches: Matches, seen: Collection[str]) -> list[Venue]:
    """ "Another one", after "I don't know its number", is for one whose number is known."""
    asked = [act.slot for act in context.last.asked if act.kind == ActKind.REQUEST]
    missing = [act.slot for act in context.last.of(ActKind.MISSING_VALUE) if act.slot in asked]
    if context.by_distance or not (missing and context.errand.wants_another):
        return []
    having = (venue for venue in to_read(context, matches) if all(map(venue.values, missing)))
    return list(islice((venue for venue in having if venue.id not in seen), 1))


def _as_called(context: Context, matches: Matches, seen: Collection[str]) -> list[Venue]:
    """Of a kind such as "zoos and aquariums", those that have in their name the word that was said.

    Where the nearest are due first, names count only in a kind that is wider than its examples:
    "outdoor facility (park/garden)" also holds squares and bridges.
    """
    kind = dict(context.query.wanted).get(context.ontology.kind, "") if context.turn.words else ""
    if not is_several_kinds(kind):
        return []
    examples, said = _stems(kind.partition("(")[2]), _stems(context.turn.words[0].text) & _stems(kind)
    words = examples if context.by_distance or context.visit.is_located else said or examples
    venues = to_read(context, matches) if words else []
    passed = {*seen, context.query.origin and context.query.origin.venue}
    return [venue for venue in venues if venue.id not in passed and words & _stems(venue.name)]


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in bare_words(text) if word not in FUNCTION_WORDS}


def best_match(context: Context, seen: Collection[str]) -> Venue | None:
    """Among venues known to meet the likely constraints, the one that best fits the less likely ones too."""
    if not context.matches.count:
        return None
    if context.errand.when and context.errand.when.time == "late" and not context.by_distance:
        later = tuple(moment + STILL_LATER for moment in context.query.open_at)
        if found := leading(context, context.town.find(context.query._replace(open_at=later)), seen):
            return found[0]
    for extra in () if context.by_distance else islice(_half_heard(context), MOST_SEARCHES):
        if found := leading(context, context.search(context.query.wanted + extra), seen):
            return found[0]
    return next(iter(leading(context, context.matches, seen)), None)


def unlisted_matches(context: Context) -> list[tuple[Venue, str]]:
    """Those that meet all but the kind of place or of food, which they are said to be, and what says so.

    The nearest come first. With no point to measure from, a name counts for more than an entry.
    """
    wanted = context.query.wanted
    found: dict[str, tuple[Venue, str]] = {}
    for slot, value in wanted:
        if said := context.library.said_to_be(slot, value):
            rest = context.search(without(wanted, slot))
            fitting = [v for v in rest.among(said) if context.town.unmet(v, wanted)]
            found |= {venue.id: (venue, said[venue.id]) for venue in fitting}
    origin = context.query.origin or (Origin(*context.centre, HERE) if context.centre else None)

    def rank(pair: tuple[Venue, str]) -> tuple[tuple[bool, bool], float]:
        venue, sentence = pair
        remoteness = metres_between(origin, venue) if origin else bool(sentence)
        return _drawbacks(context, venue), inf if remoteness is None else remoteness

    return sorted(found.values(), key=rank)


def placed_otherwise(context: Context, seen: Collection[str]) -> Venue | None:
    """One that is filed under another place than that wanted, but has its name too: "Dingle Peninsula"."""
    ontology, wanted = context.ontology, context.query.wanted
    fields = [slot.name for slot in ontology.slots if slot.role in (Role.PLACE, Role.AREA, Role.ADDRESS)]
    for slot, value in wanted:
        if ontology.role_of(slot) is Role.PLACE and (place := context.town.locate(slot, value)):
            for venue in context.search(without(wanted, slot)).nearest(place.lat, place.lon, MOST_SEARCHES):
                is_named = any(is_part_of(value, text) for field in fields for text in venue.values(field))
                is_new = venue.id not in seen and not venue.has(slot, value)
                if is_named and is_new and (metres_between(place, venue) or 0) <= SAME_DISTRICT:
                    return venue
    return None


def possible_match(context: Context, seen: Collection[str]) -> Venue | None:
    """The venue of which least is unknown, among those that are known to meet a part of the search.

    The kind of place, if one is wanted, must be known. Where it is, if not stated, must be plausible.
    """
    town, wanted, kind = context.town, context.query.wanted, context.ontology.kind
    if context.errand.unlisted:
        return None
    matches = context.search(wanted, unknown_fits=True)
    candidates = leading(context, matches, seen, MOST_SEARCHES)
    if not context.query.origin:
        candidates += matches.sample
    unknown = {}
    for venue in candidates:
        unmet = town.unmet(venue, wanted)
        says_something = len(unmet) < len(wanted) or not wanted
        is_possible = kind not in dict(unmet) and not _charges_after_all(context, venue, unmet)
        is_possible = is_possible and all(_may_have(context, venue, slot) for slot, _ in unmet)
        is_possible = is_possible and not _serves_other_food(context, venue, unmet)
        if venue.id not in seen and says_something and is_possible:
            unknown[venue.id] = unmet
    food = context.ontology.slot_for(Role.CUISINE)  # of many cuisines, a blank is seldom the one wanted

    def doubt(key: str) -> tuple[int, int, bool]:
        venue, blanks = town.venues[key], dict(unknown[key])
        named = set(filter(None, map(cuisine_in, bare_words(venue.name)))) if food in blanks else set()
        by_name = -1 if blanks.get(food) in named else bool(named)  # for the food, for none, or for another
        is_untimed = context.query.open_at and not is_open(
            hours_of(venue, town.ontology), context.query.open_at
        )
        return by_name, len(blanks) + bool(is_untimed), food in blanks

    placed = (
        key
        for key in sorted(unknown, key=doubt)
        if all(_may_be_at(context, key, *pair) for pair in unknown[key])
    )
    return next((town.venues[key] for key in placed if not _seems_closed(context, town.venues[key])), None)


def _may_have(context: Context, venue: Venue, slot: str) -> bool:
    """Whether a blank may hide a value. That of a hotel hides no cuisine, unless a hotel is wanted."""
    ontology, kinds = context.ontology, set(venue.values(context.ontology.kind))
    if not kinds or ontology.kind in dict(context.query.wanted):
        return True
    if ontology.role_of(slot) is Role.CUISINE and ontology.kinds_in(Group.EAT)[1:]:
        return not kinds.isdisjoint(ontology.kinds_in(Group.EAT))
    return not kinds <= ontology.excluded_types.get(slot, frozenset())


def _serves_other_food(context: Context, venue: Venue, unmet: list[tuple[str, str]]) -> bool:
    """Whether its other branches or its kind speak against a cuisine that it is not listed with."""
    town, kind, food = context.town, context.ontology.kind, context.ontology.slot_for(Role.CUISINE)
    wanted = tuple(pair for pair in unmet if pair[0] == food)
    if not (wanted and context.visit.in_words):
        return False
    branches = town.called(venue.name).sample if town.count_called(venue.name) > 1 else []
    if signs := {value for branch in branches for value in branch.values(food)}:
        return signs.isdisjoint(value for _, value in wanted)
    is_any_kind = dict(context.query.wanted).get(kind, Group.EAT) == Group.EAT and venue.values(kind)
    usual = town.search(wanted).commonest(kind)[:1] if is_any_kind else []
    return any(not venue.has(kind, each) for each in usual)


def _charges_after_all(context: Context, venue: Venue, unmet: list[tuple[str, str]]) -> bool:
    """Whether a venue with no price range is wanted free, though its price is a sum."""
    price, tariff = (context.ontology.slot_for(role) for role in (Role.PRICE, Role.TARIFF))
    charge = read_sum(" ".join(venue.values(tariff)))
    is_wanted_free = [value for slot, value in unmet if slot == price] == [FREE]
    return bool(is_wanted_free and charge and charge.is_plain and charge.amount)


def _seems_closed(context: Context, venue: Venue) -> bool:
    """Whether hours that cannot be read, such as "closed on Mondays", rule out a guess for that day."""
    days = {moment.weekday() for moment in context.query.open_at}
    is_unread = days and not hours_of(venue, context.ontology)
    return bool(is_unread) and days <= days_near_closed(hours_text(venue, context.ontology))


def _may_be_at(context: Context, key: str, slot: str, value: str) -> bool:
    """Whether the venue with this id might have the value, going by its coordinates if that is a place."""
    place = context.town.locate(slot, value) if context.ontology.role_of(slot) in WHEREABOUTS else None
    return not place or (metres_between(place, context.town.venues[key]) or 0) <= SAME_PLACE


def _half_heard(context: Context) -> Iterator[Pairs]:
    """Combinations of unaccepted values, in order of how well a venue that had them would fit."""
    options: list[list[tuple[float, Pairs]]] = []
    for slot, top in context.tops.items():
        if top.p > WORTH_MENTIONING and slot not in dict(context.query.wanted):
            named = [(p, v) for p, v in context.ranked(slot) if p > WORTH_MENTIONING and v != DONTCARE]
            free = 1.0 - sum([p for p, _ in named])
            options.append([*((free + p, ((slot, value),)) for p, value in named), (max(free, 1e-6), ())])
    if not options:
        return
    start = (0,) * len(options)
    frontier, queued = [(-1.0, start)], {start}
    while frontier:
        cost, picks = heapq.heappop(frontier)
        yield tuple([pair for option, pick in zip(options, picks, strict=True) for pair in option[pick][1]])
        for at, pick in enumerate(picks):
            following = (*picks[:at], pick + 1, *picks[at + 1 :])
            if pick + 1 < len(options[at]) and following not in queued:
                queued.add(following)
                heapq.heappush(frontier, (cost * options[at][pick + 1][0] / options[at][pick][0], following))
