"""What the guide does not know or cannot do, and who can help instead."""

from msgspec.structs import replace

from db.names import is_part_of
from db.venue import Venue
from language.answers.subjects import asks_where, fields_asked, is_for_a_venue
from ontology.acts import NAME, Act, ActKind, Acts, Occasion
from ontology.arguments import MEDICAL_PLACES, WISH, unchecked
from ontology.schema import Role
from policy.context import Context
from policy.decision import Decision
from policy.facts import about, known, phone_of
from policy.intents import FREE_TEXT
from policy.offers import offer

WEBSITE = "website"

_PLAIN_OFFERS = (Occasion.NONE, Occasion.NEAREST, Occasion.NEAREST_KNOWN)
_RELATED = (Role.TARIFF, Role.FLAG, Role.OTHER)
_ADMISSIONS = {ActKind.ASK: Act(ActKind.NO_ANSWER), ActKind.OUT_OF_SCOPE: Act(ActKind.DECLINE)}


def emergency(context: Context) -> Decision | None:
    if not context.intents.has(ActKind.EMERGENCY):
        return None
    return Decision((Act(ActKind.HANDOVER),), "This is an emergency.", occasion=Occasion.EMERGENCY)


def with_emergency_number(context: Context, decision: Decision) -> Decision:
    """Whoever asks for a hospital or a doctor also hears the emergency number."""
    kind = context.ontology.kind
    if not (context.visit.in_words and decision.venue) or decision.occasion not in _PLAIN_OFFERS:
        return decision
    sought = [value for slot, value in context.query.wanted if slot == kind and kind in context.stated]
    if not any(is_part_of(place, value) for place in MEDICAL_PLACES for value in sought):
        return decision
    return replace(decision, acts=(*decision.acts, Act(ActKind.HANDOVER)), occasion=Occasion.EMERGENCY)


def handover(context: Context) -> Decision | None:
    if not context.intents.has(ActKind.HANDOVER):
        return None
    return Decision((Act(ActKind.HANDOVER),), "The caller asked for a person.")


def other_language(context: Context) -> Decision | None:
    if not context.intents.has(ActKind.OTHER_LANGUAGE):
        return None
    return Decision((Act(ActKind.LANGUAGES),), "The guide does not speak that language.")


def admissions(context: Context, decision: Decision) -> Acts:
    """What a reply must own up to, whatever else it does, unless a stored answer has settled it."""
    intents = context.intents
    if not intents.acts or decision.answer or decision.suggested:
        return () if decision.leaves_search else intents.asides
    is_answered = decision.of(ActKind.QUOTE) or intents.asks_for_a_place
    admitted = [act for kind, act in _ADMISSIONS.items() if intents.has(kind) and not is_answered]
    checked = [unchecked(a.value) for a in decision.acts if a.slot == WISH]  # in a count or an apology
    return tuple(act for act in (*admitted, *intents.asides) if act not in (*decision.acts, *checked))


def facility(context: Context) -> Decision | None:
    """The town's car park, say. It only may help if the question could be about a venue's own."""
    if not context.intents.asks_for_a_place:
        return None
    decision = offer(context).because("The question names a kind of place.")
    if not (decision.offers and context.visit.mentioned) or asks_where(context.intents.argument(ActKind.ASK)):
        return decision
    return replace(decision, occasion=decision.occasion or Occasion.RELATED).after((Act(ActKind.NO_ANSWER),))


def whom_to_ask(context: Context) -> Decision | None:
    """A turn that has only admissions for an answer gets the phone number of the venue that it is about."""
    intents = context.intents
    only_a_wish = intents.has(ActKind.WISH) and intents.of(ActKind.WISH) == intents.acts
    is_unanswered = intents.has(*FREE_TEXT) or (only_a_wish and context.keeps_venue)
    if not is_unanswered or context.describes or context.has_request:
        return None
    why, venue, search = "Nothing stored answers that.", context.venue, context.errand.search
    otherwise = Decision(context.last.waiting, why)
    if context.gives_name:
        if not (otherwise := offer(context)).venue:
            return otherwise
        venue, search = context.town.venues[otherwise.venue], otherwise.offers[0].search
    elif not (venue and (intents.referred or context.means_venue)):
        return otherwise
    phone = phone_of(context, venue)
    if related := _related(context, venue):
        return about(context, venue, search, [*related, *phone], Occasion.RELATED).because(why)
    if _is_for_the_venue(context) and (contact := phone or known(venue, [WEBSITE])):
        return about(context, venue, search, contact, Occasion.ASK_THEM).because(why)
    return otherwise


def unanswered(context: Context) -> Decision:
    """For a turn that is most likely a question in the visitor's own words, though that is not sure."""
    venue, asking = context.venue, Decision(context.last.waiting)
    if venue and (phone := phone_of(context, venue)):
        asking = about(context, venue, context.errand.search, phone, Occasion.ASK_THEM)
    return asking.after((Act(ActKind.NO_ANSWER),)).because("Nothing stored answers the likeliest reading.")


def _related(context: Context, venue: Venue) -> list[Act]:
    """The fields that a question speaks of, though it asks for more: "Is it free for students?"."""
    if not (question := context.intents.argument(ActKind.ASK)) or context.intents.has(ActKind.OUT_OF_SCOPE):
        return []
    slots = [slot for slot in context.ontology.slots if slot.role in _RELATED and venue.values(slot.name)]
    return known(venue, fields_asked(question, slots, venue.name))


def _is_for_the_venue(context: Context) -> bool:
    """Whether the venue could answer it. It could not for the weather, or for a place that the town lacks."""
    if context.understood.lacks(NAME):
        return False
    if context.points_at_venue or not (asked := context.intents.of(*FREE_TEXT)):
        return True
    return any(not act.value or is_for_a_venue(act.value, act.kind == ActKind.ASK) for act in asked)
