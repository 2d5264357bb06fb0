"""Model files are JSON data that name their kind and format version. Loading one never runs code."""

from pathlib import Path
from typing import TypeVar

import msgspec

from ontology.errors import BadFileError

Model = TypeVar("Model")

MAX_BYTES = 64 * 2**20


class _Envelope(msgspec.Struct):
    kind: str
    format: int
    model: msgspec.Raw


def save_model(path: Path, kind: str, version: int, model: object) -> None:
    """Written beside the old file and then moved over it, so that a crash leaves one or the other."""
    draft = path.with_name(f"{path.name}.part")
    try:
        draft.write_bytes(encode_model(kind, version, model))
        draft.replace(path)
    except OSError as error:
        raise BadFileError(f"cannot write {path}: {error.strerror}") from None


def load_model(path: Path, kind: str, version: int, shape: type[Model]) -> Model:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadFileError(f"cannot read the {kind} file {path}: {error.strerror}") from None
    return decode_model(data, kind, version, shape, str(path))


def encode_model(kind: str, version: int, model: object) -> bytes:
    return msgspec.json.encode({"kind": kind, "format": version, "model": model}) + b"\n"


def decode_model(data: bytes, kind: str, version: int, shape: type[Model], name: str) -> Model:
    if len(data) > MAX_BYTES:
        raise BadFileError(f"{name} is over the limit of {MAX_BYTES // 2**20} MiB for a {kind} file")
    try:
        envelope = msgspec.json.decode(data, type=_Envelope)
        if envelope.kind != kind:
            raise BadFileError(f"{name} is a {envelope.kind[:40]} file, and a {kind} file is needed")
        if envelope.format != version:
            raise BadFileError(f"{name} has format {envelope.format}, and this release reads {version}")
        return msgspec.json.decode(envelope.model, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadFileError(f"{name} is not a valid {kind} file: {error}") from None
