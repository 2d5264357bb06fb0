"""Field types that hold a vendor's result to the limits of any other Turn."""

from typing import Annotated, TypeVar

from msgspec import Meta

from language.utterance import MAX_ITEMS, MAX_TEXT, Scored, Utterance

Item = TypeVar("Item")

Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Chance = Annotated[float, Meta(ge=0, le=1.0001)]  # recognisers round upwards
Finite = Annotated[float, Meta(ge=-1e300, le=1e300)]
Several = Annotated[list[Item], Meta(max_length=MAX_ITEMS)]


def silence() -> Utterance:
    return Utterance(transcripts=[Scored("", 1.0)])


def transcribed(texts: list[str], scores: list[float]) -> Utterance:
    return Utterance(transcripts=list(map(Scored, texts, scores)))
