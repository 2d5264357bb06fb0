"""Several venues at once: options, a count, the office's picks, and the answers to two errands."""

from msgspec.structs import replace

from db.index import Matches
from db.query import Origin, without
from db.venue import Venue
from ontology.acts import HERE, Act, ActKind, Acts, Occasion
from ontology.arguments import FOR_CHILDREN
from ontology.schema import Group, Role
from policy.context import Context
from policy.counts import Count, chain_sought, count
from policy.decision import Decision
from policy.facts import about, brief, hours_to_know, worth_saying
from policy.intents import ABOUT_THE_WAY
from policy.offers import already_seen, apology, offer, unlisted_offers
from policy.ranking import leading, unlisted_matches
from policy.routes import metres_between, out_of_town, route, starting_point
from policy.thresholds import MOST_LISTED, MOST_OPTIONS, OUT_OF_REACH

_FIRST_TO_LAST = (Group.SEE, Group.EAT, Group.DRINK, Group.STAY)  # among the office's picks


def options(context: Context) -> Decision | None:
    """How many venues fit, and the first few that are new to the visitor. "More" goes on with a list."""
    intents = context.intents
    if intents.named:
        named = [context.town.venues[key] for key in intents.named]
        return in_brief(context, named, Occasion.LIST).because("The caller named several venues.")
    is_implied = _implies_a_list(context)
    if not (is_implied or intents.has(ActKind.LIST, ActKind.HOW_MANY, ActKind.RECOMMEND)):
        return None
    if chain_sought(context) and intents.has(ActKind.HOW_MANY, ActKind.LIST):
        return _branches(context)
    if intents.has(ActKind.HOW_MANY) and not _is_a_new_search(context):
        if context.name and (context.gives_name or not context.query.wanted):
            return None  # the offer counts those of that name
        if context.visit.listed and context.matches.count:  # more names would blur which is "the first"
            _, acts, notes = count(context)
            return Decision((*acts, *notes), "The caller asked how many, and has heard some.")
    if question := kind_first(context):
        return question
    if counted_ones := _those_counted(context):
        return in_brief(context, counted_ones, Occasion.LIST).because("These are those counted.")
    if not (venues := _some_of_each(context)):
        return offer(context) if context.matches.count else _none_to_list(context)
    was_counted = context.last.occasion is Occasion.LIST and not _is_a_new_search(context)
    needs_no_count = was_counted or is_implied or context.by_distance or FOR_CHILDREN in intents.acts
    if needs_no_count and not intents.has(ActKind.HOW_MANY):
        return in_brief(context, venues, Occasion.LIST).because("The caller asked for options.")
    return _counted(context, count(context), venues)


def _counted(context: Context, total: Count, venues: list[Venue]) -> Decision:
    """The count, and those of the venues that it took in: a list after "two are near" has no third."""
    counted, acts, notes = total
    if counted.count:
        venues = counted.among(venue.id for venue in venues) or _unheard_of(context, counted)
    listed = in_brief(context, venues, Occasion.LIST)
    return replace(listed, acts=(*acts, *listed.acts, *notes)).because("The caller asked for options.")


def _branches(context: Context) -> Decision:
    """How many venues of one name fit, and the first few."""
    total = count(context)
    return _counted(context, total, _those_counted(context) or _unheard_of(context, total.venues))


def _implies_a_list(context: Context) -> bool:
    """As "more" does after one, or "what else is near there?", which is for places of any kind."""
    if context.last.occasion is Occasion.LIST and context.said(ActKind.REQALTS) and not context.intents.acts:
        return True
    is_at_a_landmark = context.visit.in_words and context.ontology.slot_for(Role.LANDMARK) in context.stated
    point = context.intents.anchor or (context.query.origin if is_at_a_landmark else None)
    looks_around = point and point.venue and not (context.query.wanted or context.name)
    return bool(looks_around or _are_a_few_sights(context)) and not context.has_request


def _those_counted(context: Context) -> list[Venue]:
    """ "List them", after a count, is for all of them if they are few."""
    was_a_count = any(act.kind == ActKind.HOW_MANY for act in context.last.asked)
    wants_others = _is_a_new_search(context) or context.said(ActKind.REQALTS)
    if not (was_a_count and context.intents.has(ActKind.LIST)) or wants_others:
        return []
    counted = count(context).venues
    return leading(context, counted, (), MOST_OPTIONS) if counted.count <= MOST_OPTIONS else []


def _are_a_few_sights(context: Context) -> bool:
    """Whether "attractions" in some place are just asked for, and are few enough to name them all."""
    wanted, kind = dict(context.query.wanted), context.ontology.kind
    is_asked = context.visit.in_words and kind in context.stated and wanted.get(kind) == Group.SEE
    is_plain = not (context.name or context.intents.acts or context.said(ActKind.REQALTS))
    return is_asked and is_plain and len(wanted) > 1 and 1 < context.matches.count <= MOST_LISTED


def _none_to_list(context: Context) -> Decision:
    """Those that are said to fit, though none is listed so. A guess that was made before is not counted."""
    if hedged := unlisted_offers(context, unlisted_matches(context), already_seen(context), MOST_LISTED):
        return hedged.after(apology(context))
    return Decision(apology(context), "None is known to fit.") if context.keeps_venue else offer(context)


def picks(context: Context) -> Decision | None:
    is_asked = context.intents.has(ActKind.RECOMMEND) and FOR_CHILDREN not in context.intents.acts
    return picked(context) if is_asked or wants_more_picks(context) else None


def wants_more_picks(context: Context) -> bool:
    is_bare = not (context.intents.acts or context.describes or context.name)
    return context.last.occasion is Occasion.PICK and context.said(ActKind.REQALTS) and is_bare


def picked(context: Context) -> Decision | None:
    """The venues that fit and that the office has marked. The guide has no taste of its own."""
    slot = context.ontology.slot_for(Role.PICK)
    matches = context.search((*context.query.wanted, (slot, "true"))) if slot else None
    if not (matches and (venues := _unheard_of(context, matches))):
        return None
    if not (context.query.wanted or context.by_distance):  # one of each sort, and a sight first
        kind, heard_of = context.ontology.kind, context.visit.offered(context.errand)
        groups = [group for group in _FIRST_TO_LAST if context.ontology.kinds_in(group)[1:]]
        each = [context.search(((slot, "true"), (kind, group.value))) for group in groups]
        firsts = [venue for picks in each for venue in leading(context, picks, heard_of)]
        venues = list({venue.id: venue for venue in (*firsts, *venues)}.values())[:MOST_LISTED]
    return in_brief(context, venues, Occasion.PICK).because("The office recommends these.")


def two_errands(context: Context) -> Decision | None:
    """Questions about them all at once would be hard to follow, so each gets an offer."""
    visit, turn = context.visit, replace(context.turn, heard={})
    if not (others := [each for each in visit.earlier if each.number in context.intents.more_errands]):
        return None
    contexts = [Context(context.town, replace(visit, errand=each), turn, context.chooser) for each in others]
    parts = [offer(each) for each in (context, *contexts)]
    acts, offers = sum([part.acts for part in parts], ()), sum([part.offers for part in parts], ())
    return Decision(acts, "The caller gave several errands.", offers)


def kind_first(context: Context) -> Decision | None:
    """A question for a visitor who has not yet said what sort of thing to list or compare."""
    kind = context.ontology.kind
    if context.query.wanted or context.query.origin or kind not in context.splits:
        return None
    acts, why = (Act(ActKind.REQUEST, kind),), "The kind of place must be known first."
    return Decision(acts, why, postponed=context.intents.questions)


def in_brief(
    context: Context, venues: list[Venue], occasion: Occasion, extra: dict[str, Acts] | None = None
) -> Decision:
    """Each venue with a few facts, and any `extra` acts under its id. Namesakes are told apart."""
    ontology, origin = context.ontology, context.query.origin if context.by_distance else None
    if context.intents.has(*ABOUT_THE_WAY) or (context.visit.is_located and not origin):
        origin = starting_point(context)
    parts = []
    for venue in venues:
        is_namesake = context.town.count_called(venue.name) > 1
        is_namesake &= not origin or [each.name for each in venues].count(venue.name) > 1
        slots = brief(context, venue) + (ontology.slots_for(Role.PLACE, Role.ADDRESS) if is_namesake else [])
        acts = []
        for slot in dict.fromkeys([*slots, *context.asked_slots]):
            if venue.values(slot) or slot in context.asked_slots:
                acts += worth_saying(context, venue, slot, context.query.wanted)
        more = (extra or {}).get(venue.id) or (tuple(route(origin, venue)[:2]) if origin else ())
        if not more and (way := out_of_town(context, venue))[1:]:  # a warning is for the list as a whole
            more = tuple(way[:2])
        if not extra:  # a time wanted is why others are left out
            more += tuple(hours_to_know(context, venue, context.errand.when))
        parts.append(about(context, venue, context.sought, acts + [act for act in more if act not in acts]))
    offers = tuple(offered for part in parts for offered in part.offers)
    return Decision(tuple(act for part in parts for act in part.acts), "", offers, occasion)


def _some_of_each(context: Context) -> list[Venue]:
    """The venues to list. A list for "Thai or Greek" has both, unless the nearest are wanted."""
    wanted = () if context.centre else context.query.wanted
    slot = next((slot for slot in context.errand.either if slot in dict(wanted)), "")
    each = [context.search((*without(wanted, slot), pair)) for pair in wanted if pair[0] == slot]
    firsts = [venue for matches in each for venue in leading(context, matches, _heard_of(context))]
    venues = {venue.id: venue for venue in (*firsts, *_unheard_of(context, context.matches))}
    return list(venues.values())[:MOST_LISTED]


def _is_a_new_search(context: Context) -> bool:
    """Whether the turn changes what is sought, where or when."""
    is_restated = context.sought == context.errand.search
    return (context.describes and not is_restated) or context.intents.has(
        ActKind.WHEN, ActKind.NEAR, ActKind.WISH
    )


def _heard_of(context: Context) -> list[str]:
    """The ids to leave out of a list. A first list has the venue on offer in it too."""
    goes_on = (context.visit.listed and not _is_a_new_search(context)) or context.said(ActKind.REQALTS)
    return context.visit.offered(context.errand) if goes_on else []


def _unheard_of(context: Context, matches: Matches) -> list[Venue]:
    """The next few venues. A short list is given whole, unless the visitor asks for others."""
    wants_others = context.said(ActKind.REQALTS)
    seen = _heard_of(context) if wants_others or matches.count > MOST_LISTED else []
    fresh = leading(context, matches, seen, MOST_LISTED)
    here = Origin(*context.centre, HERE) if context.centre else None
    if here and fresh[1:] and any((metres_between(here, venue) or 0) > OUT_OF_REACH for venue in fresh):
        # One that is hours away is no option beside one round the corner.
        fresh = leading(context, matches.within(here.lat, here.lon, OUT_OF_REACH), seen, MOST_LISTED) or fresh
    return fresh if fresh or wants_others else leading(context, matches, (), MOST_LISTED)
