"""Sound through the websocket, with the real models. Most is sent faster than it would be spoken."""

import json

import numpy as np
import pytest

pytest.importorskip("piper", reason="the voice extra is not installed")

from bench.services import wait_until
from bench.speakers import LiveCaller, in_room, silence, spoken
from speech.audio import PCM_BYTES_PER_SECOND, RATE, from_pcm

ORDER = "I want a cheap hotel in the north."
END = silence(2)


def reply_to(caller, *sounds):
    caller.send(*sounds, END)
    return caller.next()


def seconds_of_sound(caller):
    return sum(len(pcm) for _, pcm in caller.sound) / PCM_BYTES_PER_SECOND


def sound_of(server, reply):
    path = f"/v1/sessions/{reply['session']}/turns/{reply['turn']}/audio"
    return from_pcm(server.http.get(path).content[44:])


def music():
    time = np.arange(RATE // 4) / RATE
    pitches = 220 * 2 ** (np.random.default_rng(0).choice([0, 2, 4, 7, 9], 16) / 12)
    notes = [
        sum(np.sin(2 * np.pi * f * k * time) / k for k in range(1, 8)) * np.exp(-4 * time) for f in pitches
    ]
    return (np.concatenate(notes) / 5).astype(np.float32)


def cough():
    burst = np.convolve(np.random.default_rng(0).normal(size=5000), np.hanning(12), "same")
    return np.tile(burst * np.exp(-np.arange(5000) / 1500) / 12, 2).astype(np.float32)


def test_a_call_to_a_phone_number(voice_server):
    with LiveCaller(voice_server) as caller:
        assert caller.next()["turn"] == 0
        assert reply_to(caller, spoken(ORDER))["heard"][0]["text"] == ORDER
        reply = reply_to(caller, spoken("What is the phone number?"))
        assert reply["turn"] == 2 and reply["venue"]["phone"] in reply["text"]

        caller.socket.send(json.dumps({"text": "goodbye"}))
        goodbye = caller.next()
        assert goodbye["done"]
        expected = voice_server.http.get(f"/v1/sessions/{reply['session']}/turns/3/audio").content[44:]
        wait_until(lambda: b"".join(pcm for _, pcm in caller.sound).endswith(expected))


@pytest.mark.parametrize(
    ("start", "pause", "end"),
    [
        ("I want a cheap hotel", 0.5, "in the north."),
        ("Is there a cheap hotel?", 0.45, "In the north?"),
        ("I want a cheap hotel in the", 1.1, "north of town."),
        ("I am looking for a cheap", 1.1, "hotel in the north."),
    ],
)
def test_a_pause_in_mid_sentence_does_not_split_it(voice_server, start, pause, end):
    with LiveCaller(voice_server) as caller:
        caller.next()
        heard = reply_to(caller, spoken(start), silence(pause), spoken(end))["heard"][0]["text"]
        assert "cheap" in heard and "north" in heard


def test_an_utterance_ends_when_the_sound_stops_coming(voice_server):
    with LiveCaller(voice_server) as caller:
        caller.next()
        caller.send(spoken(ORDER))
        assert caller.next()["turn"] == 1


def test_speech_over_the_guide_stops_its_sound(voice_server):
    with LiveCaller(voice_server, "events=true") as caller:
        whole = len(sound_of(voice_server, caller.next())) / RATE
        wait_until(lambda: caller.sound)
        caller.send(spoken(ORDER)[: RATE // 2])
        assert [caller.next(), caller.next()] == [{"event": "interrupted"}, {"event": "speech_started"}]
        sent = seconds_of_sound(caller)
        caller.send(spoken(ORDER)[RATE // 2 :], real_time=True)
        assert seconds_of_sound(caller) == sent < whole / 2
        assert reply_to(caller)["heard"][0]["text"] == ORDER


def test_noises_and_echoes_make_no_turn(voice_server):
    with LiveCaller(voice_server) as earlier:  # every caller is greeted with the same sound
        greeting = sound_of(voice_server, earlier.next())
    echo = in_room(greeting)
    with LiveCaller(voice_server) as caller:
        caller.next()
        wait_until(lambda: caller.sound)
        caller.send(silence(0.2), echo, END[:RATE], real_time=True)
        wait_until(lambda: seconds_of_sound(caller) >= len(greeting) / RATE)
        assert seconds_of_sound(caller) == len(greeting) / RATE  # it never stopped, nor began again
        reply = reply_to(caller, silence(40), music(), END, cough(), END, echo, END, spoken(ORDER))
        assert (reply["turn"], reply["heard"][0]["text"]) == (1, ORDER)


def test_the_guide_goes_on_after_a_false_alarm(voice_server):
    with LiveCaller(voice_server, "events=true") as caller:
        caller.next()
        wait_until(lambda: caller.sound)
        caller.send(spoken("Um.", slowness=1.5), END)
        events = [caller.next()["event"] for _ in range(4)]
        assert events == ["interrupted", "speech_started", "no_turn", "sound_ended"]


def test_an_utterance_over_30_seconds_is_refused(voice_server):
    with LiveCaller(voice_server) as caller:
        caller.next()
        assert "30 seconds" in reply_to(caller, *[spoken(ORDER)] * 20)["error"]["message"]
        assert reply_to(caller, spoken(ORDER))["turn"] == 1


def test_sound_is_charged_by_the_second(serve, voice_server):
    server = serve("--voice", limit_loopback=True, requests_per_minute=40)
    with LiveCaller(server) as caller:
        caller.next()
        assert reply_to(caller, silence(8), spoken(ORDER))["turn"] == 1  # 600 frames
        assert reply_to(caller, silence(60))["error"]["code"] == "rate_limited"
        assert caller.next(timeout=0.5) is None
