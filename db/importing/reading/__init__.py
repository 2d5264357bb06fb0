"""Step 1: from files, whatever their format, to sheets of raw cells."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import chardet

from db.importing.data import MAX_BYTES, Options, Sheet, check_size
from db.importing.ontologies import parse_ontology
from db.importing.reading import osm
from db.importing.reading.delimited import read_delimited
from db.importing.reading.kml import read_kml
from db.importing.reading.records import read_json
from db.importing.reading.tables import Headings
from db.importing.reading.workbooks import read_workbook
from db.text import key, text_of
from ontology.errors import BadFileError
from ontology.schema import Ontology

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "gzipped",
}
_KML = re.compile(r"<(\w+:)?kml\b")
_JAVASCRIPT = re.compile(r"(/\*.*?\*/\s*)?((?P<call>[\w$.&= '\"]+\()|((var|let|const) )?[\w$.]+ ?=)\s*[\[{]")


def read_sheets(files: Sequence[Path], options: Options) -> list[list[Sheet]]:
    """Each file's sheets."""
    headings = {key(column) for column in options.mapped.values() if column}
    books = [
        [_credited(osm.translated(sheet)) for sheet in read_file(path, headings, options.encoding)]
        for path in files
    ]
    check_size("the import", sum(len(sheet.rows) for book in books for sheet in book), 1)
    return books


def read_ontology(path: Path) -> Ontology:
    return parse_ontology(str(path), parse_json(path, decode_text(path, read_bytes(path), None)))


def read_file(path: Path, headings: Headings, encoding: str | None) -> list[Sheet]:
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        if (placemarks := _kml_inside(path, data)) is None:
            return read_workbook(str(path), data, headings)
        data = placemarks
    text = decode_text(path, data, encoding)
    if is_kml(text):
        return [read_kml(str(path), text)]
    if is_markup(text):
        raise BadFileError(
            f"{path} is XML or HTML; save it as CSV, xlsx, KML or JSON (in Overpass, [out:json])"
        )
    if script := _JAVASCRIPT.match(text[:1000].lstrip()):
        what = "JSONP, which is JSON inside a function call" if script["call"] else "JavaScript"
        raise BadFileError(
            f"{path} is {what}; delete what stands around the JSON, or fetch it with no callback"
        )
    if is_json(path, text):
        return read_json(str(path), parse_json(path, text))
    return [read_delimited(str(path), text, headings)]


def is_markup(text: str) -> bool:
    return text[:1000].lstrip().startswith("<")


def is_kml(text: str) -> bool:
    return is_markup(text) and bool(_KML.search(text, 0, 5000))


def is_json(path: Path, text: str) -> bool:
    suffix = path.suffix.lower()
    return suffix.endswith("json") or (
        text[:1000].lstrip()[:1] in ("{", "[") and suffix not in (".csv", ".tsv")
    )


def _kml_inside(path: Path, data: bytes) -> bytes | None:
    """The first KML file of a KMZ archive, which is its main one. A workbook has none."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        member = next((m for m in archive.infolist() if m.filename.lower().endswith(".kml")), None)
        if member and member.file_size > MAX_BYTES:
            raise BadFileError(f"{path} unpacks to more than {MAX_BYTES // 2**20} MiB, the limit; split it")
        return archive.open(member).read(MAX_BYTES) if member else None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadFileError(f"{path} is not a readable xlsx workbook or KMZ archive: {error}") from error


def read_bytes(path: Path) -> bytes:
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


def decode_text(path: Path, data: bytes, encoding: str | None) -> str:
    if not data.strip():
        raise BadFileError(f"{path} is empty")
    encoding = encoding or chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    if not encoding:
        raise BadFileError(f"{path} is not text; expected CSV, TSV, xlsx, JSON or KML")
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise BadFileError(f"cannot read {path} as {encoding} ({error}); name its --encoding") from error


def parse_json(path: Path, text: str) -> Any:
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


def _credited(sheet: Sheet) -> Sheet:
    if (at := sheet.column("attribution")) is None:
        return sheet
    cells = dict.fromkeys(text_of(row[at]) for row in sheet.rows)
    credits = [credit[:500] for cell in cells for credit in cell.split(" | ") if credit]
    return sheet._replace(attribution=(*sheet.attribution, *credits[:10]))
