import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from db.venue import Venue
from language.generation import LANGUAGES, Quoted, Wording, review_wording
from ontology.acts import SYSTEM_ACTS, Act, Occasion
from ontology.errors import BadFileError
from ontology.notation import read_system
from ontology.schema import Role, Slot

REPLIES = tomllib.loads(Path(__file__).with_name("replies.toml").read_text(encoding="utf-8"))
CASES = {case: re.fullmatch(r"(?:(\w+): )?(.*)", case).groups("") for case in REPLIES}


def test_every_system_act_and_occasion_has_a_case():
    assert {act.kind for _, acts in CASES.values() for act in read_system(acts)} == SYSTEM_ACTS
    assert {occasion for occasion, _ in CASES.values()} == set(Occasion)


@pytest.mark.parametrize("language", LANGUAGES)
def test_replies(say, language):
    answer = Quoted("yes, in the yard", "en")
    said = {
        case: say(acts, language, occasion, answer=answer).text for case, (occasion, acts) in CASES.items()
    }
    assert said == {case: texts[language] for case, texts in REPLIES.items()}


@pytest.mark.parametrize(
    ("language", "fact", "spoken"),
    [
        ("en", "phone=+44 1632 960123", "plus 4 4, 1 6 3 2, 9 6 0, 1 2 3."),
        ("en", 'phone="+353(0)1605 (shop)"', "plus 3 5 3, 1 6 0 5 (shop)."),
        ("en", 'postcode="c.b 4, 1 u.y"', "C B 4, 1 U Y."),
        ("en", 'website="http://www.a.example/index.jsp?id=9e4c"', "a page on a dot example."),
        ("en", "comment=Built 1785-1808. Ring 914 299 216", "1785-1808. Ring 9 1 4, 2 9 9, 2 1 6."),
        ("fr", "phone=0142685300", "01, 42, 68, 53, 00."),
        ("es", "email=a_b@c.example", "a guion bajo b arroba c punto example."),
    ],
)
def test_speech_spells_out_numbers_and_addresses(say, language, fact, spoken):
    assert say(f"offer(name=A)|inform({fact})", language).speech.endswith(spoken)


def test_the_offices_text_is_given_in_the_visitors_language_or_with_an_apology(say):
    venue = Venue("a", "A", {"comment": "Fine views.", "comment@de": "Schöne Aussicht."})
    acts = "offer(name=A)|inform(comment=Fine views.)"
    assert say(acts, "de", venues=[venue]).text == "Über A: Schöne Aussicht."
    assert say(acts, "en", venues=[venue]).text == "About A: Fine views."
    assert say(acts, "it", venues=[venue]).text.startswith("Mi dispiace, non ho questo testo in italiano. ")
    second = say(f"offer(name=B)|{acts}", "de", venues=[Venue("b", "B"), venue])
    assert second.text.endswith("Schöne Aussicht.")


def test_a_town_written_in_spanish_is_served_in_spanish_and_in_english(say):
    acts = "offer(name=CASA DE LA MONEDA)|inform(type=planetarios, area=LOS JERONIMOS, comment=Muy bonito)"
    assert say(acts, "es", language="es").text == (
        "Casa de la Moneda es un planetario en la zona de Los Jeronimos. Muy bonito."
    )
    assert say(acts, "en", language="es").text == (
        "Casa de la Moneda is a planetarium in Los Jeronimos. "
        "Sorry, I don't have this in English. Muy bonito."
    )


def test_an_adjective_agrees_with_a_name_that_shows_its_gender(say):
    assert say("offer(name=La Taberna)|opening(state=closed, day=today)", "es").text == (
        "La Taberna está cerrada hoy."
    )


def test_a_slot_is_worded_by_its_role_whatever_its_name(say, town):
    slots = (*town.slots, Slot("cocina", True, stated_role=Role.CUISINE))
    assert say("offer(name=A)|inform(cocina=thai)", slots=slots).text == "A serves Thai food."


def test_the_towns_settings_are_used_and_nothing_is_invented(say):
    assert say("welcomemsg()", "de", greetings={"de": "moin!"}).text == "moin!"
    assert (
        say("canthelp.language()", languages=("en", "fr")).text == "Sorry, I only speak English and French."
    )
    assert "no way to put you in touch" in say("handover()", contact="").text
    assert "911" in say("handover()", occasion=Occasion.EMERGENCY, country="us").text
    assert "local emergency number" in say("handover()", occasion=Occasion.EMERGENCY, country="").text


def test_a_towns_english_noun_for_a_category_is_translated(say):
    wording = {"noun.pubs & inns": "pub or inn", "noun.kilns & mills": "kiln or mill"}
    assert (
        say("offer(name=A)|inform(type=pubs & inns)", "es", wording=wording).text
        == "A es un pub o una posada."
    )
    assert (
        say("options(type=pubs & inns, type=zoo)", wording=wording).text == "There are pubs, inns and zoos."
    )
    assert say("options(type=kilns & mills)", wording=wording).text == "There are kilns and mills."


def test_of_many_categories_an_offer_says_the_first_that_has_a_noun(say):
    wording = {"noun.houses and castles": "house or castle"}
    kinds = ("safety charter", "castle", "houses and castles", "wine bar", "bar")
    acts = "|".join(
        ["offer(name=A)", *(f"inform(type={kind})" for kind in kinds), "inform(pricerange=cheap)"]
    )
    assert say(acts, wording=wording).text == "A is a cheap castle."
    assert say('offer(name=A)|inform(type="outdoors (zoo, park)")').text == "A is a zoo or a park."


def test_named_areas_are_not_called_parts_of_town(say):
    assert "part of town" in say("request(area)", slots=(Slot("area", True, ("north", "centre")),)).text
    assert "town" not in say("request(area)", slots=(Slot("area", True, ("Cork", "Kerry")),)).text


def test_a_second_apology_is_dropped_but_not_from_the_offices_text(say):
    text = say('canthelp(type=zoo)|offer(name=A)|inform(stars=2, comment="Sorry, no dogs")').text
    assert text.endswith("Sorry, no dogs.")
    assert say("canthelp.no_answer()|canthelp(type=zoo)").text.count("Sorry") == 1


def test_braces_in_a_value_stay_text(say):
    assert say("offer(name=A{label})|inform(area=B{-a})").text == "A{label} is in B{-a}."


@pytest.mark.parametrize(
    ("wording", "language", "acts", "text"),
    [
        ({"request.area": "Where?"}, "en", "request(area)", "Where?"),
        ({"request.area": "Where?"}, "es", "request(area)", "¿Qué zona prefiere?"),
        ({"de:request.area": "Wo?"}, "de", "request(area)", "Wo?"),
        ({"request.flag": "Is {label} a must?"}, "en", "request(dogsallowed)", "Is access for dogs a must?"),
        (
            {"before.battery_life": "{value}-lasting"},
            "en",
            "impl-conf(battery_life=long)",
            "a long-lasting place",
        ),
        ({"after.near": "by the {value}"}, "en", "impl-conf(near=castle)", "a place by the castle"),
        ({"after.food": "with {value} food"}, "en", "impl-conf(food=pub food)", "with pub food."),
        ({"count": "{count}!"}, "en", "impl-conf(type=inn)|inform(count=3)", "3!"),
        (
            {"fact.phone": "Ring {name} on {value}."},
            "en",
            "offer(name=A)|inform(stars=2, phone=1)",
            "Ring it on 1.",
        ),
        ({"fr:fact.phone": "Appelez {name}."}, "fr", "offer(name=A)|inform(stars=2, phone=1)", "Appelez A."),
        (
            {"offer.nearest": "{name}: {thing}.", "offer": "{thing}!"},
            "en",
            "offer(name=A)|inform(type=inn, stars=2)",
            "A two-star inn!",
        ),
        ({"noun.inn": "alehouse"}, "en", "canthelp(type=inn)", "of an alehouse."),
        (
            {"de:noun.inn": "Schänke (f)"},
            "de",
            "canthelp(type=inn, pricerange=cheap)",
            "keine günstige Schänke.",
        ),
        (
            {"it:label.hasjetty": "pontile"},
            "it",
            "offer(name=A)|inform(hasjetty=true)",
            "dispone di pontile.",
        ),
    ],
)
def test_a_town_replaces_or_adds_templates(say, wording, language, acts, text):
    assert text in say(acts, language, wording=wording).text


@pytest.mark.parametrize(
    ("key", "template", "cause"),
    [
        ("ask", "x", "must start with"),
        ("bye", "{name.x}", "cannot use"),
        ("de:bye", "{thing}", "cannot use"),
        ("de:offer", "{thing:genitive}", "the forms are"),
        ("xx:bye", "x", "must be one of en, de"),
    ],
)
def test_a_bad_template_is_refused(say, key, template, cause):
    with pytest.raises(BadFileError, match=cause):
        say("bye()", wording={key: template})


FIRST_RELEASE_FIELDS = {
    "welcomemsg": "town thing labels",
    "bye canthear repeat reqmore affirm negate it noun label": "",
    "confirm-domain": "thing",
    "request relax more before after": "label value",
    "expl-conf impl-conf not": "thing label value",
    "select": "things label value",
    "count": "count name",
    "offer": "name thing",
    "canthelp": "thing name names count",
    "missing": "name label value",
    "fact": "name label value thing phrase",
}


def test_the_first_releases_kinds_and_fields_are_still_taken(town):
    wording = {
        kind: " ".join(f"{{{field}}}" for field in fields.split())
        for kinds, fields in FIRST_RELEASE_FIELDS.items()
        for kind in kinds.split()
    }
    assert review_wording(replace(town, wording=wording)) == []


def test_a_key_for_no_slot_is_reported(town):
    [remark] = review_wording(
        replace(town, wording={"de:request.fod": "x", "de:request.food": "x", "bye": "x"})
    )
    assert remark.endswith(": de:request.fod.")


ARGUMENTS = """name type food area near stars hasjetty hours phone website count more metres minutes origin
periods day time edge text state"""
VALUES = [
    "",
    "1",
    "nan",
    "dontcare",
    "here",
    "true",
    "inn",
    "24:00",
    "99:99-",
    "Mo 9:00-17:00",
    "{}",
    "a | b (c)",
]
ACTS = st.builds(
    Act,
    st.sampled_from(sorted(SYSTEM_ACTS)),
    st.sampled_from(["", *ARGUMENTS.split()]),
    st.sampled_from(VALUES),
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(ACTS, max_size=6), st.sampled_from(list(Occasion)), st.sampled_from(LANGUAGES))
def test_any_acts_that_a_front_end_reports_can_be_repeated(town, acts, occasion, language):
    text = Wording(town, language).say(tuple(acts), occasion).text
    assert text
    assert not re.search("[‿\ue000]", text)


@pytest.mark.parametrize(
    ("language", "castle", "inn"),
    [
        ("de", "eine Burg mit mittlerem Eintrittspreis", "ein Gasthof der mittleren Preisklasse"),
        ("es", "un castillo con entrada de precio medio", "una posada de precio medio"),
        ("fr", "un château au tarif d'entrée modéré", "une auberge à prix modérés"),
        ("it", "un castello con ingresso a prezzo medio", "una locanda di fascia media"),
    ],
)
def test_the_price_of_a_sight_is_that_of_its_admission(say, town, language, castle, inn):
    kinds = Slot("type", True, ("castle", "inn", "attraction"), groups={"attraction": ("castle",)})
    for kind, thing in (("castle", castle), ("inn", inn)):
        acts = f"offer(name=A)|inform(type={kind}, pricerange=moderate)"
        assert say(acts, language, slots=(kinds, *town.slots[1:])).text.endswith(f" {thing}.")


@pytest.mark.parametrize(
    ("language", "template", "said"),
    [
        ("de", "Bei {name}: {value}.", "Beim Museo Sol: 1."),
        ("es", "Llame a {name}: {value}.", "Llame al Museo Sol: 1."),
        ("fr", "Téléphonez à {name}, {value}.", "Téléphonez au Museo Sol, 1."),
        ("it", "Telefoni a {name}: {value}.", "Telefoni al Museo Sol: 1."),
    ],
)
def test_the_article_of_a_name_contracts_in_a_towns_own_template(say, language, template, said):
    wording = {f"{language}:fact.phone": template}
    assert say("offer(name=Museo Sol)|inform(phone=1)", language, wording=wording).text == said
