"""Summary actions (section 3.1 of the paper), and the acts that they stand for."""

from typing import Literal, NamedTuple, Protocol

from ontology.acts import DONTCARE, Act, Acts
from ontology.schema import Ontology
from policy.situation import Situation

SETTLED = 0.8  # a caller who is this surely indifferent is not asked again


class Action(NamedTuple):
    kind: Literal["request", "confirm", "select", "offer"]
    slot: str = ""
    implied: str = ""  # a slot whose likeliest value is confirmed in passing


OFFER = Action("offer")

Features = dict[str, float]
Options = dict[Action, Features]


class Choice(NamedTuple):
    action: Action
    why: str


class Policy(Protocol):
    def choose(self, situation: Situation) -> Choice:
        """One of the actions that `permitted` allows. Any other becomes an offer."""


def summary_actions(ontology: Ontology) -> list[Action]:
    """Three for each slot, and one offer."""
    return [
        *(Action(kind, slot) for slot in ontology.informable for kind in ("request", "confirm", "select")),
        OFFER,
    ]


def open_actions(situation: Situation) -> list[Action]:
    return [action for action in summary_actions(situation.town.ontology) if permitted(action, situation)]


def permitted(action: Action, situation: Situation) -> bool:
    """Whether an action makes sense now, and would not ask the same question a third time running."""
    kind, slot, _ = action
    if kind == "offer":
        return True
    top = situation.top(slot)
    if kind == "request":
        sensible = situation.applies(slot) and not (top.value == DONTCARE and top.p > SETTLED)
    else:
        sensible = bool(top.runner_up if kind == "select" else top.value)
    before, last = situation.memory.questions
    return sensible and not (last and last == before and last == question(Action(kind, slot), situation))


def explained(action: Action, situation: Situation) -> Choice:
    kind, slot, _ = action
    top, count = situation.top(slot), situation.matches.count
    if kind == "offer":
        return Choice(action, "No question is worth another turn.")
    if kind == "request":
        return Choice(action, f"{count} venues fit, and {slot} is not settled.")
    if kind == "confirm":
        return Choice(action, f"{slot}={top.value} is only {top.p:.0%} sure.")
    return Choice(action, f"{top.value} and {top.runner_up} are both likely.")


def question(action: Action, situation: Situation) -> Acts:
    """The acts for any action but an offer."""
    kind, slot, implied = action
    top = situation.top(slot)
    if kind == "request":
        acts: Acts = (Act("request", slot),)
    elif kind == "confirm":
        acts = (Act("expl-conf", slot, top.value),)
    else:
        acts = tuple(Act("select", slot, value) for value in sorted((top.value, top.runner_up)))
    return (Act("impl-conf", implied, situation.top(implied).value), *acts) if implied else acts
