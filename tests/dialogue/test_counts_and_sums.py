"""Counts that say what they counted, comparisons and their winners, and prices that are sums."""

from functools import partial

import pytest

TOWN = """name,type,area,price,hours,address,phone,lat,lon
Grand,hotel,Centre,180 euros,,,101,50.001,0
Sea View,hotel,Harbour,€90-€140,,,102,50.002,0.01
Oak House,hotel,Centre,120 EUR,,,103,50.003,0
Pine Hotel,hotel,Harbour,€60 a night,,,104,50.03,0.01
Moor Inn,hotel,Centre,200 euros,,,105,50.04,0
Wool Hall,museum,Centre,free,,,106,50.002,0.003
Toy Hall,museum,Centre,€3,,,107,50.002,0.004
Quiet Corner,bar,Centre,,,,108,50.02,0
Tap,bar,Centre,,,,109,50.0005,0
Bean,cafe,Centre,,Mo-Su 8:00-18:00,1 Mill Road,110,50.001,0.001
Bean,cafe,Centre,,Mo-Su 15:00-18:00,9 Quay Street,111,50.005,0.001
"""
HOTEL, PAIR = "inform(type=hotel)", "either(name=Grand, name=Oak House)"


@pytest.fixture(scope="module")
def visit(visitor_to):
    return partial(visitor_to(TOWN), location=(50, 0), now="2027-03-03T12:00")


@pytest.mark.parametrize(
    ("turns", "start"),
    [
        (["inform(type=museum)|wish(text=free)", "count()"], "I know just one museum matching “free”."),
        (["inform(type=bar)|wish(text=cosy)", "count()"], "I can't check “cosy”. I know 2 bars."),
        ([f"{HOTEL}|inform(near=here)", "count()"], "I know 3 hotels near you."),
        (
            ["inform(name=Bean)|count()", "count()|when(time=now)"],
            "I know just one place called Bean that is",
        ),
        ([f"{PAIR}|compare(by=cheap)"], "Oak House is cheaper than Grand."),
        ([f"{PAIR}|compare(by=cheap)", "compare(by=near)|near(name=Tap)"], "Grand is closer than Oak House."),
        ([f"{HOTEL}|list()", "reqalts()", "compare(by=near)"], "The nearest is Grand"),
        (["inform(type=bar)|wish(text=quiet)", "reqalts()|compare(by=near)"], "The nearest is Tap"),
        ([f"{HOTEL}|wish(text=cheap)"], "Pine Hotel is in the Harbour area. Prices: €60 a night."),
        ([f"{HOTEL}|wish(text=under 50 euros)"], "Sorry, I don't know of a hotel matching “under 50 euros”."),
        (
            ["inform(name=Grand)", "distance()|near(area=Harbour)"],
            "Grand is about 1.8 kilometres south-west of the H",
        ),
    ],
)
def test_the_reply_says_what_it_went_by(visit, turns, start):
    assert visit(*turns)["text"].startswith(start)


def names(reply):
    return [venue["name"] for venue in reply["venues"]]


def test_those_counted_are_those_listed(visit):
    reply = visit(f"{HOTEL}|inform(near=here)|count()", "list()")
    assert names(reply) == ["Grand", "Oak House", "Sea View"]


@pytest.mark.parametrize(
    "before", ["inform(type=museum)", "inform(name=Grand)", f"{HOTEL}|inform(area=Harbour)"]
)
def test_the_winner_is_the_venue_under_discussion(visit, before):
    assert "103" in visit(before, f"{PAIR}|compare(by=cheap)", "request(phone)")["text"]


def test_ranges_that_overlap_get_no_verdict(visit):
    assert len(names(visit("either(name=Sea View, name=Oak House)|compare(by=cheap)"))) == 2


def test_a_ceiling_rules_out_dearer_venues(visit):
    search = f"{HOTEL}|wish(text=under 100 euros)"
    assert visit(f"{search}|request(price)")["text"].count("€60") == 1
    assert [names(visit(search, *["reqalts()"] * more)) for more in (1, 2)] == [["Sea View"], []]


def test_namesakes_are_told_apart_in_an_answer_for_each(visit):
    text = visit("inform(type=cafe)|list()", "request(phone)")["text"]
    assert text.index("Mill Road") < text.index("110") < text.index("Quay Street") < text.index("111")


def test_a_distance_between_two_carries_both(visit):
    assert names(visit("inform(type=museum)|list()", "distance()", location=None)) == [
        "Wool Hall",
        "Toy Hall",
    ]


def test_the_towns_own_name_is_all_of_it(visitor_to):
    places = ["Town"] * 3 + ["Ford"] * 2 + [""] * 3
    rows = "name,type,locality\n" + "".join(f"Hall {n},museum,{place}\n" for n, place in enumerate(places))
    assert visitor_to(rows)("inform(type=museum, locality=Town)|count()")["text"].startswith(
        "I know 8 museums."
    )


def test_cheaper_is_still_wanted_in_a_wider_search(visitor_to):
    rows = "name,type,pricerange,area\nAlba,restaurant,$$$,north\nCima,restaurant,$,south\n"
    turns = "inform(type=restaurant, area=north)", "reqalts()|compare(by=cheap)", "inform(area=dontcare)"
    assert names(visitor_to(rows)(*turns)) == ["Cima"]
