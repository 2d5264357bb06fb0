"""Step 4: the office's corrections stand, field by field, until the source itself changes that field."""

from collections.abc import Mapping

from db.corrections import POSITION, Correction, as_published, differences, with_fields_of
from db.importing.data import Row
from db.importing.geography import metres_apart
from db.importing.report import Report
from db.text import key
from db.venue import Venue
from ontology.schema import Ontology

DERIVED = ("area", "locality", "near")  # a blank in these may be the importer's to fill

_ROUNDING = 2  # metres by which saving a file again may move a position


def published(stored: Mapping[str, Venue], corrections: Mapping[str, Correction]) -> Mapping[str, Venue]:
    """The stored venues as their sources gave them, removed ones too. Rows are matched against these."""
    if not corrections:
        return stored
    sources = {id_: as_published(stored.get(id_), correction) for id_, correction in corrections.items()}
    return sources | {id_: venue for id_, venue in stored.items() if id_ not in sources}


def correct(
    rows: list[Row],
    stored: Mapping[str, Venue],
    corrections: Mapping[str, Correction],
    ontology: Ontology,
    report: Report,
) -> tuple[list[Row], dict[str, Correction | None]]:
    """The merged rows as corrected, and each correction that the source has overtaken: what is left of it."""
    corrected: list[Row] = []
    overtaken: dict[str, Correction | None] = {}
    for row in rows:
        id_ = row.venue.id
        if not (correction := corrections.get(id_)):
            corrected.append(row)
        elif not correction.removed:
            venue, standing = _with_corrections(row.venue, stored[id_], correction, ontology, report)
            corrected.append(row._replace(venue=venue))
            if standing != correction.fields:
                overtaken[id_] = Correction(correction.source, standing) if standing else None
        elif changed := _restated(correction.source, row.venue, ontology):
            report.corrections.append(
                f"{_called(row.venue)}: removed by the office, but back, since the source changed its "
                f"{' and '.join(changed)}."
            )
            corrected.append(row)
            overtaken[id_] = None
        else:
            report.corrections.append(f"{_called(row.venue)}: removed by the office, and stays removed.")
            report.note(row.sheet.label, "skipped", "that the office removed", row.number)
    return corrected, overtaken


def _with_corrections(
    new: Venue, ours: Venue, correction: Correction, ontology: Ontology, report: Report
) -> tuple[Venue, tuple[str, ...]]:
    """Also the fields whose corrections still stand. A file that agrees with one may be our own export."""
    standing = []
    for field in correction.fields:
        left_blank = field in DERIVED and not new.values(field)
        if not _differ(ours, new, field, ontology):
            standing.append(field)
        elif left_blank or not _differ(correction.source, new, field, ontology):
            standing.append(field)
            report.corrections.append(
                f"{_called(ours)}: kept the office's {field} ({_shown(ours, field)}); "
                f"the source still has {_shown(new, field)}."
            )
        else:
            report.corrections.append(
                f"{_called(ours)}: the source changed its {field} to {_shown(new, field)}, "
                f"which replaces the office's ({_shown(ours, field)})."
            )
    return with_fields_of(ours, new, standing), tuple(standing)


def _restated(old: Venue, new: Venue, ontology: Ontology) -> list[str]:
    """The fields to which the source now gives another value. A further column is no news of the venue."""
    stated = (field for field in differences(old, new) if _shown(old, field) != "none" != _shown(new, field))
    return [field for field in stated if _differ(old, new, field, ontology)]


def _differ(first: Venue, second: Venue, field: str, ontology: Ontology) -> bool:
    """In more than spelling."""
    if field == POSITION:
        return (first.lat is None) != (second.lat is None) or metres_apart(first, second) > _ROUNDING
    slot = ontology.informable.get(field)
    one, other = (
        {key((slot and slot.spelling(value)) or value) for value in venue.values(field)}
        for venue in (first, second)
    )
    return one != other


def _called(venue: Venue) -> str:
    return f"{venue.name} (id {venue.id})"


def _shown(venue: Venue, field: str) -> str:
    if field == POSITION:
        return "none" if venue.lat is None else f"{venue.lat}, {venue.lon}"
    text = "; ".join(venue.values(field))
    return f'"{text[:60]}{"..." * (len(text) > 60)}"' if text else "none"
