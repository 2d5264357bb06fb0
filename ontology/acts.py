"""Dialogue acts, in the vocabulary of the DSTC 2 and 3 corpora."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

DONTCARE = "dontcare"
THIS = "this"  # stands for the slot that the system has just asked about
HERE = "here"  # the value of `near` that means the session's location
NOT = "!"  # ends the slot of a `canthelp` pair that the caller ruled out: food!=thai

VALUED_USER_ACTS = frozenset({"inform", "deny", "confirm"})
BARE_USER_ACTS = frozenset(
    {"affirm", "negate", "reqalts", "reqmore", "repeat", "restart", "help"}
    | {"hello", "ack", "thankyou", "bye", "silence", "null"}
)
QUESTIONS = frozenset({"request", "expl-conf", "select", "reqmore"})  # of the system's
SYSTEM_ACTS = frozenset(
    {"welcomemsg", "request", "expl-conf", "impl-conf", "select", "offer", "inform"}
    | {"canthelp", "canthelp.exception", "canthelp.missing_slot_value"}
    | {"affirm", "negate", "reqmore", "repeat", "canthear", "confirm-domain", "bye"}
)


class Act(NamedTuple):
    """One act about at most one slot; an utterance is a tuple of them.

    A request is `Act("request", "phone")`. In `canthelp.missing_slot_value` the value is the venue's name.
    """

    kind: str
    slot: str = ""
    value: str = ""


Acts = tuple[Act, ...]

BARE = {kind: Act(kind) for kind in BARE_USER_ACTS}
NEAR_HERE = ("near", HERE)


def fold(text: str) -> str:
    """The form in which names and values are compared: letter case and spacing do not matter."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def slot_in_question(system: Iterable[Act]) -> str:
    """The slot that a bare "I don't mind" would be about, or "" if the system asked about none.

    The first pair of a `canthelp` is the constraint that the system suggests relaxing.
    """
    implied = ""
    for kind, slot, _ in system:
        if kind in ("request", "select", "expl-conf"):
            return slot
        if kind in ("impl-conf", "canthelp") and not implied:
            implied = slot.removesuffix(NOT)
    return implied
