"""uvicorn's protocols, with the limits that they lack against clients who stall, flood or never read."""

import asyncio

from uvicorn._types import ASGIReceiveEvent
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from server.routes.websocket import RESTARTING

MAX_HEAD = 2**16
MAX_PIPELINED = 64
SLICE = 4096


class Http(HttpToolsProtocol):
    """uvicorn would wait for ever on a silent client, and keep any amount of headers and queued requests."""

    _arriving = False
    _head: int | None = None  # its size so far, while it is incomplete

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def data_received(self, data: bytes) -> None:
        all_head = self._head is not None or not self._arriving
        super().data_received(data)
        if self._head is not None and all_head:
            self._head += len(data)
            if self._head > MAX_HEAD and not self.transport.is_closing():
                self.send_400_response("The request's headers are over the limit of 64 KiB.")
        if self._arriving or self.cycle is None or self.cycle.response_complete or self.flow.write_paused:
            self._start_timer()

    def on_message_begin(self) -> None:
        if len(self.pipeline) >= MAX_PIPELINED:
            raise OverflowError  # uvicorn answers any failure of the parser with 400, and closes
        self._arriving, self._head = True, 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._arriving = False
        super().on_message_complete()

    def handle_websocket_upgrade(self) -> None:
        super().handle_websocket_upgrade()
        del self.parser  # it refers back to us, and cycles wait for the collector

    def pause_writing(self) -> None:
        super().pause_writing()
        self._start_timer()

    def timeout_keep_alive_handler(self) -> None:
        self.transport.abort()  # `close` would wait for the client to read

    def _start_timer(self) -> None:
        self._unset_keepalive_if_required()
        if self.transport.get_protocol() is self:  # and not a websocket by now
            self.timeout_keep_alive_task = self.loop.call_later(self.timeout_keep_alive, self.transport.abort)


class WebSocket(WebSocketsSansIOProtocol):
    """uvicorn would parse and queue all that one read brings, which can be 40,000 frames.

    This parses a slice at a time, and only while the endpoint is waiting and the client is reading.
    """

    _backlog = b""
    _reaper: asyncio.TimerHandle | None = None

    def data_received(self, data: bytes) -> None:
        self._backlog += data
        self._parse_some()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.conn.parser.close()  # another cycle

    async def receive(self) -> ASGIReceiveEvent:
        if self._backlog and self.queue.empty():
            self.loop.call_soon(self._parse_some)
        return await self.queue.get()

    def send_receive_event_to_app(self) -> None:
        """Always bytes, so that bad UTF-8 is refused like any other bad JSON."""
        data, self.frames = b"".join(self.frames), []
        if not self.close_sent:
            self.queue.put_nowait({"type": "websocket.receive", "bytes": data})

    def pause_writing(self) -> None:
        super().pause_writing()
        self._reaper = self.loop.call_later(self.config.timeout_keep_alive, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._reaper:
            self._reaper.cancel()
        self.loop.call_soon(self._parse_some)

    def shutdown(self) -> None:
        """uvicorn would close at once. Let the endpoint answer the turns that it has, and then close."""
        self.queue.put_nowait({"type": "websocket.disconnect", "code": RESTARTING})
        self.close_timeout = 1.0

    def _parse_some(self) -> None:
        if self.transport.is_closing() or not self._backlog:
            return
        if wanted := self.writable.is_set() and (self.queue.empty() or self.close_sent):
            piece, self._backlog = self._backlog[:SLICE], self._backlog[SLICE:]
            super().data_received(piece)
        if not self._backlog:
            self.transport.resume_reading()
            return
        self.transport.pause_reading()
        if wanted:
            self.loop.call_soon(self._parse_some)
