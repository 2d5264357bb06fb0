"""An import from start to finish, in memory: files and the stored town in, the new town and a report out."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from db.importing.deriving import EMPTY, cover, in_order, without_names
from db.importing.files import read_json_file
from db.importing.locating import locate
from db.importing.merging import merge
from db.importing.ontologies import parse_ontology
from db.importing.reading import Options, read_all
from db.importing.report import Report
from db.importing.rows import Row
from db.town import Town
from db.venue import Venue
from ontology.errors import BadFileError
from ontology.schema import Ontology, Slot

STAGES = ("reading", "merging", "locating", "deriving the ontology")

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


def build(
    files: Sequence[Path],
    options: Options,
    stored: Town | None = None,
    on_stage: Callable[[str], object] = lambda stage: None,
) -> Import:
    report, stages = Report(), iter(STAGES)
    old, before = (stored.venues, stored.ontology) if stored else ({}, EMPTY)
    on_stage(next(stages))
    given = (
        parse_ontology(str(options.ontology), read_json_file(options.ontology)) if options.ontology else None
    )
    rows, given = read_all(files, options, given, before, report)
    on_stage(next(stages))
    rows = merge(rows, old, report)
    town = old | {row.venue.id: row.venue for row in rows}
    on_stage(next(stages))
    touched = {row.venue.id for row in rows}
    touched |= locate(town, rows, given.by_name if given else ("area", "locality", "near"), report)
    on_stage(next(stages))
    if given:  # it may have renamed values, and it decides which slots there are
        venues = list(town.values())
        _check_slots(given, old.values())
    else:
        venues = [venue for id_, venue in town.items() if id_ in touched]
    gone = {venue.name for venue in old.values()} - {venue.name for venue in town.values()}
    # The extra columns of a wide table are mostly clerical, and would make odd questions.
    guess = all(row.sheet.origin == "venues" or len(row.sheet.header) <= _FEW_COLUMNS for row in rows)
    ontology, venues = cover(without_names(given or before, gone), venues, guess)
    town |= {venue.id: venue for venue in venues}
    ontology = _described(ontology if given else _with_near(ontology, venues), town.values(), rows, options)
    ontology = replace(ontology, attribution=tuple(dict.fromkeys(before.attribution + ontology.attribution)))
    for row in rows:
        was = old.get(row.venue.id)
        outcome = "new" if not was else "unchanged" if was == town[was.id] else "changed"
        report.note(row.sheet.label, "took", outcome, row.number)
    report.conclusions += _summary(ontology, len(town))
    return Import(ontology, list(town.values()), [v for v in venues if v != old.get(v.id)], report)


def _check_slots(given: Ontology, stored: Iterable[Venue]) -> None:
    if strays := {slot for venue in stored for slot in venue.fields} - given.by_name.keys():
        raise BadFileError(
            f"the stored venues fill slots that the ontology lacks ({', '.join(sorted(strays))}); "
            "add them to it, or import the venues again with --replace to drop them"
        )


def _with_near(ontology: Ontology, venues: Iterable[Venue]) -> Ontology:
    """With coordinates, "near here" has a meaning even if there is no landmark."""
    if "near" in ontology.by_name or all(venue.lat is None for venue in venues):
        return ontology
    return replace(ontology, slots=in_order([*ontology.slots, Slot("near", searchable=True)]))


def _described(
    ontology: Ontology, venues: Collection[Venue], rows: Sequence[Row], options: Options
) -> Ontology:
    credits = [
        *ontology.attribution,
        *options.attribution,
        *(c for row in rows for c in row.sheet.attribution),
    ]
    types = ontology.by_name["type"].values if "type" in ontology.by_name else ()
    noun = ontology.noun
    if noun in (EMPTY.noun, *types):  # the operator has not chosen one
        if types:
            noun = types[0] if len(types) == 1 else EMPTY.noun
        elif options.type or 2 * sum("food" in venue.fields for venue in venues) > len(venues):
            noun = options.type or "restaurant"
        elif (
            ontology.by_name.keys().isdisjoint(("addr", "area", "near", "phone")) and len(ontology.slots) > 3
        ):
            noun = "item"
    return replace(
        ontology, noun=noun, town=options.town or ontology.town, attribution=tuple(dict.fromkeys(credits))
    )


def _summary(ontology: Ontology, size: int) -> list[str]:
    searchable = [f"{slot.name} ({len(slot.values):,})" for slot in ontology.informable.values()]
    others = [slot.name for slot in ontology.slots if not slot.searchable]
    return [
        f"The town has {size:,} venues.",
        f"Callers can search by {', '.join(searchable)}.",
        *([f"They can also ask for {', '.join(others)}."] if others else []),
        *(f"Attribution: {credit}" for credit in ontology.attribution),
    ]
