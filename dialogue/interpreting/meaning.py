"""What one turn means, as far as that has been worked out."""

from msgspec.structs import replace

from db.town import Town
from dialogue.errands import kind_of, new_errand, turned_to
from language.answers.subjects import asks_where, says_instead
from ontology.acts import BARE, HERE, NAME, NEARBY, VISIT_ACTS, Act, ActKind, Acts
from ontology.arguments import POSITION
from ontology.hypotheses import Hypothesis, Understood
from ontology.schema import Role
from policy.context import UserTurn
from policy.intents import Intents
from policy.thresholds import LIKELY, LONGEST_ELLIPSIS, UNDERSTOOD
from policy.visit import Visit

NEAR_HERE = Act(ActKind.NEAR, POSITION, HERE)
REQALTS = BARE[ActKind.REQALTS]


def is_intent(act: Act) -> bool:
    return act.kind in VISIT_ACTS or act == NEARBY


class Meaning:
    """A turn that each step of interpreting changes in place.

    `stated` are the informs of the best hypothesis, `said` is the reply that they answer, and `visit` has any
    change of topic.
    """

    def __init__(self, town: Town, visit: Visit, turn: UserTurn) -> None:
        self.town, self.ontology, self.visit, self.said = town, town.ontology, visit, turn.last
        self.now = turn.now
        self.text = turn.words[0].text if turn.words else ""
        self.is_short = len(self.text.split()) <= LONGEST_ELLIPSIS
        self.either: dict[str, tuple[str, ...]] = {}
        self.unlisted: dict[str, str] = {}
        self._added: list[Act] = []
        self._unsaid: list[Act] = []
        self._read(turn.understood)

    def _read(self, understood: Understood) -> None:
        self.understood, self._likely = understood, _likely_intents(understood)
        self.intents = Intents(self._likely)
        self.stated = [act for act in understood.best if act.kind == ActKind.INFORM and act != NEARBY]

    def reread(self, *acts: Act) -> None:
        """The turn is these acts, whatever it was taken for."""
        self._read(Understood([Hypothesis(acts, 1.0)]))

    @property
    def chain(self) -> str:
        """The name of several venues, if the visitor has just been asked which of them."""
        said = self.said
        names = [act.value for act in said.of(ActKind.IMPLICIT_CONFIRM) if act.slot == NAME]
        return names[0] if names and said.of(ActKind.INFORM) and said.question else ""

    @property
    def kind(self) -> str | None:
        """Of the place that the errand was for before this turn."""
        return kind_of(self.town, self.visit.errand, LIKELY)

    @property
    def is_elliptical(self) -> bool:
        """Whether it leans on the last turn: "and for lunch?", but not "where can I get lunch?"."""
        return self.is_short and not (self.text and asks_where(self.text))

    @property
    def names(self) -> list[Act]:
        return [act for act in self.stated if act.slot == NAME]

    @property
    def wants_another(self) -> bool:
        return REQALTS in self._added or self.understood.score(REQALTS) > LIKELY

    @property
    def replaces(self) -> bool:
        """Whether another kind of place replaces the last: "a bar instead", or "a bar, not a café"."""
        is_ruled_out = Act(ActKind.DENY, self.ontology.kind, self.kind or "") in self.understood.best
        return self.states(self.ontology.kind) and (is_ruled_out or says_instead(self.text))

    @property
    def request_hours(self) -> Act:
        return Act(ActKind.REQUEST, self.ontology.slot_or_usual(Role.HOURS))

    def states(self, *slots: str) -> bool:
        return any(act.slot in slots for act in self.stated)

    def note(self, **fields: object) -> None:
        """Set fields of the intents."""
        self.intents = replace(self.intents, **fields)

    def intend(self, *acts: Act) -> None:
        self.note(acts=(*self.intents.acts, *acts))

    def add(self, *acts: Act) -> None:
        """Have the tracker hear these too. One about a slot that the town lacks is set aside."""
        lacking = [act for act in acts if act.slot and act.slot not in self.ontology.by_name]
        self.understood = replace(self.understood, ignored=(*self.understood.ignored, *lacking))
        self._added += [act for act in acts if act not in lacking]

    def state(self, act: Act) -> None:
        """The same, for an inform that the later steps should take as said."""
        self.stated.append(act)
        self.add(act)

    def drop(self, *acts: Act) -> None:
        """These are not what they would be taken for."""
        self._unsaid += [act for act in acts if not is_intent(act)]
        self.stated = [act for act in self.stated if act not in acts]
        self.note(acts=tuple(act for act in self.intents.acts if act not in acts))

    def accept(self, slot: str, *values: str) -> None:
        """Any of these values will do, in place of any other that was given for the slot."""
        self.drop(*[act for act in self.stated if act.slot == slot and act.value != values[0]])
        self._added = [act for act in self._added if act[:2] != (ActKind.INFORM, slot)]
        self.add(Act(ActKind.INFORM, slot, values[0]))
        if values[1:]:
            self.either[slot] = values

    def seek_unlisted(self, unknown: Act, slot: str, value: str) -> None:
        """Search for a value that is not among the slot's own, in place of apologising for the act."""
        self.unlisted[slot] = value
        self.note(unlisted=(*self.intents.unlisted, slot))
        self.forgive(unknown)

    def forgive(self, unknown: Act) -> None:
        """The reply need not say that the town lacks this act's value."""
        rest = tuple(act for act in self.understood.unknown if act != unknown)
        self.understood = replace(self.understood, unknown=rest)

    def lack(self, slot: str, value: str) -> None:
        """The reply must say that the town has no such value."""
        unknown = (*self.understood.unknown, Act(ActKind.INFORM, slot, value))
        self.understood = replace(self.understood, unknown=unknown)

    def start_errand(self) -> None:
        """The turn is for a new errand, whatever kind of place it names."""
        self.visit = replace(turned_to(self.visit, new_errand(self.visit)), undecided=False)

    def admit(self, *admissions: Act) -> None:
        """Have the reply begin with these."""
        self.note(asides=(*self.intents.asides, *admissions))

    def for_the_tracker(self) -> Understood:
        """The list given its likely intents, which the tracker hears only as bare acts."""
        listed = self.understood.hypotheses
        kept = [h for h in listed if any(map(is_intent, h.acts))] if self._likely else listed
        scale = sum(score for _, score in listed) / (sum(score for _, score in kept) or 1)
        merged: dict[Acts, float] = {}
        for acts, score in kept:
            key = tuple(sorted({_bare(act) for act in acts if act not in self._unsaid}.union(self._added)))
            merged[key] = merged.get(key, 0.0) + score * scale
        ranked = sorted(map(Hypothesis._make, merged.items()), key=lambda each: -each.score)
        return replace(self.understood, hypotheses=ranked)


def _bare(act: Act) -> Act:
    return Act(ActKind.NEAR if act == NEARBY else act.kind) if is_intent(act) else act


def _likely_intents(understood: Understood) -> Acts:
    """For each kind that has most of the list's mass, its acts in the best hypothesis that has any."""
    mass: dict[str, float] = {}
    best: dict[str, list[Act]] = {}
    for acts, score in understood.hypotheses:
        intents = [NEAR_HERE if act == NEARBY else act for act in acts if is_intent(act)]
        for kind in dict.fromkeys(act.kind for act in intents):
            mass[kind] = mass.get(kind, 0.0) + score
            best.setdefault(kind, [act for act in intents if act.kind == kind])
    least = max(LIKELY * sum(score for _, score in understood.hypotheses), UNDERSTOOD)
    return tuple(act for kind in best if mass[kind] > least for act in best[kind])
