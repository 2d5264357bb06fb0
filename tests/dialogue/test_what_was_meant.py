"""The guide keeps to what was asked for, and leads with what is worth a visit."""

from functools import partial

import pytest

TOWN = """name,type,pricerange,hours,price,lat,lon
Pulse,nightclub,,,,50.001,0
Summer Fort,castle,,Jun-Aug 10:00-17:00,,50.002,0
Ross Castle,castle,,,free,50.003,0
Foss,waterfall,,,,50.01,0
Foss,nature reserve,,,,50.032,0
Marlin,guesthouse,expensive,,,50.004,0
Bean,cafe,cheap,Mo-Su 09:00-17:00,,50.005,0
Curry Garden,restaurant,expensive,,,50.006,0
"""


@pytest.fixture(scope="module")
def visit(visitor_to):
    return partial(visitor_to(TOWN), now="2027-01-05T15:00")


def names(reply):
    return [venue["name"] for venue in reply["venues"]]


@pytest.mark.parametrize(
    ("wish", "is_met"),
    [("under 5 pounds", True), ("bis 8eur", True), ("under 5 minutes", False), ("up to 12 people", False)],
)
def test_only_a_currency_is_a_ceiling_that_a_free_venue_meets(visit, wish, is_met):
    assert ("canthelp.unchecked" not in visit(f"inform(type=castle)|wish(text={wish})")["act"]) == is_met


def test_a_kind_gives_way_to_its_own_group(visit):
    assert names(visit("inform(type=cafe, pricerange=expensive)", "reqalts()")) == ["Curry Garden"]


@pytest.mark.parametrize(
    ("words", "asks_again"),
    [("and the", True), ("what about the", True), ("tell me about the", False), ("ich suche das", False)],
)
def test_only_an_ellipsis_asks_the_last_question_again(visit, words, asks_again):
    reply = visit("inform(name=Bean)|request(hours)", f"{words} Marlin => inform(name=Marlin)")
    assert ("hours" in reply["act"]) == asks_again


def test_an_echo_of_the_reply_changes_nothing(call_in, town):
    plain, echoing = call_in(town), call_in(town)
    for caller in (plain, echoing):
        caller("inform(type=bar)|list()")
        said = caller("compare(by=rating)|same(stars)")["act"]
    assert "canthelp.unchecked(wish=stars)" in said
    assert echoing("repeat()", system_act=said)["text"] == plain("repeat()")["text"]


@pytest.mark.parametrize(
    ("name", "rest", "is_assumed"),
    [
        ("Ross Castle", " hotel", True),
        ("Ross Castle", " school", True),
        ("Ross Castle", " tavern", True),
        ("Ross Castle", " parking", False),
        ("Ross Castle", ", hotel later", False),
        ("Marlin", " hotel", False),
        ("Curry Garden", " restaurant", False),
    ],
)
def test_a_name_that_runs_on_into_another_sort_of_place_is_in_doubt(visit, name, rest, is_assumed):
    assert ("I think you mean" in visit(f"the {name}{rest} => inform(name={name})")["text"]) == is_assumed


def test_namesakes_a_short_way_apart_are_one_sight(visit):
    assert names(visit("inform(name=Foss)")) == ["Foss"]


@pytest.mark.parametrize("location", [None, (50, 0)])
def test_nightlife_and_venues_out_of_season_wait(visit, location):
    assert names(visit("inform(type=attraction)|list()", location=location))[0] == "Ross Castle"
    assert names(visit("inform(type=castle)|list()", location=location)) == ["Ross Castle", "Summer Fort"]
    assert names(visit("inform(type=castle)", location=location, now="2027-07-06T15:00")) == ["Summer Fort"]
