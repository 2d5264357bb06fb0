"""Visits to a region with seasons, postal towns that reach far, and stops named in entries."""

from functools import partial

import pytest

WINTER, SUMMER = "2027-01-05T15:00", "2027-07-06T15:00"
IN_HOF = (50, 0)
REGION = """name,type,area,locality,hours,transport,pick,phone,lat,lon
Grand,hotel,south,Hof,,,,100,50.001,0
Moor Inn,guesthouse,south,Hof,,,,101,50.3,0
Roma,restaurant,south,Hof,,,,102,50.011,0
Ouzo,restaurant,south,Hof,,,,103,50.004,0
Ferry Grill,restaurant,south,Hof,,,,104,50.25,0
Steam Hall,museum,south,Hof,,Tram 4 to Mill Gate,yes,105,50.005,0
Wool Hall,museum,south,Hof,Sa 10:00-16:00,,,106,50.002,0
Old Signal Box,museum,south,Hof,,,,107,50.02,0
New Signal Box,gallery,south,Hof,,,,108,50.03,0
Rail Museum,museum,north,Vik,,,,115,51.003,0
Dunes,campsite,north,Vik,May-Oct 08:00-22:00,,,109,51,0
Cove,hotel,north,Vik,,,,110,51.001,0
Reef,restaurant,north,Vik,,,,111,51.002,0
Fell Farm,guesthouse,north,Dal,,,,112,52,0
Tarn,hotel,north,Dal,,,,113,52.3,0
Crag,restaurant,north,Dal,,,,114,52.6,0
"""


@pytest.fixture(scope="module")
def say(visitor_to):
    visit = partial(visitor_to(REGION), now=WINTER)
    return lambda *turns, **fields: visit(*turns, **fields)["text"]


@pytest.mark.parametrize("asked", ["compare(by=near)", "compare(by=near)|inform(near=here, locality=Hof)"])
def test_the_nearest_after_a_count_is_measured_from_the_visitor(say, asked):
    text = say("inform(type=museum, locality=Hof)|count()", asked, location=IN_HOF)
    assert "Wool Hall" in text
    assert "220 metres north of you" in text


def test_anything_closer_is_measured_from_the_visitor_in_any_locality(say):
    turns = ("inform(type=museum)|list()", "reqalts()|compare(by=near)|inform(locality=Hof)")
    assert "of you" in say(*turns, location=IN_HOF)


def test_a_new_search_does_not_pick_from_an_unanswered_guess(say):
    turns = ["inform(name=Steam Hall)", "inform(name=signal box)"]
    assert "Do you mean" in say(*turns)
    assert "Old Signal Box" in say(*turns, "inform(type=museum)")
    assert "Wool Hall" in say(*turns, "inform(type=museum, near=here)|reqalts()")


@pytest.mark.parametrize(
    "search", ["inform(type=campsite, locality=Vik)", "inform(type=place to stay)|near(name=Reef)|list()"]
)
def test_a_venue_out_of_season_is_said_to_be_closed(say, search):
    assert "closed today" in say(search)
    assert "from May to October" in say(search)
    assert "closed" not in say(search, now=SUMMER)


def test_a_day_off_is_no_season(say):
    assert "closed" not in say("inform(name=Wool Hall)")


def test_a_venue_far_from_its_town_comes_with_the_distance(say):
    assert "kilometres north of Hof" in say("inform(type=guesthouse, locality=Hof)")
    assert "metres" not in say("inform(type=hotel, locality=Hof)")
    listed = say("inform(type=restaurant, locality=Hof)|count()")
    assert listed.count("kilometres from Hof") == 1
    assert "spread over a wide area" in listed
    assert "spread" not in say("inform(type=museum, locality=Hof)|count()")


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "it"])
def test_a_town_with_no_middle_gets_a_warning(say, language):
    scattered, compact = (f"inform(type=hotel, locality={town})" for town in ("Dal", "Vik"))
    assert say(scattered, language=language).count("Dal") == 2
    assert say(compact, language=language).count("Vik") == 1


@pytest.mark.parametrize("asked", ["directions()", "inform(type=tram stop)|near(type=museum)"])
def test_the_way_by_public_transport_comes_from_the_entry(say, asked):
    assert "Tram 4 to Mill Gate" in say("inform(name=Steam Hall)", asked)


def test_a_kind_that_is_lacking_is_admitted_near_another_kind(say):
    text = say("inform(name=Steam Hall)", "inform(type=pharmacy)|near(type=museum)")
    assert "don't know of a pharmacy" in text


@pytest.mark.parametrize("location", [None, (50.012, 0)])
def test_two_errands_are_measured_apart_and_both_stay_in_hand(say, location):
    turns = ["inform(type=hotel, locality=Hof)|also(type=museum, locality=Hof)", "distance()"]
    assert "north of Grand" in say(*turns, location=location)
    assert say(*turns, "request(phone)", location=location).count("phone number") == 2


def test_around_here_is_the_whole_town_only_for_looking_around(say):
    assert "recommends Steam Hall" in say("recommend()|inform(near=here, type=attraction)")
    assert "museums" in say("browse(type)|inform(near=here)")
    assert "don't know where you are" in say("inform(type=restaurant, near=here)")


def test_a_long_walk_is_given_in_round_minutes(say):
    assert "roughly 55 minutes" in say("inform(name=New Signal Box)|distance()", location=IN_HOF)


def test_a_kind_that_ends_the_name_is_not_repeated(say):
    search = "inform(type=museum)|near(name=Cove)"
    assert say(search).lower().count("museum") == 1
    assert say(search, language="de").count("Museum") == 1
