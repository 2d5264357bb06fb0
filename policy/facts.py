"""What is said about a venue. Every fact comes from its row, and an unknown field is said to be unknown."""

from msgspec.structs import replace

from db.index import Pairs
from db.venue import Venue
from ontology.acts import HERE, Act
from policy.memory import Decision, rules_out
from policy.situation import LIKELY, Situation

WORTH_ANSWERING = 0.15  # a needless answer costs a few words; a missing one costs a turn
WORTH_MENTIONING = 0.05
LONGEST_UNASKED = 200  # characters
ALWAYS_SAID = ("type", "area")
MORE_DETAIL = ("comment", "signature", "addr", "phone")


def describe(situation: Situation, venue: Venue, search: Pairs, extras: tuple[str, ...] = ()) -> Decision:
    """Introduce a venue: how it meets the search, whatever the caller has asked, and any extras."""
    acts = [Act("offer", "name", venue.name)]
    asked = questions(situation)
    for slot, value in search:
        if slot != "name" and value != HERE and slot not in asked:
            acts += [act for act in _facts(venue, slot) if act.value == value] or _facts(venue, slot)
    told = {act.slot for act in acts}.union(asked)
    for slot, _ in situation.refused:
        if slot not in told:
            acts += _facts(venue, slot)
            told.add(slot)
    # A slot that has come up is mentioned, so that the caller can object if it was misheard.
    heard_of = [slot for slot, top in situation.tops.items() if top.p > WORTH_MENTIONING]
    for slot in (*ALWAYS_SAID, *heard_of, *situation.memory.asked, *extras):
        if slot not in told and venue.values(slot):
            acts += _facts(venue, slot)
            told.add(slot)
    decision = _with_answers(situation, venue, search, acts, asked)
    if situation.by_distance and venue.lat is not None and venue is not situation.venue:
        return replace(decision, occasion="next" if situation.memory.wants_another else "nearest")
    return decision


def introduction(situation: Situation, venue: Venue) -> tuple[str, ...]:
    """What else to say of a venue that the caller has only named, as in "tell me about Rosa's"."""
    brief = sum(map(len, venue.values("comment"))) <= LONGEST_UNASKED
    return ("comment",) if brief and not questions(situation) else ()


def answer(situation: Situation, venue: Venue, search: Pairs) -> Decision:
    """Go on with the venue under discussion."""
    asked = questions(situation)
    if not asked and situation.said("reqmore") > LIKELY:
        asked = [slot for slot in MORE_DETAIL if venue.values(slot)][:2]
    if not asked:
        return describe(situation, venue, search)
    return _with_answers(situation, venue, search, [Act("offer", "name", venue.name)], asked)


def questions(situation: Situation) -> list[str]:
    """The slots that the caller may have asked about."""
    checked = [
        act.slot for act, p in situation.heard.items() if act.kind == "confirm" and p > WORTH_ANSWERING
    ]
    requested = [slot for slot, p in situation.belief.requested.items() if p > WORTH_ANSWERING]
    return list(dict.fromkeys([*checked, *requested]))


def _with_answers(
    situation: Situation, venue: Venue, search: Pairs, acts: list[Act], asked: list[str]
) -> Decision:
    for slot in asked:
        acts += _facts(venue, slot)
    questions = [(slot, value) for _, slot, value in situation.checks if value != HERE]
    if any(rules_out(venue, *pair) for pair in questions):
        acts.insert(0, Act("negate"))
    elif questions and all(venue.has(*pair) for pair in questions):
        acts.insert(0, Act("affirm"))
    return Decision(tuple(acts), venue.id, search)


def _facts(venue: Venue, slot: str) -> list[Act]:
    if slot == "name":
        return []
    known = [Act("inform", slot, value) for value in venue.values(slot)]
    return known or [Act("canthelp.missing_slot_value", slot, venue.name)]
