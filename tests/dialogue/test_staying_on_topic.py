"""What carries over from one turn or errand to the next, and what must not."""

import pytest
from msgspec.structs import replace

from buds import Conversation
from db.importing.deriving import cover
from db.town import Town
from db.venue import Venue
from dialogue.guide import Guide
from language.utterance import Utterance
from ontology.hypotheses import Hypothesis
from ontology.notation import read_user
from ontology.schema import Slot

NOW = "2027-01-05T15:00"  # a Tuesday
FAR = 2000  # hundreds of metres


def venue(name, kind, north, **fields):
    fields = {"type": kind, "phone": f"tel {name}", "locality": "Vik" if north >= FAR else "Hof", **fields}
    return Venue(f"{name} {north}", name, fields, 50 + north / 1111.95, 0.0)


VENUES = [
    venue("Distant Diner", "restaurant", FAR, food="greek", pricerange="moderate"),
    venue("Distant Inn", "hotel", FAR + 1),
    venue("Distant Arms", "bar", FAR + 2),
    venue("Grand", "hotel", 1, area="south", pricerange="expensive"),
    venue("Attic", "museum", 2, pricerange="free", hours="Mo 11:00-16:00; Tu-Su 09:00-17:00"),
    venue("Keep", "castle", 3, hours="Mo 12:00-16:00; Tu-Su 10:00-17:00"),
    venue("Bean", "bar", 9, area="north"),
    venue("Bean", "bar", 4, area="south"),
    venue("Slice House North", "restaurant", 5, food="italian", area="north", pricerange="cheap"),
    venue("Slice House Quay", "restaurant", 6, food="italian", area="south", pricerange="cheap"),
    venue("Roma", "restaurant", 7, food="italian", pricerange="expensive"),
    venue("Napoli", "restaurant", 8, food="italian", pricerange="expensive"),
]


@pytest.fixture
def say(town):
    """Takes acts as if the decoder had read them from typed words, and gives the last Reply."""
    ontology = replace(town.ontology, slots=(*town.ontology.slots, Slot("locality", searchable=True)))
    guide = Guide.load(Town(*cover(ontology, VENUES)), decoder="grammar")

    class Scripted:
        def decode(self, utterance: Utterance, system):
            return [Hypothesis(read_user(utterance.text), 1.0)]

        def language(self, utterance, current):
            return current

    def visit(*turns, location=None):
        talk = Conversation(Guide(guide.town, guide.system, Scripted()), location)
        return [talk.say(turn, now=NOW) for turn in turns][-1]

    return visit


def ids(reply):
    return [venue["id"] for venue in reply["venues"]]


@pytest.mark.parametrize(
    ("hotel", "found"), [("Grand", "Slice House North 5"), ("Distant Inn", f"Distant Diner {FAR}")]
)
def test_in_a_region_the_next_errand_is_near_the_last(say, hotel, found):
    reply = say(f"inform(name={hotel})", "inform(type=restaurant)")
    assert ids(reply) == [found] and f"of {hotel}" in reply["text"]


def test_the_nearest_of_a_chain_is_meant(say):
    assert ids(say("inform(name=Bean)", "compare(by=near)|near(name=Grand)")) == ["Bean 4"]
    reply = say("inform(name=Bean)", location=(50.0, 0.0))
    assert ids(reply) == ["Bean 4"] and "2 places called Bean. The nearest" in reply["text"]
    assert "closer" in say("inform(name=Bean)", "reqalts()|compare(by=near)", location=(50.0, 0.0))["text"]


@pytest.mark.parametrize("choice", ["refer(area=south)", "inform(name=quay)", "refer(position=2)"])
def test_a_question_waits_while_a_name_is_settled(say, choice):
    assert "tel Slice House Quay" in say("inform(name=slice house's)|request(phone)", choice)["text"]


def test_a_guess_is_not_put_twice(say):
    assert "select" not in say("inform(name=slice house)", "inform(name=slice house)")["act"]


def test_venues_of_two_errands_can_be_compared(say):
    reply = say("inform(name=Slice House Quay)", "inform(name=Grand)", "compare(by=cheap)")
    assert "the cheapest is Slice House Quay" in reply["text"]


def test_joint_winners_are_said_to_be_so(say):
    assert "share first place" in say("inform(food=italian)|list()", "compare(by=cheap)")["text"]


def test_a_count_after_a_list_names_no_more(say):
    reply = say("inform(food=italian)|list()", "refer(position=2)|request(phone)", "count()")
    assert (reply["text"], ids(reply)) == ("I know 4 restaurants serving Italian food.", [])


def test_the_day_carries_over_to_the_next_question_and_venue(say):
    turns = "inform(name=Attic)|is_open()|when(day=monday)", "request(hours)|when(edge=opening)"
    assert say(*turns)["text"] == "Attic opens at 11 am on Monday."
    assert say(*turns, "refer(type=castle)")["text"].endswith("opens at noon on Monday.")


def test_a_list_for_a_time_gives_the_hours(say):
    assert say("inform(type=attraction)|when(day=monday)|list()")["text"].count("pm on Monday") == 2


def test_three_errands_get_an_offer_each(say):
    assert len(ids(say("inform(food=greek)|also(type=museum, type=hotel)"))) == 3


def test_a_free_sight_is_cheap_enough(say):
    assert ids(say("inform(type=museum, pricerange=cheap)")) == ["Attic 2"]


def test_food_is_browsed_among_places_to_eat(say):
    assert "Italian and Greek" in say("inform(type=museum)", "browse(food)")["text"]


def test_one_of_several_is_not_passed_off_as_the_only_one(say):
    assert say("refer(type=hotel)|request(phone)")["text"].startswith("I know 2 hotels.")


@pytest.mark.parametrize(("need", "referral"), [("pharmacy", "tourist office"), ("doctor", "call 999")])
def test_a_need_that_the_town_lacks_is_referred_on(say, need, referral):
    assert referral in say(f"inform(type={need})")["text"]


def test_a_place_near_this_one_inherits_nothing(say):
    assert ids(say("inform(food=greek)", "inform(type=restaurant)|near(position=current)")) == ["Napoli 8"]


def test_the_nearest_of_those_mentioned_is_not_called_the_nearest(say):
    reply = say("inform(name=Roma)", "inform(name=Napoli)", "compare(by=near)|near(name=Grand)")
    assert reply["text"].startswith("Of those that I have mentioned, the nearest is Roma")


def test_a_part_of_a_name_is_compared_with_its_like(say):
    reply = say("either(name=quay, name=Roma)|compare(by=cheap)")
    assert reply["text"].startswith("Slice House Quay is cheaper")


def test_a_comparison_after_a_count_is_of_them_all(say):
    nearest = "compare(by=near)|near(name=Distant Inn)"
    assert ids(say("inform(food=italian)|count()", nearest)) == ["Napoli 8"]
    assert say("inform(food=italian)|list()", nearest)["text"].startswith("Of those that I have mentioned")


def test_the_way_to_a_town_is_no_search_in_it(say):
    reply = say("inform(type=museum)", "distance()|inform(locality=Vik)")
    assert (reply["text"].partition(".")[0], ids(reply)) == ("Vik is about 200 kilometres north of Attic", [])
    assert ids(say("inform(type=museum)", "distance()|inform(locality=Vik)", "request(phone)")) == ["Attic 2"]


def test_a_question_keeps_the_time_in_hand(say):
    reply = say("inform(type=museum)|when(day=monday, time=11:30)", "inform(name=Keep)|is_open()")
    assert reply["text"].startswith("No. Keep is closed on Monday at 11:30 am.")


def test_only_what_is_near_is_counted_or_browsed(say):
    assert say("inform(type=bar)|near(locality=Vik)|count()")["text"].startswith(
        "I know just one bar near Vik."
    )
    assert "Italian" not in say("browse(food)|near(locality=Vik)")["text"]


def test_to_search_near_one_of_a_list_is_to_choose_it(say):
    turns = "inform(food=italian)|list()", "inform(type=museum)|near(position=2)"
    assert ids(say(*turns, "refer(type=restaurant)|request(phone)")) == ["Slice House Quay 6"]


def test_another_time_is_suggested_only_if_it_would_help(say):
    assert "different time" not in say("inform(type=museum, pricerange=expensive)|when(time=now)")["text"]
    assert "Try a different time" in say("inform(type=attraction)|when(time=23:00)")["text"]
