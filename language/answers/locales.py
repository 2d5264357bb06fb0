"""The small words of all five languages, from locales/*/answers.toml. A text's language need not be known."""

import re
from collections.abc import Iterable
from enum import StrEnum
from importlib.resources import files

import msgspec

from ontology.schema import LANGUAGES


class Aspect(StrEnum):
    """What a question wants to know about its subject. It tells apart questions that share their words."""

    DURATION = "duration"
    FREQUENCY = "frequency"
    TIME = "time"
    COST = "cost"
    BOOKING = "booking"
    PLACE = "place"


class _Locale(msgspec.Struct, forbid_unknown_fields=True):
    fillers: str
    venues: str
    negations: str
    absences: str
    contrasts: str
    links: str
    elsewhere: str
    yes: str
    homographs: str
    vague: str
    requests: str
    at_a_price: str
    under: str
    up_to: str
    through: str
    currencies: dict[str, str]
    aspects: dict[Aspect, str]


def _any_of(patterns: Iterable[str]) -> str:
    return rf"\b(?=\w)(?:{'|'.join(patterns)})\b"


_FILES = [files("language").joinpath(f"locales/{language}/answers.toml") for language in LANGUAGES]
_LOCALES = [msgspec.toml.decode(file.read_bytes(), type=_Locale) for file in _FILES]


def _entries(field: str) -> list[str]:
    return [entry for locale in _LOCALES for entry in getattr(locale, field).split()]


def _currency(sign: str) -> re.Pattern[str]:
    """Its names, which may touch a figure: "8eur"."""
    names = [name for locale in _LOCALES for name in locale.currencies.get(sign, "").split()]
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(names)})\b", re.I)


FILLERS, VENUE_WORDS = frozenset(_entries("fillers")), frozenset(_entries("venues"))
HOMOGRAPHS = frozenset(_entries("homographs"))
VAGUE = re.compile(_any_of([*_entries("vague"), *VENUE_WORDS]))
NEGATION = re.compile(_any_of(_entries("negations")))
LINK = re.compile(_any_of(_entries("links")))
DENYING_WHAT_FOLLOWS = re.compile(rf"(?:,|{LINK.pattern})\s*{_any_of(_entries('absences'))}\s+\w")
CONTRAST = re.compile(_any_of(_entries("contrasts")))
ELSEWHERE = re.compile(_any_of(_entries("elsewhere")))
YES = re.compile(rf"\W*{_any_of(_entries('yes'))}\s*(?:[.,;:!-]|$)")
REQUEST = re.compile(_any_of(_entries("requests")))
THROUGH = re.compile(_any_of(_entries("through")))
CURRENCIES = {sign: _currency(sign) for locale in _LOCALES for sign in locale.currencies}
CEILING = re.compile(
    rf"(?:{_any_of(_entries('at_a_price'))} )?"
    rf"(?:(?P<under>{_any_of(_entries('under'))})|{_any_of(_entries('up_to'))}) (?P<sum>.+)"
)
# The name of the group that matches is the aspect.
ASPECT = re.compile(_any_of(f"(?P<{a}>{'|'.join(own.aspects[a] for own in _LOCALES)})" for a in Aspect))
