"""The user and the judge, against scripted systems."""

from random import Random

import pytest

from db.town import Town
from db.venue import Venue
from ontology.notation import read_system, to_notation
from ontology.schema import Ontology, Slot
from simulation.goals import UserGoal
from simulation.judge import succeeded
from simulation.user import User, UserType, WrongOffers

TOWN = Town(
    Ontology(
        (
            Slot("food", True, ("thai", "greek", "welsh")),
            Slot("area", True, ("north", "south")),
            Slot("name", True, ("Lotus", "Olive")),
            Slot("phone"),
        )
    ),
    [
        Venue("1", "Lotus", {"food": "thai", "area": "north", "phone": "111"}),
        Venue("2", "Olive", {"food": "greek", "area": "north"}),
    ],
)
THAI = UserGoal({"food": "thai", "area": "north"}, ("phone",))
FORGIVING = WrongOffers((0,), 0, 0, 0, 0)
PLAIN = UserType(talkative=0, helpful=1, polite=0, patience=3, wrong_offers=FORGIVING)
LOTUS = "offer(name=Lotus)|inform(food=thai, area=north)"


def talk(goal, *system, user_type=PLAIN, seed=0):
    user = User(TOWN, goal, user_type, Random(seed))
    return user, [to_notation(user.respond(read_system(acts))) for acts in ("welcomemsg()", *system)]


def replies(goal, *system, **options):
    return {talk(goal, *system, seed=seed, **options)[1][-1] for seed in range(60)}


def test_a_talkative_user_says_several_things_at_once():
    assert replies(THAI) == {"inform(food=thai)"}
    assert replies(THAI, user_type=PLAIN._replace(talkative=1)) == {"inform(food=thai)|inform(area=north)"}


def test_questions_are_answered_from_the_goal():
    assert replies(THAI, "request(area)") == {"inform(area=north)"}
    assert replies(THAI, "expl-conf(food=thai)") == {"affirm()"}
    vague = UserGoal({"food": "thai"}, ())
    assert replies(vague, "request(area)") == {"inform(area=dontcare)", "inform(this=dontcare)"}


def test_mistakes_are_corrected():
    corrections = {"negate()|inform(food=thai)", "deny(food=greek)|inform(food=thai)"}
    assert replies(THAI, "impl-conf(food=greek)|request(area)") == corrections
    assert replies(THAI, "offer(name=Olive)|inform(food=greek)") == {"inform(food=thai)"}
    assert replies(THAI, "canthelp(food=welsh)") == {"inform(food=thai)"}


def test_a_suitable_venue_brings_requests_or_second_thoughts():
    said = replies(THAI, LOTUS)
    assert {"request(phone)", "reqalts()"} < said
    assert any(reply.startswith("reqalts()|inform") for reply in said)


def test_the_goal_changes_only_when_it_truly_has_no_match():
    welsh = UserGoal({"food": "welsh"}, ())
    assert replies(welsh, "canthelp(food=welsh)") == {
        f"inform(food={v})" for v in ("dontcare", "thai", "greek")
    }
    assert talk(THAI, "canthelp(food=thai)")[0].goal == THAI


def test_patience_runs_out():
    assert talk(THAI, *["expl-conf(food=greek)"] * 2)[1][-1] == "bye()"


@pytest.mark.parametrize(
    ("goal", "system", "success"),
    [
        (THAI, [LOTUS, "offer(name=Lotus)|inform(phone=111)"], True),
        (THAI, [LOTUS], False),
        (THAI, [LOTUS, "offer(name=Lotus)|inform(phone=999)"], False),
        (THAI, [LOTUS, "offer(name=Lotus)|canthelp.missing_slot_value(slot=phone, name=Lotus)"], False),
        (THAI, ["offer(name=Olive)|inform(food=thai, area=north, phone=111)"], False),
        (THAI, ["offer(name=Olive)|inform(phone=111)", LOTUS], False),
        (THAI, ["canthelp(food=thai)"], False),
        (THAI._replace(rejected=frozenset({"Lotus"})), ["offer(name=Lotus)|inform(phone=111)"], False),
        (
            UserGoal({"name": "Olive"}, ("phone",)),
            ["offer(name=Olive)|canthelp.missing_slot_value(slot=phone)"],
            True,
        ),
    ],
)
def test_the_judge_goes_by_the_database(goal, system, success):
    assert succeeded(goal, map(read_system, system), TOWN) == success


def share(goal, *system, reply, **odds):
    """Of 400 users with these odds on wrong offers, how many end with this reply."""
    user_type = PLAIN._replace(wrong_offers=FORGIVING._replace(**odds), patience=9)
    return (
        sum(talk(goal, *system, user_type=user_type, seed=seed)[1][-1] == reply for seed in range(400)) / 400
    )


def test_wrong_offers_use_up_patience_and_right_ones_do_not():
    olive = "offer(name=Olive)|inform(food=greek)"
    assert share(THAI, olive, reply="bye()", gives_up=(0.3, 1)) == pytest.approx(0.3, abs=0.06)
    assert share(THAI, LOTUS, reply="bye()", gives_up=(1,)) == 0
    assert share(THAI, olive, olive, reply="bye()", gives_up=(0, 1)) == 0
    assert share(THAI, olive, "offer(name=Nowhere)", reply="bye()", gives_up=(0, 1)) == 1


def test_a_wrong_offer_may_be_taken_for_a_right_one():
    named = UserGoal({"food": "thai"}, ("phone",))
    spoken, unspoken = "offer(name=Olive)|inform(food=greek)", "offer(name=Olive)"
    assert share(named, spoken, reply="request(phone)") == share(named, unspoken, reply="request(phone)") == 0
    assert share(named, spoken, reply="request(phone)", overlooks_spoken=1) > 0.7
    assert share(named, unspoken, reply="request(phone)", overlooks_stated=1) > 0.7
    assert share(named, unspoken, reply="confirm(food=thai)", checks=1) > 0.7


def test_asked_for_other_wishes_it_gives_one_that_is_unsaid_and_then_says_no():
    _, said = talk(THAI, "reqmore(slot=name)", "reqmore(slot=area)")
    assert said == ["inform(food=thai)", "inform(area=north)", "negate()"]
    _, said = talk(THAI, "offer(name=Olive)|inform(food=greek, area=north)", "reqmore(slot=area)")
    assert said[-1] == "inform(area=north)", "the offer's saying it is not the user's"
