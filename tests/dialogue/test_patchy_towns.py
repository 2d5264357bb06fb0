"""Missing fields, chains, "near here" and edits in mid-call."""

from msgspec.structs import replace

from db.town import Town
from db.venue import Venue
from ontology.schema import Ontology, Slot


def town_of(*venues):
    def slot(name):
        return Slot(name, True, tuple(dict.fromkeys(v for venue in venues for v in venue.values(name))))

    searchable = map(slot, ("food", "area", "hasinternet", "near", "name"))
    return Town(Ontology((*searchable, Slot("addr"), Slot("comment"))), venues)


def cafe(number, name="", **fields):
    return Venue(
        str(number), name or f"Cafe {number}", {"addr": f"{number} High Street", **fields}, 50 + number, 0
    )


def test_a_slot_that_few_venues_fill_is_not_asked_about(call_in):
    wired = {0: {"hasinternet": "true"}, 1: {"hasinternet": "false"}}
    say = call_in(town_of(*(cafe(n, food="thai", area="ab"[n % 2], **wired.get(n, {})) for n in range(20))))
    say("inform(food=thai)")
    while "offer" not in say.kinds():
        assert say.pairs("request") == [("slot", "area")]
        say("inform(=dontcare)")


def test_a_venue_that_might_match_is_offered_with_what_is_unknown(call_in):
    say = call_in(town_of(cafe(0, food="thai"), cafe(1, food="greek", hasinternet="true")))
    reply = say("inform(food=thai, hasinternet=true)")
    assert "Cafe 0" in reply["text"]
    assert "I don't know whether it has internet access" in reply["text"]
    assert "hasinternet" not in dict(say.pairs("inform"))


def test_ten_venues_of_one_name_get_a_question(call_in):
    say = call_in(town_of(*(cafe(n, "Rosa's", area=f"area {n}") for n in range(10))))
    assert "10 places called Rosa's" in say("request(addr, name=rosa's)")["text"]
    assert say.pairs("request") == [("slot", "area")]
    assert say("inform(area=area 7)")["venue"]["id"] == "7"
    assert ("addr", "7 High Street") in say.pairs("inform")


def test_which_branch_may_be_answered_with_another_kind_of_place(call_in):
    branches = [cafe(n, "Rosa's", area=f"area {n}", near=f"gate {n}") for n in range(10)]
    say = call_in(town_of(cafe(10, near="gate 7"), *branches))
    say("inform(name=rosa's)")
    assert say.pairs("request") == [("slot", "area")]
    assert say("inform(near=gate 7)")["venue"]["id"] == "7"


def test_a_venue_that_is_only_named_is_introduced_if_that_is_brief(call_in):
    town = town_of(cafe(0, comment="Open late."), cafe(1, comment="Very old. " * 30))
    assert "Open late." in call_in(town)("inform(name=cafe 0)")["text"]
    assert "Open late." not in call_in(town)("request(addr, name=cafe 0)")["text"]
    assert "Very old." not in call_in(town)("inform(name=cafe 1)")["text"]


def test_asking_again_for_another_gets_the_apology_again(call_in):
    say = call_in(town_of(cafe(0, food="thai")))
    say("inform(food=thai)")
    apology = say("reqalts()")["act"]
    assert apology.startswith("canthelp")
    assert say({"reqalts()": 0.85})["act"] == apology


def test_near_here_offers_the_closest_first(call_in):
    town = town_of(*(cafe(n, food="thai") for n in range(3)))
    say = call_in(town, location=(51.9, 0))
    assert [say(act)["venue"]["id"] for act in ("inform(near=here)", "reqalts()", "reqalts()")] == [
        "2",
        "1",
        "0",
    ]


def test_near_here_with_no_location_is_explained_and_the_call_goes_on(call_in):
    say = call_in(town_of(cafe(0, food="greek"), cafe(1, food="thai")))
    assert "where you are" in say("inform(near=here, food=thai)")["text"]
    assert say("request(addr)")["venue"]["id"] == "1"


def test_a_call_under_way_follows_edits(call_in):
    venues = [cafe(0, food="thai"), cafe(1, food="thai")]
    say = call_in(town_of(*venues))
    assert say("inform(food=thai)")["venue"]["id"] == "0"
    say.guide = say.guide.with_town(town_of(venues[1], replace(cafe(2), fields={"food": "nepalese"})))
    assert say("request(addr)")["venue"]["id"] == "1"
    assert say("inform(food=nepalese)")["venue"]["id"] == "2"


def test_near_a_place_that_was_never_mentioned_asks_for_a_landmark(say):
    assert "naming a landmark" in say("inform(type=bar)|near(type=hotel)")["text"]
