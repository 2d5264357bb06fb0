"""Everything that a chooser may look at, with the summaries that all of them need."""

from datetime import datetime
from functools import cached_property

from db.distance import line_between
from db.index import Matches
from db.query import Pairs
from db.town import Town
from db.venue import Venue
from ontology.acts import DONTCARE, NAME, ActKind
from ontology.schema import WHEREABOUTS, Group, Role
from policy.goals import NOTHING, Top, likely_acts, query_of, tops_of
from policy.library import Library, library_of
from policy.splits import Split, splits
from policy.thresholds import LIKELY, LONG_LIST, MOST_RECITED, NAME_ON_A_BAD_LINE, SAME_DISTRICT, SAME_PLACE
from policy.visit import Visit
from tracker.belief import BLANK, OTHER, UNSTATED, Heard, applicability, named_values

_MET_BY_ALL = frozenset({UNSTATED, OTHER, DONTCARE})
ORIGIN = "origin"  # in the record of a search, the name of the point that it measured from


class Situation:
    """The errand under way, once the visitor's turn is in its belief.

    `name` is the venue that they are probably asking for, and `venue` the one under discussion. `means_venue`
    says that they still mean that one, and `keeps_venue` that they have not asked for another either.
    `awaits_offer` says that nothing is yet on offer for what they want, and `by_distance` that the offer will
    be the nearest of all that fit. `settled` are the slots in which one value, or indifference, is probable.
    """

    def __init__(self, town: Town, visit: Visit, heard: Heard, now: datetime | None = None) -> None:
        self.town, self.ontology = town, town.ontology
        self.visit, self.errand, self.line = visit, visit.errand, visit.line
        self.belief, self.heard = visit.errand.belief, heard
        self.now, self.tops = now, tops_of(self.belief, self.ontology)
        self.settled = {slot for slot, top in self.tops.items() if top.p > LIKELY}
        self.query = query_of(town, visit, self.tops, now)
        self.matches = town.find(self.query)
        self.by_distance = self.query.origin is not None and not self._wants_a_landmark()
        top = self.top(NAME)
        named = top.p > (NAME_ON_A_BAD_LINE if self.line.noisy else LIKELY) and top.value != DONTCARE
        self.name = top.value if named else None
        self.venue = None if visit.undecided else town.venues.get(self.errand.venue or "")
        self.means_venue = self.venue is not None and self._still_means(self.venue)
        self.keeps_venue = self.means_venue and not self.errand.wants_another
        self.awaits_offer = self.venue is None or (not self.means_venue and self._has_left(self.venue))

    @property
    def library(self) -> Library:
        return library_of(self.town)

    @property
    def seeks_a_sight(self) -> bool:
        """Whether one kind of sight is wanted in one town, so that any is within reach."""
        kind = dict(self.query.wanted).get(self.ontology.kind)
        return kind in self.ontology.kinds_in(Group.SEE)[1:] and not self.town.is_region

    @cached_property
    def centre(self) -> tuple[float, float] | None:
        """The point whose nearest venues come first: the one sought, a town's middle or the visitor's."""
        if origin := self.query.origin:
            return origin.lat, origin.lon
        if not self.visit.in_words:
            return None
        towns = [pair for pair in self.query.wanted if self.ontology.role_of(pair[0]) is Role.PLACE]
        middle = self.town.middle_of(*towns[0]) if len(towns) == 1 and self.town.is_region else None
        here = self.visit.location
        is_there = here and middle and line_between(here, middle[:2])[0] <= SAME_DISTRICT
        return middle[:2] if middle and not is_there else here

    @property
    def rivals(self) -> Matches:
        """Those that fit, or might but for a blank. A superlative must hold of them all."""
        return self.town.find(self.query, unknown_fits=True)

    def nearby(self, matches: Matches) -> Matches:
        """Those that would be called near the point sought, or all if there is none."""
        if not (self.by_distance and (origin := self.query.origin)):
            return matches
        return matches.within(origin.lat, origin.lon, SAME_DISTRICT if self.town.is_region else SAME_PLACE)

    def within_reach(self, matches: Matches) -> Matches:
        """Those that are no journey from the point sought, or all if there is none."""
        origin = self.query.origin if self.by_distance and self.town.extent else None
        return matches.within(origin.lat, origin.lon, SAME_DISTRICT) if origin else matches

    @property
    def sought(self) -> Pairs:
        """The record of the search, by which a later turn can tell what has changed."""
        wanted, origin = self.query.wanted, self.query.origin
        return (*wanted, (ORIGIN, origin.name)) if origin else wanted

    def top(self, slot: str) -> Top:
        return self.tops.get(slot, NOTHING)

    def applies(self, slot: str) -> bool:
        return applicability(self.belief, slot, self.ontology) > LIKELY

    def ranked(self, slot: str) -> list[tuple[float, str]]:
        """A goal's named values, best first, net of N/A."""
        goal, applies = self.belief.goals.get(slot, BLANK), self.top(slot).applies
        return sorted([(goal[value] * applies, value) for value in named_values(goal)], reverse=True)

    def search(self, wanted: Pairs, unknown_fits: bool = False) -> Matches:
        """What the errand's query would find, if it wanted these values."""
        return self.town.find(self.query._replace(wanted=wanted), unknown_fits)

    def fit(self, venue: Venue) -> float:
        """The probability that a venue meets every constraint of the visitor's."""
        product = 1.0
        for slot, top in self.tops.items():
            unmet = 0.0
            for value, p in self.belief.goals[slot].items():
                accepted = () if value in _MET_BY_ALL else self.errand.accepting(slot, value)
                if accepted and not any(self.town.meets(venue, slot, each) for each in accepted):
                    unmet += p
            product *= 1.0 - unmet * top.applies
        return product

    @cached_property
    def splits(self) -> dict[str, Split]:
        return self.splits_of(self.matches)

    @cached_property
    def possibly_lost(self) -> dict[str, Split]:
        """On a bad line, the unsettled slots in which a wish may have gone unheard, riskiest first."""
        if not self.line.noisy or self.name:
            return {}
        found = self.splits | splits(self.matches, self.ontology.constraints).patchy
        unsettled = [slot for slot in found if slot not in self.settled and self.applies(slot)]
        unsettled.sort(key=lambda slot: -found[slot].filled * found[slot].miss)
        return {slot: found[slot] for slot in unsettled}

    @property
    def recited(self) -> list[str]:
        """The few of those that an offer says unasked, so that the visitor can object.

        Flags come last. A visitor who speaks in words, and so has to hear it all, is spared them.
        """
        slots = self.ontology.by_name
        ranked = sorted(self.possibly_lost, key=lambda slot: slots[slot].is_flag)[:MOST_RECITED]
        return [slot for slot in ranked if not (slots[slot].is_flag and self.visit.beyond_dstc)]

    def splits_of(self, matches: Matches) -> dict[str, Split]:
        """The slots that would tell these venues apart, in the order in which a guide would ask."""
        slots = self.ontology.informable
        found = splits(matches, self.ontology.constraints).usual
        places = [slot for slot in self.settled if slots[slot].role in WHEREABOUTS]
        if not places:
            return found
        # Once the visitor has said where, they are not asked to pick from a long list of local names too.
        local = {s for s in slots if slots[s].role in (Role.PLACE, Role.LANDMARK)}
        known = {slot for slot in local if len(slots[slot].values) > LONG_LIST}
        if any(slot in known and self.tops[slot].value != DONTCARE for slot in places):
            known.add(self.ontology.slot_for(Role.AREA))
        return {slot: split for slot, split in found.items() if slot not in known}

    def _wants_a_landmark(self) -> bool:
        """Whether a landmark is wanted as a field of the venue, rather than as a point to measure from."""
        return self.ontology.slot_for(Role.LANDMARK) in dict(self.query.wanted)

    def _still_means(self, venue: Venue) -> bool:
        """Whether the venue is still wanted. A missing field matters only under a new constraint."""
        if any(self.town.meets(venue, *pair) for pair in self.query.excluded):
            return False
        denied = [slot for kind, slot, _ in likely_acts(self.heard) if kind == ActKind.DENY]
        if self.visit.in_words and self.matches.count and not all(map(venue.values, denied)):
            return False  # it may be the very thing ruled out, and others are known not to be
        if self.name:
            return venue.has(NAME, self.name)
        if not self.query.too_dear.isdisjoint(venue.values(self.ontology.slot_for(Role.TARIFF))):
            return False
        if self.by_distance and self.sought[-1] not in self.errand.search:
            return False
        unmet = self.town.unmet(venue, self.query.wanted)
        return all(pair in self.errand.search and self._may_meet(venue, *pair) for pair in unmet)

    def _may_meet(self, venue: Venue, slot: str, value: str) -> bool:
        is_said = self.visit.beyond_dstc and venue.id in self.library.said_to_be(slot, value)
        return is_said or not venue.values(slot)

    def _has_left(self, venue: Venue) -> bool:
        """Whether the venue was asked for by name, or is of another kind than is now wanted."""
        unmet = dict(self.town.unmet(venue, self.query.wanted))
        return bool(self.errand.name_sought) or self.ontology.kind in unmet
