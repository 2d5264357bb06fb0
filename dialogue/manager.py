"""The turn at the level of acts: track, then decide. The server, the simulator and replay all run this."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from db.town import Town
from db.venue import Venue
from dialogue.errands import cancelled, errand_meant, new_errand, seeking_the_like, turned_to
from dialogue.history import as_tracked, having_heard, relaxed, visit_after, with_search_undone
from dialogue.interpreting import interpret, qualified
from dialogue.interpreting.loose_words import as_meant
from dialogue.interpreting.meaning import Meaning, is_intent
from dialogue.interpreting.times import timed
from dialogue.state import State
from dialogue.tracking import track
from language.answers.subjects import says_instead
from language.utterance import Scored
from ontology.acts import NAME, VISIT_ACTS, ActKind, Acts
from ontology.arguments import DAY, TIME
from ontology.hypotheses import Hypothesis, Source, Understood, understand
from ontology.notation import to_dstc
from policy.context import Context, UserTurn
from policy.decision import Decision, Offer
from policy.intents import FREE_TEXT
from policy.situation import Situation
from policy.skills import decide
from policy.skills.courtesy import WELCOME, restarts
from policy.systems import System
from policy.thresholds import LIKELY, MOST_LISTED
from policy.visit import Line, Visit
from tracker.belief import Belief

GREETING = Decision(WELCOME)


class Step(Struct, frozen=True, gc=False):
    state: State  # its `said` is the system's answer
    understood: Understood
    situation: Situation


class Manager(NamedTuple):
    town: Town
    system: System

    def start(self, location: tuple[float, float] | None = None) -> State:
        return State(0, Visit(location=location), GREETING)

    def step(
        self,
        state: State,
        hypotheses: list[Hypothesis],
        source: Source = "hypotheses",
        now: datetime | None = None,
        is_clear: bool = False,
        words: Sequence[Scored] = (),
    ) -> Step:
        """Take in the visitor's answer to the last reply, and decide on the next.

        `words` are the transcripts that the hypotheses were decoded from, best first.
        """
        said, visit = state.said, having_heard(state.visit, state.said)
        if source == "words" or visit.beyond_dstc:
            text = words[0].text if words else ""
            hypotheses = [as_meant(each, self.town, visit, said, text) for each in hypotheses]
        understood = understand(hypotheses, said.acts, self.town.ontology)
        if restarts(understood):
            said = GREETING
            visit = Visit(line=Line(state.turn), location=visit.location, beyond_dstc=visit.beyond_dstc)
        language = state.reply_language(self.town.ontology)
        turn = UserTurn(said, understood, source, now, is_clear, words, language)
        context = Context(self.town, *self._update(visit, turn), self.system.chooser)
        decision = decide(context)
        situation: Situation = context
        if decision.leaves_search:
            visit = with_search_undone(context.visit, state.visit, state.said)
            situation = Situation(self.town, visit, {}, now)
        state = replace(
            state, turn=state.turn + 1, visit=situation.visit, said=decision, now=now, is_clear=is_clear
        )
        return Step(state, understood, situation)

    def having_said(self, state: State, acts: Acts) -> State:
        """The state, had the system said these acts in place of its own reply."""
        first = state.said.first
        own = first.acts + state.said.acts if first else state.said.acts
        if to_dstc(acts) == to_dstc(own):  # as a front-end sees them
            return state
        visit = state.visit
        known = self.town.with_ids([*(offer.venue for offer in state.said.offers), visit.errand.venue])
        names = [act.value for act in acts if act.kind == ActKind.OFFER]
        named = [venue for name in names if (venue := _called(self.town, name, known))]
        if names and not named:  # a venue that the town lacks still ends the discussion of the last
            visit = replace(visit, errand=replace(visit.errand, venue=None))
        search = Situation(self.town, visit, {}).sought if named else ()
        offers = dict.fromkeys(Offer(venue.id, visit.errand.number, search) for venue in named)
        return replace(state, visit=visit, said=Decision(acts, offers=tuple(offers)))

    def _update(self, visit: Visit, turn: UserTurn) -> tuple[Visit, UserTurn]:
        """The visit with the turn in its belief, and the turn with what it was found to mean."""
        said, understood = turn.last, turn.understood
        if turn.source == "words" and not visit.in_words:
            visit = replace(visit, in_words=True, beyond_dstc=True)
        score = understood.kind_score  # "what else is near it?" is for a place of any kind
        if visit.in_words and score(ActKind.REQALTS) > LIKELY > score(ActKind.NEAR):
            describes = score(ActKind.INFORM) > LIKELY
            visit = replace(visit, errand=seeking_the_like(self.town, visit.errand, describes))
        if intents := [act for acts, _ in understood.hypotheses for act in acts if is_intent(act)]:
            if any(act.kind in VISIT_ACTS for act in intents):
                visit = replace(visit, beyond_dstc=True)
            return self._interpret(visit, replace(turn, words=turn.words or _questions(understood)))
        # A plain act may lean on the last turn, as "the Tate" does after "which place do you mean?".
        leans = said.asked or said.question or said.is_apology or visit.listed or understood.warnings
        corrects = turn.words and (score(ActKind.DENY) > LIKELY or says_instead(turn.words[0].text))
        if visit.beyond_dstc and (leans or corrects or visit.errand.when):
            return self._interpret(visit, turn)
        return self._track(visit, turn)

    def _interpret(self, visit: Visit, turn: UserTurn) -> tuple[Visit, UserTurn]:
        """The same, for a turn that goes beyond the tracker's model."""
        meant, number = interpret(self.town, visit, turn), visit.errand.number
        intents, visit = meant.intents, meant.visit
        if intents.has(ActKind.CANCEL):
            visit = replace(visit, errand=cancelled(visit), undecided=False)
        last = GREETING if intents.referred or visit.errand.number != number else turn.last
        turn = replace(turn, last=last, understood=meant.for_the_tracker(), intents=intents)
        visit, turn = self._track(visit, turn)
        if not turn.understood.unknown:
            visit = replace(visit, errand=qualified(visit.errand, meant))
        return self._with_more_errands(visit, turn, meant) if intents.has(ActKind.ALSO) else (visit, turn)

    def _with_more_errands(self, visit: Visit, turn: UserTurn, meant: Meaning) -> tuple[Visit, UserTurn]:
        """The same, with the turn's `also` acts as errands that wait behind the one under way."""
        informs = [act._replace(kind=ActKind.INFORM) for act in meant.intents.of(ActKind.ALSO)]
        kinds = [act for act in informs if act.slot == self.town.ontology.kind][: MOST_LISTED - 1]
        rest = tuple(act for act in informs if act.slot not in (self.town.ontology.kind, DAY, TIME))
        if times := [act._replace(kind=ActKind.WHEN) for act in informs if act.slot in (DAY, TIME)]:
            meant.drop(*meant.intents.of(ActKind.WHEN))  # those were the first errand's
            meant.intend(*times)
        numbers = []
        for acts in [(kind, *rest) for kind in kinds] or [rest]:
            belief, _ = self.system.tracker.update(Belief(), WELCOME, [Hypothesis(acts, 1.0)], turn.source)
            errand = timed(replace(new_errand(visit), belief=belief, origin=meant.intents.anchor), meant)
            visit = turned_to(turned_to(visit, errand), visit.errand)
            numbers.append(errand.number)
        return visit, replace(turn, intents=replace(turn.intents, more_errands=tuple(numbers)))

    def _track(self, visit: Visit, turn: UserTurn) -> tuple[Visit, UserTurn]:
        """The visit with the turn in the belief of the errand that it is for, and the turn as tracked."""
        said, understood, intents = turn.last, turn.understood, turn.intents
        if visit.beyond_dstc and (given_up := relaxed(self.town, visit.errand, said, understood)):
            errand, admission = given_up
            visit, said = replace(visit, errand=errand), GREETING
            intents = replace(intents, asides=intents.asides + admission)
        tracker, ontology = self.system.tracker, self.town.ontology
        belief, heard = track(tracker, ontology, visit.errand.belief, as_tracked(self.town, said), turn)
        if not intents.referred and (other := errand_meant(self.town, visit, said, turn, belief)):
            visit, said = turned_to(visit, other), GREETING
            belief, heard = track(tracker, ontology, other.belief, WELCOME, turn)
        checks = tuple([act for act in understood.unknown if act.kind == ActKind.CONFIRM])
        if checks and (visit.errand.venue or understood.names_a_venue):
            # "Does it serve klingon food?" has an answer, though no venue does.
            understood = Understood([Hypothesis(checks, 1.0)], (), understood.warnings)
            heard = heard | dict.fromkeys(checks, 1.0)
        confidence = 1.0 if turn.is_clear else understood.confidence
        visit = visit_after(self.town, visit, said, belief, heard, confidence)
        return visit, replace(turn, last=said, understood=understood, heard=heard, intents=intents)


def _called(town: Town, name: str, known: list[Venue]) -> Venue | None:
    """The venue of that name, from among the known ones if it can be."""
    return next((venue for venue in (*known, *town.called(name).page(0, 1)) if venue.has(NAME, name)), None)


def _questions(understood: Understood) -> list[Scored]:
    """The visitor's words, as far as a front-end's own acts hold them."""
    return [Scored(a.value, p) for acts, p in understood.hypotheses for a in acts if a.kind in FREE_TEXT]
