"""The user-act, method and history nodes. None has an observed child, so all follow from the readings."""

from collections.abc import Mapping
from typing import cast

from ontology.acts import DONTCARE, Act, ActKind, Acts
from tracker.belief import Belief, Distribution, Heard
from tracker.moves import QUIET, Reading
from tracker.observation import Readings
from tracker.prompts import Prompts
from tracker.real import Real

LEAST_REMEMBERED = 0.001  # a request or refusal less likely than this is dropped
_LEAST_METHOD = 1e-6  # the same, for a method
# Two keys of `ObservationModel.act_gains`.
EARLY_REQUEST = "early request"  # made before there is a venue to ask about
PASSED_OVER = "passed over"  # not made again after an offer that left it unanswered

_REQUEST, _DENY, _OFFER = ActKind.REQUEST, ActKind.DENY, ActKind.OFFER
_ANSWERS = frozenset({ActKind.INFORM, ActKind.OFFER, ActKind.MISSING_VALUE})


def update_history(
    old: Belief | Belief[Real],
    goals: dict[str, dict[str, Real]],
    system: Acts,
    prompts: Prompts,
    readings: Readings,
    gains: Mapping[str, Real],
) -> tuple[Belief[Real], dict[Act, Real]]:
    """The whole new belief and each act's posterior, from the new goals and the readings' posterior."""
    heard: dict[Act, Real] = {}
    method: dict[str, Real] = {}
    p_same_method: Real = 0.0
    for reading, p in readings:
        if reading.method:
            method[reading.method] = method.get(reading.method, 0.0) + p
        else:
            p_same_method += p
        for act in reading.acts:
            heard[act] = heard.get(act, 0.0) + p
    for name, p in old.method.items():
        if p * p_same_method > _LEAST_METHOD:
            method[name] = method.get(name, 0.0) + p * p_same_method
    kinds = {act.kind for act in heard}
    requested = _requested(old.requested, system, heard, gains) if old.requested or _REQUEST in kinds else {}
    refused = _refused(old.refused, system, prompts, readings) if old.refused or _DENY in kinds else {}
    return Belief(goals, method, requested, refused), heard


def in_floats(step: tuple[Belief[Real], dict[Act, Real]]) -> tuple[Belief, Heard]:
    """Outside training the parameters are floats, and so is all that is worked out from them."""
    return cast("tuple[Belief, Heard]", step)


def _requested(
    old: Distribution, system: Acts, heard: dict[Act, Real], gains: Mapping[str, Real]
) -> dict[str, Real]:
    """b'(requested) = P(request) + (1 - P(request)) b(requested), until the system answers."""
    offering = _OFFER in [act.kind for act in system]
    answered = [slot for kind, slot, _ in system if kind in _ANSWERS]
    requested = {
        slot: _with_odds_scaled(p, gains.get(PASSED_OVER, 1.0)) if offering else p
        for slot, p in old.items()
        if p > LEAST_REMEMBERED and slot not in answered
    }
    for (kind, slot, _), p in heard.items():
        if kind == _REQUEST and p > LEAST_REMEMBERED:
            p = p if offering else _with_odds_scaled(p, gains.get(EARLY_REQUEST, 1.0))
            requested[slot] = p + (1 - p) * requested.get(slot, 0.0)
    return requested


def _with_odds_scaled(p: Real, gain: Real) -> Real:
    return p * gain / (p * gain + max(1 - p, 0.0))


def _refused(
    old: Mapping[str, Distribution], system: Acts, prompts: Prompts, readings: Readings
) -> dict[str, dict[str, Real]]:
    """b'(refused) = P(denied) + (1 - P(denied) - P(wanted)) b(refused), for each value.

    Told that a refusal leaves nothing, a visitor who no longer minds about its slot wants the value too.
    """
    blamed = [(slot, value) for kind, slot, value in system if kind == ActKind.CANTHELP_EXCLUDING]
    denied: dict[tuple[str, str], Real] = {}
    wanted: dict[tuple[str, str], Real] = {}
    for reading, p in readings:
        for slot, move in reading.moves.items():
            if move.kind in ("mention", "afresh", "yes"):
                lifted = [pair for pair in blamed if pair[0] == slot and move.values[0] == DONTCARE]
                for pair in ((slot, move.values[0]), *lifted):
                    wanted[pair] = wanted.get(pair, 0.0) + p
        for kind, slot, value in reading.acts:
            if kind == _DENY and not _is_correction(slot, value, reading, prompts):
                denied[slot, value] = denied.get((slot, value), 0.0) + p
    before = {(slot, value): p for slot, values in old.items() for value, p in values.items()}
    refused: dict[str, dict[str, Real]] = {}
    for pair in before | denied:
        now = denied.get(pair, 0.0)
        p = now + max(1 - now - wanted.get(pair, 0.0), 0.0) * before.get(pair, 0.0)
        if p > LEAST_REMEMBERED:
            refused.setdefault(pair[0], {})[pair[1]] = p
    return refused


def _is_correction(slot: str, value: str, reading: Reading, prompts: Prompts) -> bool:
    """Whether a denial only mends a mishearing: "not thai, greek" has nothing against a place with both."""
    voiced = prompts.by_slot.get(slot, prompts.elsewhere).voiced
    return value in voiced and reading.moves.get(slot, QUIET).kind in ("mention", "afresh")
