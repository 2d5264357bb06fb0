"""The town in SQL. Every edit raises its revision, and a worker catches up by reading what is newer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, bindparam, delete, exists, insert, select, update
from sqlalchemy.exc import OperationalError

from db.database import database_url, open_database
from db.demo import demo_town
from db.importing.deriving import cover, without_names
from db.importing.rows import read_record
from db.importing.sheet import MAX_COLUMNS
from db.tables import town as head
from db.tables import venues
from db.town import Town
from db.venue import Venue
from ontology.errors import BadFileError, ConflictError, InvalidInputError, NotFoundError, UnavailableError
from ontology.schema import Ontology

_ID = re.compile(r"[^\x00-\x1f/\ud800-\udfff]{1,250}")
_Scalar = str | int | float | bool | None
_read_fields = msgspec.json.Decoder(dict[str, str | tuple[str, ...]]).decode
_read_ontology = msgspec.json.Decoder(Ontology).decode


class VenueStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def existing(cls, where: str | Path) -> "VenueStore":
        """For commands that only read: a mistyped path leaves no empty database behind."""
        if is_missing(where):
            raise _no_town(where)
        return cls(open_database(where))

    def revision(self) -> int:
        """0 until there is a town."""
        with self._engine.connect() as connection:
            return int(connection.execute(select(head.c.revision)).scalar_one())

    def load(self) -> Town:
        return self.refresh(Town(Ontology(()), (), revision=-1))

    def refresh(self, town: Town) -> Town:
        """The newest revision: `town` itself if nothing has changed."""
        # An edit may land between the two reads of `_catch_up`; the next round then reads it again, whole.
        while self.revision() != town.revision:
            town, consistent = self._catch_up(town)
            if consistent:
                break
        return town

    def put(self, id_: str, record: Mapping[str, Any]) -> tuple[Venue, bool]:
        """Add or replace one venue. Gives it as stored, and whether it is new."""
        record = _checked(id_, record)
        with self._editing() as (connection, revision):
            ontology = self._ontology(connection)
            venue, faults = read_record(record, ontology.by_name)
            if faults or not venue:
                raise InvalidInputError(f"cannot store a venue {faults[0]}")
            old_name = _name_of(connection, id_)
            connection.execute(delete(venues).where(venues.c.id == id_))
            if old_name not in (None, venue.name):
                ontology = _forgetting(connection, ontology, str(old_name))
            ontology, [venue] = cover(ontology, [replace(venue, id=id_)])
            _write(connection, revision, ontology, [venue])
        return venue, old_name is None

    def delete(self, id_: str) -> None:
        with self._editing() as (connection, revision):
            ontology = self._ontology(connection)
            if not _ID.fullmatch(id_) or (name := _name_of(connection, id_)) is None:
                raise NotFoundError(f"there is no venue with the id {id_[:250]!r}")
            gone = {
                "revision": revision,
                "position": 0,
                "name": None,
                "fields": None,
                "lat": None,
                "lon": None,
            }
            connection.execute(update(venues).where(venues.c.id == id_).values(gone))
            _write(connection, revision, _forgetting(connection, ontology, name), [])

    def store(self, ontology: Ontology, changed: Sequence[Venue], based_on: int | None = None) -> None:
        """Write an import, all or nothing. It replaces the town, unless it is `based_on` a revision."""
        with self._editing() as (connection, revision):
            if based_on not in (None, revision - 1):
                raise ConflictError(
                    "the town was edited during the import, so nothing was written; try again"
                )
            if not based_on:
                connection.execute(delete(venues))
                connection.execute(update(head).values(replaced=revision))
            elif changed:
                by_id = delete(venues).where(venues.c.id == bindparam("old"))
                connection.execute(by_id, [{"old": venue.id} for venue in changed])
            _write(connection, revision, ontology, changed)

    def seed_demo(self) -> None:
        """Store the bundled town, unless there is a town already."""
        if not self.revision():
            demo = demo_town()
            with suppress(ConflictError):  # another process was quicker
                self.store(demo.ontology, demo.rows, based_on=0)

    @contextmanager
    def _editing(self) -> Iterator[tuple[Connection, int]]:
        try:
            with self._engine.begin() as connection:
                connection.execute(update(head).values(revision=head.c.revision + 1))
                yield connection, connection.execute(select(head.c.revision)).scalar_one()
        except OperationalError as error:
            raise UnavailableError(f"the database did not take the edit: {error.orig}") from error

    def _ontology(self, connection: Connection) -> Ontology:
        return self._parse(connection.execute(select(head.c.ontology)).scalar_one())

    def _parse(self, ontology: str | None) -> Ontology:
        if ontology is None:
            url = self._engine.url
            raise _no_town(url.database if url.host is None else url)
        return _read_ontology(ontology)

    def _catch_up(self, town: Town) -> tuple[Town, bool]:
        with self._engine.connect() as connection:
            now = connection.execute(select(head)).one()
            ontology = _reusing(self._parse(now.ontology), town.ontology)
            if not now.replaced <= town.revision <= now.revision:
                town = Town(ontology, (), revision=-1)
            newer = select(venues).where(venues.c.revision > town.revision)
            rows = connection.execute(newer.order_by(venues.c.revision, venues.c.position)).all()
        changes = {
            id_: None if name is None else Venue(id_, name, _read_fields(fields), lat, lon)
            for id_, _, _, name, fields, lat, lon in rows
        }
        return town.edited(ontology, changes, now.revision), not rows or rows[-1].revision <= now.revision


def is_missing(where: str | Path) -> bool:
    """Whether opening this database would create it."""
    url = database_url(where)
    return url.get_backend_name() == "sqlite" and not Path(url.database or "").exists()


def _no_town(where: object) -> BadFileError:
    return BadFileError(f"{where} holds no town; load one with `buds import FILE` or `buds import --demo`")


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
    return {field: value for field, value in record.items() if field != "id"}


def _name_of(connection: Connection, id_: str) -> str | None:
    return connection.execute(select(venues.c.name).where(venues.c.id == id_)).scalar()


def _forgetting(connection: Connection, ontology: Ontology, name: str) -> Ontology:
    """Without a name, unless another venue has it. Other values stay, so a caller hears "there is none"."""
    in_use = connection.execute(select(exists().where(venues.c.name == name))).scalar()
    return ontology if in_use else without_names(ontology, {name})


def _write(connection: Connection, revision: int, ontology: Ontology, changed: Sequence[Venue]) -> None:
    connection.execute(update(head).values(ontology=msgspec.json.encode(ontology).decode()))
    rows = [
        {"id": venue.id, "revision": revision, "position": position, "name": venue.name}
        | {"fields": msgspec.json.encode(venue.fields).decode(), "lat": venue.lat, "lon": venue.lon}
        for position, venue in enumerate(changed)
    ]
    if rows:
        connection.execute(insert(venues), rows)


def _reusing(new: Ontology, old: Ontology) -> Ontology:
    """Keeps the objects that did not change, and so whatever is cached on them."""
    if new == old:
        return old
    kept = (old.by_name[slot.name] if old.by_name.get(slot.name) == slot else slot for slot in new.slots)
    return replace(new, slots=tuple(kept))
