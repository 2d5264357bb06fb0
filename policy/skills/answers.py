"""The office's stored answers, and venues that its own words say meet a wish."""

from functools import partial

from msgspec.structs import replace

from db.query import Query
from language.answers.subjects import (
    asks_where,
    is_about_a_moment,
    is_about_a_thing,
    is_about_premises,
    is_for_a_venue,
    subject_of,
)
from ontology.acts import NAME, Act, ActKind, Occasion
from ontology.arguments import TEXT
from ontology.schema import Group
from policy.context import Context
from policy.decision import Decision, Offer
from policy.facts import about, brief, describe, known, phone_of
from policy.offers import already_seen
from policy.questions import look_up, venue_asked_about
from policy.skills import courtesy
from policy.skills.details import details
from policy.skills.listing import in_brief
from policy.skills.search import search
from policy.thresholds import LIKELY, MOST_LISTED
from policy.wishes import meeting_wishes, to_read, wishes_met


def stored_answer(context: Context) -> Decision | None:
    """The answer, or "Do you mean…?", and then whatever the search was waiting for."""
    has_words = context.turn.words or context.intents.has(ActKind.ASK)
    if not (has_words and context.town.answers) or _is_about_the_call(context):
        return None
    if not (stored := look_up(context)):
        return None
    found, venue, waiting = stored.found, stored.venue, context.last.waiting
    why = f"The stored question “{found.question}” is the one asked, with probability {found.p:.2f}."
    if not stored.is_whole:
        rest = (details(context) or search(context)).after((_answer(found.answer.id),))
        return rest.because(f"{why} {rest.why}")
    if stored.is_sure:
        decision = Decision((_answer(found.answer.id), *waiting), why)
    else:
        question = Act(ActKind.CONFIRM_QUESTION, TEXT, found.question)
        decision = Decision((question,), why, suggested=found.answer.id, interrupted=waiting)
    if stored.is_sure and not venue:
        decision = _as_the_towns(context, decision)
    if venue is None or venue is context.venue:
        return replace(decision, leaves_search=not (venue and context.intents.referred))
    # The visitor has turned to another venue, so the search's question waits.
    acts = (Act(ActKind.OFFER, NAME, venue.name), decision.acts[0])
    offers = (Offer(venue.id, context.errand.number, ((NAME, venue.name),)),)
    return replace(decision, acts=acts, offers=offers, occasion=Occasion.ABOUT, interrupted=())


def _as_the_towns(context: Context, decision: Decision) -> Decision:
    """The town's answer must not pass for the venue's. If that was asked for, it is said to be unknown."""
    venue = context.venue
    question = context.turn.words[0].text if context.turn.words else context.intents.argument(ActKind.ASK)
    if not venue or venue_asked_about(context) is not venue or asks_where(question):
        return decision
    names_it = venue.name in context.town.answers.by_id[decision.answer or ""].text
    if names_it or not is_for_a_venue(question, is_a_question=True):
        return decision
    decision = replace(decision, occasion=Occasion.GENERAL)
    if not is_about_premises(question):
        return decision
    if phone := phone_of(context, venue):
        asking = about(context, venue, context.errand.search, phone)
        decision = replace(decision.after(asking.acts), offers=asking.offers, occasion=Occasion.ASK_THEM)
    return decision.after((Act(ActKind.NO_ANSWER),))


def _is_about_the_call(context: Context) -> bool:
    courtesies = (courtesy.restart, courtesy.say_again, courtesy.goodbye, courtesy.never_mind)
    return bool(context.line.silences) or any(skill(context) for skill in courtesies)


def suggestion_answered(context: Context) -> Decision | None:
    """A yes or a no to "Do you mean…?"."""
    last = context.last
    if not last.suggested or context.has_content:
        return None
    if context.scored(ActKind.AFFIRM) > LIKELY and last.suggested in context.town.answers.by_id:
        return Decision((_answer(last.suggested), *last.interrupted), "The caller meant that question.")
    if context.scored(ActKind.AFFIRM) + context.scored(ActKind.NEGATE) > LIKELY:
        return Decision((Act(ActKind.NO_ANSWER), *last.interrupted), "Nothing stored answers the question.")
    return None


def wished_for(context: Context) -> Decision | None:
    """A venue that is said to meet a new wish is offered at once, even if another is under discussion."""
    intents = context.intents
    is_for_another_skill = intents.has(ActKind.ALSO, ActKind.HOW_MANY) or intents.referred or context.name
    if not intents.has(ActKind.WISH) or is_for_another_skill:
        return None
    fitting = meeting_wishes(context, context.matches, already_seen(context), 1)
    if context.venue and context.keeps_venue:
        fitting.insert(0, context.venue)
    best = max(fitting, key=partial(wishes_met, context), default=None)
    if not (best and wishes_met(context, best, [act.value for act in intents.of(ActKind.WISH)])):
        return _elsewhere(context)
    if intents.has(ActKind.LIST, ActKind.RECOMMEND, ActKind.COMPARE, ActKind.BROWSE):
        fitting = meeting_wishes(context, context.matches, already_seen(context), MOST_LISTED) or [best]
        return in_brief(context, fitting, Occasion.LIST).because("These are said to meet the wish.")
    return describe(context, best, context.sought).because("It is said to meet the wish.")


def _elsewhere(context: Context) -> Decision | None:
    """A place of another kind whose entry meets a lone wish. It starts an errand. Nothing replaces a bed."""
    wish, kind = context.intents.argument(ActKind.WISH), context.ontology.kind
    if context.intents.acts[1:] or context.describes or context.has_request or not context.venue:
        return None
    if context.town.meets(context.venue, kind, Group.STAY):
        return None
    for venue in context.library.mentioning(to_read(context, context.town.find(Query())), [wish]):
        is_other = set(venue.values(kind)).isdisjoint(context.venue.values(kind))
        if is_other and (sentence := context.library.quote(venue, wish)):
            facts = [act for slot in brief(context, venue) for act in known(venue, [slot])[:1]]
            acts = about(context, venue, (), [*facts, Act(ActKind.QUOTE, TEXT, sentence)]).acts
            number = max(errand.number for errand in (context.errand, *context.visit.earlier)) + 1
            offer = Offer(venue.id, number, ((NAME, venue.name),))
            return Decision(acts, "A place of another kind meets the wish.", (offer,), Occasion.BY_ENTRY)
    return None


def described(context: Context) -> Decision | None:
    """A question about the venue gets the sentence of its entry that speaks of the very thing."""
    question = context.intents.argument(ActKind.ASK)
    if not (question and is_about_a_thing(question)) or context.has_request or context.describes:
        return None
    venue = venue_asked_about(context)
    if not (venue and (sentence := context.library.quote(venue, subject_of(question, venue.name)))):
        return None
    sought = context.errand.search if venue is context.venue else ((NAME, venue.name),)
    quote = Act(ActKind.QUOTE, TEXT, sentence)
    if is_about_a_moment(question):
        phone = phone_of(context, venue)
        hedged = about(context, venue, sought, [quote, *phone], Occasion.RELATED)
        return hedged.after((Act(ActKind.NO_ANSWER),)).because("Its entry speaks of that, but of no date.")
    return about(context, venue, sought, [quote]).because("Its entry speaks of that.")


def _answer(id_: str) -> Act:
    return Act(ActKind.ANSWER, "id", id_)
