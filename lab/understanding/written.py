"""The model-written sentences in sentences/, whose README gives their format."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from lab.understanding.examples import Example, Segment
from language.understanding.encoder.scheme import CLOCK, LABELS, LANGUAGES, SEARCH_FIELDS, Mode, Tag
from language.understanding.locale_words import ARTICLES
from ontology.acts import ActKind
from ontology.errors import BadFileError

FOLDER = Path(__file__).with_name("sentences")
FIELD = "slot"  # a span that names a field. It becomes a label of the sentence, such as request=phone.
TRAIT = "trait"  # a wish that is said as an adjective
ENDING = "ending"  # a word that ends many venues' names

_SPAN = re.compile(r"\[([^\]]+)\]\(([^)]+)\)|\{([^}]+)\}")
_ALTERNATIVES = re.compile(r"<([^<>]*)>")
_MARKUP = re.compile(r"(\w+)(?:=(\d\d:\d\d|[^:]+))?(?::(\w+))?")
_COMMON_TYPES = ("restaurant", "hotel", "guesthouse", "bar", "pub", "cafe", "museum", "attraction")

Fillers = dict[str, dict[str, list[str]]]  # by tag and value, the ways to say it


class Template(NamedTuple):
    line: str
    labels: frozenset[str]
    language: str

    @property
    def weight(self) -> int:
        """How often it is drawn. Gaps and alternatives make many sentences, and the corpora lack modes."""
        return 2 + ("{" in self.line) + (":" in self.line) + min(self.line.count("|"), 12) // 2


@cache
def fillers(language: str) -> Fillers:
    tables: Fillers = tomllib.loads((FOLDER / language / "fillers.toml").read_text("utf-8"))
    return tables | {tag: {"": phrases} for tag, phrases in tables.pop("lists").items()}


@cache
def templates(language: str) -> list[Template]:
    return [found for kind in kinds(language) for found in of_kind(language, kind)]


def kinds(language: str) -> list[str]:
    """The names of a language's sentence files."""
    return [path.stem for path in sorted((FOLDER / language).glob("*.txt"))]


def of_kind(language: str, kind: str) -> list[Template]:
    """The sentences of one file."""
    return list(read_templates(FOLDER / language / f"{kind}.txt", language))


def parallel_questions() -> list[dict[str, str]]:
    """Questions to a tourist desk, each in every language."""
    lines = (FOLDER / "questions.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if line and not line.startswith("#")]
    return [dict(zip(LANGUAGES, row, strict=True)) for row in rows]


def fill(template: Template, random: Random) -> Example:
    segments, labels, at = [], set(template.labels), 0
    line = _ALTERNATIVES.sub(lambda found: random.choice(found[1].split("|")), template.line).strip()
    for found in _SPAN.finditer(line):
        if not (markup := _MARKUP.fullmatch(found[2] or found[3])):
            raise BadFileError(f"cannot read {found[0]} in the sentence {template.line!r}")
        tag, value, mode = markup.groups("")
        if not (words := found[1]):
            value, words = draw(template.language, tag, random, value or _field(tag, mode, random))
        segments.append(Segment(line[at : found.start()]))
        at = found.end()
        if tag == FIELD:
            labels.add(f"{mode}={value}")
            segments.append(Segment(words))
        else:
            own = Tag.WISH if tag == TRAIT else Tag(tag)
            article, words = split_article(words) if own is Tag.WISH else ("", words)
            segments += [Segment(article), Segment(words, own, concept(tag, value), Mode(mode or Mode.WANT))]
    segments.append(Segment(line[at:]))
    kept = tuple(segment for segment in segments if segment.text)
    return Example(kept, frozenset(labels.intersection(LABELS)), language=template.language)


def draw(language: str, tag: str, random: Random, value: str = "") -> tuple[str, str]:
    """A value of the tag, unless one is given, and a way to say it."""
    table = fillers(language)[tag]
    if not value:
        is_common = tag == Tag.TYPE and random.random() < 0.35
        value = random.choice([key for key in table if key in _COMMON_TYPES or not is_common])
    return value, random.choice(table[value])


def split_article(phrase: str) -> tuple[str, str]:
    """The corpora leave the article out of a wish's span."""
    first, space, rest = phrase.partition(" ")
    return (first + space, rest) if rest and first in ARTICLES else ("", phrase)


def concept(tag: str, value: str) -> str:
    return CLOCK if tag == Tag.TIME and ":" in value else value


def _field(tag: str, mode: str, random: Random) -> str:
    return random.choice(SEARCH_FIELDS) if tag == FIELD and mode != ActKind.REQUEST else ""


def read_templates(path: Path, language: str) -> Iterator[Template]:
    shared: list[str] = []
    for line in map(str.strip, path.read_text("utf-8").splitlines()):
        if line.startswith(("#", "@")):
            shared = line[1:].split() if line[0] == "@" else []
        elif line:
            text, _, own = line.partition(" => ")
            yield Template(text, frozenset([*shared, *own.split()]), language)
