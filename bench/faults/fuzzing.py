"""Seeded fuzzing. Anything but an answer or one of buds's own errors is a failure."""

import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from twilio.request_validator import RequestValidator
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect

from bench.faults.crowds import open_socket
from bench.faults.ledger import assert_clean_log
from bench.services import Server
from bench.workloads import dialogues
from db.demo import demo_town
from dialogue.guide import Guide
from dialogue.state import State
from dialogue.turn import Turn
from ontology.acts import BARE_USER_ACTS, SYSTEM_ACTS, VALUED_USER_ACTS
from ontology.errors import BudsError
from server.routes.twilio import FAILED
from server.wire import encode

ROOT = Path(__file__).parents[2]
JUNK = [
    None,
    True,
    0,
    -1,
    2,
    0.5,
    1e-320,
    1e308,
    -1e308,
    10**400,
    float("nan"),
    float("inf"),
    [],
    {},
    [[]],
    [None],
]
JUNK += ["", " ", "\0", "\ud800", "é🙂", "x" * 2000, "dontcare", "this", "name", "null()", {"": {}}]
VENDORS = {
    "vosk": {"alternatives": [{"text": "cheap bar", "confidence": 212.5}]},
    "google": {
        "results": [{"alternatives": [{"transcript": "a hotel", "confidence": 0.8}], "isFinal": True}]
    },
    "azure": {
        "RecognitionStatus": "Success",
        "NBest": [{"Confidence": 0.9, "Lexical": "north", "Display": "North."}],
    },
    "whisper": {"segments": [{"text": "thai food", "avg_logprob": -0.2, "no_speech_prob": 0.1}]},
    "rasa": {
        "intent_ranking": [{"name": "inform", "confidence": 0.9}],
        "entities": [{"entity": "food", "value": "thai", "confidence_entity": 0.8}],
    },
    "deepgram": {
        "type": "Results",
        "is_final": True,
        "channel": {"alternatives": [{"transcript": "a bar", "words": [{"word": "bar", "confidence": 0.7}]}]},
    },
    "assemblyai": {"type": "Turn", "end_of_turn": True, "words": [{"text": "hotel", "confidence": 0.6}]},
    "amazon": {
        "Transcript": {"Results": [{"Alternatives": [{"Items": [{"Content": "no", "Confidence": 0.5}]}]}]}
    },
    "webspeech": {"results": [{"isFinal": True, "alternatives": [{"transcript": "yes", "confidence": 0.7}]}]},
    "dstc": {
        "asr-hyps": [{"asr-hyp": "no", "score": -1}],
        "cnet": [{"arcs": [{"word": "no", "score": -0.1}]}],
    },
}
TURNS = [
    {"text": "a cheap thai restaurant in the north", "explain": True},
    {"asr": [{"text": "a bar with jazz", "log_score": -3}, {"text": "a bar", "log_score": -4}]},
    {"confusion_network": [[{"word": "hotel", "score": 0.6}, {"word": "!null", "score": 0.4}]]},
    {
        "hypotheses": [{"act": [{"act": "request", "slots": [["slot", "phone"]]}], "score": 0.7}],
        "system_act": [{"act": "offer", "slots": [["name", "Bangkok Lane"]]}],
    },
    *({"vendor": vendor, "result": result} for vendor, result in VENDORS.items()),
]
RELAYED = [
    {"type": "prompt", "voicePrompt": "a cheap hotel", "lang": "en-GB", "last": True},
    {"type": "interrupt", "utteranceUntilInterrupt": "Hello", "durationUntilInterruptMs": 460},
    {"type": "dtmf", "digit": "1"},
    {"type": "error", "description": "Invalid message received"},
]


def mutated(value: Any, rng: random.Random) -> Any:
    """A copy of a JSON value with one part dropped or replaced."""
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.07:
        return rng.choice(JUNK)
    copy, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.07:
        del copy[key]
    else:
        copy[key] = mutated(copy[key], rng)
    return copy


def damaged(value: Any, rng: random.Random) -> bytes:
    data = bytearray(json.dumps(mutated(value, rng)).encode())
    if rng.random() < 0.1:
        at = rng.randrange(len(data))
        data[at : at + rng.choice([1, 10**9])] = rng.randbytes(1)
    return bytes(data)


def openapi(folder: Path, scale: float) -> str:
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    with Server(folder, admin_token="admin-secret") as server:
        command = [str(Path(sys.executable).with_name("schemathesis")), "run", f"{server.url}/openapi.json"]
        command += ["--checks", checks, "--seed", "1", "--max-examples", str(round(200 * scale))]
        command += ["--header", "Authorization: Bearer admin-secret", "--request-timeout", "10", "--no-color"]
        command += ["--exclude-path-regex", "/audio$"]  # it cannot make a recording: see sound.py
        # Random ids would only ever meet 404.
        live = f'parameters = {{ session = "{server.begin()}" }}'
        (folder / "schemathesis.toml").write_text(f'[[operations]]\nexclude-method = "DELETE"\n{live}\n')
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
        assert run.returncode == 0, run.stdout[-6000:]
        turns = server.metric("buds_turns_total")
    assert_clean_log(server)
    return f"{re.findall(r'[0-9]+ generated.*', run.stdout)[-1]}; {turns:.0f} were answered turns"


def notation(_folder: Path, scale: float) -> str:
    """Whatever parses is also taken as a turn, by callers and by the system."""
    rng, guide, seen, slowest = random.Random(0), Guide.load(demo_town()), Counter[str](), 0.0
    kinds = [*sorted(BARE_USER_ACTS | SYSTEM_ACTS), *sorted(VALUED_USER_ACTS | {"request"}) * 6]
    slots = guide.town.ontology.slots

    def act() -> str:
        slot = rng.choice(slots)
        name = rng.choice([slot.name] * 8 + ["", "this", "slot", "count", f"{slot.name}!"])
        value = rng.choice(
            [rng.choice(slot.values or ("x",))] * 6 + ["", "dontcare", "here", "klingon", "{0}"]
        )
        text = f"{rng.choice(kinds)}({rng.choice([f'{name}={value}'] * 4 + [name, ''])})"
        at = rng.randrange(len(text) * 12)
        return (
            text
            if at > len(text)
            else text[:at] + rng.choice('(),=|"\\! \0\n🙂') * rng.choice([1, 900]) + text[at:]
        )

    def acts() -> str:
        return "|".join(act() for _ in range(rng.randint(1, 3)))[:2000]

    for number in range(round(100_000 * scale)):
        if number % 30 == 0:
            state, _ = guide.greet("", rng.choice([None, (52.3, -1.1)]))
        items = [
            {"act": acts(), "score": rng.choice([0.0, 1e-300, 0.3, 0.9, 1.0])}
            for _ in range(rng.randint(1, 2))
        ]
        turn = Turn.model_validate(
            {"hypotheses": items, "system_act": acts() if rng.random() < 0.3 else None}
        )
        began = time.process_time()
        try:
            state, reply = guide.answer(state, turn.utterance(), turn.system_acts(), explain=True)
            assert State.decode(state.encode()).turn == state.turn and encode(reply)
            seen["answered"] += 1
        except BudsError:
            seen["refused"] += 1
        except Exception as error:
            raise AssertionError(f"{turn!r} in {state!r}") from error
        slowest = max(slowest, time.process_time() - began)
    return f"{tally(seen)}; the slowest took {1000 * slowest:.0f} ms"


def frames(folder: Path, scale: float) -> str:
    """Damaged Turns in sound frames, and then random bytes in place of frames."""
    rng, seen = random.Random(0), Counter[str]()
    with Server(folder) as server:
        for _ in range(round(200 * scale)):
            with server.socket() as caller:
                session = json.loads(caller.recv())["session"]
                for _ in range(100):
                    caller.send(data := damaged(rng.choice(TURNS), rng))
                    answer = json.loads(caller.recv(10))
                    code = answer["error"]["code"] if "error" in answer else "answered"
                    assert code in ("answered", "invalid_input", "conflict"), (data, server.log.read_text())
                    seen[code] += 1
            json.loads(server.http.get(f"/v1/sessions/{session}").raise_for_status().text)
        for _ in range(round(2000 * scale)):
            with open_socket(server) as raw, suppress(ConnectionError):
                size = rng.randrange(126)
                head = bytes([rng.choice([0, 1, 2, 128, 129, 130, 136, 137, 138, 255]), 128 | size])
                raw.sendall(
                    rng.choice([head, b""]) + rng.randbytes(size + 4) + rng.randbytes(rng.choice([0, 50]))
                )
                seen["raw"] += 1
        assert server.say(server.begin(), "hello()").is_success
    assert_clean_log(server)
    return tally(seen)


def phone_calls(folder: Path, scale: float) -> str:
    """Damaged webhooks and messages with true signatures, which Schemathesis cannot make."""
    rng, seen, token = random.Random(0), Counter[str](), "a-twilio-auth-token"
    sign = RequestValidator(token).compute_signature
    with Server(folder, twilio_auth_token=token) as server:
        webhook, relay = f"{server.url}/v1/twilio/voice", f"ws://127.0.0.1:{server.port}/v1/twilio/relay"
        signed = {"X-Twilio-Signature": sign(relay.replace("ws:", "wss:"), {})}
        for number in range(round(300 * scale)):
            form = {"CallSid": f"CA{number}", rng.choice(["CallSid", "CallStatus"]): ascii(rng.choice(JUNK))}
            url = webhook + rng.choice(["", "?language=de", "?language=xx", "?turn=-1&attempt=9", "?turn=x"])
            answer = server.http.post(url, data=form, headers={"X-Twilio-Signature": sign(url, form)})
            assert answer.status_code in (200, 422), answer.text
            setup = {"type": "setup", "callSid": f"CA{number}", "customParameters": {"language": "en"}}
            try:
                with connect(relay, additional_headers=signed, proxy=None, max_queue=None) as twilio:
                    twilio.send(json.dumps(mutated(setup, rng) if rng.random() < 0.2 else setup))
                    for _ in range(20):
                        twilio.send(damaged(rng.choice(RELAYED), rng).decode(errors="replace"))
                    twilio.send(json.dumps(RELAYED[0] | {"voicePrompt": "goodbye"}))
                    while "Goodbye" not in twilio.recv(10):
                        seen["replies"] += 1
                    seen["calls finished"] += 1
            except ConnectionClosedError as closed:
                assert closed.rcvd and closed.rcvd.code == FAILED, closed
                seen["calls refused"] += 1
    assert_clean_log(server)
    return tally(seen)


def model_files(folder: Path, scale: float) -> str:
    """A damaged copy of each shipped model is refused by name, or else can hold a conversation."""
    rng, town, seen = random.Random(0), demo_town(), Counter[str]()
    turns = [Turn.model_validate_json(turn) for turn in dialogues(town, 1)[0]] + [
        Turn.model_validate(TURNS[0])
    ]
    copy = folder / "model.json"
    folders = {"tracker": "tracker", "decoder": "language/understanding/cnet", "policy": "policy"}
    for option, package in folders.items():
        for shipped in sorted((ROOT / package).rglob("*.json")):
            model = json.loads(shipped.read_bytes())
            for _ in range(round(300 * scale)):
                within = json.dumps(model | {"model": mutated(model["model"], rng)}).encode()
                copy.write_bytes(within if rng.random() < 0.8 else damaged(model, rng))
                try:
                    guide = Guide.load(
                        town, **{"decoder": "grammar", option: copy if option == "tracker" else str(copy)}
                    )
                except BudsError:
                    seen[f"{option} refused"] += 1
                    continue
                state, _ = guide.greet()
                for turn in turns:
                    state = State.decode(guide.answer(state, turn.utterance(), explain=True)[0].encode())
                seen[f"{option} usable"] += 1
    return tally(seen)


def tally(seen: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in sorted(seen.items()))
