"""What one worker process holds: the guide, the database, and the jobs that keep them fresh."""

import asyncio
import gc
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends
from sqlalchemy import Engine
from starlette.requests import HTTPConnection

from db.database import open_database
from db.erasing import PAUSE_SECONDS, Eraser
from db.sessions import SessionStore
from db.town import Town
from db.venues import VenueStore, is_missing
from dialogue.guide import Guide
from language.answers.matcher import load_matcher
from ontology.errors import BadFileError, UnavailableError
from server.garbage_collection import Collector
from server.journal import Journal
from server.logs import log
from server.readiness import Readiness
from server.review import review_older_turns
from server.settings import Settings
from server.threads import Arguments, Batches, Result, Threads

if TYPE_CHECKING:
    from speech.voice import Voice

DEFAULT_DB = "buds.db"
TOWN_POLL_SECONDS = 0.25
LARGE_TOWN = 5000
SMALL_MESSAGE = 4 * 1024
LARGE_MESSAGE = 64 * 1024


class Worker:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._collector = Collector()  # first, or Python would walk a large town many times as it loads
        self.voice = _load_voice(settings) if settings.voice else None
        self.engine = _open(settings)
        self.sessions = SessionStore(self.engine)
        self.eraser = Eraser(self.engine)
        self.venues = VenueStore(self.engine)
        models = settings.model_dump(include={"policy", "tracker", "decoder"}, exclude_none=True)
        self.guide = Guide.load(_load_town(self.venues), **models)

        # A little longer than the database's own wait, whose error says more.
        timeout = settings.db_timeout_seconds + 0.5
        self.journal = Journal(self.sessions, timeout)
        self.database = Threads(4, settings.max_pending, timeout)
        self.readiness = Readiness(self.sessions, timeout)
        self.reports = Threads(1, 32, 30)  # the operator's queries, which may be slow
        self.replays = Threads(1, 32, 30)  # work on a whole call, which may be large
        self._housekeeping = Threads(1, 8, 60)
        self.editor = Threads(1, 64, 30)  # changes to the town or the guide: slow, and one at a time
        self.imports = Threads(1, 4, None)  # each waits for a process of its own
        self._small = Batches(settings.max_pending)
        self._medium = Threads(1, settings.max_pending, None)
        self._large = Threads(1, 128, None)
        self._jobs: list[asyncio.Task[None]] = []

    def start(self) -> None:
        self._collector.settle()
        self.every(1, self._collector.tidy)
        self.every(TOWN_POLL_SECONDS, self.refresh_town)
        self.every(min(60, self.settings.retention_days * 86400 / 4), self._purge)
        self.every(0.5, lambda: self._housekeeping.run(self.eraser.finish))
        self.every(60, self._review_older_turns)

    async def stop(self) -> None:
        for job in self._jobs:
            job.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)
        stores = (self.journal, self.database, self.readiness, self.reports, self.replays, self._housekeeping)
        for threads in (*stores, self.editor, self.imports, self._small, self._medium, self._large):
            threads.close()
        self.engine.dispose()

    def every(self, seconds: float, job: Callable[[], Awaitable[object]]) -> None:
        """Repeat a job until the worker stops, whatever becomes of each run."""

        async def repeat() -> None:
            while True:
                try:
                    await job()
                except UnavailableError:
                    pass  # logged where it was raised
                except Exception as error:
                    log(logging.ERROR, "background job failed", error=error)
                await asyncio.sleep(seconds)

        self._jobs.append(asyncio.create_task(repeat()))

    async def change_guide(self, change: Callable[[Guide], Guide]) -> None:
        """Swap the guide under load. `change` may block; turns go on with the old guide meanwhile."""

        def swap() -> None:
            if (guide := change(self.guide)) is not self.guide:
                self.guide = guide
                if len(guide.town.venues) > LARGE_TOWN:
                    gc.collect()  # the old guide's caches are cycles, and too large to wait for the collector

        await self.editor.run(swap)

    async def refresh_town(self) -> None:
        await self.change_guide(self._with_fresh_town)

    async def catch_up(self) -> None:
        """See an edit at once. If the database is away, the edit stands, and the next poll will find it."""
        with suppress(UnavailableError):
            await self.refresh_town()

    async def compute(
        self, size: int, work: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Work whose cost follows from a message of `size` bytes. A small one is not worth a thread."""
        if size < SMALL_MESSAGE:
            return work(*arguments)
        return await self.compute_in_thread(size, work, *arguments)

    async def compute_in_thread(
        self, size: int, work: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Work that is never quick, such as reading words. It waits only for messages of like size."""
        threads = (
            self._small if size < SMALL_MESSAGE else self._medium if size < LARGE_MESSAGE else self._large
        )
        return await threads.run(work, *arguments)

    def _with_fresh_town(self, guide: Guide) -> Guide:
        town = self.venues.refresh(guide.town)
        if town is guide.town:
            return guide
        log(logging.INFO, "town changed", revision=town.revision, venues=len(town.venues))
        return guide.with_town(town)

    async def _purge(self) -> None:
        before = time.time() - self.settings.retention_days * 86400
        purged = 0
        while count := await self._housekeeping.run(self.eraser.purge, before):
            purged += count
            await asyncio.sleep(PAUSE_SECONDS)
        if purged:
            log(logging.INFO, "purged", sessions=purged)

    async def _review_older_turns(self) -> None:
        while await self.reports.run(review_older_turns, self.sessions, self.guide.town.ontology):
            await asyncio.sleep(PAUSE_SECONDS)


def _load_voice(settings: Settings) -> "Voice":
    from speech.voice import Voice  # needs the voice extra

    return Voice(settings.whisper, settings.voices, settings.voice_threads, settings.voice_queue)


def _load_town(store: VenueStore) -> Town:
    """After an upgrade that brings new weights, its answers are encoded again."""

    def progress(done: int, total: int) -> None:
        log(logging.INFO, "encoding answers", done=done, total=total)

    town = store.load()
    return store.with_vectors(town, load_matcher(), progress) if town.answers else town


def _open(settings: Settings) -> Engine:
    where = settings.db or DEFAULT_DB
    if settings.db and is_missing(where):
        raise BadFileError(f"there is no database {where}; make it with `buds import FILE --db {where}`")
    engine = open_database(where, settings.db_timeout_seconds)
    if settings.db is None:
        VenueStore(engine).seed_demo()
    return engine


async def _this_worker(connection: HTTPConnection) -> Worker:
    worker: Worker = connection.app.state.worker
    return worker


ThisWorker = Annotated[Worker, Depends(_this_worker)]
