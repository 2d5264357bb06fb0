"""One slot's goal in one turn: the factor P(goal', move | goal, system act), with the old goal summed out."""

from msgspec import Struct

from ontology.acts import DONTCARE
from tracker.belief import OTHER, UNSTATED, Goal
from tracker.dependencies import Messages
from tracker.moves import Move, Prompts
from tracker.parameters import Context, Habits, Hearing, Moves, Trust
from tracker.priors import Prior

# Moves that real calls hold too few of to learn from, as likelihoods relative to keeping quiet.
RETRACT = 0.3  # "not thai", from a caller who wanted thai
DRIFT = 0.3  # asking for a food, from a caller who wanted a hotel
HINT = 2.0  # "is it thai?", from a caller who wants thai


class Outcome(Struct, gc=False):
    """The new goal after one move."""

    goal: Goal  # not normalised
    odds: float  # the likelihood of the move, over that of keeping quiet
    share: float  # 1 over the sum of `goal`
    fresh: float = 0.0  # the chance that the goal took a new value
    weight: float = 0.0  # the posterior of the move, filled in by the sweep


class Factors(Struct, gc=False):
    """What this turn's factors are made from."""

    prompts: Prompts
    habits: dict[Context, Habits]
    trust: Trust
    priors: dict[str, Prior]
    messages: dict[str, Messages]  # along learned dependencies, by the slot that receives them

    def node(self, slot: str, goal: Goal) -> "GoalNode":
        """Nearly all old values share one row of habits, so goals are scaled by its chance of keeping quiet.

        Only the few exceptions then need any arithmetic.
        """
        prompt = self.prompts.by_slot.get(slot, self.prompts.elsewhere)
        habits, hearing = self.habits[prompt.context], self.trust.hearing[prompt.context]
        usual, kept = habits.held, goal.copy()
        if prompt.agreeing:
            usual = habits.contradicted
            for value in prompt.agreeing:
                if value in goal:
                    kept[value] *= habits.held.quiet / usual.quiet
        if UNSTATED in goal:
            kept[UNSTATED] *= habits.unstated.quiet / usual.quiet
        node = GoalNode(self, slot, goal, prompt.agreeing, habits, usual, hearing, kept, kept, {})
        if hearing.missed:
            node.quiet = node.or_unheard(hearing.missed)
        if slot in self.messages:
            node.quiet = self.messages[slot].tilted(node.quiet)
        node.likelihood = sum(node.quiet.values()) * usual.quiet
        return node


class GoalNode(Struct, gc=False):
    factors: Factors
    slot: str
    old: Goal
    agreeing: tuple[str, ...]
    habits: Habits
    usual: Moves
    hearing: Hearing
    kept: Goal  # the new goal, if the caller said nothing of this slot
    quiet: Goal  # the new goal, if nothing was heard of it
    outcomes: dict[Move, Outcome]  # after each of the other moves
    likelihood: float = 0.0  # of hearing nothing
    weight: float = 0.0  # the posterior of all moves together, filled in by the sweep

    def outcome(self, move: Move) -> Outcome:
        if move.kind == "mention":
            found = self._mention(move.values[0])
        else:
            goal = self._transition(move)
            if self.slot in self.factors.messages:
                goal = self.factors.messages[self.slot].tilted(goal)
            mass = sum(goal.values())
            found = Outcome(goal, mass * self.usual.quiet / self.likelihood, mass and 1.0 / mass)
        self.outcomes[move] = found
        return found

    def posterior(self, scale: float, other: Goal | None = None) -> Goal:
        """The new goal with each move counted by its weight, added to what another node has given."""
        goal, quiet = other or {}, self.weight
        if self.outcomes:
            for outcome in self.outcomes.values():
                quiet -= outcome.weight
                _add(goal, outcome.goal, outcome.weight * scale * outcome.share)
        if quiet > 0.0:
            _add(goal, self.quiet, quiet * scale * self.usual.quiet / self.likelihood)
        return goal

    def or_unheard(self, gain: float) -> Goal:
        """The caller kept quiet, or else named a new value and the front-end missed it."""
        goal, prior = self.kept.copy(), self.factors.priors[self.slot]
        first, change = self._taking()
        changed, group = gain * (first + change) / self.usual.quiet, 1.0
        for value in goal:
            if value and value != OTHER:
                goal[value] += changed * (share := prior[value])
                group -= share
        goal[OTHER] = goal.get(OTHER, 0.0) + (changed * group if group > 0.0 else 0.0)
        return goal

    def _taking(self) -> tuple[float, float]:
        """The chances that the caller names a first value, and that they change to another."""
        old, habits = self.old, self.habits
        unstated = old.get(UNSTATED, 0.0)
        change = (sum(old.values()) - unstated) * self.usual.new
        for value in self.agreeing:
            change += old.get(value, 0.0) * (habits.held.new - self.usual.new)
        return unstated * habits.unstated.new, change

    def _moves(self, value: str) -> Moves:
        if value == UNSTATED:
            return self.habits.unstated
        return self.habits.held if value in self.agreeing else self.usual

    def _mention(self, named: str) -> Outcome:
        """Hearing a rare value by chance is unlikely, so it strongly favours a goal that already holds it."""
        factors, hearing = self.factors, self.hearing
        fresh, change = self._taking()
        again = 0.0
        if held := self.old[named]:
            moves, rarity = self._moves(named), factors.priors[self.slot].rarity(named)
            again = held * moves.repeat * hearing.again * rarity**factors.trust.echo
            change -= held * moves.new
        if change > 0.0:
            fresh += change * hearing.change
        gain = hearing.dontcare if named == DONTCARE else hearing.mention
        if self.slot in factors.trust.biases:
            gain *= factors.trust.biases[self.slot].get(named, 1.0)
        if self.slot in factors.messages:
            lift, tilt = factors.messages[self.slot]
            fresh, gain = fresh * lift.get(named, 1.0), gain * tilt.get(named, 1.0)
        either = again + fresh
        return Outcome({named: 1.0}, either * gain / self.likelihood, 1.0, either and fresh / either)

    def _transition(self, move: Move) -> Goal:
        kept, values, hearing = self.kept, move.values, self.hearing
        match move.kind:
            case "imply":
                return _implied(kept, values)
            case "lost":
                return self.or_unheard(hearing.lost)
            case "clear" | "afresh":
                return {values[0] if values else UNSTATED: sum(kept.values())}
            case "check":
                return kept | {value: kept[value] * HINT for value in values}
            case "deny":
                return _withdrawn(kept, values, RETRACT)
            case "yes":
                agreeing = sum([p * self._moves(value).yes for value, p in self.old.items()])
                return {values[0]: agreeing * hearing.yes / self.usual.quiet}
        gain = hearing.no / self.usual.quiet
        return _withdrawn({v: p * self._moves(v).no * gain for v, p in self.old.items()}, values, 1.0)


def _add(total: Goal, goal: Goal, scale: float) -> None:
    for value in goal:
        total[value] = total[value] + goal[value] * scale if value in total else goal[value] * scale


def _implied(types: Goal, fitting: tuple[str, ...]) -> Goal:
    """The caller named a slot that only some types of venue have."""
    goal, moved = {}, 0.0
    for value, p in types.items():
        if value in fitting or value == DONTCARE:
            goal[value] = p
        else:
            moved += p * DRIFT if value and value != OTHER else p
    implied = fitting[0] if len(fitting) == 1 else UNSTATED
    goal[implied] = goal.get(implied, 0.0) + moved
    return goal


def _withdrawn(goal: Goal, values: tuple[str, ...], gain: float) -> Goal:
    rest = {value: p for value, p in goal.items() if value not in values}
    rest[UNSTATED] = rest.get(UNSTATED, 0.0) + gain * sum([goal[value] for value in set(values)])
    return rest
