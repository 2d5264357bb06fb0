"""Venues as an editor needs them: searched by any words, and each with its version."""

import re
import secrets
import unicodedata
from typing import Annotated, Any, Literal

from fastapi import Body, Query
from sqlalchemy import Engine
from typing_extensions import TypedDict

from db.town import Town
from db.venue import Venue
from db.venues import read_versions
from ontology.errors import NotFoundError
from ontology.schema import Role
from server.fields import Field, fields_of
from server.routes.inbox import Limit, Offset
from server.routing import admin_router
from server.schemas import errors, examples
from server.wire import Json
from server.worker import ThisWorker, Worker

admin = admin_router("/v1/admin", "office")

_ACCENTS = re.compile("[\u0300-\u036f]")
_NEW = examples(pharmacy={"name": "Corn Street Pharmacy", "type": "pharmacy", "phone": "01632 960123"})


class VersionedVenue(TypedDict):
    venue: dict[str, Any]
    version: int


class VersionedVenues(TypedDict):
    total: int
    venues: list[VersionedVenue]


class Fields(TypedDict):
    fields: list[Field]


@admin.get("/fields", response_model=Fields)
async def list_fields(worker: ThisWorker) -> Json:
    """What a venue of this town can have, for building a form."""
    await worker.catch_up()
    return Json({"fields": fields_of(worker.guide.town.ontology)})


@admin.get("/venues", response_model=VersionedVenues)
async def search_venues(
    worker: ThisWorker,
    q: Annotated[str, Query(max_length=200, description="Words that the name or any field has.")] = "",
    only: Literal["pick", "closed"] | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Json:
    """A page of venues by name, with those whose names have the words first."""
    await worker.catch_up()

    def page() -> VersionedVenues:
        found = _search(worker.guide.town, q, only)
        ids = [venue.id for venue in found[offset : offset + limit]]
        return {"total": len(found), "venues": _versioned(worker.engine, ids)}

    return Json(await worker.reports.run(page))


@admin.post("/venues", response_model=VersionedVenue, status_code=201, responses=errors(409))
async def add_venue(
    record: Annotated[dict[str, Any], Body(openapi_examples=_NEW)], worker: ThisWorker
) -> Json:
    """Add a venue under a new id, as `PUT /v1/venues/{id}` would."""
    from db import editing  # it loads the importer, which most servers never need

    name = "-".join(re.findall(r"[a-z0-9]+", _plain(str(record.get("name")))))[:60]
    id_ = f"{name or 'venue'}-{secrets.token_hex(3)}"
    await worker.editor.run(editing.put_venue, worker.venues, id_, record, 0)
    await worker.catch_up()
    return Json(await _read(worker, id_), 201)


@admin.get("/venues/{venue}", response_model=VersionedVenue, responses=errors(404))
async def read_versioned_venue(venue: str, worker: ThisWorker) -> Json:
    """One venue. Give its `version` to `PUT`, `PATCH` or `DELETE /v1/venues/{id}`, and no edit is lost."""
    await worker.catch_up()
    return Json(await _read(worker, venue))


async def _read(worker: Worker, id_: str) -> VersionedVenue:
    if id_ in worker.guide.town.venues and (
        found := await worker.database.run(_versioned, worker.engine, [id_])
    ):
        return found[0]
    raise NotFoundError("venue: there is none with this id; it may have been removed")


def _versioned(engine: Engine, ids: list[str]) -> list[VersionedVenue]:
    stored = read_versions(engine, ids)
    return [{"venue": stored[id_][0].record(), "version": stored[id_][1]} for id_ in ids if id_ in stored]


def _search(town: Town, words: str, only: str | None) -> list[Venue]:
    wanted, found = _plain(words).split(), town.rows
    if only:
        mark = town.ontology.slot_or_usual(Role(only))
        found = [venue for venue in found if "true" in venue.values(mark)]
    if wanted:
        texts = (
            _plain(" ".join([v.name, *(value for f in v.fields for value in v.values(f))])) for v in found
        )
        found = [venue for venue, text in zip(found, texts, strict=True) if all(w in text for w in wanted)]

    def order(venue: Venue) -> tuple[int, str]:
        name = _plain(venue.name)
        return sum(word not in name for word in wanted), name

    return sorted(found, key=order)


def _plain(text: str) -> str:
    """Without capitals or accents."""
    return (text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()
