"""N-best lists: scores made into probabilities, and acts checked against an ontology."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ontology.acts import BARE_USER_ACTS, DONTCARE, THIS, VALUED_USER_ACTS, Act, Acts, fold, slot_in_question
from ontology.notation import to_notation
from ontology.schema import Ontology


class Hypothesis(NamedTuple):
    """One reading of what the caller said. A list's scores sum to at most 1; the rest is "none of these"."""

    acts: Acts
    score: float


class Understood(NamedTuple):
    hypotheses: list[Hypothesis]  # best first; only slots and values of the ontology, in its spelling
    unknown: Acts  # values that the ontology lacks, when they are the likely reading
    warnings: list[str]
    ignored: Acts = ()  # acts that mean nothing here, when they are the likely reading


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
    merged: dict[Acts, float] = {}
    unknown: dict[Act, float] = {}
    ignored: dict[Act, float] = {}
    reasons: dict[Act, str] = {}
    checked = ontology.checked_acts
    for acts, score in hypotheses:
        kept = []
        for act in acts:
            if act in checked:
                kept.append(act)
                continue
            if act.slot == THIS and (asked := slot_in_question(system)):
                act = Act(act.kind, asked, act.value)
            if isinstance(known := _check(act, ontology), Act):
                kept.append(known)
            elif known:
                ignored[act], reasons[act] = ignored.get(act, 0.0) + score, known
            else:
                act = act._replace(value=fold(act.value))
                unknown[act] = unknown.get(act, 0.0) + score
        key = tuple(kept) if len(kept) < 2 else tuple(sorted(set(kept)))
        if score > 0:
            merged[key] = merged.get(key, 0.0) + score
    ranked = [Hypothesis(acts, merged[acts]) for acts in sorted(merged, key=merged.__getitem__, reverse=True)]
    if not (unknown or ignored):
        return Understood(ranked, (), [])
    warnings = [f"ignored {to_notation([act])[:120]}: {reason}" for act, reason in reasons.items()]
    warnings += [f"{act.slot} has no value {act.value[:80]!r} here" for act in unknown]
    return Understood(
        ranked, _likely(unknown, ranked), warnings, tuple(a for a, p in ignored.items() if p > 0.5)
    )


def _check(act: Act, ontology: Ontology) -> Act | str:
    """The act in the ontology's spelling; or why it means nothing; or "" if only its value is unknown."""
    kind, name, value = act
    if kind in BARE_USER_ACTS:
        return _remember(act, ontology)
    if kind != "request" and kind not in VALUED_USER_ACTS:
        return "callers have no such act"
    if name == THIS:
        return "the system had not asked about a slot"
    if (slot := ontology.by_name.get(name)) is None:
        return "this town has no such slot"
    if kind == "request":
        return _remember(act, ontology)
    if not value:
        return "it has no value"
    if not slot.searchable:
        return act if kind == "confirm" else f"{name} can be asked for, but not searched"
    if (spelling := slot.spelling(value)) is None:
        return ""
    if spelling == DONTCARE and kind != "inform":
        return "only inform can carry dontcare"
    return _remember(Act(kind, name, spelling), ontology)


def _remember(act: Act, ontology: Ontology) -> Act:
    ontology.checked_acts.add(act)
    return act


def _likely(unknown: dict[Act, float], ranked: list[Hypothesis]) -> Acts:
    """The unknown values that outscore every other value of their slot, and half of the best hypothesis."""
    rivals: dict[str, dict[str, float]] = {}
    for acts, score in ranked:
        for _, slot, value in acts:
            scores = rivals.setdefault(slot, {})
            scores[value] = scores.get(value, 0.0) + score
    least = max(0.25, ranked[0].score / 2 if ranked else 0.0)
    best: dict[str, Act] = {}
    for act in sorted(unknown, key=unknown.__getitem__):
        if act.kind != "deny" and unknown[act] > max([least, *rivals.get(act.slot, {}).values()]):
            best[act.slot] = act
    return tuple(best.values())
