"""What a question is about: some of a venue's fields, the venue's own business, or something else."""

import re
from collections.abc import Iterable, Sequence
from importlib.resources import files

import msgspec
import numpy as np
from numpy.typing import NDArray

from language.answers.locales import Aspect
from language.answers.terms import Terms, load_vocabulary
from ontology.schema import USUAL_ROLES, Role, Slot

PRESENT = 0.6  # the likeness at which a word counts as being in a text
TELLING = 0.3  # the weight from which a word says what is asked


class _Subjects(msgspec.Struct, forbid_unknown_fields=True):
    business: str
    elsewhere: str
    fields: dict[str, str]


_SUBJECTS = msgspec.toml.decode(files(__package__).joinpath("subjects.toml").read_bytes(), type=_Subjects)
_USUAL_NAMES: dict[Role, str] = {role: name for name, role in USUAL_ROLES.items() if role is not Role.PLACE}


def fields_asked(question: str, slots: Iterable[Slot], known: str) -> list[str]:
    """The slots that account for every telling word of a question. Words of `known` tell nothing."""
    terms = load_vocabulary().terms
    asked = terms(question)
    telling = (asked.weights >= TELLING) & ~found_in(asked, terms(known))
    if not telling.any():
        return []
    described = ((slot.name, terms(_words_for(slot))) for slot in slots)
    return [name for name, told in described if found_in(asked, told)[telling].all()]


def asks_only_for(question: str, slots: Sequence[Slot], known: str, name: str) -> bool:
    """Whether the named venue's slots are the very thing asked. Having parking is not what it costs."""
    terms = load_vocabulary().terms
    asked, told = terms(question, name), terms(" ".join([*map(_words_for, slots), known]))
    settled = told.aspects | (set() if any(slot.is_flag for slot in slots) else {Aspect.PLACE})
    return asked.aspects <= settled and bool(found_in(asked, told)[asked.topics].all())


def is_for_a_venue(text: str, is_a_question: bool) -> bool:
    """Whether a venue could help. It can with most questions, but with little business other than its own."""
    terms = load_vocabulary().terms
    said = terms(text)
    if found_in(said, terms(_SUBJECTS.elsewhere)).any():
        return False
    return is_a_question or bool(found_in(said, terms(_SUBJECTS.business)).any())


def found_in(terms: Terms, other: Terms) -> NDArray[np.bool_]:
    """Which of the terms the other text has, by meaning or by spelling."""
    found: NDArray[np.bool_] = terms.likeness(other.words, other.vectors).max(axis=1, initial=0) >= PRESENT
    return found


def _words_for(slot: Slot) -> str:
    name = re.sub(r"^has|allowed$", "", slot.name).replace("_", " ")
    own = f"{name} {slot.label} {' '.join(slot.words)} {_USUAL_NAMES.get(slot.role, '')}".lower().split()
    usual = [f"{names} {words}" for names, words in _SUBJECTS.fields.items() if {*names.split()} & {*own}]
    return " ".join([*own, *usual])
