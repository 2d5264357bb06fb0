"""Prometheus metrics. Several workers share theirs through files in `PROMETHEUS_MULTIPROC_DIR`."""

import os
from pathlib import Path

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

SHARED = "PROMETHEUS_MULTIPROC_DIR"

SESSIONS = Counter("buds_sessions", "Sessions begun.")
TURNS = Counter("buds_turns", "Turns committed.")
COMMITS = Counter("buds_commits", "Transactions that stored a group of turns.")
VERDICTS = Counter("buds_feedback", "Verdicts received.", ["success"])
ERRORS = Counter("buds_errors", "Requests and frames refused.", ["code"])
SOCKETS = Gauge("buds_websockets", "Open websockets.", multiprocess_mode="livesum")
TURN_SECONDS = Histogram(
    "buds_turn_seconds",
    "From the arrival of a turn to its commit.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)


def exposition() -> bytes:
    if SHARED not in os.environ:
        return generate_latest(REGISTRY)
    _forget_dead_workers(Path(os.environ[SHARED]))
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def _forget_dead_workers(folder: Path) -> None:
    """A worker that was killed had no chance to say that its sockets closed."""
    for file in folder.glob("gauge_live*.db"):
        pid = int(file.stem.rpartition("_")[2])
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            mark_process_dead(pid)  # type: ignore[no-untyped-call]
