"""Noun phrases for a venue or a search, such as "a cheap restaurant serving Thai food in the north"."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from language.generation.labels import ANY_PLACE, Label, Labels
from language.generation.locale import PLAIN, PLURAL, TIE, Conjunction, Marks, Noun
from language.generation.templates import FLAG_VALUES, SOFT_COMMA, Field, Memo, Templates
from language.generation.times import Times
from ontology.acts import Act, ActKind, Acts
from ontology.arguments import DAY, TIME
from ontology.hours import is_nightlife
from ontology.schema import WHEREABOUTS, Group, Role

Values = dict[str, list[str]]

MOST_LOCALITIES = 5  # of one town; a guide with more covers a region, and has no "north of town"

# What a place is like comes first, then where it is, from the smallest area to the largest.
_ORDER = {
    Role.PRICE: -3,
    Role.RATING: -2,
    Role.CUISINE: -1,
    Role.FLAG: 1,
    Role.ADDRESS: 2,
    Role.PLACE: 2,
    Role.AREA: 3,
    Role.LANDMARK: 4,
}
_PLACES = ("neighbourhood", "locality", "region")


class Phrases:
    def __init__(self, templates: Templates, labels: Labels, times: Times) -> None:
        self._templates = templates
        self._labels = labels
        self._times = times
        self._locale = templates.locale
        self._ontology = templates.ontology
        localities = self._ontology.by_name.get("locality")
        self._is_one_town = not localities or len(localities.values) <= MOST_LOCALITIES
        kind = self._ontology.by_name.get(self._ontology.slot_for(Role.KIND))
        self._sights = frozenset(kind.covered(Group.SEE) if kind else ())
        # "With" and "without", whose phrases need an "and" between them.
        self._with_words = {
            templates.find("after", "flag", value).text.partition(" ")[0] for value in FLAG_VALUES
        }
        self._things: Memo[tuple[Acts, Conjunction, str], str] = Memo()

    def thing(self, acts: Acts, conjunction: Conjunction = "or") -> Callable[[str], str]:
        """What has the slots and values of these acts, is not what they exclude, and is open when they say.

        Several values of one slot are joined by `conjunction`.
        """
        return partial(self._remembered_thing, acts, conjunction)

    def nouns(self, values: Values) -> list[Noun]:
        return [
            self._labels.noun(one) for kind in self.kinds(values) for one in self._labels.alternatives(kind)
        ]

    def kinds(self, values: Values) -> list[str]:
        """The kinds of place that are stated, or else the one that a slot implies, or else the town's."""
        slots = self._ontology.by_name
        stated = (named for slot, named in values.items() if self._labels.role(slot) is Role.KIND)
        implied = (
            list(slots[slot].types) for slot in values if slot in slots and len(slots[slot].types) == 1
        )
        noun = self._ontology.noun
        return (
            self._without_repeats(next(stated, []))
            or next(implied, [])
            or [noun if self._labels.is_noun(noun) else ANY_PLACE]
        )

    def are_sights(self, kinds: Sequence[str]) -> bool:
        """Whether a venue of these kinds has a price of admission, and not of a meal or a room."""
        return bool(kinds) and self._sights.issuperset(kinds) and not is_nightlife(kinds)

    def has_parts_of_town(self, slot: str) -> bool:
        """Whether a slot's areas are such as "north", in one town, and not counties or named districts."""
        areas = self._ontology.by_name[slot].values if slot in self._ontology.by_name else ()
        return self._is_one_town and all(self._labels.value(slot, area).is_known for area in areas)

    def _without_repeats(self, kinds: Sequence[str]) -> list[str]:
        """A wine bar is also a bar, which goes without saying. A "house or castle" need be no castle."""
        nouns = {self._labels.noun(kind).one: kind for kind in kinds}
        sure = [noun for noun in nouns if not self._locale.alternatives(noun)[1:]]
        return [kind for noun, kind in nouns.items() if not any(other.endswith(f" {noun}") for other in sure)]

    def fields(
        self, slot: str, values: Sequence[str], conjunction: Conjunction, marks: Marks
    ) -> dict[str, Field]:
        """What any template about a slot and its values may use."""
        labels, listed, role = self._labels, self._locale.listed, self._labels.role(slot)
        named = list(dict.fromkeys(labels.value(slot, value) for value in values))
        fields: dict[str, Field] = {
            **marks,
            "label": labels.slot(slot),
            "value": lambda form: listed(
                [label.agreeing(marks if form == PLAIN else self._locale.marks(form)) for label in named],
                conjunction,
            ),
        }
        if role is Role.CUISINE:
            fields["food"] = partial(labels.food, values, conjunction)
        elif role is Role.LANDMARK:
            fields["place"] = listed([labels.landmark(value) for value in values], conjunction)
        elif role is Role.RATING:
            numerals = self._locale.grammar.numerals
            fields["numeral"] = listed([numerals.get(label.text, label.text) for label in named], conjunction)
        elif role is Role.AREA and self._is_one_town:
            fields["of_town"] = self._templates.say("of_town")
        else:
            fields["guests"] = lambda _: labels.guests(slot)
        return fields

    def lookup(self, slot: str, values: Sequence[str]) -> tuple[str, str]:
        """The value and the shape by which the template for these values is found."""
        if all(self._labels.value(slot, value).is_known for value in values):
            return values[0].lower() if len(values) == 1 else "", "labelled"
        named = ", ".join(values)
        # "In the Harbour area", where the name of an area is only a common noun.
        is_common = self._labels.role(slot) is Role.AREA and self._labels.common_noun(named.lower())
        return named.lower() if is_common else named, ""

    def phrase(
        self,
        kind: str,
        slot: str,
        values: Sequence[str],
        conjunction: Conjunction,
        marks: Marks,
        of_sights: bool = False,
    ) -> str:
        """The `before`, `after` or `clause` phrase for a slot's values, or "" if the language has none."""
        is_admission = of_sights and self._labels.role(slot) is Role.PRICE
        templates = [
            self._templates.find(kind, slot, value, "sight" if shape and is_admission else shape)
            for value, shape in (self.lookup(slot, [value]) for value in values)
        ]
        if not all(template.text for template in templates):
            return ""
        # Places with labels have articles, which may each contract with the preposition.
        has_articles = self._labels.role(slot) in WHEREABOUTS and any(
            self._labels.value(slot, v).is_known for v in values
        )
        if len(set(templates)) == 1 and kind != "before" and not has_articles:
            return templates[0].fill(self.fields(slot, values, conjunction, marks))
        each = [
            t.fill(self.fields(slot, [v], conjunction, marks)) for t, v in zip(templates, values, strict=True)
        ]
        return self._locale.listed(self._locale.merged(each, conjunction), conjunction)

    def _remembered_thing(self, acts: Acts, conjunction: Conjunction, form: str) -> str:
        asked = acts, conjunction, form
        return self._things.get(asked) or self._things.keep(asked, self._locale.joined(self._thing(*asked)))

    def _thing(self, acts: Acts, conjunction: Conjunction, form: str) -> str:
        apart = (ActKind.CANTHELP_EXCLUDING, ActKind.WHEN, ActKind.COMPARE)
        values = by_slot(act for act in acts if act.kind not in apart)
        excluded = by_slot(act for act in acts if act.kind == ActKind.CANTHELP_EXCLUDING)
        slots = [slot for slot in values if self._labels.role(slot) is not Role.KIND]
        slots.sort(key=lambda slot: (self._position(slot), values[slot] == ["false"]))
        phrase = partial(self.phrase, of_sights=self.are_sights(self.kinds(values)))
        heads: list[str] = []
        for category in self.kinds(values):
            each = []
            for kind in self._labels.alternatives(category, form):
                noun = self._labels.noun(kind)
                marks = self._locale.marks(form, noun.gender)
                before = {s: phrase("before", s, values[s], conjunction, marks) for s in slots}
                has_marks = self._labels.is_noun(kind) and "{-" in noun.one
                name = Label(noun.many if form == PLURAL else noun.one, has_marks)
                words = " ".join(filter(None, [*before.values(), name.agreeing(marks)]))
                each.append(f"{marks['-a']}{TIE}{words}" if marks["-a"] else words)
            heads += (
                [head for head in each if head not in heads]
                if form == PLURAL
                else [self._locale.listed(each, "or")]
            )
        after = [slot for slot in slots if not before[slot]]
        places = [slot for slot in after if self._labels.role(slot) in (*WHEREABOUTS, Role.ADDRESS)]
        features = {s: phrase("after", s, values[s], conjunction, marks) for s in after if s not in places}
        conditions, grammar = [*self._conditions(acts, excluded, marks)], self._locale.grammar
        if any(re.match(grammar.clause, text) for text in (*features.values(), *conditions)):
            # In "serving Thai food that allows dogs", it would be the food that does.
            features |= {
                slot: phrase("clause", slot, values[slot], conjunction, marks) or text
                for slot, text in features.items()
                if re.match(grammar.participle, text)
            }
        phrases = [*features.values(), *conditions]
        nouns = self._locale.listed(heads, "standard" if form == PLURAL else conjunction)
        head, clauses = self._extended(nouns, phrases)
        place = self._whereabouts(places, values, conjunction, marks)
        if not clauses:
            return f"{head} {place}" if place else head
        # In "near the museum that allows dogs", it would be the museum that does.
        is_by_landmark = places and self._labels.role(places[-1]) is Role.LANDMARK
        shape = "landmark" if is_by_landmark else "several" if places[1:] else ""
        fields = {"thing": head, "clauses": clauses, "place": place}
        withs = [text for text in phrases if text.partition(" ")[0] in self._with_words]
        if withs and place and not is_by_landmark:  # which would leave the clauses far from their noun
            shape = "features"
            fields["thing"] = self._extended(nouns, [text for text in phrases if text not in withs])[0]
            fields["features"] = self._extended("", withs)[0].lstrip()
        return self._templates.find("that", "placed" if place else "", shape=shape).fill(fields)

    def _whereabouts(self, slots: list[str], values: Values, conjunction: Conjunction, marks: Marks) -> str:
        """Such as "in Soho, London, in the west"."""
        parts: list[str] = []
        for slot in slots:
            named = [self._labels.value(slot, value).text for value in values[slot]]
            # "In Cork City" has said "in Cork".
            if (
                parts
                and len(named) == 1
                and self._labels.role(slot) is not Role.LANDMARK
                and f" {named[0]} " in f" {parts[-1].replace(TIE, ' ')} "
            ):
                continue
            if parts and self._labels.role(slot) is Role.PLACE:
                part = self._locale.listed(named, conjunction)
            else:
                part = self.phrase("after", slot, values[slot], conjunction, marks)
            if not (parts and parts[-1].endswith(part)):
                parts.append(part)
        return ", ".join(parts)

    def _conditions(self, acts: Acts, excluded: Values, marks: Marks) -> Iterator[str]:
        for slot, values in excluded.items():
            if self._templates.is_flag(slot):
                yield self.phrase("after", slot, ["false" if values[0] == "true" else "true"], "or", marks)
                continue
            fields = self.fields(slot, values, "or", marks)
            fields["thing"] = self.thing(tuple(Act(ActKind.INFORM, slot, value) for value in values))
            fields["phrase"] = self.phrase("after", slot, values, "or", marks)
            yield self._templates.find("not", slot, *self.lookup(slot, values)).fill(fields)
        if when := {slot: value for kind, slot, value in acts if kind == ActKind.WHEN}:
            yield self._templates.say(
                "that", "open", when=self._times.when(when.get(DAY, ""), when.get(TIME, "")), **marks
            )
        yield from (
            self._templates.say("that", act.value, **marks) for act in acts if act.kind == ActKind.COMPARE
        )

    def _extended(self, head: str, phrases: list[str]) -> tuple[str, str]:
        """The head with those of its phrases that can follow it at once, and the relative clauses."""
        grammar, merged = self._locale.grammar, self._locale.merged
        clauses = [phrase for phrase in phrases if re.match(grammar.clause, phrase)]
        participles = [phrase for phrase in phrases if re.match(grammar.participle, phrase)]
        others = merged([phrase for phrase in phrases if phrase and phrase not in clauses + participles])
        # Without commas, "serving wine with jazz" would pair the two.
        comma = SOFT_COMMA if participles and others else ""
        head, last = " ".join([head, *merged(participles)]) + comma, ""
        for phrase in others:
            first = phrase.partition(" ")[0]
            head = (
                self._locale.listed([head, phrase])
                if {first, last} <= self._with_words
                else f"{head} {phrase}"
            )
            last = first
        return head + comma, self._locale.listed(merged(clauses))

    def _position(self, slot: str) -> tuple[int, int]:
        role = Role.FLAG if self._templates.is_flag(slot) else self._labels.role(slot)
        return _ORDER.get(role, 0), _PLACES.index(slot) if slot in _PLACES else 0


def by_slot(acts: Iterable[Act]) -> Values:
    values: Values = {}
    for _, slot, value in acts:
        if slot:
            values.setdefault(slot, []).append(value)
    return values
