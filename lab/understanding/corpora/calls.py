"""Phone calls of DSTC 2 and 3: how people speak to a guide, and how a recogniser garbles it."""

from collections.abc import Iterator
from pathlib import Path

from lab.corpus import Corpus
from lab.decoder.examples import read_transcripts
from lab.understanding.corpora.labelling import Gazetteer, Meaning
from lab.understanding.examples import Example, segmented
from lab.understanding.written import fillers
from language.understanding.encoder.scheme import LABELS, Mode, Tag
from ontology.acts import DONTCARE, THIS, Act, ActKind, Acts

_TAGS = {"food": Tag.FOOD, "area": Tag.AREA, "pricerange": Tag.PRICE, "type": Tag.TYPE}
_FLAGS = {"hasinternet": "wifi", "hastv": "tv", "childrenallowed": "children"}
_A_DISTRICT = (Tag.PLACE, "")
_MODES: dict[str, Mode] = {ActKind.INFORM: Mode.WANT, ActKind.DENY: Mode.DENY, ActKind.CONFIRM: Mode.CONFIRM}
_INCONSISTENT = frozenset({ActKind.THANKYOU, ActKind.ACK, ActKind.NULL})  # the two corpora label these apart
_NEW_KINDS = frozenset({ActKind.ASK, ActKind.OUT_OF_SCOPE, ActKind.HANDOVER, ActKind.EMERGENCY})


def examples(data: Path) -> tuple[list[Example], list[Example]]:
    """The distinct transcriptions of the training calls, and the distinct mistakes of the recogniser."""
    corpus = Corpus(data / "dstc2/traindev.tar.xz")
    foods = (corpus.ontology() or {})["informable"]["food"]
    turns = [(turn, turn.labels) for call in corpus.calls("train") for turn in call.turns if turn.labels]
    spoken = dict(read_transcripts(data / "dstc3/utterances-train.txt"))
    spoken |= {labels.transcription: labels.semantics for _, labels in turns}
    districts = {act.value for acts in spoken.values() for act in acts if _meaning(act) == _A_DISTRICT}
    gazetteer = Gazetteer(
        "en",
        [*((food, (Tag.FOOD, food)) for food in foods), *((name, _A_DISTRICT) for name in sorted(districts))],
    )
    misheard = {turn.asr[0][0] for turn, _ in turns if turn.asr and turn.asr[0][0]} - spoken.keys()
    return (
        [example for text, acts in spoken.items() for example in _transcribed(text, acts, gazetteer)],
        [_misheard(text, gazetteer) for text in sorted(misheard)],
    )


def _transcribed(text: str, acts: Acts, gazetteer: Gazetteer) -> Iterator[Example]:
    labels = set()
    said: dict[Meaning, Mode | None] = {}
    for act in acts or [Act(ActKind.NULL)]:
        kind, slot, value = act
        if value == DONTCARE:
            labels.add(DONTCARE if slot == THIS else f"{DONTCARE}={slot}")
        elif meaning := _meaning(act):
            said[meaning] = _MODES[kind]
        else:
            labels.add(f"{kind}={slot}" if slot else kind)
    marks = gazetteer.marks(text, said)
    is_whole = said.keys() <= {(mark.tag, mark.value) for mark in marks} and labels.issubset(LABELS)
    if is_whole and text and (acts or (not marks and text.count(" ") < 2)):
        yield Example(segmented(text, marks), frozenset(labels), _INCONSISTENT - labels)


def _meaning(act: Act) -> Meaning | None:
    if act.slot in _FLAGS and act.value == "true":
        return Tag.WISH, _FLAGS[act.slot]
    if act.slot not in _TAGS or act.value in ("", DONTCARE):
        return None
    is_a_district = act.slot == "area" and act.value not in fillers("en")[Tag.AREA]
    return _A_DISTRICT if is_a_district else (_TAGS[act.slot], act.value)


def _misheard(text: str, gazetteer: Gazetteer) -> Example:
    """Whatever these words seem to say, the caller asked for no amenity, taxi or ambulance."""
    return Example(segmented(text, gazetteer.marks(text, {})), unknown=frozenset(LABELS) - _NEW_KINDS)
