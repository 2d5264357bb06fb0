"""The offers of one reply, worded so that a list does not say the same thing three times."""

from collections.abc import Iterator
from itertools import groupby

from language.generation.labels import Labels
from language.generation.locale import PLURAL
from language.generation.passages import Reply
from language.generation.phrases import Phrases, by_slot
from language.generation.subjects import Subject
from language.generation.templates import Templates
from language.generation.venues import VenueWording
from ontology.acts import NAME, UNLISTED, Act, ActKind, Acts, Occasion
from ontology.schema import Role

_FOR_EVERY_OFFER = frozenset({Occasion.MIGHT, Occasion.ASK_THEM})  # other occasions are the first offer's


class OfferWording:
    def __init__(self, templates: Templates, labels: Labels, phrases: Phrases, venues: VenueWording) -> None:
        self._say = templates.say
        self._locale = templates.locale
        self._kind = templates.ontology.kind
        self._labels = labels
        self._phrases = phrases
        self._venues = venues

    def sentences(self, reply: Reply, at: int) -> Iterator[str]:
        """For an offer's passage, or for facts that another act has parted from their offer."""
        offers = [n for n, passage in enumerate(reply.passages) if passage.acts[0].kind == ActKind.OFFER]
        position = sum([n <= at for n in offers]) - 1
        name = self._name(reply, offers[position]) if position >= 0 else ""
        record = reply.venues[position] if 0 <= position < len(reply.venues) else None
        subject = Subject(name or self._say("it", "unnamed"), record, reply.notes)
        if at not in offers:
            yield from self._venues.sentences(subject, tuple(reply.passages[at].acts), Occasion.NONE)
            return
        facts, occasion = _facts(reply, at), reply.occasion
        if occasion in (Occasion.LIST, Occasion.TIE, Occasion.JOINT):
            if occasion != Occasion.LIST and not position:
                yield self._say(ActKind.OFFER, occasion)
            if together := self._together(reply, offers):
                yield "" if position else together
                return
            known = _known(reply.counted(offers[0] - 1))
            alike = _alike(reply, offers, at)
            kinds = {act for n in offers for act in _facts(reply, n) if act.slot == self._kind}
            if alike[0] != offers[0] and len(kinds) == 1:
                known |= kinds
            if alike[0] != offers[0] and occasion == Occasion.LIST:
                known |= self._shared(reply, offers)
            if occasion == Occasion.LIST and (together := self._part(reply, offers, alike, known)):
                yield together if at == alike[0] else ""
                return
            facts = self._beyond(facts, known)
        elif occasion == Occasion.NEAREST and NAME in by_slot(reply.counted(at - 1)):
            occasion += ".branch" if self._venues.description(facts) else ""  # its name has just been said
        elif position and occasion == Occasion.PICK:
            occasion += ".more" if position == 1 else ".last"
        elif position and occasion in UNLISTED:
            occasion = Occasion.MIGHT + ".more"
        elif position and occasion not in _FOR_EVERY_OFFER:
            occasion = Occasion.NONE
        yield from self._venues.sentences(subject, facts, occasion)

    def _name(self, reply: Reply, at: int) -> str:
        return self._labels.name(reply.passages[at].acts[0].value)

    def _shared(self, reply: Reply, offers: list[int]) -> set[Act]:
        """What need be said only of the first of a list: a description that all share, or else their food."""
        described = [set(filter(self._venues.describes, _facts(reply, at))) for at in offers]
        served = [{act for act in each if self._labels.role(act.slot) is Role.CUISINE} for each in described]
        return next((said[0] for said in (described, served) if said.count(said[0]) == len(said)), set())

    def _together(self, reply: Reply, offers: list[int]) -> str:
        """One sentence for venues of which the same is said, or for what tied ones share. Otherwise ""."""
        names, said = [self._name(reply, at) for at in offers], [_facts(reply, at) for at in offers]
        shared = tuple(act for act in said[0] if all(act in facts for facts in said))
        differ = not shared if reply.occasion == Occasion.TIE else len(set(said)) > 1
        if (
            differ
            or len(set(names)) < max(2, len(names))
            or not all(self._venues.describes(act) for facts in said for act in facts)
        ):
            return ""
        listed, count = self._locale.listed([*map(self._labels.venue, names)]), offers[0] - 1
        if reply.kind_at(count) == ActKind.HOW_MANY and set(shared) <= _known(reply.counted(count)):
            are_all = reply.passages[count].acts[0].value == str(len(offers))
            return self._say(ActKind.OFFER, "list.all" if are_all else "list.among", names=listed)
        if not shared:
            return self._say(ActKind.OFFER, "list.bare", names=listed)
        known = _known(reply.counted(count))
        shared = tuple(act for act in shared if act not in known or act.slot == self._kind)
        things = self._phrases.thing(self._venues.description(shared) or shared, "standard")
        return self._say(ActKind.OFFER, Occasion.LIST, names=listed, things=things(PLURAL))

    def _part(self, reply: Reply, offers: list[int], alike: list[int], known: set[Act]) -> str:
        """One sentence for like neighbours in a list. Those of which nothing new is known are just named."""
        if not known or not known.issuperset(_facts(reply, alike[0])):
            # Two of a category are not "parks, gardens and reserves".
            is_category = self._phrases.nouns(by_slot(_facts(reply, alike[0])))[1:]
            return "" if is_category else self._together(reply, alike)
        names = self._locale.listed([self._labels.venue(self._name(reply, at)) for at in alike])
        return self._say(ActKind.OFFER, "list.bare" if alike[0] == offers[0] else "list.also", names=names)

    def _beyond(self, facts: Acts, known: set[Act]) -> Acts:
        """The facts that the reply has not given already. The kind stays if a description needs it."""
        new = tuple(act for act in facts if act not in known)
        if new and len(by_slot(filter(self._venues.describes, new))) < 2:
            return new
        return tuple(act for act in facts if act not in known or act.slot == self._kind)


def _facts(reply: Reply, at: int) -> Acts:
    return tuple(reply.passages[at].acts[1:])


def _alike(reply: Reply, offers: list[int], at: int) -> list[int]:
    """The run of offers, around this one, of which the same is said."""
    runs = (list(run) for _, run in groupby(offers, lambda n: _facts(reply, n)))
    return next(run for run in runs if at in run)


def _known(counted: Acts) -> set[Act]:
    """What is true of every venue counted. "Thai or Greek" does not say which."""
    values = by_slot(act for act in counted if act.kind == ActKind.IMPLICIT_CONFIRM)
    return {Act(ActKind.INFORM, slot, named[0]) for slot, named in values.items() if len(named) == 1}
