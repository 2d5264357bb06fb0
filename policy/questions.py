"""Whether a turn asks a stored question. The worse its reply would otherwise be, the lower the bar."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from db.venue import Venue
from language.answers.subjects import asks_only_for, found_in
from language.answers.terms import load_vocabulary
from language.utterance import Scored
from ontology.acts import NAME, ActKind, fold
from ontology.schema import Role
from policy.context import Context
from policy.intents import ABOUT_THE_TIME
from policy.library import Found
from policy.offers import offer
from policy.thresholds import (
    CLEARLY_THE_TOWNS,
    FOR_A_QUESTION,
    FOR_A_REQUEST,
    FOR_A_SEARCH,
    LIKELY,
    SAME_NAME,
    SHORTEST_QUESTION,
    SUGGESTING,
    Bar,
)

_ASKING = (ActKind.ASK, ActKind.REQUEST, ActKind.CONFIRM, ActKind.IS_OPEN, ActKind.WHEN)


class Stored(NamedTuple):
    """The answer that a turn gets, or is asked about."""

    found: Found
    venue: Venue | None  # whose answer it is
    is_sure: bool
    is_whole: bool  # whether the turn holds nothing else, so that any search read into it was a mistake


def look_up(context: Context) -> Stored | None:
    """The stored answer to the turn's words, if it beats the reply that the turn would otherwise get."""
    text, venue, slots = _words(context)[0].text, venue_asked_about(context), context.ontology.by_name
    asked = [*context.asked_slots, *context.unrecorded]
    if context.intents.has(*ABOUT_THE_TIME):
        asked.append(context.ontology.slot_or_usual(Role.HOURS))
    values = [venue.values(slot) if venue else () for slot in asked]
    asks = any(context.understood.kind_score(kind) > LIKELY for kind in _ASKING) or bool(context.unrecorded)
    bar = _bar(context, is_unanswered=asks and bool(venue) and not all(values))
    if bar is not FOR_A_QUESTION and not context.intents.acts and len(text.split()) < SHORTEST_QUESTION:
        return None
    fields, known = [slots[slot] for slot in asked if slot in slots], " ".join(map(" ".join, values))
    is_for_fields = bool(venue and fields and asks_only_for(text, fields, known, venue.name))
    if fields and context.last.waiting and context.query.wanted and asks_only_for(text, fields, "", ""):
        return None  # "does it have parking?" is about the place that is being sought
    if is_for_fields and any(values) and bar is not FOR_A_QUESTION:
        return None
    # That a venue takes bookings does not make one, and the town's answers are seldom about its fields.
    own_bar = FOR_A_SEARCH if context.intents.has(ActKind.OUT_OF_SCOPE) else bar
    general_bar = FOR_A_SEARCH if is_for_fields else bar
    found = _find(context, venue, venue, own_bar) if venue else None
    if not found or found.p < 1 - CLEARLY_THE_TOWNS:
        found = _better(found, _find(context, None, venue, general_bar), bar)
    if not found:
        return None
    bar = own_bar if found.answer.venue else general_bar
    is_sure, is_whole = found.p >= bar.p, not _holds_more(context, text)
    may_guess = is_whole and bar is FOR_A_QUESTION and (asks or context.intents.has(ActKind.ASK))
    if not (is_sure or (may_guess and _is_worth_suggesting(context, found))):
        return None
    return Stored(found, venue if found.answer.venue else None, is_sure, is_whole)


def _words(context: Context) -> Sequence[Scored]:
    """The turn's own, or those of a question that had to wait for it."""
    question = context.intents.argument(ActKind.ASK)
    has_waited = question and not context.understood.kind_score(ActKind.ASK)
    return [Scored(question, 1.0)] if has_waited or not context.turn.words else context.turn.words


def _bar(context: Context, is_unanswered: bool) -> Bar:
    """What a stored question must reach. `is_unanswered` says that the venue lacks a field asked for."""
    understood, slots = context.understood, context.ontology.by_name
    kind = context.ontology.kind
    if understood.lacks(kind) or kind in context.intents.unlisted or context.intents.has(ActKind.ASK):
        return FOR_A_QUESTION
    if context.describes:  # a flag alone, as in "where can I get wifi?", is hardly a search
        is_a_search = context.venue or not all(slots[slot].is_flag for slot, _ in context.query.wanted)
        return FOR_A_SEARCH if is_a_search else FOR_A_REQUEST
    has_a_venue = context.venue or context.name or context.visit.undecided
    of_no_venue = understood.kind_score(ActKind.REQUEST) > LIKELY and not has_a_venue
    return FOR_A_QUESTION if of_no_venue or is_unanswered else FOR_A_REQUEST


def venue_asked_about(context: Context) -> Venue | None:
    """The venue that the turn names or alone describes, or else the one under discussion."""
    intents = context.intents
    if context.gives_name:
        return context.town.venues.get(offer(context).venue or "")
    if intents.unclear is not None or context.visit.undecided:
        return None
    if intents.has(ActKind.REFER) and not intents.referred:
        return next(iter(context.matches)) if context.matches.count == 1 else None
    seeks_a_kind = any(act[:2] == (ActKind.INFORM, context.ontology.kind) for act in context.understood.best)
    return None if seeks_a_kind and not intents.has(ActKind.ASK) else context.venue


def _find(context: Context, owner: Venue | None, subject: Venue | None, bar: Bar) -> Found | None:
    """Among one venue's answers or the town's. It is not given outright if the turn names some other place.

    What parking costs in town is not what it costs at a venue that the visitor names.
    """
    found = context.library.find(
        owner.id if owner else None, _words(context), context.turn.language, bar.cosine
    )
    if not found or found.share < bar.share or found.meaning < bar.meaning:
        return None
    names = [act.value for act in context.understood.unknown if act.slot == NAME]
    if subject and not owner:
        if not found.has_its_subject:
            return None  # "when are last orders?" is about the bar, and not the last bus
        names += [subject.name] if context.points_at_venue else []
    if found.p == 1 or all(_speaks_of(found, owner, name) for name in names):
        return found
    return None if owner else found._replace(p=min(found.p, SUGGESTING.p))


def _speaks_of(found: Found, owner: Venue | None, name: str) -> bool:
    """Whether a name is the answer's own venue's, misheard, or words of the answer taken for a name."""
    if owner and partial_ratio(fold(name), fold(owner.name)) >= SAME_NAME:
        return True
    terms = load_vocabulary().terms
    named, written = terms(name), terms(f"{found.question} {found.answer.text} {owner.name if owner else ''}")
    return bool(found_in(named, written) @ named.weights >= named.weights.sum() / 2)


def _better(own: Found | None, general: Found | None, bar: Bar) -> Found | None:
    """The venue's answer comes first, unless the town's is much the likelier."""
    if not (own and general):
        return own or general
    return own if own.p + (CLEARLY_THE_TOWNS if own.p >= bar.p else 0) >= general.p else general


def _is_worth_suggesting(context: Context, found: Found) -> bool:
    """Whether to ask "Do you mean…?". A question in another language would not be understood."""
    if (found.answer.language or context.ontology.language) != context.turn.language:
        return False
    return found.p >= SUGGESTING.p and found.share >= SUGGESTING.share and found.has_its_subject


def _holds_more(context: Context, text: str) -> bool:
    """Whether another sentence describes a search, or asks for a field that the question is not about."""
    slots = context.ontology.by_name
    fields = [slot for slot in context.asked_slots if slot in slots and not slots[slot].is_flag]
    has_two_parts = re.search(r"[.?!;,] +\w", text)
    return bool(has_two_parts and (fields or (context.describes and context.intents.has(ActKind.ASK))))
