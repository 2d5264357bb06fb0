import json
import math

import pytest
from pytest import approx

from language.vendors import READERS, read_vendor
from ontology.errors import InvalidInputError
from ontology.notation import to_notation

SILENCE = {"": 1.0}


def heard(vendor, result):
    return dict(read_vendor(vendor, result).transcripts)


def said(text, confidence=None):
    return {"transcript": text} if confidence is None else {"transcript": text, "confidence": confidence}


@pytest.mark.parametrize(
    ("vendor", "result"),
    [
        ("vosk", {"partial": "a che"}),
        ("google", {"results": [{"alternatives": [said("a che")], "stability": 0.1}]}),
        ("google", {"results": [{"alternatives": [said("a che")], "is_final": False}]}),
        ("google", {"speechEventType": "SPEECH_ACTIVITY_BEGIN"}),
        ("azure", {"Text": "a che", "Offset": 0}),
        ("webspeech", {"results": [{"isFinal": False, "alternatives": [said("a che", 0.4)]}]}),
        ("webspeech", {"results": [[said("a che", 0.4)]], "isFinal": False}),
        ("webspeech", {"results": [{"isFinal": True, "0": said("a che", 0), "length": 1}]}),
    ],
)
def test_a_partial_result_is_no_turn(vendor, result):
    assert read_vendor(vendor, result) is None


@pytest.mark.parametrize(
    ("vendor", "result"),
    [
        ("vosk", {"alternatives": [{"text": "", "confidence": 1.0}]}),
        ("google", {"metadata": {"totalBilledDuration": "2s"}}),
        ("azure", {"RecognitionStatus": "InitialSilenceTimeout"}),
        ("whisper", {"segments": [{"text": " Thank you.", "avg_logprob": -0.4, "no_speech_prob": 0.3}]}),
        ("whisper", {"segments": [{"text": " Subtitles by", "avg_logprob": -0.9, "no_speech_prob": 0.8}]}),
    ],
)
def test_silence(vendor, result):
    assert heard(vendor, result) == SILENCE


def test_vosk_scores_are_logs_and_may_come_as_a_string():
    result = {
        "alternatives": [
            {"text": "thai", "confidence": 312.0},
            {"text": "tie", "confidence": 312 - math.log(3)},
        ]
    }
    assert heard("vosk", result) == heard("Vosk", json.dumps(result)) == approx({"thai": 0.75, "tie": 0.25})


def test_google_joins_segments_and_gives_unscored_alternatives_a_share():
    first = {"alternatives": [said("cheap", 0.8), said("jeep", 0.0)], "isFinal": True}
    assert heard("google", {"results": [first, {"alternatives": [said(" thai")]}]}) == approx(
        {"cheap thai": 0.8, "jeep thai": 0.1}
    )


def test_azure_is_sorted_and_scaled():
    listed = [
        {"Confidence": 0.6, "Lexical": "tie", "Display": "Tie."},
        {"Confidence": 0.9, "Lexical": "thai"},
    ]
    found = heard("azure", {"RecognitionStatus": "Success", "NBest": listed})
    assert list(found) == ["thai", "tie"] and found == approx({"thai": 0.6, "tie": 0.4})
    assert heard("azure", {"RecognitionStatus": "Success", "DisplayText": "Thai."}) == {"Thai.": 1.0}
    assert heard("azure", {"RecognitionStatus": "NoMatch"}) == {}


def test_whisper_keeps_real_speech_with_its_doubt():
    segments = [
        {"text": " Thai food.", "avg_logprob": 2 * math.log(0.8), "no_speech_prob": 0.0},
        {"text": " Thank you.", "avg_logprob": -0.5, "no_speech_prob": 0.7},
    ]
    assert heard("whisper", {"segments": segments}) == approx({"Thai food.": 0.8})
    assert list(heard("whisper", {"segments": [{**segments[1], "no_speech_prob": 0.01}]})) == ["Thank you."]


def test_the_browser_counts_old_and_repeated_results_once():
    results = [[said("hello", 0.9)], [said("cheap", 0.9)], [said("cheap thai", 0.7)]]
    assert heard("webspeech", {"results": results, "resultIndex": 1}) == approx({"cheap thai": 0.7})


def test_rasa_drops_the_fallback_and_gives_entities_to_each_intent():
    ranking = {"nlu_fallback": 0.7, "inform": 0.6, "request_phone": 0.3, "goodbye": 0.1}
    result = {
        "intent_ranking": [{"name": name, "confidence": score} for name, score in ranking.items()],
        "entities": [{"entity": "food", "value": "Thai", "confidence_entity": 0.9}],
    }
    found = {to_notation(acts): score for acts, score in read_vendor("rasa", result).hypotheses}
    assert found == approx(
        {
            "inform(food=thai)": 0.54,
            "request(phone)|inform(food=thai)": 0.27,
            "bye()|inform(food=thai)": 0.09,
            "null()": 0.06,
            "request(phone)": 0.03,
            "bye()": 0.01,
        }
    )


def test_a_dstc_turn_gives_the_live_list_and_the_batch_network():
    arcs = [{"word": "thai", "score": math.log(0.8)}, {"word": "!null", "score": math.log(0.2)}]
    live, batch = ([{"asr-hyp": text, "score": -2.0}] for text in ("tie", "thai"))
    found = read_vendor(
        "dstc", {"live": {"asr-hyps": live}, "batch": {"asr-hyps": batch, "cnet": [{"arcs": arcs}]}}
    )
    assert dict(found.transcripts) == {"tie": 1.0}
    assert dict(found.network[0]) == approx({"thai": 0.8, "!null": 0.2})


@pytest.mark.parametrize("vendor", READERS)
@pytest.mark.parametrize(
    "result", [{"words": "thai"}, [], 3, "not json", "[" * 100_000], ids=lambda result: str(result)[:12]
)
def test_another_shape_is_refused(vendor, result):
    with pytest.raises(InvalidInputError, match=f"result: expected {vendor}"):
        read_vendor(vendor, result)


@pytest.mark.parametrize(
    ("vendor", "result", "cause"),
    [
        ("siri", {}, "not one of azure, dstc"),
        ("vosk", {"text": "a" * 2001}, "2000"),
        ("vosk", {"alternatives": [{"text": "a", "confidence": 1}] * 101}, "100"),
        ("vosk", {"alternatives": [{"text": "a", "confidence": math.nan}]}, "confidence"),
        ("whisper", {"segments": [{"text": "a" * 1500}] * 2}, "2000 characters"),
        ("dstc", {"cnet": [{"arcs": []}] * 2001}, "2000"),
        ("azure", {"RecognitionStatus": "Error"}, "recognise the audio again"),
    ],
)
def test_a_refusal_names_its_cause(vendor, result, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_vendor(vendor, result)
