"""What one view of an utterance holds, summed over its sentences by their posteriors."""

import math
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from language.english import FUNCTION_WORDS, SLOT_WORDS, is_common
from language.lexicon import Lexicon, Mention, Sentence
from language.phrases import ABSENT
from language.rules import parse
from language.sounds import Topic
from language.utterance import Utterance
from language.views import View, listed_view, network_view
from ontology.acts import Act, Acts

SHARPNESS = 0.5  # recognisers are too sure of their first choice
LONGEST_SOUNDED = 24  # words of a sentence that are searched for misheard values

# Features that name a word are many and rare. They are made small, so that weight decay holds them back.
LEXICAL = 0.3

Features = dict[str, float]


class Sighting(NamedTuple):
    """A topic's first mention, in the likeliest sentence that has one."""

    rank: int
    how: str
    context: list[str]  # two tokens on each side
    grams: tuple[str, str, str]  # its first word with the one before, its last, and that with the one after


class Evidence:
    def __init__(self, view: View, lexicon: Lexicon, system: Acts) -> None:
        self.view = view
        self.grams: dict[str, float] = defaultdict(float)  # with each value replaced by a placeholder
        self.heard: dict[str, float] = defaultdict(float)  # plain words and pairs, from speech only
        self.acts: dict[Act, float] = defaultdict(float)  # the grammar's
        self.posterior: dict[Topic, float] = defaultdict(float)
        self.tempered: dict[Topic, float] = defaultdict(float)
        self.sightings: dict[Topic, Sighting] = {}
        self._sentences = [lexicon.read(list(words)) for words, _ in view.paths]
        total = sum([p**SHARPNESS for _, p in view.paths])
        for rank, (sentence, (_, p)) in enumerate(zip(self._sentences, view.paths, strict=True)):
            weight = p**SHARPNESS / total
            acts = parse(sentence, system, lexicon.ontology)
            for act in acts:
                self.acts[act] += weight
            tokens, places = _delexicalised(sentence, acts)
            _count(tokens, weight, self.grams)
            if view.spoken:
                _count(["^", *sentence.words[:LONGEST_SOUNDED], "$"], weight, self.heard)
            for topic, place in places.items():
                self.posterior[topic] += p
                self.tempered[topic] += weight
                if topic not in self.sightings:
                    self.sightings[topic] = _sighting(rank, sentence, tokens, *place)

    @property
    def found(self) -> bool:
        return bool(self.acts or self.sightings)

    @property
    def has_english(self) -> bool:
        return any(is_common(word) for sentence in self._sentences for word in sentence.words)

    def loose(self) -> dict[str, tuple[str, str, float]]:
        """Words and pairs that no cue or slot explains, run together, with their neighbours and a weight."""
        found: dict[str, tuple[str, str, float]] = {}
        for sentence in self._sentences:
            words = ["^", *sentence.words[:LONGEST_SOUNDED], "$"]
            free = set(words[1:-1]) - FUNCTION_WORDS
            for start, end, senses, _ in sentence.mentions:
                if not (senses[0].slot and senses[0].value):
                    free.difference_update(sentence.words[start:end])
            for at, word in enumerate(words):
                if word in free:
                    for start, end in ((at, at + 1), (at - 1, at + 1), (at, at + 2)):
                        if start and end < len(words) and (letters := "".join(words[start:end])) not in found:
                            weight = math.sqrt(self.heard.get(" ".join(words[start:end]), 0.0))
                            found[letters] = words[start - 1], words[end], weight
        return found


def gather(utterance: Utterance, lexicon: Lexicon, system: Acts) -> dict[str, Evidence]:
    listed, network = listed_view(utterance), network_view(utterance)
    views = {"asr" if listed and listed.spoken else "text": listed, "net": network}
    return {name: Evidence(view, lexicon, system) for name, view in views.items() if view and view.paths}


def kind_of(slot: str) -> str:
    """Slots that most towns have keep their names in features; all others are alike."""
    return slot if slot in SLOT_WORDS else "other"


def log_scale(p: float, depth: float = 20.0) -> float:
    """1 for certainty, and 0 from so many nats below it."""
    return max(0.0, 1 + math.log(p + 1e-30) / depth)


def grams_of(tokens: list[str]) -> dict[str, None]:
    """The words and pairs, once each and in order, of a sentence that has "^" and "$" at its ends."""
    return dict.fromkeys([*tokens[1:-1], *map(" ".join, pairwise(tokens))])


def _count(tokens: list[str], weight: float, counts: dict[str, float]) -> None:
    for gram in grams_of(tokens):
        counts[gram] += weight


def _delexicalised(sentence: Sentence, acts: Acts) -> tuple[list[str], dict[Topic, tuple[int, Mention, int]]]:
    """The sentence's tokens, and for each topic its place among them, its mention and how that names it."""
    words, tokens, end = sentence.words, ["^"], 0
    places: dict[Topic, tuple[int, Mention, int]] = {}
    chosen = {(act.slot, value) for act in acts for value in (act.value, "")}
    for mention in sentence.mentions:
        if (first := mention.senses[0]).slot:
            tokens += words[end : mention.start]
            # Where a phrase fits two slots, as a name that is also a landmark does, the grammar decides.
            slot = next((sense.slot for sense in mention.senses if sense[1:] in chosen), first.slot)
            for sense in mention.senses:
                if sense.slot == slot and (sense.how != ABSENT or sense is first):
                    places.setdefault(sense[1:], (len(tokens), mention, sense.how))
            placeholder = "<value>" if first.value else f"<{kind_of(first.slot)}>"
            tokens.append(words[mention.start] if mention.doubtful else placeholder)
            end = mention.end
    return [*tokens, *words[end:], "$"], places


def _sighting(
    rank: int, sentence: Sentence, tokens: list[str], at: int, mention: Mention, how: int
) -> Sighting:
    start, end, _, doubtful = mention
    mistyped = any(start <= typo < end for typo in sentence.typos)
    manner = "doubtful" if doubtful else "typo" if mistyped else ("exact", "alias", "part", "absent")[how]
    around, words = ["^", *tokens, "$"], ["^", *sentence.words, "$"]
    grams = f"{words[start]} {words[start + 1]}", words[end], f"{words[end]} {words[end + 1]}"
    return Sighting(rank, manner, around[at - 1 : at + 1] + around[at + 2 : at + 4], grams)
