"""The Bayesian update of dialogue state (section 2 of the paper), by loopy belief propagation.

Every goal hangs from one cluster, which holds the true hypothesis and the old type. That settles the short
loops, from a hypothesis that spans slots and from the goal tree, in one sweep. Dependencies between goals
make longer loops, and those are swept until their messages settle.
"""

from functools import partial

from msgspec.structs import replace

from ontology.acts import Acts
from ontology.cache import ActCache
from ontology.hypotheses import Hypothesis, Source
from ontology.schema import Ontology
from tracker import dependencies, history
from tracker.belief import BLANK, OTHER, Belief, Goal, Heard
from tracker.dependencies import SILENT
from tracker.goal import Factors
from tracker.grouping import ungrouped
from tracker.moves import Prompts, Reader, read_prompts
from tracker.observation import Readings, observe
from tracker.parameters import Parameters
from tracker.priors import priors_of
from tracker.sweep import Posterior, sweep


class BudsTracker:
    def __init__(self, ontology: Ontology, parameters: Parameters) -> None:
        self.ontology = ontology
        self.parameters = parameters
        self.prompts = ActCache(partial(read_prompts, ontology=ontology))
        self.reader = Reader(ontology)
        self.priors = priors_of(ontology, parameters.priors)

    def with_ontology(self, ontology: Ontology) -> "BudsTracker":
        return BudsTracker(ontology, self.parameters)

    def update(
        self, belief: Belief, system: Acts, hypotheses: list[Hypothesis], source: Source = "hypotheses"
    ) -> tuple[Belief, Heard]:
        prompts = self.prompts[system]
        posterior = self.infer(belief.goals, prompts, hypotheses, source)
        return history.after(belief, system, prompts, posterior, self.parameters.trust[source].gains)

    def infer(
        self, old: dict[str, Goal], prompts: Prompts, hypotheses: list[Hypothesis], source: Source
    ) -> Posterior:
        parameters = self.parameters
        trust = parameters.trust[source]
        readings = observe(self.reader, hypotheses, old, prompts, trust)
        goals = self._ungrouped(old, prompts, readings)
        factors = Factors(prompts, parameters.habits, trust, self.priors, {})
        posterior = sweep(goals, readings, self.ontology, factors)
        links = [link for link in parameters.dependencies if link.child in goals and link.parent in goals]
        messages = [SILENT] * len(links)
        for _ in range(dependencies.MOST_SWEEPS - 1) if links else ():
            last, messages = messages, dependencies.send(links, posterior.goals, posterior.fresh, messages)
            if dependencies.settled(last, messages):
                break
            factors = replace(factors, messages=dependencies.received(links, messages))
            posterior = sweep(goals, readings, self.ontology, factors)
        return posterior

    def _ungrouped(self, old: dict[str, Goal], prompts: Prompts, readings: Readings) -> dict[str, Goal]:
        """The goals that may be stated after this turn, with the values named taken out of the group."""
        priors = self.priors
        goals = {slot: goal for slot, goal in old.items() if slot in priors}
        for reading, _ in readings:
            for slot, value in reading.named:
                goals[slot] = ungrouped(goals.get(slot, BLANK), value, priors[slot])
        unheard, _ = readings[-1]
        for slot in unheard.moves:
            goals.setdefault(slot, BLANK)
        for slot, prompt in prompts.by_slot.items():
            for value in prompt.voiced if slot in goals else ():
                goals[slot] = ungrouped(goals[slot], value, priors[slot])
        for link in self.parameters.dependencies:
            if OTHER in goals.get(parent := link.parent, BLANK):
                for value in filter(None, map(self.ontology.informable[parent].spelling, link.lift)):
                    goals[parent] = ungrouped(goals[parent], value, priors[parent])
        return goals
