"""Turns about several places at once: points, prices, lists, and what there is."""

import pytest
from typer.testing import CliRunner

from buds import Conversation, open_guide
from buds.cli import app
from dialogue.guide import Guide
from ontology.hypotheses import Hypothesis
from ontology.notation import read_user

TOWN = """name,type,food,pricerange,area,address,phone,hours,parking,price,pick,lat,lon
The Woolpack Hotel,hotel,,cheap,Minster,1 Second Street,101,,yes,£60 a night,yes,50.001,0
Hotel Regent,hotel,,cheap,Minster,2 Mill Road,102,,no,£45 a night,,50.002,0
Airport Lodge,hotel,,expensive,Elmfield,3 Quay Lane,103,,yes,,,50.02,0
Bunks,hostel,,cheap,Elmfield,4 Mill Road,104,,,£20 a bed,,50.021,0
Roma,restaurant,italian,cheap,Minster,5 Mill Road,105,Mo-Su 12:00-22:00,,,yes,50.003,0
Ouzo,restaurant,greek,moderate,Minster,6 Mill Road,106,Mo-Su 12:00-23:00,,,yes,50.004,0
Harry's,restaurant,seafood,cheap,Minster,7 Fore Street,107,Mo-Su 12:00-21:00,,,,50.005,0
Harry's,restaurant,seafood,cheap,Elmfield,8 Quay Lane,108,Mo-Su 12:00-21:00,,,,50.022,0
Siam,restaurant,thai,cheap,Elmfield,9 Elm Road,109,Mo-Su 12:00-21:00,,,,50.023,0
Toy Museum,museum,,,Minster,10 Mill Road,110,,,,yes,50.006,0
Wool Museum,museum,,,Elmfield,11 Elm Road,111,,,,,50.024,0
Old Keep,castle,,,Minster,12 Mill Road,112,,,,,50.007,0
Westhaven Pier,viewpoint,,,Elmfield,13 Elm Road,113,,,,,50.0205,0
High Force,waterfall,,,Moor,,,,,,,50.05,0
High Force,nature reserve,,,Fell,,,,,,,50.075,0
"""
HOTELS = "inform(type=hotel)|list()"


class Scripted:
    """Reads a turn that is written "acts" or "words => acts"."""

    acts = ""

    def decode(self, utterance, system):
        return [Hypothesis(read_user(self.acts), 1.0)]

    def language(self, utterance, current):
        return current


def visitor(folder, rows):
    (folder / "town.csv").write_text(rows, encoding="utf-8")
    imported = CliRunner().invoke(app, ["import", str(folder / "town.csv"), "--db", str(folder / "town.db")])
    assert imported.exit_code == 0, imported.output
    guide = open_guide(str(folder / "town.db"))

    def visit(*turns, location=None):
        decoder = Scripted()
        talk = Conversation(Guide(guide.town, guide.system, decoder), location)
        for turn in turns:
            words, _, decoder.acts = turn.rpartition(" => ")
            reply = talk.say(words or "well", now="2027-03-03T12:00")
        return reply

    return visit


@pytest.fixture(scope="module")
def say(tmp_path_factory):
    return visitor(tmp_path_factory.mktemp("town"), TOWN)


def phones(reply):
    return [int(venue["phone"]) for venue in reply["venues"]]


@pytest.mark.parametrize(
    ("words", "kind"), [("airport", "airport"), ("Flughafen", "airport"), ("museum", "museum")]
)
def test_a_point_that_cannot_be_found_is_admitted_beside_the_search(say, words, kind):
    reply = say(f"{words} => inform(type=hostel)|near(type={kind})")
    assert reply["text"].startswith(f"I can't check “{words}”.")
    assert phones(reply) == [104]


def test_a_kind_that_the_town_lacks_may_be_in_a_name(say):
    reply = say("a hotel by the pier => inform(type=hotel)|near(type=ferry terminal)")
    assert phones(reply) == [103]
    assert "Westhaven Pier" in reply["text"]


def test_like_rates_are_compared_within_a_price_range(say):
    text = say("either(name=The Woolpack Hotel, name=Hotel Regent)|compare(by=cheap)")["text"]
    assert text.startswith("The cheapest is Hotel Regent")
    assert "£45" in text
    assert phones(say("inform(type=hotel)|compare(by=cheap)")) == [102]
    assert phones(say(HOTELS, "compare(by=cheap)")) == [102]
    assert phones(say("inform(type=hotel, pricerange=cheap, area=Minster)")) == [101]
    assert phones(
        say("inform(type=hotel, pricerange=cheap, area=Minster)", "reqalts()|compare(by=cheap)")
    ) == [102]


def test_unlike_rates_are_given_with_no_verdict(say):
    text = say("either(name=Bunks, name=Hotel Regent)|compare(by=cheap)")["text"]
    assert "£20 a bed" in text
    assert "£45 a night" in text
    assert "cheapest" not in text
    assert "no difference" not in text
