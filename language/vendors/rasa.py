"""Rasa's /model/parse: a ranking of intents and, apart from it, a list of entities."""

from typing import Annotated, Any

from msgspec import Meta, Struct, convert

from language.utterance import MAX_ACTS, Utterance
from language.vendors.shapes import Chance, Several, Text
from ontology.acts import BARE_USER_ACTS, DONTCARE, THIS, Act, Acts, fold
from ontology.hypotheses import Hypothesis, capped

MOST_HYPOTHESES = 20

# The names that Rasa's own examples use.
_USUAL = {"greet": "hello", "goodbye": "bye", "deny": "negate", "thanks": "thankyou", "thank_you": "thankyou"}


class _Intent(Struct):
    name: Text | None
    confidence: Chance = 0.0


class _Entity(Struct):
    entity: Text
    value: Any
    confidence_entity: Chance = 1.0  # rule-based extractors give none


class _Parse(Struct):
    intent: _Intent | None = None
    intent_ranking: Several[_Intent] | None = None
    entities: Annotated[list[_Entity], Meta(max_length=MAX_ACTS)] = []


def read(result: Any) -> Utterance:
    parse = convert(result, _Parse)
    if parse.intent is None and parse.intent_ranking is None:
        raise ValueError("It has neither intent nor intent_ranking")
    ranking = parse.intent_ranking or ([parse.intent] if parse.intent else [])
    # The fallback's score is a threshold, not a belief.
    intents = [(fold(i.name), i.confidence) for i in ranking if i.name and i.name != "nlu_fallback"]
    scores = capped([score for _, score in intents])
    entities = _readings(parse.entities)
    hypotheses = [
        Hypothesis(_acts(name, pairs), score * p)
        for (name, _), score in zip(intents, scores, strict=True)
        for pairs, p in entities
    ]
    return Utterance(hypotheses=sorted(hypotheses, key=lambda h: -h.score)[:MOST_HYPOTHESES])


def _readings(entities: list[_Entity]) -> list[tuple[tuple[tuple[str, str], ...], float]]:
    """The likeliest sets of entities. Two extractors that find the same one count once."""
    chances: dict[tuple[str, str], float] = {}
    for found in entities:
        if isinstance(found.value, str | int | float):
            pair = fold(found.entity), convert(fold(str(found.value)), Text)
            chances[pair] = max(min(found.confidence_entity, 1.0), chances.get(pair, 0.0))
    readings: list[tuple[tuple[tuple[str, str], ...], float]] = [((), 1.0)]
    for pair, chance in chances.items():
        readings = [
            r for pairs, p in readings for r in (((*pairs, pair), p * chance), (pairs, p * (1 - chance)))
        ]
        readings = sorted((r for r in readings if r[1]), key=lambda r: -r[1])[:MOST_HYPOTHESES]
    return readings


def _acts(intent: str, pairs: tuple[tuple[str, str], ...]) -> Acts:
    if intent in ("deny", "confirm") and pairs:
        return tuple(Act(intent, *pair) for pair in pairs)
    stated = tuple(
        Act("request", value) if slot == "slot" else Act("inform", slot, value) for slot, value in pairs
    )
    kind, (verb, _, slot) = _USUAL.get(intent, intent), intent.partition("_")
    if kind in BARE_USER_ACTS:
        return (Act(kind), *stated)
    if kind.replace("_", "") == DONTCARE:
        return (Act("inform", THIS, DONTCARE), *stated)
    if verb in ("request", "ask") and slot:
        return (Act("request", slot), *stated)
    # Any other intent is kept when it has nothing else to say, so that the Reply warns of it.
    return stated if stated or intent in ("inform", "request") else (Act(intent),)
