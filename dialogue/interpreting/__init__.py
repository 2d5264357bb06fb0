"""Works out what the acts that DSTC lacks mean in this visit, before the tracker hears the turn.

Those that amount to a constraint ("the same area", "anything cheaper") become informs, so that they pass
through the belief like any other. The rest become the turn's `Intents`, for the skills.
"""

from msgspec.structs import replace

from db.town import Town
from dialogue.interpreting import choices, places, questions, times, venues, wishes
from dialogue.interpreting.meaning import Meaning
from policy.context import UserTurn
from policy.visit import Errand, Visit

_STEPS = (
    times.in_the_evening,
    times.after_a_delay,
    choices.picked_by_a_word,
    choices.picked_from_guesses,
    venues.all_of_them,
    places.point_guessed,
    places.point_chosen,
    venues.picked_in_passing,
    places.nearest_branch,
    questions.for_its_stop,
    questions.postponed,
    questions.of_another_venue,
    times.open_later,
    questions.of_another_time,
    questions.of_another_place,
    questions.narrowed_list,
    questions.one_that_does,
    times.question_or_wish,
    times.meal,
    places.the_town,
    places.street,
    places.same_as,
    places.destination,
    places.nearest_listed,
    places.round_the_only_one,
    places.near_this_one,
    places.sights_to_see,
    places.in_the_place_measured,
    places.instead,
    places.point,
    venues.referred_to,
    venues.named_together,
    times.time_in_hand,
    questions.for_a_field,
    questions.for_a_facility,
    wishes.choices,
    wishes.unlisted,
    wishes.second_errand,
    wishes.for_children,
    wishes.indoors,
    wishes.by_its_sum,
    wishes.other_extreme,
    wishes.better,
    wishes.browsing,
    wishes.dish,
    wishes.admitted,
)


def interpret(town: Town, visit: Visit, turn: UserTurn) -> Meaning:
    """What the turn means, once each step has had its say in order."""
    meaning = Meaning(town, visit, turn)
    for step in _STEPS:
        step(meaning)
    return meaning


def qualified(errand: Errand, meaning: Meaning) -> Errand:
    """The errand that the turn turned out to be for, with what its belief cannot hold."""
    errand = replace(
        errand, either=errand.either | meaning.either, unlisted=errand.unlisted | meaning.unlisted
    )
    return times.timed(places.placed(wishes.wishing(errand, meaning), meaning), meaning)
