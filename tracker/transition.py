"""The transition model P(g', u | g, m) = P(u | g, m) P(g' | g, u), for one slot.

The caller's move u depends on the goal g and the system's act m, and then decides the new goal g'.
"""

from collections.abc import Iterable

from msgspec import Struct

from ontology.acts import DONTCARE
from tracker.belief import OTHER, UNNAMED, UNSTATED, Distribution
from tracker.moves import Move
from tracker.parameters import MoveChances, RareMoves, TransitionModel
from tracker.priors import Prior
from tracker.prompts import Prompt
from tracker.real import Real


class Prediction(Struct, frozen=True, gc=False):
    """One slot after the system's act, before anything is heard."""

    goal: Distribution  # b(g), which leaves out values that the case under way rules out
    chances: dict[str, MoveChances]  # P(u | g, m), by g
    quiet: dict[str, Real]  # P(g, quiet) = b(g) P(quiet | g, m)
    p_new: Real  # P(new) = Σ_g b(g) P(new | g, m)


def predict(goal: Distribution, prompt: Prompt, model: TransitionModel) -> Prediction:
    """The caller's likely moves, given the old belief in a goal and what the system did about it."""
    chances, quiet = {}, {}
    p_new: Real = 0.0
    agreeing, stated = prompt.agreeing, model.contradicted if prompt.agreeing else model.held
    for value, p in goal.items():
        row = model.unstated if value == UNSTATED else model.held if value in agreeing else stated
        chances[value], quiet[value] = row, p * row.quiet
        p_new += p * row.new
    return Prediction(goal, chances, quiet, p_new)


def ways_to_mention(prediction: Prediction, value: str) -> tuple[Real, Real, Real]:
    """The chances of a first mention, a change and a repeat, each of which leaves the goal at `value`.

    first = b(unstated) P(new | unstated, m)
    change = Σ b(g) P(new | g, m), over all other values g
    repeat = b(value) P(repeat | value, m)

    The first two leave out the prior of `value`, which cancels with the one in the front-end's score.
    """
    goal, chances = prediction.goal, prediction.chances
    p_first = goal[UNSTATED] * chances[UNSTATED].new if UNSTATED in goal else 0.0
    p_repeat: Real = 0.0
    p_change = prediction.p_new - p_first
    if value in goal:
        p_repeat = goal[value] * chances[value].repeat
        p_change -= goal[value] * chances[value].new
    return p_first, p_change if p_change > 0.0 else 0.0, p_repeat


def quiet_or_unheard(prediction: Prediction, gain: Real, prior: Prior, listed: Iterable[str]) -> Distribution:
    """P(g', quiet) + gain P(new) prior(g'): the caller kept quiet, or named a value that was not heard."""
    goal, p_unheard, p_group = prediction.quiet.copy(), gain * prediction.p_new, 1.0
    for value in listed:
        if value not in UNNAMED:
            goal[value] = goal.get(value, 0.0) + p_unheard * (share := prior[value])
            p_group -= share
    goal[OTHER] = goal.get(OTHER, 0.0) + p_unheard * max(p_group, 0.0)
    return goal


def transition(prediction: Prediction, move: Move, rare: RareMoves) -> Distribution:
    """Σ_g b(g) P(g', u | g, m) by g', for a move u other than a mention or keeping quiet."""
    goal, chances, quiet = prediction.goal, prediction.chances, prediction.quiet
    match move.kind:
        case "yes":
            return {move.values[0]: sum([p * chances[value].yes for value, p in goal.items()])}
        case "no":
            return _withdrawn({value: p * chances[value].no for value, p in goal.items()}, move, 1.0)
        case "deny":
            return _withdrawn(quiet, move, rare.retraction)
        case "check":
            p_revealed = quiet.get(UNSTATED, 0.0) * rare.check_unstated
            return quiet | {value: quiet.get(value, 0.0) * rare.check + p_revealed for value in move.values}
        case "imply":
            return _implied(quiet, move, rare.change_of_kind)
        case "afresh":
            return {move.values[0]: sum(quiet.values())}
        case _:
            return {UNSTATED: sum(quiet.values())}


def _withdrawn(goal: Distribution, move: Move, likelihood: float) -> Distribution:
    """A goal that the caller has said no to becomes unstated."""
    rest = {**goal, **dict.fromkeys(move.values, 0.0)}
    rest[UNSTATED] = rest.get(UNSTATED, 0.0) + likelihood * sum(
        [goal.get(value, 0.0) for value in set(move.values)]
    )
    return rest


def _implied(kinds: Distribution, move: Move, likelihood: float) -> Distribution:
    """The caller named a slot that only some kinds of place have, so any other kind gives way."""
    goal: dict[str, Real] = {move.implied: 0.0}
    for kind, p in kinds.items():
        new = kind if kind in move.values or kind == DONTCARE else move.implied
        goal[new] = goal.get(new, 0.0) + (p if kind in (new, UNSTATED) else p * likelihood)
    return goal
