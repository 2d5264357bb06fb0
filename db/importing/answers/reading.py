"""From a file of answers, whatever its format, to sheets of raw cells."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from db.importing.answers import dialogflow
from db.importing.answers.headings import HEADINGS, read_heading
from db.importing.answers.pages import Page
from db.importing.answers.rows import columns_of
from db.importing.data import Sheet, check_size
from db.importing.reading import decode_text, is_json, is_kml, is_markup, parse_json, read_bytes, read_file
from db.importing.reading.tables import read_grid
from db.text import text_of
from ontology.errors import BadFileError

Record = dict[str, Any]

_DEEPEST = 8


def read_answer_sheets(path: Path, encoding: str | None) -> list[Sheet]:
    """Those of a file's sheets that have questions and answers."""
    sheets = _read(path, encoding)
    if not (usable := [sheet for sheet in sheets if columns_of(sheet)]):
        found = ", ".join(dict.fromkeys(name[:40] for sheet in sheets for name in sheet.header if name))
        raise BadFileError(
            f"{path} needs the columns question and answer, and may have venue and language; it has: {found}"
        )
    return usable


def read_exported(path: Path, encoding: str | None) -> list[Sheet]:
    """The answers that `buds export` wrote with a town, if there were any."""
    records = parse_json(path, decode_text(path, read_bytes(path), encoding)).get("answers")
    return [_exported(f"{path} [answers]", records)] if records and isinstance(records, list) else []


def _exported(label: str, records: Sequence[Any]) -> Sheet:
    sheet = _sheet(label, [record if isinstance(record, dict) else {} for record in records])
    return sheet._replace(header=["answer id" if h == "id" else h for h in sheet.header], origin="venues")


def _read(path: Path, encoding: str | None) -> list[Sheet]:
    data, label = read_bytes(path), str(path)
    if data.startswith(b"PK\x03\x04"):
        try:
            if dialogflow.is_agent(archive := zipfile.ZipFile(io.BytesIO(data))):
                return [dialogflow.read_agent(label, archive)]
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise BadFileError(f"{path} is not a readable workbook or Dialogflow export: {error}") from error
    elif is_markup(text := decode_text(path, data, encoding)) and not is_kml(text):
        page = Page(text)
        scripts = [parse_json(path, script) for script in page.scripts if "acceptedAnswer" in script]
        if not (records := list(_records(scripts, _DEEPEST)) or page.questions):
            raise BadFileError(f"{path} marks up no schema.org FAQPage; copy its questions into a CSV file")
        return [_sheet(label, records)]
    elif is_json(path, text):
        return [_read_json(label, parse_json(path, text))]
    return read_file(path, HEADINGS.keys(), encoding)


def _read_json(label: str, document: Any) -> Sheet:
    if isinstance(document, dict) and "ontology" in document and isinstance(document.get("answers"), list):
        return _exported(label, document["answers"])
    if records := list(_records(document, _DEEPEST)):
        return _sheet(label, records)
    if isinstance(document, list) and document and all(isinstance(row, list) for row in document):
        return read_grid(label, enumerate(document, 1), HEADINGS.keys())
    raise BadFileError(f'{label} holds no FAQPage, and no records with a "question" and an "answer"')


def _records(value: Any, depth: int, inherited: Record | None = None) -> Iterator[Record]:
    """The records that ask something, however they are wrapped. Each has the venue and language around it."""
    if isinstance(value, dict):
        fields = {name: read_heading(name)[0] for name in value}
        if "acceptedAnswer" in value:
            yield (inherited or {}) | _from_schema_org(value)
            return
        if _is_record(value, fields):
            yield {
                name: cell for name, cell in (inherited or {}).items() if name not in fields.values()
            } | value
            return
        is_page = "@type" in value  # whose name is not a venue's
        shared = ("language",) if is_page else ("language", "venue")
        around = {
            fields[n]: cell for n, cell in value.items() if fields[n] in shared and isinstance(cell, str)
        }
        value, inherited = list(value.values()), (inherited or {}) | around
    if isinstance(value, list) and depth:
        for item in value:
            yield from _records(item, depth - 1, inherited)


def _is_record(value: Record, fields: dict[str, str]) -> bool:
    """A title above a list of records is not a question."""
    held = [item for cell in value.values() if isinstance(cell, list) for item in cell]
    plain = {fields[name] for name, cell in value.items() if not isinstance(cell, dict)}
    if any(isinstance(item, dict) for item in [*held, *value.values()]):
        return {"question", "answer"} <= plain and not any(isinstance(item, dict) for item in held)
    return not plain.isdisjoint(("question", "answer"))


def _from_schema_org(question: Record) -> Record:
    answer = question["acceptedAnswer"]
    answer = next(iter(answer), None) if isinstance(answer, list) else answer
    record = {"question": question.get("name") or question.get("text")}
    record["answer"] = answer.get("text") if isinstance(answer, dict) else answer
    return record | ({"language": code} if isinstance(code := question.get("inLanguage"), str) else {})


def _sheet(label: str, records: Sequence[Record]) -> Sheet:
    header = list(dict.fromkeys(name for record in records for name in record))
    check_size(label, len(records), len(header))
    rows: list[Sequence[Any]] = [list(map(record.get, header)) for record in records]
    return Sheet(label, list(map(text_of, header)), rows, list(range(1, len(rows) + 1)))
