"""The tracker against enumeration of every joint state, with no grouping and no messages."""

import itertools
import math
from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from ontology.hypotheses import Hypothesis
from ontology.notation import read_system, read_user
from ontology.schema import Ontology, Slot
from tracker.belief import OTHER, UNSTATED, Belief, report
from tracker.goal import DRIFT
from tracker.hand_set import HAND_SET
from tracker.moves import STRAY
from tracker.network import BudsTracker
from tracker.parameters import Dependency, load_parameters

VALUES = {"type": ("bar", "restaurant"), "food": ("french", "greek", "thai"), "area": ("north", "south")}
TOWN = Ontology(
    (
        Slot("type", True, VALUES["type"]),
        Slot("food", True, VALUES["food"], types=("restaurant",)),
        Slot("area", True, VALUES["area"]),
        Slot("name", True, ("Rosa's",)),
        Slot("phone"),
    )
)
NA = "N/A"
PROMPTS = {
    "welcomemsg()": ("opening", {}),
    "request(food)": ("other question", {"food": ("asked", None)}),
    "expl-conf(area=north)": ("other question", {"area": ("confirmed", "north")}),
    "canthelp(food=thai)": ("other failure", {"food": ("failed", "thai")}),
}


def prior(slot, value):
    return 0.25 if value == "dontcare" else 0.75 / len(VALUES[slot])


def everything(slot):
    return (*VALUES[slot], "dontcare")


def old_states(goals):
    """Every joint state, and its probability."""
    full = {}
    for slot, goal in goals.items():
        unnamed = [value for value in everything(slot) if value not in goal]
        group = sum(prior(slot, value) for value in unnamed)
        full[slot] = {value: p for value, p in goal.items() if value != OTHER}
        full[slot] |= {value: goal[OTHER] * prior(slot, value) / group for value in unnamed}
    for (kind, p), (area, q) in itertools.product(full["type"].items(), full["area"].items()):
        for food, r in ({UNSTATED: 1.0} if kind == "bar" else full["food"]).items():
            yield {"type": kind, "food": food, "area": area}, p * q * r


def transitions(parameters, slot, old, said, prompt):
    """(new value, weight, whether the goal took it just now)"""
    context, voiced = prompt
    trust, habits = parameters.trust["hypotheses"], parameters.habits[context]
    hearing = trust.hearing[context]
    moves = habits.unstated if not old else habits.contradicted if voiced and old != voiced else habits.held
    if said and slot in said:
        new = moves.new * (hearing.change if old else 1)
        again = moves.repeat * hearing.again / prior(slot, said[slot]) ** trust.echo
        yield said[slot], hearing.mention * (again if old == said[slot] else new), old != said[slot]
    elif said and slot == "type" and "food" in said:
        yield (
            ("dontcare" if old == "dontcare" else "restaurant"),
            moves.quiet * (DRIFT if old == "bar" else 1),
            False,
        )
    elif said and "affirm" in said and context == "confirmed":
        yield voiced, moves.yes * hearing.yes, False
    elif said and "negate" in said and context == "confirmed":
        yield (UNSTATED if old == voiced else old), moves.no * hearing.no, False
    else:
        yield old, moves.quiet, False
        unheard = hearing.missed if said else hearing.lost
        yield from ((value, moves.new * unheard * prior(slot, value), False) for value in everything(slot))


def enumerate_posterior(parameters, goals, system, heard):
    trust, (elsewhere, prompts) = parameters.trust["hypotheses"], PROMPTS[system]
    focus = next(iter(prompts.values()), (elsewhere,))[0]
    rest = (1 - sum(score for _, score in heard)) ** trust.power * trust.hearing[focus].rest
    rest += trust.doubt**trust.power * trust.gains["null"]
    marginals = {slot: Counter() for slot in VALUES}
    for said, weight in [*((said, score**trust.power) for said, score in heard), (None, rest)]:
        if said and said.get("type") == "bar" and "food" in said:
            weight *= STRAY
        for old, p in old_states(goals):
            options = [
                list(transitions(parameters, slot, old[slot], said, prompts.get(slot, (elsewhere, None))))
                for slot in VALUES
            ]
            for kind, food, area in itertools.product(*options):
                joint = weight * p * math.prod(move[1] for move in (kind, food, area))
                for link in parameters.dependencies if food[2] else ():
                    joint *= link.lift.get(area[0], {}).get(food[0], 1.0)
                for slot, value in zip(
                    VALUES, (kind[0], NA if kind[0] == "bar" else food[0], area[0]), strict=True
                ):
                    marginals[slot][value] += joint
    total = sum(marginals["type"].values())
    return {slot: {value: p / total for value, p in found.items()} for slot, found in marginals.items()}


def random_case(rng):
    goals = {}
    for slot in VALUES:
        named = everything(slot) if slot == "type" else (rng.choice(VALUES[slot]), OTHER)
        weights = {value: rng.uniform(0.3, 1) for value in named}
        weights[UNSTATED] = 3.0  # so that no hypothesis is a wholly new request
        goals[slot] = {value: p / sum(weights.values()) for value, p in weights.items()}
    heard = [
        {slot: rng.choice(VALUES[slot]) for slot in rng.sample(list(VALUES), rng.randint(1, 2))}
        for _ in range(3)
    ]
    heard[0]["food"] = rng.choice(VALUES["food"])
    heard.append({rng.choice(["affirm", "negate"]): None})
    return goals, rng.choice(list(PROMPTS)), [(said, rng.uniform(0.05, 0.24)) for said in heard]


def worst_gap(parameters, seed, truth=None, only=None):
    goals, system, heard = random_case(Random(seed))
    heard = only or heard
    hypotheses = [
        Hypothesis(read_user("|".join(f"inform({k}={v})" if v else f"{k}()" for k, v in said.items())), score)
        for said, score in heard
    ]
    tracker = BudsTracker(TOWN, parameters)
    belief, _ = tracker.update(Belief(goals), read_system(system), hypotheses)
    found, exact = (
        report(belief, TOWN, tracker.priors)["goals"],
        enumerate_posterior(truth or parameters, goals, system, heard),
    )
    return max(
        abs(found[slot].get(v, 0.0) - exact[slot].get(v, 0.0)) for slot in VALUES for v in everything(slot)
    )


@pytest.mark.parametrize("parameters", [HAND_SET, load_parameters()], ids=["hand-set", "shipped"])
def test_the_tree_and_grouped_values_are_exact_to_the_least_listed_probability(parameters):
    assert max(worst_gap(parameters, seed) for seed in range(25)) < 0.0015


LIFT = {"north": {"french": 2.5, "greek": 0.2, "thai": 0.3}, "south": {"french": 0.2, "thai": 2.0}}
LINKED = replace(HAND_SET, dependencies=(Dependency("food", "area", LIFT),))


def test_a_dependency_is_exact_where_it_closes_no_loop():
    only = [({"food": "french"}, 0.6), ({"food": "thai"}, 0.39)]
    assert max(worst_gap(LINKED, seed, only=only) for seed in range(25)) < 0.01


def test_loops_through_a_dependency_settle_nearer_the_truth_than_ignoring_it():
    looped = sum(worst_gap(LINKED, seed) for seed in range(25)) / 25
    ignored = sum(worst_gap(HAND_SET, seed, truth=LINKED) for seed in range(25)) / 25
    assert looped < 0.05 < ignored


def track(*turns, parameters=None):
    tracker, belief = BudsTracker(TOWN, parameters or load_parameters()), Belief()
    for system, heard in turns:
        hypotheses = [Hypothesis(read_user(act), score) for act, score in heard.items()]
        belief, _ = tracker.update(belief, read_system(system), hypotheses)
    return report(belief, TOWN, tracker.priors)


SLIDES = "welcomemsg()", {"inform(type=bar, food=french)": 0.6, "inform(type=restaurant, food=french)": 0.3}


def test_restaurant_leads_in_the_slides_example_because_only_restaurants_have_food():
    first = track(SLIDES)["goals"]
    assert first["type"]["restaurant"] > 0.5 > first["type"]["bar"]
    second = track(SLIDES, ("expl-conf(type=restaurant)", {"affirm()": 0.9}))["goals"]
    assert second["type"]["restaurant"] > 0.95
    assert second["food"]["french"] > first["food"]["french"]


def test_a_dependency_settles_a_tie():
    linked = replace(
        HAND_SET, dependencies=(Dependency("food", "area", {"north": {"greek": 3.0, "thai": 0.3}}),)
    )
    tie = {"inform(food=thai)": 0.5, "inform(food=greek)": 0.5}
    food = track(("welcomemsg()", {"inform(area=north)": 1.0}), ("request(food)", tie), parameters=linked)[
        "goals"
    ]["food"]
    assert food["greek"] == pytest.approx(10 * food["thai"], rel=0.1)


def test_a_goal_is_forgotten_once_it_does_not_apply():
    turns = [
        ("reqmore()", {act: 1.0})
        for act in ("inform(food=thai)", "inform(type=bar)", "inform(type=restaurant)")
    ]
    assert [track(*turns[:n])["goals"]["food"].get("thai", 0) > 0.5 for n in (1, 2, 3)] == [
        True,
        False,
        False,
    ]


def test_a_name_applies_only_while_asking_by_name():
    named = ("welcomemsg()", {"inform(name=Rosa's)": 1.0})
    assert track(named)["method"]["byname"] > 0.95
    later = track(named, ("offer(name=Rosa's)", {"inform(area=north)": 1.0}))
    assert later["method"]["byconstraints"] > 0.95
    assert later["goals"]["name"].get("Rosa's", 0) < 0.05


def test_a_change_is_believed_sooner_after_nothing_matched_than_after_an_offer():
    def greek_after(system):
        turns = ("welcomemsg()", {"inform(food=thai)": 1.0}), (system, {"inform(food=greek)": 0.5})
        return track(*turns)["goals"]["food"]["greek"]

    assert greek_after("canthelp(food=thai)") > 0.5 > greek_after("offer(name=x)|inform(food=thai)")


def test_a_request_stands_until_it_is_answered():
    asked = ("offer(name=x)", {"request(phone)": 0.9})
    assert track(asked, ("reqmore()", {"ack()": 1.0}))["requested"]["phone"] > 0.9
    assert track(asked, ("offer(name=x)|inform(phone=1)", {"ack()": 1.0}))["requested"]["phone"] == 0
