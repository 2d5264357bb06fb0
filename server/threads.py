"""Work that must not block the event loop, with a bound on each queue and each wait."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from sqlalchemy.exc import DBAPIError

from db.sessions import Entry, SessionStore
from ontology.errors import UnavailableError
from server.logs import log
from server.metrics import COMMITS

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

LARGEST_GROUP = 128
LINGER_SECONDS = 0.004


def overloaded() -> UnavailableError:
    return UnavailableError("the server is overloaded; try again in a moment")


class Threads:
    """A few threads. Failure of the database, or of the queue to move, becomes `UnavailableError`."""

    def __init__(self, count: int, queue: int, timeout: float | None) -> None:
        self._pool = ThreadPoolExecutor(count)
        self._room = queue
        self._timeout = timeout
        self._quiet_until = 0.0

    async def run(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        if not self._room:
            raise overloaded()
        self._room -= 1
        try:
            async with asyncio.timeout(self._timeout):
                return await asyncio.get_running_loop().run_in_executor(self._pool, work, *arguments)
        except TimeoutError:
            raise self._failed("no answer in time") from None
        except DBAPIError as error:
            raise self._failed(str(error.orig).partition("\n")[0]) from None  # later lines may quote a row
        finally:
            self._room += 1

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _failed(self, cause: str) -> UnavailableError:
        if (now := asyncio.get_running_loop().time()) > self._quiet_until:
            self._quiet_until = now + 5
            log(logging.WARNING, "database unavailable", cause=cause)
        return UnavailableError("the database is unavailable; send the same request again in a moment")


class Journal:
    """Group commit: the turns that arrive during one commit share the next."""

    def __init__(self, store: SessionStore, timeout: float) -> None:
        self._store = store
        self._thread = Threads(1, 1, timeout)
        self._waiting: list[tuple[Entry, asyncio.Future[bool]]] = []
        self._writer: asyncio.Task[None] | None = None

    def append(self, entry: Entry) -> asyncio.Future[bool]:
        """True once the turn is durable; False if another worker took its number or erased its session."""
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((entry, stored))
        self._writer = self._writer or asyncio.create_task(self._write())
        return stored

    def close(self) -> None:
        self._thread.close()

    async def _write(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting[:LARGEST_GROUP], self._waiting[LARGEST_GROUP:]
            await self._commit(group)
            # A commit costs as much as several turns, so while callers overlap, let a group gather.
            if len(group) > 1 and len(self._waiting) < LARGEST_GROUP:
                await asyncio.sleep(LINGER_SECONDS)
        self._writer = None

    async def _commit(self, group: list[tuple[Entry, asyncio.Future[bool]]]) -> None:
        try:
            outcomes = await self._thread.run(self._store.append, [entry for entry, _ in group])
        except Exception as error:
            # Those who queued behind a failed commit would only wait as long again.
            group, self._waiting = group + self._waiting, []
            for _, stored in group:
                if not stored.done():
                    stored.set_exception(error)
        else:
            COMMITS.inc()
            for (_, stored), outcome in zip(group, outcomes, strict=True):
                if not stored.done():
                    stored.set_result(outcome)
