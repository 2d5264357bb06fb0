"""Work that must not block the event loop, with a bound on each queue and each wait."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

from sqlalchemy.exc import DBAPIError

from db.sessions import DiskFullError
from ontology.errors import UnavailableError
from server.logs import log

LARGEST_BATCH = 16

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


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
        except DiskFullError as error:
            raise self._failed(str(error)) from None
        finally:
            self._room += 1

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _failed(self, cause: str) -> UnavailableError:
        if (now := asyncio.get_running_loop().time()) > self._quiet_until:
            self._quiet_until = now + 5
            log(logging.WARNING, "database unavailable", cause=cause)
        return UnavailableError("the database is unavailable; send the same request again in a moment")


class Batches:
    """One thread for quick work. What arrives while it is busy goes to it, and comes back, in one batch.

    The thread and the event loop then seldom contend for the GIL, and the turns of a batch share a commit.
    Each piece of work still runs, and fails, by itself.
    """

    def __init__(self, queue: int) -> None:
        self._pool = ThreadPoolExecutor(1)
        self._room = queue
        self._waiting: list[tuple[Callable[[], Any], asyncio.Future[Future[Any]]]] = []
        self._runner: asyncio.Task[None] | None = None

    async def run(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        if len(self._waiting) >= self._room:
            raise overloaded()
        finished: asyncio.Future[Future[Result]] = asyncio.get_running_loop().create_future()
        self._waiting.append((partial(work, *arguments), finished))
        self._runner = self._runner or asyncio.create_task(self._drain())
        return (await finished).result()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
            outcomes = [self._pool.submit(work) for work, _ in batch]
            await asyncio.wrap_future(self._pool.submit(lambda: None))  # one thread works in order
            for (_, finished), outcome in zip(batch, outcomes, strict=True):
                if not finished.cancelled():
                    finished.set_result(outcome)
        self._runner = None
