"""What is said about a venue. Every fact comes from its row, and an unknown field is said to be unknown."""

from collections.abc import Iterable

from db.index import Matches
from db.query import Origin, Pairs
from db.venue import Venue
from db.vocabulary.types import is_several_kinds
from language.answers.subjects import subject_of
from ontology.acts import HERE, NAME, Act, ActKind, Occasion
from ontology.arguments import DAY, DAYS_AHEAD, EDGE, NOW, TEXT, TIME, TODAY
from ontology.schema import FREE, Group, Role
from ontology.typed_hours import has_word_for_closed
from policy.context import Context
from policy.decision import Decision, Offer
from policy.intents import ABOUT_THE_TIME, ABOUT_THE_WAY
from policy.openings import is_open_from_last_night, is_out_of_season, opening
from policy.routes import FAR_AWAY, out_of_town, route, starting_point, with_outlying
from policy.situation import ORIGIN
from policy.thresholds import ASKS_MORE, MOST_DETAILS, WORTH_MENTIONING
from policy.visit import When

ALWAYS_SAID = (Role.KIND, Role.AREA)
IN_BRIEF = (Role.KIND, Role.CUISINE, Role.RATING, Role.PRICE, Role.AREA)
MORE_DETAIL = (Role.DESCRIPTION, Role.ADDRESS, Role.PHONE)
ALL_DETAIL = (Role.DESCRIPTION, Role.TARIFF, Role.HOURS, Role.ADDRESS, Role.PHONE)
TRANSPORT = "transport"  # the field that says which lines and stops serve a venue
UNSETTLED = Act(ActKind.OPENING, "state", "unknown")
_OPENS_TODAY = Act(ActKind.OPENING, "next_day", TODAY)
# What partly answers a question about a field that is unknown.
STAND_INS = {
    Role.TARIFF: (Role.PRICE,),
    Role.PRICE: (Role.TARIFF,),
    Role.ADDRESS: (Role.KIND, Role.PLACE, Role.AREA, Role.LANDMARK),
}
# In these, one value rules out the others. That a place serves Greek food does not say that it has no pizza.
EXCLUSIVE = frozenset({Role.NAME, Role.KIND, Role.AREA, Role.PRICE, Role.RATING, Role.FLAG})


def known(venue: Venue, slots: Iterable[str]) -> list[Act]:
    """An inform for each value that the venue has in these slots."""
    return [Act(ActKind.INFORM, s, value) for s in slots if s != NAME for value in venue.values(s)]


def facts(venue: Venue, slots: Iterable[str]) -> list[Act]:
    """The venue's values for these slots, or for each that it lacks, an admission."""
    acts = []
    for slot in slots:
        if slot != NAME:
            acts += known(venue, [slot]) or [Act(ActKind.MISSING_VALUE, slot, venue.name)]
    return acts


def relevant(context: Context, acts: list[Act], search: Pairs) -> list[Act]:
    """Those of one slot's facts that meet the search, or else all of them."""
    if len(acts) < 2:
        return acts
    slot = context.ontology.by_name[acts[0].slot]
    wanted = [each for name, value in search if name == slot.name for each in slot.covered(value)]
    return [act for act in acts if act.value in wanted] or acts


def _kinds(context: Context, venue: Venue, search: Pairs) -> list[Act]:
    """What to call a venue: its main kind, and a second where that alone would mislead.

    That is the one sought, as a museum's restaurant is, or else the sight that a restaurant also is.
    """
    ontology, acts = context.ontology, facts(venue, [context.ontology.kind])
    if not (acts[1:] and context.visit.beyond_dstc):
        return relevant(context, acts, search)
    groups = {act: {group for group in Group if act.value in ontology.kinds_in(group)} for act in acts}
    main = next(filter(groups.get, acts), acts[0])
    if (sought := relevant(context, acts, search)) != acts:
        sought.sort(key=lambda act: is_several_kinds(act.value))  # "a beach" before "a pool or water park"
        are_alike = groups[main] & groups[sought[0]] - {Group.SEE}  # but a castle in a park is no park
        is_enough = main in sought or are_alike or is_several_kinds(main.value)
        return sought[:1] if is_enough else [main, sought[0]]
    return [main, *[act for act in acts if Group.SEE in groups[act] - groups[main]][:1]]


def worth_saying(context: Context, venue: Venue, slot: str, search: Pairs) -> list[Act]:
    """Of the venue's facts in one slot, those that matter to the search."""
    if slot == context.ontology.kind:
        return _kinds(context, venue, search)
    return relevant(context, facts(venue, [slot]), search)


def about(
    context: Context, venue: Venue, search: Pairs, acts: list[Act], occasion: Occasion = Occasion.NONE
) -> Decision:
    """A reply that names the venue and says these acts, and that it is closed if the office says so."""
    closed = [slot for slot in context.ontology.slots_for(Role.CLOSED) if venue.has(slot, "true")]
    acts = _with_its_price(context, venue, acts) if context.visit.beyond_dstc else acts
    acts = with_outlying(context, venue, acts) if context.visit.in_words else acts
    if context.last.venue == venue.id and context.visit.in_words:  # it has been called far, if it is
        acts = [act for act in acts if act != FAR_AWAY or act not in context.last.acts]
    said = (Act(ActKind.OFFER, NAME, venue.name), *acts, *known(venue, closed))
    return Decision(said, "", (Offer(venue.id, context.errand.number, search),), occasion)


def phone_of(context: Context, venue: Venue) -> list[Act]:
    return known(venue, context.ontology.slots_for(Role.PHONE))


def _with_its_price(context: Context, venue: Venue, acts: list[Act]) -> list[Act]:
    """The acts with what the venue charges, in place of an admission that its price range is unknown."""
    unknown = Act(ActKind.MISSING_VALUE, context.ontology.slot_or_usual(Role.PRICE), venue.name)
    if unknown not in acts or not (price := known(venue, context.ontology.slots_for(Role.TARIFF))):
        return acts
    return [each for act in acts if act not in price for each in (price if act == unknown else [act])]


def describe(context: Context, venue: Venue, search: Pairs, extras: Iterable[str] = ()) -> Decision:
    """Introduce a venue: how it meets the search, any extras that it has, and whatever was asked."""
    ontology, errand, told = context.ontology, context.errand, {ORIGIN, *context.asked_slots}
    acts = []
    for slot, _ in (*search, *context.query.excluded):
        if slot not in told:
            acts += worth_saying(context, venue, slot, search)
            told.add(slot)
    by_distance = context.by_distance and not context.name
    told.update(ontology.slots_for(Role.LANDMARK) if by_distance else ())
    # A slot that has come up is mentioned, so that the visitor can object if it was misheard.
    heard_of = [slot for slot, top in context.tops.items() if top.p > WORTH_MENTIONING]
    usual = brief(context, venue) if context.visit.beyond_dstc else ontology.slots_for(*ALWAYS_SAID)
    # A wish that comes with a name is answered too, if only by an admission.
    stated = (
        [slot for slot in context.stated if ontology.role_of(slot) is Role.FLAG] if context.gives_name else []
    )
    for slot in dict.fromkeys([*usual, *heard_of, *stated, *errand.asked, *extras, *context.recited]):
        if slot not in told and (venue.values(slot) or slot in stated):
            acts += worth_saying(context, venue, slot, context.query.wanted)
    acts += _way(context, venue, by_distance) or out_of_town(context, venue)
    if not context.intents.has(*ABOUT_THE_TIME):
        acts += hours_to_know(context, venue, None if context.name else errand.when)
    origin = context.query.origin if by_distance and venue is not context.venue else None
    occasion = by_rank(context, venue, origin) if origin else Occasion.NONE
    return _answering(context, venue, search, acts, occasion)


def by_rank(context: Context, venue: Venue, origin: Origin) -> Occasion:
    """The occasion: "the nearest" if none that fits is nearer, and "the next" if those were all offered.

    Where a blank may hide a nearer one, the first is qualified and the second is not said.
    """
    seen, rivals = context.visit.offered(context.errand), context.rivals

    def nearer(among: Matches) -> set[str] | None:
        ids = [each.id for each in among.nearest(origin.lat, origin.lon, len(seen) + 2)]
        return set(ids[: ids.index(venue.id)]) - {origin.venue} if venue.id in ids else None

    ahead = nearer(context.matches)
    is_sure = rivals.are_placed and nearer(rivals) == ahead
    if ahead == set():
        return Occasion.NEAREST if is_sure else Occasion.NEAREST_KNOWN
    return Occasion.NEXT if is_sure and ahead and ahead.issubset(seen) else Occasion.NONE


def answer(context: Context, venue: Venue, search: Pairs, extras: Iterable[str] = ()) -> Decision:
    """Go on with the venue under discussion. If no more than its name was asked, it is described again."""
    asked = {*context.asked_slots, *context.unrecorded} - {NAME}
    if context.visit.in_words and context.last.venue != venue.id:  # "tell me about it" needs no description
        asked -= {context.ontology.slot_or_usual(Role.DESCRIPTION)}
    if asked or context.intents.has(*ABOUT_THE_WAY, *ABOUT_THE_TIME):
        return _answering(context, venue, search, [])
    if context.said(ActKind.REQMORE) and (more := more_detail(context, venue)):
        return about(context, venue, search, known(venue, more))
    return describe(context, venue, search, extras)


def brief(context: Context, venue: Venue) -> list[str]:
    """The slots that a person would want to hear. A locality stands in for an area, or for a distance."""
    area = () if context.town.is_region else venue.values(context.ontology.slot_for(Role.AREA))
    is_placed = context.query.origin or area
    return context.ontology.slots_for(*IN_BRIEF, *(() if is_placed else (Role.PLACE,)))


def more_detail(context: Context, venue: Venue) -> list[str]:
    """The slots that answer "tell me more". In words it may be "tell me everything", so it gets all."""
    if context.visit.in_words:
        return [slot for slot in context.ontology.slots_for(*ALL_DETAIL) if venue.values(slot)]
    return [slot for slot in context.ontology.slots_for(*MORE_DETAIL) if venue.values(slot)][:MOST_DETAILS]


def _way(context: Context, venue: Venue, by_distance: bool) -> list[Act]:
    """Unasked, how far it is from the point sought, or from a visitor who may not know."""
    intents, visit = context.intents, context.visit
    if by_distance or intents.lost or intents.anchor:
        return route(context.query.origin, venue)
    if not (visit.in_words and visit.location and venue.lat is not None) or venue.id in dict(visit.mentioned):
        return []
    way = route(Origin(*visit.location, HERE), venue)
    chose_where = any(context.ontology.role_of(slot) is Role.PLACE for slot, _ in context.query.wanted)
    is_the_only_one = context.name and context.town.called(venue.name).count == 1
    return [] if chose_where or (is_the_only_one and FAR_AWAY not in way) else way


def _answering(
    context: Context, venue: Venue, search: Pairs, acts: list[Act], occasion: Occasion = Occasion.NONE
) -> Decision:
    """These acts about a venue, and then the answers to all that was asked, led by a yes or a no."""
    intents, answers = context.intents, facts(venue, [*context.asked_slots, *context.unrecorded])
    if (kind := context.ontology.kind) in context.asked_slots:
        called = _kinds(context, venue, tuple(check[1:] for check in context.checks))
        answers = (
            [*called, *(act for act in answers if act.slot != kind)] if context.visit.beyond_dstc else answers
        )
    verdicts = [_verdict(context, venue, slot, value) for _, slot, value in context.checks]
    if context.visit.in_words:  # a yes or a no stands beside its reason
        answers.sort(key=lambda act: act.slot not in [check.slot for check in context.checks])
    if context.visit.beyond_dstc:
        answers = _in_full(context, venue, search, answers, [act.slot for act in acts])
    if intents.has(*ABOUT_THE_TIME):
        verdict, hours = _about_the_time(context, venue)
        answers = [act for act in answers if context.ontology.role_of(act.slot) is not Role.HOURS]
        if intents.has(ActKind.IS_OPEN):
            verdicts, answers = verdicts + verdict, hours + answers
        else:
            answers += hours
    if acts and context.visit.in_words:  # nobody misses a description of a venue that is being described
        lacking = Act(ActKind.MISSING_VALUE, context.ontology.slot_or_usual(Role.DESCRIPTION), venue.name)
        answers = [act for act in answers if act != lacking]
    is_plain = bool(verdicts) and _is_plain(context, venue, verdicts)
    if is_plain and context.visit.in_words and context.name and context.town.called(venue.name).count == 1:
        acts = []  # a yes or a no is followed by its reason
    answers = [act for act in answers if act.slot != kind or act not in acts]  # the main kind stays first
    is_rerouted = any(act.kind == ActKind.ROUTE for act in answers)
    acts = [act for act in acts if act not in answers and not (is_rerouted and act.kind == ActKind.ROUTE)]
    acts += answers
    if context.visit.in_words:
        acts += _from_its_entry(context, venue, answers) + _to_find_out(context, venue, answers)
    decision = about(context, venue, search, acts, occasion)
    if not is_plain:
        return decision
    return decision.after((Act(ActKind.AFFIRM if verdicts[0] else ActKind.NEGATE),))


def _about_the_time(context: Context, venue: Venue) -> tuple[list[bool | None], list[Act]]:
    """The verdict on a question about the hours, unless it asks when they start or end, and its acts."""
    intents, today = context.intents, When(TODAY)
    if intents.has(ActKind.WISH) and intents.when.day not in DAYS_AHEAD and intents.when.time != NOW:
        # "On New Year's Day" and "on Monday the 18th" come as wishes, and no other day stands in.
        return [], facts(venue, [context.ontology.slot_or_usual(Role.HOURS)])
    when = intents.when if any(intents.when) or intents.has(ActKind.IS_OPEN) else today
    is_open, hours = hours_for(context, venue, when)
    edge = intents.argument(ActKind.WHEN, EDGE)
    named_day = Act(ActKind.OPENING, DAY, TODAY)  # which parts the hours of now from those of the day
    is_open_now, now = hours_for(context, venue, When(time=NOW))
    may_be_tonight = when.day == TODAY and when.time in ("", "evening", "late")
    if may_be_tonight and is_open_from_last_night(venue, context.ontology, context.now):
        if is_open and edge != "closing":
            now += hours
        elif edge == "opening":
            now += [act for act in hours if act.slot.startswith("next_")]
        is_open, hours = True, [named_day, *now]
    elif when == today and edge and is_open and is_open_now is False and _OPENS_TODAY not in now:
        hours = now if edge == "opening" else [*hours, named_day, *now]  # today's hours are over
    if not edge:
        # "Is it closed?" has the same act as "is it open?", so it gets the hours with no yes or no.
        is_reversed = any(has_word_for_closed(text) for text, _ in context.turn.words[:1])
        return [None if is_reversed else is_open], hours
    return [], hours


def _is_plain(context: Context, venue: Venue, verdicts: list[bool | None]) -> bool:
    """Whether one yes or no is true of all that was asked, and of the venue that it was asked about."""
    is_in_hand = context.venue is venue or not (context.venue or context.last.is_apology)
    is_meant = context.name or context.intents.referred or is_in_hand
    # The act may hold only a part of the question, as "cheap" is of "is the cheap one safe for coeliacs?".
    p_asks_more = context.understood.kind_score(ActKind.ASK) + context.understood.kind_score(ActKind.WISH)
    if not is_meant or p_asks_more > ASKS_MORE or context.intents.has(ActKind.ASK) or context.unrecorded:
        return False
    fails_a_wish = context.describes and context.town.unmet(venue, context.query.wanted)
    return set(verdicts) == {False} or (set(verdicts) == {True} and not fails_a_wish)


def _in_full(context: Context, venue: Venue, search: Pairs, answers: list[Act], told: list[str]) -> list[Act]:
    """The answers, after what stands in for those that are unknown, and then the way if that is wanted."""
    ontology, intents = context.ontology, context.intents
    roles = [ontology.role_of(slot) for kind, slot, _ in answers if kind == ActKind.MISSING_VALUE]
    slots = ontology.slots_for(*[other for role in roles if role for other in STAND_INS.get(role, ())])
    if intents.has(ActKind.DIRECTIONS):
        is_vague = not (starting_point(context, venue) or venue.values(ontology.slot_for(Role.ADDRESS)))
        slots += ontology.slots_for(*(STAND_INS[Role.ADDRESS] if is_vague else (Role.ADDRESS,)))
        slots += [TRANSPORT] if venue.values(TRANSPORT) else []
    first = [
        act for slot in slots if slot not in told for act in relevant(context, known(venue, [slot]), search)
    ]
    is_unplaced = Role.ADDRESS in roles and context.visit.location and venue.lat is not None
    way = route(starting_point(context, venue), venue) if intents.has(*ABOUT_THE_WAY) or is_unplaced else []
    return list(dict.fromkeys([*first, *answers, *way]))


def _from_its_entry(context: Context, venue: Venue, answers: list[Act]) -> list[Act]:
    """The sentence that speaks of an amenity which was asked about, and whose field is blank."""
    blank = [slot for kind, slot, _ in answers if kind == ActKind.MISSING_VALUE]
    if len(answers) != 1 or not (blank and context.turn.words):
        return []
    if context.ontology.role_of(blank[0]) not in (None, Role.FLAG):
        return []
    sentence = context.library.quote(venue, subject_of(context.turn.words[0].text, venue.name))
    return [Act(ActKind.QUOTE, TEXT, sentence)] if sentence else []


def _to_find_out(context: Context, venue: Venue, answers: list[Act]) -> list[Act]:
    """The phone number, if what is unknown is worth a call and it has not just been given."""
    ontology = context.ontology
    needless = [Role.DESCRIPTION, *([Role.TARIFF] if venue.has(ontology.slot_for(Role.PRICE), FREE) else [])]
    needless += [Role.PRICE] if venue.values(ontology.slot_for(Role.TARIFF)) else []
    unknown = {act.slot for act in answers if act.kind == ActKind.MISSING_VALUE}
    is_unsettled = UNSETTLED in answers or context.intents.has(ActKind.ASK)
    if unknown.issubset(map(ontology.slot_or_usual, needless)) and not is_unsettled:
        return []
    return [act for act in phone_of(context, venue) if act not in (*answers, *context.last.acts)]


def _verdict(context: Context, venue: Venue, slot: str, value: str) -> bool | None:
    """The answer to "is it ...?", if the venue's row has one. In DSTC's acts any other value is a no."""
    role = context.ontology.role_of(slot)
    # "At least three stars?" and "north of the station?" have the acts of "three stars?" and "in the north?".
    is_relative = role is Role.RATING or (role is Role.AREA and context.intents.has(ActKind.REFER))
    is_unmarked = role is Role.AREA and context.town.is_unmarked(value)
    if is_unmarked or (is_relative and context.turn.source == "words"):
        return None
    if context.town.meets(venue, slot, value):
        return True
    is_a_field = context.turn.source != "words" and not (role is Role.LANDMARK and context.visit.beyond_dstc)
    return False if (is_a_field or role in EXCLUSIVE) and venue.values(slot) else None


def hours_to_know(context: Context, venue: Venue, when: When | None) -> list[Act]:
    """Unasked, its hours at the time wanted.

    With no such time, only that it is shut for the season, or when the visitor is likely to go.
    """
    if not when and context.visit.beyond_dstc and is_out_of_season(venue, context.ontology, context.now):
        when = When(TODAY)
    elif not when and (likely := _likely_time(context)):
        when = likely if opening(venue, context.ontology, likely, context.now)[0] is False else None
    return hours_for(context, venue, when)[1] if when else []


def _likely_time(context: Context) -> When | None:
    """The day of the last errand. Otherwise a search from where the visitor stands is for now."""
    if planned := next((errand.when for errand in context.visit.earlier[-1:]), None):
        return planned if planned.time == NOW else When(planned.day or TODAY)
    return When(time=NOW) if context.visit.is_located and not context.name else None


def hours_for(context: Context, venue: Venue, when: When) -> tuple[bool | None, list[Act]]:
    """As `opening`, with the whole timetable if it cannot be read or the venue is shut for over a week."""
    edge = context.intents.argument(ActKind.WHEN, EDGE)
    is_open, acts = opening(venue, context.ontology, when, context.now, edge)
    is_shut = acts and not is_open and {"periods", "next_day"}.isdisjoint(act.slot for act in acts)
    slots = [context.ontology.slot_or_usual(Role.HOURS)] if is_open is None or is_shut else []
    is_a_verdict = not context.intents.has(ActKind.REQUEST) and any(map(venue.values, slots))
    if is_open is None and is_a_verdict:  # hours that are given, but do not settle it, must not seem to
        times = zip((DAY, TIME), when if any(when) else When(time=NOW), strict=True)
        acts = [UNSETTLED, *[Act(ActKind.OPENING, name, value) for name, value in times if value]]
    return is_open, acts + facts(venue, slots)
