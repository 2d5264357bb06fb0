"""Step 8: an import into a database."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from db.answers.answer import Changes
from db.answers.encoding import AnswerEncoder, Progress, encoded
from db.corrections import Correction
from db.database import open_database
from db.demo import DEMO_FILE, is_bundled, without_the_bundled
from db.importing.answers import import_answers
from db.importing.build import build
from db.importing.data import Options
from db.importing.report import Report
from db.town import Town
from db.venues import VenueStore, is_missing
from ontology.errors import ConflictError
from ontology.schema import Ontology

ATTEMPTS = 5


@contextmanager
def _collector_paused() -> Iterator[None]:
    """An import makes millions of objects and no cycles, so collecting would only slow it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def import_files(
    database: str | Path,
    files: Sequence[Path],
    options: Options,
    replace: bool = False,
    dry_run: bool = False,
    check: Callable[[Ontology], list[str]] = lambda ontology: [],
    on_step: Callable[[str], object] = lambda step: None,
    load_encoder: Callable[[], AnswerEncoder] | None = None,
    on_encoded: Progress = lambda done, total: None,
) -> Report:
    """The town is built before the database is locked, so callers wait only while it is written.

    If someone edits the town meanwhile, it is built again. A failed import leaves no new database behind.
    `check` refuses an ontology by raising, or else gives remarks for the report. With no
    `load_encoder`, new answers get their vectors when a server next starts.
    """
    new_venues = replace and bool(files)  # with no files, it is the answers that are replaced
    for _ in range(ATTEMPTS):
        old, corrections = _stored(database, bool(files))
        dropped: Changes = {}
        gives_way = bool(old and files and not replace and DEMO_FILE not in files and is_bundled(old))
        if old and gives_way:
            bundled, old = old, without_the_bundled(old)
            dropped = {answer.id: None for answer in bundled.answers if answer.id not in old.answers.by_id}
        stored = None if new_venues else old
        built = build(files, options, stored, on_step, {} if new_venues or gives_way else corrections)
        if gives_way:
            built.report.conclusions.insert(0, "The bundled town, which is made up, gives way to this one.")
        elif new_venues and corrections:
            built.report.conclusions.insert(
                0, f"--replace drops the office's edits to {len(corrections):,} venues."
            )
        built.report.conclusions += check(built.ontology)
        on_step("answering")
        answers = dropped | import_answers(built, old, options, replace)
        is_same = (
            stored and built.ontology == stored.ontology and not (built.changed or built.overtaken or answers)
        )
        if dry_run or is_same:
            return built.report
        if answers and load_encoder:
            venues = {venue.id: venue for venue in built.venues}
            answers |= encoded(answers.values(), venues, load_encoder(), on_encoded)
        on_step("writing")
        based_on = None if new_venues else stored.revision if stored else 0
        with suppress(ConflictError):
            store = VenueStore(open_database(database))
            store.store(built.ontology, built.changed, based_on, answers, built.overtaken, afresh=gives_way)
            return built.report
    raise ConflictError("the town kept being edited during the import, so nothing was written; try again")


def _stored(database: str | Path, may_be_empty: bool) -> tuple[Town | None, dict[str, Correction]]:
    if may_be_empty and is_missing(database):
        return None, {}
    store = VenueStore.existing(database)
    return (None, {}) if may_be_empty and not store.revision() else (store.load(), store.corrections())
