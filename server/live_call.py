"""A websocket that carries sound: the ends of a `speech.line.Line`, joined to a session and to the socket."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from starlette.websockets import WebSocketDisconnect, WebSocketDisconnected

from dialogue.reply import Reply
from ontology.errors import RateLimitedError
from server.access import Caller
from server.calls import Calls
from server.protocol import SAMPLE_BYTES, Noticed, Replied, ServerEvent, Spoke
from server.spoken_call import SpokenCall, charge_for_sound, decode_reply
from server.wire import refused
from speech.line import Line
from speech.playback import LEAD, Event
from speech.recognition import Recognition

_LEAD_WITH_EVENTS = (
    1.0  # such a client drops its sound when told to, so it can hold enough for a poor network
)
_LEAST_CHARGE = 32  # samples for a frame, so that empty ones are not free
_HUNG_UP = (WebSocketDisconnect, WebSocketDisconnected)  # the second once another task has met the first


class LiveCall(SpokenCall):
    def __init__(
        self,
        calls: Calls,
        caller: Caller,
        session: str,
        send: Callable[[ServerEvent], Awaitable[None]],
        *,
        events: bool,
        explain: bool,
    ) -> None:
        super().__init__(calls, caller, session)
        self._send_event, self._events, self._explain = send, events, explain
        lead = _LEAD_WITH_EVENTS if events else LEAD
        self._line = Line(self.voice, self, self, calls.worker.settings.voice_pause, lead)
        self._refusing = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as tasks:
            listening = tasks.create_task(self._line.run())
            with suppress(*_HUNG_UP):  # or the group would wrap it
                yield
            listening.cancel()

    async def hear(self, pcm: bytes) -> None:
        """Sound past the caller's limit is dropped, with one error for each run of it."""
        try:
            if self._refusing:
                self._caller.access.requests.check(self._caller.client)
            charge_for_sound(self._caller, max(len(pcm) // SAMPLE_BYTES, _LEAST_CHARGE))
        except RateLimitedError as error:
            if not self._refusing:
                await self.refuse(error)
            self._refusing = True
        else:
            self._refusing = False
            await self._line.hear(pcm)

    def say(self, reply: bytes) -> None:
        self._line.say(decode_reply(reply))

    async def answer(self, heard: Recognition) -> Reply:
        # Once begun, the commit goes through even if the socket closes.
        reply = await asyncio.shield(self.take_turn(heard, {"explain": self._explain}))
        await self._send(Replied(reply))
        return decode_reply(reply)

    async def play(self, pcm: bytes) -> None:
        await self._send(Spoke(pcm))

    async def tell(self, event: Event) -> None:
        if self._events:
            await self._send(Noticed(event))

    async def refuse(self, error: Exception) -> None:
        await self._send(refused(error))

    async def _send(self, event: ServerEvent) -> None:
        with suppress(*_HUNG_UP):  # the socket's reader is about to end the call
            await self._send_event(event)
