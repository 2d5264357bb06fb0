import pytest

from ontology.acts import Act
from ontology.hypotheses import Hypothesis, capped, from_logs, from_ranks, understand
from ontology.notation import read_system, read_user, to_notation
from ontology.schema import Ontology, Slot

TOWN = Ontology(
    (
        Slot("area", True, ("centre", "north"), aliases={"centre": ("downtown",)}),
        Slot("name", True, ("The Nirala",)),
        Slot("signature"),
    )
)


def understood(heard, system="welcomemsg()"):
    return understand([Hypothesis(read_user(act), score) for act, score in heard], read_system(system), TOWN)


def test_scores_become_probabilities():
    assert capped([0.5, 0.2]) == [0.5, 0.2]
    assert capped([0.9, 0.9]) == [0.5, 0.5]
    assert from_logs([1e308, 1e308, -1e308]) == [0.5, 0.5, 0]
    assert from_ranks(3) == pytest.approx([4 / 7, 2 / 7, 1 / 7])


def test_duplicates_merge_whatever_their_spelling_or_order():
    heard = [
        ("inform(area=north)", 0.4),
        ("inform(area=Downtown, name=the  nirala)", 0.25),
        ("inform(name=THE NIRALA)|inform(area=centre)", 0.25),
    ]
    assert [(to_notation(acts), score) for acts, score in understood(heard).hypotheses] == [
        ("inform(area=centre)|inform(name=The Nirala)", 0.5),
        ("inform(area=north)", 0.4),
    ]


def test_any_is_about_the_slot_in_question():
    found = understood([("inform(=dontcare)", 1)], "impl-conf(name=x)|request(area)")
    assert found.hypotheses[0].acts == (Act("inform", "area", "dontcare"),)


@pytest.mark.parametrize(
    "nonsense", ["inform(signature)", "inform(colour=red)", "dance()", "inform(=dontcare)"]
)
def test_nonsense_is_named_and_the_rest_is_kept(nonsense):
    found = understood([(f"{nonsense}|inform(area=north)", 1)])
    assert found.hypotheses == [((Act("inform", "area", "north"),), 1)]
    assert nonsense[:5] in found.warnings[0]


def test_an_unknown_value_counts_only_when_it_is_the_likely_reading():
    assert understood([("inform(area=mars)", 0.7), ("inform(area=north)", 0.2)]).unknown == (
        ("inform", "area", "mars"),
    )
    assert understood([("inform(area=mars)", 0.3), ("inform(area=north)", 0.6)]).unknown == ()
