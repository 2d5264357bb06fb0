"""What a turn asks for beyond the tracker's model: a list, a comparison, a distance, an earlier offer."""

from msgspec import Struct

from db.query import Origin
from ontology.acts import ActKind, Acts
from ontology.arguments import DAY, TIME
from policy.visit import Mention, When


class Intents(Struct, frozen=True):
    """The likely acts of a turn that DSTC lacks, with what they were found to point at."""

    acts: Acts = ()
    referred: bool = False  # whether they picked out the venue now under discussion
    unclear: tuple[Mention, ...] | None = None  # the venues that a reference might mean, if not just one
    named: tuple[str, ...] = ()  # the ids of the venues that they name, if several
    of_each: bool = False  # whether a question is about each of those
    anchor: Origin | None = None  # the point that they name
    destination: tuple[str, str] | None = None  # the slot and value of a place whose distance they ask
    lost: bool = False  # whether they name a point whose position is not known
    asks_for_a_place: bool = False  # whether a search answers their `ask`
    unlisted: tuple[str, ...] = ()  # the slots in which they seek a value that is not the ontology's
    more_errands: tuple[int, ...] = ()  # the numbers of the others, if the turn gave several
    asides: Acts = ()  # what the reply must say first: wishes that cannot be checked, or were set aside

    def has(self, *kinds: ActKind) -> bool:
        return bool(self.acts) and any(act.kind in kinds for act in self.acts)

    def of(self, *kinds: ActKind) -> Acts:
        return tuple([act for act in self.acts if act.kind in kinds])

    def argument(self, kind: ActKind, name: str | None = None) -> str:
        """The value of the first such act, or "" if there is none."""
        return next((act.value for act in self.of(kind) if name in (None, act.slot)), "")

    @property
    def questions(self) -> Acts:
        """Those that are still to be answered if the reply has to ask something first."""
        when = [ActKind.WHEN] if self.has(*ABOUT_THE_TIME) else []
        where = [ActKind.NEAR] if self.has(*ABOUT_THE_WAY) else []
        return self.of(*_QUESTIONS, *when, *where)

    @property
    def when(self) -> When:
        return When(self.argument(ActKind.WHEN, DAY), self.argument(ActKind.WHEN, TIME))


NO_INTENTS = Intents()

# Questions about one venue. A `request` among the intents is for the hours at a given time.
ABOUT_THE_WAY = (ActKind.DISTANCE, ActKind.DIRECTIONS)
ABOUT_THE_TIME = (ActKind.IS_OPEN, ActKind.REQUEST)
FREE_TEXT = (ActKind.ASK, ActKind.OUT_OF_SCOPE)  # questions that only the visitor's own words express
_QUESTIONS = (*ABOUT_THE_WAY, *ABOUT_THE_TIME, ActKind.LIST, ActKind.HOW_MANY, ActKind.COMPARE, ActKind.ASK)
