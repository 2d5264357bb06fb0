from random import Random
from statistics import fmean

import pytest

from db.demo import demo_town
from ontology.notation import read_user
from simulation.channel import Channel

ONTOLOGY = demo_town().ontology
SAID = [
    read_user(text)
    for text in ("inform(type=bar, area=north)", "inform(food=thai)", "request(phone)", "affirm()", "bye()")
]


def lists(error, confidence="bayes", size=3):
    channel, rng = Channel(ONTOLOGY, error, confidence, size), Random(0)
    return [(said, channel.transmit(said, rng)) for said in SAID * 600]


def test_without_errors_the_truth_arrives_for_certain():
    assert all(heard == [(said, 1.0)] for said, heard in lists(0))


@pytest.mark.parametrize("error", [0.1, 0.4, 1.0])
def test_an_item_is_scrambled_at_the_error_rate(error):
    assert fmean(heard[0].acts != said for said, heard in lists(error, size=1)) == pytest.approx(
        error, abs=0.03
    )


def test_errors_substitute_delete_and_insert():
    assert {len(heard[0].acts) - len(said) for said, heard in lists(1, size=1)} == {-1, 0, 1}


@pytest.mark.parametrize("confidence", ["bayes", "overconfident", "underconfident", "uninformative"])
@pytest.mark.parametrize("error", [0.4, 1.0])
def test_lists_are_distinct_ranked_and_sum_to_at_most_one(error, confidence):
    for _, heard in lists(error, confidence)[:300]:
        scores = [score for _, score in heard]
        assert scores == sorted(scores, reverse=True)
        assert sum(scores) <= 1 + 1e-9
        assert len({acts for acts, _ in heard}) == len(heard)


def test_bayes_scores_are_calibrated():
    by_score = {}
    for said, heard in lists(0.4):
        for acts, score in heard:
            by_score.setdefault(score, []).append(acts == said)
    assert len(by_score) == 4
    for score, right in by_score.items():
        assert fmean(right) == pytest.approx(score, abs=0.03)


@pytest.mark.parametrize(("confidence", "sign"), [("overconfident", 1), ("underconfident", -1)])
def test_miscalibrated_scores_lean_one_way(confidence, sign):
    gap = fmean(heard[0].score - (heard[0].acts == said) for said, heard in lists(0.6, confidence))
    assert sign * gap > 0.03


def test_uninformative_scores_are_the_same_when_right_and_when_wrong():
    tops = [(heard[0].acts == said, heard[0].score) for said, heard in lists(0.4, "uninformative")]
    right, wrong = (fmean(score for correct, score in tops if correct == kind) for kind in (True, False))
    assert right == pytest.approx(wrong, abs=0.02)
