"""The whole turn: decode, track, decide, word. State and input in, state and reply out."""

from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from db.town import Town
from dialogue.manager import Manager, Step
from dialogue.reply import Reply, written
from dialogue.replying import Replier, as_searched, errands_of
from dialogue.state import State
from dialogue.two_parts import Parts, is_answered, joined, parts_of_acts, parts_of_words
from language.decoders import load_decoder
from language.understanding.views import spoken_texts
from language.utterance import Decoder, Utterance
from ontology.acts import Acts
from ontology.hypotheses import Hypothesis
from policy.systems import DEFAULT, System, load_system
from policy.thresholds import PLAIN
from tracker.belief import BeliefReport, report


class Guide:
    """One town's guide. It holds nothing about any caller, so all sessions share it."""

    def __init__(self, town: Town, system: System, decoder: Decoder) -> None:
        self.town = town
        self.system = system
        self.decoder = decoder
        self._manager = Manager(town, system)
        self._replier = Replier(town)

    @classmethod
    def load(
        cls, town: Town, policy: str = DEFAULT, tracker: Path | None = None, decoder: str = "cnet"
    ) -> "Guide":
        """`policy` and `decoder` are names or files. `tracker` is a file of parameters."""
        return cls(town, load_system(policy, town.ontology, tracker), load_decoder(decoder, town.ontology))

    def with_town(self, town: Town) -> "Guide":
        """The same guide for an edited town."""
        system = self.system._replace(tracker=self.system.tracker.with_ontology(town.ontology))
        return Guide(town, system, self.decoder.with_ontology(town.ontology))

    def greet(
        self,
        session: str = "",
        location: tuple[float, float] | None = None,
        language: str | None = None,
        first_language: str | None = None,
    ) -> tuple[State, Reply]:
        """The first state and reply. A `language` is kept to, a `first_language` until another is heard."""
        state = self._speaking(self._manager.start(location), language or first_language, keep=bool(language))
        return state, self._replier.reply(state, session, [])

    def step(
        self,
        state: State,
        utterance: Utterance,
        system_acts: Acts | None = None,
        now: datetime | None = None,
        language: str | None = None,
    ) -> Step:
        """A turn, short of wording the reply. With no `now`, the guide cannot say what is open."""
        if system_acts is not None:
            state = self._manager.having_said(state, system_acts)
        state = self._speaking(state, language, keep=True)
        if utterance.has_words and not state.keeps_language:
            current = state.reply_language(self.town.ontology)
            state = self._speaking(state, self.decoder.language(utterance, current), keep=False)
        hypotheses = self._decode(state, utterance)
        if parts := self._parts(state, utterance, hypotheses):
            first = self._take(state, parts[0], self._decode(state, parts[0]), now)
            if is_answered(first):
                return joined(
                    first, self._take(first.state, parts[1], self._decode(first.state, parts[1]), now)
                )
        return self._take(state, utterance, hypotheses, now)

    def answer(
        self,
        state: State,
        utterance: Utterance,
        system_acts: Acts | None = None,
        now: datetime | None = None,
        language: str | None = None,
        *,
        explain: bool = False,
    ) -> tuple[State, Reply]:
        """A whole turn: `step`, and then `reply`."""
        step = self.step(state, utterance, system_acts, now, language)
        return step.state, self.reply(step, explain=explain)

    def reply(self, step: Step, session: str = "", explain: bool = False) -> Reply:
        """The step's decision in words. `explain` adds the belief and the reasons."""
        reply = self._replier.reply(step.state, session, step.understood.warnings)
        if explain:
            reply["belief"] = self.belief(step.state)
            reply["errands"] = errands_of(self.town, step.state)
            reply["understood"] = written(step.understood.hypotheses)
            reply["matches"] = step.situation.matches.count
            reply["skill"] = step.state.said.skill
            reply["why"] = step.state.said.why
        return reply

    def belief(self, state: State) -> BeliefReport:
        """The belief of the errand under way, as the API shows it."""
        belief = report(state.visit.errand.belief, self.town.ontology, self.system.tracker.priors)
        return as_searched(belief, self.town, state)

    def _decode(self, state: State, utterance: Utterance) -> list[Hypothesis]:
        if utterance.has_words:
            return self.decoder.decode(utterance, state.said.acts)
        return utterance.hypotheses or []

    def _take(self, state: State, heard: Utterance, listed: list[Hypothesis], now: datetime | None) -> Step:
        words = spoken_texts(heard) if heard.has_words else ()
        return self._manager.step(state, listed, heard.source, now, _is_clear(heard), words)

    def _parts(self, state: State, utterance: Utterance, hypotheses: list[Hypothesis]) -> Parts | None:
        """The turn as a question about a venue and then something else, if that is what it is."""
        if not utterance.has_words:
            return parts_of_acts(hypotheses)
        venue = self.town.venues.get(state.said.venue or state.visit.errand.venue or "")
        if not (venue and hypotheses):
            return None

        def read(text: str) -> Acts:
            return next((acts for acts, _ in self._decode(state, Utterance(text=text))), ())

        return parts_of_words(self.town, venue, utterance, hypotheses[0].acts, read)

    def _speaking(self, state: State, language: str | None, keep: bool) -> State:
        """The state with its replies in this language, if the town is served in it."""
        if language is None or language not in self.town.ontology.languages:
            return state
        return replace(state, language=language, keeps_language=keep)


def _is_clear(utterance: Utterance) -> bool:
    """Whether the words were typed, or the recogniser has next to no doubt of them."""
    return utterance.text is not None or any(score >= PLAIN for _, score in utterance.transcripts or ())
