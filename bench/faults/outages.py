"""The database is locked, stopped, frozen or full, and then well again."""

import os
import shutil
import signal
import sqlite3
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from bench.faults.ledger import CannotRunError, Ledger, assert_clean_log, cluster
from bench.services import Server, seeded, wait_until
from db.database import open_database

Outage = AbstractContextManager[object]


def _survive(folder: Path, database: str, outages: dict[str, Outage]) -> str:
    """One server lives through them all."""
    seen = []
    with Server(folder, db=database) as server, Ledger(server.port) as ledger:
        for name, outage in outages.items():
            with outage:
                _expect_refusals(server, ledger, probe_sees_it=name != "full")
            seen.append(f"{name}: 503, back in {ledger.wait_for_turns():.1f} s")
            wait_until(server.is_ready)
    assert "dropped" not in ledger.setbacks, ledger.setbacks
    assert_clean_log(server)
    return f"{'; '.join(seen)}; {ledger.audit(database)}"


def _expect_refusals(server: Server, ledger: Ledger, probe_sees_it: bool) -> None:
    before = ledger.setbacks["unavailable"]
    wait_until(lambda: ledger.setbacks["unavailable"] >= before + 16, 60)
    assert server.http.get("/healthz").is_success
    if probe_sees_it:
        for response in (server.http.post("/v1/sessions"), server.http.get("/readyz")):
            assert (response.status_code, response.headers["Retry-After"]) == (503, "1")


@contextmanager
def _between(begin: Callable[[], object], end: Callable[[], object]) -> Iterator[None]:
    begin()
    try:
        yield
    finally:
        end()


def sqlite_outages(folder: Path, _scale: float) -> str:
    database = seeded(folder / "buds.db")
    with closing(sqlite3.connect(database, timeout=30)) as rival:
        return _survive(
            folder, database, {"locked": _between(lambda: rival.execute("BEGIN EXCLUSIVE"), rival.rollback)}
        )


def postgres_outages(folder: Path, _scale: float) -> str:
    with cluster() as postgres:
        database = seeded(postgres.new_database())
        rival = open_database(database).connect()
        outages: dict[str, Outage] = {
            "locked": _between(lambda: rival.exec_driver_sql("LOCK TABLE turns"), rival.close),
            "stopped": _between(postgres.stop, postgres.start),
            "killed": _between(postgres.kill, postgres.start),
            "frozen": _between(
                lambda: postgres.signal_all(signal.SIGSTOP), lambda: postgres.signal_all(signal.SIGCONT)
            ),
        }
        return _survive(folder, database, outages)


def full_disks(folder: Path, _scale: float) -> str:
    """PostgreSQL's tables are on the small disk, but not its own log: if that fills, it shuts down."""
    folder.chmod(0o755)
    with _small_disk(folder / "sqlite") as disk:
        on_sqlite = _survive(folder, seeded(disk / "buds.db"), {"full": _filled(disk)})
    with _small_disk(folder / "postgres") as disk, cluster() as postgres:
        database = postgres.new_database()
        shutil.chown(disk, postgres.user)
        with open_database(database).connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql(f"CREATE TABLESPACE small LOCATION '{disk}'")
            connection.exec_driver_sql("ALTER TABLE turns SET TABLESPACE small")
        return f"SQLite {on_sqlite}. PostgreSQL {_survive(folder, seeded(database), {'full': _filled(disk)})}"


@contextmanager
def _small_disk(path: Path) -> Iterator[Path]:
    path.mkdir()
    if os.geteuid() or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", path]).returncode:
        raise CannotRunError("a small disk is a tmpfs, and only root can mount one")
    try:
        yield path
    finally:
        subprocess.run(["umount", "--lazy", path], check=True)


def _filled(disk: Path) -> Outage:
    def fill() -> None:
        with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
            for _ in range(2**15):
                ballast.write(bytes(4096))

    return _between(fill, (disk / "ballast").unlink)
