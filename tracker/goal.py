"""One slot's goal in one turn: the factor P(goal', move | goal, system act), with the old goal summed out."""

from collections.abc import Iterable

from ontology.acts import DONTCARE
from tracker.belief import OTHER, UNSTATED, Goal, named_values
from tracker.moves import LOST, QUIET, Move, Prompt
from tracker.parameters import Habits, Moves, Trust
from tracker.priors import Prior

# Moves that real calls hold too few of to learn from, as likelihoods relative to keeping quiet.
RETRACT = 0.3  # "not thai", from a caller who wanted thai
DRIFT = 0.3  # asking for a food, from a caller who wanted a hotel
HINT = 2.0  # "is it thai?", from a caller who wants thai

States = list[tuple[str, float, Moves]]  # each value, its probability, and how its holder behaves


class Outcome:
    """The new goal after one move, scaled by the move's likelihood."""

    __slots__ = ("fresh", "goal", "likelihood", "weight")

    def __init__(self, goal: Goal, fresh: float = 0.0) -> None:
        self.goal = goal
        self.likelihood = sum(goal.values())
        self.fresh = fresh  # the part of the likelihood in which the goal took a new value
        self.weight = 0.0  # the posterior of this move, filled in by the sweep


class GoalNode(dict[Move, Outcome]):
    """Each move's outcome, worked out when it is first looked up.

    `lift` and `tilt` are the messages that learned dependencies send to a child and to a parent.
    """

    __slots__ = ("_hearing", "_prior", "_states", "_trust", "lift", "tilt")

    def __init__(self, goal: Goal, prompt: Prompt, habits: Habits, trust: Trust, prior: Prior) -> None:
        self._trust = trust
        self._hearing = trust.hearing[prompt.context]
        self._prior = prior
        self._states = _states(goal, prompt, habits)
        self.lift: Goal | None = None
        self.tilt: Goal | None = None

    def __missing__(self, move: Move) -> Outcome:
        if move.kind == "mention":
            found = self._mention(move.values[0])
        elif move is QUIET or move is LOST:
            found = self._nothing_heard(self._hearing.missed if move is QUIET else self._hearing.lost)
        else:
            found = Outcome(self._transition(move))
        if self.tilt:
            tilted = Outcome({value: p * self.tilt.get(value, 1.0) for value, p in found.goal.items()})
            tilted.fresh = found.fresh and found.fresh * tilted.likelihood / found.likelihood
            found = tilted
        self[move] = found
        return found

    def _mention(self, named: str) -> Outcome:
        """Hearing a rare value by chance is unlikely, so it strongly favours a goal that already holds it."""
        again = fresh = 0.0
        for value, p, moves in self._states:
            if value != named:
                fresh += p * moves.new
            elif p:
                again = p * moves.repeat * self._prior.rarity(named) ** self._trust.echo
        if self.lift:
            fresh *= self.lift.get(named, 1.0)
        gain = self._hearing.dontcare if named == DONTCARE else self._hearing.mention
        if biases := self._trust.biases.get(self._prior.slot):
            gain *= biases.get(named, 1.0)
        return Outcome({named: (again + fresh) * gain}, fresh * gain)

    def _nothing_heard(self, unheard: float) -> Outcome:
        """The caller kept quiet, or named a new value that the front-end missed."""
        goal = {value: p * moves.quiet for value, p, moves in self._states}
        if unheard:
            changed = unheard * sum([p * moves.new for _, p, moves in self._states])
            group = 1.0
            for value in named_values(goal):
                goal[value] += changed * self._prior[value]
                group -= self._prior[value]
            goal[OTHER] = goal.get(OTHER, 0.0) + changed * max(group, 0.0)
        return Outcome(goal)

    def _transition(self, move: Move) -> Goal:
        kind, values = move
        goal: Goal = {}
        for value, p, moves in self._states:
            if not p:
                continue
            if kind == "yes":
                value, factor = values[0], moves.yes * self._hearing.yes
            elif kind == "no":
                value, factor = UNSTATED if value in values else value, moves.no * self._hearing.no
            else:
                value, factor = _aside(value, move)
                factor *= moves.quiet
            goal[value] = goal.get(value, 0.0) + p * factor
        return goal


def kept_quiet(goal: Goal, prompt: Prompt, habits: Habits) -> Goal:
    """The scaled new goal of a slot that no hypothesis touches, which needs no node."""
    return {value: p * moves.quiet for value, p, moves in _states(goal, prompt, habits)}


def ungrouped(goal: Goal, values: Iterable[str], prior: Prior) -> Goal:
    """The same belief, with these values taken out of the group."""
    taken = {value: 0.0 for value in values if value not in goal}
    if not taken:
        return goal
    if OTHER in goal:
        group = max(prior.unnamed(named_values(goal)), sum([prior[value] for value in taken]))
        taken = {value: goal[OTHER] * (prior[value] / group) for value in taken}
        taken[OTHER] = max(goal[OTHER] - sum(taken.values()), 0.0)
    return goal | taken


def _states(goal: Goal, prompt: Prompt, habits: Habits) -> States:
    context, voiced = prompt
    unstated, held = habits.unstated, habits.held
    if not voiced:
        return [(value, p, held if value else unstated) for value, p in goal.items()]
    agreeing = (*voiced, DONTCARE) if context == "offered" else voiced
    return [
        (value, p, held if value in agreeing else habits.contradicted if value else unstated)
        for value, p in goal.items()
    ]


def _aside(value: str, move: Move) -> tuple[str, float]:
    """Where a goal goes, and how likely that is, under a move that has no learned habit."""
    if move.kind == "clear":
        return UNSTATED, 1.0
    if move.kind == "afresh":
        return move.values[0], 1.0
    if value in move.values:
        return (UNSTATED, RETRACT) if move.kind == "deny" else (value, HINT if move.kind == "check" else 1.0)
    if move.kind != "imply" or value == DONTCARE:
        return value, 1.0
    implied = move.values[0] if len(move.values) == 1 else UNSTATED
    return implied, 1.0 if value in (UNSTATED, OTHER) else DRIFT
