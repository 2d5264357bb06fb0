"""The venues that a turn is about, where it points at them or names several."""

from msgspec.structs import replace

from db.index import Matches
from db.venue import Venue
from dialogue.errands import new_errand, seeking_the_like, turned_to
from dialogue.interpreting.meaning import REQALTS, Meaning
from dialogue.references import option_meant, referents
from ontology.acts import NAME, Act, ActKind
from ontology.arguments import POSITION, Position
from ontology.schema import WHEREABOUTS
from policy.thresholds import MOST_LISTED
from policy.visit import Mention, Visit

_THE_OTHER = Act(ActKind.REFER, POSITION, Position.OTHER)
_SEVERAL: dict[str, slice] = {
    Position.ALL: slice(None),
    Position.FIRST_TWO: slice(2),
    Position.LAST_TWO: slice(-2, None),
}


def all_of_them(turn: Meaning) -> None:
    """ "Both" or "the first two" are of the last list, or else of the errand, or of the visit."""
    if (position := turn.intents.argument(ActKind.REFER, POSITION)) not in _SEVERAL:
        return
    turn.drop(Act(ActKind.REFER, POSITION, position))
    visit, kinds = turn.visit, tuple(a[1:] for a in turn.intents.of(ActKind.REFER) if a.slot != POSITION)
    known = [each for each in visit.mentioned if each.venue in turn.town.venues]
    known = [each for each in known if not turn.town.unmet(turn.town.venues[each.venue], kinds)]
    own = [each for each in known if each.errand == visit.errand.number]
    is_a_pair_already = position != Position.ALL and visit.are_named  # "the first two", then "the last two"
    listed = [each for each in visit.listed if each in known and not is_a_pair_already]
    pool = next((each for each in (listed, own, known) if each[1:]), None)
    if turn.stated or turn.wants_another or not pool:
        return
    meant = pool[_SEVERAL[position]][-max(MOST_LISTED, len(visit.listed)) :]
    turn.drop(*turn.intents.of(ActKind.REFER))
    errand = replace(visit.errand, venue=None)
    are_named = visit.are_named or position != Position.ALL
    turn.visit = replace(visit, errand=errand, listed=tuple(meant), undecided=True, are_named=are_named)
    if not turn.intents.has(ActKind.LIST, ActKind.HOW_MANY) or turn.understood.kind_score(ActKind.REQUEST):
        turn.note(named=tuple(key for key, _ in meant), of_each=True)


def picked_in_passing(turn: Meaning) -> None:
    """ "We'll take the first one. Is there a pub near it?" settles one errand, and then starts another."""
    slot, named = turn.ontology.kind, [act._replace(kind=ActKind.REFER) for act in turn.names]
    refer = (*turn.intents.of(ActKind.REFER), *named)
    kinds = [act.value for act in turn.stated if act.slot == slot]
    if not (refer and kinds and turn.intents.has(ActKind.NEAR)) or turn.intents.questions:
        return
    found = referents(turn.town, turn.visit, turn.said, refer)
    if len(found) == 1 and not turn.town.meets(turn.town.venues[found[0].venue], slot, kinds[0]):
        turn.visit = _discussing(turn, found[0])
        turn.drop(*refer, *turn.names)


def referred_to(turn: Meaning) -> None:
    """With nothing mentioned that fits, "the station" is a search for one, and so is "the other one"."""
    if not (refer := turn.intents.of(ActKind.REFER)):
        return
    described = [Act(ActKind.INFORM, slot, value) for _, slot, value in refer if slot != POSITION]
    is_picked = any(act.slot == NAME for act in refer) and refer[1:]  # one branch, by its name and its place
    if not is_picked and (meant := option_meant(turn.said, refer) or _branch(turn, described)):
        turn.add(*meant)
        return
    if refer == (_THE_OTHER,) and (others := _other_namesakes(turn)):
        _turn_to_namesake(turn, others)
        return
    # In "the first restaurant", the kind of place is a part of the reference.
    kinds = [act for act in turn.stated if act.slot == turn.ontology.kind and refer[0].slot == POSITION]
    found = referents(turn.town, turn.visit, turn.said, (*refer, *kinds))
    turn.drop(*(kinds if found else ()))
    if len(found) == 1:
        turn.visit = _discussing(turn, found[0])
        turn.note(referred=True)
    elif not found and turn.visit.errand.venue and refer[0] == _THE_OTHER:
        turn.drop(*refer)
        turn.add(REQALTS, *described)
    elif found or not described:
        turn.note(unclear=tuple(found))
    elif turn.intents.has(ActKind.ASK) and (only := _having(turn, described)).count == 1:
        turn.state(Act(ActKind.INFORM, NAME, only.sample[0].name))
    elif not turn.intents.has(ActKind.OUT_OF_SCOPE):
        turn.add(*described)


def named_together(turn: Meaning) -> None:
    """ "A or B?" is about both. So is "is B closer?", while A is under discussion."""
    town, names, rival = turn.town, [act for act in turn.intents.of(ActKind.EITHER) if act.slot == NAME], None
    if not names and turn.intents.has(ActKind.COMPARE) and not turn.visit.undecided:
        names, rival = turn.names, turn.visit.errand.venue
    mentioned = [key for key, _ in turn.visit.mentioned]
    meant = [
        max(branches, key=lambda venue: venue.id in mentioned).id
        for _, _, name in names
        if (branches := town.called(name).sample)
    ]
    if len(ids := tuple(dict.fromkeys(key for key in (rival, *meant) if key in town.venues))) > 1:
        turn.drop(*names)
        turn.note(named=ids)
        if turn.kind and not any(town.meets(town.venues[key], town.ontology.kind, turn.kind) for key in ids):
            turn.start_errand()
        listed = tuple(Mention(key, turn.visit.errand.number) for key in ids)
        new = [mention for mention in listed if mention.venue not in mentioned]
        turn.visit = replace(
            turn.visit, listed=listed, are_named=True, mentioned=(*turn.visit.mentioned, *new)
        )


def _other_namesakes(turn: Meaning) -> list[Venue]:
    """The others that the name of the venue under discussion could have meant."""
    visit = turn.visit
    if not (venue := turn.town.venues.get(visit.errand.venue or "")) or visit.listed or turn.stated:
        return []
    is_guessed = venue.name in visit.guessed
    names = visit.guessed if is_guessed else [venue.name] if visit.errand.name_sought else []
    return [other for name in names for other in turn.town.called(name).sample if other is not venue]


def _turn_to_namesake(turn: Meaning, others: list[Venue]) -> None:
    """It is an errand of its own, as the area that told them apart was no search."""
    number = new_errand(turn.visit).number
    if len(others) == 1:
        turn.visit = _discussing(turn, Mention(others[0].id, number))
        turn.note(referred=True)
    elif len({venue.name for venue in others}) > 1:
        turn.note(unclear=tuple(Mention(venue.id, number) for venue in others))
    elif turn.visit.is_located:  # the next nearest
        turn.drop(_THE_OTHER)
        turn.visit = replace(turn.visit, errand=seeking_the_like(turn.town, turn.visit.errand))
        turn.add(REQALTS)
    else:
        turn.drop(_THE_OTHER)
        turn.start_errand()
        turn.state(Act(ActKind.INFORM, NAME, others[0].name))


def _branch(turn: Meaning, described: list[Act]) -> list[Act]:
    """The informs for "and the one in the old town?", after another venue of the same name."""
    name = turn.visit.errand.name_sought
    is_placed = any(turn.ontology.role_of(act.slot) in WHEREABOUTS for act in described)
    acts = [Act(ActKind.INFORM, NAME, name), *described] if name and is_placed else []
    return acts if acts and _having(turn, acts).count else []


def _having(turn: Meaning, acts: list[Act]) -> Matches:
    return turn.town.search(tuple(act[1:] for act in acts))


def _discussing(turn: Meaning, mention: Mention) -> Visit:
    """The visit with this venue under discussion. To pick out a new one is to ask for it by name."""
    visit, name = turn.visit, turn.town.venues[mention.venue].name
    errand = visit.errand_numbered(mention.errand) or new_errand(visit)
    waiting = visit.errand.belief.requested if turn.said.question else {}  # still to be answered
    if errand.venue != mention.venue and not turn.wants_another:
        errand = errand.by_name(name)
    errand = replace(errand.believing(requested=waiting), venue=mention.venue, wants_another=False)
    return replace(turned_to(visit, errand), undecided=False)
