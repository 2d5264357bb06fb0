"""Turns that cannot be acted on: silence, noise, and values that the town lacks."""

import math

from db.vocabulary.types import TYPES, groups_of
from ontology.acts import HERE, NAME, Act, ActKind, Acts, Occasion
from ontology.arguments import MEDICAL_PLACES, NEAR_THERE
from ontology.schema import Group, Role
from policy.actions import REQUEST, Action, question
from policy.context import Context
from policy.decision import Decision
from policy.intents import ABOUT_THE_WAY, FREE_TEXT
from policy.mask import permitted
from policy.offers import other_kinds
from policy.routes import NO_POSITIONS, UNKNOWN_POSITION, metres_between, starting_point
from policy.skills.courtesy import ANYTHING_ELSE
from policy.skills.search import chosen
from policy.thresholds import (
    DECLINED_BEFORE_ASKING,
    FEW_VENUES,
    MOST_LISTED,
    MOST_NAMES_TRIED,
    MOST_SILENCES,
    UNDERSTOOD,
)


def unknown_value(context: Context) -> Decision | None:
    """An apology for a value that the town lacks, or a question if it is a part of some venues' names."""
    if not (unknown := context.understood.unknown):
        return _still_unknown(context)
    acts = tuple(Act(ActKind.CANTHELP, slot, value) for _, slot, value in unknown)
    kind = context.ontology.kind
    if context.visit.beyond_dstc and {act.slot for act in unknown}.isdisjoint([NAME, kind]):
        acts += tuple(Act(ActKind.CANTHELP, kind, value) for value in _kinds_meant(context))
    names = _names_with(context, unknown[0]) if context.turn.source == "words" else []
    asking = ActKind.SELECT if names[1:] else ActKind.EXPLICIT_CONFIRM
    question = tuple(Act(asking, NAME, name) for name in names)
    if not names or question in context.line.questions:  # a guess that was passed over is not put again
        others = other_kinds(context, tuple(act[1:] for act in unknown if act.slot == kind))
        occasion = Occasion.NONE if others else _referral(unknown, kind)
        return Decision(acts + others, "The town has no such value.", occasion=occasion)
    # That a bar is called The Pharmacy does not give the town a pharmacy.
    is_chance = unknown[0].slot != NAME and len(unknown[0].value.split()) == 1
    why, postponed = "That is only a part of a venue's name.", context.intents.questions
    if unknown[0].kind == ActKind.NEAR:
        wishes = [act for act in context.understood.best if act.kind == ActKind.INFORM]
        postponed = (*wishes, *context.intents.acts, NEAR_THERE)
    occasion = Occasion.NONE if names[1:] else Occasion.WHICH
    asked = tuple(act for act in context.understood.best if act.kind == ActKind.REQUEST)
    guess = Decision(question, why, occasion=occasion, asked=asked, postponed=postponed)
    return guess.after(acts if is_chance else ())


def _still_unknown(context: Context) -> Decision | None:
    """The apology again, for a question about the place that was not found. The rest would find another."""
    last = context.last
    was_lost = last.skill == unknown_position.__name__ and context.visit.beyond_dstc
    was_not_found = was_lost or (last.skill == unknown_value.__name__ and not last.question)
    if not (was_not_found and context.has_request) or context.intents.anchor or context.points_at_venue:
        return None
    # Once, "its number?" is about a name that was plainly said, rather than about the venues before it.
    is_just_named = context.turn.is_clear and not last.asked and last.acts[0][:2] == (ActKind.CANTHELP, NAME)
    has_a_venue = context.keeps_venue or context.visit.undecided
    moves_on = context.describes or context.intents.has(ActKind.REFER) or context.said(ActKind.REQALTS)
    if moves_on or not (is_just_named or (context.query.wanted and not has_a_venue)):
        return None
    apology = tuple(act for act in last.acts if act.kind in (ActKind.CANTHELP, ActKind.ROUTE))
    return Decision(apology, "There is no such place to ask about.", occasion=last.occasion)


def _kinds_meant(context: Context) -> list[str]:
    """Those that are sought, unless the unknown value is a food and they are not for eating in."""
    ontology = context.ontology
    kinds = [value for slot, value in context.query.wanted if slot == ontology.kind]
    if not context.understood.lacks(ontology.slot_for(Role.CUISINE)):
        return kinds
    return [kind for kind in kinds if not {Group.SEE, Group.STAY}.intersection(groups_of(kind))]


def _referral(unknown: Acts, kind: str) -> Occasion:
    """Nobody who needs a toilet or a doctor can try another kind of place, so they are told whom to ask."""
    kinds = [act.value for act in unknown if act.slot == kind]
    if not kinds or Group.SEE in groups_of(TYPES.meaning(kinds[0]) or ""):
        return Occasion.NONE
    return Occasion.EMERGENCY if kinds[0] in MEDICAL_PLACES else Occasion.ASK_THEM


def _names_with(context: Context, unknown: Act) -> list[str]:
    """A few venues that have the words in their names, and meet whatever else the turn says."""
    town = context.town
    is_a_point = unknown.kind == ActKind.NEAR
    if unknown.slot not in (NAME, "" if is_a_point else context.ontology.kind):
        return []
    said = () if is_a_point else context.understood.best  # what is sought need not be like the point
    stated = tuple((slot, value) for kind, slot, value in said if kind == ActKind.INFORM)
    named = town.named_with(unknown.value, MOST_NAMES_TRIED)
    fitting = [venue for venue in named if not town.unmet(venue, stated)]
    if origin := starting_point(context):
        fitting.sort(key=lambda venue: metres_between(origin, venue) or math.inf)
    names = [venue.name for venue in fitting if not (origin and origin.venue == venue.id)]
    return names[:MOST_LISTED]


def unknown_position(context: Context) -> Decision | None:
    """ "Near here", or near anything else, when nothing says where that is."""
    if not context.intents.lost or context.intents.has(*ABOUT_THE_WAY, *FREE_TEXT):
        return None
    if context.matches.count == 1 and context.query.wanted and context.visit.beyond_dstc:
        return None  # the only one is the nearest
    if not (context.town.extent or context.ontology.slot_for(Role.LANDMARK) in context.ontology.informable):
        return Decision((NO_POSITIONS,), "No point would help, as no venue has coordinates.")
    is_here = all(act.value == HERE for act in context.intents.of(ActKind.NEAR))
    occasion = Occasion.NONE if is_here else Occasion.NO_VENUE
    return Decision((UNKNOWN_POSITION,), "There is no point to measure from.", occasion=occasion)


def silence(context: Context) -> Decision | None:
    if not (silences := context.line.silences):
        return None
    if silences >= MOST_SILENCES:
        why = f"The caller was silent {silences} times running."
        return Decision((Act(ActKind.BYE),), why, occasion=Occasion.GIVE_UP)
    return Decision((Act(ActKind.CANTHEAR), *_prompt(context)), "The caller was silent.")


def not_understood(context: Context) -> Decision | None:
    """A request to repeat, if too little of the list means anything."""
    understood = context.understood
    if sum([score for acts, score in understood.hypotheses if acts]) >= UNDERSTOOD:
        return None
    if (
        context.intents.asides
        or context.intents.unlisted
        or (context.unrecorded and (context.means_venue or context.visit.beyond_dstc))
    ):
        return None
    is_foreign = any(act.value and act.slot not in context.ontology.by_name for act in understood.ignored)
    if is_foreign and _is_leading(context):
        return Decision(ANYTHING_ELSE, "That means nothing here, so hearing it again would not help.")
    return Decision((Act(ActKind.REPEAT), *_prompt(context)), "Nothing was understood.")


def lost_wish(context: Context) -> Decision | None:
    """A visitor who keeps turning venues down on a bad line may want something that was never heard."""
    errand = context.errand
    if len(errand.declined) < DECLINED_BEFORE_ASKING or context.matches.count <= FEW_VENUES:
        return None
    if not context.said(ActKind.REQALTS) or context.has_content or context.last.question:
        return None
    unasked = [Action(REQUEST, slot) for slot in context.possibly_lost if slot not in errand.asked]
    if action := next((action for action in unasked if permitted(action, context)), None):
        return Decision(question(action, context), "Several venues were turned down, so a wish may be lost.")
    return None


def _is_leading(context: Context) -> bool:
    """Whether it is the visitor who asks the questions, as it is once a venue is on offer."""
    return context.venue is not None and not context.line.misses and not context.last.question


def _prompt(context: Context) -> Acts:
    """A question to follow "I didn't catch that", unless the visitor is leading."""
    if _is_leading(context):
        return ()
    is_stuck = context.line.misses and not context.last.question
    return chosen(context).question or (ANYTHING_ELSE if is_stuck else ())
