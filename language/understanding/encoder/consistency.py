"""The encoder weighs each act apart from the others. These rules make one hypothesis of them."""

from collections import Counter
from collections.abc import Iterator

from language.understanding.encoder.scheme import COURTESIES
from ontology.acts import BARE, DONTCARE, HERE, NAME, THIS, Act, ActKind, Acts, slot_in_question
from ontology.arguments import POSITION, Comparison, Position
from ontology.schema import Ontology, Role

_NO_PREFERENCE = Act(ActKind.INFORM, THIS, DONTCARE)
_STATING = (ActKind.INFORM, ActKind.EITHER, ActKind.CONFIRM)
_EXTREMES = (Comparison.CHEAP, Comparison.EXPENSIVE)
_ALONE = (ActKind.BYE, ActKind.HELP, ActKind.REPEAT)  # a visitor who asks for more means none of these


def consistent(acts: Acts, system: Acts, ontology: Ontology) -> Acts:
    if BARE[ActKind.EMERGENCY] in acts:
        return (BARE[ActKind.EMERGENCY],)
    if _declines_to_choose(acts, system, ontology):
        return (_NO_PREFERENCE, *(act for act in acts if act.kind == ActKind.RECOMMEND))
    acts = _without_lone_pairs(acts)
    if len(ends := [act for act in acts if act.kind == ActKind.DENY and act.value in _EXTREMES]) == 2:
        middle = Act(ActKind.INFORM, ends[0].slot, "moderate")  # "not too dear, but not too cheap"
        acts = (*(act for act in acts if act not in ends), middle)
    dropped = set(_contradicted(acts, slot_in_question(system)))
    return tuple(dict.fromkeys(act for act in acts if act not in dropped))


def _declines_to_choose(acts: Acts, system: Acts, ontology: Ontology) -> bool:
    """Asked what kind of food they would like, the visitor says "no" or "whatever you recommend"."""
    if acts not in ((BARE[ActKind.NEGATE],), (BARE[ActKind.RECOMMEND],)):
        return False
    asked = [ontology.informable.get(act.slot) for act in system if act.kind == ActKind.REQUEST]
    return any(slot and slot.role not in (Role.FLAG, Role.NAME, Role.KIND) for slot in asked)


def _without_lone_pairs(acts: Acts) -> Acts:
    """An `either` with no other value, or an `also` with no first errand, is an inform."""
    alternatives = Counter(act.slot for act in acts if act.kind == ActKind.EITHER)
    has_errand = any(act.kind == ActKind.INFORM for act in acts)
    return tuple(
        act._replace(kind=ActKind.INFORM)
        if (act.kind == ActKind.EITHER and alternatives[act.slot] == 1)
        or (act.kind == ActKind.ALSO and act.slot and not has_errand)
        else act
        for act in acts
    )


def _contradicted(acts: Acts, asked: str) -> Iterator[Act]:
    kinds = [act.kind for act in acts]
    stated = {act.slot for act in acts if act.kind in _STATING and act.value != DONTCARE}
    informed = {act.slot for act in acts if act.kind == ActKind.INFORM} - {THIS}
    browsed = {act.slot for act in acts if act.kind == ActKind.BROWSE}
    yield from (Act(ActKind.INFORM, slot, DONTCARE) for slot in stated)
    yield from (Act(ActKind.REQUEST, slot) for slot in (stated | browsed) - {NAME})
    if asked in informed | stated or (informed and not asked):
        yield _NO_PREFERENCE
    if kinds.count(ActKind.ALSO) > 1 or not stated:
        yield Act(ActKind.ALSO)  # one more place must be described, and "a hotel and a pub" already is two
    if ActKind.NEAR in kinds:
        yield from (act for act in acts if act.value == HERE)
    if kinds.count(ActKind.NEAR) > 1:
        yield Act(ActKind.NEAR, POSITION, Position.CURRENT)  # "near that hotel"
    if Act(ActKind.COMPARE, "by", Comparison.CHEAP) in acts:  # "too expensive"
        yield from (act for act in acts if act.kind == ActKind.INFORM and act.value == Comparison.EXPENSIVE)
    if any(kind not in (*COURTESIES, *_ALONE) for kind in kinds):
        yield from (BARE[kind] for kind in _ALONE)
    if any(act.slot for act in acts):
        yield BARE[ActKind.CANCEL]
