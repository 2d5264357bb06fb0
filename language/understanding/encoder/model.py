"""Runs the encoder. It knows no town, so one instance serves every town and thread."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from msgspec import Struct, json
from numpy.typing import NDArray

from language.understanding.encoder import scheme
from language.understanding.encoder.pieces import (
    Speller,
    Spelling,
    Word,
    find_words,
    padded,
    with_whole_words,
)
from language.understanding.encoder.scheme import Tag
from ontology.errors import BadFileError
from ontology.model_files import load_model

KIND, FORMAT = "encoder", 1
SHIPPED = Path(__file__).with_name("weights")
NETWORK_FILE, TOKENIZER_FILE, MANIFEST_FILE = "network.onnx", "tokenizer.json", "encoder.json"

REMEMBERED = 256  # sentences
BATCH_PIECES = 192
LEAST_LABEL = 0.01
_SLOWER_FUSED = ["SkipLayerNormFusion"]

Array = NDArray[np.float32]


class Concepts(Struct, frozen=True):
    """The values of one tag that training met, by their English names."""

    names: list[str]
    packed: bytes  # a unit vector for each, as little-endian 16-bit floats

    @property
    def vectors(self) -> Array:
        return np.frombuffer(self.packed, "<f2").astype(np.float32).reshape(-1, scheme.DIMENSIONS)


class Manifest(Struct, frozen=True):
    labels: list[str]  # scheme.LABELS as it was at training
    concepts: dict[Tag, Concepts]
    credit: str


class _UnigramModel(Struct):
    vocab: list[tuple[str, float]]


class _TokenizerFile(Struct):
    model: _UnigramModel


class Encoding(Struct, frozen=True):
    """What the encoder makes of one sentence. Each matrix has a row for each word."""

    text: str
    words: list[Word]
    labels: dict[str, float]  # the probability of each of scheme.LABELS that is not negligible
    languages: dict[str, float]
    vector: Array  # of the whole sentence, with unit length
    tags: Array  # a distribution over scheme.TAGS
    modes: Array  # a distribution over scheme.MODES
    begins: list[bool]  # whether a new span starts at the word
    meanings: Array

    def meaning(self, start: int, end: int) -> Array:
        """The unit vector of a span of words."""
        return _unit(self.meanings[start:end].sum(axis=0))


class Encoder:
    def __init__(self, folder: Path) -> None:
        manifest = load_model(folder / MANIFEST_FILE, KIND, FORMAT, Manifest)
        self._labels, self.concepts = manifest.labels, manifest.concepts
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # it would keep the memory of the largest batch for good
        options.add_session_config_entry("session.x64quantprecision", "1")  # or sums overflow without VNNI
        try:
            self.version = _checksum(folder / NETWORK_FILE)
            self._network = onnxruntime.InferenceSession(
                folder / NETWORK_FILE, options, disabled_optimizers=_SLOWER_FUSED
            )
            self._speller = Speller(read_vocabulary(folder / TOKENIZER_FILE))
        except Exception as error:  # onnxruntime's errors have no base class of their own
            raise BadFileError(f"{folder} does not hold a whole {KIND}: {error}") from None
        self.encode = lru_cache(REMEMBERED)(self._encode)

    def embed(self, texts: Sequence[str]) -> Array:
        """A unit vector for each text. Questions that ask the same thing, in any language, lie close."""
        if len(texts) == 1:
            return np.array([self.encode(texts[0]).vector])
        vectors = np.empty((len(texts), scheme.DIMENSIONS), np.float32)
        for at, _, sentence, _ in self._run_all(texts):
            vectors[at] = sentence[scheme.VECTOR_COLUMNS]
        return _unit(vectors)

    def embed_values(self, texts: Sequence[str]) -> Array:
        """For each text, the unit vector that it would have as a span."""
        vectors = np.empty((len(texts), scheme.DIMENSIONS), np.float32)
        for at, spelling, _, tokens in self._run_all(texts):
            vectors[at] = _by_word(tokens, spelling)[:, scheme.VECTOR_COLUMNS].sum(axis=0)
        return _unit(vectors)

    def _encode(self, text: str) -> Encoding:
        text = with_whole_words(text)
        words = find_words(text)
        spelling = self._speller.spell(words)
        (sentence,), (tokens,) = self._network.run(None, padded([spelling]))
        rows = _by_word(tokens, spelling)
        labels = (0.5 + 0.5 * np.tanh(sentence[: len(self._labels)] / 2)).tolist()
        languages = softmax(sentence[len(self._labels) : -scheme.DIMENSIONS]).tolist()
        return Encoding(
            text,
            words[: len(rows)],
            {label: p for label, p in zip(self._labels, labels, strict=True) if p > LEAST_LABEL},
            dict(zip((*scheme.LANGUAGES, scheme.OTHER_LANGUAGE), languages, strict=True)),
            _unit(sentence[scheme.VECTOR_COLUMNS]),
            softmax(rows[:, scheme.TAG_COLUMNS]),
            softmax(rows[:, scheme.MODE_COLUMNS]),
            (rows[:, scheme.BEGIN_COLUMN] > 0).tolist(),
            rows[:, scheme.VECTOR_COLUMNS],
        )

    def _run_all(self, texts: Sequence[str]) -> Iterator[tuple[int, Spelling, Array, Array]]:
        """Each text's index, spelling and outputs, from batches of texts of like length."""
        spellings = [self._speller.spell(find_words(text)) for text in texts]
        waiting = sorted(range(len(texts)), key=lambda at: len(spellings[at].pieces))
        while waiting:
            size = BATCH_PIECES // len(spellings[waiting[-1]].pieces)
            batch, waiting[-size:] = waiting[-size:], []
            own = [spellings[at] for at in batch]
            yield from zip(batch, own, *self._network.run(None, padded(own)), strict=True)


def load_encoder(folder: Path = SHIPPED) -> Encoder:
    """The encoder in a folder from `buds train encoder`. The shipped one is loaded once."""
    return _shipped() if folder == SHIPPED else Encoder(folder)


def read_vocabulary(path: Path) -> list[tuple[str, float]]:
    """The pieces of a Hugging Face tokenizer.json, with their log probabilities."""
    return json.decode(path.read_bytes(), type=_TokenizerFile).model.vocab


@cache
def _shipped() -> Encoder:
    return Encoder(SHIPPED)


def softmax(logits: Array) -> Array:
    odds: Array = np.exp(logits - logits.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / (np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)) + 1e-9)
    return unit


def _by_word(tokens: Array, spelling: Spelling) -> Array:
    """The mean of each word's rows."""
    bounds = np.array(spelling.bounds)
    sums: Array = np.add.reduceat(tokens[: bounds[-1]], bounds[:-1])
    sums /= (bounds[1:] - bounds[:-1])[:, None]
    return sums


def _checksum(path: Path) -> str:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            crc = zlib.crc32(block, crc)
    return f"{crc:08x}"
