"""Narrowing the search, or making an offer. This is the one place where the chooser is consulted."""

from msgspec.structs import replace

from ontology.acts import Act, ActKind
from policy.actions import OFFER, question
from policy.context import Context
from policy.decision import Decision
from policy.offers import offer
from policy.thresholds import LIKELY, PLAIN, SURE


def search(context: Context) -> Decision:
    """What the chooser picks, unless a doubtful turn would only get the same reply again."""
    decision = chosen(context)
    # Asking for another once more is to be expected, so it is sooner believed.
    is_clear = context.understood.confidence >= PLAIN or context.scored(ActKind.REQALTS) >= SURE
    is_idle = context.visit.in_words and not any(p > LIKELY for p in context.heard.values())
    says_no_more = (
        is_idle and decision.venue and decision.venue == context.errand.venue and not context.asked_slots
    )
    is_clear = is_clear or (context.turn.is_clear and not is_idle)
    if is_clear or context.line.misses or not (says_no_more or decision.acts == context.last.acts):
        return decision
    return Decision((Act(ActKind.REPEAT), *decision.question), "What was heard changes nothing.", chosen=True)


def chosen(context: Context) -> Decision:
    action, why = context.chooser.choose(context)
    if action != OFFER:
        return Decision(question(action, context), why, chosen=True)
    decision = offer(context)
    return replace(decision, why=decision.why or why, chosen=True)
