"""Live edits of one venue. It is cleaned as an imported row is, and the edit outlasts the next import."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, delete, exists, select, update

from db.answers.rows import remove_answers_about
from db.changes import Change, record_change
from db.corrections import Correction, as_published, differences, read_corrections, write_corrections
from db.importing.cleaning.columns import add_public_facts, choose_columns, field_called
from db.importing.cleaning.rows import clean_rows
from db.importing.data import MAX_COLUMNS, Sheet
from db.importing.deriving import cover, without_names
from db.importing.merging import are_branches
from db.importing.report import Report
from db.tables import venues
from db.text import is_blank, text_of
from db.venue import Venue
from db.venues import VenueStore, read_venues, write
from db.vocabulary.fields import MARKS
from ontology.acts import fold
from ontology.errors import ConflictError, InvalidInputError, NotFoundError
from ontology.schema import Ontology

_ID = re.compile(r"[^\x00-\x1f/\ud800-\udfff]{1,250}")
_Scalar = str | int | float | bool | None
_GONE = {"position": 0, "name": None, "fields": None, "lat": None, "lon": None}


def put_venue(
    store: VenueStore, id_: str, record: Mapping[str, Any], version: int | None = None
) -> tuple[Venue, bool]:
    """Add or replace one venue. Gives it as stored, and whether it is new."""
    record = _checked(id_, record)
    with store.editing() as (connection, revision):
        _check_version(connection, id_, version)
        ontology = store.ontology(connection)
        old = next(iter(read_venues(connection, venues.c.id == id_)), None)
        venue = save_venue(connection, revision, ontology, old, replace(_cleaned(record, ontology), id=id_))
    return venue, old is None


def patch_venue(store: VenueStore, id_: str, changes: Mapping[str, Any], version: int | None = None) -> Venue:
    """Change the fields given, and clear those that are None. Gives the venue as stored."""
    with store.editing() as (connection, revision):
        ontology, old = store.ontology(connection), _stored(connection, id_)
        _check_version(connection, id_, version)
        position = {} if "lat" not in changes and "lon" not in changes else {"lat": old.lat, "lon": old.lon}
        new = _cleaned(_checked(id_, {"name": old.name, **position, **changes}), ontology)
        cleared = {
            field_called(name, ontology.by_name) for name, value in changes.items() if _is_empty(value)
        }
        # A text's translations would go on saying what it used to say.
        rewritten = {name for name in (*cleared, *new.fields, "name") if new.values(name) != old.values(name)}
        kept = {
            name: value
            for name, value in old.fields.items()
            if name not in cleared and (name in rewritten or name.partition("@")[0] not in rewritten)
        }
        placed = new if position or new.lat is not None or "point" in cleared else old
        if new.name != old.name:  # visitors will go on using its nicknames
            translated = {fold(value) for name in old.fields if "@" in name for value in old.values(name)}
            kept["alias"] = tuple(
                name for name in _other_names(ontology, old) if fold(name) not in translated
            )
        venue = Venue(id_, new.name, kept | new.fields, placed.lat, placed.lon)
        return save_venue(connection, revision, ontology, old, venue)


def delete_venue(store: VenueStore, id_: str, version: int | None = None) -> None:
    with store.editing() as (connection, revision):
        old = _stored(connection, id_)
        _check_version(connection, id_, version)
        remove_venue(connection, revision, store.ontology(connection), old)


def remove_venue(connection: Connection, revision: int, ontology: Ontology, old: Venue) -> None:
    """Within an edit. Its answers go with it."""
    connection.execute(update(venues).where(venues.c.id == old.id).values(revision=revision, **_GONE))
    answers = [(answer, None) for answer in remove_answers_about(connection, revision, old.id)]
    write(connection, revision, _forgetting(connection, ontology, old.name), [])
    write_corrections(connection, {old.id: Correction(_source(connection, old.id, old) or old, removed=True)})
    record_change(connection, revision, Change((old, None), _other_names(ontology, old), answers=answers))


def save_venue(
    connection: Connection, revision: int, ontology: Ontology, old: Venue | None, new: Venue
) -> Venue:
    """Within an edit. `new` is clean. Gives it as stored."""
    other_names, correction = _other_names(ontology, old), read_corrections(connection, new.id).get(new.id)
    connection.execute(delete(venues).where(venues.c.id == new.id))
    if old and old.name != new.name:
        ontology = _forgetting(connection, ontology, old.name)
    if not old or fold(old.name) != fold(new.name):
        _refuse_twin(connection, ontology, new)
    ontology, [venue] = cover(ontology, [new])
    write(connection, revision, ontology, [venue])
    # Of a venue that the office adds, a source is taken to know only where it is.
    whereabouts = {name: value for name, value in venue.fields.items() if name in ("addr", "locality")}
    source = _source(connection, venue.id, old) or replace(venue, fields=whereabouts)
    corrected = differences(source, venue)
    write_corrections(connection, {venue.id: Correction(source, corrected) if corrected else None})
    record_change(connection, revision, Change((old, venue), other_names, correction))
    return venue


def _check_version(connection: Connection, id_: str, version: int | None) -> None:
    """A venue's version is the revision of the town that last changed it, or 0 if there is no such venue."""
    stored = select(venues.c.revision).where(venues.c.id == id_, venues.c.name.is_not(None))
    if version is not None and version != (connection.scalar(stored) or 0):
        raise ConflictError(
            f"version: someone has changed this venue since version {version}, so nothing was written; "
            "read it again, and then repeat your edit"
        )


def _other_names(ontology: Ontology, venue: Venue | None) -> tuple[str, ...]:
    return ontology.by_name["name"].aliases.get(venue.name, ()) if venue else ()


def _source(connection: Connection, id_: str, stored: Venue | None) -> Venue | None:
    """The venue as it was before any correction."""
    correction = read_corrections(connection, id_).get(id_)
    return as_published(stored, correction) if correction else stored


def _refuse_twin(connection: Connection, ontology: Ontology, venue: Venue) -> None:
    name = ontology.by_name["name"].spelling(venue.name)
    for namesake in read_venues(connection, venues.c.name == name) if name else ():
        if not are_branches(namesake, venue):
            raise ConflictError(
                f"{namesake.name} is already stored, with the id {namesake.id!r}; change it under that "
                "id, or, if this is another branch, give each its own addr or its own lat and lon"
            )


def _stored(connection: Connection, id_: str) -> Venue:
    if not (found := _ID.fullmatch(id_) and read_venues(connection, venues.c.id == id_)):
        raise NotFoundError(f"there is no venue with the id {id_[:250]!r}")
    return found[0]


def _is_empty(value: Any) -> bool:
    return all(map(_is_empty, value)) if isinstance(value, list) else is_blank(text_of(value))


def _checked(id_: str, record: Mapping[str, Any]) -> dict[str, Any]:
    if not _ID.fullmatch(id_):
        raise InvalidInputError("a venue's id is 1 to 250 characters, with no slash or control character")
    if str(record.get("id", id_)) != id_:
        raise InvalidInputError(f"id: the body says {record['id']!r} but the path says {id_!r}; leave it out")
    if not isinstance(record.get("name"), str):
        raise InvalidInputError('name: a venue needs one, as in {"name": "The Yeti", "food": "nepalese"}')
    if len(record) > MAX_COLUMNS:
        raise InvalidInputError(f"a venue has at most {MAX_COLUMNS} fields")
    for field, value in record.items():
        if not all(isinstance(item, _Scalar) for item in (value if isinstance(value, list) else [value])):
            raise InvalidInputError(f"{field!r}: expected text, a number, true, false, or a list of them")
    return {field: value for field, value in record.items() if field not in ("id", "namesakes")}


def _cleaned(record: Mapping[str, Any], ontology: Ontology) -> Venue:
    """What an import would report, an edit refuses."""
    sheet, report = Sheet("the venue", list(record), [list(record.values())], [1], "venues"), Report()
    slots, mapped = ontology.by_name, {field: field for field in ("name", "lat", "lon", "point", *MARKS)}
    layout = choose_columns(sheet, mapped, slots, exact=True)
    add_public_facts(layout, sheet, mapped, slots)
    rows = list(clean_rows(sheet, layout.fields, slots, report))
    for _, _, fault in report.rows:
        raise InvalidInputError(f"cannot store a venue {fault}")
    return rows[0].venue


def _forgetting(connection: Connection, ontology: Ontology, name: str) -> Ontology:
    """Without a name, unless another venue has it. Other values stay, so a caller hears "there is none"."""
    in_use = connection.execute(select(exists().where(venues.c.name == name))).scalar()
    return ontology if in_use else without_names(ontology, {name})
