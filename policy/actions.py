"""Summary actions (section 3.1 of the paper), and the acts that they stand for."""

from enum import StrEnum
from typing import NamedTuple, Protocol

from ontology.acts import Act, ActKind, Acts
from ontology.schema import WHEREABOUTS, Ontology, Role
from policy.situation import Situation
from policy.thresholds import MOST_EXAMPLES


class ActionKind(StrEnum):
    REQUEST = "request"
    CONFIRM = "confirm"
    SELECT = "select"
    OFFER = "offer"
    REPEAT = "repeat"  # not one of the paper's
    INVITE = "invite"  # nor is this: "Do you have any other wishes, such as the area?"


class Action(NamedTuple):
    kind: ActionKind
    slot: str = ""
    implied: str = ""  # a slot whose likeliest value is confirmed in passing


REQUEST, CONFIRM, SELECT = ActionKind.REQUEST, ActionKind.CONFIRM, ActionKind.SELECT
OFFER, REPEAT, INVITE = Action(ActionKind.OFFER), Action(ActionKind.REPEAT), Action(ActionKind.INVITE)

Features = dict[str, float]
Options = dict[Action, Features]


class Choice(NamedTuple):
    action: Action
    why: str


class Chooser(Protocol):
    def choose(self, situation: Situation) -> Choice:
        """One of the actions that `policy.mask.permitted` allows."""


def summary_actions(ontology: Ontology) -> list[Action]:
    """Three for each slot, and one offer."""
    questions = [Action(kind, slot) for slot in ontology.informable for kind in (REQUEST, CONFIRM, SELECT)]
    return [*questions, OFFER]


def explained(action: Action, situation: Situation) -> Choice:
    """The action with its reason, in a sentence."""
    kind, slot, implied = action
    top = situation.top(slot)
    if action == OFFER:
        return Choice(action, "No question is worth another turn.")
    if action == REPEAT:
        return Choice(action, "Too little of that was clear.")
    if action == INVITE:
        return Choice(action, f"{situation.matches.count} venues fit, and a wish may be still to come.")
    if kind == REQUEST:
        aside = f" {implied} is only {situation.top(implied).p:.0%} sure." if implied else ""
        return Choice(action, f"{situation.matches.count} venues fit, and {slot} is not settled.{aside}")
    if kind == CONFIRM:
        return Choice(action, f"{slot}={top.value} is only {top.p:.0%} sure.")
    return Choice(action, f"{top.value} and {top.runner_up} are both likely.")


def examples(situation: Situation) -> list[str]:
    """The slots that an invitation names: a few that are unsettled, and that most visitors care about."""
    slots = situation.ontology.informable
    places = WHEREABOUTS if situation.visit.is_located else (Role.LANDMARK,)  # they get the nearest
    usual = [slot for slot in situation.splits if slots[slot].role not in (*places, Role.FLAG)]
    return [s for s in usual if s not in situation.settled and situation.applies(s)][:MOST_EXAMPLES]


def question(action: Action, situation: Situation) -> Acts:
    """The acts for any action but an offer."""
    kind, slot, implied = action
    top = situation.top(slot)
    if action == INVITE:
        return tuple([Act(ActKind.REQMORE, slot) for slot in examples(situation)])
    if kind == CONFIRM:
        acts: Acts = (Act(ActKind.EXPLICIT_CONFIRM, slot, top.value),)
    elif kind == SELECT:
        acts = tuple(Act(ActKind.SELECT, slot, value) for value in sorted((top.value, top.runner_up)))
    else:
        acts = (Act(ActKind.REQUEST if kind == REQUEST else ActKind.REPEAT, slot),)
    return (Act(ActKind.IMPLICIT_CONFIRM, implied, situation.top(implied).value), *acts) if implied else acts
