"""The system's act m, factored by slot."""

from msgspec import Struct

from ontology.acts import DONTCARE, ActKind, Acts, slot_in_question
from ontology.schema import Ontology
from tracker.belief import OTHER
from tracker.parameters import Context


class Prompt(Struct, frozen=True, gc=False):
    """What the system has just done about one slot."""

    context: Context
    voiced: tuple[str, ...] = ()  # the values that it said
    agreeing: tuple[str, ...] = ()  # the goals that those values do not contradict


class Prompts(Struct, frozen=True, eq=False):
    by_slot: dict[str, Prompt]
    elsewhere: Prompt  # for every other slot
    focus: Context  # that of the slot in question, if there is one
    takes_yes_or_no: bool  # whether either could be about a value


_CONTEXTS: dict[str, Context] = {
    ActKind.INFORM: "offered",
    ActKind.CANTHELP: "failed",
    ActKind.CANTHELP_EXCLUDING: "failed",
    ActKind.IMPLICIT_CONFIRM: "implied",
    ActKind.REQUEST: "asked",
    ActKind.SELECT: "choice",
    ActKind.EXPLICIT_CONFIRM: "confirmed",
}
_ELSEWHERE: dict[str, Context] = {
    **dict.fromkeys((ActKind.REQUEST, ActKind.SELECT, ActKind.EXPLICIT_CONFIRM), "other question"),
    **dict.fromkeys((ActKind.CANTHELP, ActKind.CANTHELP_EXCLUDING), "other failure"),
    ActKind.OFFER: "other offer",
    ActKind.WELCOME: "opening",
}


def read_prompts(system: Acts, ontology: Ontology) -> Prompts:
    """Each slot's context. A kind of act that is in neither table says nothing about any goal."""
    by_slot: dict[str, Prompt] = {}
    for kind, name, value in system:
        if kind in _CONTEXTS and (slot := ontology.informable.get(name)):
            earlier = by_slot.get(name)
            voiced = earlier.voiced if earlier and earlier.context == _CONTEXTS[kind] else ()
            if value and kind != ActKind.CANTHELP_EXCLUDING:
                voiced = (*voiced, slot.spelling(value) or OTHER)
            agreeing = (*voiced, DONTCARE) if kind == ActKind.INFORM else voiced
            by_slot[name] = Prompt(_CONTEXTS[kind], voiced, agreeing)
    # "Any other wishes, such as the area?" is a question that any slot may answer.
    kinds = {ActKind.REQUEST if kind == ActKind.REQMORE and slot else kind for kind, slot, _ in system}
    elsewhere = Prompt(next((context for kind, context in _ELSEWHERE.items() if kind in kinds), "open"))
    takes_yes_or_no = any(
        prompt.context in ("confirmed", "implied")
        or (prompt.context == "asked" and ontology.informable[name].is_flag)
        for name, prompt in by_slot.items()
    )
    focus = by_slot.get(slot_in_question(system), elsewhere).context
    return Prompts(by_slot, elsewhere, focus, takes_yes_or_no)
