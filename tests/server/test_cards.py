import re

import pytest
import segno
from msgspec.structs import replace

from db.demo import demo_town
from db.venue import Venue
from ontology.schema import LANGUAGES, Slot
from server.cards import Captions

TOWN = demo_town()


def card(language="en", **fields):
    return Captions(TOWN.ontology, language).card(Venue.from_record({"id": "x", "name": "X", **fields}), True)


def test_a_card_is_worded_for_a_reader(server):
    cards = server.http.get("/v1/cards?venue=shanghai-moon&venue=gone&venue=the-kingfisher").json()["cards"]
    assert [each["name"] for each in cards] == ["Shanghai Moon", "The Kingfisher"]
    moon = cards[0]
    assert (moon["group"], moon["headline"]) == (
        "place to eat",
        ["Restaurant", "Chinese", "Moderately priced"],
    )
    facts = {fact["label"]: fact["text"] for fact in moon["facts"]}
    assert list(facts)[:3] == ["Address", "Phone number", "Opening hours"]
    assert facts["Opening hours"].startswith("Tuesday to Sunday from noon")
    assert facts["Opening hours"].endswith("\nClosed on Mondays")
    assert (facts["Internet access"], "Access for dogs" in moon["features"]) == ("No", True)
    assert (moon["phone"], moon["qr"]) == ("tel:01632960405", None)
    assert server.http.get("/v1/cards", params={"venue": ["x"] * 11}).status_code == 422


def test_hours_that_words_would_lose_something_of_stay_as_written():
    for hours in ("ring the bell", 'Mo-Fr 09:00-17:00 "by appointment"'):
        assert card(hours=hours)["facts"] == [{"label": "Opening hours", "text": hours}]


def test_a_venues_file_cannot_choose_where_a_link_leads():
    odd = card(phone="javascript:alert(1)", addr="1 High St&x=#" + "路" * 5000)
    assert odd["phone"] is odd["map"] is None
    assert odd["qr"]
    assert card(phone="+44 (0)1632 960405 or 960406")["phone"] == "tel:+441632960405"
    assert card()["map"] is card()["qr"] is None


@pytest.mark.parametrize(
    ("fields", "link"),
    [
        ({"lat": 52.3, "lon": -1.1}, "?mlat=52.3&mlon=-1.1#map=18/52.3/-1.1"),
        ({"addr": "1&2 High St"}, "search?query=1%262+High+St%2C+Wrenbury+Cross"),
    ],
)
def test_the_qr_code_leads_to_the_map(fields, link):
    code = segno.make_qr(f"https://www.openstreetmap.org/{link}")
    assert card(**fields)["qr"] == code.svg_data_uri(light="#fff", omitsize=True)


@pytest.mark.parametrize("language", LANGUAGES)
def test_labels_stand_alone_in_every_language(language):
    ontology = replace(TOWN.ontology, slots=(*TOWN.ontology.slots, Slot("zip_wire", True, ("true",))))
    captions = Captions(ontology, language)
    assert captions.slot("zip_wire") == "zip wire"
    cards = [captions.card(venue, False) for venue in TOWN.rows]
    texts = [text for each in cards for text in (*each["headline"], *each["features"])]
    texts += [text for each in cards for fact in each["facts"] for text in fact.values()]
    assert not [text for text in texts if not text or re.search("[{}|‿]", text)]


def test_a_cuisine_gets_its_noun_where_an_adjective_cannot_stand_alone():
    german, french = (Captions(TOWN.ontology, language) for language in ("de", "fr"))
    assert [german.value("food", food) for food in ("greek", "pizza")] == ["griechische Küche", "Pizza"]
    assert french.value("drinks", "beer") == "bière"


def test_a_clubs_hours_are_not_read_as_a_museums():
    museum, club = (
        card(type=kind, hours="Wed-Sat 10-4")["facts"][0]["text"] for kind in ("museum", "nightclub")
    )
    assert ("10 am" in " ".join(museum.split()), club) == (True, "Wed-Sat 10-4")
