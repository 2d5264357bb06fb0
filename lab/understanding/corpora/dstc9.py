"""DSTC9 track 1: visitors' questions about venues, and the stored questions that answer them."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from lab.understanding.corpora.archives import Archive
from lab.understanding.corpora.labelling import Gazetteer, by_wording, capitalised
from lab.understanding.examples import Example, Mark, segmented
from language.understanding.encoder.scheme import COURTESIES, Mode, Tag
from ontology.acts import ActKind

_HAS = re.compile(r"\b(have|has|offers?|provides?|is there|allows?|serves?|got)( any| an?)? $", re.I)
_NO_MORE = re.compile(r"( (available|there|here|on ?-?site|at .*|for (their |the )?guests))*\W*$", re.I)
_ASKS_MORE = re.compile(r"\b(how|what|when|where|which|fee|cost|charge|reserv\w+|need to)\b", re.I)
_VENUE_WORD = re.compile(r"^the | (guest ?house|hotel|restaurant|city centre|cambridge)$")


class Venue(NamedTuple):
    name: str
    stored: list[str]  # the questions that it has answers to
    asked: list[tuple[str, int]]  # visitors' questions, each with the index of the one that answers it

    @property
    def is_held_out(self) -> bool:
        """Whether training never sees its stored questions, nor what the dev set asks about it."""
        return zlib.crc32(self.name.lower().encode()) % 3 == 0


def venues(archive: Archive) -> list[Venue]:
    knowledge = archive.json("knowledge.json")
    found = {
        (domain, key): Venue(entity["name"] or domain, [doc["title"] for doc in entity["docs"].values()], [])
        for domain, entities in knowledge.items()
        for key, entity in entities.items()
    }
    for (_, text), label in zip(archive.rows("eval.tsv"), archive.json("labels.json"), strict=True):
        if label["target"]:
            source = label["knowledge"][0]
            domain, key = source["domain"], str(source["entity_id"])
            right = list(knowledge[domain][key]["docs"]).index(str(source["doc_id"]))
            found[domain, key].asked.append((text, right))
    return list(found.values())


class Questions:
    """Labels a question about one of the corpus's venues."""

    def __init__(self, archive: Archive) -> None:
        self.venues = venues(archive)
        names = [venue.name.lower() for venue in self.venues if venue.name not in ("taxi", "train")]
        forms = [form for name in names for form in (name, _VENUE_WORD.sub("", name)) if len(form) > 3]
        self._gazetteer = Gazetteer("en", [(form, (Tag.NAME, "")) for form in forms])
        self.examples = [self.example(text) for _, text in archive.rows("OODtrain.tsv")]

    def example(self, text: str) -> Example:
        labels, unknown = by_wording(text, [ActKind.ASK])
        segments = segmented(text, [*self._marks(text), *capitalised(text)])
        # The same question about another venue means the same.
        nameless = "".join("this place" if part.tag is Tag.NAME else part.text for part in segments)
        kept = {ActKind.ASK, *COURTESIES}
        return Example(
            segments,
            labels & kept,
            unknown & kept | labels & {"request=hours"},
            paraphrase=nameless.replace("the this", "this"),
        )

    def _marks(self, text: str) -> Iterator[Mark]:
        """An amenity is a wish only where the question is plainly whether the venue has it."""
        asks_more = _ASKS_MORE.search(text)
        if not asks_more and (verb := list(re.finditer(_HAS.pattern[:-1], text, re.I))):
            yield from self._object(text, verb[-1].end())
        for start, end, meanings in self._gazetteer.find(text):
            if meanings[0][0] is Tag.NAME:
                yield Mark(start, end, Tag.NAME)
            elif not asks_more or meanings[0][0] is Tag.TYPE:
                yield Mark(start, end, None)

    def _object(self, text: str, start: int) -> Iterator[Mark]:
        rest = _NO_MORE.search(text, start)
        phrase = text[start : rest.start() if rest else None]
        if 0 < len(phrase.split()) <= 3:
            value = self._gazetteer.meaning(phrase, Tag.WISH)
            yield Mark(start, start + len(phrase), Tag.WISH, value, Mode.CONFIRM)
