"""Many clients, and clients who behave badly, must not harm the callers who are talking."""

import asyncio
import gc
import socket
from contextlib import AsyncExitStack, ExitStack, suppress
from pathlib import Path

import uvloop

from bench.callers import http_connection, over_websocket, p99_ms, speak
from bench.faults.ledger import assert_clean_log
from bench.services import Server, wait_until
from bench.workloads import dialogues
from db.demo import demo_town
from server.calls import CACHED_SESSIONS

MOST_P99_MS = 50
_HANDSHAKE = (
    b"GET /v1/ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


async def bystanders(server: Server, seconds: float) -> float:
    """The p99 in ms of 64 callers who each take a turn every quarter of a second."""
    calls = dialogues(demo_town(), 32 * max(1, round(seconds / 2)))
    gc.disable()  # a pause in this process would be counted against the server
    try:
        taken = await asyncio.gather(
            *(speak(server.port, kind, calls, 32, 0.25) for kind in ("websocket", "http"))
        )
    finally:
        gc.enable()
    return p99_ms(taken[0] + taken[1])


def open_socket(server: Server) -> socket.socket:
    raw = socket.create_connection(("127.0.0.1", server.port), 30)
    raw.sendall(_HANDSHAKE)
    assert raw.recv(4096).startswith(b"HTTP/1.1 101")
    return raw


def frame(payload: bytes, opcode: int = 1) -> bytes:
    """A short frame, masked with zeros."""
    return bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload


def open_sockets(folder: Path, scale: float) -> str:
    count, first_turn = round(10_000 * scale), dialogues(demo_town(), 1)[0][0]

    async def crowd(server: Server) -> tuple[float, float, float]:
        calm = await bystanders(server, 6 * scale)
        before, asks = server.memory(), []
        async with AsyncExitStack() as stack:

            async def join() -> None:
                for _ in range(count // 50):
                    asks.append(ask := (await stack.enter_async_context(over_websocket(server.port)))[1])
                    await ask(first_turn)

            await asyncio.gather(*(join() for _ in range(50)))
            assert server.metric("buds_websockets") == count
            p99 = await bystanders(server, 30 * scale)  # long enough for every socket to be pinged
            each = (server.memory() - before) / count / 1000
            for ask in asks[::10]:
                await ask('{"text": "hello"}')
            return each, p99, calm

    with Server(folder) as server:
        each, p99, calm = uvloop.run(crowd(server))
    assert_clean_log(server)
    seen = f"{count:,} websockets at {each:.0f} kB each; callers' p99 {p99:.0f} ms, against {calm:.0f} alone"
    assert each < 60 and p99 < MOST_P99_MS, seen
    return seen


def rude_clients(folder: Path, scale: float) -> str:
    """Some stall in mid-request. Others send turns, nonsense, pings or requests flat out and never read."""
    halves = [
        b"",
        b"GET / HT",
        b"POST /v1/decode HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n{",
    ]
    floods = [frame(b'{"text": "hello", "explain": true}'), frame(b"{"), frame(bytes(125), opcode=9)]
    timeout = 12

    async def flood(raw: socket.socket, data: bytes) -> None:
        raw.setblocking(False)
        with suppress(OSError, TimeoutError):
            async with asyncio.timeout(10):
                for _ in range(64 * 2**20 // len(data) // 100):
                    await asyncio.get_running_loop().sock_sendall(raw, data * 100)
                    await asyncio.sleep(0)

    async def p99_under_flood(senders: list[tuple[socket.socket, bytes]]) -> float:
        return (await asyncio.gather(bystanders(server, 10), *(flood(*sender) for sender in senders)))[0]

    with Server(folder, client_timeout_seconds=timeout) as server, ExitStack() as stack:
        uvloop.run(bystanders(server, 0))
        before, address = server.memory(), ("127.0.0.1", server.port)
        stalled = [
            stack.enter_context(socket.create_connection(address, 60)) for _ in range(round(900 * scale))
        ]
        for number, raw in enumerate(stalled):
            raw.sendall(halves[number % 3])
        senders = [(stack.enter_context(open_socket(server)), data) for data in floods]
        senders.append(
            (
                stack.enter_context(socket.create_connection(address)),
                b"GET /v1/ontology HTTP/1.1\r\nHost: localhost\r\n\r\n",
            )
        )
        p99 = uvloop.run(p99_under_flood(senders))
        grown = (server.memory() - before) / 1e6
        wait_until(lambda: len(server.family()[0].net_connections()) <= 2, 4 * timeout)
    assert_clean_log(server)
    seen = f"{len(stalled)} stalled and {len(senders)} deaf, all dropped: p99 {p99:.0f} ms, {grown:+.0f} MB"
    assert grown < 50 and p99 < MOST_P99_MS, seen
    return seen


def abandoned_sessions(folder: Path, scale: float) -> str:
    fifth, calls = max(CACHED_SESSIONS + 100, round(20_000 * scale)), dialogues(demo_town(), 500)

    async def abandon(count: int) -> None:
        async with http_connection(server.port) as connection:
            for number in range(count):
                session = (await connection.post("/v1/sessions"))["session"]
                await connection.post(f"/v1/sessions/{session}/turns", calls[number % 500][0])

    async def memory_after_more() -> float:
        await asyncio.gather(*(abandon(fifth // 50) for _ in range(50)))
        return server.memory() / 1e6

    with Server(folder) as server:
        sizes = [uvloop.run(memory_after_more()) for _ in range(5)]
    seen = f"MB after each {fifth:,} sessions: {', '.join(f'{size:.0f}' for size in sizes)}"
    assert sizes[-1] < sizes[0] + 10, seen
    return seen
