"""Short turns that change one part of what was asked, and leave the rest."""

from functools import partial

import pytest

from buds import Conversation, open_guide

TOWN = """name,type,locality,pricerange,hours,lat,lon
Alder,hotel,Norby,expensive,,50.001,0
Cedar,hotel,Norby,cheap,,50.003,0
Early Bird,restaurant,Norby,cheap,Mo-Su 07:00-21:00,50.004,0
Night Owl,restaurant,Norby,cheap,Mo-Sa 18:00-23:30,50.005,0
Foss,waterfall,Sudby,,,50.1,0
Foss,cafe,Sudby,cheap,Mo-Su 09:00-17:00,50.102,0
Mill,museum,Ostby,,,50.0,0.3
"""


@pytest.fixture(scope="module")
def visit(visitor_to):
    return partial(visitor_to(TOWN), now="2027-01-05T15:00")  # a Tuesday


def names(reply):
    return [venue["name"] for venue in reply["venues"]]


@pytest.mark.parametrize(
    ("first", "then", "meant"), [("expensive", "cheap", "Cedar"), ("cheap", "expensive", "Alder")]
)
def test_the_other_extreme_of_price_is_of_all_the_venues(visit, first, then, meant):
    search = f"inform(type=hotel, pricerange={first})|compare(by={first})"
    assert names(visit(search, f"compare(by={then})")) == [meant]


def test_another_day_keeps_the_time_and_another_time_the_day(visit):
    reply = visit("inform(type=restaurant)|when(time=22:30)", "when(day=tomorrow)")
    assert names(reply) == ["Night Owl"] and "tomorrow at 10:30 pm" in reply["text"]
    assert "on Sunday" in visit("inform(type=restaurant)|when(day=sunday)", "when(time=20:00)")["text"]


@pytest.mark.parametrize(
    ("meal", "words", "said"),
    [
        ("dinner", "at 8", "8 pm"),
        ("dinner", "at 8am", "8 am"),
        ("dinner", "at 08:00", "8 am"),
        ("breakfast", "at 8", "8 am"),
    ],
)
def test_an_hour_asked_of_a_place_for_dinner_is_in_the_evening(visit, meal, words, said):
    question = f"is it open {words}? => is_open()|when(time=08:00)"
    assert f"at {said}" in visit(f"inform(type=restaurant)|when(time={meal})", question)["text"]


@pytest.mark.parametrize(("clock", "is_shut"), [("22:00", True), ("12:00", False)])
def test_a_visitor_who_is_on_the_spot_is_told_that_a_venue_is_closed_now(visit, clock, is_shut):
    reply = visit("inform(type=cafe)", location=(50.1, 0), now=f"2027-01-05T{clock}")
    assert names(reply) == ["Foss"] and ("closed now" in reply["text"]) == is_shut


def test_namesakes_that_stand_together_are_one_point(visit):
    assert "11 kilometres south of Foss" in visit("inform(name=Alder)", "distance()|near(name=Foss)")["text"]


def test_another_town_takes_up_the_question_of_distance(visit):
    reply = visit("distance()|inform(area=Sudby)", "inform(area=Ostby)", location=(50.0, 0))
    assert reply["text"].startswith("Ostby is about 21 kilometres east")


@pytest.mark.parametrize(
    ("words", "stars"),
    [
        ("a hotel of four stars or better", "either(stars=4, stars=5)"),
        ("a hotel, 3 stars and up", "either(stars=3, stars=4, stars=5)"),
        ("un hotel de al menos cuatro estrellas", "either(stars=4, stars=5)"),
        ("a hotel with at least five stars", "inform(stars=5)"),
        ("a hotel with four stars", "inform(stars=4)"),
    ],
)
def test_a_least_rating_takes_in_the_higher_ones(words, stars):
    understood = Conversation(open_guide()).say(words, explain=True)["understood"]
    assert understood[0]["act"] == f"{stars}|inform(type=hotel)"


def test_a_meal_after_a_sight_is_no_time_for_the_sight(visit):
    turns = "inform(type=museum)|when(day=friday)", "when(time=breakfast)"
    assert names(visit(*turns)) == ["Early Bird"]


def test_after_a_search_for_now_a_venue_is_said_to_be_closed_now(visit):
    turns = "inform(type=restaurant)|when(time=now)", "inform(type=cafe)"
    assert "closed now" in visit(*turns, now="2027-01-05T19:00")["text"]


def test_a_county_is_measured_from_the_town_of_its_name(visitor_to):
    rows = [f"Hall {n},museum,Kelby,Kelby City,{50 + n / 1000},0" for n in range(3)]
    rows += [f"Cove {n},beach,Kelby,Farhead,{51 + n / 1000},0" for n in range(4)]
    rows += [f"Moor {n},park,Wold,Upton,{52 + n / 1000},0" for n in range(4)]
    visit = visitor_to("\n".join(["name,type,area,locality,lat,lon", *rows]))
    reply = visit("inform(name=Cove 0)", "distance()|near(area=Kelby)")
    assert "110 kilometres north of Kelby City" in reply["text"]


def test_a_day_that_was_given_before_the_kind_of_place_is_no_opening_time_for_a_bed(visit):
    reply = visit("when(day=friday)", "inform(type=hotel, pricerange=cheap)")
    assert names(reply) == ["Cedar"] and "canthelp" not in reply["act"]


@pytest.mark.parametrize(("clock", "first"), [("18:00", "Early Bird"), ("21:30", "Night Owl")])
def test_a_place_for_dinner_has_not_closed_already(visit, clock, first):
    assert names(visit("inform(type=restaurant)|when(time=dinner)", now=f"2027-01-05T{clock}")) == [first]
