"""Narrows the pretrained feed-forward layers. For one size of file, depth reads better than width."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional

from lab.understanding.network import WIDTH, Layer, Transformer
from language.understanding.encoder.pieces import PAD

RIDGE = 1e-3


def prune(transformer: Transformer, neurons: int, batches: Iterable[tuple[Tensor, Tensor]]) -> None:
    """Leaves each layer so many neurons, chosen on these batches of pieces and capitals."""
    inputs: dict[nn.Module, list[Tensor]] = {layer.widen: [] for layer in transformer.layers}
    hooks = [own.register_forward_pre_hook(lambda own, given: inputs[own].append(given[0])) for own in inputs]
    present = []
    for pieces, capitals in batches:
        transformer.eval()(pieces, capitals)
        present.append(pieces != PAD)
    for hook, layer in zip(hooks, transformer.layers, strict=True):
        hook.remove()
        states = [states[kept] for states, kept in zip(inputs[layer.widen], present, strict=True)]
        _prune_layer(layer, neurons, torch.cat(states))


def _prune_layer(layer: Layer, neurons: int, states: Tensor) -> None:
    """Keeps the neurons that move the output most, and refits them to make up for the rest."""
    activations = functional.gelu(layer.widen(states))
    output = layer.narrow(activations)
    kept = (activations.std(dim=0) * layer.narrow.weight.norm(dim=0)).topk(neurons).indices
    mean, weights = activations[:, kept].mean(dim=0), layer.narrow.weight[:, kept].T
    centred = activations[:, kept] - mean
    lost = output - output.mean(dim=0) - centred @ weights
    covariance = centred.T @ centred + RIDGE * len(states) * torch.eye(neurons)
    weights = weights + torch.linalg.solve(covariance, centred.T @ lost)
    widen, narrow = nn.Linear(WIDTH, neurons), nn.Linear(neurons, WIDTH)
    widen.load_state_dict({"weight": layer.widen.weight[kept], "bias": layer.widen.bias[kept]})
    narrow.load_state_dict({"weight": weights.T, "bias": output.mean(dim=0) - mean @ weights})
    layer.widen, layer.narrow = widen, narrow
