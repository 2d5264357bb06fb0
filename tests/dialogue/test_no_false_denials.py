"""Searches and questions that a town's data answers in another column, or by coordinates, or not at all."""

import pytest
from typer.testing import CliRunner

from buds import Conversation, open_guide
from buds.cli import app
from dialogue.guide import Guide
from ontology.hypotheses import Hypothesis
from ontology.notation import read_user

MONDAY = "2027-03-01T14:00"
TOWN = """name,type,cuisine,price range,price,area,hours,wheelchair,phone,lat,lon
Grand,hotel,,cheap,,Kiln End,,yes,101,50,-0.02
Plaza,hotel,,expensive,,Minster,,,102,50,0.0005
Lotus,restaurant,thai,moderate,,Minster,Tu-Su 17:00-01:00,,103,50,0
Reef,restaurant,seafood,expensive,,Docks,Tu-Su 18:00-22:00,no,104,50,0.02
Nook,cafe,,moderate,,Docks,,no,105,50,0.021
Old Gaol,museum,,,£12,Minster,Tu-Su 10:00-17:00,,106,50.001,0
Wool Hall,museum,,,Free entry,Docks,Tu-Su 10:00-17:00,,107,50,0.02
Otter Zoo,zoo,,moderate,,Kiln End,,,108,50,-0.021
Velvet,bar,,,,Docks,,,109,50,0.022
Fleece,pub,,,,Kiln End,,,110,50,-0.022
Pulse,nightclub,,expensive,free,Minster,,,111,50,0
Parkway,train station,,,,Minster,,,112,50,0
"""


class Scripted:
    def decode(self, utterance, system):
        return [Hypothesis(read_user(utterance.text), 1.0)]

    def language(self, utterance, current):
        return current


@pytest.fixture(scope="module")
def say(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    (folder / "town.csv").write_text(TOWN, encoding="utf-8")
    imported = CliRunner().invoke(app, ["import", str(folder / "town.csv"), "--db", str(folder / "town.db")])
    assert imported.exit_code == 0, imported.output
    guide = open_guide(str(folder / "town.db"))

    def visit(*turns, **fields):
        talk = Conversation(Guide(guide.town, guide.system, Scripted()))
        return " ".join([talk.say(turn, now=MONDAY, **fields) for turn in turns][-1]["text"].split())

    return visit


@pytest.mark.parametrize(
    "wish", ["inform(pricerange=free)", "inform(pricerange=cheap)", "wish(text=don't charge)"]
)
def test_a_price_says_what_is_free(say, wish):
    assert say(f"inform(type=museum)|{wish}").startswith("Wool Hall is a museum in Docks. ")


def test_a_price_range_outweighs_free_entry(say):
    assert say("inform(type=nightclub,pricerange=free)").startswith("Sorry")


@pytest.mark.parametrize("wish", ["not free", "not cheap", "no parking fee"])
def test_not_every_denied_price_is_a_wish_for_free_entry(say, wish):
    assert say(f"inform(type=museum)|wish(text={wish})").startswith("I can't check")


def test_no_hotel_might_serve_a_cuisine(say):
    assert "Lotus" in say("inform(food=thai,wheelchair=true)")
    assert "might" not in say("inform(food=seafood,pricerange=cheap)")


@pytest.mark.parametrize("rest", ["type=restaurant", "area=Minster"])
def test_a_place_that_was_not_found_has_no_address(say, rest):
    search = f"inform(food=mexican,{rest})"
    assert say(search, "request(phone)", "request(hours)") == say(search)
    assert "Lotus" in say(search, "request(phone)", "inform(food=thai)")


@pytest.mark.parametrize(
    ("part", "said"),
    [("west", "Grand is"), ("centre", "The nearest is Plaza"), ("north", "I can't check “north”.")],
)
def test_coordinates_place_the_parts_of_a_town_with_named_areas(say, part, said):
    assert say(f"inform(type=hotel,area={part})").startswith(said)


def test_a_named_area_does_not_rule_out_a_part_of_town(say):
    assert say("inform(name=Grand)", "confirm(area=west)") == "Grand is in Kiln End."


def test_the_day_after_tomorrow(say):
    assert say("inform(name=Old Gaol)|is_open()|when(day=day after tomorrow)").endswith("on Wednesday.")
    late = "inform(type=museum)|when(day=day after tomorrow,time=evening)"
    assert "open the day after tomorrow in the evening" in say(late)
    assert "übermorgen" in say(late, language="de")


@pytest.mark.parametrize("day", ["", "|when(day=tuesday)"])
def test_no_other_day_stands_in_for_a_date(say, day):
    said = say("inform(type=museum)|when(day=tomorrow)", f"is_open()|wish(text=the 16th){day}")
    assert said == "I can't check “the 16th”. Old Gaol is open Tuesday to Sunday from 10 am to 5 pm."


@pytest.mark.parametrize(("time", "said"), [("evening", "this evening"), ("morning", "tomorrow morning")])
def test_a_part_of_the_day_is_said_with_its_day(say, time, said):
    assert f"open {said}" in say(f"inform(food=seafood)|when(time={time})")
