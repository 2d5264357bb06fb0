"""The encoder in PyTorch: the first layers of a pretrained BERT, under heads for sentences and tokens."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from language.understanding.encoder import scheme
from language.understanding.encoder.pieces import PAD

WIDTH, HEADS = 384, 12
EPSILON = 1e-12
MASKED = -1e4


def _self_attention(states: Tensor, weight: Tensor, bias: Tensor, present: Tensor) -> Tensor:
    projected = functional.linear(states, weight.T, bias)
    by_head = projected.reshape(states.shape[0], -1, 3 * HEADS, WIDTH // HEADS)
    query, key, value = by_head.transpose(1, 2).split(HEADS, dim=1)
    padding = (1 - present).float()[:, None, None] * MASKED
    attention = (query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5 + padding).softmax(-1)
    mixed: Tensor = (attention @ value).transpose(1, 2).reshape(states.shape)
    return mixed


class _FusedAttention(torch.autograd.Function):
    """Exports `_self_attention` as onnxruntime's one operator for it, which saves an eighth of a run."""

    @staticmethod
    def forward(_: object, *inputs: Tensor) -> Tensor:
        return _self_attention(*inputs)

    @staticmethod
    def symbolic(graph: Any, states: Any, *others: Any) -> Any:
        mixed = graph.op("com.microsoft::Attention", states, *others, num_heads_i=HEADS)
        return mixed.setType(states.type())


class Layer(nn.Module):
    def __init__(self, weights: Mapping[str, Tensor], prefix: str) -> None:
        super().__init__()
        self.query_key_value = _linear(
            weights, *(f"{prefix}.attention.self.{part}" for part in ("query", "key", "value"))
        )
        self.attended = _linear(weights, f"{prefix}.attention.output.dense")
        self.attended_norm = _norm(weights, f"{prefix}.attention.output.LayerNorm")
        self.widen = _linear(weights, f"{prefix}.intermediate.dense")
        self.narrow = _linear(weights, f"{prefix}.output.dense")
        self.output_norm = _norm(weights, f"{prefix}.output.LayerNorm")

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        """`present` is 1 for each token, and 0 for padding."""
        attend = _FusedAttention.apply if torch.onnx.is_in_onnx_export() else _self_attention
        mixed = attend(states, self.query_key_value.weight.T, self.query_key_value.bias, present)
        states = self.attended_norm(states + self.attended(mixed))
        output: Tensor = self.output_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return output


class Transformer(nn.Module):
    """Its word embeddings are frozen, so pieces that training never meets keep their meaning."""

    codes: Tensor
    scales: Tensor
    positions: Tensor

    def __init__(self, weights: Mapping[str, Tensor], layers: int, pieces: list[int] | None = None) -> None:
        super().__init__()
        words = weights["embeddings.word_embeddings.weight"]
        words = words if pieces is None else words[pieces]
        scales = words.abs().amax(dim=1, keepdim=True) / 127
        self.register_buffer("codes", (words / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)
        first_segment = weights["embeddings.token_type_embeddings.weight"][0]
        self.register_buffer("positions", weights["embeddings.position_embeddings.weight"] + first_segment)
        self.capital = nn.Parameter(torch.zeros(WIDTH))
        self.norm = _norm(weights, "embeddings.LayerNorm")
        self.dropout = nn.Dropout(0.1)
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{at}") for at in range(layers))

    def forward(self, pieces: Tensor, capitals: Tensor) -> Tensor:
        words = self.codes[pieces].float() * self.scales[pieces] + capitals[..., None].float() * self.capital
        states: Tensor = self.dropout(self.norm(words + self.positions[: pieces.shape[1]]))
        present = (pieces != PAD).int()
        for layer in self.layers:
            states = layer(states, present)
        return states


class Network(nn.Module):
    """Gives a row for each sentence and a row for each token, with the columns of `scheme`."""

    def __init__(self, transformer: Transformer, projection: Tensor) -> None:
        """The heads for vectors start as `projection`, from the teacher's space to ours."""
        super().__init__()
        self.transformer = transformer
        self.cues = nn.Linear(WIDTH, WIDTH)
        self.labels = nn.Linear(2 * WIDTH, scheme.LANGUAGE_COLUMNS.stop)
        self.tags = nn.Linear(WIDTH, scheme.BEGIN_COLUMN + 1)
        self.sentence_vector = nn.Linear(WIDTH, scheme.DIMENSIONS)
        self.span_vector = nn.Linear(WIDTH, scheme.DIMENSIONS)
        with torch.no_grad():
            self.labels.bias[scheme.LABEL_COLUMNS] = -4.0  # each label is rare
            self.sentence_vector.weight.copy_(projection.T)
            self.span_vector.weight.copy_(projection.T)

    def forward(self, pieces: Tensor, capitals: Tensor) -> tuple[Tensor, Tensor]:
        states = self.transformer(pieces, capitals)
        mean = mean_state(states, pieces)
        # One word may settle a label, however long the sentence.
        strongest = (functional.relu(self.cues(states)) * (pieces != PAD).float()[..., None]).amax(dim=1)
        sentence = torch.cat([self.labels(torch.cat([mean, strongest], -1)), self.sentence_vector(mean)], -1)
        return sentence, torch.cat([self.tags(states), self.span_vector(states)], -1)


def fastest_precision() -> torch.autocast:
    """Runs in bfloat16 where the processor has it. Emulated, it is twenty times slower than 32 bits."""
    return torch.autocast("cpu", enabled=torch.cpu.get_capabilities().get("avx512_bf16", False))


def mean_state(states: Tensor, pieces: Tensor) -> Tensor:
    present = (pieces != PAD).float()[..., None]
    return (states * present).sum(dim=1) / present.sum(dim=1)


def _linear(weights: Mapping[str, Tensor], *names: str) -> nn.Linear:
    """One layer that gives the outputs of all those named, side by side."""
    state = {part: torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")}
    linear = nn.Linear(state["weight"].shape[1], state["weight"].shape[0])
    linear.load_state_dict(state)
    return linear


def _norm(weights: Mapping[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH, EPSILON)
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm
