"""What the system says next, and who decided it."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from db.query import Pairs
from ontology.acts import BARE, NAME, QUESTIONS, Act, ActKind, Acts, Occasion

_ABOUT_THE_SEARCH = frozenset({ActKind.REQUEST, ActKind.EXPLICIT_CONFIRM, ActKind.SELECT, ActKind.REQMORE})
_APOLOGIES = frozenset({ActKind.CANTHELP, ActKind.CANTHELP_EXCLUDING})


class Offer(NamedTuple):
    """A venue that a reply speaks of."""

    venue: str  # its id
    errand: int  # the number of the errand that it serves
    search: Pairs  # the constraints under which it was found


class Decision(Struct, frozen=True, omit_defaults=True, gc=False):
    acts: Acts
    why: str = ""  # in a sentence, for the inspector
    offers: tuple[Offer, ...] = ()  # one for each `offer` act
    occasion: Occasion = Occasion.NONE
    skill: str = ""  # the name of the skill that made it
    chosen: bool = False  # whether that skill left it to the chooser
    asked: Acts = ()  # the visitor's questions that it replies to
    postponed: Acts = ()  # what the visitor asked for, and will get once they answer this question
    suggested: str = ""  # the id of the stored answer that a yes to this question gets
    interrupted: Acts = ()  # the search's question, to be asked again after that
    leaves_search: bool = False  # whether the turn only asked a question, whatever else was read into it
    first: "Decision | None" = (
        None  # the answer to a question that the turn began with, said before these acts
    )

    def of(self, kind: ActKind) -> list[Act]:
        return [act for act in self.acts if act.kind == kind]

    def after(self, acts: Acts) -> "Decision":
        """The same, with these acts said first."""
        return replace(self, acts=(*acts, *self.acts)) if acts else self

    @property
    def without_verdict(self) -> Acts:
        """Its acts, less any yes or no."""
        return tuple(act for act in self.acts if act.kind not in (ActKind.AFFIRM, ActKind.NEGATE))

    def because(self, why: str) -> "Decision":
        """The same, with this reason."""
        return replace(self, why=why)

    @property
    def question(self) -> Acts:
        return tuple([act for act in self.acts if act.kind in QUESTIONS])

    @property
    def waiting(self) -> Acts:
        """The search's question, to be asked again if the visitor asks one of their own instead."""
        asked = [act for act in self.acts if act.kind in _ABOUT_THE_SEARCH and act.slot not in (NAME, "")]
        return tuple(asked) or self.interrupted

    @property
    def invites(self) -> bool:
        """Whether it asks for any other wishes, of which the slots that it names are only examples."""
        return any(act.kind == ActKind.REQMORE and act.slot for act in self.acts)

    @property
    def venue(self) -> str | None:
        """The id of the venue that it speaks of, if there is just one."""
        return self.offers[0].venue if len(self.offers) == 1 else None

    @property
    def is_apology(self) -> bool:
        """Whether it says that nothing fits, and offers nothing instead."""
        return not self.offers and not _APOLOGIES.isdisjoint([act.kind for act in self.acts])

    @property
    def answer(self) -> str | None:
        """The id of the stored answer that it gives."""
        return next((act.value for act in self.acts if act.kind == ActKind.ANSWER), None)

    @property
    def is_goodbye(self) -> bool:
        return BARE[ActKind.BYE] in self.acts
