"""The sentences about a venue: what it is, its facts, where it is and when it is open."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from language.generation import speech
from language.generation.labels import ANY_PLACE, Labels
from language.generation.locale import PLURAL, Marks
from language.generation.passages import Notes, Translated, arguments_of, by_hours
from language.generation.phrases import Phrases, by_slot
from language.generation.templates import Field, Template, Templates
from language.generation.times import Times
from ontology.acts import UNLISTED, Act, ActKind, Acts, Occasion
from ontology.arguments import EDGE, TIME, TODAY
from ontology.hours import ALL_DAY, Span, parse_hours
from ontology.schema import FREE, WHEREABOUTS, Role
from ontology.sums import read_sum

MOST_LANDMARKS = 2  # in one breath, when a venue is described
MOST_KINDS = 3  # when the kind of place is asked for; a description has one
FEWEST_WORDS = 2  # in lower case, of a value that is prose rather than a name, a code or an amount
PROSE_SHARE = 0.25  # of its words; a list of stops and bus numbers has fewer
BESIDE = 15  # metres, under which no distance is given

_AMOUNT = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")
_SPELT_OUT = (speech.POSTCODE, speech.WEBSITE, speech.EMAIL)
_INTRODUCTIONS = frozenset(
    {Occasion.NEAREST, Occasion.NEARER, Occasion.NEXT, Occasion.CHEAPEST, Occasion.DEAREST}
    | {Occasion.NEAREST_KNOWN, Occasion.CHEAPER, Occasion.DEARER, Occasion.BETTER_RATED}
    | {Occasion.BEST_RATED, Occasion.PICK, Occasion.MIGHT, Occasion.ABOUT, Occasion.ASSUMED, *UNLISTED}
)


@dataclass(slots=True)
class Subject:
    """A venue that is called by its name at first, and then "it"."""

    name: str
    record: Translated | None
    notes: Notes
    gender: str = ""  # of the noun that it has been called
    is_named: bool = False


class VenueWording:
    def __init__(self, templates: Templates, labels: Labels, phrases: Phrases, times: Times) -> None:
        self._templates = templates
        self._labels = labels
        self._phrases = phrases
        self._times = times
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
                yield self._about(subject, "also", "", thing=self._phrases.thing(also))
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
                    yield from self._opening(subject, days, opening)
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

    def apology(self, notes: Notes, language: str) -> Iterator[str]:
        """A word, once in a reply, before text that is in another language than the visitor's."""
        if language and language != self._locale.code and not notes.has_apologised:
            notes.has_apologised = True
            yield self._templates.say("untranslated")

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
        return self._templates.say("offer", Occasion.ASK_THEM, name=self._called(subject), phone=numbers)

    def _introduction(self, subject: Subject, description: Acts, occasion: str) -> str:
        subject.is_named = True
        thing = self._phrases.thing(description, "standard")
        fields: dict[str, Field] = {"name": self._called(subject), "thing": thing}
        if description:
            noun = self._phrases.nouns(by_slot(description))[0]
            subject.gender = noun.gender
            # Not "the Corner Cafe, a café".
            if description[1:] or _plain_words(noun.one) not in _plain_words(subject.name):
                fields["aside"] = lambda form: self._templates.say("aside", thing=thing(form))
        return self._templates.find("offer", occasion or ("" if description else "bare")).fill(fields)

    def _called(self, subject: Subject) -> str:
        return self._locale.with_article(subject.name, "name")

    def _named(self, subject: Subject, template: Template) -> dict[str, Field]:
        """The field for the venue, and the marks of what agrees with it."""
        was_named, subject.is_named = subject.is_named, True
        if not was_named:
            subject.gender = self._locale.gender_of(subject.name)
            return {**self._locale.marks(gender=subject.gender), "name": self._called(subject)}
        # A pronoun needs the noun's gender. A town's template may also put the venue where none can stand.
        shape = "anywhere" if template.is_own else "" if subject.gender else "ungendered"
        marks: Marks = self._locale.marks(gender=subject.gender if not shape else "")
        return {
            **marks,
            "name": self._templates.find("it", shape=shape).fill({**marks, "name": self._called(subject)}),
        }

    def _about(self, subject: Subject, kind: str, case: str, **fields: Field) -> str:
        is_ungendered = subject.is_named and not subject.gender and (fields.get("when") or kind == "route")
        template = self._templates.find(kind, case, shape="ungendered" if is_ungendered else "")
        return template.fill(self._named(subject, template) | fields)

    def _fact(self, subject: Subject, slot: str, values: list[str]) -> Iterator[str]:
        role = self._labels.role(slot)
        if role is Role.HOURS:
            yield from self._hours(subject, slot, "; ".join(values))
            return
        if role is Role.PHONE or slot in _SPELT_OUT:
            sort = speech.PHONE if role is Role.PHONE else slot
            subject.notes.spelt_out += [(sort, self._labels.value(slot, value).text) for value in values]
        elif role in (Role.DESCRIPTION, Role.OTHER) and slot not in self._constraints:
            if version := self._version(subject, slot):
                values = [version]
            elif role is Role.DESCRIPTION or any(map(_is_prose, values)):
                yield from self.apology(subject.notes, self._ontology.language)
            values = [" ".join(map(_sentence, values))] if role is Role.DESCRIPTION else values
            subject.notes.spelt_out += [(speech.PROSE, value) for value in values]
        elif role is Role.KIND:
            values = self._best(values)[:MOST_KINDS]
        value, shape = self._phrases.lookup(slot, values)
        if role is Role.PRICE and shape and self._is_admission(subject, slot, value):
            shape = "sight"
        elif role is Role.TARIFF and (charge := read_sum(" ".join(values))) and charge.is_plain:
            shape = "sum"
        template = self._fact_template(subject, slot, value, shape)
        marks = self._locale.marks()
        fields = self._phrases.fields(slot, values, "or" if role is Role.PHONE else "standard", marks)
        fields["phrase"] = lambda _: self._phrases.phrase("after", slot, values, "standard", marks)
        fields["thing"] = self._phrases.thing(
            tuple([Act(ActKind.INFORM, slot, v) for v in values]), "standard"
        )
        yield template.fill(fields | self._named(subject, template))
        if role is Role.KIND:
            subject.gender = self._phrases.nouns({slot: values})[0].gender

    def _is_admission(self, subject: Subject, slot: str, price: str) -> bool:
        """Whether the venue is a sight, and the language has a sentence for the price of one."""
        has_sentence = self._templates.find("fact", slot, price, "sight").key.endswith("/sight")
        return has_sentence and self._phrases.are_sights(self._kinds(subject))

    def _kinds(self, subject: Subject) -> Sequence[str]:
        return subject.record.values(self._ontology.kind) if subject.record else ()

    def _fact_template(self, subject: Subject, slot: str, value: str, shape: str) -> Template:
        """A `fact`, or once the venue has been named a `more`, if there is one as specific."""
        fact = self._templates.find("fact", slot, value, shape)
        if not subject.is_named:
            return fact
        more = self._templates.find("more", slot, value, shape)
        is_as_specific = more.key.count(".") >= fact.key.count(".") and (more.is_own or not fact.is_own)
        return more if "." not in fact.key or is_as_specific else fact

    def _version(self, subject: Subject, slot: str) -> str | None:
        return subject.record.in_language(slot, self._locale.code) if subject.record else None

    def _missing(self, subject: Subject, slot: str, name: str) -> str:
        fields = self._phrases.fields(slot, (), "standard", self._locale.marks())
        name = self._labels.name(name) or subject.name
        shape = "named" if subject.is_named and name == subject.name else ""
        if not subject.is_named:
            subject.is_named, subject.gender = True, self._locale.gender_of(subject.name)
        return self._templates.find("missing", slot, shape=shape).fill(
            fields | {"name": self._labels.venue(name)}
        )

    def _hours(self, subject: Subject, slot: str, text: str) -> Iterator[str]:
        hours = parse_hours(text, kinds=self._kinds(subject))
        if not (timetable := hours and self._times.timetable(hours)):
            if not (version := self._version(subject, slot)):
                yield from self.apology(subject.notes, self._ontology.language)
            text = _sentence(version or text)
            subject.notes.spelt_out.append((speech.PROSE, text.rstrip(".")))
            template = self._templates.find("hours", "quoted", shape="named" if subject.is_named else "")
            subject.is_named = True
            yield template.fill({"name": self._called(subject), "text": text})
            return
        if timetable.opens:
            template = self._fact_template(subject, slot, "", "")
            fields: dict[str, Field] = {"value": timetable.opens, "label": self._labels.slot(slot)}
            yield template.fill(self._named(subject, template) | fields)
        if timetable.closed:
            yield self._about(subject, "opening", "closed", when=timetable.closed)
        for when, comment in timetable.notes:
            yield self._templates.say(
                "hours",
                "note" if comment else "unknown",
                name=self._called(subject),
                when=when,
                text=_sentence(comment),
            )

    def _other(self, kind: str, subject: Subject, arguments: dict[str, str]) -> Iterator[str]:
        if kind == ActKind.ROUTE:
            if arguments.keys() - {"spread", "radius"}:
                yield from self._route(subject, arguments)
            if _AMOUNT.fullmatch(radius := arguments.get("radius", "")):
                yield self._templates.say("route", "radius", distance=self._times.distance(float(radius)))
            if place := arguments.get("spread"):
                yield self._templates.say("route", "spread", place=self._labels.name(place))
        elif kind == ActKind.COMPARE:
            for by, rival in arguments.items():
                yield self._about(subject, "beats", by, rival=self._labels.venue(rival))
        elif text := arguments.get("text"):
            if text not in (self._version(subject, self._ontology.slot_for(Role.DESCRIPTION)) or ""):
                yield from self.apology(subject.notes, arguments.get("language", self._ontology.language))
            yield self._templates.say(
                "quote", "more" if subject.is_named else "", name=self._called(subject), text=_sentence(text)
            )
            subject.is_named = True

    def _route(self, subject: Subject, route: dict[str, str]) -> Iterator[str]:
        say = self._templates.say
        if place := route.get("destination"):
            subject = Subject(self._labels.name(place), None, subject.notes)
        if not _AMOUNT.fullmatch(route.get("metres", "")):
            unknown = route.get("unknown")
            case = f"no_{unknown}" if unknown in ("origin", "positions") else "no_destination"
            is_unspoken = (
                case == "no_origin" and not subject.is_named and subject.name != say("it", "unnamed")
            )
            yield say("route", case, name=self._called(subject))
            if is_unspoken:
                subject.is_named = True
                yield say("route", "no_distance", name=self._called(subject))
            return
        metres, direction = float(route["metres"]), route.get("direction", "")
        yield self._about(
            subject,
            "route",
            "beside" if metres < BESIDE else "heading" if direction else "",
            distance=self._times.distance(metres),
            direction=say("direction", direction),
            origin=self._labels.landmark(route.get("origin", "here")),
            walk=say("route", "walk", duration=self._times.duration(float(route["minutes"])))
            if _AMOUNT.fullmatch(route.get("minutes", ""))
            else "",
        )
        if route.get("far") == "true":
            yield say("route", "far")

    def _opening(self, subject: Subject, days: list[str], opening: dict[str, str]) -> Iterator[str]:
        times, get = self._times, opening.get
        when = self._locale.listed(self._locale.merged([times.when(day, get(TIME, "")) for day in days]))
        spans = [Span(period[:5], period[6:]) for period in get("periods", "").split()]
        if (
            len(spans) == 1
            and get(EDGE) in ("opening", "closing")
            and spans[0][:2] not in (ALL_DAY[:2], ("00:00", "00:00"))
        ):
            edge = spans[0].start if opening[EDGE] == "opening" else spans[0].end
            case = "until" if "00:00" < edge < spans[0].start else opening[EDGE]  # not "at 1 am today"
            yield self._about(subject, "opening", case, when=when, time=times.clock(edge))
        elif spans:
            yield self._about(subject, "opening", "periods", when=when, times=times.spans(spans))
        elif get("state") == "unknown":
            subject.is_named = True
            yield self._templates.say("hours", "unknown", name=self._called(subject), when=when)
        elif get("state") == "open":
            until = times.clock(get("until", ""))
            yield self._about(subject, "opening", "until" if until else "open", when=when, time=until)
        else:
            yield self._about(subject, "opening", "closed", when=when)
        if get("next_day") == TODAY:  # it may not have been open yet, so not "again"
            at = times.clock(get("next_time", ""))
            yield self._about(subject, "opening", "opening", when=times.when(TODAY), time=at)
        elif again := times.when(get("next_day", ""), get("next_time", "")):
            yield self._about(subject, "opening", "again", when=again)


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


def _sentence(text: str) -> str:
    """The office's text with a capital and a stop."""
    text = text.strip()
    return text and text[0].upper() + text[1:] + (
        "" if text.rstrip("\"'”»)").endswith((".", "!", "?", "…")) else "."
    )
