"""The Bayesian update of dialogue state (section 2 of the paper), by loopy belief propagation.

Every goal hangs from one cluster, which holds the true hypothesis and the old type. That settles the short
loops, from a hypothesis that spans slots and from the goal tree, in one sweep. Dependencies between goals
make longer loops, and those are swept until their messages settle.
"""

from functools import partial

from ontology.acts import Acts
from ontology.cache import ActCache
from ontology.hypotheses import Hypothesis
from ontology.schema import Ontology
from tracker import dependencies, history
from tracker.belief import BLANK, UNSTATED, Belief, Goal, Heard
from tracker.goal import GoalNode, kept_quiet, ungrouped
from tracker.moves import CLEAR, UNHEARD, Prompts, Reader, Reading, afresh, read_prompts
from tracker.parameters import Parameters, Trust
from tracker.priors import Prior
from tracker.sweep import Posterior, normalised, sweep, type_cases

Readings = list[tuple[Reading, float]]


class BudsTracker:
    def __init__(self, ontology: Ontology, parameters: Parameters) -> None:
        self.ontology = ontology
        self.parameters = parameters
        self.prompts = ActCache(partial(read_prompts, ontology=ontology))
        self.reader = Reader(ontology)
        self.priors = {
            name: Prior(slot, parameters.priors.get(name)) for name, slot in ontology.informable.items()
        }

    def with_ontology(self, ontology: Ontology) -> "BudsTracker":
        return BudsTracker(ontology, self.parameters)

    def update(
        self, belief: Belief, system: Acts, hypotheses: list[Hypothesis], source: str = "hypotheses"
    ) -> tuple[Belief, Heard]:
        prompts = self.prompts[system]
        posterior = self.infer(belief.goals, prompts, hypotheses, source)
        return history.after(belief, system, prompts, posterior, self._trust(source).gains)

    def infer(
        self, old: dict[str, Goal], prompts: Prompts, hypotheses: list[Hypothesis], source: str
    ) -> Posterior:
        trust = self._trust(source)
        readings = self._observe(hypotheses, old, prompts, trust)
        goals = self._goals_in_play(old, prompts, readings, trust)
        posterior = self._propagate(goals, old, prompts, readings, trust)
        evidence, settled = posterior.evidence, {slot for slot, _ in posterior.nodes}
        for slot, goal in old.items():
            if slot not in settled and slot in self.priors:
                prompt = prompts.by_slot.get(slot, prompts.elsewhere)
                goal = kept_quiet(goal, prompt, self.parameters.habits[prompt.context])
                likelihood = sum(goal.values())
                posterior.goals[slot] = normalised(goal, likelihood)
                evidence *= likelihood
        return Posterior(*posterior[:-1], evidence)

    def _trust(self, source: str) -> Trust:
        return self.parameters.trust["words" if source == "words" else "hypotheses"]

    def _observe(
        self, hypotheses: list[Hypothesis], old: dict[str, Goal], prompts: Prompts, trust: Trust
    ) -> Readings:
        """The observation factor, P(o | u), for every reading of the list and for "none of these"."""
        rest, null, total = 1.0, trust.doubt, 0.0
        weighed = []
        for acts, score in hypotheses:
            rest -= score
            if not acts:
                null += score
                continue
            score = max(score, 1e-30) ** trust.power
            total += score
            for act in acts:
                score *= trust.gains.get(act.kind, 1.0)
            for reading in self.reader.read(acts, prompts):
                weighed.append((reading, score * reading.share))
                if len(acts) > 1 and old and _changes(acts, old) > 1:
                    weighed.append((anew := afresh(reading), score * anew.share))
        rest, null = rest**trust.power if rest > 0 else 0.0, null**trust.power
        total += rest + null
        weighed.append(
            (UNHEARD, rest * trust.hearing[prompts.focus].rest + null * trust.gains.get("null", 1.0))
        )
        return [(reading, score / total) for reading, score in weighed]

    def _goals_in_play(
        self, old: dict[str, Goal], prompts: Prompts, readings: Readings, trust: Trust
    ) -> dict[str, Goal]:
        """The goals that depend on which hypothesis is true, with the values named taken out of the group."""
        named: dict[str, tuple[str, ...]] = {}
        for slot, (context, voiced) in prompts.by_slot.items():
            if trust.hearing[context].lost:
                named[slot] = voiced
        for reading, _ in readings:
            for slot, move in reading.moves.items():
                if move is not CLEAR or slot in old:
                    named[slot] = named.get(slot, ()) + move.values
        if (
            "type" in old
            and "type" in self.priors
            and not named.keys().isdisjoint(self.ontology.excluded_types)
        ):
            named.setdefault("type", ())
        for link in self.parameters.dependencies:
            if link.child in named and link.parent in old and link.parent in self.priors:
                known = self.ontology.informable[link.parent].spelling
                named[link.parent] = (*named.get(link.parent, ()), *filter(None, map(known, link.lift)))
        return {
            slot: ungrouped(old.get(slot, BLANK), values, self.priors[slot]) for slot, values in named.items()
        }

    def _propagate(
        self, goals: dict[str, Goal], old: dict[str, Goal], prompts: Prompts, readings: Readings, trust: Trust
    ) -> Posterior:
        excluded, habits = self.ontology.excluded_types, self.parameters.habits
        first, *others = ("type" in goals and type_cases(old | goals, excluded)) or [{}]
        links = [
            link for link in self.parameters.dependencies if link.child in goals and link.parent in goals
        ]
        messages = [dependencies.SILENT] * len(links)

        def make_node(slot: str, goal: Goal) -> GoalNode:
            prompt = prompts.by_slot.get(slot, prompts.elsewhere)
            node = GoalNode(goal, prompt, habits[prompt.context], trust, self.priors[slot])
            if links:
                node.lift, node.tilt = dependencies.received(slot, links, messages)
            return node

        for _ in range(dependencies.MOST_SWEEPS):
            posterior = sweep([goals | first, *others], readings, excluded, make_node)
            if not links:
                break
            last, messages = messages, dependencies.send(links, posterior, messages)
            if dependencies.settled(last, messages):
                break
        return posterior


def _changes(acts: Acts, old: dict[str, Goal]) -> int:
    """How many goals probably hold another value than the one that these acts name."""
    named = [(old[slot], value) for kind, slot, value in acts if kind == "inform" and slot in old]
    return sum([goal.get(value, 0.0) + goal.get(UNSTATED, 0.0) < 0.5 for goal, value in named])
