"""Seeded fuzzing of the endpoints that carry sound. They need the voice extra."""

import io
import json
import random
import wave
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from websockets.sync.client import ClientConnection, connect

from bench.faults.fuzzing import TURNS, damaged, tally
from bench.faults.ledger import assert_clean_log
from bench.services import CannotRunError, Server, wait_until
from speech.audio import RATE, to_pcm

ORDER = "A cheap hotel."
CODECS = [
    *(("wav", "pcm_s16le"), ("wav", "pcm_f32le"), ("wav", "pcm_mulaw"), ("flac", "flac")),
    *(("ogg", "libopus"), ("webm", "libopus")),
]
NUMBERS = ["0", "1", "2", "-1", "2001", "1.5", "1e3", "9" * 30, "x", "%00", "%ff"]
# Venues' names come back in replies, so these reach the synthesiser.
ODD_NAMES = [
    "[[",
    "[[ h@loU ]]",
    "🙂",
    "…",
    "<speak>",
    "ß" * 240,
    "1" * 240,
    "a\u202eb\u200b",
    "北京",
    ". , .",
]


@contextmanager
def _speaking(folder: Path) -> Iterator[Server]:
    if not find_spec("piper"):
        raise CannotRunError("the voice extra is not installed")
    with Server(folder, "--voice", admin_token="admin-secret") as server:
        yield server
        assert server.say(server.begin(), "hello()").is_success
    assert_clean_log(server)


def _broken(file: bytes, rng: random.Random) -> bytes:
    """Cut short, or with a few fields overwritten. Most faults are in the header, where sizes are."""
    data = bytearray(file)
    for _ in range(rng.randint(1, 3)):
        at, size = rng.randrange(rng.choice([48, 48, 400, len(file)])), rng.choice([1, 2, 4])
        data[at : at + size] = rng.choice([rng.randbytes(size), bytes(size), b"\xff" * size, b"\x7f" * size])
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.2 else data)


def recordings(folder: Path, scale: float) -> str:
    """Each damaged file is heard or refused. Only one that had words in it takes a turn."""
    rng, seen = random.Random(0), Counter[str]()
    with _speaking(folder) as server:
        from bench.speakers import encoded, silence, spoken

        # Recognition is slow, so most files hold none of the speech that would call for it.
        sounds = [spoken(ORDER), *[silence(0.3)] * 9]
        files = [encoded(sound, *codec) for sound in sounds for codec in CODECS]
        session, turns = server.begin(), 0
        for _ in range(round(2000 * scale)):
            query = rng.choice(
                ["", "", "", "explain=true", f"turn={turns + 1}", f"turn={rng.choice(NUMBERS)}"]
            )
            file = _broken(rng.choice(files), rng)
            answer = server.http.post(f"/v1/sessions/{session}/audio?{query}", content=file)
            assert answer.status_code in (200, 409, 413, 422), (
                file[:64],
                answer.text,
                server.log.read_text(),
            )
            reply = answer.json()
            seen[
                reply["error"]["code"] if "error" in reply else "heard" if reply["heard"] else "wordless"
            ] += 1
            turns = reply.get("turn", turns)
        assert server.http.get(f"/v1/sessions/{session}").json()["turn"] == seen["heard"]
    return tally(seen)


def spoken_replies(folder: Path, scale: float) -> str:
    """Each is a whole WAV file, whatever its words. Some listeners leave before it ends."""
    rng, seen = random.Random(0), Counter[str]()
    with _speaking(folder) as server:
        turns = f"/v1/sessions/{(session := server.begin())}/turns"
        for number in range(round(100 * scale)):
            name = f"{ODD_NAMES[number % len(ODD_NAMES)]} {number}"
            venue = {"name": name, "type": "bar", "comment": rng.choice(ODD_NAMES)}
            server.http.put(f"/v1/venues/odd{number}", json=venue, headers=server.admin).raise_for_status()
            name = server.http.get(f"/v1/venues/odd{number}").json()["name"]
            acts = [
                {"act": "inform", "slots": [["name", name]]},
                {"act": "request", "slots": [["slot", "comment"]]},
            ]
            reply = server.say(session, hypotheses=[{"act": acts}]).raise_for_status().json()
            with server.http.stream("GET", f"{turns}/{reply['turn']}/audio") as left:
                assert left.is_success
            file = server.http.get(f"{turns}/{reply['turn']}/audio").raise_for_status().content
            with wave.open(io.BytesIO(file)) as wav:
                assert wav.getframerate() == RATE and any(wav.readframes(RATE)), name
            seen["spoken"] += 1
        for path in (
            f"/v1/sessions/{id_}/turns/{n}/audio" for id_ in (session, "x", "0" * 43) for n in NUMBERS
        ):
            status = server.http.get(path).status_code
            assert status in (200, 404, 422), path
            seen["spoken" if status == 200 else "refused"] += 1
    return tally(seen)


def live_calls(folder: Path, scale: float) -> str:
    """Speech, noise and damaged Turns, in frames of any size. Then a caller leaves, or must be heard."""
    rng, seen = random.Random(0), Counter[str]()
    with _speaking(folder) as server:
        from bench.speakers import silence, spoken

        speech = to_pcm(np.concatenate([spoken(ORDER), silence(2)]))
        for _ in range(round(60 * scale)):
            query = f"audio=pcm16&events={rng.random() < 0.5}&explain={rng.random() < 0.5}"
            with connect(f"{server.ws_url}?{query}", proxy=None, max_queue=None) as caller:
                session, sent = json.loads(caller.recv())["session"], 0
                for _ in range(rng.randint(1, 4)):
                    sound = rng.choice([speech, speech[1:], rng.randbytes(RATE + 1), b"\xff\x7f" * RATE, b""])
                    sent += len(sound)
                    size = rng.choice([33, 640, 641, 2**20])
                    for at in range(0, len(sound) + 1, size):
                        caller.send(sound[at : at + size])
                    caller.send(damaged(rng.choice(TURNS), rng).decode(errors="replace"))
                if rng.random() < 0.5:
                    caller.send(bytes(2 * RATE + sent % 2) + speech)
                    seen.update(_until_heard(caller))
            server.http.get(f"/v1/sessions/{session}").raise_for_status()
            seen["calls"] += 1
        wait_until(lambda: server.metric("buds_websockets") == 0)
    assert seen.keys() <= {"calls", "heard", "typed", "events", "invalid_input", "conflict"}, seen
    return tally(seen)


def _until_heard(caller: ClientConnection) -> Iterator[str]:
    """The kind of each text frame, up to the first Reply to sound."""
    while True:
        if isinstance(frame := caller.recv(60), bytes):
            assert len(frame) % 2 == 0
        elif "heard" in (message := json.loads(frame)):
            yield "heard"
            return
        else:
            yield (
                message["error"]["code"]
                if "error" in message
                else "events"
                if "event" in message
                else "typed"
            )
