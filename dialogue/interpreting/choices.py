"""The venue that a few words pick out, from among those just put to the visitor."""

from msgspec.structs import replace

from db.venue import Venue
from dialogue.interpreting.meaning import NEAR_HERE, Meaning
from language.understanding.lexicon.english import FUNCTION_WORDS, is_common
from language.understanding.tokens import bare_words
from ontology.acts import BARE, NAME, Act, ActKind, Occasion
from ontology.arguments import POSITION
from ontology.schema import Role
from policy.intents import ABOUT_THE_TIME, ABOUT_THE_WAY
from policy.thresholds import LIKELY
from policy.visit import Mention

_POINTING = (ActKind.INFORM, ActKind.REFER, ActKind.NEAR)
_QUESTIONS = (ActKind.REQMORE, ActKind.CONFIRM, ActKind.WHEN, *ABOUT_THE_WAY, *ABOUT_THE_TIME)
_BESIDE_A_POINTER = (ActKind.REFER, ActKind.ASK, *_QUESTIONS)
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
    if turn.intents.has(ActKind.COMPARE) and not turn.stated:  # "whichever is nearer"
        turn.drop(*turn.intents.of(ActKind.REFER))
        turn.intend(*[Act(ActKind.EITHER, NAME, name) for name in names])
        return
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
    asked = [act for act in understood.best if act.kind in _QUESTIONS]
    pool = _just_put(turn) or (visit.mentioned if any(a.kind == ActKind.REFER for a in strays) else ())
    known = [each for each in pool if each.venue in turn.town.venues]
    fitting = [each for each in known if words <= _words_of(turn, turn.town.venues[each.venue])]
    if fitting[1:] and not turn.chain and ActKind.REFER in [act.kind for act in (*strays, *intents.acts)]:
        turn.reread(*asked, Act(ActKind.REFER))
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
    turn.reread(*pointer, *asked, *(intents.of(ActKind.ASK) if strays else ()))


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
