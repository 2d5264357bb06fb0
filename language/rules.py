"""The hand-crafted reading of one sentence: each cue sets a mood, which turns what follows into acts."""

from language.english import FUNCTION_WORDS
from language.lexicon import Mention, Sentence
from language.phrases import ABSENT, PART, Sense
from language.tokens import PAUSE
from ontology.acts import DONTCARE, HERE, THIS, Act, Acts, slot_in_question
from ontology.schema import Ontology

_BARE = frozenset({"affirm", "negate", "hello", "thankyou", "bye", "repeat", "restart", "reqmore", "reqalts"})
_MOODS = frozenset({"want", "ask", "check", "not", "dontcare", "suggest"})
_DEFINITE = frozenset({"the", "this", "that", "my", "our", "their"})
_HESITATIONS = frozenset(
    {PAUSE, "uh", "um", "ah", "oh", "er", "erm", "well", "noise", "and", "ok", "no", "also", "so"}
)
_OVERRULED = {
    "not": ("want",),
    "dontcare": ("ask", "check"),
    "ask": ("check",),
    "check": ("want",),
}  # "I don't care what ..."
_PLACES = frozenset({"near", "locality", "neighbourhood", "region"})
_NEGATION_REACH = 4  # words


def parse(sentence: Sentence, system: Acts, ontology: Ontology) -> Acts:
    return _Reading(sentence, system, ontology).acts() if sentence.mentions else ()


def _is_slot(sense: Sense) -> bool:
    return bool(sense.slot) and not sense.value


class _Reading:
    def __init__(self, sentence: Sentence, system: Acts, ontology: Ontology) -> None:
        self.words = sentence.words
        self.mentions = [mention for mention in sentence.mentions if self._counts(mention)]
        self.system, self.ontology = system, ontology
        self.asked = slot_in_question(system)
        self.found: list[Act] = []
        self.informed: dict[str, str] = {}
        self.implied_type = ""
        self.mood = ""
        self.at = 0

    def _counts(self, mention: Mention) -> bool:
        _, slot, cue = mention.senses[0]
        return bool(slot) or (cue != "idiom" and (cue != "question" or self._starts_clause(mention)))

    def acts(self) -> Acts:
        end = 0
        for self.at, mention in enumerate(self.mentions):  # noqa: B020
            gap = self.words[end : mention.start]
            if (self.mood == "not" and len(gap) > _NEGATION_REACH) or (PAUSE in gap and self.mood != "ask"):
                self.mood = ""
            end = mention.end
            if (sense := self._sense(mention)) is None:
                continue
            if not sense.slot:
                self._cue(sense.value, mention)
            elif sense.value:
                self._value(sense, mention)
            else:
                self._slot(sense)
        return self._settled()

    def _settled(self) -> Acts:
        """Drops what the rest of the sentence shows to be a manner of speaking."""
        if self.implied_type and not self.informed.keys() & {"type", "name"}:
            self.informed["type"] = self.implied_type
        valued = {act.slot for act in self.found if act.value} | self.informed.keys()
        acts = [act for act in self.found if act.kind != "request" or act.slot not in valued - {"name"}]
        acts += [Act("inform", slot, value) for slot, value in self.informed.items()]
        if self.asked in self.informed:
            acts = [act for act in acts if act.slot != THIS]
        if len(acts) > 1 and "ok" not in self.words[:2]:
            acts = [act for act in acts if act.kind != "ack"]
        if any(act.slot for act in acts):
            acts = [act for act in acts if act.kind not in ("help", "repeat", "reqmore")]
        return tuple(dict.fromkeys(acts))

    def _neighbour(self, step: int, within: int = 0) -> Sense:
        """The sense of the next or the last mention, if it is in this clause and so few words away."""
        if 0 <= self.at + step < len(self.mentions):
            first, second = sorted((self.at, self.at + step))
            gap = self.words[self.mentions[first].end : self.mentions[second].start]
            if len(gap) <= within and PAUSE not in gap and not self.mentions[self.at + step].doubtful:
                return self.mentions[self.at + step].senses[0]
        return Sense(ABSENT, "", "")

    def _is_after(self, cue: str, within: int = 1) -> bool:
        return self._neighbour(-1, within)[1:] == ("", cue)

    def _opens(self, mention: Mention) -> bool:
        return _HESITATIONS.issuperset(self.words[: mention.start])

    def _follows_article(self, mention: Mention) -> bool:
        return mention.start > 0 and self.words[mention.start - 1] in _DEFINITE

    def _ends_clause(self, mention: Mention) -> bool:
        return self.words[mention.end : mention.end + 1] in ([], [PAUSE], ["please"])

    def _sense(self, mention: Mention) -> Sense | None:
        senses = mention.senses
        if len(senses) == 1 and not mention.doubtful:
            return senses[0]
        beside = (self._neighbour(1), self._neighbour(-1, 1))
        expected = [sense.slot for sense in beside if _is_slot(sense)]
        expected += ["near"] * self._is_after("near") + ["name"] * self._is_after("called") + [self.asked]
        if senses[0].slot == "type" and self._follows_article(mention):
            expected.append("near")  # "the museum" is a landmark, and "a museum" a kind of place
        for slot in expected:
            for sense in senses:
                if sense.slot == slot and sense.value and (sense.how < PART or sense.how == senses[0].how):
                    return sense
        if mention.doubtful:
            whole = self._opens(mention) and self._ends_clause(mention)
            marked = self.words[mention.start] == "the" and self._ends_clause(mention)
            return senses[0] if (whole or marked) and senses[0].how < PART else None
        if not senses[0].value and self._is_indifferent():
            return next((sense for sense in senses if sense.slot in self.ontology.informable), senses[0])
        return next((s for s in senses if s.slot == "name" and senses[0][:2] == (s.how, "near")), senses[0])

    def _cue(self, cue: str, mention: Mention) -> None:
        if cue in _BARE or cue == "help":
            self.found.append(Act(cue))
            self.mood = "want" if cue == "reqalts" else ""
        elif cue in ("agree", "ack", "no"):
            self._answer(cue, mention)
        elif cue in ("dontcare", "any", "anywhere"):
            self._indifference(cue, mention)
        elif cue == "heed" and (self.mood == "not" or self._is_after("no", 2)):
            self._indifference("dontcare", mention)
        elif cue in _MOODS:
            if not (cue in _OVERRULED.get(self.mood, ()) and self._is_after(self.mood, 2)):
                self.mood = cue
        elif cue == "but":
            self.mood = ""
        elif cue in ("exists", "question") and self._starts_clause(mention):
            self.mood = "exists"
        elif cue == "here" and "near" in self.ontology.informable:
            self._state("near", HERE)
        elif cue in ("first", "second"):
            options = [act for act in self.system if act.kind == "select"]
            if len(options) > 1:
                self.informed[options[0].slot] = options[cue == "second"].value

    def _starts_clause(self, mention: Mention) -> bool:
        return not mention.start or self.words[mention.start - 1] in _HESITATIONS

    def _answer(self, cue: str, mention: Mention) -> None:
        confirming = any(act.kind in ("expl-conf", "confirm-domain") for act in self.system)
        after = self._neighbour(1)
        if cue == "no":
            said = any(after[1:] == act[1:] for act in self.system if act.value)
            if after.slot and (said or self._is_flag(after.slot) or not self._opens(mention)):
                self.mood = "not"
            elif after.value != "heed" and (self._starts_clause(mention) or self._ends_clause(mention)):
                self.found.append(Act("negate"))
        elif not self._opens(mention):
            return
        elif cue == "agree" and (
            self._ends_clause(mention) or (confirming and not self._neighbour(1, 3).value)
        ):
            self.found.append(Act("affirm"))
        elif cue == "ack" and (self.words[mention.start] == "ok" or not after.slot):
            self.found.append(Act("affirm" if confirming and self._ends_clause(mention) else "ack"))

    def _indifference(self, cue: str, mention: Mention) -> None:
        after, before = self._neighbour(1, 3), self._neighbour(-1, 3)
        if after[1:] in (("", "ask"), ("", "check")):
            after = self._neighbour(2, 5)
        if cue == "dontcare":
            self.mood = cue
            if not (_is_slot(after) or _is_slot(before) or self._neighbour(1).slot):
                self.informed.setdefault(THIS, DONTCARE)
        elif self.mood in ("exists", "check", "not") or (_is_slot(after) and cue == "any"):
            return
        elif cue == "anywhere" and "area" in self.ontology.informable:
            if not after.slot and after.value not in ("want", "near", "here"):
                self.informed.setdefault(THIS if self.asked in _PLACES else "area", DONTCARE)
        elif self._ends_clause(mention) or self.words[mention.end] in ("is", "will", "would", "really", "as"):
            self.informed.setdefault(THIS, DONTCARE)

    def _is_indifferent(self) -> bool:
        """Whether the slot just named is one that the caller does not care about."""
        if self.mood == "dontcare" or (self._is_after("any", 0) and self.mood not in ("exists", "check")):
            return True
        for step in (1, 2):
            if self._neighbour(step, 3)[1:] == ("", "dontcare"):
                return not (self._neighbour(-1).slot or _is_slot(self._neighbour(step + 1, 6)))
        return False

    def _is_flag(self, name: str) -> bool:
        return name in self.ontology.by_name and self.ontology.by_name[name].is_flag

    def _slot(self, sense: Sense) -> None:
        name = sense.slot
        slot = self.ontology.informable.get(name)
        before, after = self._neighbour(-1), self._neighbour(1)
        if self._is_indifferent():
            if slot and name != "name":
                self.informed.setdefault(name, DONTCARE)
        elif slot and slot.is_flag:
            if self.mood in ("ask", "check", "exists", "suggest") or self._is_after("any", 0):
                self.found.append(Act("request", name))
            else:
                self.informed[name] = "false" if self.mood == "not" else "true"
                self._end_refusal()
        elif self.mood == "not" or (
            name in ("price", "pricerange") and "pricerange" in (before.slot, after.slot)
        ):
            return
        elif not slot or self.mood in ("ask", "check", "suggest") or self._is_listed():
            if sense.how != ABSENT or self.mood != "want":
                self.found.append(Act("request", name))
        elif self.mood == "" and not self.informed and not (after.slot and after.value):
            self.found.append(Act("request", name))
        elif len(slot.types) == 1 and before.slot != name:
            self.implied_type = slot.types[0]

    def _is_listed(self) -> bool:
        """Whether a slot is one more in a list of requests: "the address and area"."""
        return bool(self.found) and self.found[-1].kind == "request" and _is_slot(self._neighbour(-1, 2))

    def _value(self, sense: Sense, mention: Mention) -> None:
        _, slot, value = sense
        said = self.words[mention.start : mention.end]
        if FUNCTION_WORDS.issuperset(said) and slot not in (self.asked, self._neighbour(1).slot):
            return
        if self._is_after("near") and slot in ("type", "name"):
            if "near" in self.ontology.informable:
                self._state("near", value)
        elif slot == "type" and "name" in (self._neighbour(-1).slot, self._neighbour(1).slot):
            return  # "Cafe Basilico" is one name
        elif slot == "type" and self._follows_article(mention):
            if not (self.found or any(act.kind == "offer" for act in self.system)) and self.mood != "check":
                self._state(slot, value)
        elif not (sense.how == ABSENT and slot in self.informed and self.mood != "not" and self._continues()):
            self._state(slot, value)

    def _continues(self) -> bool:
        """Whether a value adds to the last one, as in "brazilian steakhouse" or "thai or lao"."""
        return self._is_after("or") or bool(self._neighbour(-1).slot)

    def _end_refusal(self) -> None:
        """A "not" covers one thing, or several joined by "or"."""
        if self.mood == "not" and "or" not in self.words[self.mentions[self.at].end :][:2]:
            self.mood = "want"

    def _state(self, slot: str, value: str) -> None:
        if self.mood == "not":
            self.found.append(Act("deny", slot, value))
            if self.informed.get(slot) == value:
                del self.informed[slot]
            self._end_refusal()
        elif self.mood == "check" and slot != "name" and value != HERE:
            self.found.append(Act("confirm", slot, value))
        else:
            if self.mood == "suggest" and slot != "name":
                self.found.append(Act("reqalts"))
            self.informed[slot] = value
            if slot == "name":
                self.mood = "check" if self.mood in ("check", "exists") else self.mood
            elif self.mood != "suggest":
                self.mood = "want"
