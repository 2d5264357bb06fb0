"""What is said about a venue. Every fact comes from its row, and an unknown field is said to be unknown."""

from collections.abc import Iterable

from db.query import Origin, Pairs
from db.venue import Venue
from ontology.acts import HERE, NAME, Act, ActKind, Occasion
from ontology.arguments import EDGE, TODAY
from ontology.schema import FREE, USUAL_ROLES, Role
from policy.context import Context
from policy.decision import Decision, Offer
from policy.intents import ABOUT_THE_TIME, ABOUT_THE_WAY
from policy.openings import opening
from policy.routes import FAR_AWAY, route, starting_point
from policy.situation import ORIGIN
from policy.thresholds import WORTH_MENTIONING
from policy.visit import When
from policy.wishes import is_a_hunch

ALWAYS_SAID = (Role.KIND, Role.AREA)
IN_BRIEF = (Role.KIND, Role.CUISINE, Role.RATING, Role.PRICE, Role.AREA)  # what a visitor would want to know
MORE_DETAIL = (Role.DESCRIPTION, Role.ADDRESS, Role.PHONE)
STAND_INS = {
    Role.TARIFF: (Role.PRICE,),
    Role.PRICE: (Role.TARIFF,),
    Role.ADDRESS: (Role.KIND, Role.PLACE, Role.AREA, Role.LANDMARK),
}
_WAY_OR_TIME = (*ABOUT_THE_WAY, *ABOUT_THE_TIME)
# In these, one value rules out the others. That a place serves Greek food does not say that it has no pizza.
EXCLUSIVE = frozenset({Role.NAME, Role.KIND, Role.AREA, Role.PRICE, Role.RATING, Role.FLAG})


def known_facts(venue: Venue, slots: Iterable[str]) -> list[Act]:
    return [
        Act(ActKind.INFORM, slot, value) for slot in slots if slot != NAME for value in venue.values(slot)
    ]


def facts(venue: Venue, slots: Iterable[str]) -> list[Act]:
    """The venue's values for these slots, or for each that it lacks, an admission."""
    acts = []
    for slot in slots:
        known = [Act(ActKind.INFORM, slot, value) for value in venue.values(slot)]
        acts += [] if slot == NAME else known or [Act(ActKind.MISSING_VALUE, slot, venue.name)]
    return acts


def phone_of(context: Context, venue: Venue) -> list[Act]:
    return known_facts(venue, context.ontology.slots_for(Role.PHONE))


def describe(context: Context, venue: Venue, search: Pairs, extras: Iterable[str] = ()) -> Decision:
    """Introduce a venue: how it meets the search, any extras that it has, and whatever was asked."""
    ontology, told = context.ontology, {ORIGIN, *context.asked_slots}
    acts = []
    for slot, _ in (*search, *context.query.excluded):
        if slot not in told:
            known = facts(venue, [slot])
            acts += meeting(context, known, search)
            told.add(slot)
    by_distance = context.by_distance and not context.name
    told.update(ontology.slots_for(Role.LANDMARK) if by_distance else ())
    # A slot that has come up is mentioned, so that the visitor can object if it was misheard.
    heard_of = [slot for slot, top in context.tops.items() if top.p > WORTH_MENTIONING]
    usual = IN_BRIEF if context.visit.beyond_dstc else ALWAYS_SAID
    come_up = [*heard_of, *context.errand.asked, *extras, *context.recited]
    others = dict.fromkeys([*ontology.slots_for(*usual), *come_up])
    acts += known_facts(venue, [slot for slot in others if slot not in told])
    if (by_distance or context.intents.lost or context.intents.anchor) and not context.intents.has(
        *ABOUT_THE_WAY
    ):
        acts += route(context.query.origin, venue)
    elif context.visit.in_words and context.visit.location and not context.intents.has(*ABOUT_THE_WAY):
        way = route(Origin(*context.visit.location, HERE), venue)
        is_nearest = way[1:] and not context.name and venue is not context.venue
        acts += way if (is_nearest or FAR_AWAY in way) and not _is_placed(context, venue) else []
    if context.errand.when and not context.name and not context.intents.has(*ABOUT_THE_TIME):
        acts += _hours(context, venue, context.errand.when)[1]
    occasion = Occasion.NONE
    if (
        by_distance
        and venue.lat is not None
        and venue is not context.venue
        and not is_a_hunch(context, venue)
    ):
        goes_on = context.errand.wants_another and context.sought == context.errand.search
        occasion = Occasion.NEXT if goes_on else Occasion.NEAREST
    return answering(context, venue, search, acts, occasion)


def _is_placed(context: Context, venue: Venue) -> bool:
    """Whether the visitor knows where it is: they chose the locality, or have heard of the venue."""
    roles = {context.ontology.by_name[slot].role for slot, _ in context.query.wanted}
    return Role.PLACE in roles or venue.id in dict(context.visit.mentioned)


def meeting(context: Context, known: list[Act], search: Pairs) -> list[Act]:
    """Those of a slot's facts that meet the search, or else all of them."""
    slots = context.ontology.by_name
    wanted = [(slot, each) for slot, value in search if slot in slots for each in slots[slot].covered(value)]
    return [act for act in known if act[1:] in wanted] or known


def answer(context: Context, venue: Venue, search: Pairs, extras: Iterable[str] = ()) -> Decision:
    """Go on with the venue under discussion. If nothing was asked, it is described again."""
    if [*context.asked_slots, *unrecorded(context)] not in ([], [NAME]) or context.intents.has(*_WAY_OR_TIME):
        return answering(context, venue, search, [])
    if (more := more_detail(context, venue)) and context.said(ActKind.REQMORE):
        return about(context, venue, search, facts(venue, more))
    return describe(context, venue, search, extras)


def more_detail(context: Context, venue: Venue) -> list[str]:
    return [slot for slot in context.ontology.slots_for(*MORE_DETAIL) if venue.values(slot)][:2]


def answering(
    context: Context, venue: Venue, search: Pairs, acts: list[Act], occasion: Occasion = Occasion.NONE
) -> Decision:
    """These acts about a venue, and then the answers to all that was asked, led by a yes or a no."""
    intents, ontology = context.intents, context.ontology
    verdicts = [_settled(context, venue, slot, value) for _, slot, value in context.checks]
    asked = [*context.asked_slots, *unrecorded(context)]
    stand_ins = [slot for slot in _stand_ins(context, venue, asked) if slot not in [act.slot for act in acts]]
    answers = [act for slot in stand_ins for act in meeting(context, known_facts(venue, [slot]), search)]
    acts = list(dict.fromkeys([*acts, *answers, *facts(venue, asked)]))
    address = ontology.slot_or_usual(Role.ADDRESS)
    is_unplaced = context.visit.in_words and address in asked and not venue.values(address)
    if intents.has(*ABOUT_THE_WAY) or (is_unplaced and context.visit.location and venue.lat is not None):
        acts = [act for act in acts if act.kind != ActKind.ROUTE] + route(
            starting_point(context, venue), venue
        )
    if intents.has(*ABOUT_THE_TIME):
        when = intents.when if any(intents.when) or intents.has(ActKind.IS_OPEN) else When(TODAY)
        is_open, hours = _hours(context, venue, when)
        verdicts += [is_open] if intents.has(ActKind.IS_OPEN) else []
        acts += hours
    acts += _to_find_out(context, venue, acts) if context.visit.in_words and context.questions else []
    # One "yes" or "no" would mislead about one of several questions that differ.
    lead = {True: (Act(ActKind.AFFIRM),), False: (Act(ActKind.NEGATE),), None: ()}
    # So would one about another venue than the visitor asked about.
    is_meant = context.name or intents.referred or context.venue in (None, venue)
    # And so would a yes, if the venue fails a wish that came with the question.
    if verdicts and context.describes and context.town.unmet(venue, context.query.wanted):
        verdicts.append(False)
    is_plain = (
        is_meant and len(set(verdicts)) == 1 and not intents.has(ActKind.ASK) and not unrecorded(context)
    )
    return about(context, venue, search, acts, occasion).after(lead[verdicts[0]] if is_plain else ())


def about(
    context: Context, venue: Venue, search: Pairs, acts: list[Act], occasion: Occasion = Occasion.NONE
) -> Decision:
    """A reply that names the venue and says these acts, and that it is closed if the office says so."""
    closed = [slot for slot in context.ontology.slots_for(Role.CLOSED) if venue.has(slot, "true")]
    said = (Act(ActKind.OFFER, NAME, venue.name), *acts, *facts(venue, closed))
    return Decision(said, "", (Offer(venue.id, context.errand.number, search),), occasion)


def unrecorded(context: Context) -> list[str]:
    """The slots asked about that the town has for no venue, such as wifi."""
    asking = [act for act in context.understood.ignored if act.kind in (ActKind.REQUEST, ActKind.CONFIRM)]
    lacking = [
        act.slot for act in asking if act.slot.isidentifier() and act.slot not in context.ontology.by_name
    ]
    return [] if context.intents.has(ActKind.REQUEST) else lacking


def _to_find_out(context: Context, venue: Venue, acts: list[Act]) -> list[Act]:
    """The phone number, if what is unknown is worth a call and it has not just been given."""
    ontology = context.ontology
    needless = [Role.DESCRIPTION, *[Role.TARIFF] * venue.has(ontology.slot_for(Role.PRICE), FREE)]
    unknown = {act.slot for act in acts if act.kind == ActKind.MISSING_VALUE}
    phone = phone_of(context, venue) if unknown.difference(map(ontology.slot_or_usual, needless)) else []
    return [act for act in phone if act not in (*acts, *context.last.acts)]


def _stand_ins(context: Context, venue: Venue, asked: list[str]) -> list[str]:
    """Slots that partly answer a person's question, where the one asked for is unknown."""
    ontology, slots = context.ontology, []
    for slot in asked if context.visit.beyond_dstc else ():
        role = ontology.by_name[slot].role if slot in ontology.by_name else USUAL_ROLES.get(slot)
        if role in STAND_INS and not venue.values(slot):
            slots += ontology.slots_for(*STAND_INS[role])
    return slots + ontology.slots_for(Role.ADDRESS) * context.intents.has(ActKind.DIRECTIONS)


def _settled(context: Context, venue: Venue, slot: str, value: str) -> bool | None:
    """The answer to "is it ...?", if the venue's row has one. In DSTC's acts any other value is a no."""
    if context.town.meets(venue, slot, value):
        return True
    role = context.ontology.by_name[slot].role
    is_a_field = context.turn.source != "words" and not (role is Role.LANDMARK and context.visit.beyond_dstc)
    exclusive = is_a_field or role in EXCLUSIVE
    return False if exclusive and venue.values(slot) else None


def _hours(context: Context, venue: Venue, when: When) -> tuple[bool | None, list[Act]]:
    edge = context.intents.argument(ActKind.WHEN, EDGE)
    is_open, acts = opening(venue, context.ontology, when, context.now, edge)
    is_shut_for_long = (
        is_open is False and acts and {"periods", "next_day"}.isdisjoint(act.slot for act in acts)
    )
    in_full = facts(venue, [context.ontology.slot_or_usual(Role.HOURS)])
    return is_open, acts + in_full if is_open is None or is_shut_for_long else acts
