"""Questions that a turn takes up from the one before, and those that a venue's fields answer."""

from msgspec.structs import replace

from dialogue.interpreting.meaning import REQALTS, Meaning
from language.answers.subjects import fields_asked, subject_of
from ontology.acts import NAME, Act, ActKind
from ontology.arguments import POSITION, SAME_QUESTION, TEXT
from ontology.schema import Role, Slot
from policy.intents import ABOUT_THE_TIME, ABOUT_THE_WAY
from policy.routes import UNKNOWN_ORIGIN

_ANSWERING = (ActKind.INFORM, ActKind.REFER, ActKind.AFFIRM)
_ASIDES = (ActKind.ACK, ActKind.THANKYOU, ActKind.REQALTS)
_ASKED_LOOSELY = (Role.TARIFF, Role.PRICE, Role.HOURS, Role.ADDRESS, Role.PHONE, Role.OTHER)
_UNANSWERED = (ActKind.MISSING_VALUE, ActKind.NO_ANSWER)


def postponed(turn: Meaning) -> None:
    """A question that had to wait is taken up, unless the visitor has moved on to another."""
    if turn.intents.questions:
        return
    gives_a_start = turn.intents.has(ActKind.NEAR) or turn.states(turn.ontology.slot_for(Role.LANDMARK))
    if gives_a_start and UNKNOWN_ORIGIN in turn.said.acts and not turn.states(turn.ontology.kind):
        turn.intend(*[act for act in turn.said.asked if act.kind in (*ABOUT_THE_WAY, ActKind.COMPARE)])
    elif any(act.kind in _ANSWERING for act in turn.heard.best):
        turn.intend(*turn.said.postponed)


def of_another_venue(turn: Meaning) -> None:
    """ "And the Tate?" asks again what was just answered of another venue, though not for a yes or a no."""
    said, acts = turn.said, [act for act in turn.heard.best if act.kind not in _ASIDES]
    only_names = len(acts) == 1 and (acts[0] in turn.names or acts[0][:2] == (ActKind.REFER, POSITION))
    was_answered = said.venue and not any(a.kind in _UNANSWERED or a == UNKNOWN_ORIGIN for a in said.acts)
    if not (turn.visit.in_words and only_names and was_answered) or acts[0].value in _names(turn):
        return
    for act in said.asked:
        if act.kind in (ActKind.REQUEST, ActKind.CONFIRM):
            turn.add(Act(ActKind.REQUEST, act.slot))
        elif act.kind in (*ABOUT_THE_WAY, ActKind.NEAR, ActKind.WHEN):
            turn.intend(act)
        elif act.kind == ActKind.IS_OPEN:
            turn.add(Act(ActKind.REQUEST, turn.ontology.slot_or_usual(Role.HOURS)))


def one_that_does(turn: Meaning) -> None:
    """ "Find me one that does" makes a wish of what was just asked."""
    if SAME_QUESTION not in turn.intents.acts:
        return
    turn.drop(SAME_QUESTION)
    turn.add(REQALTS)
    asked, slots = turn.said.asked, turn.ontology.by_name
    if any(
        act.kind in ABOUT_THE_TIME and act.slot in ("", turn.ontology.slot_for(Role.HOURS)) for act in asked
    ):
        times = [act for act in asked if act.kind == ActKind.WHEN and act.slot != "edge"]
        turn.intend(*(times or [Act(ActKind.WHEN, "time", "now")]))
    for kind, slot, value in asked:
        is_a_flag = kind == ActKind.REQUEST and (slot not in slots or slots[slot].is_flag)
        if kind == ActKind.ASK and value:
            turn.intend(Act(ActKind.WISH, TEXT, subject_of(value, " ".join(_names(turn)))))
        elif (is_a_flag or kind == ActKind.CONFIRM) and slot != NAME:
            _want(turn, slot, value or "true")


def for_a_field(turn: Meaning) -> None:
    """A question that a field of the venue answers is a request for it, whatever the town calls the field."""
    question, ontology = turn.intents.argument(ActKind.ASK), turn.ontology
    venue = turn.town.venues.get(turn.visit.errand.venue or "")
    is_elsewhere = any(act.slot == NAME for act in turn.heard.unknown)
    if not (question and (venue or turn.names or turn.visit.undecided)) or is_elsewhere:
        return
    pointing = [act.value for act in turn.intents.of(ActKind.REFER)]
    name = next((act.value for act in turn.names), venue.name if venue else "")
    usual = [Slot(ontology.slot_or_usual(role)) for role in (Role.TARIFF, Role.HOURS)]
    slots = {slot.name: slot for slot in (*usual, *ontology.slots) if slot.role in _ASKED_LOOSELY}
    known = " ".join([*pointing, *(venue.values(ontology.kind) if venue else ())])
    named = fields_asked(question, slots.values(), name, known)
    if fields := [field for field, is_all in named.items() if is_all]:
        turn.drop(*turn.intents.of(ActKind.ASK))
        turn.heard = replace(turn.heard, unknown=())
        turn.add(*[Act(ActKind.REQUEST, field) for field in fields])


def _want(turn: Meaning, slot: str, value: str) -> None:
    searchable = turn.ontology.informable.get(slot)
    if searchable and searchable.spelling(value):
        turn.accept(slot, value)
    elif value == "true":
        turn.admit(slot)
    else:
        turn.intend(Act(ActKind.WISH, TEXT, value))


def _names(turn: Meaning) -> list[str]:
    """Of the venues that the last reply spoke of, or else of the one under discussion."""
    ids = [offer.venue for offer in turn.said.offers] or [turn.visit.errand.venue or ""]
    return [turn.town.venues[key].name for key in ids if key in turn.town.venues]
