"""Finds the stored question that was asked: a few by their vectors, and then one by the evidence."""

from collections.abc import Container, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from msgspec import Struct

from language.answers.evidence import FEATURES, RIVALS, Candidate, evidence
from language.answers.terms import Array, Terms, Vocabulary, load_vocabulary, unit
from language.utterance import Scored
from ontology.model_files import load_model

if TYPE_CHECKING:
    from language.understanding.encoder.model import Encoder

KIND, FORMAT = "reranker", 1
SHIPPED = Path(__file__).with_name("reranker.json")

ANSWER_SHARE = 0.5  # of the answer's words in a stored vector, against 1 for the question's
MOST_ROWS = 40  # looked through for different answers, since one may have many ways of asking
MOST_TRANSCRIPTS = 3
NEAR_QUESTION = 0.4  # the most that the answer to a near question can score
MOST_WORDS, A_WORD, RELATED = 0.6, 0.6, 0.65  # a share of what was asked, a weight, and a cosine
LACKING, ALIKE = 0.35, 0.8  # a weight, and a cosine
TRANSLATION = 0.15  # by which an answer in the visitor's language may trail the best, and still be given


class Stored(Protocol):
    @property
    def questions(self) -> tuple[str, ...]: ...
    @property
    def text(self) -> str: ...
    @property
    def language(self) -> str | None: ...


class Reranker(Struct, frozen=True):
    """P(it is the question asked) = sigmoid(bias + weights · evidence)."""

    weights: dict[str, float]
    bias: float
    credit: str = ""


class Match(NamedTuple):
    answer: int  # its place on the shelf
    question: str  # the way of asking for it that came closest
    p: float
    share: float  # of the visitor's words that it or the answer holds, by weight
    meaning: float  # the cosine of the encoder's vectors
    has_its_subject: bool  # false if each has a telling word that the other lacks, and they are not alike


class Shelf:
    """One venue's answers, or the town's. Each matrix has a row for each of their questions."""

    def __init__(
        self, answers: Sequence[Stored], vectors: Sequence[bytes], name: str, dimensions: int
    ) -> None:
        """`name` is the venue's. `dimensions` are those of the words' vectors, which come last in a row."""
        self.answers, self.name = answers, name
        self.questions = [question for answer in answers for question in answer.questions]
        self.owners = [at for at, answer in enumerate(answers) for _ in answer.questions]
        rows = np.frombuffer(b"".join(vectors), np.int8).reshape(len(self.owners), -1)
        self.meanings, self.words = (unit(part.astype(np.float32)) for part in np.hsplit(rows, [-dimensions]))


class Matcher:
    """It knows no town, so one instance serves every town and thread."""

    def __init__(self, encoder: "Encoder", vocabulary: Vocabulary, reranker: Reranker) -> None:
        self.encoder, self.vocabulary = encoder, vocabulary
        self.version = f"{encoder.version}-{vocabulary.version}"
        self._weights = np.array([reranker.weights[name] for name in FEATURES], np.float32)
        self._bias = reranker.bias

    def vectors(self, answers: Sequence[tuple[Stored, str]]) -> list[bytes]:
        """What a Shelf needs of each answer, given with its venue's name. They hold for one `version`."""
        questions = list({question: None for answer, _ in answers for question in answer.questions})
        meanings = dict(zip(questions, _packed(self.encoder.embed(questions)), strict=True))
        packed = []
        for answer, name in answers:
            said = ANSWER_SHARE * self.vocabulary.terms(answer.text, name).vector
            words = _packed(
                np.array([self.vocabulary.terms(q, name).vector + said for q in answer.questions])
            )
            packed.append(
                b"".join([meanings[q] + own for q, own in zip(answer.questions, words, strict=True)])
            )
        return packed

    def shelf(self, answers: Sequence[Stored], vectors: Sequence[bytes], name: str = "") -> Shelf:
        return Shelf(answers, vectors, name, self.vocabulary.dimensions)

    def match(
        self, shelf: Shelf, heard: Sequence[Scored], languages: Container[str | None] = (), floor: float = -1
    ) -> Match | None:
        """The likeliest answer over the best few transcripts, whose scores are taken to sum to 1.

        Of two that are about as likely, it is the one in any of the `languages`.
        A transcript counts for nothing, and costs little, if its best cosines are below `floor`.
        """
        heard = heard[:MOST_TRANSCRIPTS]
        total = sum([score for _, score in heard]) or 1.0
        matches: dict[int, Match] = {}
        for text, score in heard:
            for match in self._matches(shelf, text, floor):
                earlier = matches.get(match.answer, match._replace(p=0.0))
                closer = match if match.share > earlier.share else earlier
                matches[match.answer] = closer._replace(p=earlier.p + match.p * score / total)
        if not matches:
            return None
        best = max(matches.values(), key=lambda match: match.p)
        own = [m for m in matches.values() if shelf.answers[m.answer].language in languages]
        translation = max(own, key=lambda match: match.p, default=best)
        return (
            best._replace(answer=translation.answer, question=translation.question)
            if translation.p >= best.p - TRANSLATION
            else best
        )

    def weigh(
        self, shelf: Shelf, text: str, floor: float = -1
    ) -> tuple[list[int], list[Candidate], Array] | None:
        """The rows of the shelf that are worth a closer look, and for each its terms and its evidence."""
        terms, name = self.vocabulary.terms, shelf.name
        asked = terms(text, name)
        words = shelf.words @ asked.vector
        if words.max() < floor:
            return None
        meanings = shelf.meanings @ self.encoder.encode(text).vector
        if (meanings + words).max() < 2 * floor:
            return None
        rows = _closest(meanings + words, shelf.owners)
        texts = [(shelf.questions[row], shelf.answers[shelf.owners[row]].text) for row in rows]
        candidates = [
            Candidate.of(terms(question, name), terms(said, name), said) for question, said in texts
        ]
        return rows, candidates, evidence(asked, candidates, meanings[rows], shelf.words[rows])

    def _matches(self, shelf: Shelf, text: str, floor: float) -> Iterator[Match]:
        if not (weighed := self.weigh(shelf, text, floor)):
            return
        rows, candidates, features = weighed
        asked = self.vocabulary.terms(text, shelf.name)
        chances = (0.5 + 0.5 * np.tanh((features @ self._weights + self._bias) / 2)).tolist()
        for row, candidate, p, values in zip(rows, candidates, chances, features.tolist(), strict=True):
            own = dict(zip(FEATURES, values, strict=True))
            if _is_verbatim(asked, text, candidate.question, shelf.questions[row]):
                p = 1.0
            elif candidate.question.has_a_subject and not asked.has_a_subject:
                p = 0.0
            elif candidate.is_beside_the_point(asked) or _has_another_subject(own):
                p = min(p, NEAR_QUESTION)
            differs = own["heaviest_lacking"] > LACKING and own["weight_not_asked"] > A_WORD
            is_alike = own["meaning"] > ALIKE or not differs
            yield Match(
                shelf.owners[row], shelf.questions[row], p, own["share_found"], own["meaning"], is_alike
            )


@cache
def load_matcher() -> Matcher:
    from language.understanding.encoder.model import load_encoder  # which simulated calls never need

    return Matcher(load_encoder(), load_vocabulary(), load_model(SHIPPED, KIND, FORMAT, Reranker))


def _closest(scores: Array, owners: list[int]) -> list[int]:
    """The best row of each of the best few answers."""
    rows = (
        np.argpartition(-scores, MOST_ROWS)[:MOST_ROWS] if len(scores) > MOST_ROWS else np.arange(len(scores))
    )
    first: dict[int, int] = {}
    for row in rows[np.argsort(-scores[rows])].tolist():
        first.setdefault(owners[row], row)
    return list(first.values())[: RIVALS + 1]


def _has_another_subject(evidence: dict[str, float]) -> bool:
    """Each has a weighty word that the other lacks, and the encoder does not see them as alike."""
    is_unlike = evidence["share_found"] < MOST_WORDS and evidence["weight_not_asked"] > A_WORD
    return is_unlike and evidence["meaning"] < RELATED


def _is_verbatim(asked: Terms, text: str, stored: Terms, question: str) -> bool:
    def letters(words: str) -> list[str]:
        return list(filter(str.isalnum, words.casefold()))

    return asked.words == stored.words and letters(text) == letters(question)


def _packed(vectors: Array) -> list[bytes]:
    """A byte for each number. Only a vector's direction is kept."""
    scales = 127 / (np.abs(vectors).max(axis=1, keepdims=True) + 1e-9)
    return [row.tobytes() for row in np.round(vectors * scales).astype(np.int8)]
