"""From a sheet of raw cells to answers, with every row that is left out accounted for."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from db.answers.answer import MAX_ANSWER, MAX_QUESTION, MAX_QUESTIONS, Answer
from db.answers.merging import Directory, question_key
from db.importing.answers.headings import language_code, read_heading
from db.importing.answers.pages import plain_text
from db.importing.data import Sheet
from db.importing.report import Report
from db.text import is_blank, key, text_of

_ID = re.compile(r"[\w.-]{1,100}", re.ASCII)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_WEAK_HEADINGS = ("title", "body", "name", "faq", "q", "a")  # used only where no other column has the field


class Entry(NamedTuple):
    label: str  # of its sheet
    number: int  # of its row
    answer: Answer  # whose id may be ""


class Columns(NamedTuple):
    """Where one language's answers are. A sheet may have several side by side."""

    questions: list[int]
    answer: int
    language: str | None
    others: dict[str, int]  # by field


class _UnusableError(Exception):
    """Its message completes "skipped 3 ..."."""


def columns_of(sheet: Sheet) -> list[Columns]:
    """Empty if the sheet lacks questions or answers."""
    found: dict[tuple[str, str | None], list[int]] = {}
    for weak in (False, True):
        taken = set(found)
        for at, heading in enumerate(sheet.header):
            if (key(heading) in _WEAK_HEADINGS) == weak and (meaning := read_heading(heading)) not in taken:
                found.setdefault(meaning, []).append(at)
    others = {field: found[field, None][0] for field in ("venue", "language", "id") if (field, None) in found}
    return [
        Columns(questions, places[0], language, others)
        for (field, language), places in found.items()
        if field == "answer" and (questions := found.get(("question", language)))
    ]


def clean_entries(sheet: Sheet, directory: Directory, report: Report) -> Iterator[Entry]:
    layouts = columns_of(sheet)
    used = {at for questions, answer, _, others in layouts for at in (*questions, answer, *others.values())}
    remarks = report.remarks[sheet.label]
    remarks += [f"left out: {part}" for part in sheet.left_out]
    if unused := [name for at, name in enumerate(sheet.header) if name and at not in used]:
        remarks.append(f"columns left out: {', '.join(unused)}")
    for number, reason in sheet.skipped:
        report.note(sheet.label, "skipped", reason, number)
    for number, row in zip(sheet.numbers, sheet.rows, strict=True):
        filled = [c for c in layouts if any(row[at] not in (None, "") for at in (*c.questions, c.answer))]
        for columns in filled or layouts[:1]:
            try:
                yield Entry(sheet.label, number, _answer(row, columns, directory, sheet.origin == "venues"))
            except _UnusableError as reason:
                report.note(sheet.label, "skipped", str(reason), number)


def _answer(row: Sequence[Any], columns: Columns, directory: Directory, is_exported: bool) -> Answer:
    """An exported text is taken as it is. Any other may be a piece of a web page."""
    cells = [row[at] for at in columns.questions]
    written = [text_of(item) for cell in cells for item in (cell if isinstance(cell, list) else [cell])]
    questions = tuple(question for question in written if question_key(question))
    cell = row[columns.answer]
    text = _UNSTORABLE.sub("", cell).strip() if is_exported and isinstance(cell, str) else plain_text(cell)
    others = {field: text_of(row[at]) for field, at in columns.others.items()}
    if not questions or not text.strip("-–—?. ") or key(text) in ("na", "null", "tbc", "todo"):
        raise _UnusableError("with no answer" if questions else "with no question")
    if len(text) > MAX_ANSWER:
        raise _UnusableError(f"with an answer of over {MAX_ANSWER:,} characters")
    if max(map(len, questions)) > MAX_QUESTION or len(questions) > MAX_QUESTIONS:
        raise _UnusableError(f"with a question of over {MAX_QUESTION} characters, or over {MAX_QUESTIONS:,}")
    id_ = others.get("id", "")
    venue, language = _venue(others.get("venue", ""), directory), _language(others.get("language", ""))
    return Answer(id_ if _ID.fullmatch(id_) else "", questions, text, venue, columns.language or language)


def _venue(written: str, directory: Directory) -> str | None:
    found = directory.find(written) if written else []
    if found[1:]:
        ids = ", ".join(venue.id for venue in found[:5]) + ", ..." * (len(found) > 5)
        raise _UnusableError(f'whose venue "{written[:100]}" is ambiguous (give one of the ids {ids})')
    if not found and not is_blank(written):
        raise _UnusableError(f'whose venue "{written[:100]}" is unknown')
    return found[0].id if found else None


def _language(written: str) -> str | None:
    if is_blank(written):
        return None
    if (code := language_code(written)) is None:
        raise _UnusableError(f'whose language "{written[:30]}" is not en, de, es, fr or it')
    return code
