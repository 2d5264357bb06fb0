"""Replies about the call itself: help, starting again, thanks and goodbyes."""

from msgspec.structs import replace

from ontology.acts import BARE, Act
from ontology.hypotheses import Understood
from policy.memory import Decision
from policy.remark import PLAIN, SURE, Remark
from policy.situation import LIKELY, Situation

RESTARTING = 0.6

HELP = Decision((Act("welcomemsg"),), occasion="help")
RESTART = Decision((Act("welcomemsg"),), occasion="restart")
GOODBYE = Decision((Act("bye"),))
ANYTHING_ELSE = Decision((Act("reqmore"),))
WHAT_ELSE = replace(ANYTHING_ELSE, occasion="more")

Ruling = tuple[Decision, str]  # and why


def restarts(understood: Understood) -> bool:
    return understood.score(BARE["restart"]) >= RESTARTING


def managing(situation: Situation, remark: Remark, last: Decision) -> Ruling | None:
    if restarts(remark.understood):
        return None if situation.wanted or situation.name else (RESTART, "The caller asked to start again.")
    if situation.said("help") > LIKELY:
        return HELP, "The caller asked for help."
    if situation.said("repeat") > LIKELY and not remark.has_content:
        return last, "The caller asked to hear it again."
    return _leaving(remark, last) if situation.said("bye") > LIKELY else None


def small_talk(situation: Situation, remark: Remark, last: Decision) -> Ruling | None:
    if remark.has_content or situation.memory.wants_another:
        return None
    if last.is_apology and remark.scored("thankyou") >= PLAIN:
        return ANYTHING_ELSE, "The caller accepts that there is no such place."
    if last.question == ANYTHING_ELSE.acts and (situation.venue or not situation.matches.count):
        # Something else may have been meant by an ignored act, but not by a stray one far down the list.
        understood = remark.understood
        if remark.scored("negate") > (PLAIN if understood.warnings else LIKELY) and not understood.ignored:
            return GOODBYE, "The caller needs nothing else."
        if situation.said("affirm") > LIKELY:
            return WHAT_ELSE, "The caller needs something else."
    if remark.is_pleasant and (last.venue or last.acts == ANYTHING_ELSE.acts) and situation.browsing:
        return ANYTHING_ELSE, "The caller seems content."
    return None


def _leaving(remark: Remark, last: Decision) -> Ruling | None:
    """A question comes first, but an earlier one that was never answered does not hold up a plain goodbye."""
    score = remark.scored("bye")
    if remark.has_request and (score < PLAIN or remark.has_content):
        return None
    if score >= SURE or last.acts == ANYTHING_ELSE.acts:
        return GOODBYE, "The caller said goodbye."
    return ANYTHING_ELSE, "That may have been a goodbye, but it is too doubtful to hang up on."
