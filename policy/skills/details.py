"""Questions about a venue: its fields, its hours and the way there."""

from msgspec.structs import replace

from ontology.acts import DONTCARE, NAME, Act, ActKind, Occasion
from ontology.schema import Role
from policy.context import Context
from policy.decision import Decision
from policy.facts import answer
from policy.offers import offer
from policy.thresholds import MOST_LISTED, PLAIN

_FOR_CHOOSING = {Role.FLAG, Role.PRICE, Role.TARIFF, Role.RATING, Role.CUISINE, Role.AREA}


def which_one(context: Context) -> Decision | None:
    """A reference that fits several venues or none, or a question about "it" after a list."""
    candidates, visit = context.intents.unclear, context.visit
    is_named = context.name or context.intents.named
    if candidates is None and visit.undecided and not is_named and _asks(context):
        candidates = visit.listed
    if candidates is None:
        return None
    venues = context.town.venues
    if context.intents.unclear is None and not _is_for_one(context):
        return _for_each(context)
    names = list(dict.fromkeys(venues[venue].name for venue, _ in candidates if venue in venues))
    if len(names) < 2:
        return _which_place(context)
    acts = tuple(Act(ActKind.SELECT, NAME, name) for name in names[-MOST_LISTED:])
    why = "It is not clear which venue is meant."
    return Decision(acts, why, occasion=Occasion.WHICH, postponed=context.intents.questions)


def _for_each(context: Context) -> Decision:
    venues = [context.town.venues[key] for key, _ in context.visit.listed if key in context.town.venues]
    parts = [answer(context, venue, context.sought) for venue in venues]
    acts = [act for part in parts for act in part.acts if act.kind not in (ActKind.AFFIRM, ActKind.NEGATE)]
    return Decision(tuple(acts), "The caller asked about them all.", tuple(part.offers[0] for part in parts))


def _is_for_one(context: Context) -> bool:
    """An address is wanted of the one chosen. A price, a flag or a distance helps to choose."""
    slots = context.ontology.by_name
    roles = {slots[slot].role for slot in context.asked_slots if slot in slots}
    is_all = context.intents.has(ActKind.LIST) or DONTCARE in [act.value for act in context.understood.best]
    helps = roles <= _FOR_CHOOSING and (roles or context.intents.has(ActKind.IS_OPEN, ActKind.DISTANCE))
    is_one_errand = len({errand for _, errand in context.visit.listed}) == 1
    return not (is_one_errand and (is_all or helps))


def details(context: Context) -> Decision | None:
    errand, referred = context.errand, context.intents.referred
    if not (referred or _asks(context)):
        return None
    if context.browsing and not errand.wants_another:
        return replace(offer(context), why="The caller asked about the venue.")
    asks_plainly = context.understood.kind_score(ActKind.REQUEST) >= PLAIN
    is_plain = asks_plainly or bool(context.intents.acts or context.unrecorded)
    looks_back = referred or ((is_plain or context.visit.beyond_dstc) and not context.matches.count)
    if context.venue and looks_back and not (context.describes or context.name or errand.wants_another):
        why = "The search has moved on, but the caller means the last venue."
        return replace(answer(context, context.venue, errand.search), why=why)
    if (context.name and (is_plain or not context.line.noisy)) or (context.query.wanted and is_plain):
        return replace(offer(context), why="The caller is ready for details.")
    asked = [act for act in context.checks if act.slot in context.ontology.informable]
    if asked and not (context.venue or context.name):
        confirmation = Act(ActKind.EXPLICIT_CONFIRM, asked[0].slot, asked[0].value)
        return Decision((confirmation,), "The caller asked about a value, not a venue.")
    return _which_place(context) if is_plain and context.visit.beyond_dstc and not context.venue else None


def _asks(context: Context) -> bool:
    return context.has_request or context.said(ActKind.REQMORE) or bool(context.unrecorded)


def _which_place(context: Context) -> Decision:
    """A choice of names that was left unanswered is put again."""
    why, postponed = "No venue is under discussion.", context.intents.questions
    if names := tuple(act for act in context.last.question if act.slot == NAME and act.value):
        return Decision(names, why, occasion=context.last.occasion, postponed=postponed)
    return Decision((Act(ActKind.REQUEST, NAME),), why, occasion=Occasion.NO_VENUE, postponed=postponed)
