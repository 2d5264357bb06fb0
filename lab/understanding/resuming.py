"""Takes up a trained encoder again, so that new sentences need no run from the beginning."""

import re
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array

from lab.understanding.network import Network
from language.understanding.encoder.model import NETWORK_FILE
from ontology.errors import BadFileError

SETTLED_LAYERS = 3  # the lowest, which are left as they are to save time

_VOCABULARY = ("transformer.codes", "transformer.scales")  # chosen anew for the new sentences


def resume(network: Network, folder: Path) -> None:
    """Gives the network the weights of the encoder in a folder."""
    graph = onnx.load(folder / NETWORK_FILE).graph
    stored = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type in ("MatMulInteger", "QAttention"):
            matrix = node.input[1].removesuffix("_quantized")
            codes = stored[f"{matrix}_quantized"].float() - stored[f"{matrix}_zero_point"]
            stored[_weight_name(node)] = (codes * stored[f"{matrix}_scale"]).T
    for name, weight in network.state_dict().items():
        if name in _VOCABULARY:
            continue
        if name not in stored or stored[name].shape != weight.shape:
            raise BadFileError(f"cannot start from {folder}: its {name} has another shape")
        weight.copy_(stored[name])
    network.transformer.requires_grad_(False).layers[SETTLED_LAYERS:].requires_grad_(True)


def _weight_name(node: onnx.NodeProto) -> str:
    """The export names each operator after its module, as in /transformer/layers.0/widen/MatMul."""
    module = re.sub(r"^/|/[^/]*$", "", node.name).replace("/", ".")
    return f"{module}.query_key_value.weight" if node.op_type == "QAttention" else f"{module}.weight"
