"""References to two venues, and words that are only a part of a name or of a kind of place."""

from functools import partial

import pytest

from buds import Conversation, open_guide

TOWN = """name,type,locality,pricerange,hours,phone,lat,lon
Alder,hotel,Norby,expensive,,0101,50.001,0
Birch,hotel,Norby,moderate,,0102,50.002,0
Cedar,hotel,Norby,cheap,,0103,50.003,0
Orwen East,museum,Norby,,,,50.01,0.02
Orwen West,museum,Norby,,,,50.01,-0.02
Bean,cafe,Norby,cheap,Mo-Su 09:00-22:00,,50.011,0.02
Crumb,cafe,Sudby,cheap,Mo-Su 09:00-22:00,,50.011,-0.02
Lantern,bar,Norby,cheap,We-Sa 16:00-23:00,,50.004,0
Elm Clinic,private hospital,Norby,,,,50.02,0
Infirmary,public hospital,Sudby,,,,50.03,0
Lido,swimming pool,Norby,,,,50.005,0
"""
HOTELS = "inform(type=hotel)|list()"


@pytest.fixture(scope="module")
def visit(visitor_to):
    return partial(visitor_to(TOWN), now="2027-01-05T15:00")  # a Tuesday


def names(reply):
    return [venue["name"] for venue in reply["venues"]]


@pytest.mark.parametrize(("position", "part"), [("first two", slice(2)), ("last two", slice(1, 3))])
def test_a_question_about_two_of_a_list_is_answered_for_those(visit, position, part):
    reply = visit(HOTELS, f"refer(position={position})|request(phone)")
    assert names(reply) == names(visit(HOTELS))[part]
    assert all(venue["phone"] in reply["text"] for venue in reply["venues"])


def test_the_last_two_are_of_the_whole_list_even_after_the_first_two(visit):
    pairs = (f"refer(position={end} two)|request(phone)" for end in ("first", "last"))
    assert names(visit(HOTELS, *pairs)) == ["Birch", "Cedar"]


def test_a_comparison_of_two_of_a_list_leaves_out_the_third(visit):
    assert names(visit(HOTELS)) == ["Alder", "Birch", "Cedar"]
    assert names(visit(HOTELS, "refer(position=first two)|compare(by=cheap)")) == ["Birch"]


@pytest.mark.parametrize(("longitude", "nearer"), [(0.01, "Orwen East"), (-0.01, "Orwen West")])
def test_a_comparison_chooses_between_the_names_just_guessed(visit, longitude, nearer):
    assert names(visit("inform(name=Orwen)", "compare(by=near)", location=(50.0, longitude))) == [nearer]


@pytest.mark.parametrize(("answer", "cafe"), [("Orwen East", "Bean"), ("Orwen West", "Crumb")])
def test_a_search_near_a_part_of_a_name_asks_which_and_goes_on(visit, answer, cafe):
    search = "inform(type=cafe)|near(name=Orwen)"
    assert visit(search)["act"] == "select(name=Orwen East)|select(name=Orwen West)"
    assert names(visit(search, f"inform(name={answer})")) == [cafe]


def test_a_guess_at_a_point_waits_for_a_yes(visit):
    search = "inform(type=hotel)|near(name=Elm)"
    assert visit(search)["act"] == "expl-conf(name=Elm Clinic)"
    assert names(visit(search, "affirm()")) == ["Cedar"]
    assert "Elm Clinic" not in visit(search, "negate()")["text"]


@pytest.mark.parametrize(("latitude", "nearest"), [(50.019, "Elm Clinic"), (50.031, "Infirmary")])
def test_a_kind_of_place_covers_every_sort_of_it(visit, latitude, nearest):
    assert names(visit("inform(type=hospital, near=here)", location=(latitude, 0))) == [nearest]


def test_the_place_said_beside_a_name_that_the_town_lacks_is_kept(visit):
    assert names(visit("inform(name=Starbucks, locality=Sudby)", "inform(type=cafe)")) == ["Crumb"]


def test_a_venue_is_said_to_be_closed_on_the_day_of_the_last_errand(visit):
    assert "closed today" in visit("inform(type=cafe)|when(time=evening)", "inform(type=bar)")["text"]
    assert "closed" not in visit("inform(type=cafe)|when(day=friday)", "inform(type=bar)")["text"]


def test_a_sight_that_is_asked_for_after_a_list_of_sights_is_sought(visit):
    question = "is there a swimming pool? => ask(text=is there a swimming pool?)"
    assert names(visit("inform(type=museum)|list()", question)) == ["Lido"]
    assert "Lido" not in names(visit(HOTELS, question))


@pytest.mark.parametrize(("p_asks_more", "says_yes"), [(0.0, True), (0.4, False)])
def test_a_question_that_may_go_beyond_its_act_gets_no_yes(p_asks_more, says_yes):
    talk = Conversation(open_guide())
    talk.say(hypotheses=[{"act": "inform(name=Sprout)", "score": 1}])
    readings = {"confirm(pricerange=cheap)": 1 - p_asks_more, "ask(text=is it safe?)": p_asks_more}
    reply = talk.say(hypotheses=[{"act": act, "score": p} for act, p in readings.items() if p])
    assert "cheap" in reply["text"] and ("affirm" in reply["act"]) == says_yes


def test_the_hotel_is_the_one_that_the_visitor_wanted_to_be_near(visit):
    assert "0102" in visit("inform(type=cafe)|near(name=Birch)", "refer(type=hotel)|request(phone)")["text"]
    assert "of Birch" in visit("near(name=Birch)", "inform(type=bar)|near(type=hotel)")["text"]
    settled = "inform(name=Alder)", "inform(type=cafe)|near(name=Birch)"
    assert names(visit(*settled, "refer(type=hotel)|request(phone)")) == ["Alder"]


def test_the_first_one_is_not_a_kind_that_an_apology_suggested(visit):
    assert names(visit(HOTELS, "inform(type=restaurant)", "refer(position=1)|request(phone)")) == ["Alder"]


def test_a_question_after_an_unknown_name_is_about_that_name_once(visit):
    turns = "inform(name=Alder)", "inform(name=Ritz)", "request(phone)"
    assert visit(*turns)["act"] == "canthelp(name=ritz)"
    assert "0101" in visit(*turns, "request(phone)")["text"]


@pytest.mark.parametrize("pick", ["refer(position=1)", "inform(name=Alder)"])
def test_a_turn_may_pick_a_venue_and_seek_another_kind_near_it(visit, pick):
    turns = (
        "inform(name=Alder)",
        "compare(by=cheap)|reqalts()",
        f"{pick}|inform(type=bar)|near(position=current)",
    )
    assert "of Alder" in visit(*turns)["text"]
    assert names(visit(*turns, "refer(type=hotel)|request(phone)")) == ["Alder"]


def test_anything_else_near_the_only_one_of_its_kind_is_of_any_kind(visit):
    assert "Cedar" in names(visit("inform(type=bar)", "inform(near=here)|reqalts()"))


@pytest.mark.parametrize("question", ["Do they have a cot?", "Is there a cot in the room?"])
def test_a_short_word_is_not_a_field_that_is_spelt_much_like_it(visit, question):
    reply = visit("inform(name=Cedar)", f"{question} => ask(text={question})")
    assert reply["act"] == "canthelp.no_answer()|offer(name=Cedar)|inform(phone=0103)"


def test_a_question_that_a_flag_only_partly_answers_gets_the_phone_number(visitor_to):
    visit = visitor_to("name,type,phone,dogs allowed\nAlder,hotel,0101,yes\nBirch,hotel,0102,no")
    assert "0101" in visit("inform(name=Alder)", "ask(text=is there a kennel?)|request(dogsallowed)")["text"]


def test_a_food_that_is_said_of_a_sight_is_a_wish(visitor_to):
    visit = visitor_to("name,type,food\nStill House,museum,\nNina,restaurant,italian\nLao,restaurant,thai")
    reply = visit("inform(type=museum, food=whiskey)")
    assert reply["act"].startswith("canthelp.unchecked(wish=whiskey)|offer(name=Still House)")


def test_a_place_under_cover_is_not_passed_off_as_one_for_children(visit):
    reply = visit("recommend(for=children)|wish(text=indoors)")
    assert "Orwen East" in names(reply) and "childrenallowed" in reply["act"]


def test_a_part_of_a_name_is_found_without_its_accents(visitor_to):
    visit = visitor_to("name,type\nCentro de Arte Reina Sofía,museum\nÞórshöfn Café Höfn,cafe")
    assert visit("inform(name=Reina Sofia)")["act"] == "expl-conf(name=Centro de Arte Reina Sofía)"
    assert visit("inform(name=cafe hofn)")["act"] == "expl-conf(name=Þórshöfn Café Höfn)"


def test_a_kind_that_is_ruled_out_is_not_offered_for_a_rainy_day(visit):
    assert names(visit("recommend(for=children)|wish(text=indoors)|deny(type=museum)")) == ["Lido"]
