"""N-best lists: scores made into probabilities, and acts checked against an ontology."""

import math
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import Struct

from ontology.acts import (
    BARE,
    BARE_USER_ACTS,
    DONTCARE,
    DSTC_USER_ACTS,
    NAME,
    NEARBY,
    THIS,
    VISIT_ACTS,
    Act,
    ActKind,
    Acts,
    fold,
    slot_in_question,
)
from ontology.arguments import check_argument
from ontology.notation import to_notation
from ontology.schema import FREE, Ontology, Role

Source = Literal["hypotheses", "words"]  # of a list: the front-end's own, or our decoder's

_SCORE = attrgetter("score")
_LEAST_IGNORED = 0.5  # the summed score above which an act that means nothing here is the likely reading
_LEAST_UNKNOWN = 0.25  # the same, for a value that the town lacks


class Hypothesis(NamedTuple):
    """One reading of what the caller said. A list's scores sum to at most 1; the rest is "none of these"."""

    acts: Acts
    score: float


class Understood(Struct, frozen=True, gc=False):
    hypotheses: list[Hypothesis]  # best first; only slots and values of the ontology, in its spelling
    unknown: Acts = ()  # values that the ontology lacks, when they are the likely reading
    warnings: list[str] = []
    ignored: Acts = ()  # acts that mean nothing here, when they are the likely reading

    @property
    def confidence(self) -> float:
        return self.hypotheses[0].score if self.hypotheses else 0.0

    @property
    def best(self) -> Acts:
        return self.hypotheses[0].acts if self.hypotheses else ()

    @property
    def names_a_venue(self) -> bool:
        return any(act.kind == ActKind.INFORM and act.slot == NAME for act in self.best)

    def lacks(self, slot: str) -> bool:
        """Whether the likely reading gives this slot a value that the town does not have."""
        return any(act.slot == slot for act in self.unknown)

    def score(self, act: Act) -> float:
        """The front-end's own confidence in an act, which learned trust has not inflated."""
        return sum([score for acts, score in self.hypotheses if act in acts])

    def kind_score(self, kind: ActKind) -> float:
        """The same, for any act of a kind."""
        return sum([score for acts, score in self.hypotheses if kind in [act.kind for act in acts]])


class _Strays(Struct, gc=False):
    """Acts that the ontology cannot take, with their summed scores."""

    unknown: dict[Act, float]  # only the value is at fault
    ignored: dict[Act, float]
    reasons: dict[Act, str]  # for ignoring each


def capped(scores: Sequence[float]) -> list[float]:
    """Scores from 0 to 1, scaled down if they sum to more than 1."""
    total = sum(scores)
    return [score / total for score in scores] if total > 1 else list(scores)


def from_logs(log_scores: Sequence[float]) -> list[float]:
    best = max(log_scores, default=0.0)
    return capped([math.exp(score - best) for score in log_scores])


def from_ranks(length: int) -> list[float]:
    """Probabilities for a list that has only an order: each item is half as likely as the one before."""
    return capped([0.5**rank for rank in range(length)])


def understand(hypotheses: Iterable[Hypothesis], system: Acts, ontology: Ontology) -> Understood:
    """Spell acts as the ontology does, settle `this`, drop what means nothing here and merge duplicates."""
    merged: dict[Acts, Hypothesis] = {}
    strays = _Strays({}, {}, {})
    checked = ontology.checked_acts
    for hypothesis in hypotheses:
        acts, score = hypothesis
        if len(acts) > 1 or not checked.issuperset(acts):
            acts = tuple(sorted(set(_meant(hypothesis, system, ontology, strays))))
            hypothesis = Hypothesis(acts, score)
        if score > 0:
            merged[acts] = Hypothesis(acts, merged[acts].score + score) if acts in merged else hypothesis
    ranked = sorted(merged.values(), key=_SCORE, reverse=True)
    if not (strays.unknown or strays.ignored):
        return Understood(ranked)
    warnings = [f"ignored {to_notation([act])[:120]}: {reason}" for act, reason in strays.reasons.items()]
    warnings += [f"{act.slot} has no value {act.value[:80]!r} here" for act in strays.unknown]
    ignored = tuple(act for act, p in strays.ignored.items() if p > _LEAST_IGNORED)
    return Understood(ranked, _likely(strays.unknown, ranked), warnings, ignored)


def _meant(hypothesis: Hypothesis, system: Acts, ontology: Ontology, strays: _Strays) -> Iterator[Act]:
    """The acts that mean something here. The others are added to the strays."""
    for act in hypothesis.acts:
        if act.slot == THIS and (asked := slot_in_question(system)):
            act = Act(act.kind, asked, act.value)
        if isinstance(known := act if act in ontology.checked_acts else _check(act, ontology), Act):
            yield known
        elif known:
            strays.ignored[act] = strays.ignored.get(act, 0.0) + hypothesis.score
            strays.reasons[act] = known
        else:
            act = act._replace(value=fold(act.value))
            strays.unknown[act] = strays.unknown.get(act, 0.0) + hypothesis.score
            if act.kind == ActKind.EITHER:  # the search goes on without it, if another choice is known
                strays.ignored[act] = strays.unknown[act]


def _check(act: Act, ontology: Ontology) -> Act | str:
    """The act in the ontology's spelling; or why it means nothing; or "" if only its value is unknown."""
    kind = act.kind
    if kind in BARE_USER_ACTS or act in (BARE.get(kind), NEARBY):
        return _remember(act, ontology)
    if kind not in DSTC_USER_ACTS and kind not in VISIT_ACTS:
        return "callers have no such act"
    return check_argument(act) or _check_slot(act, ontology)


def _check_slot(act: Act, ontology: Ontology) -> Act | str:
    kind, name, value = act
    if name == THIS:
        return "the system had not asked about a slot"
    if (slot := ontology.by_name.get(name)) is None:
        return "this town has no such slot"
    if kind in (ActKind.REQUEST, ActKind.SAME, ActKind.BROWSE):
        return _remember(Act(kind, name), ontology)
    if not value:
        return "it has no value"
    if not slot.searchable:
        return act if kind == ActKind.CONFIRM else f"{name} can be asked for, but not searched"
    may_be_free = slot.role is Role.PRICE and ontology.slot_for(Role.TARIFF)  # a venue's price may say so
    spelling = slot.spelling(value) or (FREE if may_be_free and fold(value) == FREE else None)
    if spelling is None:
        return ""
    if spelling == DONTCARE and kind != ActKind.INFORM:
        return "only inform can carry dontcare"
    return _remember(Act(kind, name, spelling), ontology)


def _remember(act: Act, ontology: Ontology) -> Act:
    ontology.checked_acts.add(act)
    return act


def _likely(unknown: dict[Act, float], ranked: list[Hypothesis]) -> Acts:
    """The unknown values that outscore every other value of their slot, and half of the best hypothesis."""
    rivals: dict[tuple[str, bool], dict[str, float]] = {}
    for acts, score in ranked:
        for kind, slot, value in acts:
            scores = rivals.setdefault((slot, kind == ActKind.NEAR), {})  # a point is no rival to a wish
            scores[value] = scores.get(value, 0.0) + score
    least = max(_LEAST_UNKNOWN, ranked[0].score / 2 if ranked else 0.0)
    best: dict[str, Act] = {}
    for act in sorted(unknown, key=unknown.__getitem__):
        floor = _LEAST_UNKNOWN if act.slot == NAME else least  # lest another's facts pass for its own
        known = rivals.get((act.slot, act.kind == ActKind.NEAR), {})
        if act.kind != ActKind.DENY and unknown[act] > max([floor, *known.values()]):
            best[act.slot] = act
    return tuple(best.values())
