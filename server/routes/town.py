"""The town: what can be said about it, its venues, and live edits."""

from typing import Annotated, Any

from fastapi import Body, Query, Request

from db.query import Pairs
from ontology.acts import DONTCARE
from ontology.errors import InvalidInputError, NotFoundError
from ontology.schema import Ontology
from server.routing import admin_router, visitor_router
from server.schemas import OntologyReport, VenuePage, errors, examples
from server.wire import Json
from server.worker import ThisWorker

router = visitor_router("/v1", "town")
admin = admin_router("/v1", "town")

MAX_PAGE = 1000

_VENUES = examples(restaurant={"name": "Everest", "type": "restaurant", "food": "nepalese", "area": "north"})
_CHANGES = examples(correction={"phone": "01632 960999", "pick": True, "comment": None})

Version = Annotated[
    int | None,
    Query(
        ge=0, description="The version that the editor last saw. If it has changed since, nothing is written."
    ),
]


@router.get("/ontology", response_model=OntologyReport)
async def read_ontology(worker: ThisWorker) -> Json:
    """Slots and values, the goal tree, and the aliases, which make good phrase hints for a recogniser."""
    town = worker.guide.town
    ontology = town.ontology
    return Json(
        {
            "town": ontology.town,
            "revision": town.revision,
            "informable": {name: slot.values for name, slot in ontology.informable.items()},
            "requestable": list(ontology.by_name),
            "tree": ontology.goal_tree(),
            "groups": {slot.name: slot.groups for slot in ontology.slots if slot.groups},
            "aliases": {slot.name: slot.aliases for slot in ontology.slots if slot.aliases},
            "labels": {slot.name: slot.label for slot in ontology.slots if slot.label},
            "attribution": ontology.attribution,
        }
    )


@router.get("/venues", response_model=VenuePage)
async def list_venues(
    request: Request,
    worker: ThisWorker,
    limit: Annotated[int, Query(ge=0, description=f"At most {MAX_PAGE} are returned.")] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> Json:
    """A page of venues. Any informable slot is a filter, as in `?food=thai&area=north`."""
    town, limit = worker.guide.town, min(limit, MAX_PAGE)
    filters = [pair for pair in request.query_params.multi_items() if pair[0] not in ("limit", "offset")]
    wanted = _wanted(filters, town.ontology)
    matches = None if wanted is None else town.search(wanted)
    return Json(
        {
            "total": matches.count if matches else 0,
            "offset": offset,
            "limit": limit,
            "venues": [venue.record() for venue in matches.page(offset, limit)] if matches else [],
            "attribution": town.ontology.attribution,
        }
    )


@router.get("/venues/{venue}", response_model=dict[str, Any], responses=errors(404))
async def read_venue(venue: str, worker: ThisWorker) -> Json:
    """One venue."""
    if (found := worker.guide.town.venues.get(venue)) is None:
        raise NotFoundError("venue: there is none with this id; GET /v1/venues lists them")
    return Json(found.record())


@admin.put(
    "/venues/{venue}",
    response_model=dict[str, Any],
    responses={201: {"model": dict[str, Any]}, **errors(404, 409)},
)
async def put_venue(
    venue: str,
    record: Annotated[dict[str, Any], Body(openapi_examples=_VENUES)],
    worker: ThisWorker,
    version: Version = None,
) -> Json:
    """Add or replace a venue. Needs the admin token. Every worker has it within a second.

    A new venue may share a name only with branches elsewhere, whose ids the answer lists as `namesakes`.
    """
    from db import editing  # it loads the importer, which most servers never need

    stored, created = await worker.editor.run(editing.put_venue, worker.venues, venue, record, version)
    await worker.catch_up()
    others = (
        [other.id for other in worker.guide.town.called(stored.name) if other.id != venue] if created else []
    )
    return Json(
        stored.record() | ({"namesakes": others[:MAX_PAGE]} if others else {}), 201 if created else 200
    )


@admin.patch("/venues/{venue}", response_model=dict[str, Any], responses=errors(404, 409))
async def patch_venue(
    venue: str,
    changes: Annotated[dict[str, Any], Body(openapi_examples=_CHANGES)],
    worker: ThisWorker,
    version: Version = None,
) -> Json:
    """Change the fields given; null clears one. Needs the admin token. The next import does not undo it."""
    from db import editing

    stored = await worker.editor.run(editing.patch_venue, worker.venues, venue, changes, version)
    await worker.catch_up()
    return Json(stored.record())


@admin.delete("/venues/{venue}", status_code=204, responses=errors(404, 409))
async def delete_venue(venue: str, worker: ThisWorker, version: Version = None) -> None:
    """Remove a venue, from calls under way too. Needs the admin token."""
    from db import editing

    await worker.editor.run(editing.delete_venue, worker.venues, venue, version)
    await worker.catch_up()


def _wanted(filters: list[tuple[str, str]], ontology: Ontology) -> Pairs | None:
    """The filters in the town's spelling, or None if it lacks one of the values."""
    wanted = set()
    for name, text in filters:
        if name not in ontology.informable:
            slots = ", ".join(ontology.informable)
            raise InvalidInputError(f"{name[:60]}: is not a filter; use limit, offset or one of {slots}")
        wanted.add((name, ontology.informable[name].spelling(text) or ""))
    return tuple(sorted(p for p in wanted if p[1] != DONTCARE)) if all(value for _, value in wanted) else None
