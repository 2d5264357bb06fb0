"""A visit: its errands, each with a belief, and the venues mentioned so far."""

from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from db.query import Origin, Pairs
from language.answers.prices import read_ceiling
from ontology.acts import NAME, Acts
from policy.thresholds import NOISY, TRIES_ON_A_BAD_LINE
from tracker.belief import Belief


class When(NamedTuple):
    """A time as the visitor put it, in the terms of `ontology.arguments`. Either part may be empty."""

    day: str = ""
    time: str = ""


class Errand(Struct, frozen=True, omit_defaults=True, gc=False):
    """One thing that the visitor is looking for. All but the belief is known for certain."""

    number: int = 0
    belief: Belief = field(default_factory=Belief)
    venue: str | None = None  # the id of the venue under discussion
    previous: str | None = None  # that of the one before
    search: Pairs = ()  # the constraints under which it was found
    wants_another: bool = False
    declined: tuple[str, ...] = ()  # the ids to which the visitor wanted an alternative
    asked: dict[str, int] = {}  # how many questions each slot has had
    invited: int = 0  # how often the visitor was asked for any other wishes
    either: dict[str, tuple[str, ...]] = {}  # values that will do as well as the first, which is the goal
    unlisted: dict[str, str] = {}  # values that the ontology lacks, but names, entries or addresses have
    origin: Origin | None = None  # what it should be near
    when: When | None = None  # it should be open
    wishes: tuple[str, ...] = ()  # that no slot holds, in the visitor's words

    def accepting(self, slot: str, value: str) -> tuple[str, ...]:
        """The values that will do, if this one is the goal."""
        values = self.either.get(slot)
        return values if values and values[0] == value else (value,)

    def believing(self, **fields: object) -> "Errand":
        """The errand with these fields of its belief replaced."""
        return replace(self, belief=replace(self.belief, **fields))

    def by_name(self, name: str) -> "Errand":
        """The errand, as if this venue had been asked for by name."""
        return self.believing(goals=self.belief.goals | {NAME: {name: 1.0}}, method={"byname": 1.0})

    @property
    def ceiling(self) -> str | None:
        """The wish that limits the price, such as "under £10"."""
        return next(filter(read_ceiling, reversed(self.wishes)), None)

    @property
    def name_sought(self) -> str | None:
        """The name by which its venue was found, if it was found by name."""
        return dict(self.search).get(NAME)


class Mention(NamedTuple):
    venue: str  # its id
    errand: int


class Line(Struct, frozen=True, omit_defaults=True, gc=False):
    """How well the two sides hear each other."""

    turns: int = 0  # the visitor's
    questions: tuple[Acts, Acts] = ((), ())  # those of the last two system turns, newest last
    silences: int = 0  # running
    misses: int = 0  # turns running in which nothing was heard or understood
    noise: float = 0.0  # a running mean of how doubtful the visitor's turns have been

    @property
    def noisy(self) -> bool:
        return self.noise > NOISY

    @property
    def tries(self) -> int:
        """How often a slot is asked about. A visitor who was heard clearly has chosen not to answer."""
        return TRIES_ON_A_BAD_LINE if self.noisy else 1

    @property
    def asked_twice(self) -> Acts:
        """The question of both the last two turns, if there is one. It may not be asked a third time."""
        before, last = self.questions
        return last if last == before else ()


class Visit(Struct, frozen=True, omit_defaults=True, gc=False):
    errand: Errand = field(default_factory=Errand)  # the one under way
    earlier: tuple[Errand, ...] = ()  # the others, latest last
    mentioned: tuple[Mention, ...] = ()  # in the order in which they were first spoken of
    listed: tuple[Mention, ...] = ()  # those of the last reply that offered several
    undecided: bool = False  # whether the visitor has yet to pick one of those
    are_named: bool = False  # whether the visitor named those, so that they are no page of a longer list
    guessed: tuple[str, ...] = ()  # the names that a part of a name was last taken to mean
    start: Origin | None = None  # the last point that a way was asked from
    line: Line = Line()
    location: tuple[float, float] | None = None
    in_words: bool = False  # whether the front-end has sent words
    beyond_dstc: bool = False  # whether it has sent those, or any act that DSTC lacks

    @property
    def is_located(self) -> bool:
        """Whether this is a person whose location is known, and who so gets the nearest venues first."""
        return self.in_words and self.location is not None

    def errand_numbered(self, number: int) -> Errand | None:
        return next((errand for errand in (self.errand, *self.earlier) if errand.number == number), None)

    def offered(self, errand: Errand) -> list[str]:
        """The ids of the venues mentioned for an errand, in order."""
        return [venue for venue, number in self.mentioned if number == errand.number]
