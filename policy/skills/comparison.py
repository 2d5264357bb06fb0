"""Which is cheaper, dearer, closer or better rated: among the venues offered, or among all that fit."""

from collections import Counter
from itertools import combinations, takewhile

from msgspec.structs import replace

from db.index import Matches
from db.query import without
from db.venue import Venue
from language.answers.prices import Charge, read_price
from ontology.acts import NAME, Act, ActKind, Acts, Occasion
from ontology.arguments import Comparison, no_data
from ontology.schema import FREE, WHEREABOUTS, Ontology, Role
from policy.context import Context
from policy.decision import Decision
from policy.facts import about, answer, by_rank, describe, facts, known
from policy.offers import already_seen, apology, offer
from policy.ranking import leading
from policy.routes import UNKNOWN_DESTINATION, UNKNOWN_ORIGIN, metres_between, route, starting_point
from policy.skills.listing import in_brief, kind_first, picked
from policy.thresholds import MOST_COMPARED, MOST_LISTED, SAME_DISTRICT
from policy.wishes import to_read

_BY_PRICE = (Comparison.CHEAP, Comparison.EXPENSIVE)
RATING = "rating"  # what is unknown of "the best", where no venue has stars

# Of all that fit, and of some of them.
_WINNING = {
    Comparison.CHEAP: (Occasion.CHEAPEST, Occasion.CHEAPER),
    Comparison.EXPENSIVE: (Occasion.DEAREST, Occasion.DEARER),
    Comparison.RATING: (Occasion.BEST_RATED, Occasion.BETTER_RATED),
    Comparison.NEAR: (Occasion.NEAREST, Occasion.NEARER),
}


def scale_of(by: str, ontology: Ontology) -> tuple[str, tuple[str, ...]]:
    """The slot that a comparison of price or rating is about, and its values from best to worst."""
    name = ontology.slot_or_usual(Role.RATING if by == Comparison.RATING else Role.PRICE)
    scale = ontology.informable[name].scale if name in ontology.informable else ()
    return name, scale if by == Comparison.CHEAP else scale[::-1]


def better_than(venue: Venue, by: str, ontology: Ontology) -> tuple[str, ...] | None:
    """The values that would beat the venue's own, closest first, or None if its own is not known."""
    slot, scale = scale_of(by, ontology)
    return next((scale[:at][::-1] for at, value in enumerate(scale) if venue.has(slot, value)), None)


def comparison(context: Context) -> Decision | None:
    """The best of the venues offered if there are several, and otherwise of all that fit."""
    if not (argument := context.intents.argument(ActKind.COMPARE)):
        return None
    by = Comparison(argument)
    offered = _offered(context, by)
    if len(offered) > 1 and not context.describes and not context.said(ActKind.REQALTS):
        return _among(context, offered, by).because("The caller asked to compare the venues offered.")
    is_alone = context.name and not (context.query.wanted or context.said(ActKind.REQALTS))
    if context.understood.names_a_venue or (is_alone and context.town.count_called(context.name or "") == 1):
        return None  # with one venue there is nothing to compare, so it is described
    decision = kind_first(context) or (_closer(context) if by is Comparison.NEAR else _best(context, by))
    return decision.because(decision.why or "The caller asked for the best by one measure.")


def _offered(context: Context, by: Comparison) -> list[Venue]:
    """Those named, all pages of the last list, or the errand's venues, less the one that is measured from.

    After a count, or for a new point with no list in hand, there are none: all that fit are meant.
    """
    visit, query, intents = context.visit, context.query, context.intents
    was_counted = any(act.kind == ActKind.HOW_MANY for act in context.last.asked)
    is_of_all = was_counted or (intents.anchor and not (visit.undecided or visit.are_named))
    if is_of_all and context.matches.count > 1 and not (intents.named or context.errand.name_sought):
        return []
    ids = [key for key, _ in visit.listed] or visit.offered(context.errand)
    if {number for _, number in visit.listed} == {context.errand.number} and not visit.are_named:
        earlier = context.matches.among(
            each.id for each in context.town.with_ids(visit.offered(context.errand))
        )
        ids = [*(venue.id for venue in earlier if venue.id not in ids), *ids]
    if not ids[1:] and (context.errand.name_sought or context.matches.count == 1):
        ids = [key for key, _ in visit.mentioned[-2:]]  # it has no rival in its own errand
    venues = context.town.with_ids(key for key in ids if not (query.origin and query.origin.venue == key))
    if visit.listed:
        return venues
    if by is Comparison.NEAR:  # those that still fit, if they leave a choice
        fitting = [venue for venue in venues if not context.town.unmet(venue, query.wanted)]
        return fitting if fitting[1:] and not context.errand.name_sought else venues
    # Not one in a part of town that has been given up.
    places = tuple(pair for pair in query.wanted if context.ontology.role_of(pair[0]) in WHEREABOUTS)
    return [venue for venue in venues if not context.town.unmet(venue, places)]


def _among(context: Context, venues: list[Venue], by: Comparison) -> Decision:
    """The best by one measure, with the evidence. A winner is named only if all could be measured."""
    ranks: list[float | None]
    evidence: dict[str, Acts]
    if by is Comparison.NEAR:
        if not (origin := context.query.origin or starting_point(context)):
            return Decision((UNKNOWN_ORIGIN,))
        ranks = [metres_between(origin, venue) for venue in venues]
        evidence = {venue.id: tuple(route(origin, venue)) for venue in venues}
    elif sums := _sums(context, venues, by):
        ranks = [*sums]
        prices = context.ontology.slots_for(Role.TARIFF, Role.PRICE)
        evidence = {venue.id: tuple(known(venue, prices)) for venue in venues}
    else:
        slot, _ = scale_of(by, context.ontology)
        beaten_by = [better_than(venue, by, context.ontology) for venue in venues]
        ranks = [None if values is None else len(values) for values in beaten_by]
        if all(rank is None for rank in ranks):
            slot, unknown = context.ontology.slot_for(Role.TARIFF), slot
            if not (by in _BY_PRICE and any(venue.values(slot) for venue in venues)):
                return Decision((no_data(unknown),))
        evidence = {venue.id: tuple(facts(venue, [slot])) for venue in venues}
    measured = [rank for rank in ranks if rank is not None]
    if len(measured) < len(venues):
        return in_brief(context, _worth_weighing(venues, ranks), Occasion.LIST, evidence)
    winners = [venue for venue, rank in zip(venues, ranks, strict=True) if rank == min(measured)]
    tariff = context.ontology.slot_for(Role.TARIFF)
    differ_in_price = len({venue.values(tariff) for venue in winners}) > 1
    if by in _BY_PRICE and differ_in_price:
        evidence |= {venue.id: tuple(facts(venue, [tariff])) for venue in winners}
        if not (sums := _sums(context, winners, by)):
            return in_brief(context, winners[:MOST_LISTED], Occasion.LIST, evidence)
        winners = [venue for venue, amount in zip(winners, sums, strict=True) if amount == min(sums)]
    if by in _BY_PRICE and _overlaps(context, winners[0], venues):
        close = [venue for venue in venues if venue in winners or _overlaps(context, venue, winners)]
        return in_brief(context, close[:MOST_LISTED], Occasion.LIST, evidence)
    if len(winners) == 1 and len(venues) == 2 and context.visit.are_named:
        beats = [Act(ActKind.COMPARE, by, venue.name) for venue in venues if venue not in winners]
        return _winner(context, winners[0], Occasion.NONE, (*beats, *evidence[winners[0].id]))
    if len(winners) == 1:
        of_all, of_some = _WINNING[by]
        are_all = context.visit.are_named or all(venue.id in evidence for venue in context.rivals)
        return _winner(context, winners[0], of_all if are_all else of_some, evidence[winners[0].id])
    occasion = Occasion.TIE if winners == venues else Occasion.JOINT
    return in_brief(context, winners[:MOST_LISTED], occasion, evidence)


def _worth_weighing(venues: list[Venue], ranks: list[float | None]) -> list[Venue]:
    """A few to speak of where there is no verdict: the best that were measured, and some that were not."""
    measured = sorted((rank, at) for at, rank in enumerate(ranks) if rank is not None)
    best = [at for _, at in measured[: MOST_LISTED - 1]]
    blank = [at for at, rank in enumerate(ranks) if rank is None]
    return [venues[at] for at in sorted([*best, *blank][:MOST_LISTED])]


def _winner(context: Context, venue: Venue, occasion: Occasion, evidence: Acts) -> Decision:
    """The venue that wins and why, and then the answer to any question that came with the comparison."""
    answers = answer(context, venue, context.sought).acts if context.has_request or context.unrecorded else ()
    said = [act for act in answers if act.kind not in (ActKind.OFFER, ActKind.AFFIRM, ActKind.NEGATE)]
    has_a_route = any(act.kind == ActKind.ROUTE for act in said)
    shown = [act for act in evidence if act not in said and not (has_a_route and act.kind == ActKind.ROUTE)]
    if occasion is Occasion.NONE and evidence[:1] and evidence[0].kind == ActKind.COMPARE:
        decision = about(context, venue, context.sought, [*shown, *said])  # the verdict comes first
    else:
        decision = in_brief(context, [venue], occasion, {venue.id: (*shown, *said)})
    if not (context.name or context.town.unmet(venue, context.query.wanted)):
        return decision
    # The search would lead back to another venue.
    return replace(decision, offers=(decision.offers[0]._replace(search=((NAME, venue.name),)),))


def _charge(context: Context, venue: Venue) -> Charge | None:
    return read_price(" ".join(venue.values(context.ontology.slot_for(Role.TARIFF))))


def _is_free(context: Context, venue: Venue) -> bool:
    return any(venue.has(slot, FREE) for slot in context.ontology.slots_for(Role.PRICE, Role.TARIFF))


def _sums(context: Context, venues: list[Venue], by: Comparison) -> list[float]:
    """What each venue charges, signed so that the best is least. Empty unless each is free or a like sum.

    A range counts by its best end.
    """
    paying = [venue for venue in venues if not _is_free(context, venue)]
    sums = {venue.id: found for venue in paying if (found := _charge(context, venue))}
    units = {charge.unit: charge for charge in sums.values()}.values()
    are_alike = sums and all(one.is_like(other) for one, other in combinations(units, 2))
    if by is Comparison.RATING or len(sums) < len(paying) or not are_alike:
        return []
    ends = {key: charge.low if by is Comparison.CHEAP else -charge.high for key, charge in sums.items()}
    return [ends.get(venue.id, 0.0) for venue in venues]


def _overlaps(context: Context, venue: Venue, others: list[Venue]) -> bool:
    """Whether its range of sums lies across another's, so that neither is surely cheaper."""
    own, charges = _charge(context, venue), filter(None, (_charge(context, other) for other in others))
    return bool(own and any(own != its and own.low < its.high and its.low < own.high for its in charges))


def _beating(context: Context, venue: Venue, matches: Matches, by: Comparison) -> Venue | None:
    """Of the matches, the one whose price beats the venue's by most, if any is known to."""
    pairs = [(_sums(context, [venue, other], by), other) for other in to_read(context, matches)]
    better = [(sums[1], other) for sums, other in pairs if sums and sums[1] < sums[0]]
    return min(better, key=lambda pair: pair[0])[1] if better else None


def _by_price(context: Context, by: Comparison) -> Decision | None:
    """The cheapest or dearest by its sum, if all that fit have one or none has a price range to go by."""
    matches, slot = context.within_reach(context.matches), context.ontology.slot_for(Role.PRICE)
    venues = matches.sample
    if by in _BY_PRICE and set(matches.split(slot)) <= {"", FREE}:
        matches = matches.within(*context.centre, SAME_DISTRICT) if context.centre else matches
        venues = [v for v in to_read(context, matches) if _is_free(context, v) or _charge(context, v)]
        units = Counter(charge.unit for venue in venues if (charge := _charge(context, venue)))
        if units and not _sums(context, venues, by):
            [(usual, _)] = units.most_common(1)
            venues = [v for v in venues if not (charge := _charge(context, v)) or charge.unit == usual]
    elif not 1 < len(venues) == matches.count:
        return None
    if not (sums := _sums(context, venues, by)):
        return None
    best = [venue for venue, amount in zip(venues, sums, strict=True) if amount == min(sums)]
    if context.said(ActKind.REQALTS) and context.venue in best:
        return Decision((*apology(context), Act(ActKind.COMPARE, "by", by)), "Nothing beats its price.")
    return describe(context, best[0], context.sought, context.ontology.slots_for(Role.TARIFF))


def _best(context: Context, by: Comparison) -> Decision:
    """The first venue of the best value that any has. "Anything cheaper" is in the belief already."""
    slot, scale = scale_of(by, context.ontology)
    wanted, current = context.query.wanted, context.venue
    if decision := _by_price(context, by):
        return decision
    is_in_vain = not context.matches.count and without(context.sought, slot) == without(
        context.errand.search, slot
    )
    wants_better = current and context.said(ActKind.REQALTS) and (is_in_vain or not context.describes)
    shown = [slot, *(context.ontology.slots_for(Role.TARIFF) if by in _BY_PRICE else ())]
    if current and wants_better and (better := _beating(context, current, context.matches, by)):
        return describe(context, better, context.sought, shown)
    if current and wants_better and better_than(current, by, context.ontology) is not None:
        rest = [act for act in apology(context) if act.slot != slot] or [Act(ActKind.CANTHELP)]
        return Decision((*rest, Act(ActKind.COMPARE, "by", by)), "Nothing can beat the venue on offer.")
    others, is_free = without(wanted, slot), slot not in dict(wanted)
    values = [value for value in scale if is_free or (slot, value) in wanted]
    is_a_step = context.said(ActKind.REQALTS) and not is_free  # "a bit cheaper" is not the cheapest
    for value in values[::-1] if is_a_step else values:
        matches = context.within_reach(context.search((*others, (slot, value))))
        if found := leading(context, matches, already_seen(context)):
            better = None if context.errand.wants_another else _beating(context, found[0], matches, by)
            return describe(context, better or found[0], context.sought, shown)
    if current and wants_better:
        admitted = about(context, current, context.errand.search, facts(current, [slot]))
        is_told = scale or (by in _BY_PRICE and current.values(context.ontology.slot_for(Role.TARIFF)))
        return replace(admitted if is_told else Decision((no_data(slot),)), leaves_search=True)
    return _unmeasured(context, by) if is_free else offer(context)


def _unmeasured(context: Context, by: Comparison) -> Decision:
    """No venue that fits has a price or a rating. For "the best", the office's picks will do."""
    (slot, scale), decision = scale_of(by, context.ontology), offer(context)
    venue = context.town.venues.get(decision.venue or "")
    if not venue or venue.values(slot):
        return decision
    if by is Comparison.RATING:
        return picked(context) or replace(decision, acts=(*decision.acts, *facts(venue, [RATING])))
    admitted = replace(decision, acts=(*decision.acts, *facts(venue, [slot])))
    if venue.values(context.ontology.slot_for(Role.TARIFF)):
        return describe(context, venue, context.sought, context.ontology.slots_for(Role.TARIFF))
    return admitted if scale else decision.after((no_data(slot),))


def _closer(context: Context) -> Decision:
    """The nearest venue that fits, or that none is closer than the one on offer."""
    origin, current = context.query.origin, context.venue
    if origin is None:
        return _nearest_to_the_start(context)
    branches = context.town.called(context.errand.name_sought or "")
    if branches.count > 1 and not context.describes:  # after a venue of a chain, it means a closer branch
        if not (branch := next(iter(branches.nearest(origin.lat, origin.lon, 1)), None)):
            return Decision((UNKNOWN_DESTINATION,), "No branch has a position.", leaves_search=True)
        if branch is not current:
            return describe(context, branch, context.errand.search)
        none = Act(ActKind.CANTHELP, NAME, branch.name), Act(ActKind.COMPARE, "by", Comparison.NEAR)
        return Decision(none, "No branch is closer.", leaves_search=True)
    nearest = leading(context, context.matches, ())
    if not nearest:
        return offer(context)
    if current and context.said(ActKind.REQALTS):  # a wish may have put it ahead of nearer ones
        by_distance = context.matches.nearest(origin.lat, origin.lon, MOST_COMPARED)
        closer = context.matches.keeping(takewhile(lambda venue: venue is not current, by_distance))
        if not (nearest := leading(context, closer, ())):
            return Decision(
                (*apology(context), Act(ActKind.COMPARE, "by", Comparison.NEAR)), "None is closer."
            )
    return describe(context, nearest[0], context.sought)


def _nearest_to_the_start(context: Context) -> Decision:
    """A search with no point of its own is measured from where "how far is it?" would be."""
    is_a_guess = context.said(ActKind.REQALTS) and not context.visit.location
    if is_a_guess or not (start := starting_point(context)):
        return Decision((UNKNOWN_ORIGIN,))
    for venue in context.matches.nearest(start.lat, start.lon, 2):
        if venue.id != start.venue:
            return _winner(context, venue, by_rank(context, venue, start), tuple(route(start, venue)))
    return offer(context)
