"""Questions and wishes, in a visitor's own words, against what the office has written."""

import pytest

from buds import Conversation
from db.answers.answer import Answer, Answers
from db.importing.deriving import cover
from db.town import Town
from db.venue import Venue
from dialogue.guide import Guide

VENUES = [
    Venue(
        "ash", "Ashgrove Lodge", {"type": "hotel", "phone": "01632 960111", "comment": "No pets. Six rooms."}
    ),
    Venue("elm", "Elmtree House", {"type": "hotel", "comment": "Quiet rooms. Dogs are very welcome."}),
    Venue("oak", "Oakwood Manor", {"type": "hotel", "comment": "An old house."}),
]
STORED = [
    Answer("toilets", ("Where are the public toilets?",), "Behind the <town hall> & by the pier."),
    Answer("toilets-de", ("Wo sind die öffentlichen Toiletten?",), "Hinter dem Rathaus.", language="de"),
    Answer("laundry", ("Where can I do my laundry?",), "At the launderette in Well Street."),
    Answer("bikes", ("Can I hire a bicycle?",), "Yes, from the shop by the station."),
    Answer("market", ("Is there a night market?",), "Yes, on Fridays."),
    Answer("fare", ("What does a taxi cost?",), "About 8 pounds."),
    Answer("ash-laundry", ("Is there a laundry service?",), "Leave it at reception by nine.", "ash"),
    Answer("ash-phone", ("What is your phone number?",), "It is on our website.", "ash"),
    Answer("elm-phone", ("What is your phone number?",), "We only take e-mail.", "elm"),
    Answer("oak-sauna", ("Is there a sauna?",), "Yes, in the cellar.", "oak"),
]


@pytest.fixture(scope="module")
def guide(town):
    """The bundled town's slots, with these venues and answers."""
    return Guide.load(Town(*cover(town.ontology, VENUES), answers=Answers(STORED)))


@pytest.fixture
def call(guide):
    return Conversation(guide)


def given(reply):
    return [act["slots"][0][1] for act in reply["acts"] if act["act"] == "answer"]


def send(call, act):
    return call.say(hypotheses=[{"act": act, "score": 1.0}], explain=True)


@pytest.mark.parametrize(
    "question",
    [
        "where can I find a restroom?",
        "¿dónde están los aseos?",
        "où sont les toilettes ?",
        "dove sono i bagni?",
    ],
)
def test_a_question_in_any_language_gets_the_answer_word_for_word(call, question):
    assert STORED[0].text in call.say(question, language="en")["text"]


def test_the_answer_in_the_visitors_language_is_preferred_and_another_is_apologised_for(call):
    assert call.say("Wo finde ich eine Toilette?", language="de")["text"] == "Hinter dem Rathaus."
    text = call.say("Wo kann ich Wäsche waschen?", language="de")["text"]
    assert text.endswith(STORED[2].text)
    assert "Deutsch" in text


def test_the_venues_answer_comes_before_the_towns_and_only_for_that_venue(call):
    reply = call.say("Does Ashgrove Lodge do laundry?")
    assert (given(reply), reply["venue"]["id"]) == (["ash-laundry"], "ash")
    assert given(call.say("Can I do my laundry there?")) == ["ash-laundry"]
    assert given(call.say("Where are the toilets?")) == ["toilets"]
    assert given(call.say("Is there a sauna?")) == []
    send(call, "inform(name=Elmtree House)")
    assert given(call.say("Where can I do my laundry?")) == ["laundry"]


def test_a_fact_in_the_row_comes_first_and_an_answer_stands_in_for_one_that_it_lacks(call):
    send(call, "inform(name=Ashgrove Lodge)")
    assert "01632 960111" in call.say("What is the phone number?")["text"]
    send(call, "inform(name=Elmtree House)")
    assert given(call.say("What is the phone number?")) == ["elm-phone"]


def test_the_search_goes_on_where_it_was(town):
    call = Conversation(Guide.load(town))
    before = send(call, "inform(type=restaurant)")
    reply = call.say("where can I leave my suitcase?", explain=True)
    assert given(reply) == ["luggage"]
    assert reply["acts"][1:] == before["acts"]
    assert reply["errands"] == before["errands"]


@pytest.mark.parametrize(
    ("reply", "act"), [("affirm()", "answer(id=bikes)"), ("negate()", "canthelp.no_answer()")]
)
def test_the_answer_to_a_near_question_is_only_offered(call, reply, act):
    assert send(call, "ask(text=How much does it cost to hire a bicycle?)")["text"] == (
        "Do you mean: Can I hire a bicycle?"
    )
    assert send(call, reply)["act"] == act


@pytest.mark.parametrize(
    "question",
    ["Where can I buy stamps?", "How much is it?", "Is there a quiz night?", "When do the toilets close?"],
)
def test_other_questions_get_no_answer(call, question):
    assert given(call.say(question)) == []


@pytest.mark.parametrize("name", ["Ashgrove Lodge", "The Ritz"])
def test_what_holds_for_the_town_is_not_said_of_a_venue_that_is_named(call, name):
    assert given(send(call, f"ask(text=What does a taxi cost at {name}?)|inform(name={name})")) == []


@pytest.mark.parametrize("question", ["When's last orders?", "How much is a double?"])
def test_a_question_about_the_venue_gets_no_answer_of_the_towns_on_another_subject(town, question):
    call = Conversation(Guide.load(town))
    send(call, "inform(name=Belvedere House)")
    assert not {"answer", "confirm-question"} & {
        act["act"] for act in send(call, f"ask(text={question})")["acts"]
    }


def test_the_whole_list_counts(call):
    heard = {"where are the pilots": 0.36, "where are the toilets": 0.34, "where is the toilet": 0.3}
    assert given(call.say(asr=[{"text": text, "score": p} for text, p in heard.items()])) == ["toilets"]


def test_a_search_is_not_taken_for_a_question(call):
    send(call, "inform(name=Oakwood Manor)")
    assert given(call.say("I am looking for a cheap hotel with a sauna")) == []


def test_a_venue_that_meets_a_wish_comes_first_and_the_next_is_not_claimed_to(call):
    reply = send(call, "inform(type=hotel)|wish(text=pets)")
    assert reply["venue"]["id"] == "elm"
    assert "“Dogs are very welcome.”" in reply["text"]
    assert "canthelp.unchecked" not in reply["act"]
    assert send(call, "reqalts()")["act"].startswith("canthelp.unchecked(wish=pets)|offer(")


def test_a_wish_is_looked_for_in_answers_too_and_otherwise_admitted_to(call):
    assert (
        "“Is there a sauna? Yes, in the cellar.”" in send(call, "inform(type=hotel)|wish(text=sauna)")["text"]
    )
    assert send(call, "wish(text=helipad)")["act"].startswith("canthelp.unchecked(wish=helipad)")
