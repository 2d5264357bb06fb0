"""The words that the office teaches, its latest changes, and undoing them."""

from typing import Annotated, Literal

from fastapi import Body, Path, Query
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from db.answers.answer import Answer
from db.changes import Recorded, Word, read_changes
from db.tables import changes
from db.venue import Venue
from db.words import forget_word, teach_word, words_in
from ontology.acts import fold
from server.routes.inbox import Limit, Offset
from server.routing import admin_router
from server.schemas import errors, examples
from server.wire import Json
from server.worker import ThisWorker

admin = admin_router("/v1/admin", "office")

LONGEST_WORD = 80  # characters

_PRINTABLE = r"^[^\x00-\x1f]*$"
_WORDS = examples(value={"word": "boozer", "slot": "type", "value": "bar"})


class Meaning(BaseModel):
    model_config = ConfigDict(extra="forbid")

    word: str = Field(max_length=LONGEST_WORD, pattern=_PRINTABLE, description="A word or a short phrase.")
    slot: str = Field(max_length=100)
    value: str | None = Field(None, max_length=250, description="Null if it means the slot itself.")


class WordPage(TypedDict):
    total: int
    words: list[Meaning]


class Difference(TypedDict):
    field: str
    before: str
    after: str


class ChangeReport(TypedDict):
    id: int
    at: float
    undone: bool
    thing: Literal["venue", "answer", "word"]
    action: Literal["added", "changed", "removed"]
    name: str
    differences: list[Difference]


class ChangeList(TypedDict):
    changes: list[ChangeReport]


@admin.get("/words", response_model=WordPage)
async def list_words(
    worker: ThisWorker,
    q: Annotated[str, Query(max_length=200, description="A part of the word or of its value.")] = "",
    limit: Limit = 20,
    offset: Offset = 0,
) -> Json:
    """A page of the town's own words for its slots and values, in alphabetical order."""
    await worker.catch_up()

    def search() -> list[Word]:
        words = (word for slot in worker.guide.town.ontology.slots for word in words_in(slot))
        found = (word for word in words if fold(q) in fold(f"{word.word} {word.value or word.slot}"))
        return sorted(found, key=lambda word: word.word.casefold())

    found = await worker.reports.run(search)
    return Json({"total": len(found), "words": found[offset : offset + limit]})


@admin.post("/words", response_model=Meaning, status_code=201, responses=errors(409))
async def add_word(meaning: Annotated[Meaning, Body(openapi_examples=_WORDS)], worker: ThisWorker) -> Json:
    """Say what a word means. Every worker knows it within a second."""
    stored = await worker.editor.run(teach_word, worker.venues, Word(**meaning.model_dump()))
    await worker.catch_up()
    return Json(stored, 201)


@admin.delete("/words", status_code=204, responses=errors(404))
async def remove_word(word: str, slot: str, worker: ThisWorker) -> None:
    """Forget what a word means in one slot."""
    await worker.editor.run(forget_word, worker.venues, word, slot)
    await worker.catch_up()


@admin.get("/changes", response_model=ChangeList)
async def list_changes(
    worker: ThisWorker,
    about: Annotated[
        str, Query(pattern=_PRINTABLE, description="A venue's id, an answer's, or a word.")
    ] = "",
    before: Annotated[int, Query(ge=0, le=2**53, description="The last `id` of the page before.")] = 2**53,
    limit: Limit = 20,
) -> Json:
    """The latest changes to venues, answers and words, newest first. Imports and settings are not listed."""

    def read() -> list[ChangeReport]:
        conditions = [changes.c.revision < before, *([changes.c.about == about] if about else [])]
        with worker.engine.connect() as connection:
            return list(map(_report, read_changes(connection, limit, *conditions)))

    return Json({"changes": await worker.database.run(read)})


@admin.post("/changes/{change}/undo", status_code=204, responses=errors(404, 409))
async def undo_change(change: Annotated[int, Path(ge=0, le=2**53)], worker: ThisWorker) -> None:
    """Take a change back, unless that would overwrite a later one. An undo can itself be undone."""
    from db.undoing import undo  # it loads the importer, which most servers never need

    await worker.editor.run(undo, worker.venues, worker.guide.town, change)
    await worker.catch_up()


def _report(recorded: Recorded) -> ChangeReport:
    change = recorded.change
    before, after = (
        change.venue if any(change.venue) else change.answers[-1] if change.answers else change.word
    )
    thing = after or before
    assert thing, "only changes that are about something are recorded"
    old, new = _fields(before), _fields(after)
    return {
        "id": recorded.revision,
        "at": recorded.at,
        "undone": recorded.undone,
        "thing": "venue" if isinstance(thing, Venue) else "answer" if isinstance(thing, Answer) else "word",
        "action": "changed" if before and after else "added" if after else "removed",
        "name": thing.name
        if isinstance(thing, Venue)
        else thing.questions[0]
        if isinstance(thing, Answer)
        else thing.word,
        "differences": [
            {"field": field, "before": old.get(field, ""), "after": new.get(field, "")}
            for field in old | new
            if old.get(field) != new.get(field)
        ],
    }


def _fields(thing: Venue | Answer | Word | None) -> dict[str, str]:
    if isinstance(thing, Word):
        return {"meaning": thing.value or thing.slot}
    record = thing.record() if thing else {}
    return {
        field: "; ".join(value) if isinstance(value, list | tuple) else str(value)
        for field, value in record.items()
        if field != "id" and value not in (None, [])
    }
