import numpy as np
import pytest
from msgspec.structs import replace

from lab.corpus import Labels
from lab.tracking import recovery
from lab.tracking.calls import Exchange
from lab.tracking.dirichlet import match_moments
from lab.tracking.tape import Tape
from lab.tracking.training import train
from ontology.hypotheses import Hypothesis
from ontology.notation import read_system, read_user
from simulation.channel import Channel
from tracker.belief import Belief
from tracker.hand_set import HAND_SET
from tracker.network import BudsTracker


def test_the_tape_gives_the_trackers_gradient():
    call = recovery.draw_calls(1, False, Channel(recovery.TOWN, 0.4))[0]

    def final_belief(power):
        trust = dict.fromkeys(HAND_SET.trust, replace(HAND_SET.trust["words"], power=power, echo=power))
        tracker, belief = BudsTracker(recovery.TOWN, replace(HAND_SET, trust=trust)), Belief()
        for system, hypotheses, *_ in call:
            belief, _ = tracker.update(belief, system, hypotheses)
        return sum(max(goal.values()) for goal in belief.goals.values())

    tape = Tape()
    power = tape.watch(0.6)
    tape.backward(final_belief(power))
    assert abs(power.slope) > 0.01
    assert power.slope == pytest.approx(
        (final_belief(0.6 + 1e-6) - final_belief(0.6 - 1e-6)) / 2e-6, rel=1e-4
    )


def test_moment_matching_counts_a_sure_draw_and_learns_nothing_from_no_evidence():
    cavity = np.array([2.0, 3.0, 5.0])
    matched = match_moments(cavity, np.array([[0, 1, 0], [0.2, 0.3, 0.5], [0, 0, 0]]))
    assert matched == pytest.approx(np.array([[2, 4, 5], cavity, cavity]))


@pytest.mark.parametrize("dependent", [True, False])
def test_habits_priors_and_structure_are_recovered_without_labels(dependent):
    calls = recovery.draw_calls(700, dependent, Channel(recovery.TOWN, 0.2))
    learned = train([calls], recovery.TOWN, recovery.wrongly_set()).parameters
    assert recovery.chances(learned) == pytest.approx(recovery.chances(recovery.TRUTH), abs=0.1)
    assert learned.priors["area"] == pytest.approx(recovery.TRUE_PRIORS["area"], abs=0.12)
    assert [(link.child, link.parent) for link in learned.dependencies] == [
        ("food", "pricerange")
    ] * dependent


def test_labels_teach_which_values_a_front_end_invents():
    def call(heard, goals):
        labels = Labels(goals, "byconstraints", (), (), "")
        return [
            Exchange(read_system("welcomemsg()"), [Hypothesis(read_user(heard), 0.5)], "hypotheses", labels)
        ]

    calls = [call("inform(food=thai)", {"food": "thai"}), call("inform(food=greek)", {})] * 32
    biases = train([calls], recovery.TOWN, HAND_SET).parameters.trust["hypotheses"].biases["food"]
    assert biases["greek"] < biases["pizza"] == 1 < biases["thai"]
