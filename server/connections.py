"""The limits that uvicorn's connections lack. Each is kept because a check in `bench/faults` needs it."""

import asyncio
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from server.protocol import RESTARTING

SLICE_BYTES = 4096
REST_SECONDS = 0.005  # between the messages of a client that sends them faster than they are answered


class HttpConnection(H11Protocol):
    """Drops a client that neither sends nor reads. uvicorn times only the pause between two requests."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._active_at = self.loop.time()
        self._drop_if_idle()

    def connection_lost(self, exc: Exception | None) -> None:
        self._watchdog.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._active_at = self.loop.time()
        super().data_received(data)
        if self.transport.get_protocol() is not self:  # it has become a websocket
            self._watchdog.cancel()

    def resume_writing(self) -> None:
        self._active_at = self.loop.time()
        super().resume_writing()

    def on_response_complete(self) -> None:
        """A client that sends requests without waiting has the next one read after a rest."""
        if self.conn.trailing_data[0]:
            self.loop.call_later(REST_SECONDS, super().on_response_complete)
        else:
            super().on_response_complete()

    def _is_answering(self) -> bool:
        """Whether it is the client who is waiting."""
        asked = self.cycle is not None and not self.cycle.more_body and not self.cycle.response_complete
        return asked and not self.transport.get_write_buffer_size()

    def _drop_if_idle(self) -> None:
        if self._is_answering():
            self._active_at = self.loop.time()
        deadline = self._active_at + self.config.timeout_keep_alive
        if self.loop.time() < deadline:
            self._watchdog = self.loop.call_at(deadline, self._drop_if_idle)
        elif self.transport.get_protocol() is self:
            self.transport.abort()  # `close` would wait for the client to read


class WebSocketConnection(WebSocketsSansIOProtocol):
    """uvicorn would parse and queue all that one read brings, which can be 40,000 frames.

    This parses a slice at a time, and only while the endpoint is waiting and the client is reading.
    """

    _backlog = b""
    _was_pinged = False  # by the slice that was last parsed
    _reaper: asyncio.TimerHandle | None = None

    def data_received(self, data: bytes) -> None:
        self._backlog += data
        self._parse_some()

    async def receive(self) -> Any:
        # With no rest, one flood keeps the worker busy, and each commit must then wait for the GIL.
        if self.queue.qsize() > 1 and self.curr_msg_data_type == "text":
            await asyncio.sleep(REST_SECONDS)
        if self._backlog and self.queue.empty():
            self.loop.call_soon(self._parse_some)
        return await self.queue.get()

    async def send(self, message: Any) -> None:
        """Once uvicorn has given up on a client, it would take the endpoint's next reply for a bug."""
        await self.writable.wait()
        if self.close_sent and self.transport.is_closing():
            raise ConnectionResetError
        await super().send(message)
        if self.close_sent:
            self._parse_some()  # the client's answer to a close may lie behind unread frames

    def send_receive_event_to_app(self) -> None:
        """Bad UTF-8 goes through, to be refused like any bad JSON. uvicorn would log an error and close."""
        data, self.frames = b"".join(self.frames), []
        if self.close_sent:
            return
        if self.curr_msg_data_type == "text":
            self.queue.put_nowait(
                {"type": "websocket.receive", "text": data.decode(errors="surrogateescape")}
            )
        else:
            self.queue.put_nowait({"type": "websocket.receive", "bytes": data})

    def handle_ping(self) -> None:
        self._was_pinged = True
        super().handle_ping()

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
            piece, self._backlog = self._backlog[:SLICE_BYTES], self._backlog[SLICE_BYTES:]
            self._was_pinged = False
            super().data_received(piece)
        if not self._backlog:
            self.transport.resume_reading()
            return
        self.transport.pause_reading()
        if wanted:
            self.loop.call_later(REST_SECONDS if self._was_pinged else 0, self._parse_some)
