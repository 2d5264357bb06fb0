"""What the guide does not know or cannot do, and who can help instead."""

from msgspec.structs import replace

from ontology.acts import Act, ActKind, Acts, Occasion
from ontology.schema import Role
from policy.context import Context
from policy.decision import Decision
from policy.facts import about, facts
from policy.offers import offer

_ADMISSIONS = {ActKind.ASK: Act(ActKind.NO_ANSWER), ActKind.OUT_OF_SCOPE: Act(ActKind.DECLINE)}


def emergency(context: Context) -> Decision | None:
    if not context.intents.has(ActKind.EMERGENCY):
        return None
    return Decision((Act(ActKind.HANDOVER),), "This is an emergency.", occasion=Occasion.EMERGENCY)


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
    return (*[act for kind, act in _ADMISSIONS.items() if intents.has(kind)], *intents.asides)


def whom_to_ask(context: Context) -> Decision | None:
    """A turn that has only admissions for an answer gets the phone number of the venue that it is about."""
    intents = context.intents
    only_a_wish = intents.has(ActKind.WISH) and context.browsing and intents.of(ActKind.WISH) == intents.acts
    if not (intents.has(*_ADMISSIONS) or only_a_wish) or context.describes or context.has_request:
        return None
    if context.errand.wants_another and only_a_wish:
        return None
    why, search = "Nothing stored answers that.", context.errand.search
    venue = (
        context.venue
        if context.last.offers or context.last.answer or intents.referred or only_a_wish
        else None
    )
    if context.understood.names_a_venue and context.name:
        if not (named := offer(context)).venue:
            return named
        venue, search = context.town.venues[named.venue], named.offers[0].search
    phones = [slot for slot in context.ontology.slots_for(Role.PHONE) if venue and venue.values(slot)]
    if venue and phones:
        return replace(about(context, venue, search, facts(venue, phones), Occasion.ASK_THEM), why=why)
    return Decision((), why)
