"""Everything that a policy may look at, with the summaries that all of them need."""

from msgspec import Struct

from db.index import Matches, Pairs
from db.town import Town
from db.venue import Venue
from ontology.acts import BARE, DONTCARE, HERE, NEAR_HERE, Act
from ontology.schema import LOCAL_PLACES, PLACES, Ontology
from policy.memory import Memory, rules_out
from policy.splits import Split, splits
from tracker.belief import BLANK, OTHER, UNSTATED, Belief, Heard, applicability, named_values

LIKELY = 0.5
NAMED = 0.75  # on a bad line, stray names are common
LONG_LIST = 30


class Top(Struct, frozen=True, gc=False):
    """A goal's two most likely values, net of N/A."""

    value: str = ""
    p: float = 0.0
    runner_up: str = ""
    runner_up_p: float = 0.0
    applies: float = 1.0


NOTHING = Top()

_NO_VALUE = (0.0, "")
_MET_BY_ALL = frozenset({UNSTATED, OTHER, DONTCARE, HERE})


class Situation:
    """`browsing`: the caller still means the venue under discussion. `afresh`: nothing is yet on offer for
    the kind of venue that they describe. `by_distance`: they want somewhere near, and we know where they are.
    """

    def __init__(self, town: Town, belief: Belief, heard: Heard, memory: Memory) -> None:
        self.town = town
        self.belief = belief
        self.heard = heard
        self.memory = memory
        self.venue = town.venues.get(memory.venue) if memory.venue else None
        self.tops = _tops(belief, town.ontology)
        top = self.tops.get("name")
        likely = top and top.p > (NAMED if memory.noisy else LIKELY) and top.value != DONTCARE
        self.name = top.value if top and likely else None  # that the caller is probably asking for
        self.wanted = self.accepted(LIKELY)
        self.refused = self._likely_refused() if belief.refused else ()
        self.matches = self.search(self.wanted)
        if self.venue and not self.matches.count:
            self.wanted = tuple([pair for pair in self.wanted if not self._left_over(*pair)])
            self.matches = self.search(self.wanted)
        self.by_distance = memory.location is not None and NEAR_HERE in self.wanted
        self.browsing = self.venue is not None and self._still_means(self.venue)
        self.afresh = self.venue is None or self._has_left(self.venue)
        self._splits: dict[str, Split] | None = None

    def top(self, slot: str) -> Top:
        return self.tops.get(slot, NOTHING)

    def said(self, kind: str) -> float:
        return self.heard.get(BARE[kind], 0.0)

    @property
    def checks(self) -> list[Act]:
        """The caller's yes/no questions."""
        return [act for act, p in self.heard.items() if p > LIKELY and act.kind == "confirm"]

    def applies(self, slot: str) -> bool:
        return applicability(self.belief, slot, self.town.ontology) > LIKELY

    def accepted(self, threshold: float) -> Pairs:
        """The constraints that are more likely than the threshold. A name is not a constraint."""
        tops = self.tops.items()
        return tuple(
            [(s, top.value) for s, top in tops if top.p > threshold and top.value != DONTCARE and s != "name"]
        )

    def ranked(self, slot: str) -> list[tuple[float, str]]:
        """A goal's named values, best first, net of N/A."""
        goal, applies = self.belief.goals.get(slot, BLANK), self.top(slot).applies
        return sorted([(goal[value] * applies, value) for value in named_values(goal)], reverse=True)

    def search(self, wanted: Pairs, unknown_fits: bool = False) -> Matches:
        """ "Near here" orders venues rather than filtering them."""
        if NEAR_HERE in wanted:
            wanted = tuple([pair for pair in wanted if pair != NEAR_HERE])
        return self.town.search(wanted, self.refused, unknown_fits)

    def fit(self, venue: Venue) -> float:
        """The probability that a venue meets every constraint of the caller's."""
        product = 1.0
        for slot, top in self.tops.items():
            goal, unmet = self.belief.goals[slot], 0.0
            for value in goal:
                if value not in _MET_BY_ALL and not venue.has(slot, value):
                    unmet += goal[value]
            product *= 1.0 - unmet * top.applies
        return product

    @property
    def splits(self) -> dict[str, Split]:
        if self._splits is None:
            self._splits = self.splits_of(self.matches)
        return self._splits

    def splits_of(self, matches: Matches) -> dict[str, Split]:
        """The slots that would tell these venues apart, in the order in which a guide would ask."""
        ontology = self.town.ontology
        found = splits(matches, ontology.constraints)
        places = [slot for slot, top in self.tops.items() if top.p > LIKELY and slot in PLACES]
        if not places:
            return found
        # Once the caller has said where, a visitor is not asked to pick from a long list of local names too.
        local = [slot for slot in LOCAL_PLACES if slot in ontology.informable]
        known = {slot for slot in local if len(ontology.by_name[slot].values) > LONG_LIST}
        if any(slot in known and self.tops[slot].value != DONTCARE for slot in places):
            known.add("area")
        return {slot: split for slot, split in found.items() if slot not in known} if known else found

    def _still_means(self, venue: Venue) -> bool:
        """Whether the caller is still browsing the venue under discussion."""
        for slot, value in self.refused:
            if venue.has(slot, value):
                return False
        if self.name:
            return venue.has("name", self.name)
        for slot, value in self.wanted:
            # A missing field is no reason to move on, unless the constraint on it is new.
            if not venue.has(slot, value) and (
                (slot, value) not in self.memory.search or rules_out(venue, slot, value)
            ):
                return False
        return True

    def _has_left(self, venue: Venue) -> bool:
        """Whether the caller is describing a kind of venue for which nothing has been offered yet."""
        if self.memory.search and self.memory.search[0][0] == "name":
            return not self.browsing
        kind = self.top("type").value
        return not self.browsing and ("type", kind) in self.wanted and rules_out(venue, "type", kind)

    def _left_over(self, slot: str, value: str) -> bool:
        """Whether a constraint was meant for an earlier type of venue, and should not block an offer."""
        if slot in self.memory.carried and slot not in PLACES:  # visitors stay where they are
            return True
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


def _tops(belief: Belief, ontology: Ontology) -> dict[str, Top]:
    """For the goals that have a named value, in the ontology's order."""
    tops, goals = {}, belief.goals
    for slot in ontology.informable:
        if slot in goals:
            goal, best, second = goals[slot], _NO_VALUE, _NO_VALUE
            for value in goal:
                if value and value != OTHER and (entry := (goal[value], value)) > second:
                    best, second = (entry, best) if entry > best else (best, entry)
            if best[1]:
                applies = applicability(belief, slot, ontology)
                tops[slot] = Top(best[1], best[0] * applies, second[1], second[0] * applies, applies)
    return tops
