"""An import from start to finish, in memory: files and the stored town in, the new town and a report out."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from db.importing.deriving import EMPTY, cover, in_order, without_names
from db.importing.files import read_json_file
from db.importing.locating import locate
from db.importing.merging import merge
from db.importing.ontologies import parse_ontology
from db.importing.reading import Options, clean_rows, read_sheets
from db.importing.report import Report
from db.importing.rows import Row
from db.importing.sheet import Sheet
from db.town import Town
from db.venue import Venue
from ontology.errors import BadFileError
from ontology.schema import Ontology, Slot

STAGES = ("reading", "cleaning", "merging", "locating", "deriving the ontology", "writing")

_FEW_COLUMNS = 12


class Import(NamedTuple):
    ontology: Ontology
    venues: list[Venue]  # the whole town
    changed: list[Venue]  # those that are new, or differ from what is stored
    report: Report


def read_town(*files: str | Path, ontology: str | Path | None = None) -> Town:
    """A town straight from its files, with no database."""
    built = build(list(map(Path, files)), Options(ontology=Path(ontology) if ontology else None))
    return Town(built.ontology, built.venues)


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
def build(
    files: Sequence[Path],
    options: Options,
    stored: Town | None = None,
    on_stage: Callable[[str], object] = lambda stage: None,
) -> Import:
    report, stages = Report(), iter(STAGES)
    old = stored.venues if stored else {}
    on_stage(next(stages))
    books = read_sheets(files, options)
    start = _starting_ontology(options, [sheet for book in books for sheet in book], stored)
    on_stage(next(stages))
    rows = clean_rows(books, options, start, report)
    on_stage(next(stages))
    rows = merge(rows, old, start.by_name["name"], report)
    town = old | {row.venue.id: row.venue for row in rows}
    on_stage(next(stages))
    locate(town, rows, start.by_name if options.ontology else ("area", "locality", "near"), report)
    on_stage(next(stages))
    ontology, venues = _derive(start, town, old, rows, options)
    changed = [venue for venue in venues if venue != old.get(venue.id)]
    changed_ids = {venue.id for venue in changed}
    for row in rows:
        outcome = (
            "new" if row.venue.id not in old else "changed" if row.venue.id in changed_ids else "unchanged"
        )
        report.note(row.sheet.label, "took", outcome, row.number)
    if options.ontology:
        report.note_additions(start, ontology)
    report.conclude(ontology, len(venues), len(venues) - len(rows) if rows else 0)
    return Import(ontology, venues, changed, report)


def _starting_ontology(options: Options, sheets: list[Sheet], stored: Town | None) -> Ontology:
    """The one given, else the one inside an exported town, else the stored one."""
    before = stored.ontology if stored else EMPTY
    if options.ontology:
        given = parse_ontology(str(options.ontology), read_json_file(options.ontology))
        filled = {slot for venue in (stored.rows if stored else ()) for slot in venue.fields}
        if strays := filled - given.by_name.keys():
            raise BadFileError(
                f"the stored venues fill slots that {options.ontology} lacks ({', '.join(sorted(strays))}); "
                "add them to it, or import the venues again with --replace to drop them"
            )
    else:
        given = next((sheet.ontology for sheet in sheets if sheet.ontology), before)
        others = (slot for slot in before.slots if slot.name not in given.by_name)
        given = replace(given, slots=(*given.slots, *others))
    credits = [*before.attribution, *given.attribution, *options.attribution]
    credits += [credit for sheet in sheets for credit in sheet.attribution]
    return replace(given, town=options.town or given.town, attribution=tuple(dict.fromkeys(credits)))


def _derive(
    start: Ontology, town: dict[str, Venue], old: dict[str, Venue], rows: list[Row], options: Options
) -> tuple[Ontology, list[Venue]]:
    names, venues = start.by_name["name"], list(town.values())
    if options.ontology:  # a name that it lists only as an alias has been changed
        venues = [replace(venue, name=names.spelling(venue.name) or venue.name) for venue in venues]
    gone = {venue.name for venue in old.values()} - {venue.name for venue in venues}
    # The extra columns of a wide table are mostly clerical, and would make odd questions.
    guess = all(row.sheet.origin == "venues" or len(row.sheet.header) <= _FEW_COLUMNS for row in rows)
    ontology, venues = cover(without_names(start, gone), venues, guess)
    if not options.ontology and "near" not in ontology.by_name and any(v.lat is not None for v in venues):
        # "Near here" has a meaning even where there is no landmark.
        ontology = replace(ontology, slots=in_order([*ontology.slots, Slot("near", searchable=True)]))
    return replace(ontology, noun=_noun(ontology, venues, options.type)), venues


def _noun(ontology: Ontology, venues: list[Venue], kind: str) -> str:
    types = ontology.by_name["type"].values if "type" in ontology.by_name else ()
    if ontology.noun not in (EMPTY.noun, *types):  # the operator chose it
        return ontology.noun
    if types:
        return types[0] if len(types) == 1 else EMPTY.noun
    if kind or 2 * sum("food" in venue.fields for venue in venues) > len(venues):
        return kind or "restaurant"
    placed = len(ontology.slots) <= 3 or ontology.by_name.keys() & {"addr", "area", "near", "phone"}
    return EMPTY.noun if placed else "item"
