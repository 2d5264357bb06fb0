"""Times, which go with a question about a venue's hours or with a search."""

import re
from datetime import timedelta

from msgspec.structs import replace

from db.query import Query
from dialogue.errands import kind_of, seeking_the_like
from dialogue.interpreting.meaning import REQALTS, Meaning
from language.answers.subjects import is_of_this_day, month_in
from language.understanding.locale_words import MORNING
from language.understanding.tokens import folded
from ontology.acts import BARE, NAME, Act, ActKind
from ontology.arguments import (
    DAY,
    DELAY,
    EDGE,
    MEALS,
    MINUTES_A_DAY,
    NEAR_THERE,
    NOW,
    PARTS_OF_DAY,
    TEXT,
    TIME,
    TODAY,
    no_data,
)
from ontology.schema import Group, Role
from policy.intents import ABOUT_THE_TIME, FREE_TEXT, Intents
from policy.openings import closing_said, opening
from policy.thresholds import LIKELY
from policy.times import day_name, moments_of, town_time
from policy.visit import Errand, When

_LATE = Act(ActKind.WHEN, TIME, "late")
_EVENING = ("dinner", "evening", "late")


def after_a_delay(turn: Meaning) -> None:
    """ "In an hour" is a day and a time on the town's clock, and "in two days" only a day."""
    if not (turn.now and (delay := turn.intents.argument(ActKind.WHEN, DELAY))):
        return
    now = town_time(turn.now, turn.ontology)
    then = now + timedelta(minutes=int(delay))
    if int(delay) % MINUTES_A_DAY:
        turn.drop(*[act for act in turn.intents.of(ActKind.WHEN) if act.value not in MEALS])
        turn.intend(Act(ActKind.WHEN, TIME, f"{then:%H:%M}"))
        then -= timedelta(minutes=1)  # midnight ends the day before it
    turn.drop(Act(ActKind.WHEN, DELAY, delay))
    turn.intend(Act(ActKind.WHEN, DAY, day_name(then.date(), now.date()) or ""))


def in_the_evening(turn: Meaning) -> None:
    """ "At eight", of a place that is wanted for dinner, is in the evening."""
    sought, time = turn.visit.errand.when, turn.intents.when.time
    is_forenoon = ":" in time and "08:00" <= time < "12:00" and not re.search(r"\b0\d", turn.text)
    if not (sought and sought.time in _EVENING and is_forenoon and turn.text) or turn.stated:
        return
    if MORNING.isdisjoint(re.findall(r"[^\W\d]+", folded(turn.text))):
        turn.drop(Act(ActKind.WHEN, TIME, time))
        turn.intend(Act(ActKind.WHEN, TIME, f"{int(time[:2]) + 12}{time[2:]}"))


def open_later(turn: Meaning) -> None:
    """ "Open late", after a venue's name or its closing time, is a search for one that outlasts it."""
    closing, acts = closing_said(turn.said.acts), turn.understood.best
    same = (REQALTS, Act(ActKind.INFORM, turn.ontology.kind, turn.kind or ""))
    is_a_search = closing or (turn.visit.errand.name_sought and not turn.said.of(ActKind.OPENING))
    if not (is_a_search and turn.said.venue) or {*acts}.difference(same) != {_LATE}:
        return
    told = {slot: value for _, slot, value in turn.said.of(ActKind.OPENING)}
    days = [Act(ActKind.WHEN, DAY, told[DAY])] if "periods" in told and told[DAY] != TODAY else []
    is_late = closing and not PARTS_OF_DAY["breakfast"][0] <= closing <= PARTS_OF_DAY[_LATE.value][-1]
    turn.reread(REQALTS, *days, _LATE._replace(value=closing) if is_late and not days else _LATE)
    turn.said = replace(turn.said, asked=())  # so that the question is not asked again
    turn.visit = replace(turn.visit, errand=seeking_the_like(turn.town, turn.visit.errand))


def question_or_wish(turn: Meaning) -> None:
    """ "Is there a cafe open?" is a search, and "Pier 7 on Sunday?" a question."""
    intents, hours = turn.intents, turn.request_hours
    describes = bool(turn.stated) and not turn.names
    is_a_search = describes or (turn.visit.undecided and not turn.stated and turn.wants_another)
    is_a_count = intents.has(ActKind.HOW_MANY)
    if intents.has(ActKind.IS_OPEN) and (is_a_count or (is_a_search and not intents.has(ActKind.REFER))):
        turn.drop(BARE[ActKind.IS_OPEN])
        if not any(intents.when):
            turn.intend(Act(ActKind.WHEN, TIME, NOW))
    elif intents.has(ActKind.WHEN) and not (is_a_count or intents.has(ActKind.IS_OPEN)):
        is_asked = hours in (*turn.understood.best, *turn.understood.ignored) or not any(intents.when)
        if is_asked or turn.names:
            turn.drop(hours)
            turn.intend(hours)
        elif not turn.stated and _is_for_the_list(turn):
            turn.intend(BARE[ActKind.IS_OPEN])
    if turn.intents.has(*ABOUT_THE_TIME):
        _with_its_date(turn)
    is_only_a_meal = turn.intents.when.time in MEALS and not turn.intents.when.day
    if _is_wanted(turn) and not (turn.ontology.slot_for(Role.HOURS) or is_only_a_meal):
        turn.admit(no_data(hours.slot))


def _is_for_the_list(turn: Meaning) -> bool:
    """ "Which are open?" is answered for each venue of a list. If none is, it is a search for one that is."""
    if not turn.visit.undecided or turn.wants_another or turn.intents.has(ActKind.LIST, ActKind.NEAR):
        return False
    venues = turn.town.with_ids(key for key, _ in turn.visit.listed)
    return any(opening(venue, turn.ontology, turn.intents.when, turn.now)[0] for venue in venues)


def _with_its_date(turn: Meaning) -> None:
    """A month that no act holds is a wish, so that the question is not answered for today."""
    venues = turn.town.with_ids(key for key, _ in turn.visit.mentioned)
    names = [*(act.value for act in turn.names), *(venue.name for venue in venues)]
    if not turn.intents.has(ActKind.WISH) and (month := month_in(turn.text, " ".join(names))):
        turn.drop(Act(ActKind.WHEN, TIME, NOW))
        turn.intend(Act(ActKind.WISH, TEXT, month))


def time_in_hand(turn: Meaning) -> None:
    """What a question leaves out is as in the last one, or in the search: "and for lunch?" is on that day."""
    if not turn.intents.has(*ABOUT_THE_TIME):
        return
    said, asked = turn.intents.when, Intents(turn.said.asked).when
    if said.time and not said.day and is_of_this_day(turn.text):
        if said.time in PARTS_OF_DAY:  # but "tonight at one" is tomorrow
            turn.intend(Act(ActKind.WHEN, DAY, TODAY))
        return
    sought = turn.visit.errand.when
    day, time = sought if sought and (turn.intents.referred or not any(asked)) else asked
    if said.day or NOW in (said.time, time) or turn.intents.has(ActKind.WISH):  # which may be a date
        return
    edge = turn.intents.argument(ActKind.WHEN, EDGE)
    keeps_time = not said.time and (not edge or (edge == "closing" and time not in PARTS_OF_DAY))
    kept = {DAY: day, TIME: time if keeps_time else ""}
    turn.intend(*[Act(ActKind.WHEN, name, value) for name, value in kept.items() if value])


def meal(turn: Meaning) -> None:
    """ "Somewhere for dinner" is a place to eat, whatever the errand was."""
    kind = turn.ontology.informable.get(turn.ontology.kind)
    if not (kind and turn.intents.when.time in MEALS and _is_wanted(turn)):
        return
    is_named = turn.states(kind.name, NAME, *turn.ontology.excluded_types)
    is_for_eating = turn.kind in turn.ontology.kinds_in(Group.EAT)
    if (
        not (is_named or is_for_eating)
        and (there := NEAR_THERE._replace(kind=ActKind.REFER)) in turn.intents.acts
    ):
        turn.drop(there)  # "dinner there", of a guest house
        turn.intend(NEAR_THERE)
    if is_named or turn.intents.has(ActKind.REFER, ActKind.EITHER):
        return
    is_after_a_sight = turn.kind in turn.ontology.kinds_in(Group.SEE)
    if Group.EAT not in kind.values:
        if is_after_a_sight:
            turn.lack(kind.name, Group.EAT.value)
        return
    if turn.kind in kind.covered(Group.EAT):
        is_another_place = turn.visit.errand.venue and turn.kind != Group.EAT and not _serves_the_meal(turn)
    else:
        is_another_time = turn.visit.errand.when and turn.is_elliptical  # "and lunchtime?", of a pub
        is_another_place = is_after_a_sight or not is_another_time
    if is_another_place:
        turn.state(Act(ActKind.INFORM, kind.name, Group.EAT.value))


def _serves_the_meal(turn: Meaning) -> bool:
    """Whether any place of the errand's kind is known to be open for it, or else no other is either."""
    moments = moments_of(turn.intents.when, turn.now, turn.ontology) if turn.now else ()
    own, any_kind = (
        turn.town.find(Query(((turn.ontology.kind, kind or ""),), open_at=moments)).count
        for kind in (turn.kind, Group.EAT.value)
    )
    return bool(own) or not any_kind


def timed(errand: Errand, turn: Meaning) -> Errand:
    """With the time at which it should be open. "A room for tonight" is not about opening hours."""
    when = _amended(errand.when, turn) if _is_wanted(turn) else _kept(errand, turn)
    if not ((when or errand.when) and turn.ontology.slot_for(Role.HOURS)):
        return errand
    if kind_of(turn.town, errand, LIKELY) in turn.ontology.kinds_in(Group.STAY):
        return replace(errand, when=None)
    return replace(errand, when=when, venue=None) if when else errand


def _amended(before: When | None, turn: Meaning) -> When:
    """ "What about tomorrow?" keeps the search's time of day, and "in the morning?" its day."""
    said = turn.intents.when
    if not before or NOW in (before.time, said.time) or not turn.is_elliptical:
        return said
    return When(said.day or ("" if is_of_this_day(turn.text) else before.day), said.time or before.time)


def _kept(errand: Errand, turn: Meaning) -> When | None:
    """The time of the errand that this one replaces: "a café open now", and then "how about a bar?"."""
    before = turn.visit.errand
    is_new = errand.number != before.number and not (errand.search or turn.names)
    is_for_now = turn.wants_another and before.when == When(time=NOW)
    return before.when if is_new and (turn.replaces or is_for_now) else None


def _is_wanted(turn: Meaning) -> bool:
    """Whether the turn gives a time at which a place should be open, rather than asks about one."""
    return any(turn.intents.when) and not turn.intents.has(*ABOUT_THE_TIME, *FREE_TEXT)
