"""Visits to a town with chains, sums for prices, and hours that settle little."""

from functools import partial

import pytest
from typer.testing import CliRunner

from buds import Conversation, open_guide
from buds.cli import app

NOW = "2027-01-05T15:00"  # a Tuesday
TOWN = """name,type,area,food,price,hours,description,pick,phone,lat,lon
Grand,hotel,north,,expensive,,,yes,100,50.001,0
Lodge,hotel,south,,cheap,,,,101,50.002,0
Roma,restaurant,north,italian,moderate,Mo-Su 12:00-22:00,,yes,102,50.003,0
Oyster,restaurant,south,seafood,expensive,Th-Su 18:00-22:00,,yes,103,50.004,0
Sakura,restaurant,south,japanese,moderate,Closed Mondays,,,104,50.005,0
Far Trattoria,restaurant,east,italian,cheap,,,,105,52,0
Bean,cafe,north,,cheap,Mo-Su 08:00-16:00,,,106,50.006,0
Bean,cafe,south,,cheap,Mo-Sa 08:00-16:00,,,107,50.007,0
Anchor North,pub,north,british,cheap,,,,108,50.008,0
Anchor Quay,pub,south,,cheap,,,,109,50.009,0
Anchor Hill,pub,east,,cheap,,,,110,50.010,0
Steam Hall,museum,north,,£12,,,yes,111,50.011,0
Wool Hall,museum,south,,£6,,,,112,50.012,0
Toy Hall,museum,east,,£9,,,,113,50.013,0
Coin Hall,museum,west,,£7,,,,114,50.014,0
Minster,cathedral,north,,free,,,,115,50.015,0
Green,park,north,,free,,Playground and boating lake.,,116,50.016,0
Market Square,car park,north,,,,,,117,50.017,0
Infirmary,hospital,west,,,,,,118,50.030,0
"""


@pytest.fixture(scope="module")
def say(visitor_to):
    visit = partial(visitor_to(TOWN), now=NOW)
    return lambda *turns, **fields: visit(*turns, **fields)["text"]


@pytest.mark.parametrize("other", ["refer(position=other)", "reqalts()|request(phone)"])
def test_the_other_one_is_the_namesake(say, other):
    text = say("inform(name=Bean)", "inform(area=north)", "request(phone)", other)
    assert "Bean" in text
    assert "south" in text
    assert "107" in text


def test_of_two_other_branches_the_guide_asks_which(say):
    turns = ["inform(name=anchor)|request(phone)", "refer(area=north)", "refer(position=other)"]
    assert say(*turns) in (
        "Do you mean Anchor Quay or Anchor Hill?",
        "Do you mean Anchor Hill or Anchor Quay?",
    )
    assert "110" in say(*turns, "refer(area=east)")


def test_the_nearest_one_is_of_the_name_just_given(say):
    turns = ["inform(food=italian)", "inform(name=Bean)", "compare(by=near)|inform(near=here)"]
    assert "106" in say(*turns, "request(phone)", location=(50, 0))


def test_a_name_in_the_wrong_area_is_said_not_to_be_there(say):
    assert "don't know of a place called Roma in the south" in say("inform(name=Roma, area=south)")


def test_a_meal_that_no_cafe_is_open_for_is_sought_elsewhere(say):
    assert "Roma" in say("inform(type=cafe)|when(time=now)", "when(time=dinner)")
    assert "Bean" in say("inform(type=cafe)|when(time=now)", "when(time=lunch)")


def test_what_else_is_near_names_places_of_any_kind(say):
    text = say("inform(name=Green)", "near(position=current)|reqalts()")
    assert all(name in text for name in ("Minster", "Market Square", "Coin Hall"))


@pytest.mark.parametrize("answer", ["refer(position=2)", "inform(name=Lodge)", "refer(area=south)"])
def test_there_after_a_list_is_asked_about_and_the_search_goes_on(say, answer):
    turns = ["inform(type=hotel)|list()", "inform(type=cafe)|near(position=current)"]
    assert say(*turns) == "Do you mean Grand or Lodge?"
    text = say(*turns, answer)
    assert text.startswith("The nearest is Bean")
    assert "of Lodge" in text
    assert "101" in say(*turns, answer, "refer(type=hotel)|request(phone)")


def test_a_question_that_names_a_field_or_a_facility_gets_it(say):
    assert "British" in say("inform(name=Anchor North)", "ask(text=does it do food)")
    assert say("inform(type=hotel)", "ask(text=where can I park)").startswith("Market Square")
    assert "this may help. Market Square" in say("inform(type=hotel)", "ask(text=is there a car park)")
    assert "ask Grand" in say("inform(type=hotel)", "ask(text=does it have parking)")


def test_a_wish_that_the_errand_cannot_meet_is_tried_on_the_town(say):
    turns = ["inform(type=pub)", "wish(text=playground)"]
    assert "Playground and boating lake" in say(*turns)
    assert "116" in say(*turns, "request(phone)")
    assert "other than Green" in say(*turns, "request(phone)", "reqalts()")
    assert "108" in say(*turns, "refer(type=pub)|request(phone)")
    assert "Green" not in say("inform(type=hotel)", "wish(text=playground)")


def test_a_no_after_an_answer_is_not_taken_for_content(say):
    assert say("inform(food=italian)", "request(phone)", "negate()").endswith("What would you like instead?")


def test_a_sight_is_offered_at_once_and_a_visitor_at_a_loss_hears_the_kinds(say):
    assert say("inform(type=museum)").startswith("Steam Hall")
    assert say("hello()", "ack()").startswith("There are ")


def test_hours_that_settle_nothing_are_said_to(say):
    assert say("inform(name=Sakura)", "is_open()").startswith("I don't know whether Sakura is open now.")


def test_the_only_venue_that_fits_but_for_the_time_has_its_hours_given(say):
    assert "Oyster is open Thursday to Sunday" in say("inform(food=seafood)|when(time=evening)")


def test_picks_are_of_each_sort_and_a_kind_is_not_named_twice(say):
    text = say("recommend()")
    assert text.index("Steam Hall") < text.index("Roma") < text.index("Grand")
    text = say("browse(type)|inform(type=attraction)")
    assert "cathedrals" in text
    assert "churches" not in text


def test_sums_are_said_and_compared(say):
    assert say("inform(name=Steam Hall)", "request(pricerange)") == "The price at Steam Hall is £12."
    assert "Wool Hall" in say("inform(type=museum)|compare(by=cheap)")
    assert "Wool Hall" in say("inform(type=museum)", "reqalts()|compare(by=cheap)")
    assert "Toy Hall is cheaper" in say("either(name=Steam Hall, name=Toy Hall)|compare(by=cheap)")


def test_a_venue_that_charges_is_no_guess_for_a_free_one(say):
    assert "Hall" not in say("inform(type=museum, pricerange=free)")


def test_a_list_stays_in_hand_when_there_is_no_other(say):
    assert say("inform(type=hotel)|list()", "reqalts()", "request(phone)") == "Do you mean Grand or Lodge?"


def test_the_emergency_number_follows_a_hospital(say):
    text = say("inform(type=hospital)")
    assert text.startswith("Infirmary is a hospital")
    assert "In an emergency" in text
    assert "emergency" not in say("inform(type=hospital)", "request(phone)")


def test_a_choice_that_the_town_lacks_is_not_dropped_in_silence(say):
    text = say("either(food=seafood, food=greek)")
    assert text.index("don't know of") < text.index("Greek") < text.index("Oyster")


def test_a_list_leaves_out_what_is_hours_away(say):
    text = say("inform(food=italian)|list()", location=(50, 0))
    assert "Roma" in text
    assert "Trattoria" not in text


def test_a_question_after_a_refusal_is_about_the_like_kind_that_it_named(say):
    assert "Bean" in say("inform(type=restaurant, pricerange=cheap, area=north)", "request(phone)")


@pytest.mark.parametrize("question", ["is_open()", "request(hours)|when(edge=closing)"])
def test_a_date_that_cannot_be_checked_is_not_answered_for_today(say, question):
    text = say(f"inform(name=Roma)|{question}|wish(text=Easter Monday)")
    assert "can't check “Easter Monday”" in text and "every day" in text
    assert "Yes" not in text and "today" not in text


def test_no_branch_is_called_the_closest_unless_one_has_a_position(tmp_path):
    (tmp_path / "town.csv").write_text(
        "name,type,addr\nBean,cafe,1 Quay\nBean,cafe,9 Hill\n", encoding="utf-8"
    )
    CliRunner().invoke(app, ["import", str(tmp_path / "town.csv"), "--db", str(tmp_path / "town.db")])
    talk = Conversation(open_guide(str(tmp_path / "town.db")), (50, 0))
    for act in ("inform(name=Bean)", "inform(near=here)|compare(by=near)|reqalts()"):
        reply = talk.say(hypotheses=[{"act": act, "score": 1}])
    assert "route(unknown=destination)" in reply["act"]
