"""Sessions and their turns. Every method blocks, and holds no transaction open once it returns."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Table,
    bindparam,
    delete,
    exists,
    func,
    select,
    tuple_,
    update,
)
from sqlalchemy.exc import IntegrityError

from db.tables import sessions, turns
from ontology.acts import Acts
from ontology.hypotheses import Hypothesis, Source

PAGE = 200

_TURNS = select(turns).where(turns.c.session == bindparam("id"))
_LATEST = _TURNS.order_by(turns.c.turn.desc()).limit(1)
_NUMBERED = _TURNS.where(turns.c.turn == bindparam("number"))


class Exchange(NamedTuple):
    """What the tracker was given in one turn."""

    system: Acts = ()  # what the caller was answering
    hypotheses: list[Hypothesis] = []  # noqa: RUF012 - as understood, best first
    source: Source = "hypotheses"
    unknown: Acts = ()  # values that the caller probably said, and the town lacks


class StoredTurn(NamedTuple):
    """A row of `turns`. The last four fields are JSON."""

    session: str
    turn: int
    at: float
    size: int
    input: str
    heard: str
    reply: str
    state: str

    @property
    def exchange(self) -> Exchange:
        return msgspec.json.decode(self.heard, type=Exchange)


class Session(NamedTuple):
    """A row of `sessions`."""

    id: str
    created: float
    anonymous: bool
    success: bool | None = None
    rated: float | None = None


class StoredCall(NamedTuple):
    session: Session
    turns: list[StoredTurn]  # the greeting first, so that a turn's number is its index


class Entry(NamedTuple):
    """A turn to store. A greeting brings its session with it."""

    turn: StoredTurn
    session: Session | None = None


class SessionStore:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def append(self, entries: Sequence[Entry]) -> list[bool]:
        """Commit turns together. False marks one whose number is taken, or whose session has been erased."""
        with suppress(IntegrityError), self.engine.connect() as connection:
            _insert(connection, sessions, [entry.session for entry in entries if entry.session])
            # Writers that take keys in one order cannot deadlock.
            if _insert(connection, turns, sorted([entry.turn for entry in entries])) == len(entries):
                connection.commit()
                return [True] * len(entries)
        half = len(entries) // 2
        return self.append(entries[:half]) + self.append(entries[half:]) if half else [False]

    def turn(self, session: str, number: int | None = None) -> StoredTurn | None:
        """The turn with that number, or else the latest."""
        query = _LATEST if number is None else _NUMBERED
        with self.engine.connect() as connection:
            row = connection.execute(query, {"id": session, "number": number}).first()
        return None if row is None else StoredTurn(*row)

    def call(self, session: str) -> StoredCall | None:
        return next(self._calls(sessions.c.id == session, False), None)

    def calls(
        self, since: float = 0.0, *, rated_since: float | None = None, newest_first: bool = False
    ) -> Iterator[StoredCall]:
        """Stored calls, expired ones too, in the order in which they began. Read a page at a time."""
        wanted = sessions.c.created >= since
        if rated_since is not None:
            wanted &= sessions.c.rated > rated_since
        return self._calls(wanted, newest_first)

    def rate(self, session: str, success: bool, now: float) -> None:
        """A session has one verdict: a second takes the place of the first."""
        verdict = {"success": success, "rated": func.coalesce(sessions.c.rated, now)}
        with self.engine.begin() as connection:
            connection.execute(update(sessions).where(sessions.c.id == session).values(verdict))

    def erase(self, session: str) -> bool:
        return bool(self._erase(sessions.c.id == session))

    def purge(self, before: float) -> int:
        """Erase up to a page of the sessions that have had no turn since `before`."""
        old = sessions.alias()
        active = exists().where(turns.c.session == old.c.id, turns.c.at >= before)
        page = select(old.c.id).where(old.c.created < before, ~active).limit(PAGE)
        with self.engine.connect() as connection:
            ids = connection.scalars(page).all()
        return self._erase(sessions.c.id.in_(ids)) if ids else 0

    def check(self) -> None:
        """Fail unless a turn could get the write lock now. Changes nothing."""
        with self.engine.begin() as connection:
            connection.execute(delete(turns).where(turns.c.session == ""))

    def _erase(self, which: ColumnElement[bool]) -> int:
        with self.engine.connect() as connection:
            count = connection.execute(delete(sessions).where(which)).rowcount
            connection.commit()
            if count and connection.dialect.name == "sqlite":
                _empty_log(connection)
        return count

    def _calls(self, wanted: ColumnElement[bool], newest_first: bool) -> Iterator[StoredCall]:
        key = (sessions.c.created, sessions.c.id)
        order = [column.desc() for column in key] if newest_first else key
        page = first = select(sessions).where(wanted).order_by(*order).limit(PAGE)
        while True:
            with self.engine.connect() as connection:
                calls = {row.id: StoredCall(Session(*row), []) for row in connection.execute(page)}
                theirs = select(turns).where(turns.c.session.in_(calls)).order_by(*turns.primary_key)
                for row in connection.execute(theirs):
                    calls[row.session].turns.append(StoredTurn(*row))
            yield from (call for call in calls.values() if call.turns)
            if len(calls) < PAGE:
                return
            last = calls.popitem()[1].session
            edge = (last.created, last.id)
            page = first.where(tuple_(*key) < edge if newest_first else tuple_(*key) > edge)


def _insert(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> int:
    """How many rows were new. A taken key raises no error, or PostgreSQL would log the session's id.

    It is one statement, since the driver gives up the GIL or visits the network for each. SQLAlchemy would
    compile it anew every time, at more than the cost of the turns.
    """
    if not rows:
        return 0
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    values = ",".join([f"({','.join([mark] * len(rows[0]))})"] * len(rows))
    sql = f"INSERT INTO {table.name} ({','.join(table.c.keys())}) VALUES {values} ON CONFLICT DO NOTHING"
    return connection.exec_driver_sql(sql, tuple(chain.from_iterable(rows))).rowcount


def _empty_log(connection: Connection) -> None:
    """Erased words linger in SQLite's write-ahead log. Writers wait meanwhile, so give way to a reader."""
    patience = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
    connection.exec_driver_sql("PRAGMA busy_timeout = 100")
    try:
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience}")
