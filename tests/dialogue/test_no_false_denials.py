"""Searches and questions that a town's data answers in another column, or by coordinates, or not at all."""

import pytest

from buds import Conversation, open_guide
from db.vocabulary.types import singular_type
from dialogue.guide import Guide
from language.answers.subjects import fields_asked
from language.generation import Wording
from ontology.hypotheses import Hypothesis
from ontology.notation import read_system, read_user
from ontology.schema import Ontology, Slot

MONDAY = "2027-03-01T14:00"
TOWN = """name,type,cuisine,price range,price,area,hours,wheelchair,phone,lat,lon
Grand,hotel,,cheap,,Kiln End,,yes,101,50,-0.02
Plaza,hotel,,expensive,,Minster,,,102,50,0.0005
Lotus,restaurant,thai,moderate,,Minster,Tu-Su 17:00-01:00,,103,50,0
Reef,restaurant,seafood,expensive,,Docks,Tu-Su 18:00-22:00,no,104,50,0.02
Nook,cafe,,moderate,,Docks,,no,105,50,0.021
Old Gaol,museum,,,£12,Minster,Tu-Su 10:00-17:00,,106,50.001,0
Wool Hall,museum,,,Free entry,Docks,Tu-Su 10:00-17:00,,107,50,0.02
Otter Zoo,zoo,,moderate,,Kiln End,,,108,50,-0.021
Velvet,bar,,,,Docks,,,109,50,0.022
Fleece,pub,,,,Kiln End,,,110,50,-0.022
Pulse,nightclub,,expensive,free,Minster,,,111,50,0
Parkway,train station,,,,Minster,,,112,50,0
"""


@pytest.fixture(scope="module")
def say(visitor_to):
    visit = visitor_to(TOWN)
    return lambda *turns, **fields: " ".join(visit(*turns, now=MONDAY, **fields)["text"].split())


@pytest.mark.parametrize(
    "wish", ["inform(pricerange=free)", "inform(pricerange=cheap)", "wish(text=don't charge)"]
)
def test_a_price_says_what_is_free(say, wish):
    assert say(f"inform(type=museum)|{wish}").startswith("Wool Hall is a museum in Docks. ")


def test_a_price_range_outweighs_free_entry(say):
    assert say("inform(type=nightclub,pricerange=free)").startswith("Sorry")


@pytest.mark.parametrize("wish", ["not free", "not cheap", "no parking fee"])
def test_not_every_denied_price_is_a_wish_for_free_entry(say, wish):
    assert say(f"inform(type=museum)|wish(text={wish})").startswith("I can't check")


def test_no_hotel_might_serve_a_cuisine(say):
    assert "Lotus" in say("inform(food=thai,wheelchair=true)")
    assert "might" not in say("inform(food=seafood,pricerange=cheap)")


@pytest.mark.parametrize("rest", ["type=restaurant", "area=Minster"])
def test_a_place_that_was_not_found_has_no_address(say, rest):
    search = f"inform(food=mexican,{rest})"
    assert say(search, "request(phone)", "request(hours)") == say(search)
    assert "Lotus" in say(search, "request(phone)", "inform(food=thai)")


@pytest.mark.parametrize(
    ("part", "said"),
    [("west", "Grand is"), ("centre", "The nearest is Plaza"), ("north", "I can't check “north”.")],
)
def test_coordinates_place_the_parts_of_a_town_with_named_areas(say, part, said):
    assert say(f"inform(type=hotel,area={part})").startswith(said)


def test_a_named_area_does_not_rule_out_a_part_of_town(say):
    assert say("inform(name=Grand)", "confirm(area=west)") == "Grand is in Kiln End."


def test_the_day_after_tomorrow(say):
    assert say("inform(name=Old Gaol)|is_open()|when(day=day after tomorrow)").endswith("on Wednesday.")
    late = "inform(type=museum)|when(day=day after tomorrow,time=evening)"
    assert "open the day after tomorrow in the evening" in say(late)
    assert "übermorgen" in say(late, language="de")


@pytest.mark.parametrize("day", ["", "|when(day=tuesday)"])
def test_no_other_day_stands_in_for_a_date(say, day):
    said = say("inform(type=museum)|when(day=tomorrow)", f"is_open()|wish(text=the 16th){day}")
    assert said == "I can't check “the 16th”. Old Gaol is open Tuesday to Sunday from 10 am to 5 pm."


@pytest.mark.parametrize(("time", "said"), [("evening", "this evening"), ("morning", "tomorrow morning")])
def test_a_part_of_the_day_is_said_with_its_day(say, time, said):
    assert f"open {said}" in say(f"inform(food=seafood)|when(time={time})")


def test_a_much_nearer_pub_does_for_a_bar(say):
    search = "inform(type=bar)|near(name=Otter Zoo)"
    assert say(search).startswith("All right, a bar or a pub. The nearest is Fleece")
    assert say(search, "request(phone)").endswith("Fleece is 110.")
    assert say("inform(type=bar)|near(name=Wool Hall)").startswith("The nearest is Velvet")


@pytest.mark.parametrize(
    ("turn", "gets_the_phone"),
    [
        ("ask(text=is it busy)", True),
        ("out_of_scope(text=put us down for six at 8)", True),
        ("ask(text=are there buses)", False),
        ("out_of_scope(text=set an alarm for seven)", False),
    ],
)
def test_a_venue_is_asked_what_it_can_answer(say, turn, gets_the_phone):
    assert ("Lotus on 103" in say("inform(name=Lotus)", turn)) == gets_the_phone


@pytest.mark.parametrize(
    ("turn", "language", "said"),
    [
        ("inform(name=Pulse)", "en", "an expensive nightclub"),
        (
            "inform(name=Lotus)|request(hours)|when(edge=closing,day=friday)",
            "en",
            "open on Friday, until 1 am.",
        ),
        ("inform(name=Parkway)", "de", "ein Bahnhof"),
        ("inform(type=cafe,pricerange=expensive)", "en", "café. You could try a restaurant instead."),
    ],
)
def test_wording_claims_no_more_than_is_stored(say, turn, language, said):
    assert said in say(turn, language=language)


@pytest.fixture(scope="module")
def demo():
    return open_guide()


@pytest.mark.parametrize("question", ["are there toilets", "how much is parking"])
def test_the_towns_answer_does_not_pass_for_a_venues(demo, question):
    talk = Conversation(demo)
    towns = talk.say(question)["text"]
    phone = talk.say("Meadow Lane Zoo")["venue"]["phone"]
    reply = talk.say(question)
    assert reply["act"].startswith("canthelp.no_answer()")
    assert reply["text"].endswith(f"{phone}. For the town in general: {towns}")


def test_a_doubtful_question_was_still_heard(demo):
    class Unsure:
        def decode(self, utterance, system):
            return [Hypothesis(read_user(utterance.text), 0.45), Hypothesis(read_user("is_open()"), 0.3)]

        def language(self, utterance, current):
            return current

    talk = Conversation(Guide(demo.town, demo.system, Unsure()))
    talk.say(hypotheses=[{"act": "inform(name=Lansdowne Hotel)", "score": 1}])
    reply = talk.say("ask(text=is it full)")
    assert reply["act"].startswith("canthelp.no_answer()|offer(name=Lansdowne Hotel)|inform(phone=")


@pytest.mark.parametrize(
    ("flag", "said"),
    [
        ("patio_seating", "patio seating"),
        ("indoor_pool", "an indoor pool"),
        ("ev_chargers", "ev chargers"),
        ("horses_welcome", "access for horses"),
        ("accepts_cards", "the feature “accepts cards”"),
    ],
)
def test_a_flag_is_worded_by_its_last_word(flag, said):
    wording = Wording(Ontology((Slot("name", True), Slot(flag, True, ("true", "false")))))
    assert wording.say(read_system(f"offer(name=A)|inform({flag}=true)")).text == f"A has {said}."


def test_a_word_of_a_phrase_does_not_name_its_field():
    takeaway = Slot("takeaway", words=("take away",))
    assert not fields_asked("do they take cards", [takeaway], "")
    assert fields_asked("can i take it away", [takeaway], "")


def test_a_subject_in_the_plural_is_not_made_singular():
    assert (singular_type("water sports"), singular_type("craft shops")) == (None, "craft shop")
