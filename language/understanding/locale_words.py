"""The few small words of each language that understanding needs, from locales/*/understanding.toml."""

from importlib.resources import files

import msgspec

from language.understanding.encoder.scheme import LANGUAGES


class ClockWords(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    numbers: dict[str, int]
    morning: frozenset[str]
    afternoon: frozenset[str]
    night: frozenset[str]
    evening: frozenset[str]  # anywhere in a sentence, these make "at nine" 21:00
    minutes_past: frozenset[str] = frozenset()  # "ten past six"
    minutes_to: frozenset[str] = frozenset()  # "ten to six"
    less: frozenset[str] = frozenset()  # "six heures moins dix"
    fractions: dict[str, int] = {}  # the minutes that a word adds to the hour after it: "halb acht"
    ahead: frozenset[str] = frozenset()  # begins a delay: "in an hour"
    units: dict[str, int] = {}  # of a delay, in minutes
    padding: frozenset[str] = frozenset()  # adds nothing to a delay: "in about a quarter of an hour"


class Words(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    definite: list[str]  # articles, with the links that names hold, such as "del"
    indefinite: list[str]
    having: list[str]  # as in "with a garden"
    links: list[str]  # other words that add nothing to a value: "in Vik"
    districts: list[str]  # no part of the name in "the Romsey area" or "County Clare"
    alternatives: list[str]  # "or"
    conjunctions: list[str]  # other words that may come before the last of a list
    being: list[str]  # as in "is it a pub?"
    existence: list[str]  # as in "is there a pub?"
    negations: list[str]
    farewells: list[str]  # "goodbye", unlike "that's all", can only end the call
    emergencies: list[str]  # "ambulance"
    clock: ClockWords
    at_least: frozenset[str] = frozenset()  # beside a number of stars
    name_links: list[str] = []  # the words that have no capital in "Museum of the Home"
    venues: list[str] = []  # may be added to any name: "the Marlin hotel"
    lodgings: list[str] = []  # a visitor takes one of these for another
    qualifiers: list[str] = []  # leave an amenity as it is: "free parking", unlike "valet parking"
    capitalises_nouns: bool = False


LOCALES = {
    code: msgspec.toml.decode(
        files("language").joinpath(f"locales/{code}/understanding.toml").read_bytes(), type=Words
    )
    for code in LANGUAGES
}

CLOCK_WORDS = {code: words.clock for code, words in LOCALES.items()}
MORNING = frozenset(word for words in CLOCK_WORDS.values() for word in words.morning)
NEGATIONS = {code: frozenset(words.negations) for code, words in LOCALES.items()}
LEAD_INS = {code: frozenset(words.having + words.indefinite) for code, words in LOCALES.items()}
LINKS = frozenset(word for words in LOCALES.values() for word in words.links + words.having)
EMERGENCIES = frozenset(word for words in LOCALES.values() for word in words.emergencies)
DISTRICTS = frozenset(word for words in LOCALES.values() for word in words.districts)
FAREWELLS = frozenset(word for words in LOCALES.values() for word in words.farewells)
HAVING = frozenset(word for words in LOCALES.values() for word in words.having)
INDEFINITES = frozenset(word for words in LOCALES.values() for word in words.indefinite)
NAME_LINKS = frozenset(word for words in LOCALES.values() for word in words.name_links)
VENUES = frozenset(word for words in LOCALES.values() for word in words.venues)
LODGINGS = frozenset(word for words in LOCALES.values() for word in words.lodgings)
QUALIFIERS = frozenset(word for words in LOCALES.values() for word in words.qualifiers)
ARTICLES = INDEFINITES.union(*(words.definite for words in LOCALES.values()))
