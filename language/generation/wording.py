"""System acts to text and speech, for any ontology, in the order in which they come."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from language.generation import speech
from language.generation.labels import Labels
from language.generation.locale import DEFAULT_LANGUAGE, PLAIN
from language.generation.offers import OfferWording
from language.generation.passages import COUNT, Notes, Reply, Translated, passages
from language.generation.phrases import Phrases, by_slot
from language.generation.subjects import Naming
from language.generation.templates import SOFT_COMMA, Field, Templates, check_wording
from language.generation.times import Times
from language.generation.venues import VenueWording
from ontology.acts import DONTCARE, HERE, NAME, QUESTIONS, UNLISTED, Act, ActKind, Acts, Occasion
from ontology.arguments import FIELD, WISH
from ontology.hours import is_nightlife
from ontology.schema import WHEREABOUTS, Ontology, Role

MOST_NAMES = 3
FEWEST_KINDS = 2  # that have nouns, for those with none to be only counted
MOST_SUGGESTED_SLOTS = 4
MOBILE_EMERGENCY = "112"  # which mobile phones put through to the local services
MORE = "more"  # the argument of `options` that is not a slot

_OF_THE_TOWN = (Occasion.GENERAL, Occasion.ASK_THEM)  # on which a stored answer might pass for a venue's
_SAYING_WHAT_NEXT = (ActKind.OFFER, ActKind.ANSWER, ActKind.HANDOVER, ActKind.IMPLICIT_CONFIRM, *QUESTIONS)
_NEEDLESS = re.compile(rf"{SOFT_COMMA}(?=\s?[.,;:!?{SOFT_COMMA}]|$)|(?<=[.!?…])\.$|(?<=[.!?…][\"'”»)])\.$")


class Worded(NamedTuple):
    text: str
    speech: str


class Quoted(NamedTuple):
    """Text that the office wrote, to be given word for word."""

    text: str
    language: str = ""  # empty for the town's


class Wording:
    """One town's replies in one language."""

    def __init__(self, ontology: Ontology, language: str = DEFAULT_LANGUAGE) -> None:
        check_wording(ontology)
        self._ontology = ontology
        self._templates = templates = Templates(ontology, language)
        self._locale = templates.locale
        self._say = templates.say
        self._greeting = next((text for code, text in ontology.greetings.items() if code == language), "")
        self._labels = Labels(templates)
        times = Times(templates)
        self._phrases = Phrases(templates, self._labels, times)
        self._naming = Naming(templates)
        self._venues = VenueWording(templates, self._labels, self._phrases, times)
        self._offers = OfferWording(templates, self._labels, self._phrases, self._venues)

    def say(
        self,
        acts: Acts,
        occasion: str = Occasion.NONE,
        venues: Sequence[Translated] = (),
        answer: Quoted | None = None,
    ) -> Worded:
        """`venues` are the records of the offers, in order. `answer` is the text of an `answer` act."""
        reply = Reply(passages(acts), occasion, venues, Notes())
        sentences: list[str] = []
        for at, passage in enumerate(reply.passages):
            if passage.kind == ActKind.ANSWER and answer:
                if occasion in _OF_THE_TOWN:
                    sentences.append(self._say(ActKind.ANSWER, Occasion.GENERAL))
                apology = self._naming.apology(reply.notes, answer.language or self._ontology.language)
                sentences += [self._tidy(self._sorry_once(sentence, reply, at)) for sentence in apology]
                sentences.append(answer.text)
                reply.notes.spelt_out.append((speech.PROSE, answer.text))
            elif passage.kind == ActKind.WELCOME and self._greeting and not occasion:
                sentences.append(self._greeting)
            else:
                sentences += [
                    self._tidy(self._sorry_once(s, reply, at)) for s in self._sentences(reply, at) if s
                ]
        text = " ".join(sentences) or self._say(ActKind.REQMORE)
        return Worded(text, speech.for_speech(text, reply.notes.spelt_out, self._locale.grammar))

    def needs_record(self, venue: Translated) -> bool:
        """Whether acts alone do not settle the words: for translations, a sight's price or a club's hours."""
        kinds = venue.values(self._ontology.kind)
        return venue.has_translations or self._phrases.are_sights(kinds) or is_nightlife(kinds)

    def label(self, slot: str) -> str:
        """What a slot is called: "price range"."""
        return self._locale.joined(self._labels.slot(slot)(PLAIN))

    def describe(self, pairs: Sequence[tuple[str, str]]) -> str:
        """A search for these slots and values: "A cheap restaurant serving Thai food"."""
        return self._tidy(self._phrases.thing(tuple(Act(ActKind.INFORM, *pair) for pair in pairs))(PLAIN))

    def _sentences(self, reply: Reply, at: int) -> Iterator[str]:
        kind, acts = reply.passages[at]
        match kind:
            case ActKind.OFFER:
                yield from self._offers.sentences(reply, at)
            case ActKind.OPTIONS if branches := reply.branches(at):
                yield self._which_branch(branches)
            case ActKind.REQUEST:
                unasked = () if reply.branches(at - 1) else acts
                yield from (self._request(act.slot, reply.occasion) for act in unasked)
            case ActKind.EXPLICIT_CONFIRM | ActKind.IMPLICIT_CONFIRM:
                is_said_next = reply.kind_at(at + 1) == ActKind.HOW_MANY or reply.occasion == Occasion.ASSUMED
                if kind == ActKind.EXPLICIT_CONFIRM or not is_said_next:
                    yield from self._confirmation(kind, acts, reply.occasion)
            case ActKind.SELECT:
                yield from (self._choice(*options, reply.occasion) for options in by_slot(acts).items())
            case ActKind.CANTHELP:
                yield from self._apology(reply, at)
            case ActKind.HOW_MANY:
                yield self._count(acts[0].value, reply.counted(at))
            case ActKind.UNCHECKED:
                yield from self._unchecked(by_slot(acts))
            case ActKind.OPTIONS if not self._are_other_kinds(reply, at):
                yield from self._options(acts)
            case ActKind.HANDOVER | ActKind.NO_ANSWER | ActKind.DECLINE:
                yield from self._referral(reply, at)
            case _:
                yield self._remark(reply, at)

    def _remark(self, reply: Reply, at: int) -> str:
        """For the kinds that take one sentence."""
        kind, acts = reply.passages[at]
        match kind:
            case ActKind.WELCOME | ActKind.CONFIRM_DOMAIN:
                return self._say(kind, reply.occasion, **self._scope())
            case ActKind.REPEAT | ActKind.CANTHEAR:
                return self._say(kind, "question" if reply.has(QUESTIONS) else "")
            case ActKind.REQMORE if acts[0].slot:
                labels = [self._labels.slot(act.slot) for act in acts]
                return self._say(
                    kind, "wishes", labels=lambda form: self._locale.listed([of(form) for of in labels], "or")
                )
            case ActKind.RELAXED:
                wishes = by_slot(
                    act._replace(slot=act.kind) if act.kind == ActKind.WHEN else act for act in acts
                )
                left_out = [
                    self._say("wish", slot, **self._slot_fields(slot, values))
                    for slot, values in wishes.items()
                ]
                return self._say(kind, wishes=self._locale.listed(left_out))
            case ActKind.OPTIONS:
                kinds = tuple(act for act in acts if act.slot != MORE)
                return self._say(ActKind.CANTHELP, "other_kinds", thing=self._phrases.thing(kinds))
            case ActKind.LANGUAGES:
                names = [self._locale.cldr.languages.get(code, code) for code in self._ontology.languages]
                return self._say(kind, languages=self._locale.listed(names))
            case ActKind.CONFIRM_QUESTION:
                return self._say(kind, text=acts[0].value.strip("¿? "))
            case ActKind.ANSWER:  # without its text
                return self._say(ActKind.NO_ANSWER)
        return self._say(kind, reply.occasion)

    def _scope(self) -> dict[str, Field]:
        """The fields that say what this guide is for."""
        ontology = self._ontology
        slots = [s for s in ontology.constraints if s != ontology.kind and not ontology.by_name[s].is_flag]
        slots = sorted(slots, key=ontology.excluded_types.__contains__)[:MOST_SUGGESTED_SLOTS] or [
            ontology.kind or NAME
        ]
        return {
            "town": self._say(ActKind.WELCOME, "town", town=ontology.town) if ontology.town else "",
            "thing": self._phrases.thing(()),
            "labels": ", ".join(map(self.label, slots)),
        }

    def _slot_fields(self, slot: str, values: Sequence[str] = ()) -> dict[str, Field]:
        return self._phrases.fields(slot, values, "or", self._locale.marks())

    def _unchecked(self, named: dict[str, list[str]]) -> Iterator[str]:
        """For wishes in the visitor's own words, and for slots on which the town has no data."""
        if words := [self._labels.quoted(wish) for wish in named.get(WISH, ())]:
            yield self._say(ActKind.UNCHECKED, wishes=self._locale.listed(words))
        yield from (self._say("no_data", slot, **self._slot_fields(slot)) for slot in named.get(FIELD, ()))

    def _request(self, slot: str, occasion: str) -> str:
        if slot == NAME and occasion == Occasion.NO_VENUE:
            return self._say(ActKind.REQUEST, occasion)
        is_named = self._labels.role(slot) is Role.AREA and not self._phrases.has_parts_of_town(slot)
        template = self._templates.find(ActKind.REQUEST, slot, shape="districts" if is_named else "")
        return template.fill(self._slot_fields(slot))

    def _which_branch(self, options: Acts) -> str:
        [(slot, values)] = by_slot(options).items()
        if self._labels.role(slot) not in WHEREABOUTS:
            return self._choice(slot, values, Occasion.WHICH)
        places = self._phrases.phrase("after", slot, values, "or", self._locale.marks())
        return self._say(ActKind.SELECT, "branch", places=places)

    def _confirmation(self, kind: str, acts: list[Act], occasion: str) -> Iterator[str]:
        if occasion == Occasion.WHICH and acts[0].slot == NAME:
            yield self._choice(NAME, [acts[0].value], occasion)
        elif wanted := tuple([act for act in acts if act.value != DONTCARE]):
            yield self._say(kind, thing=self._phrases.thing(wanted))
        for act in acts:
            if act.value == DONTCARE:
                case = "dontcare_flag" if self._templates.is_flag(act.slot) else DONTCARE
                yield self._say(kind, case, **self._slot_fields(act.slot))

    def _choice(self, slot: str, options: list[str], occasion: str) -> str:
        if slot == NAME:
            names = self._locale.listed([self._labels.venue(name) for name in options], "or")
            return self._say(ActKind.SELECT, Occasion.WHICH, things=names)
        each = [self._phrases.thing((Act(ActKind.SELECT, slot, v),)) for v in options if v != DONTCARE]
        case = DONTCARE if DONTCARE in options else Occasion.WHICH if occasion == Occasion.WHICH else ""
        return self._say(
            ActKind.SELECT,
            case,
            things=lambda form: self._locale.listed([thing(form) for thing in each], "or"),
            label=self._labels.slot(slot),
        )

    def _apology(self, reply: Reply, at: int) -> Iterator[str]:
        """That nothing fits, and unless the reply goes on, what to change or whom to ask."""
        is_referred = reply.occasion in (Occasion.ASK_THEM, Occasion.EMERGENCY)
        goes_on = reply.has((ActKind.OFFER, ActKind.CANTHELP, ActKind.EXPLICIT_CONFIRM, ActKind.SELECT), at)
        goes_on = goes_on or self._are_other_kinds(reply, at + 1)
        yield from self._no_match(reply.passages[at].acts, reply.occasion, not (goes_on or is_referred))
        if is_referred:
            yield from self._whom_to_ask(reply)

    def _are_other_kinds(self, reply: Reply, at: int) -> bool:
        """Whether the passage has the kinds of place, or the search, that would do, after an apology."""
        follows = (reply.kind_at(at - 1), reply.kind_at(at)) == (ActKind.CANTHELP, ActKind.OPTIONS)
        is_beside_a_guess = reply.occasion == Occasion.MIGHT
        return follows and (is_beside_a_guess or reply.passages[at].acts[0].slot == self._ontology.kind)

    def _no_match(self, acts: list[Act], occasion: str, suggest: bool) -> Iterator[str]:
        """With `suggest`, it ends by proposing a change to its first slot."""
        offered = [self._labels.venue(act.value) for act in acts if act.kind == ActKind.EXCEPTION]
        search = tuple([act for act in acts if act.kind != ActKind.EXCEPTION and act.slot])
        thing = self._phrases.thing(search)
        only = search[0] if len(search) == 1 and search[0].kind == ActKind.CANTHELP and not offered else None
        if only and only.value == HERE and self._labels.role(only.slot) is Role.LANDMARK:
            yield self._say(ActKind.CANTHELP, "there" if occasion == Occasion.NO_VENUE else HERE)
            return
        if only and only.slot == NAME:
            yield self._say(ActKind.CANTHELP, NAME, name=self._labels.name(only.value))
        elif offered:
            names = self._locale.listed(offered[:MOST_NAMES])
            case = "exception" if len(offered) <= MOST_NAMES else "exception.many"
            yield self._say(ActKind.CANTHELP, case, thing=thing, names=names, count=str(len(offered)))
        else:
            yield self._say(ActKind.CANTHELP, "unlisted" if occasion in UNLISTED else "", thing=thing)
        if suggest and search and not any(act.kind == ActKind.COMPARE for act in search):
            slot = ActKind.WHEN if any(act.kind == ActKind.WHEN for act in search) else search[0].slot
            yield self._say("relax", slot, **self._slot_fields(slot))

    def _count(self, count: str, search: Acts) -> str:
        thing = self._phrases.thing(search)
        if count == "0":
            return self._say(ActKind.CANTHELP, thing=thing)
        name = next((self._labels.name(act.value) for act in search if act.slot == NAME), "")
        case = "one" if count == "1" else NAME if name and not search[1:] else ""
        template = self._templates.find(COUNT, case, shape="search" if search else "")
        return template.fill({"count": count, "name": name, "thing": thing})

    def _options(self, acts: list[Act]) -> Iterator[str]:
        values = by_slot(acts)
        more = values.pop(MORE, ["0"])[0]
        for slot, named in values.items():
            if self._labels.role(slot) is Role.KIND and more.isdecimal():
                sayable = list(filter(self._labels.can_name, named))
                if len(sayable) >= FEWEST_KINDS:
                    named, more = sayable, str(int(more) + len(named) - len(sayable))
            fields = self._phrases.fields(slot, named, "standard", self._locale.marks())
            fields["things"] = self._phrases.thing(
                tuple(Act(ActKind.OPTIONS, slot, v) for v in named), "standard"
            )
            of_kinds = "kinds" if self._labels.role(slot) in (Role.KIND, Role.CUISINE) else ""
            others = self._templates.find("others", "one" if more == "1" else "", shape=of_kinds)
            fields["more"] = others.fill({"count": more}) if more != "0" else ""
            yield self._say(ActKind.OPTIONS, slot, **fields)

    def _referral(self, reply: Reply, at: int) -> Iterator[str]:
        """What the guide cannot do, and who can."""
        kind, contact = reply.passages[at].kind, self._ontology.contact
        reply.notes.spelt_out.append((speech.PROSE, contact))
        if kind == ActKind.HANDOVER and reply.occasion == Occasion.EMERGENCY:
            yield from self._whom_to_ask(reply)
        elif kind == ActKind.HANDOVER:
            yield self._say(kind, "" if contact else "nobody", contact=contact)
        else:
            yield self._say(kind, reply.occasion)
            is_referred_later = reply.occasion == Occasion.ASK_THEM and reply.has((ActKind.CANTHELP,), at)
            if is_referred_later or reply.has(_SAYING_WHAT_NEXT, at):
                return
            if kind == ActKind.DECLINE:
                yield self._say(ActKind.CANTHELP, "instead")
            else:
                yield from self._whom_to_ask(reply)

    def _whom_to_ask(self, reply: Reply) -> Iterator[str]:
        """The emergency services if it is that occasion, and otherwise the office, if it can be reached."""
        if reply.occasion == Occasion.EMERGENCY:
            number = _emergency_numbers().get(self._ontology.country.upper())
            reply.notes.spelt_out.append((speech.PHONE, number or MOBILE_EMERGENCY))
            yield self._say(
                ActKind.HANDOVER,
                "emergency" if number else "emergency_abroad",
                number=number or MOBILE_EMERGENCY,
            )
        elif contact := self._ontology.contact:
            reply.notes.spelt_out.append((speech.PROSE, contact))
            yield self._say(ActKind.HANDOVER, "suggested", contact=contact)

    def _sorry_once(self, sentence: str, reply: Reply, at: int) -> str:
        """Without its word of apology, if the reply has had one. The office's text is left whole."""
        if reply.kind_at(at) == ActKind.OFFER and sentence != self._say("untranslated"):
            return sentence
        plain, is_sorry = re.subn(self._locale.grammar.apology, "", sentence, count=1)
        if reply.notes.has_said_sorry:
            return plain
        reply.notes.has_said_sorry = bool(is_sorry)
        return sentence

    def _tidy(self, sentence: str) -> str:
        """Resolve ties and commas, drop a stop that follows a value's own, and capitalise."""
        sentence = _NEEDLESS.sub("", self._locale.joined(sentence).strip()).replace(SOFT_COMMA, ",")
        for word in self._locale.grammar.said_once:  # "{value} food", where the value is "pub food"
            sentence = sentence.replace(f"{word} {word}", word)
        start = 2 if sentence.startswith(("¿", "¡")) else 1
        return sentence[:start].upper() + sentence[start:]


@cache
def _emergency_numbers() -> dict[str, str]:
    countries = tomllib.loads(Path(__file__).with_name("emergency.toml").read_text(encoding="utf-8"))
    return {country: number for number, codes in countries.items() for country in codes.split()}
