"""The offer action: the venue that best fits the belief, or the truth that none is known to."""

from collections.abc import Collection
from itertools import islice

from msgspec.structs import replace

from db.index import Matches
from db.opening import hours_of
from db.query import Pairs, without
from db.venue import Venue
from db.vocabulary.types import broader_type, groups_of
from ontology.acts import HERE, NAME, Act, ActKind, Acts, Occasion, fold
from ontology.arguments import DAY, TEXT, TIME, TODAY, TOMORROW, WISH
from ontology.schema import WHEREABOUTS, Group, Ontology, Role, Slot
from policy.actions import REQUEST, Action
from policy.context import Context
from policy.decision import Decision, Offer
from policy.facts import about, answer, describe, known, more_detail
from policy.mask import permitted
from policy.names import are_one_sight, was_said
from policy.ranking import best_match, leading, placed_otherwise, possible_match, unlisted_matches
from policy.thresholds import (
    BETTER_FIT,
    BRANCH_QUESTIONS,
    LONGEST_UNASKED,
    MOST_OPTIONS,
    SAME_DISTRICT,
)
from policy.times import town_time
from policy.visit import When

COUNT = "count"  # the slot of an `inform` that says how many venues there are
_OF_A_DAY = ("morning", "afternoon", "evening")  # which, with no day, would seem to be of every day
_SOONEST_GIVEN_UP = (Role.AREA, Role.LANDMARK, Role.PRICE, Role.RATING)  # rather than a diet or a need


def offer(context: Context) -> Decision:
    """The venue asked for by name, the one under discussion, the best that fits, or an apology."""
    if name := _name_sought(context):
        return _not_there(context, name, _by_name(context, name))
    sought, errand, current = context.sought, context.errand, context.venue
    if current and context.keeps_venue:
        better = _better_fit(context, current)
        return describe(context, better, sought) if better else answer(context, current, sought)
    seen = already_seen(context)
    if venue := best_match(context, seen):
        return _none_open_nearby(context, venue) or describe(context, venue, sought)
    spent = list(islice(context.matches, len(seen) + 1))  # one may be the point that is measured from
    # Under a new search, a venue that was offered for an earlier one is news.
    if sought != errand.search and (earlier := [v for v in spent if v.id in seen and v is not current]):
        return describe(context, earlier[0], sought)
    unlisted = unlisted_matches(context) if context.visit.beyond_dstc else []
    if hedged := unlisted_offers(context, unlisted, seen, 1):
        return hedged.after(_none_but(context, spent))
    none_known = _none_but(context, [*spent, *(venue for venue, _ in unlisted)])
    # A client that knows only DSTC's acts takes a guess for an offer, so it gets the plain truth after one.
    has_guessed = current and sought == errand.search and context.town.unmet(current, context.query.wanted)
    # On a bad line it gets no guess: the search was likely misheard, and an apology has it put right.
    may_guess = context.visit.beyond_dstc or not (has_guessed or context.line.noisy)
    venue = placed_otherwise(context, seen) if context.visit.beyond_dstc else None
    if may_guess and (venue := venue or possible_match(context, seen)):
        return _as_a_guess(context, venue).after((*none_known, *_elsewhere(context)))
    if shut := _open_at_other_times(context):
        hours = known(shut, context.ontology.slots_for(Role.HOURS))
        return about(context, shut, sought, hours).after(none_known).because("Only its hours do not fit.")
    is_just_asked_for = context.stated == [context.ontology.kind] and errand.search
    if not is_just_asked_for and (others := other_kinds(context, context.query.wanted)):  # so change the kind
        wider = (*without(context.query.wanted, others[0].slot), others[0][1:])
        if context.has_request and context.last.is_apology:  # the visitor is asking about that kind
            for venue in leading(context, context.search(wider), seen):
                return describe(context, venue, wider).because("None fits, but one of a like kind does.")
        none_known = (*sorted(none_known, key=lambda act: act.slot != context.ontology.kind), *others)
    return Decision(none_known, "No venue is left that fits.")


def _as_a_guess(context: Context, venue: Venue) -> Decision:
    might = replace(describe(context, venue, context.sought), occasion=Occasion.MIGHT)
    return might.because("No venue is known to fit, but this one might.")


def _none_open_nearby(context: Context, best: Venue) -> Decision | None:
    """If the best is a journey away, that none nearer is known to be open, and then one that might be."""
    query, centre = context.query, context.centre
    is_placed = any(context.ontology.role_of(slot) in WHEREABOUTS for slot, _ in query.wanted)
    if not (centre and query.open_at) or is_placed or context.errand.wants_another or best.lat is None:
        return None
    if context.matches.has_one_within(*centre, SAME_DISTRICT):
        return None
    point = context.ontology.slot_or_usual(Role.LANDMARK), query.origin.name if query.origin else HERE
    none = (*[Act(ActKind.CANTHELP, *pair) for pair in (*query.wanted, point)], *times(context))
    possible = context.town.find(query._replace(hours_may_be_unknown=True)).within(*centre, SAME_DISTRICT)
    guesses = [_as_a_guess(context, venue) for venue in leading(context, possible, ())]
    return (guesses[0] if guesses else describe(context, best, context.sought)).after(none)


def _elsewhere(context: Context) -> Acts:
    """The search in the nearest place where it is known to succeed, said beside the first guess."""
    wanted, town = context.query.wanted, context.town
    places = [pair for pair in wanted if context.ontology.role_of(pair[0]) in (Role.AREA, Role.PLACE)]
    if len(places) != 1 or context.errand.wants_another or not context.visit.in_words:
        return ()
    slot, rest = places[0][0], without(wanted, places[0][0])
    matches, point = context.search(rest), town.locate(*places[0])
    venues = matches.nearest(point.lat, point.lon, MOST_OPTIONS) if point else matches.sample
    others = [(slot, value) for venue in venues for value in venue.values(slot) if value != places[0][1]]
    return tuple(Act(ActKind.OPTIONS, *pair) for pair in (*rest, others[0])) if rest and others else ()


def _open_at_other_times(context: Context) -> Venue | None:
    """The only venue that fits, if it is known to be closed at the time wanted."""
    query = context.query
    if context.matches.count or not (query.open_at and query.wanted) or context.errand.wants_another:
        return None
    at_any_time = context.town.find(query._replace(open_at=()))
    venue = at_any_time.sample[0] if at_any_time.count == 1 else None
    return venue if venue and hours_of(venue, context.ontology) else None


def _none_but(context: Context, venues: list[Venue]) -> Acts:
    """An apology that excepts these, less any that is not known to be under the ceiling which it names."""
    acts = apology(context)
    if acts[0].slot == WISH:
        venues = [venue for venue in venues if context.library.quote(venue, acts[0].value)]
    return (*acts, *[Act(ActKind.EXCEPTION, NAME, venue.name) for venue in venues])


def unlisted_offers(
    context: Context, found: list[tuple[Venue, str]], seen: Collection[str], limit: int
) -> Decision | None:
    """The first few that were not seen, on the strength of their names or else of their entries."""
    origin = context.query.origin
    if not (fresh := [pair for pair in found if pair[0].id not in (*seen, origin and origin.venue)]):
        return None
    is_quoted = bool(fresh[0][1])
    acts: list[Act] = []
    offers: list[Offer] = []
    for venue, sentence in [pair for pair in fresh if bool(pair[1]) == is_quoted][:limit]:
        described = describe(context, venue, context.sought)
        acts += described.without_verdict
        acts += [Act(ActKind.QUOTE, TEXT, sentence)] if is_quoted else []
        offers += described.offers
    occasion = Occasion.BY_ENTRY if is_quoted else Occasion.BY_NAME
    return Decision(tuple(acts), "None is listed so, but this is said to fit.", tuple(offers), occasion)


def other_kinds(context: Context, wanted: Pairs) -> Acts:
    """The kinds of the same group that would fit, if the one wanted does not. No sight replaces another."""
    ontology, kind = context.ontology, dict(wanted).get(context.ontology.kind, "")
    if not (kind and context.visit.beyond_dstc) or context.search(wanted).count:
        return ()
    if not (group := group_of(ontology, kind)):
        return ()
    matches = context.search((*wanted, (ontology.kind, group.value)))
    return options_in(ontology.informable[ontology.kind], matches, ontology.kinds_in(group)[1:])


def group_of(ontology: Ontology, kind: str) -> Group | None:
    """The group whose other kinds might do for this one, if the town has any."""
    for group in (Group.STAY, Group.EAT, Group.DRINK):
        members = ontology.kinds_in(group)[1:]
        if members and (kind in members or group in groups_of(kind)):
            return group
    return None


def already_seen(context: Context) -> frozenset[str]:
    """The ids to pass over, if the visitor wants another."""
    return frozenset(context.visit.offered(context.errand) if context.errand.wants_another else ())


def options_in(slot: Slot, matches: Matches, among: Collection[str] = ()) -> Acts:
    """The commonest values that these venues have, and how many more there are. `among` limits the values."""
    spelt = filter(None, map(slot.spelling, matches.commonest(slot.name)))
    values = [value for value in spelt if value not in slot.groups and (value in among or not among)]
    if slot.role is Role.KIND:  # a town with one cathedral does not also have churches
        held = {venue.values(slot.name) for venue in matches.sample}
        own = {kind for kinds in held for kind in kinds if kind not in map(broader_type, kinds)}
        implied = set().union(*held) - own
        values = [value for value in values if value not in implied]
    more = [Act(ActKind.OPTIONS, "more", str(len(values) - MOST_OPTIONS))] if values[MOST_OPTIONS:] else []
    return (*[Act(ActKind.OPTIONS, slot.name, value) for value in values[:MOST_OPTIONS]], *more)


def apology(context: Context) -> Acts:
    """A `canthelp` for every constraint, starting with the one that is best to give up."""
    query, town = context.query, context.town
    acts = [Act(ActKind.CANTHELP, *pair) for pair in query.wanted]
    acts += [Act(ActKind.CANTHELP_EXCLUDING, *pair) for pair in exclusions(context)]

    def gain(act: Act) -> tuple[bool, bool, bool, bool, int]:
        """What giving up this constraint would do, weightiest first."""
        is_wanted = act.kind == ActKind.CANTHELP
        wanted = without(query.wanted, act.slot) if is_wanted else query.wanted
        excluded = tuple(pair for pair in query.excluded if pair != (act.slot, act.value))
        freed = town.find(query._replace(wanted=wanted, excluded=excluded)).count - context.matches.count
        hopeless = is_wanted and not town.search(tuple(p for p in query.wanted if p[0] == act.slot)).count
        role = context.ontology.role_of(act.slot)
        is_minor = context.visit.beyond_dstc and role in _SOONEST_GIVEN_UP
        return hopeless, freed > 0, is_wanted and role is not Role.KIND, is_minor, freed

    first = max(acts, key=gain, default=Act(ActKind.CANTHELP))
    at_any_time = query._replace(open_at=(), excluded=exclusions(context))
    is_the_time = town.find(at_any_time).count or not acts  # or else no other time would help
    if query.too_dear and town.find(query._replace(too_dear=frozenset())).count > context.matches.count:
        first = Act(ActKind.CANTHELP, WISH, context.errand.ceiling or "")
    return (first, *[act for act in acts if act != first], *(times(context) if is_the_time else ()))


def times(context: Context) -> Acts:
    """When the errand's place should be open."""
    day, time = context.errand.when or When()
    if not day and time in _OF_A_DAY and context.now and (moments := context.query.open_at):
        is_today = moments[0].toordinal() == town_time(context.now, context.ontology).toordinal()
        day = TODAY if is_today else TOMORROW
    when = (DAY, day), (TIME, time)
    return tuple(Act(ActKind.WHEN, name, value) for name, value in when if value)


def exclusions(context: Context) -> Pairs:
    """The exclusions worth saying. "Indian, and not Chinese" is not, unless some venue is both."""
    query = context.query
    if not (query.excluded and context.visit.beyond_dstc):
        return query.excluded
    others = tuple(pair for pair in query.excluded if pair[0] not in dict(query.wanted))
    is_all = context.town.find(query._replace(excluded=others)).count == context.matches.count
    return others if is_all else query.excluded


def _better_fit(context: Context, venue: Venue) -> Venue | None:
    """A venue that also meets a half-heard constraint, if the turn asks nothing about this one."""
    if context.asked_slots or context.intents.acts or context.by_distance:
        return None
    if (fit := context.fit(venue)) > 1 - BETTER_FIT:
        return None
    best = best_match(context, ())
    return best if best and context.fit(best) > fit + BETTER_FIT else None


def _name_sought(context: Context) -> str | None:
    """The name to look for. After a venue of a chain, a bare "another one" asks for the next branch."""
    last = context.errand.name_sought
    if context.name or not (last and context.errand.wants_another) or context.query.wanted:
        return context.name
    return last if leading(context, context.town.called(last), already_seen(context)) else None


def _by_name(context: Context, name: str) -> Decision:
    """The venue of that name or, where several have it, a question that tells them apart."""
    if not (branches := context.town.called(name)).count:
        return Decision((Act(ActKind.CANTHELP, NAME, name),), "No venue has that name now.")
    search: Pairs = ((NAME, name),)
    matches = branches
    if branches.count > 1 and not context.intents.referred:
        for pair in context.query.wanted:
            if pair[0] not in dict(search) and (narrowed := context.town.search((*search, pair))).count:
                search, matches = (*search, pair), narrowed
    current, wants_another = context.venue, context.errand.wants_another
    if current and not wants_another and not context.town.unmet(current, search):
        is_another_branch = (
            branches.count > 1 and context.intents.referred and context.last.venue != current.id
        )
        tell = describe if is_another_branch or current.id not in dict(context.visit.mentioned) else answer
        return tell(context, current, search, _introduction(context, current, branches))
    is_ambiguous = matches.count > 1 and not wants_another
    counted = [Act(ActKind.IMPLICIT_CONFIRM, *pair) for pair in search]
    count = *counted, Act(ActKind.INFORM, COUNT, str(matches.count))
    if is_ambiguous and (slot := _telling_slot(context, matches)):
        choices = options_in(context.ontology.by_name[slot], matches) if context.visit.beyond_dstc else ()
        acts = (*count, *choices, Act(ActKind.REQUEST, slot))
        return Decision(acts, "Several venues have that name.", postponed=context.intents.questions)
    [venue] = leading(context, matches, already_seen(context)) or matches.page(0, 1)
    if is_one_sight := is_ambiguous and are_one_sight(context.town, matches):
        venue = max(matches.sample, key=lambda each: len(each.fields))
    decision = describe(context, venue, search, _introduction(context, venue, branches))
    if was_said(context, venue):
        centre = context.centre if is_ambiguous and matches is branches else None
        is_nearest = centre and matches.are_placed and matches.nearest(*centre, 1) == [venue]
        if is_nearest and not is_one_sight and decision.acts[0].kind == ActKind.OFFER:
            return replace(decision, occasion=Occasion.NEAREST).after(count)
        return decision
    # A yes or a no cannot come before it is known which venue is meant.
    acts = decision.acts if decision.acts[0].kind == ActKind.OFFER else decision.acts[1:]
    assumed = Act(ActKind.IMPLICIT_CONFIRM, NAME, venue.name)
    return replace(decision, acts=(assumed, *acts), occasion=Occasion.ASSUMED)


def _not_there(context: Context, name: str, decision: Decision) -> Decision:
    """The reply about a named venue, led by the news that it is not where the visitor has just put it."""
    venue, roles = context.town.venues.get(decision.venue or ""), (Role.AREA, Role.PLACE)
    if not (venue and context.gives_name and decision.acts[0].kind == ActKind.OFFER):
        return decision
    places = [pair for pair in context.town.unmet(venue, context.query.wanted) if pair[0] in context.stated]
    wrong = [(s, value) for s, value in places if context.ontology.role_of(s) in roles and venue.values(s)]
    return decision.after(tuple(Act(ActKind.CANTHELP, *pair) for pair in wrong and [(NAME, name), *wrong]))


def _introduction(context: Context, venue: Venue, branches: Matches) -> list[str]:
    """What else to say of a venue that is named: which branch it is, or what it is like if that is brief."""
    if branches.count > 1:
        return context.ontology.slots_for(Role.PLACE, Role.ADDRESS)
    if context.said(ActKind.REQMORE):
        return more_detail(context, venue)
    slots = [] if context.has_request else context.ontology.slots_for(Role.DESCRIPTION)
    return [slot for slot in slots if sum(map(len, venue.values(slot))) <= LONGEST_UNASKED]


def _telling_slot(context: Context, matches: Matches) -> str | None:
    """A slot that tells venues of one name apart, and that the visitor has not answered."""
    slots, origin = context.ontology.informable, context.query.origin
    is_placed = origin and (origin.name == HERE or context.intents.anchor or context.describes)
    is_placed = is_placed or context.visit.is_located
    splitting = () if is_placed or are_one_sight(context.town, matches) else context.splits_of(matches)
    for slot in sorted(splitting, key=lambda slot: slots[slot].role not in WHEREABOUTS):
        unanswered = slot not in context.settled and context.errand.asked.get(slot, 0) < BRANCH_QUESTIONS
        values = matches.commonest(slot)  # some have several landmarks each, or are near a namesake
        tells_apart = 1 < len(values) <= matches.count and fold(matches.sample[0].name) not in values
        if unanswered and tells_apart and permitted(Action(REQUEST, slot), context):
            return slot
    return None
