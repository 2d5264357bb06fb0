"""`buds chat --voice`: a call through the microphone and loudspeaker, or from recordings."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from buds.conversation import Conversation
from dialogue.reply import Reply
from ontology.errors import BadFileError, BudsError, UnavailableError
from server.settings import read_settings
from speech.audio import RATE, Samples
from speech.line import Line
from speech.playback import LEAD, Event
from speech.recognition import Recognition
from speech.voice import Voice

_BLOCK = RATE // 50  # samples


class SpokenChat:
    """`show` prints a Reply. The models are those that the server's settings name."""

    def __init__(self, call: Conversation, show: Callable[[Reply], None]) -> None:
        settings = read_settings()
        self._voice = Voice(settings.whisper, settings.voices)
        self._pause = settings.voice_pause
        self._call, self._show = call, show
        self._unplayed = bytearray()
        self._over = asyncio.Event()

    async def through_files(self, files: list[Path]) -> None:
        """Each file is one utterance. All are read first, so a bad one stops nothing half way."""
        recordings = [self._read(file) for file in files]
        self._show(self._call.reply)
        for file, recording in zip(files, recordings, strict=True):
            heard = await self.recognise(recording)
            if not heard.transcripts:
                typer.secho(f"No words were heard in {file}.", dim=True)
            elif (await self.answer(heard))["done"]:
                return

    async def through_microphone(self) -> None:
        line = Line(self._voice, self, self, self._pause)
        loop = asyncio.get_running_loop()

        def exchange(heard: Any, to_play: Any, *_: object) -> None:
            """Runs on PortAudio's thread, for each block."""
            asyncio.run_coroutine_threadsafe(line.hear(bytes(heard)), loop)
            sound = self._unplayed[: len(to_play)]
            del self._unplayed[: len(sound)]
            to_play[:] = sound.ljust(len(to_play), b"\0")

        with _sound_card(exchange):
            typer.secho("Speak when you like. Say goodbye, or press Ctrl+C, to leave.", dim=True)
            self._show(self._call.reply)
            async with asyncio.TaskGroup() as tasks:
                listening = tasks.create_task(line.run())
                line.say(self._call.reply)
                await self._over.wait()
                listening.cancel()

    async def recognise(self, utterance: Samples) -> Recognition:
        reply = self._call.reply
        goals = reply["belief"]["goals"] if "belief" in reply else {}
        return await self._voice.recognise(utterance, self._call.guide.town, reply, goals)

    async def prepare(self, heard: Recognition) -> None:
        """One visitor at a terminal can wait for the synthesiser."""

    async def answer(self, heard: Recognition) -> Reply:
        typer.echo(f"you> {heard.text}")
        self._show(reply := self._call.say(**heard.as_turn(), explain=True))
        if reply["done"] and reply["language"] not in self._voice.languages:
            self._over.set()
        return reply

    async def play(self, pcm: bytes) -> None:
        self._unplayed += pcm

    async def tell(self, event: Event) -> None:
        if event is Event.INTERRUPTED:
            self._unplayed.clear()
        elif event is Event.SOUND_ENDED and self._call.reply["done"]:
            await asyncio.sleep(LEAD)
            self._over.set()

    async def refuse(self, error: Exception) -> None:
        if not isinstance(error, BudsError):
            raise error
        typer.secho(str(error), fg="red")

    def _read(self, file: Path) -> Samples:
        try:
            return self._voice.read(file.read_bytes())
        except BudsError as error:
            raise BadFileError(f"{file}: {error}") from None


def _sound_card(exchange: Callable[..., None]) -> Any:
    try:
        import sounddevice
    except OSError:
        raise UnavailableError("a microphone needs PortAudio; on Debian, install libportaudio2") from None
    try:
        return sounddevice.RawStream(RATE, _BLOCK, channels=1, dtype="int16", callback=exchange)
    except sounddevice.PortAudioError as error:
        raise UnavailableError(
            f"cannot open a microphone and loudspeaker ({error}); name WAV files instead"
        ) from None
