"""The venues that a turn is about, where it points at them or names several."""

from msgspec.structs import replace

from db.index import Matches
from db.venue import Venue
from dialogue.errands import new_errand, seeking_the_like, turned_to
from dialogue.interpreting.meaning import NEAR_HERE, REQALTS, Meaning
from dialogue.references import option_meant, referents
from language.understanding.lexicon.english import FUNCTION_WORDS, is_common
from language.understanding.tokens import bare_words
from ontology.acts import BARE, NAME, Act, ActKind, Occasion
from ontology.arguments import POSITION, Position
from ontology.schema import WHEREABOUTS, Role
from policy.intents import ABOUT_THE_TIME, ABOUT_THE_WAY
from policy.thresholds import LIKELY, MOST_LISTED
from policy.visit import Mention, Visit

_THE_OTHER = Act(ActKind.REFER, POSITION, Position.OTHER)
_ALL = Act(ActKind.REFER, POSITION, Position.ALL)
_POINTING = (ActKind.INFORM, ActKind.REFER, ActKind.NEAR)
_BESIDE_A_POINTER = frozenset(
    {
        ActKind.REFER,
        ActKind.ASK,
        ActKind.REQMORE,
        ActKind.CONFIRM,
        ActKind.WHEN,
        *ABOUT_THE_WAY,
        *ABOUT_THE_TIME,
    }
)
_OF_SEVERAL = (ActKind.LIST, ActKind.HOW_MANY, ActKind.BROWSE, ActKind.RECOMMEND)


def picked_from_guesses(turn: Meaning) -> None:
    """After "Do you mean A, B or C?", a value or a word that fits just one of them picks it."""
    names = [act.value for act in turn.said.of(ActKind.SELECT) if act.slot == NAME]
    venues = [venue for name in names for venue in turn.town.called(name).page(0, 1)]
    if not venues or turn.said.occasion is Occasion.WHICH or any(a.value in names for a in turn.names):
        return
    looks_around = NEAR_HERE in turn.intents.acts and turn.states(turn.ontology.kind)
    if turn.wants_another or looks_around or turn.intents.has(*_OF_SEVERAL):
        return  # the visitor has moved on to a search
    described = [act for act in (*turn.stated, *turn.intents.of(ActKind.REFER)) if act.slot != POSITION]
    wanted = tuple(act[1:] for act in described)
    fitting = [venue for venue in venues if wanted and not turn.town.unmet(venue, wanted)]
    if len(fitting) != 1 and turn.is_short:
        own = [_words_of(turn, venue) - FUNCTION_WORDS for venue in venues]
        said = set(bare_words(turn.text)) - set.intersection(*own)
        fitting = [venue for venue, words in zip(venues, own, strict=True) if said & words]
    if len(fitting) == 1 and not turn.understood.score(BARE[ActKind.NEGATE]) > LIKELY:
        turn.drop(*described, *turn.intents.of(ActKind.REFER, ActKind.NEAR, ActKind.WISH))
        turn.understood = replace(turn.understood, unknown=())
        turn.state(Act(ActKind.INFORM, NAME, fitting[0].name))


def picked_by_a_word(turn: Meaning) -> None:
    """ "The woolpack one" or "Fore Street" is the one just put that has those words, whatever the acts."""
    understood, intents, visit = turn.understood, turn.intents, turn.visit
    turns_away = turn.wants_another or {ActKind.NEGATE, ActKind.DENY} & {act.kind for act in understood.best}
    if turn.stated or turns_away or any(act.kind not in _BESIDE_A_POINTER for act in intents.acts):
        return
    strays = [a for a in (*understood.unknown, *understood.ignored) if a.kind in _POINTING and a.value]
    if not (words := _stray_words(turn, strays) if strays else _telling_words(turn)):
        return
    pool = _just_put(turn) or (visit.mentioned if any(a.kind == ActKind.REFER for a in strays) else ())
    known = [each for each in pool if each.venue in turn.town.venues]
    fitting = [each for each in known if words <= _words_of(turn, turn.town.venues[each.venue])]
    if fitting[1:] and not turn.chain and ActKind.REFER in [act.kind for act in (*strays, *intents.acts)]:
        turn.reread(*_asked(turn), Act(ActKind.REFER))
        turn.drop(Act(ActKind.REFER))
        turn.note(unclear=tuple(fitting))
    if len(fitting) != 1:
        return
    venue = turn.town.venues[fitting[0].venue]
    if venue.id not in dict(visit.mentioned):
        turn.visit = replace(visit, mentioned=(*visit.mentioned, fitting[0]))
    pointer = [Act(ActKind.REFER, NAME, venue.name)]
    if turn.town.count_called(venue.name) > 1:
        pointer += [Act(ActKind.REFER, s, value) for s in _placing(turn) for value in venue.values(s)[:1]]
    turn.reread(*pointer, *_asked(turn), *(intents.of(ActKind.ASK) if strays else ()))


def _stray_words(turn: Meaning, strays: list[Act]) -> set[str]:
    """Those of a name or a place that the town lacks, unless it is a search or the start of a way."""
    is_a_search = any(turn.ontology.role_of(act.slot) in (Role.KIND, Role.CUISINE) for act in strays)
    is_a_point = turn.intents.acts and any(act.kind == ActKind.NEAR for act in strays)
    words = {word for act in strays for word in bare_words(act.value)}
    return set() if is_a_search or is_a_point else words - FUNCTION_WORDS


def _telling_words(turn: Meaning) -> set[str]:
    """Those of a short turn that may name a venue. "The second one" is not the one in Second Street."""
    words = set(bare_words(turn.text)) - FUNCTION_WORDS if turn.is_short else set()
    rare = {word for word in words if not is_common(word)}
    if turn.intents.has(ActKind.REFER) and not turn.intents.has(ActKind.ASK):
        return rare
    is_choosing = turn.visit.undecided or turn.chain
    return words if rare and is_choosing else set()


def _asked(turn: Meaning) -> list[Act]:
    """The turn's questions, but for one in the visitor's own words."""
    return [a for a in turn.understood.best if a.kind in _BESIDE_A_POINTER - {ActKind.REFER, ActKind.ASK}]


def _just_put(turn: Meaning) -> list[Mention]:
    """The branches that the visitor was asked to choose from, or else the last list."""
    if name := turn.chain:
        return [Mention(venue.id, turn.visit.errand.number) for venue in turn.town.called(name).sample]
    return list(turn.visit.listed)


def _placing(turn: Meaning) -> list[str]:
    return turn.ontology.slots_for(Role.ADDRESS, Role.PLACE, Role.AREA)


def _words_of(turn: Meaning, venue: Venue) -> set[str]:
    """Those of its name, its kind and where it is."""
    told = [value for slot in (turn.ontology.kind, *_placing(turn)) for value in venue.values(slot)]
    return set(bare_words(" ".join([venue.name, *told])))


def all_of_them(turn: Meaning) -> None:
    """ "Both" are those of the last list, or else the last few of the errand, or of the visit."""
    if _ALL not in turn.intents.acts:
        return
    turn.drop(_ALL)
    visit, kinds = turn.visit, tuple(a[1:] for a in turn.intents.of(ActKind.REFER) if a.slot != POSITION)
    known = [each for each in visit.mentioned if each.venue in turn.town.venues]
    known = [each for each in known if not turn.town.unmet(turn.town.venues[each.venue], kinds)]
    own = [each for each in known if each.errand == visit.errand.number]
    pools = ([each for each in visit.listed if each in known], own[-MOST_LISTED:], known[-MOST_LISTED:])
    if turn.stated or turn.wants_another or not (meant := next((pool for pool in pools if pool[1:]), None)):
        return
    turn.drop(*turn.intents.of(ActKind.REFER))
    errand = replace(visit.errand, venue=None)
    turn.visit = replace(visit, errand=errand, listed=tuple(meant), undecided=True)
    if not turn.intents.has(ActKind.LIST, ActKind.HOW_MANY) or turn.understood.kind_score(ActKind.REQUEST):
        turn.note(named=tuple(key for key, _ in meant), of_each=True)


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
        listed = tuple(Mention(key, turn.visit.errand.number) for key in ids)
        new = [mention for mention in listed if mention.venue not in mentioned]
        turn.visit = replace(turn.visit, listed=listed, mentioned=(*turn.visit.mentioned, *new))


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
    belief = replace(errand.belief, requested=waiting)
    if errand.venue != mention.venue and not turn.wants_another:
        belief = replace(belief, goals=belief.goals | {NAME: {name: 1.0}}, method={"byname": 1.0})
    errand = replace(errand, belief=belief, venue=mention.venue, wants_another=False)
    return replace(turned_to(visit, errand), undecided=False)
