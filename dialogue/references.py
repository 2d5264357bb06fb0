"""What "the first one", "the hotel" and "near there" point at."""

from collections.abc import Iterable

from db.query import Origin, Pairs, without
from db.town import Town, origin_at
from db.venue import Venue
from dialogue.errands import kind_of, new_errand
from ontology.acts import HERE, NAME, Act, ActKind, Acts, Occasion, fold
from ontology.arguments import GENERIC_KINDS, POSITION, Position
from ontology.schema import WHEREABOUTS
from policy.decision import Decision
from policy.goals import accepted, tops_of
from policy.names import are_one_sight, stand_together
from policy.situation import ORIGIN, Situation
from policy.thresholds import LIKELY, SAME_PLACE
from policy.visit import Errand, Mention, Visit

_CHOICES = (ActKind.OPTIONS, ActKind.SELECT)


def referents(town: Town, visit: Visit, said: Decision, acts: Acts) -> list[Mention]:
    """The venues mentioned that a reference could mean. Each act gives a position, or a slot and value."""
    position, wanted = _parts(acts)
    fitting = _fitting(town, visit.mentioned, wanted)
    settled = [errand.venue for errand in (*visit.earlier, visit.errand)]
    is_a_kind = dict(wanted).keys() == {town.ontology.kind}
    # "My hotel" is the one that the visitor wanted to be near, unless another has been settled on.
    is_settled = any(each.venue in settled for each in fitting)
    if is_a_kind and not (position or is_settled) and (points := _fitting(town, _points(visit), wanted)):
        return points[-1:]
    if not position and (kind := dict(wanted).get(town.ontology.kind)):
        fitting = [each for each in fitting if _is_known_as(town, town.venues[each.venue], kind)] or fitting
    pool = _pool(town, visit, said, fitting, 2 if position else 1)
    if position:
        return _at(position, pool, visit)
    is_undecided = visit.undecided and set(pool) <= set(visit.listed)
    if is_a_kind and not is_undecided:
        # "The hotel" is the one that was settled on, rather than those passed over.
        return [mention for venue in settled for mention in fitting if mention.venue == venue][-1:] or pool
    return pool


def option_meant(said: Decision, acts: Acts) -> list[Act]:
    """The `inform` that a reference stands for, when the reply gave a choice of values or of new names."""
    if said.occasion in (Occasion.WHICH, Occasion.MIGHT):
        return []  # those are venues that were mentioned
    options = [act for act in said.acts if act.kind in _CHOICES and act.slot == said.acts[-1].slot]
    position, _ = _parts(acts)
    at = int(position) if position.isdigit() else len(options) if position == Position.LAST else 0
    named = [option for option in options if option[1:] in [act[1:] for act in acts]]
    meant = named or (options[at - 1 : at] if at and (options[1:] or said.question) else [])
    return [option._replace(kind=ActKind.INFORM) for option in meant[:1]]


def under_discussion(town: Town, visit: Visit) -> Venue | None:
    """The venue of this errand or, if it has none yet, of the latest that has."""
    ids = [errand.venue for errand in (visit.errand, *reversed(visit.earlier))]
    return next(iter(town.with_ids(ids)), None)


def looked_around(town: Town, visit: Visit) -> Venue | None:
    """After "what is near the castle?", the castle, until one of those listed is chosen."""
    name = dict(visit.errand.search).get(ORIGIN)
    if not (name and visit.undecided) or visit.errand.search[1:]:
        return None
    origin = Situation(town, visit, {}).query.origin
    return town.venues.get(origin.venue or "") if origin else None


def value_of(town: Town, visit: Visit, said: Decision, acts: Acts, slot: str) -> str | None:
    """What the venue that `acts` point at has in a slot, or else what its errand wanted there.

    With no acts, it is the latest errand that has such a value.
    """
    _, wanted = _parts(acts)
    venues = [town.venues[key] for key, _ in referents(town, visit, said, acts)[-1:]] if acts else []
    is_a_kind = dict(wanted).keys() == {town.ontology.kind}
    is_one = NAME in dict(wanted) or (is_a_kind and town.search(wanted).count == 1)
    venues += town.search(wanted).page(0, 1) if is_one else []
    values = [value for venue in venues for value in venue.values(slot)]
    for errand in (visit.errand, *reversed(visit.earlier)):
        sought = accepted(tops_of(errand.belief, town.ontology))
        if _is_for(town, errand, sought, wanted):
            names = [name for name, p in errand.belief.goals.get(NAME, {}).items() if p > LIKELY]
            named = [venue for name in names for venue in town.called(name).page(0, 1)]
            venue = town.venues.get(errand.venue or "") or next(iter(named), None)
            values += [*(venue.values(slot) if venue else ()), *(v for s, v in sought if s == slot)]
    return values[0] if values and slot in town.ontology.informable else None


def point_of(town: Town, visit: Visit, said: Decision, acts: Acts) -> tuple[Origin | None, Venue | None]:
    """The point that `near` acts name, and the venue that stands there.

    With no location for the session, "here" is the venue under discussion.
    """
    _, slot, value = acts[0]
    if slot != POSITION and slot not in town.ontology.informable:
        return None, None
    if value == HERE and visit.location:
        return Origin(*visit.location, HERE), None
    if slot == POSITION and value in (HERE, Position.CURRENT):
        venue = looked_around(town, visit) or under_discussion(town, visit)
    elif slot != POSITION and town.ontology.role_of(slot) in WHEREABOUTS:
        return town.middle_of(slot, value), None
    elif found := referents(town, visit, said, acts):
        venue = town.venues[found[-1].venue]
    else:
        venue = None if slot == POSITION else _the_one(town, visit, slot, value)
    return origin_at(venue) if venue else None, venue


def _fitting(town: Town, mentions: Iterable[Mention], wanted: Pairs) -> list[Mention]:
    """Each venue once. If none fits as it was described, those that fit loosely."""
    known = {each.venue: each for each in mentions if each.venue in town.venues}
    for pairs in (wanted, _widened(town, wanted)):
        if fitting := [each for key, each in known.items() if not town.unmet(town.venues[key], pairs)]:
            break
    return fitting


def _points(visit: Visit) -> list[Mention]:
    """The venues that the visitor wanted to be near. Each would be an errand of its own."""
    origins = (errand.origin for errand in (*visit.earlier, visit.errand))
    ids = dict.fromkeys(origin.venue for origin in origins if origin and origin.venue)
    return [Mention(key, new_errand(visit).number) for key in ids]


def _parts(acts: Acts) -> tuple[str, Pairs]:
    """The position that a reference gives, or "", and the slots and values that it gives."""
    pairs = tuple((slot, value) for _, slot, value in acts)
    return next((value for slot, value in pairs if slot == POSITION), ""), without(pairs, POSITION)


def _widened(town: Town, wanted: Pairs) -> Pairs:
    """With the group in place of a kind that people say for all of it."""
    slot = town.ontology.informable.get(town.ontology.kind)
    groups = {kind: group for group, kinds in (slot.groups if slot else {}).items() for kind in kinds}
    return tuple((s, groups.get(value, value) if value in GENERIC_KINDS else value) for s, value in wanted)


def _is_known_as(town: Town, venue: Venue, kind: str) -> bool:
    """By its main kind or its name. A castle with a tearoom is not "the café", if a café was mentioned."""
    slot = town.ontology.by_name[town.ontology.kind]
    return fold(kind) in fold(venue.name) or not set(slot.covered(kind)).isdisjoint(
        venue.values(slot.name)[:1]
    )


def _is_for(town: Town, errand: Errand, sought: Pairs, wanted: Pairs) -> bool:
    """Whether an errand, whose constraints are `sought`, is for what a reference describes."""
    slots, has = town.ontology.by_name, {*sought, (town.ontology.kind, kind_of(town, errand, LIKELY))}
    return all(
        slot in slots and any((slot, each) in has for each in slots[slot].covered(value))
        for slot, value in _widened(town, wanted)
    )


def _the_one(town: Town, visit: Visit, slot: str, value: str) -> Venue | None:
    """The venue that "the station" means: the town's only one, or else the one nearest the visitor."""
    matches = town.search(((slot, value),))
    if matches.count > 1 and visit.location:
        return next(iter(matches.nearest(*visit.location, 1)), None)
    is_one = matches.count == 1 or (
        slot == NAME and (stand_together(matches, SAME_PLACE) or are_one_sight(town, matches))
    )
    return next(iter(matches)) if is_one else None


def _pool(town: Town, visit: Visit, said: Decision, fitting: list[Mention], least: int) -> list[Mention]:
    """The latest set that holds enough: the choice just put, the last list, this errand, or them all."""
    named = {act.value for act in said.question} if said.occasion is Occasion.WHICH else ()
    listed = [mention for mention in visit.listed if mention in fitting]
    chosen_from = [m for m in (listed if visit.listed else fitting) if town.venues[m.venue].name in named]
    this_errand = [mention for mention in fitting if mention.errand == visit.errand.number]
    return next((pool for pool in (chosen_from, listed, this_errand) if len(pool) >= least), fitting)


def _at(position: str, pool: list[Mention], visit: Visit) -> list[Mention]:
    """The mention at a position in the pool. If that is unclear, all of them, so the visitor is asked."""
    ids = [venue for venue, _ in pool]
    current = ids.index(visit.errand.venue) if visit.errand.venue in ids and not visit.undecided else None
    if position.isdigit():
        return pool[int(position) - 1 : int(position)] or (pool if len(pool) > 1 else [])
    if position == Position.LAST:
        return pool[-1:]
    if position == Position.OTHER:
        return [mention for at, mention in enumerate(pool) if at != current]
    if position == Position.CURRENT:
        return pool if current is None else [pool[current]]
    if current is None:
        return pool if visit.undecided else pool[-1:]
    if current == len(pool) - 1 and visit.errand.previous in ids and not visit.listed:
        return [pool[ids.index(visit.errand.previous)]]  # it may have been picked from a list
    before = visit.mentioned.index(pool[current])
    return [pool[current - 1]] if current else list(visit.mentioned[max(before - 1, 0) : before])
