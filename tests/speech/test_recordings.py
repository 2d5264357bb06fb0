"""Recordings through HTTP and the terminal, with the real models."""

import io
import os
import shutil
import subprocess
import sys
import wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("piper", reason="the voice extra is not installed")


from bench.services import BUDS
from bench.speakers import as_wav, encoded, silence, spoken
from speech.audio import RATE

ORDER = "I want a cheap hotel in the north."
PHONE = "What is the phone number?"


def post(server, session, sound, **query):
    file = sound if isinstance(sound, bytes) else as_wav(sound)
    return server.http.post(f"/v1/sessions/{session}/audio", content=file, params=query)


def turns(server, session):
    return server.http.get(f"/v1/sessions/{session}").json()["turns"]


def test_a_call_to_a_phone_number(voice_server):
    session = voice_server.begin()
    reply = post(voice_server, session, spoken(ORDER), explain=True).json()
    assert reply["heard"][0]["text"] == ORDER
    assert reply["heard_language"] == "en"
    assert reply["belief"]["goals"]["area"]["north"] > 0.5
    reply = post(voice_server, session, spoken(PHONE)).json()
    assert reply["venue"]["phone"] in reply["text"]

    # The guide's voice is understood by its own ears.
    sound = voice_server.http.get(f"/v1/sessions/{session}/turns/2/audio")
    assert sound.headers["content-type"] == "audio/wav"
    with wave.open(io.BytesIO(sound.content)) as file:
        assert (file.getframerate(), file.getnchannels(), file.getsampwidth()) == (RATE, 1, 2)
    assert "number for" in post(voice_server, voice_server.begin(), sound.content).json()["heard"][0]["text"]
    assert voice_server.http.get(f"/v1/sessions/{session}/turns/3/audio").status_code == 404

    assert set(turns(voice_server, session)[0]["input"]) <= {"asr", "language", "turn", "explain"}
    assert "cheap hotel" not in voice_server.log.read_text()


def test_doubtful_speech_gives_several_transcripts(voice_server):
    # Clear speech may give just one, as paths that differ only in punctuation are merged.
    sound = spoken("Is Mrs Abernethy's tearoom anywhere near Llanfoist?")
    heard = post(voice_server, voice_server.begin(), sound).json()["heard"]
    scores = [item["score"] for item in heard]
    assert len(scores) > 1 and scores == sorted(scores, reverse=True) and sum(scores) <= 1.0001


@pytest.mark.parametrize(
    ("container", "codec"), [("flac", "flac"), ("ogg", "libopus"), ("webm", "libopus"), ("wav", "pcm_f32le")]
)
def test_every_format_is_read(voice_server, container, codec):
    reply = post(voice_server, voice_server.begin(), encoded(spoken(ORDER), container, codec)).json()
    assert reply["heard"][0]["text"] == ORDER


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_another_language_is_recognised(voice_server):
    command = [
        "espeak-ng",
        "-v",
        "es",
        "-s",
        "140",
        "--stdout",
        "Busco un restaurante italiano barato en el centro.",
    ]
    reply = post(voice_server, voice_server.begin(), subprocess.check_output(command)).json()
    assert reply["heard_language"] == "es" and "barato en el centro" in reply["heard"][0]["text"]


def test_a_language_with_no_voice_has_no_sound(voice_server):
    session = voice_server.http.post("/v1/sessions", json={"language": "de"}).json()["session"]
    answer = voice_server.http.get(f"/v1/sessions/{session}/turns/0/audio")
    assert answer.status_code == 404 and "BUDS_VOICES" in answer.json()["error"]["message"]


def test_a_retry_counts_once(voice_server):
    session = voice_server.begin()
    with ThreadPoolExecutor() as pool:
        first, twin = pool.map(lambda _: post(voice_server, session, spoken(ORDER), turn=1).json(), "12")
    post(voice_server, session, spoken(PHONE), turn=2)
    assert post(voice_server, session, spoken(ORDER), turn=1).json() == first == twin
    assert post(voice_server, session, spoken(PHONE), turn=1).status_code == 409
    assert post(voice_server, session, spoken(PHONE), turn=4).status_code == 409
    assert len(turns(voice_server, session)) == 2


def test_bad_recordings_change_nothing(voice_server):
    session, wav = voice_server.begin(), as_wav(spoken(ORDER))
    slow = wav[:24] + (1).to_bytes(4, "little") + wav[28:]  # claims one sample a second
    for file, status, cause in [
        (b"", 422, "format"),
        (b"#EXTM3U\nother.wav", 422, "format"),
        (wav[:30], 422, "broken"),
        (wav[:44], 422, "broken"),
        (wav[: len(wav) // 2], 422, "broken"),
        (encoded(spoken(ORDER), "flac", "flac")[:40_000], 422, "broken"),
        (b"OggS" + bytes(500), 422, "broken"),
        (as_wav(silence(31)), 413, "30 seconds"),
        (encoded(silence(40), "flac", "flac", 8000), 413, "30 seconds"),
        (slow, 413, "30 seconds"),
    ]:
        answer = post(voice_server, session, file)
        assert (answer.status_code, cause in answer.json()["error"]["message"]) == (status, True), file[:12]
    assert post(voice_server, "0" * 43, wav).status_code == 404
    assert turns(voice_server, session) == []


def test_a_recording_with_no_words_is_no_turn(voice_server):
    session = voice_server.begin()
    hiss = np.random.default_rng(0).normal(0, 0.1, 2 * RATE).astype(np.float32)
    for sound in [silence(2), hiss, silence(0.01)] * 2:
        reply = post(voice_server, session, sound).json()
        assert (reply["turn"], reply["heard"], reply["done"]) == (0, [], False)


def test_past_the_queue_callers_get_503(voice_server):
    sessions, file = [voice_server.begin() for _ in range(16)], as_wav(spoken(ORDER))
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda session: post(voice_server, session, file), sessions))
    assert {answer.status_code for answer in answers} == {200, 503}
    for session, answer in zip(sessions, answers, strict=True):
        assert len(turns(voice_server, session)) == answer.is_success


def test_the_example_client_plays_a_call(voice_server, tmp_path):
    (tmp_path / "order.wav").write_bytes(as_wav(spoken(ORDER)))
    client = Path(__file__).parents[2] / "examples/spoken_client.py"
    command = [sys.executable, client, "--url", voice_server.url, "order.wav"]
    assert f"heard: {ORDER}" in subprocess.check_output(command, text=True, cwd=tmp_path)
    assert (tmp_path / "reply-1.wav").stat().st_size > RATE


def test_chat_takes_recordings(voice_server, tmp_path):
    for name, sound in {"1.wav": spoken(ORDER), "2.wav": silence(1), "3.wav": spoken(PHONE)}.items():
        (tmp_path / name).write_bytes(as_wav(sound))
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    command = [BUDS, "chat", "--voice", "1.wav", "2.wav", "3.wav"]
    said = subprocess.check_output(command, text=True, cwd=tmp_path, env=offline)
    assert f"you> {ORDER}" in said and "No words were heard in 2.wav" in said
    assert "01632" in said.splitlines()[-1]


def test_without_its_models_the_server_says_what_to_do(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    ended = subprocess.run(
        [BUDS, "serve", "--voice"], capture_output=True, text=True, cwd=tmp_path, env=offline
    )
    assert ended.returncode == 1
    assert "put its path in BUDS_WHISPER" in ended.stderr and "Traceback" not in ended.stderr


def test_a_header_that_claims_gigahertz_is_refused(voice_server):
    file = as_wav(silence(0.3))
    answer = post(
        voice_server, voice_server.begin(), file[:24] + (1_562_279_808).to_bytes(4, "little") + file[28:]
    )
    assert (answer.status_code, "sample rate" in answer.text) == (422, True)
