"""A small made-up corpus, read and then learned from."""

import json
import math
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from buds.cli import app
from db.importing.ontologies import parse_ontology
from dialogue.turn import Turn
from lab.corpus import Corpus
from lab.decoder.examples import read_transcripts
from lab.decoder.scores import score_items
from language.decoders import load_decoder
from language.utterance import Scored, Utterance
from ontology.acts import Act
from ontology.errors import BadFileError, InvalidInputError
from ontology.hypotheses import Hypothesis
from ontology.notation import read_user

ONTOLOGY = {"informable": {"food": ["thai", "greek", "lao"]}, "requestable": ["phone"]}
MISHEARD = {"thai": "thai", "greek": "greek", "lao": "wow now"}
DSTC3 = Path(__file__).parents[4] / "shared/data/dstc3"


def logged(food):
    acts = [{"act": "inform", "slots": [["food", food]]}]
    heard = MISHEARD[food]
    live = {"asr-hyps": [{"asr-hyp": heard, "score": -1}, {"asr-hyp": "uh", "score": -4}]}
    live["slu-hyps"] = [{"slu-hyp": acts if heard == food else [], "score": 1}]
    network = [{"arcs": [{"word": word, "score": 0}]} for word in heard.split()]
    output = {"dialog-acts": [{"act": "request", "slots": [["slot", "food"]]}]}
    label = {"goal-labels": {"food": food}, "method-label": "byconstraints", "requested-slots": []}
    label |= {"semantics": {"json": acts}, "transcription": food}
    return {"output": output, "input": {"live": live, "batch": {"cnet": network}}}, label


@pytest.fixture
def corpus(tmp_path):
    root = tmp_path / "calls"
    for number in range(30):
        turns, labels = zip(*map(logged, list(MISHEARD) * 4), strict=True)
        (folder := root / f"data/day/call-{number}").mkdir(parents=True)
        log = {"session-id": f"call-{number}", "caller-id": f"caller-{number}", "turns": turns}
        (folder / "log.json").write_text(json.dumps(log))
        verdict = {"task-information": {"feedback": {"success": True}}}
        (folder / "label.json").write_text(json.dumps({"turns": labels, **verdict}))
    (root / "mini_dev.flist").write_bytes(b"\xef\xbb\xbfday/call-7\r\n\r\nday\\call-2\r\n")
    (root / "ontology_mini.json").write_text(json.dumps(ONTOLOGY))
    return root


def test_a_folder_and_its_archive_give_the_same_calls(corpus):
    calls = list(Corpus(corpus).calls("dev"))
    assert calls == list(Corpus(shutil.make_archive(corpus, "xztar", corpus)).calls("mini_dev"))
    assert [(call.id, call.caller, call.success) for call in calls] == [
        ("call-7", "caller-7", True),
        ("call-2", "caller-2", True),
    ]
    turn = calls[0].turns[0]
    assert (turn.system, turn.labels.semantics) == ((Act("request", "food"),), read_user("inform(food=thai)"))


@pytest.mark.parametrize("inputs", [["slu"], ["asr"], ["cnet"], ["slu", "asr", "cnet"]])
def test_a_turns_body_means_the_same_to_the_server(corpus, inputs):
    turn = next(Corpus(corpus).calls("dev")).turns[2]
    assert Turn(**turn.body(inputs)).utterance() == turn.utterance(inputs)


def test_a_bad_corpus_names_its_fault(corpus):
    with pytest.raises(InvalidInputError, match="its splits are mini_dev"):
        list(Corpus(corpus).calls("test"))
    with pytest.raises(BadFileError, match="does not exist"):
        Corpus(corpus / "missing")
    with pytest.raises(BadFileError, match="neither a folder nor"):
        Corpus(corpus / "mini_dev.flist")
    (corpus / "data/day/call-7/log.json").write_text("{}")
    with pytest.raises(BadFileError, match=r"call-7 is not a call.*no field 'turns'"):
        list(Corpus(corpus).calls("dev"))


def test_training_learns_what_this_recogniser_mishears(corpus, tmp_path):
    out = tmp_path / "decoder.json"
    result = CliRunner().invoke(
        app, ["train", "decoder", str(corpus), "--sentences", "100", "--out", str(out)]
    )
    assert result.exit_code == 0, result.output
    town, heard = (
        parse_ontology("mini", ONTOLOGY),
        Utterance(transcripts=[Scored("wow now", 0.9), Scored("uh", 0.1)]),
    )
    learned, shipped = (
        load_decoder(name, town).decode(heard, (Act("request", "food"),)) for name in (str(out), "cnet")
    )
    assert learned[0].acts == read_user("inform(food=lao)")
    assert not shipped or shipped[0].acts != learned[0].acts


def test_transcripts_are_read_or_the_bad_line_is_named(tmp_path):
    (file := tmp_path / "lines.txt").write_text("tex mex\t<=>\tinform-food-tex-mex;ack\n\nnoise <=>\n")
    assert read_transcripts(file) == [("tex mex", read_user("inform(food=tex-mex)|ack()")), ("noise", ())]
    for bad in ("no, negate", "negate <=> no"):
        file.write_text(f"yes <=> affirm\n{bad}\n")
        with pytest.raises(BadFileError, match="line 2"):
            read_transcripts(file)


def test_item_scores():
    listed = [
        Hypothesis(read_user("inform(food=thai)|hello()"), 0.5),
        Hypothesis(read_user("inform(food=Thai)"), 0.3),
    ]
    goodbye = [Hypothesis(read_user("thankyou()|bye()"), 1.0)]
    found = score_items(
        [(listed, read_user("inform(food=thai)|request(phone)")), (goodbye, read_user("bye()"))]
    )
    assert found == pytest.approx((2 / 3, 2 / 3, 2 / 3, -math.log(0.8 * 0.5 * 0.001) / 3, 2))


@pytest.mark.skipif(not DSTC3.exists(), reason="the DSTC3 transcripts are not beside the checkout")
def test_both_decoders_read_real_transcripts():
    """The shipped model has seen these lines, so this guards against drift and measures nothing."""
    town = parse_ontology("dstc3", json.loads((DSTC3 / "ontology.json").read_text()))
    lines = read_transcripts(DSTC3 / "utterances-valid.txt")
    for name in ("cnet", "grammar"):
        decoder = load_decoder(name, town)
        assert (
            score_items((decoder.decode(Utterance(text=text), ()), acts) for text, acts in lines).f_score
            > 0.96
        )
