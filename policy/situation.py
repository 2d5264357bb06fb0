"""Everything that a policy may look at, with the summaries that all of them need."""

from msgspec import Struct

from db.town import Matches, Pairs, Town
from db.venue import Venue
from ontology.acts import BARE, DONTCARE, HERE, Act
from policy.memory import Memory, rules_out
from policy.splits import Split, splits
from tracker.belief import OTHER, UNSTATED, Belief, Goal, Heard, applicability

LIKELY = 0.5
NAMED = 0.75  # on a bad line, stray names are common
PLACES = ("area", "near", "locality", "neighbourhood", "region")
LONG_LIST = 30


class Top(Struct, frozen=True, gc=False):
    """A goal's two most likely values."""

    value: str = ""
    p: float = 0.0
    runner_up: str = ""
    runner_up_p: float = 0.0


NOTHING = Top()


class Situation:
    __slots__ = (
        "belief",
        "goals",
        "heard",
        "matches",
        "memory",
        "name",
        "refused",
        "tops",
        "town",
        "venue",
        "wanted",
    )

    def __init__(self, town: Town, belief: Belief, heard: Heard, memory: Memory) -> None:
        self.town = town
        self.belief = belief
        self.heard = heard
        self.memory = memory
        self.venue = town.venues.get(memory.venue) if memory.venue else None
        self.goals: dict[str, list[tuple[float, str]]] = {}  # named values, best first, net of N/A
        self.tops: dict[str, Top] = {}
        for slot in town.ontology.informable:
            if slot in belief.goals:
                self._summarise(slot, belief.goals[slot])
        top = self.top("name")
        likely = top.p > (NAMED if memory.noisy else LIKELY) and top.value != DONTCARE
        self.name = top.value if likely else None  # that the caller is probably asking for
        self.wanted = self.accepted(LIKELY)
        self.refused = self._likely_refused() if belief.refused else ()
        self.matches = self.search(self.wanted)
        if self.venue and not self.matches.count:
            self.wanted = tuple([pair for pair in self.wanted if not self._left_over(*pair)])
            self.matches = self.search(self.wanted)

    def top(self, slot: str) -> Top:
        return self.tops.get(slot, NOTHING)

    def said(self, kind: str) -> float:
        return self.heard.get(BARE[kind], 0.0)

    def applies(self, slot: str) -> bool:
        return applicability(self.belief, slot, self.town.ontology) > LIKELY

    def accepted(self, threshold: float) -> Pairs:
        """The constraints that are more likely than the threshold. A name is not a constraint."""
        tops = self.tops.items()
        return tuple(
            [(s, top.value) for s, top in tops if top.p > threshold and top.value != DONTCARE and s != "name"]
        )

    @property
    def by_distance(self) -> bool:
        """Whether the caller asked for somewhere near, and it is known where they are."""
        return self.memory.location is not None and ("near", HERE) in self.wanted

    @property
    def named(self) -> Matches:
        return self.town.search((("name", self.top("name").value),))

    @property
    def browsing(self) -> bool:
        """Whether the caller still means the venue under discussion."""
        venue = self.venue
        if venue is None or any(venue.has(*pair) for pair in self.refused):
            return False
        if name := self.name:
            return venue.has("name", name)
        # A missing field is no reason to move on, unless the constraint on it is new.
        return all(
            venue.has(*pair) or (pair in self.memory.search and not rules_out(venue, *pair))
            for pair in self.wanted
        )

    @property
    def afresh(self) -> bool:
        """Whether nothing has been offered yet for the kind of venue that the caller is describing."""
        if self.venue is None:
            return True
        if self.memory.search and self.memory.search[0][0] == "name":
            return not self.browsing
        return any(slot == "type" and rules_out(self.venue, slot, value) for slot, value in self.wanted)

    def search(self, wanted: Pairs, unknown_fits: bool = False) -> Matches:
        """ "Near here" orders venues rather than filtering them."""
        if ("near", HERE) in wanted:
            wanted = tuple([pair for pair in wanted if pair != ("near", HERE)])
        return self.town.search(wanted, self.refused, unknown_fits)

    def fit(self, venue: Venue) -> float:
        """The probability that a venue meets every constraint of the caller's."""
        product = 1.0
        for slot, values in self.goals.items():
            product *= 1.0 - sum(
                [p for p, v in values if v not in (DONTCARE, HERE) and not venue.has(slot, v)]
            )
        return product

    def splits(self, matches: Matches | None = None) -> dict[str, Split]:
        """The slots that would tell these venues apart, in the order in which a guide would ask."""
        ontology = self.town.ontology
        found = splits(matches or self.matches, ontology.constraints)
        places = [slot for slot in PLACES if self.top(slot).p > LIKELY]
        if not places:
            return found
        # Once the caller has said where, a visitor is not asked to pick from a long list of local names too.
        known = {
            s for s in PLACES[1:] if s in ontology.informable and len(ontology.by_name[s].values) > LONG_LIST
        }
        if any(slot in known and self.tops[slot].value != DONTCARE for slot in places):
            known.add("area")
        return {slot: split for slot, split in found.items() if slot not in known} if known else found

    def _left_over(self, slot: str, value: str) -> bool:
        """Whether a constraint is an old one, and no venue of the type now wanted has the slot."""
        kind = tuple([pair for pair in self.wanted if pair[0] == "type"])
        if (
            not kind
            or slot == "type"
            or value == HERE
            or self.heard.get(Act("inform", slot, value), 0) > LIKELY
        ):
            return False
        pair = ((slot, value),)
        return not (self.town.search(kind + pair).count or self.town.search(kind, pair).count)

    def _likely_refused(self) -> Pairs:
        return tuple(
            (slot, value)
            for slot, values in self.belief.refused.items()
            for value, p in values.items()
            if p > LIKELY and slot in self.town.ontology.informable and self.applies(slot)
            if (slot, value) not in self.wanted
        )

    def _summarise(self, slot: str, goal: Goal) -> None:
        scale = applicability(self.belief, slot, self.town.ontology)
        values = []
        for value, p in goal.items():
            if value != UNSTATED and value != OTHER:
                values.append((p * scale, value))
        if values:
            values.sort(reverse=True)
            second_p, second = values[1] if len(values) > 1 else (0.0, "")
            self.goals[slot] = values
            self.tops[slot] = Top(values[0][1], values[0][0], second, second_p)
