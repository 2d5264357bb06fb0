"""Simulated calls, as data. The system is given the N-best lists and nothing else."""

import statistics
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from dialogue.manager import Manager
from ontology.acts import Act, Acts
from ontology.hypotheses import Hypothesis
from ontology.notation import to_notation
from simulation.channel import Channel, Confidence
from simulation.goals import Goal, sample_goal
from simulation.judge import reward, succeeded
from simulation.user import BYE, MANNERS, User

MOST_TURNS = 30


class Conditions(NamedTuple):
    error: float = 0.0
    confidence: Confidence = "bayes"
    size: int = 3  # of the N-best list
    users: tuple[str, ...] = tuple(MANNERS)  # each call draws one of these kinds
    particular: bool = False  # see `sample_goal`


class Exchange(NamedTuple):
    system: Acts
    said: Acts  # the user's true answer
    hypotheses: list[Hypothesis]
    goal: Goal  # after this turn
    stated: dict[str, str]  # the part of it that has been said so far, like a DSTC goal label


class Outcome(NamedTuple):
    success: bool
    turns: int

    @property
    def reward(self) -> int:
        return reward(*self)


class Call(NamedTuple):
    exchanges: list[Exchange]
    outcome: Outcome

    def transcript(self) -> Iterator[str]:
        goal = self.exchanges[0].goal
        wanted = [Act("inform", *pair) for pair in goal.constraints.items()]
        yield f"goal    {to_notation([*wanted, *(Act('request', slot) for slot in goal.requests)])}"
        for exchange in self.exchanges:
            yield f"system  {to_notation(exchange.system)}"
            yield f"user    {to_notation(exchange.said)}"
            if exchange.hypotheses != [(exchange.said, 1.0)]:
                yield from (f"          {p:.2f} {to_notation(acts)}" for acts, p in exchange.hypotheses)
        yield f"{'success' if self.outcome.success else 'failure'}, reward {self.outcome.reward}"


class Score(NamedTuple):
    reward: float
    stderr: float
    success: float
    turns: float


def simulate_call(manager: Manager, conditions: Conditions, seed: str) -> Call:
    """A seed fixes the user and the goal, so that systems are compared on the same callers."""
    town, rng = manager.town, Random(seed)
    channel = Channel(town.ontology, conditions.error, conditions.confidence, conditions.size)
    goal = sample_goal(town, rng, conditions.particular)
    user = User(town, goal, MANNERS[rng.choice(conditions.users)], rng)
    state = manager.start()
    exchanges: list[Exchange] = []
    while len(exchanges) < MOST_TURNS and BYE not in state.said.acts:
        said = user.respond(state.said.acts)
        hypotheses = channel.transmit(said, rng)
        exchanges.append(Exchange(state.said.acts, said, hypotheses, user.goal, dict(user.stated)))
        if BYE in said:
            break
        state = manager.step(state, hypotheses).state
    success = succeeded(user.goal, [exchange.system for exchange in exchanges], town)
    return Call(exchanges, Outcome(success, len(exchanges)))


def simulate_calls(manager: Manager, conditions: Conditions, numbers: range, seed: int = 0) -> Iterator[Call]:
    return (simulate_call(manager, conditions, f"{seed}/{number}") for number in numbers)


def score(outcomes: Sequence[Outcome]) -> Score:
    rewards = [outcome.reward for outcome in outcomes]
    stderr = statistics.stdev(rewards) / len(rewards) ** 0.5 if len(rewards) > 1 else 0.0
    success, turns = map(statistics.fmean, zip(*outcomes, strict=True))
    return Score(statistics.fmean(rewards), stderr, success, turns)
