"""Success against word errors: simulated callers, in Piper's voices and in noise, heard by Whisper.

    python -m bench.spoken_dialogues [--dialogues N] [--plot FILE]

It sets the server's way of listening beside two with less: its top transcript alone, and that with no hints.
"""

import argparse
import zlib
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from bench.speakers import CORI, JOHN, LINDA, in_noise, spoken
from buds import Conversation, open_guide
from dialogue.guide import Guide
from lab.policies.plots import chart
from language.utterance import Scored
from ontology.acts import DONTCARE, THIS, Act
from ontology.notation import read_system
from ontology.schema import Ontology
from simulation.calls import MOST_TURNS, Outcome, Score, score
from simulation.goals import sample_goal
from simulation.user import BYE, MIXED, USER_TYPES
from simulation.visitor import Visitor
from speech.activity import speech_in
from speech.audio import samples_in
from speech.defaults import WHISPER
from speech.hints import Hints, TownHints, words_of
from speech.models import whisper_folder
from speech.recogniser import Recogniser
from speech.recognition import Recognition

SIGNAL_TO_NOISE = (20, 10, 5)  # decibels
VOICES = (JOHN, LINDA, CORI)
SLOWNESS = (1.0, 1.15, 0.9)  # nobody repeats a thing the same way


class System(NamedTuple):
    name: str
    hinted: bool
    whole_list: bool


SYSTEMS = (
    System("hints, whole list", True, True),
    System("hints, top transcript", True, False),
    System("no hints, top transcript", False, False),
)

BARE = {"affirm": "Yes.", "negate": "No.", "thankyou": "Thank you.", "reqalts": "Is there anything else?"}
# How a value is put into a sentence.
PHRASES = {"type": "a {}", "area": "in the {}", "food": "{} food", "stars": "{} stars", "near": "near the {}"}
PHRASES |= {"drinks": "serving {}", "music": "with {} music", "pricerange": "{}", "name": "{}"}
OPENINGS = {"name": "Tell me about", "type": "I am looking for", "food": "I want", "stars": "I want"}
SLOT_NAMES = {
    "addr": "address",
    "phone": "phone number",
    "pricerange": "price range",
    "comment": "description",
}
SLOT_NAMES |= {"near": "nearest landmark", "hours": "opening time", "stars": "star rating"}
FLAGS = {"hasinternet": "wifi", "hasparking": "parking", "outdoorseating": "outdoor seating"}
FLAGS |= {"childrenallowed": "children allowed", "dogsallowed": "dogs allowed"}


def in_words(act: Act) -> str:
    kind, slot, value = act
    name = (SLOT_NAMES | FLAGS).get(slot, slot)
    if not slot:
        return BARE.get(kind, f"{kind.capitalize()}.")
    if value == DONTCARE:
        return "I don't mind." if slot == THIS else f"I don't mind about the {name}."
    if slot in FLAGS:
        wanted = (value == "true") != (kind == "deny")
        asked = kind in ("request", "confirm")
        question = f"Are {name}?" if name.endswith("allowed") else f"Does it have {name}?"
        return question if asked else f"{'With' if wanted else 'Without'} {name}."
    phrase = PHRASES.get(slot, "{}").format(value)
    sentences = {"request": f"What is the {name}?", "confirm": f"Is it {phrase}?", "deny": f"Not {phrase}."}
    return sentences.get(kind, f"{OPENINGS.get(slot, 'I want something')} {phrase}.")


class NoisyLine:
    """Each system hears the same sound when a caller says the same thing."""

    def __init__(self, guide: Guide) -> None:
        self.guide = guide
        self._recogniser, self._hints = Recogniser(whisper_folder(WHISPER)), TownHints(guide.town)
        self._heard: dict[object, Recognition] = {}

    def hear(
        self, call: Conversation, hinted: bool, text: str, voice: str, take: int, decibels: int
    ) -> Recognition:
        goals = call.reply["belief"]["goals"] if "belief" in call.reply else {}
        hints = self._hints.after(call.reply, goals) if hinted else Hints(Ontology(()))
        sound = f"{text} {voice} {take} {decibels}"
        if (key := (sound, hints.prompt("en"))) not in self._heard:
            speech = np.pad(spoken(text, voice, SLOWNESS[take % len(SLOWNESS)]), samples_in(0.4))
            noise = np.random.default_rng(zlib.crc32(sound.encode())).normal(size=len(speech))
            self._heard[key] = self._recogniser.recognise(speech_in(in_noise(speech, noise, decibels)), hints)
        return self._heard[key]


def dialogue(
    line: NoisyLine, system: System, decibels: int | None, seed: int, words: Counter[str]
) -> Outcome:
    town, rng = line.guide.town, Random(seed)
    visitor = Visitor(town, [sample_goal(town, rng)], USER_TYPES[rng.choice(MIXED)], rng, False)
    call, voice, said = Conversation(line.guide), VOICES[seed % len(VOICES)], []
    while len(said) < MOST_TURNS and not call.reply["done"]:
        acts = visitor.respond(read_system(call.reply["acts"]))
        said.append(text := " ".join(map(in_words, acts)))
        if BYE in acts:
            break
        heard = Recognition([Scored(text, 1.0)], "en")
        if decibels is not None:
            heard = line.hear(call, system.hinted, text, voice, said.count(text) - 1, decibels)
        words["said"] += len(words_of(text))
        words["wrong"] += Levenshtein.distance(words_of(text), words_of(heard.text))
        if heard.transcripts:
            kept = heard if system.whole_list else heard._replace(transcripts=[Scored(heard.text, 1.0)])
            call.say(**kept.as_turn(), explain=True)
    return Outcome(visitor.successes(), len(said))


def run(dialogues: int) -> dict[str, list[tuple[float, Score]]]:
    """For each system and level of noise, the top transcript's word error rate, and the score."""
    line, results = NoisyLine(open_guide()), {system.name: [] for system in SYSTEMS}
    exact = score([dialogue(line, SYSTEMS[0], None, seed, Counter()) for seed in range(dialogues)])
    print(f"exact words: success {exact.success:6.1%}  reward {exact.reward:5.1f} ± {exact.stderr:.1f}")
    for decibels in SIGNAL_TO_NOISE:
        for system in SYSTEMS:
            words: Counter[str] = Counter()
            found = score([dialogue(line, system, decibels, seed, words) for seed in range(dialogues)])
            results[system.name].append((error_rate := words["wrong"] / words["said"], found))
            print(
                f"{decibels:2} dB  {system.name:24}  word errors {error_rate:5.1%} ",
                f"success {found.success:6.1%}  reward {found.reward:5.1f} ± {found.stderr:.1f}",
                flush=True,
            )
    return results


def plot(results: dict[str, list[tuple[float, Score]]], dialogues: int, path: Path) -> None:
    levels = ", ".join(map(str, SIGNAL_TO_NOISE))
    title = f"Spoken dialogues at {levels} dB ({dialogues} a point, ± 1 standard error)"
    with chart(path, title, "Word error rate of the top transcript (%)") as axes:
        axes.set_ylabel("Successful dialogues (%)")
        for name, points in results.items():
            success = np.array([found.success for _, found in points])
            errors = np.sqrt(success * (1 - success) / dialogues)
            rates = [100 * rate for rate, _ in points]
            axes.errorbar(rates, 100 * success, 100 * errors, marker="o", capsize=3, label=name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--dialogues", type=int, default=18)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    found = run(arguments.dialogues)
    if arguments.plot:
        plot(found, arguments.dialogues, arguments.plot)
