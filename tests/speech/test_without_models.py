"""What needs no model, and so runs without the voice extra."""

import subprocess
import sys

import numpy as np
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from buds import Conversation, open_guide
from db.town import Town
from db.venue import Venue
from language.utterance import Scored
from ontology.schema import Ontology, Slot
from speech.echo import is_echo, repeats
from speech.endpointing import FRAME, Boundary, Endpointer, pause_after, sounds_finished
from speech.hints import PROMPT_CHARACTERS, TownHints
from speech.recognition import Recognition
from speech.sentences import split_for_speaking, split_sentences


def test_a_server_without_the_voice_says_so(server):
    assert server.http.get("/v1/voice").json() == {"listens": False, "speaks": []}
    answer = server.http.post(f"/v1/sessions/{server.begin()}/audio", content=b"RIFF")
    assert "--voice" in answer.json()["error"]["message"]
    for query, cure in {"audio=pcm16": b"--voice", "audio=opus": b"pcm16"}.items():
        with pytest.raises(InvalidStatus) as refusal, connect(f"{server.ws_url}?{query}", proxy=None):
            pass
        assert cure in refusal.value.response.body


@pytest.mark.parametrize("command", ["serve", "chat"])
def test_without_the_extra_the_command_says_how_to_install_it(command, tmp_path):
    hidden = "import sys; sys.modules.update(faster_whisper=None, av=None); from buds.cli import main; main()"
    ended = subprocess.run(
        [sys.executable, "-c", hidden, command, "--voice"], capture_output=True, text=True, cwd=tmp_path
    )
    assert "pip install -e '.[voice]'" in ended.stderr and "Traceback" not in ended.stderr


def boundaries(*runs):
    """Each run is a probability of speech, and for how many frames it holds."""
    endpointer, frame = Endpointer(), np.zeros(FRAME, np.float32)
    found = [endpointer.push(frame, p) for p, count in runs for _ in range(count)]
    return [boundary for boundary in found if boundary]


def test_an_utterance_starts_pauses_and_resumes():
    assert boundaries((0, 20), (0.9, 3), (0, 20)) == []
    assert boundaries((0, 5), (0.9, 9), (0, 2), (0.9, 9), (0.4, 9), (0, 9), (0.4, 9), (0.9, 1)) == [
        Boundary.STARTED,
        Boundary.PAUSED,
        Boundary.RESUMED,
    ]


@pytest.mark.parametrize(("last", "has_paused"), [([0], True), ([0.2], False), ([0.2, 0.2, 0.2], True)])
def test_a_pause_runs_on_while_a_word_may_be_starting(last, has_paused):
    endpointer = Endpointer()
    for p_speech in [0.9] * 10 + [0] * 16 + last:
        endpointer.push(np.zeros(FRAME, np.float32), p_speech)
    assert endpointer.has_paused_for(0.55) == has_paused


def test_the_rest_of_an_overlong_utterance_is_dropped():
    found = boundaries((0.9, 1500), (0, 9), (0.9, 50), (0, 40), (0.9, 9))
    assert found == [Boundary.STARTED, Boundary.TOO_LONG, Boundary.STARTED]


@pytest.mark.parametrize(
    ("transcript", "language", "finished"),
    [
        ("A cheap hotel, please.", "en", True),
        ("Cheap", "en", True),
        ("What area is it in?", "en", True),
        ("Is it cheap?", "en", True),
        ("Is there a hotel in?", "en", False),
        ("I want a hotel near the.", "en", False),
        ("I'd like an Italian.", "en", False),
        ("I want a hotel...", "en", False),
        ("I want a room somewhere", "en", False),
        ("Ich suche ein Hotel mit.", "de", False),
        ("Je cherche un hôtel.", "fr", True),
    ],
)
def test_whether_a_sentence_sounds_finished(transcript, language, finished):
    assert sounds_finished(transcript, language) == finished


def test_the_pause_follows_the_whole_list():
    def pause(*transcripts):
        return pause_after(Recognition([Scored(*item) for item in transcripts], "en"), 0.5)

    assert pause(("A bar, please.", 1)) < pause(("A bar.", 0.9), ("A bar in.", 0.1)) == 0.5
    assert pause(("A bar in there.", 0.7), ("A bar in the...", 0.3)) == 1.5


def test_a_reply_is_cut_into_sentences():
    assert split_sentences("St. Mary's is 1.5 km away. Mrs. J. Lee runs it! Anything else?") == [
        "St. Mary's is 1.5 km away.",
        "Mrs. J. Lee runs it!",
        "Anything else?",
    ]
    endless = "one thing, and another " * 100 + "x" * 500
    pieces = split_sentences(endless)
    assert max(map(len, pieces)) <= 201 and "".join(pieces).replace(" ", "") == endless.replace(" ", "")


def test_a_long_first_sentence_is_cut_between_clauses():
    long = "Cardamom is a cheap restaurant serving Indian food in the east."
    start, rest = "Cardamom is a cheap restaurant,", "serving Indian food in the east."
    assert split_for_speaking(f"{long} {long}") == [start, rest, long]
    assert split_for_speaking("Cardamom is in the east.") == ["Cardamom is in the east."]
    assert split_for_speaking("") == []


def test_an_echo_is_told_from_another_sound():
    played, other = np.random.default_rng(0).normal(size=(2, 40_000)).astype(np.float32)
    echo = np.convolve(played, [0.2, 0.1, -0.05])[12_345:16_345].astype(np.float32)
    assert is_echo(echo, played)
    assert not is_echo(other[:4000], played)
    assert not is_echo(echo + other[:4000], played)  # a visitor who is louder than the echo
    said = "Would you like the address or the phone number?"
    assert repeats("you like the address or", said)
    assert not repeats("The phone number.", said) and not repeats("Tell me the address please.", said)


def test_hints_follow_the_question_and_the_belief():
    call = Conversation(open_guide())
    town, reply = call.guide.town, call.reply | {"acts": [{"act": "request", "slots": [["slot", "food"]]}]}
    hints = TownHints(town).after(reply, {"type": {"restaurant": 0.9}, "area": {"north": 0.8}})
    assert hints.phrases[0].phrase in town.ontology.informable["food"].values
    named = [venue for venue in town.rows if venue.name in hints.prompt("en")]
    assert named and all(venue.has("type", "restaurant") and venue.has("area", "north") for venue in named)
    assert "italian" in hints.prompt("en") and "italian" not in hints.prompt("de")
    assert hints.known_words(["a", "cheap", "cheap", "bar", "near", "the", "main", "square"]) == 4


def test_a_large_town_gets_no_longer_a_prompt():
    venues = [Venue(str(n), f"Inn number{n}", {"food": f"dish{n % 3000}"}) for n in range(20_000)]
    foods, names = tuple(f"dish{n}" for n in range(3000)), tuple(venue.name for venue in venues)
    town = Town(Ontology((Slot("food", True, foods), Slot("name", True, names))), venues)
    hints = TownHints(town).after({"acts": [], "language": "en"}, {})
    assert PROMPT_CHARACTERS / 2 < len(hints.prompt("en")) < PROMPT_CHARACTERS + 30
    assert hints.known_words(["the", "inn", "number19999"]) == 2
