"""Turns examples into batches of tensors: the network's inputs, and what its outputs should be."""

import zlib
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from lab.understanding.examples import Example, Segment
from lab.understanding.pretrained import Pretrained
from language.understanding.encoder import scheme
from language.understanding.encoder.model import Encoder
from language.understanding.encoder.pieces import Speller, Spelling, find_words, padded
from language.understanding.encoder.scheme import LABELS, MODES, OPEN_TAGS, TAGS, Tag

UNKNOWN = -100  # the target that cross_entropy ignores
BATCH_PIECES = 640
WINDOW = 2000  # examples that are sorted by length together

_LANGUAGES = {name: at for at, name in enumerate((*scheme.LANGUAGES, scheme.OTHER_LANGUAGE))}


class Meanings:
    """The vectors that spans and sentences are trained towards.

    An open tag's value has the teacher's vector for its English name. The teacher hardly tells north from
    south, so each value of a closed tag has a random one.
    """

    def __init__(self, examples: Sequence[Example], teacher: Pretrained, earlier: Encoder | None) -> None:
        """With an `earlier` encoder, the vectors lie where it has learned to put them."""
        spans = [span for example in examples for span in (*example.segments, *example.unplaced)]
        self.concepts = sorted({(span.tag, span.value) for span in spans if span.tag and span.value})
        self.concept_index = {concept: at for at, concept in enumerate(self.concepts)}
        wanted = [span.value or span.text for span in spans if span.tag in OPEN_TAGS]
        texts = sorted({text.lower() for text in (*wanted, *(e.paraphrase for e in examples))})
        self._rows = {text: row for row, text in enumerate(texts)}
        vectors = teacher.embed(texts)
        vectors = vectors - vectors.mean(dim=0)
        self.projection = _aligned(vectors, texts, earlier) if earlier else _principal(vectors)
        self._vectors = functional.normalize(vectors @ self.projection)
        learned = {
            (tag, name): torch.from_numpy(vector)
            for tag, concepts in (earlier.concepts if earlier else {}).items()
            for name, vector in zip(concepts.names, concepts.vectors, strict=True)
        }
        self.concept_vectors = torch.stack(
            [
                self.of(value) if tag in OPEN_TAGS else learned.get((tag, value), _direction_of(value))
                for tag, value in self.concepts
            ]
        )
        self.rivals = torch.tensor([[own is tag for own, _ in self.concepts] for tag, _ in self.concepts])

    def of(self, text: str) -> Tensor:
        return self._vectors[self._rows[text.lower()]]


def _principal(vectors: Tensor) -> Tensor:
    return torch.linalg.svd(vectors.T @ vectors).U[:, : scheme.DIMENSIONS]


def _aligned(vectors: Tensor, texts: Sequence[str], encoder: Encoder) -> Tensor:
    """The orthogonal projection that takes the texts' vectors closest to the encoder's (Procrustes)."""
    rows = [row for row, text in enumerate(texts) if text.count(" ") < 2]
    own = torch.from_numpy(encoder.embed_values([texts[row] for row in rows]))
    left, _, right = torch.linalg.svd(vectors[rows].T @ own, full_matrices=False)
    return left @ right


def _direction_of(value: str) -> Tensor:
    """Seeded by the value. With the run's seed, a new value would repeat the draw of an earlier encoder's."""
    generator = torch.Generator().manual_seed(zlib.crc32(value.encode()))
    return functional.normalize(torch.randn(scheme.DIMENSIONS, generator=generator), dim=0)


class Batch(NamedTuple):
    pieces: Tensor
    capitals: Tensor
    pooling: Tensor  # (sentence, word, token): averages the tokens of each word
    labels: Tensor  # 1, 0, or -1 where unknown
    languages: Tensor
    tags: Tensor  # (sentence, word), as are the next two
    modes: Tensor
    begins: Tensor
    spans: list[tuple[int, int, int, Tensor, int]]  # sentence, first word, end, vector, concept or UNKNOWN
    unplaced: list[tuple[int, int, int]]  # sentence, tag, concept
    paraphrases: list[tuple[int, Tensor]]


def groups(examples: Sequence[Example], speller: Speller, random: Random) -> list[list[Example]]:
    """The examples in batches of like length, in random order."""
    shuffled, found = random.sample(examples, len(examples)), []
    for start in range(0, len(shuffled), WINDOW):
        sized = [(len(speller.spell(find_words(e.text)).pieces), e) for e in shuffled[start : start + WINDOW]]
        group: list[Example] = []
        for size, example in sorted(sized, key=lambda pair: pair[0]):
            if size * (len(group) + 1) > BATCH_PIECES:
                found.append(group)
                group = []
            group += [example] * (size > 2)
        found.append(group)
    return [group for group in random.sample(found, len(found)) if group]


def inputs(spellings: Sequence[Spelling]) -> tuple[Tensor, Tensor]:
    pieces, capitals = map(torch.from_numpy, padded(spellings).values())
    return pieces, capitals


def batch(examples: Sequence[Example], speller: Speller, meanings: Meanings) -> Batch:
    spellings = [speller.spell(find_words(example.text)) for example in examples]
    pieces, capitals = inputs(spellings)
    most = max(len(spelling.bounds) for spelling in spellings) - 1
    bounds = torch.tensor([own + own[-1:] * (most + 1 - len(own)) for _, _, own in spellings])[..., None]
    tokens = torch.arange(pieces.shape[1])
    pooling = functional.normalize(((bounds[:, :-1] <= tokens) & (tokens < bounds[:, 1:])).float(), 1, -1)
    by_word = [[(UNKNOWN, UNKNOWN, UNKNOWN)] * most for _ in examples]
    spans = []
    for row, example in enumerate(examples):
        for start, end, segment in _word_spans(example, len(spellings[row].bounds) - 1):
            by_word[row][start:end] = [_word_targets(segment, at == start) for at in range(start, end)]
            if (concept := meanings.concept_index.get((segment.tag or Tag.NONE, segment.value))) is not None:
                spans.append((row, start, end, meanings.concept_vectors[concept], concept))
            elif segment.tag in OPEN_TAGS or segment.text == example.paraphrase:
                spans.append((row, start, end, meanings.of(segment.text), UNKNOWN))
    tags, modes, begins = torch.tensor(by_word).unbind(-1)
    return Batch(
        pieces,
        capitals,
        pooling,
        torch.tensor([[1 if x in e.labels else -(x in e.unknown) for x in LABELS] for e in examples]),
        torch.tensor([_LANGUAGES.get(example.language, UNKNOWN) for example in examples]),
        tags,
        modes,
        begins,
        spans,
        [
            (row, TAGS.index(span.tag), meanings.concept_index[span.tag, span.value])
            for row, example in enumerate(examples)
            for span in example.unplaced
            if span.tag
        ],
        [(row, meanings.of(e.paraphrase)) for row, e in enumerate(examples) if e.paraphrase],
    )


def _word_spans(example: Example, count: int) -> Iterator[tuple[int, int, Segment]]:
    """Each segment's words. A word that straddles two segments belongs to the first."""
    words, start, reach = find_words(example.text)[:count], 0, 0
    for segment in example.segments:
        reach += len(segment.text)
        end = sum(word.start < reach for word in words)
        if end > start:
            yield start, end, segment
        start = end


def _word_targets(segment: Segment, begins: bool) -> tuple[int, int, int]:
    if segment.tag in (None, Tag.NONE):
        return TAGS.index(segment.tag) if segment.tag else UNKNOWN, UNKNOWN, UNKNOWN
    return TAGS.index(segment.tag), MODES.index(segment.mode) if segment.mode else UNKNOWN, int(begins)
