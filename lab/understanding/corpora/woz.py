"""WOZ 2.0: typed restaurant dialogues in English, German and Italian, all with English labels."""

import re
from collections.abc import Iterator
from typing import Any

from lab.understanding.corpora.archives import Archive
from lab.understanding.corpora.labelling import Gazetteer, Meaning, by_wording, capitalised, indifference
from lab.understanding.examples import Example, Mark, Segment, segmented
from language.understanding.encoder.scheme import Mode, Tag
from ontology.acts import DONTCARE

LANGUAGES = ("en", "de", "it")
SLOTS = {"price range": "pricerange", "address": "addr"}  # where our names differ

_TAGS = {"food": Tag.FOOD, "area": Tag.AREA, "price range": Tag.PRICE}
_SECOND_CHOICE = re.compile(r"\bif (not|no|none|there|that|you)|or maybe|otherwise", re.I)
_FOODS = {"en": "food", "de": "essen", "it": "cibo"}


def dialogues(archive: Archive, split: str, language: str) -> list[list[dict[str, Any]]]:
    suffix = "en" if language == "en" else f"{language}_en"
    return [dialogue["dialogue"] for dialogue in archive.json(f"woz_{split}_{suffix}.json")]


def foods(archive: Archive, language: str = "en") -> list[str]:
    """The cuisines, in the same order in each language."""
    return list(archive.json(f"ontology_dstc2_{language}.json")["informable"][_FOODS[language]])


def cuisines(archive: Archive, language: str) -> Iterator[Segment]:
    """Every cuisine of the ontology. A German adjective comes with each of its endings."""
    for phrase, food in zip(foods(archive, language), foods(archive), strict=True):
        for ending in ("", "e", "es", "em", "en") if phrase.endswith("isch") else ("",):
            yield Segment(phrase + ending, Tag.FOOD, food)


def examples(archive: Archive, language: str) -> Iterator[Example]:
    gazetteer = Gazetteer(
        language, [(food.text, (Tag.FOOD, food.value)) for food in cuisines(archive, language)]
    )
    for turns, originals in zip(
        dialogues(archive, "train", language), dialogues(archive, "train", "en"), strict=True
    ):
        if not all(turn["transcript"].strip() for turn in turns):
            continue  # a translation that lacks a turn has the rest out of step with their labels
        for turn, original in zip(turns, originals, strict=True):
            example = _example(turn, original["transcript"], language, gazetteer)
            # A visitor who asks about a venue by name is often labelled with that venue's cuisine.
            if not (example.unplaced and any(slot == "request" for slot, _ in turn["turn_label"])):
                yield example


def _example(turn: dict[str, Any], in_english: str, language: str, gazetteer: Gazetteer) -> Example:
    text, labels = turn["transcript"], set()
    stated: list[Meaning] = []
    for slot, value in turn["turn_label"]:
        if slot == "request":
            labels.add(f"request={SLOTS.get(value, value)}")
        elif value == DONTCARE:
            labels.add(indifference(SLOTS.get(slot, slot), in_english))
        elif slot in _TAGS:
            stated.append((_TAGS[slot], value.strip().replace("center", "centre")))
    # A value that is said again is in the state, but not in the turn's labels.
    pairs = [pair for act in turn["belief_state"] for pair in act["slots"]]
    held = [(_TAGS[slot], value) for slot, value in pairs if slot in _TAGS]
    marks = gazetteer.marks(text, dict.fromkeys([*stated, *held], Mode.WANT))
    if _SECOND_CHOICE.search(in_english):
        marks = [_as_second_choice(mark, text, gazetteer) for mark in marks]
    placed = {(mark.tag, mark.value) for mark in marks}
    unplaced = tuple(Segment("", *meaning) for meaning in stated if meaning not in placed)
    sure, unknown = by_wording(in_english, labels)
    if not any(label.startswith(DONTCARE) for label in labels) and len(stated) > 1:
        unknown = frozenset(label for label in unknown if not label.startswith(DONTCARE))
    unknown = frozenset(
        label for label in unknown if not label.startswith("request=") or label == "request=price"
    )
    may_name = capitalised(in_english) and any(label.startswith("request=") for label in sure)
    return Example(
        segmented(text, marks, None if unplaced or may_name else Tag.NONE), sure, unknown, language, unplaced
    )


def _as_second_choice(mark: Mark, text: str, gazetteer: Gazetteer) -> Mark:
    """In "Thai, and if not then Greek", the cuisine that the corpus does not label is only mentioned."""
    food = not mark.tag and gazetteer.meaning(text[mark.start : mark.end], Tag.FOOD)
    return Mark(mark.start, mark.end, Tag.FOOD, food, Mode.ASIDE) if food else mark
