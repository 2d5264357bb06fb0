"""What the guide does not know or cannot do, and who can help instead."""

from msgspec.structs import replace

from language.answers.subjects import is_for_a_venue
from ontology.acts import NAME, Act, ActKind, Acts, Occasion
from policy.context import Context
from policy.decision import Decision
from policy.facts import about, facts, phone_of
from policy.offers import offer

WEBSITE = "website"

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
    is_quoted = decision.acts[-1:] and decision.acts[-1].kind == ActKind.QUOTE
    return (
        *[act for kind, act in _ADMISSIONS.items() if intents.has(kind) and not is_quoted],
        *intents.asides,
    )


def whom_to_ask(context: Context) -> Decision | None:
    """A turn that has only admissions for an answer gets the phone number of the venue that it is about."""
    intents = context.intents
    only_a_wish = intents.has(ActKind.WISH) and context.browsing and intents.of(ActKind.WISH) == intents.acts
    if not (intents.has(*_ADMISSIONS) or only_a_wish) or context.describes or context.has_request:
        return None
    if context.errand.wants_another and only_a_wish:
        return None
    why, venue, search = "Nothing stored answers that.", context.venue, context.errand.search
    if context.understood.names_a_venue and context.name:
        if not (named := offer(context)).venue:
            return named
        venue, search = context.town.venues[named.venue], named.offers[0].search
    elif not (intents.referred or only_a_wish or (context.browsing and _is_for_the_venue(context))):
        venue = None
    if venue and (phone := phone_of(context, venue)):
        return replace(about(context, venue, search, phone, Occasion.ASK_THEM), why=why)
    if venue and (site := [slot for slot in (WEBSITE,) if venue.values(slot)]) and not only_a_wish:
        return replace(about(context, venue, search, facts(venue, site)), why=why)
    return Decision(context.last.waiting, why) if venue in (None, context.venue) else named


def _is_for_the_venue(context: Context) -> bool:
    """The weather is not, nor is a place that the town lacks."""
    if any(act.slot == NAME for act in context.understood.unknown):
        return False
    asked = context.intents.of(*_ADMISSIONS)
    return any(not act.value or is_for_a_venue(act.value, act.kind == ActKind.ASK) for act in asked)
