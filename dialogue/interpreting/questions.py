"""Questions that a turn takes up from the one before, and those that a venue's fields answer."""

from msgspec.structs import replace

from db.names import is_part_of
from dialogue.errands import kind_implied
from dialogue.interpreting.meaning import REQALTS, Meaning
from dialogue.references import point_of
from language.answers.subjects import (
    asks_afresh,
    asks_only_for,
    asks_where,
    fields_asked,
    month_in,
    only_names,
    subject_of,
)
from ontology.acts import BARE, NAME, Act, ActKind, Occasion
from ontology.arguments import EDGE, MEALS, NEAR_THERE, NOW, SAME_QUESTION, TEXT, TIME, Comparison, no_data
from ontology.schema import WHEREABOUTS, Group, Role, Slot
from policy.facts import TRANSPORT
from policy.intents import ABOUT_THE_WAY, Intents
from policy.library import library_of
from policy.routes import UNKNOWN_ORIGIN
from policy.thresholds import LIKELY

_ANSWERING = (ActKind.INFORM, ActKind.REFER, ActKind.AFFIRM)
_ASIDES = (ActKind.ACK, ActKind.THANKYOU, ActKind.REQALTS)
_ASKED_LOOSELY = (Role.TARIFF, Role.PRICE, Role.HOURS, Role.ADDRESS, Role.PHONE, Role.CUISINE, Role.OTHER)


def postponed(turn: Meaning) -> None:
    """A question that had to wait is taken up, unless the visitor has moved on to another, or to a search."""
    said, intents, best = turn.said, turn.intents, turn.understood.best
    guessed = [act for act in said.question if act[:2] == (ActKind.EXPLICIT_CONFIRM, NAME)]
    asks = intents.questions or any(act.kind == ActKind.REQUEST for act in best)
    if guessed and asks and not (turn.stated or turn.understood.unknown or intents.has(ActKind.REFER)):
        turn.state(Act(ActKind.INFORM, NAME, guessed[0].value))  # to ask about it is to say yes
    gives_a_point = intents.has(ActKind.NEAR) or turn.states(turn.ontology.slot_for(Role.LANDMARK))
    seeks_a_place = turn.states(turn.ontology.kind) or intents.when.time in MEALS
    if turn.chain and seeks_a_place and NEAR_THERE in intents.acts:  # the question is left unanswered
        turn.drop(NEAR_THERE)
        turn.intend(Act(ActKind.NEAR, NAME, turn.chain))
        return
    wants_the_nearest = gives_a_point or intents.argument(ActKind.COMPARE) == Comparison.NEAR
    if turn.chain and wants_the_nearest and not turn.states(NAME, turn.ontology.kind):  # "which Starbucks?"
        turn.state(Act(ActKind.INFORM, NAME, turn.chain))
        turn.intend(*said.postponed)
        return
    is_a_search = gives_a_point and turn.states(turn.ontology.kind)
    if intents.questions or NEAR_THERE in said.postponed or is_a_search:
        return
    if gives_a_point and UNKNOWN_ORIGIN in said.acts:
        turn.intend(*[act for act in said.asked if act.kind in (*ABOUT_THE_WAY, ActKind.COMPARE)])
    elif not asks and (turn.names or any(act.kind in _ANSWERING for act in best)):
        turn.intend(*said.postponed)
        if any(act.slot == NAME and act.value for act in said.question) and turn.stated == turn.names:
            turn.add(*[a for a in said.asked if a.kind == ActKind.REQUEST and a not in said.postponed])


def of_another_venue(turn: Meaning) -> None:
    """ "And the Tate?", or "no, the Tate", asks again what was asked of another, but for no yes or no."""
    said, acts = turn.said, [act for act in _substance(turn) if act.kind != ActKind.NEGATE]
    only_points = len(acts) == 1 and (acts[0] in turn.names or acts[0].kind == ActKind.REFER)
    only_points = only_points and turn.understood.score(acts[0]) > LIKELY
    if not (turn.visit.in_words and only_points and said.venue) or acts[0].value in _names(turn):
        return
    if UNKNOWN_ORIGIN in said.acts or asks_afresh(turn.text, acts[0].value):
        return
    timed = _about_hours(turn) if Intents(said.asked).has(ActKind.WHEN, ActKind.IS_OPEN) else []
    for act in said.asked:
        if act in timed:
            turn.intend(turn.request_hours)
        elif act.kind in (ActKind.REQUEST, ActKind.CONFIRM):
            turn.add(Act(ActKind.REQUEST, act.slot))
        elif act.kind in (*ABOUT_THE_WAY, ActKind.NEAR, ActKind.WHEN):
            turn.intend(act)


def of_another_time(turn: Meaning) -> None:
    """ "And on Monday?" asks again about the hours."""
    asked, acts = Intents(turn.said.asked), _substance(turn)
    only_times = acts and all(act.kind == ActKind.WHEN for act in acts) and turn.intents.when != asked.when
    is_a_month = [act.kind for act in acts] == [ActKind.WISH] and month_in(turn.text, "")
    if (
        (only_times or is_a_month)
        and turn.is_elliptical
        and turn.said.offers
        and (question := _about_hours(turn))
    ):
        turn.drop(REQALTS)
        kept = () if turn.intents.when.time else (EDGE,) if asked.when.time == NOW else (EDGE, TIME)
        turn.intend(*question, *[act for act in asked.of(ActKind.WHEN) if act.slot in kept])


def of_another_place(turn: Meaning) -> None:
    """ "And in the old town?" asks again what there is, and "and Vik?" how far a place is."""
    roles = {turn.ontology.role_of(act.slot) for act in turn.stated}
    if roles and roles <= WHEREABOUTS and not turn.intents.acts:
        browsed = Intents(turn.said.asked).of(ActKind.BROWSE)
        turn.intend(*[act for act in browsed if turn.ontology.role_of(act.slot) not in WHEREABOUTS])
        if turn.said.leaves_search and turn.said.of(ActKind.ROUTE) and turn.is_elliptical:
            turn.intend(*Intents(turn.said.asked).of(*ABOUT_THE_WAY, ActKind.NEAR))
            turn.add(Act(ActKind.DISTANCE))


def narrowed_list(turn: Meaning) -> None:
    """ "Which of them have parking?" gets a list again."""
    is_listed = turn.said.occasion is Occasion.LIST and turn.said.offers[1:] and not turn.intents.acts
    kinds = {act.kind for act in turn.understood.best}
    if not (is_listed and turn.stated and kinds <= {ActKind.INFORM, ActKind.REFER, *_ASIDES}):
        return
    naming = (NAME, turn.ontology.kind)
    if not any(a.slot in naming or kind_implied(turn.town, a.slot, turn.kind) for a in turn.stated):
        turn.intend(BARE[ActKind.LIST])


def _substance(turn: Meaning) -> list[Act]:
    """The acts of the best hypothesis, less an "okay", a "thanks" or a "what about"."""
    return [act for act in turn.understood.best if act.kind not in _ASIDES]


def _about_hours(turn: Meaning) -> list[Act]:
    """The visitor's last question, if it was about the hours."""
    return [act for act in turn.said.asked if act == turn.request_hours or act.kind == ActKind.IS_OPEN]


def one_that_does(turn: Meaning) -> None:
    """ "Find me one that does" makes a wish of what was just asked."""
    if SAME_QUESTION not in turn.intents.acts:
        return
    turn.drop(SAME_QUESTION)
    turn.add(REQALTS)
    asked, slots = turn.said.asked, turn.ontology.by_name
    if _about_hours(turn):
        times = [act for act in asked if act.kind == ActKind.WHEN and act.slot != EDGE]
        turn.intend(*(times or [Act(ActKind.WHEN, TIME, NOW)]))
    for kind, slot, value in asked:
        is_a_flag = kind == ActKind.REQUEST and (slot not in slots or slots[slot].is_flag)
        if kind == ActKind.ASK and value:
            turn.intend(Act(ActKind.WISH, TEXT, subject_of(value, " ".join(_names(turn)))))
        elif (is_a_flag or kind == ActKind.CONFIRM) and slot != NAME:
            _want(turn, slot, value or "true")


def for_a_field(turn: Meaning) -> None:
    """A question that a field of the venue answers is a request for it, whatever the town calls the field."""
    question, ontology = turn.intents.argument(ActKind.ASK), turn.ontology
    venue = turn.town.venues.get(turn.visit.errand.venue or "")
    if not (question and (venue or turn.names or turn.visit.undecided)) or turn.understood.lacks(NAME):
        return
    pointing = [act.value for act in turn.intents.of(ActKind.REFER)]
    name = next((act.value for act in turn.names), venue.name if venue else "")
    usual = [Slot(ontology.slot_or_usual(role)) for role in (Role.TARIFF, Role.HOURS)]
    roles = (*_ASKED_LOOSELY, Role.FLAG) if turn.visit.undecided else _ASKED_LOOSELY  # "which has parking?"
    slots = {slot.name: slot for slot in (*usual, *ontology.slots) if slot.role in roles}
    known = " ".join([*pointing, *(venue.values(ontology.kind) if venue else ())])
    named = fields_asked(question, slots.values(), name, known)
    if fields := [field for field, is_all in named.items() if is_all]:
        turn.drop(*turn.intents.of(ActKind.ASK))
        turn.understood = replace(turn.understood, unknown=())
        turn.add(*[Act(ActKind.REQUEST, field) for field in fields])


def for_its_stop(turn: Meaning) -> None:
    """ "The nearest metro station to the museum", in a town that lists none, is in the museum's own entry."""
    near, slot = turn.intents.of(ActKind.NEAR), turn.ontology.by_name.get(TRANSPORT)
    sought = [act for act in turn.understood.unknown if act.slot in (NAME, turn.ontology.kind)]
    if not (near and slot and sought and sought[0].kind == ActKind.INFORM):
        return
    _, venue = point_of(turn.town, turn.visit, turn.said, near)
    thing = sought[0].value
    is_a_stop = asks_only_for(thing, [slot], "", "") and fields_asked(turn.text or thing, [slot], "")
    if is_a_stop and venue and venue.values(TRANSPORT):
        turn.forgive(sought[0])
        turn.drop(*near)
        if venue.id != turn.visit.errand.venue or turn.visit.undecided:
            turn.state(Act(ActKind.INFORM, NAME, venue.name))
        turn.add(Act(ActKind.REQUEST, TRANSPORT))


def for_a_facility(turn: Meaning) -> None:
    """ "Is there a car park?" is a search for the town's, unless the venue's entry speaks of its own."""
    question, kinds = turn.intents.argument(ActKind.ASK), turn.ontology.informable.get(turn.ontology.kind)
    if not (question and kinds) or turn.stated or turn.intents.acts[1:]:
        return
    venue = turn.town.venues.get(turn.visit.errand.venue or "")
    is_of_sights = turn.visit.undecided and turn.kind in turn.ontology.kinds_in(Group.SEE)
    may_be_its_own = (turn.visit.mentioned or turn.kind) and not is_of_sights  # a hotel may have a bar
    groups = Group if may_be_its_own else ()
    grouped = {kind for group in groups for kind in turn.ontology.kinds_in(group)}
    kind = next((kind for kind in kinds.values if kind not in grouped and only_names(question, kind)), None)
    if not kind or (venue and library_of(turn.town).quote(venue, subject_of(question, venue.name))):
        return
    if not venue or asks_where(question) or is_part_of(kind, question):  # not "does it have parking?"
        turn.state(Act(ActKind.INFORM, kinds.name, kind))
        turn.note(asks_for_a_place=True)


def _want(turn: Meaning, slot: str, value: str) -> None:
    """Make a constraint of the value if the town can search for it, and otherwise a wish."""
    searchable = turn.ontology.informable.get(slot)
    if searchable and searchable.spelling(value):
        turn.accept(slot, value)
    elif value == "true":
        turn.admit(no_data(slot))
    else:
        turn.intend(Act(ActKind.WISH, TEXT, value))


def _names(turn: Meaning) -> list[str]:
    """Of the venues that the last reply spoke of, or else of the one under discussion."""
    ids = [offer.venue for offer in turn.said.offers] or [turn.visit.errand.venue or ""]
    return [venue.name for venue in turn.town.with_ids(ids)]
