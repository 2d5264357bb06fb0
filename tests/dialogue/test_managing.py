"""Acts about the call itself, and the rules that hold in any call."""

from random import Random

import pytest

from dialogue.state import State
from language.utterance import Utterance
from ontology.acts import Act
from simulation.channel import Channel


def test_repeat_says_it_again(say):
    said = say("inform(type=bar)")["text"]
    assert say("repeat()")["text"] == said


def test_restart_forgets_everything_even_after_help(say):
    say("inform(food=thai, area!=north)")
    assert "by name" in say("help()")["text"]
    reply = say({"restart()": 0.8})
    assert reply["act"] == "welcomemsg()"
    assert not any(reply["belief"]["goals"].values())
    assert not reply["belief"]["refused"]


def test_the_third_silence_running_ends_the_call(say):
    heard = ["silence()", "silence()", "inform(type=bar)", "silence()", "silence()", "silence()"]
    assert [say(act)["done"] for act in heard] == [False] * 5 + [True]


def test_a_doubtful_goodbye_does_not_hang_up_and_a_sure_one_does(say):
    say("inform(type=bar)")
    assert not say({"bye()": 0.6, "null()": 0.4})["done"]
    assert say("thankyou()|bye()")["done"]
    assert not say("inform(area=north)")["done"]


@pytest.mark.parametrize(("score", "hangs_up"), [(0.6, True), (0.3, False)])
def test_a_second_doubtful_goodbye_hangs_up_only_if_it_is_the_likely_reading(say, score, hangs_up):
    say("inform(type=hotel, area=north, pricerange=cheap)")
    assert say({"bye()": 0.6, "null()": 0.4})["act"] == "reqmore()"
    assert say({"bye()": score, "reqalts()": 0.2})["done"] == hangs_up


def test_a_question_that_had_no_answer_does_not_hold_up_a_goodbye(say):
    say("request(phone)")
    assert not say("request(addr)|bye()")["done"]
    assert say("bye()")["done"]


def test_thanks_for_an_apology_leads_to_the_end_of_the_call(say):
    say("inform(type=restaurant, food=thai, pricerange=cheap, area=east)")
    assert say.kinds() == ["canthelp"]
    assert say("thankyou()")["act"] == "reqmore()"
    assert say("negate()")["done"]


def test_a_stray_hypothesis_does_not_keep_a_caller_who_needs_nothing_else(say):
    say("inform(name=Lemongrass)")
    assert say("thankyou()")["act"] == "reqmore()"
    assert not say("negate(parking=true)")["done"]
    assert say({"negate()": 0.97, "inform(=dontcare)": 0.02})["done"]


def test_nothing_understood_gets_a_request_to_rephrase_and_never_a_guess(say):
    say("inform(type=hotel)")
    for _ in range(6):
        say({})
        assert "offer" not in say.kinds()
        assert not say.reply["done"]
    assert "repeat" in say.kinds()


def test_random_talk_keeps_the_rules(say, town):
    guide, rng, channel = say.guide, Random(1), Channel(town.ontology, 0.9, "uninformative", 5)
    for _ in range(30):
        state, questions = guide.greet()[0], []
        for _ in range(25):
            slot = town.ontology.informable[rng.choice(town.ontology.constraints)]
            act = Act(rng.choice(["inform", "inform", "deny", "confirm"]), slot.name, rng.choice(slot.values))
            state, reply = guide.answer(state, Utterance(channel.transmit((act,), rng)), explain=True)
            assert State.decode(state.encode()) == state
            assert all(sum(goal.values()) <= 1 for goal in reply["belief"]["goals"].values())
            for kind, name, value in state.said.acts:
                if kind == "inform" and name != "count":
                    assert value in town.venues[reply["venue"]["id"]].values(name)
            questions.append(state.said.question)
            assert not (questions[-1] and questions[-3:] == [questions[-1]] * 3)


def test_a_front_ends_unknown_value_never_enters_the_belief(say):
    reply = say("affirm()", system_act="expl-conf(pricerange=junk)")
    assert "junk" not in reply["belief"]["goals"]["pricerange"]
