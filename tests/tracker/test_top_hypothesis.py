import pytest

from db.demo import demo_town
from ontology.hypotheses import Hypothesis
from ontology.notation import read_system, read_user
from policy.systems import make_tracker
from tracker.belief import Belief
from tracker.top_hypothesis import CONFIRMED, KNOWN, SlotTracker

ONTOLOGY = demo_town().ontology


def heard(*scored):
    return [Hypothesis(read_user(act), score) for act, score in scored]


@pytest.mark.parametrize(
    ("system", "user", "north", "south"),
    [
        ("reqmore()", "request(phone)", KNOWN, None),
        ("expl-conf(area=north)", "affirm()", CONFIRMED, None),
        ("request(area)", "inform(area=north)", CONFIRMED, None),
        ("expl-conf(area=north)", "negate()", None, None),
        ("reqmore()", "inform(area=south)", None, KNOWN),
    ],
)
def test_a_slot_is_unknown_known_or_confirmed(system, user, north, south):
    tracker = SlotTracker(ONTOLOGY)
    belief, _ = tracker.update(Belief(), (), heard(("inform(area=north)", 0.4), ("inform(area=south)", 0.3)))
    goal = tracker.update(belief, read_system(system), heard((user, 0.6)))[0].goals.get("area", {})
    assert (goal.get("north"), goal.get("south")) == (north, south)


def test_the_most_likely_act_is_all_that_is_heard():
    hypotheses = heard(("inform(area=north)", 0.5), ("inform(area=south)", 0.4))
    whole, top = (make_tracker(kind, ONTOLOGY) for kind in ("buds", "most likely act"))
    assert "south" in whole.update(Belief(), (), hypotheses)[0].goals["area"]
    assert "south" not in top.update(Belief(), (), hypotheses)[0].goals["area"]
