"""What the benchmarks' callers say. A seed gives dialogues that no other seed does."""

import json
import random
import re
from collections.abc import Callable

from db.town import Town
from db.venue import Venue
from dialogue.manager import Manager
from ontology.notation import to_notation
from policy.systems import DEFAULT, load_system
from simulation.calls import Conditions, simulate_calls

Dialogue = list[str]  # Turns, as JSON
Workload = Callable[[Town, int, int], list[Dialogue]]

MISHEARD = ["a", "the", "uh", "in", "cheap", "north", "thai", "near", "food", "phone", "any", "part", "bar"]

# A visit in words. Each <this|that> is a choice, and each {slot} is filled from one venue.
SLOTS_SAID = ("type", "area", "pricerange", "name")
OPENING = "<|OK, |Right, |Well, |So, |Um, |Good, |Fine, |All right, |Great, |Now, |Oh, |Hm, |Lovely, >"
SENTENCES = (
    "<I'm looking for|we need|I'd like|can you find us|is there|we were hoping for|could you suggest> "
    "a <|nice |good |decent >{type}<|, please| in town| for the two of us| for me and a friend>",
    "<somewhere|something|one|ideally|preferably|let's say|it should be|we'd like it> in the {area}"
    "<| of town| of the city| part of town><|, please|, if possible|, I think|, if there is one>",
    "<it should be|something|make it|we'd prefer|I'd like it to be|ideally|we want somewhere|let's go for> "
    "{pricerange}<| in price| for us><|, please|, if possible|, I think|, thanks|, if you have it>",
    "<is there|have you got|can you suggest|do you know of|could we try|what about|show me|I'd like> "
    "<anything else|another one|something different|somewhere else|a different place>"
    "<|, please| like that| instead| there| at all| as well>?",
    "<what is|what's|can I have|could you give me|do you know|tell me|I need|have you got> "
    "<the|their> <address|phone number|location|telephone number|street><|, please| again| for me| too>?",
    "<where can I|where do we|is there anywhere to|how do I|can we|do you know where to> "
    "<park|get a taxi|leave luggage|get cash|catch a bus|hire bikes|buy stamps|charge a phone>"
    "<| in town| around here| today|, please| afterwards| later on>?",
    "<what is|can I have|could you give me|do you know> the <phone number|address> <of|for> {name}?",
    "<thank you|thanks|many thanks|thanks a lot|cheers|thank you very much><| for that| for your help>, "
    "<|that's all, |that will do, |we're done, |nothing else, ><goodbye|bye|bye for now|good night>",
)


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


def out_and_about(town: Town, count: int, seed: int = 0) -> list[Dialogue]:
    """Eight turns each about the nearest, what is open now, and lists, at a place and time of its own."""
    rng = random.Random(seed)

    def dialogue() -> Dialogue:
        venue, landmark = rng.choices(town.rows, k=2)
        kind, price = ("".join(venue.values(slot)[:1]) or "dontcare" for slot in ("type", "pricerange"))
        now = f"2027-01-04T{rng.randrange(9, 23):02}:{rng.randrange(60):02}"
        acts = [
            f'inform(type="{kind}")|near(name="{landmark.name}")',
            *("when(time=now)", "list()", "reqalts()", "refer(position=2)|distance()"),
            *(f"inform(pricerange={price})|count()", "browse(food)", "bye()"),
        ]
        return [json.dumps({"hypotheses": [{"act": act, "score": 0.95}], "now": now}) for act in acts]

    return [dialogue() for _ in range(count)]


def in_words(field: str) -> Workload:
    """Eight sentences each: typed, or as a recogniser's 10-best list or confusion network.

    The decoder remembers sentences, so the workload never gives one twice, whatever the seeds.
    """
    sent: set[str] = set()

    def new_sentence(pattern: str, venue: Venue, rng: random.Random) -> str:
        for _ in range(1000):
            chosen = re.sub("<(.*?)>", lambda choices: rng.choice(choices[1].split("|")), pattern)
            sentence = chosen.format_map({slot: "".join(venue.values(slot)[:1]) for slot in SLOTS_SAID})
            if sentence not in sent:
                sent.add(sentence)
                return sentence
        raise ValueError(f"every sentence of this pattern has been sent: {pattern}")

    def said(sentence: str, rng: random.Random) -> object:
        if field == "text":
            return sentence
        words = re.findall(r"[\w']+", sentence.lower())
        if field == "asr":
            slips = [[rng.choice(MISHEARD) if rng.random() < 0.2 else w for w in words] for _ in range(9)]
            return [{"text": " ".join(path)} for path in (words, *slips)]
        return [[{"word": word} for word in (right, *rng.sample(MISHEARD, 4))] for right in words]

    def workload(town: Town, count: int, seed: int) -> list[Dialogue]:
        rng = random.Random(seed)
        venues = [venue for venue in town.rows if all(map(venue.values, SLOTS_SAID))]
        return [
            [json.dumps({field: said(new_sentence(OPENING + p, venue, rng), rng)}) for p in SENTENCES]
            for venue in rng.choices(venues, k=count)
        ]

    return workload
