"""A whole visit, as acts, in a small town whose every answer can be worked out by hand."""

import pytest
from msgspec.structs import replace

from db.town import Town
from db.venue import Venue
from ontology.schema import Ontology, Slot

TUESDAY_3PM = "2027-01-05T15:00"
QUAY = (50.0, 0.0)


def venue(name, kind, north, **fields):
    """`north` is its distance from the quay, in hundreds of metres."""
    position = (None, None) if north is None else (50 + north / 1111.95, 0.0)
    return Venue(name.lower(), name, {"type": kind, "phone": f"tel {name}", **fields}, *position)


VENUES = [
    venue("Grand", "hotel", 20, pricerange="expensive", area="hill", stars="5"),
    venue("Nook", "guesthouse", 1, pricerange="cheap", area="harbour", stars="2"),
    venue(
        "Lotus", "restaurant", 21, food="thai", pricerange="moderate", area="hill", hours="Mo-Sa 18:00-23:00"
    ),
    venue("Ouzo", "restaurant", 2, food="greek", pricerange="cheap", area="harbour", hours="daily 12-22"),
    venue(
        "Roma", "restaurant", 5, food="italian", pricerange="cheap", area="harbour", hours="by appointment"
    ),
    venue("Mystery", "restaurant", 60, hours="Su 10:00-14:00"),
    venue("Attic", "museum", 3, area="harbour", pick="true", hours="Tu-Su 10:00-17:00"),
    venue("Burrow", "zoo", 40, area="hill"),
    Venue("nameless", "Just A Name", {"phone": "1"}),
]


def town_of(venues):
    def slot(name, extra=(), **fields):
        return Slot(
            name, True, (*dict.fromkeys(v for venue in venues for v in venue.values(name)), *extra), **fields
        )

    groups = {"place to stay": ("hotel", "guesthouse"), "attraction": ("museum", "zoo")}
    slots = [slot("type", groups, groups=groups), slot("food", types=("restaurant",))]
    slots += [slot("stars", types=groups["place to stay"]), *map(slot, ("area", "pricerange", "name"))]
    return Town(
        Ontology((*slots, *map(Slot, ("phone", "hours", "pick", "closed"))), timezone="Asia/Tokyo"), venues
    )


@pytest.fixture
def visit(call_in):
    def start(*acts, location=None, venues=VENUES):
        say = call_in(town_of(venues), location=location)
        for act in acts:
            say(act, now=TUESDAY_3PM)
        return say

    return start


def names(say):
    return [venue["name"] for venue in say.reply["venues"]]


def believed(say):
    return {
        slot: max(goal, key=goal.get)
        for slot, goal in say.reply["belief"]["goals"].items()
        if sum(goal.values()) > 0.5
    }


HOTEL, THAI, GREEK = "inform(type=hotel, pricerange=expensive)", "inform(food=thai)", "inform(food=greek)"


def test_old_wishes_stay_with_their_errand_unless_asked_for(visit):
    assert believed(visit(HOTEL, GREEK)) == {"type": "restaurant", "food": "greek"}
    say = visit(HOTEL, "inform(type=restaurant)|same(area)")
    assert (names(say), believed(say)) == (["Lotus"], {"type": "restaurant", "area": "hill"})
    assert [(errand["venue"], errand["under_way"]) for errand in say.reply["errands"]] == [
        ("Grand", False),
        ("Lotus", True),
    ]


def test_a_guest_house_varies_a_search_for_a_hotel(visit):
    say = visit("inform(type=hotel, area=harbour)", "inform(type=guesthouse)")
    assert (names(say), believed(say)["area"], len(say.reply["errands"])) == (["Nook"], "harbour", 1)


def test_two_errands_in_one_turn_get_an_offer_each(visit):
    say = visit(f"{HOTEL}|also(type=restaurant, food=greek)")
    assert (names(say), say.reply["venue"]) == (["Grand", "Ouzo"], None)
    say("request(phone)")
    assert say.pairs("inform") == [("phone", "tel Grand"), ("phone", "tel Ouzo")]
    say("directions()")
    assert say.pairs("select") == [("name", "Grand"), ("name", "Ouzo")]
    assert say("refer(position=2)")["venue"]["name"] == "Ouzo"


@pytest.mark.parametrize(
    ("reference", "meant"),
    [
        ("position=1", "Lotus"),
        ("position=previous", "Lotus"),
        ("position=other", "Lotus"),
        ("position=last", "Ouzo"),
        ("food=thai", "Lotus"),
        ("type=hotel", "Grand"),
        ("type=place to stay", "Grand"),
        ("type=museum", "Attic"),
    ],
)
def test_an_earlier_offer_can_be_asked_about_and_stays_the_topic(visit, reference, meant):
    say = visit(HOTEL, THAI, GREEK, f"refer({reference})|request(phone)")
    assert (names(say), ("phone", f"tel {meant}") in say.pairs("inform")) == ([meant], True)
    assert say("request(area)")["venue"]["name"] == meant
    assert "phone" not in dict(say.pairs("inform"))


def test_a_reference_that_fits_several_or_none_gets_a_question(visit):
    say = visit(GREEK, "inform(food=italian)", "refer(pricerange=cheap)|distance()", location=QUAY)
    assert say.pairs("select") == [("name", "Ouzo"), ("name", "Roma")]
    say("inform(name=Roma)")
    assert dict(say.pairs("route"))["metres"] == "500"
    assert visit("refer(position=2)|request(phone)").reply["act"] == "request(name)"


def test_after_an_apology_a_question_is_about_the_last_venue(visit):
    say = visit(HOTEL, "inform(pricerange=moderate)", "request(phone)")
    assert say.reply["act"] == "offer(name=Grand)|inform(phone=tel Grand)"


def test_a_list_reads_three_and_goes_on_when_asked(visit):
    say = visit("inform(type=restaurant)|list()")
    assert (names(say), dict(say.pairs("inform"))["count"]) == (["Lotus", "Ouzo", "Roma"], "4")
    say("reqalts()")
    assert names(say) == ["Mystery"]


def test_a_list_of_nothing_in_particular_waits_for_a_kind(visit):
    say = visit("list()")
    assert say.reply["act"] == "request(type)"
    say("inform(type=attraction)")
    assert names(say) == ["Attic", "Burrow"]


def test_either_value_will_do_until_one_is_chosen(visit):
    say = visit("either(food=thai, food=greek)|list()")
    assert (sorted(names(say)), say.reply["matches"]) == (["Lotus", "Ouzo"], 2)
    assert say.reply["belief"]["goals"]["food"] == pytest.approx({"thai": 0.5, "greek": 0.5}, abs=0.02)
    assert say(GREEK)["matches"] == 1


def test_offering_a_member_does_not_wear_away_the_belief_in_its_group(visit):
    say = visit("inform(type=attraction)", "request(phone)", "request(area)", "reqalts()")
    assert (names(say), say.reply["belief"]["goals"]["type"]["attraction"] > 0.9) == (["Burrow"], True)


@pytest.mark.parametrize(
    ("second", "by", "winners"),
    [
        (GREEK, "cheap", ["Ouzo"]),
        (GREEK, "expensive", ["Lotus"]),
        (GREEK, "near", ["Ouzo"]),
        ("inform(name=Mystery)", "cheap", ["Lotus", "Mystery"]),
    ],
)
def test_a_comparison_names_a_winner_only_if_all_can_be_measured(visit, second, by, winners):
    assert names(visit(THAI, second, f"compare(by={by})", location=QUAY)) == winners


def test_anything_cheaper_changes_the_belief_only_if_there_is_something(visit):
    say = visit("inform(type=restaurant, pricerange=moderate)", "reqalts()|compare(by=cheap)")
    assert (names(say), believed(say)["pricerange"]) == (["Ouzo"], "cheap")
    assert say("reqalts()|compare(by=cheap)")["act"] == "canthelp(type=restaurant)|compare(by=cheap)"
    assert believed(say)["pricerange"] == "cheap"


def test_browsing_names_what_this_town_has(visit):
    assert visit("browse(type)|inform(type=attraction)").pairs("options") == [
        ("type", "museum"),
        ("type", "zoo"),
    ]
    assert {value for _, value in visit(HOTEL, "browse(food)").pairs("options")} == {
        "thai",
        "greek",
        "italian",
    }
    assert names(visit("recommend()")) == ["Attic"]
    assert names(visit("recommend(for=children)")) == ["Burrow"]


@pytest.mark.parametrize(
    "near", ["near(position=current)", "near(type=hotel)", "near(name=Grand)", "inform(near=here)"]
)
def test_near_an_earlier_offer_is_nearest_first(visit, near):
    say = visit(HOTEL, f"inform(type=restaurant)|{near}")
    assert (names(say), "100 metres north of Grand" in say.reply["text"]) == (["Lotus"], True)
    assert [say("reqalts()")["venue"]["name"] for _ in range(3)] == ["Roma", "Ouzo", "Mystery"]
    assert "long way" in say.reply["text"]


def test_near_a_locality_is_measured_from_its_middle(visit):
    assert names(visit("inform(type=attraction)|near(area=hill)")) == ["Attic"]


def test_distance_is_from_the_visitor_or_from_the_point_named_or_not_known(visit):
    say = visit(HOTEL, GREEK, "distance()", location=QUAY)
    assert say.pairs("route") == [
        ("metres", "200"),
        ("origin", "here"),
        ("direction", "north"),
        ("minutes", "3"),
    ]
    say("directions()|near(type=hotel)")
    assert say.pairs("route")[:3] == [("metres", "1800"), ("origin", "Grand"), ("direction", "south")]
    assert visit(GREEK, "distance()").pairs("route") == [("unknown", "origin")]


def test_a_front_end_that_speaks_only_dstc_gets_only_dstc(visit):
    say = visit("inform(type=restaurant, near=here)", location=QUAY)
    assert (set(say.kinds()), "200 metres" in say.reply["text"]) == ({"offer", "inform"}, True)


@pytest.mark.parametrize(
    ("when", "now", "offered"),
    [
        ("time=now", TUESDAY_3PM, ["Ouzo"]),
        ("time=now", "2027-01-05T10:00Z", ["Lotus", "Ouzo"]),  # 19:00 in the town
        ("day=sunday", TUESDAY_3PM, ["Ouzo", "Mystery"]),
        ("time=dinner", TUESDAY_3PM, ["Lotus", "Ouzo"]),
        ("time=10:30", "2027-01-09T20:00", ["Mystery"]),  # tomorrow's
    ],
)
def test_only_what_is_known_to_be_open_is_offered_for_a_time(visit, when, now, offered):
    say = visit()
    say(f"inform(type=restaurant)|when({when})|list()", now=now)
    assert names(say) == offered


def test_whether_it_is_open_is_settled_only_by_hours_that_can_be_read(visit):
    say = visit(THAI, "is_open()")
    assert (say.kinds()[0], dict(say.pairs("opening"))["next_time"]) == ("negate", "18:00")
    assert visit(GREEK, "is_open()").kinds()[0] == "affirm"
    assert (
        visit("inform(food=italian)", "is_open()").reply["act"]
        == "offer(name=Roma)|opening(state=unknown, time=now)|inform(hours=by appointment)"
    )
    assert visit(HOTEL, "is_open()").kinds() == ["offer", "canthelp.missing_slot_value"]


def test_closing_time_is_that_of_the_day_asked_about(visit):
    say = visit("inform(name=Attic)|request(hours)|when(day=sunday, edge=closing)")
    assert "closes at 5 pm on Sunday" in say.reply["text"]


def test_a_venue_marked_as_closed_is_not_offered_and_is_said_to_be_closed(visit):
    venues = [replace(v, fields=v.fields | {"closed": "true"}) if v.name == "Ouzo" else v for v in VENUES]
    assert "Ouzo" not in names(visit("inform(type=restaurant)|list()", venues=venues))
    say = visit("inform(name=Ouzo)|is_open()", venues=venues)
    assert (say.kinds()[0], ("closed", "true") in say.pairs("inform")) == ("negate", True)


def test_unknown_is_not_a_match(visit):
    say = visit("inform(food=thai, pricerange=cheap)")
    assert (say.kinds()[0], names(say)) == ("canthelp", ["Mystery"])
    assert {("slot", "food"), ("slot", "pricerange")} < set(say.pairs("canthelp.missing_slot_value"))
    assert names(visit("inform(food=thai, area=harbour)")) == [], "Mystery is far from the harbour"
    assert names(visit("inform(type=zoo, area=harbour)")) == [], "nothing is known of Just A Name"


def test_a_constraint_that_is_given_up_is_spoken_and_leaves_the_belief(visit):
    say = visit("inform(food=thai, area=harbour)|wish(text=quiet)", "reqalts()")
    assert (say.pairs("relaxed"), names(say), believed(say)["area"]) == (
        [("area", "harbour")],
        ["Lotus"],
        "dontcare",
    )


def test_a_wish_that_cannot_be_checked_is_admitted_once_beside_the_offer(visit):
    say = visit(f"{HOTEL}|wish(text=a sauna)")
    assert (say.pairs("canthelp.unchecked"), names(say)) == ([("wish", "a sauna")], ["Grand"])
    assert "canthelp.unchecked" not in say("request(phone)")["act"]


@pytest.mark.parametrize(
    ("act", "admission"), [("ask", "canthelp.no_answer"), ("out_of_scope", "canthelp.out_of_scope")]
)
def test_what_the_guide_cannot_do_gets_the_phone_number_and_leaves_the_search(visit, act, admission):
    say = visit(HOTEL)
    before = believed(say)
    say({f"{act}(text=a room tonight)": 0.6, "inform(type=museum)": 0.25, "confirm(type=hotel)": 0.15})
    assert (say.reply["act"], believed(say)) == (
        f"{admission}()|offer(name=Grand)|inform(phone=tel Grand)",
        before,
    )
    assert visit(f"{act}(text=some words)").reply["act"] == f"{admission}()"


def test_never_mind_withdraws_the_wishes(visit):
    say = visit("inform(type=restaurant, pricerange=cheap)", "cancel()")
    assert (say.reply["act"], believed(say)) == ("reqmore()", {})


def test_a_kind_that_the_town_lacks_changes_nothing(visit):
    say = visit(HOTEL, "inform(type=pharmacy, area=harbour, near=here)", location=QUAY)
    assert (say.reply["act"], believed(say)) == (
        "canthelp(type=pharmacy)",
        {"type": "hotel", "pricerange": "expensive"},
    )


def test_a_language_that_is_given_is_kept(visit):
    say = visit()
    assert say(HOTEL, language="de")["language"] == "de"
    assert say("request(phone)")["language"] == "de"


def test_a_time_that_nothing_meets_can_be_given_up(visit):
    say = visit(
        "inform(type=restaurant, area=harbour, pricerange=cheap)|deny(food=italian)", "when(time=03:00)"
    )
    assert (say.kinds()[0], names(say)) == ("canthelp", ["Ouzo"])  # the only one, so its hours are given
    say = visit("inform(type=restaurant)|deny(food=italian)|when(time=03:00)", "reqalts()")
    assert say.kinds()[:2] == ["relaxed", "when"]


def test_more_constraints_with_no_kind_of_place_are_not_a_second_errand(visit):
    assert names(visit("inform(type=attraction)|also(area=hill)")) == ["Burrow"]


def test_somewhere_for_a_meal_is_a_place_to_eat(say):
    say("inform(name=Ivy Cottage)")
    assert say("when(time=dinner)|near(position=current)", now=TUESDAY_3PM)["venue"]["type"] == "restaurant"


def test_a_position_can_pick_one_of_the_values_just_listed(visit):
    assert names(visit("browse(type)|inform(type=attraction)", "refer(position=2)")) == ["Burrow"]


def test_open_now_after_a_list_is_answered_for_each(visit):
    say = visit("inform(type=restaurant)|list()", "is_open()")
    assert (names(say), say.pairs("opening").count(("state", "open"))) == (["Lotus", "Ouzo", "Roma"], 1)


def test_a_value_just_listed_is_chosen_though_an_earlier_offer_has_it(visit):
    namesakes = [venue("Fort", "museum", 7), replace(venue("Fort", "zoo", 9), id="fort zoo")]
    say = visit("inform(type=zoo)|list()", "inform(name=Fort)", "refer(type=zoo)", venues=VENUES + namesakes)
    assert say.reply["venue"]["id"] == "fort zoo"


def test_one_of_several_values_can_be_ruled_out(visit):
    say = visit("either(food=greek, food=italian, food=thai)|list()", "deny(food=thai)|list()")
    assert set(names(say)) == {"Ouzo", "Roma"}


def test_no_yes_is_said_of_a_venue_that_fails_a_wish_in_the_same_turn(visit):
    assert visit("inform(name=Grand, area=hill)|confirm(stars=5)").kinds()[0] == "affirm"
    say = visit("inform(name=Grand, area=harbour)|confirm(stars=5)")
    assert ("affirm" in say.kinds(), ("area", "hill") in say.pairs("inform")) == (False, True)
