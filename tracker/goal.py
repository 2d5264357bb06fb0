"""One slot's goal in one turn: the factor P(goal', move | goal, system act), with the old goal summed out."""

from collections.abc import Iterable

from ontology.acts import DONTCARE
from tracker.belief import OTHER, UNSTATED, Goal, named_values
from tracker.moves import Move, Prompt
from tracker.parameters import Habits, Moves, Trust
from tracker.priors import Prior

# Moves that real calls hold too few of to learn from, as likelihoods relative to keeping quiet.
RETRACT = 0.3  # "not thai", from a caller who wanted thai
DRIFT = 0.3  # asking for a food, from a caller who wanted a hotel
HINT = 2.0  # "is it thai?", from a caller who wants thai


class Outcome:
    """The new goal after one move, scaled by the move's likelihood."""

    __slots__ = ("fresh", "goal", "likelihood", "weight")

    def __init__(self, goal: Goal, fresh: float = 0.0) -> None:
        self.goal = goal
        self.likelihood = sum(goal.values())
        self.fresh = fresh  # the part of the likelihood in which the goal took a new value
        self.weight = 0.0  # the posterior of this move, filled in by the network


class GoalNode:
    """`lift` and `tilt` are the messages that a learned dependency sends to its child and to its parent."""

    __slots__ = ("_hearing", "_prior", "_states", "_trust", "lift", "outcomes", "tilt")

    def __init__(self, goal: Goal, prompt: Prompt, habits: Habits, trust: Trust, prior: Prior) -> None:
        self._trust = trust
        self._hearing = trust.hearing[prompt.context]
        self._prior = prior
        self._states = [(value, p, _habit(value, prompt, habits)) for value, p in goal.items()]
        self.lift: Goal | None = None
        self.tilt: Goal | None = None
        self.outcomes: dict[Move, Outcome] = {}

    def outcome(self, move: Move) -> Outcome:
        if move.kind == "mention":
            found = self._mention(move.values[0])
        elif move.kind == "quiet":
            found = self._nothing_heard(self._hearing.missed)
        elif move.kind == "lost":
            found = self._nothing_heard(self._hearing.lost)
        else:
            found = Outcome(self._transition(move))
        if self.tilt:
            tilted = Outcome({value: p * self.tilt.get(value, 1.0) for value, p in found.goal.items()})
            tilted.fresh = found.fresh and found.fresh * tilted.likelihood / found.likelihood
            found = tilted
        self.outcomes[move] = found
        return found

    def _mention(self, named: str) -> Outcome:
        """Hearing a rare value by chance is unlikely, so it strongly favours a goal that already holds it."""
        trust = self._trust
        again = fresh = 0.0
        for value, p, moves in self._states:
            if value == named:
                again = p * moves.repeat * self._prior.rarity(named) ** trust.echo
            else:
                fresh += p * moves.new * (trust.gains["a"] * self._prior.breadth ** (trust.gains["b"] - 1) * (trust.gains["c"] if value == DONTCARE else trust.gains["d"] if named == DONTCARE else 1) if value else  self._prior.breadth ** (trust.gains["e"] - 1))
        if self.lift:
            fresh *= self.lift.get(named, 1.0)
        gain = self._hearing.dontcare if named == DONTCARE else self._hearing.mention
        return Outcome({named: (again + fresh) * gain}, fresh * gain)

    def _nothing_heard(self, unheard: float) -> Outcome:
        """The caller kept quiet, or named a new value that the front-end missed."""
        goal = {value: p * moves.quiet for value, p, moves in self._states}
        if unheard:
            changed = unheard * sum([p * moves.new for _, p, moves in self._states])
            named = named_values(goal)
            for value in named:
                goal[value] += changed * self._prior[value]
            goal[OTHER] = goal.get(OTHER, 0.0) + changed * self._prior.unnamed(named)
        return Outcome(goal)

    def _transition(self, move: Move) -> Goal:
        kind, values = move
        goal: Goal = {}
        for value, p, moves in self._states:
            if kind == "yes":
                value, factor = values[0], moves.yes * self._hearing.yes
            elif kind == "no":
                value, factor = UNSTATED if value in values else value, moves.no * self._hearing.no
            else:
                value, factor = _aside(value, move)
                factor *= moves.quiet
            goal[value] = goal.get(value, 0.0) + p * factor
        return goal


def ungrouped(goal: Goal, values: Iterable[str], prior: Prior) -> Goal:
    """The same belief, with these values taken out of the group."""
    fresh = [value for value in values if value not in goal]
    if not fresh:
        return goal
    if OTHER not in goal:
        return goal | dict.fromkeys(fresh, 0.0)
    group = max(prior.unnamed(named_values(goal)), sum([prior[value] for value in fresh]))
    taken = {value: goal[OTHER] * (prior[value] / group) for value in fresh}
    return goal | taken | {OTHER: max(goal[OTHER] - sum(taken.values()), 0.0)}


def _habit(value: str, prompt: Prompt, habits: Habits) -> Moves:
    if value == UNSTATED:
        return habits.unstated
    if not prompt.voiced or value in prompt.voiced or (value == DONTCARE and prompt.context == "offered"):
        return habits.held
    return habits.contradicted


def _aside(value: str, move: Move) -> tuple[str, float]:
    """Where a goal goes, and how likely that is, under a move that names no value for it."""
    if move.kind == "clear":
        return UNSTATED, 1.0
    if value in move.values:
        return (UNSTATED, RETRACT) if move.kind == "deny" else (value, HINT if move.kind == "check" else 1.0)
    if move.kind != "imply" or value == DONTCARE:
        return value, 1.0
    implied = move.values[0] if len(move.values) == 1 else UNSTATED
    return implied, 1.0 if value in (UNSTATED, OTHER) else DRIFT
