"""A turn that asks about a venue and then turns to another: "What's its number? And we need a pub"."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from db.town import Town
from db.venue import Venue
from dialogue.manager import Step
from language.answers.locales import LINK
from language.understanding.views import spoken_texts
from language.utterance import Scored, Utterance
from ontology.acts import NAME, Act, ActKind, Acts
from ontology.hypotheses import Hypothesis
from ontology.schema import Role
from policy.intents import ABOUT_THE_TIME, ABOUT_THE_WAY
from policy.thresholds import MOST_CUTS

Parts = tuple[Utterance, Utterance]  # the question, and the rest

_ASKING = frozenset({*ABOUT_THE_TIME, *ABOUT_THE_WAY, ActKind.CONFIRM, ActKind.ASK})
_SEEKING = frozenset({ActKind.INFORM, ActKind.ALSO, ActKind.EITHER})
_SENTENCE_END = re.compile(r"(?<=[.?!;])(?<!\b[A-Z][a-z]\.)\s+(?=\W*\w)")
_CLAUSE_END = re.compile(rf",\s+|\s+(?={LINK.pattern})")


def parts_of_acts(hypotheses: list[Hypothesis]) -> Parts | None:
    """A front-end sends the question's acts beside the new search's `also` acts."""
    best = max(hypotheses, key=lambda each: each.score).acts if hypotheses else ()
    if not any(act.kind == ActKind.ALSO and act.slot for act in best):
        return None
    if not _only_asks(tuple(act for act in best if act.kind != ActKind.ALSO)):
        return None
    asked = [Hypothesis(tuple(a for a in acts if a.kind != ActKind.ALSO), p) for acts, p in hypotheses]
    sought = [Hypothesis(tuple(a for a in acts if a.kind == ActKind.ALSO), p) for acts, p in hypotheses]
    return Utterance(asked), Utterance(sought)


def parts_of_words(
    town: Town, venue: Venue, utterance: Utterance, whole: Acts, read: Callable[[str], Acts]
) -> Parts | None:
    """Where the words fall into two, while `venue` is under discussion. `whole` is their best reading.

    Only their order tells this from "We need a pub. What's its number?", so each part is `read` alone.
    """
    asks_of_several = _pointing(whole) and sum(act.kind in _ASKING for act in whole) > 1
    may_hide_more = asks_of_several or ActKind.ASK in _kinds(whole)
    if not (_asks(whole) and (may_hide_more or _turns_away(town, venue, whole))):
        return None
    text, score = spoken_texts(utterance)[0]

    def heard(part: str) -> Utterance:
        return Utterance(text=part) if utterance.text else Utterance(transcripts=[Scored(part, score)])

    for head, tail, is_a_sentence in _cuts(text):
        first = read(head)
        if not (_only_asks(first) or (is_a_sentence and _seeks(town, first))):
            continue  # which saves a run of the encoder
        second = read(tail)
        if _only_asks(first) and _only_asks(second) and () != _pointing(first) != _pointing(second) != ():
            return heard(head), heard(tail)  # "the hotel's number and the address of the pub"
        if _only_asks(first) and _turns_away(town, venue, second):
            # Not "the number and address of a pub", nor "What's the number? The Grand's, I mean".
            if is_a_sentence if _asks(second) else _seeks(town, second):
                return heard(head), heard(tail)
        elif (
            is_a_sentence and _seeks(town, first) and _only_asks(second) and _looks_back(town, first, second)
        ):
            return heard(tail), heard(head)
    return None


def is_answered(step: Step) -> bool:
    """Whether a first part got an answer or an admission, rather than a question back."""
    said = step.state.said
    return bool(said.venue or said.answer or said.of(ActKind.NO_ANSWER)) and not said.question


def joined(first: Step, second: Step) -> Step:
    """The two steps as one turn. What follows goes on from the second."""
    state = replace(
        second.state, turn=first.state.turn, said=replace(second.state.said, first=first.state.said)
    )
    both = [Hypothesis(first.understood.best + acts, p) for acts, p in second.understood.hypotheses]
    warnings = [*first.understood.warnings, *second.understood.warnings]
    return Step(state, replace(second.understood, hypotheses=both, warnings=warnings), second.situation)


def _cuts(text: str) -> Iterator[tuple[str, str, bool]]:
    """The two sides of a few breaks, and whether a sentence ends there. Those that do come first."""
    for pattern in (_SENTENCE_END, _CLAUSE_END):
        for found in reversed([*pattern.finditer(text)][:MOST_CUTS]):
            yield text[: found.start()], text[found.end() :], pattern is _SENTENCE_END


def _kinds(acts: Acts) -> set[ActKind]:
    return {act.kind for act in acts}


def _asks(acts: Acts) -> bool:
    return not _ASKING.isdisjoint(_kinds(acts))


def _only_asks(acts: Acts) -> bool:
    return _asks(acts) and not any(act.kind in _SEEKING and act.slot != NAME for act in acts)


def _sought(town: Town, acts: Acts) -> list[Act]:
    return [
        a for a in acts if a.kind in _SEEKING and town.ontology.role_of(a.slot) in (Role.KIND, Role.CUISINE)
    ]


def _pointing(acts: Acts) -> Acts:
    return tuple(act for act in acts if act.kind == ActKind.REFER or act[:2] == (ActKind.INFORM, NAME))


def _seeks(town: Town, acts: Acts) -> bool:
    return bool(_sought(town, acts))


def _turns_away(town: Town, venue: Venue, acts: Acts) -> bool:
    """Whether the acts seek or point at some other place than the venue."""
    is_another = any(
        not town.meets(venue, slot, value) for _, slot, value in (*_sought(town, acts), *_pointing(acts))
    )
    return is_another or (ActKind.ALSO in _kinds(acts))


def _looks_back(town: Town, search: Acts, question: Acts) -> bool:
    """Whether a question that follows a search is about some other place: "And the hotel's number?"."""
    kinds = [act.value for act in question if act[:2] == (ActKind.REFER, town.ontology.kind)]
    found = town.search(tuple(a[1:] for a in _sought(town, search) if a.slot in town.ontology.informable))
    return bool(kinds) and not any(
        town.meets(each, town.ontology.kind, kinds[0]) for each in found.page(0, 1)
    )
