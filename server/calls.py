"""Calls under way. Every reply is committed before it is returned.

A worker remembers each session's latest state. That memory is only ever a guess: the database refuses a turn
whose number is taken, and nothing is refused to the caller until the guess has been checked.
"""

import asyncio
import logging
import re
import secrets
import time
from collections import OrderedDict
from collections.abc import Mapping
from typing import Annotated

from fastapi import Depends
from msgspec import Struct
from starlette.requests import HTTPConnection

from db.sessions import Entry, Exchange, Session, StoredTurn
from dialogue.guide import Guide
from dialogue.state import State
from dialogue.turn import MAX_TURNS, Turn
from dialogue.validation import read
from language.utterance import Utterance
from ontology.acts import Acts
from ontology.errors import ConflictError, NotFoundError, TooLargeError
from server.access import Caller
from server.exploration import exploring
from server.logs import log
from server.metrics import SESSIONS, TURN_SECONDS, TURNS, VERDICTS
from server.review import troubles_in, what_was_said
from server.schemas import Opening
from server.threads import overloaded
from server.wire import encode
from server.worker import Worker

MAX_SESSION_BYTES = 16 * 2**20
MAX_WARNINGS = 10
CACHED_SESSIONS = 4096

_ID = re.compile(r"[0-9a-f]{43}")


class _Input(Struct, frozen=True, gc=False):
    body: bytes
    extra: Mapping[str, object]  # more fields for the Reply
    turn: Turn
    utterance: Utterance
    system_acts: Acts | None


class _Latest(Struct, frozen=True, gc=False):
    state: State
    at: float
    size: int
    said: str  # the caller's words


class _TurnQueue:
    """Lets one session's turns through one at a time, and keeps the state after the last."""

    __slots__ = ("latest", "lock")

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.latest: _Latest | None = None


class Calls:
    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self._queues: OrderedDict[str, _TurnQueue] = OrderedDict()
        self._pending = 0

    async def begin(
        self, caller: Caller, opening: Opening | None = None, session: str | None = None
    ) -> tuple[str, bytes]:
        """A new session's id, and its greeting as JSON. A given id must be as hard to guess as ours."""
        caller.access.sessions.spend(caller.client)
        session, place = session or _new_id(), opening.location if opening else None
        languages = (opening.language, opening.first_language) if opening else ()
        location = (place.lat, place.lon) if place else None
        state, greeting = self.worker.guide.greet(session, location, *languages)
        reply = encode(greeting)
        row = _row(session, state, 0, b"null", b"[]", reply, "")
        stored = Session(session, row.at, caller.anonymous, trial=bool(opening and opening.trial))
        self._admit()
        try:
            await self.worker.journal.append(Entry(row, stored))
        finally:
            self._pending -= 1
        self._queue(session).latest = _Latest(state, row.at, row.size, row.said or "")
        SESSIONS.inc()
        return session, reply

    async def answer(
        self,
        caller: Caller,
        session: str,
        body: bytes,
        *,
        turn: Turn | None = None,
        extra: Mapping[str, object] | None = None,
    ) -> bytes | None:
        """The Reply to a Turn, both as JSON; or None for a recogniser's partial result, which is no turn.

        `turn` is the body, if it has been validated already. The fields of `extra` are stored and sent as
        part of the Reply. The caller is charged for what is stored.
        """
        arrived = time.monotonic()
        self._admit()
        try:
            given = await self.worker.compute(len(body), _read, body, turn, extra or {})
            if given is None:
                await self._check_alive(session)
                return None
            queue = self._queue(session)
            async with queue.lock:
                while time.monotonic() - arrived < 2 * self.worker.settings.db_timeout_seconds:
                    if reply := await self._attempt(caller, session, queue, given, arrived):
                        return reply
            raise overloaded()
        finally:
            self._pending -= 1

    def guide_for(self, caller: Caller) -> Guide:
        guide, settings = self.worker.guide, self.worker.settings
        return (
            exploring(guide, settings.learn_exploration) if settings.learns_from(caller.anonymous) else guide
        )

    def forget(self, session: str) -> None:
        """Free what is remembered of a call. It can still go on, from the database."""
        self._queues.pop(session, None)

    async def last_turn(self, session: str) -> StoredTurn:
        """From the database, since another worker may have answered since this one did."""
        row = await self.worker.database.run(self.worker.sessions.turn, _checked(session))
        if row is None or self._expired(row.at):
            self.forget(session)
            raise _no_session()
        return row

    async def rate(self, session: str, success: bool) -> None:
        await self.last_turn(session)
        await self.worker.database.run(self.worker.sessions.rate, session, success, time.time())
        VERDICTS.labels(str(success).lower()).inc()

    async def erase(self, session: str) -> None:
        """An expired session can be erased too, for its transcript is still there."""
        self.forget(session)
        if not await self.worker.database.run(self.worker.eraser.erase, _checked(session)):
            raise _no_session()

    async def _attempt(
        self, caller: Caller, session: str, queue: _TurnQueue, given: _Input, arrived: float
    ) -> bytes | None:
        """The reply, or None if another worker got there first."""
        number, latest = given.turn.turn, queue.latest
        queue.latest = None  # it stays unknown if the commit fails, or its outcome is lost
        if latest is None or number not in (None, latest.state.turn + 1) or self._expired(latest.at):
            row = await self.last_turn(session)
            latest = _Latest(State.decode(row.state), row.at, row.size, row.said or "")
            if number not in (None, row.turn + 1):
                return await self._repeat(row, given)
        compute = self.worker.compute_in_thread if given.utterance.has_words else self.worker.compute
        state, reply, entry = await compute(len(given.body), self._step, caller, session, latest, given)
        row = entry.turn
        caller.charge_bytes(row.size - latest.size)
        if not await self.worker.journal.append(entry):
            return None
        queue.latest = _Latest(state, row.at, row.size, row.said or "")
        if state.said.is_goodbye:
            self.forget(session)
        seconds = time.monotonic() - arrived
        TURNS.inc()
        TURN_SECONDS.observe(seconds)
        log(logging.DEBUG, "turn", session=session[-6:], turn=row.turn, seconds=seconds)
        return reply

    def _step(
        self, caller: Caller, session: str, latest: _Latest, given: _Input
    ) -> tuple[State, bytes, Entry]:
        if latest.state.turn >= MAX_TURNS:
            raise TooLargeError(f"session: has reached the limit of {MAX_TURNS} turns; start a new one")
        guide = self.guide_for(caller)
        step = guide.step(
            latest.state, given.utterance, given.system_acts, given.turn.time(), given.turn.language
        )
        fields = guide.reply(step, session, given.turn.explain)
        reply = encode({**fields, "warnings": _first_few(fields["warnings"]), **given.extra})
        said = latest.state.said.acts if given.system_acts is None else given.system_acts
        understood = step.understood
        heard = encode(Exchange(said, understood.hypotheses, given.utterance.source, understood.unknown))
        row = _row(session, step.state, latest.size, given.body, heard, reply, what_was_said(given.utterance))
        if row.size > MAX_SESSION_BYTES:
            raise TooLargeError("session: this turn would take it over the limit of 16 MiB; start a new one")
        last = latest.state.said
        pending = latest.said if last.suggested or last.postponed else ""
        troubles = troubles_in(row, fields, understood.hypotheses, guide.town.ontology, pending)
        return step.state, reply, Entry(row, None, troubles)

    async def _repeat(self, last: StoredTurn, given: _Input) -> bytes:
        """The stored reply to a turn that was sent before."""
        number, worker = given.turn.turn or 0, self.worker
        if number > last.turn:
            raise ConflictError(f"turn: leaves a gap; the next turn is {last.turn + 1}")
        row = await worker.database.run(worker.sessions.turn, last.session, number)
        if row is None:
            raise _no_session()
        if not await worker.compute(len(row.input), _same_input, row.input.encode(), given):
            raise ConflictError(f"turn: {number} had other input; the next turn is {last.turn + 1}")
        return row.reply.encode()

    async def _check_alive(self, session: str) -> None:
        queue = self._queues.get(session)
        if not (queue and queue.latest) or self._expired(queue.latest.at):
            await self.last_turn(session)

    def _queue(self, session: str) -> _TurnQueue:
        if queue := self._queues.get(session):
            self._queues.move_to_end(session)
            return queue
        queue = self._queues[_checked(session)] = _TurnQueue()
        if len(self._queues) > CACHED_SESSIONS:
            self._queues.popitem(last=False)
        return queue

    def _admit(self) -> None:
        if self._pending >= self.worker.settings.max_pending:
            raise overloaded()
        self._pending += 1

    def _expired(self, at: float) -> bool:
        return time.time() - at > self.worker.settings.idle_seconds


def _first_few(warnings: list[str]) -> list[str]:
    more = len(warnings) - MAX_WARNINGS
    return [*warnings[:MAX_WARNINGS], f"and {more} more"] if more > 0 else warnings


def _read(body: bytes, turn: Turn | None, extra: Mapping[str, object]) -> _Input | None:
    turn = turn or read(Turn, body)
    utterance = turn.utterance()
    return None if utterance is None else _Input(body, extra, turn, utterance, turn.system_acts())


def _same_input(body: bytes, given: _Input) -> bool:
    first = _read(body, None, {})
    return first is not None and (first.utterance, first.system_acts) == (given.utterance, given.system_acts)


def _row(
    session: str, state: State, before: int, body: bytes, heard: bytes, reply: bytes, said: str
) -> StoredTurn:
    parts = (body, heard, reply, state.encode())
    size = before + sum(map(len, parts)) + len(said)
    given, understood, answer, kept = map(bytes.decode, parts)
    return StoredTurn(session, state.turn, time.time(), size, given, understood, answer, kept, said)


def _new_id() -> str:
    """128 random bits. The clock before them keeps calls under way on the last page of each index."""
    return f"{time.time_ns() // 1_000_000:011x}{secrets.token_hex(16)}"


def _checked(session: str) -> str:
    if not _ID.fullmatch(session):
        raise _no_session()
    return session


def _no_session() -> NotFoundError:
    return NotFoundError("session: unknown or expired; start a new one with POST /v1/sessions")


def calls_of(connection: HTTPConnection) -> Calls:
    calls: Calls = connection.app.state.calls
    return calls


async def _these_calls(connection: HTTPConnection) -> Calls:
    return calls_of(connection)


TheseCalls = Annotated[Calls, Depends(_these_calls)]
