"""Replies about the call itself: help, starting again, thanks and goodbyes."""

from msgspec.structs import replace

from language.understanding.locale_words import FAREWELLS
from language.understanding.tokens import split_words
from ontology.acts import NAME, Act, ActKind, Occasion
from ontology.hypotheses import Understood
from policy.context import Context
from policy.decision import Decision
from policy.thresholds import LIKELY, PLAIN, RESTARTING, SURE

WELCOME = (Act(ActKind.WELCOME),)
ANYTHING_ELSE = (Act(ActKind.REQMORE),)
GOODBYE = (Act(ActKind.BYE),)

_RESTART = Act(ActKind.RESTART)
_PLEASANTRIES = frozenset(
    {ActKind.THANKYOU, ActKind.ACK, ActKind.AFFIRM, ActKind.NEGATE, ActKind.HELLO, ActKind.BYE}
)


def restarts(understood: Understood) -> bool:
    return understood.score(_RESTART) >= RESTARTING


def restart(context: Context) -> Decision | None:
    if not restarts(context.understood) or context.query.wanted or context.name:
        return None
    return Decision(WELCOME, "The caller asked to start again.", occasion=Occasion.RESTART)


def give_help(context: Context) -> Decision | None:
    if not context.said(ActKind.HELP) or context.intents.acts or context.describes:
        return None
    return Decision(WELCOME, "The caller asked for help.", occasion=Occasion.HELP)


def say_again(context: Context) -> Decision | None:
    if not context.said(ActKind.REPEAT) or context.has_content:
        return None
    return replace(context.last, why="The caller asked to hear it again.", chosen=False)


def goodbye(context: Context) -> Decision | None:
    """A question comes first, but an earlier one that was never answered does not hold up a plain goodbye."""
    if not context.said(ActKind.BYE):
        return None
    score = context.scored(ActKind.BYE)
    if context.intents.questions or (context.has_request and (score < PLAIN or context.has_content)):
        return None
    if context.last.invites and not _takes_leave(context):
        return None  # "that's all, thanks" ends the wishes, not the call
    if score >= SURE or (score > LIKELY and context.last.acts == ANYTHING_ELSE):
        return Decision(GOODBYE, "The caller said goodbye.")
    return Decision(ANYTHING_ELSE, "That may have been a goodbye, but it is too doubtful to hang up on.")


def _takes_leave(context: Context) -> bool:
    """Whether the turn is a farewell, rather than only "that's all"."""
    if words := context.turn.words:
        return not FAREWELLS.isdisjoint(split_words(words[0].text))
    return context.scored(ActKind.BYE) >= PLAIN and not context.said(ActKind.NEGATE)


def never_mind(context: Context) -> Decision | None:
    if not context.intents.has(ActKind.CANCEL) or context.intents.acts[1:] or context.describes:
        return None
    if context.name or context.has_request:
        return None
    why = "The caller withdrew what they had asked for."
    return Decision(ANYTHING_ELSE, why, occasion=Occasion.CANCELLED)


def small_talk(context: Context) -> Decision | None:
    """The reply to a thanks, a yes or a no that says nothing of the search."""
    last, understood = context.last, context.understood
    wants_another = context.errand.wants_another or (last.is_apology and context.said(ActKind.REQALTS))
    if context.has_content or wants_another:
        return None
    if last.is_apology and context.scored(ActKind.THANKYOU) >= PLAIN:
        return Decision(ANYTHING_ELSE, "The caller accepts that there is no such place.")
    guessed = context.visit.in_words and any(act.slot == NAME and act.value for act in last.question)
    if guessed and context.said(ActKind.NEGATE):
        return Decision(ANYTHING_ELSE, "The caller meant none of those.", occasion=Occasion.CANCELLED)
    may_be_done = context.venue or not context.matches.count or context.visit.beyond_dstc
    if last.question == ANYTHING_ELSE and may_be_done:
        # Something else may have been meant by an ignored act, but not by a stray one far down the list.
        enough = PLAIN if understood.warnings else LIKELY
        if context.scored(ActKind.NEGATE) > enough and not understood.ignored:
            return Decision(GOODBYE, "The caller needs nothing else.")
        if context.said(ActKind.AFFIRM):
            return Decision(ANYTHING_ELSE, "The caller needs something else.", occasion=Occasion.MORE)
    is_pleasant = sum([p for act, p in context.heard.items() if act.kind in _PLEASANTRIES]) > LIKELY
    was_answered = context.visit.beyond_dstc and not last.question and last.acts != WELCOME
    has_a_venue = context.means_venue and (last.offers or last.acts == ANYTHING_ELSE)
    if was_answered and context.visit.in_words and understood.best == (Act(ActKind.NEGATE),):
        return Decision(ANYTHING_ELSE, "The caller objects.", occasion=Occasion.INSTEAD)
    if is_pleasant and (was_answered or has_a_venue):
        return Decision(ANYTHING_ELSE, "The caller seems content.")
    return None
