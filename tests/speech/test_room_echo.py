"""A line whose guide speaks the same sound every time, and hears it back through a room."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import AsyncMock

import pytest

pytest.importorskip("piper", reason="the voice extra is not installed")

from bench.speakers import LINDA, in_room, spoken
from speech.audio import to_pcm
from speech.line import Line
from speech.playback import Event
from speech.recognition import Recognition

SENTENCES = [
    "Hello, and welcome to the tourist guide.",
    "What are you looking for?",
    "Would you like a phone number?",
]


class SteadyVoice:
    languages = ("en",)

    async def speak(self, sentences, language):
        for sentence in sentences:
            yield to_pcm(spoken(sentence, LINDA))


class DeafCall:
    async def recognise(self, utterance):
        return Recognition([], "en")


def is_interrupted(sentence, heard):
    with ThreadPoolExecutor(1) as thread:  # the browser's tests leave an event loop running in this one
        return thread.submit(asyncio.run, speak_and_listen(sentence, heard)).result()


async def speak_and_listen(sentence, heard):
    client = AsyncMock()
    line = Line(SteadyVoice(), DeafCall(), client, lead=10)
    line.say({"speech": sentence, "language": "en"})
    while not client.tell.called:  # until all of the sound has been sent
        await asyncio.sleep(0)
    await line.hear(to_pcm(heard))
    listening = asyncio.create_task(line.run())
    for _ in range(10):  # the line takes a second of sound at each pass of the loop
        await asyncio.sleep(0)
    listening.cancel()
    return any(told.args == (Event.INTERRUPTED,) for told in client.tell.call_args_list)


@pytest.mark.parametrize("sentence", SENTENCES)
def test_only_a_visitor_stops_the_guide_in_a_room_that_echoes(sentence):
    for room in range(8):
        echo = in_room(spoken(sentence, LINDA), room, decay=2000)
        assert not is_interrupted(sentence, echo)
    visitor = spoken("No, something else.")[: len(echo)]
    echo[: len(visitor)] += visitor
    assert is_interrupted(sentence, echo)
