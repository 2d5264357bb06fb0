"""What the benchmarks' callers say. A seed gives dialogues that no other seed does."""

import json
import random
from collections.abc import Callable

from db.town import Town
from dialogue.manager import Manager
from ontology.notation import to_notation
from policy.systems import DEFAULT, load_system
from simulation.calls import Conditions, simulate_calls

Dialogue = list[str]  # Turns, as JSON
Workload = Callable[[Town, int, int], list[Dialogue]]

MISHEARD = ["a", "the", "uh", "in", "cheap", "north", "thai", "near", "food", "phone", "any", "part", "bar"]


def dialogues(town: Town, count: int, seed: int = 0) -> list[Dialogue]:
    """Eight turns each, about a random venue, with four wrong hypotheses beside the right one."""
    rng = random.Random(seed)
    slots = [town.ontology.informable[name] for name in town.ontology.constraints]
    noise = [f'inform({slot.name}="{value}")' for slot in slots for value in slot.values[:40]]
    noise += ["affirm()", "negate()", "request(phone)", "reqalts()", "null()"] * 4

    def turn(number: int, act: str) -> str:
        best = rng.uniform(0.45, 0.85)
        scores = [best, *((1 - best) * share for share in (0.45, 0.25, 0.15, 0.05))]
        listed = zip([act, *rng.sample(noise, 4)], scores, strict=True)
        return json.dumps(
            {"turn": number, "hypotheses": [{"act": a, "score": round(p, 4)} for a, p in listed]}
        )

    def dialogue() -> Dialogue:
        venue = rng.choice(town.rows)
        facts = [f'inform({slot.name}="{value}")' for slot in slots for value in venue.values(slot.name)[:1]]
        acts = [
            *(facts * 3 or noise)[:3],
            "affirm()",
            "reqalts()",
            "request(phone)",
            "request(addr)",
            "bye()",
        ]
        return [turn(number, act) for number, act in enumerate(acts, 1)]

    return [dialogue() for _ in range(count)]


def simulated(town: Town, count: int, seed: int = 0) -> list[Dialogue]:
    """The simulated user, who answers what `default` asks, through a channel that garbles 4 items in 10."""
    manager = Manager(town, load_system(DEFAULT, town.ontology))
    return [
        [
            json.dumps(
                {"hypotheses": [{"act": to_notation(acts), "score": p} for acts, p in turn.hypotheses]}
            )
            for turn in call.exchanges
        ]
        for call in simulate_calls(manager, Conditions(error=0.4, size=5), range(count), seed)
    ]


def in_words(field: str) -> Workload:
    """The same eight turns as sentences: typed, or as a recogniser's 10-best list or confusion network."""

    def said(sentence: str, rng: random.Random) -> object:
        words = sentence.split()
        if field == "text":
            return sentence
        if field == "asr":
            slips = [[rng.choice(MISHEARD) if rng.random() < 0.2 else w for w in words] for _ in range(9)]
            return [{"text": " ".join(path)} for path in (words, *slips)]
        return [[{"word": word} for word in (right, *rng.sample(MISHEARD, 4))] for right in words]

    def workload(town: Town, count: int, seed: int) -> list[Dialogue]:
        rng = random.Random(seed)

        def script() -> list[str]:
            venue = rng.choice(town.rows)
            kind, area, price = ("".join(venue.values(slot)[:1]) for slot in ("type", "area", "pricerange"))
            return [
                *(f"i am looking for a {kind}", f"somewhere in the {area} please", f"it should be {price}"),
                *("yes", "is there anything else", f"what is the phone number of {venue.name}"),
                *("and the address", "thank you goodbye"),
            ]

        return [[json.dumps({field: said(sentence, rng)}) for sentence in script()] for _ in range(count)]

    return workload
