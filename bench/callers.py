"""Callers light enough to keep a server busy from one core."""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Any

from websockets.asyncio.client import connect

from bench.workloads import Dialogue

Ask = Callable[[str], Awaitable[dict[str, Any]]]


class RefusedError(Exception):
    """Holds the server's error code."""


def _reply(message: str | bytes) -> dict[str, Any]:
    reply: dict[str, Any] = json.loads(message)
    if "error" in reply:
        raise RefusedError(reply["error"]["code"])
    return reply


class HttpConnection:
    """Just enough HTTP/1.1. httpx would cost several times what the server does."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer

    async def post(self, path: str, body: str = "") -> dict[str, Any]:
        head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        self.writer.write(f"{head}Content-Length: {len(body.encode())}\r\n\r\n{body}".encode())
        answer = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        length = int(answer.partition(b"content-length:")[2].partition(b"\r")[0])
        return _reply(await self.reader.readexactly(length))


@asynccontextmanager
async def http_connection(port: int) -> AsyncIterator[HttpConnection]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        yield HttpConnection(reader, writer)
    finally:
        writer.close()


@asynccontextmanager
async def over_http(port: int, session: str = "") -> AsyncIterator[tuple[str, Ask]]:
    """A new connection, and a new session unless one is given."""
    async with http_connection(port) as connection:
        session = session or (await connection.post("/v1/sessions"))["session"]
        yield session, lambda turn: connection.post(f"/v1/sessions/{session}/turns", turn)


@asynccontextmanager
async def over_websocket(port: int, session: str = "") -> AsyncIterator[tuple[str, Ask]]:
    url = f"ws://127.0.0.1:{port}/v1/ws" + (f"?session={session}" if session else "")
    async with connect(url, compression=None, ping_interval=None, proxy=None, close_timeout=1) as socket:

        async def ask(turn: str) -> dict[str, Any]:
            await socket.send(turn)
            return _reply(await socket.recv())

        yield _reply(await socket.recv())["session"], ask


TRANSPORTS = {"websocket": over_websocket, "http": over_http}


async def speak(
    port: int, transport: str, calls: Iterable[Dialogue], callers: int, pause: float = 0
) -> list[float]:
    """Work through the calls, `callers` at a time. Gives each turn's seconds; any error stops the run."""
    queue, seconds = iter(calls), []

    async def caller() -> None:
        await asyncio.sleep(random.uniform(0, pause))
        for call in queue:
            async with TRANSPORTS[transport](port) as (_, ask):
                for turn in call:
                    began = time.perf_counter()
                    await ask(turn)
                    seconds.append(time.perf_counter() - began)
                    if pause:
                        await asyncio.sleep(random.uniform(0, 2 * pause))

    await asyncio.gather(*(caller() for _ in range(callers)))
    return seconds


def p99_ms(seconds: list[float]) -> float:
    return 1000 * sorted(seconds)[int(len(seconds) * 0.99)]
