"""The cnet decoder's model: two small networks over named features, and what it knows of mishearings."""

import math
from collections.abc import Collection, Sequence
from functools import cache
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from language.understanding.cnet.asr_confusions import Mishearings
from language.understanding.cnet.scales import Features
from ontology.acts import DONTCARE, THIS
from ontology.errors import BadFileError
from ontology.model_files import load_model, save_model

KIND, FORMAT = "decoder", 1
SHIPPED = Path(__file__).with_name("cnet.json")

UTTERANCE_LABELS = (
    *("affirm", "negate", "reqalts", "reqmore", "repeat", "restart", "help"),
    *("hello", "ack", "thankyou", "bye", THIS),
)
TOPIC_LABELS = ("inform", "deny", "confirm", "request", DONTCARE)
LEAST_LOGIT = math.log(0.004 / 0.996)

Matrix = NDArray[np.float32]


class Weights(Struct, frozen=True):
    """Matrices are little-endian 16-bit floats, row by row, and end with a row of biases."""

    features: list[str]
    hidden: bytes  # (features + 1, units)
    output: bytes  # (units + 1, labels)

    @classmethod
    def of(cls, features: list[str], hidden: Matrix, output: Matrix) -> "Weights":
        return cls(features, hidden.astype("<f2").tobytes(), output.astype("<f2").tobytes())


class Model(Struct, frozen=True):
    utterance: Weights
    topic: Weights
    mishearings: Mishearings
    credit: str = ""

    def save(self, path: Path) -> None:
        save_model(path, KIND, FORMAT, self)


class Network:
    """One hidden layer of rectified units, and an independent probability for each label."""

    def __init__(self, weights: Weights, labels: Sequence[str]) -> None:
        self._labels = labels
        self._rows = {name: row for row, name in enumerate(weights.features)}
        hidden = _matrix(weights.hidden).reshape(len(weights.features) + 1, -1)
        self._hidden = hidden.astype(np.float16)  # exact, and half the memory
        self._hidden_bias = hidden[-1].copy()
        self._hidden[-1] = 0  # the row of every unknown feature
        output = _matrix(weights.output).reshape(self._hidden.shape[1] + 1, len(labels))
        self._output, self._output_bias = output[:-1], output[-1]

    def predict(self, shared: Features, own: Collection[Features]) -> list[tuple[int, str, float]]:
        """Each label that is not negligible, with its probability and its place in `own`."""
        groups = (shared, *own)
        sizes = list(map(len, groups))
        rows = np.fromiter(map(self._rows.get, chain(*groups), repeat(-1)), np.intp, sum(sizes))
        values = np.fromiter(chain(*map(dict.values, groups)), np.float32, len(rows))
        inputs = _membership(len(own)).repeat(sizes, axis=1) * values
        hidden = inputs.dot(self._hidden.take(rows, axis=0).astype(np.float32)) + self._hidden_bias
        logits = np.maximum(hidden, 0).dot(self._output) + self._output_bias
        return [
            (at, self._labels[column], 1 / (1 + math.exp(-logit)))
            for at, row in enumerate(logits.tolist())
            for column, logit in enumerate(row)
            if logit > LEAST_LOGIT
        ]


class Scorer:
    """A model made ready to use. It knows no town, so every revision of one shares it."""

    def __init__(self, model: Model) -> None:
        self.utterance = Network(model.utterance, UTTERANCE_LABELS)
        self.topic = Network(model.topic, TOPIC_LABELS)
        self.mishearings = model.mishearings

    @classmethod
    def load(cls, path: Path) -> "Scorer":
        model = load_model(path, KIND, FORMAT, Model)
        try:
            return cls(model)
        except ValueError as error:
            raise BadFileError(
                f"{path} is not a valid {KIND} file: its weights are damaged ({error})"
            ) from None


@cache
def _membership(count: int) -> Matrix:
    """Which groups of features count in each row: the shared group in all, and each other in its own."""
    return np.hstack([np.ones((count, 1)), np.eye(count)], dtype=np.float32)


def _matrix(packed: bytes) -> Matrix:
    matrix = np.frombuffer(packed, "<f2").astype(np.float32)
    if not np.isfinite(matrix).all():
        raise ValueError("some are not finite")
    return matrix
