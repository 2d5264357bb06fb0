"""The cnet decoder's model: two small networks over named features, and what it knows of mishearings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from language.evidence import Features
from language.guesses import Mishearings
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

    def __init__(self, weights: Weights, labels: int) -> None:
        self._rows = {name: row for row, name in enumerate(weights.features)}
        self._hidden = _matrix(weights.hidden).reshape(len(weights.features) + 1, -1)
        output = _matrix(weights.output).reshape(self._hidden.shape[1] + 1, labels)
        self._output, self._bias = output[:-1], output[-1]

    def predict(self, shared: Features, own: Sequence[Features]) -> list[list[float]]:
        """The probabilities for each of `own`, taken together with `shared`."""
        index, rows, values, starts = self._rows, [-1], [1.0], [0]
        for features in (shared, *own):
            for name, value in features.items():
                if name in index:
                    rows.append(index[name])
                    values.append(value)
            starts.append(len(rows))
        inputs = np.zeros((len(own), len(rows)), np.float32)
        given = np.array(values, np.float32)
        inputs[:, : starts[1]] = given[: starts[1]]
        for at in range(len(own)):
            inputs[at, starts[at + 1] : starts[at + 2]] = given[starts[at + 1] : starts[at + 2]]
        logits = np.maximum(inputs @ self._hidden.take(rows, axis=0), 0) @ self._output + self._bias
        probabilities: list[list[float]] = (0.5 + 0.5 * np.tanh(logits / 2)).tolist()
        return probabilities


class Scorer:
    """A model made ready to use. It knows no town, so every revision of one shares it."""

    def __init__(self, model: Model) -> None:
        self.utterance = Network(model.utterance, len(UTTERANCE_LABELS))
        self.topic = Network(model.topic, len(TOPIC_LABELS))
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


def _matrix(packed: bytes) -> Matrix:
    matrix = np.frombuffer(packed, "<f2").astype(np.float32)
    if not np.isfinite(matrix).all():
        raise ValueError("some are not finite")
    return matrix
