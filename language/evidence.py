"""What one view of an utterance holds, summed over its sentences by their posteriors."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from language.english import FUNCTION_WORDS, SLOT_WORDS, is_common
from language.lexicon import Lexicon, Mention, Sentence
from language.phrases import ABSENT
from language.rules import parse
from language.sounds import Topic
from language.views import View
from ontology.acts import Act, Acts

SHARPNESS = 0.5  # recognisers are too sure of their first choice
LONGEST_SOUNDED = 24  # words of a sentence that are searched for sound-alike values


class Sighting(NamedTuple):
    """A topic's first mention, in the likeliest sentence that has one."""

    rank: int
    how: str
    context: list[str]  # two tokens on each side


class Evidence:
    def __init__(self, view: View, lexicon: Lexicon, system: Acts) -> None:
        self.view = view
        self.grams: dict[str, float] = defaultdict(float)  # with each value replaced by a placeholder
        self.acts: dict[Act, float] = defaultdict(float)  # the grammar's
        self.posterior: dict[Topic, float] = defaultdict(float)
        self.tempered: dict[Topic, float] = defaultdict(float)
        self.sightings: dict[Topic, Sighting] = {}
        self.heard: dict[str, float] = defaultdict(float)  # plain words and pairs, for learned confusions
        self.loose: dict[str, float] = defaultdict(float)  # those that may be a misheard value
        self.has_english = False
        total = sum(p**SHARPNESS for _, p in view.paths)
        for rank, (words, p) in enumerate(view.paths):
            weight = p**SHARPNESS / total
            sentence = lexicon.read(list(words))
            self.has_english = self.has_english or any(map(is_common, sentence.words))
            for act in parse(sentence, system, lexicon.ontology):
                self.acts[act] += weight
            tokens, places, loose = _delexicalised(sentence)
            for gram in {*tokens[1:-1], *map(" ".join, pairwise(tokens))}:
                self.grams[gram] += weight
            for topic, (at, how) in places.items():
                self.posterior[topic] += p
                self.tempered[topic] += weight
                if topic not in self.sightings:
                    padded = ["^", *tokens, "$"]
                    self.sightings[topic] = Sighting(
                        rank, how, padded[at - 1 : at + 1] + padded[at + 2 : at + 4]
                    )
            if view.spoken:
                self._listen(sentence.words[:LONGEST_SOUNDED], loose, weight)

    @property
    def found(self) -> bool:
        return bool(self.acts or self.sightings)

    def _listen(self, words: list[str], loose: set[str], weight: float) -> None:
        for gram in {*words, *map(" ".join, pairwise(["^", *words, "$"]))}:
            self.heard[gram] += weight
        pairs = [a + b for a, b in pairwise(words) if a in loose or b in loose]
        for letters in {*loose.intersection(words), *pairs}:
            self.loose[letters] += weight


def kind_of(slot: str) -> str:
    """Slots that most towns have keep their names in features; all others are alike."""
    return slot if slot in SLOT_WORDS else "other"


def _delexicalised(sentence: Sentence) -> tuple[list[str], dict[Topic, tuple[int, str]], set[str]]:
    """The sentence's tokens, the place of each topic among them, and the words that no cue or slot explains."""
    words, tokens, end = sentence.words, ["^"], 0
    places: dict[Topic, tuple[int, str]] = {}
    loose = set(words)
    for mention in sentence.mentions:
        first = mention.senses[0]
        if not (first.slot and first.value):
            loose.difference_update(words[mention.start : mention.end])
        if not first.slot:
            continue
        tokens += words[end : mention.start]
        for sense in mention.senses:
            if sense.slot and (sense.how != ABSENT or sense is first):
                places.setdefault(sense[1:], (len(tokens), _how(mention, sense.how, sentence.typos)))
        if mention.doubtful:
            tokens.append(words[mention.start])
        else:
            tokens.append("<value>" if first.value else f"<{kind_of(first.slot)}>")
        end = mention.end
    return [*tokens, *words[end:], "$"], places, loose - FUNCTION_WORDS


def _how(mention: Mention, how: int, typos: list[int]) -> str:
    if mention.doubtful:
        return "doubtful"
    if typos and any(mention.start <= at < mention.end for at in typos):
        return "typo"
    return ("exact", "alias", "part", "absent")[how]
