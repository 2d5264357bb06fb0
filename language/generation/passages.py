"""A reply's acts, cut into the passages that are worded together."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, Protocol

from ontology.acts import DONTCARE, NAME, Act, ActKind, Acts
from ontology.arguments import DAY, EDGE, TIME

COUNT = "count"  # the argument of `inform` that is not a slot

_OF_A_VENUE = frozenset(
    {ActKind.INFORM, ActKind.MISSING_VALUE, ActKind.ROUTE, ActKind.OPENING, ActKind.QUOTE}
)
_OF_THE_HOURS = ("state", "periods", "until", TIME, EDGE)
_ENDINGS = frozenset(
    {ActKind.EXCEPTION, ActKind.WHEN, ActKind.COMPARE}
)  # of a `canthelp`: another may follow
_OF_A_SEARCH = _ENDINGS | {ActKind.CANTHELP_EXCLUDING}
_SEARCHES = frozenset({ActKind.CANTHELP, ActKind.IMPLICIT_CONFIRM, ActKind.EXPLICIT_CONFIRM, ActKind.RELAXED})


class Translated(Protocol):
    """A venue's record, as far as wording needs it."""

    @property
    def has_translations(self) -> bool:
        """Whether the office has any field in a second language."""

    def values(self, slot: str) -> Sequence[str]:
        """What the record holds for a slot."""

    def in_language(self, slot: str, language: str) -> str | None:
        """The office's own version of a field in this language, if it has one."""


@dataclass(slots=True)
class Notes:
    """What the sentences of one reply leave for the rest of it."""

    spelt_out: list[tuple[str, str]] = field(default_factory=list)  # for speech: each value's sort, and it
    has_said_sorry: bool = False
    has_apologised: bool = False  # for text in another language


class Passage(NamedTuple):
    """A run of acts of one kind, or an offer and what is said of it."""

    kind: ActKind
    acts: list[Act]


class Reply(NamedTuple):
    """What a passage may need to know of the whole reply."""

    passages: list[Passage]
    occasion: str
    venues: Sequence[Translated]
    notes: Notes

    def has(self, kinds: Collection[str], after: int = -1) -> bool:
        return any(passage.kind in kinds for passage in self.passages[after + 1 :])

    def kind_at(self, at: int) -> ActKind | None:
        return self.passages[at].kind if 0 <= at < len(self.passages) else None

    def branches(self, at: int) -> Acts:
        """If the passage has the options that tell several venues of one name apart, those."""
        is_by_name = any(act.slot == NAME for act in self.counted(at - 1))
        if not is_by_name or self.kind_at(at) != ActKind.OPTIONS or self.kind_at(at + 1) != ActKind.REQUEST:
            return ()
        acts = self.passages[at].acts
        return tuple(acts) if acts[1:] and len({act.slot for act in acts}) == 1 else ()

    def counted(self, at: int) -> Acts:
        """If the passage is a count, the search that it is of: the confirmation just before it."""
        if self.kind_at(at) != ActKind.HOW_MANY or self.kind_at(at - 1) != ActKind.IMPLICIT_CONFIRM:
            return ()
        return tuple(act for act in self.passages[at - 1].acts if act.value != DONTCARE)


def passages(acts: Acts) -> list[Passage]:
    found: list[Passage] = []
    last: ActKind | None = None
    for act in acts:
        kind = act.kind
        if kind == ActKind.INFORM and act.slot == COUNT:
            kind = ActKind.HOW_MANY
        elif kind in _OF_A_VENUE or (kind == ActKind.COMPARE and act.slot != "by"):
            kind = ActKind.OFFER
        elif kind in _OF_A_SEARCH:
            kind = last if last in _SEARCHES and kind != ActKind.EXCEPTION else ActKind.CANTHELP
        has_ended = act.kind == last == ActKind.CANTHELP and found[-1].acts[-1].kind in _ENDINGS
        if kind != last or act.kind == ActKind.OFFER or has_ended:
            found.append(Passage(kind, []))
        found[-1].acts.append(act)
        last = kind
    return found


def arguments_of(acts: Iterator[Act]) -> Iterator[dict[str, str]]:
    """The arguments of each route or opening in a run of them. One that comes twice starts the next."""
    arguments: dict[str, str] = {}
    for _, name, value in acts:
        if name in arguments:
            yield arguments
            arguments = {}
        arguments[name] = value
    yield arguments


def by_hours(openings: Iterator[dict[str, str]]) -> Iterator[tuple[list[str], dict[str, str]]]:
    """Each run of days with the same hours, and the last one's opening, which says when it opens again."""
    for _, run in groupby(openings, lambda each: [each.get(name) for name in _OF_THE_HOURS]):
        alike = list(run)
        yield [opening.get(DAY, "") for opening in alike], alike[-1]
