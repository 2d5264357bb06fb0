"""Superlatives, places, prices and hours, where blanks or loose data could make a reply untrue."""

from functools import partial

import pytest

MONDAY, WEDNESDAY = "2027-03-01T12:00", "2027-03-03T12:00"
TOWN = """name,type,area,hours,price,phone,lat,lon
Roma,restaurant,centre,,,101,50.001,0
Ouzo,restaurant,centre,Mo-Su 12:00-23:00,,102,50.002,0
Reef,restaurant,centre,Mo-Su 12:00-23:00,,103,50.003,0
Crag,restaurant,centre,Mo-Su 12:00-23:00,,104,50.004,0
Old Gaol,museums and attractions,centre,Wed-Sat 10-4,£12,105,50.001,0
Wool Museum,museums and attractions,Harbour,"Tue-Sun 10am-5pm. Closed Mondays. Ring the bell",£8,106,50.002,0
Market Square,outdoor facility (park/garden),centre,,,107,50.001,0
Rose Garden,outdoor facility (park/garden),centre,,,108,50.002,0
Pulse,nightclub,centre,Wed-Sat 10-4,,109,50.001,0
Cove,hotel,west,,,110,50,-0.02
Moor Lodge,guesthouse,west,,,111,50,-0.38
"""
MUSEUMS, PARKS = "inform(type=museums and attractions)", 'inform(type="outdoor facility (park/garden)")'


@pytest.fixture(scope="module")
def say(visitor_to):
    visit = partial(visitor_to(TOWN), location=(50, 0), now=WEDNESDAY)
    return lambda *turns, **fields: visit(*turns, **fields)["text"]


def test_the_nearest_is_qualified_if_a_blank_may_hide_a_nearer_one(say):
    search = "inform(type=restaurant, near=here)|when(time=dinner)"
    assert say(search).startswith("As far as I know, the nearest is Ouzo")
    assert "nearest" not in say(search, "reqalts()")
    assert say(search, location=(50.005, 0)).startswith("The nearest is Crag")


def test_a_list_is_nearest_first_whatever_the_names(say):
    text = say(f"{MUSEUMS}|list()")
    assert text.index("Old Gaol") < text.index("Wool Museum")


@pytest.mark.parametrize("nearest", ["compare(by=near)", "inform(near=here)"])
@pytest.mark.parametrize(
    ("question", "answer"),
    [("request(phone)", "105"), ("is_open()", "open now"), ("request(addr)", "address")],
)
def test_a_question_with_a_comparison_is_answered_for_the_winner(say, nearest, question, answer):
    text = say(f"{MUSEUMS}|list()", f"{nearest}|{question}")
    assert "nearest is Old Gaol" in text
    assert answer in text


def test_a_wide_category_gives_first_those_named_like_its_examples(say):
    assert say(f"{PARKS}|inform(near=here)").startswith("Rose Garden")


def test_a_plain_closure_counts_in_hours_that_cannot_be_read(say):
    asked = "inform(name=Wool Museum)|is_open()"
    assert say(asked, now=MONDAY).startswith("No.")
    assert "I don't know whether" in say(asked)


def test_a_clubs_ten_to_four_is_not_taken_for_daytime(say):
    assert say("inform(name=Old Gaol)|is_open()").startswith("Yes.")
    assert "I don't know whether" in (text := say("inform(name=Pulse)|is_open()"))
    assert "“Wed-Sat 10-4" in text


def test_a_venue_far_outside_is_in_no_part_of_town(say):
    assert "27 kilometres west of the town centre" in (text := say("inform(name=Moor Lodge)", location=None))
    assert "west of town" not in text
    assert "in the west of town" in say("inform(name=Cove)", location=None)


@pytest.mark.parametrize(
    "wish",
    ["under 10 pounds", "up to £8", "unter 10 Pfund", "menos de 9 libras", "moins de 9 livres", "meno di £9"],
)
def test_a_ceiling_is_checked_against_sums(say, wish):
    text = say(f"{MUSEUMS}|wish(text={wish})")
    assert text.startswith("Wool Museum")
    assert "£8" in text


@pytest.mark.parametrize("wish", ["under 10 euros", "not under £10", "phone", "hours"])
def test_other_wishes_are_admitted_in_the_visitors_words(say, wish):
    assert say(f"{MUSEUMS}|wish(text={wish})").startswith(f"I can't check “{wish}”.")


def test_a_towns_own_words_are_made_to_fit(say):
    assert "Wool Museum is in the Harbour area" in say("inform(name=Wool Museum)")
    assert "a place listed under “bike hire”" in say("inform(type=bike hire)")
