"""The question "Do you have any other wishes?", and each way of answering it."""

import pytest

from buds import Conversation, open_guide
from db.demo import demo_town
from dialogue.manager import Manager
from policy.systems import load_system
from simulation.calls import Conditions, score, simulate_calls


@pytest.fixture(scope="module")
def guide():
    return open_guide()


@pytest.fixture
def invited(guide):
    call = Conversation(guide)
    assert call.say("a cheap hotel")["acts"] == [
        {"act": "reqmore", "slots": [["slot", "stars"], ["slot", "area"]]}
    ]
    return call


def test_it_names_examples_in_the_visitors_language(guide, invited):
    assert invited.reply["text"] == "Do you have any other wishes, such as the star rating or area?"
    assert "die Sternezahl oder die Lage" in Conversation(guide).say("ich suche ein günstiges Hotel")["text"]


def test_a_visitor_whose_position_is_known_is_not_asked_where(guide):
    venue = guide.town.rows[0]
    reply = Conversation(guide, location=(venue.lat, venue.lon)).say("a cheap restaurant")
    assert reply["act"] == "reqmore(slot=food)"


@pytest.mark.parametrize("answer", ["no", "not really", "I don't mind", "that's all, thanks"])
def test_a_visitor_with_nothing_to_add_gets_an_offer(invited, answer):
    reply = invited.say(answer)
    assert (reply["venue"]["type"], reply["venue"]["pricerange"], reply["done"]) == ("hotel", "cheap", False)


@pytest.mark.parametrize(
    ("answer", "slot", "value"),
    [("in the north", "area", "north"), ("3", "stars", "3"), ("with parking", "hasparking", "true")],
)
def test_any_wish_is_taken_and_no_further_question_follows(invited, answer, slot, value):
    assert invited.say(answer)["venue"][slot] == value


def test_a_bare_yes_gets_one_question_about_a_slot(invited):
    assert invited.say("yes")["act"].startswith("request(")
    assert invited.say("I don't mind")["venue"]


def test_a_front_ends_own_goodbye_still_ends_the_call(invited):
    assert invited.say(hypotheses=[{"act": "bye()"}])["done"]


@pytest.mark.parametrize("farewell", ["goodbye", "thanks, bye then", "Danke, auf Wiedersehen"])
def test_a_farewell_ends_the_call(invited, farewell):
    assert invited.say(farewell)["done"]


def test_it_saves_simulated_callers_turns_and_wrong_offers():
    town = demo_town()

    def result(policy):
        manager = Manager(town, load_system(policy, town.ontology))
        calls = simulate_calls(manager, Conditions(0.4, averaged=True), range(600))
        return score([call.outcome for call in calls])

    assert result("default").reward > result("buds-offer").reward + 0.1


def test_a_front_ends_own_acts_are_invited_again_only_while_they_bring_wishes(guide):
    def answer(act):
        call = Conversation(guide)
        call.say(hypotheses=[{"act": "inform(type=restaurant)"}])
        return call.say(hypotheses=[{"act": act}])["act"]

    assert answer("inform(pricerange=cheap)").startswith("reqmore(slot=")
    assert not answer("negate()").startswith("reqmore(")
    assert not answer("inform(food=dontcare)").startswith("reqmore(")


def test_a_search_that_may_be_misheard_gets_an_apology_and_no_guess(guide):
    def answer(score):
        act = "inform(type=restaurant)|inform(hasparking=true)"  # which is known of none
        return Conversation(guide).say(hypotheses=[{"act": act, "score": score}])

    assert answer(1.0)["venue"]
    assert answer(0.85)["act"].startswith("canthelp(") and not answer(0.85)["venue"]


def test_not_minding_lifts_a_refusal_only_once_that_has_left_nothing(guide):
    def after(kind):
        call = Conversation(guide)
        call.say(hypotheses=[{"act": f"inform(type={kind})|deny(area=west)"}])
        return call.say(hypotheses=[{"act": "inform(area=dontcare)|request(phone)"}])["venue"]

    assert after("zoo")["area"] == "west"
    assert after("hotel")["area"] != "west"
