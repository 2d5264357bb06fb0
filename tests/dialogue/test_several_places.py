"""Turns about several places at once: points, prices, lists, and what there is."""

from functools import partial

import pytest

TOWN = """name,type,food,pricerange,area,address,phone,hours,parking,price,pick,lat,lon
The Woolpack Hotel,hotel,,cheap,Minster,1 Second Street,101,,yes,£60 a night,yes,50.001,0
Hotel Regent,hotel,,cheap,Minster,2 Mill Road,102,,no,£45 a night,,50.002,0
Airport Lodge,hotel,,expensive,Elmfield,3 Quay Lane,103,,yes,,,50.02,0
Bunks,hostel,,cheap,Elmfield,4 Mill Road,104,,,£20 a bed,,50.021,0
Roma,restaurant,italian,cheap,Minster,5 Mill Road,105,Mo-Su 12:00-22:00,,,yes,50.003,0
Ouzo,restaurant,greek,moderate,Minster,6 Mill Road,106,Mo-Su 12:00-23:00,,,yes,50.004,0
Harry's,restaurant,seafood,cheap,Minster,7 Fore Street,107,Mo-Su 12:00-21:00,,,,50.005,0
Harry's,restaurant,seafood,cheap,Elmfield,8 Quay Lane,108,Mo-Su 12:00-21:00,,,,50.022,0
Siam,restaurant,thai,cheap,Elmfield,9 Elm Road,109,Mo-Su 12:00-21:00,,,,50.023,0
Toy Museum,museum,,,Minster,10 Mill Road,110,,,,yes,50.006,0
Wool Museum,museum,,,Elmfield,11 Elm Road,111,,,,,50.024,0
Old Keep,castle,,,Minster,12 Mill Road,112,,,,,50.007,0
Westhaven Pier,viewpoint,,,Elmfield,13 Elm Road,113,,,,,50.0205,0
High Force,waterfall,,,Moor,,,,,,,50.05,0
High Force,nature reserve,,,Fell,,,,,,,50.075,0
"""
HOTELS = "inform(type=hotel)|list()"


@pytest.fixture(scope="module")
def visitor(visitor_to):
    return lambda rows: partial(visitor_to(rows), unsaid="well", now="2027-03-03T12:00")


@pytest.fixture(scope="module")
def say(visitor):
    return visitor(TOWN)


def phones(reply):
    return [int(venue["phone"]) for venue in reply["venues"]]


@pytest.mark.parametrize(
    ("words", "kind"), [("airport", "airport"), ("Flughafen", "airport"), ("museum", "museum")]
)
def test_a_point_that_cannot_be_found_is_admitted_beside_the_search(say, words, kind):
    reply = say(f"{words} => inform(type=hostel)|near(type={kind})")
    assert reply["text"].startswith(f"I can't check “{words}”.")
    assert phones(reply) == [104]


def test_a_kind_that_the_town_lacks_may_be_in_a_name(say):
    reply = say("a hotel by the pier => inform(type=hotel)|near(type=ferry terminal)")
    assert phones(reply) == [103]
    assert "Westhaven Pier" in reply["text"]


def test_like_rates_are_compared_within_a_price_range(say):
    text = say("either(name=The Woolpack Hotel, name=Hotel Regent)|compare(by=cheap)")["text"]
    assert text.startswith("Hotel Regent is cheaper than")
    assert "£45" in text
    assert phones(say("inform(type=hotel)|compare(by=cheap)")) == [102]
    assert phones(say(HOTELS, "compare(by=cheap)")) == [102]
    assert phones(say("inform(type=hotel, pricerange=cheap, area=Minster)")) == [101]
    assert phones(
        say("inform(type=hotel, pricerange=cheap, area=Minster)", "reqalts()|compare(by=cheap)")
    ) == [102]


def test_unlike_rates_are_given_with_no_verdict(say):
    text = say("either(name=Bunks, name=Hotel Regent)|compare(by=cheap)")["text"]
    assert "£20 a bed" in text
    assert "£45 a night" in text
    assert "cheapest" not in text
    assert "no difference" not in text


def test_a_narrowed_list_stays_a_list(say):
    assert phones(say(HOTELS, "inform(hasparking=true)")) == [101, 103]
    assert phones(say(HOTELS, "inform(hasparking=true)|refer(position=all)")) == [101, 103]


def test_those_counted_are_listed_from_the_first(say):
    assert phones(say("inform(type=restaurant, pricerange=cheap)|count()", "list()")) == [105, 107, 108, 109]


@pytest.mark.parametrize(
    "before",
    [
        ("either(name=Roma, name=Ouzo)|compare(by=cheap)",),
        ("inform(name=Roma)", "inform(name=Ouzo)"),
        ("either(food=italian, food=greek)|list()", "refer(position=2)"),
    ],
)
@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("request(phone)", ["105", "106"]),
        ("request(hours)|when(edge=closing)", ["10 pm", "11 pm"]),
        ("reqmore()", ["5 Mill Road", "6 Mill Road"]),
        ("ask(text=do they allow dogs)", ["I don't know", "105", "106"]),
        ("ack()", ["Roma", "Ouzo"]),
    ],
)
def test_a_question_about_all_is_answered_for_each(say, before, question, answers):
    text = say(*before, f"refer(position=all)|{question}")["text"]
    assert [answer for answer in answers if answer not in text] == []


@pytest.mark.parametrize(
    ("turn", "phone"),
    [
        ("the regent one => refer(position=1)", 102),
        ("i'll take the regent one => refer(position=1)", 102),
        ("the regent one => ask(text=the regent one)", 102),
        ("refer(locality=quay lane)", 103),
        ("near(name=quay lane)", 103),
        ("the second one => refer(position=2)", 102),
    ],
)
def test_a_word_of_a_name_or_address_picks_from_a_list(say, turn, phone):
    assert phones(say(HOTELS, turn)) == [phone]


@pytest.mark.parametrize("turn", ["inform(name=Quay House)", "inform(type=pharmacy)|near(name=quay lane)"])
def test_another_place_in_that_street_is_not_the_one_listed(say, turn):
    assert phones(say(HOTELS, turn)) == []


def test_a_street_that_several_share_picks_none(say):
    reply = say("inform(type=restaurant, area=Minster)|list()", "refer(name=mill road)")
    assert reply["text"] == "Do you mean Roma or Ouzo?"


@pytest.mark.parametrize(("street", "phone"), [("fore street", 107), ("quay lane", 108)])
def test_a_street_picks_a_branch_and_the_question_is_answered(say, street, phone):
    reply = say("inform(name=Harry's)|request(phone)", f"inform(name={street})")
    assert phones(reply) == [phone]
    assert str(phone) in reply["text"]


@pytest.mark.parametrize("location", [None, (50, 0)])
def test_the_start_of_a_way_is_remembered(say, location):
    asked = "inform(name=Siam)|near(name=Old Keep)|distance()"
    assert "north of Old Keep" in say(asked, "directions()", location=location)["text"]
    asked = "inform(name=Siam)|near(position=current)|distance()"
    assert "north of Old Keep" in say("near(type=castle)", asked, location=location)["text"]


def test_the_picks_go_on(say):
    first, more = phones(say("recommend()")), phones(say("recommend()", "reqalts()"))
    assert sorted(first + more) == [101, 105, 106, 110]


def test_with_no_picks_some_sights_are_named(visitor):
    say = visitor(TOWN.replace(",yes,50", ",,50"))
    assert phones(say("recommend()")) == [110, 111, 112]


def test_a_place_alone_gets_what_is_there(say):
    text = say("inform(area=Elmfield)")["text"]
    assert "hostels" in text
    assert "castles" not in text
    assert phones(say("inform(near=Old Keep)")) == [110, 107, 106]


def test_browsing_goes_on_in_another_place(say):
    text = say("browse(food)|inform(area=Minster)", "inform(area=Elmfield)")["text"]
    assert text.startswith("You can have")
    assert "Thai" in text
    assert "Greek" not in text


def test_sights_are_shown_with_no_position_or_kind(say):
    reply = say("inform(type=attraction, near=here)")
    assert reply["text"].startswith("I don't know where you are")
    assert phones(reply) == [110, 111, 112]
    assert phones(say("inform(type=attraction, area=Minster)")) == [110, 112]


def test_a_search_near_namesakes_does_not_choose_between_them(say, visitor):
    turns = "inform(name=High Force)", "near(position=current)|when(time=dinner)"
    assert phones(say(*turns)) == [109]
    far_apart = visitor(TOWN.replace("50.075,0", "50.11,0"))
    assert "2 places" in far_apart(turns[0])["text"]
    assert not far_apart(*turns)["venues"]


def test_asking_where_there_is_one_gives_up_the_area(say):
    assert phones(say("inform(food=greek, area=Elmfield)", "reqalts()|same(question)")) == [106]


def test_a_kind_points_at_the_venue_that_is_mainly_one(visitor):
    say = visitor("name,type,phone\nCrumbs,cafe,101\nBeans,cafe,102\nOld Keep,castle;cafe,103\n")
    turns = ("inform(name=Crumbs)", "inform(type=castle)", "refer(type=cafe)|request(phone)")
    assert say(*turns)["venue"]["name"] == "Crumbs"
