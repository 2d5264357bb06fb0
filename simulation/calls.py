"""Simulated calls, as data. The system is given the N-best lists and nothing else."""

import statistics
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from dialogue.manager import Manager
from ontology.acts import Act, ActKind, Acts
from ontology.hypotheses import Hypothesis
from ontology.notation import to_notation
from simulation.channel import Channel, Confidence
from simulation.goals import UserGoal, sample_errands
from simulation.judge import SUCCESS_REWARD
from simulation.user import BYE, MIXED, USER_TYPES
from simulation.visitor import Visitor

MOST_TURNS = 30  # for each errand


class Conditions(NamedTuple):
    error: float = 0.0
    confidence: Confidence = "bayes"
    size: int = 3  # of the N-best list
    users: tuple[str, ...] = MIXED  # each call draws one of these kinds
    errands: int = 1  # at most; 1 is the paper's task, which has no references either
    averaged: bool = False  # for one errand: see `WrongOffers`


class SimulatedTurn(NamedTuple):
    system: Acts
    said: Acts  # the user's true answer
    hypotheses: list[Hypothesis]
    goal: UserGoal  # that of the errand under way, after this turn
    stated: dict[str, str]  # the part of it that has been said so far, like a DSTC goal label


class Outcome(NamedTuple):
    """Both figures are for each errand, so a visit of several is on the paper's scale."""

    success: float
    turns: float

    @property
    def reward(self) -> float:
        return SUCCESS_REWARD * self.success - self.turns


class SimulatedCall(NamedTuple):
    errands: list[UserGoal]  # as they were at the start
    exchanges: list[SimulatedTurn]
    outcome: Outcome

    def transcript(self) -> Iterator[str]:
        for goal in self.errands:
            wanted = [Act(ActKind.INFORM, *pair) for pair in goal.constraints.items()]
            yield f"goal    {to_notation([*wanted, *(Act(ActKind.REQUEST, slot) for slot in goal.requests)])}"
        for exchange in self.exchanges:
            yield f"system  {to_notation(exchange.system)}"
            yield f"user    {to_notation(exchange.said)}"
            if exchange.hypotheses != [(exchange.said, 1.0)]:
                yield from (f"          {p:.2f} {to_notation(acts)}" for acts, p in exchange.hypotheses)
        verdict = {0.0: "failure", 1.0: "success"}.get(self.outcome.success, "partial success")
        yield f"{verdict}, reward {self.outcome.reward:.3g}"


class Score(NamedTuple):
    reward: float
    stderr: float
    success: float
    turns: float


def simulate_call(manager: Manager, conditions: Conditions, seed: str) -> SimulatedCall:
    """A seed fixes the user and the goals, so that systems are compared on the same callers."""
    town, rng = manager.town, Random(seed)
    channel = Channel(town.ontology, conditions.error, conditions.confidence, conditions.size)
    errands = sample_errands(town, rng, conditions.errands)
    user_type = USER_TYPES[rng.choice(conditions.users)]
    user_type = user_type._replace(wrong_offers=user_type.wrong_offers._replace(averaged=conditions.averaged))
    visitor = Visitor(town, errands, user_type, rng, refers=conditions.errands > 1)
    state = manager.start()
    turns: list[SimulatedTurn] = []
    while len(turns) < MOST_TURNS * len(errands) and BYE not in state.said.acts:
        said = visitor.respond(state.said.acts)
        hypotheses = channel.transmit(said, rng)
        turns.append(
            SimulatedTurn(state.said.acts, said, hypotheses, visitor.user.goal, dict(visitor.user.stated))
        )
        if BYE in said:
            break
        state = manager.step(state, hypotheses).state
    successes = visitor.successes() * visitor.user.p_not_lost
    return SimulatedCall(errands, turns, Outcome(successes / len(errands), len(turns) / len(errands)))


def simulate_calls(
    manager: Manager, conditions: Conditions, numbers: range, seed: int = 0
) -> Iterator[SimulatedCall]:
    return (simulate_call(manager, conditions, f"{seed}/{number}") for number in numbers)


def score(outcomes: Sequence[Outcome]) -> Score:
    rewards = [outcome.reward for outcome in outcomes]
    stderr = statistics.stdev(rewards) / len(rewards) ** 0.5 if len(rewards) > 1 else 0.0
    success, turns = map(statistics.fmean, zip(*outcomes, strict=True))
    return Score(statistics.fmean(rewards), stderr, success, turns)
