"""A live call: sound comes in without a break, and the line finds the turns in it and plays the replies."""

import asyncio
from typing import NamedTuple, Protocol

import numpy as np

from dialogue.reply import Reply
from speech.activity import VoiceDetector
from speech.audio import PCM_BYTES_PER_SECOND, Samples, UtteranceTooLongError, from_pcm, samples_in
from speech.defaults import PAUSE
from speech.echo import is_echo, repeats
from speech.endpointing import CLOSING_PAUSE_SHARE, HESITATION_SECONDS, Boundary, Endpointer, pause_after
from speech.playback import LEAD, Client, Event, Playback
from speech.recognition import Recognition
from speech.voice import Voice

_STALL = 1.0  # seconds with no sound at all, after which an utterance is taken to be over
_ECHO_DELAY = samples_in(3)  # the longest that is looked for at an onset
_BACKLOG = 256  # pieces of sound, of at most a second each


class Call(Protocol):
    """The conversation that a line carries."""

    async def recognise(self, utterance: Samples) -> Recognition: ...

    async def prepare(self, heard: Recognition) -> None:
        """Gets ready to answer, and changes nothing: the visitor may yet go on."""

    async def answer(self, heard: Recognition) -> Reply:
        """Takes the turn, and shows the visitor its Reply."""


class _Draft(NamedTuple):
    """What the utterance is, if the present pause turns out to be its end."""

    heard: Recognition
    is_echo: bool = False

    @property
    def is_turn(self) -> bool:
        return bool(self.heard.transcripts) and not self.is_echo


class Line:
    """Give it sound with `hear` while `run` is running."""

    def __init__(
        self, voice: Voice, call: Call, client: Client, pause: float = PAUSE, lead: float = LEAD
    ) -> None:
        self._call, self._client, self._pause = call, client, pause
        self._playback = Playback(voice, client, lead)
        self._incoming: asyncio.Queue[bytes] = asyncio.Queue(_BACKLOG)
        self._detector = VoiceDetector()
        self._endpointer = Endpointer()
        self._draft: asyncio.Task[_Draft] | None = None
        self._over_guide = False  # whether the utterance began while the guide was speaking
        self._interrupted = False
        # Once a sound that was no turn has stopped the guide, only words can stop it.
        self._stops_only_for_words = False
        self._room_echoes = False

    async def hear(self, pcm: bytes) -> None:
        """Takes 16-bit samples. It waits if the line is far behind."""
        for start in range(0, len(pcm), PCM_BYTES_PER_SECOND):
            await self._incoming.put(pcm[start : start + PCM_BYTES_PER_SECOND])

    def say(self, reply: Reply) -> None:
        self._interrupted, self._stops_only_for_words = False, self._room_echoes
        self._playback.start(reply["speech"], reply["language"])

    async def run(self) -> None:
        """Until it is cancelled."""
        try:
            while True:
                for frame, p_speech in zip(*self._detector.frames(await self._next_sound()), strict=True):
                    await self._take_frame(frame, float(p_speech))
                await asyncio.sleep(0)  # a backlog must not keep the event loop
        finally:
            self._drop_draft()
            self._playback.stop()

    async def _next_sound(self) -> Samples:
        try:
            async with asyncio.timeout(_STALL if self._endpointer.in_utterance else None):
                return from_pcm(await self._incoming.get())
        except TimeoutError:
            return np.zeros(samples_in(self._pause + 2 * HESITATION_SECONDS), np.float32)

    async def _take_frame(self, frame: Samples, p_speech: float) -> None:
        match self._endpointer.push(frame, p_speech):
            case Boundary.STARTED:
                await self._start_utterance()
            case Boundary.PAUSED:
                self._draft = asyncio.create_task(self._recognise(self._endpointer.utterance))
            case Boundary.RESUMED:
                self._drop_draft()
            case Boundary.TOO_LONG:
                self._drop_draft()
                await self._client.refuse(UtteranceTooLongError())
        if self._draft and self._endpointer.has_paused_for(self._pause * CLOSING_PAUSE_SHARE):
            try:
                await self._end_if_finished(await self._draft)
            except Exception as error:
                self._close_utterance()
                await self._client.refuse(error)

    async def _start_utterance(self) -> None:
        playback = self._playback
        # With its lead-in: the onset alone may be one vowel, or only the room's reverberation.
        if playback.may_echo and is_echo(self._endpointer.utterance, playback.played[-_ECHO_DELAY:]):
            self._endpointer.reset()
            return
        self._over_guide = playback.is_playing
        if self._over_guide and playback.has_voice and not self._stops_only_for_words:
            playback.stop()
            self._interrupted = True
            await self._client.tell(Event.INTERRUPTED)
        await self._client.tell(Event.SPEECH_STARTED)

    async def _recognise(self, utterance: Samples) -> _Draft:
        """Any two of three signs make an echo: its time, its words and its waveform."""
        heard = await self._call.recognise(utterance)
        if not heard.transcripts:
            return _Draft(heard)
        signs = self._over_guide + repeats(heard.text, self._playback.text)
        if signs == 2 or (signs and await asyncio.to_thread(is_echo, utterance, self._playback.played)):
            return _Draft(heard, is_echo=True)
        await self._call.prepare(heard)
        return _Draft(heard)

    async def _end_if_finished(self, draft: _Draft) -> None:
        if not draft.is_turn:
            if self._endpointer.has_paused_for(self._pause):
                await self._dismiss(draft)
            return
        if self._playback.is_playing:
            self._playback.stop()
            await self._client.tell(Event.INTERRUPTED)
        if self._endpointer.has_paused_for(pause_after(draft.heard, self._pause)):
            self._close_utterance()
            self.say(await self._call.answer(draft.heard))

    async def _dismiss(self, draft: _Draft) -> None:
        self._close_utterance()
        await self._client.tell(Event.NO_TURN)
        self._room_echoes |= draft.is_echo
        if self._interrupted:
            self._interrupted, self._stops_only_for_words = False, True
            self._playback.resume()

    def _close_utterance(self) -> None:
        self._draft = None
        self._endpointer.reset()

    def _drop_draft(self) -> None:
        if self._draft and not self._draft.cancel() and not self._draft.cancelled():
            self._draft.exception()  # a draft's failure is no news once the visitor has gone on
        self._draft = None
