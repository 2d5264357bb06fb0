"""The default decoder on visitors' own words, in towns that the encoder never saw."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from msgspec.structs import replace

from language.decoders import load_decoder
from language.understanding.encoder.clock import read_delay, read_time
from language.understanding.encoder.model import NETWORK_FILE, SHIPPED, load_encoder
from language.utterance import Scored, Utterance
from ontology.acts import Act
from ontology.errors import BadFileError
from ontology.notation import read_system, read_user
from ontology.schema import Ontology, Slot

NAMES = (
    "Tarn Castle",
    "Orsby Zoo",
    "Quay 7",
    "Dock 21",
    "Wharf 35",
    "Cafe 300",
    "Mt Pell Lodge",
    "Garrow Castle Hotel",
    "The Marlin",
    "Pellow Museum of Rural Life",
    "Elm Youth Hostel",
    "Oak Youth Hostel",
)
FLAG = ("true", "false")
TOWN = Ontology(
    (
        Slot(
            "type",
            True,
            ("restaurant", "cafe", "hotel", "hostel", "museum", "castle", "church", "zoo", "place to stay"),
            groups={"place to stay": ("hotel", "hostel")},
        ),
        Slot("food", True, ("thai", "greek", "italian", "seafood", "georgian"), types=("restaurant",)),
        Slot("area", True, ("centre", "north", "south")),
        Slot("locality", True, ("Orsby", "Tarn", "Garrow")),
        Slot("pricerange", True, ("cheap", "moderate", "expensive")),
        Slot("hasinternet", True, FLAG),
        Slot("pets_welcome", True, FLAG),
        Slot("name", True, NAMES),
        *(Slot(name) for name in ("addr", "phone", "hours")),
    )
)
OFFER = "offer(name=The Marlin)"

READINGS = {
    "no invented answer": [
        ("Have they got a table free this evening?", "ask()"),
        ("Does the place have a museum shop?", "ask()"),
        ("Do they serve nut free cakes?", "ask()"),
        ("How much do they charge for the wifi?", "ask()"),
        ("Do they have fibre wifi in every room?", "ask()"),
        ("how much is it?", "request(pricerange)"),
        ("¿Cuánto vale la entrada?", "request(pricerange)"),
        ("Have they got wifi?", "request(hasinternet)"),
    ],
    "no dropped wish": [
        ("Is there a hostel where I can bring my dog?", "inform(type=hostel, pets_welcome=true)"),
        ("Is there a hotel where I can store my skis?", "inform(type=hotel)|wish(text=store my skis)"),
        ("Our terrier is with us, and we want a hotel", "inform(type=hotel, pets_welcome=true)"),
        ("somewhere for supper tonight", "when(time=dinner)"),
        ("I'd like a hostel with a roof terrace", "inform(type=hostel)|wish(text=roof terrace)"),
        ("a cafe for under 8 euros", "inform(type=cafe)|wish(text=under 8 euros)"),
        ("we want a dog friendly hotel", "inform(type=hotel, pets_welcome=true)"),
        ("A cheap hostel, please. Have they got a sauna?", "inform(pricerange=cheap, type=hostel)|ask()"),
        ("a hotel with a suite", "inform(type=hotel)|wish(text=suite)"),
        ("a cafe without wifi", "inform(type=cafe, hasinternet=false)"),
        ("I need the nearest pharmacy", "inform(type=pharmacy, near=here)"),
    ],
    "no substitute": [
        ("Ich suche ein Restaurant, aber kein griechisches", "inform(type=restaurant)|deny(food=greek)"),
        ("youth hostels in Tarn", "inform(type=hostel, locality=Tarn)"),
        ("where is pellow museum", "inform(name=Pellow Museum of Rural Life)|request(addr)"),
        ("where is dock twenty one", "inform(name=Dock 21)|request(addr)"),
        ("where is quay twenty seven", "inform(name=quay twenty seven)|request(addr)"),
        ("wharf thirty five", "inform(name=Wharf 35)"),
        ("where is cafe three hundred", "inform(name=Cafe 300)|request(addr)"),
        ("the best reviewed hotel", "inform(type=hotel)|compare(by=rating)"),
        ("tell me about the Youth Hostel", "inform(name=Youth Hostel)"),
        ("Tarn Castle", "inform(name=Tarn Castle)"),
        ("we want to visit orsby zoo", "inform(name=Orsby Zoo)"),
        ("a museum in the Orsby district", "inform(type=museum, locality=Orsby)"),
        ("a castle in Tarn", "inform(type=castle, locality=Tarn)"),
        ("tell me about Garrow Castle", "inform(name=Garrow Castle)"),
        ("I'm looking for Quay 9", "inform(name=Quay 9)"),
        ("I'm looking for dock twenty one", "inform(name=Dock 21)"),
        ("phone number of mount pell lodge", "request(phone, name=Mt Pell Lodge)"),
    ],
    "sense, not keywords": [
        ("no greek, thai or italian", "deny(food=greek)|deny(food=thai)|deny(food=italian)"),
        ("anything except thai, italian and greek", "deny(food=greek)|deny(food=thai)|deny(food=italian)"),
        ("my daughter is allergic to seafood", "deny(food=seafood)"),
        ("we ate greek yesterday, so not that", "deny(food=greek)"),
        ("is that everything you've got?", "reqalts()"),
        ("those are much too expensive", "reqalts()|compare(by=cheap)"),
        ("a hotel , and it does n't need to have wifi", "inform(type=hotel, hasinternet=dontcare)"),
        ("oh, forget it", "cancel()"),
        ("ignore the price", "inform(pricerange=dontcare)"),
        ("we can't spend much", "inform(pricerange=cheap)"),
        ("are there any churches?", "inform(type=church)"),
    ],
    "honest limits": [
        ("order me a cab to the zoo", "out_of_scope()"),
        ("reserve it for three people", "out_of_scope()"),
        ("book me a cheap hostel", "out_of_scope()|inform(pricerange=cheap, type=hostel)"),
        ("book us a hotel in the same area", "out_of_scope()|inform(type=hotel)|same(area)"),
        ("let me talk to a real person", "handover()"),
        ("call the police, quickly", "emergency()"),
        ("Wir brauchen hier einen Rettungswagen", "emergency()"),
        ("back to the hostel, reserve it", "out_of_scope()|refer(type=hostel)"),
    ],
    "a whole visit": [
        (
            "I need a cheap hotel in the north and an expensive Italian restaurant in the centre",
            "inform(type=hotel, pricerange=cheap, area=north)"
            "|also(type=restaurant, food=italian, pricerange=expensive, area=centre)",
        ),
        (
            "a hostel with wifi and a cheap greek restaurant",
            "inform(type=hostel, hasinternet=true)|also(type=restaurant, food=greek, pricerange=cheap)",
        ),
        (
            "a cafe today and a museum on Saturday",
            "inform(type=cafe)|when(day=today)|also(type=museum, day=saturday)",
        ),
        ("We also need a hostel for our son", "also()|inform(type=hostel)"),
        ("what's the address of the second one", "request(addr)|refer(position=2)"),
        ("a hotel and also a greek restaurant", "inform(type=hotel)|also(food=greek, type=restaurant)"),
        ("what's the hotel's phone number", "request(phone)|refer(type=hotel)"),
        ("find me one that does", "reqalts()|same(question)"),
        ("a cafe in the same area as the hotel", "inform(type=cafe)|same(area)|refer(type=hotel)"),
        ("is it open at 9:30 tonight?", "is_open()|when(time=21:30)"),
        ("a museum open the day after tomorrow", "inform(type=museum)|when(day=day after tomorrow)"),
        ("ist es übermorgen geöffnet?", "is_open()|when(day=day after tomorrow)"),
        ("is it open in 3 hours?", "is_open()|when(in=180)"),
        ("is it open in an hour and a half", "is_open()|when(in=90)"),
        ("¿estará abierto dentro de dos horas?", "is_open()|when(in=120)"),
        ("was it open yesterday", "is_open()|wish(text=yesterday)"),
        ("the phone numbers of all of them", "request(phone)|refer(position=all)"),
        ("both the address and the phone number", "request(addr)|request(phone)"),
        ("do they both have wifi?", "request(hasinternet)|refer(position=all)"),
        ("what churches can I visit in the south?", "inform(type=church, area=south)|list()"),
        ("Welche Museen gibt es?", "inform(type=museum)|list()"),
        ("how far is it from Kilmorran?", "distance()|near(name=Kilmorran)"),
        ("italian or thai", "either(food=italian, food=thai)"),
        ("a cafe near The Marlin", "inform(type=cafe)|near(name=The Marlin)"),
        ("is it open on Friday at 9:15 pm?", "is_open()|when(day=friday, time=21:15)"),
        ("somewhere to stay in the south", "inform(type=place to stay, area=south)"),
    ],
    "other languages": [
        ("Wir suchen ein billiges Hotel im Süden", "inform(pricerange=cheap, type=hotel, area=south)"),
        ("Quiero un restaurante georgiano", "inform(type=restaurant, food=georgian)"),
        ("Je cherche une auberge de jeunesse avec wifi", "inform(type=hostel, hasinternet=true)"),
        ("Qual è l'indirizzo di Tarn Castle?", "request(addr, name=Tarn Castle)"),
        ("Waar kan ik hier goedkoop eten?", "other_language()"),
        ("我想找一家餐厅", "other_language()"),
    ],
}


@pytest.fixture(scope="module")
def decoder():
    return load_decoder("cnet", TOWN)


def best(decoder, utterance, system=OFFER):
    """The likeliest acts. A question or a declined request holds the whole sentence, which is left out."""
    utterance = Utterance(text=utterance) if isinstance(utterance, str) else utterance
    acts = decoder.decode(utterance, read_system(system))[0].acts
    return {Act(act.kind) if act.kind in ("ask", "out_of_scope") else act for act in acts}


@pytest.mark.parametrize(("text", "meant"), [case for cases in READINGS.values() for case in cases])
def test_typed_words(decoder, text, meant):
    assert best(decoder, text) == set(read_user(meant))


@pytest.mark.parametrize("text", ["I don't care.", "Ist mir egal.", "Non importa."])
def test_no_preference_frees_only_the_slot_that_was_asked_about(decoder, text):
    found = decoder.decode(Utterance(text=text), read_system("request(area)"))
    others = set(read_user("inform(food=dontcare, pricerange=dontcare)"))
    assert sum(p for acts, p in found if others.intersection(acts)) < 0.05
    assert best(decoder, text, "request(area)") <= set(read_user("inform(this=dontcare, area=dontcare)"))


def test_one_is_a_star_rating_only_as_an_answer(decoder):
    town = decoder.with_ontology(Ontology((*TOWN.slots, Slot("stars", True, ("1", "2", "3")))))
    assert best(town, "another one", "request(stars)") == {Act("reqalts")}
    assert best(town, "just one", "request(stars)") == {Act("inform", "stars", "1")}


def test_an_activity_is_found_by_its_noun(decoder):
    town = decoder.with_ontology(Ontology((Slot("type", True, ("walking", "park and forest walk", "zoo")),)))
    assert best(town, "I'd like a nice walk") == {Act("inform", "type", "walking")}


def test_a_district_and_a_part_of_a_name_are_told_apart(decoder):
    names = Slot("name", True, ("Casón del Buen Retiro", "Museo del Prado"))
    town = decoder.with_ontology(Ontology((TOWN.slots[0], Slot("area", True, ("Retiro", "Centro")), names)))
    assert Act("inform", "area", "Retiro") in best(town, "Mi fai un elenco dei musei del Retiro?")
    assert Act("inform", "name", "Museo del Prado") in best(town, "¿El Prado abre los lunes?")
    assert Act("inform", "name", "Museo del Prado") in best(town, "tell me about the Prado museum")


def test_a_booking_is_no_question_about_bookings(decoder):
    town = decoder.with_ontology(Ontology((*TOWN.slots, Slot("takesbookings", True, FLAG))))
    assert best(town, "book it") == {Act("out_of_scope")}
    assert best(town, "do they take bookings") == {Act("request", "takesbookings")}


def test_a_word_that_the_office_taught_is_understood(decoder):
    taught = {"type": {"aliases": {"hotel": ("gaff",)}}, "phone": {"words": ("blower",)}}
    town = decoder.with_ontology(Ontology(tuple(replace(s, **taught.get(s.name, {})) for s in TOWN.slots)))
    assert best(town, "I need a gaff") == {Act("inform", "type", "hotel")}
    assert best(town, "what's their blower") == {Act("request", "phone")}


def test_a_question_keeps_the_visitors_words(decoder):
    text = "Is there a dress code?"
    assert decoder.decode(Utterance(text=text), ())[0].acts == (Act("ask", "text", text),)


def test_a_price_is_a_wish_where_the_town_has_none(decoder):
    priceless = decoder.with_ontology(Ontology(tuple(s for s in TOWN.slots if s.name != "pricerange")))
    assert best(priceless, "a cheap hotel") == set(read_user("wish(text=cheap)|inform(type=hotel)"))


def test_a_town_in_spanish_is_found_in_english(decoder):
    spanish = decoder.with_ontology(Ontology((replace(TOWN.slots[0], values=("museos", "iglesias")),)))
    assert best(spanish, "I'd like to see a museum") == {Act("inform", "type", "museos")}


def test_an_order_in_another_ontology_is_not_declined(decoder):
    slots = (
        Slot("beverage", True, ("latte", "mocha")),
        Slot("size", True, ("small", "twenty ounce")),
        Slot("milk", True, ("milk", "soy milk")),
    )
    found = best(
        decoder.with_ontology(Ontology(slots)), "Brew me a 20-ounce latte with soy milk.", "welcomemsg()"
    )
    assert found == set(read_user("inform(size=twenty ounce, beverage=latte, milk=soy milk)"))


def test_a_recognisers_list_is_read_by_the_encoder_too(decoder):
    heard = [Scored("Ich möchte griechisch essen.", 0.7), Scored("Ich möchte italienisch essen.", 0.3)]
    found = decoder.decode(Utterance(transcripts=heard), ())
    greek, italian = (
        sum(p for acts, p in found if Act("inform", "food", x) in acts) for x in ("greek", "italian")
    )
    assert greek > italian > 0.1


@pytest.mark.parametrize(
    ("text", "current", "language"),
    [
        ("Wo kann man hier gut essen?", "en", "de"),
        ("¿Dónde puedo dormir esta noche?", "fr", "es"),
        ("Je voudrais voir un château", "en", "fr"),
        ("Mi serve il numero di telefono", "es", "it"),
        ("what is the phone number", "it", "en"),
        ("The Marlin", "de", "de"),
        ("4", "fr", "fr"),
        ("merci", "en", "en"),
        ("tell me about La Petite Maison", "en", "en"),
        ("Waar kan ik hier goedkoop eten?", "de", "de"),
    ],
)
def test_the_language_follows_the_visitors_words(decoder, text, current, language):
    assert decoder.language(Utterance(text=text), current) == language


@pytest.mark.parametrize(
    ("text", "language", "time"),
    [
        ("at 7.30pm", "en", "19:30"),
        ("at half past seven", "en", "19:30"),
        ("at a quarter to nine in the morning", "en", "08:45"),
        ("at 12 am", "en", "00:00"),
        ("at 2 at night", "en", "02:00"),
        ("at 07:00", "en", "07:00"),
        ("at 10", "en", "10:00"),
        ("um halb acht abends", "de", "19:30"),
        ("um Mitternacht", "de", "00:00"),
        ("a las nueve y media de la noche", "es", "21:30"),
        ("à 20h15", "fr", "20:15"),
        ("à une heure moins le quart", "fr", "12:45"),
        ("alle otto di sera", "it", "20:00"),
        ("at 31:80", "en", ""),
    ],
)
def test_times_of_day(text, language, time):
    assert read_time(text, language) == time


@pytest.mark.parametrize(
    ("sentence", "time"),
    [("a table for dinner at 9", "21:00"), ("is it still open at 9", "21:00"), ("is it open at 9", "09:00")],
)
def test_the_sentence_shows_whether_a_time_is_in_the_evening(sentence, time):
    assert read_time("at 9", "en", sentence) == time


@pytest.mark.parametrize(
    ("text", "language", "minutes"),
    [
        ("in an hour", "en", 60),
        ("in about a quarter of an hour", "en", 15),
        ("in an hour and a half", "en", 90),
        ("in 1.5 hours", "en", 90),
        ("in a couple of days", "en", 2880),
        ("in forty five minutes", "en", 45),
        ("in einer halben Stunde", "de", 30),
        ("dentro de dos horas", "es", 120),
        ("dans une demi-heure", "fr", 30),
        ("tra un quarto d'ora", "it", 15),
        ("in umpteen hours", "en", 0),
        ("à deux heures", "fr", None),
        ("in the morning", "en", None),
    ],
)
def test_delays(text, language, minutes):
    assert read_delay(text, language) == minutes


def test_no_two_days_or_positions_share_a_vector():
    concepts = load_encoder(SHIPPED).concepts
    for tag in ("day", "time", "position", "area", "price", "stars"):
        cosines = concepts[tag].vectors @ concepts[tag].vectors.T
        assert np.triu(cosines, 1).max() < 0.5, tag


def test_questions_that_ask_the_same_lie_closest():
    stored = ["Can I bring my dog?", "Is there a lift?", "Do you take credit cards?"]
    asked = ["Sind Haustiere erlaubt?", "¿Tienen ascensor?", "Great. Can I pay by Visa at the Marlin?"]
    vectors = load_encoder().embed([*stored, *asked, ""])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert (vectors[3:6] @ vectors[:3].T).argmax(axis=1).tolist() == [0, 1, 2]


def test_a_vector_is_the_same_alone_in_a_batch_and_from_any_thread():
    texts = [f"is there room for {count} bikes" + " please" * count for count in range(12)]
    encoder = load_encoder()
    with ThreadPoolExecutor(4) as pool:
        alone = np.vstack(list(pool.map(lambda text: encoder.embed([text]), texts)))
    assert (alone * encoder.embed(texts)).sum(axis=1).min() > 0.98


def test_a_damaged_encoder_names_its_folder(tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "broken", ignore=shutil.ignore_patterns(NETWORK_FILE))
    (tmp_path / "broken" / NETWORK_FILE).write_bytes(b"not a network")
    with pytest.raises(BadFileError, match="broken does not hold a whole encoder"):
        load_decoder(str(tmp_path / "broken"), TOWN)


@pytest.mark.parametrize("name", ["cnet", "grammar"])
def test_a_named_kind_of_place_is_never_another_of_its_group(name):
    town = Ontology((Slot("type", True, ("nightclub", "hotel")), Slot("name", True)))
    for text, kind in (("a pub", "bar"), ("I need a hostel", "hostel"), ("somewhere to sleep", "hotel")):
        (act,) = best(load_decoder(name, town), text, "welcomemsg()")
        assert act.value.replace("pub", "bar") == kind
