"""Figures about stored calls. A session in which the caller never spoke is not a call. Everything blocks."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Engine, Select, case, func, or_, select

from db.sessions import Session, StoredTurn
from db.tables import sessions, turns


class Period(NamedTuple):
    calls: int = 0
    turns: int = 0
    rated: int = 0
    succeeded: int = 0


class Outline(NamedTuple):
    session: Session
    turns: int
    opening: str  # the first turn's input, as JSON


def periods(engine: Engine, since: float, step: float) -> dict[int, Period]:
    """Totals by the number of whole steps from `since` to the start of the call."""
    number = func.floor((sessions.c.created - since) / step).label("number")
    calls = _calls(number, sessions.c.success).where(sessions.c.created >= since).subquery()
    query = select(
        calls.c.number,
        func.count(),
        func.sum(calls.c.length),
        func.count(calls.c.success),
        func.count(case((calls.c.success, 1))),
    ).group_by(calls.c.number)
    with engine.connect() as connection:
        return {int(at): Period(*map(int, totals)) for at, *totals in connection.execute(query)}


def outlines(engine: Engine, before: float, limit: int) -> list[Outline]:
    """The latest calls that began before a time, newest first."""
    query = _calls(sessions, turns.c.input).where(sessions.c.created < before)
    with engine.connect() as connection:
        rows: Sequence[Any] = connection.execute(query.order_by(sessions.c.created.desc()).limit(limit)).all()
    return [Outline(Session(*session), length, opening) for length, *session, opening in rows]


def turns_replying(engine: Engine, texts: list[str], since: float, calls: int) -> Iterator[StoredTurn]:
    """The turns of the latest calls whose reply, as JSON, holds one of the texts."""
    latest = _calls(sessions.c.id).where(sessions.c.created >= since).order_by(sessions.c.created.desc())
    ids = select(latest.limit(calls).subquery().c.id)
    query = select(turns).where(turns.c.session.in_(ids), or_(*map(turns.c.reply.contains, texts)))
    with engine.connect() as connection:
        yield from (StoredTurn(*row) for row in connection.execute(query.execution_options(yield_per=100)))


def _calls(*columns: Any) -> Select[Any]:
    """Each call's length, then the columns, which may be of its session or its first turn."""
    later = turns.alias()
    length = select(func.max(later.c.turn)).where(later.c.session == sessions.c.id).scalar_subquery()
    spoken = sessions.join(turns, (turns.c.session == sessions.c.id) & (turns.c.turn == 1))
    return select(length.label("length"), *columns).select_from(spoken)
