"""What the guide can do, in order. A skill looks at a turn and gives a Decision, or None to pass it on."""

from collections.abc import Callable

from msgspec.structs import replace

from policy.context import Context
from policy.decision import Decision
from policy.skills import answers, browsing, comparison, courtesy, details, limits, listing, repair
from policy.skills.search import search
from policy.wishes import with_quotes

Skill = Callable[[Context], Decision | None]

SKILLS: list[Skill] = [
    limits.emergency,
    limits.other_language,
    answers.suggestion_answered,
    answers.stored_answer,
    limits.handover,
    repair.unknown_value,
    repair.unknown_position,
    repair.silence,
    repair.not_understood,
    courtesy.restart,
    courtesy.give_help,
    courtesy.say_again,
    courtesy.goodbye,
    courtesy.never_mind,
    details.way_to_a_place,
    details.which_one,
    answers.wished_for,
    answers.described,
    limits.facility,
    limits.whom_to_ask,
    listing.two_errands,
    comparison.comparison,
    listing.picks,
    browsing.browse,
    listing.options,
    details.details,
    repair.lost_wish,
    courtesy.small_talk,
    browsing.at_a_loss,
]


def decide(context: Context) -> Decision:
    """The first skill's answer that does not ask a question for the third time running, or else a search."""
    spent = context.line.asked_twice
    for skill in SKILLS:
        if (decision := skill(context)) and not (spent and spent == decision.question):
            break
    else:
        skill, decision = search, search(context)
    asks = context.has_request or context.unrecorded or context.intents.acts
    asked = context.questions if asks else ()
    decision = replace(decision, skill=skill.__name__, asked=asked or decision.asked)
    if skill is courtesy.say_again:
        return decision  # it has had its admissions and quotes
    decision = limits.with_emergency_number(context, decision)
    return with_quotes(context, decision.after(limits.admissions(context, decision)))
