"""Audio files and other sample rates, brought to 16 kHz mono by PyAV."""

import io
from collections.abc import Iterable
from itertools import chain

import av

from ontology.errors import InvalidInputError
from speech.audio import MAX_SECONDS, PCM_BYTES_PER_SECOND, RATE, Samples, UtteranceTooLongError, from_pcm

# FFmpeg is told the format. Left to guess, it would also take playlists, which open other files.
_FORMATS = {b"RIFF": "wav", b"fLaC": "flac", b"OggS": "ogg", b"\x1a\x45\xdf\xa3": "webm"}
_STREAMED_SIZE = 2**30  # a WAV header that claims more was written before the length was known
_HIGHEST_RATE = 384_000  # the filter for a rate in gigahertz would take many seconds to make
_CODEC_PADDING = 0.1  # seconds that a lossy codec may add


def read_audio(data: bytes) -> Samples:
    """The sound in a WAV, FLAC, Ogg or WebM file. Decoding stops as soon as it proves too long."""
    if (name := _FORMATS.get(data[:4])) is None:
        raise InvalidInputError("the audio's format is not known; send a WAV, FLAC, Ogg or WebM file")
    # FFmpeg would read as much as there is, and half an utterance would be a wrong turn.
    if name == "wav" and len(data) < int.from_bytes(data[4:8], "little") < _STREAMED_SIZE:
        raise InvalidInputError("the wav file is broken: it is shorter than its header says")
    try:
        with av.open(io.BytesIO(data), mode="r", format=name) as file:
            if not file.streams.audio:
                raise InvalidInputError(f"the {name} file has no sound track")
            pcm = _converted(file.decode(audio=0), MAX_SECONDS + _CODEC_PADDING)
    except InvalidInputError:
        raise
    except (av.FFmpegError, ValueError, OSError) as error:
        raise InvalidInputError(f"the {name} file is broken and cannot be decoded") from error
    if not pcm:
        raise InvalidInputError(f"the {name} file is broken or empty: it holds no samples")
    return from_pcm(pcm)


def resampled(samples: Samples, rate: int) -> bytes:
    """16-bit samples at 16 kHz, from one channel at `rate`."""
    frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="flt", layout="mono")
    frame.sample_rate = rate
    return _converted([frame])


def _converted(frames: Iterable[av.AudioFrame], max_seconds: float = float("inf")) -> bytes:
    resampler = av.AudioResampler("s16", "mono", RATE)
    pcm = bytearray()
    for frame in chain(frames, [None]):  # None flushes the resampler
        if frame and frame.samples > max_seconds * frame.sample_rate:
            raise UtteranceTooLongError  # a header that claims 1 Hz would make gigabytes of one frame
        if frame and frame.sample_rate > _HIGHEST_RATE:
            raise InvalidInputError(f"the audio's sample rate is over {_HIGHEST_RATE // 1000} kHz")
        for converted in resampler.resample(frame):
            pcm += converted.to_ndarray().tobytes()
        if len(pcm) > max_seconds * PCM_BYTES_PER_SECOND:
            raise UtteranceTooLongError
    return bytes(pcm)
