"""One slot's goal in one turn: the factor P(goal', move | goal, system act), with the old goal summed out."""

from ontology.acts import DONTCARE
from tracker.belief import OTHER, UNSTATED, Goal
from tracker.moves import Move, Prompt
from tracker.parameters import Habits, Hearing, Moves, Trust

# Moves that real calls hold too few of to learn from, as likelihoods relative to keeping quiet.
RETRACT = 0.3  # "not thai", from a caller who wanted thai
DRIFT = 0.3  # asking for a food, from a caller who wanted a hotel
HINT = 2.0  # "is it thai?", from a caller who wants thai

INDIFFERENCE = 0.25  # the prior of dontcare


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

    __slots__ = ("_hearing", "_priors", "_states", "_trust", "lift", "outcomes", "tilt")

    def __init__(self, goal: Goal, prompt: Prompt, habits: Habits, trust: Trust, priors: Goal) -> None:
        self._trust = trust
        self._hearing: Hearing = trust.hearing[prompt.context]
        self._priors = priors
        self._states = [(value, p, _habit(value, prompt, habits)) for value, p in goal.items()]
        self.lift: Goal | None = None
        self.tilt: Goal | None = None
        self.outcomes: dict[Move, Outcome] = {}

    def outcome(self, move: Move) -> Outcome:
        if move.kind == "mention":
            found = self._mention(move.values[0])
        elif move.kind == "quiet":
            found = Outcome({value: p * moves.quiet for value, p, moves in self._states})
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
        prior = INDIFFERENCE if named == DONTCARE else self._priors.get(named) or self._priors[OTHER]
        again = fresh = 0.0
        for value, p, moves in self._states:
            if value == named:
                again = p * moves.repeat * prior**-self._trust.echo
            else:
                fresh += p * (moves.new + moves.repeat if value == OTHER else moves.new)
        if self.lift:
            fresh *= self.lift.get(named, 1.0)
        gain = self._hearing.mention
        return Outcome({named: (again + fresh) * gain}, fresh * gain)

    def _transition(self, move: Move) -> Goal:
        kind, values = move
        goal: Goal = {}
        for value, p, moves in self._states:
            if kind == "yes":
                value, p = values[0], p * moves.yes * self._hearing.yes
            elif kind == "no":
                value, p = OTHER if value in values else value, p * moves.no * self._hearing.no
            elif kind == "lost":
                p *= moves.quiet
                if value != UNSTATED and self._hearing.slip:
                    goal[OTHER] = goal.get(OTHER, 0.0) + p * self._hearing.slip
                    p *= 1 - self._hearing.slip
            else:
                value, factor = _aside(value, move)
                p *= moves.quiet * factor
            goal[value] = goal.get(value, 0.0) + p
        return goal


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
        return (OTHER, RETRACT) if move.kind == "deny" else (value, HINT if move.kind == "check" else 1.0)
    if move.kind != "imply" or value == DONTCARE:
        return value, 1.0
    implied = move.values[0] if len(move.values) == 1 else UNSTATED
    return implied, 1.0 if value in (UNSTATED, OTHER) else DRIFT
