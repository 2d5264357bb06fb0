"""uvicorn's protocols, with the limits that they lack."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from server.routes.websocket import RESTARTING

MAX_HEAD = 2**16


class Http(HttpToolsProtocol):
    """uvicorn would wait for ever for a request to finish arriving, and keep headers of any size."""

    _arriving = True
    _head: int | None = 0  # its size so far; None once it is whole

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def data_received(self, data: bytes) -> None:
        between_requests = self._head is not None or not self._arriving
        super().data_received(data)
        if self._head is not None and between_requests:
            self._head += len(data)
            if self._head > MAX_HEAD and not self.transport.is_closing():
                self.send_400_response("The request's headers are over the limit of 64 KiB.")
        if self._arriving or self.cycle is None or self.cycle.response_complete:
            self._start_timer()

    def on_message_begin(self) -> None:
        self._arriving, self._head = True, 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._arriving = False
        super().on_message_complete()

    def _start_timer(self) -> None:
        self._unset_keepalive_if_required()
        if self.transport.get_protocol() is self:  # and not a websocket by now
            self.timeout_keep_alive_task = self.loop.call_later(self.timeout_keep_alive, self.transport.abort)


class WebSocket(WebSocketsSansIOProtocol):
    _reaper: asyncio.TimerHandle | None = None

    def pause_writing(self) -> None:
        """The client is not reading. Stop hearing it, or its pings would pile up pongs; in time, drop it."""
        super().pause_writing()
        self.transport.pause_reading()
        self._reaper = self.loop.call_later(self.config.timeout_keep_alive, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._reaper:
            self._reaper.cancel()
        if not self.read_paused:
            self.transport.resume_reading()

    def shutdown(self) -> None:
        """uvicorn would close at once. Let the endpoint answer the turns that it has, and then close."""
        self.queue.put_nowait({"type": "websocket.disconnect", "code": RESTARTING})
        self.close_timeout = 1.0
