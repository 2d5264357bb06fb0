"""MultiWOZ 2.1: written tourist-desk dialogues, labelled with the state after each turn."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from lab.understanding.corpora.archives import Archive
from lab.understanding.corpora.labelling import Gazetteer, Meaning, by_wording, indifference
from lab.understanding.examples import Example, Mark, segmented
from language.understanding.encoder.scheme import Mode, Tag
from language.understanding.lexicon.english import FUNCTION_WORDS, is_common
from ontology.acts import DONTCARE, ActKind

DOMAINS = ("restaurant", "hotel", "attraction")
FLAGS = {"internet": "wifi", "parking": "parking"}

_TAGS = {"area": Tag.AREA, "pricerange": Tag.PRICE, "stars": Tag.STARS, "food": Tag.FOOD, "type": Tag.TYPE}
_RESPELT = {
    "do not care": DONTCARE,
    "swimmingpool": "swimming pool",
    "concerthall": "concert hall",
    "multiple sports": "sports centre",
    "night club": "nightclub",
}
_OTHER_BUSINESS = re.compile(
    r"\bbook|reserv|table for|reference|\btrains?\b|taxi|\bcab\b|travel time|tickets"
)
_NO_BOOKING = re.compile(
    r"\b(no need|(don't|do not|won't|not) (need|want|ready|looking))( \w+){0,4} (book|reserv)\w*"
)
_UNCLEAR = re.compile(r"hospital|police|depart|arriv|leav|nights|people|\d:\d|day\b(?<!today)| car\b| or\b")
_REFUSAL = re.compile(r"\b(not|no|don't|doesn't|without)\b[^.,?]*$")
_OF_THE_VENUE = re.compile(r"(?<!what )\b(do|does|is|are|if|whether) (it|they|that|this|the \w+) [^.,?]*$")
_INDIFFERENCE = re.compile(r"care|matter|preference|\bany|mind|whatever|particular|picky|not really")


class Turn(NamedTuple):
    dialogue: str
    system: str
    text: str
    state: dict[str, str]  # keyed as hotel-area
    changed: dict[str, str]


def turns(archive: Archive, split: str) -> Iterator[Turn]:
    header, *rows = archive.rows(f"{split}.tsv")
    before: dict[str, str] = {}
    for dialogue, index, _, system, text, *cells in rows:
        pairs = zip(header[5:], cells, strict=False)
        state = {key: _value(key, cell) for key, cell in pairs if key and cell not in ("none", "")}
        changed = {key: value for key, value in state.items() if index == "0" or before.get(key) != value}
        before = state
        yield Turn(dialogue, system, _detokenised(text), state, changed)


def examples(archive: Archive) -> Iterator[Example]:
    found = list(turns(archive, "train"))
    counts = Counter((key.partition("-")[2], value) for turn in found for key, value in turn.changed.items())
    pairs = [pair for pair, count in counts.items() if count > 2]  # the rarer are slips
    names = sorted(value for slot, value in pairs if slot == "name" and (" " in value or len(value) > 5))
    foods = sorted(value for slot, value in pairs if slot == "food" and value.isalpha() and value != DONTCARE)
    plain = Gazetteer("en", [(food, (Tag.FOOD, food)) for food in foods] + [("cambridge", (Tag.PLACE, ""))])
    names = [name for name in names if name != "the place"]  # a club, and what visitors call any venue
    names += [start for name in names for start in _shortened(name, plain)]
    names = [name for name in names if [found[:2] for found in plain.find(name)] != [(0, len(name))]]
    gazetteer = Gazetteer(
        "en", [(name, (Tag.NAME, "")) for name in names] + [(food, (Tag.FOOD, food)) for food in foods]
    )
    return filter(None, (_example(turn, gazetteer) for turn in found))


def _shortened(name: str, terms: Gazetteer) -> Iterator[str]:
    """Visitors say only the start of a name, if its first word is an unusual one."""
    first, *_ = words = name.removeprefix("the ").split()
    if len(first) > 3 and first != "saint" and not is_common(first) and not any(terms.find(first)):
        yield from (
            " ".join(words[:end]) for end in range(1, len(words)) if words[end - 1] not in FUNCTION_WORDS
        )


def _example(turn: Turn, gazetteer: Gazetteer) -> Example | None:
    """None where the labels and the words cannot be squared."""
    text = turn.text
    business = _OTHER_BUSINESS.search(_NO_BOOKING.sub(lambda found: " " * len(found[0]), text))
    if _REFUSAL.search(text[: business.start()]) if business else _UNCLEAR.search(text):
        return None
    changed = {
        key: value for key, value in turn.changed.items() if key.startswith(DOMAINS) and " " not in key
    }
    is_travel = bool(re.search("train|taxi|cab", text))
    said: dict[Meaning, Mode | None] = {(Tag.NAME, ""): Mode.ASIDE if is_travel else Mode.WANT}
    said |= dict.fromkeys(_meanings(changed if business else turn.state), Mode.WANT)
    said |= {(Tag.WISH, wish): Mode.WANT for wish in FLAGS.values()}
    marks = [_in_context(mark, text) for mark in gazetteer.marks(text, said, seeks=not business)]
    if business and not changed:  # "book me a room" starts no search
        marks = [mark for mark in marks if mark.tag]
    missing = set(_meanings(changed)) - {(mark.tag, mark.value) for mark in marks}
    if "same" in text or any(mark.mode is Mode.NEAR for mark in marks):
        missing = {meaning for meaning in missing if meaning[0] not in (Tag.AREA, Tag.PRICE)}
    names = [value for key, value in changed.items() if key.endswith("name") and value not in turn.system]
    if missing or (names and all(mark.tag is not Tag.NAME for mark in marks)):
        return None
    labels = {*_indifference(changed, text), *[ActKind.OUT_OF_SCOPE] * bool(business)}
    if any(mark.tag is Tag.WISH and mark.mode is Mode.CONFIRM for mark in marks):
        labels.add(ActKind.ASK)
    if is_travel:
        labels_, unknown = by_wording(text, labels)
        doubtful = {label for label in labels_ if label.startswith("request=")}
        return Example(segmented(text, marks), labels_ - doubtful, unknown | doubtful)
    return Example(segmented(text, marks), *by_wording(text, labels))


def _meanings(state: dict[str, str]) -> Iterator[Meaning]:
    for key, value in state.items():
        domain, _, slot = key.partition("-")
        if domain in DOMAINS and slot in _TAGS and value != DONTCARE:
            yield _TAGS[slot], value


def _in_context(mark: Mark, text: str) -> Mark:
    """The state does not tell a wish from a question about it, nor from doing without it."""
    before = text[: mark.start]
    if mark.tag in (None, Tag.NAME) or mark.mode not in (Mode.WANT, None):
        return mark
    if _OF_THE_VENUE.search(before) and ("?" in text[mark.end :] or "know if" in before):
        return mark._replace(mode=Mode.CONFIRM if mark.tag is not Tag.TYPE else None)
    is_unclear = mark.tag is Tag.WISH and _REFUSAL.search(before)
    return (
        mark._replace(mode=None) if is_unclear or re.match(r" (is|are|does) ?n", text[mark.end :]) else mark
    )


def _indifference(changed: dict[str, str], text: str) -> Iterator[str]:
    for key, value in changed.items():
        slot = key.partition("-")[2]
        if value == DONTCARE and slot in _TAGS and _INDIFFERENCE.search(text):
            yield indifference(slot, text)


def _value(key: str, cell: str) -> str:
    if key == "hotel-type":
        cell = {"true": "hotel", "false": "guesthouse"}.get(cell, cell)
    return _RESPELT.get(cell, cell)


def _detokenised(text: str) -> str:
    text = re.sub(r" -(s|ly|er)\b", r"\1", text)
    text = re.sub(r"\b1\b(?! (star|person|people|night|day|ticket|room)|[:.]\d)", "one", text)
    text = re.sub(r" (s|t|d|ll|ve|re|m)\b(?!')", r"'\1", text)
    return re.sub(r" ([.,?!])", r"\1", text).replace("cambridge", "Cambridge")
