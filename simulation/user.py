"""An agenda-based simulated user, on one errand. It hears the system's acts, and never sees its state."""

import math
from random import Random
from typing import NamedTuple

from db.town import Town
from ontology.acts import BARE, DONTCARE, NAME, THIS, Act, ActKind, Acts
from ontology.schema import Role
from simulation.goals import UserGoal, other_value
from simulation.judge import FAR, Notes

AFFIRM, NEGATE, BYE = BARE[ActKind.AFFIRM], BARE[ActKind.NEGATE], BARE[ActKind.BYE]
HELLO, THANKYOU, REQALTS = BARE[ActKind.HELLO], BARE[ActKind.THANKYOU], BARE[ActKind.REQALTS]

WANTS_ANOTHER = 0.15  # of the first venue that suits
CHANGES_MIND = 0.1  # likewise

_APOLOGIES = (ActKind.CANTHELP, ActKind.CANTHELP_EXCLUDING)
_ASSUMING = (ActKind.EXPLICIT_CONFIRM, ActKind.IMPLICIT_CONFIRM, ActKind.CANTHELP)


class WrongOffers(NamedTuple):
    """How a user takes a venue that fails the goal. `python -m bench.wrong_offers` gives these from DSTC2."""

    gives_up: tuple[float, ...] = (0.04, 0.04, 0.16, 0.32)  # at the first, second, third and any later one
    # The chances of going on with the venue, and never raising the constraint that it fails...
    overlooks_spoken: float = 0.11  # though the offer gave the wrong value
    overlooks_unstated: float = 0.13  # where neither side has mentioned the slot
    overlooks_stated: float = 0.28  # where the user has, and takes it to have been heard
    checks: float = 0.3  # asks about a constraint that an offer left out, rather than states it
    # Carry on past every wrong offer, and keep count of the chance of having done so. The mean reward is much
    # the same and its variance far less, which suits training.
    averaged: bool = False


class UserType(NamedTuple):
    talkative: float  # the chance of adding one more item to a turn
    helpful: float  # of giving the right value along with a "no"
    polite: float  # of spending a turn on a greeting or on thanks
    patience: int  # hangs up at this many setbacks
    wrong_offers: WrongOffers = WrongOffers()


USER_TYPES = {
    "cooperative": UserType(talkative=0.6, helpful=0.9, polite=0.15, patience=10),
    "terse": UserType(talkative=0.1, helpful=0.4, polite=0.0, patience=10),
    "impatient": UserType(talkative=0.7, helpful=0.9, polite=0.0, patience=5),
    "forgiving": UserType(
        0.6, 0.9, 0.15, 10, WrongOffers((0.0,), 0.0, 0.0, 0.0)
    ),  # always puts an offer right
}
MIXED = ("cooperative", "terse", "impatient")


class User:
    """`notes` holds what was said before this errand, if anything was."""

    def __init__(
        self, town: Town, goal: UserGoal, user_type: UserType, rng: Random, notes: Notes | None = None
    ) -> None:
        self.goal = goal
        self.stated: dict[str, str] = {}  # the last value that the user gave or agreed to, by slot
        self.gave_up = False
        self.p_not_lost = 1.0  # to a wrong offer, where those are averaged
        self._town, self._kind, self._type, self._rng = town, town.ontology.kind, user_type, rng
        self._notes = notes or Notes(town.ontology)
        self._stale = "" if NAME in goal.constraints else self._notes.name  # the last errand's venue
        self._agenda = list(goal.constraints)  # the slots still to be mentioned, next first
        self._overlooked: set[str] = set()  # the constraints not held against the venue on offer
        self._to_check: list[str] = []
        self._fussy = NAME not in goal.constraints
        self._setbacks = self._wrong_offers = 0
        self._last: tuple[Acts, Acts] = ((), ())

    def begin(self, reference: Acts = (), meaning: tuple[str, ...] = ()) -> Acts:
        """The first turn of a later errand, in which `reference` stands for the constraints in `meaning`."""
        self.stated |= {slot: self._wants(slot) for slot in meaning}
        self._agenda = [slot for slot in self._agenda if slot not in meaning]
        said = (*(self._tell(self._agenda[0]) if self._agenda else self._requests()), *reference)
        self._last = (), said
        return said

    def respond(self, system: Acts) -> Acts:
        self._setbacks += system == self._last[0]
        said = self._correct(system) or self._answer(system) or self._consider(system) or self._proceed()
        self.gave_up |= self._setbacks >= self._type.patience
        self._last = system, said
        return (BYE,) if self.gave_up else said

    def _correct(self, system: Acts) -> Acts:
        """Object to a value that the system wrongly takes the user to want."""
        for kind, slot, value in system:
            if kind == ActKind.CANTHELP_EXCLUDING or (
                kind in _ASSUMING and slot and self._wants(slot) != value
            ):
                self._setbacks += 1
                if kind in _APOLOGIES:
                    return self._tell(slot)
                if kind == ActKind.EXPLICIT_CONFIRM and not self._chance(self._type.helpful):
                    return (NEGATE,)
                no = Act(ActKind.DENY, slot, value) if value != DONTCARE and self._chance(0.3) else NEGATE
                return (no, *self._tell(slot))
        return ()

    def _answer(self, system: Acts) -> Acts:
        for kind, slot, value in system:
            if kind == ActKind.EXPLICIT_CONFIRM:
                self.stated[slot] = value
                self._agenda = [other for other in self._agenda if other != slot]
                return (AFFIRM, *self._more())
            if kind == ActKind.REQMORE and slot:  # "any other wishes?", with the slot as an example
                unsaid = [s for s, wish in self.goal.constraints.items() if self.stated.get(s) != wish]
                return self._tell(unsaid[0]) if unsaid else (NEGATE,)
            if kind in (ActKind.REQUEST, ActKind.SELECT):
                self._setbacks += slot in self.stated
                first, *rest = self._tell(slot)
                bare = first.value == DONTCARE and self._chance(0.7)
                return (first._replace(slot=THIS) if bare else first, *rest)
        if system[0].kind in (ActKind.REPEAT, ActKind.CANTHEAR):
            self._setbacks += 1
            return self._last[1]
        return (HELLO,) if not self._last[1] and self._chance(self._type.polite) else ()

    def _consider(self, system: Acts) -> Acts:
        """React to an offer, or to hearing that there is nothing to offer."""
        before = self._notes.name
        self._notes.take(system)
        if system[0].kind in _APOLOGIES:
            return self._give_way(system)
        if not any(act.kind == ActKind.OFFER for act in system):
            return ()
        if self._notes.name == self._stale:
            self._setbacks += 1
            self._agenda = list(self.goal.constraints)
            return ()
        landmark = self._town.ontology.slot_for(Role.LANDMARK)
        if FAR in system and landmark in self.goal.constraints and not self.goal.has_match(self._town):
            return self._change(landmark, DONTCARE)
        if is_new := self._notes.name != before:
            self._stale = ""
            self._weigh_new_venue()
        if unmet := self._unmet():
            if self._notes.facts.get(unmet[0]) == set() and not self.goal.has_match(self._town):
                return self._change(unmet[0], DONTCARE)
            self._setbacks += unmet[0] in self.stated or unmet[0] == NAME
            return ()
        if not is_new:
            return ()
        return self._second_thoughts() or ((THANKYOU,) if self._chance(self._type.polite) else ())

    def _weigh_new_venue(self) -> None:
        """A wrong offer uses up patience, and may be taken for a right one."""
        odds, facts = self._type.wrong_offers, self._notes.facts
        wanted = self._notes.left_to_meet(self.goal).constraints
        venues = self._town.called(self._notes.name)
        unmet = min(
            ([s for s, v in wanted.items() if not venue.has(s, v)] for venue in venues),
            key=len,
            default=[NAME],
        )
        if unmet:
            p_gives_up = odds.gives_up[min(self._wrong_offers, len(odds.gives_up) - 1)]
            self._wrong_offers += 1
            if odds.averaged:
                self.p_not_lost *= (1 - p_gives_up) * (1 - math.prod(map(self._p_overlooks, unmet)))
            else:
                self.gave_up |= self._chance(p_gives_up)
        may_overlook = [slot for slot in wanted if not (odds.averaged and slot in unmet)]
        self._overlooked = {slot for slot in may_overlook if self._chance(self._p_overlooks(slot))}
        unspoken = [slot for slot in wanted if slot not in {NAME, *facts, *self._overlooked}]
        self._to_check = [slot for slot in unspoken if self._chance(odds.checks)]
        self._agenda = [slot for slot in unspoken if slot not in self._to_check]

    def _p_overlooks(self, slot: str) -> float:
        """Nobody overlooks the wrong name or kind of place, or being told that a field is unknown."""
        odds, told = self._type.wrong_offers, self._notes.facts.get(slot)
        if slot in (NAME, self._kind):
            return 0.0
        if told is None:
            return odds.overlooks_stated if slot in self.stated else odds.overlooks_unstated
        return odds.overlooks_spoken if told and self._wants(slot) not in told else 0.0

    def _give_way(self, system: Acts) -> Acts:
        """The goal changes only if it truly has no match."""
        if self.goal.has_match(self._town):
            return ()
        slots = [act.slot for act in system if act.kind == ActKind.CANTHELP and act.slot]
        if not slots or any(act.kind == ActKind.EXCEPTION for act in system):
            self.goal = self.goal._replace(rejected=frozenset())
            return ()
        slots = [slot for slot in slots if slot != self._kind] or slots
        slot = slots[0] if self._chance(0.5) else self._rng.choice(slots)
        return self._change(slot, DONTCARE if self._chance(0.5) else self._another(slot))

    def _second_thoughts(self) -> Acts:
        fussy, self._fussy = self._fussy, False
        if fussy and self._chance(WANTS_ANOTHER):
            self.goal = self.goal._replace(rejected=frozenset({self._notes.name}))
            return (REQALTS,)
        slots = [slot for slot in self.goal.constraints if slot != self._kind]
        if fussy and slots and self._chance(CHANGES_MIND):
            slot = self._rng.choice(slots)
            return (REQALTS, *self._change(slot, self._another(slot)))
        return ()

    def _proceed(self) -> Acts:
        """With nothing to react to, take the next step towards the goal."""
        if self._notes.name == self._stale or not self._notes.name:
            self._agenda = self._agenda or list(self.goal.constraints)
            return self._tell(self._agenda[0]) if self._agenda else (REQALTS,)
        if unmet := self._unmet():
            return (REQALTS,) if self._notes.name in self.goal.rejected else self._tell(unmet[0])
        facts = self._notes.facts
        self._agenda = [slot for slot in self._agenda if slot not in facts and slot != NAME]
        if self._agenda:
            return self._tell(self._agenda[0])
        for slot in self._to_check:
            if slot in self.goal.constraints and slot not in facts:
                return (Act(ActKind.CONFIRM, slot, self._wants(slot)),)
        return self._requests() or ((THANKYOU, BYE) if self._chance(0.5) else (BYE,))

    def _requests(self) -> Acts:
        known = self._notes.about.get(self.goal.constraints.get(NAME, self._notes.name), {})
        asks = [Act(ActKind.REQUEST, slot) for slot in self.goal.requests if slot not in known]
        return (*asks[:1], *[act for act in asks[1:] if self._chance(self._type.talkative)])

    def _unmet(self) -> list[str]:
        """The slots in which the user has noticed that the venue on offer falls short."""
        name = self._notes.name
        facts = self._notes.facts | {NAME: {name}}
        wanted = self._notes.left_to_meet(self.goal).constraints
        unmet = [s for s, value in wanted.items() if value not in facts.get(s, [value])]
        return [NAME] if name in self.goal.rejected else [s for s in unmet if s not in self._overlooked]

    def _tell(self, slot: str) -> Acts:
        """Say what is wanted of a slot. Asked about one that is beside the point, say what the point is."""
        constraints = self.goal.constraints
        if constraints.get(self._kind) in self._town.ontology.excluded_types.get(slot, ()):
            slot = self._kind
        elif constraints and (slot == NAME) != (NAME in constraints) and self._chance(0.7):
            slot = next(iter(constraints))
        self.stated[slot] = self._wants(slot)
        self._overlooked.discard(slot)
        self._agenda = [other for other in self._agenda if other != slot]
        return (Act(ActKind.INFORM, slot, self._wants(slot)), *self._more())

    def _more(self) -> Acts:
        return self._tell(self._agenda[0]) if self._agenda and self._chance(self._type.talkative) else ()

    def _change(self, slot: str, value: str) -> Acts:
        constraints = {s: v for s, v in (self.goal.constraints | {slot: value}).items() if v != DONTCARE}
        self.goal = self.goal._replace(constraints=constraints)
        return self._tell(slot)

    def _another(self, slot: str) -> str:
        value = other_value(self._town, slot, self._wants(slot), self._rng)
        return DONTCARE if value == self._wants(slot) else value

    def _wants(self, slot: str) -> str:
        return self.goal.constraints.get(slot, DONTCARE)

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability
