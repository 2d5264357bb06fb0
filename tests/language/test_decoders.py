"""Both decoders, on a town that the shipped model never saw."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from language.decoders import load_decoder
from language.understanding.cnet.model import SHIPPED
from language.utterance import MAX_BINS, MAX_ITEMS, Scored, Utterance
from ontology.acts import Act
from ontology.errors import BadFileError
from ontology.hypotheses import Hypothesis
from ontology.notation import read_system, read_user
from ontology.schema import Ontology, Slot

NAMES = (
    "The Marlin",
    "Café Žižkov",
    "St. Aidan's Inn",
    "Thai Garden",
    "Thai Restaurant",
    "Hotel Á",
    "Home",
    "Oriel Museum",
)
TOWN = Ontology(
    (
        Slot("type", True, ("restaurant", "pub", "hotel", "museum", "aquarium")),
        Slot("food", True, ("thai", "greek", "indian", "north african", "lao"), types=("restaurant",)),
        Slot("stars", True, ("3", "4", "5"), types=("hotel",)),
        Slot("area", True, ("centre", "north", "Fen Drayton"), aliases={"Fen Drayton": ("the fens",)}),
        Slot("pricerange", True, ("cheap", "moderate", "expensive")),
        Slot("near", True, ("museum", "Oriel Museum")),
        Slot("hasinternet", True, ("true", "false")),
        Slot("childrenallowed", True, ("true", "false")),
        Slot("hasbilliards", True, ("true", "false")),
        Slot("name", True, NAMES),
        *(Slot(name) for name in ("addr", "phone", "number_of_lanes")),
    )
)
WELCOME, OFFER = "welcomemsg()", "offer(name=The Marlin)"

PLAIN = [
    (
        WELCOME,
        "A moderately priced Thai restaurant, please",
        "inform(pricerange=moderate, food=thai, type=restaurant)",
    ),
    (WELCOME, "somewhere to sleep in the center of town", "inform(type=hotel, area=centre)"),
    (WELCOME, "a 4-star hotel with wifi", "inform(stars=4, type=hotel, hasinternet=true)"),
    (WELCOME, "are there any aquariums near me?", "inform(type=aquarium, near=here)"),
    (WELCOME, "a bar in the fens", "inform(type=pub, area=Fen Drayton)"),
    (WELCOME, "north african food in the north", "inform(food=north african, area=north)"),
    (WELCOME, "a museum", "inform(type=museum)"),
    (WELCOME, "a pub near the museum", "inform(type=pub, near=museum)"),
    (WELCOME, "tell me about the Oriel Museum", "inform(name=Oriel Museum)"),
    (WELCOME, "a hotel near the Oriel Museum", "inform(type=hotel, near=Oriel Museum)"),
    (WELCOME, "I'm looking for Thai Garden", "inform(name=Thai Garden)"),
    (WELCOME, "thai restaurant", "inform(food=thai, type=restaurant)"),
    (WELCOME, "I don't mind the area but it has to be cheap", "inform(area=dontcare, pricerange=cheap)"),
    (WELCOME, "anything but greek", "deny(food=greek)"),
    (OFFER, "what's the address and phone number?", "request(addr)|request(phone)"),
    (OFFER, "does it have wifi", "request(hasinternet)"),
    (OFFER, "is it OK for kids", "request(childrenallowed)"),
    (OFFER, "is it cheap?", "confirm(pricerange=cheap)"),
    (OFFER, "is there anything else", "reqalts()"),
    (OFFER, "thank you, goodbye", "thankyou()|bye()"),
    ("request(area)", "I don't mind", "inform(this=dontcare)"),
    ("request(stars)", "four", "inform(stars=4)"),
    ("expl-conf(food=thai)", "no, I said greek", "negate(food=greek)"),
    ("expl-conf(food=thai)", "yes", "affirm()"),
]
AWKWARD = [
    (WELCOME, "a resturant in fendrayton", "inform(type=restaurant, area=Fen Drayton)"),
    (WELCOME, "phone number of cafe zizkov", "request(phone, name=Café Žižkov)"),
    (WELCOME, "saint aidans", "inform(name=St. Aidan's Inn)"),
    (WELCOME, "the marlinn", "inform(name=The Marlin)"),
    (WELCOME, "a pub for a drink before we head home", "inform(type=pub)"),
    (WELCOME, "do you have swedish food", "inform(food=swedish)"),
    (WELCOME, "i want klingon food", "inform(food=klingon)"),
    (WELCOME, "tell me about the Ritz", "inform(name=ritz)"),
    (WELCOME, "is there a Marlin near here?", "inform(name=The Marlin, near=here)"),
    (WELCOME, "a pub where kids are welcome", "inform(type=pub, childrenallowed=true)"),
    (OFFER, "does it have a pool?", "request(haspool)"),
    (WELCOME, "a hotel with a restaurant", "inform(type=hotel)"),
    (WELCOME, "do you know where the Marlin is?", "request(addr, name=The Marlin)"),
    (WELCOME, "a greek steakhouse", "inform(food=greek)"),
    (WELCOME, "not thai or indian, but greek", "deny(food=thai)|deny(food=indian)|inform(food=greek)"),
    (WELCOME, "a pub without wifi", "inform(type=pub, hasinternet=false)"),
    (
        WELCOME,
        "a pub with billiards, I don't need wifi",
        "inform(type=pub, hasbilliards=true, hasinternet=dontcare)",
    ),
    (WELCOME, "a curry, away from the centre", "inform(food=indian)|deny(area=centre)"),
    (OFFER, "how many lanes are there?", "request(number_of_lanes)"),
    (OFFER, "do they have a website?", "request(website)"),
    ("request(food)", "I don't really have a preference", "inform(this=dontcare)"),
    ("select(food=thai)|select(food=lao)", "the second one", "inform(food=lao)"),
    (WELCOME, "can you help me", "help()"),
    (WELCOME, "could you give us a hand?", "help()"),
    (WELCOME, "can you help me find a pub", "inform(type=pub)"),
    (OFFER, "you've been a great help", "thankyou()"),
    (OFFER, "can you tell me the address", "request(addr)"),
    (WELCOME, "why don't we try greek", "inform(food=greek)"),
    (WELCOME, "I don't suppose there's a museum", "inform(type=museum)"),
    (WELCOME, "my wife fancies a curry", "inform(food=indian)"),
    (WELCOME, "neither thai nor greek", "deny(food=thai)|deny(food=greek)"),
    ("select(food=thai)|select(food=lao)", "neither", "negate()"),
    (WELCOME, "I'm not really into thai", "deny(food=thai)"),
    (WELCOME, "my husband doesn't eat curry", "deny(food=indian)"),
    (WELCOME, "indian food is not my thing", "deny(food=indian)"),
    (OFFER, "that's no good", "reqalts()"),
    (OFFER, "that's a bit pricey", "deny(pricerange=expensive)"),
    (WELCOME, "a pub with no noisy kids", "inform(type=pub, childrenallowed=false)"),
    (WELCOME, "I'd rather have thai than greek", "inform(food=thai)"),
    (WELCOME, "thai rather than greek", "inform(food=thai)|deny(food=greek)"),
    (WELCOME, "I prefer greek to indian", "inform(food=greek)"),
    (WELCOME, "change from greek to indian", "inform(food=indian)"),
    (WELCOME, "we're from Greece and need a hotel", "inform(type=hotel)"),
    (WELCOME, "a drink after dinner", "inform(type=pub)"),
    (WELCOME, "a hotel that won't cost the earth", "inform(type=hotel, pricerange=cheap)"),
]
# Where the encoder has acts that the grammar lacks.
ENCODERS_OWN = {
    "I prefer greek to indian": "inform(food=greek)|deny(food=indian)",
    "I'd rather have thai than greek": "inform(food=thai)|deny(food=greek)",
    "change from greek to indian": "inform(food=indian)|deny(food=greek)",
    "a pub with no noisy kids": "inform(type=pub)|wish(text=no noisy kids)",
    "tell me about the Ritz": "inform(name=the Ritz)",
    "a greek steakhouse": "inform(food=greek, type=steakhouse)",
    "does it have a pool?": 'ask(text="does it have a pool?")',
    "a hotel with a restaurant": "inform(type=hotel)|wish(text=restaurant)",
    "that's a bit pricey": "reqalts()|compare(by=cheap)",
}


@pytest.fixture(scope="module", params=["cnet", "grammar"])
def decoder(request, cnet):
    return cnet if request.param == "cnet" else load_decoder(request.param, TOWN)


@pytest.fixture(scope="module")
def cnet():
    return load_decoder("cnet", TOWN)


def chance(hypotheses, item):
    return sum(score for acts, score in hypotheses if read_user(item)[0] in acts)


def listed(*items):
    return Utterance(transcripts=[Scored(*item) for item in items])


@pytest.mark.parametrize(("system", "text", "meant"), PLAIN + AWKWARD)
def test_typed_text(decoder, cnet, system, text, meant):
    found = decoder.decode(Utterance(text=text), read_system(system))
    least = 0.9 if (system, text, meant) in PLAIN else 0.5
    acts = set(read_user(ENCODERS_OWN.get(text, meant) if decoder is cnet else meant))
    assert set(found[0].acts) == acts
    assert sum(each.score for each in found if acts.issubset(each.acts)) > least


@pytest.mark.parametrize("text", ["Je cherche un restaurant pas cher", "Wo ist ein Hotel?", "我想找一家餐厅"])
def test_the_grammar_reads_only_english(text):
    assert load_decoder("grammar", TOWN).decode(Utterance(text=text), ()) == []


@pytest.mark.parametrize("text", ["qwrt zxcv plmk", "🍕🍕", "?!"])
def test_what_cannot_be_read_gets_no_guess(decoder, text):
    assert decoder.decode(Utterance(text=text), read_system("request(food)")) == []


@pytest.mark.parametrize(
    "heard",
    [Utterance(text=" "), listed(("", 1.0)), Utterance(network=[[Scored("<s>", 1)], [Scored("!null", 1)]])],
)
def test_silence(decoder, heard):
    assert decoder.decode(heard, ()) == [Hypothesis((Act("silence"),), 1.0)]


def test_every_transcript_counts_by_its_score(decoder):
    found = decoder.decode(listed(("greek food", 0.3), ("thai food", 0.7)), read_system("request(food)"))
    assert chance(found, "inform(food=thai)") > chance(found, "inform(food=greek)") > 0.05


def test_an_unlikely_transcript_counts_if_it_brings_a_new_word(decoder):
    heard = [("greek food", 0.99), ("a greek food", 0.004), ("thai food", 0.005)]
    found = [decoder.decode(listed(*items), ()) for items in (heard, heard[:2])]
    assert chance(found[0], "inform(food=thai)") > chance(found[1], "inform(food=thai)")


def test_a_doubtful_recogniser_leaves_room_for_none_of_these(decoder):
    assert 0.3 < chance(decoder.decode(listed(("a cheap hotel", 0.4)), ()), "inform(type=hotel)") <= 0.4


def test_a_value_may_span_the_bins_of_a_network(decoder):
    bins = [
        [("<s>", 1)],
        [("north", 0.9), ("no", 0.1)],
        [("!null", 0.95), ("a", 0.05)],
        [("african", 1)],
        [("food", 1)],
    ]
    found = decoder.decode(Utterance(network=[[Scored(*arc) for arc in arcs] for arcs in bins]), ())
    assert found[0].acts == (Act("inform", "food", "north african"),)


def test_cnet_finds_a_value_that_was_misheard(cnet):
    found = cnet.decode(
        listed(("in fen dry town", 0.6), ("in fenn drape on", 0.4)), read_system("request(area)")
    )
    assert chance(found, "inform(area=Fen Drayton)") > max(0.05, chance(found, "inform(area=north)"))


def test_cnet_weighs_the_front_ends_own_hypotheses_with_the_words(cnet):
    words = listed(("greek food", 0.5), ("thai food", 0.5))
    found = [
        chance(
            cnet.decode(replace(words, hypotheses=[Hypothesis(read_user(act), 1.0)]), ()), "inform(food=thai)"
        )
        for act in ("inform(food=thai)", "inform(food=greek)")
    ]
    assert found[0] > found[1] + 0.1


def test_hypotheses_survive_words_that_say_nothing(decoder):
    given = [Hypothesis(read_user("inform(food=lao)"), 0.9)]
    assert chance(decoder.decode(Utterance(given, transcripts=[]), ()), "inform(food=lao)") == pytest.approx(
        0.9
    )


def test_spoken_thanks_alone_is_not_a_goodbye(decoder):
    assert chance(decoder.decode(listed(("Thank you.", 1.0)), read_system(OFFER)), "bye()") < 0.5


def test_an_edit_changes_the_new_decoder_and_not_the_old(decoder):
    slots = [replace(s, values=(*NAMES[1:], "Wren House")) if s.name == "name" else s for s in TOWN.slots]
    slots[1] = replace(slots[1], values=(*slots[1].values, "tuvan"))
    edited = decoder.with_ontology(Ontology(tuple(slots)))

    def values(reader, town):
        texts = ("wren house", "the marlin", "tuvan")
        found = [a for text in texts for h in reader.decode(Utterance(text=text), ())[:1] for a in h.acts]
        return {act.value for act in found if town.by_name[act.slot].spelling(act.value) == act.value}

    assert values(edited, Ontology(tuple(slots))) == {"Wren House", "tuvan"}
    assert values(decoder, TOWN) == {"The Marlin"}


def test_a_town_of_many_names_knows_each_without_its_venue_word(decoder):
    names = tuple(
        f"Hotel {a}{b}{c}ora"
        for a in "BDFGKLMNPRST"
        for b in ("al", "en", "ik", "um")
        for c in "bcdfghjklmnpqrstvwxyz"
    )
    large = decoder.with_ontology(Ontology((*TOWN.slots[:5], Slot("name", True, names))))
    assert len(names) > 1000
    assert large.decode(Utterance(text="tell me about Tumzora"), ())[0].acts == (
        Act("inform", "name", "Hotel Tumzora"),
    )


def test_the_largest_messages_are_read(decoder):
    many = listed(("cheap " * 333, 0.9), *[(f"{n} " * 600, 0.001) for n in range(MAX_ITEMS - 1)])
    bins = [[Scored("!null", 0.99), Scored("a", 0.01)]] * (MAX_BINS - 1) + [[Scored("cheap", 1.0)]]
    for heard in (many, Utterance(network=bins)):
        assert chance(decoder.decode(heard, ()), "inform(pricerange=cheap)") > 0.1


WORDS = st.sampled_from(" ".join(text for _, text, _ in PLAIN + AWKWARD).split()) | st.text(max_size=5)
SCORED = st.lists(
    st.builds(Scored, st.lists(WORDS, max_size=8).map(" ".join), st.floats(0, 0.25)), max_size=4
)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.none() | SCORED, st.none() | st.lists(SCORED, max_size=4), st.sampled_from(PLAIN + AWKWARD))
def test_any_words_give_a_ranked_list_of_probabilities(decoder, transcripts, network, case):
    found = decoder.decode(Utterance(transcripts=transcripts, network=network), read_system(case[0]))
    scores = [score for _, score in found]
    assert scores == sorted(scores, reverse=True)
    assert all(score >= 0 for score in scores) and sum(scores) <= 1 + 1e-6


def test_a_bad_model_file_names_its_fault(tmp_path):
    with pytest.raises(BadFileError, match="cnet, grammar"):
        load_decoder("grammer", TOWN)
    file = json.loads(SHIPPED.read_text())
    file["model"]["topic"]["features"].pop()
    (tmp_path / "short.json").write_text(json.dumps(file))
    with pytest.raises(BadFileError, match="weights are damaged"):
        load_decoder(str(tmp_path / "short.json"), TOWN)


@pytest.mark.parametrize("name", ["grammar", "cnet"])
def test_a_phrase_with_an_article_does_not_hide_a_longer_one(name):
    kinds = Slot("type", True, ("b&b", "hotel"), aliases={"b&b": ("bed and breakfast",)})
    decode = load_decoder(name, Ontology((kinds, Slot("name", True)))).decode
    for text, kind in (("i want a bed and breakfast", "b&b"), ("i need a bed", "hotel")):
        assert decode(Utterance(text=text), ())[0].acts == (Act("inform", "type", kind),)
