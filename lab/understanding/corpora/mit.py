"""The MIT restaurant corpus: searches with spans. It has no dev split, so a tenth is set aside as one."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from lab.understanding.corpora.archives import Archive
from lab.understanding.corpora.labelling import by_wording, english, mode_by_wording
from lab.understanding.examples import Example, Mark, segmented
from language.understanding.encoder.scheme import CLOCK, Mode, Tag
from language.understanding.lexicon.english import is_common
from ontology.acts import ActKind
from ontology.arguments import DAYS

_HERE = re.compile(r"(the )?(clos(e|est|et)( ?by)?|near(est| ?by)?)$|.*\b(here|me|my (area|location))$")
_NO_PLACE = re.compile(r"(in |around )?(the |this )?(town|area|city|local|around|place)$")
_UNCLEAR_PLACE = re.compile(
    r"\b(miles?|minutes?|blocks?|way|route|my|near|close\w*|next|within|this|of|to)\b"
)
_EATERY = re.compile(r" (joints?|places?|restaurants?|food|spots?|stand|cuisine)$")
_OF_A_VENUE = re.compile(r"(does|do|is|are|can i|will) (?!there|you|any)")
_TIMES = {
    "now": "now",
    "late|midnight": "late",
    "lunch": "lunch",
    "dinner": "dinner",
    "breakfast": "breakfast",
    "tonight|evening": "evening",
    "morning": "morning",
}


class Search(NamedTuple):
    text: str
    spans: list[tuple[int, int, str]]  # each with the corpus's own tag

    def has(self, tag: str) -> bool:
        return any(own == tag for _, _, own in self.spans)


def searches(archive: Archive, split: str) -> Iterator[Search]:
    for block in archive.texts("*train.bio*")[0].strip().split("\n\n"):
        text = ""
        spans: list[tuple[int, int, str]] = []
        for tag, word in map(str.split, block.splitlines()):
            if tag != "O":
                start = spans.pop()[0] if tag[0] == "I" else len(text)
                spans.append((start, len(text) + len(word), tag[2:]))
            text += f"{word} "
        if (zlib.crc32(text.encode()) % 10 == 0) == (split == "dev"):
            yield Search(text.strip(), spans)


def examples(archive: Archive) -> Iterator[Example]:
    for search in searches(archive, "train"):
        text, labels = search.text, []
        is_question = bool(search.has("Restaurant_Name") and _OF_A_VENUE.match(text))
        marks = [_mark(text, *span) for span in search.spans]
        if is_question:
            marks = [m if m.tag in (Tag.NAME, Tag.TIME, Tag.DAY) else m._replace(mode=None) for m in marks]
            labels += [ActKind.ASK] * search.has("Amenity")
        if re.search(r"\b(make|book) .*(reservation|table)|^call ", text):
            labels.append(ActKind.OUT_OF_SCOPE)
        sure, unknown = by_wording(text, labels)
        if search.has("Restaurant_Name") or re.search("reserv|order", text):
            unknown |= {ActKind.ASK, ActKind.OUT_OF_SCOPE} - sure
        yield Example(segmented(text, [*marks, *english().marks(text, {})]), sure, unknown)


def _mark(text: str, start: int, end: int, tag: str) -> Mark:
    phrase = text[start:end]
    if tag == "Restaurant_Name":
        name = Mark(start, end, Tag.NAME)
        return name._replace(mode=mode_by_wording(text, name) or Mode.WANT)
    if tag == "Location":
        return _location(phrase, start, end)
    if tag == "Hours":
        return _hours(phrase, start, end)
    if tag == "Cuisine" and (shorter := _EATERY.sub("", phrase)) != phrase:
        return _mark(text, start, start + len(shorter), tag)
    if tag == "Amenity" and not english().meaning(phrase, Tag.PRICE):
        return Mark(start, end, Tag.WISH, english().meaning(phrase, Tag.WISH))
    for known in (Tag.STARS, Tag.PRICE, Tag.FOOD, Tag.TYPE):
        if value := english().meaning(phrase, known):
            return Mark(start, end, known, value)
    if tag in ("Cuisine", "Dish"):
        return Mark(start, end, Tag.FOOD)
    if tag == "Price" and re.search(r"\d|dollar|bucks", phrase):
        return Mark(start, end, Tag.WISH)
    return Mark(start, end, Tag.NONE if tag == "Rating" and not re.search("service|star", phrase) else None)


def _location(phrase: str, start: int, end: int) -> Mark:
    if _HERE.match(phrase):
        return Mark(start, end, Tag.HERE)
    if _NO_PLACE.match(phrase):
        return Mark(start, end, Tag.NONE)
    name = re.sub(r"^(in|on|at|near|by) ", "", phrase)
    is_described = any(english().find(name)) or all(map(is_common, name.split()))
    if _UNCLEAR_PLACE.search(name) or is_described or name.startswith(("the ", "a ")):
        return Mark(start, end, None)
    return Mark(
        end - len(name), end, Tag.PLACE, mode=None if phrase.startswith(("near", "by")) else Mode.WANT
    )


def _hours(phrase: str, start: int, end: int) -> Mark:
    if phrase.removesuffix("s") in DAYS:
        return Mark(start, end, Tag.DAY, phrase.removesuffix("s"))
    start += len("open ") * phrase.startswith("open ")
    if re.search(r"\d [ap] ?m$", phrase):
        return Mark(start, end, Tag.TIME, CLOCK)
    value = next((value for pattern, value in _TIMES.items() if re.search(pattern, phrase)), "")
    return Mark(start, end, Tag.TIME if value else None, value)
