"""What a recogniser's words may really have been, by their sound, known confusions and unlikely arcs."""

import math
from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest

from msgspec import Struct

from language.evidence import LEXICAL, Evidence, Features, log_scale
from language.lexicon import Lexicon
from language.sounds import Sounds, Topic

MOST_GUESSES = 4  # from each source
LEAST_GUESS = 0.04


class Mishearings(Struct, frozen=True):
    """What real calls showed about a recogniser's words and pairs of words."""

    instead_of: dict[str, list[tuple[str, str, float]]]  # the slot and value that were missed, and how often
    reliability: dict[str, float]  # a third of the log odds that it was really said


def confusable(evidence: Evidence, asked: str) -> dict[str, float]:
    """What confusions are keyed by: words and pairs, and words in answer to a question."""
    if not asked:
        return evidence.heard
    return evidence.heard | {f"{asked}? {word}": p for word, p in evidence.heard.items() if " " not in word}


class Guesser:
    def __init__(self, lexicon: Lexicon, mishearings: Mishearings) -> None:
        self.ontology = lexicon.ontology
        self._sounds = Sounds(lexicon.described)
        self._known = mishearings
        # A recogniser's errors depend on what it listens for, so in another kind of town they say less.
        familiar = [word in mishearings.reliability for word in self._sounds.containing]
        self._novelty = min(1.0, 3 * (1 - sum(familiar) / max(len(familiar), 1)))

    def add(
        self, views: dict[str, Evidence], asked: str, shared: Features, topics: dict[Topic, Features]
    ) -> None:
        """Adds the likeliest topics that no sentence names, and features to those and to the rest."""
        spoken = list(views.values())
        sources = (self._alike(spoken), self._confused(spoken, asked), self._buried(spoken))
        for guesses in sources:
            for topic in nlargest(MOST_GUESSES, guesses, guesses.__getitem__):
                if topic not in topics and guesses[topic][0] > LEAST_GUESS and self._exists(topic):
                    topics[topic] = {}
        alike, confused, buried = sources
        for topic, row in topics.items():
            if topic in alike:
                row["alike"], row["likeness"], left, right = alike[topic]
                if "heard" not in row:
                    row[f"{left} ~"] = row[f"~ {right}"] = row["likeness"] * LEXICAL
            if topic in confused:
                row["confused"], row["surest"] = map(math.sqrt, confused[topic])
            if topic in buried:
                row["arc log"], row["arc"] = buried[topic]
        shared["novel town"] = self._novelty
        for view, evidence in views.items():
            self._add_reliability(view, evidence, shared, topics)

    def _alike(self, spoken: list[Evidence]) -> dict[Topic, tuple[float, float, str, str]]:
        best: dict[Topic, tuple[float, float, str, str]] = {}
        for evidence in spoken:
            for letters, (left, right, weight) in evidence.loose().items():
                for topic, likeness in self._sounds.like(letters):
                    if topic not in best or likeness * weight > best[topic][0]:
                        best[topic] = likeness * weight, likeness, left, right
        return best

    def _confused(self, spoken: list[Evidence], asked: str) -> dict[Topic, list[float]]:
        """The summed chance of each topic, and the greatest."""
        found: dict[Topic, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for evidence in spoken:
            heard = confusable(evidence, asked)
            for gram in filter(self._known.instead_of.__contains__, heard):
                share, weight = heard[gram] / len(spoken), math.sqrt(heard[gram])
                for name, value, chance in self._known.instead_of[gram]:
                    scores = found[name, value]
                    scores[0] += chance * share
                    if chance * weight > scores[1]:
                        scores[1] = chance * weight
        return found

    def _buried(self, spoken: list[Evidence]) -> dict[Topic, tuple[float, float]]:
        return {
            topic: (log_scale(p), math.sqrt(p)) for evidence in spoken for topic, p in self._arcs(evidence)
        }

    def _arcs(self, evidence: Evidence) -> Iterator[tuple[Topic, float]]:
        posteriors = evidence.view.posteriors
        for first in filter(self._sounds.containing.__contains__, posteriors):
            for topic, words in self._sounds.containing[first]:
                if least := min([posteriors.get(word, 0.0) for word in words]):
                    yield topic, least

    def _add_reliability(
        self, view: str, evidence: Evidence, shared: Features, topics: dict[Topic, Features]
    ) -> None:
        """A value among words that are seldom right is seldom right."""
        known = self._known.reliability
        total = sum(evidence.heard.values()) or 1.0
        shared[f"{view} reliable"] = (
            sum([p * known.get(gram, 0.0) for gram, p in evidence.heard.items()]) / total
        )
        shared[f"{view} unfamiliar"] = (
            sum([p for gram, p in evidence.heard.items() if gram not in known]) / total
        )
        shared[f"{view} agreement"] = sum([p * p for p in evidence.heard.values()]) / total
        for topic, sighting in evidence.sightings.items():
            for place, gram in zip(("before", "itself", "after"), sighting.grams, strict=True):
                topics[topic][f"{view} {place}" if gram in known else f"{view} new {place}"] = known.get(
                    gram, 1.0
                )

    def _exists(self, topic: Topic) -> bool:
        slot = self.ontology.by_name.get(topic[0])
        return slot is not None and (not topic[1] or slot.spelling(topic[1]) == topic[1])
