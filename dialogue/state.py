"""All that is kept between turns, and how it is stored."""

from datetime import datetime

import msgspec
from msgspec import Struct

from db.query import Pairs
from ontology.acts import Acts, Occasion
from ontology.notation import read_system, to_dstc
from ontology.schema import Ontology
from policy.decision import Decision, Offer
from policy.visit import Errand, Line, Mention, Visit


class State(Struct, frozen=True, gc=False):
    """`said` is the reply to turn number `turn`. It enters the visit when it is answered."""

    turn: int
    visit: Visit
    said: Decision
    now: datetime | None = None  # when that turn was taken, so that it can be replayed exactly
    is_clear: bool = False  # whether its words were typed, or heard beyond doubt
    language: str = ""  # of the replies; empty means the town's own
    keeps_language: bool = False  # whether it was given, rather than heard
    version: int = 2

    def reply_language(self, ontology: Ontology) -> str:
        return self.language or ontology.languages[0]

    def encode(self) -> bytes:
        return _ENCODER.encode(self)

    @staticmethod
    def decode(data: bytes | str) -> "State":
        """From what this release, or an earlier one, has stored."""
        if msgspec.json.decode(data, type=_Versioned).version == 1:
            return _from_version_1(data)
        return _DECODER.decode(data)


class _Versioned(Struct):
    version: int = 1


class _Said1(Struct):
    acts: Acts
    venue: str | None = None
    search: Pairs = ()
    occasion: Occasion = Occasion.NONE


class _Memory1(Struct):
    offered: tuple[str, ...] = ()
    location: tuple[float, float] | None = None


def _from_version_1(data: bytes | str) -> State:
    """It held one search, whose `memory` had the fields of both an Errand and the Line."""
    stored = msgspec.json.decode(data)
    memory, said = msgspec.convert(stored["memory"], _Memory1), msgspec.convert(stored["said"], _Said1)
    errand = msgspec.convert(stored["memory"] | {"belief": stored["belief"]}, Errand)
    mentioned = tuple(Mention(venue, 0) for venue in memory.offered)
    visit = Visit(
        errand, mentioned=mentioned, line=msgspec.convert(stored["memory"], Line), location=memory.location
    )
    offers = (Offer(said.venue, 0, said.search),) if said.venue else ()
    return State(stored["turn"], visit, Decision(read_system(to_dstc(said.acts)), "", offers, said.occasion))


_ENCODER = msgspec.json.Encoder()
_DECODER = msgspec.json.Decoder(State)
