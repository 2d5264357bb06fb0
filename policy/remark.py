"""What the caller has just done, in the terms that the rules need."""

from msgspec import Struct

from ontology.acts import Act
from ontology.hypotheses import Understood
from policy.situation import LIKELY, Situation

PLAIN = 0.9  # a score that is enough to take a turn at its word, even an unexpected one

_PLEASANTRIES = frozenset({"thankyou", "ack", "affirm", "negate", "hello", "bye"})


class Remark(Struct, frozen=True, gc=False):
    understood: Understood
    likely: list[str]  # the kinds of act, among those with no slot
    checks: list[Act]  # yes/no questions
    has_content: bool  # whether it is about any slot
    has_request: bool  # new, or still unanswered
    is_pleasant: bool

    @classmethod
    def of(cls, situation: Situation, understood: Understood) -> "Remark":
        likely, checks, content, pleasant = [], [], 0.0, 0.0
        for act, p in situation.heard.items():
            if act.slot:
                content += p
                if p > LIKELY and act.kind == "confirm":
                    checks.append(act)
            else:
                pleasant += p if act.kind in _PLEASANTRIES else 0.0
                if p > LIKELY:
                    likely.append(act.kind)
        requested = situation.belief.requested
        asking = bool(checks or (requested and max(requested.values()) > LIKELY))
        return cls(understood, likely, checks, content > LIKELY, asking, pleasant > LIKELY)

    def scored(self, kind: str) -> float:
        """The front-end's own confidence: learned trust must not inflate it where a mistake is final."""
        return sum([p for acts, p in self.understood.hypotheses if kind in [act.kind for act in acts]])
