"""One language's folder of data: its templates, labels and grammar. Each is read when it is first used."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple

import babel
import msgspec

FOLDER = Path(__file__).parents[1] / "locales"
DEFAULT_LANGUAGE = "en"  # that of the labels' keys, and of a town's wording that names no language
LANGUAGES = (
    DEFAULT_LANGUAGE,
    *sorted({path.parent.name for path in FOLDER.glob("*/replies.toml")} - {DEFAULT_LANGUAGE}),
)

TIE = "‿"  # a space at which the words on either side may change each other: "a‿inn", "de‿el"
PLAIN = "plain"  # the form of a phrase whose field names none
PLURAL = "plural"

Marks = dict[str, str]  # what each agreement mark, such as {-e}, stands for
Conjunction = Literal["standard", "or"]  # CLDR's names for lists with "and" and with "or"

_NOUN = re.compile(r"(?P<one>[^|]*?)(?:\s*\|\s*(?P<many>.*?))?(?:\s*\((?P<gender>\w)\))?", re.S)
_NOT_SPELLING = re.compile(r"\{[^}]*\}|[\W_]")


class Grammar(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A language's `grammar.toml`. docs/languages.md explains each entry."""

    cldr: str
    forms: dict[str, dict[str, str]]
    clock: tuple[str, str]
    clause: str
    apology: str
    shared_words: frozenset[str]
    small_words: frozenset[str]
    spoken: dict[str, str]
    phone_digits: int = 1
    genders: tuple[str, ...] = ("n",)
    name_genders: dict[str, str] = {}
    name_articles: dict[str, str] = {}
    label_forms: tuple[str, ...] = ()
    plurals: tuple[tuple[str, str], ...] = ()
    liaisons: tuple[tuple[str, str], ...] = ()
    said_once: tuple[str, ...] = ()
    numerals: dict[str, str] = {}
    participle: str = "(?!)"
    countable: str = "(?!)"
    cuisine: str = "(?!)"
    dish: str = "(?!)"


class Noun(NamedTuple):
    one: str
    many: str
    gender: str


class Locale:
    def __init__(self, code: str) -> None:
        self.code = code
        self.grammar = msgspec.convert(self._read("grammar"), Grammar)
        self.templates: dict[str, str] = self._read("replies") | self._read("slots")
        self.labels: dict[str, dict[str, str]] = {
            table: {spelling(key): label for key, label in labels.items()}
            for table, labels in self._read("labels").items()
        }
        self._liaisons = [(re.compile(pattern), result) for pattern, result in self.grammar.liaisons]
        self._marks = {
            (form, gender): self._marks_of(form, at)
            for form in self.grammar.forms
            for at, gender in enumerate(self.grammar.genders)
        }

    @cached_property
    def cldr(self) -> babel.Locale:
        return babel.Locale.parse(self.grammar.cldr)

    def marks(self, form: str = PLAIN, gender: str = "") -> Marks:
        """What agrees with a noun of this gender, in a phrase of this form."""
        return (
            self._marks.get((form, gender or self.grammar.genders[0]))
            or self._marks[PLAIN, self.grammar.genders[0]]
        )

    def gender_of(self, name: str) -> str:
        """The gender that a name's first words show, as in "La Taberna", or "" if they show none."""
        return _matching(self.grammar.name_articles, name) or _matching(self.grammar.name_genders, name)

    def with_article(self, name: str, form: str) -> str:
        """Such as "el‿Museo del Prado", for a name that is built on a common noun. Others stay bare."""
        gender = _matching(self.grammar.name_articles, name)
        return f"{self.marks(form, gender)['-a']}{TIE}{name}" if gender else name

    def noun(self, entry: str) -> Noun:
        """From "Kneipe | Kneipen (f)". By default the plural is regular, and the gender the first."""
        found = _NOUN.fullmatch(entry.strip())
        assert found  # every part may be empty
        one = found["one"]
        many = found["many"] or self.joined(self.listed([*map(self._plural, self.alternatives(one))]))
        return Noun(one, many, found["gender"] or self.grammar.genders[0])

    def alternatives(self, text: str) -> list[str]:
        """The two nouns of "pub or inn"."""
        return text.split(self._list_joints["or"][1].replace(TIE, " "))

    @cached_property
    def keys_by_label(self) -> dict[tuple[str, str], str]:
        """For each table and label, its key, to find the values of a town written in this language."""
        found: dict[tuple[str, str], str] = {}
        for table, labels in self.labels.items():
            for key, label in labels.items():
                for written in self.noun(label)[:2] if table == "noun" else (label,):
                    found.setdefault((table, spelling(written)), key)
        return found

    def listed(self, items: Sequence[str], conjunction: Conjunction = "standard") -> str:
        if len(items) < 2:
            return items[0] if items else ""
        middle, end = self._list_joints[conjunction]
        return f"{middle.join(items[:-1])}{end}{items[-1]}"

    def merged(self, phrases: Sequence[str], conjunction: Conjunction = "standard") -> list[str]:
        """Says "with parking and wifi", where "with parking" and "with wifi" are neighbours."""
        merged = []
        for first, run in groupby(phrases, lambda phrase: phrase.partition(" ")[0]):
            if first in self.grammar.shared_words:
                merged.append(f"{first} {self.listed([p.partition(' ')[2] for p in run], conjunction)}")
            else:
                merged += run
        return merged

    def joined(self, text: str) -> str:
        """The text with its ties resolved into elisions, contractions or spaces."""
        if TIE in text:
            for pattern, result in self._liaisons:
                text = pattern.sub(result, text)
        return text.replace(TIE, " ")

    @cached_property
    def _list_joints(self) -> dict[str, tuple[str, str]]:
        patterns = self.cldr.list_patterns
        middle = patterns["standard"]["middle"].format("", "")
        return {
            style: (middle, re.sub(" $", TIE, patterns[style]["2"].format("", "")))
            for style in ("standard", "or")
        }

    def _plural(self, one: str) -> str:
        rules = self.grammar.plurals
        return next((re.sub(end, plural, one, count=1) for end, plural in rules if re.search(end, one)), one)

    def _marks_of(self, form: str, gender: int) -> Marks:
        written = self.grammar.forms[PLAIN] | self.grammar.forms[form]
        choices = {f"-{mark}": by_gender.split("|") for mark, by_gender in written.items()}
        return {mark: each[gender if len(each) > 1 else 0] for mark, each in choices.items()}

    def _read(self, name: str) -> dict[str, Any]:
        return tomllib.loads((FOLDER / self.code / f"{name}.toml").read_text(encoding="utf-8"))

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return load_locale, (self.code,)


@cache
def load_locale(code: str) -> Locale:
    if code not in LANGUAGES:
        raise ValueError(f"the language must be one of {', '.join(LANGUAGES)}, not {code!r}")
    return Locale(code)


def spelling(text: str) -> str:
    """The form in which labels are looked up, so that "Swimming_Pool" finds "swimmingpool"."""
    return _NOT_SPELLING.sub("", text.casefold())


def _matching(genders: dict[str, str], name: str) -> str:
    return next((gender for gender, pattern in genders.items() if re.match(pattern, name)), "")
