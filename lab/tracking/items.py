"""The slides' comparison of decoders, on a corpus: item F-score and cross-entropy for each kind of input."""

from collections.abc import Iterator, Sequence
from typing import Any

from lab.corpus import INPUTS, Call
from lab.decoder.scores import score_items
from language.decoders import load_decoder
from language.utterance import Utterance
from ontology.schema import Ontology

_VIEWS = {"asr": ("asr",), "cnet": ("cnet",), "all": INPUTS}


def item_scores(calls: Sequence[Call], ontology: Ontology, chosen: str) -> Iterator[dict[str, Any]]:
    turns = [(turn, turn.labels) for call in calls for turn in call.turns if turn.labels]
    logged = score_items((turn.slu, labels.semantics) for turn, labels in turns)
    yield {"decoder": "the corpus's own", "input": "slu", **logged._asdict()}
    views = _VIEWS if any(turn.cnet for turn, _ in turns) else {"asr": ("asr",)}
    for name in dict.fromkeys(["grammar", chosen]):
        decoder = load_decoder(name, ontology)
        for view in ("transcript", *views):
            decoded = (
                (
                    decoder.decode(
                        turn.utterance(views[view])
                        if view in views
                        else Utterance(text=labels.transcription),
                        turn.system,
                    ),
                    labels.semantics,
                )
                for turn, labels in turns
            )
            yield {"decoder": name, "input": view, **score_items(decoded)._asdict()}
