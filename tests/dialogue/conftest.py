import pytest
from typer.testing import CliRunner

from buds import Conversation, open_guide
from buds.cli import app
from db.demo import demo_town
from dialogue.guide import Guide
from ontology.hypotheses import Hypothesis
from ontology.notation import read_user


class Caller(Conversation):
    def __call__(self, heard, **fields):
        """One sure act, or a dict of acts and scores."""
        listed = {heard: 1.0} if isinstance(heard, str) else heard
        return self.say(
            hypotheses=[{"act": a, "score": p} for a, p in listed.items()], explain=True, **fields
        )

    def pairs(self, kind):
        return [tuple(pair) for act in self.reply["acts"] if act["act"] == kind for pair in act["slots"]]

    def kinds(self):
        return [act["act"] for act in self.reply["acts"]]

    def until_offer(self):
        """Agree with confirmations, and have no other preference."""
        for _ in range(8):
            if {"offer", "canthelp"} & set(self.kinds()):
                return self.reply
            self("affirm()" if "expl-conf" in self.kinds() else "inform(=dontcare)")
        raise AssertionError(f"no offer: {self.reply['act']}")


class Scripted:
    """Takes acts as if it had read them from typed words."""

    acts = ""

    def decode(self, utterance, system):
        return [Hypothesis(read_user(self.acts), 1.0)]

    def language(self, utterance, current):
        return current


@pytest.fixture(scope="session")
def visitor_to(tmp_path_factory):
    """Imports a CSV. Gives a function from turns, each "acts" or "words => acts", to the last Reply."""

    def imported(rows):
        folder = tmp_path_factory.mktemp("town")
        (folder / "town.csv").write_text(rows, encoding="utf-8")
        result = CliRunner().invoke(
            app, ["import", str(folder / "town.csv"), "--db", str(folder / "town.db")]
        )
        assert result.exit_code == 0, result.output
        guide = open_guide(str(folder / "town.db"))

        def visit(*turns, location=None, unsaid="", **fields):
            decoder = Scripted()
            talk = Conversation(Guide(guide.town, guide.system, decoder), location)
            for turn in turns:
                words, _, decoder.acts = turn.rpartition(" => ")
                reply = talk.say(words or unsaid or turn, **fields)
            return reply

        return visit

    return imported


@pytest.fixture(scope="session")
def town():
    return demo_town()


@pytest.fixture(params=["buds-hdc", "default"])
def call_in(request):
    return lambda town, **options: Caller(Guide.load(town, request.param, decoder="grammar"), **options)


@pytest.fixture
def say(call_in, town):
    return call_in(town)
