"""The hand-crafted policy of section 4 of the paper. `hdc`, `buds-hdc-mlua` and `buds-hdc` all use it."""

from collections.abc import Iterator

from ontology.acts import DONTCARE, NAME
from policy.actions import CONFIRM, OFFER, REQUEST, SELECT, Action, Choice, Chooser, explained
from policy.choosers.learning import Tracking
from policy.goals import accepted
from policy.mask import permitted, still_to_ask
from policy.situation import Situation
from policy.thresholds import ENOUGH_SLOTS, FEW_VENUES

# The paper's thresholds.
ACCEPT_ABOVE = 0.8
CONFIRM_ABOVE = 0.5
SELECT_ABOVE = 0.4

_RIVAL_SHARE = 0.25  # of the top value's probability, above which the runner-up is offered as a choice


class HandCrafted:
    def __init__(self, accept: float = ACCEPT_ABOVE) -> None:
        self._accept = accept

    def choose(self, situation: Situation) -> Choice:
        questions = (action for action in self._questions(situation) if permitted(action, situation))
        return explained(next(questions, OFFER), situation)

    def _questions(self, situation: Situation) -> Iterator[Action]:
        """Until a venue can be offered, in the paper's order: implicit confirm, confirm, select, request."""
        name = situation.top(NAME)
        tops = {NAME: name} if name.p >= SELECT_ABOVE and name.value != DONTCARE else situation.tops
        doubtful = [(slot, top) for slot, top in tops.items() if SELECT_ABOVE <= top.p <= self._accept]
        unsure = {slot: top for slot, top in doubtful if top.value != DONTCARE}
        missing = still_to_ask(situation)
        if not missing and NAME not in unsure and self._sufficient(situation):
            return
        for slot, top in unsure.items():
            if top.p > CONFIRM_ABOVE:
                if missing and slot != NAME:
                    yield Action(REQUEST, missing[0], slot)
                yield Action(CONFIRM, slot)
        for slot, top in unsure.items():
            yield Action(SELECT if top.runner_up_p > _RIVAL_SHARE * top.p else CONFIRM, slot)
        for slot in missing:
            yield Action(REQUEST, slot)

    def _sufficient(self, situation: Situation) -> bool:
        """Whether the accepted values alone are enough for a recommendation."""
        known = sum([top.p > self._accept for top in situation.tops.values()])
        left = situation.search(accepted(situation.tops, self._accept)).count
        return bool(situation.matches.count) and (known >= ENOUGH_SLOTS or left <= FEW_VENUES)


class OfferAtOnce:
    """The baseline that a learned policy has to beat: it offers as soon as the mask allows."""

    def choose(self, situation: Situation) -> Choice:
        return explained(next((Action(REQUEST, slot) for slot in still_to_ask(situation)), OFFER), situation)


HAND_CRAFTED: dict[str, tuple[Tracking, Chooser]] = {
    # It does better when it trusts a known slot than when it confirms.
    "hdc": ("slots", HandCrafted(accept=0.7)),
    "buds-hdc-mlua": ("most likely act", HandCrafted()),
    "buds-hdc": ("buds", HandCrafted()),
    "buds-offer": ("buds", OfferAtOnce()),
}
