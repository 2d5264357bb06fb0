"""BUDS-HDC, the hand-crafted policy of section 4 of the paper."""

from collections.abc import Iterator

from ontology.acts import DONTCARE
from policy.actions import OFFER, Action, Choice, permitted
from policy.situation import Situation

ACCEPT = 0.8
CONFIRM = 0.5
SELECT = 0.4

FEW_VENUES = 3
ENOUGH_CONSTRAINTS = 4
MOST_QUESTIONS = 4  # about one slot, before the policy stops requesting it


class HandCrafted:
    def choose(self, situation: Situation) -> Choice:
        for choice in self._questions(situation):
            if permitted(choice.action, situation):
                return choice
        return Choice(OFFER, "Nothing that would change the offer is left to ask.")

    def _questions(self, situation: Situation) -> Iterator[Choice]:
        """In the paper's order: implicit confirm, confirm, select, request."""
        named = situation.top("name").p >= SELECT and situation.top("name").value != DONTCARE
        tops = {"name": situation.top("name")} if named else situation.tops
        unsure = {
            slot: top for slot, top in tops.items() if SELECT <= top.p <= ACCEPT and top.value != DONTCARE
        }
        missing = None if named else next(self._missing(situation), None)
        for slot, top in unsure.items():
            if top.p > CONFIRM:
                why = f"{slot}={top.value} is only {top.p:.0%} sure"
                if missing and situation.matches.count:
                    yield Choice(Action("request", missing, slot), f"{why}, and {missing} is not known yet.")
                yield Choice(Action("confirm", slot), f"{why}.")
        for slot, top in unsure.items():
            if top.runner_up_p > top.p / 4:
                yield Choice(Action("select", slot), f"{top.value} and {top.runner_up} are both likely.")
            yield Choice(Action("confirm", slot), f"{slot}={top.value} is only {top.p:.0%} sure.")
        for slot in () if named else self._missing(situation):
            yield Choice(
                Action("request", slot), f"{situation.matches.count} venues fit, and {slot} splits them."
            )

    def _missing(self, situation: Situation) -> Iterator[str]:
        """The slots to request, while there is too little information for a recommendation."""
        memory, matches = situation.memory, situation.matches
        browsing = situation.venue is not None and dict(memory.search).get("type") == dict(
            situation.wanted
        ).get("type")
        answered = sum([top.p > CONFIRM for top in situation.tops.values()])
        if situation.wanted and (matches.count <= FEW_VENUES or browsing):
            return
        for slot in situation.town.ontology.constraints if answered < ENOUGH_CONSTRAINTS else ():
            if (
                situation.top(slot).p < SELECT
                and memory.asked.get(slot, 0) < MOST_QUESTIONS
                and situation.worth_asking(slot, matches)
                and permitted(Action("request", slot), situation)
            ):
                yield slot
