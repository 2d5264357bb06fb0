"""The observation model P(o | u): how an N-best list's scores become likelihoods.

    P(o | u) ∝ score(u)^power · Π act_gain(kind) · Π_slots gain(u_slot)

`observe` gives the part that belongs to a whole hypothesis, and `condition_on` each slot's own.
"""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from ontology.acts import DONTCARE, ActKind
from ontology.hypotheses import Hypothesis
from tracker.belief import UNSTATED, Distribution
from tracker.moves import LOST, Move, Reader, Reading
from tracker.parameters import Gains, ObservationModel, RareMoves
from tracker.priors import Prior
from tracker.prompts import Prompts
from tracker.real import Real
from tracker.transition import Prediction, quiet_or_unheard, transition, ways_to_mention

Readings = list[tuple[Reading, Real]]

_NULL = ActKind.NULL


class Outcome(Struct, gc=False):
    """One slot after one move."""

    goal: Distribution  # gain(u) Σ_g b(g) P(g', u | g, m), by g'
    likelihood: Real  # its sum, which is the slot's message to the hypothesis
    p_new: Real = 0.0  # for a mention, the chance that it was not a repeat
    weight: Real = 0.0  # the posterior of the move, which the update adds up
    applies: Distribution | None = None  # for the kind of place, the chance that each of its children does


class Node(Struct, gc=False):
    """One slot in one turn: its prediction, the parameters that hold for it, and each move's outcome."""

    slot: str
    listed: Iterable[str]  # the states of its goal that have a number of their own
    prediction: Prediction
    prior: Prior
    gains: Gains
    observation: ObservationModel
    rare: RareMoves
    outcomes: dict[Move, Outcome]


def observe(
    hypotheses: list[Hypothesis],
    goals: Mapping[str, Distribution],
    prompts: Prompts,
    reader: Reader,
    model: ObservationModel,
    rare: RareMoves,
) -> Readings:
    """The likelihood, up to a constant, of every reading of the list and, last, of "none of these"."""
    rest, null = 1.0, model.null_score
    readings = []
    for acts, score in hypotheses:
        rest -= score
        if not acts:
            null += score
            continue
        likelihood = (score or 1e-30) ** model.power
        for act in acts:
            likelihood *= model.act_gains.get(act.kind, 1.0)
        for reading in reader.read(acts, prompts):
            readings.append((reading, likelihood * reading.weight))
            if len(acts) > 1 and goals and _goals_changed(reading, goals) > 1:
                readings.append((anew := reading.as_new_request(rare), likelihood * anew.weight))
    p_rest, p_null = rest**model.power if rest > 0 else 0.0, null**model.power
    lost = {slot: LOST for slot, prompt in prompts.by_slot.items() if model.gains[prompt.context].lost}
    unheard = p_rest * model.gains[prompts.focus].rest + p_null * model.act_gains.get(_NULL, 1.0)
    readings.append((Reading((), lost), unheard))
    return readings


def condition_on(node: Node, move: Move) -> Outcome:
    """The slot's new goal if the list's true reading has this move: the transition, times the move's gain."""
    prediction, gains = node.prediction, node.gains
    match move.kind:
        case "quiet" if not gains.missed:
            goal: Distribution = prediction.quiet
        case "mention":
            return _mention(node, move.values[0])
        case "quiet" | "lost":
            gain = gains.lost if move is LOST else gains.missed
            goal = quiet_or_unheard(prediction, gain, node.prior, node.listed)
        case _:
            gain = gains.yes if move.kind == "yes" else gains.no if move.kind == "no" else 1.0
            goal = {value: gain * p for value, p in transition(prediction, move, node.rare).items()}
    return Outcome(goal, sum(goal.values()))


def _mention(node: Node, value: str) -> Outcome:
    """gain · (P(first) + gain_change P(change) + gain_repeat rarity^power P(repeat)), all at `value`.

    A rare value is seldom heard by chance, so hearing it favours a goal that already holds it.
    """
    gains, observation = node.gains, node.observation
    p_first, p_change, p_repeat = ways_to_mention(node.prediction, value)
    either = new = p_first + gains.change * p_change
    if p_repeat:
        rarity = min(1 / node.prior[value], observation.max_rarity)
        either += gains.repeat * rarity**observation.rarity_power * p_repeat
    gain = gains.dontcare if value == DONTCARE else gains.mention
    if node.slot in observation.value_gains:
        gain *= observation.value_gains[node.slot].get(value, 1.0)
    likelihood = gain * either
    return Outcome({value: likelihood}, likelihood, new / either if either else 0.0)


def _goals_changed(reading: Reading, goals: Mapping[str, Distribution]) -> int:
    """How many goals probably hold another value than the one that this reading mentions."""
    changed = 0
    for slot, move in reading.moves.items():
        if move.kind == "mention" and (goal := goals.get(slot)):
            changed += goal.get(move.values[0], 0.0) + goal.get(UNSTATED, 0.0) < 0.5
    return changed
