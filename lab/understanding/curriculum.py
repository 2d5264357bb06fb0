"""What the encoder is trained on, and in what proportions."""

import string
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random

from msgspec.structs import replace

from lab.understanding import written
from lab.understanding.composition import Composer
from lab.understanding.corpora import calls, clinc, dstc9, mit, multiwoz, sgd, woz
from lab.understanding.corpora.archives import Archive
from lab.understanding.examples import Example, Segment
from lab.understanding.variation import Variation
from language.understanding.encoder.scheme import (
    COURTESIES,
    LABELS,
    LANGUAGES,
    OPEN_TAGS,
    OTHER_LANGUAGE,
    Tag,
)
from language.understanding.lexicon.english import CUES, VALUE_GROUPS
from ontology.acts import DONTCARE, ActKind

CREDIT = (
    "paraphrase-multilingual-MiniLM-L12-v2 (Reimers and Gurevych, 2020; Apache-2.0), fine-tuned on "
    "MultiWOZ 2.1 (Budzianowski and others, 2018; MIT), WOZ 2.0 (Wen, Mrkšić and others, 2017; Apache-2.0), "
    "DSTC9 track 1 (Kim and others, 2020; Apache-2.0), the MIT restaurant corpus (MIT Spoken Language "
    "Systems group; no licence stated), CLINC150 (Larson and others, 2019; CC BY 3.0), "
    "Schema-Guided Dialogue (Rastogi and others, 2020; CC BY-SA 4.0), "
    "DSTC 2 and 3 (Henderson, Thomson and Williams, 2014; GPL-3.0), "
    "Schema2QA (Stanford OVAL; Apache-2.0), X-RiSAWOZ (Stanford OVAL and others; BSD-3) and model-written, "
    "model-labelled sentences."
)

# Parts in a thousand of the training examples.
SHARES = {
    "written en": 225,
    **{f"written {language}": 77 for language in LANGUAGES[1:]},
    **{f"woz {language}": 20 for language in woz.LANGUAGES},
    "multiwoz": 85,
    "sgd": 27,
    "mit": 55,
    "dstc9": 40,
    "clinc": 38,
    "calls": 20,
    "grammar": 6,
    "misheard": 10,
    "parallel": 17,
    "unlabelled": 8,
    "values": 50,
    "words": 30,
    "other languages": 18,
    "noise": 3,
}
REPETITIVE = ("multiwoz", "sgd", "woz")  # sources that are mostly thanks, bookings and plain requests
TAUGHT = 0.08  # of the examples, those whose sentence vector is held close to the teacher's
_CUE_LABELS: dict[str, str] = {
    **{kind: kind for kind in (*COURTESIES, ActKind.BYE, ActKind.REPEAT, ActKind.RESTART, ActKind.REQMORE)},
    "help": ActKind.HELP,
    "reqalts": ActKind.REQALTS,
    "rejected": ActKind.REQALTS,
    "dontcare": DONTCARE,
}
ALL_LABELS = frozenset(LABELS)


class Curriculum:
    def __init__(self, data: Path, seed: int, stressed: Collection[str] = ()) -> None:
        self._random, self._stressed = Random(seed), stressed
        self.questions = dstc9.Questions(Archive(data, "dstc9"))
        transcribed, misheard = calls.examples(data)
        wizard = Archive(data, "woz")
        self._cuisines = {language: list(woz.cuisines(wizard, language)) for language in woz.LANGUAGES}
        self._cuisines["en"] += [Segment(food, Tag.FOOD, food) for food, *_ in VALUE_GROUPS["food"]]
        self.corpora: dict[str, list[Example]] = {
            **{f"woz {language}": list(woz.examples(wizard, language)) for language in woz.LANGUAGES},
            "multiwoz": list(multiwoz.examples(Archive(data, "multiwoz"))),
            "sgd": list(sgd.examples(Archive(data, "sgd"))),
            "mit": list(mit.examples(Archive(data, "mit-restaurant"))),
            "dstc9": self.questions.examples,
            "clinc": list(clinc.examples(Archive(data, "clinc150"))),
            "grammar": list(_grammars_phrases()),
            "calls": transcribed,
            "misheard": misheard,
            "parallel": list(_parallel_questions()),
            "unlabelled": list(_unlabelled(data)),
            "values": [
                *_values(),
                *(Example((food,), language="") for foods in self._cuisines.values() for food in foods),
            ],
        }

    def texts(self) -> Iterator[str]:
        """Sentences of the five languages, from which to choose a vocabulary."""
        yield from (example.text for examples in self.corpora.values() for example in examples)
        yield from (template.line for language in LANGUAGES for template in written.templates(language))

    def draw(self, count: int, words: Sequence[str]) -> list[Example]:
        """So many examples. `words` are those of the vocabulary, whose meanings the teacher gives."""
        spans = [span for name in ("mit", "sgd") for found in self.corpora[name] for span in found.segments]
        variation = Variation(spans, self._cuisines, words, self._random)
        drawn = []
        for source, share in SHARES.items():
            for example in islice(self._source(source, words), count * share // 1000):
                if source != "words":
                    example = variation.vary(example)
                if not example.paraphrase and self._random.random() < TAUGHT and _is_nameless(example):
                    example = replace(example, paraphrase=example.text)
                drawn.append(example)
        return drawn

    def _source(self, source: str, words: Sequence[str]) -> Iterator[Example]:
        random = self._random
        if source.startswith("written"):
            return iter(Composer(source.removeprefix("written "), random, self._stressed))
        if source == "noise":
            return iter(self._noise, None)
        if source == "words":
            examples = [
                Example((Segment(w, None),), unknown=ALL_LABELS, language="", paraphrase=w) for w in words
            ]
        elif source == "other languages":
            examples = [
                Example((Segment(template.line, None),), unknown=ALL_LABELS, language=OTHER_LANGUAGE)
                for template in written.templates(OTHER_LANGUAGE)
            ]
        else:
            examples = [example for example in self.corpora[source] if example.segments]
        if source.startswith(REPETITIVE):
            examples = _evened_out(examples, random)
        return cycle(random.sample(examples, len(examples)))

    def _noise(self) -> Example:
        random = self._random
        keys = random.choice((string.ascii_lowercase, "asdfghjkl", "qwrtypsdfghjklzxcvbnm"))
        words = ["".join(random.choices(keys, k=random.randint(3, 9))) for _ in range(random.randint(1, 4))]
        return Example((Segment(" ".join(words)),), frozenset([ActKind.NULL]), language="")


def _evened_out(examples: list[Example], random: Random) -> list[Example]:
    """A sample in which each pattern of labels and spans counts as the square root of its number."""
    patterns = [
        (example.labels.difference(COURTESIES), frozenset(part[1::2] for part in example.segments))
        for example in examples
    ]
    counts = Counter(patterns)
    return random.choices(examples, [counts[pattern] ** -0.5 for pattern in patterns], k=4 * len(examples))


def _grammars_phrases() -> Iterator[Example]:
    """The English grammar's ways of saying an act, a price or an area."""
    for cue, label in _CUE_LABELS.items():
        for phrase in CUES[cue]:
            if " " in phrase or label in COURTESIES:
                yield Example((Segment(phrase),), frozenset([label]), frozenset(COURTESIES) - {label})
    for slot, tag in (("pricerange", Tag.PRICE), ("area", Tag.AREA)):
        for value, *ways in VALUE_GROUPS[slot][:3]:
            yield from (
                Example((Segment(way, tag, value),)) for way in ways if " " in way and "middle" not in way
            )


def _is_nameless(example: Example) -> bool:
    return all(segment.tag is not Tag.NAME for segment in example.segments)


def _values() -> Iterator[Example]:
    """Each filler alone, as a town's values are encoded, and as a visitor answers a question."""
    for language in LANGUAGES:
        for table in (*sorted(OPEN_TAGS), Tag.PRICE, Tag.AREA, written.TRAIT):
            tag = Tag.WISH if table == written.TRAIT else Tag(table)
            for value, phrases in written.fillers(language)[table].items():
                for phrase in (*phrases, *[value] * (language == "en")):
                    yield Example((Segment(written.split_article(phrase)[1], tag, value),), language="")


def _parallel_questions() -> Iterator[Example]:
    unknown = frozenset(label for label in LABELS if label.startswith(("request=", "edge=", "is_open", "di")))
    for question in written.parallel_questions():
        for language, text in question.items():
            yield Example(
                (Segment(text, None),), frozenset([ActKind.ASK]), unknown, language, (), question["en"]
            )


def _unlabelled(data: Path) -> Iterator[Example]:
    """Spanish, Italian and French that show the language and what its words mean, and nothing else."""
    questions = Archive(data, "schema2qa")
    found = [(row[1], code) for code in ("es", "it") for row in questions.rows(f"{code}/final/eval.tsv")]
    for dialogue in Archive(data, "x-risawoz").json("fr_fewshot.json"):
        found += [(turn["user_utterance"][0], "fr") for turn in dialogue["dialogue"]]
    for text, language in found:
        yield Example((Segment(text, None),), unknown=ALL_LABELS, language=language, paraphrase=text)
