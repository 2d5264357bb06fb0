"""Callers who speak, for the benchmarks and the tests. They need the voice extra."""

import io
import json
import threading
import time
import wave
from functools import cache
from queue import Empty, Queue
from typing import Any, Self

import av
import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from bench.services import Server
from speech.audio import RATE, Samples, from_pcm, samples_in, to_pcm
from speech.codecs import resampled
from speech.models import voice_files

JOHN, LINDA, CORI = "en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high"
PACKET = samples_in(0.02)
_AUDIBLE = 0.02  # of full scale
_LOUDNESS_FRAME = 2048


@cache
def _voice(name: str) -> PiperVoice:
    [file] = voice_files([name])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(file.with_suffix(".onnx.json").read_bytes()))
    return PiperVoice(onnxruntime.InferenceSession(file, options), config)


@cache
def spoken(text: str, voice: str = JOHN, slowness: float = 1.0) -> Samples:
    """The same sound every time, from its first audible sample to its last."""
    steady = SynthesisConfig(length_scale=slowness, noise_scale=0, noise_w_scale=0, volume=0.7)
    chunks = _voice(voice).synthesize(text, steady)
    sound = from_pcm(b"".join(resampled(chunk.audio_float_array, chunk.sample_rate) for chunk in chunks))
    audible = np.flatnonzero(np.abs(sound) > _AUDIBLE)
    return sound[audible[0] : audible[-1]]


def silence(seconds: float) -> Samples:
    return np.zeros(samples_in(seconds), np.float32)


def in_noise(speech: Samples, noise: Samples, decibels: float) -> Samples:
    """The ratio is that of the loudest 2,048 samples of each, as Picovoice's benchmark has it."""

    def loudest(sound: Samples) -> float:
        whole = sound[: len(sound) - len(sound) % _LOUDNESS_FRAME]
        return float(np.square(whole).reshape(-1, _LOUDNESS_FRAME).sum(axis=1).max())

    mixed = speech + noise * (loudest(speech) / loudest(noise) / 10 ** (decibels / 10)) ** 0.5
    return (mixed / (2 * np.abs(mixed).max())).astype(np.float32)


def in_room(sound: Samples, seed: int = 0, decay: int = 900) -> Samples:
    """What a microphone picks up from a loudspeaker. Reverberation falls by e in `decay` samples."""
    response = np.random.default_rng(seed).normal(0, 0.01, 4000) * np.exp(-np.arange(4000) / decay)
    response[0] = 0.3
    return np.convolve(sound, response).astype(np.float32)


def encoded(sound: Samples, container: str, codec: str, rate: int = 48000) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", container) as output:
        stream = output.add_stream(codec, rate=rate, layout="stereo")
        frame = av.AudioFrame.from_ndarray(sound.reshape(1, -1), "flt", "mono")
        frame.sample_rate = RATE
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def as_wav(sound: Samples) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, RATE, 0, "NONE", ""))
        wav.writeframes(to_pcm(sound))
    return file.getvalue()


class LiveCaller:
    """A socket that carries sound. What arrives is kept with its time: text in `frames`, and `sound`."""

    def __init__(self, server: Server, query: str = "") -> None:
        self._url = f"{server.ws_url}?audio=pcm16&{query}"
        self.frames: Queue[tuple[float, Any]] = Queue()
        self.sound: list[tuple[float, bytes]] = []

    def __enter__(self) -> Self:
        self.socket = connect(self._url, proxy=None).__enter__()
        threading.Thread(target=self._receive, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def send(self, *sounds: Samples, real_time: bool = False) -> None:
        """In packets of 20 ms. In real time, each leaves when a microphone would have filled it."""
        sound, began = np.concatenate(sounds), time.monotonic()
        for start in range(0, len(sound), PACKET):
            packet = sound[start : start + PACKET]
            if real_time:
                time.sleep(max(0, began + (start + len(packet)) / RATE - time.monotonic()))
            self.socket.send(to_pcm(packet))

    def next(self, timeout: float = 30) -> Any:
        """The next text frame, or None if none comes in time."""
        try:
            return self.frames.get(timeout=timeout)[1]
        except Empty:
            return None

    def _receive(self) -> None:
        try:
            for frame in self.socket:
                if isinstance(frame, bytes):
                    self.sound.append((time.monotonic(), frame))
                else:
                    self.frames.put((time.monotonic(), json.loads(frame)))
        except ConnectionClosed:
            pass
