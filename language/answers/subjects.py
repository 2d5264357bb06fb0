"""What a question is about: some of a venue's fields, the venue's own business, or something else."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import chain

import msgspec
import numpy as np
from babel.dates import get_month_names
from msgspec.structs import replace
from numpy.typing import NDArray

from language.answers.locales import NEGATION, REQUEST, Aspect
from language.answers.terms import Terms, load_vocabulary
from language.answers.wishes import ESSENTIAL
from language.understanding.lexicon.english import FUNCTION_WORDS
from language.understanding.tokens import bare_words
from ontology.schema import FREE, LANGUAGES, USUAL_ROLES, Role, Slot

PRESENT = 0.6  # the likeness at which a word counts as being in a text
PLAINLY_PRESENT = 0.8  # which "busy" does not reach beside "bus"
TELLING = 0.3  # the weight from which a word says what is asked


class _Subjects(msgspec.Struct, forbid_unknown_fields=True):
    business: str
    elsewhere: str
    premises: str
    numbers: str
    shelter: str
    charge: str
    moment: str
    this_day: str
    instead: str
    fields: dict[str, tuple[str, str]]


_SUBJECTS = msgspec.toml.decode(files(__package__).joinpath("subjects.toml").read_bytes(), type=_Subjects)
_USUAL_NAMES: dict[Role, str] = {role: name for name, role in USUAL_ROLES.items() if role is not Role.PLACE}
_MONTHS = {name.lower() for code in LANGUAGES for name in get_month_names(locale=code).values()}


def fields_asked(question: str, slots: Iterable[Slot], name: str, known: str = "") -> dict[str, bool]:
    """The slots that a question about the named venue speaks of, and whether each is all that it asks.

    Words of `known`, such as the venue's kind, tell nothing.
    """
    terms = load_vocabulary().terms
    asked, spelt = terms(question, name), set(bare_words(question)).difference(bare_words(f"{name} {known}"))
    is_new = ~found_in(asked, terms(known))
    fields = {}
    for slot in slots:
        whole = [phrase for phrase in slot.words if spelt.issuperset(phrase.split()) or " " not in phrase]
        naming, beside = _words_for(replace(slot, words=tuple(whole)))  # "take" is not "take away"
        # Words such as "big" and "year" weigh too little to be terms.
        if (found_in(asked, terms(naming)) & is_new).any() or spelt & (set(naming.split()) - FUNCTION_WORDS):
            told = terms(f"{naming} {beside}")
            is_all = found_in(asked, told)[is_new & (asked.weights >= TELLING)].all()
            fields[slot.name] = bool(is_all) and asked.aspects - {Aspect.PLACE} <= told.aspects
    return fields


def asks_only_for(question: str, slots: Sequence[Slot], known: str, name: str) -> bool:
    """Whether the named venue's slots are the very thing asked. Having parking is not what it costs."""
    terms = load_vocabulary().terms
    asked, told = terms(question, name), terms(" ".join([*chain(*map(_words_for, slots)), known]))
    settled = told.aspects | (set() if any(slot.is_flag for slot in slots) else {Aspect.PLACE})
    return asked.aspects <= settled and bool(found_in(asked, told)[asked.topics].all())


def is_for_a_venue(text: str, is_a_question: bool) -> bool:
    """Whether a venue could help. It can with most questions, but with little business other than its own."""
    terms = load_vocabulary().terms
    said = terms(text)
    if found_in(said, terms(_SUBJECTS.elsewhere), PLAINLY_PRESENT).any():
        return False
    is_detail = found_in(said, terms(f"{_SUBJECTS.numbers} {_SUBJECTS.moment}"))
    is_a_booking = (is_detail.any() or re.search(r"\d", text)) and is_detail[said.weights >= TELLING].all()
    return bool(is_a_question or is_a_booking or found_in(said, terms(_SUBJECTS.business)).any())


def is_about_premises(question: str) -> bool:
    """Such as toilets or parking, of which a venue may have its own."""
    terms = load_vocabulary().terms
    return bool(found_in(terms(question), terms(_SUBJECTS.premises), PLAINLY_PRESENT).any())


def is_for_shelter(wish: str) -> bool:
    """Such as "indoors" or "a rainy day"."""
    terms = load_vocabulary().terms
    return bool(found_in(terms(wish), terms(_SUBJECTS.shelter)).any()) and not NEGATION.search(wish.lower())


@lru_cache(maxsize=256)
def is_for_no_charge(wish: str) -> bool:
    """Such as "don't charge" or "without paying", but not "not cheap"."""
    terms = load_vocabulary().terms
    rest, denials = NEGATION.subn(" ", wish.lower())
    said = terms(rest)
    is_charge = found_in(said, terms(_SUBJECTS.charge))
    is_all = is_charge.any() and is_charge[said.weights >= TELLING].all()
    return denials == 1 and FREE not in rest.split() and bool(is_all)


def asks_afresh(text: str, name: str) -> bool:
    """Whether words beside the name make a request of their own, as "tell me about" does."""
    return bool(REQUEST.search(text.lower().replace(name.lower(), " ")))


def is_about_a_thing(question: str) -> bool:
    """Rather than about its price, its times or the like."""
    return not load_vocabulary().terms(question).aspects


def only_names(question: str, thing: str) -> bool:
    """Whether it asks no more than if there is such a thing, or where."""
    terms = load_vocabulary().terms
    asked, named = terms(question), terms(thing)
    is_all = asked.aspects <= {Aspect.PLACE} and found_in(asked, named)[asked.weights >= TELLING].all()
    return bool(is_all and named.words and found_in(named, asked).all())


def asks_where(question: str) -> bool:
    return Aspect.PLACE in load_vocabulary().terms(question).aspects


def is_about_a_moment(question: str) -> bool:
    """Such as "now" or "tonight", of which a description cannot know."""
    terms, moments = load_vocabulary().terms, _SUBJECTS.moment
    return not set(moments.split()).isdisjoint(bare_words(question)) or any(
        found_in(terms(question), terms(moments))
    )


def is_of_this_day(text: str) -> bool:
    """As "tonight" and "this evening" are, but not "in the evening"."""
    return not set(_SUBJECTS.this_day.split()).isdisjoint(re.findall(r"[\w-]+", text.lower()))


def says_instead(text: str) -> bool:
    return not set(_SUBJECTS.instead.split()).isdisjoint(re.findall(r"\w+", text.lower()))


def month_in(text: str, name: str) -> str:
    """The month in a question about the named venue, or "". "May I ask" has none."""
    own = re.findall(r"\w+", name.lower())
    words = [word for word in re.findall(r"(?<=\w )\w+\b(?! I\b)", text) if word.lower() not in own]
    return next((word for word in words if word.lower() in _MONTHS), "")


def subject_of(question: str, name: str) -> str:
    """The run of its words from the first that tells to the last: "Has it a roof terrace?" is about that."""
    vocabulary, words = load_vocabulary(), re.findall(r"[\w'’-]+", question)
    asked = vocabulary.terms(question, name)
    subjects = {word for word, weight in zip(asked.words, asked.weights, strict=True) if weight >= ESSENTIAL}
    telling = [
        at
        for at, word in enumerate(words)
        if not subjects.isdisjoint(vocabulary.terms(word).words) or (at and NEGATION.fullmatch(word.lower()))
    ]
    return " ".join(words[telling[0] : telling[-1] + 1]) if telling else question


def found_in(terms: Terms, other: Terms, least: float = PRESENT) -> NDArray[np.bool_]:
    """Which of the terms the other text has, by meaning or by spelling."""
    found: NDArray[np.bool_] = terms.likeness(other.words, other.vectors).max(axis=1, initial=0) >= least
    return found


def _words_for(slot: Slot) -> tuple[str, str]:
    """Those that name it, and those that may come with them."""
    name = re.sub(r"^has|allowed$|range$", "", slot.name).replace("_", " ")
    own = f"{name} {slot.label} {' '.join(slot.words)} {_USUAL_NAMES.get(slot.role, '')}".lower().split()
    for names, (naming, beside) in _SUBJECTS.fields.items():
        if not set(own).isdisjoint(names.split()):
            return f"{names} {naming}", f"{' '.join(own)} {beside}"
    return " ".join(own), ""
