"""The BUDS tracker: one turn of the network, from the old belief to the new."""

from collections.abc import Mapping
from functools import partial

from ontology.acts import DONTCARE, Act, Acts
from ontology.cache import ActCache
from ontology.hypotheses import Hypothesis, Source
from ontology.schema import Ontology
from tracker.belief import BLANK, OTHER, Belief, Distribution, Heard
from tracker.dependencies import MOST_SWEEPS, NO_MESSAGES, converged, received, send
from tracker.grouping import ungrouped
from tracker.history import in_floats, update_history
from tracker.moves import LOST, Reader
from tracker.observation import Node, Readings, observe
from tracker.parameters import Parameters
from tracker.priors import priors_of
from tracker.prompts import Prompts, read_prompts
from tracker.real import Real
from tracker.transition import predict
from tracker.update import Posterior, update_goals


class BudsTracker:
    def __init__(self, ontology: Ontology, parameters: Parameters) -> None:
        self.ontology = ontology
        self.parameters = parameters
        self.prompts = ActCache(partial(read_prompts, ontology=ontology))
        self.reader = Reader(ontology, parameters.rare_moves)
        self.priors = priors_of(ontology, parameters)
        self._children = {ontology.kind: set(ontology.excluded_types)} if ontology.excluded_types else {}
        for link in parameters.dependencies:
            self._children.setdefault(link.parent, set()).add(link.child)

    def with_ontology(self, ontology: Ontology) -> "BudsTracker":
        return BudsTracker(ontology, self.parameters)

    def update(
        self, belief: Belief, system: Acts, hypotheses: list[Hypothesis], source: Source = "hypotheses"
    ) -> tuple[Belief, Heard]:
        return in_floats(self.step(belief, system, hypotheses, source))

    def step(
        self, belief: Belief | Belief[Real], system: Acts, hypotheses: list[Hypothesis], source: Source
    ) -> tuple[Belief[Real], dict[Act, Real]]:
        """`update`, in whatever kind of number the parameters hold."""
        prompts = self.prompts[system]
        posterior = self.infer(belief.goals, prompts, hypotheses, source)
        gains = self.parameters.observation[source].act_gains
        return update_history(belief, posterior.goals, system, prompts, posterior.readings, gains)

    def infer(
        self, old: Mapping[str, Distribution], prompts: Prompts, hypotheses: list[Hypothesis], source: Source
    ) -> Posterior:
        """The posterior of the goals and the readings."""
        parameters, observation = self.parameters, self.parameters.observation[source]
        rare = parameters.rare_moves
        readings = observe(hypotheses, old, prompts, self.reader, observation, rare)
        goals = self._ungrouped(old, prompts, readings)

        def make_node(slot: str, goal: Distribution) -> Node:
            prompt = prompts.by_slot.get(slot, prompts.elsewhere)
            prediction = predict(goal, prompt, parameters.transition[prompt.context])
            gains = observation.gains[prompt.context]
            return Node(slot, goals[slot], prediction, self.priors[slot], gains, observation, rare, {})

        posterior = update_goals(goals, readings, self.ontology, make_node, {})
        # Loopy belief propagation: the update again, until the messages along dependencies converge.
        links = [link for link in parameters.dependencies if link.child in goals and link.parent in goals]
        last = [NO_MESSAGES] * len(links)
        for _ in range(MOST_SWEEPS - 1) if links else ():
            sent = [
                send(link, posterior.goals.get(link.parent, BLANK), posterior.newly_taken(link.child), old)
                for link, old in zip(links, last, strict=True)
            ]
            if converged(last, sent):
                break
            last = sent
            posterior = update_goals(goals, readings, self.ontology, make_node, received(links, sent))
        return posterior

    def _ungrouped(
        self, old: Mapping[str, Distribution], prompts: Prompts, readings: Readings
    ) -> dict[str, Distribution]:
        """The goals that may be stated after this turn, with each value that it singles out ungrouped."""
        ontology, priors = self.ontology, self.priors
        goals = {slot: goal for slot, goal in old.items() if slot in priors}
        for reading, _ in readings:
            for slot, move in reading.moves.items():
                if move is LOST:
                    goals.setdefault(slot, BLANK)
                for value in move.values:
                    if value not in (goal := goals.get(slot, BLANK)):
                        goals[slot] = ungrouped(goal, move.values, priors[slot])
        for slot, prompt in prompts.by_slot.items():
            if prompt.agreeing and OTHER in goals.get(slot, BLANK):
                goals[slot] = ungrouped(goals[slot], prompt.agreeing, priors[slot])
        # A parent's value decides what becomes of its children, so it cannot stay in a group.
        unheard, _ = readings[-1]
        for slot, children in self._children.items():
            if (slot in unheard.moves or OTHER in goals.get(slot, BLANK)) and not children.isdisjoint(goals):
                values = (DONTCARE, *ontology.informable[slot].values)
                goals[slot] = ungrouped(goals[slot], values, priors[slot])
        return goals
