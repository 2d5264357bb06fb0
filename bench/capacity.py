"""How far one database goes: 64 callers on one worker.

python -m bench.capacity
"""

import tempfile
import time
from pathlib import Path

import uvloop

from bench.callers import speak
from bench.services import Postgres, Server, postgres_programs, seeded
from bench.workloads import dialogues
from db.database import open_database
from db.demo import demo_town

CALLS = 3000
SIZE = {
    "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
    "postgresql": "SELECT pg_database_size(current_database())",
}


def measure(folder: Path, database: str, postgres: Postgres | None = None) -> str:
    engine, calls = open_database(database), dialogues(demo_town(), CALLS)

    def readings() -> list[float]:
        with engine.connect() as connection:
            size = connection.exec_driver_sql(SIZE[engine.name]).scalar_one()
        return [time.monotonic(), size, server.cpu_seconds(), postgres.cpu_seconds() if postgres else 0]

    with Server(folder, db=database) as server:
        before = readings()
        turns = len(uvloop.run(speak(server.port, "websocket", calls, 64)))
        seconds, size, ours, theirs = (
            (new - old) / turns for old, new in zip(before, readings(), strict=True)
        )
        group = turns / server.metric("buds_commits_total")
    cpu = f"{1e6 * ours:.0f} µs of the worker's CPU" + (
        f" and {1e6 * theirs:.0f} µs of its own" if postgres else ""
    )
    rate = f"{1 / seconds:,.0f} turns a second, {group:.0f} to a commit"
    return f"{engine.name}: {rate}; each {size:,.0f} bytes, {cpu}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(measure(Path(scratch), seeded(Path(scratch, "buds.db"))))
        if postgres_programs():
            with Postgres() as cluster:
                print(measure(Path(scratch), seeded(cluster.new_database()), cluster))
