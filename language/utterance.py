"""What a front-end heard, and what a decoder does with it."""

from typing import NamedTuple, Protocol

from msgspec import Struct

from ontology.acts import Acts
from ontology.hypotheses import Hypothesis
from ontology.schema import Ontology


class Scored(NamedTuple):
    text: str
    score: float  # a probability


class Utterance(Struct, frozen=True):
    """Views of one utterance. A view that was not sent is None."""

    hypotheses: list[Hypothesis] | None = None
    text: str | None = None
    transcripts: list[Scored] | None = None
    network: list[list[Scored]] | None = None  # bins of words, as the front-end spelt them

    @property
    def has_words(self) -> bool:
        return self.text is not None or self.transcripts is not None or self.network is not None


class Decoder(Protocol):
    def decode(self, utterance: Utterance, system: Acts) -> list[Hypothesis]:
        """One N-best list from all the views, best first. `system` is what the caller was answering."""

    def with_ontology(self, ontology: Ontology) -> "Decoder":
        """The same decoder for an edited town."""
