"""Words that were typed are doubted only as much as the decoder doubts them."""

import pytest

from dialogue.manager import Manager
from ontology.hypotheses import Hypothesis
from ontology.notation import read_user, to_notation
from policy.systems import load_system


@pytest.fixture
def talk(town):
    def last_step(*turns, is_clear=True, location=None):
        manager = Manager(town, load_system("default", town.ontology))
        state = manager.start(location)
        for act, score in turns:
            step = manager.step(state, [Hypothesis(read_user(act), score)], "words", is_clear=is_clear)
            state = step.state
        return step

    return last_step


THAI = ("inform(type=restaurant, food=thai, area=centre)", 1.0)


@pytest.mark.parametrize("score", [0.6, 0.8])
def test_a_change_of_mind_is_believed_as_much_as_the_decoder_believes_it(talk, score):
    goal = talk(THAI, ("inform(food=greek)", score)).situation.belief.goals["food"]
    assert (goal["greek"], goal["thai"]) == pytest.approx((score, 1 - score), abs=0.06)


def test_doubt_about_typed_words_does_not_make_a_bad_line(talk):
    doubtful = ("inform(type=hotel)", 0.7)
    assert not talk(doubtful).situation.line.noisy
    assert talk(doubtful, is_clear=False).situation.line.noisy


def test_a_person_is_asked_two_questions_at_most_and_none_about_landmarks(talk):
    turns = [("inform(type=bar)", 1.0), *[("inform(=dontcare)", 1.0)] * 2]
    replies = [to_notation(talk(*turns[:end]).state.said.acts) for end in (1, 2, 3)]
    assert any(reply.startswith("offer") for reply in replies)
    assert "request(near)" not in "".join(replies)


def test_of_the_venues_that_fit_the_one_nearest_the_visitor_comes_first(talk, town):
    *_, last = town.search((("food", "thai"), ("area", "centre")))
    assert talk(THAI).state.said.venue != last.id
    assert talk(THAI, location=(last.lat, last.lon)).state.said.venue == last.id


def test_a_new_search_for_an_old_kind_of_place_starts_afresh(talk):
    step = talk(THAI, ("inform(type=museum)", 1.0), ("inform(type=restaurant, pricerange=cheap)", 1.0))
    assert step.situation.query.wanted == (("type", "restaurant"), ("pricerange", "cheap"))


def test_two_values_of_one_slot_mean_either(talk):
    wanted = talk(("inform(food=thai, food=greek)", 0.9)).situation.query.wanted
    assert {value for slot, value in wanted if slot == "food"} == {"thai", "greek"}


def test_a_part_of_a_name_points_at_the_venue_that_was_mentioned(talk):
    step = talk(("inform(name=Harvest Moon)", 1.0), THAI, ("request(phone, name=harvest)", 1.0))
    assert to_notation(step.state.said.acts).startswith("offer(name=Harvest Moon)|inform(phone=")


def test_a_part_of_any_other_name_gets_a_question_and_no_offer(talk):
    asked = ("inform(name=botanic garden)", 1.0)
    assert to_notation(talk(asked).state.said.acts) == "expl-conf(name=Observatory Botanic Garden)"
    assert talk(asked, ("affirm()", 1.0)).state.said.venue == "observatory-botanic-garden"
    assert (
        to_notation(talk(("inform(name=royal garden)", 1.0)).state.said.acts) == "canthelp(name=royal garden)"
    )


def test_a_room_for_tonight_is_not_a_wish_about_opening_hours(talk):
    assert talk(("inform(type=hotel)|when(time=evening)", 1.0)).situation.errand.when is None


def test_asking_for_the_nearest_again_searches_again(talk, town):
    museum = next(iter(town.called("Wrenbury Museum")))
    turns = [("inform(food=ethiopian, near=here)", 1.0), ("inform(food=dontcare, near=here)", 1.0)]
    nearest = town.search((("type", "restaurant"),)).nearest(museum.lat, museum.lon, 1)
    assert [talk(*turns, location=(museum.lat, museum.lon)).state.said.venue] == [
        venue.id for venue in nearest
    ]


@pytest.mark.parametrize("another", ["reqalts()|compare(by=cheap)", "reqalts(area=north)"])
def test_another_one_after_a_named_venue_is_of_its_kind(talk, town, another):
    step = talk(("inform(name=Beaumont Park)", 1.0), (another, 1.0))
    assert ("type", "hotel") in step.situation.query.wanted
    assert step.state.said.venue != "beaumont-park"


def test_a_position_picks_one_of_the_names_suggested(talk):
    asked = ("inform(name=cottage)", 1.0)
    suggested = [act.value for act in talk(asked).state.said.acts]
    assert talk(asked, ("refer(position=2)", 1.0)).situation.name == suggested[1]


def test_a_question_that_calls_a_venue_by_its_group_is_still_about_it(talk):
    hotel = ("inform(type=hotel, area=north, pricerange=cheap)", 1.0)
    assert (
        talk(hotel, ("request(phone, type=place to stay)", 1.0)).state.said.venue
        == talk(hotel).state.said.venue
    )
