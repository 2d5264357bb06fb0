"""Narrowing the search, or making an offer. This is the one place where the chooser is consulted."""

from msgspec.structs import replace

from ontology.acts import Act, ActKind
from policy.actions import OFFER, question
from policy.context import Context
from policy.decision import Decision
from policy.goals import likely_acts
from policy.offers import offer
from policy.skills.limits import unanswered
from policy.thresholds import PLAIN, SURE


def search(context: Context) -> Decision:
    """What the chooser picks, unless a doubtful turn would only get the same reply again."""
    decision = chosen(context)
    is_idle = context.visit.in_words and not (likely_acts(context.heard) or context.intents.unlisted)
    # Asking for another once more is to be expected, so it is sooner believed.
    is_sure = context.understood.confidence >= PLAIN or context.scored(ActKind.REQALTS) >= SURE
    if is_sure or (context.turn.is_clear and not is_idle) or context.line.misses:
        return decision
    is_same_venue = decision.venue and decision.venue == context.errand.venue and not context.asked_slots
    if decision.acts != context.last.acts and not (is_idle and is_same_venue):
        return decision
    if is_idle and any(act.kind == ActKind.ASK for act in context.understood.best):
        return unanswered(context)
    return Decision((Act(ActKind.REPEAT), *decision.question), "What was heard changes nothing.", chosen=True)


def chosen(context: Context) -> Decision:
    """The chooser's action, as a decision."""
    if context.errand.unlisted:  # few venues fit, and no chooser knows of such values
        return offer(context)
    action, why = context.chooser.choose(context)
    if action != OFFER:
        return Decision(question(action, context), why, chosen=True)
    decision = offer(context)
    return replace(decision, why=decision.why or why, chosen=True)
