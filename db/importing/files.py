"""Opening a file of venues or an ontology, whatever its format."""

import json
from pathlib import Path
from typing import Any

import chardet

from db.importing.records import read_json
from db.importing.sheet import MAX_BYTES, Sheet
from db.importing.tables import Headings, read_delimited
from db.importing.workbooks import read_workbook
from ontology.errors import BadFileError

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "gzipped",
}


def read_file(path: Path, headings: Headings = frozenset(), encoding: str | None = None) -> list[Sheet]:
    """`headings` are those that the operator mapped; they help to find the header."""
    data = _bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(str(path), data, headings)
    text = _text(path, data, encoding)
    start = text[:1000].lstrip()[:1]
    if start == "<":
        raise BadFileError(f"{path} is XML or HTML; save it as CSV, xlsx or JSON (in Overpass, [out:json])")
    suffix = path.suffix.lower()
    if suffix.endswith("json") or (start in ("{", "[") and suffix not in (".csv", ".tsv")):
        return [read_json(str(path), _parse_json(path, text))]
    return [read_delimited(str(path), text, headings)]


def read_json_file(path: Path) -> Any:
    return _parse_json(path, _text(path, _bytes(path), None))


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadFileError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise BadFileError(f"{path} is larger than {MAX_BYTES // 2**20} MiB, the limit; split it or trim it")
    for magic, what in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise BadFileError(f"{path} is {what}; save it as plain CSV, xlsx or JSON")
    return data


def _text(path: Path, data: bytes, encoding: str | None) -> str:
    if not data.strip():
        raise BadFileError(f"{path} is empty")
    encoding = encoding or chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    if not encoding:
        raise BadFileError(f"{path} is not text; expected CSV, TSV, xlsx or JSON")
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise BadFileError(f"cannot read {path} as {encoding} ({error}); name its --encoding") from error


def _parse_json(path: Path, text: str) -> Any:
    try:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data" or text[error.pos] != "{":
                raise
            return json.loads("[" + ",\n".join(filter(str.strip, text.split("\n"))) + "]")  # JSON Lines
    except RecursionError:
        raise BadFileError(f"{path} is nested too deeply to be a list of venues") from None
    except ValueError as error:
        raise BadFileError(f"{path} is not valid JSON: {error}") from error
