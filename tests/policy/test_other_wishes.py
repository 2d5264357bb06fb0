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
