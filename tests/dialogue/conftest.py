import pytest

from buds import Conversation
from db.demo import demo_town
from dialogue.guide import Guide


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


@pytest.fixture(scope="session")
def town():
    return demo_town()


@pytest.fixture(params=["buds-hdc", "default"])
def call_in(request):
    return lambda town, **options: Caller(Guide.load(town, request.param, decoder="grammar"), **options)


@pytest.fixture
def say(call_in, town):
    return call_in(town)
