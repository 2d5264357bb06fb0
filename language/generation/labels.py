"""What a town's slots and values are called in one language. What has no label stays as it is, in quotes."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from language.generation.locale import (
    DEFAULT_LANGUAGE,
    LANGUAGES,
    PLAIN,
    PLURAL,
    TIE,
    Conjunction,
    Marks,
    Noun,
    load_locale,
    spelling,
)
from language.generation.templates import Memo, Template, Templates
from ontology.acts import HERE, MIDDLE
from ontology.arguments import CENTRE
from ontology.schema import USUAL_ROLES, WHEREABOUTS, Role

ANY_PLACE = "place"  # the key of the noun for a venue of no known kind
LONGEST_ACRONYM = 5

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_VOWEL = re.compile(r"[AEIOUYÀ-Ý]")
_INITIALS = re.compile(r"(?!mrs|ltd|blvd)[b-df-hj-np-tvxz]{3,4}")  # no word is spelt so
_SLASHED = re.compile(r"(?:[^()]*\()?([^()]*[/,][^()]*)\)?")  # "gallery/museum", "outdoors (zoo, park)"
_BRITISH_POSTCODE = re.compile(r"^([A-Z]{1,2}\d[A-Z\d]?)(\d[A-Z]{2})$")  # written without its space
_WELCOMING = ("allowed", "welcome", "ok")
_NUMBER = re.compile(r"\d+\.\d+")


class Label(NamedTuple):
    text: str
    is_known: bool  # whether it is the language's own word, which may hold agreement marks

    def agreeing(self, marks: Marks) -> str:
        return Template(text=self.text).fill(marks) if self.is_known else self.text


class Labels:
    def __init__(self, templates: Templates) -> None:
        self._templates = templates
        self._locale = locale = templates.locale
        self._ontology = ontology = templates.ontology
        self._town_language = ontology.language if ontology.language in LANGUAGES else DEFAULT_LANGUAGE
        self._in_town_language = locale.code == ontology.language
        self._slots: Memo[str, dict[str, str]] = Memo()
        self._values: Memo[tuple[str, str], Label] = Memo()
        self._nouns: Memo[str, tuple[Noun, bool]] = Memo()

    def role(self, slot: str) -> Role:
        known = self._ontology.by_name.get(slot)
        return known.role if known else USUAL_ROLES.get(slot, Role.OTHER)

    def slot(self, slot: str) -> Callable[[str], str]:
        """A slot's label, by form: "Pool", "einen Pool", "keinen Pool"."""
        forms = self._slots.get(slot) or self._slots.keep(slot, self._slot_forms(slot))
        return lambda form: forms.get(form) or forms[PLAIN]

    def guests(self, slot: str) -> str:
        """Those whom a flag admits, such as dogs."""
        return self._locale.labels["admits"].get(spelling(slot), "")

    def value(self, slot: str, value: str) -> Label:
        return self._values.get((slot, value)) or self._values.keep((slot, value), self._value(slot, value))

    def name(self, name: str) -> str:
        """A name with capitals, where the town's file has none or nothing else."""
        is_shouted = name.isupper() and len(name) > LONGEST_ACRONYM
        return self._titled(name) if name.islower() or is_shouted else name

    def venue(self, name: str) -> str:
        """A venue's name as it stands in a sentence, with any article that it takes."""
        return self._locale.with_article(self.name(name), "name")

    def noun(self, kind: str) -> Noun:
        return self._noun(kind)[0]

    def is_noun(self, kind: str) -> bool:
        """Whether a kind of place can be named, where otherwise it is "a place listed under" its value."""
        return self._noun(kind)[1]

    def alternatives(self, kind: str, form: str = PLAIN) -> list[str]:
        """The kinds that a category with no noun stands for, if each has one. Otherwise the category.

        They come from the town's English noun for it ("pub or inn"), or from its slashes.
        """
        english = load_locale(DEFAULT_LANGUAGE)
        # In a list, "pubs and inns" would bring an "and" of its own.
        is_split = (
            form == PLURAL and self._locale is english and english.alternatives(self.noun(kind).one)[1:]
        )
        if self.is_noun(kind) and not is_split:
            return [kind]
        if entry := self._ontology.wording.get(f"noun.{kind}"):
            parts = english.alternatives(english.noun(entry).one)
        else:
            slashed = _SLASHED.fullmatch(kind)
            parts = [part.strip() for part in re.split("[/,]", slashed[1])] if slashed else [kind]
        return parts if all(self._entry("noun", part) for part in parts) else [kind]

    def can_name(self, kind: str) -> bool:
        return self.is_noun(self.alternatives(kind)[0])

    def landmark(self, value: str) -> str:
        """Such as "the castle", "King's College" or "you"."""
        if value in (HERE, MIDDLE):
            return self._templates.say("route", "you" if value == HERE else MIDDLE)
        area = self._ontology.by_name.get(self._ontology.slot_for(Role.AREA))
        if area and value in area.values:  # "west of Soho" needs nothing more, but "west of Harbour" does
            label = self.value(area.name, value)
            if label.is_known or self.common_noun(value.lower()):
                case = MIDDLE if value.lower() == CENTRE else "area"
                return self._templates.say("route", case, value=label.text)
        if not (entry := self.common_noun(value)):
            return self._locale.joined(self._locale.with_article(self.name(value), "landmark"))
        noun = self._locale.noun(entry)
        marks = self._locale.marks("landmark", noun.gender)
        return self._locale.joined(f"{marks['-a']}{TIE}{Label(noun.one, True).agreeing(marks)}")

    def food(self, values: Sequence[str], conjunction: Conjunction, form: str) -> str:
        """Such as "pizza, Thai and Greek food"."""
        marks, styles, dishes = self._locale.marks(form), [], []
        for value in values:
            style, dish = self._food(value)
            styles += [style.agreeing(marks)] if style else []
            dishes += [dish.agreeing(marks)] if dish else []
        if styles:
            styles = list(dict.fromkeys(styles))
            dishes.append(self._templates.say("cuisine", value=self._locale.listed(styles, conjunction)))
        if styles[1:]:  # which end the list with their own "and"
            return ", ".join(dict.fromkeys(dishes))
        return self._locale.listed(list(dict.fromkeys(dishes)), conjunction)

    def quoted(self, text: str) -> str:
        return self._templates.say("quoted", text=text)

    def _slot_forms(self, slot: str) -> dict[str, str]:
        labels, is_flag = self._locale.labels, self._templates.is_flag(slot)
        key = spelling(self._templates.usual_name(slot))
        table = labels["flag" if is_flag else "slot"]
        built_in = table.get(key) or (
            table.get(f"has{key}") or table.get(key.removeprefix("has")) if is_flag else None
        )
        given = self._ontology.by_name[slot].label if slot in self._ontology.by_name else ""
        # The importer's labels are English, so a slot's own label is relied on in English towns alone.
        is_usable = self._in_town_language and self._locale.code == DEFAULT_LANGUAGE
        written = (given or (slot.removeprefix("has") if is_flag else slot)).replace("_", " ").strip()
        if entry := self._templates.own.get(f"label.{slot}") or (is_usable and given) or built_in:
            forms = entry.split("|")
        elif is_usable and (entry := self._amenity(written) if is_flag else written):
            forms = [entry]
        else:
            frames = self._templates.find("unlabelled", "feature" if is_flag else "slot").text.split("|")
            forms = [Template(text=frame).fill({"value": written}) for frame in frames]
        return dict(zip((PLAIN, *self._locale.grammar.label_forms), map(str.strip, forms), strict=False))

    def _amenity(self, written: str) -> str:
        """An English heading as what a venue has, going by its last word. Empty if that is no known noun."""
        *start, last = written.split() or [""]
        if start and last in _WELCOMING and start[-1].endswith("s"):
            return f"access for {' '.join(start)}"
        if start and last == "friendly":
            return f"a{TIE}{'-'.join([*start, last])} setting"
        if start and (start[0].endswith("s") or start[0] in ("is", "no", "not", "near")):
            return ""  # a clause, such as "accepts cards"
        labels = map(str.split, self._locale.labels["flag"].values())
        has_article = [words[0] == "a" for words in labels if words[-1:] == [last]]
        if not all(has_article) or re.search("[^su']s$", last):  # a mass noun or a plural
            return written
        return f"a{TIE}{written}" if has_article or self._is_countable(written) else ""

    def _value(self, slot: str, value: str) -> Label:
        role, table = self.role(slot), self._templates.usual_name(slot)
        if role is Role.CUISINE:
            style, dish = self._food(value)
            label = style or dish
            return label if label and label.is_known else Label(value, False)
        if role is Role.LANDMARK and (entry := self.common_noun(value)):
            return Label(self._locale.noun(entry).one, True)
        if entry := self._entry(f"value.{table}", value, translate=role is not Role.AREA):
            return Label(entry, True)
        if role in WHEREABOUTS - {Role.LANDMARK} and value.isupper():
            return Label(self._titled(value), False)
        if role in WHEREABOUTS or role in (Role.NAME, Role.ADDRESS):
            return Label(self.name(value), False)
        if role is Role.RATING and _NUMBER.fullmatch(value):
            return Label(value.replace(".", self._locale.cldr.number_symbols["latn"]["decimal"]), False)
        if slot == "postcode":
            return Label(_BRITISH_POSTCODE.sub(r"\1 \2", value.upper()), False)
        return Label(value, False)

    def _food(self, value: str) -> tuple[Label | None, Label | None]:
        """A kind of food as a style of cooking, which takes the word for "food", or else as a dish."""
        if entry := self._entry("cuisine", value):
            return Label(entry, True), None
        if entry := self._entry("dish", value):
            return None, Label(entry, True)
        grammar = self._locale.grammar
        if self._in_town_language and re.search(grammar.dish, value, re.I):
            return None, Label(value, False)
        if self._in_town_language and re.search(grammar.cuisine, value, re.I):
            return Label(self.name(value), False), None
        return None, Label(self.quoted(value), False)

    def _noun(self, kind: str) -> tuple[Noun, bool]:
        if found := self._nouns.get(kind):
            return found
        entry = self._templates.own.get(f"noun.{kind}") or self._entry("noun", kind)
        is_towns_noun = kind == self._ontology.noun and self._locale.code == DEFAULT_LANGUAGE
        if not entry and self._in_town_language and (is_towns_noun or self._is_countable(kind)):
            entry = kind
        if entry:
            return self._nouns.keep(kind, (self._locale.noun(entry), True))
        place = self._locale.noun(self._locale.labels["noun"][ANY_PLACE])
        one, many = (self._templates.say("unlabelled", "kind", noun=noun, value=kind) for noun in place[:2])
        return self._nouns.keep(kind, (Noun(one, many, place.gender), False))

    def _is_countable(self, kind: str) -> bool:
        return bool(re.fullmatch(self._locale.grammar.countable, kind, re.I))

    def common_noun(self, landmark: str) -> str | None:
        """The entry for a landmark that is a kind of place. One with capitals is a name."""
        return self._entry("noun", landmark) if landmark.islower() else None

    def _entry(self, table: str, value: str, translate: bool = True) -> str | None:
        """The label of a value that is written as its key, or as its label in the town's or this language."""
        labels, written = self._locale.labels.get(table, {}), spelling(value)
        if written in labels or not labels or not translate:
            return labels.get(written)
        for language in (self._town_language, self._locale.code):
            if key := load_locale(language).keys_by_label.get((table, written)):
                return labels.get(key)
        return None

    def _titled(self, name: str) -> str:
        small_words = load_locale(self._town_language).grammar.small_words

        def titled(word: re.Match[str]) -> str:
            lower = word[0].lower()
            if word[0].isupper() and (not _VOWEL.search(word[0]) or re.fullmatch("[IVX]+", word[0])):
                return word[0]
            if _INITIALS.fullmatch(lower):
                return lower.upper()
            if lower.startswith("mc"):
                return f"Mc{lower[2:].capitalize()}"
            return lower if word.start() and lower in small_words else lower.capitalize()

        return _WORD.sub(titled, name)
