"""The numbers in the network: how callers behave, and how far a front-end can be trusted."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from ontology.hypotheses import Source
from ontology.model_files import load_model, save_model

FORMAT = 1
SHIPPED = Path(__file__).with_name("default.json")

Chance = Annotated[float, Meta(ge=1e-9, le=1)]
ChanceOrNever = Annotated[float, Meta(ge=0, le=1)]
Factor = Annotated[float, Meta(ge=1e-6, le=1e6)]
FactorOrNever = Annotated[float, Meta(ge=0, le=1e6)]

# What the system has just done, as one slot sees it.
Context = Literal[
    "opening",  # greeted
    "asked",  # asked about this slot
    "confirmed",  # asked whether a value is right
    "implied",  # mentioned a value in passing
    "choice",  # asked which of two values
    "failed",  # said that nothing matches, naming this slot
    "offered",  # gave a venue's value for this slot
    "other question",
    "other failure",
    "other offer",
    "open",  # anything else
]
CONTEXTS: tuple[Context, ...] = get_args(Context)
SOURCES: tuple[Source, ...] = get_args(Source)


class Moves(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The distribution of what a caller does about one slot in one turn."""

    quiet: Chance
    new: Chance  # names a value, which the goal takes: a first mention or a change
    repeat: ChanceOrNever = 0.0
    yes: ChanceOrNever = 0.0
    no: ChanceOrNever = 0.0


class Habits(Struct, frozen=True, forbid_unknown_fields=True):
    """The caller's moves in one context, by how the goal stands with what the system said."""

    unstated: Moves
    held: Moves
    contradicted: Moves


class Hearing(Struct, frozen=True, forbid_unknown_fields=True):
    """A score is the front-end's posterior. A gain divides out its prior, which leaves a likelihood."""

    mention: Factor
    dontcare: Factor
    rest: Factor  # for what the scores leave to "none of these"
    change: Factor = 1.0  # further, for a mention that would change a goal
    again: Factor = 1.0  # further, for a mention of the value that the goal has
    yes: Factor = 1.0
    no: Factor = 1.0
    missed: FactorOrNever = 0.0  # for a new value that a hypothesis leaves out
    lost: FactorOrNever = 0.0  # for a new value in a turn that is not in the list at all


class Trust(Struct, frozen=True, forbid_unknown_fields=True):
    hearing: dict[Context, Hearing]
    gains: dict[str, Factor] = {}  # by kind of act, and the two in history.py
    power: Annotated[float, Meta(ge=0.05, le=5)] = 1.0  # below 1, scores are overconfident
    doubt: Chance = 0.01  # the score that `null()` has even when it is not listed
    echo: Annotated[float, Meta(ge=0, le=2)] = 1.0  # below 1, the same mishearing tends to recur
    biases: dict[str, dict[str, Factor]] = {}  # gains for single values, which hold for one front-end only

    def __post_init__(self) -> None:
        _require(self.hearing, CONTEXTS, "hearing")


class Dependency(Struct, frozen=True, forbid_unknown_fields=True):
    """`lift[w][v]` is P(child takes v | parent is w) / P(child takes v)."""

    child: str
    parent: str
    lift: dict[str, dict[str, Factor]]


class Parameters(Struct, frozen=True, forbid_unknown_fields=True):
    """Habits and trust are shared by all slots, so they carry over to a new town."""

    habits: dict[Context, Habits]
    trust: dict[Source, Trust]
    priors: dict[str, dict[str, Chance]] = {}  # how popular each value is; even where not given
    dependencies: tuple[Dependency, ...] = ()

    def __post_init__(self) -> None:
        _require(self.habits, CONTEXTS, "habits")
        _require(self.trust, SOURCES, "trust")
        children = [link.child for link in self.dependencies if link.child != link.parent]
        if len(set(children)) < len(self.dependencies):
            raise ValueError("a goal may depend on one other goal at most")

    def save(self, path: Path) -> None:
        save_model(path, "tracker", FORMAT, self)


def load_parameters(path: Path | None = None) -> Parameters:
    return load_model(path or SHIPPED, "tracker", FORMAT, Parameters)


def _require(table: object, keys: tuple[str, ...], name: str) -> None:
    if missing := [key for key in keys if key not in table]:  # type: ignore[operator]
        raise ValueError(f"{name} lacks {', '.join(missing)}")
