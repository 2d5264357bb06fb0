"""What commit 75bc018 stored still opens, and its clients still work.

The files beside this one are its own, or were written by it. `decoder.json` is its decoder, cut down to the
features of the sentences below.
"""

import shutil
import sqlite3
import subprocess
import sys
import time
import wave
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import resample_poly
from typer.testing import CliRunner

import buds
from bench.services import Server
from buds.cli import app
from db.database import open_database
from db.demo import demo_town
from db.policies import PolicyStore
from dialogue.manager import Manager
from policy.systems import load_system
from server.learner import Learner
from server.settings import Settings
from simulation.calls import Conditions, score, simulate_calls

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """A server on the old database, and the ids of its calls, whose last turns were a moment ago."""
    folder = tmp_path_factory.mktemp("upgraded")
    with closing(sqlite3.connect(folder / "old.db")) as database, database:
        database.executescript((HERE / "buds.sql").read_text())
        database.execute("UPDATE turns SET at = ?", (time.time(),))
        sessions = [session for (session,) in database.execute("SELECT id FROM sessions ORDER BY created")]
    with Server(folder, "--db", "old.db") as server:
        yield server, sessions


def say(server, session, act):
    turn = {"hypotheses": [{"act": act}], "explain": True}
    return server.http.post(f"/v1/sessions/{session}/turns", json=turn).raise_for_status().json()


def test_a_call_carries_on_with_its_belief_its_venue_and_its_earlier_offers(upgraded):
    server, (after_two_offers, _, _) = upgraded
    reply = say(server, after_two_offers, "request(phone)")
    assert (reply["turn"], reply["act"]) == (3, "offer(name=Da Remo)|inform(phone=01632 960104)")
    assert reply["belief"]["goals"]["food"]["italian"] > 0.9
    exhausted = say(server, after_two_offers, "reqalts()")["act"]
    assert exhausted.endswith("canthelp.exception(name=Casa Nina)|canthelp.exception(name=Da Remo)")


def test_a_stored_reply_can_be_said_again(upgraded):
    server, (_, after_an_apology, after_help) = upgraded
    assert (
        say(server, after_an_apology, "repeat()")["act"]
        == "canthelp(area=Harbour, type=restaurant, food!=thai)"
    )
    assert "by name" in say(server, after_help, "repeat()")["text"]


def test_transcripts_and_verdicts_are_whole(upgraded):
    server, (*_, rated) = upgraded
    call = server.http.get(f"/v1/sessions/{rated}").raise_for_status().json()
    assert (call["success"], call["turns"][0]["input"]) == (False, {"text": "help"})


def test_its_tracker_file_guides_a_call():
    guide = buds.open_guide(tracker=HERE / "tracker.json")
    reply = buds.Conversation(guide).say(
        hypotheses=[{"act": "inform(type=hotel, area=north, pricerange=cheap)"}]
    )
    assert (reply["venue"]["type"], reply["venue"]["area"]) == ("hotel", "north")


def test_its_learned_policy_is_live_and_learning_goes_on(upgraded):
    server, _ = upgraded
    engine = open_database(server.folder / "old.db")
    store = PolicyStore(engine, "default")
    assert (store.live(), store.progress().calls) == (1, 4)
    say(server, session := server.begin(), "inform(type=restaurant)")
    say(server, session, "inform(area=Harbour)")
    server.http.post(f"/v1/sessions/{session}/feedback", json={"success": True}).raise_for_status()
    settings = Settings(learn_anonymous=True, learn_batch=1, learn_trial=30)
    Learner(engine, settings, "default", "default").round(time.time() + settings.learn_seconds)
    assert store.progress().calls == 5


def test_its_decoder_file_reads_words():
    call = buds.Conversation(buds.open_guide(decoder=str(HERE / "decoder.json")))
    asr = [{"text": "cheap thai food in the century"}, {"text": "cheap thai food in the centre"}]
    for turn, act in [
        ({"asr": asr}, "inform(area=centre)|inform(food=thai)|inform(pricerange=cheap)"),
        ({"text": "what is the phone number"}, "request(phone)"),
        ({"text": "thank you goodbye"}, "bye()|thankyou()"),
    ]:
        best = call.say(**turn, explain=True)["understood"][0]
        assert (set(best["act"].split("|")), best["score"] > 0.9) == (set(act.split("|")), True)


def test_an_export_that_overrides_each_of_its_templates_is_imported_and_said(tmp_path):
    database = str(tmp_path / "town.db")
    imported = CliRunner().invoke(app, ["import", str(HERE / "town.json"), "--db", database])
    assert "took 5 new" in imported.output
    call = buds.Conversation(buds.open_guide(database))
    assert call.reply["text"] == "Welcome to Wells! What can I find for you?"
    assert "with a Siamese menu" in call.say("a cheap thai restaurant by the harbour")["text"]
    assert "You can ring Lotus on" in call.say("what is the phone number")["text"]


def run_client(name, *arguments, typed=""):
    """What the guide says to it."""
    command = [sys.executable, HERE / "examples" / name, *arguments]
    output = subprocess.check_output(command, input=typed, text=True, timeout=60)
    return [line.partition("buds:")[2].strip() for line in output.splitlines() if "buds:" in line]


def test_its_http_client_gets_a_phone_number(server):
    _, _, offer, phone, goodbye = run_client("http_client.py", server.url)
    assert "French food in the centre" in offer
    assert "01632" in phone
    assert "Goodbye" in goodbye


def test_its_websocket_client_gets_an_offer(server):
    _, offer, goodbye = run_client("websocket_client.py", server.url, typed="cheap thai in the centre\nbye\n")
    assert "Thai food in the centre" in offer
    assert "Goodbye" in goodbye


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_its_spoken_client_is_understood_through_pocketsphinx(server, tmp_path):
    file, words = str(tmp_path / "turn.wav"), "i want greek food in the east"
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", file, words], check=True)
    with wave.open(file) as spoken:
        samples = np.frombuffer(spoken.readframes(spoken.getnframes()), np.int16)
        resampled = np.pad(resample_poly(samples, 16000, spoken.getframerate()), 3200)
    hiss = np.random.default_rng(0).normal(0, 20, len(resampled))  # it mishears after a perfect silence
    with wave.open(file, "wb") as turn:
        turn.setparams((1, 2, 16000, 0, "NONE", ""))
        turn.writeframes((resampled / 2 + hiss).astype(np.int16).tobytes())
    assert "Greek" in run_client("spoken_client.py", "--url", server.url, file)[1]


@pytest.mark.parametrize("name", ["default", "mdp", "buds-nac", "buds-gp"])
def test_each_kind_of_its_policy_files_still_serves_callers_on_a_bad_line(name):
    town = demo_town()
    manager = Manager(town, load_system(str(HERE / "policies" / f"{name}.json"), town.ontology))
    calls = simulate_calls(manager, Conditions(0.3, users=("forgiving",)), range(60))
    assert score([call.outcome for call in calls]).reward > 12
