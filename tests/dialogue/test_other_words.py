"""What a town holds in other words than the visitor's: in a name, an entry, an address or a second kind."""

import pytest
from msgspec.structs import replace

from buds import Conversation
from db.importing.deriving import cover
from db.town import Town
from db.venue import Venue
from dialogue.guide import Guide
from ontology.schema import Slot


def venue(name, kind, north, **fields):
    return Venue(name, name, {"type": kind, "phone": f"tel {name}", **fields}, 50 + north / 1111.95, 0.0)


VENUES = [
    venue("Castle Hotel", "hotel", 1, area="north", comment="It has a view of the castle."),
    venue("Larks", "hotel", 2, area="north", comment="A small hostel with six bunks."),
    venue("Pilgrims Hostel", "hotel", 3, area="south", addr="2 Mill Road"),
    venue("Nook", "guesthouse", 4, area="south"),
    venue("Wren Guest House", "hotel", 5, area="east"),
    venue("Attic", "museum", 6, area="east", comment="There is a bakery in the yard."),
    venue("Burgh", ("museum", "tour", "restaurant"), 7, area="west"),
    venue("Falafel King", "restaurant", 8, area="east", addr="1 Mill Lane, Old Road"),
    venue("Lotus", "restaurant", 9, area="south", food="thai", addr="9 Mill Road"),
    venue("Anchor", "bar", 10, area="south", comment="It has a band most Saturdays."),
    venue("Ivy Cottage", "guesthouse", 12, area="west"),
    venue("Elm Cottage", "guesthouse", 13, area="west"),
    venue("The Pharmacy", "bar", 11, area="south"),
]


@pytest.fixture
def visit(call_in, town):
    def start(*acts):
        say = call_in(Town(*cover(town.ontology, VENUES)))
        say("cancel()")
        for act in acts:
            say(act)
        return say

    return start


def names(say):
    return [venue["name"] for venue in say.reply["venues"]]


@pytest.mark.parametrize(
    ("wanted", "found", "reason"),
    [
        ("type=hostel", "Pilgrims Hostel", "Going by its name"),
        ("type=hostel, area=north", "Larks", "“A small hostel with six bunks.”"),
        ("type=guesthouse, area=east", "Wren Guest House", "Going by its name"),
        ("type=bakery", "Attic", "“There is a bakery in the yard.”"),
        ("food=falafel", "Falafel King", "Going by its name"),
    ],
)
def test_a_name_or_an_entry_stands_in_for_a_listing(visit, wanted, found, reason):
    say = visit(f"inform({wanted})")
    assert (say.kinds()[0], names(say)) == ("canthelp", [found])
    assert say.reply["text"].startswith("I have nothing listed as") and reason in say.reply["text"]
    assert say("request(phone)")["text"] == f"The phone number for {found} is tel {found}."


def test_such_a_search_goes_on_until_they_run_out(visit):
    say = visit("inform(food=thai)", "inform(type=hostel)", "reqalts()")
    assert names(say) == ["Larks"]
    assert "other than Pilgrims Hostel and Larks" in say("reqalts()")["text"]


@pytest.mark.parametrize("kind", ["castle", "pharmacy"])
def test_a_word_in_the_name_of_another_sort_of_place_is_no_evidence(visit, kind):
    say = visit(f"inform(type={kind})")
    assert (say.kinds()[0], names(say)) == ("canthelp", [])


def test_the_kinds_that_would_serve_instead_are_named(visit):
    assert visit("inform(type=campsite)").pairs("options") == [("type", "hotel"), ("type", "guesthouse")]


def test_a_town_is_not_the_street_that_is_named_after_it(visit):
    assert names(visit("inform(type=restaurant)|near(name=Mill)")) == []


def test_a_street_is_looked_for_in_addresses(visit):
    say = visit("inform(type=restaurant)|near(name=Mill Road)|count()")
    assert (names(say), say.pairs("inform")[0]) == (["Lotus"], ("count", "1"))
    assert names(visit("inform(type=restaurant)|near(name=Mill Road)", "inform(area=west)")) == ["Burgh"]


def test_a_venue_is_called_by_its_main_kind(visit):
    say = visit("inform(type=restaurant, area=west)")
    assert say.reply["text"] == "Burgh is a museum in the west of town. It is also listed as a restaurant."
    assert visit("inform(name=Burgh)", "request(type)").pairs("inform") == [("type", "museum")]


def test_an_entry_does_not_settle_what_is_on_now(visit):
    say = visit("inform(name=Anchor)", "ask(text=Will there be a band now?)")
    assert say.kinds()[:3] == ["canthelp.no_answer", "offer", "quote"]


def test_more_after_a_list_is_more_venues(visit):
    say = visit("inform(type=hotel)|list()", "reqmore()")
    assert names(say) == ["Wren Guest House"]


def test_one_more_place_of_the_same_kind_inherits_nothing(visit):
    first = "inform(type=hotel, area=south)"
    assert ["area", "south"] in visit(first, "inform(type=hotel)").reply["errands"][-1]["search"]
    assert visit(first, "also()|inform(type=hotel)").reply["errands"][-1]["search"] == [["type", "hotel"]]


def test_a_question_beside_a_new_search_is_answered_first(visit):
    say = visit("inform(name=Nook)", "request(phone)|also(food=thai)")
    assert (names(say), say.reply["venue"]["name"], say.reply["turn"]) == (["Nook", "Lotus"], "Lotus", 3)
    assert "tel Nook" in say.reply["text"] and "tel Lotus" not in say.reply["text"]
    assert "tel Lotus" in say("request(phone)")["text"]


@pytest.mark.parametrize(
    ("words", "whose"),
    [
        ("What's its number? And we also need a thai restaurant.", "Nook"),
        ("give me the phone number and then find me a thai restaurant", "Nook"),
        ("We need a thai restaurant too. And what was the guest house's number?", "Nook"),
        ("We also need a thai restaurant. What's its number?", "Lotus"),
        ("What's the phone number and address of a thai restaurant?", "Lotus"),
    ],
)
def test_the_order_of_the_words_says_whose_number_is_wanted(town, words, whose):
    talk = Conversation(Guide.load(Town(*cover(town.ontology, VENUES))))
    talk.say("I need a guest house in the south")
    reply = talk.say(words)
    assert [name for name in ("Nook", "Lotus") if f"tel {name}" in reply["text"]] == [whose]
    assert reply["venue"]["name"] == "Lotus"


@pytest.mark.parametrize(
    ("turns", "fact"),
    [
        (
            ["inform(type=hotel, area=north)", "request(addr)", "inform(area=dontcare)|reqalts()"],
            "Pilgrims Hostel",
        ),
        (["inform(name=Lotus)", "inform(type=museum)|refer(type=restaurant)"], "The nearest is Burgh"),
    ],
)
def test_the_next_offer_follows_from_what_was_said(visit, turns, fact):
    assert fact in visit(*turns).reply["text"]


def test_such_venues_can_be_listed(visit):
    say = visit("inform(type=cottage)|list()")
    assert names(say) == ["Ivy Cottage", "Elm Cottage"] and "So might Elm Cottage" in say.reply["text"]


def test_a_doubtful_name_is_not_answered_for_the_venue_in_hand(visit):
    say = visit("inform(name=Attic)")
    say({"request(phone)": 0.4, "request(phone)|inform(name=louvre)": 0.3})
    assert say.reply["act"] == "canthelp(name=louvre)"


def test_a_blank_field_is_looked_for_in_the_entry(town):
    inn = venue("Inn", "hotel", 1, comment="It is quiet. There is parking behind the house.")
    talk = Conversation(Guide.load(Town(*cover(town.ontology, [inn]))))
    talk.say("I need a hotel")
    assert "“There is parking behind the house.”" in talk.say("Does it have parking?")["text"]


def test_a_place_may_be_filed_under_a_longer_name(call_in, town):
    venues = [
        venue("Inn", "hotel", 1, locality="Dingle"),
        venue("Tap", "bar", 40, locality="Dingle Peninsula"),
    ]
    ontology = replace(town.ontology, slots=(*town.ontology.slots, Slot("locality", searchable=True)))
    say = call_in(Town(*cover(ontology, venues)))
    assert "in Dingle Peninsula, might suit you" in say("inform(type=bar, locality=Dingle)|list()")["text"]


@pytest.mark.parametrize(
    ("words", "start"), [("Is it open now?", "Yes. "), ("Is it closed now?", "Inn is open")]
)
def test_is_it_closed_gets_no_yes_from_an_open_place(town, words, start):
    talk = Conversation(Guide.load(Town(*cover(town.ontology, [venue("Inn", "hotel", 1, hours="24/7")]))))
    talk.say("I need a hotel")
    assert talk.say(words)["text"].startswith(start)


def test_a_question_about_stars_gets_the_number_and_no_verdict(town):
    talk = Conversation(Guide.load(Town(*cover(town.ontology, [venue("Inn", "hotel", 1, stars="4")]))))
    talk.say("I need a hotel")
    assert talk.say("Does it have at least 3 stars?")["text"] == "Inn has 4 stars."
