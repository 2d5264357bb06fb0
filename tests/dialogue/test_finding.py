"""From what a caller wants to the venue offered, on the bundled town."""

import pytest

from db.town import Town
from db.venue import Venue
from ontology.schema import Ontology, Slot


def leader(reply, slot):
    return next(iter(reply["belief"]["goals"][slot]))


@pytest.mark.parametrize(("first", "second"), [(0.5, 0.4), (0.55, 0.35)])
def test_a_value_that_comes_second_twice_overtakes_those_that_came_first(say, first, second):
    assert leader(say({"inform(food=greek)": first, "inform(food=thai)": second}), "food") == "greek"
    assert leader(say({"inform(food=french)": first, "inform(food=thai)": second}), "food") == "thai"


def test_cheap_but_not_chinese_offers_each_other_venue_once(say, town):
    say("inform(type=restaurant, pricerange=cheap, food!=chinese)")
    say.until_offer()
    offered = []
    while "offer" in say.kinds():
        offered.append(say.reply["venue"]["name"])
        say("reqalts()")
        say.until_offer()
    cheap = [v for v in town.rows if v.has("type", "restaurant") and v.has("pricerange", "cheap")]
    assert any(venue.has("food", "chinese") for venue in cheap)
    assert sorted(offered) == sorted(venue.name for venue in cheap if not venue.has("food", "chinese"))
    assert sorted(name for _, name in say.pairs("canthelp.exception")) == sorted(offered)


def test_any_adds_no_filter_and_is_not_asked_again(say):
    before = say("inform(type=hotel)")["matches"]
    reply = say("inform(=dontcare)", system_act="request(area)")
    assert (reply["matches"], leader(reply, "area")) == (before, "dontcare")
    for _ in range(5):
        assert ("slot", "area") not in say.pairs("request")
        say("reqalts()" if "offer" in say.kinds() else "inform(=dontcare)")


def test_how_about_indian_changes_the_food_and_keeps_the_area(say, town):
    foods = town.ontology.by_name["food"].values
    lacking = next(food for food in foods if not town.search((("food", food), ("area", "north"))).count)
    say(f"inform(food={lacking}, area=north)")
    assert say.pairs("canthelp")[0] in [("food", lacking), ("area", "north")]
    assert "Try a different" in say.reply["text"]
    say({"reqalts(food=indian)": 0.9})
    venue = say.until_offer()["venue"]
    assert (venue["food"], venue["area"]) == ("indian", "north")


def test_a_new_request_changes_several_goals_at_once(say):
    say("inform(food=thai, area=centre, pricerange=cheap)")
    say.until_offer()
    say({"inform(type=hotel, area=north, pricerange=expensive)": 0.9})
    venue = say.until_offer()["venue"]
    assert (venue["type"], venue["area"], venue["pricerange"]) == ("hotel", "north", "expensive")


@pytest.fixture
def after_a_hotel(call_in):
    def venue(kind, price, area):
        return Venue(kind, f"The {kind}", {"type": kind, "pricerange": price, "area": area, "phone": "1"})

    values = {"type": ("hotel", "museum"), "pricerange": ("cheap", "free"), "area": ("north", "south")}
    slots = [Slot(name, True, values.get(name, ())) for name in (*values, "name")]
    venues = [venue("hotel", "cheap", "north"), venue("museum", "free", "south")]
    say = call_in(Town(Ontology((*slots, Slot("phone"))), venues))
    assert say("inform(type=hotel, pricerange=cheap)")["venue"]["id"] == "hotel"
    return say


def test_the_price_wanted_of_one_type_does_not_block_another(after_a_hotel):
    say = after_a_hotel
    assert say("inform(type=museum)")["venue"]["id"] == "museum"
    assert not say.reply["belief"]["goals"]["pricerange"]
    assert say("request(phone)")["act"] == "offer(name=The museum)|inform(phone=1)"
    say("inform(pricerange=cheap)")
    assert say.kinds() == ["canthelp"]


def test_an_earlier_errand_is_returned_to_with_its_wishes_and_its_venue(after_a_hotel):
    say = after_a_hotel
    say("inform(area=north)")
    assert say("inform(type=museum)")["venue"]["id"] == "museum"
    reply = say("request(phone, type=hotel)")
    assert reply["act"] == "offer(name=The hotel)|inform(phone=1)"
    assert (leader(reply, "area"), leader(reply, "pricerange")) == ("north", "cheap")


def test_a_doubtful_kind_of_place_does_not_start_an_errand(after_a_hotel):
    reply = after_a_hotel({"request(phone)": 0.7, "inform(type=museum)": 0.2})
    assert (reply["venue"]["id"], leader(reply, "pricerange")) == ("hotel", "cheap")


def test_the_belief_shown_is_the_search_run(say, town):
    say("inform(type=hotel, pricerange=cheap, area=north)")
    reply = say("inform(type=bar, music=jazz)")
    goals = reply["belief"]["goals"]
    believed = tuple((slot, value) for slot in goals for value, p in goals[slot].items() if p > 0.5)
    assert believed == (("type", "bar"), ("music", "jazz"))
    assert reply["matches"] == town.search(believed).count


def test_a_value_that_the_town_lacks_leaves_the_belief_standing(say):
    before = say("inform(food=thai, area=centre)")["belief"]["goals"]
    reply = say("inform(food=klingon)")
    assert reply["act"] == "canthelp(food=klingon)"
    assert reply["belief"]["goals"]["food"] == pytest.approx(before["food"], abs=0.01)


def test_a_venue_is_found_by_name_on_the_first_turn(say, town):
    venue = next(venue for venue in town.rows if venue.values("phone"))
    say({f'request(phone, name="{venue.name.upper()}")': 0.9})
    assert say.pairs("offer") == [("name", venue.name)]
    assert ("phone", venue.fields["phone"]) in say.pairs("inform")


def test_requests_and_yes_no_questions_are_answered_from_the_row(say):
    say("inform(type=hotel, area=north, pricerange=expensive)")
    venue = say.until_offer()["venue"]
    say("request(addr)|request(music)")
    assert say.pairs("inform") == [("addr", venue["addr"])]
    assert say.pairs("canthelp.missing_slot_value") == [("slot", "music"), ("name", venue["name"])]
    for question, answer in [("area=north", "affirm"), ("area=south", "negate"), ("area=mars", "negate")]:
        assert say(f"confirm({question})")["venue"] == venue
        assert (say.kinds()[0], say.pairs("inform")) == (answer, [("area", "north")])


def test_a_question_about_an_unknown_name_is_not_answered_for_another_venue(say):
    say("inform(type=hotel, area=north, pricerange=expensive)")
    say.until_offer()
    assert say("request(phone, name=nowhere inn)")["act"] == "canthelp(name=nowhere inn)"
    say("ack()")
    assert "phone" not in dict(say.pairs("inform"))


def test_a_front_ends_own_offer_becomes_the_venue_under_discussion(say, town):
    venue = town.rows[7]
    reply = say("request(addr)", system_act=f'offer(name="{venue.name}")')
    assert reply["venue"]["id"] == venue.id


def test_a_question_that_the_town_has_no_slot_for_is_said_to_be_unknown(say, town):
    name = town.rows[0].name
    say(f'inform(name="{name}")')
    assert say("request(hastv)")["text"] == f"I don't know whether {name} has a television."


def test_a_doubtful_opening_is_not_met_with_a_question_about_landmarks(say):
    say({"inform(type=bar, food=french)": 0.6, "inform(type=restaurant, food=french)": 0.3})
    asked = {slot for _, slot in say.pairs("request") + say.pairs("reqmore")}
    assert asked
    assert asked <= {"area", "pricerange"}
