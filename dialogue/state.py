"""All that is kept between turns."""

import msgspec

from policy.memory import Decision, Memory
from tracker.belief import Belief


class State(msgspec.Struct, frozen=True, gc=False):
    """`said` is the reply to turn number `turn`. It enters the belief and the memory when it is answered."""

    turn: int
    belief: Belief
    memory: Memory
    said: Decision

    def encode(self) -> bytes:
        return _ENCODER.encode(self)

    @staticmethod
    def decode(data: bytes | str) -> "State":
        return _DECODER.decode(data)


_ENCODER = msgspec.json.Encoder()
_DECODER = msgspec.json.Decoder(State)
