"""The sentences about a venue: what it is, and its facts."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from language.generation import speech
from language.generation.labels import ANY_PLACE, Labels
from language.generation.locale import PLURAL
from language.generation.openings import OpeningWording
from language.generation.passages import arguments_of, by_hours
from language.generation.phrases import Phrases, by_slot
from language.generation.routes import RouteWording
from language.generation.subjects import Naming, Subject, as_sentence
from language.generation.templates import Field, Templates
from language.generation.times import Times
from ontology.acts import UNLISTED, Act, ActKind, Acts, Occasion
from ontology.schema import FREE, WHEREABOUTS, Role
from ontology.sums import read_sum

MOST_LANDMARKS = 2  # in one breath, when a venue is described
MOST_KINDS = 3  # when the kind of place is asked for; a description has one
FEWEST_WORDS = 2  # in lower case, of a value that is prose rather than a name, a code or an amount
PROSE_SHARE = 0.25  # of its words; a list of stops and bus numbers has fewer

_SPELT_OUT = (speech.POSTCODE, speech.WEBSITE, speech.EMAIL)
_INTRODUCTIONS = frozenset(
    {Occasion.NEAREST, Occasion.NEARER, Occasion.NEXT, Occasion.CHEAPEST, Occasion.DEAREST}
    | {Occasion.NEAREST_KNOWN, Occasion.CHEAPER, Occasion.DEARER, Occasion.BETTER_RATED}
    | {Occasion.BEST_RATED, Occasion.PICK, Occasion.MIGHT, Occasion.ABOUT, Occasion.ASSUMED, *UNLISTED}
)


class VenueWording:
    def __init__(self, templates: Templates, labels: Labels, phrases: Phrases, times: Times) -> None:
        self._templates = templates
        self._labels = labels
        self._phrases = phrases
        self._naming = Naming(templates)
        self._openings = OpeningWording(templates, labels, times)
        self._routes = RouteWording(templates, labels, times)
        self._locale = templates.locale
        self._ontology = templates.ontology
        self._constraints = frozenset(self._ontology.constraints)

    def sentences(self, subject: Subject, acts: Acts, occasion: str) -> Iterator[str]:
        """For the acts that follow an offer. Those that describe the venue make the first sentence."""
        is_introduced = occasion.partition(".")[0] in _INTRODUCTIONS
        acts = tuple(self._narrowed(act, subject.name) for act in self._worth_saying(subject, acts))
        if not occasion.endswith(".branch"):  # which is not named, and so needs its kind
            acts = self._without_plain_kind(subject, acts)
        description = self.description(acts)
        if is_introduced and not description:  # "The nearest is A, a café."
            facts = tuple(filter(self.describes, acts))
            kinds = [act.value for act in facts] if by_slot(facts).keys() == {self._ontology.kind} else []
            description = tuple(act for act in facts if kinds and act.value == self._best(kinds)[0])
        if occasion == Occasion.ASK_THEM and (phones := self._phones(acts)):
            yield self._asking(subject, phones)
            acts = tuple(act for act in acts if act not in phones)
        elif description or not acts or is_introduced:
            yield self._introduction(subject, description, occasion if is_introduced else "")
            also = self._second_kind(acts, description)
            acts = tuple(act for act in acts if not (description and self.describes(act)))
            if also:
                yield self._naming.about(subject, "also", "", thing=self._phrases.thing(also))
        yield from self._details(subject, acts)

    def _details(self, subject: Subject, acts: Acts) -> Iterator[str]:
        for kind, run in groupby(acts, lambda act: act.kind):
            if kind == ActKind.INFORM:
                for slot, values in by_slot(run).items():
                    yield from self._fact(subject, slot, values)
            elif kind == ActKind.MISSING_VALUE:
                yield from (self._missing(subject, slot, name) for _, slot, name in run)
            elif kind == ActKind.OPENING:
                for days, opening in by_hours(arguments_of(run)):
                    yield from self._openings.on_days(subject, days, opening)
            else:
                for arguments in arguments_of(run):
                    yield from self._other(kind, subject, arguments)

    def description(self, acts: Acts) -> Acts:
        """The facts that make a noun phrase. None do if it would be "a hotel" or "a place with..."."""
        facts = tuple([act for act in acts if self.describes(act)])
        if len(values := by_slot(facts)) < 2 or (kinds := self._phrases.kinds(values)) == [ANY_PLACE]:
            return ()
        landmarks = values.get(self._ontology.slot_for(Role.LANDMARK), ())
        if len(kinds) == 1 and len(landmarks) <= MOST_LANDMARKS:
            return facts
        others = set(values.get(self._ontology.slot_for(Role.KIND), ())) if kinds[1:] else set()
        spare = {Role.KIND: others - {self._best(kinds)[0]}, Role.LANDMARK: set(landmarks[MOST_LANDMARKS:])}
        return tuple(act for act in facts if act.value not in spare.get(self._labels.role(act.slot), ()))

    def describes(self, act: Act) -> bool:
        return act.kind == ActKind.INFORM and act.slot in self._constraints

    def _worth_saying(self, subject: Subject, acts: Acts) -> Acts:
        """Without the prices of a free venue that add nothing, or a description that only names it."""
        role = self._labels.role
        is_free = any(
            a.kind == ActKind.INFORM and role(a.slot) is Role.PRICE and a.value == FREE for a in acts
        )
        kept = tuple(
            act
            for act in acts
            if not (
                is_free
                and role(act.slot) is Role.TARIFF
                and (act.kind != ActKind.INFORM or act.value == FREE)
            )
            and not (
                act.kind == ActKind.INFORM
                and role(act.slot) is Role.DESCRIPTION
                and _only_names(act.value, subject.name)
            )
        )
        return kept or acts

    def _without_plain_kind(self, subject: Subject, acts: Acts) -> Acts:
        """Not "Dunloe Castle is a castle in Kerry", but "Dunloe Castle is in Kerry"."""
        described = list(filter(self.describes, acts))
        facts = [act for act in described if self._labels.role(act.slot) not in WHEREABOUTS]
        places = len(described) - len(facts) or any(act.kind == ActKind.ROUTE for act in acts)
        if len(facts) != 1 or places != 1:  # two places would each take a sentence
            return acts
        name = _plain_words(subject.name)
        kinds = [act for act in facts if act.slot == self._ontology.kind]
        plain = [act for act in kinds if _plain_words(self._labels.noun(act.value).one) in name]
        if plain:  # its name has the noun, and so gives "it" a gender
            subject.gender = self._labels.noun(plain[0].value).gender
        return tuple(act for act in acts if act not in plain)

    def _narrowed(self, act: Act, name: str) -> Act:
        """Of a kind such as "outdoors (zoo, golf course)", the part in the venue's name, or else its head."""
        is_a_kind = act[:2] == (ActKind.INFORM, self._ontology.kind)
        parts = self._labels.alternatives(act.value, PLURAL) if is_a_kind else []
        if len(parts) < 2:
            return act
        named = [part for part in parts if f" {part}" in _plain_words(name)]
        head = act.value.partition(" (")[0]
        return act._replace(value=named[0] if named else head if self._labels.is_noun(head) else act.value)

    def _second_kind(self, acts: Acts, description: Acts) -> Acts:
        """Of just two kinds, the one that the description left out, unless it goes without saying."""
        kinds = [act for act in acts if act[:2] == (ActKind.INFORM, self._ontology.kind)]
        are_two = description and len(kinds) == len(self._phrases.kinds(by_slot(kinds))) == 2
        return tuple(
            act for act in kinds if are_two and act not in description and self._labels.can_name(act.value)
        )

    def _best(self, kinds: Sequence[str]) -> list[str]:
        """Those of a venue's kinds that have a noun, if any has."""
        return [kind for kind in kinds if self._labels.can_name(kind)] or [kinds[0]]

    def _phones(self, acts: Acts) -> Acts:
        return tuple(a for a in acts if a.kind == ActKind.INFORM and self._labels.role(a.slot) is Role.PHONE)

    def _asking(self, subject: Subject, phones: Acts) -> str:
        subject.is_named = True
        subject.notes.spelt_out += [(speech.PHONE, act.value) for act in phones]
        numbers = self._locale.listed([act.value for act in phones], "or")
        return self._templates.say(
            "offer", Occasion.ASK_THEM, name=self._naming.called(subject), phone=numbers
        )

    def _introduction(self, subject: Subject, description: Acts, occasion: str) -> str:
        subject.is_named = True
        thing = self._phrases.thing(description, "standard")
        fields: dict[str, Field] = {"name": self._naming.called(subject), "thing": thing}
        if description:
            noun = self._phrases.nouns(by_slot(description))[0]
            subject.gender = noun.gender
            # Not "the Corner Cafe, a café".
            if description[1:] or _plain_words(noun.one) not in _plain_words(subject.name):
                fields["aside"] = lambda form: self._templates.say("aside", thing=thing(form))
        return self._templates.find("offer", occasion or ("" if description else "bare")).fill(fields)

    def _fact(self, subject: Subject, slot: str, values: list[str]) -> Iterator[str]:
        role = self._labels.role(slot)
        if role is Role.HOURS:
            yield from self._openings.timetable(subject, slot, "; ".join(values))
            return
        if role is Role.PHONE or slot in _SPELT_OUT:
            sort = speech.PHONE if role is Role.PHONE else slot
            subject.notes.spelt_out += [(sort, self._labels.value(slot, value).text) for value in values]
        elif role in (Role.DESCRIPTION, Role.OTHER) and slot not in self._constraints:
            if version := self._naming.version(subject, slot):
                values = [version]
            elif role is Role.DESCRIPTION or any(map(_is_prose, values)):
                yield from self._naming.apology(subject.notes, self._ontology.language)
            values = [" ".join(map(as_sentence, values))] if role is Role.DESCRIPTION else values
            subject.notes.spelt_out += [(speech.PROSE, value) for value in values]
        elif role is Role.KIND:
            values = self._best(values)[:MOST_KINDS]
        value, shape = self._phrases.lookup(slot, values)
        if role is Role.PRICE and shape and self._is_admission(subject, slot, value):
            shape = "sight"
        elif role is Role.TARIFF and (charge := read_sum(" ".join(values))) and charge.is_plain:
            shape = "sum"
        template = self._naming.fact_template(subject, slot, value, shape)
        marks = self._locale.marks()
        fields = self._phrases.fields(slot, values, "or" if role is Role.PHONE else "standard", marks)
        fields["phrase"] = lambda _: self._phrases.phrase("after", slot, values, "standard", marks)
        fields["thing"] = self._phrases.thing(
            tuple([Act(ActKind.INFORM, slot, v) for v in values]), "standard"
        )
        yield template.fill(fields | self._naming.named(subject, template))
        if role is Role.KIND:
            subject.gender = self._phrases.nouns({slot: values})[0].gender

    def _is_admission(self, subject: Subject, slot: str, price: str) -> bool:
        """Whether the venue is a sight, and the language has a sentence for the price of one."""
        has_sentence = self._templates.find("fact", slot, price, "sight").key.endswith("/sight")
        return has_sentence and self._phrases.are_sights(self._naming.kinds(subject))

    def _missing(self, subject: Subject, slot: str, name: str) -> str:
        fields = self._phrases.fields(slot, (), "standard", self._locale.marks())
        name = self._labels.name(name) or subject.name
        shape = "named" if subject.is_named and name == subject.name else ""
        if not subject.is_named:
            subject.is_named, subject.gender = True, self._locale.gender_of(subject.name)
        return self._templates.find("missing", slot, shape=shape).fill(
            fields | {"name": self._labels.venue(name)}
        )

    def _other(self, kind: str, subject: Subject, arguments: dict[str, str]) -> Iterator[str]:
        if kind == ActKind.ROUTE:
            yield from self._routes.sentences(subject, arguments)
        elif kind == ActKind.COMPARE:
            for by, rival in arguments.items():
                yield self._naming.about(subject, "beats", by, rival=self._labels.venue(rival))
        elif text := arguments.get("text"):
            if text not in (self._naming.version(subject, self._ontology.slot_for(Role.DESCRIPTION)) or ""):
                yield from self._naming.apology(
                    subject.notes, arguments.get("language", self._ontology.language)
                )
            yield self._templates.say(
                "quote",
                "more" if subject.is_named else "",
                name=self._naming.called(subject),
                text=as_sentence(text),
            )
            subject.is_named = True


def _is_prose(value: str) -> bool:
    words = value.split()
    plain = sum(word.islower() and len(word) > 1 for word in words)
    return plain >= max(FEWEST_WORDS, PROSE_SHARE * len(words))


def _plain_words(text: str) -> str:
    """Between spaces, without capitals or accents."""
    letters = unicodedata.normalize("NFD", text.casefold())
    return f" {''.join(letter for letter in letters if not unicodedata.combining(letter))} "


def _only_names(description: str, name: str) -> bool:
    """Such as "It's Rosa's!"."""
    before, found, after = description.casefold().rpartition(name.casefold())
    return bool(found) and len(before.split()) <= FEWEST_WORDS and not after.strip(" .!")
