"""A spoken front-end: each WAV file is one turn, sent as PocketSphinx's N-best list.

    pip install pocketsphinx httpx
    python examples/spoken_client.py [--url URL] first.wav second.wav ...

The files must be 16 kHz, 16-bit and mono: `sox in.wav -r 16000 -b 16 -c 1 out.wav`.
"""

import argparse
import math
import os
import re
import tempfile
import wave
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import httpx
from pocketsphinx import Config, Decoder
from pocketsphinx.lm import ArpaBoLM

RATE = 16000
MOST_TRANSCRIPTS = 10
MOST_VALUES = 500  # of a slot, in the language model
SHARPNESS = 100.0  # PocketSphinx's path scores are scaled down so far that they hardly differ

# What the recogniser listens for. {} stands for each value of the slot.
FRAMES = {
    "type": ["i am looking for a {}", "i want a {}", "a {} please", "is it a {}", "not a {}"],
    "area": ["in the {}", "the {} of town", "is it in the {}", "not in the {}"],
    "food": ["{} food", "i want {} food", "does it serve {} food", "not {} food"],
    "stars": ["{} stars", "with {} stars", "does it have {} stars", "not {} stars"],
    "near": ["near the {}", "is it near the {}", "not near the {}"],
    "drinks": ["that serves {}", "does it serve {}", "not {}"],
    "music": ["{} music", "with {} music", "does it play {} music", "not {} music"],
    "name": ["tell me about {}", "not {}"],
}
OTHER_FRAMES = ["{}", "something {}", "is it {}", "not {}"]
SLOT_NAMES = {
    "addr": "address",
    "phone": "phone number",
    "pricerange": "price range",
    "comment": "description",
    "near": "landmark",
}
PHRASES = [
    "yes",
    "no",
    "hello",
    "thank you",
    "goodbye",
    "i don't mind",
    "is there anything else",
    "start again",
    "and",
]
NUMBERS = {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five", "centre": "center"}


def likely_sentences(ontology: dict[str, Any]) -> Iterator[str]:
    yield from PHRASES * 10
    for slot in ontology["requestable"]:
        yield from [f"{lead} {SLOT_NAMES.get(slot, slot)}" for lead in ("what is the", "and the", "any")] * 3
    for slot, values in ontology["informable"].items():
        for value in values[:MOST_VALUES] * (1 + 60 // max(len(values), 1)):  # each slot is about as likely
            said = " ".join(re.findall(r"[\w']+", NUMBERS.get(value, value).lower()))
            yield from (frame.format(said) for frame in FRAMES.get(slot, OTHER_FRAMES))


class Recogniser:
    """PocketSphinx's English, with a language model made from the town's own words."""

    def __init__(self, ontology: dict[str, Any]) -> None:
        entries = [line.split(maxsplit=1) for line in Path(Config()["dict"]).read_text().splitlines()]
        known = {word for word, _ in entries}
        sentences = [text for text in likely_sentences(ontology) if known.issuperset(text.split())]
        words = {word for text in sentences for word in text.split()}
        model = ArpaBoLM(text="\n".join(sentences), add_start=True)
        model.compute()
        with tempfile.TemporaryDirectory() as folder:
            model.write_file(f"{folder}/town.lm")
            needed = (f"{word} {sounds}\n" for word, sounds in entries if word.partition("(")[0] in words)
            Path(folder, "town.dict").write_text("".join(needed))
            self._decoder = Decoder(lm=f"{folder}/town.lm", dict=f"{folder}/town.dict", loglevel="FATAL")

    def recognise(self, samples: bytes) -> list[dict[str, Any]]:
        """The `asr` field of a Turn, best first."""
        self._decoder.reinit_feat()  # or it would carry its estimate of the noise from one file to the next
        self._decoder.start_utt()
        self._decoder.process_raw(samples, full_utt=True)
        self._decoder.end_utt()
        if (best := self._decoder.hyp()) is None:
            return []
        scores: dict[str, float] = {}
        for path in islice(self._decoder.nbest() or (), 10 * MOST_TRANSCRIPTS):
            if path and path.score > 0:
                scores.setdefault(path.hypstr, SHARPNESS * math.log(path.score))
        scores[best.hypstr] = max(scores.values(), default=0.0) + 0.01  # the list's own first is often worse
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_TRANSCRIPTS]
        return [{"text": text, "log_score": scores[text]} for text in ranked]


def read_samples(path: Path) -> bytes:
    try:
        with wave.open(str(path)) as file:
            if (file.getframerate(), file.getsampwidth(), file.getnchannels()) == (RATE, 2, 1):
                return file.readframes(file.getnframes())
    except (OSError, EOFError, wave.Error) as error:
        raise SystemExit(f"cannot read {path} as a WAV file: {error}") from None
    raise SystemExit(f"{path} is not 16 kHz, 16-bit mono. Convert it: sox {path} -r 16000 -b 16 -c 1 out.wav")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    arguments = parser.parse_args()
    headers = {"Authorization": f"Bearer {key}"} if (key := os.environ.get("BUDS_API_KEY")) else {}
    with httpx.Client(base_url=arguments.url, headers=headers) as server:
        recogniser = Recogniser(server.get("/v1/ontology").raise_for_status().json())
        reply = server.post("/v1/sessions").raise_for_status().json()
        print("buds: ", reply["speech"])
        for path in arguments.files:
            asr = recogniser.recognise(read_samples(path))
            print("heard:", " | ".join(item["text"] for item in asr[:3]))
            reply = (
                server.post(f"/v1/sessions/{reply['session']}/turns", json={"asr": asr})
                .raise_for_status()
                .json()
            )
            print("buds: ", reply["speech"])


if __name__ == "__main__":
    main()
