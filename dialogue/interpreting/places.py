"""Where a place should be, or a way starts: near something, or in the same area as something."""

from collections.abc import Collection

from msgspec.structs import replace

from db.query import Origin, Pairs
from dialogue.errands import kind_implied
from dialogue.interpreting.loose_words import as_said
from dialogue.interpreting.meaning import NEAR_HERE, Meaning
from dialogue.references import looked_around, point_of, referents, value_of
from ontology.acts import BARE, DONTCARE, HERE, NAME, NEARBY, Act, ActKind, Acts
from ontology.arguments import FOR_CHILDREN, NEAR_THERE, POSITION, Comparison, Position, no_data, unchecked
from ontology.schema import WHEREABOUTS, Group, Role
from policy.intents import ABOUT_THE_TIME, ABOUT_THE_WAY, FREE_TEXT
from policy.routes import UNKNOWN_ORIGIN, UNKNOWN_POSITION
from policy.situation import Situation
from policy.skills.repair import unknown_value
from policy.visit import Errand

_PARTS = (Role.PLACE, Role.AREA)
_CLOSEST = Act(ActKind.COMPARE, "by", Comparison.NEAR)


def point_guessed(turn: Meaning) -> None:
    """The answer to "Do you mean Tate Modern or Tate Britain?" is the point for what was wanted near it."""
    said = turn.said
    guessed = [act for act in said.question if act.slot == NAME]
    if NEAR_THERE not in said.postponed or said.skill != unknown_value.__name__:
        return
    agrees = not guessed[1:] and BARE[ActKind.AFFIRM] in turn.understood.best
    if picked := turn.names or (guessed if agrees else []):
        waiting = [act for act in said.postponed if act != NEAR_THERE]
        turn.reread(*waiting, picked[0]._replace(kind=ActKind.NEAR))


def point_chosen(turn: Meaning) -> None:
    """The answer to "near which of them?" is the point for the search that was waiting."""
    pointing = turn.intents.of(ActKind.REFER) or tuple(turn.stated)
    if NEAR_THERE not in turn.said.postponed or not pointing or turn.intents.has(ActKind.NEAR):
        return
    found = referents(turn.town, turn.visit, turn.said, pointing)
    if len(found) == 1 and found[0] in turn.visit.listed:
        turn.drop(*pointing, *turn.names)
        turn.intend(*[act for act in turn.said.postponed if act != NEAR_THERE])
        turn.intend(Act(ActKind.NEAR, POSITION, str(turn.visit.listed.index(found[0]) + 1)))
        turn.add(Act(ActKind.NEAR))
        venue, number = found[0]  # which is so the one chosen in its own errand
        earlier = [
            replace(each, venue=venue) if each.number == number else each for each in turn.visit.earlier
        ]
        turn.visit = replace(turn.visit, earlier=tuple(earlier))


def nearest_branch(turn: Meaning) -> None:
    """ "The nearest one", after a name that several venues have, is the nearest of those."""
    name, best = turn.visit.errand.name_sought or "", {*turn.understood.best}
    if best and best <= {NEARBY, _CLOSEST} and turn.town.count_called(name) > 1 and not turn.visit.listed:
        turn.drop(_CLOSEST, NEAR_HERE)
        turn.intend(NEAR_HERE)
        turn.state(Act(ActKind.INFORM, NAME, name))


def the_town(turn: Meaning) -> None:
    """A locality that cannot be searched, as all venues share it, is no unknown place."""
    slots = [slot.name for slot in turn.ontology.slots if slot.role is Role.PLACE and not slot.searchable]
    for act in turn.understood.unknown:
        venues = turn.town.search(()).sample if turn.ontology.role_of(act.slot) is not Role.CUISINE else ()
        if any(venue.has(slot, act.value) for slot in slots for venue in venues):
            turn.forgive(act)


def street(turn: Meaning) -> None:
    """A place that the town lacks, but that addresses have, is where a search should be."""
    if not (slot := turn.ontology.slot_for(Role.ADDRESS)) or turn.intents.has(*ABOUT_THE_WAY, *FREE_TEXT):
        return
    for act in turn.understood.unknown:
        is_a_place = act.kind == ActKind.NEAR or turn.ontology.role_of(act.slot) in WHEREABOUTS
        if is_a_place and act.slot != turn.ontology.kind and turn.town.search(((slot, act.value),)).count:
            turn.seek_unlisted(act, slot, act.value)


def same_as(turn: Meaning) -> None:
    """The value of what is referred to or named. A venue with no area may still have coordinates."""
    same = [act for act in (*turn.intents.acts, *turn.understood.ignored) if act.kind == ActKind.SAME]
    if not same:
        return
    model = (*turn.intents.of(ActKind.REFER), *turn.names)
    turn.drop(*model)
    model = model or turn.intents.of(ActKind.NEAR)
    for slot in [act.slot for act in same if not turn.states(act.slot)]:
        if value := value_of(turn.town, turn.visit, turn.said, model, slot):
            turn.accept(slot, value)
        elif turn.ontology.role_of(slot) not in WHEREABOUTS:
            turn.admit(no_data(slot))
        elif not turn.intents.has(ActKind.NEAR):
            near = [act._replace(kind=ActKind.NEAR) for act in model]
            turn.intend(*(near or [NEAR_THERE]))


def destination(turn: Meaning) -> None:
    """ "How far is Vik?" is about the place itself, and is no search in it."""
    roles = (Role.PLACE,) if turn.visit.errand.venue and not turn.intents.has(ActKind.NEAR) else _PARTS
    if turn.intents.has(*ABOUT_THE_WAY) and not turn.intents.has(ActKind.REFER) and len(turn.stated) == 1:
        _, slot, value = place = turn.stated[0]
        if slot == NAME:  # Selfoss is a town, before it is the waterfall of that name
            towns = (each for each in turn.ontology.informable.values() if each.role is Role.PLACE)
            slot = next((each.name for each in towns if turn.town.is_region and value in each.values), slot)
        if (
            turn.ontology.role_of(slot) in roles
            and value != DONTCARE
            and UNKNOWN_ORIGIN not in turn.said.acts
        ):
            turn.drop(place)
            turn.note(destination=(slot, value))


def nearest_listed(turn: Meaning) -> None:
    """After a list, a question with "the nearest" in it is about the nearest of those listed."""
    said = (*turn.understood.best, *turn.understood.ignored)
    asks = turn.intents.has(*ABOUT_THE_TIME) or any(act.kind == ActKind.REQUEST for act in said)
    is_a_search = turn.stated or turn.wants_another or turn.intents.has(ActKind.COMPARE, *ABOUT_THE_WAY)
    if turn.visit.undecided and NEAR_HERE in turn.intents.acts and asks and not is_a_search:
        turn.intend(Act(ActKind.COMPARE, "by", Comparison.NEAR))


def round_the_only_one(turn: Meaning) -> None:
    """ "Anything else nearby?", where nothing else is like the venue, is about places of any kind."""
    errand, asks_only_that = turn.visit.errand, turn.wants_another and not turn.stated
    if not (asks_only_that and errand.venue and turn.intents.acts in ((NEAR_HERE,), (NEAR_THERE,))):
        return
    if not errand.name_sought and turn.town.search(errand.search).count == 1 and not errand.search[1:]:
        turn.reread(NEAR_THERE, Act(ActKind.REQUEST, turn.ontology.slot_for(Role.LANDMARK)))


def near_this_one(turn: Meaning) -> None:
    """ "What's near it?" gets a list, or with no coordinates a field. "A café near it" is another errand."""
    near, venue = turn.intents.of(ActKind.NEAR), turn.town.venues.get(turn.visit.errand.venue or "")
    if not (near and venue) or near[0] == NEAR_HERE or turn.intents.has(*ABOUT_THE_WAY, *FREE_TEXT):
        return
    if turn.wants_another or point_of(turn.town, turn.visit, turn.said, near)[1] is not venue:
        return
    kinds = tuple(act[1:] for act in turn.stated if act.slot == turn.ontology.kind)
    request = Act(ActKind.REQUEST, turn.ontology.slot_for(Role.LANDMARK))
    if not kinds and request in turn.understood.best:
        if venue.lat is None:
            turn.drop(*near)
        else:
            turn.drop(request)
            turn.start_errand()
    elif kinds and not turn.town.unmet(venue, kinds):
        turn.start_errand()


def sights_to_see(turn: Meaning) -> None:
    """Whoever asks what is good, or worth a look "round here", hears of sights even with nothing to go by."""
    kind, errand = turn.ontology.informable.get(turn.ontology.kind), turn.visit.errand
    if not (kind and Group.SEE in kind.groups):
        return
    sights, pick = Act(ActKind.INFORM, kind.name, Group.SEE.value), turn.ontology.slot_for(Role.PICK)
    if turn.intents.acts == (BARE[ActKind.RECOMMEND],) and not (turn.stated or turn.understood.unknown):
        has_picks = pick and turn.town.search(((pick, "true"),)).count
        is_under_way = errand.origin or errand.venue or Situation(turn.town, turn.visit, {}).query.wanted
        if not (has_picks or is_under_way):
            turn.state(sights)
    is_lost = not (turn.visit.location or turn.visit.mentioned or errand.origin)
    if is_lost and turn.intents.acts == (NEAR_HERE,) and turn.stated == [sights]:
        turn.drop(NEAR_HERE)
        turn.admit(UNKNOWN_ORIGIN)
        turn.intend(BARE[ActKind.LIST])


def in_the_place_measured(turn: Meaning) -> None:
    """ "A hotel there", after "how far is Vik?", is in Vik."""
    ends = [act.value for act in turn.said.of(ActKind.ROUTE) if act.slot == "destination"]
    slots = [slot for slot in turn.ontology.informable.values() if slot.role in _PARTS]
    places = [Act(ActKind.INFORM, slot.name, end) for end in ends for slot in slots if end in slot.values]
    if places and NEAR_THERE in turn.intents.acts and not turn.intents.has(*ABOUT_THE_WAY):
        turn.drop(NEAR_THERE)
        turn.state(places[0])


def instead(turn: Meaning) -> None:
    """ "A bar instead" is sought where the last place was, and not by the venue that it replaces."""
    near = turn.intents.of(ActKind.NEAR)
    is_placed = any(turn.ontology.role_of(act.slot) in WHEREABOUTS for act in turn.stated)
    if not turn.replaces or is_placed or near not in ((), (NEAR_THERE,)):
        return
    query = Situation(turn.town, turn.visit, {}).query
    if query.origin:
        turn.drop(*near)
        turn.note(anchor=query.origin)
    elif area := _area_in(turn, query.wanted):
        turn.drop(*near)
        turn.accept(*area)


def point(turn: Meaning) -> None:
    """The point to measure from. For a search, its area will do where it has no coordinates."""
    if not (near := turn.intents.of(ActKind.NEAR) or _implied(turn)):
        return
    is_a_search, is_here = not turn.intents.has(*ABOUT_THE_WAY), near[0] == NEAR_HERE
    errand = turn.visit.errand
    is_of_a_list = turn.visit.undecided and not (errand.venue or looked_around(turn.town, turn.visit))
    if is_a_search and near[0] == NEAR_THERE and is_of_a_list:
        if area := _area_in(turn, errand.search):
            turn.accept(*area)
        else:
            turn.note(unclear=turn.visit.listed)
        return
    anchor, venue = point_of(turn.town, turn.visit, turn.said, near)
    if venue and turn.visit.undecided and (venue.id, errand.number) in turn.visit.listed and turn.stated:
        turn.visit = replace(turn.visit, errand=replace(errand, venue=venue.id))  # so it is the one chosen
    stated = tuple((slot, value) for _, slot, value in turn.stated)
    is_unlike = venue and (turn.town.unmet(venue, stated) or FOR_CHILDREN in turn.intents.acts)
    is_another_errand = is_unlike or _names_another_kind(turn)
    if is_here and not turn.visit.location and not (is_a_search and is_another_errand):
        anchor = _here_in_the_errand(turn, anchor) if is_a_search and turn.visit.beyond_dstc else None
    if anchor and not is_a_search:
        turn.visit = replace(turn.visit, start=anchor)
    if is_here and is_a_search and not anchor and turn.intents.has(ActKind.BROWSE, ActKind.RECOMMEND):
        turn.drop(*near)  # "what is there around here?" is about the whole town
    elif anchor or not is_a_search or (is_here and not is_another_errand):
        turn.note(anchor=anchor, lost=anchor is None)
    elif area := _area(turn, near):
        turn.accept(*area)
    elif turn.stated and _is_one_of_several(turn, near[0]):
        turn.drop(*near)
        turn.admit(unchecked(as_said(near[0].value, turn.understood.best, turn.text)))
    else:
        turn.note(lost=True)


def placed(errand: Errand, turn: Meaning) -> Errand:
    """With its point. "Near the castle" replaces an earlier "in the north", or an earlier name."""
    intents, slots = turn.intents, turn.ontology.informable
    address = turn.ontology.slot_for(Role.ADDRESS)
    if not (intents.anchor or address in turn.unlisted) or intents.has(*ABOUT_THE_WAY, *FREE_TEXT):
        return errand
    if address not in turn.unlisted:
        errand = replace(errand, unlisted={s: v for s, v in errand.unlisted.items() if s != address})
    # "Which is closest to the castle?" is asked of those that were sought.
    only_compares = intents.has(ActKind.COMPARE) and not (turn.wants_another or errand.name_sought)
    earlier = [] if intents.referred or only_compares else [name for name in slots if not turn.states(name)]
    replaced = [name for name in earlier if name == NAME or slots[name].role in WHEREABOUTS]
    goals = {slot: goal for slot, goal in errand.belief.goals.items() if slot not in replaced}
    venue = errand.venue if intents.referred or intents.has(ActKind.COMPARE) or turn.wants_another else None
    return replace(errand.believing(goals=goals), origin=intents.anchor, venue=venue)


def _implied(turn: Meaning) -> Acts:
    """The `near` that a turn has by another name: a place stated, or "here" for "anything closer"."""
    visit, is_closer = turn.visit, turn.intents.argument(ActKind.COMPARE) == Comparison.NEAR
    roles = _starting_roles(turn, is_closer)
    if starts := [act for act in turn.stated if turn.ontology.role_of(act.slot) in roles]:
        turn.drop(*starts)
        return tuple(act._replace(kind=ActKind.NEAR) for act in starts)
    if (refer := turn.intents.of(ActKind.REFER)) and _is_only_a_point(turn, refer):
        turn.drop(*refer)
        return tuple(act._replace(kind=ActKind.NEAR) for act in refer)
    if is_closer and (measured_from := tuple(act for act in turn.said.asked if act.kind == ActKind.NEAR)):
        return measured_from  # "how far is it from the zoo?", and then "anything closer?"
    is_a_search = turn.wants_another or turn.stated or not visit.offered(visit.errand)[1:]
    is_known = (visit.location and not visit.errand.origin) or _names_another_kind(turn)
    return (NEAR_HERE,) if is_closer and is_a_search and is_known else ()


def _is_only_a_point(turn: Meaning, refer: Acts) -> bool:
    """Whether a venue comes up only in passing, as the hotel does in "a museum, over by the hotel"."""
    kinds = tuple(act[1:] for act in turn.stated if act.slot == turn.ontology.kind)
    asks = turn.intents.questions or any(act.kind == ActKind.CONFIRM for act in turn.understood.best)
    if not kinds or asks or refer[0].slot == POSITION:
        return False
    venues = turn.town.with_ids(key for key, _ in referents(turn.town, turn.visit, turn.said, refer))
    is_a_bed = {refer[0].value, kinds[0][1]} <= {*turn.ontology.kinds_in(Group.STAY)}
    return bool(venues) and not is_a_bed and all(turn.town.unmet(venue, kinds) for venue in venues)


def _starting_roles(turn: Meaning, is_closer: bool) -> Collection[Role]:
    """Of the slots whose values are no wishes in this turn, as in "how far is it from the castle?"."""
    if turn.said.acts == (UNKNOWN_POSITION,):
        return (Role.NAME,)  # it says where the visitor is
    if turn.states(turn.ontology.kind) or not (is_closer or turn.intents.has(*ABOUT_THE_WAY)):
        return ()
    may_be_the_end = turn.visit.location and (is_closer or not turn.visit.errand.venue)  # "how far is Vik?"
    return (Role.LANDMARK,) if may_be_the_end else WHEREABOUTS


def _here_in_the_errand(turn: Meaning, venue: Origin | None) -> Origin | None:
    """ "Nearby" is by the point sought. Failing that, "another nearby" is by the venue on offer."""
    sought = None if turn.visit.errand.name_sought else Situation(turn.town, turn.visit, {}).query.origin
    wants_others = turn.wants_another or turn.intents.has(ActKind.LIST)
    wants_others = wants_others or bool(turn.visit.errand.name_sought and turn.states(turn.ontology.kind))
    return sought or (venue if wants_others else None)


def _is_one_of_several(turn: Meaning, near: Act) -> bool:
    """Whether it is by "the museum" of a town that has more. "My hotel" is one that the visitor can name."""
    is_a_kind = near.slot == turn.ontology.kind and near.value not in turn.ontology.kinds_in(Group.STAY)
    return is_a_kind and turn.town.search((near[1:],)).count > 1


def _names_another_kind(turn: Meaning) -> bool:
    slot, kind = turn.ontology.kind, turn.kind
    named = (a.value if a.slot == slot else kind_implied(turn.town, a.slot, kind) for a in turn.stated)
    return bool(kind) and any(each and each != kind for each in named)


def _area_in(turn: Meaning, search: Pairs) -> tuple[str, str] | None:
    """Where a search wants its venues."""
    return next((pair for pair in search if turn.ontology.role_of(pair[0]) in WHEREABOUTS), None)


def _area(turn: Meaning, near: Acts) -> tuple[str, str] | None:
    """A slot and value that stand in for a point which has no coordinates."""
    slots = [slot for slot in turn.ontology.informable.values() if slot.role in WHEREABOUTS]
    model = () if near[0].value in (HERE, Position.CURRENT) else near
    found = [(slot.name, slot.spelling(near[0].value)) for slot in slots]
    found += [(slot.name, value_of(turn.town, turn.visit, turn.said, model, slot.name)) for slot in slots]
    return next(((slot, value) for slot, value in found if value and value != HERE), None)
