"""How surely a name stands for one venue."""

from itertools import pairwise

from db.index import Matches
from db.town import Town
from db.venue import Venue
from db.vocabulary.types import is_another_sort
from language.answers.subjects import is_about_premises
from language.understanding.tokens import bare_words, split_words
from ontology.acts import ActKind, fold
from ontology.schema import Group
from policy.context import Context
from policy.thresholds import LONGEST_MINOR_WORD, SAME_SIGHT


def was_said(context: Context, venue: Venue) -> bool:
    """Whether the venue is beyond doubt the one named: the words have just its name, or it had come up."""
    is_decoded = context.turn.source == "words" and context.understood.names_a_venue
    if not is_decoded or context.intents.has(ActKind.REFER) or venue.id in dict(context.visit.mentioned):
        return True
    if any(fold(act.value) == fold(venue.name) for act in context.last.acts):
        return True
    heard = "".join(word for text, _ in context.turn.words for word in bare_words(text))
    name = bare_words(venue.name.partition("(")[0])
    is_whole = all(word in heard for word in name if len(word) > LONGEST_MINOR_WORD)
    return is_whole and not _runs_on(context, venue, name)


def _runs_on(context: Context, venue: Venue, name: list[str]) -> bool:
    """Whether the name goes on into that of another place: "Ross Castle hotel", but not "... parking"."""
    said = split_words(context.turn.words[0].text) if context.turn.words else []
    following = [word for last, word in pairwise(said) if [last] == name[-1:] and word not in name]
    kinds = venue.values(context.ontology.kind)
    return any(is_another_sort(word, kinds) and not is_about_premises(word) for word in following)


def are_one_sight(town: Town, namesakes: Matches) -> bool:
    """Whether they are one sight, as a map may have a waterfall, its viewpoint and its reserve."""
    are_sights = (town.meets(venue, town.ontology.kind, Group.SEE) for venue in namesakes.sample)
    return stand_together(namesakes, SAME_SIGHT) and all(are_sights)


def stand_together(venues: Matches, across: float) -> bool:
    """Whether all lie in a circle, so many metres across, round their middle."""
    centre = venues.centre
    return centre is not None and venues.within(*centre, across / 2).count == venues.count
