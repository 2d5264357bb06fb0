"""Dialogue acts: the vocabulary of the DSTC 2 and 3 corpora, and what a whole visit needs beyond it."""

import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

DONTCARE = "dontcare"
THIS = "this"  # stands for the slot that the system has just asked about
MIDDLE = "middle"  # of the town, as the origin of a route
HERE = "here"  # the landmark that means the session's location
NAME = "name"  # the one slot that every ontology has


class ActKind(StrEnum):
    """What an act does. Each value is the act's name in the API."""

    # Said by either side.
    INFORM = "inform"
    REQUEST = "request"
    AFFIRM = "affirm"
    NEGATE = "negate"
    REQMORE = "reqmore"
    REPEAT = "repeat"
    BYE = "bye"
    HANDOVER = "handover"
    COMPARE = "compare"
    WHEN = "when"

    # Said by the visitor.
    DENY = "deny"
    CONFIRM = "confirm"
    REQALTS = "reqalts"
    RESTART = "restart"
    HELP = "help"
    HELLO = "hello"
    ACK = "ack"
    THANKYOU = "thankyou"
    SILENCE = "silence"
    NULL = "null"
    WISH = "wish"
    ASK = "ask"
    OUT_OF_SCOPE = "out_of_scope"
    EMERGENCY = "emergency"
    OTHER_LANGUAGE = "other_language"
    CANCEL = "cancel"
    REFER = "refer"
    NEAR = "near"
    SAME = "same"
    ALSO = "also"
    EITHER = "either"
    LIST = "list"
    HOW_MANY = "count"
    BROWSE = "browse"
    RECOMMEND = "recommend"
    DISTANCE = "distance"
    DIRECTIONS = "directions"
    IS_OPEN = "is_open"

    # Said by the system.
    WELCOME = "welcomemsg"
    EXPLICIT_CONFIRM = "expl-conf"
    IMPLICIT_CONFIRM = "impl-conf"
    SELECT = "select"
    OFFER = "offer"
    CANTHELP = "canthelp"
    CANTHELP_EXCLUDING = "canthelp.excluding"  # written as a pair of `canthelp`: food!=thai
    EXCEPTION = "canthelp.exception"
    MISSING_VALUE = "canthelp.missing_slot_value"
    UNCHECKED = "canthelp.unchecked"
    NO_ANSWER = "canthelp.no_answer"
    DECLINE = "canthelp.out_of_scope"
    LANGUAGES = "canthelp.language"
    CANTHEAR = "canthear"
    CONFIRM_DOMAIN = "confirm-domain"
    CONFIRM_QUESTION = "confirm-question"
    ANSWER = "answer"
    QUOTE = "quote"
    RELAXED = "relaxed"
    ROUTE = "route"
    OPENING = "opening"
    OPTIONS = "options"

    UNKNOWN = "unknown"  # any other that a front-end sends; the act's value is the name that it gave

    @classmethod
    def _missing_(cls, value: object) -> "ActKind":
        return cls.UNKNOWN


class Occasion(StrEnum):
    """Why the system says some acts, where that changes their wording."""

    NONE = ""
    HELP = "help"  # welcomemsg: what can be asked
    RESTART = "restart"  # welcomemsg: starting again
    GIVE_UP = "give_up"  # bye: after several silences
    MORE = "more"  # reqmore: "What else would you like to know?"
    CANCELLED = "cancelled"  # reqmore: "All right, never mind. Anything else?"
    INSTEAD = "instead"  # reqmore: "What would you like instead?"
    NO_VENUE = "no_venue"  # request(name): "Which place do you mean?"
    WHICH = "which"  # select: "Do you mean A or B?"
    NEAREST = "nearest"  # offer: "The nearest is A"
    NEAREST_KNOWN = "nearest_known"  # offer: "As far as I know, the nearest is A"
    NEXT = "next"  # offer: "The next nearest is A"
    CHEAPEST = "cheapest"  # offer: "A is the cheapest"
    DEAREST = "dearest"  # offer: "A is the most expensive"
    BEST_RATED = "best_rated"  # offer: "A has the most stars"
    NEARER = "nearer"  # offer: "Of those that I have mentioned, the nearest is A", and so for the next three
    CHEAPER = "cheaper"
    DEARER = "dearer"
    BETTER_RATED = "better_rated"
    TIE = "tie"  # offers: "There is nothing between them", and then each one's facts
    JOINT = "joint"  # offers: these beat the rest, and tie with each other
    LIST = "list"  # offers: a few options, each in a short sentence
    PICK = "pick"  # offers: "The tourist office recommends A"
    MIGHT = "might"  # canthelp, offer, missing_slot_value: none is known to fit, but this one might
    BY_ENTRY = "by_entry"  # canthelp, offer, quote: none is listed as that, but this one's entry says it
    BY_NAME = "by_name"  # canthelp, offer: the same, going by its name
    ASSUMED = "assumed"  # impl-conf(name), offer: "I think you mean A"
    RELATED = "related"  # no_answer, offer, inform: "I can't be sure, but this may help."
    ASK_THEM = "ask_them"  # offer, inform(phone): "You could ask A on ..."
    ABOUT = "about"  # offer, before a stored answer: "About A:"
    GENERAL = "general"  # answer: it is the town's, and not that of the venue under discussion
    EMERGENCY = "emergency"  # handover: the emergency number


UNLISTED = (Occasion.BY_ENTRY, Occasion.BY_NAME)


class Act(NamedTuple):
    """One act about at most one slot; an utterance is a tuple of them.

    A request is `Act(REQUEST, "phone")`. In a `MISSING_VALUE` the value is the venue's name.
    """

    kind: ActKind
    slot: str = ""
    value: str = ""


Acts = tuple[Act, ...]


def _kinds(names: str) -> frozenset[ActKind]:
    return frozenset(map(ActKind, names.split()))


# The user acts of DSTC, which the tracker's model covers.
VALUED_USER_ACTS = _kinds("inform deny confirm")
BARE_USER_ACTS = _kinds(
    "affirm negate reqalts reqmore repeat restart help hello ack thankyou bye silence null"
)
DSTC_USER_ACTS = VALUED_USER_ACTS | BARE_USER_ACTS | {ActKind.REQUEST}
# Those of a whole visit.
BARE_VISIT_ACTS = _kinds(
    "handover emergency other_language cancel list count recommend distance directions is_open"
)
VISIT_ACTS = BARE_VISIT_ACTS | _kinds("wish ask out_of_scope refer near same also either compare browse when")

QUESTIONS = _kinds("request expl-conf select reqmore confirm-question")  # of the system's
DSTC_SYSTEM_ACTS = _kinds(
    "welcomemsg request expl-conf impl-conf select offer inform affirm negate reqmore repeat canthear bye "
    "confirm-domain canthelp canthelp.excluding canthelp.exception canthelp.missing_slot_value"
)
SYSTEM_ACTS = DSTC_SYSTEM_ACTS | _kinds(
    "canthelp.unchecked canthelp.no_answer canthelp.out_of_scope canthelp.language handover answer "
    "confirm-question quote relaxed route opening options when compare"
)

BARE: dict[str, Act] = {kind: Act(kind) for kind in BARE_USER_ACTS | BARE_VISIT_ACTS}
NEARBY = Act(ActKind.INFORM, "near", HERE)  # has a meaning even in a town with no such slot

_ABOUT_A_SLOT = _kinds("request select expl-conf")
_IMPLYING_A_SLOT = _kinds("impl-conf canthelp canthelp.excluding reqmore")


def fold(text: str) -> str:
    """The form in which names and values are compared: letter case and spacing do not matter."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def slot_in_question(system: Iterable[Act]) -> str:
    """The slot that a bare "I don't mind" would be about, or "" if the system asked about none.

    The first pair of a `canthelp` is the constraint that the system suggests relaxing.
    """
    implied = ""
    for kind, slot, _ in system:
        if kind in _ABOUT_A_SLOT:
            return slot
        if kind in _IMPLYING_A_SLOT and not implied:
            implied = slot
    return implied
