"""One anonymous client spends its allowance on whatever costs the server most."""

import json
import socket
import time
from contextlib import ExitStack
from pathlib import Path

from bench.faults.ledger import assert_clean_log, cluster
from bench.services import Server, seeded

MB = 1e6


def greedy_client(folder: Path, scale: float) -> str:
    with cluster() as postgres:
        databases = {"SQLite": folder / "buds.db", "PostgreSQL": postgres.new_database()}
        return ". ".join(
            f"{name}: {_measure(folder, seeded(where), scale)}" for name, where in databases.items()
        )


def _measure(folder: Path, database: str, scale: float) -> str:
    with Server(folder, db=database, admin_token="admin-secret") as server:
        memory, stored, seconds = _unread(server), _stored(server), _statistics(server, round(1000 * scale))
    assert_clean_log(server)
    seen = (
        f"{memory:+.0f} MB for 100 unread transcripts, {stored:.0f} MB stored, statistics in {seconds:.2f} s"
    )
    assert memory < 100 and stored < 25 and seconds < 1, seen
    return seen


def _unread(server: Server) -> float:
    """The memory taken by a hundred requests for a full session, whose answers are never read."""
    session = server.begin()
    while server.http.post(
        f"/v1/sessions/{session}/turns", content=b'{"text": "hi"}'.ljust(2**20)
    ).is_success:
        pass
    before = most = server.memory()
    request = f"GET /v1/sessions/{session} HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.1\r\n\r\n"
    with ExitStack() as stack:
        for _ in range(100):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(
                request.encode()
            )
        for _ in range(30):
            time.sleep(0.1)
            most = max(most, server.memory())
    return (most - before) / MB


def _stored(server: Server) -> float:
    """The size of the transcripts that turns of unknown slots leave, before the first 429."""
    turn = {"hypotheses": [{"act": "|".join(f"inform(s{n}x{m}=a)" for m in range(32))} for n in range(100)]}
    sessions, status = [server.begin()], 200
    while status != 429:
        path = f"/v1/sessions/{sessions[-1]}/turns"
        status = server.http.post(path, json=turn, headers={"X-Forwarded-For": "192.0.2.2"}).status_code
        if status == 413:
            sessions.append(server.begin())
    return sum(len(server.http.get(f"/v1/sessions/{session}").content) for session in sessions) / MB


def _statistics(server: Server, turns: int) -> float:
    """How long the operator's page waits, after turns of 2,000 bins that mean nothing."""
    body = json.dumps({"confusion_network": [[{"word": "zq"}]] * 2000})
    for _ in range(turns):
        server.http.post(f"/v1/sessions/{server.begin()}/turns", content=body).raise_for_status()
    paths = ("/v1/admin/statistics", "/v1/admin/sessions?limit=100", "/readyz")
    answers = [server.http.get(path, headers=server.admin).raise_for_status() for path in paths]
    return sum(answer.elapsed.total_seconds() for answer in answers)
