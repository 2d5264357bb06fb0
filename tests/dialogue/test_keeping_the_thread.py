"""Hours round midnight, refusals, far offers and guesses, over several turns."""

from functools import partial

import pytest

NIGHT, MORNING, NOON, LATE = (f"2027-03-03T{at}" for at in ("01:00", "06:00", "12:30", "23:40"))  # Wednesday
HERE = (50, 0)
TOWN = """name,type,food,area,stars,hours,addr,lat,lon
Owl,bar,,Aston,,Tu 18:00-02:00,1 High St,50.001,0
Wren,bar,,Aston,,12:00-23:30,2 High St,50.002,0
Lark,bar,,Aston,,18:00-03:00,3 High St,50.003,0
Bean,cafe,,Aston,,08:00-17:00,4 High St,50.0035,0
Leaf,cafe,,Aston,,08:00-17:00,5 High St,50.004,0
Crag,restaurant,,Aston,,,6 High St,50.005,0
Cove,hotel,,Aston,3,,7 High St,50.0011,0
Palace,hotel,,Corby,5,,1 Low St,52,0
Napoli,restaurant,pizza,Corby,,24/7,2 Low St,52.001,0
Roma,restaurant,pizza,Bude,,24/7,1 Mill St,51,0
Reef,restaurant,fish,Bude,,24/7,2 Mill St,51.001,0
Moor,hotel,,Bude,2,,3 Mill St,51.002,0
"""
UNMAPPED = """name,type,area
City Zoo,zoo,north
Leaf,cafe,south
Bean,cafe,north
Mill,museum,south
"""
OPENS, CLOSES = (f"request(hours)|when(edge={edge})" for edge in ("opening", "closing"))
WREN, NEAR_ME = "inform(name=Wren)|is_open()", "inform(type=cafe, near=here)"
PIZZA = "inform(food=pizza, area=Aston)"


@pytest.fixture(scope="module")
def say(visitor_to):
    visit = partial(visitor_to(TOWN), now=NOON)
    return lambda *turns, **fields: visit(*turns, **fields)["text"]


@pytest.mark.parametrize(
    ("now", "turns", "expected"),
    [
        (LATE, [WREN, OPENS], "Wren is closed now. It opens again tomorrow at noon."),
        (LATE, [WREN, CLOSES], "Wren closes at 11:30 pm today. It is closed now."),
        (MORNING, [WREN], "No. Wren is closed now. It opens at noon today."),
        (NIGHT, ["inform(name=Owl)", CLOSES], "Owl is open now, until 2 am."),
        (NIGHT, ["inform(name=Owl)", "is_open()|when(day=today)"], "Yes. Owl is open now, until 2 am."),
        (NIGHT, ["inform(name=Owl)", "open tonight => is_open()|when(time=evening)"], "Yes. Owl is open now"),
        (NOON, [WREN, "is it open in May => is_open()"], "I can't check “May”."),
        (NOON, [WREN, "sorry may I ask if it is open => is_open()"], "Yes."),
    ],
)
def test_hours_are_true_at_any_time_of_day(say, now, turns, expected):
    assert say(*turns, now=now).startswith(expected)


@pytest.mark.parametrize(("words", "day"), [("and tonight", "today"), ("and in the evening", "tomorrow")])
def test_tonight_is_not_on_the_day_last_asked_about(say, words, day):
    assert say(f"{WREN}|when(day=tomorrow)", f"{words} => when(time=evening)").endswith(f"{day}.")


def test_a_refused_search_leaves_no_venue_to_ask_about(say):
    assert say(NEAR_ME, "is_open()") == say(NEAR_ME)


def test_a_question_after_which_one_is_answered_for_each(say):
    text = say("inform(type=cafe)|list()", "request(addr)", "is_open()", "when(day=tomorrow)")
    assert text.count("5 pm tomorrow") == 2


def test_what_is_hours_away_is_not_offered_as_near(say):
    assert "Cove" in say("inform(type=hotel, near=here)|compare(by=rating)", location=HERE)
    text = say("inform(type=restaurant)|when(time=now)", location=HERE)
    assert "open now, near you. Crag" in text


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["distance()|inform(area=Bude)", "inform(type=hotel)|near(position=current)"], "Moor"),
        (["inform(name=Cove)", "inform(near=here)|when(time=lunch)"], "north of Cove"),
        (["inform(name=Cove)", "refer(position=current)|when(time=dinner)"], "north of Cove"),
        (["inform(type=cafe)|near(name=Cove)", "a bar instead => inform(type=bar)"], "by Cove"),
        (["inform(type=cafe)|when(time=now)", "reqalts()|inform(type=bar)"], "open now, until 11:30 pm"),
        (["inform(name=Wren)", CLOSES, "one open later => when(time=late)"], "Lark"),
        (["inform(type=cafe)|when(time=late)", "inform(type=cafe)"], "left out the time"),
        ([PIZZA, "inform(area=dontcare)"], "Roma"),
    ],
)
def test_the_place_and_time_in_hand_carry_over(say, turns, expected):
    assert expected in say(*turns)


def test_a_guess_is_plausible_and_comes_with_where_one_is_known(say):
    assert "pizza in Bude instead. Crag" in say(PIZZA)
    assert "might" not in say(PIZZA, "reqalts()")


def test_a_town_with_no_coordinates_says_so_or_goes_by_area(visitor_to):
    visit = visitor_to(UNMAPPED)
    assert "exact locations" in visit(NEAR_ME)["text"]
    assert visit("inform(type=cafe)|near(type=zoo)")["venue"]["name"] == "Bean"


def test_what_is_near_a_venue_can_be_chosen_from(visitor_to):
    turns = "inform(name=Cove)", "near(position=current)|request(near)", "refer(position=1)"
    assert visitor_to(TOWN)(*turns)["venue"]["name"] == "Owl"


@pytest.mark.parametrize(
    ("now", "minutes", "expected"),
    [
        (NOON, 60, "Yes. Wren is open today at 1:30 pm"),
        (MORNING, 90, "No. Wren is closed today at 7:30 am"),
        (LATE, 20, "No. Wren is closed today at midnight"),
        (LATE, 780, "Yes. Wren is open tomorrow at 12:40 pm"),
        (NOON, 4320, "Yes. Wren is open from noon to 11:30 pm on Saturday"),
    ],
)
def test_a_delay_is_counted_from_now(say, now, minutes, expected):
    assert say(f"{WREN}|when(in={minutes})", now=now).startswith(expected)
    assert say(WREN, f"when(in={minutes})", now=now, unsaid="and then?").startswith(expected)


def test_a_search_for_after_a_delay(say):
    assert say("inform(type=bar)|when(in=390)", now=MORNING).startswith("Wren")


def test_a_corrected_kind_is_sought_in_the_same_place(say):
    assert say("inform(type=restaurant, area=Bude)", "deny(type=restaurant)|inform(type=hotel)").startswith(
        "Moor"
    )


def test_a_month_alone_asks_again_about_the_hours(say):
    assert "every day from noon" in say(WREN, "and in August? => wish(text=August)")


def test_a_first_question_about_a_kind_of_place_is_a_search(say):
    assert say("Is there a cafe? => ask(text=Is there a cafe?)").startswith(("Bean", "Leaf"))


def test_each_of_two_errands_keeps_its_own_day(say):
    both = "inform(type=bar)|when(day=friday)|also(type=cafe, day=sunday)"
    bar, cafe = (f"refer(type={kind})|{CLOSES}" for kind in ("bar", "cafe"))
    assert say(both).index("Friday") < say(both).index("Sunday")
    assert "Sunday" in say(both, cafe)
    assert "Friday" in say(both, cafe, bar)
