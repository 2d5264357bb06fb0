"""Turns that lean on the one before, and questions that a venue's row or entry answers after all."""

import pytest
from msgspec.structs import replace

from db.importing.deriving import cover
from db.town import Town
from db.venue import Venue
from dialogue.guide import Guide
from language.utterance import Utterance
from ontology.hypotheses import Hypothesis
from ontology.notation import read_user
from ontology.schema import Role, Slot

NOW = "2027-01-05T15:00"


def venue(name, kind, north, **fields):
    return Venue(name, name, {"type": kind, "phone": f"tel {name}", **fields}, 50 + north / 1111.95, 0.0)


VENUES = [
    venue(
        "Nook",
        "guesthouse",
        1,
        area="south",
        pricerange="cheap",
        hasparking="false",
        price="double 80",
        seats="12",
    ),
    venue("Fern Lodge", "guesthouse", 2, area="north", hasparking="true", comment="It has a small sauna."),
    venue("Grand", "hotel", 3, area="south", hasparking="true", pricerange="expensive"),
    venue("Lotus", "restaurant", 4, area="east", food="thai", hours="Mo-Sa 12:00-14:00"),
    venue("Siam", "restaurant", 5, area="east", food="thai"),
    venue("Ouzo", "restaurant", 30, area="west", food="greek", hours="daily 12-22"),
    venue("Anchor", "bar", 6, area="south", hours="Tu 18:00-01:00", facilities="darts; beer garden"),
    venue("Sky Rooftop", "bar", 7, area="east"),
    venue("Attic", "museum", 8, area="east"),
    venue("Cellar", "museum", 9, area="south"),
]


@pytest.fixture
def visit(call_in, town):
    ontology = replace(town.ontology, slots=(*town.ontology.slots, Slot("seats"), Slot("facilities")))

    def start(*acts, location=None):
        say = call_in(Town(*cover(ontology, VENUES)), location=location)
        for act in acts:
            say(act, now=NOW)
        return say

    return start


def names(say):
    return [venue["name"] for venue in say.reply["venues"]]


@pytest.mark.parametrize(
    ("first", "question", "found"),
    [
        ("inform(type=guesthouse)", "request(hasparking)", "Fern Lodge"),
        ("inform(type=guesthouse)", "ask(text=Do they have a sauna?)", "Fern Lodge"),
        ("inform(name=Lotus)", "confirm(food=greek)", "Ouzo"),
        ("inform(name=Lotus)", "is_open()|when(day=sunday)", "Ouzo"),
    ],
)
def test_one_that_does_meets_what_was_just_asked(visit, first, question, found):
    assert names(visit(first, question, "reqalts()|same(question)")) == [found]


@pytest.mark.parametrize(
    ("question", "wish"),
    [
        ("ask(text=Is there a heated pool?)", ("wish", "heated pool")),
        ("request(haspool)", ("wish", "haspool")),
    ],
)
def test_one_that_does_is_admitted_to_if_it_cannot_be_checked(visit, question, wish):
    say = visit("inform(type=guesthouse)", question, "reqalts()|same(question)")
    assert say.pairs("canthelp.unchecked") == [wish]


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("How much is a double for the night?", ("price", "double 80")),
        ("Was kostet ein Zimmer?", ("price", "double 80")),
        ("How many people does it hold?", ("seats", "12")),
    ],
)
def test_a_question_that_a_field_answers_gets_the_field(visit, question, fact):
    say = visit("inform(name=Nook)", f"ask(text={question})")
    assert fact in say.pairs("inform")
    assert "canthelp.no_answer" not in say.kinds()


@pytest.mark.parametrize(
    "question", ["How much is breakfast?", "Do they have single rooms?", "Is the street noisy?"]
)
def test_a_question_that_asks_more_than_a_field_holds_is_admitted_to(visit, question):
    say = visit("inform(name=Nook)", f"ask(text={question})")
    assert (say.kinds()[0], say.pairs("inform")[-1]) == ("canthelp.no_answer", ("phone", "tel Nook"))


def test_a_field_that_may_help_is_given_as_no_more_than_that(visit):
    text = visit("inform(name=Nook)", "ask(text=Is it free for students?)").reply["text"]
    assert text.startswith("I can't say for sure, but this may help. Prices at Nook: double 80.")


def test_a_rainy_day_is_spent_under_a_roof(visit):
    say = visit("inform(area=south)|wish(text=a rainy day)")
    assert (names(say), say.kinds()[0]) == (["Cellar"], "canthelp.unchecked")


def test_an_area_outlasts_a_first_kind_of_place_that_the_town_lacks(visit):
    assert names(visit("inform(type=pharmacy, area=south)", "inform(type=museum)")) == ["Cellar"]


def test_a_question_gets_the_sentence_of_the_entry_that_speaks_of_it(visit):
    say = visit("inform(name=Fern Lodge)", "ask(text=Is there a sauna?)")
    assert say.reply["text"] == "The entry for Fern Lodge says: “It has a small sauna.”"
    assert "quote" not in visit("inform(name=Fern Lodge)", "ask(text=How much is the sauna?)").kinds()


@pytest.mark.parametrize(
    ("act", "is_referred"),
    [
        ("out_of_scope(text=Book it for two nights)", True),
        ("out_of_scope(text=Pouvez-vous réserver ?)", True),
        ("out_of_scope(text=Book me a taxi)", False),
        ("out_of_scope(text=Tell me a joke)", False),
        ("ask(text=Wie wird das Wetter morgen?)", False),
    ],
)
def test_only_its_own_business_is_referred_to_a_venue(visit, act, is_referred):
    assert ("tel Nook" in visit("inform(name=Nook)", act).reply["text"]) == is_referred


def test_a_group_said_in_passing_keeps_the_narrower_kind(visit):
    first = "inform(type=guesthouse)|count()"
    assert names(visit(first, "inform(type=place to stay, hasparking=true)")) == ["Fern Lodge"]
    assert names(visit(first, "inform(type=place to stay)|reqalts()")) == ["Grand"]


def test_the_hotel_may_be_a_guest_house(visit):
    say = visit("inform(name=Nook)", "inform(name=Attic)", "refer(type=hotel)|request(phone)")
    assert say.pairs("inform") == [("phone", "tel Nook")]


@pytest.mark.parametrize(
    ("model", "found"),
    [("refer(type=restaurant)", "Attic"), ("refer(type=hotel)", "Cellar"), ("inform(name=Siam)", "Attic")],
)
def test_the_same_area_is_that_of_the_venue_meant(visit, model, found):
    say = visit("inform(name=Lotus)", "inform(name=Grand)", f"inform(type=museum)|same(area)|{model}")
    assert names(say) == [found]


def test_dinner_needs_no_apology_where_hours_are_unknown_but_is_never_at_a_closed_place(visit):
    say = visit("inform(food=thai)|when(time=dinner)")
    assert (names(say), say.kinds()[0], say.kinds()[-1]) == (["Siam"], "offer", "canthelp.missing_slot_value")
    assert visit("inform(food=thai)|when(time=now)").kinds()[0] == "canthelp"


def test_a_wish_in_a_venues_name_brings_it_first_but_is_not_taken_as_met(visit):
    say = visit("inform(type=bar, near=here)|wish(text=rooftop bar)", location=(50.0, 0.0))
    assert (names(say), say.pairs("canthelp.unchecked")) == (["Sky Rooftop"], [("wish", "rooftop bar")])
    assert "nearest" not in say.reply["text"]


def test_two_names_are_compared(visit):
    say = visit("either(name=Ouzo, name=Attic)|compare(by=near)", location=(50.0, 0.0))
    assert say.reply["text"].startswith("Attic is closer than Ouzo")


def test_a_way_is_given_once_its_start_is_known(visit):
    say = visit("inform(name=Attic)|distance()", "near(name=Grand)")
    assert (names(say), dict(say.pairs("route"))["metres"]) == (["Attic"], "500")


def test_a_position_counts_among_those_of_the_kind_named(visit):
    say = visit("inform(name=Grand)", "inform(name=Lotus)", "inform(name=Ouzo)", "inform(name=Attic)")
    say("inform(type=restaurant)|refer(position=1)|request(phone)")
    assert names(say) == ["Lotus"]


def test_the_best_of_unrated_venues_is_offered_with_no_claim(visit):
    say = visit("inform(food=greek)|compare(by=rating)")
    assert say.reply["text"].endswith("I don't know its rating.")


def test_what_no_venue_can_be_compared_by_is_admitted_to(visit):
    say = visit("inform(type=restaurant)|list()", "compare(by=rating)")
    assert say.reply["act"] == "canthelp.unchecked(wish=stars)"


def test_a_wish_is_looked_for_in_the_offices_own_columns(visit):
    say = visit("inform(type=bar)|wish(text=a beer garden)")
    assert say.reply["text"].endswith("Its entry says: “Facilities: darts, beer garden.”")


def test_a_guest_house_will_do_if_no_hotel_is_cheaper(visit):
    assert names(visit("inform(type=hotel)", "reqalts()|compare(by=cheap)")) == ["Nook"]


def test_midnight_is_the_end_of_the_day_named(visit):
    say = visit("inform(name=Anchor)", "is_open()|when(day=today, time=00:00)")
    assert say.reply["text"] == "Yes. Anchor is open today at midnight, until 1 am."


def test_a_bare_time_asks_about_the_hours_again(visit):
    say = visit("inform(name=Lotus)|is_open()|when(day=friday)", "when(day=sunday)")
    assert (names(say), say.kinds()[0]) == (["Lotus"], "negate")


def test_what_helps_to_choose_is_answered_for_a_whole_list_and_a_number_for_one(visit):
    say = visit("inform(type=guesthouse)|list()", "request(hasparking)")
    assert say.pairs("inform") == [("hasparking", "false"), ("hasparking", "true")]
    assert say("request(phone)")["text"] == "Do you mean Nook or Fern Lodge?"
    assert say("list()")["text"].count("tel ") == 2


def test_a_first_list_has_the_venue_on_offer_in_it(visit):
    say = visit("inform(type=place to stay)|near(name=Anchor)", "list()")
    assert names(say) == ["Grand", "Fern Lodge", "Nook"]


@pytest.mark.parametrize(
    ("acts", "found"),
    [
        (["inform(type=museum)|near(name=Grand)", "list()", "compare(by=near)|inform(near=here)"], "Attic"),
        (["inform(name=Lotus)|distance()", "reqalts()|inform(type=restaurant, near=here)"], "Siam"),
    ],
)
def test_with_no_location_nearby_is_by_the_point_sought_or_the_venue_on_offer(visit, acts, found):
    assert names(visit(*acts)) == [found]


def test_another_kind_of_bed_is_suggested_and_then_offered(visit):
    say = visit("inform(type=hotel, area=north)|wish(text=quiet)")
    assert say.reply["text"].endswith("You could try a guest house instead.")
    say("reqalts()")
    assert (say.pairs("relaxed"), names(say)) == ([("type", "hotel")], ["Fern Lodge"])


def test_the_venue_stays_when_there_is_no_price_to_beat(visit):
    say = visit("inform(type=museum, area=east)", "reqalts()|compare(by=cheap)", "request(phone)")
    assert say.pairs("inform") == [("phone", "tel Attic")]


def test_a_venue_is_not_called_the_nearest_while_one_that_was_offered_is_nearer(visit):
    say = visit("inform(type=restaurant, near=here)", "reqalts()|inform(food=thai)", location=(50.0, 0.0))
    assert say.reply["text"].startswith("The next nearest is Siam")


def test_hours_that_cannot_be_read_may_still_rule_out_a_guess(call_in, town):
    hours = {"A": "Mostly mornings. Cerrado los lunes", "B": "Mostly mornings, but closed on Fridays"}
    say = call_in(Town(*cover(town.ontology, [venue(n, "museum", 1, hours=h) for n, h in hours.items()])))
    say("inform(type=museum)|when(day=monday)", now=NOW)
    assert (say.kinds()[0], names(say)) == ("canthelp", ["B"])


def test_another_day_keeps_the_time_that_was_asked_about(visit):
    assert visit("inform(name=Ouzo)|is_open()|when(time=23:30)", "when(day=saturday)").kinds()[0] == "negate"


def test_going_back_returns_to_the_venue_that_was_picked_from_a_list(visit):
    say = visit(
        "inform(food=thai)|list()", "refer(position=1)", "inform(food=greek)", "refer(position=previous)"
    )
    assert names(say) == ["Lotus"]


class Reading:
    """A decoder that is told what each sentence means."""

    def __init__(self, meanings):
        self.meanings = meanings

    def decode(self, utterance: Utterance, system):
        return [Hypothesis(read_user(self.meanings[utterance.text]), 1.0)]

    def language(self, utterance, current):
        return current


def in_words(visit, meanings):
    say = visit()
    say.guide = Guide(say.guide.town, say.guide.system, Reading(meanings))
    return [say.say(text)["text"] for text in meanings]


@pytest.mark.parametrize(("words", "is_assumed"), [("the fern lodge", False), ("Fern Cottage", True)])
def test_a_name_that_was_not_said_in_full_is_announced_as_a_guess(visit, words, is_assumed):
    [text] = in_words(visit, {words: "inform(name=Fern Lodge)"})
    assert text.startswith("I think you mean Fern Lodge") == is_assumed


def test_a_bare_name_asks_the_last_question_again(visit):
    texts = in_words(
        visit, {"Nook's number?": "inform(name=Nook)|request(phone)", "And Grand?": "inform(name=Grand)"}
    )
    assert "tel Grand" in texts[1]


def test_a_list_with_a_wish_is_said_again_word_for_word(visit):
    say = visit("inform(type=bar)|wish(text=a beer garden)", "inform(type=bar)|count()")
    first = say.reply["text"]
    assert first.startswith("I know just one bar matching “a beer garden”.")
    assert say("repeat()")["text"] == first


def test_what_cannot_be_checked_is_admitted_to_once(visit):
    say = visit("inform(type=bar)|list()", "compare(by=rating)|same(stars)")
    assert say.pairs("canthelp.unchecked") == [("wish", "stars")]


def test_the_same_area_is_nearby_whatever_the_town_calls_its_areas(call_in, town):
    quarter = Slot("quarter", searchable=True, stated_role=Role.AREA)
    slots = tuple(quarter if slot.name == "area" else slot for slot in town.ontology.slots)
    venues = [
        venue("Grand", "hotel", 1),
        venue("Far", "bar", 30, quarter="docks"),
        venue("Close", "bar", 2, quarter="hill"),
    ]
    say = call_in(Town(*cover(replace(town.ontology, slots=slots), venues)))
    say("inform(name=Grand)")
    say("inform(type=bar)|same(quarter)")
    assert (names(say), say.pairs("canthelp.unchecked")) == (["Close"], [])
