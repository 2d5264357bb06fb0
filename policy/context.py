"""Everything that a skill may look at: the situation, and the turn that led to it."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from db.town import Town
from language.utterance import Scored
from ontology.acts import BARE, DONTCARE, NAME, Act, ActKind, Acts
from ontology.hypotheses import Source, Understood
from policy.actions import Chooser
from policy.decision import Decision
from policy.goals import likely_acts
from policy.intents import ABOUT_THE_TIME, ABOUT_THE_WAY, NO_INTENTS, Intents
from policy.situation import Situation
from policy.thresholds import LIKELY, WORTH_ANSWERING
from policy.visit import Visit
from tracker.belief import Heard


class UserTurn(Struct, frozen=True, gc=False):
    last: Decision  # the reply that it answers
    understood: Understood
    source: Source
    now: datetime | None
    is_clear: bool  # whether its words were typed, or heard beyond doubt
    words: Sequence[Scored]  # its transcripts, best first
    language: str  # of the replies's own
    intents: Intents = NO_INTENTS  # once it is interpreted
    heard: Heard = {}  # once it is tracked


class Context(Situation):
    """`asked_slots` are those that the visitor may have asked about, and `checks` their yes/no questions.

    `unrecorded` are slots asked about that the town has for no venue, such as wifi. `has_request` says that
    something is probably asked of a venue, and `has_content` that the turn is more than a courtesy.
    """

    def __init__(self, town: Town, visit: Visit, turn: UserTurn, chooser: Chooser) -> None:
        super().__init__(town, visit, turn.heard, turn.now)
        self.turn, self.chooser = turn, chooser
        self.last, self.understood, self.intents = turn.last, turn.understood, turn.intents
        checks = {act: p for act, p in self.heard.items() if act.kind == ActKind.CONFIRM}
        self.checks = [act for act, p in checks.items() if p > LIKELY]
        asked = dict(self.belief.requested)
        for act, p in checks.items():  # the slot is asked about, even where its value is in doubt
            asked[act.slot] = asked.get(act.slot, 0.0) + p
        self.asked_slots = [slot for slot, p in asked.items() if p > WORTH_ANSWERING]
        self.unrecorded = self._unrecorded() if self.understood.ignored else []
        self.has_request = max(asked.values(), default=0.0) > LIKELY or self.intents.has(*_QUESTIONS)
        p_content = sum([p for act, p in self.heard.items() if act.slot])
        self.has_content = bool(self.intents.acts or self.intents.unlisted) or p_content > LIKELY

    @property
    def describes(self) -> bool:
        """Whether the turn itself says what is wanted, other than by name."""
        stated = [act for act in likely_acts(self.heard) if act.kind in _CONSTRAINING]
        return bool(self.intents.unlisted) or any(a.slot != NAME and a.value != DONTCARE for a in stated)

    @property
    def stated(self) -> list[str]:
        """The slots to which a visitor who was heard clearly has just given a value."""
        informs = [
            act for act in likely_acts(self.heard) if act.kind == ActKind.INFORM and self.turn.is_clear
        ]
        return [act.slot for act in informs if act.value != DONTCARE]

    @property
    def gives_name(self) -> bool:
        """Whether the turn itself names a venue, and a name is believed."""
        return self.name is not None and self.understood.names_a_venue

    @property
    def points_at_venue(self) -> bool:
        """Whether the turn itself picks out a venue, by name or by reference."""
        return self.intents.referred or self.understood.names_a_venue

    @property
    def questions(self) -> Acts:
        """What the turn asks, which the next may take up. Of DSTC's acts, only what has a yes or a no."""
        slots = [*self.asked_slots, *self.unrecorded]
        if not self.visit.beyond_dstc:
            slots = [s for s in slots if s not in self.ontology.by_name or self.ontology.by_name[s].is_flag]
        checked = [act.slot for act in self.checks]
        requests = [Act(ActKind.REQUEST, slot) for slot in slots if slot not in checked]
        return (*self.checks, *requests, *(self.intents.questions if self.intents.acts else ()))

    def said(self, kind: ActKind) -> bool:
        """Whether the visitor probably did this, by the tracker's belief."""
        return self.heard.get(BARE[kind], 0.0) > LIKELY

    def scored(self, kind: ActKind) -> float:
        """The front-end's own confidence in an act, which is what counts where a mistake is final."""
        return self.understood.score(BARE[kind])

    def _unrecorded(self) -> list[str]:
        asking = [act for act in self.understood.ignored if act.kind in (ActKind.REQUEST, ActKind.CONFIRM)]
        lacking = [slot for _, slot, _ in asking if slot.isidentifier() and slot not in self.ontology.by_name]
        return [] if self.intents.has(ActKind.REQUEST) else lacking


_QUESTIONS = (*ABOUT_THE_WAY, *ABOUT_THE_TIME)
_CONSTRAINING = (ActKind.INFORM, ActKind.DENY)
