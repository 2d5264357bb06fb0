"""From a state to the Reply that a front-end reads."""

from functools import partial

from msgspec.structs import replace

from db.town import Town
from db.venue import Venue
from dialogue.history import having_heard
from dialogue.reply import ErrandReport, Reply
from dialogue.state import State
from language.generation import Quoted, Worded, Wording
from language.understanding.encoder.model import load_encoder
from ontology.acts import DSTC_SYSTEM_ACTS, HERE, Acts, Occasion
from ontology.cache import ActCache
from ontology.notation import to_dstc, to_notation
from ontology.schema import Role
from policy.decision import Decision
from policy.situation import Situation
from tracker.belief import BeliefReport


class Replier:
    """Words one town's replies. Each language is loaded when it is first needed."""

    def __init__(self, town: Town) -> None:
        self._town = town
        self._wordings: dict[str, Wording] = {}
        self._worded: dict[tuple[str, Occasion], ActCache[Worded]] = {}
        self._notation = ActCache(to_notation)
        self.wording(town.ontology.languages[0])  # refuses bad templates now, not in mid-call

    def wording(self, language: str) -> Wording:
        if language not in self._wordings:
            self._wordings[language] = Wording(self._town.ontology, language)
        return self._wordings[language]

    def reply(self, state: State, session: str, warnings: list[str]) -> Reply:
        said, visit = state.said, state.visit
        language = state.reply_language(self._town.ontology)
        venues = self._town.with_ids([offer.venue for offer in said.offers])
        acts, (text, speech) = said.acts, self._words_for(said, venues, language)
        records = [venue.record() for venue in venues]
        discussed = records[0] if len(records) == 1 else None
        if not (records or said.is_apology or visit.undecided):
            venue = self._town.venues.get(visit.errand.venue or "")
            discussed = venue.record() if venue else None
        if first := said.first:
            before = self._town.with_ids([offer.venue for offer in first.offers])
            opening = self._words_for(first, before, language)
            acts, text, speech = first.acts + acts, f"{opening.text} {text}", f"{opening.speech} {speech}"
            records = [venue.record() for venue in before] + records
        if not visit.beyond_dstc:  # such a front-end gets only DSTC's acts, though the text may say more
            acts = tuple([act for act in acts if act.kind in DSTC_SYSTEM_ACTS])
        return {
            "session": session,
            "turn": state.turn,
            "act": self._notation[acts],
            "acts": to_dstc(acts),
            "text": text,
            "speech": speech,
            "language": language,
            "venue": discussed,
            "venues": records,
            "done": said.is_goodbye,
            "warnings": warnings,
        }

    def _words_for(self, said: Decision, venues: list[Venue], language: str) -> Worded:
        if not (answer := self._town.answers.by_id.get(said.answer or "")):
            return self._say(said.acts, said.occasion, venues, language)
        quoted = Quoted(answer.text, answer.language or self._language_of(answer.text, language))
        return self.wording(language).say(said.acts, said.occasion, venues, quoted)

    def _language_of(self, text: str, spoken: str) -> str:
        """Of a text whose language the office did not state. It is only read if an apology may be due."""
        if spoken == self._town.ontology.language:
            return spoken
        chances = load_encoder().encode(text).languages
        return max(chances, key=chances.__getitem__)

    def _say(self, acts: Acts, occasion: Occasion, venues: list[Venue], language: str) -> Worded:
        if any(map(self.wording(language).needs_record, venues)):
            return self.wording(language).say(acts, occasion, venues)
        if (worded := self._worded.get((language, occasion))) is None:
            say = partial(self.wording(language).say, occasion=occasion)
            worded = self._worded[language, occasion] = ActCache(say)
        return worded[acts]


def as_searched(belief: BeliefReport, town: Town, state: State) -> BeliefReport:
    """The belief with what the errand holds beside it: values that will do as well, and "near here"."""
    errand, goals = state.visit.errand, dict(belief["goals"])
    for slot, values in errand.either.items():
        if p := goals.get(slot, {}).get(values[0]):
            share = dict.fromkeys(values, int(p / len(values) * 1e6) / 1e6)
            goals[slot] = share | {value: p for value, p in goals[slot].items() if value not in share}
    landmark = town.ontology.slot_for(Role.LANDMARK)
    if errand.origin and errand.origin.name == HERE and landmark in goals:
        goals[landmark] = {HERE: 1.0}
    return {**belief, "goals": goals}


def errands_of(town: Town, state: State) -> list[ErrandReport]:
    """Each errand's search and venue, in the order in which they were begun."""
    visit = having_heard(state.visit, state.said)
    reports: list[ErrandReport] = []
    for errand in sorted((visit.errand, *visit.earlier), key=lambda errand: errand.number):
        venue = town.venues.get(errand.venue or "")
        reports.append(
            {
                "number": errand.number + 1,
                "under_way": errand is visit.errand,
                "search": [list(pair) for pair in Situation(town, replace(visit, errand=errand), {}).sought],
                "venue": venue.name if venue else None,
            }
        )
    return reports
