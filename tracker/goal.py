"""One slot's goal in one turn: the factor P(goal', move | goal, system act), with the old goal summed out."""

from collections.abc import Iterable

from msgspec import Struct

from ontology.acts import DONTCARE
from tracker.belief import OTHER, UNSTATED, Goal, named_values
from tracker.moves import Move, Prompt
from tracker.parameters import Habits, Moves, Trust
from tracker.priors import Prior

# Moves that real calls hold too few of to learn from, as likelihoods relative to keeping quiet.
RETRACT = 0.3  # "not thai", from a caller who wanted thai
DRIFT = 0.3  # asking for a food, from a caller who wanted a hotel
HINT = 2.0  # "is it thai?", from a caller who wants thai


class Outcome(Struct, gc=False):
    """The new goal after one move, scaled by the move's likelihood."""

    goal: Goal
    likelihood: float
    fresh: float = 0.0  # the part of the likelihood in which the goal took a new value
    weight: float = 0.0  # the posterior of this move, filled in by the sweep


class GoalNode:
    """`quiet` is the scaled new goal if the caller says nothing of this slot; `outcomes` are the rest.

    `lift` and `tilt` are the messages that learned dependencies send to a child and to a parent.
    """

    __slots__ = (
        *("slot", "quiet", "likelihood", "weight", "outcomes"),
        *("_goal", "_habits", "_agreeing", "_changing", "_hearing", "_trust", "_prior", "_lift", "_tilt"),
    )

    def __init__(
        self, goal: Goal, prompt: Prompt, habits: Habits, trust: Trust, prior: Prior, lift: Goal, tilt: Goal
    ) -> None:
        context, voiced = prompt
        self.slot = prior.slot
        self._goal = goal
        self._habits = habits
        self._agreeing = (*voiced, DONTCARE) if context == "offered" else voiced
        self._hearing = trust.hearing[context]
        self._trust = trust
        self._prior = prior
        self._lift = lift
        self._tilt = tilt
        quiet, changing = {}, 0.0
        for value, p in goal.items():
            moves = self._moves(value) if voiced else habits.held if value else habits.unstated
            quiet[value] = p * moves.quiet
            changing += p * moves.new
        self._changing = changing
        if self._hearing.missed:
            self._add_unheard(quiet, self._hearing.missed)
        self.quiet = self._tilted(quiet) if tilt else quiet
        self.likelihood = sum(self.quiet.values())
        self.weight = 0.0  # the posterior of keeping quiet, filled in by the sweep
        self.outcomes: dict[Move, Outcome] = {}

    def outcome(self, move: Move) -> Outcome:
        if move.kind == "mention":
            found = self._mention(move.values[0])
        else:
            goal = self._transition(move)
            goal = self._tilted(goal) if self._tilt else goal
            found = Outcome(goal, sum(goal.values()))
        self.outcomes[move] = found
        return found

    def posterior(self, goal: Goal | None = None) -> Goal:
        """The new goal, scaled by the weights of the moves, and added to `goal`."""
        goal = goal or {}
        if self.weight > 0:
            scale = self.weight / self.likelihood
            for value, p in self.quiet.items():
                goal[value] = goal[value] + p * scale if value in goal else p * scale
        for outcome in self.outcomes.values():
            if outcome.weight:
                scale = outcome.weight / outcome.likelihood
                for value, p in outcome.goal.items():
                    goal[value] = goal.get(value, 0.0) + p * scale
        return goal

    def _moves(self, value: str) -> Moves:
        if value == UNSTATED:
            return self._habits.unstated
        return (
            self._habits.held if not self._agreeing or value in self._agreeing else self._habits.contradicted
        )

    def _mention(self, named: str) -> Outcome:
        """Hearing a rare value by chance is unlikely, so it strongly favours a goal that already holds it."""
        first = self._goal.get(UNSTATED, 0.0) * self._habits.unstated.new
        again, change = 0.0, self._changing - first
        if held := self._goal[named]:
            moves = self._moves(named)
            again = held * moves.repeat * self._hearing.again * self._prior.rarity(named) ** self._trust.echo
            change -= held * moves.new
        fresh = first + max(change, 0.0) * self._hearing.change
        if self._lift:
            fresh *= self._lift.get(named, 1.0)
        gain = self._hearing.dontcare if named == DONTCARE else self._hearing.mention
        if biases := self._trust.biases.get(self.slot):
            gain *= biases.get(named, 1.0)
        if self._tilt:
            gain *= self._tilt.get(named, 1.0)
        likelihood = (again + fresh) * gain
        return Outcome({named: likelihood}, likelihood, fresh * gain)

    def _add_unheard(self, goal: Goal, gain: float) -> None:
        """The caller named a new value, and the front-end missed it."""
        changed, group = gain * self._changing, 1.0
        for value in named_values(goal):
            goal[value] += changed * self._prior[value]
            group -= self._prior[value]
        goal[OTHER] = goal.get(OTHER, 0.0) + changed * max(group, 0.0)

    def _tilted(self, goal: Goal) -> Goal:
        return {value: p * self._tilt.get(value, 1.0) for value, p in goal.items()}

    def _transition(self, move: Move) -> Goal:
        kind, values = move
        goal: Goal = {}
        if kind == "lost":
            goal = {value: p * self._moves(value).quiet for value, p in self._goal.items()}
            self._add_unheard(goal, self._hearing.lost)
            return goal
        for value, p in self._goal.items():
            if not p:
                continue
            moves = self._moves(value)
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
    for value in values:
        if value in goal:
            continue
        goal = goal.copy()
        if OTHER in goal:
            share = min(prior[value] / (prior.unnamed(named_values(goal)) or 1.0), 1.0)
            goal[value], goal[OTHER] = goal[OTHER] * share, goal[OTHER] * (1 - share)
        else:
            goal[value] = 0.0
    return goal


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
