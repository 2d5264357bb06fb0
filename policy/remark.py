"""What the caller has just done, in the terms that the rules need."""

from msgspec import Struct

from ontology.acts import BARE
from ontology.hypotheses import Understood
from policy.situation import LIKELY, Situation

SURE = 0.75  # a score that is enough to hang up on
PLAIN = 0.9  # and to take a turn at its word, even an unexpected one

_PLEASANTRIES = frozenset({"thankyou", "ack", "affirm", "negate", "hello", "bye"})


class Remark(Struct, frozen=True, gc=False):
    understood: Understood
    has_content: bool  # whether it is about any slot
    has_request: bool  # new, or still unanswered
    is_pleasant: bool

    @classmethod
    def of(cls, situation: Situation, understood: Understood) -> "Remark":
        content = pleasant = 0.0
        for act, p in situation.heard.items():
            if act.slot:
                content += p
            elif act.kind in _PLEASANTRIES:
                pleasant += p
        requested = situation.belief.requested
        asking = bool((requested and max(requested.values()) > LIKELY) or situation.checks)
        return cls(understood, content > LIKELY, asking, pleasant > LIKELY)

    @property
    def is_clear(self) -> bool:
        """Asking for another once more is to be expected, so it is sooner believed."""
        return self.understood.confidence >= PLAIN or self.scored("reqalts") >= SURE

    @property
    def asks_plainly(self) -> bool:
        asking = [p for acts, p in self.understood.hypotheses if any(act.kind == "request" for act in acts)]
        return sum(asking) >= PLAIN

    def scored(self, kind: str) -> float:
        """Where a mistake is final, it is the front-end's own confidence that counts."""
        return self.understood.score(BARE[kind])
