"""Questions about a venue: its fields, its hours and the way there."""

from db.query import Pairs
from db.town import origin_at
from db.venue import Venue
from language.answers.subjects import is_about_a_moment, is_about_a_thing, subject_of
from ontology.acts import DONTCARE, NAME, Act, ActKind, Acts, Occasion
from ontology.arguments import TEXT
from ontology.schema import Role
from policy.context import Context
from policy.counts import chain_sought, count
from policy.decision import Decision, Offer
from policy.facts import about, answer, facts, known
from policy.offers import offer
from policy.routes import UNKNOWN_ORIGIN, route, starting_point
from policy.thresholds import MOST_LISTED, PLAIN

_FOR_CHOOSING = {Role.FLAG, Role.PRICE, Role.TARIFF, Role.RATING, Role.CUISINE, Role.AREA}


def way_to_a_place(context: Context) -> Decision | None:
    """How far a town or a district is. It is no venue, so nothing is offered."""
    if not (place := context.intents.destination):
        return None
    end = context.town.middle_of(*place)
    start = starting_point(context) or (context.venue and origin_at(context.venue))
    way = route(start or None, Venue("", place[1], {}, *(end[:2] if end else ())))
    acts = (Act(ActKind.ROUTE, "destination", place[1]), *way)
    return Decision(acts, "The caller asked how far a place is.", leaves_search=True)


def which_one(context: Context) -> Decision | None:
    """A reference that fits several venues or none, or a question about "it" after a list."""
    if context.intents.of_each and not context.intents.has(ActKind.COMPARE):
        return _for_each(context) if _asks(context) or context.intents.has(ActKind.ASK) else None
    if (candidates := context.intents.unclear) is None:
        is_by_name = context.gives_name or (context.name and not chain_sought(context))
        if not (context.visit.undecided and _asks(context)) or is_by_name or context.intents.named:
            return None
        if context.intents.has(ActKind.COMPARE):
            return None  # the question is about the winner
        listed = context.town.with_ids(key for key, _ in context.visit.listed)
        has_namesakes = len({venue.name for venue in listed}) < len(listed)  # so no name could pick one
        if _is_for_each(context) or has_namesakes or context.line.asked_twice:
            return _for_each(context)
        candidates = context.visit.listed
    names = list(dict.fromkeys(venue.name for venue in context.town.with_ids(key for key, _ in candidates)))
    if len(names) < 2:
        return _which_place(context)
    acts = tuple(Act(ActKind.SELECT, NAME, name) for name in names[-MOST_LISTED:])
    are_mentioned = dict(candidates).keys() <= dict(context.visit.mentioned).keys()
    occasion = Occasion.WHICH if are_mentioned else Occasion.NONE
    postponed = (*context.intents.questions, *context.intents.of(ActKind.NEAR))
    return Decision(acts, "It is not clear which venue is meant.", occasion=occasion, postponed=postponed)


def _for_each(context: Context) -> Decision:
    """The answer to one question, for each venue of the last list, or else how far apart two are."""
    venues = context.town.with_ids(key for key, _ in context.visit.listed)
    start, are_two = starting_point(context), len(venues) == 2
    offers = tuple(_as_offered(context, venue) for venue in venues)
    asks_how_far = context.intents.has(ActKind.DISTANCE)
    if asks_how_far and (not start or (are_two and start.venue in dict(context.visit.listed))):
        if not are_two:
            return Decision((UNKNOWN_ORIGIN,), "There is no point to measure from.")
        apart = Act(ActKind.ROUTE, "destination", venues[1].name), *route(origin_at(venues[0]), venues[1])
        return Decision(apart, "With no other point, it is how far apart they are.", offers)
    parts = [_answer(context, venue, each.search) for venue, each in zip(venues, offers, strict=True)]
    acts = [
        act for venue, part in zip(venues, parts, strict=True) for act in _told_apart(context, venue, part)
    ]
    if asks_how_far and are_two and offers[0].errand != offers[1].errand and (first := origin_at(venues[0])):
        acts += route(first, venues[1]) if origin_at(venues[1]) else []  # the visitor is going to both
    is_open = context.intents.has(ActKind.ASK) and not all(part.of(ActKind.QUOTE) for part in parts)
    admission = (Act(ActKind.NO_ANSWER),) if is_open else ()
    return Decision((*admission, *acts), "The caller asked about them all.", offers)


def _told_apart(context: Context, venue: Venue, part: Decision) -> Acts:
    """The answer for one venue of a list, with where it is if another there has its name."""
    name, *rest = part.without_verdict
    others = context.town.with_ids(key for key, _ in context.visit.listed if key != venue.id)
    namesakes = [other for other in others if other.name == venue.name]
    slots = context.ontology.slots_for(Role.ADDRESS, Role.PLACE, Role.AREA, Role.KIND) if namesakes else []
    telling = [slot for slot in slots if venue.values(slot) not in ((), *(n.values(slot) for n in namesakes))]
    return (name, *[act for act in known(venue, telling[:1]) if act not in rest], *rest)


def _answer(context: Context, venue: Venue, search: Pairs) -> Decision:
    """A question that no field answers gets the sentence of the venue's entry, or else its phone number."""
    if _asks(context):
        return answer(context, venue, search)
    question = context.intents.argument(ActKind.ASK)
    is_quotable = question and is_about_a_thing(question) and not is_about_a_moment(question)
    if is_quotable and (sentence := context.library.quote(venue, subject_of(question, venue.name))):
        return about(context, venue, search, [Act(ActKind.QUOTE, TEXT, sentence)])
    return about(context, venue, search, facts(venue, [context.ontology.slot_or_usual(Role.PHONE)]))


def _as_offered(context: Context, venue: Venue) -> Offer:
    """A listed venue under its own errand, which need not be the one under way."""
    errand = context.visit.errand_numbered(dict(context.visit.listed)[venue.id]) or context.errand
    return Offer(venue.id, errand.number, context.sought if errand is context.errand else errand.search)


def _is_for_each(context: Context) -> bool:
    """Whether a question is about all of a list. A price helps to choose; an address is of the one chosen."""
    slots = context.ontology.by_name
    roles = {slots[slot].role for slot in context.asked_slots if slot in slots}
    if context.last.question and not context.understood.kind_score(ActKind.REQUEST):
        roles = set()  # those are of the question that is waiting
    is_all = context.intents.has(ActKind.LIST) or DONTCARE in [act.value for act in context.understood.best]
    is_brief = context.intents.has(ActKind.IS_OPEN, ActKind.WHEN, ActKind.DISTANCE)
    are_chosen = len({errand for _, errand in context.visit.listed}) > 1  # each for an errand of its own
    return is_all or bool((are_chosen or roles <= _FOR_CHOOSING) and (roles or is_brief))


def details(context: Context) -> Decision | None:
    """The answer to a question about a venue or, if none is under discussion, a question back."""
    errand, referred = context.errand, context.intents.referred
    if not (referred or _asks(context)):
        return None
    if context.keeps_venue:
        return offer(context).because("The caller asked about the venue.")
    asks_plainly = context.understood.kind_score(ActKind.REQUEST) >= PLAIN
    is_plain = asks_plainly or bool(context.intents.acts or context.unrecorded)
    looks_back = referred or ((is_plain or context.visit.beyond_dstc) and not context.matches.count)
    moves_on = context.describes or context.name or errand.wants_another
    if context.venue and looks_back and not moves_on:
        why = "The search has moved on, but the caller means the last venue."
        return answer(context, context.venue, errand.search).because(why)
    if (context.name and (is_plain or not context.line.noisy)) or (context.query.wanted and is_plain):
        decision = offer(context).because("The caller is ready for details.")
        # "Where's the station?" takes it that there is just one.
        is_one_of_many = context.intents.has(ActKind.REFER) and context.matches.count > 1 and not context.name
        if (
            is_one_of_many
            and not (referred or context.query.origin or context.visit.is_located)
            and decision.acts[0].kind == ActKind.OFFER
        ):
            return decision.after(count(context).acts)
        return decision
    asked = [act for act in context.checks if act.slot in context.ontology.informable]
    if asked and not (context.venue or context.name):
        confirmation = Act(ActKind.EXPLICIT_CONFIRM, asked[0].slot, asked[0].value)
        return Decision((confirmation,), "The caller asked about a value, not a venue.")
    return _which_place(context) if is_plain and context.visit.beyond_dstc and not context.venue else None


def _asks(context: Context) -> bool:
    return context.has_request or context.said(ActKind.REQMORE) or bool(context.unrecorded)


def _which_place(context: Context) -> Decision:
    """The question "which place?", or again the choice of names that was left unanswered."""
    why, postponed = "No venue is under discussion.", context.intents.questions
    if names := tuple(act for act in context.last.question if act.slot == NAME and act.value):
        return Decision(names, why, occasion=context.last.occasion, postponed=postponed)
    return Decision((Act(ActKind.REQUEST, NAME),), why, occasion=Occasion.NO_VENUE, postponed=postponed)
