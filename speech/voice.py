"""The models, shared by every call in a process, and the threads that run them."""

import asyncio
import threading
from collections.abc import AsyncIterator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from itertools import zip_longest

import numpy as np

from db.town import Town
from dialogue.reply import Reply
from ontology.errors import UnavailableError
from ontology.schema import Ontology
from speech.activity import speech_in
from speech.audio import RATE, Samples
from speech.codecs import read_audio
from speech.defaults import QUEUE, THREADS, VOICES, WHISPER
from speech.hints import Goals, Hints, TownHints
from speech.models import voice_files, whisper_folder
from speech.recogniser import Recogniser
from speech.recognition import Recognition
from speech.sentences import split_for_speaking
from speech.synthesiser import Synthesiser

_CACHED_SENTENCES = 256  # of about 100 kB each


class Voice:
    """Loading it downloads the models that are not on this machine yet."""

    def __init__(
        self,
        whisper: str = WHISPER,
        voices: Iterable[str] = VOICES,
        threads: int = THREADS,
        queue: int = QUEUE,
    ) -> None:
        self._recogniser = Recogniser(whisper_folder(whisper), threads)
        self._synthesiser = Synthesiser(voice_files(voices))
        self._listening = ThreadPoolExecutor(threads, "recognition")
        self._speaking = ThreadPoolExecutor(threads, "synthesis")
        self._queue_room = threading.Semaphore(threads + queue)
        self._sound_of = lru_cache(_CACHED_SENTENCES)(self._start_synthesis)
        self._town_hints: TownHints | None = None
        self._warm_up()

    @property
    def languages(self) -> list[str]:
        """Those that it can speak."""
        return self._synthesiser.languages

    @staticmethod
    def read(file: bytes) -> Samples:
        return read_audio(file)

    async def recognise(self, recording: Samples, town: Town, last: Reply, goals: Goals) -> Recognition:
        """What was said in answer to `last`, by a visitor who is believed to have these goals.

        Raises UnavailableError at once if the queue is full. Cancelling it gives up its place.
        """
        if not self._queue_room.acquire(blocking=False):
            raise UnavailableError("too many people are speaking at once; try again in a moment")
        job = self._listening.submit(self._recognise, recording, town, last, goals)
        job.add_done_callback(lambda _: self._queue_room.release())
        return await asyncio.wrap_future(job)

    def prepare(self, reply: Reply) -> None:
        """Starts on the first sentence of a Reply that will probably be spoken."""
        if (language := reply["language"]) in self.languages:
            for sentence in split_for_speaking(reply["speech"])[:1]:
                self._sound_of(sentence, language)

    async def speak(self, sentences: list[str], language: str) -> AsyncIterator[bytes]:
        """Each sentence's 16-bit samples. Only the next is made ahead, so calls take turns."""
        for sentence, following in zip_longest(sentences, sentences[1:]):
            sound = await asyncio.shield(asyncio.wrap_future(self._sound_of(sentence, language)))
            if following:
                self._sound_of(following, language)
            yield sound

    def _recognise(self, recording: Samples, town: Town, last: Reply, goals: Goals) -> Recognition:
        hints = self._town_hints
        if hints is None or hints.town is not town:
            hints = self._town_hints = TownHints(town)
        return self._recogniser.recognise(speech_in(recording), hints.after(last, goals))

    def _start_synthesis(self, sentence: str, language: str) -> Future[bytes]:
        return self._speaking.submit(self._synthesiser.synthesise, sentence, language)

    def _warm_up(self) -> None:
        """A model's first run is several times slower than the rest."""
        silence = np.zeros(RATE, np.float32)
        speech_in(silence)
        self._recogniser.recognise(silence, Hints(Ontology(())))
        for language in self.languages:
            self._synthesiser.synthesise("OK.", language)
